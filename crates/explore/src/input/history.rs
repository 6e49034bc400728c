//! What one class of tests did, arranged by object.

use super::mocks::{self, Stubbing};
use jvm::{Trace, Traced};

/// A time is the index of a call.
pub struct History {
    pub trace: Trace,
    pub(super) stubbings: Vec<Stubbing>,
    /// For each object, the first call that gave it without having been handed it.
    origins: Vec<Option<usize>>,
    /// For each object, the later calls on it that returned.
    uses: Vec<Vec<usize>>,
}

impl History {
    pub fn new(trace: Trace) -> History {
        let mut origins = vec![None; trace.objects.len()];
        let mut uses = vec![Vec::new(); trace.objects.len()];
        for (time, call) in trace.calls.iter().enumerate() {
            if let (Some(&Traced::Object(receiver)), Some(_)) = (call.args.first(), &call.result)
                && call.site.has_receiver
                && origins[receiver].is_some()
            {
                uses[receiver].push(time);
            }
            if let Some(Traced::Object(result)) = call.result
                && !call.args.iter().any(|arg| matches!(arg, Traced::Object(it) if *it == result))
            {
                origins[result].get_or_insert(time);
            }
        }
        History { stubbings: mocks::stubbings(&trace), trace, origins, uses }
    }

    pub(super) fn origin(&self, object: usize, before: usize) -> Option<usize> {
        self.origins[object].filter(|&time| time < before)
    }

    pub(super) fn uses(&self, object: usize, before: usize) -> &[usize] {
        &self.uses[object][..self.uses[object].partition_point(|&time| time < before)]
    }
}
