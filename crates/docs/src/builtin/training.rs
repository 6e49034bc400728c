//! Trains the built-in scorer. Its confidence is learned from drafts for libraries that the drafting model never saw.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::features::Facts;
use super::linear::{Lesson, Linear};
use super::{BuiltIn, evaluator, judge, selector};
use crate::data::{Example, Origin};
use crate::decode::{self, Reading};
use crate::oracles::DEFAULT_CONFIDENCE;
use crate::words::word;

pub struct Trained {
    pub scorer: BuiltIn,
    /// For block tags, and for sentences of descriptions.
    pub held_out: [Tally; 2],
    /// One that never saw the examples of [`unrehearsed`].
    pub rehearsal: BuiltIn,
}

/// How labelled tags fared with weights that left their library out, at the default confidence.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Tally {
    pub labelled: usize,
    pub given: usize,
    pub right: usize,
}

const FOLDS: usize = 3;
const PARTS: usize = 2 * FOLDS;

/// The part that calibrates the transformer. Of the shipped labels, it has the most varied libraries.
const LEFT_OUT: usize = 4;

/// A draft of a held-out example.
struct Verdict {
    example: usize,
    lesson: Lesson,
}

/// `progress` is told of each stage.
pub fn train(examples: &[Example], seed: u64, progress: &dyn Fn(&str)) -> Trained {
    let lessons: Vec<Vec<Lesson>> = examples.iter().map(lessons).collect();
    let folds = folds(examples);
    let learned = |left_out: Option<usize>| {
        let kept = lessons.iter().zip(&folds).filter(|(_, fold)| left_out.is_none() || **fold != left_out);
        let mut model = Linear::zero();
        model.learn(kept.flat_map(|(lessons, _)| lessons).collect(), seed);
        BuiltIn(model)
    };
    let (mut verdicts, mut rehearsal) = (Vec::new(), BuiltIn(Linear::zero()));
    for fold in 0..FOLDS {
        progress(&format!("Training without part {} of {FOLDS}, and translating that part", fold + 1));
        let scorer = learned(Some(fold));
        let held_out =
            examples.iter().enumerate().filter(|(at, it)| folds[*at] == Some(fold) && it.origin == Origin::Label);
        verdicts.extend(held_out.flat_map(|(at, example)| judged(&scorer, at, example)));
        if fold == LEFT_OUT % FOLDS {
            rehearsal = scorer;
        }
    }
    let of_others = verdicts.iter().filter(|verdict| folds[verdict.example] != Some(LEFT_OUT % FOLDS));
    rehearsal.0.learn(of_others.map(|verdict| &verdict.lesson).collect(), seed);
    progress("Training on everything");
    let mut scorer = learned(None);
    scorer.0.learn(verdicts.iter().map(|verdict| &verdict.lesson).collect(), seed);
    Trained { scorer, held_out: tallies(examples, &folds, &verdicts, seed), rehearsal }
}

/// For each example, whether it is of the libraries that calibrate the transformer. [`Trained::rehearsal`] leaves them out.
pub fn unrehearsed(examples: &[Example]) -> Vec<bool> {
    parts(examples).into_iter().map(|part| part == Some(LEFT_OUT)).collect()
}

fn folds(examples: &[Example]) -> Vec<Option<usize>> {
    parts(examples).into_iter().map(|part| part.map(|part| part % FOLDS)).collect()
}

/// Libraries stay whole, because most tags of one repeat each other. Where there are too few, classes do. A part goes by
/// the name alone, so that the shipped transformer has not seen the one left out, whatever labels a team adds.
fn parts(examples: &[Example]) -> Vec<Option<usize>> {
    let real = |example: &&Example| !example.origin.is_written();
    let libraries: FxHashSet<&str> = examples.iter().filter(real).map(|it| it.library()).collect();
    let part = |it: &Example| match libraries.len() < 2 * PARTS {
        true => word(&it.question.member.class.name) as usize % PARTS,
        false => word(it.library()) as usize % PARTS,
    };
    examples.iter().map(|example| Some(example).filter(real).map(part)).collect()
}

fn lessons(example: &Example) -> Vec<Lesson> {
    let facts = Facts::of(&example.question);
    let weight = example.weight();
    let mut lessons = Vec::new();
    example.steps(|partial, legal, answer| {
        lessons.push(Lesson { choice: selector::choice(&facts, partial, legal), answer, weight })
    });
    let answer = usize::from(example.oracle.is_some());
    lessons.push(Lesson { choice: evaluator::choice(&example.question, &facts), answer, weight });
    lessons
}

fn judged(scorer: &BuiltIn, at: usize, example: &Example) -> Vec<Verdict> {
    let reading = scorer.reading(&example.question);
    let verdict = |draft: &decode::Draft| {
        let is_right = draft.partial.finished().is_some_and(|oracle| example.is_answered_by(oracle));
        let choice = judge::choice(&reading.facts, reading.has_oracle(), draft);
        Verdict { example: at, lesson: Lesson { choice, answer: usize::from(is_right), weight: 0.2 } }
    };
    decode::drafts(&example.question, &reading).iter().flatten().map(verdict).collect()
}

fn tallies(examples: &[Example], folds: &[Option<usize>], verdicts: &[Verdict], seed: u64) -> [Tally; 2] {
    let mut tallies = [Tally::default(); 2];
    let part = |example: &Example| usize::from(example.question.tag.name == crate::TagName::Text);
    for example in examples.iter().filter(|it| it.origin == Origin::Label && it.oracle.is_some()) {
        tallies[part(example)].labelled += 1;
    }
    for fold in 0..FOLDS {
        let (own, others): (Vec<_>, Vec<_>) = verdicts.iter().partition(|verdict| folds[verdict.example] == Some(fold));
        let mut model = Linear::zero();
        model.learn(others.into_iter().map(|verdict| &verdict.lesson).collect(), seed);
        for drafts in own.chunk_by(|a, b| a.example == b.example) {
            let confidences = drafts.iter().map(|it| (model.probabilities(&it.lesson.choice)[1], it.lesson.answer));
            let best = confidences.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 >= DEFAULT_CONFIDENCE);
            let tally = &mut tallies[part(&examples[drafts[0].example])];
            tally.given += usize::from(best.is_some());
            tally.right += best.map_or(0, |(_, is_right)| is_right);
        }
    }
    tallies
}
