//! Explores members on several workers, and gathers their verdicts.

mod budgets;
mod causes;
mod changed_code;
mod gaps;
mod leads;
mod member;
mod planting;
mod static_state;
mod stops;
mod suspicion;
mod unit;
mod variations;
mod verdict;
mod witnesses;

use crate::run::{self, Driver, Options};
use crate::{Api, Member, formulas};
use budgets::{Budgets, Likelihood};
use changed_code::Nearest;
use model::Entries;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::sync::OnceLock;
pub(crate) use witnesses::simplest;

/// What a class's tests and comments call.
pub type Examples<'e> = &'e (dyn Fn(&java::Class) -> Vec<java::Example> + Sync);

pub fn diff(api: &Api, members: &[Member], options: &Options, examples: Examples) -> Result<Entries, jvm::Error> {
    let driver = Driver::open(api, options, None)?;
    let (common, one_sided): (Vec<_>, Vec<_>) = members.iter().partition(|member| member.is_in_both());
    let nearest = Nearest::among(api, &common);
    let mut units = run::units(common.clone(), options.shard);
    // A witness's objects pass only to later members of its unit, so an overload must come after the one that it calls.
    for overloads in units.iter_mut().flat_map(|it| it.chunk_by_mut(|a, b| a.callable().name() == b.callable().name()))
    {
        overloads.sort_by_key(|it| it.reach.as_ref().map_or(u32::MAX, |reach| reach.distance));
    }
    // If the time runs out, it is the least likely members that go without.
    let rank = |it: &&Member| (Reverse(Likelihood::of(it, &nearest)), it.reach.as_ref().map(|reach| reach.distance));
    units.sort_by_key(|unit| unit.iter().map(rank).min());
    let budgets = Budgets::new(options, api.changes.edits().len(), &common, &units.concat(), &nearest);
    let examples_by_class = FxHashMap::from_iter(units.iter().map(|unit| (unit[0].binary_class(), OnceLock::new())));
    let mut results = driver.run(&units, |unit| {
        let class = unit.tasks[0].binary_class();
        let read = || api.new.class(class).map(|it| examples(&it)).unwrap_or_default();
        unit::explore(unit, &budgets, examples_by_class[class].get_or_init(read))
    })?;

    // A witness that came later, or from another unit, may show the same edit through a member that seemed the same.
    let leads = Vec::from_iter(results.iter_mut().flat_map(|it| std::mem::take(&mut it.leads)));
    let again = Vec::from_iter(results.iter().map(|it| it.retries(&leads)).filter(|unit| !unit.is_empty()));
    let mut retried = driver.run(&again, |unit| unit::retry(unit, &budgets))?;
    retried.iter_mut().for_each(|result| result.members.retain(model::Member::differs));

    let mut entries = Entries::default();
    let mut stateful: Vec<&Member> = Vec::new();
    let is_replaced = |entry: &model::Member| retried.iter().flat_map(|it| &it.members).any(|it| it.is_same(entry));
    results.iter_mut().for_each(|result| result.members.retain(|entry| !is_replaced(entry)));
    for result in results.into_iter().chain(retried) {
        entries.members.extend(result.members);
        stateful.extend(result.stateful.filter(|it| stateful.iter().all(|known| known.class != it.class)));
    }
    entries.classes = formulas::invariants(&driver, stateful)?;
    entries.members.extend(options.shard.share(one_sided, |_| 1).into_iter().map(|member| member.entry(api)));
    Ok(entries)
}
