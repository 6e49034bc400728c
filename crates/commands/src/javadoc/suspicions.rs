//! The second round of `--verify`, for the tags that the first left in doubt.

use super::{Translated, member_entry, tag_entry};
use crate::Error;
use crate::Session;
use docs::{Library, Suspicion};
use explore::Purpose;
use java::ClassPath;
use model::{Check, Entries, Kind, Member, Oracle, Source, Status, TagName};
use spec::Expr;

/// Adds what it finds to `entries`, which has one for each member.
pub fn follow_up(session: &Session, members: &[Translated], entries: &mut [Member]) -> Result<(), Error> {
    let Some(library) = members.first().map(|it| Library::new(it.sources)) else { return Ok(()) };
    let all = Vec::from_iter(
        members.iter().zip(&*entries).map(|(it, entry)| suspicions(&library, &session.api.new, it, entry)),
    );
    let of_member = |(translated, suspicions): (&Translated, &Vec<Suspicion>)| {
        let grounds = suspicions.iter().flat_map(|it| it.grounds.iter().flatten()).map(ground);
        let oracles = suspicions.iter().map(|it| stated(it, &it.trial)).chain(grounds).collect();
        Member { oracles, ..member_entry(translated.member) }
    };
    let trials = Vec::from_iter(members.iter().zip(&all).map(of_member).filter(|it| !it.oracles.is_empty()));
    if trials.is_empty() {
        return Ok(());
    }
    let trials = Entries { members: trials, classes: Vec::new() };
    let ran = session.verify(&trials, Purpose::Report(None))?.members;
    for ((translated, suspicions), entry) in members.iter().zip(&all).zip(entries) {
        let Some(ran) = ran.iter().find(|other| other.is_same(entry)) else { continue };
        entry.calls += ran.calls;
        for finding in suspicions.iter().filter_map(|it| finding(translated, it, ran)) {
            let is_of_its_tag = |other: &Oracle| place(other) == place(&finding);
            if !entry.oracles.iter().any(|other| is_of_its_tag(other) && other.status() == Some(Status::Broken)) {
                entry.oracles.retain(|other| !is_of_its_tag(other));
                entry.oracles.push(finding);
            }
        }
    }
    Ok(())
}

fn place(oracle: &Oracle) -> Option<(TagName, &Option<String>, usize)> {
    oracle.tag.as_ref().map(|tag| (tag.name, &tag.subject, tag.nth))
}

/// An oracle that held, or is a finding already, raises none. An abstract member is only called on mantic's own objects.
fn suspicions<'t>(
    library: &Library,
    code: &ClassPath,
    translated: &'t Translated,
    entry: &Member,
) -> Vec<Suspicion<'t>> {
    let Translated { member, oracles, .. } = translated;
    let is_open = |suspicion: &Suspicion| {
        let own = stated(suspicion, &suspicion.claim);
        let is_settled = |it: &Oracle| place(it) == place(&own) && it.status() != Some(Status::Untested);
        !member.method.access.is_abstract() && !entry.oracles.iter().any(is_settled)
    };
    let of_oracles = oracles.iter().filter_map(|oracle| oracle.suspicion(member, oracles));
    of_oracles.chain(member.tags.iter().flat_map(|tag| library.suspicions(code, member, tag))).filter(is_open).collect()
}

fn stated(suspicion: &Suspicion, formula: &Expr) -> Oracle {
    let exception = suspicion.tag.exception.as_ref().map(|class| class.replace('$', "."));
    let oracle = Oracle::new(suspicion.kind, formula.clone(), exception, Source::Javadoc);
    Oracle { tag: Some(tag_entry(suspicion.tag, suspicion.confidence)), ..oracle }
}

fn ground(formula: &Expr) -> Oracle {
    Oracle::new(Kind::Post, formula.clone(), None, Source::Javadoc)
}

fn finding(translated: &Translated, suspicion: &Suspicion, ran: &Member) -> Option<Oracle> {
    let outcome = |oracle: Oracle| ran.oracles.iter().find(|other| other.says_the_same(&oracle));
    let holds = |formula: &Expr| outcome(ground(formula)).is_some_and(|it| it.status() == Some(Status::Held));
    let broken = outcome(stated(suspicion, &suspicion.trial))?;
    let thrown = broken.counterexample()?.gives.strip_prefix("throws ");
    // Only a formula that throws is broken for a reason, and that is no fault of the comment.
    let is_undefined = broken.check.as_ref()?.reason.is_some();
    let is_excused = thrown.map_or(suspicion.must_throw, |class| match &suspicion.cause {
        Some(word) => !spec::simple_name(class).to_lowercase().contains(word),
        None => translated.documents(class),
    });
    let is_shown = !is_undefined && !is_excused && suspicion.grounds.iter().any(|all| all.iter().all(holds));
    is_shown.then(|| Oracle {
        check: Some(Check { status: Status::Broken, reason: Some(suspicion.reason.clone()), file: None, line: None }),
        witness: broken.witness.clone(),
        ..stated(suspicion, &suspicion.claim)
    })
}
