//! The edits that a member's verdict rests on.

use crate::edits::side_of;
use crate::reuse::{self, Key};
use crate::{Api, Member};
use java::{CodeEdit, Mark, MethodRef, Need, Reach, Side};
use jvm::Coverage;
use model::Role;
use rustc_hash::{FxHashMap, FxHashSet};

/// Further off than this, some other public member is nearer to the change, even if it is not in the run.
const NEAR: u32 = 3;

/// How near the members of a run come to the changed code.
pub struct Nearest {
    /// For the changed block that members are nearest to, the least distance of any that calls it.
    to_mark: FxHashMap<u32, u32>,
    /// Of any public member, in the run or not.
    to_edit: Vec<Option<u32>>,
    /// The edits that some member of the run comes to otherwise than by reading what they store.
    called: FxHashSet<u32>,
}

impl Nearest {
    pub fn among(api: &Api, members: &[&Member]) -> Nearest {
        let mut to_mark = FxHashMap::<u32, u32>::default();
        for reach in members.iter().filter_map(|member| member.reach.as_ref()).filter(|reach| reach.by_calls) {
            if let Some(&mark) = reach.marks.first() {
                to_mark.entry(mark).and_modify(|it| *it = reach.distance.min(*it)).or_insert(reach.distance);
            }
        }
        let callers = members.iter().filter_map(|member| member.reach.as_ref()).filter(|reach| !reach.is_only_by_state);
        // No run can call a public method that one version lacks, so none leaves it out.
        let came_or_went = |edit: &CodeEdit| edit.is_in != [true; 2] && is_public(api, side_of(edit), &edit.method);
        let one_sided = (0..).zip(api.changes.edits()).filter(|(_, edit)| came_or_went(edit)).map(|(id, _)| id);
        let called = callers.flat_map(|reach| &reach.edits).map(|(id, _)| *id).chain(one_sided).collect();
        Nearest { to_mark, to_edit: api.changes.steps_from_public(), called }
    }

    /// For a member that only reads what changed code stores: the nearest such edit, if the run leaves all of them out.
    pub fn unchecked_writer(&self, reach: &Reach) -> Option<u32> {
        let is_checked = reach.edits.iter().any(|(id, _)| self.called.contains(id));
        reach.edits.first().filter(|_| reach.is_only_by_state && !is_checked).map(|(id, _)| *id)
    }

    /// Whether another member of the run is nearer to the change that this one is nearest to.
    pub fn has_nearer(&self, reach: &Reach) -> bool {
        reach.marks.first().and_then(|mark| self.to_mark.get(mark)).is_some_and(|least| *least < reach.distance)
    }
}

pub struct ChangedCode<'a> {
    api: &'a Api,
    reach: Option<&'a Reach>,
    /// Changed blocks that the member can reach: one of them must run.
    reachable: Vec<u32>,
    /// Its own edits, those of its private helpers, and those that have no member of their own and none nearer.
    answered: Vec<u32>,
}

impl<'a> ChangedCode<'a> {
    pub fn of(api: &'a Api, reach: Option<&'a Reach>, nearest: &Nearest) -> ChangedCode<'a> {
        let Some(reach) = reach else { return ChangedCode { api, reach, reachable: Vec::new(), answered: Vec::new() } };
        let mark = |id: &u32| &api.changes.marks()[*id as usize];
        // Changed code that only stores what the member reads, or that is one of several overrides which it might call,
        // need not run here, as long as it has a verdict of its own, or a nearer member answers for it.
        let has_own_verdict = reach.marks.first().map(mark).is_some_and(|it| is_public(api, it.side, &it.method));
        let is_nearest = reach.by_calls && reach.distance <= NEAR && !nearest.has_nearer(reach);
        let must_run = reach.by_direct_calls || (is_nearest && !has_own_verdict);
        // A class is initialised once, perhaps for an earlier member.
        let tells = |id: &&u32| must_run && &*mark(id).method.name != "<clinit>" && mark(id).need != Need::Nothing;

