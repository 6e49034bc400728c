//! Results on standard output and in files, and remarks on standard error.

use crate::failure::Failure;
use anstyle::AnsiColor;
use serde::Serialize;
use std::io::{ErrorKind, Write};
use std::path::Path;
use text::printable;

/// Adds no line end. A reader that has seen enough, such as `head`, is no error.
pub fn print(text: &str) -> Result<(), Failure> {
    let mut out = anstream::stdout();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::Unable(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl Serialize) -> Result<(), Failure> {
    print(&text::in_order(&model::json(value)))
}

pub fn write(path: &Path, content: &(impl AsRef<[u8]> + ?Sized)) -> Result<(), Failure> {
    text::replace_file(path, content).map_err(|error| {
        commands::Error::Unable(format!("cannot write {}: {error}", path.display())).of_machine().into()
    })
}

/// A file is replaced in one step, so that a full disk keeps what it held. A pipe or a device is written in place, and
/// so is what a name such as /dev/stdout stands for: others may have that open.
pub fn write_report(path: &Path, content: &str) -> std::io::Result<()> {
    let is_stream = ["/dev/fd", "/dev/stdout", "/dev/stderr", "/proc"].iter().any(|it| path.starts_with(it));
    if is_stream || path.metadata().is_ok_and(|it| !it.is_file()) {
        return std::fs::write(path, content);
    }
    match text::replace_file(path, content) {
        // A container may be given the one file, and no right to its folder.
        Err(error) if matches!(error.kind(), ErrorKind::ResourceBusy | ErrorKind::PermissionDenied) => {
            std::fs::write(path, content)
        }
        replaced => replaced,
    }
}

pub fn warn(warning: &str) {
    let style = AnsiColor::Yellow.on_default().bold();
    anstream::eprintln!("{style}warning:{style:#} {}", printable(warning));
}

/// A line that is neither a result nor a warning.
pub fn remark(line: &str) {
    anstream::eprintln!("{}", printable(line));
}
