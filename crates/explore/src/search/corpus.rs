//! The inputs worth varying.

use crate::input::{Literals, Scenario};
use jvm::{Novelty, Status, Trial};

/// Tiers, with how often each is drawn from: inputs that ran changed code, that did something new in the call, and
/// that only built something new.
const TIER_WEIGHTS: [u32; 3] = [6, 3, 2];

#[derive(Default)]
pub struct Corpus {
    /// Each input with the number of its nodes.
    tiers: [Vec<(usize, Scenario)>; 3],
}

impl Corpus {
    pub fn add(&mut self, input: Scenario, trial: &Trial) {
        let tier = match trial.novelty {
            _ if matches!(trial.status, Status::Different(_)) => 0,
            Novelty::InCall if trial.path != 0 => 0,
            Novelty::InCall => 1,
            _ => 2,
        };
        self.tiers[tier].push((input.nodes().len(), input));
    }

    /// Later inputs are drawn more often, since they got further and have been varied less. So are small ones,
    /// which run faster and in which a change more likely hits what matters.
    pub fn pick(&self, random: &mut Literals) -> Option<&Scenario> {
        let filled = self.tiers.iter().zip(TIER_WEIGHTS).filter(|(tier, _)| !tier.is_empty());
        let tier = random.weighted(filled.map(|(tier, weight)| (weight, tier)))?;
        let mut draw = || {
            let back = random.early_index(tier.len())?;
            Some(&tier[if random.one_in(3) { back } else { tier.len() - 1 - back }])
        };
        [draw()?, draw()?].into_iter().min_by_key(|(size, _)| size).map(|(_, input)| input)
    }

    pub fn into_inputs(self) -> Vec<Scenario> {
        self.tiers.into_iter().flatten().map(|(_, input)| input).collect()
    }
}
