//! How the mutants of the new version stand to the change.

use super::program::MethodId;
use super::{Changes, Side};
use crate::{ClassPath, MethodRef, Mutant};

impl Changes {
    /// Whether a mutant of the new version lies on a line with changed code.
    pub fn lies_in_change(&self, mutant: &Mutant) -> bool {
        let new = self.version(Side::New);
        let Some((id, code)) = self.new_method(&mutant.method).and_then(|id| Some((id, new.program.code(id)?))) else {
            return false;
        };
        let is_there = |&at: &usize| {
            mutant.instructions.contains(&at) || (mutant.line.is_some() && code.line_of(at) == mutant.line)
        };
        new.comparison.methods[id].instructions.iter().any(is_there)
    }

    /// The same mutant in the old version: one of the [mutants](ClassPath::mutants) of its class, by its index.
    pub fn twin(&self, old: &ClassPath, mutant: &Mutant) -> Option<(MethodRef, usize)> {
        let (method, instruction) = self.old_place(mutant)?;
        let is_twin = |it: &Mutant| {
            it.method == method && it.operator == mutant.operator && it.instructions.contains(&instruction)
        };
        let index = old.mutants(&method.owner).iter().position(is_twin)?;
        Some((method, index))
    }

    fn old_place(&self, mutant: &Mutant) -> Option<(MethodRef, usize)> {
        let [old, new] = &self.versions;
        let status = &new.comparison.methods[self.new_method(&mutant.method)?];
        let counterpart = status.counterpart?;
        // The instructions that did not change are paired in their order.
        let changed_before = status.instructions.binary_search(&mutant.instructions[0]).err()?;
        let changed = &old.comparison.methods[counterpart].instructions;
        let instruction =
            (0..).filter(|at| changed.binary_search(at).is_err()).nth(mutant.instructions[0] - changed_before)?;
        Some(((&**old.program.method(counterpart)).into(), instruction))
    }

    fn new_method(&self, method: &MethodRef) -> Option<MethodId> {
        let program = &self.version(Side::New).program;
        program.find(program.class(program.class_id(&method.owner)?).method(&method.name, &method.descriptor)?)
    }
}
