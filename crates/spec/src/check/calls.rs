//! Chooses among overloads as javac does (JLS 15.12), and infers the result of a generic method from its arguments.

use super::{Checked, Checker, Fault, Op, Typed};
use crate::java_type::listed;
use crate::{Expr, JavaType, Method};
use std::sync::Arc;

const MOST_OVERLOADS_NAMED: usize = 6;

/// Each is tried only if those before it find no method.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Subtypes,
    Boxing,
    Varargs,
}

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
        let applicable = |phase| {
            let found: Vec<_> = overloads.iter().filter(|method| self.accepts(method, &given, phase)).collect();
            (!found.is_empty()).then_some((phase, found))
        };
        let Some((phase, found)) = [Phase::Subtypes, Phase::Boxing, Phase::Varargs].into_iter().find_map(applicable)
        else {
            let message = format!("`{name}` of {owner} does not take ({})", listed(given));
            return Err(fault(message).remedy(format!("It takes {}.", alternatives(overloads.iter()))));
        };
        let is_best = |it: &&&Method| found.iter().all(|other| self.is_as_specific(it, other, given.len(), phase));
        let Some(&method) = found.iter().find(is_best) else {
            let remedy = format!("Cast an argument to choose {}.", alternatives(found.into_iter()));
            return Err(fault(format!("the call of `{name}` is ambiguous")).remedy(remedy));
        };
        let returns = method.returns.as_ref().ok_or_else(|| fault(format!("`{name}` is void, so it has no value")))?;
        if !method.is_static && receiver.is_none() {
            return Err(fault(format!("`{name}` is not static, and there is no object to call it on here")));
        }
        let mut inferred = Inferred::new();
        for (at, arg) in given.iter().enumerate() {
            self.infer(param(method, at, phase), arg, &mut inferred);
        }
        let operands: Vec<_> = receiver.filter(|_| !method.is_static).into_iter().chain(args).collect();
        Ok(Typed::new(filled(returns, &inferred), Op::Call(method.clone()), operands))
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

    fn accepts(&self, method: &Method, given: &[&JavaType], phase: Phase) -> bool {
        let has_arity = match phase {
            Phase::Varargs => method.is_varargs && given.len() + 1 >= method.params.len(),
            _ => given.len() == method.params.len(),
        };
        let fits = |(at, arg): (usize, &&JavaType)| match phase {
            Phase::Subtypes => self.is_subtype(arg, param(method, at, phase)),
            _ => self.converts(arg, param(method, at, phase)),
        };
        let keeps_bounds = |(at, arg): (usize, &&JavaType)| self.keeps_bounds(arg, param(method, at, phase));
        has_arity && given.iter().enumerate().all(|it| fits(it) && keeps_bounds(it))
    }

    /// A `Class<String>` is no `Class<A>` if `A extends Annotation`. A raw type passes, as it does for javac.
    fn keeps_bounds(&self, arg: &JavaType, param: &JavaType) -> bool {
        let JavaType::Class { name, args: wanted } = param else { return true };
        let Some(JavaType::Class { args: given, .. }) = self.classes.as_supertype(arg, name) else { return true };
        given.iter().zip(wanted).all(|pair| match pair {
            // Only the first of its bounds is known.
            (JavaType::Variable { .. }, _) => true,
            (given, JavaType::Variable { bound, .. }) => self.is_subtype(given, bound),
            _ => true,
        })
    }

    fn is_as_specific(&self, method: &Method, other: &Method, args: usize, phase: Phase) -> bool {
        (0..args.max(other.params.len())).all(|at| self.is_subtype(param(method, at, phase), param(other, at, phase)))
    }

    fn infer(&self, param: &JavaType, arg: &JavaType, inferred: &mut Inferred) {
        match (param, arg) {
            (_, JavaType::Null) => {}
            (JavaType::Variable { name, .. }, _) => match inferred.iter_mut().find(|(known, _)| known == name) {
                Some((_, ty)) => *ty = self.common_supertype(ty, &arg.boxed()),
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

/// The type that the argument at that place must have.
fn param(method: &Method, at: usize, phase: Phase) -> &JavaType {
    match method.params.last() {
        Some(JavaType::Array(element)) if phase == Phase::Varargs && at + 1 >= method.params.len() => element,
        _ => &method.params[at],
    }
}

fn filled(ty: &JavaType, inferred: &Inferred) -> JavaType {
    match ty {
        JavaType::Variable { name, bound } => {
            let known = inferred.iter().find(|(known, ty)| known == name && !ty.is_class("java.lang.Object"));
            known.map_or(&**bound, |(_, ty)| ty).clone()
        }
        JavaType::Array(element) => JavaType::Array(filled(element, inferred).into()),
        JavaType::Class { name, args } => {
            JavaType::Class { name: name.clone(), args: args.iter().map(|arg| filled(arg, inferred)).collect() }
        }
        JavaType::Primitive(_) | JavaType::Null => ty.clone(),
    }
}

fn alternatives<'m>(methods: impl Iterator<Item = &'m Method>) -> String {
    let mut lists: Vec<_> = methods.map(|method| format!("({})", listed(&method.params))).collect();
    if lists.len() > MOST_OVERLOADS_NAMED {
        lists.splice(MOST_OVERLOADS_NAMED.., ["others".to_owned()]);
    }
    lists.join(" or ")
}
