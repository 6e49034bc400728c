//! Internal to mantic: from observations to formulas. It knows nothing of Maven, processes or terminals.
//!
//! A formula is `guard ==> claim`. [`delta`] lists what can be said of a call's inputs (`conditions`) and of its
//! outcome (`claims`, `computed`), keeps the claims that tell the versions apart (`screen`), learns a guard for each
//! (`guard`), tries to refute the best few (`select`, `refine`), and writes out the survivors (`report`).

mod arithmetic;
mod bits;
mod candidate;
mod case;
mod chance;
mod claims;
mod computed;
mod concatenation;
mod conditions;
mod edges;
mod evidence;
mod fingerprint;
mod form;
mod guard;
mod plainer;
mod predicates;
mod prerequisites;
mod refine;
mod report;
mod screen;
mod select;
mod table;
mod vocabulary;

pub use evidence::*;

use conditions::Conditions;
use table::Table;
use vocabulary::Vocabulary;

/// The formulas that hold in one version only, removed before added, and then those that hold in both if wanted.
pub fn delta(subject: &Subject, observations: Vec<Observation>, lab: &mut dyn Lab, wanted: Wanted) -> Vec<Formula> {
    if wanted.limit == 0 || !wanted.preserved && !observations.iter().any(|observation| observation.differs) {
        return Vec::new();
    }
    let mut table = Table::new(subject);
    table.add(observations);
    refine::gather_differences(&mut table, lab);

    let vocabulary = Vocabulary::new(&mut table);
    let mut conditions = Conditions::new(&table, &vocabulary);
    let candidates = candidate::propose(&table, &vocabulary, &conditions, wanted.preserved);
    let survivors = refine::survivors(candidates, &mut table, &vocabulary, &mut conditions, lab, wanted.limit);

    let mut formulas: Vec<_> = survivors
        .iter()
        .filter_map(|candidate| report::formula(candidate, &survivors, &table, &conditions, lab))
        .collect();
    formulas.sort_by_key(|formula| formula.delta as u8);
    formulas
}
