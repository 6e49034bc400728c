//! Runs one test often enough to tell a flake from a consistent failure.

use crate::Run;
use flows::{Mismatch, Outcome};

#[derive(Clone, Copy)]
pub struct Attempts {
    /// Runs that are made in any case.
    pub repeat: usize,
    /// Further runs, while none has passed.
    pub retries: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Passed,
    /// It both passed and failed.
    Flaky,
    Failed,
    /// The service was down too often to tell.
    Unavailable,
    Inexpressible,
}

pub struct Trial {
    /// Never empty.
    pub runs: Vec<Run>,
}

impl Trial {
    pub fn make(attempts: Attempts, mut run: impl FnMut() -> Run) -> Trial {
        let mut trial = Trial { runs: vec![run()] };
        loop {
            let wanted = match trial.verdict() {
                Verdict::Inexpressible => 0,
                Verdict::Passed | Verdict::Flaky => attempts.repeat,
                Verdict::Failed | Verdict::Unavailable => attempts.repeat.saturating_add(attempts.retries),
            };
            if trial.runs.len() >= wanted {
                return trial;
            }
            trial.runs.push(run());
        }
    }

    fn count(&self, is_it: fn(&Outcome) -> bool) -> usize {
        self.runs.iter().filter(|run| is_it(&run.outcome)).count()
    }

    pub fn passes(&self) -> usize {
        self.count(|outcome| *outcome == Outcome::Passed)
    }

    pub fn failures(&self) -> usize {
        self.count(|outcome| matches!(outcome, Outcome::Failed(_)))
    }

    pub fn verdict(&self) -> Verdict {
        let outages = self.count(|outcome| matches!(outcome, Outcome::Unavailable(_)));
        match (self.passes(), self.failures()) {
            (1.., 0) => Verdict::Passed,
            (1.., 1..) => Verdict::Flaky,
            // A service that is going down fails a run or two first.
            (0, failures) if failures > outages => Verdict::Failed,
            _ if outages > 0 => Verdict::Unavailable,
            _ => Verdict::Inexpressible,
        }
    }

    /// The last run that stands for the verdict.
    pub fn telling_run(&self) -> &Run {
        let verdict = self.verdict();
        let tells = |run: &&Run| match run.outcome {
            Outcome::Passed => verdict == Verdict::Passed,
            Outcome::Failed(_) => matches!(verdict, Verdict::Flaky | Verdict::Failed),
            Outcome::Unavailable(_) => verdict == Verdict::Unavailable,
            Outcome::Inexpressible(_) => verdict == Verdict::Inexpressible,
        };
        self.runs.iter().rfind(tells).expect("a verdict rests on a run")
    }

    pub fn mismatch(&self) -> Option<&Mismatch> {
        match &self.telling_run().outcome {
            Outcome::Failed(mismatch) => Some(mismatch),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The service's answers are letters: passed, failed, unavailable, inexpressible.
    fn trial(answers: &str, repeat: usize) -> (Verdict, usize) {
        let mut answers = answers.chars();
        let trial = Trial::make(Attempts { repeat, retries: 2 }, || {
            let outcome = match answers.next().unwrap() {
                'p' => Outcome::Passed,
                'f' => Outcome::Failed(Mismatch { step: 0, cause: String::new(), observed: None }),
                'u' => Outcome::Unavailable(String::new()),
                _ => Outcome::Inexpressible(String::new()),
            };
            Run::without_requests(outcome)
        });
        assert_eq!(trial.mismatch().is_some(), matches!(trial.verdict(), Verdict::Flaky | Verdict::Failed));
        (trial.verdict(), trial.runs.len())
    }

    #[test]
    fn retries_only_until_a_pass_and_blames_no_test_for_an_outage() {
        assert_eq!(trial("p", 1), (Verdict::Passed, 1));
        assert_eq!(trial("up", 1), (Verdict::Passed, 2));
        assert_eq!(trial("ffp", 1), (Verdict::Flaky, 3));
        assert_eq!(trial("fff", 1), (Verdict::Failed, 3));
        assert_eq!(trial("fuf", 1), (Verdict::Failed, 3));
        assert_eq!(trial("fuu", 1), (Verdict::Unavailable, 3));
        assert_eq!(trial("i", 5), (Verdict::Inexpressible, 1));
        assert_eq!(trial("ppfp", 4), (Verdict::Flaky, 4));
    }
}
