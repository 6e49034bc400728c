//! A log-linear model over hashed features, and its training by AdaGrad.

/// A feature's hash.
pub(super) type Feature = u32;

/// One decision among alternatives.
#[derive(Default)]
pub(super) struct Choice {
    /// Each has one weight for every class of alternative.
    pub shared: Vec<Feature>,
    /// The class of each alternative, and where its features end in `own`.
    alternatives: Vec<(usize, usize)>,
    own: Vec<Feature>,
}

#[derive(Clone)]
pub(super) struct Linear {
    pub weights: Vec<f32>,
}

/// A choice with its right answer, and how much it counts.
pub(super) struct Lesson {
    pub choice: Choice,
    pub answer: usize,
    pub weight: f32,
}

pub(super) const CLASSES: usize = 64;
pub(super) const SIZE: usize = 1 << 22;

const EPOCHS: usize = 5;
const RATE: f32 = 0.12;

/// Keeps the first step of a rare feature from being as long as that of a telling one.
const FIRST_SQUARES: f32 = 0.15;

/// Smaller errors teach nothing, and passing them over keeps most weights at zero.
const LEAST_ERROR: f32 = 0.01;

pub(super) fn feature(parts: &[u32]) -> Feature {
    let mixed = parts
        .iter()
        .fold(0_u64, |hash, &part| (hash.rotate_left(23) ^ u64::from(part)).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    (mixed >> 32) as u32
}

fn slot(feature: Feature, class: usize) -> usize {
    (feature as usize).wrapping_add(class) % SIZE
}

impl Choice {
    /// Between no, which is first, and yes.
    pub fn binary(features: Vec<Feature>) -> Choice {
        Choice { shared: features, alternatives: vec![(0, 0), (1, 0)], own: Vec::new() }
    }

    pub fn add(&mut self, class: usize, features: impl FnOnce(&mut Vec<Feature>)) {
        features(&mut self.own);
        self.alternatives.push((class, self.own.len()));
    }

    fn alternatives(&self) -> impl Iterator<Item = (usize, &[Feature])> {
        self.alternatives
            .iter()
            .scan(0, |start, &(class, end)| Some((class, &self.own[std::mem::replace(start, end)..end])))
    }
}

impl Linear {
    pub fn zero() -> Linear {
        Linear { weights: vec![0.0; SIZE] }
    }

    pub fn probabilities(&self, choice: &Choice) -> Vec<f32> {
        let mut of_class = [None; CLASSES];
        let sum = |features: &[Feature], class| features.iter().map(|&it| self.weights[slot(it, class)]).sum::<f32>();
        let score = |(class, own): (usize, &[Feature])| {
            *of_class[class].get_or_insert_with(|| sum(&choice.shared, class)) + sum(own, 0)
        };
        let mut scores: Vec<f32> = choice.alternatives().map(score).collect();
        let best = scores.iter().copied().fold(f32::MIN, f32::max);
        scores.iter_mut().for_each(|score| *score = (*score - best).exp());
        let total: f32 = scores.iter().sum();
        scores.iter_mut().for_each(|score| *score /= total);
        scores
    }

    pub fn learn(&mut self, mut lessons: Vec<&Lesson>, seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut squares = vec![FIRST_SQUARES; SIZE];
        for _ in 0..EPOCHS {
            random.shuffle(&mut lessons);
            for Lesson { choice, answer, weight } in &lessons {
                let mut errors = self.probabilities(choice);
                errors[*answer] -= 1.0;
                let mut step = |features: &[Feature], class, error: f32| {
                    for at in features.iter().map(|&it| slot(it, class)) {
                        squares[at] += (error * weight).powi(2);
                        self.weights[at] -= RATE * error * weight / squares[at].sqrt();
                    }
                };
                let mut of_class = [0.0; CLASSES];
                for ((class, own), error) in choice.alternatives().zip(errors) {
                    of_class[class] += error;
                    if error.abs() >= LEAST_ERROR {
                        step(own, 0, error);
                    }
                }
                for (class, error) in of_class.into_iter().enumerate().filter(|(_, it)| it.abs() >= LEAST_ERROR) {
                    step(&choice.shared, class, error);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_learns_how_often_a_feature_means_yes() {
        let choice = |name| Choice::binary(vec![feature(&[name])]);
        let lesson =
            |n: u32| Lesson { choice: choice(n % 2), answer: usize::from(n % 2 == 1 && n % 10 != 1), weight: 1.0 };
        let lessons: Vec<Lesson> = (0..2000).map(lesson).collect();
        let mut model = Linear::zero();
        model.learn(lessons.iter().collect(), 1);
        assert!(model.probabilities(&choice(0))[1] < 0.05);
        assert!((model.probabilities(&choice(1))[1] - 0.8).abs() < 0.05);
    }
}
