//! The ranges of a number or a character in which the versions differ.

use super::{Ask, MOST_ROUNDS, Values};
use crate::form::form;
use fastrand::Rng;
use spec::{Expr, Literal};
use std::collections::BTreeMap;

const MOST_RANGES: usize = 2;
/// Each step of the search for an edge cuts what lies between two tried values into so many pieces.
const CUTS: i128 = 8;
const SAMPLES: usize = 90;
const FEWEST_AGREEING: usize = 20;
/// An edge with more digits is mostly where rounding or overflow happens to start.
const MOST_DIGITS: usize = 6;

/// The place of a value among all of its type, in order.
type Rank = i64;

/// The type of the literal that it holds.
#[derive(Clone, Copy)]
struct Scale<'l>(&'l Literal);

/// Tried values that all differ, with the nearest on each side that does not.
#[derive(Clone, Copy)]
struct Range {
    below: Option<Rank>,
    first: Rank,
    last: Rank,
    above: Option<Rank>,
    count: usize,
}

struct Tried<'l, 'a, E> {
    scale: Scale<'l>,
    differs: BTreeMap<Rank, bool>,
    ask: Ask<'a, E>,
}

/// With whether it is necessary.
pub fn condition<E>(
    variable: &Expr,
    start: &Literal,
    values: &Values,
    random: &mut Rng,
    ask: Ask<E>,
) -> Result<Option<(Expr, bool)>, E> {
    let scale = Scale(start);
    let Some((least, greatest)) = scale.limits() else { return Ok(None) };
    let own = scale.rank(start);
    let nan_differs = if scale.is_floating() { ask(&[scale.literal_of(f64::NAN)])?[0] } else { Some(false) };
    let mut tried = Tried { scale, differs: BTreeMap::new(), ask };
    let powers = (0..40).flat_map(|power| [1.0, -1.0].map(|sign| scale.rank_of(sign * 2f64.powi(power))));
    let small = (-3..if matches!(start, Literal::Char(_)) { 128 } else { 40 }).map(|it| scale.rank_of(it.into()));
    let given = values.of_witnesses.iter().chain(&values.found).chain(&values.others).filter_map(|it| scale.rank(it));
    tried.add(own.into_iter().chain([least, greatest]).chain(small).chain(powers).chain(given))?;

    for _ in 0..MOST_ROUNDS {
        let Some(ranges) = tried.sharp_ranges(own)? else { break };
        let samples = Vec::from_iter((0..SAMPLES).map(|nth| match ranges.get(nth % (ranges.len() + 1)) {
            Some(range) => scale.sample(range.first, range.last, random),
            None => scale.sample(least, greatest, random),
        }));
        let known = tried.ranges().len();
        if tried.add(samples)? < SAMPLES / 4 {
            break;
        }
        if tried.ranges().len() == known {
            return Ok(tried.written(variable, &ranges, nan_differs == Some(true)));
        }
    }
    Ok(None)
}

impl<E> Tried<'_, '_, E> {
    /// Tells for how many of them the answer is now known.
    fn add(&mut self, ranks: impl IntoIterator<Item = Rank>) -> Result<usize, E> {
        let ranks = Vec::from_iter(ranks);
        let mut new = Vec::from_iter(ranks.iter().copied().filter(|rank| !self.differs.contains_key(rank)));
        new.sort_unstable();
        new.dedup();
        let answers = (self.ask)(&Vec::from_iter(new.iter().map(|rank| self.scale.literal(*rank))))?;
        self.differs.extend(new.into_iter().zip(answers).filter_map(|(rank, differs)| Some((rank, differs?))));
        Ok(ranks.iter().filter(|rank| self.differs.contains_key(rank)).count())
    }

    fn ranges(&self) -> Vec<Range> {
        let all = Vec::from_iter(self.differs.iter().map(|(rank, differs)| (*rank, *differs)));
        let runs = Vec::from_iter(all.chunk_by(|a, b| a.1 == b.1));
        let range = |(at, run): (usize, &&[(Rank, bool)])| Range {
            below: at.checked_sub(1).and_then(|before| runs[before].last()).map(|it| it.0),
            first: run[0].0,
            last: run[run.len() - 1].0,
            above: runs.get(at + 1).map(|next| next[0].0),
            count: run.len(),
        };
        runs.iter().enumerate().filter(|(_, run)| run[0].1).map(range).collect()
    }

