//! Lets runs overlap, and lets one have the service to itself.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{PoisonError, RwLock};

#[derive(Default)]
pub struct Turns {
    lock: RwLock<()>,
    begun: AtomicUsize,
    ended: AtomicUsize,
}

impl Turns {
    /// Also says whether another run was under way meanwhile.
    pub fn shared<T>(&self, run: impl FnOnce() -> T) -> (T, bool) {
        let _turn = self.lock.read().unwrap_or_else(PoisonError::into_inner);
        let ended_before = self.ended.load(SeqCst);
        self.begun.fetch_add(1, SeqCst);
        let result = run();
        let has_overlapped = self.begun.load(SeqCst) > ended_before + 1;
        self.ended.fetch_add(1, SeqCst);
        (result, has_overlapped)
    }

    /// Waits for the runs under way, and holds back new ones.
    pub fn alone<T>(&self, run: impl FnOnce() -> T) -> T {
        let _turn = self.lock.write().unwrap_or_else(PoisonError::into_inner);
        run()
    }
}
