//! Results in the XML that CI servers read.

use crate::escape::fit_for_xml;
use quick_xml::Writer;
use quick_xml::events::BytesText;
use std::io;
use std::time::Duration;

pub struct Case {
    pub class: String,
    pub name: String,
    pub time: Duration,
    pub outcome: Outcome,
    /// Shown with a failure, or else as the case's output.
    pub details: String,
}

/// With a line that says why.
pub enum Outcome {
    Passed,
    Failed(String),
    /// It could not be run.
    Error(String),
    Skipped(String),
}

pub fn xml(suite: &str, cases: &[Case]) -> String {
    let count = |is_it: fn(&Outcome) -> bool| cases.iter().filter(|case| is_it(&case.outcome)).count().to_string();
    let attributes = [
        ("name", fit_for_xml(suite)),
        ("tests", cases.len().to_string()),
        ("failures", count(|it| matches!(it, Outcome::Failed(_)))),
        ("errors", count(|it| matches!(it, Outcome::Error(_)))),
        ("skipped", count(|it| matches!(it, Outcome::Skipped(_)))),
        ("time", seconds(cases.iter().map(|case| case.time).sum())),
    ];
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    let suite = writer.create_element("testsuite").with_attributes(attributes.iter().map(|it| (it.0, &*it.1)));
    let written = suite.write_inner_content(|writer| cases.iter().try_for_each(|case| write_case(writer, case)));
    written.expect("it is written to memory");
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n", String::from_utf8_lossy(&writer.into_inner()))
}

fn write_case(writer: &mut Writer<Vec<u8>>, case: &Case) -> io::Result<()> {
    let (class, name, time) = (fit_for_xml(&case.class), fit_for_xml(&case.name), seconds(case.time));
    let attributes = [("classname", &*class), ("name", &*name), ("time", &*time)];
    let element = writer.create_element("testcase").with_attributes(attributes);
    let (tag, message) = match &case.outcome {
        Outcome::Passed if case.details.is_empty() => return element.write_empty().map(drop),
        Outcome::Passed => ("system-out", None),
        Outcome::Failed(message) => ("failure", Some(fit_for_xml(message))),
        Outcome::Error(message) => ("error", Some(fit_for_xml(message))),
        Outcome::Skipped(message) => ("skipped", Some(fit_for_xml(message))),
    };
    let details = |writer: &mut Writer<Vec<u8>>| {
        let element = writer.create_element(tag).with_attributes(message.as_deref().map(|it| ("message", it)));
        element.write_text_content(BytesText::new(&fit_for_xml(&case.details))).map(drop)
    };
    element.write_inner_content(details).map(drop)
}

fn seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}
