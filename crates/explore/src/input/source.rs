//! Writes an input as Java that a person can read and javac accepts.

use super::catalog::{Op, prim_of};
use super::{Call, Catalog, Form, Node, Scenario};
use crate::api::{Callable, callables_in};
use java::{Primitive, Type};
use jvm::{Literal, Place};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// As `Plain`, with simple names: for a terminal.
    Short,
    /// With a cast only where an overload needs one.
    Plain,
    /// Every argument is cast to its erased type, which leaves javac nothing to infer, and nothing is left to luck.
    Cast,
}

/// What the witness gives back.
#[derive(Clone, Copy)]
pub struct View {
    pub place: Place,
    pub after_throw: bool,
    /// Only whether it is null, since its text is of no use.
    pub as_null_test: bool,
}

impl View {
    /// What a `void` member's witness gives when the call does not throw.
    pub const RETURNED: &str = "returns";
    pub const RESULT: View = View { place: Place::Root(0), after_throw: false, as_null_test: false };
}

#[derive(Clone)]
struct Java {
    text: String,
    /// Erased. `None` for null and for a lambda, which take their type from their place.
    ty: Option<Type>,
    /// A dot may follow it with no parentheses.
    is_primary: bool,
}

struct Printer<'p, 'a> {
    catalog: &'p Catalog<'a>,
    style: Style,
    /// How often each label occurs.
    label_uses: Vec<usize>,
    labelled: Vec<Option<Java>>,
    locals: Vec<Option<Java>>,
    names: Vec<String>,
    statements: Vec<String>,
}

/// One expression, or statements that end in a `return`.
pub fn witness_source(catalog: &Catalog, input: &Scenario, view: View, style: Style) -> String {
    let mut printer = Printer::new(catalog, input, style);
    let mut shown = printer.shown(input, view);
    if view.as_null_test {
        shown += " != null";
    }
    match printer.statements.is_empty() {
        true => shown,
        false => format!("{} return {shown};", printer.statements.join(" ")),
    }
}

/// Statements that build the receiver and the arguments, and put them in `Object[] manticArguments`.
pub fn arguments_source(catalog: &Catalog, input: &Scenario) -> String {
    let mut printer = Printer::new(catalog, input, Style::Cast);
    let args: Vec<_> = input.args.iter().map(|arg| printer.node(arg).text).collect();
    printer.statements.push(format!("Object[] manticArguments = {{{}}};", args.join(", ")));
    printer.statements.join(" ")
}

/// Statements that declare the receiver and a variable for each of the `params`, the receiver's name, and the call.
pub fn call_statements(
    catalog: &Catalog,
    input: &Scenario,
    params: &[String],
    reserved: &[&str],
) -> (Vec<String>, Option<String>, Option<String>) {
    let mut printer = Printer::new(catalog, input, Style::Plain);
    printer.names = params.iter().cloned().chain(reserved.iter().map(|&name| name.into())).collect();
    let op = input.member.map(|op| catalog.op(op));
    let (receiver, args) = input.args.split_at(input.args.len() - params.len());
    let mut values = Vec::new();
    for receiver in receiver {
        let class = op.map_or(&catalog.home, |op| &op.callable.class);
        let value = printer.converted(receiver, &Type::class(class.clone()));
        values.push(printer.declare(value));
    }
    let receiver = values.first().map(|receiver| receiver.text.clone());
    for ((arg, name), ty) in args.iter().zip(params).zip(op.map_or(&[][..], |op| op.callable.erased_params())) {
        let value = printer.converted(arg, ty).text;
        printer.statements.push(format!("{} {name} = {value};", printer.name(ty)));
        values.push(Java::primary(name.clone(), Some(ty.clone())));
    }
    let call = op.map(|op| printer.invocation(op, &[], values).text);
    (printer.statements, receiver, call)
}

impl Java {
    fn primary(text: String, ty: Option<Type>) -> Java {
        Java { text, ty, is_primary: true }
    }

