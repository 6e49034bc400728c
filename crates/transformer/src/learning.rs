//! Trains the network with AdamW, one pass over the lessons at a time.

use std::collections::BTreeMap;
use std::ops::Range;

use candle_core::{Device, Result, Tensor, Var};
use fastrand::Rng;
use rustc_hash::FxHashMap;

use crate::bags::{Choices, Passage};
use crate::names::Names;
use crate::network::Network;
use crate::ops::{dot, tensor, values};
use crate::stored::Stored;

#[derive(Clone)]
pub struct Lesson {
    pub passage: Passage,
    pub choices: Choices,
    /// For each choice, the place of the right candidate, and how much it counts.
    pub answers: Vec<(usize, f32)>,
}

pub struct Learner {
    pub network: Network,
    /// For each tensor, the running means of its gradients and of their squares.
    moments: BTreeMap<String, [Vec<f32>; 2]>,
}

const LESSONS_A_BATCH: usize = 32;
const DECAY: f32 = 0.05;
const MOMENTA: [f32; 2] = [0.9, 0.98];
const LONGEST_GRADIENT: f32 = 1.0;

/// Rarer features would only let it learn single lessons by heart.
const MOST_FEATURES: usize = 6000;
const LEAST_USES: usize = 8;

const MOMENT_NAMES: [&str; 2] = ["mean.", "square."];

/// The most used first.
pub(crate) fn common_features<'l>(lessons: impl Iterator<Item = &'l Lesson>) -> Vec<u32> {
    let mut uses = FxHashMap::<u32, (usize, usize)>::default();
    for (number, Lesson { passage, choices, .. }) in (1..).zip(lessons) {
        for (_, feature) in [&passage.context, &choices.steps, &choices.candidates].iter().flat_map(|it| &it.features) {
            let (count, latest) = uses.entry(*feature).or_default();
            *count += usize::from(std::mem::replace(latest, number) != number);
        }
    }
    let mut features: Vec<u32> = uses.keys().copied().filter(|feature| uses[feature].0 >= LEAST_USES).collect();
    features.sort_unstable_by_key(|feature| (std::cmp::Reverse(uses[feature].0), *feature));
    features.truncate(MOST_FEATURES);
    features
}

