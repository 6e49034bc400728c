//! Makes fresh scenarios for one member, and learns which ways of building objects work.

use super::collaborators::{is_collaborator, is_supplied};
use super::forms::array::Array;
use super::forms::class::ClassLiteral;
use super::forms::lambda::Lambda;
use super::makers::{self, Maker};
use super::records::MOST_PROPERTIES;
use super::resources::Choosers;
use super::sources::{self, Make};
use super::stubs::{Asked, MOST_STUBS};
use super::{Call, Catalog, Clues, Form, Literals, Node, OpId, Random, Scenario, Setting, TypeId, carve, usage};
use crate::odds;
use java::{Primitive, Type};
use jvm::SymbolId;
use rustc_hash::FxHashMap;
use spec::Literal;
use std::rc::Rc;

/// How deep the calls that build an argument may nest.
pub(super) const DEPTH: u8 = 4;
const POOL_SIZE: usize = 48;

/// Objects that are made of earlier ones would else grow without end.
const LARGEST_PART: usize = 250;

/// Past this many nodes a scenario gets only the simplest values, so that it stays quick to run and to shrink.
pub(super) const CROWDED: usize = 40;
/// Depth alone does not end every recursion: the body of a lambda starts afresh, and may need another lambda.
const DEEPEST_NESTING: u8 = 12;

pub struct Generator<'c, 'a> {
    pub catalog: &'c mut Catalog<'a>,
    pub random: Random,
    pub literals: Literals,
    pub clues: Clues,
    /// Two versions are compared, so a scenario may have settings that no test could choose.
    pub compares: bool,
    /// A method of a double for which no answer can be made.
    pub unanswerable: Option<String>,
    /// Inputs to try before any others.
    pub seeded: Vec<Scenario>,
    /// The member, once for each way to fill in its type variables. `None` with the type for bare objects.
    goals: Vec<(Option<OpId>, Vec<TypeId>)>,
    /// Objects that were built without failure, for use in later scenarios.
    pool: FxHashMap<TypeId, Vec<Node>>,
    /// For each symbol, how often it was used to build something and how often that failed.
    record: Vec<(u32, u32)>,
    sources: FxHashMap<TypeId, Rc<[(u32, Make)]>>,
    pub(super) asked: FxHashMap<TypeId, Asked>,
    pub(super) choosers: Choosers,
    /// The classes whose values have been tried as texts.
    pub(super) classes_fitted: Vec<TypeId>,
    pub(super) settings_read: Vec<String>,
    /// Those of the settings that cost too much to vary.
    pub(super) avoided: Vec<String>,
    /// The length that the present scenario's arrays tend to have, since many methods want equal lengths.
    pub(super) usual_length: usize,
    pub(super) nodes_made: usize,
    pub(super) stubs_left: usize,
    pub(super) properties_left: usize,
    pub(super) beans_in_making: Vec<TypeId>,
    /// How many objects are being made around the one at hand.
    nesting: u8,
}

impl<'c, 'a> Generator<'c, 'a> {
    pub fn for_member(catalog: &'c mut Catalog<'a>, literals: Literals, ops: &[OpId], clues: Clues) -> Self {
        let goals = ops.iter().map(|&op| (Some(op), catalog.op(op).params.clone())).collect();
        Generator { goals, clues, ..Self::new(catalog, literals) }
    }

    pub fn for_objects(catalog: &'c mut Catalog<'a>, literals: Literals, ty: TypeId) -> Self {
        Generator { goals: vec![(None, vec![ty])], ..Self::new(catalog, literals) }
    }

    fn new(catalog: &'c mut Catalog<'a>, mut literals: Literals) -> Self {
        Generator {
            catalog,
            random: literals.random.fork(),
            literals,
            clues: Clues::default(),
            compares: false,
            unanswerable: None,
            seeded: Vec::new(),
            goals: Vec::new(),
            pool: FxHashMap::default(),
            record: Vec::new(),
            sources: FxHashMap::default(),
            asked: FxHashMap::default(),
            choosers: Choosers::default(),
            classes_fitted: Vec::new(),
            settings_read: Vec::new(),
            avoided: Vec::new(),
            usual_length: 0,
            nodes_made: 0,
            stubs_left: 0,
            properties_left: 0,
            beans_in_making: Vec::new(),
            nesting: 0,
        }
    }

