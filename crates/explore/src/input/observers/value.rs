//! A result or the state of an object: its text, its class, or whether it is the very argument.

use super::{Observer, Shown, along};
use crate::input::View;
use crate::input::printer::quoted;

pub const VALUE: Observer = Observer::new("value", |printer, subject, difference| match subject.is_void {
    true => {
        printer.call(&subject);
        Shown::plain(quoted(View::RETURNED))
    }
    false if difference.details.is_empty() => Shown::plain(subject.java.text),
    false => Shown::plain(along(printer, subject.java.as_operand(), &difference.details)),
});

pub const CLASS: Observer = Observer::new("class", |_, subject, _| {
    Shown::plain(format!("((Object) {}).getClass().getName()", subject.java.as_operand()))
});

pub const IDENTITY: Observer = Observer::of_call("identity", |printer, subject, difference| {
    let root = printer.local(difference.details[0].parse().unwrap_or_default());
    Shown::plain(format!("{} == {}", subject.java.text, root.text))
});
