//! Runs the deployed tests, records their runs, and asks the ledger what their failures mean.

mod alert;
mod json;
mod junit;
mod results;
mod terminal;

pub use results::{Results, Verdict};

use crate::context::{Context, Pace, Progress, write};
use crate::error::Error;
use bots::{Attempts, Runner, Template, Test, Trial, Webhook};
use flows::{Flow, Outcome};
use ledger::Ledger;
use results::TestResult;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

pub struct Suite<'a> {
    context: &'a Context,
    tests: Vec<Test>,
    ledger: Option<Ledger>,
    webhook: Option<Webhook>,
    attempts: Attempts,
    pace: Pace,
    version: Option<&'a str>,
    /// Each is shown once, at the end.
    warnings: BTreeSet<String>,
}

/// What a thread sends back after each run.
struct Ran {
    /// The index of the flow.
    place: usize,
    run: bots::Run,
    version: Result<Option<String>, bots::Error>,
}

/// Keeps the starts of all jobs' runs a gap apart.
struct RateLimiter {
    gap: Duration,
    next_start: Mutex<Instant>,
}

impl RateLimiter {
    fn wait(&self) {
        let mut next_start = self.next_start.lock().expect("no job panics");
        thread::sleep(next_start.saturating_duration_since(Instant::now()));
        *next_start = Instant::now() + self.gap;
    }
}

