//! What a search needs to know of a member before it starts, and what it lacked once it has ended.

use crate::Member;
use crate::input::{Catalog, Generator, Literals, OpId, TypeId};
use crate::reasons::setup_fault;
use crate::run::method_key;
use crate::search::Findings;
use java::{Constant, MethodRef, Name, Type};

pub struct SearchPlan {
    /// The ways to call the member. There are none if its types allow no call.
    pub ops: Vec<OpId>,
    /// Of its code and of the changed code that it reaches, the nearest first.
    pub constants: Vec<Constant>,
    /// The methods whose comparisons are worth following.
    pub focus: Vec<String>,
}

impl SearchPlan {
    pub fn of(catalog: &mut Catalog, member: &Member) -> SearchPlan {
        let (api, callable) = (catalog.api, member.callable());
        let methods = member.old.as_ref().and_then(|old| old.method()).zip(callable.method());
        let constants =
            methods.map_or_else(Vec::new, |(old, new)| api.changes.nearby_constants(&api.old, &api.new, old, new));
        let mut focus: Vec<_> = member.reach.iter().flat_map(|reach| &reach.methods).map(method_key).collect();
        focus.extend(callable.method().map(|method| method_key(&MethodRef::from(&**method))));
        SearchPlan { ops: catalog.member_ops(callable), constants, focus }
    }

    pub fn generator<'c, 'a>(&self, catalog: &'c mut Catalog<'a>, member: &Member, seed: u64) -> Generator<'c, 'a> {
        let callable = member.callable();
        let suspects = suspects(catalog, member, &self.ops, &self.constants);
        let subject = format!("{}.{}{:?}", member.class, callable.name(), callable.erased_params());
        let leads = catalog.leads(callable);
        Generator::for_member(catalog, literals(seed, &subject, &self.constants), &self.ops, suspects, leads)
    }

    /// The types of the arguments that were never anything but null, and for which a factory would help.
    pub fn unbuildable(&self, catalog: &mut Catalog, findings: &Findings) -> Vec<String> {
        let op = self.ops.first().filter(|_| findings.unbuilt.as_ref().and_then(setup_fault).is_none());
        op.map_or_else(Vec::new, |&op| unbuildable(catalog, op, findings))
    }
}

/// Random numbers that depend on the seed and on what is explored, but not on what was explored before.
pub fn literals(seed: u64, subject: &str, constants: &[Constant]) -> Literals {
    Literals::new(fastrand::Rng::with_seed(text::stable_hash(seed, subject)), constants)
}

/// Types worth passing where a supertype is accepted: the receiver's, and those that the code names.
fn suspects(catalog: &mut Catalog, member: &Member, ops: &[OpId], constants: &[Constant]) -> Vec<TypeId> {
    let receiver = ops.first().filter(|_| member.callable().has_receiver()).map(|&op| catalog.op(op).params[0]);
    let named = constants.iter().filter_map(|constant| match constant {
        Constant::Class(ty) if !ty.is_class("java.lang.Object") && !matches!(ty, Type::Prim(_)) => Some(ty),
        _ => None,
    });
    // An object of a changed class would get the member blamed, so only the member's own code may ask for one.
    let api = catalog.api;
    let own_constants = member.callable().method().map(|method| api.new.constants(method)).unwrap_or_default();
    let is_harmless = |name: &Name| {
        api.new
            .class(name)
            .is_some_and(|it| api.new.is_jdk(name) || !(it.access.is_abstract() || api.is_affected(name)))
    };
    let named = named.filter(|ty| {
        ty.class_name().is_none_or(is_harmless) || own_constants.contains(&Constant::Class((*ty).clone()))
    });
    let named: Vec<_> = named.take(12).map(|ty| catalog.type_id(ty)).collect();
    let mut suspects: Vec<_> = named.into_iter().map(|ty| catalog.plainly_made(ty)).collect();
    let copies = if &**member.callable().name() == "equals" { 1 + suspects.len() } else { 1 };
    suspects.extend(receiver.into_iter().flat_map(|receiver| std::iter::repeat_n(receiver, copies)));
    suspects.retain(|&ty| catalog.can_make(ty));
    suspects
}

fn unbuildable(catalog: &mut Catalog, op: OpId, findings: &Findings) -> Vec<String> {
    let op = catalog.op(op).clone();
    let mut types = Vec::new();
    for (at, &param) in op.params.iter().enumerate().take(64) {
        let is_receiver = at == 0 && op.callable.has_receiver();
        let is_lacking = match findings.calls {
            0 => {
                !catalog.can_make(param) || (is_receiver && findings.unbuilt.is_some() && findings.unobserved.is_none())
            }
            // A few calls prove nothing: null may simply have been drawn each time.
            calls => findings.given_args >> at & 1 == 0 && (calls > 100 || !catalog.can_make(param)),
        };
        let name = catalog.api.source_name(catalog.ty(param));
        if is_lacking && name != "java.lang.Void" && !types.contains(&name) {
            types.push(name);
        }
    }
    types
}
