//! Where a method's result and its exceptions may come from, one method deep.

use std::sync::Arc;

use crate::code::{CallKind, Code, MemberRef, Op, opcode};
use crate::signature::element_class;
use crate::{ClassPath, Method, Name};

/// A call, as the JVM links it.
pub struct Callee {
    pub method: Arc<Method>,
    /// The class of the receiver, if a subclass of it may run another method.
    pub receiver: Option<Name>,
}

/// Of a value that a method returns.
pub enum Origin {
    /// A new object, a constant other than null, or `this`.
    Object,
    Call(Callee),
    Unknown,
}

impl ClassPath {
    /// With the lambdas that it makes. `None` without code, or if the class of one is not at hand.
    pub fn callees(&self, method: &Method) -> Option<Vec<Callee>> {
        self.with_code(method, |code| {
            let all = code.ops.iter().flat_map(Op::methods).filter(|(it, _)| !it.owner.starts_with('['));
            all.map(|(it, kind)| self.callee(it, kind)).collect()
        })?
    }

    /// The classes that its own code names, with those of the fields that it uses.
    pub fn classes_in(&self, method: &Method) -> Vec<Name> {
        let named = |op: &Op| [op.class().cloned(), op.field().and_then(|field| element_class(&field.descriptor))];
        self.with_code(method, |code| code.ops.iter().flat_map(named).flatten().collect()).unwrap_or_default()
    }

    /// `None` without code.
    pub fn origins_of_result(&self, method: &Method) -> Option<Vec<Origin>> {
        self.with_code(method, |code| {
            let returns = (0..code.ops.len()).filter(|&at| code.ops[at].is(opcode::ARETURN));
            // Each instruction here takes the value from the top of the stack.
            let (mut takers, mut scanned, mut origins) = (Vec::from_iter(returns), 0, Vec::new());
            while let Some(&taker) = takers.get(scanned) {
                for giver in (0..code.ops.len()).filter(|&at| code.successors(at).any(|next| next == taker)) {
                    match self.origin(method, code, giver) {
                        Ok(origin) => origins.push(origin),
                        Err(earlier) => {
                            takers.extend(Vec::from_iter(earlier.into_iter().filter(|it| !takers.contains(it))))
                        }
                    }
                }
                scanned += 1;
            }
            origins
        })
    }

    /// Or else the instructions that took the value before this one passed it on.
    fn origin(&self, method: &Method, code: &Code, at: usize) -> Result<Origin, Vec<usize>> {
        let is_wide = |ty: &&crate::Type| matches!(&*ty.type_name(), "long" | "double");
        let of_params = method.erased_params.len() + method.erased_params.iter().filter(is_wide).count();
        let first_local = of_params + usize::from(!method.access.is_static());
        Ok(match &code.ops[at] {
            op if op.is_goto() || matches!(op, Op::Cast(_)) => return Err(vec![at]),
            Op::Load { slot: 0, .. } if !method.access.is_static() => Origin::Object,
            Op::Load { slot, .. } if usize::from(*slot) >= first_local => {
                let stores = |at: &usize| matches!(code.ops[*at], Op::Store { slot: other, .. } if other == *slot);
                return Err((0..code.ops.len()).filter(stores).collect());
            }
            Op::Push(_) | Op::NewArray { .. } | Op::Dynamic(_) => Origin::Object,
            Op::Call { method, .. } if &*method.name == "<init>" => Origin::Object,
            Op::Call { method, kind } => self.callee(method, *kind).map_or(Origin::Unknown, Origin::Call),
            _ => Origin::Unknown,
        })
    }

    fn callee(&self, call: &MemberRef, kind: CallKind) -> Option<Callee> {
        let method = self.resolve(&call.owner, &call.name, &call.descriptor)?;
        let is_open = kind == CallKind::Virtual && method.is_virtual() && !method.access.is_final();
        Some(Callee { method, receiver: is_open.then(|| call.owner.clone()) })
    }
}
