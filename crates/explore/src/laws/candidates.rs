//! The laws that a member's signature suggests.

use crate::formulas::terms::LiveTerm;
use export::judging::changes_an_object;
use infer::Phase;
use java::{ClassPath, Method, Type};
use model::Oracle;
use oracles::Contract;
use spec::{Expr, Primitive};

const MOST_PARTNERS: usize = 12;

const OF_EQUALS: [&str; 3] = [
    "$0 == this ==> result",
    "$0 != null ==> result == $0.equals(this)",
    "result ==> this.hashCode() == $0.hashCode()",
];
const OF_COMPARE_TO: [&str; 2] =
    ["Integer.signum(result) == -Integer.signum($0.compareTo(this))", "(result == 0) == this.equals($0)"];

pub struct Law {
    /// The first that holds is taken.
    pub wordings: Vec<Expr>,
    /// The law says nothing unless this varies, or is true.
    pub shows: Option<Expr>,
}

struct Proposer<'p> {
    path: &'p ClassPath,
    contract: &'p Contract,
    method: &'p Method,
    known: &'p [Oracle],
}

/// The most telling first. `terms` are the member's usual ones.
pub fn of(path: &ClassPath, contract: &Contract, terms: &[LiveTerm], known: &[Oracle]) -> Vec<Law> {
    let Some(method) = contract.method.as_deref().filter(|it| !it.is_constructor()) else { return Vec::new() };
    let proposer = Proposer { path, contract, method, known };
    let mut laws = proposer.contracts();
    laws.extend(proposer.round_trips());
    laws.extend(proposer.idempotence());
    laws.extend(proposer.read_backs(terms));
    laws.extend(proposer.frames(terms));
    for law in &mut laws {
        law.wordings.retain(|it| spec::check_condition(it, &contract.site, path).is_ok());
    }
    laws.retain(|law| !law.wordings.is_empty() && !known.iter().any(|it| law.wordings.contains(&it.expr)));
    laws
}

fn form(template: &str, parts: &[&Expr]) -> Expr {
    template.parse::<Expr>().expect("the forms parse").fill(parts)
}

