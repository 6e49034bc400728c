//! A value that can be written in the oracle language, and how the JVM's view of it differs from Java's.

use crate::{Constant, Primitive, Type};
use spec::{BinaryOp, Expr, Literal};

#[derive(Clone, Debug, PartialEq)]
pub struct Known {
    pub expr: Expr,
    pub ty: Type,
    /// It is a cast to a wider primitive, which source code mostly leaves out.
    is_widened: bool,
}

impl Known {
    pub(super) fn new(expr: Expr, ty: Type) -> Known {
        Known { expr, ty, is_widened: false }
    }

    pub(super) fn primitive(expr: Expr, prim: Primitive) -> Known {
        Known::new(expr, Type::Prim(prim))
    }

    pub(super) fn int(number: i32) -> Known {
        Known::primitive(Expr::Literal(Literal::Int(number)), Primitive::Int)
    }

    pub(super) fn text(expr: Expr) -> Known {
        Known::new(expr, Type::class("java.lang.String"))
    }

    pub(super) fn constant(constant: &Constant) -> Option<Known> {
        let (literal, prim) = match constant {
            Constant::Int(number) => (Literal::Int(*number), Primitive::Int),
            Constant::Long(number) => (Literal::Long(*number), Primitive::Long),
            Constant::Float(number) => (Literal::float(*number), Primitive::Float),
            Constant::Double(number) => (Literal::double(*number), Primitive::Double),
            Constant::String(units) => return Some(Known::text(Expr::Literal(Literal::String(units.clone())))),
            Constant::Class(_) => return None,
        };
        Some(Known::primitive(Expr::Literal(literal), prim))
    }

    pub(super) fn is_boolean(&self) -> bool {
        self.ty == Type::Prim(Primitive::Boolean)
    }

    pub(super) fn as_int(&self) -> Option<i32> {
        match self.expr {
            Expr::Literal(Literal::Int(number)) => Some(number),
            Expr::Literal(Literal::Bool(truth)) => Some(truth.into()),
            _ => None,
        }
    }

    /// The value where one of that type is wanted: to the JVM, `true` and `'a'` are ints.
    pub(super) fn taken_as(self, ty: &Type) -> Known {
        let literal = match (self.as_int(), ty) {
            (Some(number), Type::Prim(Primitive::Boolean)) => Literal::Bool(number != 0),
            (Some(number @ 0..=0xffff), Type::Prim(Primitive::Char)) => Literal::Char(number as u16),
            _ if self.expr == Expr::Literal(Literal::Null) => Literal::Null,
            _ => return self,
        };
        Known::new(Expr::Literal(literal), ty.clone())
    }

    pub(super) fn converted(self, to: Primitive) -> Known {
        let is_widened = matches!(self.ty, Type::Prim(from) if from < to && to >= Primitive::Long);
        Known { expr: Expr::Cast(to.keyword().into(), self.expr.into()), ty: Type::Prim(to), is_widened }
    }

    pub(super) fn unwidened(&self) -> Known {
        match &self.expr {
            Expr::Cast(_, inner) if self.is_widened => Known::new((**inner).clone(), self.ty.clone()),
            _ => self.clone(),
        }
    }

    /// Beside an operand of its own type, `2.0` is written `2` and a widening goes without saying.
    fn plainly(&self) -> Expr {
        let number = match self.expr {
            Expr::Literal(Literal::Long(number)) => number as f64,
            Expr::Literal(Literal::Float(bits)) => f32::from_bits(bits).into(),
            Expr::Literal(Literal::Double(bits)) => f64::from_bits(bits),
            _ => return self.unwidened().expr,
        };
        let is_whole = f64::from(number as i32).to_bits() == number.to_bits();
        if is_whole { Expr::Literal(Literal::Int(number as i32)) } else { self.expr.clone() }
    }
}

/// `left op right` for two operands of one type, as source code would have it.
pub(super) fn joined(op: BinaryOp, left: &Known, right: &Known) -> Expr {
    let (left, right) = (left.clone().taken_as(&right.ty), right.clone().taken_as(&left.ty));
    let sets_type = |it: &Known| it.plainly() == it.expr;
    match (sets_type(&left), sets_type(&right)) {
        (false, false) if matches!(right.expr, Expr::Literal(_)) => Expr::binary(op, left.plainly(), right.expr),
        (false, false) => Expr::binary(op, left.expr, right.plainly()),
        _ => Expr::binary(op, left.plainly(), right.plainly()),
    }
}

/// `expr + by`, with the constants added up.
pub(super) fn shifted(expr: &Expr, by: i32) -> Expr {
    let int = |number| Expr::Literal(Literal::Int(number));
    match expr {
        Expr::Literal(Literal::Int(number)) => int(number.wrapping_add(by)),
        Expr::Binary(op @ (BinaryOp::Add | BinaryOp::Sub), left, right) => match **right {
            Expr::Literal(Literal::Int(number)) if *op == BinaryOp::Add => shifted(left, by.wrapping_add(number)),
            Expr::Literal(Literal::Int(number)) => shifted(left, by.wrapping_sub(number)),
            _ => plus(expr, by),
        },
        _ => plus(expr, by),
    }
}

fn plus(expr: &Expr, by: i32) -> Expr {
    let (op, by) = if by < 0 { (BinaryOp::Sub, by.wrapping_neg()) } else { (BinaryOp::Add, by) };
    if by == 0 { expr.clone() } else { Expr::binary(op, expr.clone(), Expr::Literal(Literal::Int(by))) }
}
