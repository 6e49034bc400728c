//! What is known of each mutant.

use java::Name;
use model::{Breach, Fate, Kill, OraclePlace, Witness};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Record {
    pub status: Fate,
    pub breaches: BTreeMap<OraclePlace, Breach>,
    /// On some input it differs both from the code and from its twin in the old version.
    pub interacts: bool,
    /// A call that shows its status.
    pub witness: Option<Witness>,
}

/// By class, and by index among its mutants.
#[derive(Default)]
pub struct Records(BTreeMap<(Name, usize), Record>);

impl Record {
    pub fn note(&mut self, oracle: OraclePlace, breach: Breach) {
        let known = self.breaches.entry(oracle).or_insert(breach);
        *known = breach.max(*known);
    }

    pub fn kills(&self) -> Vec<Kill> {
        self.breaches.iter().map(|(place, &by)| Kill { oracle: place.pointer(), by }).collect()
    }

    fn absorb(&mut self, other: Record) {
        let length = |record: &Record| record.witness.as_ref().map_or(usize::MAX, |it| it.short.len());
        if other.status > self.status || (other.status == self.status && length(&other) < length(self)) {
            (self.status, self.witness) = (other.status, other.witness);
        }
        self.interacts |= other.interacts;
        other.breaches.into_iter().for_each(|(oracle, breach)| self.note(oracle, breach));
    }
}

impl Records {
    pub fn take(&mut self, class: &Name, index: usize) -> Record {
        self.0.remove(&(class.clone(), index)).unwrap_or_default()
    }

    pub fn is_caught(&self, class: &Name, index: usize) -> bool {
        self.0.get(&(class.clone(), index)).is_some_and(|record| record.status.is_caught())
    }

    pub fn add(&mut self, class: &Name, index: usize, record: Record) {
        self.0.entry((class.clone(), index)).or_default().absorb(record);
    }

    pub fn absorb(&mut self, other: Records) {
        other.0.into_iter().for_each(|((class, index), record)| self.add(&class, index, record));
    }

    pub fn classes(&self) -> impl Iterator<Item = &Name> {
        self.0.keys().map(|(class, _)| class)
    }
}
