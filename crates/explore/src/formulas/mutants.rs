//! Records what mutants make of a member's calls, so that formulas can be ranked by the mutants that they kill.

use crate::input::{Catalog, Scenario};
use crate::search::{Runner, Scheduler};
use jvm::{Effect, Recording, Terms};
use spec::{Content, Value};
use std::collections::BTreeMap;

const MOST_MUTANTS: usize = 200;

/// A formula with a narrow guard kills a mutant only if one of its runs passes that.
const RUNS_OF_MUTANT: usize = 8;

/// About a tenth of a second.
const MOST_WORK: u64 = 5_000_000;
const BATCH: usize = 32;

/// The index of each input, and its terms under a mutant.
type MutantRuns = Vec<(usize, Recording)>;

/// For the mutants of the inputs' member and of what it calls, the nearest first: a few runs in which the call ended
/// otherwise or a term had another value.
pub fn runs(
    runner: &mut Runner,
    catalog: &Catalog,
    inputs: &[Scenario],
    terms: &Terms,
) -> Result<Vec<MutantRuns>, jvm::Error> {
    let Some(member) = inputs.first().and_then(|input| input.member) else { return Ok(Vec::new()) };
    let mut scheduler = Scheduler::new(&catalog.api.new, &catalog.op(member).callable, &[], MOST_WORK, |_| true);
    let mut reached = BTreeMap::<usize, MutantRuns>::new();
    for (batch, inputs) in inputs.chunks(BATCH).enumerate() {
        let is_near = |at: &usize| reached.range(..*at).nth(MOST_MUTANTS - 1).is_none();
        let lacking = |at: usize| RUNS_OF_MUTANT.saturating_sub(reached.get(&at).map_or(0, Vec::len));
        // A few runs from each batch are more diverse than the first ones that come.
        let open = scheduler.open().take_while(is_near).filter(|&at| lacking(at) > 0);
        let targets = Vec::from_iter(open.map(|at| scheduler.target(at, lacking(at).min(RUNS_OF_MUTANT / 2))));
        for (input, mutated) in (batch * BATCH..).zip(scheduler.run(runner, catalog, inputs, terms, targets)?) {
            for (mutant, effect) in mutated.effects {
                let runs = reached.entry(mutant).or_default();
                if let Effect::Changed { recording: Some(run), .. } = effect
                    && mutated.original.as_ref().is_some_and(|original| !end_alike(&run, original))
                {
                    runs.push((input, run));
                }
            }
        }
    }
    Ok(reached.into_values().filter(|runs| !runs.is_empty()).take(MOST_MUTANTS).collect())
}

fn end_alike(a: &Recording, b: &Recording) -> bool {
    match (&a.after, &b.after) {
        (Ok(a), Ok(b)) => a.iter().zip(b).all(|pair| match pair {
            (Some(a), Some(b)) => are_alike(a, b),
            (a, b) => a.is_none() && b.is_none(),
        }),
        (Err(a), Err(b)) => a == b,
        _ => false,
    }
}

/// Whether no formula could tell the two apart.
fn are_alike(a: &Value, b: &Value) -> bool {
    let (Value::Object(a), Value::Object(b)) = (a, b) else {
        return std::mem::discriminant(a) == std::mem::discriminant(b) && spec::Literal::of(a) == spec::Literal::of(b);
    };
    let is_alike_within = match (&a.content, &b.content) {
        (Content::Text(a), Content::Text(b)) => a == b,
        (Content::Constant(a), Content::Constant(b)) => a == b,
        (Content::Items(a), Content::Items(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| are_alike(a, b)),
        (Content::Entries(a), Content::Entries(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| are_alike(&a.0, &b.0) && are_alike(&a.1, &b.1))
        }
        _ => true,
    };
    is_alike_within && a.identity == b.identity && a.classes == b.classes
}
