//! What a member's search starts from: the calls in its class's tests and comments, and other members' witnesses.

use crate::input::{Generator, Scenario, Seed};
use crate::thinning::thinned;
use crate::{Api, Member, edits};
use java::Example;
use serde::{Deserialize, Serialize};

const MOST_CALLS: usize = 150;
const MOST_TEXTS: usize = 300;
const INPUTS_PER_CALL: usize = 3;

const MOST_LEADS: usize = 8;
const INPUTS_PER_LEAD: usize = 24;
const INPUTS_WITH_OBJECTS: usize = 4;

/// A witness says little of a member that is more steps than this from its edits.
const NEAR: u32 = 4;

/// A witness's values, which may show the same edit through a caller, an overload or a sibling.
#[derive(Clone, PartialEq, Hash, Serialize, Deserialize)]
pub struct Lead {
    pub seed: Seed,
    /// By their lasting ids.
    pub edits: Vec<u64>,
}

impl Lead {
    /// `None` if it runs none of those edits.
    fn steps_from(&self, near_edits: &[(u64, u32)]) -> Option<u32> {
        near_edits.iter().find(|(edit, _)| self.edits.contains(edit)).map(|(_, steps)| *steps)
    }

    pub fn sow(&self, generator: &mut Generator, witness: Option<&Scenario>, thinning: u64) {
        witness.into_iter().for_each(|witness| generator.sow_objects(witness, INPUTS_WITH_OBJECTS));
        generator.sow(&self.seed, INPUTS_PER_LEAD / thinning as usize);
    }
}

/// The few that are nearest to the member, each seed once.
pub fn nearest<'l, T>(api: &Api, member: &Member, all: impl Iterator<Item = (&'l Lead, T)>) -> Vec<(&'l Lead, T)> {
    let Some(reach) = member.reach.as_ref().filter(|reach| !reach.is_only_by_state) else { return Vec::new() };
    let near_edits = reach.edits.iter().filter(|(_, steps)| *steps <= NEAR.max(reach.distance));
    let near_edits = Vec::from_iter(near_edits.map(|&(id, steps)| (edits::lasting_id(api, id), steps)));
    let mut near = Vec::from_iter(all.filter_map(|(lead, with)| Some((lead.steps_from(&near_edits)?, lead, with))));
    near.sort_by_key(|(steps, ..)| *steps);
    let mut chosen: Vec<(&Lead, T)> = Vec::new();
    for (_, lead, with) in near {
        if chosen.len() < MOST_LEADS && chosen.iter().all(|(known, _)| known.seed != lead.seed) {
            chosen.push((lead, with));
        }
    }
    chosen
}

pub fn sow_examples(generator: &mut Generator, member: &Member, examples: &[Example]) {
    let callable = member.callable();
    let name = if callable.is_constructor() { spec::simple_name(&member.class) } else { callable.name() };
    let texts = examples.iter().filter(|it| it.name.is_empty() || it.name == spec::simple_name(&member.class));
    thinned(Vec::from_iter(texts), MOST_TEXTS).for_each(|it| generator.add_examples(&it.literals));
    for call in thinned(Vec::from_iter(examples.iter().filter(|it| it.name == name)), MOST_CALLS) {
        generator.sow(&Seed { literals: call.literals.clone(), classes: Vec::new() }, INPUTS_PER_CALL);
    }
}
