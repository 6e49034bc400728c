//! Whether enough of the changed code ran for "same" to mean something.

use crate::Api;
use java::{Mark, Reach, Side};
use std::collections::BTreeSet;

pub struct ChangedCode<'a> {
    api: &'a Api,
    /// Changed blocks that the member can reach: one of them must run.
    reachable: Vec<u32>,
    /// New blocks in its own body and its private helpers: each of them must run.
    required: Vec<u32>,
}

impl<'a> ChangedCode<'a> {
    pub fn of(api: &'a Api, reach: Option<&Reach>) -> ChangedCode<'a> {
        let (mut reachable, mut required) =
            reach.map(|it| (it.marks.clone(), it.own_marks.clone())).unwrap_or_default();
        let mark = |id: &u32| &api.changes.marks()[*id as usize];
        // Changed code that only stores what the member reads is not the member's to run, and has its own verdict.
        reachable.retain(|_| reach.is_some_and(|it| it.by_calls));
        // A class is initialised once, perhaps for an earlier member, so its marks tell nothing.
        reachable.retain(|id| &*mark(id).method.name != "<clinit>" && !mark(id).is_defensive);
        // Code that was deleted may have been dead, which no run can show.
        required.retain(|id| mark(id).side == Side::New && !mark(id).is_defensive);
        ChangedCode { api, reachable, required }
    }

    /// The places that had to run and did not, as `File.java:12`.
    pub fn missed(&self, ran: &[u32]) -> Vec<String> {
        let none_ran = !self.reachable.iter().any(|id| ran.contains(id));
        let mut missed: Vec<_> = self.required.iter().filter(|id| !ran.contains(id)).collect();
        if missed.is_empty() && none_ran {
            missed.extend(self.reachable.first());
        }
        let places: BTreeSet<_> =
            missed.into_iter().map(|&id| self.place(&self.api.changes.marks()[id as usize])).collect();
        places.into_iter().map(|(file, line)| line.map_or(file.clone(), |line| format!("{file}:{line}"))).collect()
    }

    fn place(&self, mark: &Mark) -> (String, Option<u32>) {
        let version = if mark.side == Side::Old { &self.api.old } else { &self.api.new };
        let file = version.class(&mark.method.owner).and_then(|class| class.source_file.clone());
        match (file, mark.line) {
            (Some(file), Some(line)) if mark.side == Side::Old => (format!("the old {file}"), Some(line)),
            (Some(file), Some(line)) => (file.to_string(), Some(line)),
            _ => (format!("{}.{}", mark.method.owner, mark.method.name), None),
        }
    }
}
