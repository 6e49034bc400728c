//! What an edit rests on that every run holds fixed, so that no input could show it.

use super::excused::Excused;
use super::{Changes, CodeEdit, Side};
use crate::code::{Code, Literal, Op, opcode};
use crate::flow::{Flow, Maker};
use crate::jdk::{self, Fixed};
use crate::{Constant, Method, MethodRef, Name, Primitive};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BlindSpot {
    pub side: Side,
    pub method: MethodRef,
    pub line: Option<u32>,
    pub kind: Blindness,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Blindness {
    /// Only one version reads it there.
    Reads(Fixed),
    /// Only one version takes a lock there.
    Locks,
    /// Only the old version keeps an object there that is safe for threads.
    KeepsThreadSafe,
    /// Only one version compares strings or boxes with `==` there.
    ComparesIdentity,
    /// The new version passes another number to the method of this name, and nothing else in its method changed. That is
    /// hardly a refactoring, though the two may seldom give different answers, as `HOUR` and `HOUR_OF_DAY` do.
    PassesOtherNumber(Name),
    /// The changed resources that it may load.
    Loads(Vec<String>),
}

impl Changes {
    /// One of each kind.
    pub fn blind_spots(&self, edit: &CodeEdit) -> Vec<BlindSpot> {
        let mut methods: Vec<_> =
            edit.marks.iter().map(|&it| &self.marks[it as usize]).map(|it| (it.side, &it.method)).collect();
        methods.dedup();
        let mut spots = Vec::<BlindSpot>::new();
        for (side, method) in methods {
            let mut of_edit = self.spots_in(side, method);
            of_edit.retain(|(at, _)| self.edit_at(side, method, *at).is_some_and(|it| std::ptr::eq(it, edit)));
            for (_, spot) in of_edit {
                let is_one_sided = matches!(spot.kind, Blindness::Loads(_)) || !self.is_in_class(side.other(), &spot);
                let is_gain = spot.kind == Blindness::KeepsThreadSafe && side == Side::New;
                if is_one_sided && !is_gain && spots.iter().all(|known| known.kind != spot.kind) {
                    spots.push(spot);
                }
            }
        }
        spots
    }

    /// Whether the edit touches a call of a logger.
    pub fn changes_logging(&self, edit: &CodeEdit) -> bool {
        edit.marks.iter().map(|&id| &self.marks[id as usize]).any(|mark| {
            let program = &self.version(mark.side).program;
            let found = program.find_named(&mark.method).and_then(|id| Some((program.method(id), program.code(id)?)));
            let excused = found.map(|(method, code)| Excused::of(method, code));
            excused.is_some_and(|it| self.changed_ops(mark.side, &mark.method).any(|(at, _)| it.is_logging(at)))
        })
    }

    fn edit_at(&self, side: Side, method: &MethodRef, at: usize) -> Option<&CodeEdit> {
        let version = self.version(side);
        let marks = version.comparison.methods[version.program.find_named(method)?].marks.clone();
        let mark = marks.map(|it| &self.marks[it as usize]).rfind(|mark| mark.instruction as usize <= at)?;
        Some(&self.edits[mark.edit as usize])
    }

    /// Whether that version's changed code of the class does the like, as where it has only moved.
    fn is_in_class(&self, side: Side, spot: &BlindSpot) -> bool {
        let program = &self.version(side).program;
        let own = program.find_named(&spot.method).filter(|&id| program.method(id).access.is_public());
        let callees = || own.and_then(|id| program.code(id)).into_iter().flat_map(|it| &it.ops).filter_map(Op::callee);
        // Code moves out of a public method only into an overload, a callee or a new helper.
        let is_related = |method: &crate::Method| {
            own.is_none()
                || !method.access.is_public() && self.version(spot.side).program.find_named(&method.into()).is_none()
                || method.name == spot.method.name
                || callees().any(|callee| callee.name == method.name)
        };
        let methods = program.class_id(&spot.method.owner).into_iter().flat_map(|it| program.methods_of(it));
        let mut methods = methods.filter(|&id| is_related(program.method(id)));
        methods.any(|id| self.spots_in(side, &(&**program.method(id)).into()).iter().any(|it| it.1.kind == spot.kind))
    }

    fn spots_in(&self, side: Side, reference: &MethodRef) -> Vec<(usize, BlindSpot)> {
        let program = &self.version(side).program;
        let changed: Vec<_> = self.changed_ops(side, reference).collect();
        let found = program.find_named(reference).filter(|_| !changed.is_empty());
        let Some((method, code)) = found.and_then(|id| Some((program.method(id), program.code(id)?))) else {
            return Vec::new();
        };
        let excused = Excused::of(method, code);
        // An `==` before `equals` is only a short cut.
        let calls_equals = code.ops.iter().filter_map(Op::callee).any(|it| it.name.starts_with("equals"));
        let is_kept = |at: usize| matches!(code.ops[excused.statement(at).end - 1], Op::Put { .. });
        let kind = |at: usize, op: &Op| match op {
            _ if excused.has(at) => None,
            Op::Push(Literal(Constant::Int(_))) if side == Side::New && self.differs_in_numbers_only(reference) => {
                Some(Blindness::PassesOtherNumber(code.ops.get(at + 1)?.callee()?.name.clone()))
            }
            Op::Plain(opcode::MONITORENTER) => Some(Blindness::Locks),
            Op::Call { method, .. } if makes_thread_safe(&method.owner, &method.name) && is_kept(at) => {
                Some(Blindness::KeepsThreadSafe)
            }
            Op::Jump { .. } if !calls_equals && compares_values(method, code, &excused.flow, at) => {
                Some(Blindness::ComparesIdentity)
            }
            Op::Call { method, .. } if jdk::loads_resource(method) => {
                Some(self.resources_loaded(code, &excused.flow, at)).filter(|it| !it.is_empty()).map(Blindness::Loads)
            }
            _ => jdk::reads_fixed(op.callee().or(op.field())?).map(Blindness::Reads),
        };
        let spot = |at, kind| BlindSpot { side, method: reference.clone(), line: code.line_of(at), kind };
        changed.into_iter().filter_map(|(at, op)| Some((at, spot(at, kind(at, op)?)))).collect()
    }

    fn differs_in_numbers_only(&self, method: &MethodRef) -> bool {
        let code = |side| {
            let program = &self.version(side).program;
            program.code(program.find_named(method)?)
        };
        let is_number = |op: &Op| matches!(op, Op::Push(Literal(Constant::Int(_))));
        let is_alike =
            |(old, new): (&Op, &Op)| (is_number(old) && is_number(new)) || format!("{old:?}") == format!("{new:?}");
        let both = code(Side::Old).zip(code(Side::New));
        both.is_some_and(|(old, new)| old.ops.len() == new.ops.len() && old.ops.iter().zip(&new.ops).all(is_alike))
    }

    /// The changed ones that a call may load: all of them, unless a constant names what it loads.
    fn resources_loaded(&self, code: &Code, flow: &Flow, at: usize) -> Vec<String> {
        let is_service = code.ops[at].callee().is_some_and(|it| it.owner.ends_with("ServiceLoader"));
        let constant = flow.operands(at).iter().find_map(|value| match value.maker {
            Maker::Instruction(maker) => match &code.ops[usize::from(maker)] {
                Op::Push(Literal(Constant::String(name))) => Some(String::from_utf16_lossy(name)),
                _ => None,
            },
            _ => None,
        });
        let may_be = |path: &&String| match &constant {
            _ if is_service => path.starts_with("META-INF/services/"),
            // A bundle is named with dots, and without its locale and its ending.
            Some(name) => {
                let name = name.rsplit("../").next().unwrap_or(name).trim_start_matches("./").trim_start_matches('/');
                path.contains(name) || path.contains(&name.replace('.', "/"))
            }
            None => true,
        };
        self.changed_resources.iter().filter(may_be).cloned().collect()
    }
}

fn makes_thread_safe(class: &str, method: &str) -> bool {
    let kinds = ["Concurrent", "CopyOnWrite", "Blocking", "atomic."];
    let is_concurrent =
        class.strip_prefix("java.util.concurrent.").is_some_and(|it| kinds.iter().any(|kind| it.contains(kind)));
    (is_concurrent && matches!(method, "<init>" | "newKeySet"))
        || (class == "java.util.Collections" && method.starts_with("synchronized"))
}

fn compares_values(method: &Method, code: &Code, flow: &Flow, at: usize) -> bool {
    let is_value = |class: &str| class == "java.lang.String" || Primitive::unboxing(class).is_some();
    let operands = flow.operands(at);
    !operands.is_empty() && operands.iter().all(|value| value.class(method, code).is_some_and(|it| is_value(&it)))
}
