//! Randoop's specification JSON, whose conditions are plain Java over public members.

use crate::{Omission, call};
use java::{ClassPath, Type};
use model::Kind;
use oracles::{Clause, Contract, Topic};
use serde_json::{Value, json};
use spec::{Java, Variables};

const RECEIVER: &str = "receiver";

/// The JSON, and how many oracles it has.
pub fn randoop(path: &ClassPath, topics: &[Topic]) -> (String, usize, Vec<Omission>) {
    let (mut operations, mut count, mut omissions) = (Vec::new(), 0, Vec::new());
    for &topic in topics {
        let Some(contract) = topic.contract(path) else { continue };
        let variables = call::variables(&contract, (!contract.site.is_constructor).then_some(RECEIVER));
        let mut operation = operation(&contract, &variables);
        let known = count;
        for (entry, clause) in topic.oracles().iter().zip(call::clauses(path, &contract, topic)) {
            match clause.ok_or("it does not type-check").and_then(|it| specification(path, &variables, &it)) {
                Ok((list, specification)) => {
                    operation[list].as_array_mut().expect("it has each list").push(specification);
                    count += 1;
                }
                Err(reason) => omissions.push(Omission::of_oracle(topic, entry, reason)),
            }
        }
        operations.extend((count > known).then_some(operation));
    }
    (format!("{:#}\n", Value::Array(operations)), count, omissions)
}

fn operation(contract: &Contract, variables: &Variables) -> Value {
    let Some(method) = &contract.method else { return Value::Null };
    let name = if method.is_constructor() { &method.owner } else { &method.name };
    let types: Vec<_> = method.erased_params.iter().map(class_name).collect();
    json!({
        "operation": {"classname": &*method.owner, "name": &**name, "parameterTypes": types},
        "identifiers": {"parameters": variables.params, "receiverName": RECEIVER, "returnName": variables.result},
        "pre": [], "post": [], "throws": [],
    })
}

/// Also gives the name of the list that the specification goes in.
fn specification(
    path: &ClassPath,
    variables: &Variables,
    clause: &Clause,
) -> Result<(&'static str, Value), &'static str> {
    let Clause { oracle, formula, .. } = clause;
    if oracle.kind == Kind::Invariant {
        return Err("Randoop has no invariants");
    }
    let mut java = Java::new(path, variables);
    let source = java.expression(formula);
    if !java.take_statements_before().is_empty() {
        return Err("Randoop has no `old`");
    }
    if crate::test_class::needs_support(&source) || oracle.expr.mentions_throws() {
        return Err("it is more than plain Java over public members");
    }
    let description = format!("{oracle:#}");
    let condition = json!({"condition": source, "description": format!("{:#}", oracle.expr)});
    Ok(match (oracle.kind, &oracle.exception) {
        (Kind::Pre, _) => ("pre", json!({"description": description, "guard": condition})),
        (_, Some(class)) => {
            let exception = spec::Classes::resolve(path, class, "").ok_or("its exception is unknown")?;
            ("throws", json!({"description": description, "guard": condition, "exception": &*exception}))
        }
        _ => {
            let always = json!({"condition": "true", "description": ""});
            ("post", json!({"description": description, "guard": always, "property": condition}))
        }
    })
}

/// As `Class.getName` gives it.
fn class_name(ty: &Type) -> String {
    match ty {
        Type::Prim(prim) => prim.keyword().into(),
        Type::Array(element) => match &**element {
            Type::Prim(prim) => format!("[{}", char::from(b"ZBCSIJFD"[*prim as usize])),
            Type::Array(_) => format!("[{}", class_name(element)),
            _ => format!("[L{};", class_name(element)),
        },
        _ => ty.class_name().map_or_else(String::new, ToString::to_string),
    }
}
