//! Finds the members that answer one input differently from run to run.

use crate::input::{Catalog, Form, Node, Scenario};
use crate::judge::Judge;
use crate::thinning::thinned;

/// The inputs of each member that the judge runs again.
const SAMPLE: usize = 12;

/// For each member's inputs, the simplest to which one version gives different answers.
pub fn unsteady_inputs<'i>(
    judge: &Judge,
    catalog: &Catalog,
    corpora: impl Iterator<Item = &'i [Scenario]>,
    step_limit: u64,
) -> Result<Vec<Option<Scenario>>, jvm::Error> {
    let sample = |corpus: &'i [Scenario]| -> Vec<&Scenario> {
        let plain: Vec<_> = corpus.iter().filter(|input| !brings_own_chance(catalog, input)).collect();
        thinned(&plain, SAMPLE).copied().collect()
    };
    let samples: Vec<_> = corpora.map(sample).collect();
    let mut answers = judge.find_unsteady(catalog, &samples.concat(), step_limit)?.into_iter();
    let simplest_unsteady = |sample: Vec<&Scenario>| {
        let unsteady = sample.into_iter().filter(|_| answers.next() == Some(true));
        unsteady.min_by_key(|input| catalog.cost(input)).cloned()
    };
    Ok(samples.into_iter().map(simplest_unsteady).collect())
}

/// An object that is passed as a mere `Object` or JDK interface may print its identity hash or read the clock, which
/// is not the member's doing.
fn brings_own_chance(catalog: &Catalog, input: &Scenario) -> bool {
    let api = catalog.api;
    let is_array = |node: &Node| matches!(node.form, Form::Array(_));
    let is_suspect = |node: &Node| {
        let wanted = catalog.ty(node.slot).class_name().filter(|name| api.new.is_jdk(name));
        let is_wide = wanted.is_some_and(|name| name.starts_with("java.lang.") || &**name == "java.io.Serializable");
        match &node.form {
            Form::Lambda(_) | Form::Double(_) | Form::Subclass(_) | Form::Stream(_) | Form::File(_) => true,
            Form::Array(array) => is_wide || array.items.iter().any(is_array),
            Form::Bean(_) | Form::Filled(_) | Form::Repeated(_) => is_wide,
            Form::Call(call) => is_wide || (wanted.is_some() && !api.new.is_jdk(&catalog.op(call.op).callable.class)),
            Form::Literal(_) | Form::Class(_) | Form::Declared(_) | Form::Local(_) => false,
        }
    };
    input.args.iter().any(|arg| arg.any(&is_suspect))
}
