//! The terms that users give inference.

use super::terms::LiveTerm;
use super::values::formula_type;
use crate::run::{Context, UserTerm};
use java::{Primitive, Type};
use spec::Expr;

/// The user's terms for the calls of a member. Without a member, those for the objects of the class.
pub fn terms<'c>(context: &Context<'c>, class: &str, member: Option<&crate::Member>) -> Vec<&'c UserTerm> {
    let is_for_it = |term: &&UserTerm| match (&term.member, member) {
        (Some(named), Some(member)) => named.is_same(&member.entry(context.api)),
        (None, Some(member)) => member.callable().has_receiver(),
        (named, None) => named.is_none(),
    };
    context.options.terms.iter().filter(|term| term.class == class).filter(is_for_it).collect()
}

/// A condition may serve as a guard, and any other term as the value of an outcome, as the code's own do.
pub fn add_to(code: &mut infer::CodeFacts, context: &Context, terms: &[&UserTerm]) {
    for UserTerm { expr, ty, .. } in terms.iter().filter(|term| !term.expr.has(&Expr::Result)) {
        if *ty == Type::Prim(Primitive::Boolean) {
            code.tests.insert(0, (expr.clone(), Expr::Unary(spec::UnaryOp::Not, expr.clone().into())));
        }
        code.values.insert(0, (expr.clone(), formula_type(context.api, ty)));
    }
}

pub fn expressions(terms: &[&UserTerm]) -> Vec<Expr> {
    terms.iter().map(|term| term.expr.clone()).collect()
}

/// Lets formulas speak of each recorded part by itself that a user has named.
pub fn named(mut recorded: Vec<LiveTerm>, terms: &[&UserTerm]) -> Vec<LiveTerm> {
    for live in &mut recorded {
        live.is_part &= !terms.iter().any(|term| term.expr.has(&live.term.expr));
    }
    recorded
}
