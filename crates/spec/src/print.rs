//! The printer. `{}` qualifies classes outside `java.lang`, and `{:#}` leaves every package out.

use crate::expr::precedence::{CONDITIONAL, IMPLIES, POSTFIX, RELATIONAL, UNARY};
use crate::{BinaryOp, Expr, Primitive, UnaryOp, names};
use std::fmt::{Display, Formatter, Result};

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Expr::This => f.write_str("this"),
            Expr::Result => f.write_str("result"),
            Expr::Var(name) => f.write_str(name),
            Expr::Literal(literal) => literal.fmt(f),
            Expr::Old(inner) => call(f, "old", [&**inner]),
            Expr::Near(args) => call(f, "near", args),
            Expr::Reach(start, fields) => {
                f.write_str("reach(")?;
                start.fmt(f)?;
                write!(f, ", {})", fields.join(", "))
            }
            Expr::Calls(collaborator, method) => {
                f.write_str("calls(")?;
                collaborator.fmt(f)?;
                write!(f, "::{method})")
            }
            Expr::Throws(name) => write!(f, "throws({})", class(f, name)),
            Expr::StaticField(owner, name) => write!(f, "{}.{name}", class(f, owner)),
            Expr::StaticCall(owner, name, args) => call(f, &format!("{}.{name}", class(f, owner)), args),
            Expr::Field(receiver, name) => {
                operand(f, receiver, POSTFIX)?;
                write!(f, ".{name}")
            }
            Expr::Call(receiver, name, args) => {
                operand(f, receiver, POSTFIX)?;
                call(f, &format!(".{name}"), args)
            }
            Expr::Index(array, index) => {
                operand(f, array, POSTFIX)?;
                f.write_str("[")?;
                index.fmt(f)?;
                f.write_str("]")
            }
            Expr::Cast(name, inner) => {
                write!(f, "({}) ", class(f, name))?;
                // Java reads `(T) -x` as a subtraction unless T is primitive.
                operand(
                    f,
                    inner,
                    if starts_with_minus(inner) && Primitive::named(name).is_none() { POSTFIX } else { UNARY },
                )
            }
            Expr::Unary(op, inner) => {
                f.write_str(op.spelling())?;
                // `--x` is a decrement, and `-1` is a literal of its own.
                let would_merge = starts_with_minus(inner) || matches!(**inner, Expr::Literal(_));
                operand(f, inner, if *op == UnaryOp::Negate && would_merge { POSTFIX + 1 } else { UNARY })
            }
            Expr::Binary(op, left, right) => {
                let level = op.precedence();
                let (on_left, on_right) = match op {
                    BinaryOp::Implies => (CONDITIONAL + 1, level),
                    // Java reads `a == b < c` as `a == (b < c)`, but few of its programmers do.
                    BinaryOp::Eq | BinaryOp::Ne => (RELATIONAL + 1, RELATIONAL + 1),
                    _ => (level, level + 1),
                };
                operand(f, left, on_left)?;
                write!(f, " {} ", op.spelling())?;
                operand(f, right, on_right)
            }
            Expr::InstanceOf(inner, name) => {
                operand(f, inner, RELATIONAL)?;
                write!(f, " instanceof {}", class(f, name))
            }
            Expr::Conditional(condition, then, otherwise) => {
                operand(f, condition, CONDITIONAL + 1)?;
                f.write_str(" ? ")?;
                operand(f, then, CONDITIONAL)?;
                f.write_str(" : ")?;
                operand(f, otherwise, CONDITIONAL)
            }
            Expr::Range { fold, var, low, high, body } => {
                call(f, fold.spelling(), [&Expr::Var(var.clone()), &**low, &**high, &**body])
            }
            Expr::Stream { matcher, items, var, body } => {
                operand(f, items, POSTFIX)?;
                write!(f, ".stream().{}({var} -> ", matcher.spelling())?;
                operand(f, body, IMPLIES)?;
                f.write_str(")")
            }
        }
    }
}

fn class<'a>(f: &Formatter<'_>, name: &'a str) -> &'a str {
    if f.alternate() { names::without_package(name) } else { names::without_java_lang(name) }
}

fn call<'a>(f: &mut Formatter<'_>, callee: &str, args: impl IntoIterator<Item = &'a Expr>) -> Result {
    write!(f, "{callee}(")?;
    for (position, arg) in args.into_iter().enumerate() {
        f.write_str(if position == 0 { "" } else { ", " })?;
        arg.fmt(f)?;
    }
    f.write_str(")")
}

/// Writes `expr`, in parentheses if it binds less tightly than `least`.
fn operand(f: &mut Formatter<'_>, expr: &Expr, least: u8) -> Result {
    let level = match expr {
        Expr::Binary(op, ..) => op.precedence(),
        Expr::Conditional(..) => CONDITIONAL,
        Expr::InstanceOf(..) => RELATIONAL,
        Expr::Unary(..) | Expr::Cast(..) => UNARY,
        _ if starts_with_minus(expr) => UNARY,
        _ => POSTFIX,
    };
    if level >= least { expr.fmt(f) } else { call(f, "", [expr]) }
}

fn starts_with_minus(expr: &Expr) -> bool {
    match expr {
        Expr::Unary(op, _) => *op == UnaryOp::Negate,
        Expr::Literal(literal) => literal.to_string().starts_with('-'),
        _ => false,
    }
}
