//! An anonymous subclass of an abstract class or an interface that nothing within reach implements.

use super::{CALL, Call, Encoding, Form, ValueForm};
use crate::api::{Callable, Callee};
use crate::input::collaborators::has_laws;
use crate::input::generics::Use;
use crate::input::printer::{Java, Printer};
use crate::input::scenario::STATEMENT;
use crate::input::shrink::shorter;
use crate::input::sources::Source;
use crate::input::{Catalog, Generator, Node, OpId, Shrinking, TypeId, makers};
use java::{ClassPath, Method, Name, Type};
use spec::Literal;
use std::sync::Arc;

const TAG: u8 = 22;
const MOST_HOOKS: usize = 12;

/// Each choice among them is a class that the worker must load.
const MOST_OPTIONAL_HOOKS: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Subclass {
    ty: TypeId,
    /// An interface has none.
    constructor: Option<Call>,
    /// The abstract methods and some protected ones, each with what it gives.
    hooks: Vec<(OpId, Node)>,
    /// How many of the first hooks are abstract.
    required: usize,
}

/// The constructors of a type, and the methods that a subclass must or may override.
pub type Outline = Arc<(Vec<OpId>, Vec<OpId>)>;

pub const SOURCE: Source = Source {
    weight: |catalog, _, slot| {
        let has_choice = outline(catalog, slot).map(|it| it.1.iter().any(|&op| is_optional(catalog, op)));
        match has_choice {
            Some(_) if makers::of(catalog, slot).groups.is_empty() => 100,
            Some(true) => 15,
            _ => 0,
        }
    },
    make: |generator, slot, depth| {
        let outline = outline(generator.catalog, slot).filter(|_| depth > 0)?;
        let constructor = generator.random.choice(&outline.0).map(|&op| generator.call(op, 0, depth - 1));
        let mut chosen = outline.1.clone();
        chosen.retain(|&op| !is_optional(generator.catalog, op) || generator.random.bool());
        let hooks = chosen.into_iter().map(|op| (op, hook_value(generator, slot, op, depth - 1))).collect();
        let required = outline.1.iter().filter(|&&op| !is_optional(generator.catalog, op)).count();
        let mut node = Node::new(slot, Subclass { ty: slot, constructor, hooks, required });
        generator.add_steps(&mut node, depth);
        Some(node)
    },
};

fn is_optional(catalog: &Catalog, op: OpId) -> bool {
    catalog.op(op).callable.method().is_some_and(|method| !method.access.is_abstract())
}

fn hook_value(generator: &mut Generator, ty: TypeId, op: OpId, depth: u8) -> Node {
    match generator.catalog.op(op).result {
        Some(result) => generator.value(result, depth, is_optional(generator.catalog, op)),
        None => Node::new(ty, Literal::Null),
    }
}

fn outline(catalog: &mut Catalog, slot: TypeId) -> Option<Outline> {
    if catalog.entry(slot).outline.is_none() {
        catalog.entry_mut(slot).outline = Some(draw_up(catalog, slot).map(Arc::new));
    }
    catalog.entry(slot).outline.clone()?
}

fn draw_up(catalog: &mut Catalog, slot: TypeId) -> Option<(Vec<OpId>, Vec<OpId>)> {
    let (api, ty) = (catalog.api, catalog.ty(slot).clone());
    let name = ty.class_name().filter(|name| api.new.is_own(name) && api.is_nameable(&ty) && !has_laws(api, name))?;
    let class = api.new.class(name).filter(|class| class.access.is_abstract() && !class.is_sealed)?;
    // An interface gets a double, unless its own code is what is explored.
    match &catalog.entry(slot).receiver_of {
        Some(member) if member.access.is_abstract() => return None,
        None if class.access.is_interface() => return None,
        _ => {}
    }
    let [old, new] = [&api.old, &api.new].map(|version| open_methods(version, name));
    let is_visible = |method: &Method| method.access.is_public() || method.access.is_protected();
    let are_alike = old.len() == new.len()
        && old.iter().all(|it| new.iter().any(|other| other.descriptor == it.descriptor && other.name == it.name));
    (are_alike && new.len() <= MOST_HOOKS && new.iter().all(|it| is_visible(it))).then_some(())?;
    let earlier = api.old.class(name)?;
    let is_usable =
        |it: &&Arc<Method>| it.is_constructor() && is_visible(it) && earlier.method(&it.name, &it.descriptor).is_some();
    let mut op = |method: &Arc<Method>| {
        let callable = Callable { class: name.clone(), callee: Callee::Method(method.clone()) };
        let op = catalog.draft(&callable, Use { receiver: Some(&ty), ..Use::default() })?;
        Some(catalog.add_op(op))
    };
    let constructors: Vec<_> = class.methods.iter().filter(is_usable).filter_map(&mut op).collect();
    (class.access.is_interface() || !constructors.is_empty()).then_some(())?;
    let mut hooks: Vec<_> = new.iter().map(&mut op).collect::<Option<_>>()?;
    // Changed code must run, and not be overridden.
    let is_hook = |it: &&Arc<Method>| {
        let is_open = |it: &Method| it.access.is_protected() && it.is_virtual() && !it.access.is_final();
        let was_open = earlier.method(&it.name, &it.descriptor).is_some_and(|old| is_open(old));
        is_open(it)
            && was_open
            && !it.access.is_abstract()
            && !it.access.is_synthetic()
            && api.changes.reach(it, it).is_none()
    };
    hooks.extend(class.methods.iter().filter(is_hook).take(MOST_OPTIONAL_HOOKS).filter_map(op));
    Some((constructors, hooks))
}

