//! Builds one version's graph from its code: calls, objects made, fields read and fields written.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::compare::Comparison;
use super::graph::{Distances, Graph, Node, Step};
use super::program::{Callee, ClassId, MethodId, Program};
use super::state::{self, Accesses, Write};
use super::targets::Targets;
use super::{initialiser, labels};
use crate::code::{CallKind, CallSite, Code, Literal, MemberRef, Op, SiteArgument, opcode};
use crate::flow::{Flow, Maker, Value};
use crate::signature::element_class;
use crate::{ClassPath, Constant, Field, Method, Name, hierarchy, jdk, signature};

pub(super) fn link(path: &ClassPath, program: &Program, comparison: &Comparison) -> (Graph, Distances) {
    let mut linker = Linker {
        path,
        program,
        comparison,
        targets: Targets::new(path, program, comparison),
        fields: FxHashMap::default(),
        accesses: Accesses::default(),
        changed: Vec::new(),
        statements: Vec::new(),
        mutated_params: FxHashMap::default(),
        passed: Vec::new(),
    };
    // With nothing changed, no edge could lead anywhere.
    if comparison.methods.iter().any(|status| status.is_changed) {
        program.methods().for_each(|id| linker.link_method(id));
    }
    linker.link_mutations_by_callees();
    linker.link_failing_initialisers();
    let changed_state = state::link_writes(&mut linker.targets.graph, &linker.changed, &linker.accesses);

    let Linker { targets: Targets { graph, .. }, changed, .. } = linker;
    let distances = Distances {
        to_changed_state: graph.distances(changed_state, |step| step.is_call() || step == Step::Read),
        by_calls: graph.distances(changed.iter().copied(), Step::is_call),
        by_direct_calls: graph.distances(changed.iter().copied(), |step| step == Step::Call),
        without_stores: graph
            .distances(changed.iter().copied(), |step| !matches!(step, Step::Store | Step::Initialise)),
        to_change: graph.distances(changed.iter().copied(), |_| true),
        changed: changed.into_iter().collect(),
    };
    (graph, distances)
}

struct Linker<'a> {
    path: &'a ClassPath,
    program: &'a Program,
    comparison: &'a Comparison,
    targets: Targets<'a>,
    /// By the address of the declaration.
    fields: FxHashMap<usize, Node>,
    accesses: Accesses,
    changed: Vec<Node>,
    statements: Vec<Statement>,
    /// The parameters whose content a method or a call may change, one bit each, with the receiver first.
    mutated_params: FxHashMap<Node, u32>,
    passed: Vec<Passed>,
}

struct Statement {
    node: Node,
    initialiser: MethodId,
    instructions: Range<usize>,
    is_changed: bool,
}

/// A value handed to a callee, which may turn out to change its content.
struct Passed {
    caller: Node,
    callee: Node,
    position: usize,
    params: u32,
    /// What the caller writes if it does.
    writes: Vec<Write>,
}

/// The code being linked: a method, or one statement of a static initialiser.
#[derive(Clone, Copy)]
struct Unit<'a> {
    node: Node,
    class: ClassId,
    method: &'a Method,
    code: &'a Code,
    flow: &'a Flow,
    is_changed: bool,
}

