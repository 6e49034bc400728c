//! Values that one member is likely to treat apart, although its parameters' types do not suggest them.

use super::catalog::Op;
use super::{Catalog, OpId, jdk};
use crate::api::Callable;
use java::Type;

const MOST_CONSTANTS: usize = 12;

impl Catalog<'_> {
    /// The operations that give them.
    pub fn leads(&mut self, member: &Callable) -> Vec<OpId> {
        let leads: Vec<_> = self.foreign_constants(member).into_iter().chain(self.printer(member)).collect();
        let drafts: Vec<_> = leads.iter().flat_map(|lead| self.drafts(lead, None, 1)).collect();
        // If the versions print different texts, the difference is not the member's.
        drafts.into_iter().map(|op| self.add_op(Op { is_derivation: op.callable.has_receiver(), ..op })).collect()
    }

    /// Those of the JDK and of dependencies that its code reads. The project's own are known by their types.
    fn foreign_constants(&self, member: &Callable) -> Vec<Callable> {
        let api = self.api;
        let read = member.method().map(|method| api.new.static_fields_read(method)).unwrap_or_default();
        let foreign = read.into_iter().filter(|(class, _)| !api.new.is_own(class) && !jdk::is_machinery(class));
        let constant = |(class, name)| {
            let is_it = |it: &&Callable| it.method().is_none() && *it.name() == name;
            let is_object = |it: &Callable| matches!(it.erased_result(), Some(Type::Class { .. }));
            api.callables(&class).iter().find(is_it).cloned().filter(is_object)
        };
        foreign.filter_map(constant).take(MOST_CONSTANTS).collect()
    }

    /// A member that makes an object from a text mostly accepts what such an object prints as.
    fn printer(&self, member: &Callable) -> Option<Callable> {
        let api = self.api;
        let result = member.erased_result().filter(|_| !member.has_receiver())?;
        let class = result.class_name().filter(|class| api.new.is_own(class))?;
        let is_printer =
            |it: &&Callable| &**it.name() == "toString" && it.erased_params().is_empty() && api.new.is_own(it.owner());
        let is_steady = |it: &Callable| it.method().is_some_and(|method| !api.changes.is_changed(method));
        api.callables(class).iter().find(is_printer).cloned().filter(is_steady)
    }
}
