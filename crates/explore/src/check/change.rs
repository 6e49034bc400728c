//! Names a change of behaviour, so that it can be acknowledged.

use crate::api::Callable;
use crate::{Api, Member};
use std::collections::BTreeSet;

/// The first is the id of this change: it stands for both versions of the changed methods that the member reaches. So
/// it does not depend on the seed, and a further edit of that code, or of what it sees, is another change.
///
/// A file may also hold an id for the new bytecode alone. That counts only where nothing but bytecode differs.
pub fn change_ids(api: &Api, member: &Member, witness: Option<&model::Witness>) -> Vec<String> {
    let identities = BTreeSet::from_iter(marks(api, member).into_iter().map(|mark| api.changes.identity(mark)));
    // A member that is now inherited from elsewhere has changed, though no method has.
    let owners = [&member.old, &member.new].map(|callable| callable.as_ref().map(Callable::owner));
    // A constant, or a method of a dependency, has only what it gives.
    let outcome =
        witness.filter(|_| identities.is_empty()).map(|it| (&it.java, it.old.to_string(), it.new.to_string()));
    let id = oracles::digest(&format!("{identities:?}{owners:?}{outcome:?}"));
    [id].into_iter().chain(api.changes.is_only_of_code().then(|| of_new_bytecode(api, member, witness))).collect()
}

/// For a field, those of its class's initialiser. Where a cap may hide some, all that there are.
fn marks(api: &Api, member: &Member) -> Vec<u32> {
    let of_field = || {
        let class = api.new.class(member.callable().owner()).filter(|_| member.callable().method().is_none())?;
        let initialiser = class.methods.iter().find(|method| method.is_static_initialiser())?;
        api.changes.reach(initialiser, initialiser)
    };
    match member.reach.clone().or_else(of_field) {
        Some(reach) if reach.is_abridged() => Vec::from_iter(0..api.changes.marks().len() as u32),
        reach => reach.map(|reach| reach.marks).unwrap_or_default(),
    }
}

fn of_new_bytecode(api: &Api, member: &Member, witness: Option<&model::Witness>) -> String {
    let marks = member.reach.iter().flat_map(|reach| &reach.marks);
    let methods: BTreeSet<_> = marks.map(|&mark| &api.changes.marks()[mark as usize].method).collect();
    let code: Vec<_> =
        methods.into_iter().filter_map(|method| Some((&method.name, api.new.code_text(method)?))).collect();
    let outcome = witness.filter(|_| code.is_empty()).map(|witness| (&witness.java, witness.new.to_string()));
    oracles::digest(&format!("{code:?}{outcome:?}"))
}
