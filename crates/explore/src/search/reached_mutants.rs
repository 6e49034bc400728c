//! The mutants that the calls of one member may reach.

use crate::api::Callable;
use java::{ClassPath, MethodRef, Mutant, Side};
use jvm::{MutantId, Plan};

/// Deeper than this, other members are nearer to the code.
const MOST_METHODS: usize = 60;

pub struct ReachedMutants {
    pub plan: Plan,
    /// The nearest first.
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub mutant: Mutant,
    /// Among the mutants of its class.
    pub index: usize,
    pub id: MutantId,
}

impl ReachedMutants {
    /// `version` is the new one. `further` are methods that the member is known to lead to, however deep they lie.
    pub fn of(
        version: &ClassPath,
        member: &Callable,
        further: &[MethodRef],
        is_wanted: impl Fn(&Mutant) -> bool,
    ) -> ReachedMutants {
        let callees = member.method().map(|it| version.methods_run_by(&member.class, it, MOST_METHODS));
        let mut methods: Vec<MethodRef> = callees.iter().flatten().map(|method| (&**method).into()).collect();
        for method in further {
            if !methods.contains(method) {
                methods.push(method.clone());
            }
        }
        let mut reachable = ReachedMutants { plan: Plan::default(), entries: Vec::new() };
        for method in methods {
            let of_class = version.mutants(&method.owner);
            for (index, mutant) in of_class.iter().enumerate().filter(|(_, it)| it.method == method && is_wanted(it)) {
                let id = reachable.plan.id(Side::New, &of_class, index);
                reachable.entries.push(Entry { mutant: mutant.clone(), index, id });
            }
        }
        reachable
    }
}
