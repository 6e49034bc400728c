//! Runners are killed in the middle of a round, which must still give exactly the runs that were planned.

use crate::*;
use flows::Flow;
use ledger::{Ledger, Location};
use pg::TestServer;
use std::collections::BTreeSet;
use std::process::{Child, Stdio};
use std::thread;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(300);

/// Killed with SIGKILL when it is dropped.
struct Runner(Child);

impl Drop for Runner {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

/// Watches round 1 through a connection of its own.
struct Watch {
    team: Team,
    ledger: Ledger,
    repeat: usize,
    /// The version of each run that has been seen in the ledger, which no other run has.
    seen: BTreeSet<String>,
}

impl Watch {
    fn new(location: &str, repeat: usize) -> Watch {
        let team = Team::new(&format!("[flows]\nledger = '{location}'"), LOG);
        team.service().version = None;
        // So that a runner holds leases at nearly every moment.
        team.edit("flows/template.toml", "deadline", "settle = '100ms'\ndeadline");
        let ledger = Ledger::create(&Location::parse(location, team.workspace.path()).unwrap()).unwrap();
        Watch { team, ledger, repeat, seen: BTreeSet::new() }
    }

    fn runner(&self, jobs: usize) -> Runner {
        let mut command = self.team.command(&format!("run --repeat {} --jobs {jobs} --lease 2s", self.repeat));
        Runner(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
    }

    /// The flows of the recorded runs, none of which is lost or doubled.
    fn check(&mut self) -> Vec<Flow> {
        let runs = self.ledger.runs_of(1).unwrap();
        let now: BTreeSet<String> = runs.iter().map(|(_, run)| run.version.clone().unwrap()).collect();
        assert_eq!(now.len(), runs.len(), "a run is doubled");
        assert!(now.is_superset(&self.seen), "a run is lost");
        self.seen = now;
        runs.into_iter().map(|(flow, _)| flow).collect()
    }

    fn await_runs(&mut self, more: usize) {
        let (wanted, start) = (self.seen.len() + more, Instant::now());
        while self.check().len() < wanted.min(3 * self.repeat) {
            assert!(start.elapsed() < PATIENCE, "the round is stuck at {} runs", self.seen.len());
            thread::sleep(Duration::from_millis(30));
        }
    }

    fn finish(mut self, runners: Vec<Runner>, kills: usize) {
        self.await_runs(3 * self.repeat);
        for mut runner in runners {
            assert!(runner.0.wait().unwrap().success());
        }
        let mut runs: BTreeMap<Flow, usize> = BTreeMap::new();
        self.check().into_iter().for_each(|flow| *runs.entry(flow).or_default() += 1);
        assert_eq!(Vec::from_iter(runs.into_values()), [self.repeat; 3]);
        let taken_over = self.team.service().decisions - 3 * self.repeat;
        println!("{kills} kills: {} runs recorded, and {taken_over} cut short and made again", self.seen.len());
        assert!(taken_over > 0, "no kill came in the middle of a run");
    }
}

#[test]
fn a_runner_on_sqlite_is_killed_again_and_again() {
    let (mut watch, kills) = (Watch::new("ledger.db", 50), 12);
    for kill in 0..kills {
        let _victim = watch.runner(4);
        watch.await_runs(kill % 5);
        thread::sleep(Duration::from_millis(7 * kill as u64));
    }
    let last = watch.runner(4);
    watch.finish(vec![last], kills);
}

#[test]
fn of_four_runners_on_postgresql_one_is_killed_again_and_again_and_the_server_crashes() {
    let server = TestServer::start();
    let (mut watch, kills) = (Watch::new(&server.url(), 200), 10);
    let mut runners: Vec<Runner> = (0..3).map(|_| watch.runner(2)).collect();
    // A runner whose very first connection fails gives up.
    watch.await_runs(60);
    for kill in 0..kills {
        let _victim = watch.runner(4);
        watch.await_runs(20 + kill);
        if kill == kills / 2 {
            server.restart();
        }
    }
    runners.push(watch.runner(4));
    watch.finish(runners, kills);
}
