//! The inputs worth varying.

use crate::input::{Random, Scenario};
use crate::odds;
use jvm::{Novelty, Status, Trial};

/// Tiers, with how often each is drawn from: inputs that ran changed code, that did something new in the call, and
/// that only built something new.
const TIER_WEIGHTS: [u32; 3] = [6, 3, 2];

const MOST_WAYS: usize = 64;
const INPUTS_PER_WAY: usize = 12;

#[derive(Default)]
pub struct Corpus {
    /// Each input after whether both versions rejected it, and the number of its nodes.
    tiers: [Vec<((bool, usize), Scenario)>; 3],
    ways: Vec<Way>,
    /// Inputs that could not be built, but got further than any before. They serve until calls are made.
    pub attempts: Vec<Scenario>,
}

/// A set of changed blocks that calls ran together.
struct Way {
    path: u32,
    calls: u32,
    inputs: Vec<Scenario>,
}

impl Corpus {
    pub fn add(&mut self, input: Scenario, trial: &Trial) {
        let tier = match trial.novelty {
            _ if matches!(trial.status, Status::Different(_)) => 0,
            Novelty::InCall if trial.path != 0 => 0,
            Novelty::InCall => 1,
            _ => 2,
        };
        let is_rejected = match &trial.status {
            Status::Same { threw, .. } => *threw,
            Status::Different(difference) => difference.after_throw || difference.observer == "exception",
            _ => false,
        };
        self.tiers[tier].push(((is_rejected, input.nodes().len()), input));
    }

    pub fn note_way(&mut self, input: &Scenario, path: u32) {
        if path != 0 && self.ways.len() < MOST_WAYS && self.ways.iter().all(|way| way.path != path) {
            self.ways.push(Way { path, calls: 0, inputs: Vec::new() });
        }
        if let Some(way) = self.ways.iter_mut().find(|way| way.path == path) {
            way.calls += 1;
            way.inputs.extend((way.inputs.len() < INPUTS_PER_WAY).then(|| input.bare()));
        }
    }

    /// An input on a way that few calls took, so that an edit which is hard to reach gets its share of the search.
    pub fn pick_rare(&self, random: &mut Random) -> Option<&Scenario> {
        let way = random.weighted(self.ways.iter().map(|way| (1 + 1_000_000 / (50 + way.calls), way)))?;
        random.choice(&way.inputs).filter(|_| self.ways.len() > 1)
    }

    /// Later inputs are drawn more often, since they got further and have been varied less. So are those that
    /// the code accepts, and small ones, which run faster and in which a change more likely hits what matters.
    pub fn pick(&self, random: &mut Random) -> Option<&Scenario> {
        let filled = self.tiers.iter().zip(TIER_WEIGHTS).filter(|(tier, _)| !tier.is_empty());
        let tier = random.weighted(filled.map(|(tier, weight)| (weight, tier)))?;
        let mut draw = || {
            let back = random.early_index(tier.len())?;
            Some(&tier[if random.one_in(odds::EARLY_PARENT) { back } else { tier.len() - 1 - back }])
        };
        [draw()?, draw()?].into_iter().min_by_key(|(rank, _)| rank).map(|(_, input)| input)
    }

    pub fn into_inputs(self) -> Vec<Scenario> {
        self.tiers.into_iter().flatten().map(|(_, input)| input).collect()
    }
}
