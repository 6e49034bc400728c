//! What an exception has besides its class: its cause, the types that catch it, and its getters.

use super::{Observer, Shown, along, getters, is_set_now};

pub const OBSERVER: Observer = Observer::new("exception", |printer, subject, difference| {
    let (thrown, caught) = (printer.fresh_name("thrown"), printer.fresh_name("caught"));
    let statement = printer.statement(&subject);
    printer.plumb(format!("Throwable {thrown} = null;"));
    match printer.is_short() {
        true => printer.run(statement),
        false => printer.run(format!("try {{ {statement} }} catch (Throwable {caught}) {{ {thrown} = {caught}; }}")),
    }
    match &difference.details[..] {
        [kind, class] if kind == "type" => {
            let change = if is_set_now(difference) { "now" } else { "no longer" };
            Shown::with(
                format!("{thrown} instanceof {class}"),
                format!("its exception is {change} caught as {}", spec::simple_name(class)),
            )
        }
        [kind, steps @ ..] if kind == "getter" => Shown::with(
            along(printer, thrown, steps),
            format!("its exception has another {}", getters(steps).trim_start_matches('.')),
        ),
        _ => {
            let value = format!("{thrown}.getCause() == null ? null : {thrown}.getCause().getClass().getName()");
            Shown::with(value, "its exception has another cause")
        }
    }
});
