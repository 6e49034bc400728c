//! One suite for SQLite and PostgreSQL. Each case gets the place of a ledger that does not exist yet.

mod tls;

use flows::{Day, Flow, Mismatch, Outcome, Run, Tally};
use mantic_ledger::{Batch, Error, Ledger, Location, Plan, Planned, Round, Totals};
use pg::TestServer;
use std::path::Path;
use std::thread;
use std::time::Duration;

const DAY: Day = Day(20_000);
const LONG: Duration = Duration::from_secs(600);

macro_rules! cases {
    ($($case:ident),* $(,)?) => { [$((stringify!($case), $case as fn(&Location))),*] };
}

type Case = (&'static str, fn(&Location));

const SUITE: [Case; 11] = cases![
    only_create_makes_a_ledger,
    many_may_create_it_at_once,
    a_newer_schema_is_refused,
    a_source_replaces_its_own_counts,
    runs_come_back_as_they_went_in,
    a_second_runner_joins_the_open_round,
    a_lease_that_ran_out_gives_one_run,
    a_renewed_lease_is_kept,
    racing_runners_share_no_slot,
    an_abandoned_round_ends_with_its_day,
    withdrawn_and_deployed_tests_leave_the_queue,
];

#[test]
fn sqlite() {
    let folder = tempfile::tempdir().unwrap();
    for (name, case) in SUITE {
        println!("{name}");
        case(&Location::parse(&format!("new folder/{name}.db"), folder.path()).unwrap());
    }
}

#[test]
fn postgresql() {
    let server = TestServer::start();
    let at = |schema: &str| {
        Location::parse(&format!("{}?options=-csearch_path%3D{schema}", server.url()), Path::new("")).unwrap()
    };
    for (name, case) in SUITE {
        println!("{name}");
        execute(&at(name), &format!("CREATE SCHEMA {name}"));
        case(&at(name));
    }

    let mut ledger = with_round(&at("public"), &["a"], 1);
    let lease = ledger.lease(1, LONG).unwrap().unwrap();
    server.restart();
    assert!(ledger.finish(&lease, &passed()).unwrap(), "a lease outlasts a crash of the server");

    let wrong = Location::parse(&server.url().replace(TestServer::PASSWORD, "hunter2"), Path::new("")).unwrap();
    let error = Ledger::open(&wrong).err().unwrap();
    assert!(error.is_usage() && !error.to_string().contains("hunter2"), "{error}");
}

#[test]
fn a_file_that_is_no_ledger_is_left_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let [log, database] = ["log.csv", "other.db"].map(|name| folder.path().join(name));
    std::fs::write(&log, "time,content\n".repeat(50)).unwrap();
    execute(&Location::File(database.clone()), "CREATE TABLE own (x)");
    for path in [log, database] {
        let before = std::fs::read(&path).unwrap();
        assert!(matches!(Ledger::create(&Location::File(path.clone())), Err(Error::Foreign(_))));
        assert_eq!(std::fs::read(&path).unwrap(), before);
    }
}

fn execute(location: &Location, sql: &str) {
    match location {
        Location::File(path) => rusqlite::Connection::open(path).unwrap().execute_batch(sql).unwrap(),
        Location::Postgres(url) => url.connect().unwrap().batch_execute(sql).unwrap(),
    }
}

fn flow(content: &str) -> Flow {
    Flow::review(content, &["spam"], "remove", &["removed"])
}

fn passed() -> Run {
    Run { day: DAY, version: None, outcome: Outcome::Passed }
}

fn start(ledger: &mut Ledger, contents: &[&str], repeat: usize) -> Round {
    let tests: Vec<_> = contents.iter().map(|it| Planned { flow: flow(it), is_counterfactual: *it == "new" }).collect();
    ledger.start_round(&Plan { day: DAY, tests: &tests, repeat }).unwrap()
}

fn with_round(location: &Location, contents: &[&str], repeat: usize) -> Ledger {
    let mut ledger = Ledger::create(location).unwrap();
    assert_eq!(start(&mut ledger, contents, repeat), Round { number: 1, left: (contents.len() * repeat) as u64 });
    ledger
}

fn only_create_makes_a_ledger(location: &Location) {
    assert!(Ledger::open(location).unwrap().is_none());
    Ledger::create(location).unwrap().record(&flow("a"), &passed()).unwrap();
    assert_eq!(Ledger::open(location).unwrap().unwrap().history(&flow("a")).unwrap(), [passed()]);
}

fn many_may_create_it_at_once(location: &Location) {
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| Ledger::create(location).unwrap().record(&flow("a"), &passed()).unwrap());
        }
    });
    assert_eq!(Ledger::create(location).unwrap().history(&flow("a")).unwrap().len(), 4);
}

fn a_newer_schema_is_refused(location: &Location) {
    Ledger::create(location).unwrap();
    execute(location, "UPDATE mantic_schema SET version = 99");
    assert!(matches!(Ledger::open(location), Err(Error::Newer { found: 99, .. })));
    assert!(matches!(Ledger::create(location), Err(Error::Newer { found: 99, .. })));
}

