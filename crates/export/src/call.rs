//! A member with its oracles and with calls of it, and the names that a test gives its parts.

use crate::naming;
use java::ClassPath;
use oracles::{Clause, Contract, Topic};
use spec::Variables;

/// The variables of a test other than the parameters.
const OWN_NAMES: [&str; 6] = ["result", "thrown", "old", "returned", "subject", "which"];

/// A member or a class, with the calls that were chosen for it.
pub struct Sampled<'t> {
    pub topic: Topic<'t>,
    pub samples: Vec<Sample>,
    /// Some call ran out of steps or heap.
    pub has_costly_inputs: bool,
}

/// One call, on which no oracle failed.
pub struct Sample {
    /// The call with what its oracles expect of it, if a test can spell that.
    pub script: Option<model::Example>,
    /// A witness that gives the receiver alone.
    pub receiver_witness: Option<String>,
    /// The indices of the oracles that its script stands for.
    pub oracles: Vec<usize>,
}

/// The parameters' names in a test, and then the other names that it keeps for itself.
pub fn param_names(contract: &Contract) -> (Vec<String>, [&'static str; 6]) {
    let free = |name: &str| if OWN_NAMES.contains(&name) { format!("{name}Argument") } else { name.to_owned() };
    (contract.site.params.iter().map(|(name, _)| free(name)).collect(), OWN_NAMES)
}

/// A clause for each oracle, or `None` where the oracle fails the type check.
pub(crate) fn clauses(path: &ClassPath, contract: &Contract, topic: Topic) -> Vec<Option<Clause>> {
    topic.oracles().iter().map(|oracle| contract.clause(path, oracle).ok()).collect()
}

/// A constructor's new object is `result` too.
pub(crate) fn variables(contract: &Contract, receiver: Option<&str>) -> Variables {
    Variables {
        this: receiver.unwrap_or("result").into(),
        result: "result".into(),
        thrown: "thrown".into(),
        old: "old".into(),
        params: param_names(contract).0,
    }
}

/// The type of the variable `result`, if the member gives something.
pub(crate) fn result_type(path: &ClassPath, contract: &Contract) -> Option<String> {
    let site = &contract.site;
    site.result.as_ref().or(site.is_constructor.then_some(&site.class)).map(|ty| spec::java_type(ty, path))
}

/// Declares `old` before the statements, if they use it.
pub(crate) fn with_old_values(mut before: Vec<String>) -> Vec<String> {
    if before.iter().any(|statement| statement.contains("old.keep(")) {
        before.insert(0, "OldValues old = new OldValues();".into());
    }
    before
}

/// How the name of each of its tests starts.
pub(crate) fn stem(topic: Topic) -> String {
    match topic {
        Topic::Member(member) => naming::of_member(member),
        Topic::Objects(_) => "invariant".into(),
    }
}
