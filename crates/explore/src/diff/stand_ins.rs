//! A second search, with made-up objects of the interfaces that nothing within reach implements.
//!
//! Such an object may break its interface's contract. So it can clear a member, but never shows that one changed.

use crate::approach::Approach;
use crate::input::{Catalog, Form, Generator, Input, Node};
use crate::search::{Attribution, Bench, Budget, Findings, search};
use jvm::Worker;
use std::collections::BTreeSet;

pub struct Tried {
    /// The made-up interfaces, for a reader.
    pub names: String,
    /// Without the inputs, which no witness or formula may use. `None` if the versions did not agree.
    pub agreeing: Option<Findings>,
}

/// `None` if some argument cannot be built even so.
pub fn try_with(
    approach: &Approach,
    generator: &mut Generator,
    worker: &mut Worker,
    attribution: Attribution,
    budget: Budget,
    has_run_enough: &dyn Fn(&[u32]) -> bool,
) -> Result<Option<Tried>, jvm::Error> {
    if !generator.allow_stand_ins() {
        return Ok(None);
    }
    let mut bench = Bench::new(worker, budget.until);
    let findings = search(generator, &mut bench, attribution, budget, has_run_enough, &|| ())?;
    let catalog = &mut *generator.catalog;
    let inputs = if findings.differing.is_empty() { &findings.corpus } else { &findings.differing };
    let fewest = inputs.iter().map(|it| made_up(catalog, it)).filter(|it| !it.is_empty()).min_by_key(BTreeSet::len);
    let names = Vec::from_iter(fewest.unwrap_or_default()).join(" and ");
    if names.is_empty() || !approach.unbuildable(catalog, &findings).is_empty() {
        return Ok(None);
    }
    Ok(Some(Tried { names, agreeing: findings.if_all_agree() }))
}

fn made_up<'c>(catalog: &'c Catalog, input: &Input) -> BTreeSet<&'c str> {
    let name = |node: &Node| match node.form {
        Form::StandIn { interface, .. } => catalog.ty(interface).class_name().map(|name| spec::simple_name(name)),
        _ => None,
    };
    input.nodes().into_iter().filter_map(name).collect()
}
