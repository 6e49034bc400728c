//! What has become of an object that a double gave.

use super::{Observer, Shown, along};
use crate::input::printer::Printer;

pub const OBSERVER: Observer = Observer {
    prepare: |printer: &mut Printer, details| {
        printer.kept_answer =
            Some((details[0].parse().unwrap_or_default(), details[1].parse().unwrap_or_default(), String::new()));
    },
    ..Observer::new("answer", |printer, subject, difference| {
        printer.call(&subject);
        let answer = printer.kept_answer.clone().map(|(.., variable)| variable).unwrap_or_default();
        Shown::plain(along(printer, answer, &difference.details[2..]))
    })
};
