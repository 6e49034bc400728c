//! Which keys lead to which columns. A key is matched against the paths once, when it is first met.

use crate::mapping::folded;
use rustc_hash::FxHashMap;

/// An object whose keys are ids would otherwise fill memory.
const MOST_KEYS: usize = 10_000;

/// What to do with the value of a key.
#[derive(Default)]
pub struct Target {
    /// The columns that it fills, and whether the key is spelt exactly as each is configured.
    pub columns: Vec<(usize, bool)>,
    /// For the columns that lie deeper.
    pub inner: Option<Paths>,
}

pub struct Paths {
    /// Each column with what is left of its path.
    pub wanted: Vec<(usize, String)>,
    numbers: FxHashMap<Box<[u8]>, usize>,
    targets: Vec<Target>,
}

impl Paths {
    pub fn new(wanted: Vec<(usize, String)>) -> Paths {
        Paths { wanted, numbers: FxHashMap::default(), targets: Vec::new() }
    }

    /// `key` is as written, with its quotes.
    #[inline]
    pub fn target(&mut self, key: &[u8]) -> &mut Target {
        let number = match self.numbers.get(key) {
            Some(&number) => number,
            None => self.learn(key),
        };
        &mut self.targets[number]
    }

    /// A key may itself hold dots, so it can stand for several parts of a path.
    #[cold]
    fn learn(&mut self, written: &[u8]) -> usize {
        let key: String = serde_json::from_str(&crate::value::decoded(written)).unwrap_or_default();
        let loose = folded(&key);
        let is_key = |name: &str| name == key || (!loose.is_empty() && folded(name) == loose);
        let (mut target, mut deeper) = (Target::default(), Vec::new());
        for (column, path) in &self.wanted {
            if is_key(path) {
                target.columns.push((*column, *path == key));
            } else if let Some((dot, _)) = path.match_indices('.').find(|&(dot, _)| is_key(&path[..dot])) {
                deeper.push((*column, path[dot + 1..].to_owned()));
            }
        }
        target.inner = (!deeper.is_empty()).then(|| Paths::new(deeper));
        if self.targets.len() == MOST_KEYS {
            self.numbers.clear();
            self.targets.clear();
        }
        self.numbers.insert(written.into(), self.targets.len());
        self.targets.push(target);
        self.targets.len() - 1
    }
}
