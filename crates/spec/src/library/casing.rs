//! Upper and lower case as `String` has them in an English locale. A lone surrogate stays as it is.

const CAPITAL_SIGMA: char = '\u{3a3}';
const FINAL_SIGMA: u16 = 0x3c2;

/// A code point, or a lone surrogate.
type Point = Result<char, u16>;

pub(crate) fn upper(units: &[u16]) -> Vec<u16> {
    points(units).flat_map(|point| encoded(point, char::to_uppercase)).collect()
}

pub(crate) fn lower(units: &[u16]) -> Vec<u16> {
    let points: Vec<_> = points(units).collect();
    let ends_word = |at: usize| {
        let before: Vec<_> = points[..=at].iter().rev().copied().collect();
        word_goes_on_to_cased(&before) && !word_goes_on_to_cased(&points[at..])
    };
    let lowered = |(at, point): (usize, &Point)| match point {
        Ok(CAPITAL_SIGMA) if ends_word(at) => vec![FINAL_SIGMA],
        _ => encoded(*point, char::to_lowercase),
    };
    points.iter().enumerate().flat_map(lowered).collect()
}

/// `equalsIgnoreCase`, which compares each code point in the lower case of its upper case.
pub(crate) fn are_alike(left: &[u16], right: &[u16]) -> bool {
    let folded = |point: Point| point.map(|c| simple_lower(simple_upper(c)));
    points(left).map(folded).eq(points(right).map(folded))
}

/// `Character.toUpperCase`, which leaves a letter alone if its upper case is several.
pub(crate) fn simple_upper(c: char) -> char {
    c.to_uppercase().next().filter(|_| c.to_uppercase().len() == 1).unwrap_or(c)
}

pub(crate) fn simple_lower(c: char) -> char {
    c.to_lowercase().next().unwrap_or(c)
}

fn points(units: &[u16]) -> impl Iterator<Item = Point> {
    char::decode_utf16(units.iter().copied()).map(|point| point.map_err(|lone| lone.unpaired_surrogate()))
}

fn encoded<I: Iterator<Item = char>>(point: Point, change: fn(char) -> I) -> Vec<u16> {
    point.map_or_else(|lone| vec![lone], |c| change(c).collect::<String>().encode_utf16().collect())
}

/// Whether a letter with a case follows the first point within its word. Java asks its `BreakIterator` where Rust asks
/// Unicode, so its words take in digits and inner punctuation.
fn word_goes_on_to_cased(points: &[Point]) -> bool {
    let chars = points.iter().map_while(|point| point.ok());
    let chars: Vec<_> = chars.filter(|c| !matches!(c, '\u{300}'..='\u{36f}')).collect();
    let is_letter = |c: char| c.is_alphabetic() && !matches!(c, '\u{3040}'..='\u{9fff}');
    for at in 1..chars.len() {
        let is_between = |is: fn(char) -> bool| is(chars[at - 1]) && chars.get(at + 1).is_some_and(|next| is(*next));
        match chars[at] {
            c if c.is_lowercase() || c.is_uppercase() => return true,
            c if is_letter(c) || c.is_numeric() => {}
            '-' | '_' | '.' | '\'' | '"' if is_between(is_letter) => {}
            ',' | '.' | '\'' | '"' if is_between(char::is_numeric) => {}
            _ => return false,
        }
    }
    false
}
