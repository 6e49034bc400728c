//! Makes fresh inputs for one member, and learns which ways of building objects work.

use super::makers::Maker;
use super::{Call, Catalog, Form, Literals, Node, OpId, Scenario, TypeId, jdk};
use java::{Primitive, Type};
use jvm::{Literal, SymbolId};
use rustc_hash::FxHashMap;

/// How deep the calls that build an argument may nest.
pub(super) const DEPTH: u8 = 4;
const POOL_SIZE: usize = 48;

/// Past this many nodes an input gets only the simplest values, so that it stays quick to run and to shrink.
const CROWDED: usize = 40;
/// Depth alone does not end every recursion: the body of a lambda starts afresh, and may need another lambda.
const DEEPEST_NESTING: u8 = 12;

pub struct Generator<'c, 'a> {
    pub catalog: &'c mut Catalog<'a>,
    pub literals: Literals,
    /// The member, once for each way to fill in its type variables. `None` with the type for bare objects.
    goals: Vec<(Option<OpId>, Vec<TypeId>)>,
    /// Objects that were built without failure, for use in later inputs.
    pool: FxHashMap<TypeId, Vec<Node>>,
    /// For each symbol, how often it was used to build something and how often that failed.
    record: Vec<(u32, u32)>,
    /// Types that the member's code looks for, to pass where a supertype is accepted.
    suspects: Vec<TypeId>,
    /// Operations whose results the member is likely to treat apart.
    leads: Vec<OpId>,
    /// Static members that show the static state which the member writes.
    pub static_readers: Vec<OpId>,
    /// The length that the present input's arrays tend to have, since many methods want equal lengths.
    usual_length: usize,
    nodes_made: usize,
    /// How many objects are being made around the one at hand.
    nesting: u8,
    uses_tests: bool,
    /// For each type that was asked for. `None` until they are allowed.
    stand_ins: Option<FxHashMap<TypeId, Option<Maker>>>,
    as_list: FxHashMap<TypeId, Option<OpId>>,
    lambda_bodies: FxHashMap<OpId, Vec<OpId>>,
}

impl<'c, 'a> Generator<'c, 'a> {
    pub fn for_member(
        catalog: &'c mut Catalog<'a>,
        literals: Literals,
        ops: &[OpId],
        suspects: Vec<TypeId>,
        leads: Vec<OpId>,
    ) -> Self {
        let goals = ops.iter().map(|&op| (Some(op), catalog.op(op).params.clone())).collect();
        Generator { goals, suspects, leads, ..Self::new(catalog, literals) }
    }

    pub fn for_objects(catalog: &'c mut Catalog<'a>, literals: Literals, ty: TypeId) -> Self {
        Generator { goals: vec![(None, vec![ty])], ..Self::new(catalog, literals) }
    }

    fn new(catalog: &'c mut Catalog<'a>, literals: Literals) -> Self {
        Generator {
            catalog,
            literals,
            goals: Vec::new(),
            pool: FxHashMap::default(),
            record: Vec::new(),
            suspects: Vec::new(),
            leads: Vec::new(),
            static_readers: Vec::new(),
            usual_length: 0,
            nodes_made: 0,
            nesting: 0,
            uses_tests: false,
            stand_ins: None,
            as_list: FxHashMap::default(),
            lambda_bodies: FxHashMap::default(),
        }
    }

    pub(super) fn start_input(&mut self) {
        self.literals.start_input();
        self.usual_length = self.literals.pick(&[1, 1, 2, 2, 2, 3, 3, 4, 5]);
        self.nodes_made = 0;
    }

    pub fn fresh(&mut self) -> Scenario {
        self.start_input();
        let goal = self.literals.early_index(self.goals.len()).expect("there is a goal");
        let member = self.goals[goal].0;
        let has_receiver = member.is_none_or(|op| self.catalog.api.needs_object(&self.catalog.op(op).callable));
        let mut input = Scenario { member, args: Vec::with_capacity(self.goals[goal].1.len()), follow_ups: Vec::new() };
        for index in 0..self.goals[goal].1.len() {
            input.args.push(self.value(self.goals[goal].1[index], DEPTH, !(has_receiver && index == 0)));
        }
        if input.args.len() > 1 && self.literals.one_in(6) {
            self.relate_nodes(&mut input);
        } else if input.args.len() > 1 && has_receiver && self.literals.one_in(6) {
            self.echo_step(&mut input);
        }
        input
    }

