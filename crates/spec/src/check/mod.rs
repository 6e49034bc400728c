//! The type checker. It follows Java's rules, and resolves every name, so that the Java back end has no choice left.

mod calls;
mod error;
mod forms;
mod members;
mod old;
mod operators;

pub use error::TypeError;

use crate::{BinaryOp, Classes, Expr, Field, Fold, JavaType, Literal, Matcher, Method, Primitive, UnaryOp};
use error::{Checked, Fault};
use std::sync::Arc;

/// What a formula speaks of: a call of one member, or an object.
#[derive(Clone, Debug)]
pub struct Site {
    pub class: JavaType,
    pub moment: Moment,
    pub is_static: bool,
    pub is_constructor: bool,
    pub params: Vec<(Arc<str>, JavaType)>,
    /// `None` for `void`, for a constructor and for an object.
    pub result: Option<JavaType>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Before,
    After,
    /// Between calls, as an invariant is.
    AtRest,
}

/// An expression whose names are resolved.
#[derive(Clone, Debug)]
pub struct Typed {
    pub ty: JavaType,
    pub(crate) op: Op,
    /// As [`Expr::children`] orders them. A static member has no receiver among them.
    pub(crate) operands: Vec<Typed>,
}

#[derive(Clone, Debug)]
pub(crate) enum Op {
    This,
    Result,
    Param(usize),
    Bound(Arc<str>),
    Literal(Literal),
    ClassLiteral(JavaType),
    /// Content is copied down to this depth.
    Old(usize),
    Field(Field),
    Length,
    Index,
    Call(Method),
    Cast,
    InstanceOf(JavaType),
    Throws(JavaType),
    Unary(UnaryOp),
    Binary(BinaryOp),
    Conditional,
    Near,
    Reach(Vec<Arc<str>>),
    Range(Fold, Arc<str>),
    /// With the type of the variable.
    Stream(Matcher, Arc<str>, JavaType),
}

/// Checks an expression of any type.
pub fn check(expr: &Expr, site: &Site, classes: &dyn Classes) -> Result<Typed, TypeError> {
    Checker::new(site, classes).expr(expr).map_err(|fault| fault.within(expr))
}

/// Checks an expression that must be true or false.
pub fn check_condition(expr: &Expr, site: &Site, classes: &dyn Classes) -> Result<Typed, TypeError> {
    Checker::new(site, classes).condition(expr).map_err(|fault| fault.within(expr))
}

struct Checker<'c> {
    site: &'c Site,
    classes: &'c dyn Classes,
    moment: Moment,
    /// Inside an `old` that could not be evaluated in one piece before the call.
    is_splitting_old: bool,
    /// The variables of the enclosing quantifiers, outermost first.
    bound: Vec<Binding>,
}

struct Binding {
    name: Arc<str>,
    ty: JavaType,
    /// Its values can be listed before the call.
    is_known_before: bool,
}

impl Typed {
    fn new(ty: JavaType, op: Op, operands: impl Into<Vec<Typed>>) -> Typed {
        Typed { ty, op, operands: operands.into() }
    }

    /// The two sides of `guard ==> claim`.
    pub fn implication(&self) -> Option<(&Typed, &Typed)> {
        matches!(self.op, Op::Binary(BinaryOp::Implies)).then(|| (&self.operands[0], &self.operands[1]))
    }

    pub(crate) fn contains(&self, test: &impl Fn(&Op) -> bool) -> bool {
        test(&self.op) || self.operands.iter().any(|operand| operand.contains(test))
    }
}

impl<'c> Checker<'c> {
    fn new(site: &'c Site, classes: &'c dyn Classes) -> Self {
        Checker { site, classes, moment: site.moment, is_splitting_old: false, bound: Vec::new() }
    }

    fn expr<'e>(&mut self, expr: &'e Expr) -> Checked<'e> {
        if self.is_splitting_old && !self.can_split(expr) {
            return self.captured(expr);
        }
        match expr {
            Expr::Literal(literal) => Ok(Typed::new(type_of(literal), Op::Literal(literal.clone()), [])),
            Expr::This => self.this(expr),
            Expr::Result => self.result(expr),
            Expr::Var(name) => self.variable(expr, name),
            Expr::Old(inner) => self.old(expr, inner),
            Expr::Field(receiver, name) => self.field(expr, receiver, name),
            Expr::StaticField(class, name) => self.static_field(expr, self.type_named(expr, class)?, name),
            Expr::Call(receiver, name, args) => self.call(expr, receiver, name, args),
            Expr::StaticCall(class, name, args) => self.invoke(expr, &self.type_named(expr, class)?, None, name, args),
            Expr::Index(array, index) => self.index(expr, array, index),
            Expr::Cast(class, inner) => self.cast(expr, class, inner),
            Expr::InstanceOf(inner, class) => self.instance_of(expr, inner, class),
            Expr::Unary(op, inner) => self.unary(expr, *op, inner),
            Expr::Binary(op, left, right) => self.binary(expr, *op, left, right),
            Expr::Conditional(test, then, otherwise) => self.conditional(test, then, otherwise),
            Expr::Throws(class) => self.throws(expr, class),
            Expr::Near(args) => self.near(args),
            Expr::Reach(start, fields) => self.reach(expr, start, fields),
            Expr::Calls(..) => {
                Err(Fault::new(expr, "`calls` only explains a diff: a real collaborator keeps no count"))
            }
            Expr::Range { fold, var, low, high, body } => self.range(*fold, var, [low, high], body),
            Expr::Stream { matcher, items, var, body } => self.stream(*matcher, items, var, body),
        }
    }

    fn condition<'e>(&mut self, expr: &'e Expr) -> Checked<'e> {
        self.such_that(expr, "true or false", JavaType::is_boolean)
    }

    fn number<'e>(&mut self, expr: &'e Expr) -> Checked<'e> {
        self.such_that(expr, "a number", |ty| ty.promoted().is_some())
    }

    fn int<'e>(&mut self, expr: &'e Expr) -> Checked<'e> {
        self.such_that(expr, "an int", |ty| ty.promoted() == Some(Primitive::Int))
    }

    fn such_that<'e>(&mut self, expr: &'e Expr, wanted: &str, is_fit: impl Fn(&JavaType) -> bool) -> Checked<'e> {
        let typed = self.expr(expr)?;
        if is_fit(&typed.ty) {
            return Ok(typed);
        }
        Err(Fault::new(expr, format!("`{expr:#}` must be {wanted}, but its type is {}", typed.ty)))
    }
}

fn type_of(literal: &Literal) -> JavaType {
    JavaType::Prim(match literal {
        Literal::Null => return JavaType::null(),
        Literal::String(_) => return JavaType::class("java.lang.String"),
        Literal::Bool(_) => Primitive::Boolean,
        Literal::Byte(_) => Primitive::Byte,
        Literal::Short(_) => Primitive::Short,
        Literal::Char(_) => Primitive::Char,
        Literal::Int(_) => Primitive::Int,
        Literal::Long(_) => Primitive::Long,
        Literal::Float(_) => Primitive::Float,
        Literal::Double(_) => Primitive::Double,
    })
}
