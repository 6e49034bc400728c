//! Colours for a terminal, and escapes for what it must not obey.

use anstyle::{AnsiColor, Style};

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const RED: Style = AnsiColor::Red.on_default();
pub(crate) const GREEN: Style = AnsiColor::Green.on_default();
pub(crate) const YELLOW: Style = AnsiColor::Yellow.on_default();

pub(crate) const LINE_WIDTH: usize = 110;

pub(crate) fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", escaped(text))
}

/// Text from the code under test must not move the cursor, hide itself or reorder the line.
pub(crate) fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '\n' => "\\n".into(),
        '\r' => "\\r".into(),
        '\t' => "\\t".into(),
        ' '..='~' | '…' | '\u{FFFD}' => c.to_string(),
        _ if c.is_alphanumeric() => c.to_string(),
        _ => c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
    };
    text.chars().map(escape).collect()
}
