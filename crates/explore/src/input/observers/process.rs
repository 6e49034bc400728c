//! What a call does to its process: what it prints, its exit status, and the interrupt flag.

use super::{Observer, Shown, is_set_now};

pub const OUTPUT: Observer = Observer::of_call("output", |printer, subject, _| {
    let printed = printer.fresh_name("printed");
    printer.plumb(format!("var {printed} = new java.io.ByteArrayOutputStream();"));
    printer.swap(
        "java.io.PrintStream",
        "System.out",
        "System.setOut",
        &format!("new java.io.PrintStream({printed}, true, \"UTF-8\")"),
    );
    printer.call(&subject);
    Shown::with(format!("{printed}.toString(\"UTF-8\")"), "prints something else")
});

pub const EXIT: Observer = Observer::of_call("exit", |printer, subject, _| {
    let status = printer.call(&subject).unwrap_or_default();
    Shown::with(format!("{status}[0]"), "has another exit status")
});

pub const INTERRUPT: Observer = Observer::of_call("interrupt", |printer, subject, difference| {
    printer.call(&subject);
    let change = if is_set_now(difference) { "now" } else { "no longer" };
    Shown::with("Thread.interrupted()".into(), format!("{change} leaves the thread interrupted"))
});
