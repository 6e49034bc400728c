//! The changed members of a report, grouped by cause, in the order in which callers will care.

use model::{Member, Outcome, Report, Verdict, Witness};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// With more changed members than this, a reader needs the followers folded away.
const MOST_SHOWN_IN_FULL: usize = 12;

pub struct Group<'r> {
    /// The cause itself if it is a changed member, or else the member that shows it most simply.
    pub leader: &'r Member,
    pub followers: Vec<&'r Member>,
    /// As `Class.method`, if it is not the leader.
    pub cause: Option<String>,
}

/// Of those that changed, the first stands for the others.
const OF_OBJECT: [&str; 3] = ["toString", "equals", "hashCode"];

/// What a difference does to a caller that worked before, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Harm {
    NoLongerThrows,
    ThrowsAnother,
    GivesAnother,
    NowThrows,
}

pub fn is_crowded(report: &Report) -> bool {
    report.count(Verdict::Changed) > MOST_SHOWN_IN_FULL
}

/// Whether its leader's remark stands for a follower.
pub fn is_folded(report: &Report, follower: &Member) -> bool {
    is_crowded(report) || OF_OBJECT.contains(&&*follower.name)
}

/// For a `toString`, `equals` or `hashCode` that changed with the fields of its class, the member that shows that best.
fn followed<'r>(report: &'r Report, member: &Member) -> Option<&'r Member> {
    let rank = |it: &Member| OF_OBJECT.iter().position(|name| *name == it.name);
    let of_class = || report.members.iter().filter(|it| it.class == member.class);
    let was_edited = || report.edits.iter().flatten().any(|it| it.subject == member.subject());
    // Lombok's methods count as edited.
    let has_other_fields = || of_class().any(|it| matches!(it.verdict, Verdict::Added | Verdict::Removed));
    rank(member).filter(|_| member.promises.is_empty() && (!was_edited() || has_other_fields()))?;
    let changed = of_class().filter(|it| it.verdict == Verdict::Changed && !it.is_acknowledged);
    changed.min_by_key(|it| rank(it)).filter(|it| rank(it) < rank(member))
}

/// Groups the members whose change is not acknowledged, the gravest group first.
pub fn of(report: &Report) -> Vec<Group<'_>> {
    let changed = || report.members.iter().filter(|it| it.verdict == Verdict::Changed && !it.is_acknowledged);
    let runs_own_change = |member: &Member| member.causes.contains(&member.qualified());
    let own_causes: BTreeSet<String> =
        changed().filter(|member| runs_own_change(member)).map(Member::qualified).collect();
    let mut by_cause = BTreeMap::<String, Vec<&Member>>::new();
    for listed in changed() {
        let member = followed(report, listed).unwrap_or(listed);
        // A changed method that is known to differ is a likelier cause than one that may only have been refactored.
        let shared = member.causes.iter().find(|cause| own_causes.contains(*cause)).or(member.causes.first());
        let cause = shared
            .filter(|_| !runs_own_change(member) && member.promises.is_empty())
            .cloned()
            .unwrap_or_else(|| member.qualified());
        by_cause.entry(cause).or_default().push(listed);
    }
    let mut groups: Vec<_> = by_cause.into_iter().map(|(cause, members)| Group::new(&cause, members)).collect();
    groups.sort_by_cached_key(|group| Reverse(group.gravity()));
    groups
}

impl<'r> Group<'r> {
    fn new(cause: &str, mut members: Vec<&'r Member>) -> Group<'r> {
        let length = |member: &Member| member.witness.as_ref().map(|witness| witness.short.len());
        let is_of_object = |member: &Member| OF_OBJECT.contains(&&*member.name);
        members.sort_by_cached_key(|it| {
            (it.is_internal, it.qualified() != cause, is_of_object(it), it.is_indirect, length(it))
        });
        let leader = members.remove(0);
        members.sort_by_key(|member| (member.class != leader.class, &member.class, &member.name));
        let path = cause.split('(').next().unwrap_or(cause).trim_end_matches(".<init>");
        let names = path.split('.').skip_while(|name| name.starts_with(char::is_lowercase)).collect::<Vec<_>>();
        let cause = (leader.qualified() != cause).then(|| if names.is_empty() { path.into() } else { names.join(".") });
        Group { leader, followers: members, cause }
    }

    /// A short witness is an ordinary call, which more callers make; a long one needs a rare state.
    fn gravity(&self) -> impl Ord + use<> {
        let leader = self.leader;
        let gravest = self.gravest_witness();
        (!leader.is_internal, gravest.map(harm), self.followers.len(), Reverse(gravest.map(|it| it.short.len())))
    }

    pub fn gravest_witness(&self) -> Option<&'r Witness> {
        self.leader.witness.iter().chain(&self.leader.other_witnesses).min_by_key(|witness| Reverse(harm(witness)))
    }
}

fn harm(witness: &Witness) -> Harm {
    match (&witness.old, &witness.new) {
        (Outcome::Throws(_), Outcome::Throws(_)) => Harm::ThrowsAnother,
        (Outcome::Throws(_), _) => Harm::NoLongerThrows,
        (_, Outcome::Throws(_)) => Harm::NowThrows,
        _ => Harm::GivesAnother,
    }
}
