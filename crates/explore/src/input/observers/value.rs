//! A result or the state of an object: its text, its class, or whether it is the very argument.

use super::{Observer, Shown, along};
use crate::input::View;
use crate::input::printer::{Style, quoted};

pub const VALUE: Observer = Observer::new("value", |printer, subject, difference| match subject.is_void {
    true => {
        printer.call(&subject);
        Shown::plain(quoted(View::RETURNED))
    }
    false if difference.details.is_empty() => Shown::plain(subject.java.text),
    false => {
        let (start, steps) = (subject.java.as_operand(), &difference.details[..]);
        let is_known = subject.java.ty.is_some_and(|ty| printer.catalog.api.source_name(&ty) == steps[0]);
        match is_known && printer.style == Style::Plain && !steps[1].starts_with('[') {
            true => Shown::plain(along(printer, format!("{start}.{}", steps[1]), &steps[2..])),
            false => Shown::plain(along(printer, start, steps)),
        }
    }
});

pub const CLASS: Observer = Observer::new("class", |_, subject, _| {
    Shown::plain(format!("((Object) {}).getClass().getName()", subject.java.as_operand()))
});

pub const IDENTITY: Observer = Observer::of_call("identity", |printer, subject, difference| {
    let root = printer.local(difference.details[0].parse().unwrap_or_default());
    Shown::plain(format!("{} == {}", subject.java.text, root.text))
});