impl Linker<'_> {
    fn link(&mut self, from: Node, to: impl Into<Option<Node>>, step: Step) {
        if let Some(to) = to.into() {
            self.targets.graph.link(from, to, step);
        }
    }

    fn link_method(&mut self, id: MethodId) {
        let (node, method, status) = (Node::of(id), self.program.method(id), &self.comparison.methods[id]);
        self.changed.extend(status.is_changed.then_some(node));
        let Some(code) = self.program.code(id) else { return };
        let flow = &Flow::of(method, code);
        let unit = Unit { node, class: self.program.owner(id), method, code, flow, is_changed: status.is_changed };
        if !method.is_static_initialiser() {
            return self.link_unit(unit, 0..code.ops.len());
        }
        for instructions in initialiser::statements(code, flow) {
            let statement = self.targets.graph.add_node(Some(id));
            self.targets.graph.statements.insert(statement, instructions.clone());
            let is_changed = status.instructions.binary_search(&instructions.start).is_ok();
            self.changed.extend(is_changed.then_some(statement));
            self.link(node, statement, Step::Choice);
            self.link_unit(Unit { node: statement, is_changed, ..unit }, instructions.clone());
            self.statements.push(Statement { node: statement, initialiser: id, instructions, is_changed });
        }
    }

    fn link_unit(&mut self, unit: Unit, instructions: Range<usize>) {
        self.link(unit.node.writes(), unit.node, Step::Write);
        for index in instructions {
            let operands = unit.flow.operands(index);
            match &unit.code.ops[index] {
                // What a constructor reads of its own object, it has written itself.
                Op::Get { .. } if unit.method.is_constructor() && unit.is_receiver(operands.first()) => {}
                Op::Get { field, .. } => self.link_read(unit, field),
                Op::Put { field, .. } => {
                    let write = self.write(unit, field);
                    self.accesses.writes.extend(write);
                    *self.mutated_params.entry(unit.node).or_default() |= operands.first().map_or(0, |it| it.params);
                }
                Op::New(class) => {
                    let object = self.targets.of_object(class);
                    self.link(unit.node, object, Step::Make);
                }
                Op::Call { method, kind } => self.link_call(unit, method, *kind, operands),
                Op::Dynamic(site) => self.link_call_site(unit, site, operands),
                Op::Push(Literal(Constant::String(text))) => self.link_by_reflection(unit, text),
                op if op.is_array_store() => operands.iter().for_each(|array| self.mutate(unit, *array)),
                _ => {}
            }
        }
    }

    /// Code that looks methods up may mean one of its own class by that name.
    fn link_by_reflection(&mut self, unit: Unit, text: &[u16]) {
        let program = self.program;
        let looks_up =
            |callee: &Arc<MemberRef>| matches!(&*callee.name, "getDeclaredMethod" | "findStatic" | "findVirtual");
        let named = program
            .methods_of(unit.class)
            .filter(|&id| program.method(id).name.encode_utf16().eq(text.iter().copied()));
        for id in named.filter(|_| unit.code.ops.iter().filter_map(Op::callee).any(looks_up)) {
            self.link(unit.node, Node::of(id), Step::Call);
        }
    }

    fn link_call(&mut self, unit: Unit, method: &MemberRef, kind: CallKind, operands: &[Value]) {
        let callee = self.program.callee(method);
        if !jdk::is_platform(&method.owner) && !self.path.is_jdk(&method.owner) {
            let target = self.targets.of_call(method, kind);
            self.link_target(unit, target, kind, operands);
        } else if kind == CallKind::Virtual {
            let receiver = operands.first().and_then(|receiver| unit.type_of(*receiver));
            let target = self.virtual_call(unit, receiver, method.clone());
            self.link_target(unit, target, kind, operands);
        }
        match callee {
            None => self.link_foreign_call(unit, method, kind, operands),
            Some(Callee { method, id: None }) => self.link_foreign_call(unit, &(&**method).into(), kind, operands),
            Some(_) => {}
        }
    }

    fn link_target(&mut self, unit: Unit, target: Option<Node>, kind: CallKind, operands: &[Value]) {
        let Some(callee) = target else { return };
        self.link(unit.node, callee, Step::Call);
        let decides_writes = match kind {
            CallKind::Static => {
                let callee = self.targets.graph.method(callee).map(|id| self.program.method(id));
                unit.is_changed || callee.is_some_and(|callee| are_nestmates(&callee.owner, &unit.method.owner))
            }
            _ => operands.first().is_some_and(|receiver| unit.is_this(*receiver)),
        };
        if decides_writes {
            self.link(callee.writes(), unit.node.writes(), Step::Delegate);
        }
        for (position, value) in operands.iter().enumerate().take(32).filter(|(_, value)| !value.is_fresh()) {
            let writes = self.writes_into(unit, *value);
            self.passed.push(Passed { caller: unit.node, callee, position, params: value.params, writes });
        }
    }

    /// A call of a JDK type's method on a receiver of that static type, if it is known.
    fn virtual_call(&mut self, unit: Unit, receiver: Option<Name>, method: MemberRef) -> Option<Node> {
        match receiver {
            _ if jdk::is_value(&method.owner) => None,
            Some(owner) if self.program.class_id(&owner).is_some() => {
                self.targets.dispatch(MemberRef { owner, ..method })
            }
            Some(class) if jdk::is_value(&class) => None,
            // A collection passes these on to its elements.
            _ if hierarchy::is_of_object(&method.name, &method.descriptor) => {
                let holds_objects = !method.owner.starts_with("java.lang.StringB");
                let on_object = MemberRef { owner: "java.lang.Object".into(), ..method };
                holds_objects.then(|| self.targets.among_mentioned(unit.class, on_object)).flatten()
            }
            _ => self.targets.among_mentioned(unit.class, method),
        }
    }

    /// Code that is not analysed may still write into its arguments, and call their methods.
    fn link_foreign_call(&mut self, unit: Unit, method: &MemberRef, kind: CallKind, operands: &[Value]) {
        let written = jdk::written_operands(method, kind);
        for (_, value) in operands.iter().enumerate().take(32).filter(|(position, _)| written >> position & 1 != 0) {
            self.mutate(unit, *value);
        }
        if kind == CallKind::Special && !method.name.starts_with('<') {
            let inherited = self.path.resolve(&method.owner, &method.name, &method.descriptor);
            let target = inherited.and_then(|inherited| self.targets.inherited(unit.class, &inherited));
            self.link(unit.node, target, Step::Call);
        }
        let arguments = operands.iter().skip(usize::from(kind != CallKind::Static));
        for (param, value) in signature::param_descriptors(&method.descriptor).zip(arguments) {
            let Some(known_as) = element_class(param).filter(|class| !jdk::is_value(class)) else { continue };
            let actual = unit.type_of(*value);
            if matches!(&*known_as, "java.lang.Object" | "java.util.List" | "java.util.Collection") {
                jdk::called_on_objects(method)
                    .iter()
                    .for_each(|name| self.link_object_call(unit, actual.clone(), name));
            }
            for &class in actual.filter(|it| !jdk::is_platform(it)).map_or(&[][..], |it| self.program.subtypes(&it)) {
                let callbacks =
                    self.comparison.is_class_shared[class].then(|| self.targets.callbacks(class, &known_as));
                self.link(unit.node, callbacks.flatten(), Step::Call);
            }
        }
    }

    fn link_object_call(&mut self, unit: Unit, receiver: Option<Name>, name: &str) {
        let (owner, descriptor) = match name {
            "compareTo" => ("java.lang.Comparable", "(Ljava/lang/Object;)I"),
            "equals" => ("java.lang.Object", "(Ljava/lang/Object;)Z"),
            "hashCode" => ("java.lang.Object", "()I"),
            _ => ("java.lang.Object", "()Ljava/lang/String;"),
        };
        let method = MemberRef { owner: owner.into(), name: name.into(), descriptor: descriptor.into() };
        let target = self.virtual_call(unit, receiver, method);
        self.link(unit.node, target, Step::Call);
    }

    fn link_call_site(&mut self, unit: Unit, site: &CallSite, captured: &[Value]) {
        for (method, kind) in site.methods() {
            if &*method.name == "<init>" {
                let object = self.targets.of_object(&method.owner);
                self.link(unit.node, object, Step::Make);
                self.link_call(unit, method, kind, &[]);
            } else {
                self.link_call(unit, method, kind, captured);
            }
        }
        if site.is_concatenation() {
            for class in signature::param_descriptors(&site.descriptor).filter_map(element_class) {
                self.link_object_call(unit, Some(class), "toString");
            }
        }
        // A record's `equals`, `hashCode` and `toString` name its components here.
        for argument in &site.arguments {
            let SiteArgument::Field(component) = argument else { continue };
            let fields = &self.program.class(unit.class).fields;
            let field = fields.iter().find(|it| it.name == component.name).map(|it| self.field_node(it));
            self.link(unit.node, field, Step::Read);
            if let Some(class) = element_class(&component.descriptor) {
                self.link_object_call(unit, Some(class), &site.name);
            }
        }
    }

    /// The unit writes into the array, collection or object.
    fn mutate(&mut self, unit: Unit, value: Value) {
        if !value.is_fresh() {
            *self.mutated_params.entry(unit.node).or_default() |= value.params;
            let writes = self.writes_into(unit, value);
            self.accesses.writes.extend(writes);
        }
    }

    fn link_mutations_by_callees(&mut self) {
        let mutated = &mut self.mutated_params;
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            let mut inherit = |caller: Node, callee: Node, params: &dyn Fn(u32) -> u32| {
                let added = mutated.get(&callee).map_or(0, |&of_callee| params(of_callee));
                if added != 0 {
                    let known = mutated.entry(caller).or_default();
                    has_grown |= std::mem::replace(known, *known | added) & added != added;
                }
            };
            for &(call, target) in &self.targets.dispatches {
                inherit(call, target, &|params| params);
            }
            for it in &self.passed {
                inherit(it.caller, it.callee, &|params| if params >> it.position & 1 != 0 { it.params } else { 0 });
            }
        }
        for passed in std::mem::take(&mut self.passed) {
            if self.mutated_params.get(&passed.callee).is_some_and(|params| params >> passed.position & 1 != 0) {
                self.accesses.writes.extend(passed.writes);
            }
        }
    }

    /// A class is unusable once its initialiser throws, so a statement that may newly do so affects all of it.
    fn link_failing_initialisers(&mut self) {
        let program = self.program;
        let throws_anew = |&id: &MethodId| {
            let status = &self.comparison.methods[id];
            let is_throw = |&index: &usize| program.code(id).is_some_and(|code| code.ops[index].is(opcode::ATHROW));
            status.instructions.iter().any(is_throw)
        };
        let to_throw = self.targets.graph.distances(program.methods().filter(throws_anew).map(Node::of), Step::is_call);
        let mut initialisations = FxHashMap::default();
        for Statement { node, initialiser, instructions, is_changed } in std::mem::take(&mut self.statements) {
            let ops = program.code(initialiser).map_or(&[][..], |code| &code.ops[instructions]);
            if to_throw[node.index()].is_some() || is_changed && initialiser::may_fail(program, ops) {
                let class = program.owner(initialiser);
                let initialisation =
                    *initialisations.entry(class).or_insert_with(|| self.link_members_to_new_node(class));
                self.link(initialisation, node, Step::Write);
            }
        }
    }

    fn link_members_to_new_node(&mut self, class: ClassId) -> Node {
        let node = self.targets.graph.add_node(None);
        for method in self.program.methods_of(class) {
            self.link(Node::of(method), node, Step::Initialise);
        }
        for field in self.program.class(class).fields.iter().filter(|field| field.access.is_static()) {
            let field = self.field_node(field);
            self.link(field, node, Step::Initialise);
        }
        node
    }

    /// Writing into a value counts as writing the fields that hold it.
    fn writes_into(&mut self, unit: Unit, value: Value) -> Vec<Write> {
        let program = self.program;
        let fields =
            unit.flow.sources(value).map(|source| &unit.code.ops[source]).filter_map(|op| {
                op.field().or_else(|| program.code(program.callee(op.callee()?)?.id?)?.returned_field())
            });
        fields.filter(|field| !is_outer_instance(field)).filter_map(|field| self.write(unit, field)).collect()
    }

    fn write(&mut self, unit: Unit, reference: &MemberRef) -> Option<Write> {
        let field = self.program.field(reference)?;
        let (is_static, is_inside) = (field.access.is_static(), self.is_inside(unit, field));
        Some(Write { field: self.field_node(field), writer: unit.node, is_static, is_inside })
    }

    fn link_read(&mut self, unit: Unit, reference: &MemberRef) {
        // A switch map is compared as part of each switch that uses it.
        let Some(field) = self.program.field(reference).filter(|it| !labels::is_switch_map(&it.name)) else { return };
        let node = self.field_node(field);
        self.link(unit.node, node, Step::Read);
        if self.is_inside(unit, field) {
            self.accesses.inside_readers.entry(node).or_default().push(unit.node);
        }
    }

    fn field_node(&mut self, field: &Arc<Field>) -> Node {
        *self.fields.entry(Arc::as_ptr(field).addr()).or_insert_with(|| self.targets.graph.add_node(None))
    }

    fn is_inside(&self, unit: Unit, field: &Field) -> bool {
        are_nestmates(&unit.method.owner, &field.owner) || self.program.supertypes(unit.class).contains(&field.owner)
    }
}

impl Unit<'_> {
    fn is_receiver(&self, value: Option<&Value>) -> bool {
        !self.method.access.is_static() && value.is_some_and(|value| value.maker == Maker::Param(0))
    }

    /// The receiver of the method, or an instance that encloses it.
    fn is_this(&self, value: Value) -> bool {
        match value.maker {
            Maker::Instruction(index) => {
                self.code.ops[usize::from(index)].field().is_some_and(|it| is_outer_instance(it))
            }
            _ => self.is_receiver(Some(&value)),
        }
    }

    fn type_of(&self, value: Value) -> Option<Name> {
        value.class(self.method, self.code)
    }
}

fn are_nestmates(a: &str, b: &str) -> bool {
    a.split('$').next() == b.split('$').next()
}

fn is_outer_instance(field: &MemberRef) -> bool {
    field.name.starts_with("this$")
}
