//! The stages of a training, as the cache keeps them.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};

use project::Cache;

use crate::Error;
use crate::weights::FORMAT;

const FILE: &str = "stage";

pub(super) fn digest(input: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    (env!("CARGO_PKG_VERSION"), FORMAT, input).hash(&mut hasher);
    hasher.finish()
}

/// What `work` makes of `input`. It runs only if no earlier training did.
pub(super) fn kept(
    cache: &Cache,
    input: &impl Hash,
    work: impl FnOnce() -> Result<Vec<u8>, Error>,
) -> Result<Vec<u8>, Error> {
    let folder = cache.entry("training", &digest(input).to_string(), |folder| {
        let unwritable = |cause| Error::Failure(format!("cannot write to {}: {cause}", folder.display()));
        fs::write(folder.join(FILE), work()?).map_err(unwritable)
    })?;
    fs::read(folder.join(FILE)).map_err(|cause| damaged(&cause))
}

pub(super) fn damaged(cause: &dyn std::error::Error) -> Error {
    Error::Failure(format!("the cache has a damaged stage of a training ({cause}).\nRun `mantic cache clear`."))
}
