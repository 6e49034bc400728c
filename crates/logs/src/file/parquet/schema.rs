//! The names of a Parquet file's columns, and what their numbers stand for.

use crate::time::{MICROS_A_DAY, Stamp};
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type as Physical};
use parquet::schema::types::{ColumnDescriptor, Type};

/// Of each leaf in order: its path, without the levels that Parquet puts into every list and map.
pub fn names(root: &Type) -> Vec<String> {
    let mut names = Vec::new();
    root.get_fields().iter().for_each(|field| collect(field, field.name(), &mut names));
    names
}

fn collect(field: &Type, path: &str, names: &mut Vec<String>) {
    if field.is_primitive() {
        return names.push(path.to_owned());
    }
    let info = field.get_basic_info();
    let is_list = info.converted_type() == ConvertedType::LIST || info.logical_type_ref() == Some(&LogicalType::List);
    match field.get_fields() {
        [repeated] if is_list => {
            // Old writers have no level for the element, and mark that by these names.
            let is_element = repeated.is_primitive()
                || repeated.get_fields().len() != 1
                || repeated.name() == "array"
                || repeated.name().ends_with("_tuple");
            collect(if is_element { repeated } else { &repeated.get_fields()[0] }, path, names);
        }
        [entry] if super::map::is_map(field) => {
            for (part, name) in entry.get_fields().iter().zip(["key", "value"]) {
                collect(part, &format!("{path}.{name}"), names);
            }
        }
        fields => fields.iter().for_each(|field| collect(field, &format!("{path}.{}", field.name()), names)),
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Plain,
    /// A number times `times`, over `over`, is microseconds.
    Time {
        times: i64,
        over: i64,
        is_utc: bool,
    },
    Decimal {
        scale: u32,
    },
    /// It is stored in the bits of a signed number.
    Unsigned {
        bits: u32,
    },
    HalfFloat,
    Uuid,
}

impl Meaning {
    pub fn of(column: &ColumnDescriptor) -> Meaning {
        let time = |times, over, is_utc| Meaning::Time { times, over, is_utc };
        match (column.logical_type_ref(), column.converted_type()) {
            (Some(LogicalType::Timestamp(stamp)), _) => match stamp.unit {
                TimeUnit::MILLIS => time(1_000, 1, stamp.is_adjusted_to_u_t_c),
                TimeUnit::MICROS => time(1, 1, stamp.is_adjusted_to_u_t_c),
                TimeUnit::NANOS => time(1, 1_000, stamp.is_adjusted_to_u_t_c),
            },
            (Some(LogicalType::Uuid), _) => Meaning::Uuid,
            (Some(LogicalType::Float16), _) => Meaning::HalfFloat,
            (_, ConvertedType::UINT_32) => Meaning::Unsigned { bits: 32 },
            (_, ConvertedType::UINT_64) => Meaning::Unsigned { bits: 64 },
            (Some(LogicalType::Date), _) | (_, ConvertedType::DATE) => time(MICROS_A_DAY, 1, false),
            (_, ConvertedType::TIMESTAMP_MILLIS) => time(1_000, 1, true),
            (_, ConvertedType::TIMESTAMP_MICROS) => time(1, 1, true),
            (_, ConvertedType::DECIMAL) => Meaning::Decimal { scale: column.type_scale().clamp(0, 38) as u32 },
            _ if column.physical_type() == Physical::INT96 => time(1, 1, true),
            _ => Meaning::Plain,
        }
    }

    #[inline]
    pub fn stamp(self, number: i64) -> Option<Stamp> {
        let Meaning::Time { times, over, is_utc } = self else { return None };
        // A division by a variable takes as long as all else that is done for a row.
        let micros = if over == 1 { number.saturating_mul(times) } else { number / over };
        Some(if is_utc { Stamp::Utc(micros) } else { Stamp::Local(micros) })
    }

    pub fn text(self, number: i128) -> String {
        match (self, self.stamp(number as i64)) {
            (_, Some(stamp)) => stamp.to_string(),
            (Meaning::Decimal { scale: scale @ 1.. }, _) => {
                let (sign, unit, size) = (if number < 0 { "-" } else { "" }, 10_u128.pow(scale), number.unsigned_abs());
                format!("{sign}{}.{:0width$}", size / unit, size % unit, width = scale as usize)
            }
            (Meaning::Unsigned { bits }, _) => number.rem_euclid(1 << bits).to_string(),
            (Meaning::HalfFloat, _) => half_float((number as u16).swap_bytes()).to_string(),
            _ => number.to_string(),
        }
    }
}

fn half_float(bits: u16) -> f32 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 0x1F), f32::from(bits & 0x3FF) / 1024.0);
    let size = match exponent {
        0 => fraction * 2_f32.powi(-14),
        31 if fraction == 0.0 => f32::INFINITY,
        31 => f32::NAN,
        _ => (1.0 + fraction) * 2_f32.powi(exponent - 15),
    };
    if bits >> 15 == 1 { -size } else { size }
}
