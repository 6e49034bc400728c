//! What a member's search starts from: the calls in its class's tests and comments, and other members' witnesses.

use crate::Member;
use crate::input::{Generator, Scenario, Seed};
use crate::thinning::thinned;
use java::Example;

const MOST_CALLS: usize = 150;
const MOST_TEXTS: usize = 300;
const INPUTS_PER_CALL: usize = 3;

const MOST_LEADS: usize = 8;
const INPUTS_PER_LEAD: usize = 24;
const INPUTS_WITH_OBJECTS: usize = 4;

/// A witness says little of a member that is more steps than this from its edits.
const NEAR: u32 = 4;

/// A witness's values, which may show the same edit through a caller, an overload or a sibling.
#[derive(Clone, PartialEq)]
pub struct Lead {
    pub seed: Seed,
    pub edits: Vec<u32>,
}

impl Lead {
    /// `None` if the member is not near what it runs.
    fn steps_from(&self, member: &Member) -> Option<u32> {
        let reach = member.reach.as_ref().filter(|reach| !reach.is_only_by_state)?;
        let nearest = reach.edits.iter().find(|(edit, _)| self.edits.contains(edit))?;
        Some(nearest.1).filter(|steps| *steps <= NEAR.max(reach.distance))
    }

    pub fn sow(&self, generator: &mut Generator, witness: Option<&Scenario>) {
        witness.into_iter().for_each(|witness| generator.sow_objects(witness, INPUTS_WITH_OBJECTS));
        generator.sow(&self.seed, INPUTS_PER_LEAD);
    }
}

/// The few that are nearest to the member, each seed once.
pub fn nearest<'l, T>(member: &Member, all: impl Iterator<Item = (&'l Lead, T)>) -> Vec<(&'l Lead, T)> {
    let mut near = Vec::from_iter(all.filter_map(|(lead, with)| Some((lead.steps_from(member)?, lead, with))));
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
