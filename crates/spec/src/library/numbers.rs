//! `Math`, the boxes of numbers, and `near`.

use super::Method;
use super::objects::hash_code;
use crate::operators::{Promoted, cast, double, float, int, long, promote};
use crate::{Literal, Value};
use std::cmp::Ordering;

/// What `near` allows by default: of a value above 1 this share, and of a smaller one this much.
pub const DOUBLE_TOLERANCE: f64 = 1e-9;
/// The same where either number is a `float`, which has only seven digits.
pub const FLOAT_TOLERANCE: f64 = 1e-5;

pub(crate) fn near(args: &[Value]) -> Option<Value> {
    let (a, b) = (double(&args[0])?, double(&args[1])?);
    let tolerance = match args.get(2) {
        Some(given) => double(given)?,
        None if args.iter().any(|arg| matches!(arg, Value::Float(_))) => FLOAT_TOLERANCE,
        None => DOUBLE_TOLERANCE,
    };
    let is_close = a.is_finite() && b.is_finite() && (a - b).abs() <= tolerance * a.abs().max(b.abs()).max(1.0);
    Some(Value::Bool(is_close || a == b || a.is_nan() && b.is_nan()))
}

/// The constants that keep their names in a formula. The extremes of the wider types are [`Literal`]s.
pub(crate) fn constant(class: &str, name: &str) -> Option<Value> {
    Some(match (class.strip_prefix("java.lang.")?, name) {
        ("Math", "PI") => Value::Double(std::f64::consts::PI),
        ("Math", "E") => Value::Double(std::f64::consts::E),
        ("Boolean", "TRUE" | "FALSE") => Value::Bool(name == "TRUE"),
        ("Character", "MIN_VALUE") => Value::Char(0),
        ("Character", "MAX_VALUE") => Value::Char(u16::MAX),
        (class, name) => Value::Int(match (class, name) {
            ("Byte", "MIN_VALUE") => i8::MIN.into(),
            ("Byte", "MAX_VALUE") => i8::MAX.into(),
            ("Short", "MIN_VALUE") => i16::MIN.into(),
            ("Short", "MAX_VALUE") => i16::MAX.into(),
            ("Character", "MIN_RADIX") => 2,
            ("Character", "MAX_RADIX") => 36,
            ("Character", "MAX_CODE_POINT") => char::MAX as i32,
            ("Byte", "SIZE") | ("Long" | "Double", "BYTES") => 8,
            ("Short" | "Character", "SIZE") => 16,
            ("Integer" | "Float", "SIZE") => 32,
            ("Long" | "Double", "SIZE") => 64,
            ("Integer" | "Float", "BYTES") => 4,
            _ => return None,
        }),
    })
}

pub(super) fn instance_method(name: &str, arity: usize) -> Option<Method> {
    Some(match (name, arity) {
        ("booleanValue", 0) => |v| cast("boolean", v[0].clone()),
        ("charValue", 0) => |v| cast("char", v[0].clone()),
        ("byteValue", 0) => |v| cast("byte", v[0].clone()),
        ("shortValue", 0) => |v| cast("short", v[0].clone()),
        ("intValue", 0) => |v| cast("int", v[0].clone()),
        ("longValue", 0) => |v| cast("long", v[0].clone()),
        ("floatValue", 0) => |v| cast("float", v[0].clone()),
        ("doubleValue", 0) => |v| cast("double", v[0].clone()),
        ("isNaN" | "isInfinite", 0) => return of_floating("Double", name, 1),
        _ => return None,
    })
}

