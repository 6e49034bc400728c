//! Names the changed methods behind a difference, so that a report can group the members that share one.

use crate::input::{Catalog, Input};
use crate::search::Bench;
use crate::{Api, Member};
use java::MethodRef;

const MOST_NAMED: usize = 8;

/// Those that run on `input`, the nearest to the member first. The member's own code is no cause if it `is_indirect`.
pub fn of(
    catalog: &Catalog,
    bench: &mut Bench,
    member: &Member,
    input: &Input,
    is_indirect: bool,
) -> Result<Vec<String>, jvm::Error> {
    bench.worker.focus(Vec::new());
    bench.compare(catalog, std::slice::from_ref(input), bench.step_limit)?;
    let (api, ran) = (catalog.api, bench.worker.marks_reached()?);
    let reached = member.reach.iter().flat_map(|reach| reach.own_marks.iter().chain(&reach.marks));
    let mut causes = Vec::new();
    // State can also come through an argument that an earlier call changed, which no reach follows.
    let unreached = ran.iter().filter(|_| is_indirect);
    for id in reached.filter(|id| ran.contains(id)).chain(unreached) {
        // Private helpers and lambdas that nothing else calls are a part of the member.
        let is_own = member.reach.as_ref().is_some_and(|reach| reach.own_marks.contains(id));
        let name = if is_own {
            member.entry(api).qualified()
        } else {
            name_of(api, &api.changes.marks()[*id as usize].method)
        };
        let is_cause = !(is_own && is_indirect);
        if is_cause && !causes.contains(&name) && causes.len() < MOST_NAMED {
            causes.push(name);
        }
    }
    Ok(causes)
}

/// As the report names a member.
fn name_of(api: &Api, method: &MethodRef) -> String {
    let classes = [&api.new, &api.old].into_iter().filter_map(|version| version.class(&method.owner));
    let declared = classes.filter_map(|class| class.method(&method.name, &method.descriptor).cloned()).next();
    let params: Vec<_> = declared.iter().flat_map(|it| &it.erased_params).map(|param| api.source_name(param)).collect();
    report::qualified(&api.source_name(&java::Type::class(method.owner.clone())), &method.name, &params)
}
