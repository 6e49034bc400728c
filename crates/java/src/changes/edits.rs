//! Changed code as its author sees it: one edit for each method, with its lambdas and anonymous classes.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::compare::Comparison;
use super::program::{MethodId, Program};
use super::{Changes, Side, initialiser};
use crate::code::Op;
use crate::flow::Flow;
use crate::{MethodRef, Name};

#[derive(Clone, Debug)]
pub struct CodeEdit {
    pub method: MethodRef,
    /// For a part of a static initialiser, the field that it sets or fills.
    pub field: Option<Name>,
    /// Whether the old and the new version have the method.
    pub is_in: [bool; 2],
    /// Those of both versions.
    pub marks: Vec<u32>,
}

/// Its instructions in a static initialiser, and the field of its class that it sets, or else first reads.
type Statement = (Range<usize>, Option<Name>);

#[derive(Default)]
pub(super) struct EditIndex {
    pub edits: Vec<CodeEdit>,
    ids: FxHashMap<(MethodRef, Option<Name>), u32>,
    statements: FxHashMap<(Side, MethodId), Vec<Statement>>,
}

impl EditIndex {
    /// The edit that an instruction belongs to.
    pub fn id(
        &mut self,
        programs: &[Program; 2],
        comparisons: &[Comparison; 2],
        side: Side,
        id: MethodId,
        at: usize,
    ) -> u32 {
        let (program, methods) = (&programs[side as usize], &comparisons[side as usize].methods);
        let (id, at) = std::iter::successors(Some((id, at)), |&(id, _)| methods[id].maker).last().unwrap_or((id, at));
        let method = MethodRef::from(&**program.method(id));
        let field = program.method(id).is_static_initialiser().then(|| {
            let statements = self.statements.entry((side, id)).or_insert_with(|| fields_set(program, id));
            statements.get(statements.partition_point(|(statement, _)| statement.end <= at))?.1.clone()
        });
        let field = field.flatten();
        *self.ids.entry((method.clone(), field.clone())).or_insert_with(|| {
            let mut is_in = [true; 2];
            let other = &programs[side.other() as usize];
            is_in[side.other() as usize] = match (&field, other.class_id(&method.owner)) {
                (Some(name), Some(class)) => other.class(class).fields.iter().any(|it| it.name == *name),
                _ => methods[id].counterpart.is_some(),
            };
            self.edits.push(CodeEdit { method, field, is_in, marks: Vec::new() });
            self.edits.len() as u32 - 1
        })
    }
}

fn fields_set(program: &Program, id: MethodId) -> Vec<Statement> {
    let method = program.method(id);
    let Some(code) = program.code(id) else { return Vec::new() };
    let named = |statement: Range<usize>| {
        let ops = code.ops[statement.clone()].iter().filter(|op| op.field().is_some_and(|it| it.owner == method.owner));
        let set = ops.clone().rfind(|op| matches!(op, Op::Put { is_static: true, .. }));
        (statement, set.or(ops.clone().next()).and_then(Op::field).map(|field| field.name.clone()))
    };
    initialiser::statements(code, &Flow::of(method, code)).into_iter().map(named).collect()
}

impl Changes {
    /// An edit's id is its index. Those of dependencies are among them.
    pub fn edits(&self) -> &[CodeEdit] {
        &self.edits
    }

    /// Whether the compiler wrote the method, or it counts as changed only for the resources that it may load.
    pub fn is_incidental(&self, edit: &CodeEdit) -> bool {
        let only_loads = |&mark: &u32| {
            let mark = &self.marks[mark as usize];
            self.changed_ops(mark.side, &mark.method)
                .all(|(_, op)| op.callee().is_some_and(|it| crate::jdk::loads_resource(it)))
        };
        let is_generated = Side::BOTH.into_iter().any(|side| {
            let program = &self.version(side).program;
            program.find_named(&edit.method).is_some_and(|id| {
                let method = program.method(id);
                let is_generated = |code| crate::mutants::is_generated(program.class(program.owner(id)), method, code);
                let holds_defaults = method.fills_defaults() && edit.is_in == [true; 2];
                !holds_defaults && program.code(id).is_some_and(is_generated)
            })
        });
        is_generated || edit.field.as_ref().is_some_and(|it| it.starts_with('$')) || edit.marks.iter().all(only_loads)
    }

    /// The instructions of a method that have no counterpart.
    pub(super) fn changed_ops(&self, side: Side, method: &MethodRef) -> impl Iterator<Item = (usize, &Op)> + use<'_> {
        let version = self.version(side);
        let found = version.program.find_named(method).and_then(|id| Some((id, version.program.code(id)?)));
        found
            .into_iter()
            .flat_map(|(id, code)| version.comparison.methods[id].instructions.iter().map(|&at| (at, &code.ops[at])))
    }
}
