//! The names that formulas give the parameters of a member.

use crate::{Api, Member, Options};
use java::{Method, Name};

impl Member {
    /// Its line in a report before any call, with the names that formulas give its parameters.
    pub fn named_entry(&self, api: &Api, options: &Options) -> model::Member {
        let names = self.callable().method().map(|method| param_names(api, options, self, method));
        model::Member { param_names: names.iter().flatten().map(ToString::to_string).collect(), ..self.entry(api) }
    }
}

pub fn param_names(api: &Api, options: &Options, member: &Member, method: &Method) -> Vec<Name> {
    let compiled = || member.old.as_ref().filter(|_| !member.is_resized())?.method()?.param_names.clone();
    let written = || (options.param_names)(&*api.new.class(&method.owner)?, method);
    let numbered = || (0..method.params.len()).map(|at| format!("arg{at}").into()).collect();
    let names: Vec<Name> = method.param_names.clone().or_else(compiled).or_else(written).unwrap_or_else(numbered);
    // These two words have a meaning of their own in a formula.
    names
        .into_iter()
        .map(|name| if matches!(&*name, "result" | "old") { format!("{name}_").into() } else { name })
        .collect()
}
