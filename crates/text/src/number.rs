//! Numbers in sentences.

/// "1 test", "2,464 tests".
pub fn counted(count: impl ToString, noun: &str) -> String {
    let count = grouped(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// A whole number, with commas between its thousands.
pub fn grouped(number: impl ToString) -> String {
    let mut digits = number.to_string();
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    digits
}
