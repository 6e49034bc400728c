//! Asks the lab for inputs that might refute the best candidates, and repairs or drops those that fail.

use crate::bits::Bits;
use crate::candidate::Candidate;
use crate::conditions::Conditions;
use crate::table::Table;
use crate::vocabulary::{Vocabulary, as_char};
use crate::{Delta, Lab, Observation, Version, chance, guard, plainer, report, select};
use spec::{Expr, Literal, Program, Value};
use std::cell::RefCell;

/// With fewer distinct examples of a difference, many guards fit it by chance.
const ENOUGH_EXAMPLES: usize = 60;
const GATHERING_ROUNDS: usize = 3;
const GATHERED_PER_ROUND: usize = 350;
const EDGES_TRIED: usize = 10;

/// Together these keep a member within a few tenths of a second.
const MAX_ROUNDS: usize = 8;
const OBSERVED_PER_ROUND: usize = 700;
/// How many rows a request starts from.
const STARTS: usize = 16;
const SWEPT: usize = 4000;
const SWEEP_STARTS: usize = 200;
/// A guard that needs more repairs is chasing a cause that the conditions cannot express.
const MAX_REPAIRS: u32 = 3;
const MAX_PRESERVED_REPAIRS: u32 = 2;

/// An exception that only an extreme value causes gets its formula only if it is seen before the candidates are made.
pub fn gather_extremes<L: Lab>(table: &mut Table, lab: &mut L) -> Result<(), L::Error> {
    let starts = table.inputs(&table.returning(Version::New).sample(STARTS));
    table.add(lab.observe(&starts, &Vec::from_iter(extremes()), GATHERED_PER_ROUND)?);
    Ok(())
}

/// Asks for more examples of each difference that has few, for as long as more turn up.
pub fn gather_differences<L: Lab>(table: &mut Table, lab: &mut L) -> Result<(), L::Error> {
    // Calls just beside the code's constants show which of them are edges.
    let mut edges = Vec::new();
    for constant in table.subject.constants.iter().filter_map(Literal::of).take(EDGES_TRIED) {
        let constants = as_char(&constant).into_iter().chain([constant]);
        constants.for_each(|constant| collect_edges(&Expr::Literal(constant), &mut edges));
    }
    let differing = table.cases.iter().filter(|(case, _)| case.differs);
    let starts: Vec<_> = differing.flat_map(|(_, rows)| rows.sample(STARTS)).collect();
    if !starts.is_empty() {
        table.add(lab.observe(&table.inputs(&starts), &edges, GATHERED_PER_ROUND)?);
    }

    for _ in 0..GATHERING_ROUNDS {
        let scarce = table.cases.iter().filter(|(case, rows)| case.differs && rows.count() < ENOUGH_EXAMPLES);
        let starts: Vec<_> = scarce.flat_map(|(_, rows)| rows.sample(STARTS)).collect();
        if starts.is_empty() {
            break;
        }
        let known = table.differing().count();
        table.add(lab.observe(&table.inputs(&starts), &table.subject.constants, GATHERED_PER_ROUND)?);
        if table.differing().count() == known {
            break;
        }
    }
    Ok(())
}

