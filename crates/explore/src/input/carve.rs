//! Carves inputs out of what the project's tests did. An object becomes the public calls that made it and changed it,
//! so a carved input is like any other: it is varied, shrunk, and written as Java that needs no test code.

use super::catalog::Op;
use super::forms::array::Array;
use super::forms::class::ClassLiteral;
use super::generics::{FLAVOUR_COUNT, Use};
use super::{Call, Catalog, Form, History, Node, OpId, Scenario, TypeId, jdk, makers};
use crate::api::{Api, Callable};
use java::Type;
use jvm::{CallSite, Encoder, Traced, TracedCall};
use spec::Literal;
use std::rc::Rc;
use std::sync::Arc;

const MOST_INPUTS: usize = 300;
const MOST_OBJECTS: usize = 100;
const STATES_OF_OBJECT: usize = 3;
const MOST_STEPS: usize = 60;
const MOST_NODES: usize = 250;

/// Values that one input may visit. Each choice of type arguments that does not fit visits them again.
const FUEL: usize = 2_000;

/// Objects that each come from the one before, as in a loop over an immutable value, would else exhaust the stack.
const DEEPEST: usize = 24;

/// A time in a class of tests.
pub(super) type Moment = (Arc<History>, usize);

/// The calls that tests made of a member, given the ways to call it.
pub(super) fn tested_inputs(catalog: &mut Catalog, ops: &[OpId]) -> Vec<(Scenario, Moment)> {
    let (Some(histories), Some(&op)) = (catalog.histories.clone(), ops.first()) else { return Vec::new() };
    let (api, member) = (catalog.api, catalog.op(op).callable.clone());
    let mut calls = Vec::new();
    for history in histories.iter() {
        let all = history.trace.calls.iter().enumerate();
        calls.extend(all.filter(|(_, call)| is_call_of(api, history, call, &member)).map(|(time, _)| (history, time)));
    }
    let carved = spread(calls, 2 * MOST_INPUTS).filter_map(|(history, time)| {
        let mut carver = Carver::new(catalog, history);
        let Call { op, args } = ops.iter().find_map(|&op| carver.call(op, time, 0))?;
        let mut input = Scenario { member: Some(op), args, ..Scenario::default() };
        keep_shared_labels(&mut input);
        (input.nodes().len() <= MOST_NODES).then(|| (input, (history.clone(), time)))
    });
    let mut kept: Vec<(Scenario, Moment)> = Vec::new();
    for (input, moment) in carved {
        // Like calls may have had other stubs.
        if !moment.0.stubbings.is_empty() || kept.iter().all(|(known, _)| *known != input) {
            kept.push((input, moment));
        }
    }
    spread(kept, MOST_INPUTS).collect()
}

/// A value as it was at that time.
pub(super) fn tested_value(
    catalog: &mut Catalog,
    history: &History,
    value: &Traced,
    time: usize,
    slot: TypeId,
) -> Option<Node> {
    Some(Carver::new(catalog, history).node(value, time, slot)?.detached()).filter(|it| it.size() <= MOST_NODES)
}

/// Values of that type, in states that they had in tests.
pub(super) fn tested_values(catalog: &mut Catalog, slot: TypeId) -> Vec<Node> {
    let Some(histories) = catalog.histories.clone() else { return Vec::new() };
    let (api, ty) = (catalog.api, catalog.ty(slot).clone());
    let mut objects = Vec::new();
    let mut arguments = Vec::new();
    for history in histories.iter() {
        if ty.class_name().is_some_and(|name| !api.new.is_jdk(name)) {
            for (object, _) in history.trace.objects.iter().enumerate().filter(|(_, it)| api.is_assignable(it, &ty)) {
                let latest_first = history.uses(object, usize::MAX).iter().rev().copied();
                let times = spread([usize::MAX].into_iter().chain(latest_first).collect(), STATES_OF_OBJECT);
                objects.extend(times.map(|time| (history, Traced::Object(object), time)));
            }
            continue;
        }
        // Tests are full of strings and lists. Those that this very class was given are the telling ones.
        for (time, call) in history.trace.calls.iter().enumerate() {
            if api.new.is_subclass(&call.site.owner, &catalog.home) {
                let given = call.args.iter().skip(call.site.has_receiver.into());
                arguments.extend(given.filter(|it| may_be(api, history, it, &ty)).map(|it| (history, it, time)));
            }
        }
    }
    arguments.extend(objects.iter().map(|(history, object, time)| (*history, object, *time)));
    let carved = spread(arguments, 3 * MOST_OBJECTS).filter_map(|(history, value, time)| {
        tested_value(catalog, history, value, time, slot).filter(|it| !it.is_null())
    });
    spread(distinct(carved), MOST_OBJECTS).collect()
}

