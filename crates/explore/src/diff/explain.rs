//! Has formulas inferred, each with the claim that its counterexample makes.

use super::judge::{Claim, Ruling};
use super::lab::Lab;
use crate::input::{Catalog, Input};
use crate::search::Finding;
use infer::{Delta, Formula, Kind, Point, Subject, Wanted};
use java::Constant;
use spec::Value;

const FRESH_OBSERVATIONS: usize = 600;

/// A formula that waits for the judge.
pub struct Draft {
    formula: Formula,
    /// The counterexample of an added or removed formula.
    pub claim: Option<Claim>,
}

pub fn formulas(
    lab: &mut Lab,
    point: Point,
    evidence: Vec<Input>,
    constants: &[Constant],
    wanted: Wanted,
) -> Result<Vec<(Formula, Option<Finding>)>, jvm::Error> {
    let observations = lab.start(evidence, FRESH_OBSERVATIONS)?;
    let subject = Subject { point, terms: lab.terms(), constants: constants.iter().filter_map(value_of).collect() };
    let formulas = infer::delta(&subject, observations, lab, wanted);
    if let Some(failure) = lab.failure() {
        return Err(failure);
    }
    let with_finding = |formula: Formula| {
        let finding = formula.counterexample.and_then(|id| lab.finding(id)).cloned();
        (formula, finding)
    };
    Ok(formulas.into_iter().map(with_finding).collect())
}

fn value_of(constant: &Constant) -> Option<Value> {
    Some(match constant {
        Constant::Int(value) => Value::Int(*value),
        Constant::Long(value) => Value::Long(*value),
        Constant::Float(value) => Value::Float(*value),
        Constant::Double(value) => Value::Double(*value),
        Constant::String(units) => Value::string(units),
        Constant::Class(_) => return None,
    })
}

impl Draft {
    pub fn new(catalog: &Catalog, (formula, finding): (Formula, Option<Finding>)) -> Draft {
        Draft { formula, claim: finding.map(|finding| Claim::of(catalog, &finding)) }
    }

    /// `None` for an added or removed formula whose counterexample did not replay.
    pub fn into_oracle(self, rulings: &mut impl Iterator<Item = Ruling>) -> Option<report::Oracle> {
        let witness = match (self.formula.delta, self.claim.and_then(|_| rulings.next())) {
            (Delta::Preserved, _) => None,
            (_, Some(Ruling::Confirmed(witness))) => Some(witness),
            _ => return None,
        };
        let (kind, exception) = match self.formula.kind {
            Kind::Post => (report::Kind::Post, None),
            Kind::Invariant => (report::Kind::Invariant, None),
            Kind::Throws(class) => (report::Kind::Throws, Some(class.to_string())),
        };
        let delta = match self.formula.delta {
            Delta::Removed => report::Delta::Removed,
            Delta::Added => report::Delta::Added,
            Delta::Preserved => report::Delta::Preserved,
        };
        let expr = &self.formula.expr;
        let source = report::Source::Execution;
        Some(report::Oracle {
            kind,
            expr: expr.to_string(),
            short: format!("{expr:#}"),
            delta,
            source,
            exception,
            tag: None,
            witness,
        })
    }
}
