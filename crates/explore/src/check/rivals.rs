//! Formulas that differ from an oracle by one slip. A test pins values, so it guards only as much of its oracle as its
//! call bears on: after one deposit, a balance of `old + amount` and one of `amount` look alike.

use crate::formulas::terms::LiveTerm;
use java::ClassPath;
use model::{Kind, Oracle};
use oracles::Contract;
use spec::{BinaryOp, Expr};

/// For one oracle.
const MOST_RIVALS: usize = 24;

/// The rivals of a postcondition. Its guard stays, since a call outside that has nothing to assert.
pub fn of_oracle(path: &ClassPath, contract: &Contract, oracle: &Oracle) -> Vec<Oracle> {
    let mut formulas = match &oracle.expr {
        _ if oracle.kind != Kind::Post || oracle.expr.mentions_throws() => Vec::new(),
        Expr::Binary(BinaryOp::Implies, guard, claim) => Vec::from_iter(
            slips_below(claim).into_iter().map(|it| Expr::binary(BinaryOp::Implies, (**guard).clone(), it)),
        ),
        claim => slips_below(claim),
    };
    formulas.retain(|it| spec::check_condition(it, &contract.site, path).is_ok());
    formulas.into_iter().take(MOST_RIVALS).map(|expr| Oracle { expr, ..oracle.clone() }).collect()
}

/// For `equals`: that it also compares some getter. Only equal objects that differ in one put `hashCode` to the test.
pub fn of_equals(path: &ClassPath, contract: &Contract, terms: &[LiveTerm]) -> Vec<Oracle> {
    let rival = |live: &LiveTerm| {
        let Expr::Call(peer, name, args) = &live.term.expr else { return None };
        let own = Expr::Call(Expr::This.into(), name.clone(), Vec::new());
        let forms = ["result ==> $0.equals($1)", "result ==> $0 == $1"].into_iter();
        let mut forms = forms.filter_map(|it| Some(it.parse::<Expr>().ok()?.fill(&[&own, &live.term.expr])));
        let is_of_peer = matches!(**peer, Expr::Cast(..)) && args.is_empty();
        let expr = forms.find(|it| is_of_peer && spec::check_condition(it, &contract.site, path).is_ok())?;
        Some(Oracle::new(Kind::Post, expr, None, model::Source::Execution))
    };
    terms.iter().filter_map(rival).collect()
}

/// The expression with one slip in one of its operands.
fn slips_below(expr: &Expr) -> Vec<Expr> {
    let with = |at: usize, new: Expr| {
        let mut places = 0..;
        expr.map_children(|child| if places.next() == Some(at) { new.clone() } else { child.clone() })
    };
    let slips = expr.children().into_iter().map(|child| [slips(child), slips_below(child)].concat());
    slips.enumerate().flat_map(|(at, slips)| slips.into_iter().map(move |it| with(at, it))).collect()
}

/// An operation gives way to one of its operands, or a bound moves by one.
fn slips(expr: &Expr) -> Vec<Expr> {
    use BinaryOp::*;
    let moved = |op| [(Lt, Le), (Le, Lt), (Gt, Ge), (Ge, Gt)].into_iter().find(|(from, _)| *from == op);
    match expr {
        Expr::Binary(op, left, right) if moved(*op).is_some() => {
            Vec::from_iter(moved(*op).map(|(_, to)| Expr::Binary(to, left.clone(), right.clone())))
        }
        Expr::Binary(..) | Expr::Conditional(..) | Expr::Cast(..) | Expr::StaticCall(..) | Expr::Call(..) => {
            expr.children().into_iter().filter(|it| **it != Expr::This).cloned().collect()
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    fn slips_below(formula: &str) -> Vec<String> {
        super::slips_below(&formula.parse().unwrap()).iter().map(ToString::to_string).collect()
    }

    #[test]
    fn each_operand_is_left_out_and_each_bound_is_moved() {
        assert_eq!(slips_below("result == (long) a * b"), ["result == (long) a", "result == b", "result == a * b"]);
        assert_eq!(
            slips_below("result == (a < b && c)"),
            ["result == (a < b)", "result == c", "result == (a <= b && c)"]
        );
    }
}
