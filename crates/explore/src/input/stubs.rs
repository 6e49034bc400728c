//! Learns what the code asks of doubles, and makes up answers that a real collaborator could give.

use super::forms::{Answer, Double, Failure, Stub};
use super::generator::DEPTH;
use super::generics::Use;
use super::{Catalog, Form, Generator, Node, OpId, Scenario, TypeId};
use crate::api::{Callable, Callee};
use crate::odds;
use java::{Method, Name, Primitive, Type};
use jvm::{Argument, Question};
use spec::Literal;
use std::sync::Arc;

/// Doubles that give doubles may form a circle.
pub(super) const MOST_STUBS: usize = 40;
const MOST_NODES: usize = 400;

const ECHOES: [&str; 8] = ["add", "create", "insert", "merge", "persist", "save", "store", "update"];
const LOOK_UPS: [&str; 4] = ["find", "lookup", "query", "select"];
const COUNTS: [&str; 8] =
    ["count", "size", "length", "executeUpdate", "getColumnCount", "getUpdateCount", "update", "delete"];

/// The methods that the doubles of one type were asked, with `None` for one whose result cannot be made.
pub(super) type Asked = Vec<(String, Option<OpId>)>;

impl Generator<'_, '_> {
    /// With a stub for each method that such doubles are known to be asked.
    pub(super) fn double(&mut self, ty: TypeId, is_static: bool) -> Double {
        let asked: Vec<_> = self.asked.get(&ty).into_iter().flatten().filter_map(|(_, op)| *op).collect();
        Double { ty, is_static, stubs: asked.into_iter().filter_map(|op| self.stub(ty, op)).collect() }
    }

    /// `None` where the mock's own way will do.
    pub(super) fn stub(&mut self, ty: TypeId, id: OpId) -> Option<Stub> {
        self.stubs_left = self.stubs_left.checked_sub(1)?;
        let op = self.catalog.op(id).clone();
        let (api, method) = (self.catalog.api, op.callable.method()?);
        let name = &*method.name;
        let first = op.params.get(usize::from(op.callable.has_receiver())).map(|&it| self.catalog.ty(it));
        let is_default = api.new.is_own(&method.owner) && !method.access.is_abstract() && method.is_virtual();
        let takes_task = first.is_some_and(|it| it.is_class("java.lang.Runnable"));
        let answer = match op.result.map(|result| (result, self.catalog.ty(result))) {
            _ if is_default && self.catalog.is_interface(ty) => Answer::Real,
            None if name == "execute" && takes_task => Answer::RunsArgument,
            // Not always, since a task may schedule itself again.
            _ if takes_task && name.starts_with("schedule") && self.random.bool() => Answer::RunsArgument,
            None => Answer::Nothing,
            Some((_, result)) if gives_back(self.catalog, name, first, result) => Answer::Argument,
            Some((_, result)) if op.callable.has_receiver() && is_fluent(self.catalog, ty, name, result) => {
                Answer::Itself
            }
            Some((_, Type::Prim(Primitive::Boolean))) if name == "next" || name.starts_with("hasMore") => {
                Answer::Rows(self.random.u8(..3))
            }
            Some((result, _)) => {
                Answer::Value(Box::new(self.tested_answer(id).unwrap_or_else(|| self.answer(result, name))))
            }
        };
        let failure = if answer == Answer::Real { None } else { self.failure(&method.throws) };
        let is_needed = answer != Answer::Nothing || failure.is_some() || !method.access.is_abstract();
        is_needed.then_some(Stub { op: id, matchers: Vec::new(), failure, answer })
    }

