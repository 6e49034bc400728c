//! The expressions that formulas may speak of, each with the code that evaluates it on live objects.

use crate::api::{Callable, Callee};
use crate::input::{Call, Catalog, FollowUp, Form, Link, Node, OpId, TypeId};
use infer::{Phase, Term};
use java::{Name, Prim, Type};
use spec::Expr;

/// More terms mean more accidental formulas, and slower runs.
const GETTERS_OF_THIS: usize = 16;
const GETTERS_OF_OTHERS: usize = 8;
const MOST_FIELDS: usize = 10;
const MOST_QUERIES: usize = 8;
const MOST_EQUALITIES: usize = 8;

#[derive(Clone)]
pub struct LiveTerm {
    pub term: Term,
    pub node: Node,
    /// The same as a follow-up, if a witness could show it.
    pub follow_up: Option<FollowUp>,
    /// For a term that gives an object: code that evaluates it without recording it. Recording fails on a large
    /// value, and may itself fill a cache, such as a map's view of its entries.
    pub presence: Option<Node>,
    /// It calls a method that might have side effects.
    pub needs_screening: bool,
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
    terms: Vec<LiveTerm>,
}

const BOTH: &[Phase] = &[Phase::Before, Phase::After];

/// `ops` are the uses of one member; where their types differ, the erased ones hold.
pub fn of_member(catalog: &mut Catalog, ops: &[OpId], param_names: &[Name]) -> Vec<LiveTerm> {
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
    result.take_if(|_| &**callable.name() == "hashCode");
    if callable.is_constructor() {
        this = result.take().map(|root| Root { expr: Expr::This, ..root });
    }

    let mut collector = Collector { catalog, member: Some(callable.clone()), terms: Vec::new() };
    for root in params.iter().chain(&result) {
        collector.add_root(root, GETTERS_OF_OTHERS);
    }
    if let Some(this) = &this {
        collector.add_root(this, GETTERS_OF_THIS);
        collector.add_fields(this);
        collector.add_queries(this, &params.iter().chain(&result).collect::<Vec<_>>());
        if let ([other], true) = (&params[..], collector.is_equals()) {
            let expr = Expr::Cast(collector.catalog.api.source_name(&class).into(), Box::new(other.expr.clone()));
            let peer = Root { expr, ty: this.ty, phases: &[Phase::Before], ..*other };
            collector.add_getters(&peer, GETTERS_OF_OTHERS);
            collector.add_fields(&peer);
        }
    }
    collector.add_equalities();
    collector.terms
}

/// The state of an object. A getter whose own code changed is left to its own postconditions.
pub fn of_object(catalog: &mut Catalog, ty: TypeId) -> Vec<LiveTerm> {
    let this = Root { index: 0, expr: Expr::This, ty, phases: &[Phase::After] };
    let mut collector = Collector { catalog, member: None, terms: Vec::new() };
    collector.add_root(&this, GETTERS_OF_THIS);
    collector.add_fields(&this);
    collector.terms
}

