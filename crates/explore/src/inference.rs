//! Infers the oracles of one version: what its members require, give and throw, and what holds of its objects.

use crate::input::{Catalog, Scenario, Style, View, witness_source};
use crate::judge::Rulings;
use crate::reasons::too_few_calls;
use crate::run::{self, Context, Driver, Options, Unit};
use crate::search::{Attribution, Budget, Runner, plain_search};
use crate::search_plan::SearchPlan;
use crate::thinning::thinned;
use crate::{Api, Member, formulas, laws, steadiness};
use jvm::Worker;
use model::{Entries, Verdict};
use oracles::Topic;

/// The search only has to find the ways through the code. Formulas are then tried on calls of their own.
const DEFAULT_CALLS: u64 = 3_000;
const CALLS_WITHOUT_INPUT: u64 = 50;

/// The inputs of a search that serve as evidence for formulas.
const EVIDENCE: usize = 600;

pub fn infer(api: &Api, members: &[Member], options: &Options) -> Result<Entries, jvm::Error> {
    let driver = Driver::open(api, options, None)?;
    let entries = driver.run(&run::units(members.iter().collect(), options.shard), unit)?;

    let mut stateful: Vec<_> = members.iter().filter(|member| member.callable().has_receiver()).collect();
    stateful.dedup_by_key(|member| &member.class);
    let classes = formulas::invariants(&driver, options.shard.share(stateful, |_| 1))?;
    Ok(Entries { members: entries.into_iter().flatten().collect(), classes })
}

struct Described {
    entry: model::Member,
    /// Inputs that are fit to tell whether the member is steady.
    certain: Vec<Scenario>,
    step_limit: u64,
}

fn unit(mut unit: Unit<&Member>) -> Result<Vec<model::Member>, jvm::Error> {
    let context = unit.context;
    let described = unit.each(|catalog, worker, member| describe(context, catalog, worker, member))?;
    let step_limit = described.iter().map(|it| it.step_limit).max().unwrap_or_default();
    let corpora = described.iter().map(|it| &it.certain[..]);
    let unsteady = steadiness::unsteady_inputs(context.judge, &unit.catalog, corpora, step_limit)?;
    let concluded = |(Described { mut entry, .. }, unsteady): (Described, Option<Scenario>)| {
        if let Some(input) = unsteady.filter(|_| entry.verdict == Verdict::Explored) {
            let call = witness_source(&unit.catalog, &input, View::RESULT, Style::Short);
            (entry.verdict, entry.reason) = (Verdict::Flaky, Some(format!("`{call}` differs between two runs")));
            entry.oracles.retain(|oracle| oracle.kind != model::Kind::Post);
        }
        entry
    };
    Ok(described.into_iter().zip(unsteady).map(concluded).collect())
}

fn describe(
    context: &Context,
    catalog: &mut Catalog,
    worker: &mut Worker,
    member: &Member,
) -> Result<Described, jvm::Error> {
    let Context { api, options, .. } = context;
    let search_plan = SearchPlan::of(catalog, member);
    worker.focus(search_plan.focus.clone());
    let mut generator = search_plan.generator(catalog, member, options.seed);
    let mut runner = Runner::new(worker, options.deadline);
    let calls = match search_plan.ops.first().map(|&op| generator.catalog.op(op).params.len()) {
        None => 0,
        Some(0) => CALLS_WITHOUT_INPUT,
        Some(_) => options.calls.unwrap_or(DEFAULT_CALLS),
    };
    let budget = Budget { calls, is_flexible: false, until: options.deadline };
    let findings = plain_search(&mut generator, &mut runner, budget)?;

    let mut entry = member.entry(api);
    entry.calls = findings.calls;
    entry.test_inputs = findings.test_inputs;
    entry.needs_factories = search_plan.unbuildable(generator.catalog, &findings);
    entry.reason = too_few_calls(&findings, &entry.needs_factories);
    if entry.reason.is_none() {
        let inputs = thinned(&findings.corpus, EVIDENCE).cloned().collect();
        let evidence = formulas::Evidence {
            inputs,
            attribution: Attribution::Anyone,
            unsettled_roots: 0,
            commands: Vec::new(),
            follow_ups: Vec::new(),
        };
        let drafts = formulas::of_member(context, member, &search_plan, &mut generator, &mut runner, evidence)?;
        entry.calls += drafts.calls;
        entry.candidates = Some(drafts.candidates);
        entry.oracles =
            drafts.drafts.into_iter().filter_map(|draft| draft.into_oracle(api, &Rulings::default())).collect();
        entry.param_names = member.named_entry(api, options).param_names;
        if let Some(contract) = Topic::Member(&entry).contract(&api.new) {
            let (tools, limits) = ((&mut generator, &mut runner), (options.formulas.limit, options.seed));
            let laws = laws::of_member(tools, (&contract, &search_plan.ops), &findings.corpus, &entry.oracles, limits)?;
            entry.oracles.extend(laws);
        }
        entry.verdict = if drafts.has_never_returned { Verdict::Unexplored } else { Verdict::Explored };
        entry.reason = drafts.has_never_returned.then(|| "every call threw".into());
    }
    entry.cut_short = findings.ran_out_of_time;
    Ok(Described { entry, certain: findings.certain, step_limit: runner.step_limit })
}
