//! Finds the code and the names in Java source, without parsing it.

use std::ops::Range;

/// Where names such as `a` and `a.b.C` stand, outside literals and after no dot.
pub fn dotted_names(source: &str) -> Vec<Range<usize>> {
    let is_part = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$' | '.');
    let mut names = Vec::new();
    for stretch in code_stretches(source) {
        let mut start = stretch.start;
        for word in source[stretch].split(|c| !is_part(c)) {
            if !word.is_empty() && !word.starts_with('.') {
                names.push(start..start + word.len());
            }
            start += word.len() + source[start + word.len()..].chars().next().map_or(0, char::len_utf8);
        }
    }
    names
}

/// The parts of Java source that lie outside its strings and characters.
pub fn code_stretches(source: &str) -> Vec<Range<usize>> {
    let (mut stretches, mut start, mut chars) = (Vec::new(), 0, source.char_indices());
    while let Some((at, quote)) = chars.find(|(_, c)| matches!(c, '"' | '\'')) {
        stretches.push(start..at);
        start = source.len();
        while let Some((at, c)) = chars.next() {
            if c == '\\' {
                chars.next();
            } else if c == quote {
                start = at + 1;
                break;
            }
        }
    }
    stretches.push(start..source.len());
    stretches
}