        let is_answered = |&&(id, steps): &&(u32, u32)| {
            let edit = &api.changes.edits()[id as usize];
            nearest.to_edit[id as usize].is_none_or(|fewest| steps <= fewest)
                && api.version(side_of(edit)).is_own(&edit.method.owner)
                && ((steps <= 1 && !reach.is_only_by_state) || edit.is_in == [true; 2])
                && !is_wider_overload(api, edit, reach)
        };
        let own = reach.own_marks.iter().map(|id| mark(id).edit);
        let answered = distinct(own.chain(reach.edits.iter().filter(is_answered).map(|(id, _)| *id)));
        ChangedCode {
            api,
            reach: Some(reach),
            reachable: reach.marks.iter().filter(tells).copied().collect(),
            answered,
        }
    }

    /// What the other members of the run decide about it.
    pub fn add_to(&self, key: &mut Key) {
        reuse::add_marks(key, self.api, &self.reachable);
        reuse::add_edits(key, self.api, &self.answered);
    }

    /// Whether the search may stop, for all that coverage tells.
    pub fn has_run(&self, coverage: &Coverage) -> bool {
        let own = self.reach.iter().flat_map(|reach| &reach.own_marks);
        let mut needed = own.filter(|&&id| self.api.changes.marks()[id as usize].need != Need::Nothing);
        needed.all(|&id| coverage.of(id).at_all()) && self.missed(coverage).is_none()
    }

    /// The nearest changed block, if some had to run and none did.
    pub fn missed(&self, coverage: &Coverage) -> Option<&'a Mark> {
        let has_run = |&id: &u32| {
            let ran = coverage.of(id);
            ran.in_call_that_returned() || ran.in_call_that_threw() || ran.in_follow_up() || ran.in_initialiser()
        };
        let first = self.reachable.first().filter(|_| !self.reachable.iter().any(has_run))?;
        Some(&self.api.changes.marks()[*first as usize])
    }

    /// Those that it answers for, and then those that its calls ran, that it calls itself, or whose constants it reads.
    pub fn edits(&self, coverage: &Coverage) -> Vec<(u32, Role)> {
        let (changes, Some(reach)) = (&self.api.changes, self.reach) else { return Vec::new() };
        let ran = coverage.marks().filter(|(_, ran)| ran.in_call_that_returned() || ran.in_call_that_threw());
        let ran = ran.map(|(id, _)| changes.marks()[id as usize].edit);
        let is_read = |&&(id, steps): &&(u32, u32)| {
            steps <= NEAR && changes.edits()[id as usize].marks.iter().any(|&mark| coverage.of(mark).in_initialiser())
        };
        let read = reach.edits.iter().filter(is_read).map(|(id, _)| *id).filter(|_| !reach.is_only_by_state);
        let called = ran.chain(reach.called_edits.iter().copied()).filter(|id| reach.shared_edits.contains(id));
        let is_in_both = |id: &u32| changes.edits()[*id as usize].is_in == [true; 2];
        let used = distinct(called.chain(read.filter(is_in_both)).filter(|id| !self.answered.contains(id)));
        self.answered.iter().map(|&id| (id, Role::Answers)).chain(used.into_iter().map(|id| (id, Role::Uses))).collect()
    }
}

/// A public method that came or went, and takes more parameters than the member. Part of it is for other callers.
fn is_wider_overload(api: &Api, edit: &CodeEdit, reach: &Reach) -> bool {
    let side = side_of(edit);
    let params = |method: &MethodRef| {
        let class = api.version(side).class(&method.owner)?;
        Some(class.method(&method.name, &method.descriptor)?.params.len())
    };
    let of_member = reach.methods.iter().take(2).find_map(params);
    edit.is_in != [true; 2] && is_public(api, side, &edit.method) && params(&edit.method) > of_member
}

fn distinct(ids: impl Iterator<Item = u32>) -> Vec<u32> {
    Vec::from_iter(std::collections::BTreeSet::from_iter(ids))
}

fn is_public(api: &Api, side: Side, method: &MethodRef) -> bool {
    let version = api.version(side);
    let class = version.class(&method.owner).filter(|_| version.is_accessible(&method.owner));
    class.is_some_and(|class| class.method(&method.name, &method.descriptor).is_some_and(|it| it.access.is_public()))
}
