//! What holds across calls, and what a call leaves alone. No family of formulas would come to these, so they are
//! proposed from signatures and then tried on calls.

mod candidates;

use crate::formulas::terms;
use crate::input::extremes;
use crate::input::{Generator, OpId, Scenario};
use crate::recorded::{Call, Columns};
use crate::search::Runner;
use crate::thinning::thinned;
use model::{Kind, Oracle, Source};
use oracles::Contract;
use spec::{BinaryOp, Expr, Program, Record};

const MOST_OF_CORPUS: usize = 600;
const FRESH: usize = 500;
const VARIED: usize = 500;
const EXTREME: usize = 300;

/// A law that fewer calls bear out may hold by chance.
const FEWEST_CALLS: usize = 20;

/// At most `most` laws that the `known` oracles do not state. `corpus` has the inputs that ran new code.
pub fn of_member(
    (generator, runner): (&mut Generator, &mut Runner),
    (contract, ops): (&Contract, &[OpId]),
    corpus: &[Scenario],
    known: &[Oracle],
    (most, seed): (usize, u64),
) -> Result<Vec<Oracle>, jvm::Error> {
    let names = Vec::from_iter(contract.site.params.iter().map(|(name, _)| name.clone()));
    let usual = terms::of_member(generator.catalog, ops, &names, &[]);
    let laws = candidates::of(&generator.catalog.api.new, contract, &usual, known);
    if laws.is_empty() || corpus.is_empty() || most == 0 || runner.is_out_of_time() {
        return Ok(Vec::new());
    }
    let wanted = Vec::from_iter(laws.iter().flat_map(|law| law.wordings.iter().chain(&law.shows)).cloned());
    let columns = Columns::new(terms::of_member(generator.catalog, ops, &names, &wanted));
    let bound = |law: &candidates::Law| {
        let oracles = law.wordings.iter().map(|expr| Oracle::new(Kind::Post, expr.clone(), None, Source::Execution));
        let rules = Vec::from_iter(oracles.filter_map(|oracle| Some((columns.rule(&oracle)?, oracle))));
        Some((rules, law.shows.as_ref().map_or(Some(None), |it| columns.program(it).map(Some))?))
    };
    let bound = Vec::from_iter(laws.iter().filter_map(bound));

    let mut inputs = Vec::from_iter(thinned(corpus, MOST_OF_CORPUS).map(Scenario::bare));
    inputs.extend(generator.tested_inputs().into_iter().flatten());
    inputs.extend((0..FRESH).map(|_| generator.fresh()));
    inputs.extend(corpus.iter().cycle().take(VARIED).map(|parent| generator.mutate(parent, &[])));
    inputs.extend(extremes::variations(corpus, EXTREME, seed));
    let calls = columns.calls(runner, generator.catalog, &inputs)?;
    let calls = Vec::from_iter(calls.iter().flatten().filter(|call| call.thrown().is_empty()));
    let borne_out = bound.into_iter().filter(|(_, shows)| shows.as_ref().is_none_or(|it| is_shown(it, &calls)));
    let holding = borne_out.filter_map(|(rules, _)| {
        rules.into_iter().find(|(rule, _)| {
            calls.iter().all(|call| rule.holds(call))
                && calls.iter().filter(|call| rule.speaks_of(call)).count() >= FEWEST_CALLS
        })
    });
    Ok(holding.map(|(_, oracle)| oracle).take(most).collect())
}

/// What a postcondition gives the value of on every call.
pub fn defined_by(oracle: &Oracle) -> Option<&Expr> {
    match &oracle.expr {
        _ if oracle.kind != Kind::Post => None,
        Expr::Binary(BinaryOp::Eq, left, _) => match &**left {
            Expr::StaticCall(_, name, args) if &**name == "compare" => args.first(),
            left => Some(left),
        },
        Expr::Call(left, name, args) if &**name == "equals" => {
            if matches!(**left, Expr::Literal(_)) {
                args.first()
            } else {
                Some(left)
            }
        }
        Expr::StaticCall(_, _, args) | Expr::Near(args) => args.first(),
        Expr::Unary(_, flag) => Some(flag),
        Expr::Binary(..) => None,
        flag => Some(flag),
    }
}

/// Whether a term was seen with two values, or a condition was seen to be true.
fn is_shown(program: &Program, calls: &[&Call]) -> bool {
    let mut values = calls.iter().map(|call| program.value(*call));
    let Some(first) = values.next() else { return false };
    first.truth() == Some(true) || values.any(|other| !crate::formulas::look_alike(&first, &other))
}
