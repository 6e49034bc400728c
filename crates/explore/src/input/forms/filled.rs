//! A long array or string of one item, whose length lies at a constant of the code.

use super::array::allocation;
use super::{Encoding, Form, ValueForm};
use crate::input::printer::{Java, Printer};
use crate::input::sources::Source;
use crate::input::{Catalog, Generator, Node, Scenario, Shrinking, TypeId};
use java::Type;
use spec::Literal;

const TAG: u8 = 25;

/// Longer values are made that much less often, so that each size gets about the same share of the work.
const CHEAP_LENGTH: usize = 300;
const LONGEST_ITEM: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct Filled {
    /// `None` for a string.
    element: Option<TypeId>,
    length: usize,
    item: Box<Node>,
}

pub const SOURCE: Source = Source {
    weight: |catalog, clues, slot| {
        let ty = catalog.ty(slot);
        let can_be_long = ty.is_class("java.lang.String") || matches!(ty, Type::Array(element) if is_plain(element));
        3 * u32::from(can_be_long && !clues.sizes.is_empty())
    },
    make: |generator, slot, _| {
        let length = size(generator)?;
        let (element, item) = match generator.catalog.ty(slot).clone() {
            Type::Array(element) => {
                let element = generator.catalog.type_id(&element);
                (Some(element), generator.value(element, 0, false))
            }
            _ => (None, Node::new(slot, Literal::String([generator.literals.unit()].into())).required()),
        };
        Some(Node::new(slot, Filled { element, length, item: Box::new(item) }))
    },
};

fn is_plain(element: &Type) -> bool {
    matches!(element, Type::Prim(_)) || element.class_name().is_some_and(|it| it.starts_with("java.lang."))
}

/// At one of the code's sizes, or beside it.
pub(super) fn size(generator: &mut Generator) -> Option<usize> {
    let size = generator.clues.sizes[generator.random.early_index(generator.clues.sizes.len())?];
    (generator.random.usize(..size) < CHEAP_LENGTH).then(|| size + generator.random.pick(&[0, 1, 2, 2, 3]) - 1)
}

/// Keeps what is repeated short. Sizes that multiply would exhaust a version for one more copy of the text.
pub(in crate::input) fn shorten_items(input: &mut Scenario) {
    let mut shorten = |part: &mut Node| {
        while let Form::Filled(Filled { element: None, item, .. }) = &part.form {
            part.replace(Node::clone(item));
        }
        if let Form::Literal(Literal::String(text)) = &mut part.form {
            *text = text[..text.len().min(LONGEST_ITEM)].into();
        }
    };
    input.visit_mut(&mut |node| {
        if let Form::Filled(filled) = &mut node.form {
            filled.item.visit_mut(&mut shorten);
        }
    });
}

/// Sizes to try in its place.
pub(super) fn smaller(size: usize) -> impl Iterator<Item = usize> {
    [2, size / 2, size - size / 8, size - 1].into_iter().filter(move |it| (2..size).contains(it))
}

impl ValueForm for Filled {
    fn type_of(&self, catalog: &Catalog, _: TypeId) -> Option<TypeId> {
        self.element.map_or(Some(self.item.slot), |element| catalog.array_of(element))
    }

    fn cost(&self, _: &Catalog, _: TypeId) -> u64 {
        150 + self.length.min(100) as u64 + self.length as u64 / 100
    }

    fn encode(&self, out: &mut Encoding, _: u8) {
        out.code.byte(TAG).int(self.length as i32).flag(self.element.is_some());
        self.element.inspect(|&element| out.ty(element));
        out.node(&self.item);
    }

    fn print(&self, printer: &mut Printer, node: &Node) -> Java {
        let item = printer.node(&self.item);
        let Some(element) = self.element else {
            return printer.typed(format!("{}.repeat({})", item.as_operand(), self.length), node);
        };
        let array = printer.typed(allocation(&printer.name_of(element), self.length), node);
        if matches!(&*item.text, "0" | "0L" | "(byte) 0" | "0.0" | "false")
            && matches!(printer.catalog.ty(element), Type::Prim(_))
        {
            return array;
        }
        let array = printer.declare(array);
        printer.run(format!("{}.fill({}, {});", printer.class("java.util.Arrays"), array.text, item.text));
        array
    }

    fn each_part<'n>(&'n self, visitor: &mut dyn FnMut(&'n Node)) {
        visitor(&self.item);
    }

    fn each_part_mut<'n>(&'n mut self, visitor: &mut dyn FnMut(&'n mut Node)) {
        visitor(&mut self.item);
    }

    fn simpler(&self, _: Shrinking) -> Vec<Form> {
        smaller(self.length).map(|length| Filled { length, ..self.clone() }.into()).collect()
    }
}
