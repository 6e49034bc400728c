//! The expressions that formulas may speak of, each with the code that evaluates it on live objects.

mod counts;
mod lift;

pub use crate::recorded::LiveTerm;
pub use counts::{Command, of_commands, recounted, without_counts};

use super::values::formula_type;
use crate::api::{Callable, Callee};
use crate::input::{Call, Catalog, FollowUp, Form, Link, Node, OpId, TypeId};
use infer::{Phase, Term};
use java::{Field, Name, Type};
use spec::Expr;
use std::sync::Arc;

/// More terms mean more accidental formulas, and slower runs.
const GETTERS_OF_THIS: usize = 16;
const GETTERS_OF_OTHERS: usize = 8;
const MOST_FIELDS: usize = 10;
const MOST_QUERIES: usize = 8;
const MOST_EQUALITIES: usize = 8;
const MOST_STRUCTURES: usize = 2;

struct Evaluation {
    node: Node,
    along: Vec<OpId>,
}

impl Evaluation {
    fn of(node: Node) -> Evaluation {
        Evaluation { node, along: Vec::new() }
    }
}

/// A root of the call, as a formula names it.
#[derive(Clone)]
struct Root {
    index: u8,
    expr: Expr,
    ty: TypeId,
    phases: &'static [Phase],
}

struct Collector<'t, 'a> {
    catalog: &'t mut Catalog<'a>,
    /// The member itself: a formula must not explain it by itself.
    member: Option<Callable>,
    roots: Vec<Root>,
    terms: Vec<LiveTerm>,
}

const BOTH: &[Phase] = &[Phase::Before, Phase::After];

/// The usual terms of a call, and those that the `wanted` expressions need. `ops` are the uses of one member; where
/// their types differ, the erased ones hold.
pub fn of_member(catalog: &mut Catalog, ops: &[OpId], param_names: &[Name], wanted: &[Expr]) -> Vec<LiveTerm> {
    let op = catalog.op(ops[0]).clone();
    let callable = &op.callable;
    let mut loosened = |ty: TypeId, erased: Type| if ops.len() > 1 { catalog.type_id(&erased) } else { ty };
    let mut slots = (1..).zip(&op.params);
    let class = Type::class(callable.class.clone());
    let mut this = callable.has_receiver().then(|| slots.next()).flatten().map(|(index, &ty)| Root {
        index,
        expr: Expr::This,
        ty: loosened(ty, class.clone()),
        phases: BOTH,
    });
    let named = slots.zip(param_names).zip(callable.erased_params());
    let params: Vec<_> = named
        .map(|(((index, &ty), name), erased)| Root {
            index,
            expr: Expr::Var(name.clone()),
            ty: loosened(ty, erased.clone()),
            phases: BOTH,
        })
        .collect();
    let mut result = op.result.zip(callable.erased_result()).map(|(ty, erased)| Root {
        index: 0,
        expr: Expr::Result,
        ty: loosened(ty, erased),
        phases: &[Phase::After],
    });
    // Whatever holds of a hash code's sign or size is an accident.
    result.take_if(|_| &**callable.name() == "hashCode" && !wanted.iter().any(|it| it.has(&Expr::Result)));
    if callable.is_constructor() {
        this = result.take().map(|root| Root { expr: Expr::This, ..root });
    }

    let roots = params.iter().chain(&result).chain(&this).cloned().collect();
    let mut collector = Collector { catalog, member: Some(callable.clone()), roots, terms: Vec::new() };
    for root in params.iter().chain(&result) {
        collector.add_root(root, GETTERS_OF_OTHERS);
    }
    if let Some(this) = &this {
        collector.add_root(this, GETTERS_OF_THIS);
        collector.add_fields(this);
        collector.add_structures(this);
        collector.add_queries(this, &params.iter().chain(&result).collect::<Vec<_>>());
        if let ([other], true) = (&params[..], collector.is_equals()) {
            let expr = Expr::Cast(collector.catalog.api.source_name(&class).into(), Box::new(other.expr.clone()));
            let peer = Root { expr, ty: this.ty, phases: &[Phase::Before], ..*other };
            collector.add_getters(&peer, GETTERS_OF_OTHERS);
            collector.add_fields(&peer);
        }
    }
    collector.add_equalities();
    wanted.iter().for_each(|expr| collector.add_parts_of(expr));
    collector.terms
}

