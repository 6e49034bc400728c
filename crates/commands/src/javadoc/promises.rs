//! What `mantic diff` says of Javadoc: the promises that a change breaks, and those that it makes the code keep.
//!
//! It translates with the built-in scorer, which needs no download, takes milliseconds and never sees the code.

use super::{Translated, entry, member_entry};
use crate::Error;
use crate::Session;
use docs::{Evidence, Library, Oracle};
use explore::WitnessResult;
use java::{Class, Side, Sources};
use model::{Check, Member, Outcome, Proof, Status, Verdict, Witness};
use scorers::Weights;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Fills in the `promises` of the changed members.
pub fn add_promises(session: &Session, entries: &mut [Member]) -> Result<(), Error> {
    let mut changed: Vec<&mut Member> = entries.iter_mut().filter(|it| it.verdict == Verdict::Changed).collect();
    let lineages: Vec<_> = changed.iter().map(|entry| lineage(session, &entry.class)).collect();
    let Some(sources) = sources(session, lineages.iter().flatten())? else { return Ok(()) };
    let (places, members): (Vec<usize>, Vec<docs::Member>) = documented(&sources, &changed, &lineages).unzip();
    let scorer = Weights::shipped_built_in();
    let oracles = Library::new(&sources).oracles(&members, &scorer, docs::DEFAULT_CONFIDENCE).map_err(Error::Unable)?;
    let all = members.iter().zip(oracles).map(|(member, oracles)| Translated { sources: &sources, member, oracles });
    let all: Vec<(usize, Translated)> = places.into_iter().zip(all).collect();

    let of_member = |(place, translated): &(usize, Translated)| trials(changed[*place], translated);
    let trials: Vec<_> = all.iter().map(of_member).collect();
    if trials.iter().all(|(member, _)| member.oracles.is_empty()) {
        return Ok(());
    }
    let results = explore::on_witnesses(&session.api, &trials, &session.options())?;
    let mut promises = Vec::new();
    for (member, (place, translated)) in all.iter().enumerate() {
        for (at, oracle) in at_stake(changed[*place], translated).enumerate() {
            let own = results.iter().filter(|it| (it.member, it.oracle) == (member, at));
            promises.extend(judged(translated, oracle, &Vec::from_iter(own)).map(|promise| (*place, promise)));
        }
    }
    promises.into_iter().for_each(|(place, promise)| changed[place].promises.push(promise));
    Ok(())
}

/// The class and its supertypes, as far as they are the project's own.
fn lineage(session: &Session, name: &str) -> Vec<Arc<Class>> {
    let path = &session.api.new;
    let Some(class) = path.own_classes().iter().find(|class| *class.source_name == *name) else { return Vec::new() };
    path.supertypes(&class.name).iter().filter(|name| path.is_own(name)).filter_map(|name| path.class(name)).collect()
}

/// Of the new version, and only the files of those classes. `None` if none is at hand.
fn sources<'c>(session: &Session, classes: impl Iterator<Item = &'c Arc<Class>>) -> Result<Option<Sources>, Error> {
    let by_file: BTreeMap<String, &Arc<Class>> = classes.map(|class| (class.source_path(), class)).collect();
    if by_file.is_empty() {
        return Ok(None);
    }
    let (build, names) = (session.build(), session.sources(Side::New));
    let read = |(file, class): (String, &Arc<Class>)| Some((build.path_of(&file), names.lines(class)?.join("\n")));
    let files: Vec<_> = by_file.into_iter().filter_map(read).collect();
    Ok((!files.is_empty()).then(|| Sources::read(files, &session.api.new.paths, &session.jdk_api)).transpose()?)
}

/// The declaration of each entry that has tags, after the entry's place.
fn documented<'s>(
    sources: &'s Sources,
    entries: &[&mut Member],
    lineages: &[Vec<Arc<Class>>],
) -> impl Iterator<Item = (usize, docs::Member<'s>)> {
    let declared = |entry: &Member, class: &Class| {
        docs::member(sources, &sources.classes.class(&class.name)?, &entry.name, &entry.params)
    };
    let found = entries.iter().zip(lineages).map(move |(entry, all)| all.iter().find_map(|it| declared(entry, it)));
    found.enumerate().filter_map(|(place, member)| Some((place, member.filter(|it| !it.tags.is_empty())?)))
}

fn witnesses(entry: &Member) -> impl Iterator<Item = &Witness> {
    let of_formulas = entry.oracles.iter().filter_map(model::Oracle::difference);
    entry.witness.iter().chain(&entry.other_witnesses).chain(of_formulas)
}

/// The sure promises that a witness could bear on. Most changes have none, and then no JVM is started.
fn at_stake<'t>(entry: &Member, translated: &'t Translated) -> impl Iterator<Item = &'t Oracle<'t>> {
    let outcomes = || witnesses(entry).flat_map(|witness| [&witness.old, &witness.new]);
    let may_bear = move |oracle: &&Oracle| match oracle.kind {
        docs::Kind::Pre => false,
        docs::Kind::Throws => outcomes().any(|outcome| matches!(outcome, Outcome::Throws(_))),
        docs::Kind::Post | docs::Kind::Invariant | docs::Kind::Example => true,
    };
    let is_sure = |it: &&Oracle| it.is_sure() && matches!(it.evidence, Evidence::Javadoc { .. });
    translated.oracles.iter().filter(is_sure).filter(may_bear)
}

fn trials<'m>(changed: &'m Member, translated: &Translated) -> (Member, Vec<&'m Witness>) {
    let Translated { member, oracles, .. } = translated;
    let trial = |it: &Oracle| Some(entry(it, &it.trial(&it.expr, member, oracles)?, it.confidence()));
    let oracles = at_stake(changed, translated).filter_map(trial).collect();
    let mut distinct = Vec::new();
    witnesses(changed).for_each(|witness| distinct.extend((!distinct.contains(&witness)).then_some(witness)));
    (Member { class: changed.class.clone(), oracles, ..member_entry(member) }, distinct)
}

/// Broken if one call breaks it only now. Kept if one call broke it only before, and none does now.
fn judged(translated: &Translated, oracle: &Oracle, results: &[&WitnessResult]) -> Option<model::Oracle> {
    let is_excused = |outcome: &Outcome| matches!(outcome, Outcome::Throws(class) if translated.documents(class));
    let newly = |side: usize| {
        let breaks = |it: &WitnessResult, side: usize| it.statuses[side] == Status::Broken;
        let outcome = |it: &WitnessResult| if side == 0 { it.witness.old.clone() } else { it.witness.new.clone() };
        results.iter().find(|it| breaks(it, side) && !breaks(it, 1 - side) && !is_excused(&outcome(it)))
    };
    let holds_now = results.iter().all(|it| it.statuses[1] != Status::Broken);
    let kept = newly(0).filter(|it| holds_now && it.statuses[1] == Status::Held);
    let result = newly(1).or(kept)?;
    Some(model::Oracle {
        check: Some(Check { status: result.statuses[1], reason: None, file: None, line: None }),
        witness: Some(Proof::Difference(result.witness.clone())),
        ..entry(oracle, &oracle.expr, oracle.confidence())
    })
}
