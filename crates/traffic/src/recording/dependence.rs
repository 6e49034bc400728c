//! Which columns of a table decide another. Values are hashes, and rows with the same base are compared.

use rustc_hash::FxHashMap;

const MOST_COLUMNS: usize = 8;
/// So many rows must repeat an earlier row's columns and value, or columns that tell all rows apart would decide anything.
const LEAST_SUPPORT: usize = 5;
/// One such row in so many may differ, as when two requests raced.
const ROWS_A_CONFLICT: usize = 50;

pub struct Table {
    pub base: Vec<u64>,
    pub columns: Vec<Vec<u64>>,
}

pub struct Dependence {
    /// The places of those that decide the target, or else of those that say most about it.
    pub columns: Vec<usize>,
    /// The rows that confirm it. It is 0 if the target is not decided.
    pub support: usize,
}

struct Fit {
    entropy: f64,
    groups: usize,
    /// Rows that differ from most of their group.
    conflicts: usize,
    /// Whether the groups of several rows have more than one value among them.
    shows_variety: bool,
}

pub fn mix(hash: u64, more: u64) -> u64 {
    (hash.rotate_left(23) ^ more).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl Table {
    pub fn keys(&self, columns: &[usize]) -> Vec<u64> {
        let key =
            |(row, &base): (usize, &u64)| columns.iter().fold(base, |key, &column| mix(key, self.columns[column][row]));
        self.base.iter().enumerate().map(key).collect()
    }

    fn fit(&self, columns: &[usize], target: &[u64]) -> Fit {
        let mut pairs: Vec<(u64, u64)> = self.keys(columns).into_iter().zip(target.iter().copied()).collect();
        pairs.sort_unstable();
        let mut fit = Fit { entropy: 0.0, groups: 0, conflicts: 0, shows_variety: false };
        let mut first_value = None;
        for group in pairs.chunk_by(|a, b| a.0 == b.0) {
            let counts = || group.chunk_by(|a, b| a.1 == b.1).map(<[_]>::len);
            fit.entropy += counts().map(|count| count as f64 * (group.len() as f64 / count as f64).ln()).sum::<f64>();
            fit.groups += 1;
            fit.conflicts += group.len() - counts().max().unwrap_or_default();
            fit.shows_variety |= group.len() > 1 && *first_value.get_or_insert(group[0].1) != group[0].1;
        }
        fit
    }

    pub fn dependence(&self, target: &[u64]) -> Dependence {
        let rows = target.len();
        let mut values: FxHashMap<u64, ()> = FxHashMap::default();
        values.extend(target.iter().map(|&value| (value, ())));
        if values.len() <= 1 || rows - values.len() < LEAST_SUPPORT {
            return Dependence { columns: Vec::new(), support: if values.len() == 1 { rows - 1 } else { 0 } };
        }
        let is_clean = |fit: &Fit| fit.conflicts * ROWS_A_CONFLICT <= rows - fit.groups;
        // Each group costs a little, so that a column that splits the rows finely does not win by that alone.
        let cost = |fit: &Fit| fit.entropy + fit.groups as f64;
        let (mut columns, mut fit) = (Vec::new(), self.fit(&[], target));
        let mut best = (cost(&fit), 0);
        while fit.conflicts > 0 && columns.len() < MOST_COLUMNS {
            let others = (0..self.columns.len()).filter(|it| !columns.contains(it));
            let fits = others.map(|column| (column, self.fit(&[&columns[..], &[column]].concat(), target)));
            let better =
                fits.filter(|it| it.1.entropy < fit.entropy - 1e-9).min_by(|a, b| cost(&a.1).total_cmp(&cost(&b.1)));
            let Some((column, next)) = better.filter(|it| !is_clean(&fit) || cost(&it.1) < cost(&fit)) else { break };
            columns.push(column);
            fit = next;
            best = if cost(&fit) < best.0 { (cost(&fit), columns.len()) } else { best };
        }
        let telling = columns[..best.1].to_vec();
        for column in columns.clone() {
            let fewer: Vec<usize> = columns.iter().copied().filter(|&it| it != column).collect();
            let other = self.fit(&fewer, target);
            if other.conflicts <= fit.conflicts {
                (columns, fit) = (fewer, other);
            }
        }
        let support = rows - fit.groups - fit.conflicts;
        if is_clean(&fit) && support >= LEAST_SUPPORT.max(rows / 10) && (fit.shows_variety || columns.is_empty()) {
            Dependence { columns, support }
        } else {
            Dependence { columns: telling, support: 0 }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_product_has_two_causes_and_noise_has_none() {
        let column = |seed: u64, values: u64| {
            Vec::from_iter((0..200).map(|row| (mix(mix(seed, row), row * row) >> 32) % values))
        };
        let table = Table { base: vec![0; 200], columns: vec![column(1, 4), column(2, 3), column(3, 5), column(4, 2)] };
        let product: Vec<u64> =
            table.columns[0].iter().zip(&table.columns[2]).map(|(a, b)| (a + 1) * (b + 1)).collect();
        let found = |target: &[u64]| {
            let mut found = table.dependence(target);
            found.columns.sort();
            (found.columns, found.support > 0)
        };
        assert_eq!(found(&product), (vec![0, 2], true));
        assert_eq!(found(&[7; 200]), (vec![], true));
        assert!(!found(&column(9, 2)).1);
        assert_eq!(found(&Vec::from_iter(0..200)), (vec![], false));
    }
}
