//! How often a scorer's first choice is the label's, as the Tratto paper measures it.

use docs::{BuiltIn, Example, Reading};

use super::course::Course;
use crate::neural;

/// For each choice of an example, the probabilities and the place of the right one. The first is whether there is an
/// oracle. Each of the others is made after the label's own tokens.
pub(super) type Answers = Vec<(Vec<f32>, usize)>;

/// Each as how many were right, of how many.
pub struct Accuracy {
    pub next_token: (usize, usize),
    /// Of the questions that have an oracle, those with every choice right.
    pub whole_oracle: (usize, usize),
    /// The same of all questions.
    pub whole_answer: (usize, usize),
}

impl Accuracy {
    pub(super) fn of(examples: &[Answers]) -> Accuracy {
        let is_right = |(all, answer): &(Vec<f32>, usize)| all.iter().filter(|it| **it >= all[*answer]).count() == 1;
        let is_whole = |answers: &Answers| answers.iter().all(is_right);
        Accuracy {
            next_token: tally(examples.iter().flat_map(|answers| &answers[1..]).map(is_right)),
            whole_oracle: tally(examples.iter().filter(|answers| answers.len() > 1).map(is_whole)),
            whole_answer: tally(examples.iter().map(is_whole)),
        }
    }
}

fn tally(outcomes: impl Iterator<Item = bool>) -> (usize, usize) {
    outcomes.fold((0, 0), |(right, all), is_right| (right + usize::from(is_right), all + 1))
}

pub(super) fn answers_of(built_in: &BuiltIn, course: &Course) -> Vec<Answers> {
    let of_example = |(example, _): (&Example, _)| {
        let reading = built_in.reading(&example.question);
        let opening = vec![1.0 - reading.has_oracle(), reading.has_oracle()];
        let mut answers = vec![(opening, usize::from(example.oracle.is_some()))];
        example.steps(|partial, legal, answer| answers.extend(reading.next(partial, legal).map(|all| (all, answer))));
        answers
    };
    course.held_out().map(of_example).collect()
}

pub(super) fn agreed(one: &[Answers], other: &[Answers]) -> Vec<Answers> {
    let of_example = |(one, other): (&Answers, &Answers)| {
        one.iter().zip(other).map(|(a, b)| (neural::agreed(&[a.0.clone(), b.0.clone()]), a.1)).collect()
    };
    one.iter().zip(other).map(of_example).collect()
}
