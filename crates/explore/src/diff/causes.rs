//! Names the changed methods behind a difference, so that a report can group the members that share one.

use crate::api::Callee;
use crate::input::{Catalog, Scenario};
use crate::search::Runner;
use crate::{Api, Member, edits};
use jvm::Coverage;

const MOST_NAMED: usize = 8;

#[derive(Default)]
pub struct Causes {
    /// The changed methods that the simplest difference runs, the nearest first.
    pub names: Vec<String>,
    /// The edits that any of the differences run, or else the nearest ones.
    pub edits: Vec<u32>,
}

/// `inputs` has the simplest first. The member's own code is no cause if it `is_indirect`.
pub fn of(
    catalog: &Catalog,
    runner: &mut Runner,
    member: &Member,
    inputs: &[Scenario],
    is_indirect: bool,
) -> Result<Causes, jvm::Error> {
    let Some((simplest, others)) = inputs.split_at_checked(1) else { return Ok(Causes::default()) };
    let api = catalog.api;
    runner.worker.focus(Vec::new());
    runner.compare(catalog, simplest, runner.step_limit)?;
    let mut names = Vec::new();
    for (id, is_own) in marks_run(member, &runner.worker.coverage()?, is_indirect) {
        // Private helpers and lambdas that nothing else calls are a part of the member.
        let edit = &api.changes.edits()[api.changes.marks()[id as usize].edit as usize];
        let name = if is_own { member.entry(api).qualified() } else { edits::method_name(api, &edit.method) };
        if !names.contains(&name) && names.len() < MOST_NAMED {
            names.push(name);
        }
    }
    runner.compare(catalog, others, runner.step_limit)?;
    let mut edits = Vec::new();
    for (id, _) in marks_run(member, &runner.worker.coverage()?, is_indirect) {
        let edit = api.changes.marks()[id as usize].edit;
        edits.extend((!edits.contains(&edit)).then_some(edit));
    }
    Ok(Causes { names, edits: if edits.is_empty() { nearest_edits(api, member) } else { edits } })
}

/// Each with whether it is the member's own.
fn marks_run(member: &Member, coverage: &Coverage, is_indirect: bool) -> Vec<(u32, bool)> {
    let reached = member.reach.iter().flat_map(|reach| reach.own_marks.iter().chain(&reach.marks)).copied();
    // State can also come through an argument that an earlier call changed, which no reach follows.
    let unreached = coverage.marks().map(|(id, _)| id).filter(|_| is_indirect);
    let is_own = |id| member.reach.as_ref().is_some_and(|reach| reach.own_marks.contains(&id));
    let ran = reached.chain(unreached).filter(|&id| coverage.of(id).at_all());
    ran.map(|id| (id, is_own(id))).filter(|&(_, is_own)| !(is_own && is_indirect)).collect()
}

/// What an initialiser ran is not run again for a witness.
fn nearest_edits(api: &Api, member: &Member) -> Vec<u32> {
    if let Callee::Field(field) = &member.callable().callee {
        let sets_it =
            |edit: &java::CodeEdit| edit.method.owner == field.owner && edit.field.as_ref() == Some(&field.name);
        return (0..).zip(api.changes.edits()).filter(|(_, edit)| sets_it(edit)).map(|(id, _)| id).collect();
    }
    let reached = member.reach.as_ref().map_or(&[][..], |reach| &reach.edits);
    let nearest: Vec<_> = reached.iter().take_while(|(_, steps)| *steps == reached[0].1).map(|(id, _)| *id).collect();
    // With none, it is an initialiser that now fails.
    let failing = member.reach.iter().flat_map(|it| it.marks.first()).map(|&id| api.changes.marks()[id as usize].edit);
    if nearest.is_empty() { failing.collect() } else { nearest }
}
