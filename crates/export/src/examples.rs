//! A JUnit test for each chosen call, with the oracles that speak of it as its assertions.

use crate::call::{self, Sample, Sampled};
use crate::test_class::{Statement, Test, TestClass, class_for};
use crate::{Omission, naming};
use java::ClassPath;
use model::Demand;
use oracles::{Clause, Contract};
use spec::{BinaryOp, Expr, Java, Typed};

pub fn examples(path: &ClassPath, all: &[Sampled]) -> (Vec<TestClass>, Vec<Omission>) {
    let (mut classes, mut omissions) = (Vec::new(), Vec::new());
    for Sampled { topic, samples, .. } in all {
        let Some(contract) = topic.contract(path) else { continue };
        let clauses = call::clauses(path, &contract, *topic);
        let uses = |at: usize| samples.iter().filter(|sample| sample.oracles.contains(&at)).count();
        for sample in samples {
            let own: Vec<_> = sample.oracles.iter().filter_map(|&at| Some((at, clauses[at].as_ref()?))).collect();
            // The rarest oracle is what sets this call apart.
            let Some((_, rarest)) = own.iter().min_by_key(|(at, _)| uses(*at)) else { continue };
            let class = class_for(&mut classes, topic.class(), "OraclesTest");
            class.tests.push(Test {
                name: class.free_name(&format!("{}_{}", call::stem(*topic), naming::of_oracle(&rarest.oracle))),
                subjects: own.iter().map(|(at, _)| topic.with_oracle(&topic.oracles()[*at])).collect(),
                body: body(path, &contract, sample, &Vec::from_iter(own.iter().map(|(_, clause)| *clause))),
                ..Test::default()
            });
        }
        let unused = topic.oracles().iter().enumerate().filter(|(at, _)| uses(*at) == 0);
        omissions.extend(unused.map(|(_, oracle)| Omission::of_oracle(*topic, oracle, "no call reached it")));
    }
    (classes, omissions)
}

fn body(path: &ClassPath, contract: &Contract, sample: &Sample, clauses: &[&Clause]) -> Vec<Statement> {
    let variables = call::variables(contract, sample.receiver.as_deref());
    let mut java = Java::new(path, &variables);
    let mut assertions = Vec::new();
    for clause in clauses.iter().filter(|clause| matches!(clause.demand, Demand::Holds { .. })) {
        let (expr, typed) = asserted(clause);
        java.declare_old_values(!expr.contains(&may_skip_a_part));
        assertions.push(Statement::Assert {
            condition: java.expression(typed),
            message: format!("{:#}", clause.oracle.expr),
        });
    }
    let before = call::with_old_values(java.take_statements_before());
    let asks_thrown = clauses.iter().any(|it| matches!(it.demand, Demand::Holds { only_on_return: false, .. }));
    let exception = clauses.iter().find_map(|clause| clause.oracle.exception.as_deref()).unwrap_or("Throwable");
    let exception = exception.strip_prefix("java.lang.").filter(|name| !name.contains('.')).unwrap_or(exception);
    let call = sample.call.as_ref().map(|call| match (sample.throws, call::result_type(path, contract)) {
        (true, _) => format!(
            "{}assertThrows({exception}.class, () -> {call});",
            if asks_thrown { "Throwable thrown = " } else { "" }
        ),
        (false, Some(ty)) => format!("{ty} result = {call};"),
        (false, None) => format!("{call};"),
    });
    let nothing_thrown = (asks_thrown && !sample.throws).then(|| "Throwable thrown = null;".to_owned());
    let plain = sample.statements.iter().cloned().chain(before).chain(call).chain(nothing_thrown);
    plain.map(Statement::Plain).chain(assertions).collect()
}

/// A guard that asks only about the arguments is known to hold, so the claim is enough.
fn asserted(clause: &Clause) -> (&Expr, &Typed) {
    let is_outcome = |part: &Expr| matches!(part, Expr::This | Expr::Result | Expr::Throws(_));
    match (&clause.oracle.expr, clause.formula.implication()) {
        (Expr::Binary(_, guard, claim), Some((_, typed))) if !guard.contains(&is_outcome) => (claim, typed),
        (whole, _) => (whole, &clause.formula),
    }
}

fn may_skip_a_part(expr: &Expr) -> bool {
    matches!(expr, Expr::Binary(BinaryOp::Or | BinaryOp::And | BinaryOp::Implies, ..) | Expr::Conditional(..))
}
