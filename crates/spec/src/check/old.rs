//! Decides what must be evaluated before the call, so that `old` has a value after it.
//!
//! That is the whole operand, unless it uses the variable of a quantifier around it. Then it is split where copies can
//! stand in, as `old(a[i])` into `old(a)[i]`. What is left, such as `old(this.get(i))`, is kept for each `i` in turn.

use super::{Checked, Checker, Fault, Moment, Op, Typed};
use crate::{Expr, JavaType};

/// The interfaces that a copy keeps, the most telling first.
const COPIED: [&str; 7] = [
    "java.util.List",
    "java.util.NavigableSet",
    "java.util.Set",
    "java.util.Collection",
    "java.util.NavigableMap",
    "java.util.Map",
    "java.lang.CharSequence",
];

impl Typed {
    /// The object itself rather than a copy of its old content, for those who ask what it is.
    pub(super) fn uncopied(self) -> Typed {
        match self.op {
            Op::Old(_) => Typed { ty: self.operands[0].ty.clone(), op: Op::Old(0), operands: self.operands },
            _ => self,
        }
    }
}

impl Checker<'_> {
    pub(super) fn old<'e>(&mut self, expr: &'e Expr, inner: &'e Expr) -> Checked<'e> {
        match self.moment {
            Moment::AtRest => Err(Fault::new(expr, "an invariant speaks of one moment, so it has no `old`")),
            Moment::Before => self.expr(inner),
            Moment::After => self.before_call(true, inner),
        }
    }

    fn before_call<'e>(&mut self, is_splitting: bool, expr: &'e Expr) -> Checked<'e> {
        let outer = (self.moment, self.is_splitting_old);
        (self.moment, self.is_splitting_old) = (Moment::Before, is_splitting);
        let checked = self.expr(expr);
        (self.moment, self.is_splitting_old) = outer;
        checked
    }

    /// Whether it needs a variable that has no value before the call, and can be computed from its old operands.
    pub(super) fn can_split(&mut self, expr: &Expr) -> bool {
        if !self.bound.iter().any(|binding| expr.mentions(&binding.name)) {
            return false;
        }
        match expr {
            Expr::Field(receiver, _) => {
                self.before_call(false, receiver).is_ok_and(|it| matches!(it.ty, JavaType::Array(_)))
            }
            Expr::Call(receiver, name, _) => self.before_call(false, receiver).is_ok_and(|receiver| {
                let is_value = receiver.ty.unboxed().is_some() || receiver.ty.is_class("java.lang.String");
                let has_method = |copy: JavaType| !self.classes.methods(&copy, &|method| method == &**name).is_empty();
                is_value || self.copy_type(&receiver.ty).is_some_and(has_method)
            }),
            Expr::StaticCall(class, ..) => {
                self.type_named(expr, class).is_ok_and(|ty| ty.class_name().is_some_and(|it| it.starts_with("java.")))
            }
            Expr::Reach(..) => false,
            _ => true,
        }
    }

    pub(super) fn captured<'e>(&mut self, expr: &'e Expr) -> Checked<'e> {
        let typed = self.before_call(false, expr)?;
        let needed = self.bound.iter().rposition(|binding| expr.mentions(&binding.name)).map_or(0, |last| last + 1);
        if let Some(late) = self.bound[..needed].iter().find(|binding| !binding.is_known_before) {
            let message = format!("`{expr:#}` must be read before the call, when `{}` has no values yet", late.name);
            return Err(
                Fault::new(expr, message).remedy("Take `old` of a whole array or collection, and look into that.")
            );
        }
        let copy = self.copy_type(&typed.ty);
        if copy.is_none() && matches!(typed.op, Op::Literal(_) | Op::Param(_) | Op::This) {
            return Ok(typed);
        }
        let depth = self.depth(&typed.ty).max(usize::from(copy.is_some()));
        Ok(Typed::new(copy.unwrap_or_else(|| typed.ty.clone()), Op::Old(depth), [typed]))
    }

    /// The type of a copy of its content, if it has content that can change.
    fn copy_type(&self, ty: &JavaType) -> Option<JavaType> {
        match ty {
            JavaType::Array(_) => Some(ty.clone()),
            _ if ty.is_class("java.lang.String") => None,
            _ if ty.is_class("java.lang.StringBuilder") || ty.is_class("java.lang.StringBuffer") => Some(ty.clone()),
            _ => COPIED.iter().find_map(|class| self.classes.as_supertype(ty, class)),
        }
    }

    /// How many levels of it are arrays, or collections of a type that their copies have too.
    fn depth(&self, ty: &JavaType) -> usize {
        let values = || self.classes.as_supertype(ty, "java.util.Map").map(|map| map.argument(1));
        let is_copyable =
            |it: &JavaType| it.is_null() || it.class_name().is_none_or(|class| COPIED.contains(&&**class));
        self.classes
            .element_type(ty)
            .or_else(values)
            .map_or(0, |element| 1 + if is_copyable(&element) { self.depth(&element) } else { 0 })
    }
}
