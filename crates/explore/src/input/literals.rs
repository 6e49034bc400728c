//! Numbers and characters: small ones, boundaries, the code's own constants, and those that the input already holds.

use super::catalog::prim_of;
use super::{Random, dialect, documents, patterns};
use crate::odds;
use java::{Constant, Primitive, Type};
use jvm::Operands;
use spec::Literal;
use std::sync::Arc;

/// Room for the code's constants and for what comparisons reveal later.
const DICTIONARY_SIZE: usize = 300;

const INT_BOUNDARIES: [i64; 12] = [
    i32::MAX as i64,
    i32::MIN as i64,
    i32::MAX as i64 - 1,
    i32::MIN as i64 + 1,
    127,
    128,
    255,
    256,
    -128,
    32_767,
    65_535,
    65_536,
];
const LONG_BOUNDARIES: [i64; 6] = [i64::MAX, i64::MIN, i64::MAX - 1, i64::MIN + 1, 1 << 31, 1 << 32];
const DOUBLE_BOUNDARIES: [f64; 12] = [
    f64::NAN,
    f64::NAN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    -0.0,
    -0.0,
    0.0,
    f64::MAX,
    f64::MIN,
    5e-324,
    f64::MIN_POSITIVE,
    1e-9,
];
const PUNCTUATION: &[u8] = b"  .,-_:;/\\'\"()[]{}<>=+*?!@#$%&|^~\n\t\r";

/// Letters with accents, special case rules, wide forms, odd spaces and digits, marks, and the ends of the range.
const UNUSUAL_UNITS: [u16; 20] = [
    0, 0x7F, 0x80, 0xA0, 0xC9, 0xDF, 0xE9, 0xFF, 0x130, 0x131, 0x301, 0x3A3, 0x416, 0x663, 0x2003, 0x4E2D, 0x9000,
    0xD800, 0xDC00, 0xFFFF,
];

pub struct Literals {
    pub(super) random: Random,
    integers: Vec<i64>,
    last_constant: Option<usize>,
    doubles: Vec<f64>,
    pub(super) texts: Vec<Arc<[u16]>>,
    pub(super) units: Vec<u16>,
    pub(super) formats: documents::Suspicions,
    pub(super) dialect: dialect::Dialect,
    /// Texts from the project's tests and comments, and from other members' witnesses.
    pub(super) examples: Vec<Arc<[u16]>>,
    /// What the present input holds so far. Most code is about how its arguments relate.
    pub(super) recent: Vec<Literal>,
    /// The present input keeps to ordinary values, which is what constructors with many checks need.
    pub(super) is_tame: bool,
    /// Out of 100, how many wild numbers may be huge. Those often mean a loop that is only cut short.
    huge_share: u32,
}

impl Literals {
    pub fn new(random: Random, constants: &[Constant]) -> Literals {
        let mut literals = Literals {
            random,
            integers: Vec::new(),
            last_constant: None,
            doubles: Vec::new(),
            texts: Vec::new(),
            units: Vec::new(),
            formats: documents::Suspicions::default(),
            dialect: dialect::Dialect::default(),
            examples: Vec::new(),
            recent: Vec::new(),
            is_tame: false,
            huge_share: 100,
        };
        for constant in constants {
            match constant {
                Constant::Int(value) => literals.learn_integer((*value).into()),
                Constant::Long(value) => literals.learn_integer(*value),
                Constant::Float(value) => remember(&mut literals.doubles, (*value).into()),
                Constant::Double(value) => remember(&mut literals.doubles, *value),
                Constant::String(text) => {
                    literals.learn_text(text);
                    literals.learn_numbers_matching(text);
                }
                Constant::Class(_) => {}
            }
        }
        literals
    }

    fn learn_integer(&mut self, value: i64) {
        remember(&mut self.integers, value);
        if let Ok(unit @ 9..) = u16::try_from(value) {
            remember(&mut self.units, unit);
        }
    }

    fn learn_text(&mut self, text: &[u16]) {
        remember(&mut self.texts, text.into());
        text.iter().take(4).for_each(|&unit| remember(&mut self.units, unit));
    }

    /// A number may be printed and then matched.
    fn learn_numbers_matching(&mut self, pattern: &[u16]) {
        for _ in (0..8).filter(|_| patterns::is_likely(pattern)) {
            let sample = String::from_utf16_lossy(&patterns::sample(pattern, &mut self.random));
            sample.parse().into_iter().for_each(|number| remember(&mut self.integers, number));
        }
    }

    /// Keeps the second operand, which is usually the code's own.
    pub fn learn(&mut self, operands: &Operands) {
        match operands {
            Operands::Integers(_, value) => self.learn_integer(*value),
            Operands::Doubles(_, value) => remember(&mut self.doubles, *value),
            Operands::Strings(_, text) => self.learn_text(text),
            Operands::Key(_, key) => match String::from_utf16_lossy(key).parse() {
                Ok(number) => remember(&mut self.integers, number),
                Err(_) => self.learn_text(key),
            },
            Operands::Pattern(..) | Operands::Resource(_) => {}
        }
    }