/// The state of an object. A getter whose own code changed is left to its own postconditions.
pub fn of_object(catalog: &mut Catalog, ty: TypeId, wanted: &[Expr]) -> Vec<LiveTerm> {
    let this = Root { index: 0, expr: Expr::This, ty, phases: &[Phase::After] };
    let mut collector = Collector { catalog, member: None, roots: vec![this.clone()], terms: Vec::new() };
    collector.add_root(&this, GETTERS_OF_THIS);
    collector.add_fields(&this);
    collector.add_structures(&this);
    wanted.iter().for_each(|expr| collector.add_parts_of(expr));
    collector.terms
}

impl Collector<'_, '_> {
    fn add_root(&mut self, root: &Root, getters: usize) {
        let ty = self.formula_type(self.catalog.ty(root.ty));
        let is_immutable = self.is_immutable(root);
        for &phase in &root.phases[..if is_immutable { 1 } else { root.phases.len() }] {
            let term = Term { expr: root.expr.clone(), ty: ty.clone(), phase, is_private: false, is_derived: false };
            let node = Node::new(root.ty, Form::Local(root.index));
            self.terms.push(LiveTerm::plain(term, node));
        }
        if !is_immutable {
            self.add_getters(root, getters);
        }
    }

    fn is_immutable(&self, root: &Root) -> bool {
        let ty = self.formula_type(self.catalog.ty(root.ty));
        !ty.is_reference() || matches!(ty, spec::Type::String | spec::Type::Boxed(_) | spec::Type::Enum(_))
    }

    /// The observers of a type that give plain data and may be free of side effects, which a run then confirms.
    fn queries(&mut self, ty: TypeId, arity: usize) -> Vec<OpId> {
        let api = self.catalog.api;
        let has_content = !matches!(self.formula_type(self.catalog.ty(ty)), spec::Type::Object(_));
        let mut ops = self.catalog.observers(ty).to_vec();
        ops.retain(|&op| {
            let op = self.catalog.op(op);
            let name = &**op.callable.name();
            let is_plain = op.result.is_some_and(|it| self.is_plain(self.catalog.ty(it)))
                || reads_by_name(name) && op.callable.erased_result().is_some_and(|it| self.is_handled(&it));
            let is_fit = op.callable.method().is_none_or(|method| match &self.member {
                _ if api.new.is_jdk(&method.owner) => !has_content && reads_by_name(name),
                Some(member) => member.name() != op.callable.name() && (api.new.is_pure(method) || reads_by_name(name)),
                None => !api.changes.is_changed(method) && api.new.is_pure(method),
            });
            // The project's own `size` is kept: it need not agree with what an iterator gives.
            let repeats_content = has_content && matches!(name, "length" | "isEmpty" | "toArray" | "equals");
            let is_current = op.callable.method().is_none_or(|method| !method.is_deprecated);
            op.params.len() == arity + 1 && is_current && is_plain && is_fit && !repeats_content && name != "clone"
        });
        ops.sort_by_key(|&op| {
            let op = self.catalog.op(op);
            let is_scalar = op.result.is_some_and(|it| matches!(self.catalog.ty(it), Type::Prim(_)));
            (!reads_by_name(op.callable.name()), !is_scalar)
        });
        ops
    }

    fn add_getters(&mut self, root: &Root, most: usize) {
        let getters: Vec<_> = self.queries(root.ty, 0).into_iter().take(most).collect();
        let is_stored = |&op: &OpId| {
            let callable = &self.catalog.op(op).callable;
            matches!(&**callable.name(), "size" | "length")
                || callable.method().is_none_or(|it| self.catalog.api.new.is_getter(it))
        };
        let stored: Vec<_> = getters.iter().copied().filter(is_stored).collect();
        for op in getters {
            let is_derived = !stored.is_empty() && !stored.contains(&op);
            self.add_call(root, op, None).iter_mut().for_each(|live| live.term.is_derived = is_derived);
        }
    }

