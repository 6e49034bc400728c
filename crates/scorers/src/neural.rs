//! The default scorer: the transformer and the built-in scorer vote on each choice, since they err in different places.

use std::cell::RefCell;
use std::rc::Rc;

use docs::{Answer, BuiltIn, BuiltInReading, Clues, Draft, Partial, Question, Reading, Scorer, Token};
use rustc_hash::{FxHashMap, FxHashSet};
use transformer::{Choices, Memory, Names, Text};

use crate::calibration::{Signs, log_odds};
use crate::reader::{self, Reader};
use crate::{Base, Error, Transformer};

pub struct Neural<'n> {
    base: &'n Base,
    pub(crate) built_in: &'n BuiltIn,
    transformer: &'n Transformer,
    names: RefCell<Names>,
    /// Most tags repeat another.
    encoded: RefCell<FxHashMap<Text, Rc<[f32]>>>,
}

pub(crate) struct NeuralReading<'r> {
    scorer: &'r Neural<'r>,
    built_in: BuiltInReading<'r>,
    reader: Reader<'r>,
    opening: Vote,
    /// By the tokens before it.
    votes: RefCell<FxHashMap<Vec<Token>, Vote>>,
}

struct Vote {
    /// The network's, after this step.
    memory: Memory,
    legal: Vec<Token>,
    /// The built-in scorer's, and the transformer's.
    probabilities: [Vec<f32>; 2],
}

/// Where the built-in scorer is this sure of no oracle, the vote is all but decided. That spares most tags their encoding.
const LEAST_HAS_ORACLE: f32 = 0.015;

/// At 15 kB each.
const MOST_ENCODED: usize = 4000;

impl<'n> Neural<'n> {
    /// `base` has the transformer's tuning.
    pub fn new(base: &'n Base, built_in: &'n BuiltIn, transformer: &'n Transformer) -> Neural<'n> {
        Neural { base, built_in, transformer, names: RefCell::default(), encoded: RefCell::default() }
    }

    pub(crate) fn is_worth_asking(built_in: &BuiltInReading) -> bool {
        built_in.has_oracle() >= LEAST_HAS_ORACLE
    }

    /// `words` are the encoding of the question's text.
    pub(crate) fn reading<'r>(
        &'r self,
        question: &Question,
        built_in: BuiltInReading<'r>,
        clues: Clues,
        words: Rc<[f32]>,
    ) -> Result<NeuralReading<'r>, Error> {
        let reader = Reader::new(question, clues, &self.base.bert, &self.names);
        let (passage, choices, network) = (reader.passage(words), reader.opening(), &self.transformer.network);
        let memory = network.read(&passage, &self.names.borrow())?;
        let (own, memory) = network.choose(&memory, &choices, &self.names.borrow())?;
        let probabilities = [vec![1.0 - built_in.has_oracle(), built_in.has_oracle()], own];
        let opening = Vote { memory, legal: Vec::new(), probabilities };
        Ok(NeuralReading { scorer: self, built_in, reader, opening, votes: RefCell::default() })
    }

    fn encode(&self, texts: &[&Text]) -> Result<(), Error> {
        let (mut encoded, mut seen) = (self.encoded.borrow_mut(), FxHashSet::default());
        if encoded.len() > MOST_ENCODED {
            encoded.clear();
        }
        let new: Vec<&Text> =
            texts.iter().copied().filter(|it| !encoded.contains_key(it) && seen.insert(*it)).collect();
        let words = self.base.bert.encode(&new)?;
        encoded.extend(new.into_iter().cloned().zip(words.into_iter().map(Rc::from)));
        Ok(())
    }
}

impl Scorer for Neural<'_> {
    fn read<'r>(&'r self, questions: &'r [Question<'r, '_>]) -> Answer<Vec<Box<dyn Reading + 'r>>> {
        let is_english = |word: &str| self.base.bert.knows(word);
        let tags: Vec<_> = questions.iter().map(|question| question.respelled(&is_english)).collect();
        let questions = questions.iter().zip(&tags).map(|(it, tag)| it.of(tag.as_ref().unwrap_or(it.tag)));
        let questions: Vec<Question> = questions.collect();
        let begun = |question| {
            let built_in = self.built_in.reading(question);
            let clues = Neural::is_worth_asking(&built_in).then(|| Clues::new(question));
            (built_in, clues.map(|clues| (reader::text(question, &clues), clues)))
        };
        let begun: Vec<_> = questions.iter().map(begun).collect();
        let texts: Vec<&Text> = begun.iter().filter_map(|(_, asked)| Some(&asked.as_ref()?.0)).collect();
        self.encode(&texts).map_err(|error| error.to_string())?;
        let reading = |(question, (built_in, asked)): (_, (_, Option<_>))| -> Answer<Box<dyn Reading + 'r>> {
            let Some((text, clues)) = asked else { return Ok(Box::new(built_in)) };
            let words = self.encoded.borrow()[&text].clone();
            Ok(Box::new(self.reading(question, built_in, clues, words).map_err(|error| error.to_string())?))
        };
        questions.iter().zip(begun).map(reading).collect()
    }
}

impl NeuralReading<'_> {
    pub fn signs(&self, draft: &Draft) -> Signs {
        let (tokens, votes) = (&draft.partial.tokens, self.votes.borrow());
        let [built_in, own] = [0, 1].map(|voter| {
            let of_token = |(at, token): (usize, &Token)| {
                let vote = &votes[&tokens[..at]];
                vote.legal.iter().position(|legal| legal == token).map_or(0.0, |at| vote.probabilities[voter][at])
            };
            self.opening.probabilities[voter][1] * tokens.iter().enumerate().map(of_token).product::<f32>()
        });
        let (judged, voted) = (self.built_in.judged(self.has_oracle(), draft), self.has_oracle() * draft.probability);
        [1.0, log_odds(judged), log_odds(built_in), log_odds(own), log_odds(voted)]
    }
}

impl Reading for NeuralReading<'_> {
    fn has_oracle(&self) -> f32 {
        agreed(&self.opening.probabilities)[1]
    }

    fn next(&self, partial: &Partial, legal: &[Token]) -> Answer<Vec<f32>> {
        if legal.is_empty() {
            return Ok(Vec::new());
        }
        let (Neural { transformer, names, .. }, mut votes) = (self.scorer, self.votes.borrow_mut());
        let before = partial.tokens.split_last().map_or(&self.opening, |(_, earlier)| &votes[earlier]);
        let mut choices = Choices::default();
        self.reader.step(&mut choices, partial, legal);
        let chosen = transformer.network.choose(&before.memory, &choices, &names.borrow());
        let (own, memory) = chosen.map_err(|it| Error::from(it).to_string())?;
        let probabilities = [self.built_in.next(partial, legal)?, own];
        let agreed = agreed(&probabilities);
        votes.insert(partial.tokens.clone(), Vote { memory, legal: legal.to_vec(), probabilities });
        Ok(agreed)
    }

    fn confidence(&self, draft: &Draft) -> f32 {
        self.scorer.transformer.calibration.of(&self.signs(draft))
    }
}

/// The geometric mean, scaled to a sum of 1.
pub(crate) fn agreed([one, other]: &[Vec<f32>; 2]) -> Vec<f32> {
    let means: Vec<f32> = one.iter().zip(other).map(|(one, other)| (one * other).sqrt()).collect();
    let total = means.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    means.iter().map(|mean| mean / total).collect()
}
