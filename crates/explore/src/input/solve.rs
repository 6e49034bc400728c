//! Puts what a value was compared with in its place.

use super::catalog::prim_of;
use super::literals::{as_double, as_integer, floating, integral};
use super::{Form, Generator, Scenario};
use jvm::Operands;
use spec::Literal;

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
        let edited = |(index, literal)| input.edited(index, |node| node.form = Form::Literal(literal));
        edits.into_iter().take(most).map(edited).collect()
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
                let at = text.iter().position(|&unit| i64::from(unit) == seen);
                if let (Some(at), Ok(unit)) = (at, u16::try_from(wanted)) {
                    found.push([&text[..at], &[unit], &text[at + 1..]].concat());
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

fn numeric_solutions(prim: java::Primitive, literal: &Literal, operands: &Operands) -> Vec<Literal> {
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