    fn as_operand(&self) -> String {
        if self.is_primary { self.text.clone() } else { format!("({})", self.text) }
    }
}

impl<'p, 'a> Printer<'p, 'a> {
    fn new(catalog: &'p Catalog<'a>, input: &Scenario, style: Style) -> Self {
        let labels = usize::from(jvm::Encoder::MOST_SHARED);
        let mut label_uses = vec![0; labels];
        input.nodes().iter().filter_map(|node| node.label).for_each(|label| label_uses[usize::from(label)] += 1);
        let labelled = vec![None; labels];
        Printer { catalog, style, label_uses, labelled, locals: Vec::new(), names: Vec::new(), statements: Vec::new() }
    }

    fn shown(&mut self, input: &Scenario, view: View) -> String {
        let follow_ups = match view.place {
            Place::FollowUp(last) => &input.follow_ups[..=usize::from(last)],
            _ => &[],
        };
        let is_used_later = |root: u8| {
            follow_ups.iter().any(|it| it.root == root)
                || matches!(view.place, Place::Root(it) | Place::ResultIsRoot(it) if it == root)
        };
        let mut roots = vec![None];
        let mut args = Vec::new();
        for (root, arg) in (1..).zip(&input.args) {
            let (value, shown) = if is_used_later(root) { self.kept(arg) } else { (self.node(arg), None) };
            args.push(value);
            roots.push(shown);
        }
        let (call, gives_value) = match input.member.map(|op| self.catalog.op(op)) {
            Some(op) => (self.invocation(op, &input.args, args), op.result.is_some()),
            None => (args.remove(0), true),
        };
        let needs_result = is_used_later(0) || matches!(view.place, Place::ResultClass | Place::ResultIsRoot(_));
        if view.after_throw {
            self.statements.push(caught(&format!("{};", call.text)));
        } else if !needs_result || !gives_value {
            self.statements.push(format!("{};", call.text));
        } else {
            roots[0] = Some(if follow_ups.iter().any(|it| it.root != 0) || follow_ups.len() > 1 {
                self.declare(call)
            } else {
                call
            });
        }
        self.locals = roots;
        match view.place {
            Place::Root(root) => {
                self.locals[usize::from(root)].as_ref().map_or(format!("{:?}", View::RETURNED), |it| it.text.clone())
            }
            Place::ResultClass => format!("((Object) {}).getClass().getName()", self.local(0).as_operand()),
            Place::ResultIsRoot(root) => format!("{} == {}", self.local(0).text, self.local(root).text),
            Place::FollowUp(_) => {
                let mut shown = String::new();
                for (at, follow_up) in follow_ups.iter().enumerate() {
                    let Some(ty) = self.catalog.root_type(input, follow_up.root) else { continue };
                    let first = self.statements.len();
                    shown = self.node(&follow_up.to_node(ty, self.catalog)).text;
                    if at + 1 < follow_ups.len() && !follow_up.links.is_empty() {
                        self.statements.push(format!("{shown};"));
                        // The worker goes on after a follow-up that throws in both versions.
                        if self.style == Style::Cast {
                            let attempt = self.statements.split_off(first).join(" ");
                            self.statements.push(caught(&attempt));
                        }
                    }
                }
                shown
            }
        }
    }

    /// An argument in a variable, and what shows its state afterwards.
    fn kept(&mut self, arg: &Node) -> (Java, Option<Java>) {
        if let Form::Lambda { interface, .. } = &arg.form
            && let Some((arity, false)) = self.lambda_shape(*interface)
        {
            let list = Type::class("java.util.ArrayList");
            let received = self.declare(Java::primary(format!("new {}()", self.name(&list)), Some(list)));
            let params = self.lambda_params(arity);
            let first = params.first().map_or("null", String::as_str);
            let text = format!("{} -> {}.add({first})", parenthesised(&params), received.text);
            return (self.typed_lambda(text, arg, *interface), Some(received));
        }
        let value = self.node(arg);
        let variable = self.declare(value);
        (variable.clone(), Some(variable))
    }