impl Proposer<'_> {
    fn contracts(&self) -> Vec<Law> {
        let forms: &[&str] = match (&*self.method.name, &self.method.erased_params[..]) {
            _ if self.method.access.is_static() => &[],
            ("equals", [other]) if other.is_class("java.lang.Object") => &OF_EQUALS,
            ("compareTo", [_]) if self.path.is_subclass(&self.contract.class, "java.lang.Comparable") => {
                &OF_COMPARE_TO[..1 + usize::from(self.has_equals(&self.contract.class))]
            }
            _ => &[],
        };
        let law = |template: &&str| {
            let other = Expr::Var(self.contract.site.params[0].0.clone());
            Law { wordings: vec![form(template, &[&other])], shows: None }
        };
        forms.iter().map(law).collect()
    }

    /// The receiver and the parameters, if the member computes a value from them and changes nothing.
    fn inputs(&self) -> Vec<(Expr, Type)> {
        let computes = self.method.erased_returns.as_ref().is_some_and(|it| *it != Type::Prim(Primitive::Boolean));
        if !computes || !self.path.is_pure(self.method) || self.path.is_getter(self.method) {
            return Vec::new();
        }
        let this = (!self.method.access.is_static()).then(|| (Expr::This, Type::class(self.contract.class.clone())));
        let names = self.contract.site.params.iter().map(|(name, _)| Expr::Var(name.clone()));
        this.into_iter().chain(names.zip(self.method.erased_params.iter().cloned())).collect()
    }

    /// Another method, or the same one, gives an input back from the result.
    fn round_trips(&self) -> Vec<Law> {
        let inputs = self.inputs();
        let Some(given) = self.method.erased_returns.as_ref().filter(|_| !inputs.is_empty()) else { return Vec::new() };
        let other_class = given.class_name().filter(|it| self.path.is_own(it) && **it != self.contract.class);
        let mut laws = Vec::new();
        for class in [&self.contract.class].into_iter().chain(other_class) {
            for partner in self.path.public_methods(class).iter().filter(|it| self.is_partner(it)) {
                for (input, ty) in inputs.iter().filter(|(_, ty)| partner.erased_returns.as_ref() == Some(ty)) {
                    let others = Vec::from_iter(inputs.iter().filter(|(other, _)| other != input));
                    let Some(back) = self.call(class, partner, given, &others) else { continue };
                    // A method that gives its input back as it is undoes nothing.
                    let shows =
                        self.same(&Expr::Result, input, ty).pop().filter(|_| given == ty).map(|it| it.negated());
                    laws.push(Law {
                        wordings: self.same(&back, input, ty),
                        shows: shows.or(Some(Expr::Result).filter(|_| is_plain(given))),
                    });
                }
            }
        }
        laws.truncate(MOST_PARTNERS);
        laws
    }

    fn is_partner(&self, method: &Method) -> bool {
        self.path.is_own(&method.owner)
            && !method.is_constructor()
            && !method.is_deprecated
            && self.path.is_pure(method)
            && !self.path.is_getter(method)
    }

    /// A second call changes nothing more. Where a formula gives the result, that goes without saying.
    fn idempotence(&self) -> Option<Law> {
        let (inputs, ty) = (self.inputs(), self.method.erased_returns.as_ref()?);
        let (input, _) =
            inputs.iter().find(|(_, it)| it == ty).filter(|_| !self.states(&|it| it.has(&Expr::Result)))?;
        let others = Vec::from_iter(inputs.iter().filter(|(other, _)| other != input));
        let again = self.call(&self.contract.class, self.method, ty, &others)?;
        Some(Law {
            wordings: self.same(&again, &Expr::Result, ty),
            shows: Some(self.same(&Expr::Result, input, ty).pop()?.negated()),
        })
    }

    /// The result takes the first place of its type, and `others` fill the rest in their order.
    fn call(&self, class: &str, method: &Method, given: &Type, others: &[&(Expr, Type)]) -> Option<Expr> {
        let receiver = (!method.access.is_static()).then(|| Type::class(class));
        let places = Vec::from_iter(receiver.iter().chain(&method.erased_params));
        let own = places.iter().position(|ty| *ty == given)?;
        let mut others = others.iter();
        let filled = |(at, ty): (usize, &&Type)| match at == own {
            true => Some(Expr::Result),
            false => others.find(|(_, other)| other == *ty).map(|(expr, _)| expr.clone()),
        };
        let mut args = places.iter().enumerate().map(filled).collect::<Option<Vec<_>>>()?;
        Some(match receiver {
            Some(_) => Expr::Call(args.remove(0).into(), method.name.clone(), args),
            None => Expr::StaticCall(self.path.class(class)?.source_name.clone(), method.name.clone(), args),
        })
    }

    /// What a query gives afterwards for an argument of a method that changes its object, as `get(key)` after `put`.
    fn read_backs(&self, terms: &[LiveTerm]) -> Vec<Law> {
        let site = &self.contract.site;
        let law = |live: &LiveTerm| {
            let now = &live.term.expr;
            let Expr::Call(object, _, key) = now else { return None };
            let is_query =
                **object == Expr::This && matches!(key[..], [Expr::Var(_)]) && live.term.phase == Phase::After;
            let is_open =
                is_query && !self.states(&|it| it == now) && !changes_an_object(self.path, self.contract, now);
            let ty = spec::check(now, site, self.path).ok().filter(|_| is_open)?.ty;
            let others = site.params.iter().map(|(name, _)| Expr::Var(name.clone())).filter(|it| *it != key[0]);
            let amounts = Vec::from_iter(others);
            let mut wordings = Vec::from_iter(amounts.iter().flat_map(|it| self.same(now, it, &ty.erased())));
            if ty == Type::BOOLEAN {
                wordings.extend([now.clone(), now.negated()]);
            } else if matches!(ty, Type::Prim(Primitive::Int | Primitive::Long)) {
                for amount in amounts.iter().chain([&Expr::Literal(spec::Literal::Int(1))]) {
                    wordings.extend(["$0 == old($0) + $1", "$0 == old($0) - $1"].map(|it| form(it, &[now, amount])));
                }
            }
            wordings.extend(wordings.clone().iter().map(|it| form("result ==> $0", &[it])));
            // It must be the call that makes it so.
            Some(Law { wordings, shows: Some(self.same(now, &now.clone().old(), &ty.erased()).pop()?.negated()) })
        };
        terms.iter().filter(|_| !self.path.is_pure(self.method)).filter_map(law).collect()
    }

    /// The getters that a method which changes its object leaves alone, or that a changed copy keeps.
    fn frames(&self, terms: &[LiveTerm]) -> Vec<Law> {
        let changes = !self.path.is_pure(self.method);
        let copies = self.method.erased_returns.as_ref().is_some_and(|it| it.is_class(&self.contract.class));
        let methods = self.path.public_methods(&self.contract.class);
        let frame = |live: &LiveTerm| {
            let now = &live.term.expr;
            let Expr::Call(object, name, args) = now else { return None };
            let getter = methods.iter().find(|it| it.name == *name && it.params.is_empty())?;
            let ty = getter.erased_returns.as_ref().filter(|_| **object == Expr::This && args.is_empty())?;
            if !changes {
                let kept = Expr::Call(Expr::Result.into(), name.clone(), Vec::new());
                let is_open = copies && !self.states(&|it| *it == kept);
                return is_open.then(|| Law { wordings: self.same(&kept, now, ty), shows: Some(now.clone()) });
            }
            if self.is_fixed(getter) || !self.path.is_pure(getter) || self.states(&|it| it == now) {
                return None;
            }
            let mut wordings = self.same(now, &now.clone().old(), ty);
            wordings.extend(wordings.clone().iter().map(|it| form("!result ==> $0", &[it])));
            Some(Law { wordings, shows: Some(now.clone()) })
        };
        let getters = terms.iter().filter(|live| live.term.phase == Phase::After && !live.term.is_derived);
        getters.filter_map(frame).collect()
    }

    /// It gives a final field whose value cannot change.
    fn is_fixed(&self, getter: &Method) -> bool {
        let field = self.path.field_of_getter(getter).zip(self.path.class(&getter.owner));
        field.is_some_and(|(name, class)| {
            let is_value = |ty: &Type| ty.unboxed().is_some() || ty.is_class("java.lang.String");
            class.fields.iter().any(|it| it.name == name && it.access.is_final() && is_value(&it.erased))
        })
    }

    /// Whether a known formula gives such an outcome on every call.
    fn states(&self, is_it: &dyn Fn(&Expr) -> bool) -> bool {
        self.known.iter().flat_map(super::defined_by).any(is_it)
    }

    /// The ways to say that two values of that type are the same. The last is defined on every call.
    fn same(&self, a: &Expr, b: &Expr, ty: &Type) -> Vec<Expr> {
        let forms: &[&str] = match ty {
            Type::Prim(Primitive::Float | Primitive::Double) => &["Double.compare($0, $1) == 0"],
            Type::Prim(_) => &["$0 == $1"],
            Type::Array(element) if matches!(**element, Type::Prim(_)) => &["java.util.Arrays.equals($0, $1)"],
            Type::Class { name, .. } if self.path.is_subclass(name, "java.lang.Enum") => &["$0 == $1"],
            Type::Class { name, .. } if self.has_equals(name) => &["$0.equals($1)", "java.util.Objects.equals($0, $1)"],
            _ => &[],
        };
        forms.iter().map(|template| form(template, &[a, b])).collect()
    }

    fn has_equals(&self, class: &str) -> bool {
        self.path.public_methods(class).iter().any(|it| &*it.name == "equals" && &*it.owner != "java.lang.Object")
    }
}

/// Its values are recorded with their content.
fn is_plain(ty: &Type) -> bool {
    matches!(ty, Type::Prim(_) | Type::Array(_)) || ty.is_class("java.lang.String")
}
