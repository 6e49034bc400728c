//! The types of the forms that the language adds to Java.

use super::{Binding, Checked, Checker, Fault, Moment, Op, Typed};
use crate::{Expr, Fold, JavaType, Matcher};
use std::sync::Arc;

impl Checker<'_> {
    pub(super) fn throws<'e>(&self, expr: &'e Expr, class: &str) -> Checked<'e> {
        let ty = self.type_named(expr, class)?;
        if self.moment != Moment::After {
            return Err(Fault::new(expr, "only a postcondition can ask what the call throws"));
        }
        if !self.classes.is_subtype(&ty, &JavaType::class("java.lang.Throwable")) {
            return Err(Fault::new(expr, format!("{ty} is not an exception")));
        }
        Ok(Typed::new(JavaType::BOOLEAN, Op::Throws(ty), []))
    }

    pub(super) fn near<'e>(&mut self, args: &'e [Expr]) -> Checked<'e> {
        let operands = args.iter().map(|arg| self.number(arg)).collect::<Result<Vec<_>, _>>()?;
        Ok(Typed::new(JavaType::BOOLEAN, Op::Near, operands))
    }

    pub(super) fn reach<'e>(&mut self, expr: &'e Expr, start: &'e Expr, names: &[Arc<str>]) -> Checked<'e> {
        let start = self.such_that(start, "an object", |ty| ty.class_name().is_some())?.uncopied();
        let (mut reached, mut fields, mut next) = (vec![start.ty.clone()], Vec::new(), 0);
        while let Some(ty) = reached.get(next) {
            for field in self.classes.fields(ty).into_iter().filter(|it| !it.is_static && !it.ty.is_primitive()) {
                if names.contains(&field.name) && reached.iter().all(|known| known.erased() != field.ty.erased()) {
                    reached.push(field.ty);
                }
                fields.push(field.name);
            }
            next += 1;
        }
        if let Some(name) = names.iter().find(|name| !fields.contains(name)) {
            let fault = Fault::new(expr, format!("no field `{name}` leads on from {}", start.ty));
            return Err(fault.instead_of(name, fields.iter().map(|field| &**field)));
        }
        let element = reached.iter().fold(start.ty.clone(), |common, ty| self.classes.common_supertype(&common, ty));
        let ty = JavaType::Class { name: "java.util.Set".into(), args: [element].into() };
        Ok(Typed::new(ty, Op::Reach(names.to_vec()), [start]))
    }

    pub(super) fn range<'e>(
        &mut self,
        fold: Fold,
        var: &Arc<str>,
        bounds: [&'e Expr; 2],
        body: &'e Expr,
    ) -> Checked<'e> {
        let (low, high) = (self.int(bounds[0])?, self.int(bounds[1])?);
        let is_late =
            |op: &Op| matches!(op, Op::Result | Op::Throws(_)) || matches!(op, Op::This) && self.site.is_constructor;
        let is_known_before = !low.contains(&is_late) && !high.contains(&is_late);
        let binding = Binding { name: var.clone(), ty: JavaType::INT, is_known_before };
        let body = self.with(binding, |checker| match fold {
            Fold::Forall | Fold::Exists => checker.condition(body),
            Fold::Sum | Fold::Max | Fold::Min => checker.number(body),
        })?;
        let ty = body.ty.promoted().map_or(JavaType::BOOLEAN, JavaType::Prim);
        Ok(Typed::new(ty, Op::Range(fold, var.clone()), [low, high, body]))
    }

    pub(super) fn stream<'e>(
        &mut self,
        matcher: Matcher,
        items: &'e Expr,
        var: &Arc<str>,
        body: &'e Expr,
    ) -> Checked<'e> {
        let typed = self.expr(items)?;
        let message = || format!("`{items:#}` must be a collection or an array, but its type is {}", typed.ty);
        let element = self.classes.element_type(&typed.ty).ok_or_else(|| Fault::new(items, message()))?;
        let binding = Binding { name: var.clone(), ty: element.clone(), is_known_before: false };
        let body = self.with(binding, |checker| checker.condition(body))?;
        Ok(Typed::new(JavaType::BOOLEAN, Op::Stream(matcher, var.clone(), element), [typed, body]))
    }

    fn with<'e>(&mut self, binding: Binding, check: impl FnOnce(&mut Self) -> Checked<'e>) -> Checked<'e> {
        self.bound.push(binding);
        let checked = check(self);
        self.bound.pop();
        checked
    }
}
