//! Finds the instructions of two listings that have no counterpart.

use std::ops::Range;

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp};

use super::listing::Listing;

/// Myers' diff is quadratic on unrelated code. Past this size, all between a common start and end is changed.
const MAX_DIFFED: usize = 6000;

/// For listings that are known to differ: at least one instruction is named.
pub(super) fn instructions(listings: &[Listing; 2]) -> [Vec<usize>; 2] {
    let [old, new] = listings;
    let aligned = align(&old.tokens, &new.tokens);
    // A jump into changed code is compared by the first pair that follows it.
    let leads_alike = |(old_target, new_target): (usize, usize)| {
        aligned.partition_point(|pair| pair[0] < old_target) == aligned.partition_point(|pair| pair[1] < new_target)
    };
    let mut locals = LocalPairs::default();
    let mut previous = [0, 0];
    let mut kept = Vec::new();
    for &pair @ [a, b] in &aligned {
        for side in [0, 1] {
            let skipped = (previous[side]..pair[side]).filter(|&index| listings[side].is_store(index));
            skipped.filter_map(|index| listings[side].locals[index]).for_each(|slot| locals.forget(side, slot));
        }
        previous = [a + 1, b + 1];
        let uses_same_local = match (old.locals[a], new.locals[b]) {
            (Some(old_slot), Some(new_slot)) => locals.observe([old_slot, new_slot], old.is_store(a)),
            _ => true,
        };
        let is_guarded_alike = old.handlers(a).count() == new.handlers(b).count()
            && old.handlers(a).zip(new.handlers(b)).all(|(x, y)| x.0 == y.0 && leads_alike((x.1, y.1)));
        if uses_same_local && is_guarded_alike && old.targets(a).zip(new.targets(b)).all(leads_alike) {
            kept.push(pair);
        }
    }
    let changed = unpaired(&kept, [old.tokens.len(), new.tokens.len()]);
    if changed.iter().any(|side| !side.is_empty()) {
        return changed;
    }
    // Only the use of locals differs, in a way that depends on the path taken.
    let first = old.locals.iter().zip(&new.locals).position(|(a, b)| a != b).unwrap_or(0);
    [vec![first], vec![first]]
}

/// All the instructions of the statements that differ. Within a run of look-alike statements, a diff of
/// instructions could blame the neighbours of the one that was added.
pub(super) fn statements(listings: &[Listing; 2], statements: &[Vec<Range<usize>>; 2]) -> [Vec<usize>; 2] {
    let [old, new] = [0, 1].map(|side| {
        statements[side].iter().map(|statement| listings[side].fingerprint(statement.clone())).collect::<Vec<_>>()
    });
    let changed = unpaired(&align(&old, &new), [old.len(), new.len()]);
    [0, 1].map(|side| changed[side].iter().flat_map(|&index| statements[side][index].clone()).collect())
}

/// Pairs of indices of equal tokens, rising on both sides.
fn align(old: &[u64], new: &[u64]) -> Vec<[usize; 2]> {
    let prefix = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let suffix = old[prefix..].iter().rev().zip(new[prefix..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (old_middle, new_middle) = (prefix..old.len() - suffix, prefix..new.len() - suffix);
    let mut pairs: Vec<[usize; 2]> = (0..prefix).map(|index| [index, index]).collect();
    if old_middle.len() + new_middle.len() <= MAX_DIFFED {
        for op in similar::capture_diff_slices(Algorithm::Myers, &old[old_middle.clone()], &new[new_middle.clone()]) {
            if let DiffOp::Equal { old_index, new_index, len } = op {
                pairs.extend((prefix..prefix + len).map(|offset| [old_index + offset, new_index + offset]));
            }
        }
    }
    pairs.extend((0..suffix).map(|offset| [old_middle.end + offset, new_middle.end + offset]));
    pairs
}

fn unpaired(pairs: &[[usize; 2]], lengths: [usize; 2]) -> [Vec<usize>; 2] {
    [0, 1].map(|side| {
        (0..lengths[side]).filter(|index| pairs.binary_search_by_key(index, |pair| pair[side]).is_err()).collect()
    })
}

/// For each side's slots, the other side's slot that holds the same variable at this point of the code.
#[derive(Default)]
struct LocalPairs([FxHashMap<u16, u16>; 2]);

impl LocalPairs {
    fn forget(&mut self, side: usize, slot: u16) {
        if let Some(partner) = self.0[side].remove(&slot) {
            self.0[1 - side].remove(&partner);
        }
    }

    /// Whether two paired instructions can be using the same variable.
    fn observe(&mut self, slots: [u16; 2], is_store: bool) -> bool {
        if is_store {
            [0, 1].into_iter().for_each(|side| self.forget(side, slots[side]));
        }
        let agrees = [0, 1].iter().all(|&side| self.0[side].get(&slots[side]).is_none_or(|it| *it == slots[1 - side]));
        if agrees {
            self.0[0].insert(slots[0], slots[1]);
            self.0[1].insert(slots[1], slots[0]);
        }
        agrees
    }
}
