//! A lambda that gives a constant, one of its parameters, or a simple function of them. It may throw.

use super::{CALL, Encoding, Form, ValueForm};
use crate::input::printer::{Java, Printer, Style};
use crate::input::scenario::STATEMENT;
use crate::input::{Catalog, Generator, Node, OpId, Shrinking, TypeId};
use java::{Primitive, Type};
use spec::Literal;

const TAG: u8 = 16;

/// Its body is made and replaced as a whole.
#[derive(Clone, Debug, PartialEq)]
pub struct Lambda {
    /// The one method of its interface.
    method: OpId,
    body: Box<Node>,
    failure: Option<Failure>,
}

/// The first calls of a lambda or a stub throw.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub times: u8,
    pub exception: Box<Node>,
}

impl Failure {
    pub const ALWAYS: u8 = u8::MAX;

    pub(super) fn cost(failure: Option<&Failure>) -> u64 {
        failure.map_or(0, |it| STATEMENT + if it.times == Failure::ALWAYS { 0 } else { it.times.into() })
    }

    pub(super) fn encode(failure: Option<&Failure>, out: &mut Encoding) {
        out.code.byte(failure.map_or(0, |it| it.times));
        failure.inspect(|it| out.node(&it.exception));
    }

    pub(super) fn simpler(failure: Option<&Failure>) -> impl Iterator<Item = Option<Failure>> {
        let fewer = |it: &Failure| {
            [None, Some(Failure::ALWAYS), Some(1)].map(|times| Some(Failure { times: times?, ..it.clone() }))
        };
        failure.map(fewer).into_iter().flatten()
    }
}

impl Lambda {
    pub fn fresh(generator: &mut Generator, method: OpId) -> Lambda {
        let op = generator.catalog.op(method).clone();
        let mut body = match op.result {
            Some(result) => body(generator, method, result),
            None => Node::new(op.params[0], Literal::Null),
        };
        body.visit_mut(&mut |node| node.steps.clear());
        let failure = generator.failure(op.callable.method().map_or(&[], |it| &it.throws));
        Lambda { method, body: Box::new(body), failure }
    }

    /// What stands after the arrow.
    fn block(&self, printer: &mut Printer, node: &Node, params: &[String]) -> String {
        let op = printer.catalog.op(self.method);
        let name = format!("{} {}", op.callable.name(), printer.id_of(node).wrapping_add(1));
        let is_noted = op.result.is_none() || params.is_empty();
        let mut start =
            if is_noted { printer.log_call(node, &name, params, op.result.is_some()) } else { String::new() };
        if let Some(Failure { times, exception }) = &self.failure {
            let exception = printer.node(exception).text;
            if *times == Failure::ALWAYS {
                return format!("{{ {start}throw {exception}; }}");
            }
            let attempts = printer.fresh_name("attempts");
            printer.run(format!("int[] {attempts} = {{0}};"));
            start += &format!("if ({attempts}[0]++ < {times}) throw {exception}; ");
        }
        let locals = params.iter().map(|name| Some(Java::primary(name.clone(), None))).collect();
        match op.result.map(|_| printer.with_locals(locals, |printer| printer.node(&self.body).text)) {
            Some(value) if start.is_empty() => value,
            Some(value) => format!("{{ {start}return {value}; }}"),
            None => format!("{{ {start}}}"),
        }
    }
}

