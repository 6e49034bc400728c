//! Whether equal objects have equal hash codes. An identity hash differs in every run, and so has no witness itself.

use super::{Observer, Shown};
use crate::input::{Catalog, Scenario};
use jvm::Difference;

pub const NAME: &str = "hash contract";

pub fn guesses(catalog: &Catalog, scenario: &Scenario, _: &Difference) -> Vec<(&'static str, Vec<String>)> {
    let is_hash_code =
        scenario.member.is_some_and(|op| &**catalog.op(op).callable.name() == "hashCode") && scenario.args.len() == 1;
    Vec::from_iter(is_hash_code.then(|| (NAME, Vec::new())))
}

pub const OBSERVER: Observer = Observer::of_call(NAME, |printer, _, _| {
    let (first, receiver) = (printer.local(1).text, printer.scenario.args[0].detached());
    let second = printer.variable(&receiver).text;
    Shown::plain(format!("{first}.equals({second}) && {first}.hashCode() == {second}.hashCode()"))
});