impl Learner {
    /// It knows the features that occur most in the lessons.
    pub fn new<'l>(lessons: impl Iterator<Item = &'l Lesson>, base_width: usize, seed: u64) -> Result<Learner> {
        Network::new(&common_features(lessons), base_width, &mut Rng::with_seed(seed)).map(Learner::of)
    }

    pub fn of(network: Network) -> Learner {
        let zeros = |(name, it): (&String, &Tensor)| (name.clone(), [(); 2].map(|()| vec![0.0; it.elem_count()]));
        Learner { moments: network.weights.iter().map(zeros).collect(), network }
    }

    /// One pass, through which the learning rate goes evenly from the start of `rates` to its end. Gives the mean loss.
    pub fn learn(
        &mut self,
        mut lessons: Vec<&Lesson>,
        names: &Names,
        rates: Range<f32>,
        random: &mut Rng,
    ) -> Result<f32> {
        random.shuffle(&mut lessons);
        let (batches, mut total) = (lessons.len().div_ceil(LESSONS_A_BATCH) as f32, 0.0);
        for (number, batch) in lessons.chunks(LESSONS_A_BATCH).enumerate() {
            for weight in self.network.weights.values_mut() {
                *weight = Var::from_tensor(weight)?.into_inner();
            }
            let loss = self.loss(batch, names, random)?;
            total += loss.to_scalar::<f32>()?;
            self.descend(&loss, rates.start + (rates.end - rates.start) * (number as f32 + 0.5) / batches)?;
        }
        Ok(total / batches)
    }

    fn loss(&self, batch: &[&Lesson], names: &Names, random: &mut Rng) -> Result<Tensor> {
        let (passages, choices): (Vec<_>, Vec<_>) = batch.iter().map(|it| (&it.passage, &it.choices)).unzip();
        let memory = self.network.read_all(&passages, names, Some(random))?;
        let (probabilities, _) = self.network.choose_all(&memory, &choices, names, Some(random))?;
        let (mut first, mut right, mut weights) = (0, Vec::new(), Vec::new());
        for ((_, count), (answer, weight)) in batch.iter().flat_map(|it| it.choices.counts.iter().zip(&it.answers)) {
            right.push((first + answer) as u32);
            weights.push(-weight / LESSONS_A_BATCH as f32);
            first += count;
        }
        let logarithms = probabilities.index_select(&Tensor::new(&*right, &Device::Cpu)?, 0)?.log()?;
        (logarithms * tensor(weights, right.len())?)?.sum_all()
    }

    fn descend(&mut self, loss: &Tensor, rate: f32) -> Result<()> {
        let found = loss.backward()?;
        let of_weight = |weight: &Tensor| found.get(weight).map_or(Ok(vec![0.0; weight.elem_count()]), values);
        let gradients = self.network.weights.values().map(of_weight).collect::<Result<Vec<_>>>()?;
        let scale = (LONGEST_GRADIENT / gradients.iter().map(|it| dot(it, it)).sum::<f32>().sqrt()).min(1.0);
        let all = self.network.weights.values_mut().zip(self.moments.values_mut()).zip(gradients);
        for ((weight, [means, squares]), gradients) in all {
            let mut moved = values(weight)?;
            for (((value, mean), square), gradient) in moved.iter_mut().zip(means).zip(squares).zip(gradients) {
                // The addend keeps the moments of an unused feature from shrinking to subnormal numbers.
                let gradient = gradient * scale + 1e-15;
                *mean += (1.0 - MOMENTA[0]) * (gradient - *mean);
                *square += (1.0 - MOMENTA[1]) * (gradient * gradient - *square);
                *value -= rate * (*mean / (square.sqrt() + 1e-6) + DECAY * *value);
            }
            *weight = tensor(moved, weight.shape())?;
        }
        Ok(())
    }

    /// All that [`Self::resumed`] needs to go on as if it had never stopped.
    pub fn checkpoint(&self) -> Result<Stored> {
        let mut stored = self.network.stored()?;
        for (name, moments) in &self.moments {
            for (kind, moment) in MOMENT_NAMES.iter().zip(moments) {
                stored.put_floats(&format!("{kind}{name}"), moment.clone())?;
            }
        }
        Ok(stored)
    }

    pub fn resumed(checkpoint: &Stored) -> Result<Learner> {
        let network = Network::from_stored(checkpoint)?;
        let moments = |name: &String| {
            let [means, squares] = MOMENT_NAMES.map(|kind| checkpoint.floats(&format!("{kind}{name}")));
            Ok((name.clone(), [means?, squares?]))
        };
        Ok(Learner { moments: network.weights.keys().map(moments).collect::<Result<_>>()?, network })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The answer is which of two words has the higher value, so it can only be had through every part.
    fn lessons(random: &mut Rng) -> Vec<Lesson> {
        let lesson = |_| {
            let words: Vec<f32> = (0..16).map(|_| 2.0 * random.f32() - 1.0).collect();
            let answers = vec![(usize::from(words[8] > words[0]), 1.0)];
            let (mut passage, mut choices) =
                (Passage { words: words.into(), ..Passage::default() }, Choices::default());
            choices.steps.push(None, &[7], None, &[]);
            choices.counts.push((0, 2));
            for word in 0..2 {
                passage.context.push(Some(word), &[1], Some(0), &[word]);
                choices.candidates.push(None, &[], None, &[word * crate::ROLES]);
            }
            Lesson { passage, choices, answers }
        };
        (0..320).map(lesson).collect()
    }

    fn names() -> Names {
        let mut names = Names::default();
        names.vectors.push(vec![0.5; 8]);
        names
    }

    #[test]
    fn a_gradient_reaches_every_tensor_and_the_task_is_learned() -> Result<()> {
        let (mut random, names) = (Rng::with_seed(1), names());
        let (known, unseen) = (lessons(&mut random), lessons(&mut random));
        let mut learner = Learner::new(known.iter(), 8, 1)?;
        for _ in 0..8 {
            learner.learn(known.iter().collect(), &names, 0.002..0.002, &mut random)?;
        }
        for (name, [_, squares]) in &learner.moments {
            assert!(squares.iter().any(|square| *square > 1e-12), "{name} had no gradient");
        }
        let (network, mut right) = (&learner.network, 0);
        for Lesson { passage, choices, answers } in &unseen {
            right +=
                usize::from(network.choose(&network.read(passage, &names)?, choices, &names)?.0[answers[0].0] > 0.5);
        }
        assert!(right > 280, "{right} of 320");
        Ok(())
    }

    #[test]
    fn steps_give_the_same_one_by_one_as_together() -> Result<()> {
        let (lessons, names) = (lessons(&mut Rng::with_seed(1)), names());
        let network = Learner::new(lessons.iter(), 8, 1)?.network;
        let start = network.read(&lessons[0].passage, &names)?;
        let add = |choices: &mut Choices, step: usize| {
            choices.counts.push((choices.steps.count(), 2));
            choices.steps.push(Some(step), &[7], None, &[step]);
            (0..2).for_each(|word| choices.candidates.push(None, &[1], (word == 0).then_some(0), &[word]));
        };
        let (mut together, mut memory, mut single) = (Choices::default(), start.clone(), Vec::new());
        for step in 0..3 {
            let mut own = Choices::default();
            [&mut together, &mut own].into_iter().for_each(|choices| add(choices, step));
            let (probabilities, next) = network.choose(&memory, &own, &names)?;
            single.extend(probabilities);
            memory = next;
        }
        let all = network.choose(&start, &together, &names)?.0;
        assert!(all.len() == 6 && all.iter().zip(&single).all(|(a, b)| (a - b).abs() < 1e-5), "{all:?} {single:?}");
        Ok(())
    }

    #[test]
    fn a_checkpoint_goes_on_as_if_nothing_had_happened() -> Result<()> {
        let (lessons, names) = (lessons(&mut Rng::with_seed(1)), names());
        let after_a_pass = |learner: &mut Learner| {
            learner.learn(lessons.iter().collect(), &names, 0.002..0.001, &mut Rng::with_seed(2))?;
            learner.checkpoint()?.to_bytes()
        };
        let mut learner = Learner::new(lessons.iter(), 8, 1)?;
        let mut resumed = Learner::resumed(&Stored::from_bytes(&after_a_pass(&mut learner)?)?)?;
        assert!(after_a_pass(&mut learner)? == after_a_pass(&mut resumed)?);
        Ok(())
    }
}
