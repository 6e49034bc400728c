//! Learns when the versions differ, whether or not a formula says how.
//!
//! If no difference involves an exception, calls that throw are left out, as they are from a formula about a result.

use crate::bits::Bits;
use crate::case::Case;
use crate::conditions::{Condition, ConditionId, Conditions};
use crate::guard::{Allowance, Guard, Problem, names_corner, passed_in_both};
use crate::table::Table;
use crate::vocabulary::Vocabulary;
use crate::{Delta, Extent, Lab, Version, chance, edges, refine, report, shapes};
use spec::{BinaryOp, Expr};

const ALLOWANCE: Allowance = Allowance { alternatives: 3, conditions: 3 };
const MAX_ROUNDS: usize = 5;
const OBSERVED_PER_ROUND: usize = 600;
const STARTS: usize = 48;
const SHRUNK: usize = 3;

/// A condition must survive so many rounds in a row.
const ROUNDS_TO_SURVIVE: usize = 2;

/// A condition that is only sufficient must take in this share of the differences, and one that is only necessary must
/// keep out this share of the other calls.
const LEAST_SHARE: f64 = 0.5;

/// Of the calls that a necessary condition keeps out, this share must return.
const LEAST_SHARE_RETURNING: f64 = 0.1;

/// And it must keep out this share of the calls that agree and are accepted, if there are enough of those.
const LEAST_SHARE_OF_ACCEPTED: f64 = 0.2;
const ENOUGH_ACCEPTED: usize = 10;

/// Of the calls that agree and still meet a necessary condition, a further demand must keep out this share.
const LEAST_FURTHER_SHARE: f64 = 0.3;

/// Besides null checks. A longer condition mostly describes the sample.
const MOST_TESTS: usize = 3;

/// The share that one unit of a condition's cost must win.
const SHARE_PER_COST: f64 = 0.02;

/// Fewer calls do not show that there is no other.
const FEWEST_FOR_ALWAYS: usize = 30;
const FEWEST_FOR_SHAPE: usize = 30;

struct Rows {
    differing: Bits,
    agreeing: Bits,
    accepted: Bits,
}

#[derive(Clone, PartialEq)]
struct Guess {
    guard: Guard,
    /// The calls that pass the guard differ. Otherwise they agree.
    is_of_differing: bool,
}

impl Rows {
    fn of(table: &Table) -> Rows {
        let union = |keep: &dyn Fn(&Case) -> bool| {
            let cases = table.cases.iter().filter(|(case, _)| keep(case));
            cases.fold(Bits::none(table.len()), |all, (_, rows)| all.or(rows))
        };
        let counts_throws = table.cases.iter().any(|(case, _)| case.differs && case.has_throw());
        let agreeing = union(&|it| !it.differs && !it.is_inherited && (counts_throws || !it.has_throw()));
        Rows { differing: union(&|it| it.differs), accepted: union(&Case::is_accepted).and(&agreeing), agreeing }
    }

    fn scope(&self) -> Bits {
        self.differing.or(&self.agreeing)
    }

    /// Those that the guard is to take in, and those that it must not.
    fn sides(&self, is_of_differing: bool) -> (&Bits, &Bits) {
        if is_of_differing { (&self.differing, &self.agreeing) } else { (&self.agreeing, &self.differing) }
    }
}

pub fn of<L: Lab>(
    table: &mut Table,
    vocabulary: &Vocabulary,
    conditions: &mut Conditions,
    lab: &mut L,
) -> Result<Option<Extent>, L::Error> {
    let (mut standing, mut survived) = (None::<Guess>, 0);
    for round in 0..MAX_ROUNDS {
        if standing.is_none() {
            let rows = Rows::of(table);
            let predicates = shapes::predicates(table, vocabulary, &rows.differing, &rows.agreeing);
            conditions.add(predicates, table, vocabulary);
            (standing, survived) = (best(&rows, table, conditions), 0);
        }
        let Some(guess) = &standing else { break };
        if !challenge(guess, round == 0, table, conditions, lab)? {
            break;
        }
        conditions.catch_up(table);
        let rows = Rows::of(table);
        survived += 1;
        match guess.share(&rows, table, conditions) {
            Some(share) if survived == ROUNDS_TO_SURVIVE => return Ok(guess.written(share, &rows, table, conditions)),
            Some(_) => {}
            None => standing = None,
        }
    }
    Ok(None)
}

