//! Formulas and oracles, evaluated on the recordings of a member's calls.

use crate::input::{Catalog, FollowUp, Node, OpId, Scenario};
use crate::search::Runner;
use infer::{Phase, Term};
use jvm::{Encoder, Recording};
use model::{Breach, Demand, Kind};
use spec::{BinaryOp, Expr, Program, Value};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

const BATCH: usize = 256;

/// A term with the code that evaluates it on live objects.
#[derive(Clone)]
pub struct LiveTerm {
    pub term: Term,
    pub node: Node,
    /// For `reach`: the fields that lead on from the node.
    pub along: Vec<OpId>,
    /// The same as a follow-up, if a witness could show it.
    pub follow_up: Option<FollowUp>,
    /// For a term that gives an object: code that evaluates it without recording it. Recording fails on a large
    /// value, and may itself fill a cache, such as a map's view of its entries.
    pub presence: Option<Node>,
    /// It calls a method that might have side effects.
    pub needs_screening: bool,
    /// It is recorded only because a wanted expression needs it.
    pub is_part: bool,
}

impl LiveTerm {
    pub fn plain(term: Term, node: Node) -> LiveTerm {
        LiveTerm {
            term,
            node,
            along: Vec::new(),
            follow_up: None,
            presence: None,
            needs_screening: false,
            is_part: false,
        }
    }

    /// Asks for its presence, if it has one, and then for its value.
    pub fn request(&self, catalog: &Catalog, terms: &mut jvm::Terms) {
        let list = if self.term.phase == Phase::Before { &mut terms.before } else { &mut terms.after };
        for (node, along) in self.presence.iter().map(|node| (node, &[][..])).chain([(&self.node, &self.along[..])]) {
            let mut code = Encoder::default();
            if let Expr::Calls(_, method) = &self.term.expr {
                code.calls(method);
            } else if !along.is_empty() {
                code.reach(&along.iter().map(|&field| catalog.op(field).symbol).collect::<Vec<_>>());
            }
            catalog.write(node, &mut code);
            list.push(code);
        }
    }
}

/// The terms that formulas may read. Only those that some formula was bound to are recorded, so bind them all first.
pub struct Columns {
    pub live: Vec<LiveTerm>,
    read: RefCell<BTreeSet<usize>>,
}

/// The values of the terms around one call.
pub struct Call {
    values: Vec<Value>,
    thrown: Arc<[Arc<str>]>,
}

/// An oracle that is bound to columns.
pub struct Rule {
    /// The calls of which it says something.
    guard: Program,
    demand: Demand<Program>,
    /// An invariant promises nothing of one call in particular.
    is_invariant: bool,
}

impl spec::Record for Call {
    fn value(&self, column: usize) -> &Value {
        &self.values[column]
    }

    fn thrown(&self) -> &[Arc<str>] {
        &self.thrown
    }
}

impl Columns {
    pub fn new(live: Vec<LiveTerm>) -> Columns {
        Columns { live, read: RefCell::default() }
    }

    /// `None` if it speaks of something that cannot be recorded.
    pub fn program(&self, expr: &Expr) -> Option<Program> {
        let column = |expr: &Expr, is_old: bool| {
            let at = |phase| self.live.iter().position(|it| it.term.phase == phase && it.term.expr == *expr);
            let column = if is_old { None } else { at(Phase::After) }.or_else(|| at(Phase::Before))?;
            self.read.borrow_mut().insert(column);
            Some(column)
        };
        Program::bind(expr, &column).ok()
    }

    pub fn rule(&self, oracle: &model::Oracle) -> Option<Rule> {
        let demand = oracle.demand();
        let guard = match &demand {
            Demand::Throws { when, .. } => when.clone().old(),
            Demand::Holds { formula, .. } => guard_of(formula),
        };
        let demand = demand.try_map(|it| self.program(&it.old()).ok_or(()), |it| self.program(&it).ok_or(())).ok()?;
        Some(Rule { guard: self.program(&guard)?, demand, is_invariant: oracle.kind == Kind::Invariant })
    }

    pub fn terms(&self, catalog: &Catalog) -> jvm::Terms {
        let mut terms = jvm::Terms::default();
        self.read.borrow().iter().for_each(|&at| self.live[at].request(catalog, &mut terms));
        terms
    }

    /// One for each input, with values of up to 10,000 items.
    pub fn calls(
        &self,
        runner: &mut Runner,
        catalog: &Catalog,
        inputs: &[Scenario],
    ) -> Result<Vec<Option<Call>>, jvm::Error> {
        let (terms, mut calls) = (jvm::Terms { is_unabridged: true, ..self.terms(catalog) }, Vec::new());
        for batch in inputs.chunks(BATCH) {
            let recordings =
                runner.worker.record(catalog.symbols(), &catalog.encode(batch), &terms, runner.step_limit, false)?;
            calls.extend(recordings.into_iter().map(|it| self.call(&it?.new)));
        }
        Ok(calls)
    }

    /// `None` if a value was too large to record, since it would break every formula about it.
    pub fn call(&self, recording: &Recording) -> Option<Call> {
        let mut before = recording.before.iter();
        let mut after = recording.after.iter().flatten();
        let mut values = vec![Value::Undefined; self.live.len()];
        for &at in self.read.borrow().iter() {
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
}

impl Rule {
    pub fn speaks_of(&self, call: &Call) -> bool {
        !self.ignores_exception(call) && self.guard.truth(call) == Some(true)
    }

    fn ignores_exception(&self, call: &Call) -> bool {
        self.demand.is_only_on_return() && !call.thrown.is_empty()
    }

    pub fn holds(&self, call: &Call) -> bool {
        let is_true = |formula: &Program| formula.truth(call) == Some(true);
        match &self.demand {
            Demand::Throws { when, thrown } => !is_true(when) || !call.thrown.is_empty() && thrown.iter().all(is_true),
            Demand::Holds { formula, .. } => self.ignores_exception(call) || is_true(formula),
        }
    }

    /// How a mutant breaks it on an input where the code does not. A stopped mutant has no call.
    pub fn breach(&self, original: &Call, mutated: Option<&Call>) -> Option<Breach> {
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