    /// All if they are few, or else the witness's own if it has most of the values that differ.
    fn chosen(&self, own: Option<Rank>) -> Option<Vec<Range>> {
        let mut ranges = self.ranges();
        let total: usize = ranges.iter().map(|it| it.count).sum();
        let has_own = |range: &Range| own.is_some_and(|own| (range.first..=range.last).contains(&own));
        if ranges.len() > MOST_RANGES {
            ranges.retain(|range| has_own(range) && 2 * range.count >= total);
            return Some(ranges).filter(|it| !it.is_empty());
        }
        (own.is_none() || ranges.iter().any(has_own)).then_some(ranges)
    }

    /// The chosen ranges, once no value lies between an end and its neighbour.
    fn sharp_ranges(&mut self, own: Option<Rank>) -> Result<Option<Vec<Range>>, E> {
        while let Some(ranges) = self.chosen(own) {
            let gaps = ranges.iter().flat_map(|it| [it.below.zip(Some(it.first)), Some(it.last).zip(it.above)]);
            let cuts = |(from, to): (Rank, Rank)| {
                let cut = move |nth| (i128::from(from) + (i128::from(to) - i128::from(from)) * nth / CUTS) as Rank;
                (1..CUTS).map(cut).filter(move |it| *it != from)
            };
            let between = Vec::from_iter(gaps.flatten().flat_map(cuts));
            if between.is_empty() {
                return Ok(Some(ranges));
            }
            if self.add(between)? == 0 {
                break;
            }
        }
        Ok(None)
    }

    fn written(&self, variable: &Expr, ranges: &[Range], nan_differs: bool) -> Option<(Expr, bool)> {
        let mut is_necessary = ranges.len() == self.ranges().len();
        let mut ways = Vec::new();
        for range in ranges {
            let (way, is_whole) = self.scale.written(variable, range)?;
            is_necessary &= is_whole;
            ways.push(way);
        }
        let agreeing = self.differs.values().filter(|differs| !**differs).count();
        if agreeing == 0 {
            return Some((Expr::Literal(Literal::Bool(true)), true))
                .filter(|_| nan_differs == self.scale.is_floating());
        }
        if let [one, other] = ranges
            && (one.below, other.above) == (None, None)
            && let Some(exception) = one.above.filter(|_| one.above == other.below)
        {
            return Some((form("$0 != $1", &[variable, &self.scale.constant(exception)]), true));
        }
        ways.extend(nan_differs.then(|| form("Double.isNaN($0)", &[variable])));
        let is_point = ranges.iter().all(|it| it.first == it.last);
        (!is_point || (is_necessary && agreeing >= FEWEST_AGREEING)).then(|| (Expr::any(ways), is_necessary))
    }
}

