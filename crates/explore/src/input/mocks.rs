//! What the project's tests made their Mockito mocks answer. Doubles of the same types learn it.
//!
//! A stub goes by its mock's type, not by the object, since `@InjectMocks` hands a mock over where no trace sees it.

use super::carve::{self, Moment};
use super::collaborators::{Doubling, doubling};
use super::forms::{Answer, Double, Failure, Stub};
use super::{Form, Generator, History, Node, OpId, TypeId};
use crate::odds;
use jvm::{Argument, Question, Trace, Traced, TracedCall};

/// Mocks that give mocks may form a circle.
const DEEPEST: u8 = 3;

/// Two times in a trace.
#[derive(Clone, Copy)]
pub struct Stubbing {
    /// The call on the mock that names the method.
    question: usize,
    /// The call that says what it gives or throws.
    reaction: usize,
}

/// Those of `when(mock.m()).thenReturn(x)` and `doReturn(x).when(mock).m()`, in the classic words or those of BDD.
pub fn stubbings(trace: &Trace) -> Vec<Stubbing> {
    let (mut found, mut latest, mut asked, mut prepared, mut awaited) = (Vec::new(), None, None, None, None);
    for (time, call) in trace.calls.iter().enumerate() {
        let is_mockitos = call.site.owner.starts_with("org.mockito.");
        match (is_mockitos, matches!(&*call.site.name, "when" | "given"), call.site.has_receiver) {
            (true, true, false) => asked = latest,
            (true, true, true) => awaited = prepared.take().zip(call.args.get(1).and_then(object)),
            (true, false, false) => prepared = Some(time),
            (true, false, true) => found.extend(asked.take().map(|question| Stubbing { question, reaction: time })),
            // What a trace makes up for an enum constant or a list comes between, and has no receiver or is the JDK's.
            (false, _, true) if !call.site.owner.starts_with("java.util.Map") => {
                latest = Some(time);
                let reaction = awaited.take_if(|(_, mock)| receiver(call) == Some(*mock));
                found.extend(reaction.map(|(reaction, _)| Stubbing { question: time, reaction }));
            }
            (false, ..) => {}
        }
    }
    found
}

fn object(value: &Traced) -> Option<usize> {
    if let Traced::Object(object) = value { Some(*object) } else { None }
}

fn receiver(call: &TracedCall) -> Option<usize> {
    call.args.first().and_then(object)
}

impl Generator<'_, '_> {
    /// Puts a double wherever a test had a mock at that moment, with the same stubs.
    pub(super) fn mock_as_tested(&mut self, node: &mut Node, moment: &Moment) {
        self.mock_below(node, moment, DEEPEST);
    }

    fn mock_below(&mut self, node: &mut Node, moment: &Moment, mut depth: u8) {
        let stubbings = self.stubbings_of(node.slot, moment);
        if !stubbings.is_empty() && depth > 0 && doubling(self.catalog, node.slot) != Doubling::Never {
            let mut stubs: Vec<Stub> = Vec::new();
            for stubbing in &stubbings {
                let Some(mut stub) = self.stub_like(node.slot, moment, *stubbing) else { continue };
                // The first serves for any key, so that the input still gets an answer once it is varied.
                if stubs.iter().all(|it| it.op != stub.op) {
                    stub.matchers.clear();
                }
                stubs.push(stub);
            }
            node.replace(Node::new(node.slot, Double { ty: node.slot, is_static: false, stubs }));
            depth -= 1;
        }
        if !matches!(node.form, Form::Lambda(_)) {
            node.each_child_mut(&mut |child| self.mock_below(child, moment, depth));
        }
    }

    /// Those of the mock of that type that was stubbed last. Each test has mocks of its own.
    fn stubbings_of(&self, ty: TypeId, (history, time): &Moment) -> Vec<Stubbing> {
        let question = |it: &Stubbing| &history.trace.calls[it.question];
        let is_of_type = |it: &&Stubbing| self.catalog.ty(ty).is_class(&question(it).site.owner);
        let earlier = history.stubbings.iter().filter(|it| it.question < *time).filter(is_of_type);
        let mock = earlier.clone().next_back().map(|it| receiver(question(it)));
        earlier.filter(|it| Some(receiver(question(it))) == mock).copied().collect()
    }

