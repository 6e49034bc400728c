//! The built-in scorer: one log-linear model over the words of a tag and the member's signature. It never sees a body.

mod clues;
mod evaluator;
mod features;
mod judge;
mod linear;
mod selector;
mod spelling;
mod text;
mod trail;
mod training;
mod weights;

use crate::decode::{Answer, Draft, Reading, Scorer};
use crate::filter::Partial;
use crate::question::Question;
use crate::tokens::Token;
pub use clues::{Clue, Clues, Role};
use features::Facts;
use linear::Linear;
pub use training::{Tally, Trained, train, unrehearsed};

pub struct BuiltIn(Linear);

/// Its view of one question.
pub struct BuiltInReading<'r> {
    model: &'r Linear,
    facts: Facts,
    has_oracle: f32,
}

impl BuiltIn {
    pub fn reading(&self, question: &Question) -> BuiltInReading<'_> {
        let facts = Facts::of(question);
        let has_oracle = self.0.probabilities(&evaluator::choice(question, &facts))[1];
        BuiltInReading { model: &self.0, facts, has_oracle }
    }
}

impl BuiltInReading<'_> {
    /// That the draft is right, going by what it leaves unexplained. The probabilities may be another scorer's.
    pub fn judged(&self, has_oracle: f32, draft: &Draft) -> f32 {
        self.model.probabilities(&judge::choice(&self.facts, has_oracle, draft))[1]
    }
}

impl Scorer for BuiltIn {
    fn read<'r>(&'r self, questions: &'r [Question<'r, '_>]) -> Answer<Vec<Box<dyn Reading + 'r>>> {
        Ok(questions.iter().map(|question| Box::new(self.reading(question)) as _).collect())
    }
}

impl Reading for BuiltInReading<'_> {
    fn has_oracle(&self) -> f32 {
        self.has_oracle
    }

    fn next(&self, partial: &Partial, legal: &[Token]) -> Answer<Vec<f32>> {
        Ok(self.model.probabilities(&selector::choice(&self.facts, partial, legal)))
    }

    fn confidence(&self, draft: &Draft) -> f32 {
        self.judged(self.has_oracle, draft)
    }
}
