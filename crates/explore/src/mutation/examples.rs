//! Runs the accepted examples of one member under the mutants of all that they call.

use super::{Rules, UnitResult};
use crate::Member;
use crate::examples::{Compiled, mutated_methods};
use crate::input::Catalog;
use crate::run::Context;
use crate::search::{Runner, Scheduler};
use jvm::Worker;
use model::{Breach, Fate, Kind, OraclePlace, Report};

/// A few seconds, which only endless mutants would take.
const MOST_WORK: u64 = 200_000_000;

/// The member comes with its index in the report.
pub fn run(
    (rules, compiled): (&Rules, &Compiled),
    context: &Context,
    catalog: &mut Catalog,
    worker: &mut Worker,
    (member, at): (&Member, usize),
    report: &Report,
    result: &mut UnitResult,
) -> Result<(), jvm::Error> {
    let (path, callable) = (&context.api.new, member.callable());
    let mut further = mutated_methods(path, &callable.class);
    further.retain(|method| rules.scope.has_member(&member.class, &method.name));
    let mut scheduler = Scheduler::new(path, callable, &further, MOST_WORK, |it| rules.wants(it));
    let mut runner = Runner::new(worker, context.options.deadline);
    for (nth, example) in report.members[at].oracles.iter().enumerate().filter(|(_, it)| it.kind == Kind::Example) {
        let is_open = |mutant: &usize| {
            let it = &scheduler.mutants[*mutant];
            rules.is_exhaustive || !result.records.is_caught(&it.mutant.method.owner, it.index)
        };
        let open = Vec::from_iter((0..scheduler.mutants.len()).filter(is_open));
        for (mutant, breach) in compiled.kills((catalog, &mut runner), &mut scheduler, example, &open)? {
            let status = if breach == Breach::Stop { Fate::Stopped } else { Fate::Killed };
            let breaches = [(OraclePlace::Member(at, nth), breach)].into();
            let it = &scheduler.mutants[mutant];
            result.records.add(
                &it.mutant.method.owner,
                it.index,
                super::record::Record { status, breaches, ..Default::default() },
            );
        }
    }
    Ok(())
}
