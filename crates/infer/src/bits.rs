//! Sets of rows.

/// A set of row numbers. Sets that are combined or compared must span the same rows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bits(Vec<u64>);

impl Bits {
    pub fn none(rows: usize) -> Bits {
        Bits(vec![0; rows.div_ceil(64)])
    }

    pub fn of(rows: usize, is_member: impl Fn(usize) -> bool) -> Bits {
        let mut bits = Bits::none(rows);
        (0..rows).filter(|&row| is_member(row)).for_each(|row| bits.insert(row));
        bits
    }

    pub fn grow(&mut self, rows: usize) {
        self.0.resize(rows.div_ceil(64), 0);
    }

    pub fn insert(&mut self, row: usize) {
        self.0[row / 64] |= 1 << (row % 64);
    }

    pub fn contains(&self, row: usize) -> bool {
        self.0[row / 64] >> (row % 64) & 1 == 1
    }

    pub fn and(&self, other: &Bits) -> Bits {
        Bits(self.pairs(other).map(|(a, b)| a & b).collect())
    }

    pub fn or(&self, other: &Bits) -> Bits {
        Bits(self.pairs(other).map(|(a, b)| a | b).collect())
    }

    pub fn without(&self, other: &Bits) -> Bits {
        Bits(self.pairs(other).map(|(a, b)| a & !b).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|word| *word == 0)
    }

    pub fn meets(&self, other: &Bits) -> bool {
        self.pairs(other).any(|(a, b)| a & b != 0)
    }

    pub fn is_within(&self, other: &Bits) -> bool {
        self.pairs(other).all(|(a, b)| a & !b == 0)
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn count_shared(&self, other: &Bits) -> usize {
        self.pairs(other).map(|(a, b)| (a & b).count_ones() as usize).sum()
    }

    /// The part of `whole` that is in this set, from 0 to 1.
    pub fn share_of(&self, whole: &Bits) -> f64 {
        self.count_shared(whole) as f64 / whole.count().max(1) as f64
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.0.len() * 64).filter(|row| self.contains(*row))
    }

    /// At most `most` members, evenly spread.
    pub fn sample(&self, most: usize) -> Vec<usize> {
        spread(&Vec::from_iter(self.iter()), most)
    }

    fn pairs<'a>(&'a self, other: &'a Bits) -> impl Iterator<Item = (&'a u64, &'a u64)> {
        debug_assert_eq!(self.0.len(), other.0.len());
        self.0.iter().zip(&other.0)
    }
}

/// At most `most` of the rows, evenly spread.
pub fn spread(rows: &[usize], most: usize) -> Vec<usize> {
    let size = most.min(rows.len());
    (0..size).map(|nth| rows[nth * rows.len() / size]).collect()
}
