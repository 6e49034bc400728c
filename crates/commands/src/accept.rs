//! `--accept`: writes the oracles of a report that pass the gate to the files of accepted oracles.

use crate::{Accepted, Error, Session, gate};
use model::{Check, Delta, Entries, Kind, Oracle, Report, Source, Status, Verdict};
use oracles::{Decision, Topic};
use text::counted;

pub fn accept(session: &Session, report: &Report, mut accepted: Accepted) -> Result<(), Error> {
    accepted.folder.save()?;
    let (path, progress) = (&session.api.new, &session.request.progress);
    let mut candidates = new_oracles(session, report, &accepted);
    candidates.extend(kept_oracles(session, report, &accepted)?);
    let mut judged = gated(session, &candidates)?;
    judged.extend(new_examples(session, report, &judged, &accepted)?);

    accepted.read_again()?;
    let (mut added, mut removed) = (0, 0);
    for topic in Topic::all(&judged) {
        for oracle in topic.oracles() {
            match (oracle.place(), oracle.status(), oracle.source) {
                (None, Some(Status::Held), _) => {
                    accepted.folder.decide(path, topic, oracle, Decision::Accept);
                    added += 1;
                }
                (Some(_), Some(Status::Broken), Source::Execution) => {
                    accepted.folder.remove(path, topic, oracle);
                    progress.step(&format!("Removed, as it no longer holds: {}", topic.with_oracle(oracle)));
                    removed += 1;
                }
                // It would fail every check from now on.
                (Some(_), Some(Status::Untested), Source::Execution) if session.request.time.is_none() => {
                    accepted.folder.remove(path, topic, oracle);
                    progress.step(&format!("Removed, as {}: {}", gate::reason(oracle), topic.with_oracle(oracle)));
                    removed += 1;
                }
                (Some((file, line)), Some(Status::Broken), _) => {
                    progress.warn(&format!("{file}:{line} does not hold. It stays, since it was not inferred."));
                }
                _ => {}
            }
        }
    }
    accepted.folder.save()?;
    let removed = if removed == 0 { String::new() } else { format!(", and removed {removed}") };
    progress.step(&format!("Accepted {} in {}{removed}.", counted(added, "new oracle"), accepted.folder.name()));
    Ok(())
}

/// The report's new oracles that pass the gate.
pub fn offers(session: &Session, report: &Report, accepted: &Accepted) -> Result<Entries, Error> {
    let mut judged = gated(session, &new_oracles(session, report, accepted))?;
    judged.retain_oracles(|oracle| oracle.status() == Some(Status::Held));
    let mut known = kept_oracles(session, report, accepted)?;
    known.extend(judged.clone());
    for member in new_examples(session, report, &known, accepted)?.members {
        match judged.members.iter_mut().find(|it| it.is_same(&member)) {
            Some(same) => same.oracles.extend(member.oracles),
            None => judged.members.push(member),
        }
    }
    Ok(judged)
}

/// Examples for what the `known` oracles leave open in the members that the report ran.
fn new_examples(session: &Session, report: &Report, known: &Entries, accepted: &Accepted) -> Result<Entries, Error> {
    if report.command == "docs" || session.request.formulas.limit == 0 {
        return Ok(Entries::default());
    }
    let mut known = known.clone();
    known.retain_oracles(|oracle| oracle.status() != Some(Status::Broken));
    let parts = session.newest().for_each_group(|part| {
        let mut members = part.members();
        members.retain(|member| ran(report).any(|it| it.is_same(&member.entry(&part.api))));
        if members.is_empty() {
            return Ok(Entries::default());
        }
        session.request.progress.step("Choosing examples for the mutants that no formula kills");
        Ok(explore::examples(&part.api, &members, &known.of_classes(|class| part.owns(class)), &part.options())?)
    })?;
    let mut examples = Entries::from_iter(parts);
    for member in &mut examples.members {
        let is_new = |it: &&Oracle| !accepted.folder.knows(&session.api.new, Topic::Member(member), it);
        let check = Check { status: Status::Held, reason: None, file: None, line: None };
        member.oracles = member
            .oracles
            .iter()
            .filter(is_new)
            .map(|it| Oracle { check: Some(check.clone()), ..it.clone() })
            .collect();
    }
    Ok(examples)
}

fn ran(report: &Report) -> impl Iterator<Item = &model::Member> {
    report.members.iter().filter(|it| matches!(it.verdict, Verdict::Explored | Verdict::Changed))
}

/// The oracles that a report gives its last version, but for those that were accepted or rejected before.
fn new_oracles(session: &Session, report: &Report, accepted: &Accepted) -> Entries {
    let of_topic = |topic: Topic| {
        let is_new =
            |it: &&Oracle| it.delta != Some(Delta::Removed) && !accepted.folder.knows(&session.api.new, topic, it);
        topic.oracles().iter().filter(is_new).map(|oracle| Oracle { check: None, ..oracle.clone() }).collect()
    };
    let members = report.members.iter().map(|it| model::Member { oracles: of_topic(Topic::Member(it)), ..it.clone() });
    let classes = report.classes.iter().map(|it| model::Class { oracles: of_topic(Topic::Objects(it)), ..it.clone() });
    Entries {
        members: members.filter(|member| !member.oracles.is_empty()).collect(),
        classes: classes.filter(|class| !class.oracles.is_empty()).collect(),
    }
}

/// The accepted oracles of what the report ran. Javadoc has no say in what was inferred from runs.
fn kept_oracles(session: &Session, report: &Report, accepted: &Accepted) -> Result<Entries, Error> {
    if report.command == "docs" {
        return Ok(Entries::default());
    }
    let mut kept = accepted.entries(&session.api.new)?;
    // An example of any member may call a changed one to build its objects.
    for member in kept.members.iter_mut().filter(|member| !ran(report).any(|other| other.is_same(member))) {
        member.oracles.retain(|oracle| oracle.kind == Kind::Example && member.verdict != Verdict::Removed);
    }
    kept.members.retain(|member| !member.oracles.is_empty());
    kept.classes.retain(|class| ran(report).any(|member| member.class == class.class));
    Ok(kept)
}

/// Runs the gate, and names the new oracles that do not pass.
fn gated(session: &Session, candidates: &Entries) -> Result<Entries, Error> {
    let topics = Topic::all(candidates);
    let count: usize = topics.iter().map(|topic| topic.oracles().len()).sum();
    if count == 0 {
        return Ok(Entries::default());
    }
    session.request.progress.step(&format!("Trying {} with other seeds, in fresh JVMs", counted(count, "oracle")));
    let judged = gate::pass(session, candidates)?;
    for topic in Topic::all(&judged) {
        for (oracle, check) in topic.oracles().iter().filter_map(|oracle| Some((oracle, oracle.check.as_ref()?))) {
            if check.file.is_none() && check.status != Status::Held {
                let reason = gate::reason(oracle);
                session.request.progress.step(&format!("Left out, as {reason}: {}", topic.with_oracle(oracle)));
            }
        }
    }
    Ok(judged)
}
