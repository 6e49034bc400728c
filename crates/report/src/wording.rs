//! What every format says of members, oracles and witnesses, in plain words.

use crate::groups::Group;
use crate::style::escaped;
use model::{
    Edit, EditStatus, Kind, Member, Oracle, Outcome, Report, Status, Varied, Verdict, Versions, When, Witness,
    simple_class,
};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use text::counted;

const MOST_NAMES_LISTED: usize = 8;
const LONGEST_VALUE: usize = 160;

/// What follows a member's name, if it has a route.
pub(crate) fn route(member: &Member) -> String {
    member.route.as_ref().map(|route| format!(" [{route}]")).unwrap_or_default()
}

pub(crate) fn heading(member: &Member) -> String {
    member.signature() + &route(member)
}

pub(crate) fn formula(oracle: &Oracle) -> String {
    let short = format!("{:#}", oracle.expr);
    match oracle.exception.as_deref().map(simple_class) {
        Some(class) if short == "true" => format!("throws({class})"),
        Some(class) => format!("{short} ==> throws({class})"),
        None if oracle.kind == Kind::Example => format!("{oracle:#}"),
        None if oracle.kind == Kind::Pre && oracle.delta.is_none() => format!("requires {short}"),
        None => short,
    }
}

pub(crate) fn when(member: &Member) -> Option<String> {
    let When { expr, is_sufficient, is_necessary, varied } = member.when.as_ref()?;
    let witness = if member.other_witnesses.is_empty() { "the witness" } else { "the first witness" };
    let condition = format!("{expr:#}");
    let place =
        |it: &Varied| format!("{}{} in {witness}", if it.is_repeated { "each " } else { "" }, clipped(&it.literal));
    let scope = match &varied[..] {
        [] if condition == "true" => return Some("differs in every call that was tried".into()),
        [one] if condition == "true" => {
            return Some(format!("differs with any one valid value in place of {}", place(one)));
        }
        all if condition == "true" => {
            let proviso = if all.iter().any(|it| it.is_repeated) { ", if equal ones stay equal" } else { "" };
            return Some(format!("differs with any valid values in place of the literals of {witness}{proviso}"));
        }
        [one] => format!(", where {} replaces {}", one.name, place(one)),
        _ => String::new(),
    };
    Some(match (is_sufficient, is_necessary) {
        (true, true) => format!("differs exactly when {condition}{scope}"),
        (true, false) => format!("differs at least when {condition}{scope}"),
        // A difference that the search missed may lie outside it.
        (false, _) => format!("differs only when {condition}, in the calls that were tried"),
    })
}

pub(crate) fn change(witness: &Witness) -> String {
    let was = match &witness.old {
        Outcome::Throws(class) => format!("threw {}", simple_class(class)),
        Outcome::Stopped(what) => format!("the old {what}"),
        Outcome::Value(value) if value == "returns" => "returned".into(),
        other => format!("was {}", shown(other)),
    };
    let circumstance = witness.circumstance.as_ref().map(|it| format!(" ({})", escaped(it))).unwrap_or_default();
    format!("{was}, now {}{circumstance}", shown(&witness.new))
}

