//! Tells a webhook of the consistent failures: one message for a run, however many tests fail.

use super::json::failure;
use super::results::{Results, TestResult};
use super::terminal::summary;
use crate::error::Error;
use bots::Webhook;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::env;
use text::counted;

const VARIABLE: &str = "MANTIC_WEBHOOK";
/// Chat services refuse or cut a long text.
const CAUSES_IN_TEXT: usize = 10;

pub fn webhook() -> Result<Option<Webhook>, Error> {
    let url = env::var(VARIABLE).ok().filter(|url| !url.trim().is_empty());
    url.map(|url| url.parse().map_err(|error| Error::Usage(format!("{VARIABLE}: {error}")))).transpose()
}

pub fn send(webhook: &Webhook, results: &Results) -> Result<(), bots::Error> {
    let causes = results.causes();
    if causes.is_empty() {
        return Ok(());
    }
    let mut lines = vec![summary(results)];
    lines.extend(causes.iter().take(CAUSES_IN_TEXT).map(|(cause, tests)| line(cause, tests)));
    lines.extend((causes.len() > CAUSES_IN_TEXT).then(|| format!("and {} more", causes.len() - CAUSES_IN_TEXT)));
    let test = |it: &&TestResult| json!({"file": it.file, "version": it.version, "failure": failure(it)});
    let causes =
        causes.iter().map(|(cause, tests)| json!({"cause": cause, "tests": Value::from_iter(tests.iter().map(test))}));
    let text = format!("mantic flows test failed\n```\n{}\n```", for_chat(&lines.join("\n")));
    webhook.post(&json!({"format": 1, "text": text, "causes": Value::from_iter(causes)}))
}

fn line(cause: &str, tests: &[&TestResult]) -> String {
    let which = if let [only] = tests { only.test.name() } else { counted(tests.len(), "test") };
    let blames: BTreeSet<String> = tests.iter().flat_map(|it| &it.blame).map(|blame| format!("; {blame}")).collect();
    format!("{cause} ({which}{})", String::from_iter(blames))
}

/// Within a block of code, where it can neither end the block nor make a link or a mention such as `<!channel>`.
fn for_chat(text: &str) -> String {
    text::printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('`', "'")
}
