//! A whole number that depends on chance, as the least and the greatest of many calls, which are the same in every run
//! if there are few values between them.

use super::{Observer, Shown};
use crate::input::{Catalog, Scenario, witness};
use jvm::{Difference, Place};

pub const NAME: &str = "spread";

/// With 500 values, fewer than one replay in ten million misses an end.
const CALLS: u32 = 10_000;

pub fn guesses(catalog: &Catalog, scenario: &Scenario, difference: &Difference) -> Vec<(&'static str, Vec<String>)> {
    let is_result =
        difference.observer == "value" && difference.details.is_empty() && difference.place == Place::Root(0);
    let ty = witness::shown_type(catalog, scenario, difference).filter(|_| is_result);
    let is_whole = ty.is_some_and(|ty| ["int", "long", "char"].contains(&&*catalog.ty(ty).type_name()));
    Vec::from_iter(is_whole.then(|| (NAME, Vec::new())))
}

pub const OBSERVER: Observer = Observer::new(NAME, |printer, subject, _| {
    let [seen, index] = ["seen", "i"].map(|stem| printer.fresh_name(stem));
    printer.plumb(format!("var {seen} = new java.util.TreeSet<Object>();"));
    let call = &subject.java.text;
    printer.run(match printer.is_short() {
        true => format!("{call};"),
        false => format!("for (int {index} = 0; {index} < {CALLS}; {index}++) {{ {seen}.add({call}); }}"),
    });
    Shown::with(format!("{seen}.first() + \" to \" + {seen}.last()"), "gives numbers of another range")
});
