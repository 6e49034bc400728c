//! Faults to plant in changed code. Inputs that notice none of a line's faults could not have noticed its change.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::excused::Excused;
use super::program::MethodId;
use super::{Changes, Need, Side};
use crate::code::{Code, Literal, Op, opcode};
use crate::signature::{class_in, return_descriptor};
use crate::{Constant, MethodRef, Name, Primitive, jdk, mutants};

/// How many calls away the other version may have moved a constant or a command.
const LEVELS_OF_MOVE: usize = 2;

#[derive(Clone, Debug)]
pub struct Fault {
    pub method: MethodRef,
    pub instruction: usize,
    pub kind: FaultKind,
}

/// In the order of `MutatedClass.java`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// The value that the instruction gives is a little more, or a little less.
    More,
    Less,
    /// The jump is always taken, or never.
    Always,
    Never,
    /// The call is not made.
    Skip,
    /// Another operator stands in its place, such as `-` for `+`.
    Swap,
}

/// Something that the inputs must show of changed code.
#[derive(Clone, Debug)]
pub struct Demand {
    pub kind: DemandKind,
    /// The changed block that it starts in.
    pub mark: u32,
    pub instruction: usize,
    pub line: Option<u32>,
    /// By their index among those of the class.
    pub faults: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DemandKind {
    /// Some fault in the line is noticed.
    Line,
    /// A near miss is noticed of this constant, which the other version lacks.
    Constant(String),
    /// It is noticed when this call, which the other version lacks, is left out.
    Command(Name),
    /// Another operator is noticed in place of this one. It is not if an operand is always 0.
    Operator,
    /// The condition is both true and false.
    Branch,
}

/// Those of one class in one version.
#[derive(Debug, Default)]
pub struct Faults {
    pub faults: Vec<Fault>,
    pub demands: Vec<Demand>,
}

/// What tells a constant or a command that came or went from one that only moved.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Token {
    Literal(Literal),
    Member(Name),
}

impl Token {
    fn of(op: &Op) -> Option<Token> {
        match op {
            Op::Push(literal) => Some(Token::Literal(literal.clone())),
            Op::Get { field: member, .. } | Op::Call { method: member, .. } => Some(Token::Member(member.name.clone())),
            _ => None,
        }
    }
}

impl Changes {
    pub fn faults(&self, side: Side, class: &Name) -> Arc<Faults> {
        self.faults[side as usize].get_or_make(class, || {
            let program = &self.version(side).program;
            let mut found = Faults::default();
            for id in program.class_id(class).into_iter().flat_map(|class| program.methods_of(class)) {
                let is_marked = !self.version(side).comparison.methods[id].marks.is_empty();
                if let Some(code) = program.code(id).filter(|_| is_marked) {
                    let excused = Excused::of(program.method(id), code);
                    Planter { changes: self, side, id, code, excused, found: &mut found }.plant();
                }
            }
            Arc::new(found)
        })
    }

    /// What the other version has in place of a method: its counterpart with the changed methods that this calls, or
    /// else all that changed.
    fn tokens_in_place_of(&self, side: Side, id: MethodId) -> Arc<FxHashSet<Token>> {
        let other = self.version(side.other());
        let is_changed = |id: &MethodId| other.comparison.methods[*id].is_changed;
        let ops = |id| other.program.code(id).into_iter().flat_map(|code| &code.ops);
        let tokens =
            |methods: Vec<MethodId>| Arc::new(methods.into_iter().flat_map(ops).filter_map(Token::of).collect());
        let Some((_, counterpart)) = self.counterpart(side, id) else {
            let all = || tokens(other.program.methods().filter(is_changed).collect());
            return self.changed_tokens[side.other() as usize].get_or_init(all).clone();
        };
        let mut methods = vec![counterpart];
        for _ in 0..LEVELS_OF_MOVE {
            let callees = methods.iter().flat_map(|&id| ops(id)).flat_map(Op::methods);
            let callees: Vec<_> =
                callees.filter_map(|(it, _)| other.program.callee(it)?.id).filter(is_changed).collect();
            methods.extend(callees);
            methods.sort_unstable();
            methods.dedup();
        }
        tokens(methods)
    }
}

