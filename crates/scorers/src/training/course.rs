//! The passes of the transformer over its lessons. The encoder stays as it is.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use docs::{Clues, Example, Origin};
use fastrand::Rng;
use transformer::{Learner, Lesson, Network, Stored, Text};

use super::accuracy::{Accuracy, Answers};
use super::lessons::{Teacher, Variant};
use super::{Start, Trainer, stages};
use crate::{Base, Error, reader};

pub(super) struct Course<'c, 'e, 's> {
    trainer: &'c Trainer<'c, 'e, 's>,
    teacher: Teacher<'c>,
    start: &'c Start,
    /// The examples that it needs.
    examples: Vec<&'c Example<'e, 's>>,
    /// For each of those, the encoding of its text, and whether the rehearsal leaves it out.
    words: Vec<Rc<[f32]>>,
    is_left_out: Vec<bool>,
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

/// The same for a network that has been trained before.
const FURTHER: [Range<f32>; 2] = [0.0..0.0007, 0.0007..0.0];

/// A pass over fewer repeats them, or it would end before the weights had moved.
const LEAST_LESSONS: usize = 320;

/// The shipped transformer knows the made-up examples, and sees one in so many again, so that it does not forget them.
const REMINDER: usize = 8;

/// No stage takes longer than this many texts do.
const TEXTS_A_STAGE: usize = 1000;

impl<'c, 'e, 's> Course<'c, 'e, 's> {
    /// `base` has the tuning of the start. It encodes each text once for all passes.
    pub fn new(trainer: &'c Trainer<'c, 'e, 's>, base: &'c Base, start: &'c Start) -> Result<Self, Error> {
        let is_needed = |(at, (example, is_left_out)): &(usize, (&Example, bool))| match start {
            Start::Nothing => true,
            Start::Shipped(_) => !example.origin.is_written() || at % REMINDER == 0,
            Start::Tuned(_) => *is_left_out,
        };
        let all = trainer.examples.iter().zip(docs::unrehearsed(trainer.examples)).enumerate();
        let (examples, is_left_out): (Vec<_>, Vec<_>) = all.filter(is_needed).map(|(_, both)| both).unzip();
        let mut tuning = Stored::default();
        start.transformer().iter().for_each(|it| tuning.put_tuning(&it.tuning));
        let encoder = stages::digest(&(&base.identity.sha256, tuning.to_bytes()?));
        let mut words = Vec::new();
        trainer.progress.step(&format!("Encoding the tags with {}", base.identity.name));
        for part in examples.chunk_by(|a, b| a.artifact == b.artifact).flat_map(|it| it.chunks(TEXTS_A_STAGE)) {
            let text = |example: &&Example| reader::text(&example.question, &Clues::new(&example.question));
            let texts: Vec<Text> = part.iter().map(text).collect();
            let bytes = stages::kept(trainer.cache, &(encoder, &texts), || {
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
        Ok(Course {
            trainer,
            teacher: Teacher { base, names: RefCell::default() },
            start,
            examples,
            words,
            is_left_out,
        })
    }

    /// The labelled examples that the rehearsal leaves out, each with its encoding.
    pub fn held_out(&self) -> impl Iterator<Item = (&'c Example<'e, 's>, Rc<[f32]>)> {
        let all = self.examples.iter().copied().zip(&self.words).zip(&self.is_left_out);
        let held_out = all.filter(|((example, _), is_left_out)| **is_left_out && example.origin == Origin::Label);
        held_out.map(|((example, words), _)| (example, words.clone()))
    }

    /// The network after the rehearsal, and after all passes.
    pub fn trained(&self) -> Result<(Network, Network), Error> {
        let finish: &[_] = match self.start {
            Start::Nothing => &FINISH,
            Start::Shipped(_) => &FURTHER,
            Start::Tuned(tuned) => return Ok((tuned.network.clone(), tuned.network.clone())),
        };
        let lessons = self.lessons(Variant::Whole);
        let mut run = self.rehearsed(&lessons, "Rehearsing the transformer")?;
        let rehearsal = run.learner.network.clone();
        self.passes(&mut run, finish, &vec![false; lessons.len()], "Training the transformer on everything")?;
        Ok((rehearsal, run.learner.network))
    }

    /// Of the transformer alone.
    pub fn ablations(&self) -> Result<Vec<(&'static str, Accuracy)>, Error> {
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
        ])
    }

    /// Those for each held-out example.
    pub fn answers(&self, network: &Network, variant: Variant) -> Result<Vec<Answers>, Error> {
        let of_example = |(example, words): (&Example, _)| {
            let lesson = self.teacher.lesson(example, Clues::new(&example.question), words, variant);
            let names = self.teacher.names.borrow();
            let mut all =
                network.choose(&network.read(&lesson.passage, &names)?, &lesson.choices, &names)?.0.into_iter();
            let choices = lesson.choices.counts.iter().zip(lesson.answers);
            Ok(choices.map(|((_, count), (answer, _))| (all.by_ref().take(*count).collect(), answer)).collect())
        };
        self.held_out().map(of_example).collect()
    }

    fn lessons(&self, variant: Variant) -> Vec<[Lesson; 2]> {
        let mut random = Rng::with_seed(self.trainer.seed);
        let both = |(example, words)| self.teacher.both(example, words, variant, &mut random);
        self.examples.iter().copied().zip(&self.words).map(both).collect()
    }

    fn rehearsed<'r>(&self, lessons: &'r [[Lesson; 2]], name: &str) -> Result<Run<'r>, Error> {
        let (seed, base) = (self.trainer.seed, self.teacher.base);
        let (learner, rates): (_, &[_]) = match self.start.transformer() {
            Some(transformer) => (Learner::of(transformer.network.clone()), &FURTHER),
            None => (Learner::new(lessons.iter().map(|[lesson, _]| lesson), base.bert.width(), seed)?, &REHEARSAL),
        };
        let of_lesson = |it: &Lesson| {
            let answers = Vec::from_iter(it.answers.iter().map(|(answer, weight)| (answer, weight.to_bits())));
            let words = Vec::from_iter(it.passage.words.iter().take(base.bert.width()).map(|it| it.to_bits()));
            stages::digest(&(&it.passage.context, &it.choices, answers, words))
        };
        let digests = Vec::from_iter(lessons.iter().flatten().map(of_lesson));
        let digest = stages::digest(&(digests, &self.is_left_out, learner.checkpoint()?.to_bytes()?, seed));
        let mut run = Run { learner, lessons, digest };
        self.passes(&mut run, rates, &self.is_left_out, name)?;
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
                let loss = run.learner.learn(lessons, &self.teacher.names.borrow(), rate.clone(), &mut random)?;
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
