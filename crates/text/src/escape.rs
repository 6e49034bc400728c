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
    // `&apos;` is unknown to HTML 4, and so to some mail programs.
    quick_xml::escape::escape(fit_for_xml(text)).replace("&apos;", "&#39;")
}

/// Without the characters that XML has no way to write.
pub(crate) fn fit_for_xml(text: &str) -> String {
    printable(&text.replace("\r\n", "\n")).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}