    pub(super) fn start_scenario(&mut self) {
        self.literals.start_input();
        self.usual_length = self.random.pick(&[1, 1, 2, 2, 2, 3, 3, 4, 5]);
        (self.nodes_made, self.stubs_left, self.properties_left) = (0, MOST_STUBS, MOST_PROPERTIES);
    }

    pub fn fresh(&mut self) -> Scenario {
        self.start_scenario();
        let goal = self.random.early_index(self.goals.len()).expect("there is a goal");
        let mut scenario = Scenario { member: self.goals[goal].0, ..Scenario::default() };
        scenario.args = match scenario.member {
            Some(op) => self.call(op, 0, DEPTH).args,
            None => vec![self.value(self.goals[goal].1[0], DEPTH, false)],
        };
        let has_receiver =
            scenario.member.is_none_or(|op| self.catalog.api.needs_object(&self.catalog.op(op).callable));
        if scenario.args.len() > 1 && self.random.one_in(odds::FRESH_RELATED) {
            self.relate_nodes(&mut scenario);
        } else if scenario.args.len() > 1 && has_receiver && self.random.one_in(odds::FRESH_ECHO) {
            self.echo_step(&mut scenario);
        }
        for class in self.clues.static_entries.clone() {
            let ty = self.catalog.type_id(&Type::class(class));
            scenario.set_up.push(Node::new(ty, self.double(ty, true)).required());
        }
        self.vary_world(&mut scenario);
        scenario
    }

    /// The scenario on classes of its own, perhaps after calls that leave static state behind.
    pub fn on_fresh_classes(&mut self, scenario: &Scenario) -> Scenario {
        let mut fresh = scenario.bare();
        fresh.world.set(Setting::Fresh);
        self.recall(scenario);
        for _ in 0..self.random.pick(&[0, 1, 1, 1, 2]).min(2 * self.clues.static_writers.len()) {
            let op = self.random.pick(&self.clues.static_writers);
            let call = self.call_like(op, DEPTH - 1, scenario);
            fresh.set_up.push(Node::new(self.catalog.class_type(), call).required());
        }
        self.follow_up(&mut fresh, u32::MAX);
        fresh
    }

    /// The scenario on classes of its own, after the same call. That shows state which no clue tells of.
    pub fn after_itself(&self, scenario: &Scenario) -> Option<Scenario> {
        let mut fresh = scenario.bare();
        fresh.world.set(Setting::Fresh);
        let call = Call { op: scenario.member?, args: scenario.args.iter().map(Node::detached).collect() };
        fresh.set_up.push(Node::new(self.catalog.class_type(), call).required());
        Some(fresh)
    }

    /// Calls meet in static state mostly by having the same key.
    pub(super) fn call_like(&mut self, op: OpId, depth: u8, scenario: &Scenario) -> Call {
        let mut call = self.call(op, 0, depth);
        let earlier = scenario
            .set_up
            .iter()
            .filter_map(|it| if let Form::Call(call) = &it.form { Some(&call.args) } else { None });
        let calls = Vec::from_iter(earlier.chain([&scenario.args]).filter(|args| !args.is_empty()));
        for (arg, own) in call.args.iter_mut().zip(self.random.choice(calls).into_iter().flatten()) {
            if self.catalog.fits(own, arg) && self.random.bool() {
                arg.replace(own.detached());
            }
        }
        call
    }

