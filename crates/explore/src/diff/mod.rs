//! Explores members on several workers, and gathers their verdicts.

mod budgets;
mod causes;
mod changed_code;
mod gaps;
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
use std::cmp::Reverse;
pub(crate) use witnesses::simplest;

pub fn diff(api: &Api, members: &[Member], options: &Options) -> Result<Entries, jvm::Error> {
    let driver = Driver::open(api, options, None)?;
    let (common, one_sided): (Vec<_>, Vec<_>) = members.iter().partition(|member| member.is_in_both());
    let nearest = Nearest::among(api, &common);
    let mut units = run::units(common.clone(), options.shard);
    // If the time runs out, it is the least likely members that go without.
    units.sort_by_key(|unit| Reverse(unit.iter().map(|member| Likelihood::of(member, &nearest)).max()));
    let budgets = Budgets::new(options, &common, &units.concat(), &nearest);
    let results = driver.run(&units, |unit| unit::explore(unit, &budgets, &nearest))?;

    let mut entries = Entries::default();
    let mut stateful: Vec<&Member> = Vec::new();
    for (members, result) in units.iter().zip(results) {
        entries.members.extend(result.members);
        if result.wants_invariants && stateful.iter().all(|known| known.class != members[0].class) {
            stateful.push(members[0]);
        }
    }
    entries.classes = formulas::invariants(&driver, stateful)?;
    entries.members.extend(options.shard.share(one_sided, |_| 1).into_iter().map(|member| member.entry(api)));
    Ok(entries)
}
