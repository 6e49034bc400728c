//! A class literal.

use super::{Encoding, ValueForm};
use crate::input::printer::{Java, Printer};
use crate::input::sources::Source;
use crate::input::{Catalog, Clues, Node, TypeId};
use java::Type;

const TAG: u8 = 10;

#[derive(Clone, Debug, PartialEq)]
pub struct ClassLiteral(pub TypeId);

/// The classes that the code names, for a parameter that takes any class within a bound.
pub const SOURCE: Source = Source {
    weight: |catalog, clues, slot| 100 * u32::from(!named(catalog, clues, slot).is_empty()),
    make: |generator, slot, _| {
        let class = generator.random.choice(named(generator.catalog, &generator.clues, slot))?;
        Some(Node::new(slot, ClassLiteral(class)))
    },
};

/// Of the classes that a place takes, if it takes more than one.
pub fn bound_of(catalog: &Catalog, slot: TypeId) -> Option<Type> {
    match catalog.ty(slot) {
        Type::Class { name, args } if &**name == "java.lang.Class" => match args.first() {
            Some(Type::Extends(bound)) => Some(Type::clone(bound)),
            Some(_) => None,
            None => Some(Type::object()),
        },
        _ => None,
    }
}

fn named(catalog: &Catalog, clues: &Clues, slot: TypeId) -> Vec<TypeId> {
    let Some(bound) = bound_of(catalog, slot) else { return Vec::new() };
    clues.classes.iter().copied().filter(|&class| catalog.api.is_assignable(catalog.ty(class), &bound)).collect()
}

impl ValueForm for ClassLiteral {
    fn type_of(&self, catalog: &Catalog, _: TypeId) -> Option<TypeId> {
        Some(catalog.class_type())
    }

    fn cost(&self, _: &Catalog, _: TypeId) -> u64 {
        30
    }

    fn encode(&self, out: &mut Encoding, _: u8) {
        out.code.byte(TAG);
        out.ty(self.0);
    }

    fn print(&self, printer: &mut Printer, _: &Node) -> Java {
        Java::primary(format!("{}.class", printer.name_of(self.0)), Some(Type::class("java.lang.Class")))
    }
}
