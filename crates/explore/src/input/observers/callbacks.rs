//! The calls of lambdas and hooks, which the witness gathers in a list.

use super::{Observer, Shown, along, counts, getters, ordinal};
use crate::input::printer::Printer;

pub const OBSERVER: Observer = Observer {
    prepare: |printer: &mut Printer, details| {
        let calls = printer.fresh_name("calls");
        printer.plumb(format!("var {calls} = new java.util.ArrayList<Object[]>();"));
        printer.log = Some((calls, details[0] == "supplies"));
    },
    ..Observer::of_call("callbacks", |printer, subject, difference| {
        let calls = printer.log.clone().map(|(calls, _)| calls).unwrap_or_default();
        printer.plumb(format!("{calls}.clear();"));
        printer.call(&subject);
        let [was, is] = counts(difference);
        match &difference.details[..] {
            [kind] if kind == "order" => {
                let each = printer.fresh_name("each");
                Shown::with(
                    format!("{calls}.stream().map({each} -> {each}[0]).toArray()"),
                    "calls its callbacks in another order",
                )
            }
            [_, call, argument, steps @ ..] => {
                let place = ordinal(argument);
                // The callback's name comes first.
                let at = argument.parse::<usize>().unwrap_or_default() + 1;
                let value = along(printer, format!("{calls}.get({call})[{at}]"), steps);
                Shown::with(value, format!("passes a callback another {place}argument{}", getters(steps)))
            }
            [kind] if kind == "supplies" => Shown::with(format!("{calls}.size()"), "asks a supplier more often"),
            _ => Shown::with(
                format!("{calls}.size()"),
                format!("calls its callbacks {} often", if is > was { "more" } else { "less" }),
            ),
        }
    })
};
