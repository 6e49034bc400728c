//! An example as the transformer learns it.

use std::cell::RefCell;
use std::rc::Rc;

use docs::{Clues, Example};
use fastrand::Rng;
use transformer::{Lesson, Names, Page};

use crate::reader::{self, Reader};
use crate::{Base, Error};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Variant {
    Whole,
    Unfiltered,
    /// Only whether there is an oracle.
    Evaluator,
    /// Only which token comes next.
    Selector,
}

pub(super) struct Teacher<'t> {
    pub base: &'t Base,
    pub names: RefCell<Names>,
}

impl Teacher<'_> {
    /// One with all its clues, and a blurred one. `words` are the encoding of its text.
    pub fn both(&self, example: &Example, words: &Rc<[f32]>, variant: Variant, random: &mut Rng) -> [Lesson; 2] {
        [Clues::new(&example.question), Clues::blurred(&example.question, random)]
            .map(|clues| self.lesson(example, clues, words.clone(), variant))
    }

    pub fn lesson(&self, example: &Example, clues: Clues, words: Rc<[f32]>, variant: Variant) -> Lesson {
        let (question, weight) = (&example.question, example.weight());
        let reader = Reader::new(question, clues, &self.base.bert, &self.names);
        let mut choices = reader.opening();
        let of_opening = if variant == Variant::Selector { 0.0 } else { weight };
        let mut answers = vec![(usize::from(example.oracle.is_some()), of_opening)];
        if variant != Variant::Evaluator && example.oracle.is_some() {
            let others = if variant == Variant::Unfiltered { question.unfiltered() } else { Vec::new() };
            example.steps(|partial, legal, answer| {
                let tokens = legal.iter().chain(others.iter().filter(|token| !legal.contains(token)));
                reader.step(&mut choices, partial, &Vec::from_iter(tokens.cloned()));
                answers.push((answer, weight));
            });
        }
        Lesson { passage: reader.passage(words), choices, answers }
    }
}

pub(super) fn workbook(examples: &[Example], base: &Base, seed: u64) -> Result<Vec<u8>, Error> {
    let (teacher, mut random) = (Teacher { base, names: RefCell::default() }, Rng::with_seed(seed));
    let page = |(example, is_left_out): (&Example, bool)| {
        let (question, percent) = (&example.question, (100.0 * example.weight()) as u32);
        Page {
            text: reader::text(question, &Clues::new(question)),
            lessons: teacher.both(example, &Rc::default(), Variant::Whole, &mut random),
            marks: [percent, is_left_out.into(), example.origin as u32, question.kind as u32],
        }
    };
    let pages: Vec<Page> = examples.iter().zip(docs::unrehearsed(examples)).map(page).collect();
    Ok(transformer::workbook(&pages, &teacher.names.borrow(), &base.bert)?)
}
