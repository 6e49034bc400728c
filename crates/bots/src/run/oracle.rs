//! Takes a flow step by step, and holds what is observed after each to its actions: none missing, and none extra.

use super::Stop;
use super::bot::Bot;
use flows::{Flow, Mismatch, Outcome};
use std::collections::BTreeSet;
use std::{mem, thread};

type Actions = BTreeSet<String>;

pub fn judge(bot: &mut Bot, flow: &Flow) -> Outcome {
    let template = bot.template;
    let mut oracle = Oracle::default();
    for (index, step) in flow.steps.iter().enumerate() {
        let shadowed = bot.memory.shadow(template.scope_of(step, index + 1));
        let ready = if index == 0 { prepare(bot) } else { Ok(()) };
        let first_exchange = bot.exchanges.len();
        let result =
            ready.and_then(|()| oracle.step(bot, &step.actions).map_err(|stop| bot.crash().map_or(stop, Stop::Failed)));
        let wrong: Actions = oracle.observed.iter().flat_map(|observed| observed ^ &step.actions).collect();
        for exchange in &mut bot.exchanges[first_exchange..] {
            exchange.step = Some(index + 1);
            exchange.conditions.retain(|condition| {
                wrong.contains(&condition.action)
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

#[derive(Default)]
struct Oracle {
    /// The conditions of `observe` that held after the step before.
    held: Actions,
    /// The latest whole observation of this step.
    observed: Option<Actions>,
}

impl Oracle {
    fn step(&mut self, bot: &mut Bot, expected: &Actions) -> Result<(), Stop> {
        let template = bot.template;
        self.observed = None;
        bot.seen.clear();
        bot.perform(&template.step)?;
        let direct = mem::take(&mut bot.seen);
        let mut compare = |bot: &mut Bot| self.compare(bot, &direct, expected);
        let mut holding = bot.poll(template.deadline, &mut compare)?;
        if !template.settle.is_zero() {
            thread::sleep(template.settle);
            holding = compare(bot)?;
        }
        self.held = holding;
        Ok(())
    }

    /// Gives the conditions that hold now. `direct` are the actions that the step's own calls saw.
    fn compare(&mut self, bot: &mut Bot, direct: &Actions, expected: &Actions) -> Result<Actions, Stop> {
        let template = bot.template;
        self.observed = None;
        bot.perform(&template.observe)?;
        let holding = mem::take(&mut bot.seen);
        // What an earlier step brought about is not an extra action of this one.
        let new = holding.iter().filter(|&action| !self.held.contains(action) || expected.contains(action));
        let undone = self.held.difference(&holding).filter_map(|action| template.undo.get(action));
        let observed: Actions = direct.iter().chain(new).chain(undone).cloned().collect();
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
