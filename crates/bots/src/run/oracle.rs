//! Takes a flow step by step, and holds what is observed after each to its actions: none missing, and none extra.

use super::Stop;
use super::bot::Bot;
use super::observation::{ObservedActions, Since};
use super::traces::Trace;
use crate::Template;
use flows::{Flow, Mismatch, Outcome, Step};
use std::collections::BTreeSet;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{mem, thread};

const SHORTEST_SETTLE: Duration = Duration::from_millis(250);

const SPAN_CHECK: Duration = Duration::from_millis(5);

type Actions = BTreeSet<String>;

pub fn judge(bot: &mut Bot, flow: &Flow, lag: &Mutex<Duration>) -> Outcome {
    let template = bot.template;
    let mut oracle = Oracle { held: ObservedActions::new(), observed: None, trace: None, lag };
    bot.memory.scope.entry("cast".to_owned()).or_insert_with(|| template.cast_of(flow));
    for (index, step) in flow.steps.iter().enumerate() {
        let shadowed = bot.memory.shadow(template.scope_of(step, index + 1, &bot.memory.scope));
        let ready = if index == 0 { prepare(bot) } else { Ok(()) };
        if index == 0 {
            // Its inputs may name what the set-up has made.
            bot.memory.shadow(template.scope_of(step, 1, &bot.memory.scope));
        }
        let first_exchange = bot.exchanges.len();
        let result = ready.and_then(|()| oracle.step(bot, step).map_err(|stop| bot.crash().map_or(stop, Stop::Failed)));
        let wrong: Actions = oracle.observed.iter().flat_map(|observed| observed ^ &step.actions).collect();
        for exchange in &mut bot.exchanges[first_exchange..] {
            exchange.step = Some(index + 1);
            exchange.conditions.retain(|condition| {
                wrong.iter().any(|action| flows::once(action) == condition.action || *action == condition.action)
                    || template.undo.get(&condition.action).is_some_and(|undoing| wrong.contains(undoing))
            });
        }
        let outcome = match result {
            Ok(()) => None,
            Err(Stop::Failed(cause)) => {
                Some(Outcome::Failed(Mismatch { step: index, cause, observed: oracle.observed.take() }))
            }
            Err(Stop::Unavailable(reason)) => Some(Outcome::Unavailable(reason)),
            Err(Stop::Inexpressible(reason)) => Some(Outcome::Inexpressible(reason)),
        };
        // The last step's inputs stay, for the clean-up.
        match outcome {
            Some(outcome) => return outcome,
            None if index + 1 < flow.steps.len() => bot.memory.restore(shadowed),
            None => {}
        }
    }
    Outcome::Passed
}

/// A run that could not be set up says nothing about its flow.
fn prepare(bot: &mut Bot) -> Result<(), Stop> {
    let template = bot.template;
    bot.create(&template.fresh_actors).and_then(|()| bot.perform(&template.before)).map_err(|stop| match stop {
        Stop::Failed(cause) => Stop::Unavailable(format!("could not set the run up: {cause}")),
        other => other,
    })
}

struct Oracle<'r> {
    /// What `observe` showed after the step before.
    held: ObservedActions,
    /// The latest whole observation of this step.
    observed: Option<Actions>,
    /// The trace of this step.
    trace: Option<Trace>,
    lag: &'r Mutex<Duration>,
}