    /// The member's calls in the project's tests, or `None` if those were not run. From now on, fresh inputs take
    /// values from tests too.
    pub fn tested_inputs(&mut self) -> Option<Vec<Scenario>> {
        self.uses_tests = !self.catalog.histories.as_ref()?.is_empty();
        let ops: Vec<_> = self.goals.iter().filter_map(|(op, _)| *op).collect();
        let mut inputs = self.catalog.tested_inputs(&ops);
        for input in &mut inputs {
            self.start_input();
            input.args.iter_mut().for_each(|arg| self.fill_holes(arg, DEPTH - 1));
        }
        Some(inputs)
    }

    fn fill_holes(&mut self, node: &mut Node, depth: u8) {
        if node.is_null() && !node.may_be_null {
            *node = self.value(node.slot, depth, false);
        } else {
            node.children_mut().for_each(|child| self.fill_holes(child, depth));
        }
    }

    pub fn uses_tests(&self) -> bool {
        self.uses_tests
    }

    /// Tells whether they can help: an abstract member would only be the stand-in's own.
    pub fn allow_stand_ins(&mut self) -> bool {
        self.stand_ins = Some(FxHashMap::default());
        self.record.clear();
        let has_code = |op: OpId| self.catalog.op(op).callable.method().is_some_and(|it| !it.access.is_abstract());
        self.goals.first().and_then(|(op, _)| *op).is_some_and(has_code)
    }

    fn choose_stand_in(&mut self, slot: TypeId, depth: u8) -> Option<Maker> {
        let known = self.stand_ins.as_mut().filter(|_| depth > 0 && self.nodes_made <= CROWDED)?;
        let maker = known.entry(slot).or_insert_with(|| self.catalog.stand_in_maker(slot)).clone()?;
        // Where real objects have been built, they are the better evidence.
        let odds = if self.pool.contains_key(&slot) { 8 } else { 2 };
        (!self.catalog.can_make(slot) || self.literals.one_in(odds)).then_some(maker)
    }