pub(super) fn of_math(name: &str, arity: usize) -> Option<Method> {
    Some(match (name, arity) {
        ("abs", 1) => |v| abs(&v[0]),
        ("max", 2) => |v| extreme(&v[0], &v[1], Ordering::Greater),
        ("min", 2) => |v| extreme(&v[0], &v[1], Ordering::Less),
        ("signum", 1) => |v| match v[0] {
            Value::Double(number) => Some(Value::Double(signum(number))),
            _ => Some(Value::Float(signum(float(&v[0])?.into()) as f32)),
        },
        ("round", 1) => |v| match v[0] {
            Value::Double(number) => Some(Value::Long(rounded(number) as i64)),
            _ => Some(Value::Int(rounded(float(&v[0])?.into()) as i32)),
        },
        ("floorMod", 2) => |v| integral(v, false, |a, b| Some(a - b * floor_div(a, b)?)),
        ("floorDiv", 2) => |v| integral(v, false, floor_div),
        ("addExact", 2) => |v| integral(v, true, i128::checked_add),
        ("subtractExact", 2) => |v| integral(v, true, i128::checked_sub),
        ("multiplyExact", 2) => |v| integral(v, true, i128::checked_mul),
        ("toIntExact", 1) => |v| long(&v[0])?.try_into().ok().map(Value::Int),
        ("sqrt", 1) => |v| real(v, f64::sqrt),
        ("floor", 1) => |v| real(v, f64::floor),
        ("ceil", 1) => |v| real(v, f64::ceil),
        ("rint", 1) => |v| real(v, f64::round_ties_even),
        // The rest may differ from a JVM's in the last bit, as two JVMs may. They belong inside `near`.
        ("pow", 2) => |v| Some(Value::Double(pow(double(&v[0])?, double(&v[1])?))),
        ("hypot", 2) => |v| Some(Value::Double(double(&v[0])?.hypot(double(&v[1])?))),
        ("atan2", 2) => |v| Some(Value::Double(double(&v[0])?.atan2(double(&v[1])?))),
        ("cbrt", 1) => |v| real(v, f64::cbrt),
        ("exp", 1) => |v| real(v, f64::exp),
        ("log", 1) => |v| real(v, f64::ln),
        ("log10", 1) => |v| real(v, f64::log10),
        ("sin", 1) => |v| real(v, f64::sin),
        ("cos", 1) => |v| real(v, f64::cos),
        ("tan", 1) => |v| real(v, f64::tan),
        _ => return None,
    })
}

/// Declares the table of `Integer` or of `Long`, which differ only in width.
macro_rules! integral_box {
    ($table:ident, $variant:ident, $read:ident, $unsigned:ty) => {
        pub(super) fn $table(name: &str, arity: usize) -> Option<Method> {
            Some(match (name, arity) {
                ("valueOf", 1) => |v| $read(&v[0]).map(Value::$variant),
                ("hashCode", 1) => |v| hash_code(&Value::$variant($read(&v[0])?)).map(Value::Int),
                ("compare", 2) => |v| Some(Value::Int($read(&v[0])?.cmp(&$read(&v[1])?) as i32)),
                ("compareUnsigned", 2) => {
                    |v| Some(Value::Int(($read(&v[0])? as $unsigned).cmp(&($read(&v[1])? as $unsigned)) as i32))
                }
                ("signum", 1) => |v| Some(Value::Int($read(&v[0])?.cmp(&0) as i32)),
                ("bitCount", 1) => |v| Some(Value::Int($read(&v[0])?.count_ones() as i32)),
                ("numberOfLeadingZeros", 1) => |v| Some(Value::Int($read(&v[0])?.leading_zeros() as i32)),
                ("numberOfTrailingZeros", 1) => |v| Some(Value::Int($read(&v[0])?.trailing_zeros() as i32)),
                ("lowestOneBit", 1) => |v| $read(&v[0]).map(|n| Value::$variant(n & n.wrapping_neg())),
                ("highestOneBit", 1) => |v| {
                    let highest = ($read(&v[0])? as $unsigned).checked_ilog2();
                    Some(Value::$variant(highest.map_or(0, |bit| 1 << bit)))
                },
                ("reverse", 1) => |v| Some(Value::$variant($read(&v[0])?.reverse_bits())),
                ("reverseBytes", 1) => |v| Some(Value::$variant($read(&v[0])?.swap_bytes())),
                ("rotateLeft", 2) => |v| Some(Value::$variant($read(&v[0])?.rotate_left(int(&v[1])? as u32))),
                ("rotateRight", 2) => |v| Some(Value::$variant($read(&v[0])?.rotate_right(int(&v[1])? as u32))),
                ("toString", 1) => |v| Some(ascii(&$read(&v[0])?.to_string())),
                ("toHexString", 1) => |v| Some(ascii(&format!("{:x}", $read(&v[0])?))),
                ("toBinaryString", 1) => |v| Some(ascii(&format!("{:b}", $read(&v[0])?))),
                _ => return None,
            })
        }
    };
}

integral_box!(of_integer, Int, int, u32);
integral_box!(of_long, Long, long, u64);

