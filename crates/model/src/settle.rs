//! Draws each edit's status from the members that run it, and takes `same` back where an edit was not cleared.
//!
//! Members that share changed code may each show a part of it, so this needs a whole run, and waits for all its shards.

use crate::{Edit, EditStatus, Gap, Member, Reliance, Report, Role, Verdict};
use std::collections::{BTreeMap, BTreeSet};

const PLACES_NAMED: usize = 3;

/// For each edit of code, the gaps that no member has closed.
type Open = BTreeMap<String, BTreeSet<Gap>>;

impl Report {
    pub fn settle(&mut self) {
        let Some(mut edits) = self.edits.take() else { return };
        let open = open_gaps(&self.members);
        let changed = changed_edits(&self.members, &open);

        let mut users = BTreeMap::<&str, Vec<(&Member, &Reliance)>>::new();
        for member in &self.members {
            member.relies_on.iter().for_each(|it| users.entry(&it.edit).or_default().push((member, it)));
        }
        let own: BTreeMap<_, _> = self.members.iter().map(|member| (member.subject(), member)).collect();
        let mut places = Vec::new();
        for edit in &mut edits {
            let shown_by = std::mem::take(&mut edit.shown_by);
            let is_shown = shown_by.iter().any(|it| changed.contains(it));
            let showing = shown_by.iter().filter_map(|it| users.get(&**it)).flatten();
            places.extend(showing.map(|(member, _)| (member.subject(), edit.location.clone())));
            let drawn = match edit.kind {
                _ if is_shown => Some((EditStatus::Changed, None)),
                kind if kind.is_code() => {
                    let users = users.get(&*edit.subject).map_or(&[][..], Vec::as_slice);
                    status(
                        own.get(&edit.subject).copied(),
                        users,
                        changed.contains(&edit.subject),
                        open.get(&edit.subject),
                    )
                }
                _ => None,
            };
            (edit.status, edit.reason) = drawn.unwrap_or((edit.status, edit.reason.take()));
        }
        for member in &mut self.members {
            take_back_unearned(member, &open, &changed);
            member.relies_on.clear();
            // A private field has no place of its own.
            let shown = places.iter().find(|(subject, _)| member.location.is_none() && *subject == member.subject());
            member.location = member.location.take().or(shown.and_then(|(_, place)| place.clone()));
        }
        edits.iter().filter(|it| it.is_unchecked() && !it.kind.is_code()).for_each(|it| self.doubt_member(it));
        self.edits = Some(edits);
        self.sort();
    }

    /// The member stands as unexplored, even if its code is as it was.
    fn doubt_member(&mut self, edit: &Edit) {
        let Some(name) = &edit.member else { return };
        let named = Member { location: edit.location.clone(), ..name.entry(Verdict::Same) };
        if !self.members.iter().any(|member| member.is_same(&named)) {
            self.members.push(named.clone());
        }
        for member in self.members.iter_mut().filter(|it| it.is_same(&named) && it.verdict == Verdict::Same) {
            member.is_edited = true;
            member.reason = None;
            doubt(member, edit.what.clone());
        }
    }
}

fn open_gaps(members: &[Member]) -> Open {
    let mut open = Open::new();
    for reliance in members.iter().filter(|it| it.verdict == Verdict::Same).flat_map(|it| &it.relies_on) {
        let gaps: BTreeSet<_> = reliance.gaps.iter().cloned().collect();
        open.entry(reliance.edit.clone()).and_modify(|known| known.retain(|gap| gaps.contains(gap))).or_insert(gaps);
    }
    open
}

/// A witness may run refactored code beside the code that it shows to differ, so an edit gets the blame only where
/// nothing else explains the witness.
fn changed_edits(members: &[Member], open: &Open) -> BTreeSet<String> {
    let causes_of = |member: &'_ Member| -> Vec<String> {
        member.relies_on.iter().filter(|it| it.role == Role::Cause).map(|it| it.edit.clone()).collect()
    };
    let all: Vec<_> = members.iter().filter(|it| it.differs()).map(causes_of).collect();
    let sure: BTreeSet<_> = all.iter().filter(|causes| causes.len() == 1).flatten().cloned().collect();
    let mut changed = sure.clone();
    for causes in all.iter().filter(|causes| !causes.iter().any(|it| sure.contains(it))) {
        let uncleared: Vec<_> = causes.iter().filter(|it| open.get(*it).is_none_or(|gaps| !gaps.is_empty())).collect();
        changed
            .extend(if uncleared.is_empty() { Vec::from_iter(causes.first()) } else { uncleared }.into_iter().cloned());
    }
    changed
}

/// What others showed of an edit is no help once that edit is known to make a difference somewhere.
fn take_back_unearned(member: &mut Member, open: &Open, changed: &BTreeSet<String>) {
    if member.verdict != Verdict::Same {
        return;
    }
    let is_open = |reliance: &Reliance, gap| changed.contains(&reliance.edit) || open[&reliance.edit].contains(gap);
    let gaps = member.relies_on.iter().flat_map(|it| it.gaps.iter().filter(move |gap| is_open(it, gap)));
    if let Some(reason) = described(&gaps.cloned().collect()) {
        doubt(member, reason);
    }
}

fn doubt(member: &mut Member, reason: String) {
    member.verdict = Verdict::Unexplored;
    member.reason = Some(member.reason.take().map_or(reason.clone(), |remark| format!("{reason}; {remark}")));
    member.oracles.clear();
}

/// The most basic lack, with its places.
fn described(gaps: &BTreeSet<Gap>) -> Option<String> {
    let first = gaps.first()?;
    let place = |gap: &Gap| gap.line.map_or(gap.file.clone(), |line| format!("{}:{line}", gap.file));
    let mut places: Vec<_> = gaps.iter().filter(|gap| gap.lack == first.lack).map(place).collect();
    places.dedup();
    Some(format!("{} {}", first.lack, text::listed(&places, PLACES_NAMED)))
}

/// `None` if no member has anything to say of the edit. `own` is the member that was edited.
fn status(
    own: Option<&Member>,
    users: &[(&Member, &Reliance)],
    is_changed: bool,
    open: Option<&BTreeSet<Gap>>,
) -> Option<(EditStatus, Option<String>)> {
    let unchecked = |reason| Some((EditStatus::Unchecked, reason));
    match own.map(|member| member.verdict) {
        Some(Verdict::Added) => return Some((EditStatus::Added, None)),
        Some(Verdict::Removed) => return Some((EditStatus::Removed, None)),
        _ if is_changed || own.is_some_and(|it| it.differs() && !it.is_indirect) => {
            return Some((EditStatus::Changed, None));
        }
        _ => {}
    }
    let answering = || users.iter().filter(|(_, it)| it.role == Role::Answers).map(|(member, _)| *member).chain(own);
    let is_in_doubt = |member: &&Member| matches!(member.verdict, Verdict::Unexplored | Verdict::Flaky);
    if let Some(reason) = open.and_then(described) {
        return unchecked(own.filter(is_in_doubt).and_then(|it| it.reason.clone()).or(Some(reason)));
    }
    match (answering().find(is_in_doubt), open) {
        (Some(member), _) => unchecked(member.reason.clone()),
        (None, Some(_)) => Some((EditStatus::Same, None)),
        (None, None) => {
            let (member, _) = users.iter().find(|(member, _)| is_in_doubt(member)).or(users.first())?;
            let hidden = format!("`{}` differs for another edit, which may hide this one", member.title());
            unchecked(member.reason.clone().or(Some(hidden)))
        }
    }
}