    /// Keeps the objects of an input that was built, as parts for later ones.
    pub fn harvest(&mut self, input: &Scenario) {
        for node in input.nodes().into_iter().filter(|node| matches!(node.form, Form::Call(_))) {
            let pool = self.pool.entry(node.slot).or_default();
            if pool.len() == POOL_SIZE {
                pool.swap_remove(self.literals.rng.usize(..POOL_SIZE));
            }
            pool.push(node.detached());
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
        self.literals.rng.u32(..uses + 4) >= failures.min(uses - uses / 16)
    }

    pub(super) fn value(&mut self, slot: TypeId, depth: u8, may_be_null: bool) -> Node {
        self.nodes_made += 1;
        let node = match self.catalog.ty(slot) {
            Type::Prim(prim) => Node::new(slot, Form::Literal(self.literals.primitive(*prim))),
            _ if may_be_null
                && !self.literals.is_tame
                && self.literals.one_in(if depth == DEPTH { 10 } else { 20 }) =>
            {
                Node::new(slot, Form::Literal(Literal::Null))
            }
            _ if self.nesting == DEEPEST_NESTING => Node::new(slot, Form::Literal(Literal::Null)),
            _ => {
                self.nesting += 1;
                let node = self.object(slot, if self.nodes_made > CROWDED { depth.min(1) } else { depth });
                self.nesting -= 1;
                node
            }
        };
        Node { slot, may_be_null, ..node }
    }

    fn object(&mut self, slot: TypeId, depth: u8) -> Node {
        if let Some(pool) = self.pool.get(&slot)
            && (depth == 0 || self.literals.one_in(4))
        {
            let node = self.literals.pick(pool);
            self.note_reuse(&node);
            return node;
        }
        if depth >= DEPTH - 1 && !self.suspects.is_empty() && self.literals.one_in(4) {
            let suspect = self.literals.pick(&self.suspects);
            if self.catalog.ty(suspect) != self.catalog.ty(slot) && self.catalog.conforms(suspect, slot) {
                return self.object(suspect, depth - 1);
            }
        }
        let special = self.choose_stand_in(slot, depth).or_else(|| self.choose_lead(slot, depth));
        match special.or_else(|| self.choose_maker(slot, depth)) {
            Some(maker) => self.make(slot, &maker, depth),
            None => Node::new(slot, Form::Literal(Literal::Null)),
        }
    }

    fn choose_lead(&mut self, slot: TypeId, depth: u8) -> Option<Maker> {
        if depth < DEPTH - 1 || self.leads.is_empty() || !self.literals.one_in(4) {
            return None;
        }
        // Anything fits `Object`, where a lead would only crowd out the plain values.
        let catalog = &mut *self.catalog;
        let is_specific = !catalog.ty(slot).is_class("java.lang.Object");
        let fits = |op: &OpId| catalog.op(*op).result.is_some_and(|given| is_specific && catalog.conforms(given, slot));
        let fitting: Vec<_> = self.leads.iter().copied().filter(fits).collect();
        (!fitting.is_empty()).then(|| Maker::Op(self.literals.pick(&fitting)))
    }

    fn note_reuse(&mut self, node: &Node) {
        node.visit(&mut |part| {
            self.nodes_made += 1;
            if let Form::Literal(literal) = &part.form {
                self.literals.recent.push(literal.clone());
            }
        });
    }

    fn choose_maker(&mut self, slot: TypeId, depth: u8) -> Option<Maker> {
        let makers = self.catalog.makers(slot);
        // A value from a test may be large, and may have holes for more such values.
        if self.uses_tests && !makers.tested.is_empty() && depth > 0 && self.nodes_made <= CROWDED {
            let is_jdk = self.catalog.ty(slot).class_name().is_none_or(|name| self.catalog.api.new.is_jdk(name));
            if makers.groups.is_empty() || self.literals.one_in(if is_jdk { 4 } else { 2 }) {
                return Some(self.literals.pick(&makers.tested));
            }
        }
        let mut fallback = None;
        for _ in 0..12 {
            let group = self.literals.weighted(makers.groups.iter().map(|(weight, group)| (*weight, group)))?;
            let maker = self.literals.pick(group);
            let Maker::Op(op) = maker else { return Some(maker) };
            let needs_objects = self.catalog.op(op).params.iter().any(|&param| self.is_composite(param));
            if needs_objects && depth == 0 {
                continue;
            }
            // The deeper it is, the more a maker that ends the nesting is preferred.
            if self.dares(op) && (!needs_objects || self.literals.rng.u8(..DEPTH) < depth) {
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
        let form = match *maker {
            Maker::Prim(prim) => Form::Literal(self.literals.primitive(prim)),
            Maker::Text => Form::Literal(self.literals.text()),
            Maker::Class(ty) => Form::Class(ty),
            Maker::Array { element } => Form::Array { element, items: self.items(element, depth) },
            Maker::Op(op) => Form::Call(self.call(op, 0, depth.saturating_sub(1))),
            Maker::Lambda(method) => self.lambda(method),
            Maker::StandIn(ref methods, ref types) => {
                let answers = types.iter().map(|&ty| self.value(ty, depth.saturating_sub(1), true)).collect();
                Form::StandIn { interface: slot, methods: methods.clone(), answers }
            }
            Maker::Tested(ref value) => {
                let mut node = Node { slot, ..Node::clone(value) };
                self.note_reuse(&node);
                self.fill_holes(&mut node, depth.saturating_sub(1));
                return node;
            }
            Maker::Subtype(_) if depth == 0 && self.nodes_made > CROWDED => Form::Literal(Literal::Null),
            Maker::Subtype(subtype) => return Node { slot, ..self.object(subtype, depth.saturating_sub(1)) },
        };
        let mut node = Node::new(slot, form);
        if matches!(&node.form, Form::Call(call) if self.catalog.op(call.op).callable.method().is_some()) && depth > 0 {
            for _ in 0..self.step_count(&node, depth) {
                self.add_step(&mut node, depth);
            }
        }
        node
    }

    fn step_count(&mut self, node: &Node, depth: u8) -> usize {
        let Form::Call(call) = &node.form else { return 0 };
        let op = self.catalog.op(call.op);
        let starts_empty = op.params.is_empty();
        if op.callable.class.starts_with("java.") && !(starts_empty && op.callable.is_constructor()) {
            0
        } else if starts_empty {
            self.literals.pick(&[0, 1, 1, 2, 2, 3, 4, if depth == DEPTH { 9 } else { 0 }])
        } else if depth == DEPTH {
            self.literals.pick(&[0, 0, 0, 0, 0, 1, 1, 2, 3, 5])
        } else {
            self.literals.pick(&[0, 0, 0, 0, 0, 0, 1, 2])
        }
    }

    pub(super) fn add_step(&mut self, node: &mut Node, depth: u8) {
        let Some(ty) = self.catalog.type_of(node).filter(|_| matches!(node.form, Form::Call(_))) else { return };
        let mutators = self.catalog.mutators(ty);
        if mutators.is_empty() {
            return;
        }
        let repeated = node.steps.last().map(|step| step.op).filter(|_| self.literals.rng.bool());
        let op =
            repeated.or_else(|| (0..4).find_map(|_| Some(self.literals.pick(&mutators)).filter(|&op| self.dares(op))));
        node.steps.extend(op.map(|op| self.call(op, 1, depth.saturating_sub(2))));
    }

    /// A call with fresh arguments for all but the first `given` parameters.
    pub(super) fn call(&mut self, id: OpId, given: usize, depth: u8) -> Call {
        let op = self.catalog.op(id).clone();
        self.record_of(op.symbol).0 += 1;
        let is_jdk_maker = given == 0 && op.callable.class.starts_with("java.");
        let argument = |(index, &slot): (usize, &TypeId)| {
            let listed = if is_jdk_maker { self.list_of_items(slot, depth) } else { None };
            let may_be_null = !(is_jdk_maker || (index == 0 && self.catalog.api.needs_object(&op.callable)));
            listed.unwrap_or_else(|| self.value(slot, depth, may_be_null))
        };
        Call { op: id, args: op.params.iter().enumerate().skip(given).map(argument).collect() }
    }

    /// `Arrays.asList(…)` if a collection is wanted: a JDK collection gains nothing from being filled by a stranger one.
    fn list_of_items(&mut self, slot: TypeId, depth: u8) -> Option<Node> {
        let catalog = &mut *self.catalog;
        let op = (*self.as_list.entry(slot).or_insert_with(|| {
            let is_list = ["java.util.Collection", "java.util.List"].iter().any(|name| catalog.ty(slot).is_class(name));
            let makers = is_list.then(|| catalog.makers(slot))?;
            makers.all().find_map(|maker| match maker {
                Maker::Op(op) if &**catalog.op(*op).callable.name() == "asList" => Some(*op),
                _ => None,
            })
        }))?;
        Some(Node { may_be_null: false, ..Node::new(slot, Form::Call(self.call(op, 0, depth))) })
    }

    fn items(&mut self, element: TypeId, depth: u8) -> Vec<Node> {
        let is_flat = matches!(self.catalog.ty(element), Type::Prim(_));
        let length = match self.literals.rng.u32(..20) {
            _ if !is_flat && self.nodes_made > CROWDED => 0,
            _ if self.literals.is_tame && !self.literals.one_in(8) => self.usual_length,
            0..3 => 0,
            3..10 => self.usual_length,
            19 if is_flat || depth == DEPTH => self.literals.rng.usize(6..if is_flat { 40 } else { 20 }),
            _ => self.literals.rng.usize(1..5),
        };
        self.literals.recent.push(Literal::Int(length as i32));
        let mut items: Vec<_> = (0..length).map(|_| self.value(element, depth.min(DEPTH - 1), true)).collect();
        if is_flat && self.literals.one_in(5) {
            items.sort_by(|left, right| super::cost::magnitude(left).total_cmp(&super::cost::magnitude(right)));
        }
        items
    }

    /// A lambda that gives a constant, one of its parameters, or a simple function of them.
    fn lambda(&mut self, method: OpId) -> Form {
        let op = self.catalog.op(method).clone();
        let interface = op.params[0];
        let Some(result) = op.result else {
            return Form::Lambda { interface, body: Box::new(Node::new(interface, Form::Literal(Literal::Null))) };
        };
        let erased = op.callable.erased_params().to_vec();
        let locals: Vec<_> =
            (0..).zip(&erased).map(|(at, ty)| Node::new(self.catalog.type_id(ty), Form::Local(at))).collect();
        let echoed = (0..locals.len())
            .filter(|&at| op.params[at + 1] == result || self.catalog.ty(result).is_class("java.lang.Object"));
        let echoed: Vec<_> = echoed
            .filter(|&at| {
                op.callable.erased_result().is_some_and(|it| self.catalog.api.is_assignable(&erased[at], &it))
            })
            .collect();
        let functions = self.lambda_functions(method, result);
        let mut body = match self.literals.rng.u8(..4) {
            0 if !echoed.is_empty() => locals[self.literals.pick(&echoed)].clone(),
            1 | 2 if !functions.is_empty() => {
                let function = self.literals.pick(&functions);
                let mut call = self.call(function, 1, 0);
                call.args.insert(0, locals[0].clone());
                if let (Some(second), Some(last)) =
                    (locals.get(1).filter(|it| it.slot == locals[0].slot), call.args.get_mut(1))
                {
                    *last = second.clone();
                }
                Node::new(result, Form::Call(call))
            }
            _ => self.value(result, 1, true),
        };
        body.visit_mut(&mut |node| node.steps.clear());
        Form::Lambda { interface, body: Box::new(body) }
    }

    /// Static methods of the JDK that take the lambda's first parameter and give its result.
    fn lambda_functions(&mut self, method: OpId, result: TypeId) -> Vec<OpId> {
        let catalog = &mut *self.catalog;
        let find = || {
            let first = catalog.op(method).callable.erased_params().first().cloned();
            let entries: &[&str] = match (first, catalog.ty(result)) {
                (Some(Type::Prim(Primitive::Double)), Type::Prim(Primitive::Double)) => &[
                    "java.lang.Math.sin(double)",
                    "java.lang.Math.abs(double)",
                    "java.lang.Math.exp(double)",
                    "java.lang.Math.pow(double,double)",
                    "java.lang.Double.sum(double,double)",
                ],
                (Some(Type::Prim(Primitive::Int)), Type::Prim(Primitive::Int)) => {
                    &["java.lang.Integer.sum(int,int)", "java.lang.Math.max(int,int)"]
                }
                (Some(Type::Class { .. }), Type::Prim(Primitive::Boolean)) => {
                    &["java.util.Objects.equals(Object,Object)", "java.util.Objects.nonNull(Object)"]
                }
                (Some(Type::Class { .. }), ty)
                    if ty.is_class("java.lang.String") || ty.is_class("java.lang.Object") =>
                {
                    &["java.util.Objects.toString(Object)"]
                }
                (Some(Type::Class { .. }), ty)
                    if *ty == Type::Prim(Primitive::Int) || ty.is_class("java.lang.Integer") =>
                {
                    &["java.util.Objects.hashCode(Object)"]
                }
                _ => &[],
            };
            entries
                .iter()
                .filter_map(|entry| jdk::find(catalog.api, entry))
                .flat_map(|it| catalog.member_ops(&it))
                .collect()
        };
        self.lambda_bodies.entry(method).or_insert_with(find).clone()
    }
}