    /// The member's calls in the project's tests, or `None` if those were not run.
    pub fn tested_inputs(&mut self) -> Option<Vec<Scenario>> {
        self.catalog.histories.as_ref()?;
        let ops: Vec<_> = self.goals.iter().filter_map(|(op, _)| *op).collect();
        let mut scenarios = carve::tested_inputs(self.catalog, &ops);
        for (scenario, moment) in &mut scenarios {
            self.start_scenario();
            scenario.args.iter_mut().for_each(|arg| self.fill_holes(arg, DEPTH - 1));
            scenario.args.iter_mut().for_each(|arg| self.mock_as_tested(arg, moment));
        }
        Some(scenarios.into_iter().map(|(scenario, _)| scenario).collect())
    }

    pub(super) fn fill_holes(&mut self, node: &mut Node, depth: u8) {
        if node.is_null() && !node.may_be_null {
            *node = self.value(node.slot, depth, false);
        } else {
            node.each_child_mut(&mut |child| self.fill_holes(child, depth));
        }
    }

    /// Keeps the objects of a scenario that was built, as parts for later ones.
    pub fn harvest(&mut self, scenario: &Scenario) {
        let mut keep = |node: &Node| {
            let pool = self.pool.entry(node.slot).or_default();
            if pool.len() == POOL_SIZE {
                pool.swap_remove(self.random.usize(..POOL_SIZE));
            }
            pool.push(node.detached());
        };
        let is_part = |node: &Node| matches!(node.form, Form::Call(_) | Form::Bean(_)) && node.size() <= LARGEST_PART;
        for arg in &scenario.args {
            arg.visit(&mut |node| _ = is_part(node).then(|| keep(node)));
        }
    }

    pub fn blame(&mut self, culprit: SymbolId) {
        self.record_of(culprit).1 += 1;
    }

    fn record_of(&mut self, symbol: SymbolId) -> &mut (u32, u32) {
        let index = symbol.0 as usize;
        if self.record.len() <= index {
            self.record.resize(index + 1, (0, 0));
        }
        &mut self.record[index]
    }

    /// Whether to use an operation this time: about as often as it has worked, but never quite given up.
    fn dares(&mut self, op: OpId) -> bool {
        let (uses, failures) = *self.record_of(self.catalog.op(op).symbol);
        self.random.u32(..uses + 4) >= failures.min(uses - uses / 16)
    }

    pub(super) fn value(&mut self, slot: TypeId, depth: u8, may_be_null: bool) -> Node {
        self.nodes_made += 1;
        let node = match *self.catalog.ty(slot) {
            Type::Prim(prim) => {
                let is_time =
                    prim == Primitive::Long && self.clues.reads_clock && self.random.one_in(odds::TIME_NEAR_NOW);
                let time = is_time.then(|| self.millis_near_now()).flatten();
                time.unwrap_or_else(|| Node::new(slot, self.literals.primitive(prim)))
            }
            _ if may_be_null
                && !self.literals.is_tame
                && self.random.one_in(if depth == DEPTH { odds::NULL_ARGUMENT } else { odds::NULL_PART }) =>
            {
                Node::new(slot, Literal::Null)
            }
            _ if self.nesting == DEEPEST_NESTING => Node::new(slot, Literal::Null),
            _ => {
                self.nesting += 1;
                let node = self.object(slot, if self.nodes_made > CROWDED { depth.min(1) } else { depth });
                self.nesting -= 1;
                node
            }
        };
        Node { slot, may_be_null, ..node }
    }

    /// A text for a file or a stream, often of several lines.
    pub(super) fn content(&mut self) -> Node {
        let slot = self.catalog.text_node("").slot;
        if self.random.bool() {
            return self.value(slot, 0, false);
        }
        let lines: Vec<_> = (0..self.random.usize(1..4)).map(|_| self.literals.fresh_text()).collect();
        let end = self.random.pick(&[&[10][..], &[10], &[13, 10]]);
        Node::new(slot, Literal::String([&lines.join(end)[..], self.random.pick(&[end, &[]])].concat().into()))
            .required()
    }

