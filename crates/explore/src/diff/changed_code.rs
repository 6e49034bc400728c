//! Whether enough of the changed code ran for "same" to mean something.

use crate::{Api, Member};
use java::{Mark, Reach, Side};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// Further off than this, some other public member is nearer to the change, even if it is not in the run.
const NEAR: u32 = 3;

/// For the changed block that members are nearest to, the least distance of any that calls it.
pub struct Nearest(FxHashMap<u32, u32>);

impl Nearest {
    pub fn among(members: &[&Member]) -> Nearest {
        let mut least = FxHashMap::<u32, u32>::default();
        for reach in members.iter().filter_map(|member| member.reach.as_ref()).filter(|reach| reach.by_calls) {
            if let Some(&mark) = reach.marks.first() {
                least.entry(mark).and_modify(|it| *it = reach.distance.min(*it)).or_insert(reach.distance);
            }
        }
        Nearest(least)
    }

    /// Whether another member of the run is nearer to the change that this one is nearest to.
    pub fn has_nearer(&self, reach: &Reach) -> bool {
        reach.marks.first().and_then(|mark| self.0.get(mark)).is_some_and(|least| *least < reach.distance)
    }
}

pub struct ChangedCode<'a> {
    api: &'a Api,
    /// Changed blocks that the member can reach: one of them must run.
    reachable: Vec<u32>,
    /// New blocks in its own body and its private helpers: each of them must run.
    required: Vec<u32>,
}

impl<'a> ChangedCode<'a> {
    pub fn of(api: &'a Api, reach: Option<&Reach>, nearest: &Nearest) -> ChangedCode<'a> {
        let (mut reachable, mut required) =
            reach.map(|it| (it.marks.clone(), it.own_marks.clone())).unwrap_or_default();
        let mark = |id: &u32| &api.changes.marks()[*id as usize];
        // Changed code that only stores what the member reads, or that is one of several overrides which it might call,
        // need not run here, as long as it has a verdict of its own, or a nearer member answers for it.
        let has_own_verdict = reachable.first().is_some_and(|id| is_public(api, mark(id)));
        let is_nearest = |reach: &Reach| reach.by_calls && reach.distance <= NEAR && !nearest.has_nearer(reach);
        let must_run = |reach: &Reach| reach.by_direct_calls || (is_nearest(reach) && !has_own_verdict);
        if !reach.is_some_and(must_run) {
            reachable.clear();
        }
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
        let file = self.api.version(mark.side).class(&mark.method.owner).and_then(|class| class.source_file.clone());
        match (file, mark.line) {
            (Some(file), Some(line)) if mark.side == Side::Old => (format!("the old {file}"), Some(line)),
            (Some(file), Some(line)) => (file.to_string(), Some(line)),
            _ => (format!("{}.{}", mark.method.owner, mark.method.name), None),
        }
    }
}

fn is_public(api: &Api, mark: &Mark) -> bool {
    let (version, method) = (api.version(mark.side), &mark.method);
    let class = version.class(&method.owner).filter(|_| version.is_accessible(&method.owner));
    class.is_some_and(|class| class.method(&method.name, &method.descriptor).is_some_and(|it| it.access.is_public()))
}