struct Planter<'p> {
    changes: &'p Changes,
    side: Side,
    id: MethodId,
    code: &'p Code,
    excused: Excused,
    found: &'p mut Faults,
}

impl Planter<'_> {
    fn plant(&mut self) {
        let (code, changed) = (self.code, self.changed());
        let elsewhere = self.changes.tokens_in_place_of(self.side, self.id);
        let is_noise = mutants::compilers_branches(code);
        let is_one_line = |a: &(usize, u32), b: &(usize, u32)| {
            code.line_of(a.0) == code.line_of(b.0) && self.edit(a.1) == self.edit(b.1)
        };
        let mut lines: Vec<_> = changed.chunk_by(is_one_line).collect();
        // A variable's first value, or a buffer, is often overwritten unread. Beside other edits, the lines that use it speak for it.
        let only_declares = |line: &[(usize, u32)]| {
            let statement = &code.ops[self.excused.statement(line[0].0)];
            line.len() <= statement.len()
                && matches!(
                    statement,
                    [Op::Push(_), Op::Store { .. }] | [Op::Push(_), Op::NewArray { .. }, Op::Store { .. }]
                )
        };
        if !lines.iter().all(|line| only_declares(line)) {
            lines.retain(|line| !only_declares(line));
        }
        lines.retain(|line| !self.is_misaligned(line));
        for line in lines {
            let mut faults: Vec<_> = line.iter().flat_map(|&(at, _)| self.faults_at(at)).collect();
            if line.iter().all(|&(at, _)| self.kinds_at(at).is_empty() || is_jdk_constant(&code.ops[at])) {
                // As where one object is passed in place of another: what is done with it must matter.
                let around: Vec<_> = line.iter().flat_map(|&(at, _)| self.excused.statement(at)).collect();
                faults = around.into_iter().flat_map(|at| self.faults_at(at)).collect();
            }
            self.demand(DemandKind::Line, line[0], faults);
        }
        let mut branches = FxHashSet::default();
        for (at, mark) in changed {
            let is_moved = Token::of(&code.ops[at]).is_some_and(|it| elsewhere.contains(&it));
            if let Some(kind) = self.demand_of_its_own(at).filter(|_| !is_moved) {
                let faults = self.faults_at(at);
                self.demand(kind, (at, mark), faults);
            }
            if matches!(code.ops[at], Op::Plain(it) if opcode::ARITHMETIC.contains(&it)) {
                let swap = self.planted(at, &[FaultKind::Swap]);
                self.demand(DemandKind::Operator, (at, mark), swap);
            }
            let rest = at..self.excused.statement(at).end;
            let jump = rest.into_iter().find(|&at| code.ops[at].targets().next().is_some());
            if let Some(jump) = jump.filter(|&it| !is_noise[it] && self.can_go_both_ways(it) && branches.insert(it)) {
                let faults = self.faults_at(jump);
                self.demand(DemandKind::Branch, (jump, mark), faults);
            }
        }
    }

    /// Not if one way leads to code that need not run.
    fn can_go_both_ways(&self, jump: usize) -> bool {
        let marks = self.changes.version(self.side).comparison.methods[self.id].marks.clone();
        let needless: Vec<_> =
            marks.map(|id| &self.changes.marks[id as usize]).filter(|it| it.need == Need::Nothing).collect();
        let is_needless = |next: usize| {
            let rest = &self.code.ops[next..self.excused.statement(next).end];
            // A log that is written on one way may stand before the code that both ways share.
            let only_logs = self.excused.is_logging(next) && self.code.ops[jump].targets().eq([next + rest.len()]);
            let throws = rest.last().is_some_and(|op| op.is(opcode::ATHROW));
            only_logs || (throws && needless.iter().any(|mark| mark.instruction as usize == next))
        };
        self.code.ops[jump].is_conditional() && !self.code.successors(jump).any(is_needless)
    }

    /// A diff may pair the start of a statement with that of a new one before it, and leave the real one's unpaired.
    fn is_misaligned(&self, line: &[(usize, u32)]) -> bool {
        let statement = self.excused.statement(line[0].0);
        let is_partly_changed = line.len() < statement.len() && line.iter().all(|(at, _)| statement.contains(at));
        let counterpart = self.changes.counterpart(self.side, self.id).filter(|_| is_partly_changed);
        let Some(other) = counterpart.and_then(|(side, id)| self.changes.version(side).program.code(id)) else {
            return false;
        };
        let texts = |ops: &[Op]| Vec::from_iter(ops.iter().map(|op| format!("{op:?}")));
        let (wanted, mut all) =
            (texts(&self.code.ops[statement]), [texts(&self.code.ops), texts(&other.ops)].into_iter());
        // As often in both, or else it may be this one that was edited into the likeness of another.
        let mut count = || all.next().map(|ops| ops.windows(wanted.len()).filter(|it| *it == wanted).count());
        count() == count()
    }

    fn edit(&self, mark: u32) -> u32 {
        self.changes.marks[mark as usize].edit
    }

    /// The changed instructions that must matter, each with its mark. What is thrown is compared as it is.
    fn changed(&self) -> Vec<(usize, u32)> {
        let status = &self.changes.version(self.side).comparison.methods[self.id];
        let marks = &self.changes.marks[status.marks.start as usize..status.marks.end as usize];
        let with_mark = |&at: &usize| {
            let nth = marks.partition_point(|mark| mark.instruction as usize <= at).checked_sub(1)?;
            (marks[nth].need == Need::Return && !self.excused.has(at) && !self.fills_own_field(at))
                .then_some((at, status.marks.start + nth as u32))
        };
        status.instructions.iter().filter_map(with_mark).collect()
    }

    /// A constructor gives its first value to a field that the other version lacks. Whatever reads that field is
    /// changed code too, and is compared on the objects that are built so.
    fn fills_own_field(&self, at: usize) -> bool {
        let other = &self.changes.version(self.side.other()).program;
        let Op::Put { field, is_static: false } = &self.code.ops[self.excused.statement(at).end - 1] else {
            return false;
        };
        let lacks_it = |class| other.class(class).fields.iter().all(|it| it.name != field.name);
        self.changes.version(self.side).program.method(self.id).is_constructor()
            && other.class_id(&field.owner).is_some_and(lacks_it)
    }

    fn demand(&mut self, kind: DemandKind, (instruction, mark): (usize, u32), mut faults: Vec<usize>) {
        faults.sort_unstable();
        faults.dedup();
        if !faults.is_empty() {
            self.found.demands.push(Demand { kind, mark, instruction, line: self.code.line_of(instruction), faults });
        }
    }

    /// A line's other faults say nothing of a limit that no input comes near, or of a `close` that leaves no trace.
    fn demand_of_its_own(&self, at: usize) -> Option<DemandKind> {
        let program = &self.changes.version(self.side).program;
        let text = match &self.code.ops[at] {
            Op::Push(Literal(constant)) if is_no_limit(constant) => return None,
            Op::Push(Literal(Constant::Int(value))) if value.unsigned_abs() > 1 => value.to_string(),
            Op::Push(Literal(Constant::Long(value))) if value.unsigned_abs() > 1 => value.to_string(),
            Op::Push(Literal(Constant::Float(value))) if ![0.0, 1.0].contains(value) => format!("{value:?}"),
            Op::Push(Literal(Constant::Double(value))) if ![0.0, 1.0].contains(value) => format!("{value:?}"),
            Op::Push(Literal(Constant::String(text))) if !text.is_empty() => {
                format!("{:?}", String::from_utf16_lossy(&text[..text.len().min(40)]))
            }
            Op::Get { field, is_static: true } if class_in(&field.descriptor).as_deref() == Some(&field.owner) => {
                field.name.to_string()
            }
            Op::Call { method, .. } if self.is_command(at) && !jdk::only_checks(method) => {
                let has_code = program.callee(method).and_then(|it| program.code(it.id?)).is_some();
                return (!has_code).then(|| DemandKind::Command(method.name.clone()));
            }
            _ => return None,
        };
        Some(DemandKind::Constant(text))
    }

    /// Whether it is a call that is made only for its effect.
    fn is_command(&self, at: usize) -> bool {
        let is_dropped = || self.code.ops.get(at + 1).is_some_and(|next| opcode::POPS.iter().any(|&it| next.is(it)));
        let callee = self.code.ops[at].callee().filter(|it| &*it.name != "<init>");
        callee.is_some_and(|it| return_descriptor(&it.descriptor) == "V" || is_dropped())
    }

    fn faults_at(&mut self, at: usize) -> Vec<usize> {
        self.planted(at, self.kinds_at(at))
    }

    /// Their indices. They are planted if they are not yet.
    fn planted(&mut self, at: usize, kinds: &[FaultKind]) -> Vec<usize> {
        let method = MethodRef::from(&**self.changes.version(self.side).program.method(self.id));
        let faults = &mut self.found.faults;
        let index = |&kind: &FaultKind| {
            let mut of_method = (0..faults.len()).rev().take_while(|&it| faults[it].method == method);
            of_method.find(|&it| (faults[it].instruction, faults[it].kind) == (at, kind)).unwrap_or_else(|| {
                faults.push(Fault { method: method.clone(), instruction: at, kind });
                faults.len() - 1
            })
        };
        kinds.iter().map(index).collect()
    }

    fn kinds_at(&self, at: usize) -> &'static [FaultKind] {
        let program = &self.changes.version(self.side).program;
        let gives_value = match &self.code.ops[at] {
            _ if self.excused.has(at) => false,
            op if op.is_conditional() => return &[FaultKind::Always, FaultKind::Never],
            // A skipped call moves into a method of its own, which an interface could not have before Java 8.
            _ if self.is_command(at) => {
                let class = program.class(program.owner(self.id));
                return if class.access.is_interface() && class.release < Some(8) { &[] } else { &[FaultKind::Skip] };
            }
            Op::Push(Literal(constant)) => !matches!(constant, Constant::Class(_)),
            Op::Plain(code) => opcode::NUMBER_RESULTS.iter().any(|opcodes| opcodes.contains(code)),
            Op::Load { is_reference, .. } => !is_reference,
            op @ Op::Get { field, .. } => is_jdk_constant(op) || self.can_vary(&field.descriptor),
            Op::Call { method, .. } => self.can_vary(return_descriptor(&method.descriptor)),
            Op::Dynamic(site) => self.can_vary(return_descriptor(&site.descriptor)),
            _ => false,
        };
        if gives_value { &[FaultKind::More, FaultKind::Less] } else { &[] }
    }

    /// Whether `Faults.java` may know another value of the type, and the class can name it.
    fn can_vary(&self, descriptor: &str) -> bool {
        const VARIED: [&str; 13] = [
            "java.lang.CharSequence",
            "java.lang.Comparable",
            "java.lang.Number",
            "java.lang.Object",
            "java.lang.String",
            "java.math.BigDecimal",
            "java.math.BigInteger",
            "java.util.Collection",
            "java.util.List",
            "java.util.Map",
            "java.util.Optional",
            "java.util.Set",
            "java.util.stream.Stream",
        ];
        let Some(class) = class_in(descriptor) else { return descriptor.len() == 1 && descriptor != "V" };
        let program = &self.changes.version(self.side).program;
        let package = |name: &str| name.rsplit_once('.').map(|(package, _)| package.to_owned());
        let is_visible = |id| program.is_accessible(id) || package(&class) == package(&program.method(self.id).owner);
        VARIED.contains(&&*class)
            || Primitive::unboxing(&class).is_some()
            || program.class_id(&class).is_some_and(|id| program.class(id).access.is_enum() && is_visible(id))
    }
}

/// The end of a type's range, which stands for "no limit".
fn is_no_limit(constant: &Constant) -> bool {
    match *constant {
        Constant::Int(value) => value.unsigned_abs() >= i32::MAX.unsigned_abs(),
        Constant::Long(value) => value.unsigned_abs() >= i64::MAX.unsigned_abs(),
        Constant::Float(value) => value.abs() >= f32::MAX,
        Constant::Double(value) => value.abs() >= f64::MAX,
        Constant::String(_) | Constant::Class(_) => false,
    }
}

/// Such as `RoundingMode.UP`, which has neighbours, or `Locale.ROOT`, which has none.
fn is_jdk_constant(op: &Op) -> bool {
    let Op::Get { field, is_static: true } = op else { return false };
    jdk::is_platform(&field.owner) && class_in(&field.descriptor).as_deref() == Some(&field.owner)
}