    /// Calls such as `this.contains(result)`, those whose parameter has the very type first.
    fn add_queries(&mut self, this: &Root, arguments: &[&Root]) {
        let is_container = self.is_plain(self.catalog.ty(this.ty));
        let mut calls = Vec::new();
        for op in self.queries(this.ty, 1) {
            let param = self.catalog.ty(self.catalog.op(op).params[1]);
            for &argument in arguments {
                let given = self.catalog.ty(argument.ty);
                // A collection is asked about elements, not about another collection or its own iterator.
                let is_element = given.is_class("java.lang.Object") || self.is_immutable(argument) || !is_container;
                let is_pointless = match &**self.catalog.op(op).callable.name() {
                    "equals" => argument.ty != this.ty,
                    _ => param.is_class("java.lang.Object") && !is_element,
                };
                if self.catalog.api.is_assignable(given, param) && !is_pointless {
                    calls.push((given != param, op, argument));
                }
            }
        }
        calls.sort_by_key(|(is_loose, ..)| *is_loose);
        let mut taken = Vec::new();
        for (_, op, argument) in calls {
            let spelling = (self.catalog.op(op).callable.name().clone(), argument.index);
            if taken.len() < MOST_QUERIES && !taken.contains(&spelling) {
                taken.push(spelling);
                let is_derived = !reads_by_name(self.catalog.op(op).callable.name());
                self.add_call(this, op, Some(argument)).iter_mut().for_each(|live| live.term.is_derived = is_derived);
            }
        }
    }

    /// The fields of an object that both versions have, but for the JDK's hidden ones.
    fn common_fields(&self, class: &Name) -> Vec<Arc<Field>> {
        let api = self.catalog.api;
        let mut fields = Vec::new();
        for (new, old) in api.new.supertypes(class).iter().filter_map(|it| api.new.class(it).zip(api.old.class(it))) {
            let is_common =
                |field: &&Arc<Field>| old.fields.iter().any(|it| it.name == field.name && it.erased == field.erased);
            let is_state = |field: &&Arc<Field>| {
                let is_readable = field.access.is_public() || !api.new.is_jdk(&new.name);
                // By convention, only a generator such as Lombok puts a dollar in a name.
                let is_generated = field.access.is_synthetic() || field.name.contains('$');
                is_readable && !field.access.is_static() && !is_generated
            };
            fields.extend(new.fields.iter().filter(is_state).filter(is_common).cloned());
        }
        fields
    }

    fn add_fields(&mut self, root: &Root) {
        let Some(class) = self.catalog.ty(root.ty).class_name().cloned() else { return };
        let mut fields = self.common_fields(&class);
        fields.retain(|field| !field.access.is_public() && !self.has_getter(root, &class, field));
        fields.retain(|field| self.is_plain(&field.erased) || self.is_handled(&field.erased) || self.is_equals());
        fields.sort_by_key(|field| !self.is_plain(&field.erased));
        for field in fields.into_iter().take(MOST_FIELDS) {
            if let Some(op) =
                self.catalog.member_of(root.ty, &Callable { class: class.clone(), callee: Callee::Field(field) })
            {
                self.add_call(root, op, None);
            }
        }
    }

    /// Whether some term is a call that gives just that field, in both versions.
    fn has_getter(&self, root: &Root, class: &str, field: &Field) -> bool {
        let api = self.catalog.api;
        let gives_it = |name: &str| {
            [&api.old, &api.new].into_iter().all(|version| {
                let getter =
                    version.public_methods(class).iter().find(|it| &*it.name == name && it.params.is_empty()).cloned();
                getter.and_then(|it| version.field_of_getter(&it)).is_some_and(|it| it == field.name)
            })
        };
        let is_it = |expr: &Expr| matches!(expr, Expr::Call(object, name, args) if **object == root.expr && args.is_empty() && gives_it(name));
        self.terms.iter().any(|live| is_it(&live.term.expr))
    }