    fn answer(&mut self, slot: TypeId, method: &str) -> Node {
        let api = self.catalog.api;
        let ty = self.catalog.ty(slot).clone();
        let casts = self.clues.casts.iter().filter(|(name, _)| **name == *method && ty.is_class("java.lang.Object"));
        let casts = Vec::from_iter(casts.map(|(_, class)| Type::class(class.clone())).filter(|it| *it != ty));
        if let Some(cast) = self.random.choice(casts).filter(|_| !self.random.one_in(odds::UNCAST_ANSWER)) {
            let narrower = self.catalog.type_id(&cast);
            return Node { may_be_null: true, ..self.answer(narrower, method) };
        }
        let prim =
            if let Type::Prim(prim) = ty { Some(prim) } else { ty.class_name().and_then(|it| Primitive::unboxing(it)) };
        if let Some(prim @ (Primitive::Int | Primitive::Long)) =
            prim.filter(|_| COUNTS.iter().any(|it| method.starts_with(it)))
        {
            return Node::new(slot, super::literals::integral(prim, self.random.pick(&[0, 1, 1, 2, 3]))).required();
        }
        // What is looked up may be missing. A collection, an `Optional` or another collaborator is never null.
        let is_entity = ty.class_name().is_some_and(|it| api.new.is_own(it))
            && !super::collaborators::is_collaborator(self.catalog, slot);
        let may_be_null =
            ty.is_class("java.lang.String") || (is_entity && LOOK_UPS.iter().any(|it| method.starts_with(it)));
        if may_be_null && self.random.one_in(odds::NULL_ANSWER) {
            return Node::new(slot, Literal::Null);
        }
        let outer = (std::mem::replace(&mut self.literals.is_tame, true), std::mem::take(&mut self.nodes_made));
        let mut node = self.value(slot, DEPTH - 1, may_be_null);
        (self.literals.is_tame, self.nodes_made) = outer;
        node.visit_mut(&mut |part| {
            if let Form::Array(array) = &mut part.form {
                array.items.iter_mut().for_each(|item| item.may_be_null = false);
            }
        });
        node
    }

    /// Now and then, if the code has handlers: an exception that they catch and that the method may throw.
    pub(super) fn failure(&mut self, declared: &[Name]) -> Option<Failure> {
        let api = self.catalog.api;
        let caught =
            self.random.choice(&self.clues.caught).cloned().filter(|_| self.random.one_in(odds::CAUGHT_FAILURE))?;
        let may_be_thrown = |class: &str| {
            api.is_subclass(class, "java.lang.RuntimeException") || declared.iter().any(|it| api.is_subclass(class, it))
        };
        let is_broad = matches!(&*caught, "java.lang.Throwable" | "java.lang.Exception");
        let class = match self.random.choice(declared) {
            _ if !is_broad && may_be_thrown(&caught) => caught,
            Some(declared) if self.random.bool() => declared.clone(),
            _ => "java.lang.RuntimeException".into(),
        };
        let slot = self.catalog.type_id(&Type::class(class));
        let exception = Some(self.value(slot, 2, false)).filter(|it| !it.is_null())?;
        Some(Failure { times: self.random.pick(&[1, 1, 2, Failure::ALWAYS]), exception: Box::new(exception) })
    }

    /// Takes note of what was asked. Gives the scenario with stubs for what had none, if it lacked any.
    pub fn learn_questions(&mut self, scenario: &Scenario, questions: &[Question]) -> Option<Scenario> {
        let mut answered = None;
        for question in questions.iter().filter(|it| !it.is_answered) {
            let Some((ty, op)) = self.op_of(question) else {
                let class = spec::simple_name(&question.class);
                self.unanswerable.get_or_insert_with(|| format!("{class}.{}", question.method));
                continue;
            };
            if answered.is_none() {
                self.recall(scenario);
            }
            let Some(mut stub) = self.stub(ty, op) else { continue };
            let exact = matchers(self.catalog, scenario, op, question);
            let answered = answered.get_or_insert_with(|| scenario.bare());
            let nodes = answered.nodes();
            let is_asked = |&at: &usize| matches!(&nodes[at].form, Form::Double(double) if double.ty == ty);
            let asked = Vec::from_iter((0..nodes.len()).filter(is_asked).filter(|_| nodes.len() < MOST_NODES));
            // From the last, so that a stub moves no double that is still to come.
            for at in asked.into_iter().rev() {
                let Form::Double(double) = &mut answered.node_mut(at).form else { continue };
                // One that it has already was asked for another key, which needs an object of its own.
                if double.stubs.iter().any(|it| it.op == op) {
                    stub.matchers = exact.clone();
                }
                if !double.stubs.iter().any(|it| it.op == op && it.matchers == stub.matchers) {
                    double.stubs.push(stub.clone());
                }
            }
        }
        answered.filter(|it| *it != scenario.bare())
    }

