//! Records what mutants make of a member's calls, so that formulas can be ranked by the mutants that they kill.

use super::Runner;
use super::reached_mutants::ReachedMutants;
use super::runner::{STEPS_PER_BYTE, STEPS_PER_HANG};
use crate::input::{Catalog, Scenario};
use jvm::{Effect, Mutated, Mutation, Recording, Target, Terms};
use spec::{Content, Value};

const MOST_MUTANTS: usize = 200;

/// About a tenth of a second.
const MOST_WORK: u64 = 5_000_000;

/// A mutant that infected so many calls in vain is taken to be equivalent, or to be endless.
const MOST_FRUITLESS_RUNS: usize = 40;
const WEIGHT_OF_STOP: usize = 10;

const BATCH: usize = 32;

/// The index of each input, and its terms under a mutant.
type MutantRuns = Vec<(usize, Recording)>;

#[derive(Clone, Default)]
struct Tally {
    is_reached: bool,
    fruitless_runs: usize,
    runs: MutantRuns,
}

impl Runner<'_> {
    /// For the mutants of the inputs' member and of what it calls, the nearest first: up to `most` runs in which the
    /// call ended otherwise or a term had another value.
    pub fn mutant_runs(
        &mut self,
        catalog: &Catalog,
        inputs: &[Scenario],
        terms: &Terms,
        most: usize,
    ) -> Result<Vec<MutantRuns>, jvm::Error> {
        let Some(member) = inputs.first().and_then(|input| input.member) else { return Ok(Vec::new()) };
        let reachable = ReachedMutants::of(&catalog.api.new, &catalog.op(member).callable, &[], |_| true);
        let mut tallies = vec![Tally::default(); reachable.entries.len()];
        let mut work = 0;
        for (batch, inputs) in inputs.chunks(BATCH).enumerate() {
            let open = open_mutants(&tallies, most);
            if open.is_empty() || work >= MOST_WORK || self.is_out_of_time() {
                break;
            }
            // A few runs from each batch are more diverse than the first ones that come.
            let target = |&at: &usize| {
                Target::new(reachable.entries[at].id, (most - tallies[at].runs.len()).min(most.div_ceil(2)))
            };
            let mutation = Mutation {
                plan: &reachable.plan,
                targets: &open.iter().map(target).collect::<Vec<_>>(),
                terms,
                looks: false,
                step_limit: self.step_limit,
                work_limit: MOST_WORK - work,
            };
            for (nth, mutated) in self.mutate(catalog, inputs, &mutation)?.into_iter().enumerate() {
                work += mutated.work;
                for (target, effect) in mutated.effects {
                    tallies[open[target]].note(batch * BATCH + nth, effect, mutated.original.as_ref());
                }
            }
        }
        Ok(tallies.into_iter().map(|tally| tally.runs).filter(|runs| !runs.is_empty()).take(MOST_MUTANTS).collect())
    }

    /// The work of each case includes what it cost to send, and to lose a worker to it.
    pub fn mutate(
        &mut self,
        catalog: &Catalog,
        inputs: &[Scenario],
        mutation: &Mutation,
    ) -> Result<Vec<Mutated>, jvm::Error> {
        let cases = catalog.encode(inputs);
        let mut results = self.worker.mutate(catalog.symbols(), &cases, mutation)?;
        let sending = STEPS_PER_BYTE * (cases.size() / inputs.len().max(1)) as u64;
        results.iter_mut().for_each(|it| it.work += sending + STEPS_PER_HANG * u64::from(it.is_lost));
        Ok(results)
    }
}

/// Those that still lack runs, up to where enough nearer ones have been reached.
fn open_mutants(tallies: &[Tally], most: usize) -> Vec<usize> {
    let reached = (0..tallies.len()).filter(|&at| tallies[at].is_reached);
    let end = reached.take(MOST_MUTANTS + 1).nth(MOST_MUTANTS).unwrap_or(tallies.len());
    (0..end).filter(|&at| tallies[at].runs.len() < most && tallies[at].fruitless_runs < MOST_FRUITLESS_RUNS).collect()
}

impl Tally {
    fn note(&mut self, input: usize, effect: Effect, original: Option<&Recording>) {
        self.is_reached = true;
        match (effect, original) {
            (Effect::Reached, _) => {}
            (Effect::Stopped { .. }, _) => self.fruitless_runs += WEIGHT_OF_STOP,
            (Effect::Changed { recording: Some(run), .. }, Some(original)) if !end_alike(&run, original) => {
                self.runs.push((input, run));
            }
            _ => self.fruitless_runs += 1,
        }
    }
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