pub(super) fn of_floating(class: &str, name: &str, arity: usize) -> Option<Method> {
    Some(match (class, name, arity) {
        (_, "isNaN", 1) => |v| Some(Value::Bool(double(&v[0])?.is_nan())),
        (_, "isInfinite", 1) => |v| Some(Value::Bool(double(&v[0])?.is_infinite())),
        (_, "isFinite", 1) => |v| Some(Value::Bool(double(&v[0])?.is_finite())),
        ("Double", "compare", 2) => |v| Some(Value::Int(compare(double(&v[0])?, double(&v[1])?) as i32)),
        ("Float", "compare", 2) => |v| Some(Value::Int(compare(float(&v[0])?.into(), float(&v[1])?.into()) as i32)),
        ("Double", "valueOf", 1) => |v| double(&v[0]).map(Value::Double),
        ("Float", "valueOf", 1) => |v| float(&v[0]).map(Value::Float),
        ("Double", "hashCode", 1) => |v| hash_code(&Value::Double(double(&v[0])?)).map(Value::Int),
        ("Float", "hashCode" | "floatToIntBits", 1) => |v| hash_code(&Value::Float(float(&v[0])?)).map(Value::Int),
        ("Double", "doubleToLongBits", 1) => |v| {
            let Literal::Double(bits) = Literal::double(double(&v[0])?) else { return None };
            Some(Value::Long(bits as i64))
        },
        _ => return None,
    })
}

fn ascii(text: &str) -> Value {
    Value::string(&text.encode_utf16().collect::<Vec<_>>())
}

fn real(args: &[Value], function: fn(f64) -> f64) -> Option<Value> {
    Some(Value::Double(function(double(&args[0])?)))
}

/// Computes without bounds. A result that does not fit throws if `is_exact`, and wraps otherwise.
fn integral(args: &[Value], is_exact: bool, function: fn(i128, i128) -> Option<i128>) -> Option<Value> {
    let (wide, narrowed) = match promote(&args[0], &args[1])? {
        Promoted::Int(a, b) => function(a.into(), b.into()).map(|wide| (wide, Value::Int(wide as i32)))?,
        Promoted::Long(a, b) => function(a.into(), b.into()).map(|wide| (wide, Value::Long(wide as i64)))?,
        Promoted::Float(..) | Promoted::Double(..) => return None,
    };
    (!is_exact || i128::from(long(&narrowed)?) == wide).then_some(narrowed)
}

fn floor_div(a: i128, b: i128) -> Option<i128> {
    Some(a.checked_div(b)? - i128::from(a % b != 0 && (a < 0) != (b < 0)))
}

/// Unlike Rust's, it leaves a zero as it is.
fn signum(number: f64) -> f64 {
    if number == 0.0 { number } else { number.signum() }
}

/// Halves go up, where Rust's go away from zero.
fn rounded(number: f64) -> f64 {
    if number - number.floor() >= 0.5 { number.ceil() } else { number.floor() }
}

/// `Double.compare`: every NaN is one value, above infinity, and -0.0 is below 0.0.
pub(super) fn compare(a: f64, b: f64) -> Ordering {
    if a.is_nan() || b.is_nan() { a.is_nan().cmp(&b.is_nan()) } else { a.total_cmp(&b) }
}

fn abs(number: &Value) -> Option<Value> {
    Some(match number {
        Value::Double(number) => Value::Double(number.abs()),
        Value::Float(number) => Value::Float(number.abs()),
        Value::Long(number) => Value::Long(number.wrapping_abs()),
        _ => Value::Int(int(number)?.wrapping_abs()),
    })
}

/// `Math.max` for [`Ordering::Greater`] and `Math.min` for [`Ordering::Less`]. Unlike Rust's, they keep a NaN.
pub(crate) fn extreme(left: &Value, right: &Value, wanted: Ordering) -> Option<Value> {
    let floating = |a: f64, b: f64| if a.is_nan() || !b.is_nan() && a.total_cmp(&b) == wanted { a } else { b };
    Some(match promote(left, right)? {
        Promoted::Int(a, b) => Value::Int(if a.cmp(&b) == wanted { a } else { b }),
        Promoted::Long(a, b) => Value::Long(if a.cmp(&b) == wanted { a } else { b }),
        Promoted::Float(a, b) => Value::Float(floating(a.into(), b.into()) as f32),
        Promoted::Double(a, b) => Value::Double(floating(a, b)),
    })
}

/// Java departs from IEEE 754 here: 1 to the power of NaN or of an infinity is NaN.
fn pow(base: f64, exponent: f64) -> f64 {
    if base.abs() == 1.0 && !exponent.is_finite() { f64::NAN } else { base.powf(exponent) }
}