fn best(rows: &Rows, table: &Table, conditions: &Conditions) -> Option<Guess> {
    let is_readable = |id: &ConditionId| !conditions[*id].is_private && !conditions[*id].is_contrived(table);
    let (choices, scope) = (Vec::from_iter(conditions.distinct.iter().copied().filter(is_readable)), rows.scope());
    let guess = |is_of_differing| {
        let (wanted, forbidden) = rows.sides(is_of_differing);
        let (delta, allowance) = (Delta::Preserved, ALLOWANCE);
        let problem = Problem {
            conditions,
            choices: &choices,
            delta,
            wanted,
            forbidden,
            scope: &scope,
            allowance,
            is_exhaustive: false,
        };
        let guard = if is_of_differing { edges::sharp_guard(&problem, table) } else { ways_to_agree(&problem, table) };
        let guess = Guess { guard: guard.filter(|_| !wanted.is_empty())?, is_of_differing };
        let share = guess.share(rows, table, conditions)?;
        // What is exact says the most, and of two that are, the one that names the differences reads better.
        let merit = if share == 1.0 { 2.0 + f64::from(u8::from(is_of_differing)) } else { share };
        Some((merit - SHARE_PER_COST * guess.guard.cost(conditions), guess))
    };
    [true, false].into_iter().filter_map(guess).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, guess)| guess)
}

/// Each alternative becomes one more demand of a necessary condition, so it helps even if many calls are left over.
fn ways_to_agree(problem: &Problem, table: &Table) -> Option<Guard> {
    let (mut ways, mut rest) = (Vec::<Vec<ConditionId>>::new(), problem.wanted.clone());
    let allowance = Allowance { alternatives: 1, ..problem.allowance };
    while ways.len() < problem.allowance.alternatives && !rest.is_empty() {
        let Some(Guard(mut way)) = edges::sharp_guard(&Problem { wanted: &rest, allowance, ..*problem }, table) else {
            break;
        };
        let (way, tests) = (way.remove(0), count_tests(ways.iter().flatten(), problem.conditions));
        let won = passed_in_both(&way, &rest, problem.conditions);
        let is_lucky = !names_corner(&way, problem.conditions)
            && chance::fits_by_chance(&way, &rest.or(problem.forbidden), problem.forbidden, problem.conditions);
        if is_lucky
            || won.share_of(&rest) < LEAST_FURTHER_SHARE
            || tests + count_tests(way.iter(), problem.conditions) > MOST_TESTS
        {
            break;
        }
        rest = rest.without(&won);
        ways.push(way);
    }
    (!ways.is_empty()).then_some(Guard(ways))
}

fn count_tests<'i>(ids: impl Iterator<Item = &'i ConditionId>, conditions: &Conditions) -> usize {
    ids.filter(|id| !conditions[**id].is_null_check()).count()
}

impl Guess {
    /// How much of its side it takes in. `None` if it is false, says too little, or may fit by chance.
    fn share(&self, rows: &Rows, table: &Table, conditions: &Conditions) -> Option<f64> {
        let ((wanted, forbidden), scope) = (rows.sides(self.is_of_differing), rows.scope());
        let passed = self.guard.passed(&scope, Delta::Preserved, conditions)?;
        let is_lucky =
            |it: &Vec<_>| !names_corner(it, conditions) && chance::fits_by_chance(it, &scope, forbidden, conditions);
        let share = passed.share_of(wanted);
        // That no call differs on null, or on an input that both versions refuse, is no news, however many those are.
        let is_precondition = table.returning(Version::New).share_of(&passed) < LEAST_SHARE_RETURNING
            || (rows.accepted.count() >= ENOUGH_ACCEPTED && passed.share_of(&rows.accepted) < LEAST_SHARE_OF_ACCEPTED)
            || self.guard.0.iter().all(|it| names_corner(it, conditions));
        let is_trivial = !self.is_of_differing && share < 1.0 && is_precondition;
        let is_short = count_tests(self.guard.0.iter().flatten(), conditions) <= MOST_TESTS;
        // Two conditions that the code does not suggest can fence in any sample. If they are exact, that is no accident.
        let unusual =
            self.guard.0.iter().flatten().filter(|id| !conditions[**id].is_plain && !conditions[**id].reads_text());
        // Among the many getters of an object, some always goes along with a part of a difference.
        let is_of_any_getter = |id: &ConditionId| {
            let condition = &conditions[*id];
            condition.expr.has(&Expr::This) && !condition.follows_code() && !condition.is_corner()
        };
        let most_unusual =
            usize::from(self.is_of_differing || count_tests(self.guard.0.iter().flatten(), conditions) == 1);
        let is_modest =
            share == 1.0 || (unusual.count() <= most_unusual && !self.guard.0.iter().flatten().any(is_of_any_getter));
        // A few texts share many shapes. And the pieces of one text, such as of a number, can fence in all that were found.
        let is_shape = |it: &&Condition| it.reads_text() && !it.is_corner() && !it.is_of_code;
        let shapes = self.guard.0.iter().flatten().map(|id| &conditions[*id]).filter(is_shape).count();
        let is_supported =
            shapes == 0 || (rows.differing.count() >= FEWEST_FOR_SHAPE && (shapes == 1 || self.is_of_differing));
        let is_sound =
            is_short && is_supported && is_modest && !passed.meets(forbidden) && !self.guard.0.iter().any(is_lucky);
        (is_sound && !is_trivial && share >= LEAST_SHARE).then_some(share)
    }

