//! Has formulas inferred, each with the claim that its counterexample makes.

mod code;
mod hints;
mod lab;
mod mutants;
pub(crate) mod terms;
mod typing;
mod values;

use crate::input::{Catalog, FollowUp, Generator, Scenario};
use crate::judge::{Claim, Rulings};
use crate::param_names::param_names;
use crate::reuse::{self, Key};
use crate::run::{Context, Driver};
use crate::search::{Attribution, Runner};
use crate::search_plan::{self, SearchPlan};
use crate::{Api, Member};
use infer::{Delta, Extent, Formula, Kind, Point, Subject};
use java::{Constant, Type};
use jvm::Worker;
use lab::Lab;
use std::hash::Hash;
use typing::Sites;
pub(crate) use values::look_alike;
use values::value_of;

const FRESH_OBSERVATIONS: usize = 600;

/// A formula that waits for the judge.
pub struct Draft {
    formula: Formula,
    /// The counterexample of an added or removed formula.
    pub claim: Option<Claim>,
}

#[derive(Default)]
pub struct Drafts {
    pub drafts: Vec<Draft>,
    pub when: Option<model::When>,
    /// How many calls were made, and how many formulas were tried on them.
    pub calls: u64,
    pub candidates: u64,
    pub has_never_returned: bool,
}

/// What a search left to start from.
pub struct Evidence {
    pub inputs: Vec<Scenario>,
    pub attribution: Attribution,
    /// Roots whose differences have needed follow-ups to show.
    pub unsettled_roots: u32,
    /// Those that the versions give another number of times.
    pub commands: Vec<terms::Command>,
    /// Those of the witnesses, on the result. Random ones would seldom show the same.
    pub follow_ups: Vec<FollowUp>,
}

pub fn of_member(
    context: &Context,
    member: &Member,
    search_plan: &SearchPlan,
    generator: &mut Generator,
    runner: &mut Runner,
    evidence: Evidence,
) -> Result<Drafts, jvm::Error> {
    let Some(method) = member.callable().method().filter(|_| !member.is_resized()) else {
        return Ok(Drafts::default());
    };
    let param_names = param_names(context.api, context.options, member, method);
    let sites = Sites::of_member(context.api, member, &param_names);
    let mut code = code::of_member(context.api, member, &param_names, &sites);
    let hinted = hints::terms(context, &member.class, Some(member));
    let wanted = [hints::expressions(&hinted), code::expressions(&code)].concat();
    hints::add_to(&mut code, context, &hinted);
    let mut terms = hints::named(terms::of_member(generator.catalog, &search_plan.ops, &param_names, &wanted), &hinted);
    terms.extend(terms::of_commands(generator.catalog, search_plan.ops[0], &param_names, &evidence.commands));
    runner.start_stage();
    let mut lab = Lab::new(generator, runner, evidence.attribution, terms, evidence.unsettled_roots);
    lab.follow_up_with(evidence.follow_ups);
    drafts(context, &mut lab, Point::Call, evidence.inputs, &search_plan.constants, code, &sites)
}

/// The invariants of each member's class, where it has any.
pub fn invariants(driver: &Driver, members: Vec<&Member>) -> Result<Vec<model::Class>, jvm::Error> {
    let units = Vec::from_iter(members.into_iter().map(|member| vec![member]));
    let key_of = |unit: &[&Member]| {
        let mut key = Key::new();
        "invariants".hash(&mut key);
        reuse::add_member(&mut key, driver.context.api, unit[0]);
        key
    };
    let classes = driver.run_or_recall(&units, key_of, |unit| {
        unit.each(|catalog, worker, member| of_class(&driver.context, catalog, worker, member))
    })?;
    Ok(classes.into_iter().flatten().filter(|class| !class.oracles.is_empty()).collect())
}

