//! A call of a constructor or a method, or the reading or setting of a field.

use super::array::Array;
use super::{CALL, Encoding, Form, ValueForm, defaults};
use crate::api::{Callable, Callee, callables_in};
use crate::input::catalog::Op;
use crate::input::printer::{Java, Printer, Style, quoted};
use crate::input::{Catalog, Node, OpId, TypeId};
use java::{Name, Primitive, Type};

/// A receiver is the first argument. A step lacks that one.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub op: OpId,
    pub args: Vec<Node>,
}

impl Call {
    /// The likes of `Instant.MAX`.
    pub fn is_extreme(&self, catalog: &Catalog) -> bool {
        matches!(&**catalog.op(self.op).callable.name(), "MIN" | "MAX")
    }

    pub(in crate::input) fn own_cost(&self, catalog: &Catalog) -> u64 {
        let op = catalog.op(self.op);
        let name = if op.callable.is_constructor() { 0 } else { op.callable.name().len() };
        let is_hidden = matches!(&op.callable.callee, Callee::Field(field) if !field.access.is_public());
        let detour = 60 * u64::from(op.is_derivation || is_hidden) + 10 * u64::from(op.downcast.is_some());
        CALL + (op.callable.class.len() + name) as u64 / 2 + detour + 5 * self.args.len() as u64
    }

    pub(super) fn encode_as_step(&self, out: &mut Encoding) {
        out.code.call(out.catalog.op(self.op).symbol, self.args.len() + 1);
        out.code.local(0);
        self.args.iter().for_each(|arg| out.node(arg));
    }

    pub(in crate::input) fn print_as_step(&self, printer: &mut Printer, object: &Java) -> String {
        let op = printer.catalog.op(self.op);
        let args: Vec<_> =
            std::iter::once(object.clone()).chain(self.args.iter().map(|arg| printer.node(arg))).collect();
        match &op.callable.callee {
            Callee::Field(field) if !field.access.is_public() && !printer.is_short() => {
                let lookup = format!("{}.class.getDeclaredField({})", printer.class(&field.owner), quoted(&field.name));
                printer.reflectively("field", &lookup, &format!("set({}, {})", object.text, args[1].text))
            }
            _ => format!("{};", invocation(printer, op, &self.args, args).text),
        }
    }
}

impl ValueForm for Call {
    fn type_of(&self, catalog: &Catalog, _: TypeId) -> Option<TypeId> {
        catalog.op(self.op).result
    }

    fn cost(&self, catalog: &Catalog, _: TypeId) -> u64 {
        self.own_cost(catalog) + 8 * CALL * u64::from(self.is_extreme(catalog))
    }

    fn encode(&self, out: &mut Encoding, _: u8) {
        let op = out.catalog.op(self.op);
        if let Some(result) = op.result.filter(|_| op.downcast.is_some()) {
            out.code.cast(out.catalog.entry(result).symbol);
        }
        out.code.call(op.symbol, self.args.len());
        self.args.iter().for_each(|arg| out.node(arg));
    }

    fn print(&self, printer: &mut Printer, _: &Node) -> Java {
        let (catalog, op) = (printer.catalog, printer.catalog.op(self.op));
        let args = self.args.iter().map(|arg| printer.node(arg)).collect();
        let value = invocation(printer, op, &self.args, args);
        match op.result.map(|result| catalog.ty(result)) {
            Some(ty) if op.downcast.is_some() => printer.cast(value, ty),
            _ => value,
        }
    }

    fn each_part<'n>(&'n self, visitor: &mut dyn FnMut(&'n Node)) {
        self.args.iter().for_each(visitor);
    }

    fn each_part_mut<'n>(&'n mut self, visitor: &mut dyn FnMut(&'n mut Node)) {
        self.args.iter_mut().for_each(visitor);
    }
}

/// It builds an object with other code than the explored class's, for a place that asks for a type of the JDK.
pub(super) fn stands_in_for_jdk(catalog: &Catalog, node: &Node) -> bool {
    let Form::Call(call) = &node.form else { return false };
    let maker = &catalog.op(call.op).callable.class;
    let is_jdk = |class: &Name| class.starts_with("java.");
    !is_jdk(maker)
        && catalog.ty(node.slot).class_name().is_some_and(is_jdk)
        && !node.any(&|part| matches!(part.form, Form::Local(_)))
        && !catalog.api.is_subclass(maker, &catalog.home)
}

/// With a cast, if it could not be assigned to that type without.
pub fn converted(printer: &mut Printer, node: &Node, to: &Type) -> Java {
    let value = printer.node(node);
    if may_pass(printer, &value, to) { value } else { printer.cast(value, to) }
}

