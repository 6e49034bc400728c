//! Names a change of behaviour, so that it can be acknowledged.

use crate::{Api, Member};
use std::collections::BTreeSet;

/// It stands for the new code of the changed methods that the member reaches. So it does not depend on the seed, and
/// a further edit of that code is another change.
pub fn change_id(api: &Api, member: &Member, witness: Option<&report::Witness>) -> String {
    let marks = member.reach.iter().flat_map(|reach| &reach.marks);
    let methods: BTreeSet<_> = marks.map(|&mark| &api.changes.marks()[mark as usize].method).collect();
    let code: Vec<_> =
        methods.into_iter().filter_map(|method| Some((&method.name, api.new.code_text(method)?))).collect();
    // A constant, or a method of a dependency, has only what it gives.
    let outcome = witness.filter(|_| code.is_empty()).map(|witness| (&witness.java, witness.new.to_string()));
    oracles::digest(&format!("{code:?}{outcome:?}"))
}