impl Collector<'_, '_> {
    fn add_root(&mut self, root: &Root, getters: usize) {
        let ty = self.formula_type(self.catalog.ty(root.ty));
        let is_immutable =
            !ty.is_reference() || matches!(ty, spec::Type::String | spec::Type::Boxed(_) | spec::Type::Enum(_));
        for &phase in &root.phases[..if is_immutable { 1 } else { root.phases.len() }] {
            let term = Term { expr: root.expr.clone(), ty: ty.clone(), phase, is_private: false };
            let node = Node::new(root.ty, Form::Local(root.index));
            self.terms.push(LiveTerm { term, node, follow_up: None, presence: None, needs_screening: false });
        }
        if !is_immutable {
            self.add_getters(root, getters);
        }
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
            op.params.len() == arity + 1 && is_plain && is_fit && !repeats_content && name != "clone"
        });
        ops.sort_by_key(|&op| {
            let op = self.catalog.op(op);
            let is_scalar = op.result.is_some_and(|it| matches!(self.catalog.ty(it), Type::Prim(_)));
            (!reads_by_name(op.callable.name()), !is_scalar, op.callable.method().is_some_and(|it| it.is_deprecated))
        });
        ops
    }

    fn add_getters(&mut self, root: &Root, most: usize) {
        for op in self.queries(root.ty, 0).into_iter().take(most) {
            self.add_call(root, op, None, false);
        }
    }

    /// Calls such as `this.contains(result)`, those whose parameter has the very type first.
    fn add_queries(&mut self, this: &Root, arguments: &[&Root]) {
        let mut calls = Vec::new();
        for op in self.queries(this.ty, 1) {
            let param = self.catalog.ty(self.catalog.op(op).params[1]);
            for &argument in arguments {
                let given = self.catalog.ty(argument.ty);
                let is_pointless = &**self.catalog.op(op).callable.name() == "equals" && argument.ty != this.ty;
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
                self.add_call(this, op, Some(argument), false);
            }
        }
    }

    /// The fields that both versions have.
    fn add_fields(&mut self, root: &Root) {
        let api = self.catalog.api;
        let Some(class) = self.catalog.ty(root.ty).class_name().cloned() else { return };
        let owners = api.new.supertypes(&class);
        let owners = owners
            .iter()
            .filter(|name| !api.new.is_jdk(name))
            .filter_map(|name| api.new.class(name).zip(api.old.class(name)));
        let mut fields = Vec::new();
        for (new, old) in owners {
            let is_common = |field: &&std::sync::Arc<java::Field>| {
                old.fields.iter().any(|it| it.name == field.name && it.erased == field.erased)
            };
            let is_state = |field: &&std::sync::Arc<java::Field>| {
                !field.access.is_static() && !field.access.is_synthetic() && !field.access.is_public()
            };
            fields.extend(new.fields.iter().filter(is_state).filter(is_common).cloned());
        }
        fields.retain(|field| self.is_plain(&field.erased) || self.is_handled(&field.erased) || self.is_equals());
        fields.sort_by_key(|field| !self.is_plain(&field.erased));
        for field in fields.into_iter().take(MOST_FIELDS) {
            if let Some(op) =
                self.catalog.member_of(root.ty, &Callable { class: class.clone(), callee: Callee::Field(field) })
            {
                self.add_call(root, op, None, true);
            }
        }
    }

    fn add_call(&mut self, root: &Root, id: OpId, argument: Option<&Root>, is_private: bool) {
        let op = self.catalog.op(id).clone();
        let Some(result) = op.result else { return };
        let (target, name) = (Box::new(root.expr.clone()), op.callable.name().clone());
        let expr = match op.callable.method() {
            Some(_) => Expr::Call(target, name, argument.iter().map(|it| it.expr.clone()).collect()),
            None => Expr::Field(target, name),
        };
        let args: Vec<_> = argument.iter().map(|it| Node::new(it.ty, Form::Local(it.index))).collect();
        let follow_up =
            FollowUp { root: root.index, links: vec![Link { call: Call { op: id, args }, is_step: false }] };
        let node = follow_up.to_node(root.ty, self.catalog);
        // A generic member's other uses have other types, so only the erasure is sure.
        let declared = op.callable.erased_result().filter(|it| it.is_class("java.lang.Object"));
        let ty = self.formula_type(declared.as_ref().unwrap_or(self.catalog.ty(result)));
        let is_object = ty.is_reference() && !matches!(ty, spec::Type::Boxed(_) | spec::Type::Enum(_));
        let presence = is_object.then(|| self.jdk_call("java.util.Objects", "isNull", vec![node.clone()])).flatten();
        let is_showable = !is_private && argument.is_none() && self.is_plain(self.catalog.ty(result));
        for &phase in root.phases.iter().filter(|phase| argument.is_none_or(|it| it.phases.contains(phase))) {
            let term = Term { expr: expr.clone(), ty: ty.clone(), phase, is_private };
            let follow_up = (is_showable && phase == Phase::After).then(|| follow_up.clone());
            self.terms.push(LiveTerm {
                term,
                node: node.clone(),
                follow_up,
                presence: presence.clone(),
                needs_screening: op.callable.method().is_some(),
            });
        }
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
            let term = Term { expr, ty: spec::Type::Boolean, phase: Phase::Before, is_private: false };
            self.terms.push(LiveTerm { term, node, follow_up: None, presence: None, needs_screening: false });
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

    /// Its values are recorded with their content.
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
        let api = self.catalog.api;
        let name = match ty {
            Type::Prim(Prim::Boolean) => return spec::Type::Boolean,
            Type::Prim(Prim::Char) => return spec::Type::Char,
            Type::Prim(Prim::Long) => return spec::Type::Long,
            Type::Prim(Prim::Float) => return spec::Type::Float,
            Type::Prim(Prim::Double) => return spec::Type::Double,
            Type::Prim(_) => return spec::Type::Int,
            Type::Array(element) => return spec::Type::Array(Box::new(self.formula_type(element))),
            Type::Extends(bound) => return self.formula_type(bound),
            Type::Var(_) | Type::Super(_) => return self.formula_type(&Type::object()),
            Type::Class { name, .. } => name,
        };
        let argument = |of: &str, at: usize| {
            let Some(Type::Class { args, .. }) = api.new.as_supertype(ty, of) else { return None };
            // A class may be a collection of itself.
            let element = args.get(at).filter(|arg| arg.class_name() != Some(name));
            Some(Box::new(self.formula_type(element.unwrap_or(&Type::object()))))
        };
        if let Some(prim) = Prim::unboxing(name) {
            spec::Type::Boxed(Box::new(self.formula_type(&Type::Prim(prim))))
        } else if &**name == "java.lang.String" {
            spec::Type::String
        } else if api.is_subclass(name, "java.lang.CharSequence") {
            spec::Type::CharSequence
        } else if api.is_subclass(name, "java.lang.Enum") {
            spec::Type::Enum(api.source_name(ty).into())
        } else if let Some(element) = argument("java.util.List", 0) {
            spec::Type::List(element)
        } else if let Some(element) = argument("java.util.Collection", 0) {
            spec::Type::Collection(element)
        } else if let Some((key, value)) = argument("java.util.Map", 0).zip(argument("java.util.Map", 1)) {
            spec::Type::Map(key, value)
        } else {
            spec::Type::Object(api.source_name(ty).into())
        }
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
