//! The mutants that the calls of one member may reach.

use crate::api::Callable;
use java::{ClassPath, Mutant, Side};
use jvm::{MutantId, Plan};

/// Deeper than this, other members are nearer to the code.
const MOST_METHODS: usize = 60;

pub struct Roster {
    pub plan: Plan,
    /// The nearest first.
    pub mutants: Vec<(Mutant, MutantId)>,
}

impl Roster {
    pub fn of(version: &ClassPath, side: Side, member: &Callable, is_wanted: impl Fn(&Mutant) -> bool) -> Roster {
        let mut roster = Roster { plan: Plan::default(), mutants: Vec::new() };
        for method in member.method().iter().flat_map(|it| version.methods_run_by(&member.class, it, MOST_METHODS)) {
            let of_class = version.mutants(&method.owner);
            for (index, mutant) in of_class.iter().enumerate() {
                let is_here = mutant.method.name == method.name && mutant.method.descriptor == method.descriptor;
                if is_here && is_wanted(mutant) {
                    roster.mutants.push((mutant.clone(), roster.plan.id(side, &of_class, index)));
                }
            }
        }
        roster
    }
}
