//! The files that a call leaves in the scenario's folder.

use super::{Observer, Shown, is_set_now};
use crate::input::printer::quoted;

pub const OBSERVER: Observer = Observer::new("file", |printer, subject, difference| {
    printer.call(&subject);
    let (name, reader) = (&difference.details[0], &difference.details[1]);
    let summary = match &**reader {
        "exists" if is_set_now(difference) => format!("now leaves {name}"),
        "exists" => format!("no longer leaves {name}"),
        _ => format!("leaves something else in {name}"),
    };
    Shown::with(format!("java.nio.file.Files.{reader}({}.resolve({}))", printer.folder(), quoted(name)), summary)
});
