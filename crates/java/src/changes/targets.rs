//! Which analysed methods a call may run. Calls with the same answer share one junction in the graph.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::compare::Comparison;
use super::graph::{Graph, Node, Step};
use super::program::{ClassId, MethodId, Program, address};
use crate::code::{CallKind, CallSite, MemberRef, Op};
use crate::{ClassPath, Method, Name, Type, hierarchy, jdk, signature};

pub(super) struct Targets<'a> {
    path: &'a ClassPath,
    program: &'a Program,
    comparison: &'a Comparison,
    pub graph: Graph,
    junctions: FxHashMap<Junction, Option<Node>>,
    /// By the address of the reference.
    calls: FxHashMap<(usize, CallKind), Option<Node>>,
    /// By the name of the method that they implement: the interface, and the lambda's body.
    lambdas: FxHashMap<&'a str, Vec<(String, MethodId)>>,
    /// Classes made by a static initialiser: a caller may get their objects from a field, without any call.
    singletons: FxHashSet<ClassId>,
    mentions: FxHashMap<ClassId, Arc<[ClassId]>>,
    /// Each virtual call with one of the methods that it may run, whose parameters line up with its operands.
    pub dispatches: Vec<(Node, Node)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Junction {
    Dispatch(MemberRef),
    Mentioned(ClassId, MemberRef),
    Callbacks(ClassId, Name),
    Object(ClassId),
}

