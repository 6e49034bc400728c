//! The built-in scorer: one log-linear model over the words of a tag and the member's signature. It never sees a body.

mod evaluator;
mod features;
mod judge;
mod linear;
mod selector;
mod text;
mod trail;
mod training;
mod weights;

use crate::decode::{Draft, Reading, Scorer};
use crate::question::Question;
use crate::tokens::{Partial, Token};
use features::Facts;
use linear::Linear;
pub use training::{Tally, Trained, train};

pub struct BuiltIn(Linear);

struct Read<'r> {
    model: &'r Linear,
    facts: Facts,
    has_oracle: f32,
}

impl BuiltIn {
    fn reading(&self, question: &Question) -> Read<'_> {
        let facts = Facts::of(question);
        let has_oracle = self.0.probabilities(&evaluator::choice(question, &facts))[1];
        Read { model: &self.0, facts, has_oracle }
    }
}

impl Scorer for BuiltIn {
    fn read<'r>(&'r self, question: &'r Question<'r, '_>) -> Box<dyn Reading + 'r> {
        Box::new(self.reading(question))
    }
}

impl Reading for Read<'_> {
    fn has_oracle(&self) -> f32 {
        self.has_oracle
    }

    fn next(&self, partial: &Partial, legal: &[Token]) -> Vec<f32> {
        self.model.probabilities(&selector::choice(&self.facts, partial, legal))
    }

    fn confidence(&self, draft: &Draft) -> f32 {
        self.model.probabilities(&judge::choice(&self.facts, self.has_oracle, draft))[1]
    }
}
