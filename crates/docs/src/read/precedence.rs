//! Of two guards that an input fails, only the first throws.

use spec::{BinaryOp, Expr, Literal};

/// `case`, for the inputs that get past the `earlier` ones. `None` if it is plain that none does.
pub(crate) fn after(earlier: &[&Expr], case: &Expr) -> Option<Expr> {
    let earlier = Vec::from_iter(earlier.iter().flat_map(|it| it.operands(BinaryOp::Or)));
    let is_caught = |way: &Expr| {
        let parts = way.operands(BinaryOp::And);
        earlier.iter().any(|first| first.operands(BinaryOp::And).iter().all(|part| parts.contains(part)))
    };
    let ways = Vec::from_iter(case.operands(BinaryOp::Or).into_iter().filter(|way| !is_caught(way)));
    let in_the_way = earlier.iter().filter(|first| !ways.iter().all(|way| exclude_each_other(first, way)));
    let own = Expr::any(ways.iter().copied().cloned());
    (!ways.is_empty()).then(|| Expr::all(in_the_way.map(|first| first.negated()).chain([own])))
}

fn exclude_each_other(one: &Expr, other: &Expr) -> bool {
    let are_apart = |a: &Expr, b: &Expr| {
        let ranges = range(a).zip(range(b)).filter(|((x, _), (y, _))| x == y);
        a.negated() == *b || ranges.is_some_and(|((_, a), (_, b))| a.1 < b.0 || b.1 < a.0)
    };
    let others = other.operands(BinaryOp::And);
    one.operands(BinaryOp::And).iter().any(|a| others.iter().any(|b| are_apart(a, b)))
}

/// What a comparison with a number is about, and the least and the most that it allows.
fn range(test: &Expr) -> Option<(&Expr, (f64, f64))> {
    let Expr::Binary(op, value, limit) = test else { return None };
    let Expr::Literal(Literal::Int(limit)) = **limit else { return None };
    let limit = f64::from(limit);
    let range = match op {
        BinaryOp::Lt => (f64::NEG_INFINITY, limit.next_down()),
        BinaryOp::Le => (f64::NEG_INFINITY, limit),
        BinaryOp::Eq => (limit, limit),
        BinaryOp::Ge => (limit, f64::INFINITY),
        BinaryOp::Gt => (limit.next_up(), f64::INFINITY),
        _ => return None,
    };
    Some((value, range))
}