    /// With a cast, if it could not be assigned to that type without.
    fn converted(&mut self, node: &Node, to: &Type) -> Java {
        let value = self.node(node);
        if self.may_pass(&value, to) { value } else { self.cast(value, to) }
    }

    fn local(&self, index: u8) -> Java {
        let known = self.locals.get(usize::from(index)).cloned().flatten();
        known.unwrap_or_else(|| Java::primary("null".into(), None))
    }

    fn name(&self, ty: &Type) -> String {
        let name = self.catalog.api.source_name(ty);
        let package_length =
            name.split('.').take_while(|part| part.starts_with(char::is_lowercase)).map(|part| part.len() + 1).sum();
        match name.get(..package_length) {
            Some(package) if self.style == Style::Short || package == "java.lang." => name[package_length..].to_owned(),
            _ => name,
        }
    }

    fn fresh_name(&mut self, stem: &str) -> String {
        let numbered = (1..).map(|n| if n == 1 { stem.to_owned() } else { format!("{stem}{n}") });
        let is_free = |name: &String| !self.names.contains(name) && !spec::is_reserved(name);
        let name = { numbered }.find(is_free).expect("numbers do not run out");
        self.names.push(name.clone());
        name
    }

    /// A variable named after the last word of its type. It has a raw type, on which any call compiles.
    fn declare(&mut self, value: Java) -> Java {
        if self.names.contains(&value.text) {
            return value;
        }
        let ty = value.ty.unwrap_or_else(Type::object);
        let class = ty.class_name().map_or("array", |name| spec::simple_name(name));
        let word = class.rfind(char::is_uppercase).map(|start| &class[start..]).filter(|word| word.len() > 2);
        let name = self.fresh_name(&word.unwrap_or(class).to_lowercase());
        let declared = if self.catalog.api.is_nameable(&ty) { self.name(&ty) } else { "var".into() };
        self.statements.push(format!("{declared} {name} = {};", value.text));
        Java::primary(name, Some(ty))
    }

    fn node(&mut self, node: &Node) -> Java {
        let label = node.label.map(usize::from).filter(|&label| self.label_uses[label] > 1);
        if let Some(known) = label.and_then(|label| self.labelled[label].clone()) {
            return known;
        }
        let mut value = self.form(node);
        if label.is_some() || !node.steps.is_empty() {
            value = self.declare(value);
        }
        for step in &node.steps {
            let args = std::iter::once(value.clone()).chain(step.args.iter().map(|arg| self.node(arg))).collect();
            let call = self.invocation(self.catalog.op(step.op), &step.args, args);
            self.statements.push(format!("{};", call.text));
        }
        if let Some(label) = label {
            self.labelled[label] = Some(value.clone());
        }
        value
    }

    fn form(&mut self, node: &Node) -> Java {
        let ty = self.catalog.type_of(node).map(|ty| self.catalog.ty(ty).clone());
        match &node.form {
            Form::Literal(literal) => {
                let text = literal_source(literal);
                let is_primary = !text.starts_with(['-', '(']);
                Java { text, ty: prim_of(literal).map(Type::Prim).or(ty), is_primary }
            }
            Form::Class(class) => Java::primary(format!("{}.class", self.name(self.catalog.ty(*class))), ty),
            Form::Array { element, items } => {
                let element = self.name(self.catalog.ty(*element));
                let (base, dimensions) = element.split_at(element.find('[').unwrap_or(element.len()));
                let items: Vec<_> = items.iter().map(|item| self.node(item).text).collect();
                let text = match items.is_empty() {
                    true => format!("new {base}[0]{dimensions}"),
                    false => format!("new {element}[] {{{}}}", items.join(", ")),
                };
                Java::primary(text, ty)
            }
            Form::Call(call) => self.call(call),
            Form::Lambda { interface, body } => {
                let (arity, gives_value) = self.lambda_shape(*interface).unwrap_or_default();
                let params = self.lambda_params(arity);
                let locals = params.iter().map(|name| Some(Java::primary(name.clone(), None))).collect();
                let outer = std::mem::replace(&mut self.locals, locals);
                let body = if gives_value { self.node(body).text } else { "{ }".into() };
                self.locals = outer;
                self.typed_lambda(format!("{} -> {body}", parenthesised(&params)), node, *interface)
            }
            Form::StandIn { .. } => unreachable!("an input with a stand-in is never shown"),
            Form::Local(index) => self.local(*index),
        }
    }

