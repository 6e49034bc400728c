//! The tools and the cache that every step of a build uses.

use std::path::Path;

use crate::{Cache, Jdk, Tuning};

/// What building needs. Threads may share one.
pub struct Toolchain {
    pub jdk: Jdk,
    pub cache: Cache,
    /// Whether Maven must do without the network.
    pub offline: bool,
    pub tuning: Tuning,
    /// Gets one short line before each slow step.
    pub progress: Box<dyn Fn(&str) + Send + Sync>,
}

impl Toolchain {
    /// One that may use the network, and says nothing.
    pub fn new(jdk: Jdk, cache: Cache) -> Toolchain {
        Toolchain { jdk, cache, offline: false, tuning: Tuning::default(), progress: Box::new(|_| ()) }
    }

    /// Whether it is the cache, or Maven's local repository, which CI often puts in the checkout.
    pub(crate) fn keeps(&self, folder: &Path) -> bool {
        folder == self.cache.root() || self.tuning.local_repository.as_deref() == Some(folder)
    }

    /// One like it that reports no progress.
    pub fn silent(&self) -> Toolchain {
        let (jdk, cache, tuning) = (self.jdk.clone(), self.cache.clone(), self.tuning.clone());
        Toolchain { jdk, cache, offline: self.offline, tuning, progress: Box::new(|_| ()) }
    }
}