    pub(super) fn op_of(&mut self, question: &Question) -> Option<(TypeId, OpId)> {
        let ty = self.catalog.type_numbered(question.tag?);
        let token =
            question.arguments.iter().find_map(|it| if let Argument::Class(name) = it { Some(name) } else { None });
        let key = format!("{}{:?}{token:?}", question.method, question.params);
        if let Some((_, known)) = self.asked.get(&ty).into_iter().flatten().find(|(known, _)| *known == key) {
            return Some((ty, (*known)?));
        }
        let op = draft(self.catalog, ty, question, token.map(String::as_str));
        self.asked.entry(ty).or_default().push((key, op));
        Some((ty, op?))
    }
}

/// The method may be one that only one version has. `token` is the class that it was given, which decides its result.
fn draft(catalog: &mut Catalog, ty: TypeId, question: &Question, token: Option<&str>) -> Option<OpId> {
    let (api, receiver) = (catalog.api, catalog.ty(ty).clone());
    let class = receiver.class_name()?;
    let is_it = |method: &&Arc<Method>| {
        *method.name == question.method
            && method.erased_params.iter().map(Type::type_name).eq(question.params.iter().cloned())
    };
    let mut method =
        [&api.new, &api.old].into_iter().find_map(|it| it.public_methods(class).iter().find(is_it).cloned())?;
    if let (Some(token), [variable]) = (token, &method.type_params[..]) {
        let returns = method
            .returns
            .as_ref()
            .map(|it| it.substitute(&|name| (*name == variable.name).then(|| Type::class(token))));
        method = Arc::new(Method { returns, ..Method::clone(&method) });
    }
    let callable = Callable { class: class.clone(), callee: Callee::Method(method) };
    let op = catalog.draft(&callable, Use { receiver: Some(&receiver), ..Use::default() })?;
    op.result.is_none_or(|result| api.is_nameable(catalog.ty(result))).then(|| catalog.add_op(op))
}

fn gives_back(catalog: &Catalog, name: &str, first: Option<&Type>, result: &Type) -> bool {
    let is_alike = |first: &Type| {
        first == result || (first.is_class("java.lang.Iterable") && catalog.api.is_assignable(result, first))
    };
    let is_object = result.class_name().is_some_and(|it| !it.starts_with("java.lang.") || it.ends_with("Iterable"));
    ECHOES.iter().any(|verb| name.starts_with(verb)) && is_object && first.is_some_and(is_alike)
}

fn is_fluent(catalog: &Catalog, ty: TypeId, name: &str, result: &Type) -> bool {
    let is_own_kind = !result.is_class("java.lang.Object") && catalog.api.is_assignable(catalog.ty(ty), result);
    is_own_kind && !name.starts_with("get") && !name.starts_with("find")
}

/// For each argument, a value that equals it, if the scenario can name one.
fn matchers(catalog: &Catalog, scenario: &Scenario, op: OpId, question: &Question) -> Vec<Option<Node>> {
    let op = catalog.op(op);
    let slots = op.params.iter().skip(op.callable.has_receiver().into());
    let matcher = |(argument, &slot): (&Argument, &TypeId)| match argument {
        Argument::Literal(literal) => Some(Node::new(slot, literal.clone())),
        Argument::Root(root) => scenario.args.get(usize::from(*root) - 1).map(Node::detached),
        Argument::Class(_) | Argument::Other => None,
    };
    question.arguments.iter().zip(slots).map(matcher).collect()
}

/// The scenario with the arguments spelt out in each stub that was asked with just one set of short literals.
pub fn with_exact_arguments(catalog: &Catalog, scenario: &Scenario, questions: &[Question]) -> Scenario {
    let is_short = |it: &Argument| match it {
        Argument::Literal(Literal::String(text)) => text.len() < 30,
        it => matches!(it, Argument::Literal(_)),
    };
    let mut exact = scenario.clone();
    exact.visit_mut(&mut |node| {
        let Form::Double(double) = &mut node.form else { return };
        for stub in double.stubs.iter_mut().filter(|it| it.matchers.is_empty()) {
            let is_its = |it: &&Question| {
                it.tag == Some(double.ty.number()) && *it.method == **catalog.op(stub.op).callable.name()
            };
            if let [only] = Vec::from_iter(questions.iter().filter(is_its))[..]
                && only.arguments.iter().all(is_short)
            {
                stub.matchers = matchers(catalog, scenario, stub.op, only);
            }
        }
    });
    exact
}