    /// Now and then, what some test's mock answered to that method.
    pub(super) fn tested_answer(&mut self, op: OpId) -> Option<Node> {
        let (histories, op) = (self.catalog.histories.clone()?, self.catalog.op(op).clone());
        let is_it = |history: &History, it: &Stubbing| {
            let site = &history.trace.calls[it.question].site;
            site.owner == op.callable.class && carve::is_named(&op.callable, site)
        };
        let all = histories.iter().flat_map(|history| history.stubbings.iter().map(move |it| (history, it)));
        let fitting = Vec::from_iter(all.filter(|(history, it)| is_it(history, it)));
        let (history, stubbing) = self.random.choice(fitting).filter(|_| self.random.one_in(odds::TESTS_ANSWER))?;
        let reaction = &history.trace.calls[stubbing.reaction];
        let value = given(reaction).filter(|_| reaction.site.name.ends_with("Return"))?;
        self.carved(value, &(history.clone(), stubbing.reaction), op.result?)
    }

    fn stub_like(&mut self, ty: TypeId, moment: &Moment, stubbing: Stubbing) -> Option<Stub> {
        let [asked, reaction] = [stubbing.question, stubbing.reaction].map(|time| &moment.0.trace.calls[time]);
        let class = self.catalog.ty(ty).class_name()?;
        let member = self.catalog.api.callables(class).iter().find(|it| carve::is_named(it, &asked.site))?.clone();
        let argument = |value: &Traced| match value {
            Traced::Class(class) => Argument::Class(class.type_name()),
            _ => Argument::Other,
        };
        let (_, id) = self.op_of(&Question {
            tag: Some(ty.number()),
            double: 0,
            class: member.class.to_string(),
            method: member.name().to_string(),
            params: member.erased_params().iter().map(java::Type::type_name).collect(),
            arguments: asked.args[1..].iter().map(argument).collect(),
            is_answered: false,
        })?;
        let op = self.catalog.op(id).clone();
        let matcher = |(value, &slot): (&Traced, &TypeId)| match value {
            Traced::Literal(literal) if *literal != spec::Literal::Null => Some(Node::new(slot, literal.clone())),
            _ => None,
        };
        let matchers = asked.args.iter().zip(&op.params).skip(1).map(matcher).collect();
        let value = given(reaction)?;
        if reaction.site.name.ends_with("Return") {
            let answer = Answer::Value(Box::new(self.carved(value, moment, op.result?)?));
            return Some(Stub { op: id, matchers, failure: None, answer });
        }
        let slot = self.catalog.type_id(match value {
            Traced::Object(thrown) => &moment.0.trace.objects[*thrown],
            Traced::Class(thrown) => thrown,
            _ => return None,
        });
        // The code may read the message of the very exception that the test made.
        let tested = self.carved(value, moment, slot).filter(|_| matches!(value, Traced::Object(_)));
        let exception = Some(tested.unwrap_or_else(|| self.value(slot, 2, false))).filter(|it| !it.is_null())?;
        let failure = Some(Failure { times: Failure::ALWAYS, exception: Box::new(exception) });
        let answer = if op.result.is_some() { self.stub(ty, id)?.answer } else { Answer::Nothing };
        Some(Stub { op: id, matchers, failure, answer })
    }

    fn carved(&mut self, value: &Traced, (history, time): &Moment, slot: TypeId) -> Option<Node> {
        let mut node = carve::tested_value(self.catalog, history, value, *time, slot)?;
        self.fill_holes(&mut node, 2);
        Some(node)
    }
}

/// The first thing that a reaction gives or throws.
fn given(reaction: &TracedCall) -> Option<&Traced> {
    match reaction.args.get(usize::from(reaction.site.has_receiver))? {
        Traced::Array { items, .. } if reaction.site.name.ends_with("Throw") => items.first(),
        value => Some(value),
    }
}
