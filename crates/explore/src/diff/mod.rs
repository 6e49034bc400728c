//! Explores members on several workers, and gathers their verdicts.

mod budgets;
mod causes;
mod changed_code;
mod gaps;
mod leads;
mod member;
mod planting;
mod second_calls;
mod static_state;
mod stops;
mod suspicion;
mod unit;
mod variations;
mod verdict;
mod widening;
mod witnesses;

use crate::reuse::Key;
use crate::run::{self, Context, Driver, Options, Unit};
use crate::{Api, Member, formulas};
use budgets::{Budgets, Likelihood};
use changed_code::Nearest;
use model::Entries;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::hash::Hash;
use unit::{Retry, UnitResult};
pub(crate) use witnesses::simplest;

/// What a class's tests and comments call.
pub type Examples<'e> = &'e (dyn Fn(&java::Class) -> Vec<java::Example> + Sync);

pub fn diff(api: &Api, members: &[Member], options: &Options, examples: Examples) -> Result<Entries, jvm::Error> {
    let driver = Driver::open(api, options, None)?;
    let (mut common, one_sided): (Vec<_>, Vec<_>) = members.iter().partition(|member| member.is_in_both());
    let nearest = Nearest::among(api, &common);
    // A witness's objects pass only to later members of its unit, so an overload must come soon after the one that it calls.
    for overloads in common.chunk_by_mut(|a, b| (&a.class, a.callable().name()) == (&b.class, b.callable().name())) {
        overloads.sort_by_key(|it| it.reach.as_ref().map_or(u32::MAX, |reach| reach.distance));
    }
    let mut units = run::units(common.clone(), options.shard);
    // If the time runs out, it is the least likely members that go without.
    let rank = |it: &&Member| (Reverse(Likelihood::of(it, &nearest)), it.reach.as_ref().map(|reach| reach.distance));
    units.sort_by_key(|unit| unit.iter().map(rank).min());
    let budgets = Budgets::new(options, api.changes.edits().len(), &common, &nearest);
    let mut results = explore(&driver, &units, &budgets, examples)?;

    // A witness that came later, or from another unit, may show the same edit through a member that seemed the same.
    let leads = Vec::from_iter(results.iter_mut().flat_map(|it| std::mem::take(&mut it.leads)));
    let again = results.iter().zip(&units).map(|(result, unit)| result.retries(api, unit, &leads));
    let again = Vec::from_iter(again.filter(|unit| !unit.is_empty()));
    let key_of = |unit: &[Retry]| {
        let mut key = Key::new();
        for Retry { member, leads } in unit {
            budgets.add_to(&mut key, api, member);
            leads.hash(&mut key);
        }
        key
    };
    let mut retried = driver.run_or_recall(&again, key_of, |unit| unit::retry(unit, &budgets))?;
    retried.iter_mut().for_each(|result| result.members.retain(model::Member::differs));

    let mut stateful = Vec::from_iter(results.iter().zip(&units).filter_map(|(it, unit)| Some(unit[it.stateful?])));
    stateful.extend(retried.iter().zip(&again).filter_map(|(it, unit)| Some(unit[it.stateful?].member)));
    let mut classes = FxHashSet::default();
    stateful.retain(|member| classes.insert(&member.class));

    let retried = Vec::from_iter(retried.into_iter().flat_map(|result| result.members));
    let mut entries = Entries::default();
    let first = results.into_iter().flat_map(|result| result.members);
    entries.members.extend(first.filter(|entry| !retried.iter().any(|it| it.is_same(entry))));
    entries.members.extend(retried);
    entries.classes = formulas::invariants(&driver, stateful)?;
    entries.members.extend(options.shard.share(one_sided, |_| 1).into_iter().map(|member| member.entry(api)));
    Ok(entries)
}

/// Each unit once, unless an earlier run has its result.
fn explore(
    driver: &Driver,
    units: &[Vec<&Member>],
    budgets: &Budgets,
    examples: Examples,
) -> Result<Vec<UnitResult>, jvm::Error> {
    let Context { api, options, .. } = driver.context;
    let mut examples_by_class = FxHashMap::default();
    for class in units.iter().map(|unit| unit[0].binary_class()) {
        let read = || api.new.class(class).map(|it| examples(&it)).unwrap_or_default();
        examples_by_class.entry(class).or_insert_with(read);
    }
    let key_of = |unit: &Vec<&Member>| {
        let mut key = Key::new();
        unit.iter().for_each(|member| budgets.add_to(&mut key, api, member));
        examples_by_class[unit[0].binary_class()].iter().for_each(|it| (&it.name, &it.literals).hash(&mut key));
        key
    };
    let keys = Vec::from_iter(units.iter().map(key_of));
    let recalled = Vec::from_iter(keys.iter().map(|key| driver.recall(key)));
    let (known, rest): (Vec<_>, Vec<_>) = units.iter().zip(&recalled).partition(|(_, result)| result.is_some());
    options.progress.reused(known.iter().map(|(unit, _)| unit.len()).sum());
    rest.into_iter().flat_map(|(unit, _)| unit).for_each(|member| budgets.expect(member));
    let explore =
        |unit: &mut Unit<&Member>| unit::explore(unit, budgets, &examples_by_class[unit.tasks[0].binary_class()]);
    driver.run_rest(units, &keys, recalled, explore)
}
