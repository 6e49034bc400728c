//! Writes the oracles of each member as a subclass of `ManticCall`, and has them compiled.
//!
//! Each way that an oracle can turn out is a branch of its own. So the search, which keeps the inputs that take a new
//! branch and solves the comparisons on the way, is drawn into guards and keeps what breaks a claim.

use super::Task;
use crate::Api;
use crate::run::Options;
use export::judging;
use export::quoted;
use java::ClassPath;
use jvm::{Generated, Recording, Symbol};
use oracles::Contract;
use spec::Java;

const FILE: &str = "ManticOracles.java";
const SUPPORT: [(&str, &str); 3] = [
    ("Formulas.java", spec::JAVA_SUPPORT),
    ("OracleJudge.java", judging::JUDGE),
    ("ManticCall.java", include_str!("ManticCall.java")),
];

#[derive(Clone, Copy, PartialEq)]
pub enum OracleResult {
    /// It does not speak of that call.
    Silent,
    Held,
    False,
    Undefined,
}

/// What `ManticCall` says of one call: a letter for each oracle, and one for how it ended. None if it was not observed.
#[derive(Clone, Default, PartialEq)]
pub struct OracleResults(Vec<u8>);

impl OracleResult {
    pub fn is_broken(self) -> bool {
        matches!(self, OracleResult::False | OracleResult::Undefined)
    }
}

impl OracleResults {
    pub fn new(text: &str) -> OracleResults {
        OracleResults(text.into())
    }

    /// The results are recorded as the last term after the call.
    pub fn read(recording: Recording) -> OracleResults {
        OracleResults::new(&last_text(recording).unwrap_or_default())
    }

    /// From calls of one input that each had a single oracle.
    pub fn joined<'l>(each: impl Iterator<Item = &'l OracleResults> + Clone) -> OracleResults {
        let ending = each.clone().find_map(|results| results.0.last().copied());
        OracleResults(each.map(|results| results.0.first().copied().unwrap_or(b'-')).chain(ending).collect())
    }

    pub fn of(&self, clause: usize) -> OracleResult {
        match self.0.get(clause) {
            Some(b'h') => OracleResult::Held,
            Some(b'f') => OracleResult::False,
            Some(b'u') => OracleResult::Undefined,
            _ => OracleResult::Silent,
        }
    }

    pub fn has_held(&self) -> bool {
        (0..self.0.len()).any(|at| self.of(at) == OracleResult::Held)
    }

    pub fn breaks_any(&self) -> bool {
        (0..self.0.len()).any(|at| self.of(at).is_broken())
    }

    pub fn has_thrown(&self) -> bool {
        self.0.last() == Some(&b't')
    }

    pub fn has_returned(&self) -> bool {
        self.0.last() == Some(&b'r')
    }
}

/// The last term after the call.
pub fn last_text(recording: Recording) -> Option<String> {
    recording.after.ok()?.pop()??.text().map(String::from_utf16_lossy)
}

/// A clause that javac rejects is taken out of its task, with the reason.
pub fn compile(api: &Api, options: &Options, mut tasks: Vec<&mut Task>) -> Result<Generated, jvm::Error> {
    let path = &*api.new;
    loop {
        let lines: Vec<_> =
            tasks.iter().enumerate().flat_map(|(at, task)| class(path, task).map(move |it| (at, it))).collect();
        let source: String = lines.iter().map(|(_, (line, _))| format!("{line}\n")).collect();
        let rejections = match options.workers.compile(&[&SUPPORT[..], &[(FILE, &source)]].concat(), &path.paths)? {
            Ok(generated) => return Ok(generated),
            Err(rejections) => rejections,
        };
        let mut rejected = Vec::new();
        for rejection in rejections {
            let Some((task, (_, Some(clause)))) = lines.get(rejection.line - 1).filter(|_| rejection.file == FILE)
            else {
                return Err(jvm::Error::Generated(format!("{}: {}", rejection.file, rejection.message)));
            };
            rejected.push((*task, *clause, rejection.message));
        }
        rejected.sort_by_key(|(task, clause, _)| std::cmp::Reverse((*task, *clause)));
        rejected.dedup_by_key(|(task, clause, _)| (*task, *clause));
        for (task, clause, message) in rejected {
            let (oracle, _) = tasks[task].clauses.remove(clause);
            tasks[task].unfit.push((oracle, format!("javac rejects it: {message}")));
        }
    }
}

/// The name must not depend on other tasks, since coverage goes by the names of methods.
pub fn class_name(task: &Task) -> String {
    let oracles = task.topic.oracles().iter().map(|it| (it.kind, &it.exception, it.expr.to_string()));
    format!("ManticOracles{}", oracles::digest(&format!("{}{:?}", task.topic, Vec::from_iter(oracles))))
}

/// The static method that takes the member's arguments, and gives a letter for each oracle.
pub fn entry_point(task: &Task, contract: &Contract) -> Symbol {
    let params = vec!["java.lang.Object".into(); judging::arity(contract)];
    Symbol::Method { owner: class_name(task), name: "call".into(), params }
}

pub fn selector() -> Symbol {
    Symbol::Method { owner: "ManticCall".into(), name: "select".into(), params: vec!["int".into()] }
}

pub fn last_thrown() -> Symbol {
    Symbol::Method { owner: "ManticCall".into(), name: "lastThrown".into(), params: Vec::new() }
}

/// The methods in which the oracles compare.
pub fn focus(task: &Task) -> impl Iterator<Item = String> {
    let class = class_name(task);
    (0..task.clauses.len()).flat_map(move |at| [format!("{class}.prepare{at}()V"), format!("{class}.judge{at}()C")])
}

/// Its lines, each with the clause that it belongs to.
fn class(path: &ClassPath, task: &Task) -> impl Iterator<Item = (String, Option<usize>)> + use<> {
    let Some(contract) = task.contract.as_ref().filter(|_| !task.clauses.is_empty()) else {
        return Vec::new().into_iter();
    };
    let (name, count) = (class_name(task), task.clauses.len());
    let member = contract.method.as_ref().map_or("null".into(), |it| {
        format!("member({}, {}, {})", quoted(&it.owner), quoted(&it.name), quoted(&it.descriptor))
    });
    let listed =
        |prefix: &str| Vec::from_iter((0..judging::arity(contract)).map(|at| format!("{prefix}a{at}"))).join(", ");
    let head = [
        format!("class {name} extends ManticCall {{ static final java.lang.reflect.Executable MEMBER = {member};"),
        format!("{name}(Object[] arguments) {{ super(MEMBER, {count}, arguments); }}"),
        format!("public static String call({}) throws Throwable {{", listed("Object ")),
        format!("return new {name}(new Object[] {{{}}}).verdicts(); }}", listed("")),
        judging::dispatch(count),
    ];
    let variables = judging::variables(path, contract);
    let mut java = Java::new(path, &variables);
    let clauses =
        task.clauses.iter().enumerate().map(|(at, (_, clause))| (judging::methods(&mut java, at, clause), Some(at)));
    let lines = head.into_iter().map(|line| (line, None)).chain(clauses).chain([("}".into(), None)]);
    Vec::from_iter(lines).into_iter()
}
