//! What was written to a watched stream, and whether it was flushed and closed.

use super::{Observer, Shown, is_set_now};

pub const OBSERVER: Observer = Observer::new("stream", |printer, subject, difference| {
    printer.call(&subject);
    let (stream, field) = (printer.watched(&difference.details[0]), &difference.details[1]);
    let change = if is_set_now(difference) { "now" } else { "no longer" };
    let summary = match &**field {
        "isClosed" => format!("{change} closes {stream}"),
        "isFlushed" => format!("{change} flushes {stream}"),
        _ => format!("writes something else to {stream}"),
    };
    Shown::with(format!("{stream}.{field}"), summary)
});
