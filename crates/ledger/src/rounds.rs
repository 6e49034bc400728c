//! The queue of a round's runs, which any number of runners work off.
//!
//! Each run has a slot. A runner leases a slot, and one transaction then removes the slot and records the run, if
//! the lease is still that runner's. So a slot gives one run, however many runners die while they hold it.

use crate::database::{Access, Database, Fault, Value};
use crate::runs::{RUN_COLUMNS, add_run, add_tests, id, new_token, read_run};
use crate::{Error, Ledger};
use flows::{Day, Flow, Run};
use std::time::Duration;

pub struct Plan<'a> {
    pub day: Day,
    pub tests: &'a [Planned],
    /// Runs of each test.
    pub repeat: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Planned {
    pub flow: Flow,
    pub is_counterfactual: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Round {
    pub number: i64,
    /// Runs that are yet to be recorded.
    pub left: u64,
}

/// The right to record one run.
#[derive(Clone, Debug, PartialEq)]
pub struct Lease {
    pub round: i64,
    pub slot: i64,
    pub flow: Flow,
    token: String,
}

impl Ledger {
    /// The round that is under way. One that was abandoned before `today` is dropped: its sample is out of date.
    pub fn open_round(&mut self, today: Day) -> Result<Option<Round>, Error> {
        self.transact(Access::Alone, |database| {
            let sql = format!(
                "DELETE FROM mantic_queue WHERE round IN (SELECT number FROM mantic_rounds WHERE day < $1)
                    AND NOT EXISTS (SELECT 1 FROM mantic_queue WHERE leased_until > {})",
                database.dialect().now
            );
            database.execute(&sql, &[today.into()])?;
            open_round(database)
        })
    }

    /// Queues the plan as a new round. If another runner has just opened one, that is given instead.
    pub fn start_round(&mut self, plan: &Plan) -> Result<Round, Error> {
        self.transact(Access::Alone, |database| {
            if let Some(round) = open_round(database)? {
                return Ok(round);
            }
            let sql = "INSERT INTO mantic_rounds SELECT COALESCE(MAX(number), 0) + 1, $1 FROM mantic_rounds
                RETURNING number";
            let number = database.query(sql, &[plan.day.into()])?[0].integer(0)?;
            add_tests(database, plan.tests.iter().map(|test| (&test.flow, test.is_counterfactual)))?;
            // Every test gets its first run before any gets its second.
            let ids: Vec<Value> = plan.tests.iter().map(|test| id(&test.flow)).collect();
            let runs = (0..plan.repeat).flat_map(|_| &ids);
            let slots: Vec<_> =
                runs.zip(1..).map(|(id, slot)| [number.into(), Value::from(slot), id.clone()]).collect();
            database.insert("mantic_queue (round, slot, flow)", &slots)?;
            Ok(Round { number, left: slots.len() as u64 })
        })
    }

    /// The runs of the round that are yet to be recorded, leased or not.
    pub fn left_of(&mut self, round: i64) -> Result<u64, Error> {
        let open = self.transact(Access::Read, open_round)?;
        Ok(open.filter(|open| open.number == round).map_or(0, |open| open.left))
    }

    /// The first slot of the round that is free, or whose lease has run out.
    pub fn lease(&mut self, round: i64, term: Duration) -> Result<Option<Lease>, Error> {
        let token = new_token();
        self.transact(Access::Write, |database| {
            let (now, skip_locked) = (database.dialect().now, database.dialect().skip_locked);
            let sql = format!(
                "SELECT slot, (SELECT mantic_flows.flow FROM mantic_flows WHERE id = mantic_queue.flow)
                    FROM mantic_queue WHERE round = $1 AND leased_until <= {now} ORDER BY slot LIMIT 1 {skip_locked}"
            );
            let Some(row) = database.first(&sql, &[round.into()])? else { return Ok(None) };
            let lease = Lease { round, slot: row.integer(0)?, flow: row.json(1)?, token: token.clone() };
            let sql =
                format!("UPDATE mantic_queue SET token = $3, leased_until = {now} + $4 WHERE round = $1 AND slot = $2");
            database.execute(&sql, &lease.with_term(term))?;
            Ok(Some(lease))
        })
    }

    /// Lets those of the leases that nobody has taken over last for `term` from now.
    pub fn renew(&mut self, leases: &[Lease], term: Duration) -> Result<(), Error> {
        self.transact(Access::Write, |database| {
            let now = database.dialect().now;
            let sql = format!("UPDATE mantic_queue SET leased_until = {now} + $4 WHERE {HELD}");
            leases.iter().try_for_each(|lease| database.execute(&sql, &lease.with_term(term)))
        })
    }

    /// Records the run, unless another runner has taken the slot over. Says whether it is recorded.
    pub fn finish(&mut self, lease: &Lease, run: &Run) -> Result<bool, Error> {
        self.transact(Access::Write, |database| {
            let sql = format!("DELETE FROM mantic_queue WHERE {HELD} RETURNING slot");
            if database.first(&sql, &lease.key())?.is_some() {
                add_run(database, &lease.token, Some((lease.round, lease.slot)), &lease.flow, run)?;
                return Ok(true);
            }
            // An earlier try may have been committed just as its connection broke.
            Ok(database.first(&format!("SELECT slot FROM mantic_runs WHERE {HELD}"), &lease.key())?.is_some())
        })
    }

    /// Removes the test's slots that nobody has leased.
    pub fn withdraw(&mut self, round: i64, flow: &Flow) -> Result<(), Error> {
        let sql = "DELETE FROM mantic_queue WHERE round = $1 AND flow = $2 AND token IS NULL";
        self.transact(Access::Write, |database| database.execute(sql, &[round.into(), id(flow)]))
    }

    /// The runs that all runners have recorded in the round, the oldest first.
    pub fn runs_of(&mut self, round: i64) -> Result<Vec<(Flow, Run)>, Error> {
        let sql = format!(
            "SELECT {RUN_COLUMNS}, mantic_flows.flow
                FROM mantic_runs JOIN mantic_flows ON mantic_flows.id = mantic_runs.flow
                WHERE round = $1 ORDER BY mantic_runs.id"
        );
        self.transact(Access::Read, |database| {
            database.query(&sql, &[round.into()])?.iter().map(|row| Ok((row.json(4)?, read_run(row)?))).collect()
        })
    }
}

/// The condition on [`Lease::key`].
const HELD: &str = "round = $1 AND slot = $2 AND token = $3";

impl Lease {
    fn key(&self) -> [Value; 3] {
        [self.round.into(), self.slot.into(), self.token.as_str().into()]
    }

    fn with_term(&self, term: Duration) -> [Value; 4] {
        let [round, slot, token] = self.key();
        [round, slot, token, i64::from(u32::try_from(term.as_millis()).unwrap_or(u32::MAX)).into()]
    }
}

/// A round starts only when the queue is empty, so the queue never holds two.
fn open_round(database: &mut dyn Database) -> Result<Option<Round>, Fault> {
    let row = database.first("SELECT round, COUNT(*) FROM mantic_queue GROUP BY round", &[])?;
    row.map(|row| Ok(Round { number: row.integer(0)?, left: row.integer(1)?.unsigned_abs() })).transpose()
}
