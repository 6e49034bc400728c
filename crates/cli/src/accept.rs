//! `--accept`: writes the oracles of a report that pass the gate to the files of accepted oracles.

use crate::accepted::Accepted;
use crate::code::Code;
use crate::failure::Failure;
use crate::gate;
use crate::invocation::Invocation;
use clap::Args;
use explore::Explored;
use model::{Delta, Report, Source, Status, Verdict};
use oracles::{Decision, Topic};
use std::process::ExitCode;
use text::counted;

#[derive(Args)]
pub struct AcceptArgs {
    /// Add the oracles that hold in further runs to the accepted ones, for `mantic check`
    #[arg(long, conflicts_with = "shard", help_heading = crate::args::REPORT)]
    pub accept: bool,
}

/// Writes the report first, so that it is not lost if the files cannot be written.
pub fn conclude(
    invocation: &Invocation,
    code: &Code,
    report: &Report,
    accepted: Option<Accepted>,
) -> Result<ExitCode, Failure> {
    let status = invocation.conclude(report)?;
    let Some(mut accepted) = accepted else { return Ok(status) };
    accepted.folder.save()?;
    let (path, progress) = (&code.api.new, &invocation.progress);
    let mut candidates = new_oracles(code, report, &accepted);
    let kept = kept_oracles(code, report, &accepted)?;
    candidates.members.extend(kept.members);
    candidates.classes.extend(kept.classes);
    let judged = gated(invocation, code, &candidates)?;

    accepted.read_again()?;
    let (mut added, mut removed) = (0, 0);
    for topic in Topic::all(&judged.members, &judged.classes) {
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
                (Some(_), Some(Status::Untested), Source::Execution) if invocation.settings.time.is_none() => {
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
    Ok(status)
}

/// The oracles that a report gives its last version, but for those that were accepted or rejected before.
pub fn new_oracles(code: &Code, report: &Report, accepted: &Accepted) -> Explored {
    let is_new = |topic: Topic, oracle: &model::Oracle| {
        oracle.delta != Some(Delta::Removed) && !accepted.folder.knows(&code.api.new, topic, oracle)
    };
    let of_topic = |topic: Topic| {
        let new = topic.oracles().iter().filter(|oracle| is_new(topic, oracle));
        new.map(|oracle| model::Oracle { check: None, ..oracle.clone() }).collect()
    };
    let members = report.members.iter().map(|it| model::Member { oracles: of_topic(Topic::Member(it)), ..it.clone() });
    let classes = report.classes.iter().map(|it| model::Class { oracles: of_topic(Topic::Objects(it)), ..it.clone() });
    Explored {
        members: members.filter(|member| !member.oracles.is_empty()).collect(),
        classes: classes.filter(|class| !class.oracles.is_empty()).collect(),
    }
}

/// The accepted oracles of what the report ran. Javadoc has no say in what was inferred from runs.
fn kept_oracles(code: &Code, report: &Report, accepted: &Accepted) -> Result<Explored, Failure> {
    let ran = || report.members.iter().filter(|it| matches!(it.verdict, Verdict::Explored | Verdict::Changed));
    if report.command == "docs" {
        return Ok(Explored::default());
    }
    let mut kept = accepted.entries(&code.api.new)?;
    kept.members.retain(|member| ran().any(|other| other.is_same(member)));
    kept.classes.retain(|class| ran().any(|member| member.class == class.class));
    Ok(kept)
}

/// Runs the gate, and names the new oracles that do not pass.
pub fn gated(invocation: &Invocation, code: &Code, candidates: &Explored) -> Result<Explored, Failure> {
    let topics = Topic::all(&candidates.members, &candidates.classes);
    let count: usize = topics.iter().map(|topic| topic.oracles().len()).sum();
    if count == 0 {
        return Ok(Explored::default());
    }
    invocation.progress.step(&format!("Trying {} with other seeds, in fresh JVMs", counted(count, "oracle")));
    let judged = gate::pass(invocation, code, candidates)?;
    for topic in Topic::all(&judged.members, &judged.classes) {
        for (oracle, check) in topic.oracles().iter().filter_map(|oracle| Some((oracle, oracle.check.as_ref()?))) {
            if check.file.is_none() && check.status != Status::Held {
                let reason = gate::reason(oracle);
                invocation.progress.step(&format!("Left out, as {reason}: {}", topic.with_oracle(oracle)));
            }
        }
    }
    Ok(judged)
}

/// Marks the changed members whose very change is acknowledged. If it `accepts`, they all are, once [`conclude`] has saved that.
pub fn acknowledge(
    code: &Code,
    members: &[explore::Member],
    entries: &mut [model::Member],
    accepted: &mut Accepted,
    accepts: bool,
) -> Result<(), Failure> {
    accepted.read_again()?;
    let (path, folder) = (&code.api.new, &mut accepted.folder);
    let explored: Vec<_> = members.iter().map(|member| (member.entry(&code.api), member)).collect();
    for entry in entries.iter_mut().filter(|entry| entry.differs()) {
        let Some((_, member)) = explored.iter().find(|(other, _)| other.is_same(entry)) else { continue };
        let ids = explore::change_ids(&code.api, member, entry.witness.as_ref());
        entry.is_acknowledged = ids.iter().any(|id| folder.is_acknowledged(path, entry, id))
            || accepts && folder.acknowledge(path, entry, &ids[0]);
    }
    Ok(())
}
