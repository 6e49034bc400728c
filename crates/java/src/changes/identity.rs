//! Tells one change of a method from any other, by all that makes it count as changed.

use rustc_hash::FxHashMap;

use super::Changes;
use super::compare::Comparison;
use super::listing::{Normaliser, TokenCache, hash};

pub(super) struct Identities {
    by_mark: FxHashMap<u32, u64>,
    is_only_of_code: bool,
}

impl Identities {
    /// `comparisons` have their marks.
    pub fn of(sides: &[Normaliser; 2], comparisons: &[Comparison; 2], resources: [u64; 2]) -> Identities {
        let (mut by_mark, mut cache) = (FxHashMap::default(), TokenCache::default());
        let mut fingerprint = |side: usize, id| {
            let code = sides[side].program.code(id);
            let listing = code.map(|code| sides[side].listing(id, code, &mut cache).fingerprint(0..code.ops.len()));
            (sides[side].labels.methods[id], listing)
        };
        for (side, comparison) in comparisons.iter().enumerate() {
            for (id, status) in comparison.methods.iter().enumerate().filter(|(_, status)| !status.marks.is_empty()) {
                let mut both = [Some(fingerprint(side, id)), status.counterpart.map(|it| fingerprint(1 - side, it))];
                both.rotate_left(side);
                by_mark.extend(status.marks.clone().map(|mark| (mark, hash(both))));
            }
        }
        let [old, new] = sides.each_ref().map(|side| side.program);
        let has_same_shapes = old.classes().enumerate().all(|(id, class)| {
            new.class_id(&class.name).filter(|_| !old.is_local(id)).is_none_or(|twin| {
                let [before, after] = [&class.fields, &new.class(twin).fields]
                    .map(|fields| fields.iter().filter(|it| it.access.is_enum()).map(|it| &it.name));
                before.eq(after) && old.supertypes(id) == new.supertypes(twin)
            })
        });
        Identities { by_mark, is_only_of_code: has_same_shapes && resources[0] == resources[1] }
    }
}

impl Changes {
    /// Stands for the mark's method in both versions, with the resources, enum constants and supertypes that it sees.
    pub fn identity(&self, mark: u32) -> u64 {
        self.identities.by_mark[&mark]
    }

    /// Whether the versions have the same resources, enum constants and supertypes.
    pub fn is_only_of_code(&self) -> bool {
        self.identities.is_only_of_code
    }
}
