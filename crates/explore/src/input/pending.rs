//! Has a witness wait for an answer that another thread completes. `Pending.java` names the same types.

use super::observers::Subject;
use super::printer::{Java, Printer};

/// For a type of result, whether it has its answer.
const RESULTS: [(&str, &str); 3] = [
    ("java.util.concurrent.Future", "isDone()"),
    ("java.util.concurrent.CompletionStage", "toCompletableFuture().isDone()"),
    ("org.springframework.web.context.request.async.DeferredResult", "hasResult()"),
];

/// The call, as an expression that ends once its answer is there. `args` are those of the scenario.
pub(super) fn awaited(printer: &mut Printer, call: Subject, args: &[Option<Java>]) -> Subject {
    if printer.is_short() {
        return call;
    }
    let api = printer.catalog.api;
    let class = call.java.ty.as_ref().and_then(|ty| ty.class_name());
    let result =
        class.and_then(|class| RESULTS.iter().find(|(it, _)| api.is_subclass(class, it)).map(|it| (class, it.1)));
    let is_response = |it: &&Java| {
        it.ty.as_ref().and_then(|ty| ty.class_name()).is_some_and(|it| it.ends_with(".ws.rs.container.AsyncResponse"))
    };
    let [pending, waited] = ["pending", "waited"].map(|stem| printer.fresh_name(stem));
    // A witness's `Thread.sleep` would only move the clock.
    let wait = |is_there: String| {
        format!(
            "for (int {waited} = 0; {waited} < 300 && !({is_there}); {waited}++) \
             java.util.concurrent.locks.LockSupport.parkNanos(10_000_000L)"
        )
    };
    let text = match (result, args.iter().flatten().find(is_response)) {
        (Some((class, test)), _) => format!(
            "((java.util.function.UnaryOperator<{}>) {pending} -> {{ {}; return {pending}; }}).apply({})",
            printer.class(class),
            wait(format!("{pending} == null || {pending}.{test}")),
            call.java.text
        ),
        (None, Some(response)) if call.is_void => {
            let calls = format!("{}mockingDetails({}).getInvocations()", printer.mockito(), response.text);
            let ends = format!("{pending} -> {pending}.getMethod().getName().matches(\"resume|cancel\")");
            format!("{}; {}", call.java.text, wait(format!("{calls}.stream().anyMatch({ends})")))
        }
        _ => return call,
    };
    Subject { java: Java { text, ..call.java }, ..call }
}
