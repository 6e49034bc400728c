//! Turns the clues of a question into the bags that the network reads.

use std::cell::RefCell;
use std::rc::Rc;

use docs::{Clue, Clues, Partial, Question, Role, Token};
use transformer::{Bags, Bert, Choices, Names, Passage, ROLES, Text};

pub(crate) struct Reader<'r> {
    bert: &'r Bert,
    names: &'r RefCell<Names>,
    clues: Clues,
    /// The name of each phrase of the text.
    phrases: Vec<u32>,
}

/// A candidate's name counts as like a phrase by how many of these cosines it passes. That number is a feature.
const LIKENESSES: [f32; 4] = [0.25, 0.4, 0.6, 0.9];

/// What the base model encodes.
pub(crate) fn text(question: &Question, clues: &Clues) -> Text {
    Text { text: question.tag.text.clone(), spans: clues.spans.clone(), kind: question.tag.name as usize }
}

impl<'r> Reader<'r> {
    pub fn new(question: &Question, clues: Clues, bert: &'r Bert, names: &'r RefCell<Names>) -> Reader<'r> {
        let phrases = clues.spans[1..].iter().map(|span| &question.tag.text[span.clone()]);
        let phrases = phrases.map(|phrase| names.borrow_mut().number(phrase, bert)).collect();
        Reader { bert, names, clues, phrases }
    }

    /// `words` are the encoding of its [`text`].
    pub fn passage(&self, words: Rc<[f32]>) -> Passage {
        let mut context = Bags::default();
        for (row, clue) in self.clues.context.iter().enumerate() {
            let own = (row < self.clues.spans.len()).then_some(row);
            context.push(clue.place, &clue.features, self.name(clue), own.as_slice());
        }
        Passage { words, context }
    }

    /// With one choice: whether there is an oracle.
    pub fn opening(&self) -> Choices {
        let mut choices = Choices::default();
        self.add(&mut choices, self.clues.opening());
        choices
    }

    /// Adds the choice among `tokens`. It must follow the step that wrote the end of `partial`.
    pub fn step(&self, choices: &mut Choices, partial: &Partial, tokens: &[Token]) {
        self.add(choices, self.clues.step(partial, tokens));
    }

    fn add(&self, choices: &mut Choices, (step, candidates): (Clue, Vec<Clue>)) {
        let rows = |clue: &Clue| Vec::from_iter(clue.about.iter().map(|(row, role)| row * ROLES + *role as usize));
        choices.counts.push((choices.steps.count(), candidates.len()));
        choices.steps.push(step.place, &step.features, self.name(&step), &rows(&step));
        for mut candidate in candidates {
            let name = self.name(&candidate);
            if let Some((row, level)) = name.and_then(|name| self.most_alike(name)) {
                candidate.features.push(level as u32);
                candidate.about.push((row, Role::Alike));
            }
            choices.candidates.push(None, &candidate.features, name, &rows(&candidate));
        }
    }

    fn name(&self, clue: &Clue) -> Option<u32> {
        clue.name.as_ref().map(|name| self.names.borrow_mut().number(name, self.bert))
    }

    fn most_alike(&self, name: u32) -> Option<(usize, usize)> {
        let names = self.names.borrow();
        let all = self.phrases.iter().map(|phrase| names.likeness(name, *phrase));
        let (row, likeness) = (1..).zip(all).max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some((row, LIKENESSES.partition_point(|least| *least < likeness))).filter(|(_, level)| *level > 0)
    }
}
