//! What a test asserts for an oracle on one call: concrete values where they can be had, and else plain Java.

use crate::call;
use crate::test_class::needs_support;
use java::ClassPath;
use model::{Demand, Oracle, Source};
use oracles::Contract;
use spec::{BinaryOp, Expr, Java, JavaType, Primitive};

#[derive(Clone, PartialEq)]
pub enum Expectation {
    /// It gives the value that this Java spells.
    Value(Expr, String),
    /// The first equals the second.
    Equal(Expr, Expr),
    True(Expr),
}

pub struct Expectations<'e> {
    pub path: &'e ClassPath,
    pub contract: &'e Contract,
}

impl Expectation {
    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Expectation::Value(expr, _) | Expectation::True(expr) => vec![expr],
            Expectation::Equal(actual, expected) => vec![actual, expected],
        }
    }
}

impl Expectations<'_> {
    /// Whether it says anything that a test could assert without reflection.
    pub fn can_express(&self, oracle: &Oracle) -> bool {
        let has_values = |expr: &Expr| Some(expr.to_string());
        !matches!(oracle.demand(), Demand::Holds { only_on_return: true, .. })
            || !self.of(oracle, &has_values).is_empty()
    }

    /// The expressions whose values [`Self::of`] may ask for.
    pub fn readings(&self, oracle: &Oracle) -> Vec<Expr> {
        let (mut readings, mut open) = (Vec::new(), claims(oracle));
        while let Some(expr) = open.pop() {
            readings.extend(self.is_reading(expr).then(|| expr.clone()));
            open.extend(expr.children().into_iter().filter(|_| !matches!(expr, Expr::Old(_))));
        }
        readings
    }

    /// For a call that returned, and on which the oracle held. `value` spells what an expression gave.
    pub fn of(&self, oracle: &Oracle, value: &dyn Fn(&Expr) -> Option<String>) -> Vec<Expectation> {
        let pinned =
            |expr: &Expr| Some(Expectation::Value(expr.clone(), value(expr).filter(|_| self.is_reading(expr))?));
        let of_claim = |claim: &Expr| {
            let sides = sides(claim).map(|(left, right)| match left {
                Expr::Literal(_) | Expr::Old(_) => (right, left),
                _ => (left, right),
            });
            if let Some(exact) = sides.and_then(|(subject, _)| pinned(subject)) {
                return vec![exact];
            }
            // Whoever wrote a loose oracle meant it to be loose, and no test should know a hash code.
            let parts = parts(claim, &pinned);
            match self.plain(claim, sides) {
                Some(plain) if parts.is_empty() || sides.is_some() || oracle.source != Source::Execution => vec![plain],
                _ => parts,
            }
        };
        claims(oracle).into_iter().flat_map(of_claim).collect()
    }

    fn plain(&self, claim: &Expr, sides: Option<(&Expr, &Expr)>) -> Option<Expectation> {
        let equal = sides.filter(|(actual, expected)| {
            let is_exact = |ty: &JavaType| {
                !matches!(ty, JavaType::Array(_) | JavaType::Prim(Primitive::Float | Primitive::Double))
            };
            let types = self.plain_type(actual).zip(self.plain_type(expected));
            types.is_some_and(|(a, b)| is_exact(&a) && is_exact(&b) && a.is_primitive() == b.is_primitive())
        });
        let equal = equal.map(|(actual, expected)| (actual, expected.clone()));
        let whole = self.plain_type(claim).map(|_| Expectation::True(claim.clone()));
        match equal {
            // `==` on objects says more than `assertEquals`.
            Some((actual, _)) if whole.is_some() && is_identity(claim, self.plain_type(actual)) => whole,
            Some((actual, expected)) => Some(Expectation::Equal(actual.clone(), expected)),
            None => whole,
        }
    }

    /// Its type, if it is Java that needs no support.
    fn plain_type(&self, expr: &Expr) -> Option<JavaType> {
        let typed = spec::check(expr, &self.contract.site, self.path).ok()?;
        let variables = call::variables(self.contract, None);
        let mut java = Java::new(self.path, &variables);
        java.declare_old_values(!expr.contains(&may_skip_a_part));
        let source = java.expression(&typed) + &java.take_statements_before().concat();
        (!needs_support(&source) && !source.contains("old.")).then(|| typed.ty.clone())
    }

    /// Something that a caller can look at after the call, and that the call may have decided.
    fn is_reading(&self, expr: &Expr) -> bool {
        use Expr::*;
        let is_mutable = |name: &str| {
            let is_value = |ty: &JavaType| ty.unboxed().is_some() || ty.is_class("java.lang.String");
            self.contract.site.params.iter().any(|(param, ty)| **param == *name && !is_value(ty))
        };
        let is_outcome = |part: &Expr| matches!(part, This | Result) || matches!(part, Var(name) if is_mutable(name));
        let is_unfit =
            |part: &Expr| matches!(part, Old(_)) || matches!(part, Call(_, name, _) if &**name == "hashCode");
        matches!(expr, Result | Var(_) | Field(..) | Call(..) | StaticCall(..) | Index(..))
            && expr.contains(&is_outcome)
            && !expr.contains(&is_unfit)
            && self.plain_type(expr).is_some()
    }
}

/// What an oracle that held says of the outcome, in parts. Its guard is known to be true.
fn claims(oracle: &Oracle) -> Vec<&Expr> {
    fn conjuncts(expr: &Expr) -> Vec<&Expr> {
        match expr {
            Expr::Binary(BinaryOp::And, left, right) => [conjuncts(left), conjuncts(right)].concat(),
            _ if expr.mentions_throws() => vec![&Expr::Result],
            _ => vec![expr],
        }
    }
    match &oracle.expr {
        _ if matches!(oracle.demand(), Demand::Throws { .. }) => Vec::new(),
        Expr::Binary(BinaryOp::Implies, _, claim) => conjuncts(claim),
        whole => conjuncts(whole),
    }
}

/// Of a claim that two things are equal.
fn sides(claim: &Expr) -> Option<(&Expr, &Expr)> {
    match claim {
        Expr::Binary(BinaryOp::Eq, left, right) => match &**left {
            Expr::StaticCall(_, name, args) if &**name == "compare" && right.to_string() == "0" => {
                args.first().zip(args.get(1))
            }
            _ => Some((left, right)),
        },
        Expr::Call(left, name, args) if &**name == "equals" => Some(&**left).zip(args.first()),
        Expr::StaticCall(_, name, args) if matches!(&**name, "equals" | "deepEquals") => args.first().zip(args.get(1)),
        Expr::Near(args) if args.len() == 2 => args.first().zip(args.get(1)),
        _ => None,
    }
}

fn is_identity(claim: &Expr, ty: Option<JavaType>) -> bool {
    matches!(claim, Expr::Binary(BinaryOp::Eq, ..)) && ty.is_some_and(|ty| !ty.is_primitive())
}

/// The largest parts that have values.
fn parts(expr: &Expr, pinned: &dyn Fn(&Expr) -> Option<Expectation>) -> Vec<Expectation> {
    match (expr, pinned(expr)) {
        (Expr::Old(_), _) => Vec::new(),
        (_, None) => expr.children().into_iter().flat_map(|child| parts(child, pinned)).collect(),
        (_, Some(whole)) => vec![whole],
    }
}

pub(crate) fn may_skip_a_part(expr: &Expr) -> bool {
    matches!(expr, Expr::Binary(BinaryOp::Or | BinaryOp::And | BinaryOp::Implies, ..) | Expr::Conditional(..))
}
