//! From what the scorers think of a draft to the probability that it is right, by logistic regression.

use serde::{Deserialize, Serialize};

/// 1, and the log odds of a draft: by the judge, by the built-in scorer, by the transformer, and by their vote for all
/// its spellings.
pub(crate) type Signs = [f32; 5];

/// A weight for each sign. Those that it has none for count nothing.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Calibration(Vec<f32>);

const ROUNDS: usize = 2000;
const RATE: f32 = 0.1;

/// How strongly it holds to the default, in drafts. That decides where there are few.
const STUBBORNNESS: f32 = 5.0;

impl Default for Calibration {
    /// It takes the judge's word.
    fn default() -> Calibration {
        Calibration(vec![0.0, 1.0, 0.0, 0.0, 0.0])
    }
}

impl Calibration {
    /// Each draft comes with whether it was right.
    pub fn fitted(drafts: &[(Signs, bool)]) -> Calibration {
        let (start, mut fitted) = (Calibration::default().0, Calibration::default());
        for _ in 0..ROUNDS {
            let errors: Vec<f32> = drafts.iter().map(|(signs, right)| fitted.of(signs) - f32::from(*right)).collect();
            for (at, weight) in fitted.0.iter_mut().enumerate() {
                let slope: f32 = drafts.iter().zip(&errors).map(|((signs, _), error)| error * signs[at]).sum();
                *weight -= RATE * (slope + STUBBORNNESS * (*weight - start[at])) / (drafts.len() as f32 + STUBBORNNESS);
            }
        }
        fitted
    }

    pub fn of(&self, signs: &Signs) -> f32 {
        let sum: f32 = self.0.iter().zip(signs).map(|(weight, sign)| weight * sign).sum();
        (1.0 + (-sum).exp()).recip()
    }
}

/// Bounded, since no scorer is as sure as it can claim to be.
pub(crate) fn log_odds(probability: f32) -> f32 {
    (probability / (1.0 - probability).max(0.0)).ln().clamp(-6.0, 6.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_the_sign_that_tells_right_from_wrong() {
        let signs = |n: u32| [1.0, 2.0, 0.0, if n.is_multiple_of(2) { 1.0 } else { -1.0 }, 0.0];
        let drafts: Vec<_> = (0..2000).map(|n| (signs(n), n.is_multiple_of(2) != (n % 20 < 2))).collect();
        let fitted = Calibration::fitted(&drafts);
        assert!((fitted.of(&signs(0)) - 0.9).abs() < 0.03 && (fitted.of(&signs(1)) - 0.1).abs() < 0.03);
    }
}
