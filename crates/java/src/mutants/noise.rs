//! Code whose mutants tell a programmer nothing: what the compiler wrote, logging, and the counters of loops.

use crate::class_file::ClassFile;
use crate::code::{Code, Op, opcode};
use crate::{Class, Method, MethodRef, jdk};

/// Each names the instructions to leave alone.
const FILTERS: [fn(&Code) -> Vec<usize>; 7] =
    [assertions, string_switches, for_each_loops, loop_counters, closed_resources, compiler_calls, logging];

pub(crate) fn is_generated(class: &Class, method: &Method, code: &Code) -> bool {
    let extends = |name| class.superclass.as_ref().is_some_and(|it| it.is_class(name));
    let is_of_enum = extends("java.lang.Enum") && method.access.is_static() && {
        &*method.name == "values" || (&*method.name == "valueOf" && code.ops.iter().any(|op| calls(op, "valueOf")))
    };
    let is_of_record = extends("java.lang.Record") && {
        let is_derived = |op: &Op| matches!(op, Op::Dynamic(site) if site.bootstrap.owner.ends_with("ObjectMethods"));
        code.ops.iter().any(is_derived) || code.returned_field().is_some_and(|field| field.name == method.name)
    };
    let is_synthetic = method.access.is_synthetic() && !method.name.starts_with("lambda$");
    is_of_enum || is_of_record || is_synthetic || method.access.is_bridge() || class.access.is_synthetic()
}

/// The static initialiser, and the private methods that nothing else calls. They run only once for each loader.
pub(super) fn only_initialising(file: &ClassFile) -> Vec<MethodRef> {
    let methods = || file.methods().filter_map(|(method, code)| Some((method, code?)));
    let mut found: Vec<MethodRef> =
        methods().filter(|(it, _)| it.is_static_initialiser()).map(|(it, _)| (&**it).into()).collect();
    let mut scanned = 0;
    while let Some(caller) = found.get(scanned).cloned() {
        scanned += 1;
        let callees = file.code(&caller.name, &caller.descriptor).into_iter().flat_map(|code| &code.ops);
        for callee in callees.filter_map(Op::callee).filter(|callee| callee.owner == file.class.name) {
            let is_private =
                file.class.method(&callee.name, &callee.descriptor).is_some_and(|it| it.access.is_private());
            let uses_it = |code: &Code| code.ops.iter().flat_map(Op::methods).any(|(it, _)| it == callee);
            let has_other_user = || methods().any(|(it, code)| uses_it(code) && !found.contains(&(&**it).into()));
            if is_private && !found.contains(callee) && !has_other_user() {
                found.push((**callee).clone());
            }
        }
    }
    found
}

/// For each instruction, whether it is to be left alone.
pub(super) fn instructions(code: &Code) -> Vec<bool> {
    filtered(code, &FILTERS)
}

/// For each instruction, whether it belongs to a test that the compiler wrote and that may always go one way.
pub(crate) fn compilers_branches(code: &Code) -> Vec<bool> {
    let constant_tests = |code: &Code| (1..code.ops.len()).filter(|&at| code.never_jumps(at)).collect();
    filtered(code, &[assertions, string_switches, closed_resources, constant_tests])
}

fn filtered(code: &Code, filters: &[fn(&Code) -> Vec<usize>]) -> Vec<bool> {
    let mut is_noise = vec![false; code.ops.len()];
    filters.iter().flat_map(|filter| filter(code)).for_each(|at| is_noise[at] = true);
    is_noise
}

/// For each instruction, whether it lies in the copy of a `finally` block that runs after an exception.
pub(super) fn finally_handlers(code: &Code) -> Vec<bool> {
    let mut is_inside = vec![false; code.ops.len()];
    let mut pending: Vec<_> = code.handlers.iter().filter(|it| it.catches.is_none()).map(|it| it.target).collect();
    let is_normal = code.normal_paths();
    while let Some(at) = pending.pop() {
        if !is_normal[at] && !std::mem::replace(&mut is_inside[at], true) {
            pending.extend(code.successors(at));
        }
    }
    is_inside
}

fn calls(op: &Op, name: &str) -> bool {
    op.callee().is_some_and(|callee| &*callee.name == name)
}

/// What `found` names for the instructions from each one on.
fn scan<I: IntoIterator<Item = usize>>(code: &Code, found: impl Fn(usize, &[Op]) -> Option<I>) -> Vec<usize> {
    (0..code.ops.len()).filter_map(|at| found(at, &code.ops[at..])).flatten().collect()
}

