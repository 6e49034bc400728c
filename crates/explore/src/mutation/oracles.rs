//! The formulas that a report has for one member, to be tried on its mutants.

use crate::formulas::terms::LiveTerm;
use crate::input::{Catalog, FollowUp};
use crate::recorded::{Call, Columns, Rule};
use jvm::Recording;
use model::{Breach, Delta, Kind, OraclePlace, Report};

pub struct Oracles {
    rules: Vec<(OraclePlace, Rule)>,
    columns: Columns,
    pub terms: jvm::Terms,
    /// The member's formulas that speak of something that cannot be recorded.
    pub unreadable: Vec<String>,
}

impl Oracles {
    /// The oracles of the report's member at that index, and the invariants of its class.
    pub fn of(catalog: &Catalog, live: Vec<LiveTerm>, report: &Report, member: usize) -> Oracles {
        let is_own = |(place, oracle): &(OraclePlace, &model::Oracle)| {
            let is_here = match *place {
                OraclePlace::Member(at, _) => at == member,
                OraclePlace::Class(at, _) => report.classes[at].class == report.members[member].class,
            };
            is_here && oracle.delta != Some(Delta::Removed) && oracle.kind != Kind::Example
        };
        let (columns, mut rules, mut unreadable) = (Columns::new(live), Vec::new(), Vec::new());
        for (place, oracle) in report.placed_oracles().filter(is_own) {
            match columns.rule(oracle) {
                Some(rule) => rules.push((place, rule)),
                // A static method, for one, has no object of which an invariant could speak.
                None if oracle.kind == Kind::Invariant => {}
                None => unreadable.push(oracle.expr.to_string()),
            }
        }
        Oracles { rules, terms: columns.terms(catalog), columns, unreadable }
    }

    /// The getters through which a caller could see what a call did.
    pub fn follow_ups(&self) -> impl Iterator<Item = FollowUp> {
        self.columns.live.iter().filter_map(|term| term.follow_up.clone())
    }

    pub fn call(&self, recording: &Recording) -> Option<Call> {
        self.columns.call(recording)
    }

    /// For each oracle, whether it says something of this call.
    pub fn speaking(&self, call: &Call) -> Vec<bool> {
        self.rules.iter().map(|(_, rule)| rule.speaks_of(call)).collect()
    }

    /// The oracles that the code meets on some input and the mutant does not. A stopped mutant has no call.
    pub fn broken(&self, original: &Call, mutated: Option<&Call>) -> Vec<(OraclePlace, Breach)> {
        self.rules.iter().filter_map(|(place, rule)| Some((*place, rule.breach(original, mutated)?))).collect()
    }
}
