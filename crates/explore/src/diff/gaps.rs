//! What the calls of a member that showed no difference have not shown of the edits that it rests on.

use super::planting::Planted;
use crate::input::{Catalog, Generator};
use crate::search::{Findings, Runner};
use crate::{Api, edits};
use java::{BlindSpot, Blindness, CodeEdit, DemandKind, Fixed, Mark, MethodRef, Need, Side};
use jvm::{Cases, Status, Symbol};
use model::{Gap, Reliance, Role};
use std::collections::BTreeSet;

/// Each gap holds by itself, whatever others there are, since any member of the run may close it.
#[derive(Clone, Copy)]
enum Rank {
    Blind,
    NotRun,
    NotFinished,
    Threw,
    Branch,
    Particular,
    Line,
    Implausible,
}

const NOT_RUN: &str = "no input ran the changed code at";

/// `calls` is the budget that the search had.
pub fn of(
    generator: &mut Generator,
    runner: &mut Runner,
    findings: &Findings,
    relied_on: &[(u32, Role)],
    calls: u64,
) -> Result<Vec<Reliance>, jvm::Error> {
    let api = generator.catalog.api;
    let mut planted = Side::BOTH.map(Planted::new);
    for &(id, role) in relied_on {
        let is_equal = sets_equal_value(generator.catalog, runner, &api.changes.edits()[id as usize])?;
        let is_wanted = |mark: &Mark| mark.edit == id && !(is_equal && &*mark.method.name == "<clinit>");
        let marks = api.changes.edits()[id as usize].marks.iter().map(|&id| mark(api, id));
        for (side, class) in BTreeSet::from_iter(marks.map(|mark| (mark.side, &mark.method.owner))) {
            let faults = api.changes.faults(side, class);
            for demand in faults.demands.iter().filter(|it| is_wanted(mark(api, it.mark))) {
                planted[side as usize].add(&faults, demand, findings.coverage.of(demand.mark), role == Role::Answers);
            }
        }
    }
    for version in &mut planted {
        version.expose(generator, runner, findings, calls)?;
    }
    let reliance = |&(id, role): &(u32, Role)| {
        let edit = &api.changes.edits()[id as usize];
        let mut gaps: Vec<_> = edit.marks.iter().flat_map(|&id| of_mark(api, findings, &planted, id)).collect();
        gaps.extend(planted.iter().flat_map(|version| of_faults(api, version, id)));
        gaps.extend(api.changes.blind_spots(edit).iter().map(|spot| of_blind_spot(api, spot)));
        Reliance { gaps, ..edits::reliance(api, id, role) }
    };
    Ok(relied_on.iter().map(reliance).collect())
}

/// A getter's calls say little of a parser that fills its field, so only that parser's own run can clear it.
pub fn of_unchecked_writer(api: &Api, id: u32) -> Reliance {
    let lack = "it reads what changed code stores, and this run leaves out that code at";
    let first = api.changes.edits()[id as usize].marks.iter().take(1).map(|&id| mark(api, id));
    let gaps = first.map(|it| gap(api, Rank::Blind, lack.into(), it.side, &it.method, it.line, it.instruction));
    Reliance { gaps: gaps.collect(), ..edits::reliance(api, id, Role::Uses) }
}

/// Whether the edit is to the initialiser of a field that has the same value in both versions all the same.
fn sets_equal_value(catalog: &mut Catalog, runner: &mut Runner, edit: &CodeEdit) -> Result<bool, jvm::Error> {
    let Some(name) = edit.field.as_ref().filter(|_| edit.is_in == [true; 2]) else { return Ok(false) };
    let field = catalog.symbol_id(Symbol::Field { owner: edit.method.owner.to_string(), name: name.to_string() });
    let mut cases = Cases::default();
    let code = cases.push();
    code.case(None, 1);
    code.call(field, 0);
    code.follow_ups(0);
    let trials = runner.worker.compare(catalog.symbols(), &cases, runner.step_limit, false)?;
    Ok(matches!(trials[0].status, Status::Same { threw: false, unsettled_roots: 0, .. }))
}

fn mark(api: &Api, id: u32) -> &Mark {
    &api.changes.marks()[id as usize]
}