/// The operations that could stand for a call: one that gives a `ty`, or if it is a step, one on a `ty`.
/// `None` if a witness could not or should not make that call.
fn tested_ops(catalog: &mut Catalog, site: &Arc<CallSite>, ty: TypeId, is_step: bool) -> Option<Rc<[OpId]>> {
    let key = (site.clone(), ty, is_step);
    if let Some(known) = catalog.tested_ops.get(&key) {
        return known.clone();
    }
    let ops = callable_at(catalog.api, site).and_then(|callable| match is_step {
        true => step_ops(catalog, &callable, ty),
        false => maker_ops(catalog, &callable, ty),
    });
    let ops = ops.map(|ops| ops.into_iter().map(|op| catalog.add_op(op)).collect());
    catalog.tested_ops.entry(key).or_insert(ops).clone()
}

fn step_ops(catalog: &mut Catalog, callable: &Callable, receiver: TypeId) -> Option<Vec<Op>> {
    let (api, ty) = (catalog.api, catalog.ty(receiver).clone());
    let method = callable.method()?;
    let running = ty.class_name().and_then(|class| api.new.implementation(class, method));
    let may_write = match running.filter(|it| !api.new.is_jdk(&it.owner)) {
        Some(running) => !api.new.is_pure(&running),
        None => !["get", "is", "has", "to", "contains", "size"].iter().any(|it| method.name.starts_with(it)),
    };
    let is_of_object = matches!(&*method.name, "toString" | "hashCode" | "equals" | "clone" | "compareTo");
    if is_of_object || (method.returns.is_some() && !may_write) {
        return None;
    }
    let has_member = api.is_assignable(&ty, &Type::class(callable.class.clone()));
    Some(vec![catalog.draft(callable, Use { receiver: has_member.then_some(&ty), ..Use::default() })?])
}

fn maker_ops(catalog: &mut Catalog, callable: &Callable, slot: TypeId) -> Option<Vec<Op>> {
    let (api, wanted) = (catalog.api, catalog.ty(slot).clone());
    let mut is_derivation = false;
    if let Some(name) = wanted.class_name().filter(|_| !api.new.is_jdk(&callable.class)) {
        makers::may_supply(catalog, name, callable).then_some(())?;
        is_derivation = makers::is_derivation(catalog, name, callable);
    }
    let mut ops = catalog.drafts(callable, Some(&wanted), FLAVOUR_COUNT);
    if ops.is_empty() && callable.erased_result().is_some_and(|result| !api.is_assignable(&result, &wanted)) {
        // The test knew better than the declared type, and cast.
        let downcast = Some(wanted.class_name().filter(|_| api.is_nameable(&wanted))?.clone());
        let cast = |op| Op { result: Some(slot), downcast: downcast.clone(), ..op };
        ops = catalog.drafts(callable, None, FLAVOUR_COUNT).into_iter().map(cast).collect();
    }
    Some(ops.into_iter().map(|op| Op { is_derivation, ..op }).collect())
}

struct Carver<'c, 'a> {
    catalog: &'c mut Catalog<'a>,
    history: &'c History,
    fuel: usize,
    depth: usize,
    /// By label: an object, and how many steps it has had.
    states: Vec<(usize, usize)>,
}

/// Each method gives `None` if a value does not fit its place, so that other type arguments can be tried.
impl<'c, 'a> Carver<'c, 'a> {
    fn new(catalog: &'c mut Catalog<'a>, history: &'c History) -> Self {
        Carver { catalog, history, fuel: FUEL, depth: 0, states: Vec::new() }
    }

    /// The call at that time, without its first `given` arguments.
    fn call(&mut self, id: OpId, time: usize, given: usize) -> Option<Call> {
        let op = self.catalog.op(id).clone();
        let traced = &self.history.trace.calls[time].args;
        let mut args = Vec::new();
        for (at, (value, &slot)) in traced.iter().zip(&op.params).enumerate().skip(given) {
            let mut node = self.node(value, time, slot)?;
            node.may_be_null &= at > 0 || !self.catalog.api.needs_object(&op.callable);
            args.push(node);
        }
        (traced.len() == op.params.len()).then_some(Call { op: id, args })
    }

    fn node(&mut self, value: &Traced, time: usize, slot: TypeId) -> Option<Node> {
        self.fuel = self.fuel.checked_sub(1)?;
        let (api, wanted) = (self.catalog.api, self.catalog.ty(slot).clone());
        let form = match value {
            Traced::Literal(literal) => Form::Literal(literal.clone()),
            Traced::Class(class) if api.is_nameable(class) => ClassLiteral(self.catalog.type_id(class)).into(),
            Traced::Array { element, items } => {
                let element = match &wanted {
                    Type::Array(declared) if !is_narrower(api, element, declared) => (**declared).clone(),
                    _ if api.is_nameable(element) => element.clone(),
                    _ => return Some(Node::hole(slot)),
                };
                self.catalog.type_id(&Type::Array(Arc::new(element.clone())));
                let element = self.catalog.type_id(&element);
                Form::Array(Array {
                    element,
                    items: items.iter().map(|it| self.node(it, time, element)).collect::<Option<_>>()?,
                })
            }
            Traced::Object(object) if may_be(api, self.history, value, &wanted) => {
                self.depth += 1;
                let node = self.object(*object, time, slot);
                self.depth -= 1;
                return node;
            }
            Traced::Object(object) if is_known(api, &self.history.trace.objects[*object]) => return None,
            Traced::Object(_) | Traced::Class(_) | Traced::Unknown => return Some(Node::hole(slot)),
        };
        let node = Node::new(slot, form);
        self.catalog.fits(&node, &node).then_some(node)
    }

