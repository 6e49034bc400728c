//! Resolves the names of variables, fields and classes.

use super::{Checked, Checker, Fault, Moment, Op, Typed};
use crate::{Expr, Field, JavaType, Primitive};
use std::sync::Arc;

impl Checker<'_> {
    pub(super) fn has_this(&self) -> bool {
        !(self.site.is_static || self.site.is_constructor && self.moment == Moment::Before)
    }

    pub(super) fn this<'e>(&self, expr: &'e Expr) -> Checked<'e> {
        match (self.has_this(), self.site.is_static) {
            (true, _) => Ok(Typed::new(self.site.class.clone(), Op::This, [])),
            (_, true) => Err(Fault::new(expr, "a static method has no `this`")),
            (_, false) => Err(Fault::new(expr, "there is no `this` before the constructor has run")),
        }
    }

    pub(super) fn result<'e>(&self, expr: &'e Expr) -> Checked<'e> {
        let fault = |message| Err(Fault::new(expr, message));
        match (&self.site.result, self.moment) {
            (_, Moment::AtRest) => fault("an invariant has no `result`"),
            (Some(ty), Moment::After) => Ok(Typed::new(ty.clone(), Op::Result, [])),
            (Some(_), Moment::Before) => fault("there is no `result` before the call"),
            _ if self.site.is_constructor => {
                Err(Fault::new(expr, "a constructor has no `result`").remedy("The new object is `this`."))
            }
            _ => fault("a void method has no `result`"),
        }
    }

    /// A bound variable, a parameter or a field, whichever is nearest.
    pub(super) fn variable<'e>(&self, expr: &'e Expr, name: &Arc<str>) -> Checked<'e> {
        if let Some(binding) = self.bound.iter().rfind(|binding| binding.name == *name) {
            return Ok(Typed::new(binding.ty.clone(), Op::Bound(name.clone()), []));
        }
        if let Some(at) = self.site.params.iter().position(|(param, _)| param == name) {
            return Ok(Typed::new(self.site.params[at].1.clone(), Op::Param(at), []));
        }
        let fields = self.classes.fields(&self.site.class);
        let Some(field) = fields.iter().find(|field| field.name == *name) else {
            let bound = self.bound.iter().map(|binding| &*binding.name);
            let known = bound.chain(self.site.params.iter().map(|(name, _)| &**name)).chain(["this", "result"]);
            let fault = Fault::new(expr, format!("there is no parameter or field `{name}`"));
            return Err(fault.instead_of(name, known.chain(fields.iter().map(|field| &*field.name))));
        };
        let receiver = if field.is_static { None } else { Some(self.this(expr)?) };
        read(expr, field, receiver)
    }

    pub(super) fn field<'e>(&mut self, expr: &'e Expr, receiver: &'e Expr, name: &str) -> Checked<'e> {
        if let Some(class) = self.class_in_disguise(receiver) {
            return self.static_field(expr, class, name);
        }
        let receiver = self.expr(receiver)?;
        if matches!(receiver.ty, JavaType::Array(_)) && name == "length" {
            return Ok(Typed::new(JavaType::INT, Op::Length, [receiver]));
        }
        let field = self.field_of(expr, &receiver.ty, name)?;
        read(expr, &field, (!field.is_static).then_some(receiver))
    }

    pub(super) fn static_field<'e>(&self, expr: &'e Expr, class: JavaType, name: &str) -> Checked<'e> {
        if name == "class" {
            let ty = JavaType::Class { name: "java.lang.Class".into(), args: [class.boxed()].into() };
            return Ok(Typed::new(ty, Op::ClassLiteral(class), []));
        }
        let field = self.field_of(expr, &class, name)?;
        if !field.is_static {
            return Err(Fault::new(expr, format!("the field `{name}` of {class} is not static")).at(name));
        }
        read(expr, &field, None)
    }

    fn field_of<'e>(&self, expr: &'e Expr, ty: &JavaType, name: &str) -> Checked<'e, Field> {
        let mut fields = self.classes.fields(ty);
        if let Some(at) = fields.iter().position(|field| *field.name == *name && is_readable(field)) {
            return Ok(fields.swap_remove(at));
        }
        let fault = Fault::new(expr, format!("{ty} has no field `{name}`")).at(name);
        if self.classes.methods(ty, &|method| method == name).iter().any(|method| method.params.is_empty()) {
            return Err(fault.remedy(format!("Did you mean {name}()?")));
        }
        let known = fields.iter().filter(|field| is_readable(field)).map(|field| &*field.name);
        Err(fault.instead_of(name, known.chain(matches!(ty, JavaType::Array(_)).then_some("length"))))
    }

    /// The parser takes a class such as `UUID`, which is not named as classes usually are, for a variable.
    pub(super) fn class_in_disguise(&self, expr: &Expr) -> Option<JavaType> {
        let mut root = expr;
        while let Expr::Field(receiver, _) = root {
            root = receiver;
        }
        let Expr::Var(name) = root else { return None };
        self.variable(root, name).is_err().then(|| self.type_named(expr, &expr.to_string()).ok())?
    }

    pub(super) fn type_named<'e>(&self, expr: &'e Expr, written: &str) -> Checked<'e, JavaType> {
        if let Some(element) = written.strip_suffix("[]") {
            return Ok(JavaType::Array(self.type_named(expr, element)?.into()));
        }
        let class = || self.classes.resolve(written, self.site.class.class_name()?).map(JavaType::class);
        Primitive::named(written).map(JavaType::Prim).or_else(class).ok_or_else(|| {
            let known = self.classes.class_names();
            Fault::new(expr, format!("there is no class `{written}`")).instead_of(written, known.iter().map(|it| &**it))
        })
    }
}

/// Reflection reads any field but those that the JDK's modules hide.
fn is_readable(field: &Field) -> bool {
    field.is_public || !field.owner.starts_with("java.")
}

fn read<'e>(expr: &'e Expr, field: &Field, receiver: Option<Typed>) -> Checked<'e> {
    if !is_readable(field) {
        return Err(Fault::new(expr, format!("the field `{}` is private to the JDK", field.name)));
    }
    Ok(Typed::new(field.ty.clone(), Op::Field(field.clone()), Vec::from_iter(receiver)))
}