/// The candidates to report, best first. Each has survived a challenge aimed at it, and a sweep. Those that were not
/// refuted on the way stay in `candidates`.
pub fn survivors<L: Lab>(
    candidates: &mut Vec<Candidate>,
    table: &mut Table,
    vocabulary: &Vocabulary,
    conditions: &mut Conditions,
    lab: &mut L,
    limit: usize,
) -> Result<Vec<Candidate>, L::Error> {
    for _ in 0..MAX_ROUNDS {
        let chosen = select::choose(candidates, table, limit);
        let pending: Vec<_> = chosen.iter().copied().filter(|index| !candidates[*index].was_challenged).collect();
        if pending.is_empty() {
            let chosen: Vec<_> = chosen.iter().map(|index| &candidates[*index]).collect();
            if chosen.is_empty() || !sweep(&chosen, table, conditions, lab)? {
                return Ok(chosen.into_iter().cloned().collect());
            }
            conditions.catch_up(table);
            candidates.retain_mut(|candidate| review(candidate, table, conditions));
            continue;
        }
        for &index in &pending {
            if let Some(plainer) = plainer::restated(&candidates[index], table, vocabulary, conditions) {
                candidates[index] = plainer;
            }
        }
        let each = OBSERVED_PER_ROUND / (pending.len() + 1);
        table.add(lab.observe(&[], &[], each)?);
        for index in pending {
            challenge(&candidates[index], each, table, conditions, lab)?;
            candidates[index].was_challenged = true;
        }
        conditions.catch_up(table);
        candidates.retain_mut(|candidate| review(candidate, table, conditions));
    }

    // The rounds ran out, so what fails now is not repaired.
    let challenged: Vec<_> = candidates.iter().filter(|candidate| candidate.was_challenged).cloned().collect();
    let chosen: Vec<_> =
        select::choose(&challenged, table, limit).into_iter().map(|index| &challenged[index]).collect();
    if sweep(&chosen, table, conditions, lab)? {
        conditions.catch_up(table);
    }
    Ok(chosen.into_iter().filter_map(|candidate| still_holding(candidate.clone(), table, conditions)).collect())
}

pub fn still_holding(mut candidate: Candidate, table: &Table, conditions: &Conditions) -> Option<Candidate> {
    candidate.catch_up(table);
    (candidate.check_guard(conditions) && !is_disproved(&candidate, table)).then_some(candidate)
}

fn is_disproved(candidate: &Candidate, table: &Table) -> bool {
    table.disproved.contains(&(candidate.guard.0.clone(), candidate.claim.expr.clone()))
}

/// Tries the formulas on many more calls, and tells whether any refuted one. Only those calls join the table, which
/// makes this far cheaper than a round.
pub fn sweep<L: Lab>(
    chosen: &[&Candidate],
    table: &mut Table,
    conditions: &Conditions,
    lab: &mut L,
) -> Result<bool, L::Error> {
    let guarded: Vec<_> = chosen.iter().flat_map(|candidate| candidate.standing.passed.sample(SWEEP_STARTS)).collect();
    let hints: Vec<_> = extremes().chain(table.subject.constants.iter().take(EDGES_TRIED).cloned()).collect();
    let formulas: Vec<_> = chosen.iter().map(|candidate| report::implication(candidate, table, conditions)).collect();
    let columns: Vec<_> = formulas.iter().flat_map(|formula| table.columns_read(formula)).collect();
    let tests = chosen.iter().zip(&formulas).filter_map(|(it, formula)| Some((it, table.bind_to_terms(formula)?)));
    let tests: Vec<_> = tests.collect();
    let disproved = RefCell::new(Vec::new());
    let refutes = |seen: &Observation| {
        let refuted: Vec<_> = tests.iter().filter(|(it, formula)| report::is_refuted(it, formula, seen)).collect();
        // A call that is too large for the table would still break an accepted oracle.
        let is_false = |(it, formula): &&&(&&Candidate, Program)| {
            it.delta == Delta::Preserved && formula.truth(&seen.new) == Some(false)
        };
        let false_ones = refuted.iter().filter(is_false).map(|(it, _)| (it.guard.0.clone(), it.claim.expr.clone()));
        disproved.borrow_mut().extend(false_ones);
        !refuted.is_empty()
    };
    let mut observations = lab.sift(&[], &[], SWEPT / 3, &columns, &refutes)?;
    observations.extend(lab.sift(&table.inputs(&guarded), &hints, SWEPT - SWEPT / 3, &columns, &refutes)?);
    let known = table.len();
    table.add(observations);
    let disproved = disproved.into_inner();
    let has_refuted = table.len() > known || !disproved.is_empty();
    table.disproved.extend(disproved);
    Ok(has_refuted)
}

