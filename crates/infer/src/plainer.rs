//! Restates a claim as plainly as its guard allows: `result == 0` for `result == n - 1` under `n == 1`.

use crate::candidate::Candidate;
use crate::claims::Claim;
use crate::conditions::Conditions;
use crate::table::Table;
use crate::vocabulary::{Vocabulary, as_number};
use spec::{Expr, Literal};

/// The candidate with the cheapest value that says as much under its guard, if that is not the one it has.
pub fn restated(
    candidate: &Candidate,
    table: &Table,
    vocabulary: &Vocabulary,
    conditions: &Conditions,
) -> Option<Candidate> {
    let cost = |claim: &Claim| vocabulary.cost(&claim.expr, table);
    let mut claims = variants(candidate, table, vocabulary)?;
    claims.retain(|claim| cost(claim) < cost(&candidate.claim));
    claims.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    let (passed, holder) = (&candidate.standing.passed, candidate.delta.holder());
    let holds = |claim: &Claim| {
        let program = table.bind(&claim.expr);
        program.is_some_and(|program| passed.iter().all(|row| program.truth(&table.row(holder, row)) == Some(true)))
    };
    let plainer = claims.into_iter().filter(holds).find_map(|claim| {
        let plainer = candidate.with_claim(claim, table, vocabulary, conditions)?;
        candidate.standing.explained.is_within(&plainer.standing.explained).then_some(plainer)
    })?;
    Some(restated(&plainer, table, vocabulary, conditions).unwrap_or(plainer))
}

/// Claims that give the same outcome as a constant, as an input, or as the old value with one step left out.
fn variants(candidate: &Candidate, table: &Table, vocabulary: &Vocabulary) -> Option<Vec<Claim>> {
    let definition = candidate.claim.definition.as_ref()?;
    let call = table.row(candidate.delta.holder(), candidate.standing.explained.iter().next()?);
    let constant = Literal::of(&table.bind(&definition.outcome)?.value(&call))?;
    let Some(constant) = as_number(&constant) else {
        let is_nan = [Literal::double(f64::NAN), Literal::float(f32::NAN)].contains(&constant);
        let claim = candidate.claim.redefined("Double.isNaN($0)", Expr::Literal(constant))?;
        return is_nan.then(|| vec![Claim { definition: None, ..claim }]);
    };
    let own_term = candidate.claim.topic;
    let inputs = vocabulary.inputs.iter().filter(|input| input.is_magnitude() && Some(input.term) != own_term);
    let inputs: Vec<_> = inputs.map(|input| input.expr.clone().old()).collect();
    let mut values = vec![Expr::Literal(constant), definition.value.clone()];
    values.extend(shortened(&definition.value, &inputs));
    let claims = values.into_iter().flat_map(|value| {
        [definition.template, "$0 == $1"].map(|template| candidate.claim.redefined(template, value.clone()))
    });
    Some(claims.flatten().collect())
}

/// `value` with one part replaced by an operand of that part, or by an input.
fn shortened(value: &Expr, inputs: &[Expr]) -> Vec<Expr> {
    let mut shorter = inputs.to_vec();
    if matches!(value, Expr::Binary(..) | Expr::Unary(..) | Expr::Cast(..) | Expr::StaticCall(..)) {
        for child in value.children() {
            shorter.push(child.clone());
            let with = |new: Expr| value.map_children(|it| if it == child { new.clone() } else { it.clone() });
            shorter.extend(shortened(child, inputs).into_iter().map(with));
        }
    }
    shorter
}
