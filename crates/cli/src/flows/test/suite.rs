//! Runs the tests, records their runs, and asks the ledger what their failures mean.

use super::results::{Results, Tested, Verdict};
use crate::failure::Failure;
use crate::flows::context::Context;
use crate::flows::crew::progress_bar;
use crate::output::{warn, write};
use bots::{Attempts, Runner, Template, Test, Trial};
use flows::{Flow, Outcome};
use ledger::Ledger;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

pub struct Suite<'a> {
    context: &'a Context,
    ledger: Option<Ledger>,
    attempts: Attempts,
    jobs: usize,
    version: Option<&'a str>,
    /// Each is told once, at the end.
    warnings: BTreeSet<String>,
}

/// What a job tells of each run.
struct Ran {
    /// Of the flow.
    place: usize,
    run: bots::Run,
    version: Result<Option<String>, bots::Error>,
}

/// Keeps the starts of all jobs' runs a gap apart.
struct Turnstile {
    gap: Duration,
    opens: Mutex<Instant>,
}

impl Turnstile {
    fn pass(&self) {
        let mut opens = self.opens.lock().expect("no job panics");
        thread::sleep(opens.saturating_duration_since(Instant::now()));
        *opens = Instant::now() + self.gap;
    }
}

impl<'a> Suite<'a> {
    pub fn new(
        context: &'a Context,
        ledger: Option<Ledger>,
        attempts: Attempts,
        jobs: usize,
        version: Option<&'a str>,
    ) -> Suite<'a> {
        Suite { context, ledger, attempts, jobs, version, warnings: BTreeSet::new() }
    }

    pub fn run(&mut self, tests: Vec<Test>) -> Result<Results, Failure> {
        let started = Instant::now();
        let paths: BTreeSet<PathBuf> =
            tests.iter().filter(|test| test.skip.is_none()).map(|test| test.template.clone()).collect();
        let templates = paths.iter().map(|path| Template::load(path)).collect::<Result<Vec<_>, _>>()?;
        let mut tests: Vec<Tested> = tests.into_iter().map(|test| self.untested(test)).collect();
        for (path, template) in paths.iter().zip(&templates) {
            let own = tests.iter_mut().filter(|it| it.test.template == *path && it.test.skip.is_none());
            self.run_with(template, own.collect())?;
        }
        for tested in tests.iter_mut().filter(|tested| tested.verdict() == Verdict::Failed) {
            let history = self.ask(|ledger| ledger.history(&tested.test.flow));
            tested.blame = history.and_then(|history| flows::blame(&history));
        }
        self.warnings.iter().for_each(|warning| warn(warning));
        Ok(Results { tests, time: started.elapsed() })
    }

    /// Writes each successor into its test's file.
    pub fn update(&mut self, results: &mut Results) -> Result<(), Failure> {
        let today = self.context.today();
        for tested in &mut results.tests {
            let Some(successor) = &tested.successor else { continue };
            write(&tested.test.path, &tested.test.updated_text(successor)?)?;
            tested.is_updated = true;
            self.ask(|ledger| ledger.mark_deployed(&[successor], today));
        }
        Ok(())
    }

    fn untested(&self, test: Test) -> Tested {
        let file = test.path.strip_prefix(&self.context.dir).unwrap_or(&test.path).display().to_string();
        Tested { test, file, trial: None, version: None, blame: None, successor: None, is_updated: false }
    }

    fn run_with(&mut self, template: &Template, mut tests: Vec<&mut Tested>) -> Result<(), Failure> {
        let runner = match Runner::start(template, self.context.tracer) {
            Ok(runner) => runner,
            Err(error) if error.is_usage() => return Err(error.into()),
            Err(error) => {
                let run = bots::Run::without_requests(Outcome::Unavailable(error.to_string()));
                tests.iter_mut().for_each(|tested| tested.trial = Some(Trial { runs: vec![run.clone()] }));
                return Ok(());
            }
        };
        let trials = self.try_all(&runner, &tests.iter().map(|tested| &tested.test.flow).collect::<Vec<_>>());
        for (tested, (trial, version)) in tests.iter_mut().zip(trials) {
            (tested.trial, tested.version) = (Some(trial), version);
        }
        tests.retain(|tested| tested.verdict() == Verdict::Failed);
        self.find_successors(&runner, tests);
        self.warnings.extend(runner.finish().err().map(|error| error.to_string()));
        Ok(())
    }

    /// A successor must pass too: the failed test stopped at the step that differs, and never ran the later ones.
    fn find_successors(&mut self, runner: &Runner, failed: Vec<&mut Tested>) {
        let Some(production) = (!failed.is_empty()).then(|| self.ask(Ledger::production)).flatten() else { return };
        let candidates = failed.into_iter().filter_map(|tested| {
            let successor = production.successor(&tested.test.flow, tested.mismatch()?)?;
            Some((tested, successor))
        });
        let (tests, successors): (Vec<_>, Vec<_>) = candidates.unzip();
        for ((tested, &successor), (trial, _)) in
            tests.into_iter().zip(&successors).zip(self.try_all(runner, &successors))
        {
            tested.successor = (trial.passes() > 0).then(|| successor.clone());
        }
    }

    /// For each flow, its trial and the version of its last run. Runs are recorded as they end.
    fn try_all(&mut self, runner: &Runner, flows: &[&Flow]) -> Vec<(Trial, Option<String>)> {
        let (attempts, given_version) = (self.attempts, self.version);
        let mut trials: Vec<_> = flows.iter().map(|_| (Trial { runs: Vec::new() }, None)).collect();
        let progress = progress_bar(flows.len().saturating_mul(attempts.repeat) as u64);
        let turnstile = &Turnstile { gap: self.context.settings.run.gap(), opens: Mutex::new(Instant::now()) };
        let waiting = Mutex::new(flows.iter().enumerate());
        let next = || waiting.lock().expect("no job panics").next();
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            for sender in vec![sender; self.jobs.min(flows.len())] {
                scope.spawn(move || {
                    while let Some((place, flow)) = next() {
                        Trial::make(attempts, || {
                            turnstile.pass();
                            let version = given_version.map_or_else(|| runner.version(), |it| Ok(Some(it.to_owned())));
                            let run = runner.run(flow);
                            sender.send(Ran { place, run: run.clone(), version }).expect("it is listened to");
                            run
                        });
                    }
                });
            }
            for Ran { place, run, version } in receiver {
                let (trial, last_version) = &mut trials[place];
                *last_version = self.record(flows[place], &run, version);
                trial.runs.push(run);
                progress.inc((trial.runs.len() <= attempts.repeat).into());
            }
        });
        trials
    }

    /// Gives the version, if it could be read.
    fn record(&mut self, flow: &Flow, run: &bots::Run, version: Result<Option<String>, bots::Error>) -> Option<String> {
        self.warnings.extend(run.warnings.iter().cloned());
        let version = version.unwrap_or_else(|error| {
            // Of a service that is down, that is no news.
            self.warnings.extend(run.outcome.is_judged().then(|| error.to_string()));
            None
        });
        let recorded = flows::Run { day: self.context.today(), version, outcome: run.outcome.clone() };
        self.ask(|ledger| ledger.record(flow, &recorded));
        recorded.version
    }

    /// A ledger that has failed once is not waited for again.
    fn ask<T>(&mut self, question: impl FnOnce(&mut Ledger) -> Result<T, ledger::Error>) -> Option<T> {
        let answer = question(self.ledger.as_mut()?);
        if let Err(error) = &answer {
            warn_of_lost_ledger(&error.to_string());
            self.ledger = None;
        }
        answer.ok()
    }
}

pub fn warn_of_lost_ledger(cause: &str) {
    warn(&format!("going on without the ledger, so no failure is traced to a version or to production: {cause}"));
}