    /// The nodes of the lists and trees that start at an object or at one of its fields.
    fn add_structures(&mut self, root: &Root) {
        let Some(class) = self.catalog.ty(root.ty).class_name().cloned() else { return };
        let held = self.common_fields(&class).into_iter().filter(|field| !field.erased.is_class(&class));
        let held = held.filter_map(|it| {
            Some((Expr::Field(root.expr.clone().into(), it.name.clone()), it.erased.class_name()?.clone()))
        });
        let structure = |(start, class): (Expr, Name)| {
            let links = self.common_fields(&class).into_iter().filter(|field| field.erased.is_class(&class));
            let links: Vec<_> = links.map(|field| field.name.clone()).collect();
            (!links.is_empty()).then(|| Expr::Reach(start.into(), links))
        };
        let starts = [(root.expr.clone(), class.clone())].into_iter().chain(held);
        for reach in starts.filter_map(structure).take(MOST_STRUCTURES).collect::<Vec<_>>() {
            let known = self.terms.len();
            self.add_parts_of(&reach);
            self.terms[known..].iter_mut().for_each(|live| live.is_part = false);
        }
    }

    fn add_call(&mut self, root: &Root, id: OpId, argument: Option<&Root>) -> &mut [LiveTerm] {
        let op = self.catalog.op(id).clone();
        let Some(result) = op.result else { return &mut [] };
        let (target, name) = (Box::new(root.expr.clone()), op.callable.name().clone());
        let expr = match op.callable.method() {
            Some(_) => Expr::Call(target, name, argument.iter().map(|it| it.expr.clone()).collect()),
            None => Expr::Field(target, name),
        };
        let args: Vec<_> = argument.iter().map(|it| Node::new(it.ty, Form::Local(it.index))).collect();
        let follow_up =
            FollowUp { root: root.index, links: vec![Link { call: Call { op: id, args }, is_step: false }] };
        let node = follow_up.to_node(root.ty, self.catalog);
        let is_showable = argument.is_none() && self.is_plain(self.catalog.ty(result));
        let phases = root.phases.iter().filter(|phase| argument.is_none_or(|it| it.phases.contains(phase)));
        let added = self.add(expr, Evaluation::of(node), &phases.copied().collect::<Vec<_>>());
        for live in added.iter_mut() {
            live.follow_up =
                (is_showable && !live.term.is_private && live.term.phase == Phase::After).then(|| follow_up.clone());
        }
        added
    }

    /// Adds a term that reads a member, and gives it back for each phase.
    fn add(&mut self, expr: Expr, Evaluation { node, along }: Evaluation, phases: &[Phase]) -> &mut [LiveTerm] {
        let callable = |node: &Node| {
            if let Form::Call(call) = &node.form { Some(&self.catalog.op(call.op).callable) } else { None }
        };
        let is_hidden = |it: &Callable| matches!(&it.callee, Callee::Field(field) if !field.access.is_public());
        let is_private = !along.is_empty() || node.any(&|node| callable(node).is_some_and(is_hidden));
        let needs_screening = node.any(&|node| callable(node).is_some_and(|it| it.method().is_some()));
        // A generic member's other uses have other types, so only the erasure is sure.
        let declared = callable(&node).and_then(Callable::erased_result).filter(|it| it.is_class("java.lang.Object"));
        let ty = self.formula_type(declared.as_ref().unwrap_or(self.catalog.ty(node.slot)));
        let ty = if along.is_empty() { ty } else { spec::Type::Collection(ty.into()) };
        let is_object = ty.is_reference() && !matches!(ty, spec::Type::Boxed(_) | spec::Type::Enum(_));
        let presence = is_object.then(|| self.jdk_call("java.util.Objects", "isNull", vec![node.clone()])).flatten();
        let known = self.terms.len();
        for &phase in phases {
            let plain = LiveTerm::plain(
                Term { expr: expr.clone(), ty: ty.clone(), phase, is_private, is_derived: false },
                node.clone(),
            );
            self.terms.push(LiveTerm { along: along.clone(), presence: presence.clone(), needs_screening, ..plain });
        }
        &mut self.terms[known..]
    }

