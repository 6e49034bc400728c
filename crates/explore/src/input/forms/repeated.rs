//! An object after a loop of calls, as many as a constant of the code says.

use super::filled::{size, smaller};
use super::{Call, Encoding, Form, ValueForm};
use crate::input::makers::ORDINARY;
use crate::input::printer::{Java, Printer};
use crate::input::scenario::STATEMENT;
use crate::input::sources::Source;
use crate::input::{Catalog, Generator, Node, Shrinking, TypeId, usage};
use java::{Primitive, Type};

const TAG: u8 = 26;
const MOST_ROUNDS: usize = 2_100;

/// In the call, local 1 is the number of the round.
#[derive(Clone, Debug, PartialEq)]
pub struct Repeated {
    object: Box<Node>,
    times: usize,
    call: Call,
}

pub const SOURCE: Source = Source {
    weight: |catalog, clues, slot| {
        let has_sizes = clues.sizes.iter().any(|size| *size < MOST_ROUNDS);
        3 * u32::from(
            has_sizes && (ORDINARY.weight)(catalog, clues, slot) > 0 && !usage::mutators(catalog, slot).is_empty(),
        )
    },
    make: |generator, slot, depth| {
        let times = size(generator).filter(|times| *times < MOST_ROUNDS && depth > 1)?;
        let object = (ORDINARY.make)(generator, slot, depth).filter(|it| matches!(it.form, Form::Call(_)))?;
        let ty = generator.catalog.type_of(&object)?;
        let op = *generator.random.choice(usage::mutators(generator.catalog, ty).iter())?;
        let mut call = generator.call(op, 1, 1);
        for arg in &mut call.args {
            *arg = counter(generator, arg.slot).unwrap_or_else(|| arg.detached());
        }
        let is_expression = |arg: &Node| !arg.any(&|it| !it.steps.is_empty() || it.form.inner().is_watched());
        let object = Box::new(Node { slot: ty, ..object }.required());
        call.args.iter().all(is_expression).then(|| Node::new(slot, Repeated { object, times, call }))
    },
};

/// A value that differs from round to round, as keys must.
fn counter(generator: &mut Generator, slot: TypeId) -> Option<Node> {
    let round = Node::new(generator.catalog.type_id(&Type::Prim(Primitive::Int)), Form::Local(1));
    match generator.catalog.ty(slot).type_name().as_str() {
        "int" | "long" | "double" | "java.lang.Integer" | "java.lang.Object" => Some(round),
        "java.lang.String" => generator.catalog.jdk_call("java.lang.String.valueOf(int)", vec![round]),
        _ => None,
    }
}

impl ValueForm for Repeated {
    fn type_of(&self, catalog: &Catalog, _: TypeId) -> Option<TypeId> {
        catalog.type_of(&self.object)
    }

    fn cost(&self, catalog: &Catalog, _: TypeId) -> u64 {
        2 * STATEMENT + self.call.own_cost(catalog) + self.times as u64
    }

    fn encode(&self, out: &mut Encoding, _: u8) {
        out.code.byte(TAG).int(self.times as i32);
        out.node(&self.object);
        self.call.encode_as_step(out);
    }

    fn print(&self, printer: &mut Printer, _: &Node) -> Java {
        let object = printer.variable(&self.object);
        let round = Java::primary(printer.fresh_name("i"), Some(Type::Prim(Primitive::Int)));
        let i = round.text.clone();
        let step = printer
            .with_locals(vec![Some(object.clone()), Some(round)], |printer| self.call.print_as_step(printer, &object));
        printer.run(format!("for (int {i} = 0; {i} < {}; {i}++) {{ {step} }}", self.times));
        object
    }

    fn each_part<'n>(&'n self, visitor: &mut dyn FnMut(&'n Node)) {
        visitor(&self.object);
    }

    fn each_part_mut<'n>(&'n mut self, visitor: &mut dyn FnMut(&'n mut Node)) {
        visitor(&mut self.object);
    }

    fn simpler(&self, _: Shrinking) -> Vec<Form> {
        smaller(self.times).map(|times| Repeated { times, ..self.clone() }.into()).collect()
    }
}