impl Scale<'_> {
    fn is_floating(self) -> bool {
        matches!(self.0, Literal::Float(_) | Literal::Double(_))
    }

    fn limits(self) -> Option<(Rank, Rank)> {
        Some(match self.0 {
            Literal::Byte(_) => (i8::MIN.into(), i8::MAX.into()),
            Literal::Short(_) => (i16::MIN.into(), i16::MAX.into()),
            Literal::Char(_) => (0, u16::MAX.into()),
            Literal::Int(_) => (i32::MIN.into(), i32::MAX.into()),
            Literal::Long(_) => (i64::MIN, i64::MAX),
            Literal::Float(_) => (-Rank::from(f32::INFINITY.to_bits()), f32::INFINITY.to_bits().into()),
            Literal::Double(_) => (-(f64::INFINITY.to_bits() as Rank), f64::INFINITY.to_bits() as Rank),
            Literal::Null | Literal::Bool(_) | Literal::String(_) => return None,
        })
    }

    /// `None` for NaN, and for a literal of another type. Both zeros have one rank.
    fn rank(self, literal: &Literal) -> Option<Rank> {
        let signed = |is_negative: bool, size: Rank| if is_negative { -size } else { size };
        let rank = match *literal {
            Literal::Byte(number) => number.into(),
            Literal::Short(number) => number.into(),
            Literal::Char(unit) => unit.into(),
            Literal::Int(number) => number.into(),
            Literal::Long(number) => number,
            Literal::Float(bits) => signed(bits >> 31 == 1, (bits & u32::MAX >> 1).into()),
            Literal::Double(bits) => signed(bits >> 63 == 1, (bits & u64::MAX >> 1) as Rank),
            Literal::Null | Literal::Bool(_) | Literal::String(_) => return None,
        };
        let ((least, greatest), kind) = (self.limits()?, std::mem::discriminant);
        (kind(literal) == kind(self.0) && (least..=greatest).contains(&rank)).then_some(rank)
    }

    fn literal(self, rank: Rank) -> Literal {
        let (sign, size) = (u64::from(rank < 0), rank.unsigned_abs());
        match self.0 {
            Literal::Byte(_) => Literal::Byte(rank as i8),
            Literal::Short(_) => Literal::Short(rank as i16),
            Literal::Char(_) => Literal::Char(rank as u16),
            Literal::Int(_) => Literal::Int(rank as i32),
            Literal::Float(_) => Literal::Float((sign << 31 | size) as u32),
            Literal::Double(_) => Literal::Double(sign << 63 | size),
            _ => Literal::Long(rank),
        }
    }

    /// The nearest of this type.
    fn literal_of(self, number: f64) -> Literal {
        match self.0 {
            Literal::Float(_) => Literal::float(number as f32),
            Literal::Double(_) => Literal::double(number),
            _ => self.literal(self.limits().map_or(0, |(least, greatest)| (number as Rank).clamp(least, greatest))),
        }
    }

    fn rank_of(self, number: f64) -> Rank {
        self.rank(&self.literal_of(number)).unwrap_or_default()
    }

    fn number(self, rank: Rank) -> f64 {
        match self.literal(rank) {
            Literal::Float(bits) => f32::from_bits(bits).into(),
            Literal::Double(bits) => f64::from_bits(bits),
            _ => rank as f64,
        }
    }

    /// Of any size, of the size that people use, or near an end.
    fn sample(self, first: Rank, last: Rank, random: &mut Rng) -> Rank {
        let step = 2f64.powf(14.0 * random.f64()) * random.f64();
        let step = if self.is_floating() && random.bool() { step / 1024.0 } else { step };
        let near = match random.u8(..4) {
            0 => self.number(first) + step,
            1 => self.number(last) - step,
            2 => step * if random.bool() { 1.0 } else { -1.0 },
            _ => return random.i64(first..=last),
        };
        Some(self.rank_of(near)).filter(|it| (first..=last).contains(it)).unwrap_or_else(|| random.i64(first..=last))
    }

    /// As a formula has it, in which a small number needs no suffix.
    fn constant(self, rank: Rank) -> Expr {
        let number = self.number(rank);
        Expr::Literal(match self.0 {
            Literal::Char(_) => self.literal(rank),
            _ if f64::from(number as i32) == number => Literal::Int(number as i32),
            _ => self.literal(rank),
        })
    }

    /// The rank of the number when it is rounded to few digits.
    fn shortened(self, rank: Rank) -> Rank {
        let written = format!("{:.*e}", MOST_DIGITS - 1, self.number(rank));
        written.parse().ok().filter(|_| self.is_floating()).map_or(rank, |it| self.rank_of(it))
    }

    /// With whether it takes in the whole range. `None` if no short numbers lie within it.
    fn written(self, variable: &Expr, range: &Range) -> Option<(Expr, bool)> {
        let test = |template, rank| form(template, &[variable, &self.constant(rank)]);
        let is_short = |rank: Rank| {
            self.shortened(rank) == rank && (!self.is_floating() || rank == 0 || self.number(rank).abs() > 1e-30)
        };
        if range.first == range.last {
            return Some((test("$0 == $1", range.first), true));
        }
        let mut is_whole = true;
        let mut bound = |inner: Rank, outer: Rank, [closed, open]: [&'static str; 2]| {
            let is_outer_plainer = match self.0 {
                Literal::Char(_) => false,
                _ if self.is_floating() => is_short(outer) && !is_short(inner),
                _ => outer % 100 == 0 || self.limits().is_some_and(|limits| [limits.0, limits.1].contains(&outer)),
            };
            if is_outer_plainer || is_short(inner) {
                return Some(if is_outer_plainer { test(open, outer) } else { test(closed, inner) });
            }
            is_whole = false;
            let inward = self.number(inner).abs() * 1e-5 * (inner - outer) as f64;
            let short = self.shortened(self.rank_of(self.number(inner) + inward));
            (range.first..=range.last).contains(&short).then(|| test(closed, short))
        };
        let lower = range.below.map(|below| bound(range.first, below, ["$0 >= $1", "$0 > $1"]));
        let upper = range.above.map(|above| bound(range.last, above, ["$0 <= $1", "$0 < $1"]));
        Some((Expr::all(lower.into_iter().chain(upper).collect::<Option<Vec<_>>>()?), is_whole))
    }
}
