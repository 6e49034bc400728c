//! Keeps users' text from acting on whatever displays it.

/// For a terminal.
pub fn printable(text: &str) -> String {
    in_order(&text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{FFFD}"))
}

/// Spells out the invisible characters that turn text around or break its line, so that it reads as it is stored.
/// Within a quoted string of JSON, TOML or Java, the result stands for the same value.
pub fn in_order(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\u{061C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => {
                shown += &format!("\\u{:04X}", u32::from(c));
            }
            _ => shown.push(c),
        }
    }
    shown
}

/// For the content or a quoted attribute of an HTML or XML element.
pub fn markup(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in printable(&text.replace("\r\n", "\n")).chars() {
        match c {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\'' => escaped.push_str("&#39;"),
            // XML has no way to write these two.
            '\u{FFFE}' | '\u{FFFF}' => escaped.push('\u{FFFD}'),
            _ => escaped.push(c),
        }
    }
    escaped
}
