//! A jqwik property for each member whose arguments jqwik can make. Its receivers are those of the chosen calls.

use crate::Omission;
use crate::call::{self, Sampled};
use crate::regression::statements_and_value;
use crate::test_class::{Statement, Test, TestClass, class_for};
use java::ClassPath;
use model::Demand;
use oracles::{Clause, Contract, Topic};
use spec::{Java, JavaType};

pub fn properties(path: &ClassPath, all: &[Sampled]) -> (Vec<TestClass>, Vec<Omission>) {
    let (mut classes, mut omissions) = (Vec::new(), Vec::new());
    for sampled @ Sampled { topic, .. } in all {
        let Some(contract) = topic.contract(path) else { continue };
        let obstacle = obstacle(path, &contract, sampled);
        let (mut clauses, mut subjects) = (Vec::new(), Vec::new());
        for (entry, clause) in topic.oracles().iter().zip(call::clauses(path, &contract, *topic)) {
            match (&obstacle, clause.filter(|it| !it.oracle.expr.mentions_throws())) {
                (Some(reason), _) => omissions.push(Omission::of_oracle(*topic, entry, reason)),
                (None, None) => omissions.push(Omission::of_oracle(*topic, entry, "it has `throws` inside a formula")),
                (None, Some(clause)) => {
                    subjects.push(topic.with_oracle(entry));
                    clauses.push(clause);
                }
            }
        }
        if !clauses.is_empty() {
            let class = class_for(&mut classes, topic.class(), "PropertiesTest");
            let name = class.free_name(&format!("{}_keepsItsOracles", call::stem(*topic)));
            class.tests.push(Test { subjects, ..property(path, &contract, sampled, name, &clauses) });
        }
    }
    (classes, omissions)
}

fn obstacle(path: &ClassPath, contract: &Contract, sampled: &Sampled) -> Option<String> {
    fn is_made(path: &ClassPath, ty: &JavaType) -> bool {
        match ty {
            JavaType::Array(element) => is_made(path, element),
            JavaType::Class { name, .. } if path.class(name).is_some_and(|class| class.access.is_enum()) => true,
            _ => ty.unboxed().is_some() || ty.is_class("java.lang.String"),
        }
    }
    let foreign = contract.site.params.iter().find(|(_, ty)| !is_made(path, ty));
    match (sampled.topic, foreign) {
        (Topic::Objects(_), _) => Some("jqwik cannot make the class's objects".into()),
        (_, Some((_, ty))) => Some(format!("jqwik makes no {ty}")),
        _ if sampled.has_costly_inputs => Some("some arguments make the call too slow".into()),
        _ => sampled.samples.is_empty().then(|| "no call reached it".into()),
    }
}

fn property(path: &ClassPath, contract: &Contract, sampled: &Sampled, name: String, clauses: &[Clause]) -> Test {
    let site = &contract.site;
    let class = spec::java_type(&site.class, path);
    let mut receivers: Vec<_> = sampled.samples.iter().filter_map(|sample| sample.receiver_witness.as_ref()).collect();
    receivers.sort();
    receivers.dedup();
    let variables = call::variables(contract, (!receivers.is_empty()).then_some("subject"));
    let declared = variables.params.iter().zip(&site.params);
    let mut params: Vec<_> =
        declared.map(|(name, (_, ty))| format!("@ForAll {} {name}", spec::java_type(ty, path))).collect();
    let (mut first, mut helper) = (Vec::new(), Vec::new());
    if !receivers.is_empty() {
        params.insert(0, format!("@ForAll @IntRange(min = 0, max = {}) int which", receivers.len() - 1));
        first.push(format!("{class} {} = {name}_receiver(which);", variables.this));
        helper = maker(&class, &format!("{name}_receiver"), &receivers);
    }
    let mut java = Java::new(path, &variables);
    let (mut always, mut on_return) = (Vec::new(), Vec::new());
    for (at, Clause { oracle, demand, .. }) in clauses.iter().enumerate() {
        let message = format!("{oracle:#}");
        match demand {
            Demand::Holds { formula, .. } => {
                on_return.push(Statement::Assert { condition: java.expression(formula), message })
            }
            Demand::Throws { when, thrown } => {
                first.push(format!("boolean mustThrow{at} = isTrue(() -> {});", java.expression(when)));
                let claim = thrown.as_ref().map_or("thrown != null".into(), |thrown| java.expression(thrown));
                always.push(Statement::Assert { condition: format!("!mustThrow{at} || {claim}"), message });
            }
        }
    }
    first.extend(call::with_old_values(java.take_statements_before()));
    let call = match &contract.method {
        Some(method) if !site.is_constructor => {
            format!("{}.{}", if site.is_static { &class } else { &variables.this }, method.name)
        }
        _ => format!("new {class}"),
    };
    let call = format!("{call}({})", variables.params.join(", "));
    let result = call::result_type(path, contract).filter(|_| !on_return.is_empty());
    first.extend(result.is_some().then(|| "Object[] returned = new Object[1];".into()));
    first.push(format!(
        "Throwable thrown = thrownBy(() -> {}{call});",
        if result.is_some() { "returned[0] = " } else { "" }
    ));
    let mut body: Vec<_> = first.into_iter().map(Statement::Plain).chain(always).collect();
    if !on_return.is_empty() {
        body.push(Statement::Plain("if (thrown == null) {".into()));
        body.extend(result.map(|ty| Statement::Plain(format!("{ty} result = ({ty}) returned[0];"))));
        body.extend(on_return.into_iter().chain([Statement::Plain("}".into())]));
    }
    Test { name, params, body, helper, ..Test::default() }
}

/// A method that builds one of the receivers anew.
fn maker(class: &str, name: &str, receivers: &[&String]) -> Vec<String> {
    let mut lines = vec![String::new(), format!("private static {class} {name}(int which) throws Throwable {{")];
    for (at, receiver) in receivers.iter().enumerate() {
        let (statements, value) = statements_and_value(receiver);
        let is_last = at + 1 == receivers.len();
        lines.extend((!is_last).then(|| format!("if (which == {at}) {{")));
        lines.extend(statements.into_iter().chain([format!("return {value};"), "}".into()]));
    }
    lines
}