fn body(generator: &mut Generator, method: OpId, result: TypeId) -> Node {
    let (op, catalog) = (generator.catalog.op(method).clone(), &mut *generator.catalog);
    let erased = op.callable.erased_params();
    let locals: Vec<_> = (0..).zip(erased).map(|(at, ty)| Node::new(catalog.type_id(ty), Form::Local(at))).collect();
    let may_echo = |&at: &usize| {
        (op.params[at + 1] == result || catalog.ty(result).is_class("java.lang.Object"))
            && op.callable.erased_result().is_some_and(|it| catalog.api.is_assignable(&erased[at], &it))
    };
    let echoed: Vec<_> = (0..locals.len()).filter(may_echo).collect();
    let functions = functions(catalog, method, result);
    match generator.random.u8(..4) {
        0 if !echoed.is_empty() => locals[generator.random.pick(&echoed)].clone(),
        1 | 2 if !functions.is_empty() => {
            let function = generator.random.pick(&functions);
            let mut call = generator.call(function, 1, 0);
            call.args.insert(0, locals[0].clone());
            if let (Some(second), Some(last)) =
                (locals.get(1).filter(|it| it.slot == locals[0].slot), call.args.get_mut(1))
            {
                *last = second.clone();
            }
            Node::new(result, call)
        }
        _ => generator.value(result, 1, true),
    }
}

/// Static methods of the JDK that take the lambda's first parameter and give its result.
fn functions(catalog: &mut Catalog, method: OpId, result: TypeId) -> Vec<OpId> {
    let first = catalog.op(method).callable.erased_params().first().cloned();
    let entries: &[&'static str] = match (first, catalog.ty(result)) {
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
        (Some(Type::Class { .. }), ty) if ty.is_class("java.lang.String") || ty.is_class("java.lang.Object") => {
            &["java.util.Objects.toString(Object)"]
        }
        (Some(Type::Class { .. }), ty) if *ty == Type::Prim(Primitive::Int) || ty.is_class("java.lang.Integer") => {
            &["java.util.Objects.hashCode(Object)"]
        }
        _ => &[],
    };
    entries.iter().filter_map(|entry| catalog.jdk_op(entry)).collect()
}

impl ValueForm for Lambda {
    fn type_of(&self, catalog: &Catalog, _: TypeId) -> Option<TypeId> {
        Some(catalog.op(self.method).params[0])
    }

    fn cost(&self, catalog: &Catalog, _: TypeId) -> u64 {
        CALL + self.body.cost(catalog) + Failure::cost(self.failure.as_ref())
    }

    fn encode(&self, out: &mut Encoding, id: u8) {
        out.code.byte(TAG).byte(id);
        out.ty(out.catalog.op(self.method).params[0]);
        Failure::encode(self.failure.as_ref(), out);
        out.node(&self.body);
    }

    fn print(&self, printer: &mut Printer, node: &Node) -> Java {
        let (catalog, op) = (printer.catalog, printer.catalog.op(self.method));
        let params: Vec<_> =
            ["x", "y", "z"].iter().cycle().take(op.params.len() - 1).map(|it| printer.fresh_name(it)).collect();
        let head = if let [only] = &params[..] { only.clone() } else { format!("({})", params.join(", ")) };
        let (text, ty) = (format!("{head} -> {}", self.block(printer, node, &params)), catalog.ty(op.params[0]));
        match printer.style != Style::Cast && node.may_be_null && catalog.ty(node.slot) == ty {
            true => Java { text, ty: None, is_primary: false },
            false => Java { text: format!("({}) {text}", printer.name(ty)), ty: Some(ty.clone()), is_primary: false },
        }
    }

    fn each_part<'n>(&'n self, visitor: &mut dyn FnMut(&'n Node)) {
        self.failure.iter().for_each(|failure| visitor(&failure.exception));
        // A double is made once, outside the lambda, and needs a number and stubs like any other.
        if matches!(self.body.form, Form::Double(_)) {
            visitor(&self.body);
        }
    }

    fn each_part_mut<'n>(&'n mut self, visitor: &mut dyn FnMut(&'n mut Node)) {
        self.failure.iter_mut().for_each(|failure| visitor(&mut failure.exception));
        if matches!(self.body.form, Form::Double(_)) {
            visitor(&mut self.body);
        }
    }

    fn simpler(&self, _: Shrinking) -> Vec<Form> {
        Failure::simpler(self.failure.as_ref()).map(|failure| Lambda { failure, ..self.clone() }.into()).collect()
    }

    fn fails(&self) -> bool {
        self.failure.is_some()
    }

    fn is_watched(&self) -> bool {
        true
    }
}