fn of_class(
    context: &Context,
    catalog: &mut Catalog,
    worker: &mut Worker,
    member: &Member,
) -> Result<model::Class, jvm::Error> {
    let Context { api, options, judge } = context;
    let class = &member.callable().class;
    let declared = api.new.class(class).map(|class| class.methods.clone()).unwrap_or_default();
    let telling = declared.iter().filter(|method| api.change().is_none_or(|change| change.is_changed(method)));
    let constants: Vec<_> = telling.flat_map(|method| api.new.constants(method)).collect();
    let ty = catalog.type_id(&Type::class(class.clone()));
    let hinted = hints::terms(context, &member.class, None);
    let terms = hints::named(terms::of_object(catalog, ty, &hints::expressions(&hinted)), &hinted);
    let mut generator = Generator::for_objects(catalog, search_plan::literals(options.seed, class, &constants), ty);
    let mut runner = Runner::new(worker, options.deadline);
    let mut lab = Lab::new(&mut generator, &mut runner, Attribution::Anyone, terms, 0);
    let sites = Sites::of_object(api, class);
    let drafts =
        drafts(context, &mut lab, Point::Object, Vec::new(), &constants, infer::CodeFacts::default(), &sites)?.drafts;
    let rulings = judge.rule(drafts.iter().flat_map(|draft| &draft.claim))?;
    let oracles = drafts.into_iter().filter_map(|draft| draft.into_oracle(api, &rulings)).collect();
    Ok(model::Class { class: member.class.clone(), oracles })
}

fn drafts(
    context: &Context,
    lab: &mut Lab,
    point: Point,
    evidence: Vec<Scenario>,
    constants: &[Constant],
    code: infer::CodeFacts,
    sites: &Sites,
) -> Result<Drafts, jvm::Error> {
    let observations = lab.start(evidence, FRESH_OBSERVATIONS)?;
    let parts = lab.terms().iter().filter(|live| live.is_part).map(|live| live.term.expr.clone()).collect();
    let subject = Subject {
        point,
        terms: lab.terms().iter().map(|live| live.term.clone()).collect(),
        constants: constants.iter().filter_map(value_of).collect(),
        code: infer::CodeFacts { parts, ..code },
    };
    let inferred = infer::delta(&subject, observations, lab, context.options.formulas)?;
    let mut formulas = Vec::new();
    for formula in inferred.formulas.into_iter().filter(|formula| sites.admit(formula)) {
        let is_false = formula.delta == Delta::Preserved && lab.is_false_when_large(&oracle_of(&formula))?;
        formulas.extend((!is_false).then_some(formula));
    }
    let draft = |formula: Formula| Draft { claim: formula.counterexample.and_then(|id| lab.claim(id)), formula };
    let when = |Extent { expr, is_sufficient, is_necessary }| model::When {
        expr,
        is_sufficient,
        is_necessary,
        varied: Vec::new(),
    };
    let drafts = formulas.into_iter().map(draft).collect();
    Ok(Drafts {
        drafts,
        when: inferred.extent.filter(|extent| sites.admit_input(&extent.expr)).map(when),
        calls: lab.calls(),
        candidates: inferred.candidates,
        has_never_returned: inferred.has_never_returned,
    })
}

fn oracle_of(formula: &Formula) -> model::Oracle {
    let (kind, exception) = match &formula.kind {
        Kind::Pre => (model::Kind::Pre, None),
        Kind::Post => (model::Kind::Post, None),
        Kind::Invariant => (model::Kind::Invariant, None),
        Kind::Throws(class) => (model::Kind::Throws, Some(class.to_string())),
    };
    model::Oracle::new(kind, formula.expr.clone(), exception, model::Source::Execution)
}

impl Draft {
    /// `None` for an added or removed formula whose counterexample did not replay.
    pub fn into_oracle(self, api: &Api, rulings: &Rulings) -> Option<model::Oracle> {
        let witness = match self.formula.delta {
            Delta::Preserved => None,
            _ => Some(rulings.witness(&self.claim?)?),
        };
        let delta = match self.formula.delta {
            Delta::Removed => model::Delta::Removed,
            Delta::Added => model::Delta::Added,
            Delta::Preserved => model::Delta::Preserved,
        };
        Some(model::Oracle {
            delta: api.change().and(Some(delta)),
            witness: witness.map(model::Proof::Difference),
            ..oracle_of(&self.formula)
        })
    }
}
