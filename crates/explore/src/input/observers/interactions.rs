//! What doubles were told and asked, which the witness reads from Mockito's record.

use super::{Observer, Shown, along, counts, getters, ordinal};
use crate::input::forms::double::any;
use crate::input::printer::{Printer, quoted};
use jvm::Observation;
use std::collections::BTreeSet;

pub const OBSERVER: Observer = Observer::of_call("interactions", |printer, subject, difference| {
    let [was, is] = difference.observations.each_ref().map(listed);
    let keys = if difference.details.len() == 1 { [&was[..], &is].concat() } else { vec![&*difference.details[1]] };
    let methods: Vec<_> =
        keys.iter().filter_map(|key| key.split_once(' ')).map(|(id, name)| (printer.watched(id), name)).collect();
    let mut mocks: Vec<_> = methods.iter().map(|(mock, _)| mock.clone()).collect();
    mocks.sort();
    mocks.dedup();
    for mock in mocks.iter().filter(|mock| !mock.ends_with(".class")) {
        let statement = format!("{}clearInvocations({mock});", printer.mockito());
        printer.plumb(statement);
    }
    printer.call(&subject);
    let calls = calls(printer, &mocks, &methods);
    let called = named(printer, keys[0]);
    match (&difference.details[..], counts(difference)) {
        ([_, _, nth, argument, steps @ ..], _) => {
            let value =
                along(printer, format!("{calls}.skip({nth}).findFirst().get().getRawArguments()[{argument}]"), steps);
            let place = ordinal(argument);
            Shown::with(value, format!("passes {called} another {place}argument{}", getters(steps)))
        }
        ([kind], _) => {
            let summary = if kind == "order" {
                "calls its collaborators in another order".into()
            } else {
                recounted(printer, &was, &is)
            };
            let each = printer.fresh_name("each");
            let sorted = format!(
                "{calls}.sorted(java.util.Comparator.comparing(org.mockito.invocation.Invocation::getSequenceNumber))"
            );
            Shown::with(format!("{sorted}.map({each} -> {each}.getMethod().getName()).toArray()"), summary)
        }
        (_, [was, is]) => {
            let summary = match (was, is) {
                (_, 0) => format!("no longer calls {called}"),
                (0, _) => format!("now calls {called}"),
                _ => format!("calls {called} {} often", if is > was { "more" } else { "less" }),
            };
            Shown {
                verification: verification(printer, keys[0], is),
                ..Shown::with(format!("{calls}.count()"), summary)
            }
        }
    }
});

/// The keys in a list of calls. A key is the number of a double, and the name of a method.
fn listed(observation: &Observation) -> Vec<&str> {
    let Observation::Value(list) = observation else { return Vec::new() };
    list.trim_matches(['[', ']']).split(", ").filter(|key| !key.is_empty()).collect()
}

fn named(printer: &Printer, key: &str) -> String {
    let (id, name) = key.split_once(' ').unwrap_or_default();
    format!("{}.{name}", printer.watched(id).trim_end_matches(".class"))
}

/// For several methods that are called another number of times.
fn recounted(printer: &Printer, was: &[&str], is: &[&str]) -> String {
    let part = |start: &str, own: &[&str], other: &[&str], is_in_other: bool| {
        let keys = BTreeSet::from_iter(own.iter().filter(|key| other.contains(key) == is_in_other));
        let names = Vec::from_iter(keys.into_iter().map(|key| named(printer, key)));
        (!names.is_empty()).then(|| format!("{start} {}", text::listed(&names, 4)))
    };
    let parts = [
        part("no longer calls", was, is, false),
        part("now calls", is, was, false),
        part("makes another number of calls of", was, is, true),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join("; ")
}

/// None for a static or an overloaded method, which one `verify` does not cover.
fn verification(printer: &mut Printer, key: &str, times: u64) -> Option<String> {
    let (id, name) = key.split_once(' ')?;
    let (catalog, mock) = (printer.catalog, printer.watched(id));
    let ty = catalog.type_of(printer.scenario.watched().get(id.parse::<usize>().ok()?)?)?;
    let callables = catalog.api.callables(catalog.ty(ty).class_name()?);
    let [method] = Vec::from_iter(callables.iter().filter(|it| **it.name() == *name))[..] else { return None };
    let matchers = Vec::from_iter(method.erased_params().iter().map(|ty| any(printer, ty))).join(", ");
    let mockito = printer.mockito();
    let mode = match times {
        0 => format!(", {mockito}never()"),
        1 => String::new(),
        _ => format!(", {mockito}times({times})"),
    };
    method.has_receiver().then(|| format!("{mockito}verify({mock}{mode}).{name}({matchers});"))
}

/// A stream of the recorded calls of those methods.
fn calls(printer: &mut Printer, mocks: &[String], methods: &[(String, &str)]) -> String {
    let (mockito, each) = (printer.mockito(), printer.fresh_name("each"));
    let all = match mocks {
        [only] => format!("{mockito}mockingDetails({only}).getInvocations().stream()"),
        _ => format!(
            "java.util.stream.Stream.<Object>of({}).flatMap({each} -> {mockito}mockingDetails({each}).getInvocations().stream())",
            mocks.join(", ")
        ),
    };
    let mut names: Vec<_> = methods.iter().map(|(_, name)| quoted(name)).collect();
    names.sort();
    names.dedup();
    let tests: Vec<_> = names.iter().map(|name| format!("{each}.getMethod().getName().equals({name})")).collect();
    printer.release_name(&each);
    format!("{all}.filter({each} -> {})", tests.join(" || "))
}
