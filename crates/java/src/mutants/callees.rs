//! The project's methods that a call may run, and whose mutants it may therefore reach.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::code::{CallKind, MemberRef, Op};
use crate::{ClassPath, Method};

impl ClassPath {
    /// What a call of `method` through `class` runs, and then what that calls, level by level, up to `most` methods.
    pub fn methods_run_by(&self, class: &str, method: &Method, most: usize) -> Vec<Arc<Method>> {
        let mut found = Vec::new();
        let mut seen = FxHashSet::default();
        let mut next = self.targets(class, &method.into(), CallKind::Virtual);
        for scanned in 0.. {
            found.extend(next.into_iter().filter(|it| self.is_own(&it.owner) && seen.insert(Arc::as_ptr(it))));
            let Some(caller) = found.get(scanned).filter(|_| found.len() < most) else { break };
            let callees =
                self.with_code(caller, |code| code.ops.iter().flat_map(|op| self.run_by(class, op)).collect());
            next = callees.unwrap_or_default();
        }
        found.truncate(most);
        found
    }

    fn run_by(&self, receiver: &str, op: &Op) -> Vec<Arc<Method>> {
        match op {
            // Callers cannot name it, so whatever is done with it is done on behalf of this code.
            Op::New(class) if self.is_own(class) && !self.is_accessible(class) => {
                self.class(class).map_or_else(Vec::new, |class| class.methods.clone())
            }
            _ => op.methods().flat_map(|(callee, kind)| self.targets(receiver, callee, kind)).collect(),
        }
    }

    fn targets(&self, receiver: &str, callee: &MemberRef, kind: CallKind) -> Vec<Arc<Method>> {
        if !self.is_own(&callee.owner) {
            return Vec::new();
        }
        let Some(declared) = self.resolve(&callee.owner, &callee.name, &callee.descriptor) else { return Vec::new() };
        if kind != CallKind::Virtual || !declared.is_virtual() {
            return vec![declared];
        }
        let mut classes = vec![receiver];
        if declared.access.is_abstract() {
            classes.extend(self.own_classes().iter().map(|class| &*class.name).filter(|it| !self.is_accessible(it)));
        }
        classes.retain(|class| self.is_subclass(class, &callee.owner));
        let overrides = classes.iter().filter_map(|class| self.select(class, &callee.name, &callee.descriptor));
        overrides.chain([declared.clone()]).collect()
    }
}