/// `args` begins with the receiver, if there is one; `nodes` ends as `args` does.
pub fn invocation(printer: &mut Printer, op: &Op, nodes: &[Node], mut args: Vec<Java>) -> Java {
    if let Some(template) = &op.template {
        let pieces = if printer.is_short() { &template.short } else { &template.full };
        let args = args.iter().map(|arg| &*arg.text).chain([""]);
        let text = pieces.iter().zip(args).flat_map(|(piece, arg)| [piece, arg]).collect();
        return Java::primary(text, Some(Type::object()));
    }
    let api = printer.catalog.api;
    let callable = &op.callable;
    if let Some(method) = callable.method().filter(|it| it.fills_defaults()) {
        return defaults::invocation(printer, callable, method, &args);
    }
    if let jvm::Symbol::Resized { extra, .. } = &printer.catalog.symbols()[op.symbol.0 as usize]
        && !printer.is_short()
    {
        return super::resized::invocation(printer, callable, extra, &args);
    }
    let class = Type::class(callable.class.clone());
    let receiver = callable.has_receiver().then(|| args.remove(0)).map(|receiver| {
        let has_member = receiver.ty.as_ref().is_some_and(|ty| api.is_assignable(ty, &class));
        if has_member && printer.style != Style::Cast { receiver } else { printer.cast(receiver, &class) }
    });
    let target = receiver.map_or_else(|| printer.name(&class), |receiver| receiver.as_operand());
    let given = args.clone();
    let mut args = arguments(printer, callable, nodes.last(), args);
    let text = if callable.method().is_none() && op.result.is_none() {
        format!("{target}.{} = {}", callable.name(), given.last().map_or("null", |value| &value.text))
    } else if callable.method().is_none() {
        format!("{target}.{}", callable.name())
    } else if !callable.is_constructor() {
        format!("{target}.{}({})", callable.name(), args.join(", "))
    } else if api.needs_object(callable) {
        let outer = args.remove(0);
        format!("({outer}).new {}({})", target.rsplit('.').next().unwrap_or_default(), args.join(", "))
    } else {
        format!("new {target}({})", args.join(", "))
    };
    Java::primary(text, callable.erased_result())
}

fn arguments(printer: &Printer, callable: &Callable, last: Option<&Node>, args: Vec<Java>) -> Vec<String> {
    let api = printer.catalog.api;
    let params = callable.erased_params();
    let mut overloads = callables_in(&api.new, &callable.class);
    overloads.extend(callables_in(&api.old, &callable.class));
    overloads.retain(|other| other.name() == callable.name() && other.erased_params() != params);
    let is_varargs = |it: &Callable| it.method().is_some_and(|method| method.access.is_varargs());
    let is_rival = |other: &&Callable| {
        let theirs = other.erased_params();
        theirs.len() == params.len()
            && args.iter().zip(theirs).all(|(arg, param)| may_pass(printer, arg, param))
            && !args.iter().zip(params).zip(theirs).all(|((arg, ours), theirs)| is_closer(printer, arg, ours, theirs))
    };
    let rivals: Vec<_> = overloads.iter().filter(is_rival).collect();
    let written = |(at, (arg, param)): (usize, (&Java, &Type))| {
        let is_exact = arg.ty.as_ref().is_some_and(|ty| api.source_name(ty) == api.source_name(param));
        let is_unclear = rivals.iter().any(|rival| rival.erased_params()[at] != *param)
            || (is_varargs(callable) && at + 1 == params.len() && arg.ty.is_none())
            || arg.ty.as_ref().is_some_and(|ty| !matches!(ty, Type::Prim(_)) && !api.is_assignable(ty, param));
        let needs_cast = (printer.style == Style::Cast && !matches!(param, Type::Prim(_))) || (is_unclear && !is_exact);
        if needs_cast { printer.cast(arg.clone(), param).text } else { arg.text.clone() }
    };
    let mut texts: Vec<_> = args.iter().zip(params).enumerate().map(written).collect();
    if let Some(Node { form: Form::Array(Array { element, items }), label: None, .. }) = last
        && let Some(array) = texts.last_mut().filter(|text| text.ends_with('}') && text.starts_with("new "))
        && is_varargs(callable)
        && !overloads
            .iter()
            .any(|other| is_varargs(other) || other.erased_params().len() + 1 == params.len() + items.len())
        && (api.new.is_jdk(&callable.class)
            || params.last() == Some(&Type::Array(printer.catalog.ty(*element).clone().into())))
        && !matches!(items[..], [ref only] if only.is_null() || matches!(only.form, Form::Array(_)))
    {
        *array = array[array.find('{').unwrap_or_default() + 1..array.len() - 1].to_owned();
    }
    texts
}

/// Whether javac might accept the argument for that parameter, with boxing or widening.
fn may_pass(printer: &Printer, arg: &Java, param: &Type) -> bool {
    let api = printer.catalog.api;
    match (&arg.ty, param) {
        (None, param) => !matches!(param, Type::Prim(_)),
        (Some(Type::Prim(from)), Type::Prim(to)) => from == to || (*from != Primitive::Boolean && from < to),
        (Some(Type::Prim(from)), to) => api.is_assignable(&Type::class(from.boxed()), to),
        (Some(from), Type::Prim(_)) => from.class_name().is_some_and(|name| Primitive::unboxing(name).is_some()),
        (Some(from), to) => api.is_assignable(from, to),
    }
}

/// Whether javac prefers our parameter to theirs for this argument, or finds them the same.
fn is_closer(printer: &Printer, arg: &Java, ours: &Type, theirs: &Type) -> bool {
    match (&arg.ty, ours) {
        (Some(Type::Prim(_)), Type::Prim(_)) => true,
        (Some(Type::Prim(_)), _) => ours == theirs,
        _ => printer.catalog.api.is_assignable(ours, theirs),
    }
}
