//! Resolves calls, and infers the result of a generic method from its arguments.

use super::{Checked, Checker, Fault, Op, Typed};
use crate::java_type::listed;
use crate::overloads::param;
use crate::{Expr, JavaType, Method, Overload, choose_overload};
use std::sync::Arc;

const MOST_OVERLOADS_NAMED: usize = 6;

/// The types that a generic method's variables have been seen to stand for.
type Inferred = Vec<(Arc<str>, JavaType)>;

impl Checker<'_> {
    pub(super) fn call<'e>(&mut self, expr: &'e Expr, receiver: &'e Expr, name: &str, args: &'e [Expr]) -> Checked<'e> {
        // The parser reads `f(x)` as `this.f(x)`.
        let own = (*receiver == Expr::This && !self.has_this()).then(|| self.site.class.clone());
        if let Some(class) = own.or_else(|| self.class_in_disguise(receiver)) {
            return self.invoke(expr, &class, None, name, args);
        }
        let receiver = self.expr(receiver)?;
        self.invoke(expr, &receiver.ty.clone(), Some(receiver), name, args)
    }

    pub(super) fn invoke<'e>(
        &mut self,
        expr: &'e Expr,
        owner: &JavaType,
        receiver: Option<Typed>,
        name: &str,
        args: &'e [Expr],
    ) -> Checked<'e> {
        let overloads = self.overloads(expr, owner, name)?;
        let args = args.iter().map(|arg| self.expr(arg)).collect::<Result<Vec<_>, _>>()?;
        let given: Vec<_> = args.iter().map(|arg| &arg.ty).collect();
        let fault = |message: String| Fault::new(expr, message).at(name);
        let keeps_bounds =
            |it: &&Method| given.iter().zip(&it.params).all(|(arg, param)| self.keeps_bounds(it, arg, param));
        let fitting = Vec::from_iter(overloads.iter().filter(keeps_bounds));
        let overload = |it: &&Method| Overload {
            params: it.params.iter().map(|param| it.bounded(param)).collect(),
            is_varargs: it.is_varargs,
        };
        let (method, spreads) =
            match choose_overload(self.classes, &Vec::from_iter(fitting.iter().map(overload)), &given) {
                Ok((at, spreads)) => (fitting[at], spreads),
                Err(rivals) if rivals.is_empty() => {
                    let message = format!("`{name}` of {owner} does not take ({})", listed(given));
                    return Err(fault(message).remedy(format!("It takes {}.", alternatives(overloads.iter()))));
                }
                Err(rivals) => {
                    let remedy =
                        format!("Cast an argument to choose {}.", alternatives(rivals.iter().map(|&at| fitting[at])));
                    return Err(fault(format!("the call of `{name}` is ambiguous")).remedy(remedy));
                }
            };
        let returns = method.returns.as_ref().ok_or_else(|| fault(format!("`{name}` is void, so it has no value")))?;
        if !method.is_static && receiver.is_none() {
            return Err(fault(format!("`{name}` is not static, and there is no object to call it on here")));
        }
        let mut inferred = Inferred::new();
        for (at, arg) in given.iter().enumerate() {
            self.infer(param(&method.params, at, spreads), arg, &mut inferred);
        }
        let operands: Vec<_> = receiver.filter(|_| !method.is_static).into_iter().chain(args).collect();
        inferred.retain(|(_, ty)| !ty.is_class("java.lang.Object"));
        let returns =
            returns.substitute(&|name| inferred.iter().find(|(known, _)| known == name).map(|(_, ty)| ty.clone()));
        Ok(Typed::new(method.bounded(&returns), Op::Call(method.clone()), operands))
    }

    /// The public methods of that name: at least one.
    fn overloads<'e>(&self, expr: &'e Expr, owner: &JavaType, name: &str) -> Checked<'e, Vec<Method>> {
        let (public, hidden): (Vec<_>, Vec<_>) =
            self.classes.methods(owner, &|method| method == name).into_iter().partition(|it| it.through.is_some());
        if !public.is_empty() {
            return Ok(public);
        }
        if !hidden.is_empty() {
            let fault = Fault::new(expr, format!("`{name}` of {owner} is not public")).at(name);
            return Err(fault.remedy("A formula may read any field, but it calls only public methods."));
        }
        let fault = Fault::new(expr, format!("{owner} has no method `{name}`"));
        if matches!(owner, JavaType::Array(_)) && matches!(name, "length" | "size") {
            return Err(fault.remedy("Did you mean length, without parentheses?"));
        }
        let known = self.classes.methods(owner, &|_| true);
        let known = known.iter().filter(|it| it.through.is_some()).map(|it| &*it.name);
        let forms = ["old", "near", "reach", "throws", "forall", "exists", "sum", "max", "min"];
        Err(fault.instead_of(name, known.chain(forms.into_iter().filter(|_| *owner == self.site.class))))
    }

    /// A `Class<String>` is no `Class<A>` if `A extends Annotation`. A raw type passes, as it does for javac.
    fn keeps_bounds(&self, method: &Method, arg: &JavaType, param: &JavaType) -> bool {
        let JavaType::Class { name, args: wanted } = param else { return true };
        let Some(JavaType::Class { args: given, .. }) = self.classes.as_supertype(arg, name) else { return true };
        let mut bounded = given.iter().zip(wanted.iter()).filter(|(_, wanted)| matches!(wanted, JavaType::Var(_)));
        bounded.all(|(given, wanted)| self.classes.is_subtype(given, &method.bounded(wanted)))
    }

    fn infer(&self, param: &JavaType, arg: &JavaType, inferred: &mut Inferred) {
        match (param, arg) {
            _ if arg.is_null() => {}
            (JavaType::Var(name), _) => match inferred.iter_mut().find(|(known, _)| known == name) {
                Some((_, ty)) => *ty = self.classes.common_supertype(ty, &arg.boxed()),
                None => inferred.push((name.clone(), arg.boxed())),
            },
            (JavaType::Array(param), JavaType::Array(arg)) => self.infer(param, arg, inferred),
            (JavaType::Class { name, args }, _) if !args.is_empty() => {
                let arg = self.classes.as_supertype(&arg.boxed(), name).unwrap_or_else(JavaType::object);
                args.iter().enumerate().for_each(|(at, param)| self.infer(param, &arg.argument(at), inferred));
            }
            _ => {}
        }
    }
}

fn alternatives<'m>(methods: impl Iterator<Item = &'m Method>) -> String {
    let mut lists: Vec<_> = methods.map(|method| format!("({})", listed(&method.params))).collect();
    if lists.len() > MOST_OVERLOADS_NAMED {
        lists.splice(MOST_OVERLOADS_NAMED.., ["others".to_owned()]);
    }
    lists.join(" or ")
}
