//! Guesses what a method writes.

use crate::code::{CallKind, Op};
use crate::flow::Flow;
use crate::inspect::HELPER_LEVELS;
use crate::{ClassPath, Method, jdk};

impl ClassPath {
    /// An optimistic guess that it writes no field, array or collection that it did not make.
    pub fn is_pure(&self, method: &Method) -> bool {
        let writes = self.writes(method, HELPER_LEVELS);
        let own_object = u32::from(method.is_constructor());
        writes.params & !own_object == 0 && !writes.elsewhere
    }

    /// Whether it seems to write a static field, or into what one holds.
    pub fn writes_static_state(&self, method: &Method) -> bool {
        self.writes(method, HELPER_LEVELS).elsewhere
    }

    fn writes(&self, method: &Method, levels: usize) -> Writes {
        let from_code = self.with_code(method, |code| {
            let flow = Flow::of(method, code);
            let mut writes = Writes::default();
            for (index, op) in code.ops.iter().enumerate() {
                let written = match op {
                    Op::Put { is_static, .. } => Writes { params: 1, elsewhere: *is_static },
                    Op::Call { method, kind } if jdk::is_platform(&method.owner) => {
                        Writes { params: jdk::written_operands(method, *kind), elsewhere: false }
                    }
                    Op::Call { method, .. } if levels > 0 => self
                        .resolve(&method.owner, &method.name, &method.descriptor)
                        .map_or_else(Writes::default, |callee| self.writes(&callee, levels - 1)),
                    _ => Writes { params: op.is_array_store().into(), elsewhere: false },
                };
                // A cache deep in a callee is seldom state that a caller can see.
                writes.elsewhere |= written.elsewhere && (levels == HELPER_LEVELS || op.callee().is_none());
                for (position, operand) in flow.operands(index).iter().enumerate().take(32) {
                    if written.params >> position & 1 != 0 && !operand.is_fresh() {
                        writes.params |= operand.params;
                        let is_static = |source: usize| matches!(code.ops[source], Op::Get { is_static: true, .. });
                        writes.elsewhere |= flow.sources(*operand).any(is_static);
                    }
                }
            }
            writes
        });
        from_code.unwrap_or_else(|| {
            let kind = if method.access.is_static() { CallKind::Static } else { CallKind::Virtual };
            let params = if self.is_jdk(&method.owner) { jdk::written_operands(&method.into(), kind) } else { 0 };
            Writes { params, elsewhere: false }
        })
    }
}

#[derive(Default)]
struct Writes {
    /// One bit for each parameter, with the receiver first.
    params: u32,
    /// Static state.
    elsewhere: bool,
}
