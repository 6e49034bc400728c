//! The transformer's lessons, and the passes over them.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use docs::{Clues, Example, Origin};
use fastrand::Rng;
use transformer::{Learner, Lesson, Names, Network, Stored, Text};

use super::accuracy::{Accuracy, Answers};
use super::{Trainer, may_read_code, stages};
use crate::reader::{self, Reader};
use crate::{Base, Error};

pub(super) struct Course<'c, 'e, 's> {
    trainer: &'c Trainer<'c, 'e, 's>,
    base: &'c Base,
    names: RefCell<Names>,
    /// For each example, the encoding of its text, and whether the rehearsal leaves it out.
    words: Vec<Rc<[f32]>>,
    is_left_out: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Variant {
    Whole,
    Unfiltered,
    /// Only whether there is an oracle.
    Evaluator,
    /// Only which token comes next.
    Selector,
}

/// The passes so far, as the cache has them.
struct Run<'r> {
    learner: Learner,
    /// For each example, one with all its clues and a blurred one.
    lessons: &'r [[Lesson; 2]],
    digest: u64,
}

/// The learning rate through each pass of the rehearsal, and then through each pass over everything.
const REHEARSAL: [Range<f32>; 6] =
    [0.0..0.003, 0.003..0.0025, 0.0025..0.002, 0.002..0.0015, 0.0015..0.0007, 0.0007..0.0];
const FINISH: [Range<f32>; 3] = [0.0005..0.002, 0.002..0.001, 0.001..0.0];

/// A pass over fewer repeats them, or it would end before the weights had moved.
const LEAST_LESSONS: usize = 320;

/// No stage takes longer than this many texts do.
const TEXTS_A_STAGE: usize = 1000;

impl<'c, 'e, 's> Course<'c, 'e, 's> {
    /// The base model stays frozen, so it encodes each text once for all passes.
    pub fn new(trainer: &'c Trainer<'c, 'e, 's>, base: &'c Base) -> Result<Self, Error> {
        let (examples, mut words) = (trainer.examples, Vec::new());
        trainer.progress.step(&format!("Encoding the tags with {}", base.identity.name));
        for part in examples.chunk_by(|a, b| a.artifact == b.artifact).flat_map(|it| it.chunks(TEXTS_A_STAGE)) {
            let text = |example: &Example| reader::text(&example.question, &Clues::new(&example.question, false));
            let texts: Vec<Text> = part.iter().map(text).collect();
            let bytes = stages::kept(trainer.cache, &(&base.identity.sha256, &texts), || {
                let mut stored = Stored::default();
                stored.put_floats("words", base.bert.encode(&Vec::from_iter(&texts))?.concat())?;
                Ok(stored.halved()?.to_bytes()?)
            })?;
            let all =
                Stored::from_bytes(&bytes).and_then(|it| it.floats("words")).map_err(|it| stages::damaged(&it))?;
            let mut rest = &all[..];
            words.extend(
                texts.iter().filter_map(|it| rest.split_off(..it.spans.len() * base.bert.width())).map(Rc::from),
            );
        }
        Ok(Course { trainer, base, names: RefCell::default(), words, is_left_out: docs::unrehearsed(examples) })
    }

    /// The labelled examples that the rehearsal leaves out, each with its encoding.
    pub fn held_out(&self) -> impl Iterator<Item = (&'c Example<'e, 's>, Rc<[f32]>)> {
        let all = self.trainer.examples.iter().zip(&self.words).zip(&self.is_left_out);
        let held_out = all.filter(|((example, _), is_left_out)| **is_left_out && example.origin == Origin::Label);
        held_out.map(|((example, words), _)| (example, words.clone()))
    }

    /// The network after the rehearsal, and after all passes.
    pub fn trained(&self) -> Result<(Network, Network), Error> {
        let lessons = self.lessons(Variant::Whole);
        let mut run = self.rehearsed(&lessons, "Rehearsing the transformer")?;
        let rehearsal = Network::from_stored(&run.learner.network.stored()?)?;
        self.passes(&mut run, &FINISH, &vec![false; lessons.len()], "Training the transformer on everything")?;
        Ok((rehearsal, run.learner.network))
    }

    /// Of the transformer alone. `whole` is the rehearsed one.
    pub fn ablations(&self, whole: &Network) -> Result<Vec<(&'static str, Accuracy)>, Error> {
        let answers = |variant, name: &str| {
            let lessons = self.lessons(variant);
            self.answers(&self.rehearsed(&lessons, name)?.learner.network, variant)
        };
        let unfiltered = answers(Variant::Unfiltered, "Training with no filter")?;
        let mut separate = answers(Variant::Selector, "Training a model for the next token")?;
        for (tokens, opening) in
            separate.iter_mut().zip(answers(Variant::Evaluator, "Training one for the first task")?)
        {
            tokens[0] = opening[0].clone();
        }
        Ok(vec![
            ("  with no symbolic filter", Accuracy::of(&unfiltered)),
            ("  as two separate models", Accuracy::of(&separate)),
            ("  without the code", Accuracy::of(&self.answers_with(whole, Variant::Whole, false)?)),
        ])
    }