impl<'a> Suite<'a> {
    /// Of the tests at `paths`, or else of the deployed ones. One that is not `is_recorded` uses neither the ledger nor
    /// the webhook.
    pub fn new(
        context: &'a Context,
        paths: &[PathBuf],
        pace: Pace,
        retries: usize,
        version: Option<&'a str>,
        is_recorded: bool,
    ) -> Result<Suite<'a>, Error> {
        let tests = read_tests(context, paths)?;
        let (webhook, ledger) = if is_recorded { (alert::webhook()?, open_ledger(context)?) } else { (None, None) };
        let attempts = Attempts { repeat: pace.repeat, retries };
        Ok(Suite { context, tests, ledger, webhook, attempts, pace, version, warnings: BTreeSet::new() })
    }

    pub fn run(&mut self) -> Result<Results, Error> {
        let tests = self.tests.clone();
        let started = Instant::now();
        let paths: BTreeSet<PathBuf> =
            tests.iter().filter(|test| test.skip.is_none()).map(|test| test.template.clone()).collect();
        let templates = paths.iter().map(|path| Template::load(path)).collect::<Result<Vec<_>, _>>()?;
        let mut tests: Vec<TestResult> = tests.into_iter().map(|test| self.untested(test)).collect();
        for (path, template) in paths.iter().zip(&templates) {
            let own = tests.iter_mut().filter(|it| it.test.template == *path && it.test.skip.is_none());
            self.run_with(template, own.collect())?;
        }
        for result in tests.iter_mut().filter(|result| result.verdict() == Verdict::Failed) {
            let history = self.ask(|ledger| ledger.history(&result.test.flow));
            result.blame = history.and_then(|history| flows::blame(&history));
        }
        self.warnings.iter().for_each(|warning| self.context.warn(warning));
        Ok(Results { tests, time: started.elapsed() })
    }

    /// Writes each successor into its test's file.
    pub fn update(&mut self, results: &mut Results) -> Result<(), Error> {
        let today = self.context.today();
        for result in &mut results.tests {
            let Some(successor) = &result.successor else { continue };
            write(&result.test.path, &result.test.updated_text(successor)?)?;
            result.is_updated = true;
            self.ask(|ledger| ledger.mark_deployed(&[successor], today));
        }
        Ok(())
    }

    /// Posts the consistent failures to the webhook, if there is one.
    pub fn alert(&self, results: &Results) {
        if let Some(Err(error)) = self.webhook.as_ref().map(|webhook| alert::send(webhook, results)) {
            self.context.warn(&error.to_string());
        }
    }

    fn untested(&self, test: Test) -> TestResult {
        let file = self.context.name_of(&test.path);
        TestResult { test, file, trial: None, version: None, blame: None, successor: None, is_updated: false }
    }

    fn run_with(&mut self, template: &Template, mut tests: Vec<&mut TestResult>) -> Result<(), Error> {
        let runner = match Runner::start(template, self.context.tracer) {
            Ok(runner) => runner,
            Err(error) if error.is_usage() => return Err(error.into()),
            Err(error) => {
                let run = bots::Run::without_requests(Outcome::Unavailable(error.to_string()));
                tests.iter_mut().for_each(|result| result.trial = Some(Trial { runs: vec![run.clone()] }));
                return Ok(());
            }
        };
        let trials = self.try_all(&runner, &tests.iter().map(|result| &result.test.flow).collect::<Vec<_>>());
        for (result, (trial, version)) in tests.iter_mut().zip(trials) {
            (result.trial, result.version) = (Some(trial), version);
        }
        tests.retain(|result| result.verdict() == Verdict::Failed);
        self.find_successors(&runner, tests);
        self.warnings.extend(runner.finish().err().map(|error| error.to_string()));
        Ok(())
    }

    /// A successor must pass too: the failed test stopped at the step that differs, and never ran the later ones.
    fn find_successors(&mut self, runner: &Runner, failed: Vec<&mut TestResult>) {
        let Some(production) = (!failed.is_empty()).then(|| self.ask(Ledger::production)).flatten() else { return };
        let candidates = failed.into_iter().filter_map(|result| {
            let successor = production.successor(&result.test.flow, result.mismatch()?)?;
            Some((result, successor))
        });
        let (tests, successors): (Vec<_>, Vec<_>) = candidates.unzip();
        for ((result, &successor), (trial, _)) in
            tests.into_iter().zip(&successors).zip(self.try_all(runner, &successors))
        {
            result.successor = (trial.passes() > 0).then(|| successor.clone());
        }
    }

    /// For each flow, its trial and the version of its last run. Runs are recorded as they end.
    fn try_all(&mut self, runner: &Runner, flows: &[&Flow]) -> Vec<(Trial, Option<String>)> {
        let (attempts, given_version) = (self.attempts, self.version);
        let mut trials: Vec<_> = flows.iter().map(|_| (Trial { runs: Vec::new() }, None)).collect();
        let (mut done, all) = (0, flows.len().saturating_mul(attempts.repeat) as u64);
        let limiter = &RateLimiter { gap: self.pace.gap, next_start: Mutex::new(Instant::now()) };
        let waiting = Mutex::new(flows.iter().enumerate());
        let next = || waiting.lock().expect("no job panics").next();
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            for sender in vec![sender; self.pace.jobs.min(flows.len())] {
                scope.spawn(move || {
                    while let Some((place, flow)) = next() {
                        Trial::make(attempts, || {
                            limiter.wait();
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
                done += u64::from(trial.runs.len() <= attempts.repeat);
                self.context.listener.show(Progress::Runs { done, all });
            }
        });
        self.context.listener.show(Progress::Finished);
        trials
    }

    /// Gives the version, if it could be read.
    fn record(&mut self, flow: &Flow, run: &bots::Run, version: Result<Option<String>, bots::Error>) -> Option<String> {
        self.warnings.extend(run.warnings.iter().cloned());
        let version = version.unwrap_or_else(|error| {
            // If the service is down, the run's outcome says so already.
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
            warn_of_lost_ledger(self.context, &error.to_string());
            self.ledger = None;
        }
        answer.ok()
    }
}

fn read_tests(context: &Context, given: &[PathBuf]) -> Result<Vec<Test>, Error> {
    let paths: Vec<PathBuf> = match given {
        [] => vec![context.tests_path.clone()],
        _ => given.iter().map(|path| context.dir.join(path)).collect(),
    };
    let tests = if given.is_empty() && !paths[0].exists() { Vec::new() } else { Test::read_all(&paths)? };
    if tests.is_empty() {
        let place = paths[0].display();
        return Err(Error::Usage(format!("there are no tests in {place}. `mantic flows deploy` writes them.")));
    }
    Ok(tests)
}

/// The tests stand alone, so a ledger that is down costs only their history.
fn open_ledger(context: &Context) -> Result<Option<Ledger>, Error> {
    let opened = if context.is_ledger_named { context.create_ledger().map(Some) } else { context.ledger_if_any() };
    opened.or_else(|failure| match failure {
        Error::Unable(cause) => {
            warn_of_lost_ledger(context, &cause);
            Ok(None)
        }
        _ => Err(failure),
    })
}

fn warn_of_lost_ledger(context: &Context, cause: &str) {
    context
        .warn(&format!("going on without the ledger, so no failure is traced to a version or to production: {cause}"));
}