fn assertions(code: &Code) -> Vec<usize> {
    scan(code, |at, ops| match ops {
        [Op::Get { field, .. }, Op::Jump { target, .. }, ..] if &*field.name == "$assertionsDisabled" => {
            // At the end of a loop, the jump leads back to its start.
            let throw = ops.iter().position(|op| op.is(opcode::ATHROW))?;
            Some(at..if *target > at { *target.min(&(at + throw)) } else { at + throw })
        }
        _ => None,
    })
}

/// A switch on the hash code, and then `equals` for each case.
fn string_switches(code: &Code) -> Vec<usize> {
    let tests_case = |at: usize| match &code.ops[at..] {
        [Op::Load { .. }, Op::Push(_), equals, Op::Jump { target, .. }, ..] if calls(equals, "equals") => Some(*target),
        _ => None,
    };
    scan(code, |_, ops| {
        let [hash, Op::Switch(switch), ..] = ops else { return None };
        // Cases with one hash code are tested in turn.
        let in_turn = |&(_, first): &(i32, usize)| {
            let next = move |&at: &usize| tests_case(at).filter(|&next| next > at && next != switch.default);
            std::iter::successors(Some(first), next).filter(|&at| tests_case(at).is_some()).map(|at| at + 3)
        };
        calls(hash, "hashCode").then(|| switch.cases.iter().flat_map(in_turn).collect::<Vec<_>>())
    })
}

fn for_each_loops(code: &Code) -> Vec<usize> {
    use Op::{Jump, Load, Plain, Push, Store};
    scan(code, |at, ops| match ops {
        [iterator, Store { .. }, Load { .. }, has_next, Jump { .. }, Load { .. }, next, ..]
            if calls(iterator, "iterator") && calls(has_next, "hasNext") && calls(next, "next") =>
        {
            Some([at + 4])
        }
        [
            Store { slot: array, .. },
            Load { slot: measured, .. },
            Plain(opcode::ARRAYLENGTH),
            Store { .. },
            Push(_),
            Store { .. },
            Load { .. },
            Load { .. },
            Jump { .. },
            Load { slot: read, .. },
            ..,
        ] if array == measured && array == read && code.line_of(at) == code.line_of(at + 9) => Some([at + 8]),
        _ => None,
    })
}

/// A counter that runs the other way only makes the loop endless, or leaves the array.
fn loop_counters(code: &Code) -> Vec<usize> {
    scan(code, |at, ops| match ops {
        [Op::Increment { slot, .. }, Op::Jump { opcode: opcode::GOTO, target }, ..] if *target < at => {
            let mut condition = code.ops[*target..at].iter().take_while(|op| op.targets().next().is_none());
            condition.any(|op| op.slot() == Some(*slot)).then_some([at])
        }
        _ => None,
    })
}

/// In `try`-with-resources: each `close`, the null checks before it, and `addSuppressed`.
fn closed_resources(code: &Code) -> Vec<usize> {
    let resource = |ops: &[Op]| match ops {
        [Op::Load { slot, .. }, close, _, Op::Store { .. }, _, _, add, ..]
            if calls(close, "close") && calls(add, "addSuppressed") =>
        {
            Some(*slot)
        }
        _ => None,
    };
    let resources: Vec<_> = code.ops.windows(7).filter_map(resource).collect();
    scan(code, |at, ops| match ops {
        [Op::Load { slot, .. }, close, ..] if resources.contains(slot) && calls(close, "close") => {
            let is_null_check =
                |pair: &&[Op]| matches!(pair, [Op::Load { .. }, Op::Jump { opcode: opcode::IFNULL, .. }]);
            let checks = code.ops[..at].rchunks(2).take(2).take_while(is_null_check).count();
            Some(at - 2 * checks..at + if resource(ops).is_some() { 7 } else { 2 })
        }
        _ => None,
    })
}

/// Such as `$closeResource`. Also `finalize`, which only the JVM has a reason to call.
fn compiler_calls(code: &Code) -> Vec<usize> {
    let is_compilers = |callee: &MethodRef| callee.name.starts_with('$') || &*callee.name == "finalize";
    scan(code, |at, ops| is_compilers(ops[0].callee()?).then_some([at]))
}

/// The whole line, since its arguments and its guard serve only the log.
fn logging(code: &Code) -> Vec<usize> {
    let logs = |op: &Op| op.callee().is_some_and(|it| jdk::is_logger(&it.owner));
    let lines: Vec<_> =
        (0..code.ops.len()).filter(|&at| logs(&code.ops[at])).filter_map(|at| code.line_of(at)).collect();
    scan(code, |at, ops| (logs(&ops[0]) || lines.contains(&code.line_of(at)?)).then_some([at]))
}
