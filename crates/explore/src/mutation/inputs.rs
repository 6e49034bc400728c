//! The inputs that a member's mutants are tried on, in an order that soon gives each oracle its chance.

use super::oracles::Oracles;
use crate::input::{Generator, Scenario};
use crate::search::{Budget, Runner, plain_search};
use crate::thinning::thinned;
use std::collections::BTreeMap;

const MOST_DIFFERING: usize = 200;
const MOST_OF_CORPUS: usize = 500;
const FRESH: usize = 200;

/// The inputs by whether the versions agree on them, and by which oracles speak of them. Each group has its simplest
/// first.
pub struct Groups(Vec<Vec<Scenario>>);

impl Groups {
    pub fn gather(
        generator: &mut Generator,
        runner: &mut Runner,
        oracles: &Oracles,
        budget: Budget,
    ) -> Result<Groups, jvm::Error> {
        let findings = plain_search(generator, runner, budget)?;

        let mut inputs: Vec<_> = findings.differences.into_iter().map(|(.., finding)| finding.input).collect();
        inputs.extend(thinned(findings.differing, MOST_DIFFERING).map(|finding| finding.input));
        let differing = inputs.len();
        inputs.extend(thinned(findings.corpus, MOST_OF_CORPUS));
        inputs.extend((0..FRESH.min(budget.calls as usize)).map(|_| generator.fresh()));

        let catalog = &*generator.catalog;
        let cases = catalog.encode(&inputs);
        let recordings = runner.worker.record(catalog.symbols(), &cases, &oracles.terms, runner.step_limit, false)?;
        let mut groups = BTreeMap::<_, Vec<Scenario>>::new();
        for (at, (input, recordings)) in inputs.into_iter().zip(recordings).enumerate() {
            let Some(new) = recordings.map(|it| it.new) else { continue };
            let speaking = oracles.call(&new).map(|call| oracles.speaking(&call));
            groups.entry((at >= differing, new.after.is_err(), speaking)).or_default().push(input);
        }
        for group in groups.values_mut() {
            group.sort_by_cached_key(|input| catalog.cost(input));
            group.dedup();
        }
        Ok(Groups(groups.into_values().collect()))
    }

    /// Takes an input from each group in turn. Simple inputs are often too simple to tell, so they alternate with rich
    /// ones.
    pub fn in_turn(&self) -> Vec<Scenario> {
        let longest = self.0.iter().map(Vec::len).max().unwrap_or_default();
        let nth = |group: &Vec<Scenario>, turn: usize| {
            let at = if turn.is_multiple_of(2) { turn / 2 } else { group.len().div_ceil(2) + turn / 2 };
            (turn < group.len()).then(|| group[at].clone())
        };
        (0..longest).flat_map(|turn| self.0.iter().filter_map(move |group| nth(group, turn))).collect()
    }

    /// Each group is as likely as any other.
    pub fn pick(&self, random: &mut fastrand::Rng) -> Option<&Scenario> {
        let group = random.choice(&self.0)?;
        random.choice(group)
    }
}