    /// Those for each held-out example.
    pub fn answers(&self, network: &Network, variant: Variant) -> Result<Vec<Answers>, Error> {
        self.answers_with(network, variant, true)
    }

    fn answers_with(&self, network: &Network, variant: Variant, reads_code: bool) -> Result<Vec<Answers>, Error> {
        let of_example = |(example, words): (&Example, _)| {
            let lesson = self.lesson(example, Clues::new(&example.question, reads_code), words, variant);
            let names = self.names.borrow();
            let mut all = network.choose(&network.read(&lesson.passage, &names)?, &lesson.choices, &names)?.into_iter();
            let choices = lesson.choices.counts.iter().zip(lesson.answers);
            Ok(choices.map(|((_, count), (answer, _))| (all.by_ref().take(*count).collect(), answer)).collect())
        };
        self.held_out().map(of_example).collect()
    }

    fn lessons(&self, variant: Variant) -> Vec<[Lesson; 2]> {
        let mut random = Rng::with_seed(self.trainer.seed);
        let both = |(example, words): (&Example, &Rc<[f32]>)| {
            let question = &example.question;
            let other = if random.bool() { Clues::blurred(question, &mut random) } else { Clues::new(question, false) };
            [Clues::new(question, may_read_code(example)), other]
                .map(|it| self.lesson(example, it, words.clone(), variant))
        };
        self.trainer.examples.iter().zip(&self.words).map(both).collect()
    }

    fn lesson(&self, example: &Example, clues: Clues, words: Rc<[f32]>, variant: Variant) -> Lesson {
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

    fn rehearsed<'r>(&self, lessons: &'r [[Lesson; 2]], name: &str) -> Result<Run<'r>, Error> {
        let (seed, base) = (self.trainer.seed, self.base);
        let learner = Learner::new(lessons.iter().map(|[lesson, _]| lesson), base.bert.width(), seed)?;
        let of_lesson = |it: &Lesson| {
            let answers = Vec::from_iter(it.answers.iter().map(|(answer, weight)| (answer, weight.to_bits())));
            let words = Vec::from_iter(it.passage.words.iter().take(base.bert.width()).map(|it| it.to_bits()));
            stages::digest(&(&it.passage.context, &it.choices, answers, words))
        };
        let digests = Vec::from_iter(lessons.iter().flatten().map(of_lesson));
        let digest = stages::digest(&(digests, &self.is_left_out, learner.checkpoint()?.to_bytes()?, seed));
        let mut run = Run { learner, lessons, digest };
        self.passes(&mut run, &REHEARSAL, &self.is_left_out, name)?;
        Ok(run)
    }

    fn passes(&self, run: &mut Run, rates: &[Range<f32>], is_left_out: &[bool], name: &str) -> Result<(), Error> {
        for (pass, rate) in (1..).zip(rates) {
            run.digest = stages::digest(&(run.digest, rate.start.to_bits(), rate.end.to_bits()));
            let mut outcome = "kept from an earlier run".to_owned();
            let checkpoint = stages::kept(self.trainer.cache, &run.digest, || {
                let mut random =
                    Rng::with_seed(self.trainer.seed ^ u64::from(rate.start.to_bits() ^ rate.end.to_bits()));
                let kept = run.lessons.iter().zip(is_left_out).filter(|(_, is_left_out)| !**is_left_out);
                let kept =
                    kept.map(|(both, _)| both).filter(|[it, _]| it.answers.iter().any(|(_, weight)| *weight > 0.0));
                let count = kept.clone().count().max(LEAST_LESSONS);
                let lessons = kept.cycle().take(count).map(|both| &both[random.usize(..2)]).collect();
                let loss = run.learner.learn(lessons, &self.names.borrow(), rate.clone(), &mut random)?;
                outcome = format!("loss {loss:.3}");
                Ok(run.learner.checkpoint()?.to_bytes()?)
            })?;
            let resumed = Stored::from_bytes(&checkpoint).and_then(|stored| Learner::resumed(&stored));
            run.learner = resumed.map_err(|cause| stages::damaged(&cause))?;
            self.trainer.progress.step(&format!("{name}, pass {pass} of {}: {outcome}", rates.len()));
        }
        Ok(())
    }
}