    fn written(&self, share: f64, rows: &Rows, table: &Table, conditions: &Conditions) -> Option<Extent> {
        if self.guard == Guard::always() && rows.differing.count() < FEWEST_FOR_ALWAYS {
            return None;
        }
        let scope = rows.scope();
        let guard = report::written(&self.guard, Delta::Preserved, table, conditions, &|row, _| scope.contains(row));
        let expr = if self.is_of_differing { guard } else { conditions.opposite(&guard) }.simplified();
        let is_exact = share == 1.0;
        let expr = if self.is_of_differing { expr } else { tightened(&expr, rows, is_exact, table) };
        Some(Extent {
            expr,
            is_sufficient: is_exact || self.is_of_differing,
            is_necessary: is_exact || !self.is_of_differing,
        })
    }
}

/// A necessary condition without the alternatives that no difference needs, and without the demands that keep out nothing
/// further. Unless it `is_exact`, a demand must also keep out a call that returns, or it only repeats a precondition.
fn tightened(condition: &Expr, rows: &Rows, is_exact: bool, table: &Table) -> Expr {
    let truths = |expr: &Expr, rows: &Bits| {
        let program = table.bind(&expr.clone().old());
        Vec::from_iter(rows.iter().map(|row| program.as_ref()?.truth(&table.row(Version::New, row))))
    };
    let mut demands = Vec::new();
    for demand in condition.operands(BinaryOp::And) {
        let is_needed = |way: &&Expr| truths(way, &rows.differing).iter().any(|it| *it != Some(false));
        let (needed, idle): (Vec<_>, Vec<_>) = demand.operands(BinaryOp::Or).into_iter().partition(is_needed);
        // An idle one may have kept the others from throwing.
        demands.extend(idle.into_iter().map(Expr::negated_over_integers));
        demands.push(Expr::any(needed.into_iter().cloned()));
    }
    let (scope, returning) = (rows.scope(), rows.scope().and(&table.returning(Version::New)).or(&rows.differing));
    let told_apart = if is_exact { &scope } else { &returning };
    let whole = truths(&Expr::all(demands.clone()), told_apart);
    for at in (0..demands.len()).rev() {
        let rest = [&demands[..at], &demands[at + 1..]].concat();
        let shorter = Expr::all(rest.clone());
        if !rest.is_empty() && truths(&shorter, told_apart) == whole && !truths(&shorter, &scope).contains(&None) {
            demands = rest;
        }
    }
    let tight = Expr::all(demands).simplified();
    if truths(&tight, &rows.differing).iter().all(|it| *it == Some(true)) { tight } else { condition.clone() }
}

/// Varies the calls on both sides of the guard, and adds fresh ones. Tells whether the lab still had time for that.
fn challenge<L: Lab>(
    guess: &Guess,
    is_first: bool,
    table: &mut Table,
    conditions: &Conditions,
    lab: &mut L,
) -> Result<bool, L::Error> {
    let rows = Rows::of(table);
    let mut hints = Vec::from_iter(refine::extremes());
    guess.guard.0.iter().flatten().for_each(|id| refine::collect_edges(&conditions[*id].expr, &mut hints));
    // Each alternative gets its own starts, or a rare one would go untested.
    let inside = guess.guard.0.iter().flat_map(|it| passed_in_both(it, &rows.scope(), conditions).sample(STARTS));
    let outside = rows.sides(guess.is_of_differing).1.sample(STARTS);
    // Shrinking tries a difference without each of its parts, which is the hardest test of what it needs.
    for row in rows.differing.sample(SHRUNK).into_iter().filter(|_| is_first) {
        let (start, mut seen) = (table.observations[row].clone(), Vec::new());
        lab.shrink(&start, &mut |it| {
            seen.extend((it.differs && seen.len() < OBSERVED_PER_ROUND / SHRUNK).then(|| it.clone()));
            it.differs
        })?;
        table.add(seen);
    }
    let mut has_run = false;
    for starts in [Vec::from_iter(inside), outside, Vec::new()] {
        let observations = lab.observe(&table.inputs(&starts), &hints, OBSERVED_PER_ROUND / 3)?;
        has_run = !observations.is_empty() || (has_run && starts.is_empty());
        table.add(observations);
    }
    Ok(has_run)
}
