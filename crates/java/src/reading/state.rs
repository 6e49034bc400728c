//! What the locals, the stack and the fields hold at one point of one way through a method.

use super::{Known, LARGEST};
use crate::{Primitive, Type};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Item {
    #[default]
    Unknown,
    Known(Known),
    /// What `lcmp` and its like give, with the sign that a NaN makes it.
    Compared(Box<[Known; 2]>, Option<i32>),
    /// An index into [`State::builders`].
    Builder(usize),
}

/// The fields that were written on one way, the latest last.
pub(super) type Stores = Vec<(Known, Item)>;

pub(super) fn latest(stores: &Stores, place: &Known) -> Item {
    stores.iter().rfind(|(at, _)| at == place).map_or_else(|| Item::Known(place.clone()), |(_, item)| item.clone())
}

#[derive(Clone, Default)]
pub(super) struct State {
    pub locals: Vec<Item>,
    /// A long or a double takes two places, the second of them unknown.
    pub stack: Vec<Item>,
    pub stored: Stores,
    /// What was appended to each `StringBuilder`.
    pub builders: Vec<Vec<Item>>,
}

impl Item {
    pub fn known(&self) -> Option<&Known> {
        if let Item::Known(known) = self { Some(known) } else { None }
    }

    pub fn taken_as(self, ty: &Type) -> Item {
        if let Item::Known(known) = self { Item::Known(known.taken_as(ty)) } else { self }
    }
}

impl From<Option<Known>> for Item {
    fn from(known: Option<Known>) -> Item {
        known.filter(|known| known.expr.size() <= LARGEST).map_or(Item::Unknown, Item::Known)
    }
}

impl State {
    pub fn push(&mut self, item: impl Into<Item>, slots: usize) {
        self.stack.extend([item.into(), Item::Unknown].into_iter().take(slots));
    }

    pub fn pop(&mut self, slots: usize) -> Item {
        self.stack.drain(self.stack.len().saturating_sub(slots)..).next().unwrap_or_default()
    }

    pub fn pop_known(&mut self, slots: usize) -> Option<Known> {
        self.pop(slots).known().cloned()
    }

    pub fn local(&self, slot: u16) -> Item {
        self.locals.get(usize::from(slot)).cloned().unwrap_or_default()
    }

    pub fn set_local(&mut self, slot: u16, item: Item) {
        let slot = usize::from(slot);
        self.locals.resize(self.locals.len().max(slot + 1), Item::Unknown);
        self.locals[slot] = item;
    }
}

pub(super) fn slots(ty: &Type) -> usize {
    if matches!(ty, Type::Prim(Primitive::Long | Primitive::Double)) { 2 } else { 1 }
}
