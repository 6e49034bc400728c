//! Defines "simpler", once: about how much there is to read in the witness.

use super::literals::{as_double, as_integer};
use super::{Call, Catalog, Form, Node, Scenario};
use jvm::Literal;

const CALL: u64 = 60;
const STATEMENT: u64 = 100;

impl Catalog<'_> {
    pub fn cost(&self, input: &Scenario) -> u64 {
        let links = input.follow_ups.iter().flat_map(|follow_up| &follow_up.links);
        let following: u64 = links.map(|link| STATEMENT + self.call_cost(&link.call)).sum();
        following + input.args.iter().map(|arg| self.node_cost(arg)).sum::<u64>()
    }

    pub(super) fn node_cost(&self, node: &Node) -> u64 {
        let own = match &node.form {
            Form::Literal(literal) => literal_cost(literal),
            Form::Class(_) => 30,
            Form::Array { element, items } => {
                let is_unusual =
                    !matches!(self.ty(node.slot), java::Type::Array(wanted) if **wanted == *self.ty(*element));
                30 + u64::from(is_unusual) + items.iter().map(|item| 10 + self.node_cost(item)).sum::<u64>()
            }
            Form::Call(call) => self.call_cost(call),
            Form::Lambda { body, .. } => CALL + self.node_cost(body),
            Form::StandIn { answers, .. } => CALL + answers.iter().map(|it| self.node_cost(it)).sum::<u64>(),
            Form::Local(_) => 1,
        };
        let steps: u64 = node.steps.iter().map(|step| STATEMENT + self.call_cost(step)).sum();
        own + steps + node.label.map_or(0, |_| 5)
    }

    fn call_cost(&self, call: &Call) -> u64 {
        let op = self.op(call.op);
        let name = if op.callable.is_constructor() { 0 } else { op.callable.name().len() };
        let detour = 60 * u64::from(op.is_derivation) + 10 * u64::from(op.downcast.is_some());
        let arguments: u64 = call.args.iter().map(|arg| 5 + self.node_cost(arg)).sum();
        CALL + (op.callable.class.len() + name) as u64 / 2 + detour + arguments
    }
}

/// Null costs more than a plain value, since a reader takes it to matter.
pub(super) fn literal_cost(literal: &Literal) -> u64 {
    match literal {
        Literal::Null => 25,
        Literal::Boolean(value) => 4 + u64::from(*value),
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
                    Literal::Float(value) => format!("{value:?}"),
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

/// A number to sort literals by.
pub(super) fn magnitude(node: &Node) -> f64 {
    let Form::Literal(literal) = &node.form else { return 0.0 };
    as_double(literal).or(as_integer(literal).map(|value| value as f64)).unwrap_or_default()
}
