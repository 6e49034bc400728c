//! Null, a number, a character, a truth value or a string.

use super::{Encoding, Form, ValueForm};
use crate::input::literals::{as_double, as_integer, floating, integral};
use crate::input::printer::{Java, Printer};
use crate::input::shrink::shorter;
use crate::input::{Catalog, Generator, Node, Shrinking, TypeId, documents, prim_of, tokens};
use java::Type;
use spec::Literal;

impl ValueForm for Literal {
    fn type_of(&self, catalog: &Catalog, _: TypeId) -> Option<TypeId> {
        catalog.type_of_literal(self)
    }

    fn cost(&self, _: &Catalog, _: TypeId) -> u64 {
        literal_cost(self)
    }

    fn encode(&self, out: &mut Encoding, _: u8) {
        out.code.literal(self);
    }

    fn print(&self, printer: &mut Printer, node: &Node) -> Java {
        let Java { text, ty, .. } = printer.typed(self.to_string(), node);
        Java { is_primary: !text.starts_with(['-', '(']), text, ty: prim_of(self).map(Type::Prim).or(ty) }
    }

    fn vary(&mut self, generator: &mut Generator, _: bool) -> bool {
        *self = generator.literals.vary(self);
        *self != Literal::Null
    }

    fn simpler(&self, how: Shrinking) -> Vec<Form> {
        simpler_literals(self, how).into_iter().map(Form::Literal).collect()
    }
}

/// Null costs more than a plain value, since a reader takes it to matter.
fn literal_cost(literal: &Literal) -> u64 {
    match literal {
        Literal::Null => 25,
        Literal::Bool(value) => 4 + u64::from(*value),
        Literal::Char(unit) => 4 + unit_cost(*unit),
        Literal::String(text) => 2 + text.iter().map(|&unit| 5 + unit_cost(unit)).sum::<u64>(),
        Literal::Int(value) => integer_cost((*value).into()),
        _ => match (as_integer(literal), as_double(literal)) {
            (Some(value), _) => 3 + integer_cost(value),
            (_, Some(value)) if value.fract() == 0.0 && value.abs() < 1e15 => {
                2 + integer_cost(value as i64) + 5 * u64::from(value == 0.0 && value.is_sign_negative())
            }
            (_, Some(value)) if !value.is_finite() || value.abs() == f64::MAX => 40 + u64::from(value < 0.0),
            _ => {
                let digits = match literal {
                    Literal::Float(bits) => format!("{:?}", f32::from_bits(*bits)),
                    _ => format!("{:?}", as_double(literal).unwrap_or_default()),
                };
                4 + digits
                    .bytes()
                    .map(|digit| if digit == b'e' { 20 } else { 5 - u64::from(b"015".contains(&digit)) })
                    .sum::<u64>()
            }
        },
    }
}

fn integer_cost(value: i64) -> u64 {
    if [i32::MAX.into(), i32::MIN.into(), i64::MAX, i64::MIN].contains(&value) {
        return 40 + u64::from(value < 0);
    }
    let size = value.unsigned_abs();
    let significant = size.to_string().trim_end_matches('0').len() as u64;
    let scale = if size < 12 { size } else { 6 + 2 * u64::from(size.ilog2()) + significant };
    scale + 2 * u64::from(value < 0)
}

fn unit_cost(unit: u16) -> u64 {
    match u8::try_from(unit) {
        Ok(letter @ b'a'..=b'c') => (letter - b'a').into(),
        Ok(b'A' | b'0' | b'1' | b' ') => 3,
        Ok(other) if other.is_ascii_alphanumeric() => 4,
        Ok(other) if other.is_ascii_graphic() => 5,
        _ if (0xD800..0xE000).contains(&unit) => 30,
        _ => 12,
    }
}

pub fn simpler_literals(literal: &Literal, how: Shrinking) -> Vec<Literal> {
    let mut found = Vec::new();
    match (literal, prim_of(literal), as_integer(literal), as_double(literal)) {
        (Literal::String(text), ..) => {
            let by_tokens = if how == Shrinking::Everything {
                [documents::simpler(text), tokens::simpler(text)].concat()
            } else {
                Vec::new()
            };
            found.extend(shorter(text).into_iter().chain(by_tokens).map(|text| Literal::String(text.into())));
            let plainer = |at: usize| Literal::String([&text[..at], &[97], &text[at + 1..]].concat().into());
            found.extend((0..text.len()).filter(|&at| text[at] != 97).take(24).map(plainer));
        }
        (Literal::Bool(_), ..) => found.push(Literal::Bool(false)),
        (Literal::Char(_), ..) => found.extend(b"abcA0 ".map(|unit| Literal::Char(unit.into()))),
        (_, Some(prim), Some(value), _) => {
            let mut values = vec![0, 1, 2, -1, i32::MAX.into(), i32::MIN.into(), i64::MAX, i64::MIN];
            if how == Shrinking::Everything {
                values.extend([
                    3,
                    4,
                    10,
                    value.wrapping_neg(),
                    value - value.signum(),
                    value / 2,
                    value - value / 4,
                    value / 10,
                ]);
                values.extend((1..19).map(|digits| value - value % 10i64.pow(digits)));
            }
            found.extend(values.into_iter().map(|value| integral(prim, value)));
        }
        (_, Some(prim), _, Some(value)) => {
            let mut values = vec![0.0, 1.0, 2.0, -1.0, 3.0, 0.5, -0.5, 0.1, -0.1, value.abs()];
            if how == Shrinking::Everything && value.is_finite() {
                values.extend([
                    value.trunc(),
                    value.ceil(),
                    (value / 2.0).trunc(),
                    value / 10.0,
                    value.abs().sqrt().copysign(value),
                ]);
                values.extend((0..16).filter_map(|digits| format!("{value:.digits$e}").parse::<f64>().ok()));
            }
            found.extend(values.into_iter().map(|value| floating(prim, value)));
        }
        _ => {}
    }
    found.retain(|simpler| literal_cost(simpler) < literal_cost(literal));
    found.dedup();
    found
}
