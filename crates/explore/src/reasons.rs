//! Words for why a member could not be explored.

use crate::search::Findings;
use jvm::{Observation, Stop};

/// Fewer calls than this, in a search that was cut short, say nothing of a member.
pub const FEWEST_CALLS: u64 = 1_000;

/// `unbuildable` has the types of the arguments that were never anything but null.
pub fn too_few_calls(findings: &Findings, unbuildable: &[String]) -> Option<String> {
    if findings.ran_out_of_time && findings.calls < FEWEST_CALLS {
        return Some("the time ran out".into());
    }
    if !unbuildable.is_empty() {
        let why = findings
            .unbuilt
            .as_ref()
            .map(|observation| format!(" (building one {})", failure(observation)))
            .unwrap_or_default();
        return Some(format!("no {} could be built{why}", unbuildable.join(" or ")));
    }
    if findings.calls == 0 {
        return Some(match (&findings.unobserved, &findings.unbuilt) {
            (Some(observation), _) => format!("every call {}", failure(observation)),
            (_, Some(observation)) => format!("building the arguments {}", failure(observation)),
            _ if findings.hung.is_some() => "a call hangs or ends the JVM".into(),
            _ => "no call could be made".into(),
        });
    }
    if let Some(fault) = findings.unbuilt.as_ref().and_then(setup_fault).filter(|_| findings.lacks_an_argument()) {
        return Some(format!("building an argument {fault}"));
    }
    // What the other calls show says nothing of those, which may be the very ones that matter.
    let read =
        findings.unobserved.as_ref().filter(|observation| matches!(observation, Observation::Stopped(Stop::Read(_))));
    read.map(|observation| format!("a call {}", failure(observation)))
}

pub fn described(stop: Stop) -> String {
    let words = match stop {
        Stop::Read(path) => return format!("reads {path} without --allow-read"),
        Stop::Steps => "runs out of steps",
        Stop::Heap => "runs out of heap",
        Stop::Stack => "overflows the stack",
        Stop::Blocked => "waits for ever",
        Stop::Exit => "ends the JVM",
        Stop::File => "changes a file outside its temporary folder",
        Stop::Process => "starts or ends a process",
        Stop::Network => "uses the network",
        Stop::Threads => "starts too many threads",
        Stop::Native => "loads native code",
    };
    words.into()
}

pub fn failure(observation: &Observation) -> String {
    match observation {
        Observation::Stopped(stop) if stop.is_exhaustion() => described(*stop),
        Observation::Stopped(Stop::Read(path)) => format!("reads {path}, which takes --allow-read"),
        Observation::Stopped(stop) => format!("{}, which mantic does not allow", described(*stop)),
        Observation::Throws(class) => setup_fault(observation).unwrap_or_else(|| format!("throws {class}")),
        Observation::Misfit(why) => setup_fault(observation).unwrap_or_else(|| format!("fails with {why}")),
        Observation::Value(_) | Observation::Null | Observation::Unprintable => "fails".into(),
    }
}

/// A failure that lies in the JDK or the class path, so that no other way to build an object would help.
pub fn setup_fault(observation: &Observation) -> Option<String> {
    let (Observation::Throws(said) | Observation::Misfit(said)) = observation else { return None };
    if said.contains("--enable-preview") {
        Some("needs preview features: give --jvm-arg --enable-preview".into())
    } else if said.starts_with("java.lang.UnsupportedClassVersionError") {
        // Java 8 writes version 52.
        let version = said.split_once("class file version ").and_then(|(_, rest)| rest.split('.').next()?.parse().ok());
        let java = version.map_or("a newer Java".into(), |version: u32| format!("Java {}", version.saturating_sub(44)));
        Some(format!("needs a class that is compiled for {java}: name such a JDK with --jdk"))
    } else {
        let is_missing = said.starts_with("java.lang.NoClassDefFoundError")
            || (matches!(observation, Observation::Misfit(_)) && said.starts_with("java.lang.ClassNotFoundException"));
        is_missing.then(|| format!("throws {said}: is --classpath missing a jar?"))
    }
}
