//! Pairs the methods of two versions, and finds those that differ.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::listing::{Normaliser, TokenCache};
use super::program::MethodId;
use super::{diff, initialiser, on_both};
use crate::flow::Flow;

/// How one version stands to the other.
pub(super) struct Comparison {
    pub methods: Vec<Status>,
    /// For each class, whether the other version has it too.
    pub is_class_shared: Vec<bool>,
}

#[derive(Clone, Default)]
pub(super) struct Status {
    pub counterpart: Option<MethodId>,
    pub maker: Option<(MethodId, usize)>,
    pub is_changed: bool,
    /// Those with no counterpart, in order. A changed method may have them all on the other side.
    pub instructions: Vec<usize>,
    pub marks: Range<u32>,
}

pub(super) fn compare(sides: &[Normaliser; 2]) -> [Comparison; 2] {
    let mut comparisons = [0, 1].map(|side| {
        let others: FxHashSet<u64> = sides[1 - side].labels.classes.iter().copied().collect();
        Comparison {
            methods: vec![Status::default(); sides[side].program.methods().len()],
            is_class_shared: sides[side].labels.classes.iter().map(|label| others.contains(label)).collect(),
        }
    });
    let pairs = pair(sides);
    let differences = on_both(|half| {
        let mut cache = TokenCache::default();
        let share = pairs.iter().skip(half).step_by(2);
        share.filter_map(|&ids| Some((ids, difference(sides, ids, &mut cache)?))).collect::<Vec<_>>()
    });
    for (side, comparison) in comparisons.iter_mut().enumerate() {
        for ids in &pairs {
            comparison.methods[ids[side]].counterpart = Some(ids[1 - side]);
        }
        for (ids, instructions) in differences.iter().flatten() {
            let status = &mut comparison.methods[ids[side]];
            (status.is_changed, status.instructions) = (true, instructions[side].clone());
        }
        for (id, status) in comparison.methods.iter_mut().enumerate() {
            status.maker = sides[side].labels.makers[id];
            if status.counterpart.is_none() && !sides[side].is_glue(id) {
                (status.is_changed, status.instructions) = (true, all_instructions(&sides[side], id));
            }
        }
    }
    comparisons
}

fn pair(sides: &[Normaliser; 2]) -> Vec<[MethodId; 2]> {
    let [old, new] = sides
        .each_ref()
        .map(|side| side.program.methods().filter(|&id| !side.is_glue(id)).map(|id| (side.labels.methods[id], id)));
    let mut new: FxHashMap<u64, MethodId> = new.collect();
    old.filter_map(|(label, id)| Some([id, new.remove(&label)?])).collect()
}

/// The instructions of each side that have no counterpart; `None` if the code is the same.
fn difference(sides: &[Normaliser; 2], ids: [MethodId; 2], cache: &mut TokenCache) -> Option<[Vec<usize>; 2]> {
    let codes = match [0, 1].map(|side| sides[side].program.code(ids[side])) {
        [Some(old), Some(new)] => [old, new],
        [None, None] => return None,
        _ => return Some([0, 1].map(|side| all_instructions(&sides[side], ids[side]))),
    };
    let listings = [0, 1].map(|side| sides[side].listing(ids[side], codes[side], cache));
    let whole = |side: usize| listings[side].fingerprint(0..codes[side].ops.len());
    if listings[0] == listings[1] || whole(0) == whole(1) {
        return None;
    }
    let method = |side: usize| sides[side].program.method(ids[side]);
    if !method(0).is_static_initialiser() {
        return Some(diff::instructions(&listings));
    }
    let statements = [0, 1].map(|side| initialiser::statements(codes[side], &Flow::of(method(side), codes[side])));
    Some(diff::statements(&listings, &statements)).filter(|changed| changed.iter().any(|side| !side.is_empty()))
}

fn all_instructions(side: &Normaliser, id: MethodId) -> Vec<usize> {
    (0..side.program.code(id).map_or(0, |code| code.ops.len())).collect()
}
