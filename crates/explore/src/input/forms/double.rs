//! A made-up collaborator, which a witness writes as a Mockito mock. `stubs` makes up its answers.

use super::{Encoding, Failure, Form, ValueForm};
use crate::input::collaborators::{Doubling, doubling};
use crate::input::printer::{Java, Printer, Style, quoted};
use crate::input::scenario::STATEMENT;
use crate::input::shrink::shorter;
use crate::input::sources::Source;
use crate::input::{Catalog, Generator, Node, OpId, Shrinking, TypeId};
use crate::odds;
use java::Type;
use spec::Literal;

const TAG: u8 = 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Double {
    pub ty: TypeId,
    /// It answers for the static methods of the class, and is no value.
    pub is_static: bool,
    /// As in Mockito, the last that matches a call answers it.
    pub stubs: Vec<Stub>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stub {
    pub op: OpId,
    /// Empty, or for each argument what it must equal, if anything.
    pub matchers: Vec<Option<Node>>,
    pub failure: Option<Failure>,
    pub answer: Answer,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Nothing,
    Value(Box<Node>),
    /// True so many times, and then false, as a cursor does.
    Rows(u8),
    /// Its first argument, as `save` does.
    Argument,
    Itself,
    RunsArgument,
    /// The interface's own default method runs.
    Real,
}

pub const SOURCE: Source = Source {
    weight: |catalog, clues, slot| match doubling(catalog, slot) {
        Doubling::LastResort if !clues.lacks_real_objects => 0,
        Doubling::LastResort if catalog.is_interface(slot) => 100,
        Doubling::LastResort => 30 * u32::from(!clues.caught.is_empty()),
        Doubling::Never => 0,
        Doubling::Seldom => 15,
        Doubling::Often | Doubling::Always => 100,
    },
    make: |generator, slot, _| Some(Node::new(slot, generator.double(slot, false))),
};

impl Stub {
    fn encode(&self, out: &mut Encoding) {
        out.code.symbol(out.catalog.op(self.op).symbol).byte(self.matchers.len() as u8);
        for matcher in &self.matchers {
            out.code.flag(matcher.is_some());
            matcher.iter().for_each(|node| out.node(node));
        }
        Failure::encode(self.failure.as_ref(), out);
        match &self.answer {
            Answer::Nothing => out.code.byte(0).list(0),
            Answer::Value(value) => {
                out.code.byte(0).list(1);
                out.node(value);
            }
            Answer::Rows(rows) => {
                out.code.byte(0).list(usize::from(*rows) + 1);
                (0..=*rows).for_each(|row| out.code.literal(&Literal::Bool(row < *rows)));
            }
            Answer::Argument => out.code.byte(1).list(0),
            Answer::Itself => out.code.byte(2).list(0),
            Answer::RunsArgument => out.code.byte(3).list(0),
            Answer::Real => out.code.byte(4).list(0),
        }
    }

    fn is_in_both(&self, catalog: &Catalog) -> bool {
        let callable = &catalog.op(self.op).callable;
        catalog.api.callables(&callable.class).iter().any(|it| it.matches(callable))
    }

    fn arguments(&self, printer: &mut Printer) -> String {
        let catalog = printer.catalog;
        let (op, mockito) = (catalog.op(self.op), printer.mockito());
        let has_rival =
            catalog.api.callables(&op.callable.class).iter().filter(|it| it.name() == op.callable.name()).count() > 1;
        // Null needs a matcher for its cast, and Mockito takes matchers for all arguments or for none.
        let is_plain = |it: &Option<Node>| it.as_ref().is_some_and(|node| !node.is_null());
        let are_all_given = !self.matchers.is_empty() && self.matchers.iter().all(is_plain);
        let slots = op.params.iter().skip(op.callable.has_receiver().into());
        let mut texts = Vec::new();
        for (at, &slot) in slots.enumerate() {
            let (ty, given) = (catalog.ty(slot), self.matchers.get(at).and_then(Option::as_ref));
            let cast = if has_rival || printer.style == Style::Cast {
                format!("({}) ", printer.name(ty))
            } else {
                String::new()
            };
            texts.push(match (given.map(|it| printer.node(it)), ty) {
                (Some(value), _) if are_all_given => value.text,
                (Some(value), _) => format!("{mockito}eq({cast}{})", value.as_operand()),
                (None, Type::Prim(_)) => any(printer, ty),
                (None, Type::Array(_)) => format!("{mockito}any({}.class)", printer.name(ty)),
                (None, _) => cast + &any(printer, ty),
            });
        }
        texts.join(", ")
    }

    /// Each reaction as the end of a method's name, such as `Return`, and its arguments.
    fn reactions(&self, printer: &mut Printer, value: Option<&Java>, mock: &str) -> Vec<(&'static str, String)> {
        let mut reactions = Vec::new();
        if let Some(Failure { times, exception }) = &self.failure {
            let exception = printer.node(exception).text;
            let count = if *times == Failure::ALWAYS { 1 } else { usize::from(*times) };
            reactions.push(("Throw", vec![exception; count].join(", ")));
            if *times == Failure::ALWAYS {
                return reactions;
            }
        }
        let call = printer.fresh_name("call");
        reactions.push(match &self.answer {
            Answer::Nothing => ("Nothing", String::new()),
            Answer::Value(_) => ("Return", value.map_or("null".into(), |it| it.text.clone())),
            Answer::Rows(rows) => ("Return", "true, ".repeat(usize::from(*rows)) + "false"),
            Answer::Argument => ("Answer", format!("{call} -> {call}.getArgument(0)")),
            Answer::Itself => ("Return", mock.into()),
            Answer::RunsArgument => {
                ("Answer", format!("{call} -> {{ ((Runnable) {call}.getArgument(0)).run(); return null; }}"))
            }
            Answer::Real => ("CallRealMethod", String::new()),
        });
        printer.release_name(&call);
        reactions
    }

    /// For a method that only one version has, which no witness can name: a case in the mock's default answer.
    fn by_name(&self, catalog: &Catalog, value: Option<&Java>, call: &str) -> String {
        let answer = match &self.answer {
            Answer::Value(_) => value.map_or("null".into(), |it| it.text.clone()),
            Answer::Argument => format!("{call}.getArgument(0)"),
            Answer::Itself => format!("{call}.getMock()"),
            Answer::Real => format!("{call}.callRealMethod()"),
            Answer::Rows(_) => "false".into(),
            Answer::Nothing | Answer::RunsArgument => "null".into(),
        };
        format!(
            "{call}.getMethod().getName().equals({}) ? (Object) {answer} : ",
            quoted(catalog.op(self.op).callable.name())
        )
    }
}

/// Mockito's matcher for any value of the type.
pub fn any(printer: &mut Printer, ty: &Type) -> String {
    let keyword = if let Type::Prim(prim) = ty { prim.keyword() } else { "" };
    let (initial, rest) = keyword.split_at(keyword.len().min(1));
    format!("{}any{}{rest}()", printer.mockito(), initial.to_uppercase())
}

impl Double {
    fn print_stub(&self, printer: &mut Printer, stub: &Stub, value: Option<&Java>, mock: &str) {
        let (catalog, mockito) = (printer.catalog, printer.mockito());
        let call = format!("{}({})", catalog.op(stub.op).callable.name(), stub.arguments(printer));
        let reactions = stub.reactions(printer, value, mock);
        let chain = |start: &str| {
            String::from_iter(reactions.iter().map(|(name, arguments)| format!(".{start}{name}({arguments})")))
        };
        // `when` calls the mock, which an earlier stub may answer, and needs the types to be just right.
        let is_only = self.stubs.iter().filter(|it| it.op == stub.op).count() == 1;
        let statement = match catalog.op(stub.op).result {
            _ if self.is_static => {
                let chain = chain("then").replace(".thenNothing()", ".then(nothing -> null)");
                format!("{mock}.when(() -> {}.{call}){chain};", printer.name_of(self.ty))
            }
            Some(_) if is_only && printer.style != Style::Cast => {
                format!("{mockito}when({mock}.{call}){};", chain("then"))
            }
            _ => format!("{mockito}{}.when({mock}).{call};", &chain("do")[1..]),
        };
        printer.run(statement);
    }
}

impl ValueForm for Double {
    fn type_of(&self, _: &Catalog, _: TypeId) -> Option<TypeId> {
        Some(self.ty)
    }

    fn cost(&self, _: &Catalog, _: TypeId) -> u64 {
        let cost = |stub: &Stub| {
            STATEMENT
                + Failure::cost(stub.failure.as_ref())
                + if let Answer::Rows(rows) = stub.answer { rows.into() } else { 0 }
        };
        2 * STATEMENT + self.stubs.iter().map(cost).sum::<u64>()
    }

    fn encode(&self, out: &mut Encoding, id: u8) {
        out.code.byte(TAG).byte(id).int(self.ty.number() as i32);
        out.ty(self.ty);
        out.code.flag(self.is_static).list(self.stubs.len());
        self.stubs.iter().for_each(|stub| stub.encode(out));
    }

    fn print(&self, printer: &mut Printer, node: &Node) -> Java {
        let (catalog, mockito, class) = (printer.catalog, printer.mockito(), printer.name_of(self.ty));
        let id = printer.id_of(node);
        let mut value = |(at, stub): (usize, &Stub)| match &stub.answer {
            Answer::Value(value) => Some(printer.answer(value, (id, at))),
            _ => None,
        };
        let values: Vec<_> = self.stubs.iter().enumerate().map(&mut value).collect();
        let (common, one_sided): (Vec<_>, Vec<_>) =
            self.stubs.iter().zip(&values).partition(|(it, _)| it.is_in_both(catalog));
        let name = printer.name_for(catalog.ty(self.ty));
        if self.is_static {
            printer.open(format!("var {name} = {mockito}mockStatic({class}.class);"), format!("{name}.close();"));
        } else if one_sided.is_empty() {
            printer.plumb(format!("{class} {name} = {mockito}mock({class}.class);"));
        } else {
            let call = printer.fresh_name("call");
            let cases =
                String::from_iter(one_sided.iter().map(|(stub, value)| stub.by_name(catalog, value.as_ref(), &call)));
            let answer = format!("{call} -> {cases}{mockito}RETURNS_DEFAULTS.answer({call})");
            printer.run(format!("{class} {name} = {mockito}mock({class}.class, {answer});"));
        }
        common.into_iter().for_each(|(stub, value)| self.print_stub(printer, stub, value.as_ref(), &name));
        printer.watch(node, if self.is_static { format!("{class}.class") } else { name })
    }

    fn each_part<'n>(&'n self, visitor: &mut dyn FnMut(&'n Node)) {
        for stub in &self.stubs {
            stub.matchers.iter().flatten().for_each(&mut *visitor);
            stub.failure.iter().for_each(|failure| visitor(&failure.exception));
            if let Answer::Value(value) = &stub.answer {
                visitor(value);
            }
        }
    }

    fn each_part_mut<'n>(&'n mut self, visitor: &mut dyn FnMut(&'n mut Node)) {
        for stub in &mut self.stubs {
            stub.matchers.iter_mut().flatten().for_each(&mut *visitor);
            stub.failure.iter_mut().for_each(|failure| visitor(&mut failure.exception));
            if let Answer::Value(value) = &mut stub.answer {
                visitor(value);
            }
        }
    }

    fn vary(&mut self, generator: &mut Generator, _: bool) -> bool {
        let Some(at) = generator.random.choice(0..self.stubs.len()).filter(|_| generator.random.one_in(odds::NEW_STUB))
        else {
            return false;
        };
        let Stub { op, matchers, .. } = self.stubs.remove(at);
        self.stubs.splice(at..at, generator.stub(self.ty, op).map(|stub| Stub { matchers, ..stub }));
        true
    }

    fn simpler(&self, _: Shrinking) -> Vec<Form> {
        let mut lists = shorter(&self.stubs);
        for (at, stub) in self.stubs.iter().enumerate() {
            let rows =
                matches!(stub.answer, Answer::Rows(2..)).then(|| Stub { answer: Answer::Rows(1), ..stub.clone() });
            let failures = Failure::simpler(stub.failure.as_ref()).map(|failure| Stub { failure, ..stub.clone() });
            lists.extend(failures.chain(rows).map(|stub| [&self.stubs[..at], &[stub], &self.stubs[at + 1..]].concat()));
        }
        lists.into_iter().map(|stubs| Double { ty: self.ty, is_static: self.is_static, stubs }.into()).collect()
    }

    fn fails(&self) -> bool {
        self.stubs.iter().any(|stub| stub.failure.is_some())
    }

    fn is_watched(&self) -> bool {
        true
    }
}
