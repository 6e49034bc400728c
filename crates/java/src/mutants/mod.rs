//! The mutants of a class: PIT's default operators and wrong values, applied to what the programmer wrote.
//!
//! [`operators`] and [`substitutions`] say what each instruction can become, and [`noise`] which instructions to leave
//! alone. The worker compiles the mutants in.

mod callees;
mod noise;
mod operators;
mod substitutions;

use std::sync::Arc;

pub(crate) use self::noise::{compilers_branches, is_generated};
use self::substitutions::Substitutions;
use crate::class_file::ClassFile;
use crate::code::Code;
use crate::{Class, ClassPath, Method, Mutant};

impl ClassPath {
    /// In the order of the class file. Only the project's own classes have any.
    pub fn mutants(&self, class: &str) -> Arc<[Mutant]> {
        self.mutants.get_or_make(class, || {
            self.file(class).filter(|_| self.is_own(class)).map_or_else(Arc::default, |file| of_class(&file).into())
        })
    }
}

fn of_class(file: &ClassFile) -> Vec<Mutant> {
    let only_initialising = noise::only_initialising(file);
    let mut mutants = Vec::new();
    for (method, code) in file.methods() {
        let is_written = |code: &&Code| !noise::is_generated(&file.class, method, code);
        if let Some(code) = code.filter(is_written).filter(|_| !only_initialising.contains(&(&**method).into())) {
            mutants.extend(of_method(&file.class, method, code));
        }
    }
    mutants
}

fn of_method(class: &Class, method: &Method, code: &Code) -> Vec<Mutant> {
    let is_noise = noise::instructions(code);
    let substitutions = Substitutions::of(class, method, code, &is_noise);
    let mut alike: Vec<Vec<Mutant>> = Vec::new();
    for at in (0..code.ops.len()).filter(|&at| !is_noise[at]) {
        let usual = operators::at(method, code, at).into_iter().map(|(operator, text)| (operator, text, String::new()));
        let substituted = substitutions.at(at).map(|it| (it.operator, it.description, it.operand));
        for (operator, description, operand) in usual.chain(substituted) {
            let line = code.line_of(at);
            let mutant = Mutant { method: method.into(), instructions: vec![at], operator, line, description, operand };
            match alike.iter_mut().rfind(|it| it[0].line == line && it[0].description == mutant.description) {
                Some(group) => group.push(mutant),
                None => alike.push(vec![mutant]),
            }
        }
    }
    let in_finally = noise::finally_handlers(code);
    let mut mutants: Vec<_> = alike.into_iter().flat_map(|group| numbered(merge_copies(group, &in_finally))).collect();
    mutants.sort_by_key(|mutant| (mutant.instructions[0], mutant.operator));
    mutants
}

/// A `finally` block stands once in a handler and once more on each way out, but has each mutant only once.
fn merge_copies(mut alike: Vec<Mutant>, in_finally: &[bool]) -> Vec<Mutant> {
    let written = alike.iter().filter(|mutant| in_finally[mutant.instructions[0]]).count();
    if written > 0 && alike.len().is_multiple_of(written) && alike[0].line.is_some() {
        for (nth, copy) in alike.split_off(written).into_iter().enumerate() {
            alike[nth % written].instructions.extend(copy.instructions);
        }
    }
    alike
}

fn numbered(mut alike: Vec<Mutant>) -> Vec<Mutant> {
    let count = alike.len();
    for (nth, mutant) in alike.iter_mut().enumerate().filter(|_| count > 1) {
        mutant.description += &format!(" ({} of {count})", nth + 1);
    }
    alike
}
