//! Internal to mantic: from observations to formulas. It knows nothing of Maven, processes or terminals.
//!
//! A formula is `guard ==> claim`. [`delta`] lists what can be said of a call's inputs (`conditions`) and of its
//! outcome (`claims`, `computed`), keeps the claims that tell the versions apart (`screen`), learns a guard for each
//! (`guard`), tries to refute the best few (`select`, `cover`, `refine`), and writes out the survivors (`report`).
//! `extent` then says when the versions differ. Where it cannot, [`widened`] says how far one literal of a witness may vary.

mod arithmetic;
mod bits;
mod candidate;
mod case;
mod chance;
mod claims;
mod computed;
mod concatenation;
mod conditions;
mod cover;
mod edges;
mod evidence;
mod extent;
mod fingerprint;
mod form;
mod guard;
mod pattern;
mod plainer;
mod pool;
mod predicates;
mod prerequisites;
mod refine;
mod report;
mod screen;
mod select;
mod shapes;
mod strata;
mod table;
mod vocabulary;
mod widening;

pub use evidence::*;
pub use widening::{Ask, Values, widened};

use conditions::Conditions;
use table::Table;
use vocabulary::Vocabulary;

/// How many rows the mutants are tried on.
const MUTATED_ROWS: usize = 192;

/// The formulas that hold in one version only, removed before added, and then those that hold in both if wanted. With
/// one version, there are only the latter.
pub fn delta<L: Lab>(
    subject: &Subject,
    observations: Vec<Observation>,
    lab: &mut L,
    wanted: Wanted,
) -> Result<Inferred, L::Error> {
    if wanted.limit == 0 || !wanted.preserved && !observations.iter().any(|observation| observation.differs) {
        return Ok(Inferred::default());
    }
    let mut table = Table::new(subject);
    table.add(observations);
    if wanted.preserved && table.len() > 0 {
        refine::gather_extremes(&mut table, lab)?;
    }
    refine::gather_differences(&mut table, lab)?;

    let vocabulary = Vocabulary::new(&mut table);
    let mut conditions = Conditions::new(&table, &vocabulary);
    if wanted.preserved && subject.point == Point::Call {
        let rows = strata::sample(&table.every_row().without(&table.differing()), MUTATED_ROWS, &conditions);
        let in_table = |runs: MutantRuns| runs.into_iter().map(|(input, run)| (rows[input], run)).collect();
        table.mutants = lab.mutate(&table.inputs(&rows))?.into_iter().map(in_table).collect();
    }
    let mut candidates = candidate::propose(&table, &vocabulary, &conditions, wanted);
    let mut survivors =
        refine::survivors(&mut candidates, &mut table, &vocabulary, &mut conditions, lab, wanted.limit)?;
    if wanted.pools {
        survivors = pool::of([survivors, candidates].concat(), &mut table, &vocabulary, &mut conditions, lab)?;
    }

    let written =
        |candidate| report::formula(candidate, &survivors, &table, &conditions, lab, wanted.pools).transpose();
    let mut formulas: Vec<_> = survivors.iter().filter_map(written).collect::<Result<_, _>>()?;
    if !wanted.pools {
        report::join_preconditions(&mut formulas);
    }
    formulas.sort_by_key(|it| (it.delta as u8, (it.delta == Delta::Preserved).then(|| it.kind.clone())));
    let has_extent = subject.point == Point::Call && !wanted.pools && !table.differing().is_empty();
    let extent = if has_extent { extent::of(&mut table, &vocabulary, &mut conditions, lab)? } else { None };
    Ok(Inferred { formulas, extent, candidates: table.tried.get(), has_never_returned: table.has_never_returned() })
}