    pub fn set_huge_share(&mut self, share: u32) {
        self.huge_share = share;
    }

    pub(super) fn start_input(&mut self) {
        self.recent.clear();
        self.is_tame = self.random.u8(..5) < 2;
    }

    /// One of the code's own numbers.
    pub(super) fn known_integer(&mut self) -> Option<i64> {
        self.random.early_index(self.integers.len()).map(|at| self.integers[at])
    }

    /// The code's own texts, and those that it was seen to compare with.
    pub fn known_texts(&self) -> Vec<Literal> {
        self.texts.iter().cloned().map(Literal::String).collect()
    }

    pub(super) fn recent_literal(&mut self) -> Option<Literal> {
        (!self.recent.is_empty()).then(|| self.recent[self.random.usize(..self.recent.len())].clone())
    }

    pub(super) fn primitive(&mut self, prim: Primitive) -> Literal {
        let reused = if self.random.one_in(odds::REUSED_LITERAL) { self.recent_literal() } else { None };
        let literal = reused.filter(|it| prim_of(it) == Some(prim)).unwrap_or_else(|| match prim {
            Primitive::Boolean => Literal::Bool(self.random.bool()),
            Primitive::Char => Literal::Char(self.unit()),
            Primitive::Float | Primitive::Double => floating(prim, self.double()),
            _ => integral(prim, self.integer(prim == Primitive::Long)),
        });
        self.recent.push(literal.clone());
        literal
    }

    pub(super) fn integer(&mut self, is_long: bool) -> i64 {
        // Constants that follow each other in the code often belong together, as a year, a month and a day do.
        if let Some(next) = self
            .last_constant
            .take()
            .map(|at| at + 1)
            .filter(|&at| at < self.integers.len() && !self.random.one_in(odds::END_OF_CONSTANTS))
        {
            self.last_constant = Some(next);
            return self.integers[next];
        }
        let roll = self.random.u32(..if self.is_tame { 62 } else { 100 });
        let jitter = self.random.pick(&[0, 0, 0, 1, -1]);
        let chosen = match roll {
            0..30 => None,
            30..42 => self.recent_literal().and_then(|it| self.related_integer(&it)).map(|it| it.wrapping_add(jitter)),
            42..54 => {
                self.last_constant = self.random.early_index(self.integers.len());
                self.last_constant.map(|at| self.integers[at].wrapping_add(jitter))
            }
            54..62 => Some(self.random.i64(0..70)),
            62..74 => Some(self.random.i64(-4..=0)),
            74..78 => Some(self.random.i64(-300..2100)),
            78..80 => Some(self.random.pick(&[365, 366, 1900, 1970, 2000, 2023, 2024])),
            _ if self.random.u32(..100) >= self.huge_share => None,
            80..88 if is_long && self.random.bool() => Some(self.random.pick(&LONG_BOUNDARIES)),
            80..88 => Some(self.random.pick(&INT_BOUNDARIES)),
            88..92 => Some((1i64 << self.random.u32(..if is_long { 63 } else { 32 })).wrapping_add(jitter)),
            // Dates are often milliseconds, and calendars have their edges at whole days and hours.
            92..95 if is_long => Some(self.random.i64(-2000..500_000) * 3_600_000 + jitter),
            _ => Some(self.random.i64(..) >> self.random.u32(if is_long { 0..56 } else { 32..56 })),
        };
        chosen.unwrap_or_else(|| self.random.pick(&[0, 1, 1, 2, 2, 3, 3, 4, 5, 6, 8, 10]))
    }

    fn related_integer(&mut self, literal: &Literal) -> Option<i64> {
        match literal {
            Literal::String(text) if !text.is_empty() && self.random.one_in(odds::UNIT_AS_NUMBER) => {
                Some(self.random.pick(text).into())
            }
            Literal::String(text) => Some(text.len() as i64),
            _ => as_integer(literal),
        }
    }

    pub(super) fn double(&mut self) -> f64 {
        let roll = self.random.u32(..if self.is_tame { 55 } else { 100 });
        let value = match roll {
            0..22 => self.random.i32(0..6).into(),
            22..32 => f64::from(self.random.i32(0..=8)) / 8.0,
            32..40 => f64::from(self.random.i32(0..100)) / self.random.pick(&[10.0, 100.0]),
            40..45 => self.random.f64(),
            45..55 => match self.random.early_index(self.doubles.len()) {
                Some(at) => self.doubles[at],
                None => self.integer(false) as f64,
            },
            55..66 => f64::from(self.random.i32(-5..=0)),
            66..82 => return self.random.pick(&DOUBLE_BOUNDARIES),
            82..87 => self.integer(true) as f64,
            87..97 => self.random.f64() * 10f64.powi(self.random.i32(-12..13)),
            _ => self.random.f64() * 2f64.powi(self.random.i32(-1000..1000)),
        };
        if !self.is_tame && self.random.one_in(odds::NEGATED) { -value } else { value }
    }

