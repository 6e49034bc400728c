//! Runs flows against the service.

mod address;
mod bot;
mod coding;
mod command;
mod exchange;
mod facts;
mod http;
mod jar;
mod memory;
mod observation;
mod oracle;
mod reply;
mod request;
mod secrets;
mod traces;
mod turns;

pub use exchange::Exchange;

use crate::{Error, Template};
use bot::Bot;
use flows::{Flow, Outcome};
use http::Client;
use memory::Memory;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use turns::Turns;

/// With these a service turns away a request that collides with another: a conflict, a failed precondition, a lock, or
/// too much load. 500 is not among them, since a crash under concurrent requests is the service's own fault.
const CONTENTION: [i32; 5] = [409, 412, 423, 429, 503];

/// Hears of each request and command, with its secrets hidden.
pub type Tracer = fn(&Exchange);

/// A template with its shared actors made and its set-up done. Many threads may run flows on one.
pub struct Runner<'t> {
    template: &'t Template,
    client: Client,
    /// Each run starts from a copy.
    memory: Memory,
    /// The longest that an action has taken to show.
    lag: Mutex<Duration>,
    tracer: Option<Tracer>,
    turns: Turns,
}

/// No text in it holds a secret.
#[derive(Clone, Debug)]
pub struct Run {
    pub outcome: Outcome,
    pub exchanges: Vec<Exchange>,
    /// What could not be cleaned up, or not be told for sure.
    pub warnings: Vec<String>,
    pub time: Duration,
}

/// Why a run cannot go on.
#[derive(Debug)]
enum Stop {
    /// The service answered, and not as it should.
    Failed(String),
    Unavailable(String),
    Inexpressible(String),
}

impl<'t> Runner<'t> {
    pub fn start(template: &'t Template, tracer: Option<Tracer>) -> Result<Runner<'t>, Error> {
        let mut memory = Memory::new(template).map_err(|problem| problem.in_file(&template.path))?;
        let client = Client::new(template, &mut memory).map_err(|problem| problem.in_file(&template.path))?;
        let mut bot = Bot::new(template, &client, memory, tracer);
        if let Err(stop) = bot.create(&template.actors).and_then(|()| bot.perform(&template.setup)) {
            let error = bot.error("could not set the service up", stop);
            bot.clean_up(&template.teardown);
            return Err(error);
        }
        let memory = bot.memory;
        Ok(Runner { template, client, memory, lag: Mutex::default(), tracer, turns: Turns::default() })
    }

    fn bot(&self) -> Bot<'_> {
        Bot::new(self.template, &self.client, self.memory.clone(), self.tracer)
    }

    /// Asks the service, if the template says how.
    pub fn version(&self) -> Result<Option<String>, Error> {
        let mut bot = self.bot();
        bot.perform(&self.template.version).map_err(|stop| bot.error("could not read the service's version", stop))?;
        let version = bot.memory.scope.get("version").and_then(crate::language::as_text);
        Ok(version.map(|version| bot.memory.secrets.hide(version.trim())))
    }

    /// Bots that get in each other's way show no fault of the service, so such a run is made again, alone.
    pub fn run(&self, flow: &Flow) -> Run {
        if let Err(reason) = self.template.expresses(flow) {
            return Run::without_requests(Outcome::Inexpressible(reason));
        }
        let ((first, last_status), has_overlapped) = self.turns.shared(|| self.attempt(flow));
        let contention = last_status.filter(|status| has_overlapped && CONTENTION.contains(status));
        let Some(status) = contention.filter(|_| first.outcome != Outcome::Passed) else { return first };
        let (mut run, _) = self.turns.alone(|| self.attempt(flow));
        run.warnings.extend(first.warnings);
        run.warnings.extend((run.outcome == Outcome::Passed).then(|| {
            format!(
                "the service answered {status} while several runs were under way. Such a run is made again alone, \
                 and only that one counts. With --jobs 1, runs do not overlap"
            )
        }));
        run
    }

    /// Also gives the status of the last reply before the clean-up.
    fn attempt(&self, flow: &Flow) -> (Run, Option<i32>) {
        let (started, mut bot) = (Instant::now(), self.bot());
        let outcome = oracle::judge(&mut bot, flow, &self.lag);
        let last_status = bot.exchanges.last().and_then(|exchange| exchange.status);
        let mut warnings = bot.clean_up(&self.template.after);
        warnings.append(&mut bot.warnings);
        let secrets = &bot.memory.secrets;
        let outcome = match outcome {
            Outcome::Passed => Outcome::Passed,
            Outcome::Failed(it) => Outcome::Failed(flows::Mismatch {
                cause: secrets.hide(&it.cause),
                observed: it.observed.map(|actions| {
                    actions.into_iter().map(|it| if it.contains(" = ") { secrets.hide(&it) } else { it }).collect()
                }),
                ..it
            }),
            Outcome::Unavailable(reason) => Outcome::Unavailable(secrets.hide(&reason)),
            Outcome::Inexpressible(reason) => Outcome::Inexpressible(secrets.hide(&reason)),
        };
        let exchanges = bot.exchanges.iter().map(|exchange| exchange.without(secrets)).collect();
        (Run { outcome, exchanges, warnings, time: started.elapsed() }, last_status)
    }

    /// Undoes the set-up.
    pub fn finish(self) -> Result<(), Error> {
        let warnings = self.bot().clean_up(&self.template.teardown);
        if warnings.is_empty() { Ok(()) } else { Err(Error::Unable(warnings.join("\n"))) }
    }
}

impl Run {
    /// Of a run that did not pass, the request that tells best why: the last that its steps made.
    pub fn last_exchange(&self) -> Option<&Exchange> {
        let explains = |it: &&Exchange| it.step.is_some() && !it.conditions.is_empty();
        self.exchanges.iter().rfind(explains).or_else(|| self.exchanges.iter().rfind(|it| it.step.is_some()))
    }

    pub fn without_requests(outcome: Outcome) -> Run {
        Run { outcome, exchanges: Vec::new(), warnings: Vec::new(), time: Duration::ZERO }
    }
}

impl Stop {
    fn reason(&self) -> &str {
        let (Stop::Failed(reason) | Stop::Unavailable(reason) | Stop::Inexpressible(reason)) = self;
        reason
    }

    /// A mistake of the template's, or a value that cannot go where the template puts it.
    fn at_line(line: usize, reason: impl std::fmt::Display) -> Stop {
        Stop::Inexpressible(format!("line {line} of the template: {reason}"))
    }
}