    pub(super) fn object(&mut self, slot: TypeId, depth: u8) -> Node {
        if let Some(pool) = self.pool.get(&slot)
            && (depth == 0 || self.random.one_in(odds::POOLED_OBJECT))
        {
            let node = self.random.pick(pool);
            self.note_reuse(&node);
            return node;
        }
        let sources =
            self.sources.entry(slot).or_insert_with(|| sources::of(self.catalog, &self.clues, slot).into()).clone();
        let made = (0..8).find_map(|_| self.random.weighted(sources.iter().copied())?(self, slot, depth));
        made.unwrap_or_else(|| Node::new(slot, Literal::Null))
    }

    /// From now on, doubles may stand for interfaces that the project implements, and for libraries' classes that do I/O.
    pub fn resort_to_doubles(&mut self) {
        if !std::mem::replace(&mut self.clues.lacks_real_objects, true) {
            self.forget_sources();
        }
    }

    /// For when the clues have changed.
    pub(super) fn forget_sources(&mut self) {
        self.sources.clear();
    }

    fn note_reuse(&mut self, node: &Node) {
        node.visit(&mut |part| {
            self.nodes_made += 1;
            if let Form::Literal(literal) = &part.form {
                self.literals.recent.push(literal.clone());
            }
        });
    }

    pub(super) fn choose_maker(&mut self, slot: TypeId, depth: u8) -> Option<Maker> {
        let makers = makers::of(self.catalog, slot);
        let mut fallback = None;
        for _ in 0..12 {
            let group = self.random.weighted(makers.groups.iter().map(|(weight, group)| (*weight, group)))?;
            let maker = self.random.pick(group);
            let Maker::Op(op) = maker else { return Some(maker) };
            let needs_objects = self.catalog.op(op).params.iter().any(|&param| self.is_composite(param));
            if needs_objects && depth == 0 {
                continue;
            }
            // The deeper it is, the more a maker that ends the nesting is preferred.
            if self.dares(op) && (!needs_objects || self.random.u8(..DEPTH) < depth) {
                return Some(maker);
            }
            fallback = Some(maker);
        }
        fallback
    }

    fn is_composite(&self, ty: TypeId) -> bool {
        let mut ty = self.catalog.ty(ty);
        while let Type::Array(element) = ty {
            ty = element;
        }
        ty.class_name().is_some_and(|name| !name.starts_with("java.lang."))
    }

    pub(super) fn make(&mut self, slot: TypeId, maker: &Maker, depth: u8) -> Node {
        let form: Form = match *maker {
            Maker::Prim(prim) => self.literals.primitive(prim).into(),
            Maker::Text => self.literals.text().into(),
            Maker::Class(ty) => ClassLiteral(ty).into(),
            Maker::Array { element } => Array::fresh(self, element, depth).into(),
            Maker::Op(op) => self.call(op, 0, depth.saturating_sub(1)).into(),
            Maker::Lambda(method) => Lambda::fresh(self, method).into(),
            Maker::Fixed(ref value) => {
                let mut node = Node { slot, ..Node::clone(value) };
                self.note_reuse(&node);
                self.fill_holes(&mut node, depth.saturating_sub(1));
                return node;
            }
            Maker::Subtype(_) if depth == 0 && self.nodes_made > CROWDED => Literal::Null.into(),
            Maker::Subtype(subtype) => return Node { slot, ..self.object(subtype, depth.saturating_sub(1)) },
        };
        let mut node = Node::new(slot, form);
        self.add_steps(&mut node, depth);
        node
    }

