//! Puts what a value was compared with in its place.

use super::catalog::prim_of;
use super::literals::{as_double, as_integer, floating, integral};
use super::tokens::is_in_word;
use super::{Form, Generator, Scenario, patterns};
use java::Primitive;
use jvm::Operands;
use spec::Literal;

/// A long pattern has many alternatives, and gets more of its matches tried.
const FEWEST_MATCHES: usize = 2;
const SIGNS_PER_MATCH: usize = 40;
const LONG_PATTERN: usize = 400;

/// Of the literals that a value may have come from.
const MOST_PLACES: usize = 2;

impl Generator<'_, '_> {
    /// Inputs in which a value that reached a comparison is replaced by what it was compared with.
    pub fn solve(&mut self, input: &Scenario, compared: &[Operands], most: usize) -> Vec<Scenario> {
        let mut edits: Vec<(usize, Literal)> = Vec::new();
        for (index, node) in input.nodes().into_iter().enumerate() {
            let Form::Literal(literal) = &node.form else { continue };
            for edit in compared.iter().flat_map(|operands| solutions(literal, operands)) {
                if edit != *literal && !edits.iter().any(|(at, known)| *at == index && *known == edit) {
                    edits.push((index, edit));
                }
            }
        }
        self.random.shuffle(&mut edits);
        edits.truncate(most);
        for operands in compared.iter().filter(|it| matches!(it, Operands::Pattern(..))) {
            edits.extend(self.entries(input, operands));
        }
        edited(input, edits)
    }

    /// Inputs with the other keys of a table, and with what changed in a resource. Each may open a whole new way, so they
    /// are to run before those that go further along a known one.
    pub fn with_entries(&mut self, input: &Scenario, compared: &[Operands]) -> Vec<Scenario> {
        let keys = compared.iter().filter(|it| matches!(it, Operands::Key(..)));
        let mut found = edited(input, keys.flat_map(|operands| self.entries(input, operands)).collect());
        found.extend(self.for_resources(input, compared));
        found
    }

    /// A table's key, or matches of a pattern, in the place of what was looked up. Each is told of only once.
    fn entries(&mut self, input: &Scenario, operands: &Operands) -> Vec<(usize, Literal)> {
        let (seen, wanted) = match operands {
            Operands::Key(seen, key) => (seen, vec![key.clone()]),
            Operands::Pattern(seen, pattern) => (seen, self.matches_of(pattern)),
            _ => return Vec::new(),
        };
        let literals =
            Vec::from_iter(input.nodes().into_iter().enumerate().filter_map(|(at, it)| Some((at, it.literal()?))));
        let edits = |wanted: &Vec<u16>| {
            let edit = |&(at, literal): &(usize, &Literal)| Some((at, replaced(literal, seen, wanted)?));
            Vec::from_iter(literals.iter().filter_map(edit).take(MOST_PLACES))
        };
        wanted.iter().flat_map(edits).collect()
    }

    pub(super) fn matches_of(&mut self, pattern: &[u16]) -> Vec<Vec<u16>> {
        let count = FEWEST_MATCHES + pattern.len().min(LONG_PATTERN) / SIGNS_PER_MATCH;
        (0..count).map(|_| patterns::sample(pattern, &mut self.random)).collect()
    }
}

fn edited(input: &Scenario, edits: Vec<(usize, Literal)>) -> Vec<Scenario> {
    edits.into_iter().map(|(index, literal)| input.edited(index, |node| node.form = Form::Literal(literal))).collect()
}

