//! How the mutants of the new version stand to the change.

use super::program::MethodId;
use super::{Changes, Side};
use crate::{ClassPath, MethodRef, Mutant};

impl Changes {
    /// Whether a mutant of the new version lies on a line that gained or lost code.
    pub fn lies_in_change(&self, mutant: &Mutant) -> bool {
        let is_changed = |side, (id, at): (MethodId, usize)| {
            let version = self.version(side);
            let line_of = |at| version.program.code(id).and_then(|code| code.line_of(at));
            let is_there =
                |&changed: &usize| changed == at || line_of(at).is_some_and(|it| line_of(changed) == Some(it));
            version.comparison.methods[id].instructions.iter().any(is_there)
        };
        let Some(id) = self.new_method(&mutant.method) else { return false };
        mutant.instructions.iter().any(|&at| is_changed(Side::New, (id, at)))
            || self.old_place(mutant).is_some_and(|place| is_changed(Side::Old, place))
    }

    /// The same mutant in the old version: one of the [mutants](ClassPath::mutants) of its class, by its index.
    pub fn twin(&self, old: &ClassPath, mutant: &Mutant) -> Option<(MethodRef, usize)> {
        let (id, instruction) = self.old_place(mutant)?;
        let method = MethodRef::from(&**self.version(Side::Old).program.method(id));
        let is_twin = |it: &Mutant| {
            it.method == method && it.operator == mutant.operator && it.instructions.contains(&instruction)
        };
        let index = old.mutants(&method.owner).iter().position(is_twin)?;
        Some((method, index))
    }

    fn old_place(&self, mutant: &Mutant) -> Option<(MethodId, usize)> {
        let [old, new] = &self.versions;
        let status = &new.comparison.methods[self.new_method(&mutant.method)?];
        let counterpart = status.counterpart?;
        // The instructions that did not change are paired in their order.
        let changed_before = status.instructions.binary_search(&mutant.instructions[0]).err()?;
        let changed = &old.comparison.methods[counterpart].instructions;
        let instruction =
            (0..).filter(|at| changed.binary_search(at).is_err()).nth(mutant.instructions[0] - changed_before)?;
        Some((counterpart, instruction))
    }

    fn new_method(&self, method: &MethodRef) -> Option<MethodId> {
        self.version(Side::New).program.find_named(method)
    }
}