impl<'a> Targets<'a> {
    pub fn new(path: &'a ClassPath, program: &'a Program, comparison: &'a Comparison) -> Targets<'a> {
        let mut targets = Targets {
            path,
            program,
            comparison,
            graph: Graph::new(program.methods().len()),
            junctions: FxHashMap::default(),
            calls: FxHashMap::default(),
            lambdas: FxHashMap::default(),
            singletons: FxHashSet::default(),
            mentions: FxHashMap::default(),
            dispatches: Vec::new(),
        };
        for id in program.methods() {
            for op in program.code(id).into_iter().flat_map(|code| &code.ops) {
                match op {
                    Op::Dynamic(site) if site.is_lambda() => targets.add_lambda(site),
                    Op::New(class) if program.method(id).is_static_initialiser() => {
                        targets.singletons.extend(program.class_id(class));
                    }
                    _ => {}
                }
            }
        }
        targets
    }

    fn add_lambda(&mut self, site: &'a CallSite) {
        let program = self.program;
        let interface = signature::class_in(signature::return_descriptor(&site.descriptor));
        let body = site.methods().find_map(|(method, _)| program.callee(method)?.id);
        let Some((interface, body)) = interface.zip(body) else { return };
        if let Some(implemented) = self.path.functional_method(&interface).and_then(|method| program.find(&method)) {
            self.graph.link(Node::of(implemented), Node::of(body), Step::Make);
        }
        if self.comparison.methods[body].counterpart.is_some() {
            self.lambdas.entry(&site.name).or_default().push((interface, body));
        }
    }

    /// For a call whose owner is not the JDK's.
    pub fn of_call(&mut self, method: &MemberRef, kind: CallKind) -> Option<Node> {
        if let Some(&known) = self.calls.get(&(address(method), kind)) {
            return known;
        }
        let callee = self.program.callee(method);
        let target = match kind {
            CallKind::Virtual if callee.is_none_or(|it| it.method.is_virtual()) => self.dispatch(method.clone()),
            _ => callee.and_then(|it| it.id).map(Node::of),
        };
        self.calls.insert((address(method), kind), target);
        target
    }

    /// A virtual call on the owner or any subtype. Two kinds of class are followed from where they are made
    /// instead: one that only this version has, and a local one behind a public interface, which would
    /// otherwise tie every user of that interface to the one method that makes it.
    pub fn dispatch(&mut self, method: MemberRef) -> Option<Node> {
        let MemberRef { owner, name, descriptor } = &method.clone();
        self.junction(Junction::Dispatch(method), |this| {
            let program = this.program;
            let mut targets = Vec::new();
            let is_public_interface = |id| program.is_accessible(id) && program.class(id).access.is_interface();
            let skips_local = program.class_id(owner).is_some_and(is_public_interface);
            for &class in program.subtypes(owner) {
                let is_skipped = skips_local && program.is_local(class) && !this.singletons.contains(&class);
                if this.comparison.is_class_shared[class] && !is_skipped || program.class(class).name == *owner {
                    targets.extend(this.selected(class, name, descriptor));
                }
            }
            let lambdas = this.lambdas.get(&**name).into_iter().flatten();
            targets.extend(lambdas.filter(|it| this.path.is_subclass(&it.0, owner)).map(|it| Node::of(it.1)));
            targets
        })
    }

    /// A virtual call on a JDK type. Any `Iterator` could be behind it, so only the classes that the caller
    /// mentions are considered.
    pub fn among_mentioned(&mut self, caller: ClassId, method: MemberRef) -> Option<Node> {
        let MemberRef { owner, name, descriptor } = &method.clone();
        self.junction(Junction::Mentioned(caller, method), |this| {
            let (mentioned, program) = (this.mentioned_by(caller), this.program);
            let fitting = mentioned.iter().filter(|&&class| program.supertypes(class).contains(owner));
            fitting.filter_map(|&class| this.selected(class, name, descriptor)).collect()
        })
    }

    /// What foreign code may call on an object of the class that it knows as `known_as`.
    pub fn callbacks(&mut self, class: ClassId, known_as: &Name) -> Option<Node> {
        self.junction(Junction::Callbacks(class, known_as.clone()), |this| {
            let (mut targets, mut views, mut next) = (Vec::new(), vec![known_as.clone()], 0);
            while let Some(order) = views.get(next).map(|view| this.path.lookup_order(view)) {
                next += 1;
                let declared = order.iter().filter(|it| it.superclass.is_some()).flat_map(|it| &it.methods);
                let open = declared.filter(|it| it.is_virtual() && !hierarchy::is_of_object(&it.name, &it.descriptor));
                for method in open.filter_map(|it| this.program.select(class, &it.name, &it.descriptor)) {
                    match this.with_code(method) {
                        Some(target) => targets.push(target),
                        // A `Collection` is asked for its iterator, and `AbstractList`'s goes on to call `get`.
                        None if may_call_overrides(method) && !views.contains(&method.owner) => {
                            views.push(method.owner.clone());
                        }
                        None => {}
                    }
                }
            }
            targets
        })
    }

    /// What callers can run on a new object of that class, if they could not call it through the class itself.
    pub fn of_object(&mut self, class: &str) -> Option<Node> {
        let class = self.program.class_id(class)?;
        let is_shared = self.comparison.is_class_shared[class];
        if is_shared && self.program.is_accessible(class) {
            return None;
        }
        self.junction(Junction::Object(class), |this| {
            let overriding = this.program.overriding(class, |sup| !is_shared || this.path.is_accessible(&sup.name));
            overriding.into_iter().map(Node::of).collect()
        })
    }

    fn selected(&mut self, class: ClassId, name: &str, descriptor: &str) -> Option<Node> {
        let method = self.program.select(class, name, descriptor).filter(|it| !it.access.is_abstract())?;
        self.with_code(method).or_else(|| self.inherited(class, method))
    }

    /// An inherited method whose code is not analysed may call the class's overrides: `AbstractList` calls `get`.
    pub fn inherited(&mut self, class: ClassId, method: &Method) -> Option<Node> {
        if may_call_overrides(method) { self.callbacks(class, &method.owner) } else { None }
    }

    fn with_code(&self, method: &Method) -> Option<Node> {
        self.program.find(method).filter(|&id| self.program.code(id).is_some()).map(Node::of)
    }

    fn junction(&mut self, key: Junction, targets: impl FnOnce(&mut Self) -> Vec<Node>) -> Option<Node> {
        if let Some(&known) = self.junctions.get(&key) {
            return known;
        }
        let targets = targets(self);
        let junction = (!targets.is_empty()).then(|| self.graph.add_node(None));
        for (junction, target) in junction.into_iter().cycle().zip(targets) {
            self.graph.link(junction, target, Step::Choice);
            if matches!(key, Junction::Dispatch(_)) && self.graph.method(target).is_some() {
                self.graph.link(target.writes(), junction.writes(), Step::Write);
                self.dispatches.push((junction, target));
            }
        }
        self.junctions.insert(key, junction);
        junction
    }

    /// The class itself, and the shared classes that its code or the types of its members name.
    fn mentioned_by(&mut self, class: ClassId) -> Arc<[ClassId]> {
        let (program, comparison) = (self.program, self.comparison);
        let find = || {
            let ops = program.methods_of(class).filter_map(|id| program.code(id)).flat_map(|code| &code.ops);
            let mut names: Vec<&Name> = ops.filter_map(Op::class).collect();
            let params = program.class(class).methods.iter().flat_map(|method| &method.params);
            let fields = program.class(class).fields.iter().map(|field| &field.ty);
            fields.chain(params).for_each(|ty| add_classes(ty, &mut names));
            let ids = names.into_iter().filter_map(|name| program.class_id(name));
            let mut ids: Vec<ClassId> = ids.filter(|&id| comparison.is_class_shared[id]).chain([class]).collect();
            ids.sort_unstable();
            ids.dedup();
            ids.into()
        };
        self.mentions.entry(class).or_insert_with(find).clone()
    }
}

fn may_call_overrides(foreign: &Method) -> bool {
    let is_self_contained = &*foreign.owner == "java.lang.Object" || jdk::is_value(&foreign.owner);
    !is_self_contained && !foreign.access.is_final() && !foreign.access.is_abstract()
}

fn add_classes<'a>(ty: &'a Type, names: &mut Vec<&'a Name>) {
    match ty {
        Type::Class { name, args } => {
            names.push(name);
            args.iter().for_each(|arg| add_classes(arg, names));
        }
        Type::Array(inner) | Type::Extends(inner) | Type::Super(inner) => add_classes(inner, names),
        Type::Prim(_) | Type::Var(_) => {}
    }
}
