//! The types of Java's operators (JLS 15).

use super::{Checked, Checker, Fault, Op, Typed};
use crate::{BinaryOp, Expr, JavaType, Literal, Primitive, UnaryOp};

impl Checker<'_> {
    pub(super) fn unary<'e>(&mut self, expr: &'e Expr, op: UnaryOp, inner: &'e Expr) -> Checked<'e> {
        let operand = self.expr(inner)?;
        let ty = match op {
            UnaryOp::Not => operand.ty.is_boolean().then_some(Primitive::Boolean),
            UnaryOp::Negate => operand.ty.promoted(),
            UnaryOp::Complement => integral(&operand.ty),
        };
        let ty = ty.ok_or_else(|| Fault::new(expr, format!("`{}` does not apply to {}", op.spelling(), operand.ty)))?;
        Ok(Typed::new(JavaType::Prim(ty), Op::Unary(op), [operand]))
    }

    pub(super) fn binary<'e>(&mut self, expr: &'e Expr, op: BinaryOp, left: &'e Expr, right: &'e Expr) -> Checked<'e> {
        use BinaryOp::*;
        let operands = match op {
            Implies | Or | And => [self.condition(left)?, self.condition(right)?],
            Eq | Ne => [self.expr(left)?.uncopied(), self.expr(right)?.uncopied()],
            _ => [self.expr(left)?, self.expr(right)?],
        };
        let (a, b) = (&operands[0].ty, &operands[1].ty);
        let is_text = |ty: &JavaType| ty.is_class("java.lang.String");
        if op == Add && (is_text(a) || is_text(b)) {
            return Ok(Typed::new(JavaType::class("java.lang.String"), Op::Binary(op), operands));
        }
        let widest = |kind: fn(&JavaType) -> Option<Primitive>| Some(kind(a)?.max(kind(b)?));
        let ty = match op {
            Implies | Or | And => Some(Primitive::Boolean),
            BitAnd | BitOr | BitXor if a.is_boolean() && b.is_boolean() => Some(Primitive::Boolean),
            BitAnd | BitOr | BitXor => widest(integral),
            Eq | Ne => self.are_comparable(a, b).then_some(Primitive::Boolean),
            Lt | Le | Gt | Ge => widest(JavaType::promoted).and(Some(Primitive::Boolean)),
            Shl | Shr | Ushr => integral(b).and(integral(a)),
            Add | Sub | Mul | Div | Rem => widest(JavaType::promoted),
        };
        let ty = ty.ok_or_else(|| Fault::new(expr, format!("`{}` does not apply to {a} and {b}", op.spelling())))?;
        if matches!(op, Eq | Ne) && operands.iter().any(|it| matches!(it.op, Op::Literal(Literal::String(_)))) {
            let fault = Fault::new(expr, format!("`{}` asks whether two strings are one object", op.spelling()));
            return Err(fault.remedy("Compare their text with equals."));
        }
        Ok(Typed::new(JavaType::Prim(ty), Op::Binary(op), operands))
    }

    fn are_comparable(&self, a: &JavaType, b: &JavaType) -> bool {
        let is_null_and_primitive = (a.is_null() || b.is_null()) && (a.is_primitive() || b.is_primitive());
        let (a, b) = (a.boxed(), b.boxed());
        let are_numbers = a.promoted().and(b.promoted()).is_some();
        !is_null_and_primitive && (are_numbers || self.classes.is_castable(&a, &b))
    }

    pub(super) fn conditional<'e>(&mut self, test: &'e Expr, then: &'e Expr, otherwise: &'e Expr) -> Checked<'e> {
        let (test, then, otherwise) = (self.condition(test)?, self.expr(then)?, self.expr(otherwise)?);
        let ty = match (then.ty.unboxed(), otherwise.ty.unboxed()) {
            _ if then.ty == otherwise.ty => then.ty.clone(),
            (Some(a), Some(b)) if then.ty.is_boolean() == otherwise.ty.is_boolean() => JavaType::Prim(match (a, b) {
                _ if is_constant_of(&then, b) => b,
                _ if is_constant_of(&otherwise, a) || b.widens_to(a) => a,
                _ if a.widens_to(b) => b,
                _ => Primitive::Int,
            }),
            _ => self.classes.common_supertype(&then.ty.boxed(), &otherwise.ty.boxed()),
        };
        Ok(Typed::new(ty, Op::Conditional, [test, then, otherwise]))
    }

    pub(super) fn index<'e>(&mut self, expr: &'e Expr, array: &'e Expr, index: &'e Expr) -> Checked<'e> {
        let array = self.expr(array)?;
        let JavaType::Array(element) = array.ty.clone() else {
            let fault = Fault::new(expr, format!("{} is not an array", array.ty));
            let is_reader = |name: &str| matches!(name, "get" | "charAt");
            return Err(match self.classes.methods(&array.ty, &is_reader).first() {
                Some(reader) => fault.remedy(format!("Did you mean {}({index:#})?", reader.name)),
                None => fault,
            });
        };
        Ok(Typed::new((*element).clone(), Op::Index, [array, self.int(index)?]))
    }

    pub(super) fn cast<'e>(&mut self, expr: &'e Expr, class: &str, inner: &'e Expr) -> Checked<'e> {
        let (ty, operand) = (self.type_named(expr, class)?, self.expr(inner)?);
        let operand = if self.classes.is_subtype(&operand.ty, &ty) { operand } else { operand.uncopied() };
        if !self.classes.is_castable(&operand.ty, &ty) {
            return Err(Fault::new(expr, format!("{} cannot be cast to {ty}", operand.ty)));
        }
        Ok(Typed::new(ty, Op::Cast, [operand]))
    }

    pub(super) fn instance_of<'e>(&mut self, expr: &'e Expr, inner: &'e Expr, class: &str) -> Checked<'e> {
        let (operand, ty) = (self.expr(inner)?.uncopied(), self.type_named(expr, class)?);
        if operand.ty.is_primitive() || ty.is_primitive() || !self.classes.is_castable(&operand.ty, &ty) {
            return Err(Fault::new(expr, format!("no {} is an instance of {ty}", operand.ty)));
        }
        Ok(Typed::new(JavaType::BOOLEAN, Op::InstanceOf(ty), [operand]))
    }
}

fn integral(ty: &JavaType) -> Option<Primitive> {
    ty.promoted().filter(|primitive| *primitive <= Primitive::Long)
}

/// Whether it is an `int` literal that fits a narrower type, which is why `test ? 'a' : 0` is a `char`.
fn is_constant_of(branch: &Typed, narrow: Primitive) -> bool {
    let Op::Literal(Literal::Int(number)) = branch.op else { return false };
    match narrow {
        Primitive::Byte => i8::try_from(number).is_ok(),
        Primitive::Short => i16::try_from(number).is_ok(),
        Primitive::Char => u16::try_from(number).is_ok(),
        _ => false,
    }
}