    pub(super) fn unit(&mut self) -> u16 {
        let chosen = match self.random.u32(..if self.is_tame { 80 } else { 100 }) {
            0..35 => None,
            35..48 => match self.recent_literal() {
                Some(Literal::Char(unit)) => Some(unit),
                Some(Literal::String(text)) if !text.is_empty() => Some(self.random.pick(&text)),
                _ => None,
            },
            48..63 => self.random.early_index(self.units.len()).map(|at| self.units[at]),
            63..71 => Some(self.random.pick(PUNCTUATION).into()),
            71..76 => Some(self.random.digit(10) as u16),
            76..80 => Some(self.random.pick(b"ABZxyz").into()),
            80..88 => Some(self.random.u16(0..128)),
            88..97 => Some(self.random.pick(&UNUSUAL_UNITS)),
            _ => Some(self.random.u16(..) >> self.random.u32(..7)),
        };
        chosen.unwrap_or_else(|| self.random.pick(b"aaabbc").into())
    }

    /// A literal of the same type, as often a fresh one as one that is near.
    pub fn other_than(&mut self, literal: &Literal) -> Literal {
        self.start_input();
        match prim_of(literal) {
            _ if self.random.bool() => self.vary(literal),
            Some(prim) => self.primitive(prim),
            None => self.text(),
        }
    }

    /// A literal of the same type, mostly near the given one.
    pub(super) fn vary(&mut self, literal: &Literal) -> Literal {
        let prim = match (literal, prim_of(literal)) {
            (Literal::String(text), _) => return Literal::String(self.vary_text(text)),
            (Literal::Bool(value), _) => return Literal::Bool(!value),
            (_, Some(prim)) => prim,
            (_, None) => return literal.clone(),
        };
        if let Some(value) = as_integer(literal) {
            let varied = match self.random.u32(..10) {
                0..4 => value.wrapping_add(self.random.pick(&[-1, 1])),
                4..6 => value.wrapping_add(self.random.i64(-16..=16)),
                6 => value.wrapping_neg(),
                7 => value.wrapping_mul(2),
                8 if self.random.u32(..100) < self.huge_share => value ^ (1 << self.random.u32(..64)),
                _ => value / 2,
            };
            return integral(prim, varied);
        }
        let value = as_double(literal).unwrap_or_default();
        let varied = match self.random.u32(..9) {
            0 | 1 => -value,
            2 => value + self.random.pick(&[-1.0, 1.0, 0.5, -0.5]),
            3 => value * self.random.pick(&[2.0, 0.5, 10.0, 0.1]),
            4 if prim == Primitive::Float => {
                self.random.pick(&[(value as f32).next_up(), (value as f32).next_down()]).into()
            }
            4 => self.random.pick(&[value.next_up(), value.next_down()]),
            5 => value.round(),
            6 => value + self.random.pick(&[1e-3, -1e-6, 1e-9, -1e-12]),
            _ => value * (0.5 + self.random.f64()),
        };
        floating(prim, varied)
    }
}

fn remember<T: PartialEq>(dictionary: &mut Vec<T>, value: T) {
    if dictionary.len() < DICTIONARY_SIZE && !dictionary.contains(&value) {
        dictionary.push(value);
    }
}

/// A value from a configuration file, for a string, a number or a flag.
pub fn parsed(ty: &Type, text: &str) -> Option<Literal> {
    let prim = if let Type::Prim(prim) = ty { Some(*prim) } else { Primitive::unboxing(ty.class_name()?) };
    match prim {
        None => ty.is_class("java.lang.String").then(|| Literal::String(text.encode_utf16().collect())),
        Some(Primitive::Boolean) => text.parse().ok().map(Literal::Bool),
        Some(prim @ (Primitive::Float | Primitive::Double)) => text.parse().ok().map(|it| floating(prim, it)),
        Some(prim) => text.parse().ok().map(|it| integral(prim, it)),
    }
}

/// Narrowed as a cast would.
pub fn integral(prim: Primitive, value: i64) -> Literal {
    match prim {
        Primitive::Byte => Literal::Byte(value as i8),
        Primitive::Char => Literal::Char(value as u16),
        Primitive::Short => Literal::Short(value as i16),
        Primitive::Long => Literal::Long(value),
        _ => Literal::Int(value as i32),
    }
}

pub fn floating(prim: Primitive, value: f64) -> Literal {
    match prim {
        Primitive::Float if value.abs() == f64::MAX => Literal::float(f32::MAX.copysign(value as f32)),
        Primitive::Float => Literal::float(value as f32),
        _ => Literal::double(value),
    }
}

pub fn as_integer(literal: &Literal) -> Option<i64> {
    match *literal {
        Literal::Byte(value) => Some(value.into()),
        Literal::Char(value) => Some(value.into()),
        Literal::Short(value) => Some(value.into()),
        Literal::Int(value) => Some(value.into()),
        Literal::Long(value) => Some(value),
        _ => None,
    }
}

pub fn as_double(literal: &Literal) -> Option<f64> {
    match *literal {
        Literal::Float(bits) => Some(f32::from_bits(bits).into()),
        Literal::Double(bits) => Some(f64::from_bits(bits)),
        _ => None,
    }
}