    /// How many parameters it has, and whether it gives a value.
    fn lambda_shape(&self, interface: super::TypeId) -> Option<(usize, bool)> {
        let method = self.catalog.api.new.functional_method(self.catalog.ty(interface).class_name()?)?;
        Some((method.params.len(), method.returns.is_some()))
    }

    fn lambda_params(&mut self, arity: usize) -> Vec<String> {
        ["x", "y", "z"].iter().cycle().take(arity).map(|stem| self.fresh_name(stem)).collect()
    }

    fn typed_lambda(&self, text: String, node: &Node, interface: super::TypeId) -> Java {
        let ty = self.catalog.ty(interface);
        let has_target = self.style != Style::Cast && node.may_be_null && self.catalog.ty(node.slot) == ty;
        match has_target {
            true => Java { text, ty: None, is_primary: false },
            false => Java { text: format!("({}) {text}", self.name(ty)), ty: Some(ty.clone()), is_primary: false },
        }
    }

    fn call(&mut self, call: &Call) -> Java {
        let op = self.catalog.op(call.op);
        let args = call.args.iter().map(|arg| self.node(arg)).collect();
        let value = self.invocation(op, &call.args, args);
        match op.result.map(|result| self.catalog.ty(result)) {
            Some(ty) if op.downcast.is_some() => self.cast(value, ty),
            _ => value,
        }
    }

    fn cast(&self, value: Java, ty: &Type) -> Java {
        if !self.catalog.api.is_nameable(ty) {
            return value;
        }
        let operand = if value.text.starts_with('-') { value.as_operand() } else { value.text };
        Java { text: format!("({}) {operand}", self.name(ty)), ty: Some(ty.clone()), is_primary: false }
    }

