//! The members that share static state with the one that is explored.

use crate::Member;
use crate::api::{Callable, Callee};
use crate::input::{Catalog, Clues};
use java::Name;
use std::collections::BTreeSet;

const MOST_MEMBERS: usize = 24;

/// They are looked for in its own class, and in those that hold the state.
pub fn add_clues(catalog: &mut Catalog, member: &Member, clues: &mut Clues) {
    let api = catalog.api;
    let (mut fields, mut writes) = (BTreeSet::new(), false);
    for (callable, version) in [(&member.old, &api.old), (&member.new, &api.new)] {
        let method = callable.as_ref().and_then(Callable::method);
        writes |= method.is_some_and(|it| version.writes_static_state(it));
        fields.extend(
            method.iter().flat_map(|it| version.static_fields_used(it)).filter(|(owner, _)| version.is_own(owner)),
        );
    }
    if member.reach.is_none() || fields.is_empty() {
        return;
    }
    let classes: BTreeSet<&Name> = fields.iter().map(|(owner, _)| owner).chain([&member.callable().class]).collect();
    let shares_state = |callable: &&Callable| match &callable.callee {
        Callee::Field(field) => fields.contains(&(field.owner.clone(), field.name.clone())),
        Callee::Method(method) => {
            let mut used = [&api.old, &api.new].into_iter().flat_map(|version| version.static_fields_used(method));
            !method.is_constructor() && used.any(|field| fields.contains(&field))
        }
    };
    for callables in classes.into_iter().map(|class| api.callables(class)) {
        for callable in callables.iter().filter(shares_state).take(MOST_MEMBERS) {
            let method = callable.method();
            let is_changed = method.and_then(|it| api.changes.reach(it, it)).is_some_and(|reach| reach.by_calls);
            let is_writer =
                method.is_some_and(|method| [&api.old, &api.new].iter().any(|it| it.writes_static_state(method)));
            // A reader would be blamed for what a changed writer left.
            if is_writer && (writes || !is_changed) {
                clues.static_writers.extend(catalog.member_ops(callable));
            }
            if writes && callable.erased_result().is_some() {
                clues
                    .static_readers
                    .extend(catalog.member_ops(callable).into_iter().map(|op| (op, is_changed || is_writer)));
            }
        }
    }
}
