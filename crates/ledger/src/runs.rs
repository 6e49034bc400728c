//! Tests, and the runs that they have had. A run is never changed or removed.

use crate::database::{Access, Database, Fault, Row, Value};
use crate::{Error, Ledger};
use flows::{Day, Flow, Outcome, Run, Tally, Test, Tests};
use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};

/// What [`read_run`] expects.
pub(crate) const RUN_COLUMNS: &str = "day, version, outcome, detail";

impl Ledger {
    /// Records a run that belongs to no round.
    pub fn record(&mut self, flow: &Flow, run: &Run) -> Result<(), Error> {
        let token = new_token();
        self.transact(Access::Write, |database| {
            add_tests(database, [(flow, false)])?;
            add_run(database, &token, None, flow, run)
        })
    }

    /// The oldest run first.
    pub fn history(&mut self, flow: &Flow) -> Result<Vec<Run>, Error> {
        let sql = format!("SELECT {RUN_COLUMNS} FROM mantic_runs WHERE flow = $1 ORDER BY id");
        self.transact(Access::Read, |database| database.query(&sql, &[id(flow)])?.iter().map(read_run).collect())
    }

    pub fn tests(&mut self) -> Result<Tests, Error> {
        self.transact(Access::Read, |database| {
            let mut tallies = read_tallies(database)?;
            let sql = "SELECT id, mantic_flows.flow, counterfactual, deployed_on
                FROM mantic_tests JOIN mantic_flows ON id = mantic_tests.flow";
            let mut tests = Tests::new();
            for row in database.query(sql, &[])? {
                let test = Test {
                    runs: tallies.remove(row.text(0)?).unwrap_or_default(),
                    is_counterfactual: row.integer(2)? != 0,
                    is_deployed: row.optional_text(3).is_some(),
                };
                tests.insert(row.json(1)?, test);
            }
            Ok(tests)
        })
    }

    /// Takes the tests out of exploration and staging, and so out of the queue.
    pub fn mark_deployed(&mut self, flows: &[&Flow], day: Day) -> Result<(), Error> {
        self.transact(Access::Alone, |database| {
            add_tests(database, flows.iter().map(|&flow| (flow, false)))?;
            for flow in flows {
                let sql = "UPDATE mantic_tests SET deployed_on = $1 WHERE flow = $2 AND deployed_on IS NULL";
                database.execute(sql, &[day.into(), id(flow)])?;
                database.execute("DELETE FROM mantic_queue WHERE flow = $1 AND token IS NULL", &[id(flow)])?;
            }
            Ok(())
        })
    }
}

/// Names one attempt at a run among those of all runners, so that storing it again changes nothing.
pub(crate) fn new_token() -> String {
    // The keys of a `RandomState` come from the operating system.
    let keys = RandomState::new();
    format!("{:016x}{:016x}", keys.hash_one(0), keys.hash_one(1))
}

pub(crate) fn id(flow: &Flow) -> Value {
    flow.id().as_str().into()
}

/// Each with whether it is a counterfactual. A test that is known stays as it is.
pub(crate) fn add_tests<'a>(
    database: &mut dyn Database,
    tests: impl IntoIterator<Item = (&'a Flow, bool)>,
) -> Result<(), Fault> {
    let rows = |(flow, is_counterfactual): (&Flow, bool)| {
        ([id(flow), Value::json(flow)], [id(flow), i64::from(is_counterfactual).into()])
    };
    let (flows, tests): (Vec<_>, Vec<_>) = tests.into_iter().map(rows).unzip();
    database.insert("mantic_flows (id, flow)", &flows)?;
    database.insert("mantic_tests (flow, counterfactual)", &tests)
}

/// `place` is the run's round and slot.
pub(crate) fn add_run(
    database: &mut dyn Database,
    token: &str,
    place: Option<(i64, i64)>,
    flow: &Flow,
    run: &Run,
) -> Result<(), Fault> {
    let (round, slot) = place.unzip();
    let version = run.version.as_deref().map_or(Value::Text(None), Value::from);
    let detail = match &run.outcome {
        Outcome::Passed => Value::Text(None),
        Outcome::Failed(mismatch) => Value::json(mismatch),
        Outcome::Unavailable(reason) | Outcome::Inexpressible(reason) => Value::json(reason),
    };
    let (round, slot, outcome) = (Value::Integer(round), Value::Integer(slot), run.outcome.word().into());
    let row = [token.into(), round, slot, id(flow), run.day.into(), version, outcome, detail];
    database.insert(&format!("mantic_runs (token, round, slot, flow, {RUN_COLUMNS})"), &[row])
}

pub(crate) fn read_run(row: &Row) -> Result<Run, Fault> {
    let outcome = match row.text(2)? {
        "passed" => Outcome::Passed,
        "failed" => Outcome::Failed(row.json(3)?),
        "unavailable" => Outcome::Unavailable(row.json(3)?),
        "inexpressible" => Outcome::Inexpressible(row.json(3)?),
        other => return Err(Fault::Damaged(format!("a run has the outcome {other:?}"))),
    };
    Ok(Run { day: row.day(0)?, version: row.optional_text(1).map(str::to_owned), outcome })
}

/// By the id of the flow, and by day.
fn read_tallies(database: &mut dyn Database) -> Result<BTreeMap<String, BTreeMap<Day, Tally>>, Fault> {
    let sql = "SELECT flow, day,
            COUNT(*) FILTER (WHERE outcome = 'passed'),
            COUNT(*) FILTER (WHERE outcome = 'failed'),
            COUNT(*) FILTER (WHERE outcome = 'unavailable'),
            COUNT(*) FILTER (WHERE outcome = 'inexpressible')
        FROM mantic_runs GROUP BY flow, day";
    let mut tallies: BTreeMap<String, BTreeMap<Day, Tally>> = BTreeMap::new();
    database.for_each(sql, &[], &mut |row| {
        let count = |column| row.integer(column).map(i64::unsigned_abs);
        let tally = Tally { passed: count(2)?, failed: count(3)?, unavailable: count(4)?, inexpressible: count(5)? };
        tallies.entry(row.text(0)?.to_owned()).or_default().insert(row.day(1)?, tally);
        Ok(())
    })?;
    Ok(tallies)
}
