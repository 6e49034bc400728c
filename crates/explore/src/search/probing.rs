//! Finds the way into a format of the project's own, token by token, where varying texts by chance gets nowhere.
//!
//! Coverage cannot tell a parser's fifth token from its sixth, but its steps can: it takes more of them for a token that
//! fits than for a meaningless one. So a *walk* adds one such token after another.

use crate::input::{Generator, Scenario, Setting};
use crate::odds;
use jvm::{Novelty, Status, Trial};

const LONGEST_TEXT: usize = 60;
const MOST_TEXTS_OF_INPUT: usize = 3;
const MOST_WAITING: usize = 200;

/// Most code needs no probing, and has shown all that it does by then.
const INPUTS_BEFORE_PROBING: u64 = 1_000;
const INPUTS_PER_PROBE: u64 = 3;

/// One text of an input, by the number of its node.
#[derive(Clone)]
struct Place {
    input: Scenario,
    node: usize,
}

#[derive(Default)]
pub struct Probing {
    /// Texts that did something new and have not been probed: those that were rejected, and those that were accepted.
    waiting: [Vec<Place>; 2],
    /// Where the walk stands, or where it ended.
    walk: Option<Place>,
    is_walking: bool,
    /// For each continuation in the batch that is running, its index and that of its control.
    pairs: Vec<[usize; 2]>,
    probes: u64,
    rejected: u64,
}

impl Place {
    fn text(&self) -> &[u16] {
        self.input.nodes()[self.node].text().unwrap_or_default()
    }
}

impl Probing {
    pub fn note(&mut self, generator: &mut Generator, input: &Scenario, trial: &Trial) {
        let is_accepted = match &trial.status {
            Status::Same { threw, .. } => !threw,
            Status::Different(difference) => !difference.after_throw && difference.observer != "exception",
            _ => false,
        };
        self.rejected += u64::from(!is_accepted);
        if trial.novelty == Novelty::Nothing || matches!(trial.status, Status::Unobserved(_) | Status::Lost { .. }) {
            return;
        }
        generator.literals.learn_dialect(&input.texts(), &trial.operands, is_accepted);
        let mut bare = input.bare();
        bare.world.unset(&Setting::Fresh);
        let nodes = bare.nodes().into_iter().enumerate();
        let short = nodes.filter(|(_, node)| node.text().is_some_and(|text| text.len() <= LONGEST_TEXT));
        let waiting = &mut self.waiting[usize::from(is_accepted)];
        waiting.extend(short.take(MOST_TEXTS_OF_INPUT).map(|(node, _)| Place { input: bare.clone(), node }));
        waiting.drain(..waiting.len().saturating_sub(MOST_WAITING));
    }

    /// A batch, if one is due after so many inputs.
    pub fn next(&mut self, generator: &mut Generator, tried: u64, has_difference: bool) -> Option<Vec<Scenario>> {
        let is_due = tried > INPUTS_BEFORE_PROBING + INPUTS_PER_PROBE * self.probes;
        let is_stuck = 2 * self.rejected >= tried || (generator.compares && !has_difference);
        if !is_due || !is_stuck || !generator.literals.take_up_dialect() {
            return None;
        }
        let goes_on = self.is_walking && !generator.random.one_in(odds::INTERRUPTED_WALK);
        let new = if goes_on { None } else { self.waiting.iter_mut().rev().find_map(Vec::pop) };
        let mut texts = new.as_ref().map_or_else(Vec::new, |it| generator.literals.substitutions(it.text()));
        if !self.is_walking {
            let start = new.clone().filter(|_| !generator.random.one_in(odds::WALK_FROM_NOTHING));
            let emptied = |it: Place| Place { input: it.input.with_text(it.node, &[]), ..it };
            self.walk = start.or_else(|| new.clone().or(self.walk.take()).map(emptied));
        }
        let mut inputs =
            Vec::from_iter(new.iter().flat_map(|it| texts.iter().map(|text| it.input.with_text(it.node, text))));
        let (walk, given) = (self.walk.as_ref()?, inputs.len());
        texts.clear();
        let mut index = |text: Vec<u16>| {
            texts.extend((!texts.contains(&text)).then(|| text.clone()));
            given + texts.iter().position(|it| *it == text).unwrap_or_default()
        };
        let continuations = generator.literals.continuations(walk.text());
        self.pairs = continuations.into_iter().map(|it| [index(it.text), index(it.control)]).collect();
        inputs.extend(texts.iter().map(|text| walk.input.with_text(walk.node, text)));
        self.probes += inputs.len() as u64;
        Some(inputs)
    }

    /// Takes the next step of the walk, after the batch or the start of it has run.
    pub fn advance(&mut self, generator: &mut Generator, inputs: &[Scenario], trials: &[Trial]) {
        let weight = |[probe, control]: [usize; 2]| {
            let [steps, idle] = [trials.get(probe)?.steps, trials.get(control)?.steps];
            // A keyword that is tested for first may also spare the code some steps.
            Some((steps.saturating_sub(idle).min(1_000).pow(2) + u32::from(steps != idle), probe))
        };
        let chosen = generator.random.weighted(self.pairs.iter().copied().filter_map(weight));
        let next = self.walk.as_ref().zip(chosen).map(|(walk, at)| Place { input: inputs[at].clone(), ..*walk });
        self.is_walking = next.as_ref().is_some_and(|it| it.text().len() < LONGEST_TEXT)
            && !generator.random.one_in(odds::ABANDONED_WALK);
        self.walk = next.or(self.walk.take());
    }
}
