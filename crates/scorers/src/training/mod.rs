//! Trains the built-in scorer and the transformer.
//!
//! Each is first rehearsed without a third of the libraries, which then serve to measure and to calibrate it. Every
//! stage is kept in the cache under a digest of its input, so a training that was stopped goes on where it was.

mod accuracy;
mod course;
mod stages;

use docs::{BuiltIn, DEFAULT_CONFIDENCE, Example, Origin, Reading, TagName, Tally};
use project::Cache;
use serde::{Deserialize, Serialize};

use crate::calibration::{Calibration, Signs};
use crate::{Base, Error, Neural, Progress, Transformer, Weights};
pub use accuracy::Accuracy;
use course::{Course, Variant};

pub struct Trainer<'t, 'e, 's> {
    pub examples: &'t [Example<'e, 's>],
    pub seed: u64,
    pub cache: &'t Cache,
    pub progress: &'t dyn Progress,
}

pub struct Trained {
    pub weights: Weights,
    /// For block tags, and for sentences of descriptions.
    pub held_out: [Tally; 2],
    pub accuracies: Vec<(&'static str, Accuracy)>,
}

#[derive(Serialize, Deserialize)]
struct BuiltInStage {
    scorer: String,
    rehearsal: String,
    held_out: [Tally; 2],
}

impl Trainer<'_, '_, '_> {
    /// Without a base model, it trains only the built-in scorer. `ablations` are further trainings, to compare with.
    pub fn train(&self, base: Option<&Base>, ablations: bool) -> Result<Trained, Error> {
        let BuiltInStage { scorer, rehearsal, held_out } = self.built_in()?;
        let [built_in, rehearsal] = [scorer, rehearsal].map(|json| BuiltIn::from_json(&json).map_err(Error::Failure));
        let (built_in, rehearsal) = (built_in?, rehearsal?);
        let Some(base) = base else {
            return Ok(Trained { weights: Weights { built_in, transformer: None }, held_out, accuracies: Vec::new() });
        };
        let course = Course::new(self, base)?;
        let (network, whole) = course.trained()?;
        let mut transformer = Transformer { base: base.identity.clone(), network, calibration: Calibration::default() };

        self.progress.step("Calibrating on the libraries that were left out");
        let drafts = self.drafts(&course, [true, false].map(|it| Neural::new(base, &rehearsal, &transformer, it)))?;
        transformer.calibration = Calibration::fitted(&drafts.concat());
        let held_out = tallies(&course, &drafts, &transformer.calibration);

        let own = course.answers(&transformer.network, Variant::Whole)?;
        let of_built_in = accuracy::answers_of(&rehearsal, &course);
        let mut accuracies = vec![
            ("both scorers", Accuracy::of(&accuracy::agreed(&of_built_in, &own))),
            ("no neural model", Accuracy::of(&of_built_in)),
            ("transformer alone", Accuracy::of(&own)),
        ];
        if ablations {
            accuracies.extend(course.ablations(&transformer.network)?);
        }
        transformer.network = whole;
        Ok(Trained { weights: Weights { built_in, transformer: Some(transformer) }, held_out, accuracies })
    }

    fn built_in(&self) -> Result<BuiltInStage, Error> {
        let input = (docs::oracle_lines(self.examples), self.seed);
        let bytes = stages::kept(self.cache, &input, || {
            let docs::Trained { scorer, rehearsal, held_out } =
                docs::train(self.examples, self.seed, &|stage| self.progress.step(stage));
            let stage = BuiltInStage { scorer: scorer.to_json(), rehearsal: rehearsal.to_json(), held_out };
            Ok(serde_json::to_vec(&stage).expect("numbers and text always serialise"))
        })?;
        serde_json::from_slice(&bytes).map_err(|cause| stages::damaged(&cause))
    }

    /// Those of each held-out example, with whether they are right. The scorers take turns, so that one calibration
    /// serves with the code and without it.
    fn drafts(&self, course: &Course, scorers: [Neural; 2]) -> Result<Vec<Vec<(Signs, bool)>>, Error> {
        let of_example = |((example, words), scorer): ((&Example, _), &Neural)| {
            let (question, built_in) = (&example.question, scorer.built_in.reading(&example.question));
            if !Neural::is_worth_asking(&built_in) {
                return Ok(Vec::new());
            }
            let reading = scorer.reading(question, built_in, scorer.clues(question), words)?;
            let is_right = |draft: &docs::Draft| draft.partial.finished().is_some_and(|it| example.is_answered_by(it));
            let drafts = docs::drafts(question, &reading as &dyn Reading).map_err(Error::Failure)?;
            Ok(drafts.iter().map(|draft| (reading.signs(draft), is_right(draft))).collect())
        };
        course.held_out().zip(scorers.iter().cycle()).map(of_example).collect()
    }
}

fn tallies(course: &Course, drafts: &[Vec<(Signs, bool)>], calibration: &Calibration) -> [Tally; 2] {
    let mut tallies = [Tally::default(); 2];
    for ((example, _), drafts) in course.held_out().zip(drafts) {
        let confidences = drafts.iter().map(|(signs, is_right)| (calibration.of(signs), *is_right));
        let best = confidences.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 >= DEFAULT_CONFIDENCE);
        let tally = &mut tallies[usize::from(example.question.tag.name == TagName::Text)];
        tally.labelled += usize::from(example.oracle.is_some());
        tally.given += usize::from(best.is_some());
        tally.right += usize::from(best.is_some_and(|(_, is_right)| is_right));
    }
    tallies
}

/// A mined oracle is the code's own, so with the code it would teach nothing but to copy.
fn may_read_code(example: &Example) -> bool {
    matches!(example.origin, Origin::Label | Origin::Partial)
}
