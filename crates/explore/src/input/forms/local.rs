//! A lambda's parameter, or in a follow-up a root.

use super::{Encoding, ValueForm};
use crate::input::printer::{Java, Printer};
use crate::input::{Catalog, Node, TypeId};

impl ValueForm for u8 {
    fn type_of(&self, _: &Catalog, slot: TypeId) -> Option<TypeId> {
        Some(slot)
    }

    fn cost(&self, _: &Catalog, _: TypeId) -> u64 {
        1
    }

    fn encode(&self, out: &mut Encoding, _: u8) {
        out.code.local(*self);
    }

    fn print(&self, printer: &mut Printer, _: &Node) -> Java {
        printer.local(*self)
    }
}
