//! A member's oracles, evaluated on the recordings of its calls.

use crate::formulas::terms::LiveTerm;
use crate::input::{Catalog, FollowUp};
use infer::Phase;
use jvm::Recording;
use model::{Breach, Delta, Demand, Kind, OraclePlace, Report};
use spec::{BinaryOp, Expr, Program, Value};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

pub struct Oracles {
    bound: Vec<Bound>,
    live: Vec<LiveTerm>,
    /// The indices of the live terms that some oracle reads. Only these are recorded.
    read: BTreeSet<usize>,
    pub terms: jvm::Terms,
    /// The member's formulas that speak of something that cannot be recorded.
    pub unreadable: Vec<String>,
}

struct Bound {
    place: OraclePlace,
    /// The calls of which it says something.
    guard: Program,
    demand: Demand<Program>,
    /// An invariant promises nothing of one call in particular.
    is_invariant: bool,
}

/// The values of the live terms around one call.
pub struct Call {
    values: Vec<Value>,
    thrown: Arc<[Arc<str>]>,
}

impl spec::Record for Call {
    fn value(&self, column: usize) -> &Value {
        &self.values[column]
    }

    fn thrown(&self) -> &[Arc<str>] {
        &self.thrown
    }
}

impl Oracles {
    /// The oracles of the report's member at that index, and the invariants of its class.
    pub fn of(catalog: &Catalog, live: Vec<LiveTerm>, report: &Report, member: usize) -> Oracles {
        let read = RefCell::new(BTreeSet::new());
        let column = |expr: &Expr, is_old: bool| {
            let at = |phase| live.iter().position(|it| it.term.phase == phase && it.term.expr == *expr);
            let column = if is_old { None } else { at(Phase::After) }.or_else(|| at(Phase::Before))?;
            read.borrow_mut().insert(column);
            Some(column)
        };
        let is_own = |(place, oracle): &(OraclePlace, &model::Oracle)| {
            let is_here = match *place {
                OraclePlace::Member(at, _) => at == member,
                OraclePlace::Class(at, _) => report.classes[at].class == report.members[member].class,
            };
            is_here && oracle.delta != Some(Delta::Removed)
        };
        let (mut bound, mut unreadable) = (Vec::new(), Vec::new());
        for (place, oracle) in report.placed_oracles().filter(is_own) {
            match Bound::new(place, oracle, &|expr| Program::bind(expr, &column).ok()) {
                Some(oracle) => bound.push(oracle),
                // A static method, for one, has no object of which an invariant could speak.
                None if oracle.kind == Kind::Invariant => {}
                None => unreadable.push(oracle.expr.to_string()),
            }
        }
        let read = read.into_inner();
        let mut terms = jvm::Terms::default();
        read.iter().for_each(|&at| live[at].request(catalog, &mut terms));
        Oracles { bound, live, read, terms, unreadable }
    }

    /// The getters through which a caller could see what a call did.
    pub fn follow_ups(&self) -> impl Iterator<Item = FollowUp> {
        self.live.iter().filter_map(|term| term.follow_up.clone())
    }

    /// `None` if a value was too large to record, since it would break every formula about it.
    pub fn call(&self, recording: &Recording) -> Option<Call> {
        let mut before = recording.before.iter();
        let mut after = recording.after.iter().flatten();
        let mut values = vec![Value::Undefined; self.live.len()];
        for &at in &self.read {
            let live = &self.live[at];
            let phase: &mut dyn Iterator<Item = _> =
                if live.term.phase == Phase::Before { &mut before } else { &mut after };
            let presence = live.presence.as_ref().map(|_| phase.next());
            let Some(Some(value)) = phase.next() else { continue };
            let exists = matches!(presence, Some(Some(Some(Value::Bool(_))))) || live.node.children().next().is_none();
            if exists && matches!(value, Value::Undefined) {
                return None;
            }
            values[at] = value.clone();
        }
        Some(Call { values, thrown: recording.after.as_ref().err().cloned().unwrap_or_default() })
    }

    /// For each oracle, whether it says something of this call.
    pub fn speaking(&self, call: &Call) -> Vec<bool> {
        self.bound.iter().map(|oracle| oracle.speaks_of(call)).collect()
    }

    /// The oracles that the code meets on some input and the mutant does not. A stopped mutant has no call.
    pub fn broken(&self, original: &Call, mutated: Option<&Call>) -> Vec<(OraclePlace, Breach)> {
        let breach = |oracle: &Bound| Some((oracle.place, oracle.breach(original, mutated)?));
        self.bound.iter().filter_map(breach).collect()
    }
}

impl Bound {
    fn new(place: OraclePlace, oracle: &model::Oracle, bind: &dyn Fn(&Expr) -> Option<Program>) -> Option<Bound> {
        let demand = oracle.demand();
        let guard = match &demand {
            Demand::Throws { when, .. } => when.clone().old(),
            Demand::Holds { formula, .. } => guard_of(formula),
        };
        let demand = demand.try_map(|it| bind(&it.old()).ok_or(()), |it| bind(&it).ok_or(())).ok()?;
        Some(Bound { place, guard: bind(&guard)?, demand, is_invariant: oracle.kind == Kind::Invariant })
    }

    fn speaks_of(&self, call: &Call) -> bool {
        !self.ignores_exception(call) && self.guard.truth(call) == Some(true)
    }

    fn ignores_exception(&self, call: &Call) -> bool {
        self.demand.is_only_on_return() && !call.thrown.is_empty()
    }

    fn holds(&self, call: &Call) -> bool {
        let is_true = |formula: &Program| formula.truth(call) == Some(true);
        match &self.demand {
            Demand::Throws { when, thrown } => !is_true(when) || !call.thrown.is_empty() && thrown.iter().all(is_true),
            Demand::Holds { formula, .. } => self.ignores_exception(call) || is_true(formula),
        }
    }

    fn breach(&self, original: &Call, mutated: Option<&Call>) -> Option<Breach> {
        let promises_outcome = || !self.is_invariant && self.speaks_of(original);
        let breach = match mutated {
            None => promises_outcome().then_some(Breach::Stop),
            Some(call) if !self.holds(call) => Some(Breach::Formula),
            Some(call) => (self.ignores_exception(call) && promises_outcome()).then_some(Breach::Exception),
        };
        breach.filter(|_| self.holds(original))
    }
}

fn guard_of(formula: &Expr) -> Expr {
    match formula {
        Expr::Binary(BinaryOp::Implies, guard, claim) => Expr::all([(**guard).clone(), guard_of(claim)]),
        _ => Expr::all([]),
    }
}