    pub(super) fn add_steps(&mut self, node: &mut Node, depth: u8) {
        let starts_empty = match &node.form {
            _ if depth == 0 => return,
            Form::Call(call) => {
                let op = self.catalog.op(call.op);
                let is_jdks_value =
                    op.callable.class.starts_with("java.") && !(op.params.is_empty() && op.callable.is_constructor());
                if is_jdks_value || op.callable.method().is_none() {
                    return;
                }
                op.params.is_empty()
            }
            _ => false,
        };
        if self.set_properties(node, depth) {
            return;
        }
        let counts: &[usize] = match (starts_empty, depth == DEPTH) {
            (true, is_argument) => &[0, 1, 1, 2, 2, 3, 4, if is_argument { 9 } else { 0 }],
            (false, true) => &[0, 0, 0, 0, 0, 1, 1, 2, 3, 5],
            (false, false) => &[0, 0, 0, 0, 0, 1, 1, 2],
        };
        (0..self.random.pick(counts)).for_each(|_| self.add_step(node, depth));
    }

    pub(super) fn add_step(&mut self, node: &mut Node, depth: u8) {
        let Some(ty) = self.catalog.type_of(node).filter(|_| node.takes_steps()) else { return };
        let mutators = usage::mutators(self.catalog, ty);
        if mutators.is_empty() {
            return;
        }
        // A second call of a setter only undoes the first.
        let is_setter =
            |op: OpId| self.catalog.op(op).params.len() == 2 && self.catalog.op(op).callable.name().starts_with("set");
        let repeated =
            node.steps.last().map(|step| step.op).filter(|&op| !is_setter(op)).filter(|_| self.random.bool());
        let op =
            repeated.or_else(|| (0..4).find_map(|_| Some(self.random.pick(&mutators)).filter(|&op| self.dares(op))));
        node.steps.extend(op.map(|op| self.call(op, 1, depth.saturating_sub(2))));
    }

    /// A call with fresh arguments for all but the first `given` parameters.
    pub(super) fn call(&mut self, id: OpId, given: usize, depth: u8) -> Call {
        let op = self.catalog.op(id).clone();
        self.record_of(op.symbol).0 += u32::from(depth < DEPTH);
        let is_jdk_maker = given == 0 && depth < DEPTH && op.callable.class.starts_with("java.");
        let is_wiring = depth < DEPTH && (op.callable.is_constructor() || op.callable.name().starts_with("set"));
        let names = op.callable.method().and_then(|it| it.param_names.as_deref()).unwrap_or_default();
        let is_wide = depth < DEPTH && self.is_wide_maker(&op);
        let argument = |(index, &slot): (usize, &TypeId)| {
            let is_object = index == 0 && self.catalog.api.needs_object(&op.callable);
            let name = index.checked_sub(op.callable.has_receiver().into()).and_then(|at| names.get(at));
            let is_refused = (depth < DEPTH && name.is_some_and(|it| op.checked_for_null.contains(it)))
                || is_supplied(self.catalog, &op.callable, slot);
            let may_be_null =
                !(is_jdk_maker || is_object || is_refused || (is_wiring && is_collaborator(self.catalog, slot)));
            if let Some(name) = name.filter(|_| is_wide) {
                return self.property(slot, name, depth, may_be_null.then_some(!op.checked_for_null.is_empty()));
            }
            let special = match name.unwrap_or(op.callable.name()) {
                _ if is_jdk_maker => self.list_of_items(slot, depth),
                name if self.literals.is_tame && self.random.bool() => self.named_text(slot, name),
                _ => None,
            };
            special.unwrap_or_else(|| self.value(slot, depth, may_be_null))
        };
        Call { op: id, args: op.params.iter().enumerate().skip(given).map(argument).collect() }
    }

    /// `Arrays.asList(…)` if a collection is wanted: a JDK collection gains nothing from being filled by a stranger one.
    pub(super) fn list_of_items(&mut self, slot: TypeId, depth: u8) -> Option<Node> {
        ["java.util.Collection", "java.util.List"].iter().find(|name| self.catalog.ty(slot).is_class(name))?;
        let op = makers::of(self.catalog, slot).all().find_map(|maker| match maker {
            Maker::Op(op) if &**self.catalog.op(*op).callable.name() == "asList" => Some(*op),
            _ => None,
        })?;
        Some(Node::new(slot, self.call(op, 0, depth)).required())
    }
}
