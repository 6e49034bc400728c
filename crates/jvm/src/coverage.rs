//! What the calls of one member ran. `Coverage.java` is the other end.

use crate::Error;
use crate::wire::Reader;
use std::collections::BTreeMap;

/// The ways in which a changed block ran.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ran(u8);

impl Ran {
    /// Be it while an input was built, or in a call that was stopped.
    pub fn at_all(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn in_call_that_returned(self) -> bool {
        self.0 & 2 != 0
    }

    pub fn in_call_that_threw(self) -> bool {
        self.0 & 4 != 0
    }

    pub fn in_follow_up(self) -> bool {
        self.0 & 8 != 0
    }

    /// Perhaps for an earlier member, since a class is initialised only once.
    pub fn in_initialiser(self) -> bool {
        self.0 & 16 != 0
    }
}

#[derive(Clone, Debug, Default)]
pub struct Coverage {
    marks: BTreeMap<u32, Ran>,
}

impl Coverage {
    pub fn of(&self, mark: u32) -> Ran {
        self.marks.get(&mark).copied().unwrap_or_default()
    }

    pub fn marks(&self) -> impl Iterator<Item = (u32, Ran)> {
        self.marks.iter().map(|(&mark, &ran)| (mark, ran))
    }

    pub fn add(&mut self, other: Coverage) {
        other.marks().for_each(|(mark, ran)| self.marks.entry(mark).or_default().0 |= ran.0);
    }

    pub(crate) fn read(reader: &mut Reader) -> Result<Coverage, Error> {
        let mut marks = BTreeMap::new();
        while let Ok(mark) = u32::try_from(reader.int()?) {
            marks.insert(mark, Ran(reader.byte()?));
        }
        Ok(Coverage { marks })
    }
}