pub(crate) fn clipped(text: &str) -> String {
    match text.char_indices().nth(LONGEST_VALUE) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

pub(crate) fn shown(outcome: &Outcome) -> String {
    match outcome {
        Outcome::Text(text) => format!("\"{}\"", clipped(text).replace('\\', "\\\\").replace('"', "\\\"")),
        Outcome::Value(text) if text.trim() != text || text.is_empty() => format!("\"{}\"", clipped(text)),
        Outcome::Value(text) | Outcome::Stopped(text) => clipped(text),
        Outcome::Throws(class) => format!("throws {}", simple_class(class)),
    }
}

pub(crate) fn some_of<T: ?Sized>(items: &[&T], name: impl Fn(&T) -> String) -> String {
    let mut names: Vec<_> = items.iter().take(MOST_NAMES_LISTED).map(|item| name(item)).collect();
    names.extend((items.len() > names.len()).then(|| format!("and {} more", items.len() - names.len())));
    names.join(", ")
}

pub(crate) fn also_changed(group: &Group) -> Option<String> {
    let name = |it: &Member| if it.class == group.leader.class { it.signature() } else { it.title() };
    let cause = group.cause.as_deref().unwrap_or("it");
    (!group.followers.is_empty()).then(|| format!("also changed through {cause}: {}", some_of(&group.followers, name)))
}

/// The unchecked edits, but for those of which an unexplored or flaky member's own line says as much.
pub(crate) fn edits_without_line(report: &Report) -> impl Iterator<Item = &Edit> {
    let in_doubt =
        report.members.iter().filter(|it| it.is_edited && matches!(it.verdict, Verdict::Unexplored | Verdict::Flaky));
    let reasons: BTreeMap<_, _> = in_doubt.map(|member| (member.subject(), member.reason.as_ref())).collect();
    let said: BTreeSet<_> = reasons.values().flatten().copied().collect();
    report.unchecked_edits().filter(move |edit| match edit.kind.is_code() {
        true => !reasons.contains_key(&edit.subject),
        false => !said.contains(&edit.what),
    })
}

pub(crate) fn unchecked(edit: &Edit) -> String {
    edit.reason.as_ref().map_or(edit.what.clone(), |reason| format!("{}: {reason}", edit.what))
}

pub(crate) fn notes(report: &Report) -> Vec<String> {
    let mut notes = Vec::new();
    if let Versions::Pair { used_by: Some(project), .. } = &report.versions {
        notes.push(match report.members.is_empty() {
            true => format!("No change reaches a member that the project in `{project}` uses."),
            false => format!("These are only the members that the project in `{project}` uses."),
        });
    } else if report.members.is_empty() && report.unchecked_edits().next().is_none() {
        let is_about_change = !matches!(report.versions, Versions::Single { since: None, .. });
        notes.push(
            if is_about_change { "No change reaches a public member." } else { "There is no public member." }.into(),
        );
    }
    let breaks_promise = |member: &&Member| member.promises.iter().any(|it| it.status() == Some(Status::Broken));
    let breaking = report.members.iter().filter(breaks_promise).count();
    if breaking > 0 {
        notes.push(format!("The change breaks what the Javadoc of {} promises.", counted(breaking, "member")));
    }
    let wanted = most_wanted_types(report);
    if !wanted.is_empty() {
        let types = some_of(&wanted, str::to_owned);
        let has_tests = report.members.iter().any(|member| member.test_inputs.is_some());
        let other_way = if has_tests { "" } else { ", or try --with-tests" };
        notes.push(format!("A factory method would help for {types}. Name one with --factory{other_way}."));
    }
    let tested: Vec<_> = report.members.iter().filter_map(|member| member.test_inputs).collect();
    if !tested.is_empty() {
        let inputs = counted(tested.iter().sum::<usize>(), "input");
        let called = tested.iter().filter(|&&inputs| inputs > 0).count();
        notes.push(format!("The project's tests gave {inputs} for {called} of {}.", counted(tested.len(), "member")));
    }
    let cut_short = report.members.iter().filter(|member| member.cut_short).count();
    if cut_short > 0 {
        notes.push(format!("--time cut the search short for {}.", counted(cut_short, "member")));
    }
    notes.iter().map(|note| escaped(note)).collect()
}

/// Those that could not be built, first the one that most members lack.
fn most_wanted_types(report: &Report) -> Vec<&str> {
    let mut counts = BTreeMap::<&str, usize>::new();
    report.members.iter().flat_map(|it| &it.needs_factories).for_each(|ty| *counts.entry(ty).or_default() += 1);
    let mut types: Vec<_> = counts.keys().copied().collect();
    types.sort_by_key(|ty| Reverse(counts[ty]));
    types
}

/// Such as "5 edits: 2 change behaviour, 1 does not, 2 were not checked".
pub(crate) fn edit_tally(edits: &[Edit]) -> String {
    let count = |status| edits.iter().filter(|edit| edit.status == status).count();
    let same = match count(EditStatus::Changed) {
        0 => ["does not change behaviour", "do not change behaviour"],
        _ => ["does not", "do not"],
    };
    let parts = [
        (EditStatus::Changed, ["changes behaviour", "change behaviour"]),
        (EditStatus::Same, same),
        (EditStatus::Unchecked, ["was not checked", "were not checked"]),
        (EditStatus::Added, ["adds code", "add code"]),
        (EditStatus::Removed, ["removes code", "remove code"]),
    ];
    let present = parts.into_iter().map(|(status, words)| (count(status), words)).filter(|(count, _)| *count > 0);
    let parts: Vec<_> = present.map(|(count, words)| format!("{count} {}", words[usize::from(count > 1)])).collect();
    if edits.is_empty() { "no edits".into() } else { format!("{}: {}", counted(edits.len(), "edit"), parts.join(", ")) }
}