fn of_mark(api: &Api, findings: &Findings, planted: &[Planted; 2], id: u32) -> Vec<Gap> {
    let (mark, ran) = (mark(api, id), findings.coverage.of(id));
    if mark.need == Need::Nothing || ran.in_initialiser() {
        return Vec::new();
    }
    let has_returned = ran.in_call_that_returned() || ran.in_follow_up();
    let has_finished = has_returned || ran.in_call_that_threw();
    // It may decide what is thrown, as a check of arguments does. But that is all that a call can show which never
    // gets past a missing file.
    let version = &planted[mark.side as usize];
    let mut of_line = version
        .demands
        .iter()
        .filter(|it| it.demand.line == mark.line && self::mark(api, it.demand.mark).method == mark.method);
    let decides_throw = findings.has_returned && of_line.any(|it| version.is_noticed(it));
    let lacks = [
        (Rank::NotRun, NOT_RUN, !ran.at_all()),
        (Rank::NotFinished, "no call that finished ran the changed code at", !has_finished),
        (
            Rank::Threw,
            "only calls that then threw ran the changed code at",
            mark.need == Need::Return && !has_returned && !decides_throw,
        ),
    ];
    let gap = |(rank, lack, _): (Rank, &str, bool)| {
        gap(api, rank, lack.into(), mark.side, &mark.method, mark.line, mark.instruction)
    };
    lacks.into_iter().filter(|(.., holds)| *holds).map(gap).collect()
}

fn of_faults(api: &Api, planted: &Planted, edit: u32) -> Vec<Gap> {
    let unmet = planted.demands.iter().filter(|it| mark(api, it.demand.mark).edit == edit && !planted.is_met(it));
    let gap = |demand: &java::Demand| {
        let (rank, lack) = match &demand.kind {
            DemandKind::Branch => (Rank::Branch, "no input made the condition both true and false at".into()),
            DemandKind::Constant(value) => {
                (Rank::Particular, format!("no input would notice a small change to `{value}` at"))
            }
            DemandKind::Command(name) => {
                (Rank::Particular, format!("nothing that is compared shows the call of `{name}` at"))
            }
            DemandKind::Operator => (Rank::Particular, "no input would notice another operator at".into()),
            DemandKind::Line => (Rank::Line, "no input would notice a fault at".into()),
        };
        let mark = mark(api, demand.mark);
        gap(api, rank, lack, mark.side, &mark.method, demand.line, demand.instruction as u32)
    };
    unmet.map(|trial| gap(&trial.demand)).collect()
}

fn of_blind_spot(api: &Api, spot: &BlindSpot) -> Gap {
    let version = ["old", "new"][spot.side as usize];
    let lack = match &spot.kind {
        Blindness::Reads(fixed) => {
            let what = match fixed {
                Fixed::ArrayClass => "the class of an array",
                Fixed::Charset => "the default charset",
                Fixed::Clock => "the clock",
                Fixed::Environment => "the environment",
                Fixed::Platform => "the platform",
                Fixed::Properties => "system properties",
                Fixed::StandardInput => "standard input",
            };
            format!("no call showed a difference, but only the {version} version depends on {what} at")
        }
        Blindness::Locks => format!("mantic does not look for races, and only the {version} version takes a lock at"),
        Blindness::KeepsThreadSafe => {
            "mantic does not look for races, and only the old version keeps a thread-safe object at".into()
        }
        Blindness::ComparesIdentity => {
            format!(
                "equal values are mostly one object here, and only the {version} version compares them with `==` at"
            )
        }
        Blindness::PassesOtherNumber(method) => {
            format!("no call showed a difference, but the edit only passes another number to `{method}` at")
        }
        Blindness::Loads(resources) => {
            format!("no input showed the change to {}, which may be loaded at", text::listed(resources, 2))
        }
    };
    let rank = if matches!(spot.kind, Blindness::PassesOtherNumber(_)) { Rank::Implausible } else { Rank::Blind };
    gap(api, rank, lack, spot.side, &spot.method, spot.line, 0)
}

fn gap(
    api: &Api,
    rank: Rank,
    lack: String,
    side: Side,
    method: &MethodRef,
    line: Option<u32>,
    instruction: u32,
) -> Gap {
    let (file, line) = place(api, side, method, line);
    Gap { rank: rank as u8, lack, file, line, instruction }
}

pub fn not_run(api: &Api, mark: &Mark) -> String {
    let (file, line) = place(api, mark.side, &mark.method, mark.line);
    format!("{NOT_RUN} {file}{}", line.map(|line| format!(":{line}")).unwrap_or_default())
}

/// A file and a line, or else the method.
fn place(api: &Api, side: Side, method: &MethodRef, line: Option<u32>) -> (String, Option<u32>) {
    let file = api.version(side).class(&method.owner).and_then(|class| class.source_file.clone());
    match (file, line) {
        (Some(file), Some(_)) if side == Side::Old => (format!("the old {file}"), line),
        (Some(file), Some(_)) => (file.to_string(), line),
        _ => (format!("{}.{}", method.owner, method.name), None),
    }
}
