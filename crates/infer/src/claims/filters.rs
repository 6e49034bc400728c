//! Reasons not to make a claim at all, since it would be idle or true only by chance.

use crate::table::Table;
use crate::vocabulary::Quantity;
use crate::{Version, fingerprint};
use spec::{Expr, Type};

/// Only an outcome that differs can explain a change. A result with equal content may still differ in what it shares.
pub fn may_differ(outcome: &Quantity, sample: &[usize], table: &Table) -> bool {
    let value = |version, row: usize| fingerprint::of_value(&table.values(version, outcome.column)[row]);
    outcome.expr == Expr::Result || sample.iter().any(|row| value(Version::Old, *row) != value(Version::New, *row))
}

/// What these methods give follows from the state that the other terms describe.
pub fn repeats_state(outcome: &Quantity) -> bool {
    matches!(outcome.member(), Some("hashCode" | "toString"))
}

/// What a conversion such as `doubleValue()` rounds to fits some arithmetic only by luck.
pub fn may_be_computed(outcome: &Quantity) -> bool {
    let is_rounded = outcome.ty.is_floating() && matches!(outcome.member(), Some("doubleValue" | "floatValue"));
    !is_rounded && !outcome.asks_about_result() && (outcome.is_magnitude() || outcome.ty == Type::String)
}

/// A position, or the length of a text that the object holds, bounds an outcome only by chance.
pub fn may_be_limit(limit: &Quantity, outcome: &Quantity, table: &Table) -> bool {
    let is_position = matches!(limit.member(), Some("indexOf" | "lastIndexOf"));
    let is_length_of_label =
        limit.member() == Some("length") && table.subject.terms[limit.term].ty.is_text() && !limit.reads_parameter();
    limit.is_magnitude() && !is_position && !is_length_of_label && limit.is_like(outcome)
}

/// A bound between other numbers breaks on overflow or NaN, which a sample may not show.
pub fn is_firm_limit(limit: &Quantity, outcome: &Quantity) -> bool {
    outcome.is_size() || limit.is_size() || outcome.expr == Expr::Result && outcome.ty.is_integral()
}