fn a_source_replaces_its_own_counts(location: &Location) {
    let mut ledger = Ledger::create(location).unwrap();
    let flows: Vec<Flow> = (0..450).map(|number| flow(&format!("it's $1 \0 é {number}"))).collect();
    let batch = |source: &str, day, cases| Batch { source: source.into(), note: "a note".into(), day, cases };
    let all = || (0..flows.len()).map(|place| (place, 2)).collect();
    for _ in 0..2 {
        ledger.ingest(&flows, &[batch("a", DAY, all()), batch("b", DAY.next(), vec![(0, 5)])], &[]).unwrap();
        assert_eq!(ledger.totals_of(|_| true).unwrap(), Totals { cases: 905, days: 2, flows: 450 });
    }
    assert_eq!(ledger.production().unwrap().cases(&flows[0]), 7);
    ledger.ingest(&flows, &[batch("a", DAY, vec![(1, 3)])], &["b".to_owned()]).unwrap();
    assert_eq!(Vec::from_iter(ledger.production().unwrap().counted()), [(DAY, &flows[1], 3)]);
    assert_eq!(ledger.sources().unwrap().len(), 1);
}

fn runs_come_back_as_they_went_in(location: &Location) {
    let mut ledger = Ledger::create(location).unwrap();
    let odd = "it's \"$1\" \0 é";
    let outcomes = [
        Outcome::Passed,
        Outcome::Failed(Mismatch { step: 1, cause: odd.into(), observed: Some([odd.into()].into()) }),
        Outcome::Unavailable(odd.into()),
        Outcome::Inexpressible(odd.into()),
        Outcome::Passed,
    ];
    let runs = outcomes.map(|outcome| Run { day: DAY, version: Some("1.2 'beta'".into()), outcome });
    runs.iter().for_each(|run| ledger.record(&flow(odd), run).unwrap());
    assert_eq!(ledger.history(&flow(odd)).unwrap(), runs);
    let tally = Tally { passed: 2, failed: 1, unavailable: 1, inexpressible: 1 };
    assert_eq!(ledger.tests().unwrap()[&flow(odd)].on(DAY), tally);
}

fn a_second_runner_joins_the_open_round(location: &Location) {
    let mut first = with_round(location, &["a", "new"], 2);
    let mut second = Ledger::create(location).unwrap();
    assert_eq!(start(&mut second, &["other"], 9), Round { number: 1, left: 4 });
    while let Some(lease) = second.lease(1, LONG).unwrap() {
        assert!(second.finish(&lease, &passed()).unwrap());
    }
    let order: Vec<Flow> = first.runs_of(1).unwrap().into_iter().map(|(flow, _)| flow).collect();
    assert_eq!(order, ["a", "new", "a", "new"].map(flow));
    assert_eq!(Vec::from_iter(first.tests().unwrap().values().map(|test| test.is_counterfactual)), [false, true]);
    assert_eq!(first.open_round(DAY).unwrap(), None);
    assert_eq!(start(&mut first, &["other"], 1).number, 2);
    assert_eq!(second.left_of(1).unwrap(), 0);
}

fn a_lease_that_ran_out_gives_one_run(location: &Location) {
    let mut ledger = with_round(location, &["a"], 1);
    let lost = ledger.lease(1, Duration::ZERO).unwrap().unwrap();
    let taken = ledger.lease(1, LONG).unwrap().unwrap();
    ledger.renew(std::slice::from_ref(&lost), Duration::ZERO).unwrap();
    assert_eq!(ledger.lease(1, LONG).unwrap(), None);
    // The repeats are what a runner does when the answer to its commit is lost.
    let answers = [&lost, &taken, &taken, &lost].map(|lease| ledger.finish(lease, &passed()).unwrap());
    assert_eq!(answers, [false, true, true, false]);
    assert_eq!(ledger.history(&flow("a")).unwrap().len(), 1);
}

fn a_renewed_lease_is_kept(location: &Location) {
    let mut ledger = with_round(location, &["a"], 1);
    let lease = ledger.lease(1, Duration::ZERO).unwrap().unwrap();
    ledger.renew(std::slice::from_ref(&lease), LONG).unwrap();
    assert_eq!((ledger.lease(1, LONG).unwrap(), ledger.left_of(1).unwrap()), (None, 1));
    assert!(ledger.finish(&lease, &passed()).unwrap());
}

fn racing_runners_share_no_slot(location: &Location) {
    let mut ledger = with_round(location, &["a", "b", "c"], 30);
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                let mut ledger = Ledger::create(location).unwrap();
                while let Some(lease) = ledger.lease(1, LONG).unwrap() {
                    assert!(ledger.finish(&lease, &passed()).unwrap());
                }
            });
        }
    });
    assert_eq!(Vec::from_iter(ledger.tests().unwrap().values().map(|test| test.total().passed)), [30; 3]);
}

fn an_abandoned_round_ends_with_its_day(location: &Location) {
    let mut ledger = with_round(location, &["a"], 3);
    let lease = ledger.lease(1, LONG).unwrap().unwrap();
    assert!(ledger.open_round(DAY.next()).unwrap().is_some(), "a runner is still at work");
    ledger.finish(&lease, &passed()).unwrap();
    assert_eq!(ledger.open_round(DAY).unwrap(), Some(Round { number: 1, left: 2 }));
    assert_eq!(ledger.open_round(DAY.next()).unwrap(), None);
    assert_eq!(ledger.runs_of(1).unwrap().len(), 1);
}

fn withdrawn_and_deployed_tests_leave_the_queue(location: &Location) {
    let mut ledger = with_round(location, &["a", "b", "c"], 3);
    let lease = ledger.lease(1, LONG).unwrap().unwrap();
    ledger.withdraw(1, &flow("a")).unwrap();
    ledger.mark_deployed(&[&flow("b"), &flow("d")], DAY).unwrap();
    assert!(ledger.finish(&lease, &passed()).unwrap(), "a run that is under way still counts");
    assert_eq!(ledger.left_of(1).unwrap(), 3);
    let deployed: Vec<bool> = ledger.tests().unwrap().values().map(|test| test.is_deployed).collect();
    assert_eq!(deployed, [false, true, false, true]);
}