    fn object(&mut self, object: usize, time: usize, slot: TypeId) -> Option<Node> {
        let history = self.history;
        let origin = history.origin(object, time).filter(|_| self.depth <= DEEPEST);
        let ops = origin.and_then(|origin| tested_ops(self.catalog, &history.trace.calls[origin].site, slot, false));
        let (Some(origin), Some(ops)) = (origin, ops) else { return Some(Node::hole(slot)) };
        let mut node = ops.iter().find_map(|&op| {
            let mut node = Node::new(slot, Form::Call(self.call(op, origin, 0)?));
            let ty = self.catalog.type_of(&node)?;
            for &used in history.uses(object, time) {
                let step = tested_ops(self.catalog, &history.trace.calls[used].site, ty, true);
                if let Some(ops) = step.filter(|_| node.steps.len() < MOST_STEPS) {
                    node.steps.push(self.call(ops[0], used, 1)?);
                }
            }
            Some(node)
        })?;
        let state = (object, node.steps.len());
        let label = self.states.iter().position(|known| *known == state).unwrap_or_else(|| {
            self.states.push(state);
            self.states.len() - 1
        });
        node.label = u8::try_from(label).ok();
        Some(node)
    }
}

/// The public member that both versions have for a call, whose own class may be one that only its package can name.
fn callable_at(api: &Api, site: &CallSite) -> Option<Callable> {
    let owners = api.new.supertypes(&site.owner);
    let owners = owners.iter().take(if site.has_receiver { owners.len() } else { 1 });
    let mut owners = owners.filter(|owner| !jdk::is_machinery(owner) && !owner.starts_with("org.mockito."));
    owners.find_map(|owner| api.callables(owner).iter().find(|it| is_named(it, site)).cloned())
}

pub(super) fn is_named(callable: &Callable, site: &CallSite) -> bool {
    *callable.name() == site.name
        && callable.has_receiver() == site.has_receiver
        && match (callable.method(), &site.params) {
            (Some(method), Some(params)) => method.descriptor.starts_with(params),
            (method, params) => method.is_none() && params.is_none(),
        }
}

/// Whether it ran that very code, perhaps through a supertype's method and a bridge.
fn is_call_of(api: &Api, history: &History, call: &TracedCall, member: &Callable) -> bool {
    let Some(method) = member.method().filter(|_| *member.name() == call.site.name) else { return false };
    let is_within = |class: &str| api.new.is_subclass(class, &member.class);
    let receiver = match call.args.first() {
        Some(Traced::Object(object)) if call.site.has_receiver => &history.trace.objects[*object],
        _ if member.is_constructor() => return call.site.owner == member.class && is_named(member, &call.site),
        _ => return is_within(&call.site.owner) && is_named(member, &call.site),
    };
    // A subclass that the tests declare is unknown here.
    let class = receiver.class_name().filter(|_| is_known(api, receiver)).unwrap_or(&call.site.owner);
    let running = || api.new.implementation(class, callable_at(api, &call.site)?.method()?);
    is_within(class)
        && match running().filter(|_| !method.access.is_abstract()) {
            Some(running) => running.owner == method.owner && running.has_signature_of(method),
            None => is_named(member, &call.site),
        }
}

fn may_be(api: &Api, history: &History, value: &Traced, ty: &Type) -> bool {
    match value {
        Traced::Object(object) => api.is_assignable(&history.trace.objects[*object], ty),
        Traced::Literal(Literal::String(_)) => api.is_assignable(&Type::class("java.lang.String"), ty),
        Traced::Array { element, .. } => api.is_assignable(&Type::Array(Arc::new(element.clone())), ty),
        Traced::Literal(_) | Traced::Class(_) | Traced::Unknown => false,
    }
}

fn is_known(api: &Api, ty: &Type) -> bool {
    ty.class_name().is_none_or(|name| api.new.class(name).is_some())
}

fn is_narrower(api: &Api, ty: &Type, declared: &Type) -> bool {
    api.is_nameable(ty) && api.is_assignable(ty, declared) && !api.is_assignable(declared, ty)
}

/// Every object has a label, of which the few that stand twice are worth one.
fn keep_shared_labels(input: &mut Scenario) {
    let labels: Vec<_> = input.nodes().iter().filter_map(|node| node.label).collect();
    let shared = distinct(labels.iter().filter(|label| labels.iter().filter(|it| it == label).count() > 1));
    let renumbered = |label| (0..Encoder::MOST_SHARED).zip(&shared).find(|(_, it)| ***it == label).map(|(new, _)| new);
    input.visit_mut(&mut |node| node.label = node.label.and_then(renumbered));
}

fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

fn spread<T>(items: Vec<T>, most: usize) -> impl Iterator<Item = T> {
    let count = items.len();
    items.into_iter().enumerate().filter(move |(at, _)| at * most % count < most).map(|(_, item)| item)
}