    /// `a.equals(b)` where recorded content may not decide it: for two arguments, and in `equals` for a part of the
    /// receiver and either its counterpart or the argument.
    fn add_equalities(&mut self) {
        use spec::Type::{Collection, List, Map, Object};
        let is_object = |it: &&LiveTerm| matches!(it.term.ty, Object(_) | List(_) | Collection(_) | Map(..));
        let inputs: Vec<_> =
            self.terms.iter().filter(|it| it.term.phase == Phase::Before).filter(is_object).cloned().collect();
        let is_equals = self.is_equals();
        let is_pair = |a: &Term, b: &Term| match (member_of(&a.expr), &a.expr, &b.expr) {
            (_, Expr::Var(first), Expr::Var(second)) => first < second && a.ty == b.ty,
            (Some((Expr::This, _)), _, Expr::Var(_)) => is_equals,
            (Some((Expr::This, name)), ..) => {
                matches!(member_of(&b.expr), Some((Expr::Cast(..), other)) if other == name)
            }
            _ => false,
        };
        let pairs = inputs.iter().flat_map(|a| inputs.iter().map(move |b| (a, b)));
        for (a, b) in pairs.filter(|(a, b)| is_pair(&a.term, &b.term)).take(MOST_EQUALITIES) {
            let Some(node) = self.jdk_call("java.lang.Object", "equals", vec![a.node.clone(), b.node.clone()]) else {
                continue;
            };
            let expr = Expr::Call(a.term.expr.clone().into(), "equals".into(), vec![b.term.expr.clone()]);
            let term =
                Term { expr, ty: spec::Type::Boolean, phase: Phase::Before, is_private: false, is_derived: false };
            self.terms.push(LiveTerm::plain(term, node));
        }
    }

    fn jdk_call(&mut self, class: &str, name: &str, args: Vec<Node>) -> Option<Node> {
        let method = self.catalog.api.new.class(class)?.methods.iter().find(|it| &*it.name == name)?.clone();
        let owner = self.catalog.type_id(&Type::class(class));
        let op = self.catalog.member_of(owner, &Callable { class: class.into(), callee: Callee::Method(method) })?;
        Some(Node::new(self.catalog.op(op).result?, Form::Call(Call { op, args })))
    }

    fn is_equals(&self) -> bool {
        self.member.as_ref().is_some_and(|member| &**member.name() == "equals" && member.has_receiver())
    }

    /// Whether values of the type are recorded with their content.
    fn is_plain(&self, ty: &Type) -> bool {
        !matches!(self.formula_type(ty), spec::Type::Object(_))
    }

    /// The member takes or gives an object of this type, which may therefore be the very one that is stored.
    fn is_handled(&self, erased: &Type) -> bool {
        self.member.as_ref().is_some_and(|member| {
            !self.is_equals()
                && (member.erased_params().contains(erased) || member.erased_result().as_ref() == Some(erased))
        })
    }

    fn formula_type(&self, ty: &Type) -> spec::Type {
        formula_type(self.catalog.api, ty)
    }
}

/// The object and the name of a field or a getter.
fn member_of(expr: &Expr) -> Option<(&Expr, &str)> {
    match expr {
        Expr::Field(object, name) => Some((object, name)),
        Expr::Call(object, name, args) if args.is_empty() => Some((object, name)),
        _ => None,
    }
}

fn reads_by_name(name: &str) -> bool {
    let is_accessor = ["get", "is", "has", "contains"].iter().any(|prefix| name.starts_with(prefix));
    (is_accessor && !name.starts_with("getAnd"))
        || matches!(name, "size" | "length" | "signum" | "scale")
        || name.ends_with("Value")
}
