//! Explores members on several workers, and gathers their verdicts.

mod budgets;
mod causes;
mod changed_code;
mod gaps;
mod member;
mod planting;
mod stand_ins;
mod stops;
mod suspicion;
mod unit;
mod variations;
mod verdict;
mod witnesses;

use crate::run::{self, Explored, Options, Workers};
use crate::{Api, Member, formulas};
use budgets::{Budgets, Likelihood};
use changed_code::Nearest;
use std::cmp::Reverse;
use std::path::PathBuf;
use unit::Unit;

/// `class_paths` has the old version's, then the new one's.
pub fn diff(
    api: &Api,
    class_paths: [Vec<PathBuf>; 2],
    members: &[Member],
    workers: Workers,
    options: &Options,
) -> Result<Explored, jvm::Error> {
    let (context, pool) = workers.open(api, class_paths, options);
    let (common, one_sided): (Vec<_>, Vec<_>) = members.iter().partition(|member| member.is_in_both());
    let nearest = Nearest::among(api, &common);
    let mut units = run::units(&common, options);
    // If the time runs out, it is the least likely members that go without.
    units.sort_by_key(|unit| Reverse(unit.iter().map(|member| Likelihood::of(member, &nearest)).max()));
    let budgets = Budgets::new(options, &common, &units.concat(), &nearest);
    let results = pool
        .map(&units, |worker, members| Unit::new(&context, worker, members[0])?.explore(members, &budgets, &nearest))?;

    let mut explored = Explored::default();
    let mut stateful: Vec<&Member> = Vec::new();
    for (members, result) in units.iter().zip(results) {
        explored.members.extend(result.members);
        if result.wants_invariants && stateful.iter().all(|known| known.class != members[0].class) {
            stateful.push(members[0]);
        }
    }
    let classes = pool.map(&stateful, |worker, member| formulas::invariants(&context, worker, member))?;
    explored.classes = classes.into_iter().filter(|class| !class.oracles.is_empty()).collect();
    explored.members.extend(options.shard.share(one_sided, |_| 1).into_iter().map(|member| member.entry(api)));
    Ok(explored)
}
