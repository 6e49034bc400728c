//! Replays counterexamples as Java in an ordinary JVM. No oracle is reported as broken without that.

use super::Task;
use super::harness::{self, OracleResult, OracleResults};
use crate::judge::outcome;
use crate::run::Context;
use crate::search::GENEROUS_STEP_LIMIT;
use export::judging;
use java::ClassPath;
use jvm::{Observation, Replay};
use model::Counterexample;
use oracles::{Clause, Contract, Example};
use spec::{Java, Typed};

/// An example that is said to break one clause of a task.
pub struct Attempt<'c> {
    pub task: &'c Task<'c>,
    pub clause: usize,
    pub example: &'c Example,
}

/// What an attempt came to.
pub enum Replayed {
    Broken(Proven),
    Holds,
    /// It does not compile, or did not end.
    Unknown,
}

pub struct Proven {
    pub counterexample: Counterexample,
    /// How it is broken, if it is not simply false.
    pub reason: Option<String>,
}

/// An example that no longer compiles has none.
pub fn results(context: &Context, examples: &[(&Task, &Example)]) -> Result<Vec<OracleResults>, jvm::Error> {
    let source =
        |(task, example): &(&Task, &Example)| format!("{}.verdicts();", construction(task, &example.arguments));
    let results = |replay| match replay {
        Replay::Gave(Observation::Value(results)) => OracleResults::new(&results),
        _ => OracleResults::default(),
    };
    Ok(replay(context, examples.iter().map(source).collect())?.into_iter().map(results).collect())
}

pub fn prove(context: &Context, attempts: &[Attempt]) -> Result<Vec<Replayed>, jvm::Error> {
    let path = &*context.api.new;
    let parts: Vec<_> =
        attempts.iter().map(|attempt| judging::parts(path, attempt.contract(), attempt.clause())).collect();
    let sources = attempts.iter().zip(&parts).flat_map(|(attempt, parts)| {
        let verdict =
            format!("{}.verdict({});", construction(attempt.task, &attempt.example.arguments), attempt.clause);
        let [plain, cast] = attempt.example.witnesses.clone();
        [verdict, values_source(path, attempt, parts), plain, cast]
    });
    let replays = replay(context, sources.collect())?;
    let each = attempts.iter().zip(parts).zip(replays.as_chunks().0);
    Ok(each.map(|((attempt, parts), replays)| attempt.replayed(parts, replays)).collect())
}

fn replay(context: &Context, sources: Vec<String>) -> Result<Vec<Replay>, jvm::Error> {
    if sources.is_empty() {
        return Ok(Vec::new());
    }
    let replays = context.judge.with_worker(|judge| judge.replay(&sources, GENEROUS_STEP_LIMIT))?;
    Ok(replays.into_iter().map(|it| it.new).collect())
}

/// Statements, the last of which is to return something of the harness.
pub fn construction(task: &Task, arguments: &str) -> String {
    format!("{arguments} return new {}(manticArguments)", harness::class_name(task))
}

fn values_source(path: &ClassPath, attempt: &Attempt, parts: &[(String, Typed)]) -> String {
    let variables = judging::variables(path, attempt.contract());
    let mut java = Java::new(path, &variables);
    let lambdas = Vec::from_iter(parts.iter().map(|(_, part)| format!("() -> {}", java.expression(part)))).join(", ");
    let before = java.take_statements_before().join(" ");
    let method = format!("String explained() throws Throwable {{ {before} return values({lambdas}); }}");
    format!("{} {{ {method} }}.explained();", construction(attempt.task, &attempt.example.arguments))
}

impl Attempt<'_> {
    fn contract(&self) -> &Contract {
        self.task.contract.as_ref().expect("it has a clause")
    }

    fn clause(&self) -> &Clause {
        &self.task.clauses[self.clause].1
    }

    fn replayed(&self, parts: Vec<(String, Typed)>, [verdict, values, plain, cast]: &[Replay; 4]) -> Replayed {
        let reason = match verdict {
            Replay::Unsteady => Some("it fails on some runs of this call".to_owned()),
            Replay::Gave(Observation::Value(text)) => {
                let (results, thrown) = text.split_at(2);
                let results = OracleResults::new(results);
                // A delta says of a postcondition that the call returns where it did not, or the reverse.
                let must_return = self.task.witness(self.clause).is_some() && self.clause().demand.is_only_on_return();
                match results.of(0) {
                    OracleResult::False => None,
                    OracleResult::Undefined => Some(format!("the formula itself throws {thrown}")),
                    _ if must_return && results.has_thrown() => Some("the call throws".into()),
                    OracleResult::Held | OracleResult::Silent => return Replayed::Holds,
                }
            }
            _ => return Replayed::Unknown,
        };
        let is_plain_right = plain == cast || matches!(cast, Replay::DoesNotCompile(_));
        let gives = match if is_plain_right { plain } else { cast } {
            Replay::Gave(observation) => outcome(observation, false).to_string(),
            // Its text holds an identity hash, or it depends on chance.
            Replay::Unsteady => crate::input::View::RETURNED.into(),
            Replay::DoesNotCompile(_) | Replay::Lost => return Replayed::Unknown,
        };
        let java = self.example.witnesses[usize::from(!is_plain_right)].clone();
        let short = if is_plain_right { self.example.short.clone() } else { java.clone() };
        let lines = if let Replay::Gave(Observation::Value(lines)) = values { lines.as_str() } else { "" };
        let values = parts.into_iter().zip(lines.split('\n')).filter(|(_, value)| !value.is_empty());
        let values = values.map(|((part, _), value)| (part, value.to_owned())).collect();
        Replayed::Broken(Proven { counterexample: Counterexample { java, short, gives, values }, reason })
    }
}
