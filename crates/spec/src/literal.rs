//! Constants, and how Java source spells them.

use crate::{Content, Value};
use std::fmt::{self, Display, Formatter, Write};
use std::sync::Arc;

/// Floating-point numbers are held as bits, so that a NaN equals itself and the two zeros differ.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    Null,
    Bool(bool),
    Char(u16),
    /// Only an input has this or the next: in a formula they are cast from an `int`.
    Byte(i8),
    Short(i16),
    Int(i32),
    Long(i64),
    Float(u32),
    Double(u64),
    String(Arc<[u16]>),
}

/// The constants that a programmer writes by name: class, field and value.
static NAMED: [(&str, &str, Literal); 16] = [
    ("Integer", "MAX_VALUE", Literal::Int(i32::MAX)),
    ("Integer", "MIN_VALUE", Literal::Int(i32::MIN)),
    ("Long", "MAX_VALUE", Literal::Long(i64::MAX)),
    ("Long", "MIN_VALUE", Literal::Long(i64::MIN)),
    ("Float", "NaN", Literal::float(f32::NAN)),
    ("Float", "POSITIVE_INFINITY", Literal::float(f32::INFINITY)),
    ("Float", "NEGATIVE_INFINITY", Literal::float(f32::NEG_INFINITY)),
    ("Float", "MAX_VALUE", Literal::float(f32::MAX)),
    ("Float", "MIN_NORMAL", Literal::float(f32::MIN_POSITIVE)),
    ("Float", "MIN_VALUE", Literal::Float(1)),
    ("Double", "NaN", Literal::double(f64::NAN)),
    ("Double", "POSITIVE_INFINITY", Literal::double(f64::INFINITY)),
    ("Double", "NEGATIVE_INFINITY", Literal::double(f64::NEG_INFINITY)),
    ("Double", "MAX_VALUE", Literal::double(f64::MAX)),
    ("Double", "MIN_NORMAL", Literal::double(f64::MIN_POSITIVE)),
    ("Double", "MIN_VALUE", Literal::Double(1)),
];

impl Literal {
    pub const fn float(number: f32) -> Literal {
        Literal::Float(if number.is_nan() { f32::NAN } else { number }.to_bits())
    }

    pub const fn double(number: f64) -> Literal {
        Literal::Double(if number.is_nan() { f64::NAN } else { number }.to_bits())
    }

    pub fn string(text: &str) -> Literal {
        Literal::String(text.encode_utf16().collect())
    }

    /// The literal that denotes a value, if there is one.
    pub fn of(value: &Value) -> Option<Literal> {
        Some(match value {
            Value::Undefined => return None,
            Value::Null => Literal::Null,
            Value::Bool(truth) => Literal::Bool(*truth),
            Value::Char(unit) => Literal::Char(*unit),
            Value::Int(number) => Literal::Int(*number),
            Value::Long(number) => Literal::Long(*number),
            Value::Float(number) => Literal::float(*number),
            Value::Double(number) => Literal::double(*number),
            Value::Object(object) => match &object.content {
                Content::Text(units) if value.is_instance("java.lang.String") => Literal::String(units[..].into()),
                _ => return None,
            },
        })
    }

    pub fn value(&self) -> Value {
        match self {
            Literal::Null => Value::Null,
            Literal::Bool(truth) => Value::Bool(*truth),
            Literal::Char(unit) => Value::Char(*unit),
            Literal::Byte(number) => Value::Int((*number).into()),
            Literal::Short(number) => Value::Int((*number).into()),
            Literal::Int(number) => Value::Int(*number),
            Literal::Long(number) => Value::Long(*number),
            Literal::Float(bits) => Value::Float(f32::from_bits(*bits)),
            Literal::Double(bits) => Value::Double(f64::from_bits(*bits)),
            Literal::String(units) => Value::string(units),
        }
    }

    pub(crate) fn named(qualified_class: &str, field: &str) -> Option<Literal> {
        let class = qualified_class.strip_prefix("java.lang.")?;
        NAMED.iter().find(|named| (named.0, named.1) == (class, field)).map(|named| named.2.clone())
    }

    /// The number with the other sign.
    pub(crate) fn negative(&self) -> Option<Literal> {
        match self {
            Literal::Int(number) => Some(Literal::Int(number.wrapping_neg())),
            Literal::Long(number) => Some(Literal::Long(number.wrapping_neg())),
            Literal::Float(bits) => Some(Literal::float(-f32::from_bits(*bits))),
            Literal::Double(bits) => Some(Literal::double(-f64::from_bits(*bits))),
            _ => None,
        }
    }

    fn name(&self) -> Option<String> {
        NAMED.iter().find(|named| named.2 == *self).map(|(class, field, _)| format!("{class}.{field}"))
    }
}

impl Display for Literal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(name) = self.name() {
            return f.write_str(&name);
        }
        if let Some(name) = self.negative().and_then(|negative| negative.name()) {
            return write!(f, "-{name}");
        }
        match self {
            Literal::Null => f.write_str("null"),
            Literal::Bool(truth) => write!(f, "{truth}"),
            Literal::Char(unit) => quoted(f, '\'', &[*unit]),
            Literal::Byte(number) => write!(f, "(byte) {number}"),
            Literal::Short(number) => write!(f, "(short) {number}"),
            Literal::Int(number) => write!(f, "{number}"),
            Literal::Long(number) => write!(f, "{number}L"),
            Literal::Float(bits) => write!(f, "{:?}f", f32::from_bits(*bits)),
            Literal::Double(bits) => write!(f, "{:?}", f64::from_bits(*bits)),
            Literal::String(units) => quoted(f, '"', units),
        }
    }
}

/// Writes ASCII only. Line ends, quotes and backslashes never take the `\u` form, which javac decodes first.
fn quoted(f: &mut Formatter<'_>, quote: char, units: &[u16]) -> fmt::Result {
    f.write_char(quote)?;
    for &unit in units {
        match char::from_u32(unit.into()) {
            Some('\n') => f.write_str("\\n")?,
            Some('\r') => f.write_str("\\r")?,
            Some('\t') => f.write_str("\\t")?,
            Some(c) if c == quote || c == '\\' => write!(f, "\\{c}")?,
            Some(c @ ' '..='~') => f.write_char(c)?,
            _ => write!(f, "\\u{unit:04x}")?,
        }
    }
    f.write_char(quote)
}
