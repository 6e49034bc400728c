//! Inputs to try once a search has ended: those that it kept, and then variations of them.

use crate::input::{Generator, Scenario};
use crate::odds;
use crate::search::Findings;
use crate::thinning::thinned;

const BATCH: usize = 64;

pub struct Variations<'f> {
    findings: &'f Findings,
    /// How many batches of the corpus have been given.
    given: usize,
    variations_left: u64,
    favoured: Vec<Scenario>,
}

impl<'f> Variations<'f> {
    pub fn new(findings: &'f Findings, variations: u64) -> Variations<'f> {
        Variations { findings, given: 0, variations_left: variations, favoured: Vec::new() }
    }

    /// From all over the corpus.
    pub fn sample(generator: &mut Generator, findings: &Findings, most: usize) -> Vec<Scenario> {
        let mut inputs: Vec<_> = thinned(&findings.corpus, most).cloned().collect();
        let mut rest =
            Variations { given: usize::MAX, ..Variations::new(findings, (most - inputs.len().min(most)) as u64) };
        inputs.iter_mut().for_each(|input| rest.look_after(generator, input));
        inputs.extend(std::iter::from_fn(|| Some(rest.next(generator)).filter(|it| !it.is_empty())).flatten());
        inputs
    }

    /// Has later variations start from it more often.
    pub fn favour(&mut self, input: Scenario) {
        self.favoured.push(input.bare());
    }

    /// Empty once they are used up.
    pub fn next(&mut self, generator: &mut Generator) -> Vec<Scenario> {
        let corpus = &self.findings.corpus;
        let batches = corpus.len().div_ceil(BATCH);
        let mut inputs: Vec<_> = if self.given < batches {
            self.given += 1;
            corpus.iter().skip(self.given - 1).step_by(batches).cloned().collect()
        } else {
            let count = if corpus.is_empty() { 0 } else { self.variations_left.min(BATCH as u64) };
            self.variations_left -= count;
            (0..count).map(|_| self.variation(generator)).collect()
        };
        inputs.iter_mut().for_each(|input| self.look_after(generator, input));
        inputs
    }

    fn variation(&self, generator: &mut Generator) -> Scenario {
        let random = &mut generator.random;
        let parents = if self.favoured.is_empty() || random.one_in(odds::UNFAVOURED_PARENT) {
            &self.findings.corpus
        } else {
            &self.favoured
        };
        let parent = &parents[random.early_index(parents.len()).expect("the corpus has inputs")];
        if random.one_in(odds::FRESH_AFTER_SEARCH) { generator.fresh() } else { generator.mutate(parent, &[]) }
    }

    /// As the search did, where private state could not clear a call.
    fn look_after(&self, generator: &mut Generator, input: &mut Scenario) {
        if self.findings.unsettled_roots != 0 || !generator.clues.static_readers.is_empty() {
            generator.follow_up(input, u32::MAX);
        }
    }
}