/// Varies inputs that pass the guard, to find one that breaks the claim, and inputs that break the claim, to find one
/// that passes the guard.
fn challenge<L: Lab>(
    candidate: &Candidate,
    count: usize,
    table: &mut Table,
    conditions: &Conditions,
    lab: &mut L,
) -> Result<(), L::Error> {
    let standing = &candidate.standing;
    let mut edges = Vec::new();
    let guard = candidate.guard.0.iter().flatten().map(|id| &conditions[*id].expr);
    guard.chain([&candidate.claim.expr]).for_each(|expr| collect_edges(expr, &mut edges));
    edges.extend(extremes());

    // Each alternative gets its own starts, or a rare one would go untested.
    let inside = candidate.guard.0.iter().flat_map(|conjunction| {
        [&standing.explained, &standing.passed]
            .map(|rows| guard::passed_in_both(conjunction, rows, conditions).sample(STARTS / 2))
    });
    let inside: Vec<_> = inside.flatten().collect();
    let outside = near_misses(candidate, conditions).sample(STARTS);
    let starts: Vec<_> = [inside, outside].into_iter().filter(|rows| !rows.is_empty()).collect();
    for rows in &starts {
        table.add(lab.observe(&table.inputs(rows), &edges, count / starts.len())?);
    }
    Ok(())
}

/// The rows that break the claim and are kept out by one condition alone.
fn near_misses(candidate: &Candidate, conditions: &Conditions) -> Bits {
    let forbidden = &candidate.standing.forbidden;
    let relaxed = candidate.guard.0.iter().flat_map(|conjunction| {
        conjunction.iter().map(|left_out| conjunction.iter().copied().filter(|id| id != left_out).collect::<Vec<_>>())
    });
    relaxed
        .map(|rest| guard::passed_in_both(&rest, forbidden, conditions))
        .reduce(|all, more| all.or(&more))
        .unwrap_or_default()
}

/// The constants of an expression and their neighbours.
pub fn collect_edges(expr: &Expr, edges: &mut Vec<Value>) {
    if let Expr::Literal(literal) = expr {
        edges.push(literal.value());
        match *literal {
            Literal::Int(number) => edges.extend([-1, 1].map(|step| Value::Int(number.wrapping_add(step)))),
            Literal::Long(number) => edges.extend([-1, 1].map(|step| Value::Long(number.wrapping_add(step)))),
            Literal::Char(unit) => {
                edges.extend([-1, 1].map(|step| Value::Char(unit.wrapping_add_signed(step))));
                edges.push(Value::string(&[unit]));
            }
            Literal::Double(bits) => {
                edges.extend([f64::from_bits(bits).next_down(), f64::from_bits(bits).next_up()].map(Value::Double));
            }
            _ => {}
        }
    }
    expr.children().into_iter().for_each(|child| collect_edges(child, edges));
}

/// The values that most often break a formula that looked general.
pub fn extremes() -> impl Iterator<Item = Value> {
    let doubles = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0, f64::MAX, f64::MIN_POSITIVE].map(Value::Double);
    let integers = [Value::Int(i32::MIN), Value::Int(i32::MAX), Value::Long(i64::MIN), Value::Long(i64::MAX)];
    doubles.into_iter().chain(integers).chain([Value::Null, Value::string(&[])])
}

/// Whether the candidate stays, after a repair if it needs one.
fn review(candidate: &mut Candidate, table: &Table, conditions: &Conditions) -> bool {
    candidate.catch_up(table);
    if candidate.check_guard(conditions) {
        let is_overfitted = candidate.was_challenged && chance::is_overfitted(candidate, conditions);
        return !is_overfitted && !is_disproved(candidate, table);
    }
    candidate.repairs += 1;
    candidate.was_challenged = false;
    let most = if candidate.delta == Delta::Preserved { MAX_PRESERVED_REPAIRS } else { MAX_REPAIRS };
    candidate.repairs <= most && candidate.learn_guard(table, conditions)
}
