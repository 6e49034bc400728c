//! The checks that Java needs in front of an expression so that it does not throw.

use crate::form::form;
use spec::{Expr, Fold, Literal};

/// Every check that `expr` might need, in the order of evaluation. The observations tell which it does need.
pub fn of(expr: &Expr) -> Vec<Expr> {
    let mut checks = Vec::new();
    collect(expr, &mut checks);
    checks
}

fn collect(expr: &Expr, checks: &mut Vec<Expr>) {
    for child in expr.children() {
        collect(child, checks);
        if matches!(child, Expr::Var(_) | Expr::Field(..) | Expr::Call(..) | Expr::Index(..)) {
            push(checks, form("$0 != null", &[child]));
        }
    }
    match expr {
        Expr::Cast(class, inner) if class.contains(char::is_uppercase) => {
            push(checks, Expr::InstanceOf(inner.clone(), class.clone()));
        }
        Expr::Index(array, index) => bounds(index, form("$0.length", &[array]), checks),
        Expr::Call(list, name, args) if &**name == "get" && args.len() == 1 => {
            bounds(&args[0], form("$0.size()", &[list]), checks);
        }
        Expr::Call(text, name, args) if &**name == "charAt" && args.len() == 1 => {
            bounds(&args[0], form("$0.length()", &[text]), checks);
        }
        Expr::Range { fold: Fold::Max | Fold::Min, low, high, .. } => push(checks, form("$0 > $1", &[high, low])),
        _ => {}
    }
}

fn bounds(index: &Expr, length: Expr, checks: &mut Vec<Expr>) {
    if *index == Expr::Literal(Literal::Int(0)) || *index == form("$0 - 1", &[&length]) {
        push(checks, form("$0 > 0", &[&length]));
    } else {
        push(checks, form("$0 >= 0", &[index]));
        push(checks, form("$0 < $1", &[index, &length]));
    }
}

fn push(checks: &mut Vec<Expr>, check: Expr) {
    if !checks.contains(&check) {
        checks.push(check);
    }
}
