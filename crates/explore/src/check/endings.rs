//! How the calls of a member ended, which is the real cause of most oracles that go untested.

use super::harness::OracleResults;
use super::hunt::Evaluator;
use crate::input::{Catalog, Scenario};
use crate::reasons::failure;
use crate::search::Findings;
use crate::thinning::thinned;
use jvm::Worker;
use std::cmp::Reverse;

/// Enough calls to tell the usual exception from that of a null argument.
const SAMPLE: usize = 50;

#[derive(Default)]
pub struct Endings {
    has_returned: bool,
    /// The commonest exception of the calls that no oracle speaks of. It is sought only if no call returned.
    unaccounted: Option<String>,
    /// What a call did that had no outcome, such as "runs out of steps".
    stopped: Option<String>,
}

impl Endings {
    pub fn of(findings: &Findings) -> Endings {
        let hung = findings.hung.as_ref().map(|_| "hangs or ends the JVM".to_owned());
        Endings { stopped: findings.unobserved.as_ref().map(failure).or(hung), ..Endings::default() }
    }

    pub fn note(
        &mut self,
        evaluator: &Evaluator,
        worker: &mut Worker,
        catalog: &Catalog,
        inputs: &[Scenario],
        verdicts: &[OracleResults],
    ) -> Result<(), jvm::Error> {
        self.has_returned = verdicts.iter().any(OracleResults::has_returned);
        let unspoken = inputs.iter().zip(verdicts).filter(|(_, it)| it.has_thrown() && !it.has_held());
        let unspoken = Vec::from_iter(unspoken.map(|(input, _)| input));
        if !self.has_returned && !unspoken.is_empty() {
            let sample = Vec::from_iter(thinned(&unspoken, SAMPLE).map(|&input| input.clone()));
            let mut classes = evaluator.thrown(worker, catalog, &sample)?;
            classes.sort();
            let commonest = classes.chunk_by(String::eq).min_by_key(|alike| Reverse(alike.len()));
            self.unaccounted = commonest.map(|alike| alike[0].clone());
        }
        Ok(())
    }

    /// No call returned, and the oracles do not say why.
    pub fn never_returns_unaccounted(&self) -> bool {
        !self.has_returned && (self.unaccounted.is_some() || self.stopped.is_some())
    }

    /// What keeps `held` from speaking of every call that was tried.
    pub fn unjudged(&self) -> Option<String> {
        self.stopped.as_ref().map(|stopped| format!("a call {stopped}"))
    }

    /// Why an oracle neither held nor failed.
    pub fn cause(&self) -> String {
        let thrown = self.unaccounted.iter().map(|class| format!("throws {class}"));
        let instead = Vec::from_iter(thrown.chain(self.stopped.clone())).join(", or ");
        match (self.has_returned, instead.is_empty()) {
            (true, true) => "no input reached it".into(),
            (true, false) => format!("no input reached it; a call {instead}"),
            (false, true) => "no call returns".into(),
            (false, false) => format!("no call returns: it {instead}"),
        }
    }
}
