//! What a member's code, in either version, offers to formulas.

use super::typing::{Sites, methods};
use super::values::formula_type;
use crate::api::Callable;
use crate::{Api, Member};
use java::{Known, Method, Name, Type};
use spec::{Expr, Literal};

/// Each costs time in every run, and those late in a long method seldom decide its outcome alone.
const MOST_TESTS: usize = 48;
const MOST_VALUES: usize = 24;

/// The caller fills in `parts`.
pub fn of_member(api: &Api, member: &Member, param_names: &[Name], sites: &Sites) -> infer::CodeFacts {
    let callable = member.callable();
    let signature = callable.has_receiver().then(|| (callable.name().clone(), param_names.len()));
    let mut code = infer::CodeFacts { signature, ..infer::CodeFacts::default() };
    let is_common = |callee: &Method| {
        api.callables(&callee.owner).iter().filter_map(Callable::method).any(|it| it.has_signature_of(callee))
    };
    for (version, class, method) in methods(api, member) {
        let reading = version.read(class, method, param_names, &is_common);
        let typed = |known: Known| (with_characters(&known.expr, sites), formula_type(api, &known.ty));
        let (index, zero) = (Expr::Var("$0".into()), Expr::Literal(Literal::Int(0)));
        let compiles = |expr: &Expr| {
            let expr = expr.replaced(&index, &zero);
            sites.admit_input(&expr)
                && !expr.contains(&|part| is_foreign_field(api, member, part, sites) || is_slow(part))
        };
        let tests = reading
            .tests
            .iter()
            .map(|(test, opposite)| (with_characters(test, sites), with_characters(opposite, sites)));
        merge(&mut code.tests, tests.filter(|(test, _)| compiles(test)).take(MOST_TESTS));
        merge(
            &mut code.values,
            reading.values.into_iter().filter(|it| compiles(&it.expr)).map(typed).take(MOST_VALUES),
        );
        merge(
            &mut code.elements,
            reading.elements.into_iter().filter(|it| compiles(&it.expr)).map(typed).take(MOST_VALUES),
        );
        code.has_one_way_out |= reading.results.len() == 1;
        code.ways_out = code.ways_out.max(reading.results.len());
        merge(&mut code.raised, reading.raised.into_iter().map(|class| api.source_name(&Type::class(class)).into()));
    }
    if api.change().is_none() {
        let mut overflows = Vec::new();
        expressions(&code).iter().for_each(|expr| gather_overflows(expr, sites, &mut overflows));
        merge(&mut code.tests, overflows.into_iter().map(|test| (test.clone(), test.negated())));
    }
    code
}

/// A loop within a loop over a text, which may have thousands of characters. Nobody would read it either.
fn is_slow(expr: &Expr) -> bool {
    let Expr::Range { high, body, .. } = expr else { return false };
    let is_of_text = |it: &Expr| matches!(it, Expr::Call(_, name, _) if matches!(&**name, "length" | "toCharArray"));
    high.contains(&is_of_text) && body.contains(&|it| matches!(it, Expr::Range { .. }))
}

/// One that is not public, in another source file. The calls into that file are read too, but a reviewer of a change does
/// not know its fields, and nobody knows those of a dependency.
fn is_foreign_field(api: &Api, member: &Member, expr: &Expr, sites: &Sites) -> bool {
    let Expr::Field(object, name) = expr else { return false };
    let Some(class) = sites.type_of(object).and_then(|ty| ty.class_name().cloned()) else { return false };
    let outermost = |class: &Name| class.split('$').next().map(str::to_owned);
    let family = Vec::from_iter(api.new.supertypes(&member.callable().class).iter().map(outermost));
    let is_known = |it: &Name| api.new.is_own(it) && (api.change().is_none() || family.contains(&outermost(it)));
    let owners = api.new.supertypes(&class).to_vec().into_iter().filter(|it| !is_known(it));
    let mut fields = owners.filter_map(|it| api.new.class(&it)).flat_map(|owner| owner.fields.clone());
    fields.any(|field| field.name == *name && !field.access.is_public())
}

/// `indexOf` takes a character as an `int`, so the bytecode of `indexOf('/', 2)` says 47. And a loop over `toCharArray()`
/// would copy the text for each of its characters.
fn with_characters(expr: &Expr, sites: &Sites) -> Expr {
    let mut expr = expr.map_children(|child| with_characters(child, sites));
    let copied_text = |array: &Expr| match array {
        Expr::Call(text, name, args) if &**name == "toCharArray" && args.is_empty() => {
            sites.type_of(text).is_some_and(|ty| ty.is_class("java.lang.String")).then(|| text.clone())
        }
        _ => None,
    };
    let direct = match &expr {
        Expr::Field(array, name) => copied_text(array).map(|text| Expr::Call(text, name.clone(), Vec::new())),
        Expr::Index(array, index) => {
            copied_text(array).map(|text| Expr::Call(text, "charAt".into(), vec![(**index).clone()]))
        }
        _ => None,
    };
    if let Some(direct) = direct {
        return direct;
    }
    if let Expr::Call(object, name, args) = &mut expr
        && matches!(&**name, "indexOf" | "lastIndexOf")
        && sites.type_of(object).is_some_and(|ty| ty.is_class("java.lang.String"))
        && let Some(Expr::Literal(sought @ Literal::Int(9..=0xFFFF))) = args.first_mut()
        && let Literal::Int(code) = *sought
    {
        *sought = Literal::Char(code as u16);
    }
    expr
}

/// What the calls of `Math.addExact` and its like test. Their exception may come before the member's own.
fn gather_overflows(expr: &Expr, sites: &Sites, tests: &mut Vec<Expr>) {
    expr.children().into_iter().for_each(|child| gather_overflows(child, sites, tests));
    let Expr::StaticCall(class, name, args) = expr else { return };
    let Some(is_int) = sites.type_of(expr).map(|ty| ty == Type::INT).filter(|_| &**class == "java.lang.Math") else {
        return;
    };
    let is_by_one = matches!(args[..], [_, Expr::Literal(Literal::Int(1) | Literal::Long(1))]);
    let limit = |end: &str| format!("$0 == {}.{end}_VALUE", if is_int { "Integer" } else { "Long" });
    let form = match &**name {
        "incrementExact" => limit("MAX"),
        "addExact" if is_by_one => limit("MAX"),
        "decrementExact" | "negateExact" | "absExact" => limit("MIN"),
        "subtractExact" if is_by_one => limit("MIN"),
        "toIntExact" => "(int) $0 != $0".into(),
        "addExact" if is_int => "(long) $0 + $1 != $0 + $1".into(),
        "subtractExact" if is_int => "(long) $0 - $1 != $0 - $1".into(),
        "multiplyExact" if is_int => "(long) $0 * $1 != $0 * $1".into(),
        _ => return,
    };
    let test = form.parse::<Expr>().expect("the forms parse").fill(&Vec::from_iter(args));
    tests.extend(sites.admit_input(&test).then_some(test));
}

pub fn expressions(code: &infer::CodeFacts) -> Vec<Expr> {
    let values = code.values.iter().chain(&code.elements).map(|(value, _)| value);
    code.tests.iter().map(|(test, _)| test).chain(values).cloned().collect()
}

fn merge<T: PartialEq>(known: &mut Vec<T>, more: impl Iterator<Item = T>) {
    for item in more {
        if !known.contains(&item) {
            known.push(item);
        }
    }
}
