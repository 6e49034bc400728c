//! Seeded choices.

use fastrand::Rng;
use std::ops::{Deref, DerefMut};

pub struct Random(Rng);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(Rng::with_seed(seed))
    }

    pub fn fork(&mut self) -> Random {
        Random(self.0.fork())
    }

    pub fn one_in(&mut self, n: u32) -> bool {
        self.0.u32(..n) == 0
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.0.usize(..items.len())].clone()
    }

    /// One of the words of a list.
    pub fn word<'l>(&mut self, list: &'l str) -> &'l str {
        let count = list.split_ascii_whitespace().count();
        list.split_ascii_whitespace().nth(self.0.usize(..count)).unwrap_or_default()
    }

    pub fn weighted<T>(&mut self, mut choices: impl Iterator<Item = (u32, T)> + Clone) -> Option<T> {
        let total: u32 = choices.clone().map(|(weight, _)| weight).sum();
        let mut roll = self.0.u32(..total.max(1));
        choices
            .find(|(weight, _)| roll.checked_sub(*weight).inspect(|rest| roll = *rest).is_none())
            .map(|(_, choice)| choice)
    }

    /// An index below `length`, with a lean toward the front.
    pub fn early_index(&mut self, length: usize) -> Option<usize> {
        let bound = if length > 0 { self.0.usize(..length) } else { return None };
        Some(self.0.usize(..=bound))
    }
}

impl Deref for Random {
    type Target = Rng;

    fn deref(&self) -> &Rng {
        &self.0
    }
}

impl DerefMut for Random {
    fn deref_mut(&mut self) -> &mut Rng {
        &mut self.0
    }
}
