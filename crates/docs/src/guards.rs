//! The guards at the start of a body: the conditions on a call under which it throws, in terms of the public API.

use std::sync::Arc;

use java::{Call, Fragment, Method, Name, Statement};
use spec::{BinaryOp, Expr, Literal, Site, UnaryOp, simple_name};

use crate::question::{Kind, Library};
use crate::read::{Member, param_names, precedence, type_name};
use crate::tokens::{Sort, is_observer};

pub(crate) struct Guard {
    pub condition: Expr,
    /// The same, but for the inputs on which another exception comes first. `None` if one always does.
    pub when_first: Option<Expr>,
    pub exception: Name,
}

const NULL_POINTER: &str = "java.lang.NullPointerException";
const ILLEGAL_ARGUMENT: &str = "java.lang.IllegalArgumentException";

/// Checks of the JDK and of common dependencies, whose source is not at hand: the class, the method, what its first
/// argument must not be, and the exception.
const KNOWN_CHECKS: [(&str, &str, Literal, &str); 9] = [
    ("java.util.Objects", "requireNonNull", Literal::Null, NULL_POINTER),
    ("com.google.common.base.Preconditions", "checkNotNull", Literal::Null, NULL_POINTER),
    ("com.google.common.base.Preconditions", "checkArgument", Literal::Bool(false), ILLEGAL_ARGUMENT),
    ("com.google.common.base.Preconditions", "checkState", Literal::Bool(false), "java.lang.IllegalStateException"),
    ("org.apache.commons.lang3.Validate", "notNull", Literal::Null, NULL_POINTER),
    ("org.apache.commons.lang3.Validate", "isTrue", Literal::Bool(false), ILLEGAL_ARGUMENT),
    ("org.springframework.util.Assert", "notNull", Literal::Null, ILLEGAL_ARGUMENT),
    ("org.springframework.util.Assert", "isTrue", Literal::Bool(false), ILLEGAL_ARGUMENT),
    ("org.springframework.util.Assert", "state", Literal::Bool(false), "java.lang.IllegalStateException"),
];

/// How many calls deep checks are looked for.
const MOST_DEPTH: usize = 3;

/// Under more conditions than this, a guard is the method's logic rather than its contract.
const LONGEST_PATH: usize = 3;

/// One for each class of exception, in the order of the body.
pub(crate) fn guards(library: &Library, member: &Member) -> Vec<Guard> {
    let names = param_names(&member.method);
    let values = names.iter().map(|name| (&**name != "result").then(|| Expr::Var(name.clone()))).collect();
    let mut walk = Walk { library, site: library.site(member, Kind::Throws), found: Vec::new(), is_pristine: true };
    walk.body(Frame { method: member.method.clone(), values, has_this: true, depth: 0 }, Vec::new());
    let mut guards: Vec<Guard> = Vec::new();
    for (exception, _) in &walk.found {
        let cases = || walk.found.iter().enumerate().filter(|(_, (other, _))| other == exception);
        let when_first = |(at, (_, case)): (usize, &(Name, Expr))| {
            let is_other = |it: &&(Name, Expr)| !library.sources.classes.is_subclass(&it.0, exception);
            let earlier =
                Vec::from_iter(walk.found[..at].iter().filter(is_other).map(|(_, it)| walk.tidied(&it.simplified())));
            precedence::after(&Vec::from_iter(&earlier), &walk.tidied(&case.simplified()))
        };
        let joined = |cases: Vec<Expr>| (!cases.is_empty()).then(|| walk.tidied(&Expr::any(cases).simplified()));
        if guards.iter().all(|guard| guard.exception != *exception) {
            guards.extend(joined(cases().map(|(_, (_, case))| case.clone()).collect()).map(|condition| Guard {
                condition,
                when_first: joined(cases().filter_map(when_first).collect()),
                exception: exception.clone(),
            }));
        }
    }
    guards
}

struct Walk<'w, 's> {
    library: &'w Library<'s>,
    site: Site,
    /// Each `throw` with its condition, in the order of the body.
    found: Vec<(Name, Expr)>,
    /// No statement so far can have changed an object.
    is_pristine: bool,
}

struct Frame {
    method: Arc<Method>,
    /// Of its parameters, in the terms of the member. `None` where that is not known.
    values: Vec<Option<Expr>>,
    /// Its `this` is the member's.
    has_this: bool,
    depth: usize,
}

/// How control leaves some statements.
#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Onward,
    Throws,
    Returns,
    /// It may go on or return.
    Unknown,
}