impl Oracle<'_> {
    fn step(&mut self, bot: &mut Bot, step: &Step) -> Result<(), Stop> {
        let (template, expected) = (bot.template, &step.actions);
        self.observed = None;
        bot.seen.clear();
        (bot.origins.step, bot.origins.is_observing) = (bot.origins.step + 1, false);
        bot.trace = bot.client.receiver.as_ref().map(|receiver| receiver.begin());
        let made = bot.perform(&template.step);
        self.trace = bot.trace.take();
        made?;
        let mut direct: Actions = mem::take(&mut bot.seen).into_keys().collect();
        direct.extend(bot.facts.take(expected).map_err(|status| {
            self.observed = Some([status.to_string()].into());
            let logged = step.status().map(|it| format!(" in place of {it}")).unwrap_or_default();
            Stop::Failed(format!("{} gave {status}{logged}", step.event.as_deref().unwrap_or("the step")))
        })?);
        bot.origins.is_observing = true;
        let is_watched = !template.observe.is_empty() || self.trace.is_some();
        let deadline = if is_watched { template.deadline } else { Duration::ZERO };
        self.await_spans(template)?;
        let (acted, mut waited) = (Instant::now(), None);
        let mut holding = bot.poll(deadline, |bot| {
            waited = Some(waited.map_or(Duration::ZERO, |_| acted.elapsed()));
            self.compare(bot, &direct, expected)
        })?;
        let settle = self.settle(template, waited.unwrap_or_default());
        if !settle.is_zero() && is_watched {
            thread::sleep(settle);
            // A queue that is emptied by being read does not show its events twice.
            let seen = if template.settle.is_some() { &direct } else { expected };
            holding = self.compare(bot, seen, expected)?;
        }
        for (action, now) in &holding {
            if self.held.get(action).is_some_and(|before| now.since(before) == Since::Unknown) {
                bot.warnings.push(format!(
                    "the action {action:?} was still observed at a later step, and there is no telling whether it \
                     happened again. In the template, set `shows` to \"state\", \"history\" or \"step\""
                ));
            }
        }
        self.held = holding;
        Ok(())
    }

    /// Waits for the span of each request. Without it, the service would seem to have done nothing.
    fn await_spans(&self, template: &Template) -> Result<(), Stop> {
        let started = Instant::now();
        while self.trace.as_ref().is_some_and(|trace| trace.actions(&[]).is_none()) {
            if started.elapsed() > template.timeout {
                return Err(Stop::Unavailable(
                    "no span came for a request within `timeout`. Have the service export its traces over OTLP/HTTP \
                     to the address in `traces`, and take up `traceparent`"
                        .into(),
                ));
            }
            thread::sleep(SPAN_CHECK);
        }
        Ok(())
    }

    /// Unless the template says, an extra action gets twice as long as any expected one has taken.
    fn settle(&self, template: &Template, waited: Duration) -> Duration {
        let mut lag = self.lag.lock().expect("nothing panics with it");
        *lag = waited.max(*lag);
        template.settle.unwrap_or((2 * *lag).max(SHORTEST_SETTLE).min(template.deadline))
    }

    /// Gives what is observed now. `direct` are the actions that the step is already known to have.
    fn compare(&mut self, bot: &mut Bot, direct: &Actions, expected: &Actions) -> Result<ObservedActions, Stop> {
        let template = bot.template;
        self.observed = None;
        bot.perform(&template.observe)?;
        let holding = mem::take(&mut bot.seen);
        // What an earlier step brought about is not an extra action of this one.
        let new = holding.iter().filter(|&(action, now)| match self.held.get(action).map(|before| now.since(before)) {
            None | Some(Since::Again) => true,
            Some(Since::NotAgain) => false,
            Some(Since::Still | Since::Unknown) => expected.contains(action),
        });
        let ended = self.held.keys().filter(|&action| !holding.contains_key(action));
        let undone = ended.filter_map(|action| template.undo.get(action));
        let new = new.map(|(action, now)| flows::repeated(action, now.new_times(self.held.get(action))));
        let done = self.trace.as_ref().and_then(|trace| trace.actions(&template.noise)).unwrap_or_default();
        let observed: Actions = direct.iter().chain(undone).cloned().chain(new).chain(done).collect();
        let cause = difference(expected, &observed);
        self.observed = Some(observed);
        if cause.is_empty() { Ok(holding) } else { Err(Stop::Failed(cause)) }
    }
}

fn difference(expected: &Actions, observed: &Actions) -> String {
    let listed = |label: &str, actions: Actions| {
        (!actions.is_empty()).then(|| format!("{label} {}", Vec::from_iter(actions).join(", ")))
    };
    let parts = [listed("missing", expected - observed), listed("extra", observed - expected)];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}