    /// `args` begins with the receiver, if there is one; `nodes` ends as `args` does.
    fn invocation(&mut self, op: &Op, nodes: &[Node], mut args: Vec<Java>) -> Java {
        let api = self.catalog.api;
        let callable = &op.callable;
        let class = Type::class(callable.class.clone());
        let receiver = callable.has_receiver().then(|| args.remove(0)).map(|receiver| {
            let has_member = receiver.ty.as_ref().is_some_and(|ty| api.is_assignable(ty, &class));
            if has_member && self.style != Style::Cast { receiver } else { self.cast(receiver, &class) }
        });
        let target = receiver.map_or_else(|| self.name(&class), |receiver| receiver.as_operand());
        let mut args = self.arguments(callable, nodes.last(), args);
        let text = if callable.method().is_none() {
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

    fn arguments(&self, callable: &Callable, last: Option<&Node>, args: Vec<Java>) -> Vec<String> {
        let api = self.catalog.api;
        let params = callable.erased_params();
        let mut overloads = callables_in(&api.new, &callable.class);
        overloads.extend(callables_in(&api.old, &callable.class));
        overloads.retain(|other| other.name() == callable.name() && other.erased_params() != params);
        let is_varargs = |it: &Callable| it.method().is_some_and(|method| method.access.is_varargs());
        let is_rival = |other: &&Callable| {
            let theirs = other.erased_params();
            theirs.len() == params.len()
                && args.iter().zip(theirs).all(|(arg, param)| self.may_pass(arg, param))
                && !args.iter().zip(params).zip(theirs).all(|((arg, ours), theirs)| self.is_closer(arg, ours, theirs))
        };
        let rivals: Vec<_> = overloads.iter().filter(is_rival).collect();
        let written = |(at, (arg, param)): (usize, (&Java, &Type))| {
            let is_exact = arg.ty.as_ref().is_some_and(|ty| api.source_name(ty) == api.source_name(param));
            let is_unclear = rivals.iter().any(|rival| rival.erased_params()[at] != *param)
                || (is_varargs(callable) && at + 1 == params.len() && arg.ty.is_none())
                || arg.ty.as_ref().is_some_and(|ty| !matches!(ty, Type::Prim(_)) && !api.is_assignable(ty, param));
            let needs_cast =
                (self.style == Style::Cast && !matches!(param, Type::Prim(_))) || (is_unclear && !is_exact);
            if needs_cast { self.cast(arg.clone(), param).text } else { arg.text.clone() }
        };
        let mut texts: Vec<_> = args.iter().zip(params).enumerate().map(written).collect();
        if let Some(Node { form: Form::Array { element, items }, label: None, .. }) = last
            && let Some(array) = texts.last_mut().filter(|text| text.ends_with('}') && text.starts_with("new "))
            && is_varargs(callable)
            && !overloads
                .iter()
                .any(|other| is_varargs(other) || other.erased_params().len() + 1 == params.len() + items.len())
            && (api.new.is_jdk(&callable.class)
                || params.last() == Some(&Type::Array(self.catalog.ty(*element).clone().into())))
            && !matches!(items[..], [ref only] if only.is_null() || matches!(only.form, Form::Array { .. }))
        {
            *array = array[array.find('{').unwrap_or_default() + 1..array.len() - 1].to_owned();
        }
        texts
    }

    /// Whether javac might accept the argument for that parameter, with boxing or widening.
    fn may_pass(&self, arg: &Java, param: &Type) -> bool {
        let api = self.catalog.api;
        match (&arg.ty, param) {
            (None, param) => !matches!(param, Type::Prim(_)),
            (Some(Type::Prim(from)), Type::Prim(to)) => from == to || (*from != Primitive::Boolean && from < to),
            (Some(Type::Prim(from)), to) => api.is_assignable(&Type::class(from.boxed()), to),
            (Some(from), Type::Prim(_)) => from.class_name().is_some_and(|name| Primitive::unboxing(name).is_some()),
            (Some(from), to) => api.is_assignable(from, to),
        }
    }

    /// Whether javac prefers our parameter to theirs for this argument, or finds them the same.
    fn is_closer(&self, arg: &Java, ours: &Type, theirs: &Type) -> bool {
        match (&arg.ty, ours) {
            (Some(Type::Prim(_)), Type::Prim(_)) => true,
            (Some(Type::Prim(_)), _) => ours == theirs,
            _ => self.catalog.api.is_assignable(ours, theirs),
        }
    }
}

fn caught(statements: &str) -> String {
    format!("try {{ {statements} }} catch (Throwable thrown) {{ }}")
}

fn parenthesised(params: &[String]) -> String {
    if let [only] = params { only.clone() } else { format!("({})", params.join(", ")) }
}

fn literal_source(literal: &Literal) -> String {
    let spelled = match *literal {
        Literal::Byte(value) => return format!("(byte) {value}"),
        Literal::Short(value) => return format!("(short) {value}"),
        Literal::Null => spec::Literal::Null,
        Literal::Boolean(value) => spec::Literal::Bool(value),
        Literal::Char(unit) => spec::Literal::Char(unit),
        Literal::Int(value) => spec::Literal::Int(value),
        Literal::Long(value) => spec::Literal::Long(value),
        Literal::Float(value) => spec::Literal::float(value),
        Literal::Double(value) => spec::Literal::double(value),
        Literal::String(ref units) => spec::Literal::String(units.clone()),
    };
    spelled.to_string()
}
