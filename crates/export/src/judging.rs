//! Writes oracles as the methods of a subclass of `OracleJudge`, for whatever makes or watches a call.

use java::ClassPath;
use model::Demand;
use oracles::{Clause, Contract};
use spec::{Expr, Java, JavaType, Typed, Variables};

/// The class `OracleJudge`, which extends `Formulas`.
pub const JUDGE: &str = include_str!("OracleJudge.java");

const MOST_VALUES: usize = 6;

pub fn has_receiver(contract: &Contract) -> bool {
    !contract.site.is_static && !contract.site.is_constructor
}

/// The receiver counts as an argument.
pub fn arity(contract: &Contract) -> usize {
    usize::from(has_receiver(contract)) + contract.site.params.len()
}

pub fn variables(path: &ClassPath, contract: &Contract) -> Variables {
    let site = &contract.site;
    let typed = |ty: &JavaType, value: &str| format!("(({}) {value})", spec::java_type(ty, path));
    let params = site.params.iter().zip(usize::from(has_receiver(contract))..);
    Variables {
        this: typed(&site.class, if site.is_constructor { "result()" } else { "arguments[0]" }),
        result: typed(site.result.as_ref().unwrap_or(&JavaType::object()), "result()"),
        thrown: "thrown".into(),
        old: "old".into(),
        params: params.map(|((_, ty), at)| typed(ty, &format!("arguments[{at}]"))).collect(),
    }
}

/// Whether it calls a method that writes to an object of the call. Even a getter may fix a value that is made lazily.
pub fn changes_an_object(path: &ClassPath, contract: &Contract, formula: &Expr) -> bool {
    formula.contains(&|expr| {
        let Expr::Call(object, name, args) = expr else { return false };
        let is_of_call = matches!(**object, Expr::This | Expr::Result | Expr::Var(_));
        let typed = spec::check(object, &contract.site, path).ok().filter(|_| is_of_call);
        let Some(class) = typed.as_ref().and_then(|typed| typed.ty.class_name()) else { return false };
        let methods = path.public_methods(class);
        methods.iter().any(|method| method.name == *name && method.params.len() == args.len() && !path.is_pure(method))
    })
}

/// `prepare` and `judge`, on one line, for that many clauses.
pub fn dispatch(count: usize) -> String {
    let preparing = String::from_iter((0..count).map(|at| format!("case {at}: prepare{at}(); break; ")));
    let judging = String::from_iter((0..count).map(|at| format!("case {at}: return judge{at}(); ")));
    format!(
        "void prepare(int at) throws Throwable {{ switch (at) {{ {preparing}}} }} \
         char judge(int at) throws Throwable {{ switch (at) {{ {judging}default: return SILENT; }} }}"
    )
}

/// `prepareN` and `judgeN`, on one line.
pub fn methods<'j>(java: &mut Java<'j>, at: usize, clause: &'j Clause) -> String {
    let (before, guard, claim) = match &clause.demand {
        Demand::Throws { when, thrown } => {
            let test = java.expression(when);
            let before =
                format!("try {{ if ({test}) applies[{at}] = true; }} catch (Throwable e) {{ isBrokenBy(e, false); }}");
            let claim = thrown.as_ref().map_or("thrown != null".into(), |thrown| java.expression(thrown));
            (before, format!("applies[{at}]"), claim)
        }
        Demand::Holds { formula, only_on_return } => {
            let (guard, claim) = formula.implication().map_or((None, formula), |(guard, claim)| (Some(guard), claim));
            let returned = if *only_on_return { "thrown == null" } else { "true" };
            let guard = guard.map_or(returned.into(), |guard| format!("{returned} && ({})", java.expression(guard)));
            let claim = java.expression(claim);
            (java.take_statements_before().join(" "), guard, claim)
        }
    };
    format!(
        "void prepare{at}() throws Throwable {{ {before} }} \
         char judge{at}() throws Throwable {{ boolean isInClaim = false; \
         try {{ if (!({guard})) return SILENT; isInClaim = true; return ({claim}) ? HELD : FALSE; }} \
         catch (Throwable e) {{ return isBrokenBy(e, isInClaim) ? UNDEFINED : SILENT; }} }}"
    )
}

/// The terms that a reader needs the values of, each with its text.
pub fn parts(path: &ClassPath, contract: &Contract, clause: &Clause) -> Vec<(String, Typed)> {
    let is_before = matches!(clause.demand, Demand::Throws { .. });
    let (mut parts, mut bound, mut open) = (Vec::new(), Vec::new(), vec![&clause.oracle.expr]);
    while let Some(expr) = open.pop() {
        let moment = if is_before { expr.clone().old() } else { expr.clone() };
        let is_free = !bound.iter().any(|name: &&str| expr.mentions(name));
        let typed = spec::check(&moment, &contract.site, path).ok().filter(|_| is_free);
        let is_term = match expr {
            Expr::Literal(_) | Expr::StaticField(..) | Expr::Throws(_) | Expr::This => continue,
            Expr::Range { var, .. } | Expr::Stream { var, .. } => {
                bound.push(var);
                false
            }
            Expr::Call(_, _, args) => args.is_empty(),
            Expr::Var(_) | Expr::Result | Expr::Field(..) | Expr::Old(_) | Expr::Index(..) => true,
            _ => false,
        };
        let text = format!("{expr:#}");
        match typed.filter(|typed| is_term || typed.ty != JavaType::BOOLEAN) {
            Some(typed) if parts.iter().all(|(known, _)| *known != text) => parts.push((text, typed)),
            None if !matches!(expr, Expr::Old(_)) => open.extend(expr.children().into_iter().rev()),
            _ => {}
        }
    }
    // The claim stands last, and matters most.
    parts.split_off(parts.len().saturating_sub(MOST_VALUES))
}