fn open_methods(version: &ClassPath, class: &Name) -> Vec<Arc<Method>> {
    let mut open = Vec::<Arc<Method>>::new();
    for owner in version.supertypes(class).iter().filter_map(|name| version.class(name)) {
        for method in owner.methods.iter().filter(|it| it.access.is_abstract()) {
            let is_of_object =
                matches!(&*method.name, "equals" | "hashCode" | "toString") && owner.access.is_interface();
            if !is_of_object
                && version.implementation(class, method).is_none()
                && !open.iter().any(|it| it.has_signature_of(method))
            {
                open.push(method.clone());
            }
        }
    }
    open
}

impl Subclass {
    fn hook(&self, printer: &mut Printer, node: &Node, id: OpId, value: &Node) -> String {
        let (catalog, op) = (printer.catalog, printer.catalog.op(id));
        // A raw class has erased methods.
        let is_raw = catalog.api.new.class(&op.callable.class).is_some_and(|class| !class.type_params.is_empty());
        let own = op.params[1..].iter().map(|&param| catalog.ty(param).clone());
        let params: Vec<Type> = if is_raw { op.callable.erased_params().into() } else { own.collect() };
        let names: Vec<_> = params.iter().map(|_| printer.fresh_name("arg")).collect();
        let list: Vec<_> = params.iter().zip(&names).map(|(ty, name)| format!("{} {name}", printer.name(ty))).collect();
        let (result, body) = match op.result {
            Some(result) => {
                let value = if value.literal().is_some() { printer.node(value) } else { printer.variable(value) };
                (printer.name_of(result), format!("return {}; ", value.text))
            }
            None => ("void".into(), printer.log_call(node, op.callable.name(), &names, false)),
        };
        format!("public {result} {}({}) {{ {body}}} ", op.callable.name(), list.join(", "))
    }
}

impl ValueForm for Subclass {
    fn type_of(&self, _: &Catalog, _: TypeId) -> Option<TypeId> {
        Some(self.ty)
    }

    fn cost(&self, _: &Catalog, _: TypeId) -> u64 {
        CALL + STATEMENT * self.hooks.len() as u64
    }

    fn encode(&self, out: &mut Encoding, id: u8) {
        out.code.byte(TAG).byte(id);
        out.ty(self.ty);
        out.code.flag(self.constructor.is_some());
        self.constructor.iter().for_each(|call| _ = out.code.symbol(out.catalog.op(call.op).symbol));
        out.nodes(self.constructor.as_ref().map_or(&[][..], |call| &call.args).iter());
        out.code.list(self.hooks.len());
        for (op, value) in &self.hooks {
            out.code.symbol(out.catalog.op(*op).symbol);
            out.node(value);
        }
    }

    fn print(&self, printer: &mut Printer, node: &Node) -> Java {
        let start = match &self.constructor {
            Some(call) => call.print(printer, node).text,
            None => format!("new {}()", printer.name_of(self.ty)),
        };
        let hooks: String = self.hooks.iter().map(|(op, value)| self.hook(printer, node, *op, value)).collect();
        printer.typed(format!("{start} {{ {hooks}}}"), node)
    }

    fn each_part<'n>(&'n self, visitor: &mut dyn FnMut(&'n Node)) {
        let values = self.hooks.iter().map(|(_, value)| value).filter(|value| !value.is_null());
        self.constructor.iter().flat_map(|call| &call.args).chain(values).for_each(visitor);
    }

    fn each_part_mut<'n>(&'n mut self, visitor: &mut dyn FnMut(&'n mut Node)) {
        let values = self.hooks.iter_mut().map(|(_, value)| value).filter(|value| !value.is_null());
        self.constructor.iter_mut().flat_map(|call| &mut call.args).chain(values).for_each(visitor);
    }

    fn simpler(&self, _: Shrinking) -> Vec<Form> {
        let (required, optional) = self.hooks.split_at(self.required);
        let with = |kept: Vec<_>| Subclass { hooks: [required, &kept].concat(), ..self.clone() }.into();
        shorter(optional).into_iter().map(with).collect()
    }

    fn is_watched(&self) -> bool {
        true
    }
}
