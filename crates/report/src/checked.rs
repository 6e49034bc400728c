//! What became of oracles that were put to the test, as text and as JUnit XML.

use crate::style::{BOLD, DIM, GREEN, LINE_WIDTH, RED, YELLOW, escaped, paint};
use crate::wording::{clipped, formula, notes};
use anstyle::Style;
use model::{Check, Counterexample, Oracle, Report, Status, simple_class};
use std::time::Duration;
use text::counted;
use text::junit::{Case, Outcome};

/// An oracle after its class and its member.
type Placed<'r> = (&'r str, String, &'r Oracle);

/// Lists the oracles that did not hold. Classes with a broken one stand last, where a terminal leaves the reader.
pub(crate) fn text(report: &Report, elapsed: Option<Duration>) -> String {
    let all = placed(report);
    let open: Vec<_> = all.iter().filter(|(.., oracle)| oracle.status() != Some(Status::Held)).collect();
    let mut classes: Vec<_> = open.chunk_by(|a, b| a.0 == b.0).collect();
    classes.sort_by_key(|class| class.iter().any(|(.., oracle)| oracle.status() == Some(Status::Broken)));
    let mut lines = Vec::new();
    for class in classes {
        lines.push(paint(BOLD, class[0].0));
        for member in class.chunk_by(|a, b| a.1 == b.1) {
            lines.push(format!("  {}", escaped(&member[0].1)));
            lines.extend(
                member.iter().map(|(.., oracle)| format!("    {}{}", escaped(&formula(oracle)), finding(oracle))),
            );
        }
        lines.push(String::new());
    }
    for member in report.members.iter().filter(|it| it.oracles.iter().any(|it| it.status() == Some(Status::Held))) {
        let name = format!("{}.{}", simple_class(&member.class), member.signature());
        lines.extend(
            member.reason.iter().map(|why| escaped(&format!("{name} was judged on a part of its calls: {why}"))),
        );
    }
    lines.extend(if all.is_empty() { vec!["No accepted oracle is in question.".into()] } else { Vec::new() });
    lines.extend(if report.members.is_empty() { Vec::new() } else { notes(report) });
    let is_untested = |check: &Check| check.is_failure() && check.status == Status::Untested;
    if all.iter().filter_map(|(.., oracle)| oracle.check.as_ref()).any(is_untested) {
        lines.push(
            "An accepted oracle that cannot be tested fails the check. Mend the cause, or delete its line.".into(),
        );
    }
    let time = elapsed.map(|elapsed| format!(" in {:.1} s", elapsed.as_secs_f64())).unwrap_or_default();
    lines.push(format!("{}    {}", tally(report), paint(DIM, &(counted(report.calls(), "call") + &time))));
    lines.join("\n") + "\n"
}

/// A test case for each oracle.
pub fn junit(report: &Report) -> String {
    let case = |(class, member, oracle): Placed| {
        let check = oracle.check.as_ref()?;
        let outcome = match check.status {
            Status::Held => Outcome::Passed,
            Status::Broken => Outcome::Failed(check.reason.clone().unwrap_or("the oracle is false".into())),
            Status::Untested if check.is_failure() => {
                Outcome::Failed(format!("untested: {}", check.reason.as_deref().unwrap_or_default()))
            }
            Status::Untested => Outcome::Skipped(check.reason.clone().unwrap_or_default()),
        };
        let shown = |it: &Counterexample| {
            [it.java.clone(), format!("gives {}", it.gives), values(it)].join("\n").trim_end().to_owned()
        };
        let details = Vec::from_iter(oracle.counterexample().map(shown).into_iter().chain(place(check))).join("\n");
        let name = format!("{member}: {}", formula(oracle));
        Some(Case { class: class.into(), name, time: Duration::ZERO, outcome, details })
    };
    text::junit::xml("mantic check", &Vec::from_iter(placed(report).into_iter().filter_map(case)))
}

/// "12 held, 1 broken, 0 untested".
pub(crate) fn tally(report: &Report) -> String {
    let part = |status| {
        let (count, (word, style)) = (report.count_oracles(status), worded(status));
        paint(if count > 0 { style } else { Style::new() }, &format!("{count} {word}"))
    };
    [Status::Held, Status::Broken, Status::Untested].map(part).join(", ")
}

/// What follows the formula of an oracle that is broken or untested: the rest of its line, and more lines.
pub(crate) fn finding(oracle: &Oracle) -> String {
    let Some(check) = oracle.check.as_ref().filter(|check| check.status != Status::Held) else { return String::new() };
    let (word, style) = worded(check.status);
    let mut text = format!("\n      {}", paint(style, word));
    text.extend(check.reason.iter().map(|reason| format!(": {}", escaped(reason))));
    text.extend(place(check).map(|place| format!("    {}", paint(DIM, &place))));
    if let Some(example) = oracle.counterexample() {
        let gives = match example.gives.strip_prefix("throws ") {
            Some(class) => format!("throws {}", simple_class(class)),
            None if example.gives == "returns" => example.gives.clone(),
            None if example.gives.is_empty() || example.gives.trim() != example.gives => {
                format!("gives \"{}\"", example.gives)
            }
            None => format!("gives {}", example.gives),
        };
        let gap = if example.short.len() + gives.len() + 10 > LINE_WIDTH { "\n          " } else { "    " };
        text += &format!("\n      {}{gap}{}", escaped(&example.short), paint(BOLD, &clipped(&gives)));
        text.extend((!example.values.is_empty()).then(|| format!("\n      {}", escaped(&values(example)))));
    }
    text
}

fn placed(report: &Report) -> Vec<Placed<'_>> {
    let of_classes = report.classes.iter().map(|class| (&class.class, "invariants".to_owned(), &class.oracles));
    let of_members = report.members.iter().map(|member| (&member.class, member.signature(), &member.oracles));
    let mut all = Vec::new();
    for (class, member, oracles) in of_classes.chain(of_members) {
        all.extend(oracles.iter().map(|oracle| (class.as_str(), member.clone(), oracle)));
    }
    all.sort_by_key(|(class, ..)| *class);
    all
}

fn worded(status: Status) -> (&'static str, Style) {
    match status {
        Status::Held => ("held", GREEN),
        Status::Broken => ("broken", RED.bold()),
        Status::Untested => ("untested", YELLOW),
    }
}

fn place(check: &Check) -> Option<String> {
    check.file.as_ref().zip(check.line).map(|(file, line)| format!("{file}:{line}"))
}

fn values(example: &Counterexample) -> String {
    Vec::from_iter(example.values.iter().map(|(part, value)| format!("{part} is {value}"))).join(", ")
}
