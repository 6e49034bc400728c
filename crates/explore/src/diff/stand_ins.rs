//! A second search, with made-up objects of the interfaces that nothing within reach implements.
//!
//! Such an object may break its interface's contract. So it can clear a member, but never shows that one changed.

use crate::input::{Catalog, Form, Generator, Node, Scenario};
use crate::search::{Attribution, Budget, Findings, Runner, search};
use crate::search_plan::SearchPlan;
use jvm::Coverage;
use std::collections::BTreeSet;

/// If so many fresh inputs have no stand-in, the member has no use for one.
const INPUTS_TO_TELL: usize = 200;

pub struct Tried {
    /// The made-up interfaces, for a reader.
    pub names: String,
    /// No witness or formula may use its inputs. `None` if the versions did not agree.
    pub agreeing: Option<Findings>,
}

/// `None` if no stand-in fits, or some argument cannot be built even so.
pub fn try_with(
    search_plan: &SearchPlan,
    generator: &mut Generator,
    runner: &mut Runner,
    attribution: Attribution,
    budget: Budget,
    has_run_enough: &dyn Fn(&Coverage) -> bool,
) -> Result<Option<Tried>, jvm::Error> {
    if !generator.allow_stand_ins() {
        return Ok(None);
    }
    let mut makes_one = || {
        let input = generator.fresh();
        !made_up(generator.catalog, &input).is_empty()
    };
    if search_plan.ops.is_empty() || !(0..INPUTS_TO_TELL).any(|_| makes_one()) {
        return Ok(None);
    }
    runner.start_over();
    let findings = search(generator, runner, attribution, budget, has_run_enough, &|| ())?;
    let catalog = &mut *generator.catalog;
    let inputs = if findings.differing.is_empty() { &findings.corpus } else { &findings.differing };
    let fewest = inputs.iter().map(|it| made_up(catalog, it)).filter(|it| !it.is_empty()).min_by_key(BTreeSet::len);
    let names = Vec::from_iter(fewest.unwrap_or_default()).join(" and ");
    if names.is_empty() || !search_plan.unbuildable(catalog, &findings).is_empty() {
        return Ok(None);
    }
    Ok(Some(Tried { names, agreeing: Some(findings).filter(Findings::do_all_agree) }))
}

fn made_up<'c>(catalog: &'c Catalog, input: &Scenario) -> BTreeSet<&'c str> {
    let name = |node: &Node| match node.form {
        Form::StandIn { interface, .. } => catalog.ty(interface).class_name().map(|name| spec::simple_name(name)),
        _ => None,
    };
    input.nodes().into_iter().filter_map(name).collect()
}
