//! Literals that are likely to steer a member's inputs into its changed code.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::reach::Visit;
use super::{Changes, initialiser};
use crate::code::{Code, Op};
use crate::constants::{Distinct, literals, pushes_small_number};
use crate::flow::Flow;
use crate::{ClassPath, Constant, Field, Method, jdk};

const MAX_CONSTANTS: usize = 200;
/// One table of coefficients must not crowd out everything else.
const MAX_FROM_ONE_PLACE: usize = 48;
const MAX_METHODS: usize = 100;
const CALLEE_LEVELS: usize = 3;

impl Changes {
    /// Distinct literals, the most telling first: those of changed instructions, of the other reached code, of the
    /// member and its callees, and of the initialisers of the static fields that all these read.
    pub fn nearby_constants(
        &self,
        old: &ClassPath,
        new: &ClassPath,
        old_method: &Method,
        new_method: &Method,
    ) -> Vec<Constant> {
        let paths = [old, new];
        let reached: Vec<Visit> = self.walk(&self.roots(old_method, new_method)).take(MAX_METHODS).collect();
        let mut collector = Collector::default();
        for visit in reached.iter().filter(|visit| visit.is_changed) {
            let version = self.version(visit.side);
            if let Some(code) = version.program.code(visit.method) {
                collector.add(code, version.comparison.methods[visit.method].instructions.iter().copied());
            }
        }
        // With a whole release's changes in reach, the member's own literals must still get their turn.
        collector.constants.list.truncate(MAX_CONSTANTS / 2);
        let members = [(0, old_method), (1, new_method)];
        for (side, method) in members {
            collector.add_method(paths[side], side, method);
        }
        for visit in &reached {
            let side = visit.side as usize;
            collector.add_method(paths[side], side, self.version(visit.side).program.method(visit.method));
        }
        for (side, method) in members {
            callees(paths[side], method).iter().for_each(|callee| collector.add_method(paths[side], side, callee));
        }
        for (side, field) in std::mem::take(&mut collector.static_fields) {
            collector.add_initialiser(paths[side], &field);
        }
        collector.constants.list.truncate(MAX_CONSTANTS);
        collector.constants.list
    }
}

#[derive(Default)]
struct Collector {
    constants: Distinct,
    /// By address.
    methods: FxHashSet<usize>,
    static_fields: Vec<(usize, Arc<Field>)>,
}

impl Collector {
    fn is_full(&self) -> bool {
        self.constants.list.len() >= MAX_CONSTANTS
    }

    fn add(&mut self, code: &Code, instructions: impl Iterator<Item = usize>) {
        let limit = self.constants.list.len() + MAX_FROM_ONE_PLACE;
        let messages = messages(code);
        for index in instructions {
            let is_message =
                messages.iter().any(|message| message.contains(&index)) || code.name_checked_at(index).is_some();
            if self.constants.list.len() < limit && !is_message {
                self.constants.extend(literals(&code.ops[index]));
            }
        }
    }

    fn add_stretch(&mut self, code: &Code, stretch: Range<usize>) {
        self.add(code, stretch.filter(|&index| !pushes_small_number(&code.ops[index])));
    }

    fn add_method(&mut self, path: &ClassPath, side: usize, method: &Method) {
        if self.is_full() || method.is_static_initialiser() || !self.methods.insert(std::ptr::from_ref(method).addr()) {
            return;
        }
        path.with_code(method, |code| {
            self.add_stretch(code, 0..code.ops.len());
            let messages = messages(code);
            for (index, op) in code.ops.iter().enumerate() {
                let Op::Get { field, is_static: true } = op else { continue };
                if !jdk::is_platform(&field.owner) && !messages.iter().any(|message| message.contains(&index)) {
                    let field = path.resolve_field(&field.owner, &field.name).filter(|field| {
                        !field.access.is_synthetic() && !self.static_fields.iter().any(|it| Arc::ptr_eq(&it.1, field))
                    });
                    self.static_fields.extend(field.map(|field| (side, field)));
                }
            }
        });
    }

    fn add_initialiser(&mut self, path: &ClassPath, field: &Field) {
        let Some(file) = path.file(&field.owner).filter(|_| !self.is_full()) else { return };
        self.constants.extend(field.constant.clone());
        let Some((method, Some(code))) = file.methods().find(|(method, _)| method.is_static_initialiser()) else {
            return;
        };
        let uses_field = |op: &Op| op.field().is_some_and(|it| it.name == field.name && it.owner == field.owner);
        for statement in initialiser::statements(code, &Flow::of(method, code)) {
            if code.ops[statement.clone()].iter().any(uses_field) {
                self.add_stretch(code, statement);
            }
        }
    }
}

/// Level by level, without the constructors of exceptions.
fn callees(path: &ClassPath, method: &Method) -> Vec<Arc<Method>> {
    let add_callees = |caller: &Method, found: &mut Vec<Arc<Method>>| {
        path.with_code(caller, |code| {
            for (callee, _) in code.ops.iter().flat_map(Op::methods) {
                if found.len() < MAX_METHODS && !jdk::is_platform(&callee.owner) && !is_throwable(&callee.owner) {
                    let callee = path.resolve(&callee.owner, &callee.name, &callee.descriptor);
                    found.extend(callee.filter(|callee| !found.iter().any(|it| Arc::ptr_eq(it, callee))));
                }
            }
        });
    };
    let mut found = Vec::new();
    add_callees(method, &mut found);
    let mut scanned = 0;
    for _ in 1..CALLEE_LEVELS {
        let level = found[scanned..].to_vec();
        scanned = found.len();
        level.iter().for_each(|caller| add_callees(caller, &mut found));
    }
    found
}

/// The stretches of code that only build an exception, or push the message of a check such as `requireNonNull`.
fn messages(code: &Code) -> Vec<Range<usize>> {
    const CHECKS: [&str; 7] = ["require", "check", "assert", "valid", "not", "isTrue", "ensure"];
    let mut messages = Vec::new();
    let mut block_start = 0;
    let mut last_sentence = None;
    for (index, op) in code.ops.iter().enumerate() {
        match op {
            Op::New(class) if is_throwable(class) => {
                let is_constructor =
                    |op: &Op| op.callee().is_some_and(|it| it.owner == *class && &*it.name == "<init>");
                messages.extend(code.ops[index..].iter().position(is_constructor).map(|length| index..index + length));
            }
            Op::Push(literal) if matches!(&literal.0, Constant::String(text) if text.contains(&u16::from(b' '))) => {
                last_sentence = Some(index);
            }
            Op::Call { method, .. }
                if CHECKS.iter().any(|check| method.name.starts_with(check))
                    || returns_throwable(&method.descriptor) =>
            {
                messages.extend(last_sentence.take().filter(|&at| at >= block_start).map(|at| at..at + 1));
            }
            _ if op.targets().next().is_some() || !op.falls_through() => block_start = index,
            _ => {}
        }
    }
    messages
}

fn is_throwable(class: &str) -> bool {
    class.ends_with("Exception") || class.ends_with("Error")
}

fn returns_throwable(descriptor: &str) -> bool {
    descriptor.strip_suffix(';').is_some_and(is_throwable)
}
