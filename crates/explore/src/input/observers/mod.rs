//! Each way to see a difference is an observer. Its class in the worker finds the difference, and its module here writes
//! the Java that shows it.

mod answer;
mod callbacks;
mod exception;
mod file;
mod hash_contract;
mod interactions;
mod process;
mod relative;
mod set_up;
mod spread;
mod stream;
mod value;

use super::printer::{Java, Printer};
use super::{Catalog, Scenario};
use jvm::Difference;

pub(super) struct Observer {
    /// As its class in the worker has it.
    name: &'static str,
    /// Runs before any value is printed.
    pub prepare: fn(&mut Printer, &[String]),
    /// Makes the call, if it has not been made, and gives the expression that the witness returns.
    pub show: fn(&mut Printer, Subject, &Difference) -> Shown,
    /// It watches the call alone, so the arguments must be built before.
    pub watches_call: bool,
}

/// The result, the root or the follow-up in which the difference lies, not yet evaluated.
pub(super) struct Subject {
    pub java: Java,
    pub is_void: bool,
}

pub(super) struct Shown {
    pub value: String,
    /// What has changed, in plain words. The value is then only a means, which a short witness leaves out.
    pub summary: Option<String>,
    /// A Mockito statement that passes on the new version alone.
    pub verification: Option<String>,
}

const OBSERVERS: &[Observer] = &[
    value::VALUE,
    value::CLASS,
    value::IDENTITY,
    answer::OBSERVER,
    callbacks::OBSERVER,
    exception::OBSERVER,
    file::OBSERVER,
    hash_contract::OBSERVER,
    interactions::OBSERVER,
    process::EXIT,
    process::INTERRUPT,
    process::OUTPUT,
    relative::OBSERVER,
    set_up::OBSERVER,
    spread::OBSERVER,
    stream::OBSERVER,
];

impl Observer {
    const fn new(name: &'static str, show: fn(&mut Printer, Subject, &Difference) -> Shown) -> Observer {
        Observer { name, prepare: |_, _| (), show, watches_call: false }
    }

    const fn of_call(name: &'static str, show: fn(&mut Printer, Subject, &Difference) -> Shown) -> Observer {
        Observer { watches_call: true, ..Observer::new(name, show) }
    }

    pub(super) fn named(name: &str) -> &'static Observer {
        OBSERVERS.iter().find(|it| it.name == name).expect("the worker and mantic have the same observers")
    }
}

impl Shown {
    fn plain(value: String) -> Shown {
        Shown { value, summary: None, verification: None }
    }

    fn with(value: String, summary: impl Into<String>) -> Shown {
        Shown { value, summary: Some(summary.into()), verification: None }
    }
}

/// Whether its observations are what its witness gives. Otherwise any steady difference will do.
pub fn is_exact(difference: &Difference) -> bool {
    !matches!(&*difference.observer, relative::NAME | spread::NAME | hash_contract::NAME)
        && difference.details.first().is_none_or(|it| it != "order" && it != "several")
}

/// Other ways to look at a difference that may not replay as it is, for the judge to try.
pub fn guesses(catalog: &Catalog, scenario: &Scenario, difference: &Difference) -> Vec<Difference> {
    [relative::guesses, spread::guesses, hash_contract::guesses]
        .into_iter()
        .flat_map(|guesses| guesses(catalog, scenario, difference))
        .map(|(name, details)| Difference { observer: name.into(), details, ..difference.clone() })
        .collect()
}

/// Follows the getters that `Getters.java` found: a class and a member for each.
fn along(printer: &Printer, start: String, steps: &[String]) -> String {
    let follow = |value: String, [class, member]: &[String; 2]| {
        let dot = if member.starts_with('[') { "" } else { "." };
        match printer.is_short() {
            true => format!("{value}{dot}{member}"),
            false => format!("(({class}) (Object) {value}){dot}{member}"),
        }
    };
    steps.as_chunks().0.iter().fold(start, follow)
}

/// For the index of an argument, with a space after it.
fn ordinal(index: &str) -> &'static str {
    ["first ", "second ", "third ", "fourth ", "fifth "].get(index.parse().unwrap_or(usize::MAX)).unwrap_or(&"")
}

/// The steps for a summary, such as `.getStatus()`.
fn getters(steps: &[String]) -> String {
    steps
        .iter()
        .skip(1)
        .step_by(2)
        .map(|member| if member.starts_with('[') { member.clone() } else { format!(".{member}") })
        .collect()
}

/// For a difference between two flags, whether the new version has it set.
fn is_set_now(difference: &Difference) -> bool {
    difference.observations[1] == jvm::Observation::Value("true".into())
}

/// For a difference between two counts.
fn counts(difference: &Difference) -> [u64; 2] {
    difference
        .observations
        .each_ref()
        .map(|it| if let jvm::Observation::Value(text) = it { text.parse().unwrap_or(0) } else { 0 })
}

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    fn sources(folder: &str) -> String {
        let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
        files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect()
    }

    #[test]
    fn each_observer_of_the_worker_can_be_printed() {
        let worker = sources("../jvm/worker/src/mantic/worker").split_whitespace().collect::<String>();
        let names =
            Vec::from_iter(worker.split("Difference.inCall(\"").skip(1).filter_map(|rest| rest.split('"').next()));
        assert!(names.len() > 10);
        names.into_iter().for_each(|name| _ = super::Observer::named(name));
    }

    #[test]
    fn each_form_has_a_tag_of_its_own_that_the_worker_reads() {
        let (forms, worker) = (sources("src/input/forms"), sources("../jvm/worker/src/mantic/worker"));
        let reader =
            worker.split_once("static Node read(").and_then(|(_, rest)| rest.split_once("unknown node")).unwrap().0;
        let tags = Vec::from_iter(forms.split("const TAG: u8 = ").skip(1).filter_map(|rest| rest.split(';').next()));
        assert!(tags.len() > 8);
        for tag in &tags {
            assert!(
                reader.contains(&format!("case {tag} ->")) && tags.iter().filter(|it| *it == tag).count() == 1,
                "{tag}"
            );
        }
    }
}
