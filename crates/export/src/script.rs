//! Joins one call and what is expected of it into an example.

use crate::call;
use crate::expectations::{Expectation, may_skip_a_part};
use java::ClassPath;
use model::{Example, Expects, Step};
use oracles::Contract;
use spec::{Expr, Java, JavaType, UnaryOp, Variables};

/// Without packages. A longer call gets a line of its own.
const LONGEST_INLINED: usize = 64;

/// One call as Java.
pub struct WrittenCall {
    /// They make the receiver and the arguments that need variables.
    pub statements: Vec<String>,
    pub receiver: Option<String>,
    pub args: Vec<String>,
    /// `None` for an object, which is its receiver.
    pub call: Option<String>,
}

pub enum Ending {
    Returns(Vec<Expectation>),
    Throws(String),
}

impl Ending {
    /// How often the expectations name that root of the call.
    pub fn uses(&self, root: &Expr) -> usize {
        fn count(expr: &Expr, root: &Expr) -> usize {
            usize::from(expr == root) + expr.children().into_iter().map(|child| count(child, root)).sum::<usize>()
        }
        let Ending::Returns(expectations) = self else { return 0 };
        expectations.iter().flat_map(Expectation::exprs).map(|expr| count(expr, root)).sum()
    }
}

/// `None` if an expectation fails the type check.
pub fn script(path: &ClassPath, contract: &Contract, written: WrittenCall, ending: &Ending) -> Option<Example> {
    let mut steps = Vec::from_iter(written.statements.iter().map(|statement| Step::plain(statement)));
    let expectations = match ending {
        Ending::Returns(expectations) => expectations,
        Ending::Throws(class) => {
            steps.push(Step { java: written.call?, expects: Expects::Throw(class.clone()) });
            return Some(Example { steps });
        }
    };
    let site = &contract.site;
    let outcome = if site.is_constructor { Expr::This } else { Expr::Result };
    let uses = ending.uses(&outcome);
    // Nothing else may be read before the call is made, and javac must not know a narrower type than the formula.
    let comes_first = expectations.first().is_some_and(|it| {
        matches!(it, Expectation::Value(expr, _) if expr.has(&outcome) && (site.is_constructor || !expr.has(&Expr::This)))
    });
    let is_generic = contract.method.as_ref().is_some_and(|it| matches!(it.returns, Some(JavaType::Var(_))));
    let is_inlined = uses == 1 && comes_first && !is_generic;
    let length = |call: &str| format!("{:#}", Example { steps: vec![Step::plain(call)] }).len();
    let inlined = written.call.clone().filter(|call| is_inlined && length(call) <= LONGEST_INLINED);
    let result = inlined.clone().unwrap_or("result".into());
    let this = written.receiver.unwrap_or_else(|| result.clone());
    let variables = Variables { this, result, params: written.args, ..call::variables(contract, None) };

    let exprs = expectations.iter().flat_map(Expectation::exprs).map(|expr| match expr {
        Expr::Unary(UnaryOp::Not, inner) => inner,
        _ => expr,
    });
    let typed = exprs.map(|expr| Some((expr, spec::check(expr, site, path).ok()?))).collect::<Option<Vec<_>>>()?;
    let mut java = Java::new(path, &variables);
    let mut sources = Vec::new();
    for (expr, typed) in &typed {
        java.declare_old_values(!expr.contains(&may_skip_a_part));
        sources.push(java.expression(typed));
    }
    steps.extend(java.take_statements_before().iter().map(|statement| Step::plain(statement)));
    steps.extend(written.call.filter(|_| inlined.is_none()).map(|call| match call::result_type(path, contract) {
        Some(ty) if uses > 0 => Step::plain(&format!("{ty} result = {call}")),
        _ => Step::plain(&call),
    }));
    let mut sources = sources.into_iter();
    for expectation in expectations {
        let mut next = |expr: &Expr| {
            let source = sources.next()?;
            Some(if matches!(expr, Expr::Unary(UnaryOp::Not, _)) { format!("!({source})") } else { source })
        };
        let (java, value) = match expectation {
            Expectation::Value(expr, value) => (next(expr)?, value.clone()),
            Expectation::Equal(actual, expected) => (next(actual)?, next(expected)?),
            Expectation::True(claim) => (sources.next()?, (!matches!(claim, Expr::Unary(UnaryOp::Not, _))).to_string()),
        };
        steps.push(Step { java, expects: Expects::Value(value) });
    }
    Some(Example { steps })
}
