//! An array with its items.

use super::{Encoding, Form, ValueForm};
use crate::input::generator::{CROWDED, DEPTH};
use crate::input::literals::{as_double, as_integer};
use crate::input::printer::{Java, Printer};
use crate::input::shrink::shorter;
use crate::input::{Catalog, Generator, Node, Shrinking, TypeId};
use crate::odds;
use java::Type;
use spec::Literal;

const TAG: u8 = 11;

#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    pub element: TypeId,
    pub items: Vec<Node>,
}

impl Array {
    pub fn fresh(generator: &mut Generator, element: TypeId, depth: u8) -> Array {
        let is_flat = matches!(generator.catalog.ty(element), Type::Prim(_));
        let length = match generator.random.u32(..20) {
            _ if !is_flat && generator.nodes_made > CROWDED => 0,
            _ if generator.literals.is_tame => generator.usual_length,
            0..3 => 0,
            3..10 => generator.usual_length,
            19 if is_flat || depth == DEPTH => generator.random.usize(6..if is_flat { 40 } else { 20 }),
            _ => generator.random.usize(1..5),
        };
        generator.literals.recent.push(Literal::Int(length as i32));
        let mut items: Vec<_> = (0..length).map(|_| generator.value(element, depth.min(DEPTH - 1), true)).collect();
        if is_flat && generator.random.one_in(odds::SORTED) {
            items.sort_by(|left, right| magnitude(left).total_cmp(&magnitude(right)));
        }
        Array { element, items }
    }
}

fn magnitude(node: &Node) -> f64 {
    node.literal().and_then(|it| as_double(it).or(as_integer(it).map(|value| value as f64))).unwrap_or_default()
}

/// `new int[3][]`, for that element type.
pub(super) fn allocation(element: &str, length: usize) -> String {
    let (base, dimensions) = element.split_at(element.find('[').unwrap_or(element.len()));
    format!("new {base}[{length}]{dimensions}")
}

impl ValueForm for Array {
    fn type_of(&self, catalog: &Catalog, _: TypeId) -> Option<TypeId> {
        catalog.array_of(self.element)
    }

    fn cost(&self, catalog: &Catalog, slot: TypeId) -> u64 {
        let is_unusual = !matches!(catalog.ty(slot), Type::Array(wanted) if **wanted == *catalog.ty(self.element));
        30 + u64::from(is_unusual) + 10 * self.items.len() as u64
    }

    fn encode(&self, out: &mut Encoding, _: u8) {
        out.code.byte(TAG);
        out.ty(self.element);
        out.nodes(self.items.iter());
    }

    fn print(&self, printer: &mut Printer, node: &Node) -> Java {
        let element = printer.name_of(self.element);
        let items: Vec<_> = self.items.iter().map(|item| printer.node(item).text).collect();
        let text = if items.is_empty() {
            allocation(&element, 0)
        } else {
            format!("new {element}[] {{{}}}", items.join(", "))
        };
        printer.typed(text, node)
    }

    fn each_part<'n>(&'n self, visitor: &mut dyn FnMut(&'n Node)) {
        self.items.iter().for_each(visitor);
    }

    fn each_part_mut<'n>(&'n mut self, visitor: &mut dyn FnMut(&'n mut Node)) {
        self.items.iter_mut().for_each(visitor);
    }

    fn vary(&mut self, generator: &mut Generator, may_grow: bool) -> bool {
        let items = &mut self.items;
        let at = generator.random.usize(..items.len().max(1));
        match generator.random.u8(..8) {
            0 | 1 if may_grow => {
                let may_be_null = items.first().is_some_and(|item| item.may_be_null);
                items.insert(at, generator.value(self.element, DEPTH - 1, may_be_null));
            }
            _ if items.is_empty() => {}
            2 if may_grow => items.push(items[at].clone()),
            3 => items.swap(0, at),
            4 | 5 => _ = items.remove(at),
            _ => return false,
        }
        true
    }

    fn simpler(&self, _: Shrinking) -> Vec<Form> {
        shorter(&self.items).into_iter().map(|items| Array { element: self.element, items }.into()).collect()
    }
}
