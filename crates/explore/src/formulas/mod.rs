//! Has formulas inferred, each with the claim that its counterexample makes.

mod lab;
pub(crate) mod terms;

use crate::approach::{self, Approach};
use crate::input::{Catalog, Generator, Input};
use crate::judge::{Claim, Ruling};
use crate::run::Context;
use crate::search::{Attribution, Bench, Finding};
use crate::{Api, Member};
use infer::{Delta, Formula, Kind, Point, Subject};
use java::{Constant, Type};
use jvm::Worker;
use lab::Lab;
use spec::Value;

const FRESH_OBSERVATIONS: usize = 600;

/// A formula that waits for the judge.
pub struct Draft {
    formula: Formula,
    /// The counterexample of an added or removed formula.
    pub claim: Option<Claim>,
}

/// What a search left to start from.
pub struct Evidence {
    pub inputs: Vec<Input>,
    pub attribution: Attribution,
    /// Roots whose differences have needed follow-ups to show.
    pub unsettled_roots: u32,
}

pub fn of_member(
    context: &Context,
    member: &Member,
    approach: &Approach,
    generator: &mut Generator,
    bench: &mut Bench,
    evidence: Evidence,
) -> Result<Vec<Draft>, jvm::Error> {
    let Some(method) = member.callable().method() else { return Ok(Vec::new()) };
    let terms = terms::of_member(generator.catalog, &approach.ops, &approach::param_names(context, member, method));
    let mut lab = Lab::new(generator, bench, evidence.attribution, terms, evidence.unsettled_roots);
    let formulas = formulas(context, &mut lab, Point::Call, evidence.inputs, &approach.constants)?;
    Ok(formulas.into_iter().map(|formula| Draft::new(generator.catalog, formula)).collect())
}

/// The invariants of the member's class.
pub fn invariants(context: &Context, worker: &mut Worker, member: &Member) -> Result<report::Class, jvm::Error> {
    let Context { api, options, judge } = context;
    let class = &member.callable().class;
    worker.reload();
    let mut catalog = context.catalog(class)?;
    let declared = api.new.class(class).map(|class| class.methods.clone()).unwrap_or_default();
    let telling = declared.iter().filter(|method| api.is_single || api.changes.is_changed(method));
    let constants: Vec<_> = telling.flat_map(|method| api.new.constants(method)).collect();
    let ty = catalog.type_id(&Type::class(class.clone()));
    let terms = terms::of_object(&mut catalog, ty);
    let mut generator = Generator::for_objects(&mut catalog, approach::literals(options.seed, class, &constants), ty);
    let mut bench = Bench::new(worker, options.deadline);
    let mut lab = Lab::new(&mut generator, &mut bench, Attribution::Anyone, terms, 0);
    let formulas = formulas(context, &mut lab, Point::Object, Vec::new(), &constants)?;
    let drafts: Vec<_> = formulas.into_iter().map(|formula| Draft::new(&catalog, formula)).collect();
    let claims: Vec<_> = drafts.iter().filter_map(|draft| draft.claim.clone()).collect();
    let mut rulings = judge.rule(&claims)?.into_iter();
    let oracles = drafts.into_iter().filter_map(|draft| draft.into_oracle(api, &mut rulings)).collect();
    Ok(report::Class { class: member.class.clone(), oracles })
}

fn formulas(
    context: &Context,
    lab: &mut Lab,
    point: Point,
    evidence: Vec<Input>,
    constants: &[Constant],
) -> Result<Vec<(Formula, Option<Finding>)>, jvm::Error> {
    let observations = lab.start(evidence, FRESH_OBSERVATIONS)?;
    let subject = Subject { point, terms: lab.terms(), constants: constants.iter().filter_map(value_of).collect() };
    let formulas = infer::delta(&subject, observations, lab, context.options.formulas);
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
    fn new(catalog: &Catalog, (formula, finding): (Formula, Option<Finding>)) -> Draft {
        Draft { formula, claim: finding.map(|finding| Claim::of(catalog, &finding)) }
    }

    /// `None` for an added or removed formula whose counterexample did not replay.
    pub fn into_oracle(self, api: &Api, rulings: &mut impl Iterator<Item = Ruling>) -> Option<report::Oracle> {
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
            delta: (!api.is_single).then_some(delta),
            source,
            exception,
            tag: None,
            witness: witness.map(report::Proof::Difference),
            check: None,
        })
    }
}
