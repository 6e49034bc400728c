//! Trains the built-in scorer and the transformer.
//!
//! Each is first rehearsed without some of the libraries, which then serve to measure and to calibrate it. Every
//! stage is kept in the cache under a digest of its input, so a training that was stopped goes on where it was.

mod accuracy;
mod course;
mod lessons;
mod stages;

use docs::{BuiltIn, Clues, DEFAULT_CONFIDENCE, Example, Reading, TagName, Tally};
use project::Cache;
use serde::{Deserialize, Serialize};

use crate::calibration::{Calibration, Signs};
use crate::{Base, Error, Neural, Progress, Transformer, Weights};
pub use accuracy::Accuracy;
use course::Course;
use lessons::Variant;

pub struct Trainer<'t, 'e, 's> {
    pub examples: &'t [Example<'e, 's>],
    pub seed: u64,
    pub cache: &'t Cache,
    pub progress: &'t dyn Progress,
}

/// What the transformer is when the training begins.
pub enum Start {
    /// Random weights, on the base model as it is.
    Nothing,
    /// It goes on learning.
    Shipped(Transformer),
    /// It has learned these examples already, and only lacks its calibration.
    Tuned(Transformer),
}

impl Start {
    fn transformer(&self) -> Option<&Transformer> {
        match self {
            Start::Nothing => None,
            Start::Shipped(transformer) | Start::Tuned(transformer) => Some(transformer),
        }
    }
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
    pub fn train(&self, base: Option<Base>, start: &Start, ablations: bool) -> Result<Trained, Error> {
        let BuiltInStage { scorer, rehearsal, held_out } = self.built_in()?;
        let [built_in, rehearsal] = [scorer, rehearsal].map(|json| BuiltIn::from_json(&json).map_err(Error::Failure));
        let (built_in, rehearsal) = (built_in?, rehearsal?);
        let Some(base) = base else {
            return Ok(Trained { weights: Weights { built_in, transformer: None }, held_out, accuracies: Vec::new() });
        };
        let tuning = start.transformer().map(|it| it.tuning.clone()).unwrap_or_default();
        let base = &if let Some(transformer) = start.transformer() { transformer.tune(base)? } else { base };
        let course = Course::new(self, base, start)?;
        let (network, whole) = course.trained()?;
        let mut transformer =
            Transformer { base: base.identity.clone(), tuning, network, calibration: Calibration::default() };

        self.progress.step("Calibrating on the libraries that were left out");
        let drafts = drafts(&course, &Neural::new(base, &rehearsal, &transformer))?;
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
            accuracies.extend(course.ablations()?);
        }
        transformer.network = whole;
        Ok(Trained { weights: Weights { built_in, transformer: Some(transformer) }, held_out, accuracies })
    }

    /// The examples as `training/tune.py` reads them.
    pub fn workbook(&self, base: &Base) -> Result<Vec<u8>, Error> {
        lessons::workbook(self.examples, base, self.seed)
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
}

/// Those of each held-out example, with whether they are right.
fn drafts(course: &Course, scorer: &Neural) -> Result<Vec<Vec<(Signs, bool)>>, Error> {
    let of_example = |(example, words): (&Example, _)| {
        let (question, built_in) = (&example.question, scorer.built_in.reading(&example.question));
        if !Neural::is_worth_asking(&built_in) {
            return Ok(Vec::new());
        }
        let reading = scorer.reading(question, built_in, Clues::new(question), words)?;
        let is_right = |draft: &docs::Draft| draft.partial.finished().is_some_and(|it| example.is_answered_by(it));
        let drafts = docs::drafts(question, &reading as &dyn Reading).map_err(Error::Failure)?;
        Ok(drafts.iter().map(|draft| (reading.signs(draft), is_right(draft))).collect())
    };
    course.held_out().map(of_example).collect()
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
