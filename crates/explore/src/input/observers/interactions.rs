//! What doubles were told and asked, which the witness reads from Mockito's record.

use super::{Observer, Shown, along, counts, getters, ordinal};
use crate::input::forms::double::any;
use crate::input::printer::{Printer, quoted};
use jvm::Observation;

pub const OBSERVER: Observer = Observer::of_call("interactions", |printer, subject, difference| {
    let keys = match &difference.observations[0] {
        Observation::Value(order) if difference.details[0] == "order" => {
            order.trim_matches(['[', ']']).split(", ").collect()
        }
        _ => vec![&*difference.details[1]],
    };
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
    let called =
        methods.first().map(|(mock, name)| format!("{}.{name}", mock.trim_end_matches(".class"))).unwrap_or_default();
    match (&difference.details[..], counts(difference)) {
        ([_, _, nth, argument, steps @ ..], _) => {
            let value =
                along(printer, format!("{calls}.skip({nth}).findFirst().get().getRawArguments()[{argument}]"), steps);
            let place = ordinal(argument);
            Shown::with(value, format!("passes {called} another {place}argument{}", getters(steps)))
        }
        ([_], _) => {
            let each = printer.fresh_name("each");
            let sorted = format!(
                "{calls}.sorted(java.util.Comparator.comparing(org.mockito.invocation.Invocation::getSequenceNumber))"
            );
            Shown::with(
                format!("{sorted}.map({each} -> {each}.getMethod().getName()).toArray()"),
                "calls its collaborators in another order",
            )
        }
        (_, [was, is]) => {
            let summary = match (was, is) {
                (_, 0) => format!("no longer calls {called}"),
                (0, _) => format!("now calls {called}"),
                _ => format!("calls {called} {} often", if is > was { "more" } else { "less" }),
            };
            Shown { verification: verification(printer, keys[0], is), ..Shown::with(format!("{calls}.count()"), summary) }
        }
    }
});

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