fn replaced(literal: &Literal, seen: &[u16], wanted: &[u16]) -> Option<Literal> {
    let [seen_text, wanted_text] = [seen, wanted].map(String::from_utf16_lossy);
    match literal {
        Literal::String(text) => {
            let is_whole = String::from_utf16_lossy(text).eq_ignore_ascii_case(&seen_text);
            // A word that was looked up mostly stands between signs.
            let places = (0..text.len()).filter(|&at| text[at..].starts_with(seen));
            let is_word = |at: usize| {
                [at.wrapping_sub(1), at + seen.len()].iter().all(|&it| text.get(it).is_none_or(|&it| !is_in_word(it)))
            };
            let at = if is_whole { 0 } else { places.max_by_key(|&at| is_word(at))? };
            Some(Literal::String([&text[..at], wanted, text.get(at + seen.len()..)?].concat().into()))
        }
        Literal::Int(_) | Literal::Long(_) if as_integer(literal)?.to_string() == seen_text => {
            Some(integral(prim_of(literal)?, wanted_text.parse().ok()?))
        }
        _ => None,
    }
}

/// Values for a literal that would make the operands equal, if the literal is one of them or a simple part of one.
fn solutions(literal: &Literal, operands: &Operands) -> Vec<Literal> {
    let mut found = Vec::new();
    match (literal, operands) {
        (Literal::String(text), Operands::Strings(left, right)) => {
            for (seen, wanted) in [(left, right), (right, left)] {
                let at = (0..=text.len()).find(|&at| text[at..].starts_with(seen));
                if let Some(at) = at.filter(|_| !seen.is_empty() || text.is_empty()) {
                    found.push([&text[..at], wanted, &text[at + seen.len()..]].concat());
                    found.extend([[&wanted[..], text].concat(), [text, &wanted[..]].concat()]);
                }
            }
        }
        (Literal::String(text), &Operands::Integers(left, right)) => {
            for (seen, wanted) in [(left, right), (right, left)] {
                // A parser mostly fails at the character that it read last.
                let is_seen = |&unit: &u16| i64::from(unit) == seen;
                for at in [text.iter().position(is_seen), text.iter().rposition(is_seen)].into_iter().flatten() {
                    found.extend(u16::try_from(wanted).map(|unit| [&text[..at], &[unit], &text[at + 1..]].concat()));
                }
                if text.len() as i64 == seen && (0..300).contains(&wanted) {
                    let padded = text.iter().copied().chain(std::iter::repeat(b'a'.into()));
                    found.extend([0, 1].map(|more| padded.clone().take(wanted as usize + more).collect()));
                }
                if String::from_utf16_lossy(text) == seen.to_string() {
                    found.push(wanted.to_string().encode_utf16().collect());
                }
            }
        }
        _ => return prim_of(literal).map_or_else(Vec::new, |prim| numeric_solutions(prim, literal, operands)),
    }
    found.into_iter().map(|text| Literal::String(text.into())).collect()
}

fn numeric_solutions(prim: Primitive, literal: &Literal, operands: &Operands) -> Vec<Literal> {
    match (as_integer(literal), as_double(literal), operands) {
        (Some(value), _, &Operands::Integers(left, right)) => {
            let exact = [(left, right), (right, left)].into_iter().filter(|(seen, _)| *seen == value);
            let mut values: Vec<_> = exact.flat_map(|(_, it)| [it, it.wrapping_add(1), it.wrapping_sub(1)]).collect();
            // A far-off constant may be met by a sum or a multiple of this value.
            if values.is_empty() && left.abs_diff(right) > 100 {
                let gap = right.wrapping_sub(left);
                values.extend([value.wrapping_add(gap), value.wrapping_sub(gap)]);
                let factor = left.checked_div(value).filter(|factor| factor.unsigned_abs() > 1);
                values.extend(factor.map(|factor| value.wrapping_add(gap / factor)));
            }
            values.into_iter().map(|value| integral(prim, value)).collect()
        }
        (_, Some(value), &Operands::Doubles(left, right)) => {
            let exact = [(left, right), (right, left)].into_iter().filter(|(seen, _)| seen.abs() == value.abs());
            exact.flat_map(|(_, it)| [it, it.next_up(), it.next_down()]).map(|value| floating(prim, value)).collect()
        }
        _ => Vec::new(),
    }
}