impl Walk<'_, '_> {
    fn body(&mut self, mut frame: Frame, path: Vec<Expr>) {
        if let Some(declaration) = self.library.sources.declaration(&frame.method) {
            self.block(&mut frame, &declaration.statements(), Some(path));
        }
    }

    /// `path` is the condition for getting here, if that is known.
    fn block(&mut self, frame: &mut Frame, statements: &[Statement], mut path: Option<Vec<Expr>>) -> Exit {
        let mut exit = Exit::Onward;
        for statement in statements {
            match statement {
                Statement::Throw(class) => {
                    let exception =
                        class.as_ref().map(|class| self.library.sources.likely_class(&frame.method.owner, class));
                    path.zip(exception).into_iter().for_each(|(path, exception)| self.record(path, exception));
                    return if exit == Exit::Onward { Exit::Throws } else { Exit::Unknown };
                }
                Statement::Return(code) => {
                    self.code(frame, code, path.as_deref());
                    return Exit::Returns;
                }
                Statement::Simple(code) | Statement::Compound(code) => {
                    self.code(frame, code, path.as_deref());
                    if code.may_return && matches!(statement, Statement::Compound(_)) {
                        (exit, path) = (Exit::Unknown, None);
                    }
                }
                Statement::If { condition, then, otherwise } => {
                    let condition = self.expr(frame, condition);
                    let sides = [condition.clone(), condition.map(|it| it.negated())];
                    let on = |side: usize| Some([path.clone()?, vec![sides[side].clone()?]].concat());
                    let exits = [self.block(frame, then, on(0)), self.block(frame, otherwise, on(1))];
                    let goes_on = |exit| matches!(exit, Exit::Onward | Exit::Throws);
                    if !exits.into_iter().all(goes_on) {
                        let only = exits.iter().position(|exit| *exit == Exit::Onward);
                        (exit, path) = (Exit::Unknown, only.and_then(on));
                    } else if exits == [Exit::Throws; 2] {
                        return if exit == Exit::Onward { Exit::Throws } else { Exit::Unknown };
                    }
                }
            }
        }
        exit
    }

    fn code(&mut self, frame: &mut Frame, code: &Fragment, path: Option<&[Expr]>) {
        for call in &code.calls {
            let (was_pristine, known) = (self.is_pristine, self.found.len());
            path.into_iter().for_each(|path| self.call(frame, call, path));
            self.is_pristine =
                was_pristine && (self.found.len() > known && self.is_pristine || is_observer(&call.name));
        }
        self.is_pristine &= code.assigned.is_empty() && !code.text.contains(" = ") || code.text.starts_with("final ");
        for (name, value) in param_names(&frame.method).iter().zip(&mut frame.values) {
            value.take_if(|_| code.assigned.iter().any(|assigned| **assigned == **name));
        }
    }

    fn call(&mut self, frame: &Frame, call: &Call, path: &[Expr]) {
        let (sources, owner) = (self.library.sources, &frame.method.owner);
        let (owners, name) = match (call.qualifier.as_str(), call.name.as_str()) {
            ("", "this") => (vec![owner.clone()], "<init>"),
            ("", "super") => (sources.classes.supertypes(owner).iter().skip(1).take(1).cloned().collect(), "<init>"),
            ("", name) => (sources.owners_in_scope(owner, name), name),
            (qualifier, name) => (vec![sources.likely_class(owner, qualifier)], name),
        };
        let values: Vec<Option<Expr>> = call.args.iter().map(|arg| self.expr(frame, arg)).collect();
        let known =
            KNOWN_CHECKS.iter().find(|(class, method, ..)| *method == name && owners.iter().any(|it| &**it == *class));
        if let (Some((.., refused, exception)), Some(Some(value))) = (known, values.first()) {
            let condition = Expr::binary(BinaryOp::Eq, value.clone(), Expr::Literal(refused.clone())).simplified();
            self.record([path, &[condition]].concat(), (*exception).into());
        } else if frame.depth < MOST_DEPTH
            && let Some(method) = self.callee(&owners, name, &values)
        {
            // A subclass may override the helper, and a method of another object has another `this`.
            let is_fixed = !method.is_virtual() || method.access.is_final();
            let has_this =
                frame.has_this && call.qualifier.is_empty() && sources.classes.is_subclass(owner, &method.owner);
            if is_fixed && (has_this || method.access.is_static()) {
                self.body(Frame { method, values, has_this, depth: frame.depth + 1 }, path.to_vec());
            }
        }
    }

    /// The overload that a call names, if the number or the exact types of its arguments leave no doubt.
    fn callee(&self, owners: &[Name], name: &str, values: &[Option<Expr>]) -> Option<Arc<Method>> {
        let classes = &self.library.sources.classes;
        let inherited =
            |owner: &Name| if name == "<init>" { vec![owner.clone()] } else { classes.supertypes(owner).to_vec() };
        let all = owners.iter().flat_map(inherited).filter_map(|owner| classes.class(&owner));
        let mut overloads: Vec<Arc<Method>> = Vec::new();
        for method in
            all.flat_map(|class| class.methods.iter().filter(|it| &*it.name == name).cloned().collect::<Vec<_>>())
        {
            let fits = method.params.len() == values.len()
                || method.access.is_varargs() && method.params.len() <= values.len() + 1;
            if fits && !overloads.iter().any(|known| known.has_signature_of(&method)) {
                overloads.push(method);
            }
        }
        if overloads.len() > 1 {
            let type_of = |value: &Option<Expr>| {
                Some(spec::check(value.as_ref()?, &self.site, classes).ok()?.ty.erased().to_string())
            };
            let given: Vec<Option<String>> = values.iter().map(type_of).collect();
            let is_exact = |(given, ty): (&Option<String>, &java::Type)| {
                given.as_ref().is_none_or(|given| simple_name(given) == simple_name(&type_name(ty)))
            };
            overloads.retain(|it| given.iter().zip(&it.erased_params).all(is_exact));
        }
        overloads.pop().filter(|only| overloads.is_empty() && (!only.access.is_varargs() || only.params.len() > 1))
    }

    fn record(&mut self, path: Vec<Expr>, exception: Name) {
        let is_constant = |part: &Expr| !part.contains(&|it| matches!(it, Expr::Var(_) | Expr::This));
        let parts = || path.iter().flat_map(|it| it.operands(BinaryOp::And)).flat_map(|it| it.operands(BinaryOp::Or));
        let is_telling = path.len() <= LONGEST_PATH && !parts().any(is_constant);
        let condition = Expr::all(path.iter().cloned());
        if is_telling && self.library.accepts(&condition, &self.site) {
            self.found.push((exception, condition));
        }
    }

    /// With `a >= b` for `!(a < b)` where no NaN can tell them apart.
    fn tidied(&self, expr: &Expr) -> Expr {
        let is_integer = |operand: &Expr| {
            let typed = spec::check(operand, &self.site, &self.library.sources.classes);
            typed.is_ok_and(|typed| self.library.types.of(&typed.ty).sort == Sort::Integer)
        };
        match expr {
            Expr::Unary(UnaryOp::Not, inner) if inner.children().into_iter().all(is_integer) => {
                inner.negated_over_integers()
            }
            _ => expr.map_children(|child| self.tidied(child)),
        }
    }

    fn expr(&self, frame: &Frame, source: &str) -> Option<Expr> {
        self.translated(frame, &source.parse().ok()?)
    }

    /// In the member's terms. `None` if it reads a local variable, a field, or an object that may have changed.
    fn translated(&self, frame: &Frame, expr: &Expr) -> Option<Expr> {
        let sources = self.library.sources;
        let class = |written: &str| {
            Some(sources.classes.class(&sources.class_named(&frame.method.owner, written)?)?.source_name.clone())
        };
        let mut is_known = true;
        let mut translated = expr.map_children(|child| {
            self.translated(frame, child).unwrap_or_else(|| {
                is_known = false;
                Expr::This
            })
        });
        match &mut translated {
            Expr::Var(name) => {
                return frame.values.get(param_names(&frame.method).iter().position(|it| it == name)?)?.clone();
            }
            Expr::This => {
                is_known = frame.has_this && !frame.method.access.is_static() && !frame.method.is_constructor()
            }
            Expr::Field(_, name) => is_known &= &**name == "length",
            Expr::Call(_, name, _) => is_known &= self.is_pristine && is_observer(name),
            Expr::StaticCall(owner, name, _) => (*owner, is_known) = (class(owner)?, is_known && is_observer(name)),
            Expr::InstanceOf(_, owner) => *owner = class(owner)?,
            Expr::Index(..) => is_known &= self.is_pristine,
            Expr::Literal(_) | Expr::Unary(..) | Expr::Binary(..) => {}
            _ => return None,
        }
        is_known.then_some(translated)
    }
}
