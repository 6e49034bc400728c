//! Words for why a member could not be explored.

use crate::search::Findings;
use jvm::{Sight, Stop};

/// Fewer calls than this, in a search that was cut short, say nothing of a member.
pub const FEWEST_CALLS: u64 = 1_000;

/// `unbuildable` has the types of the arguments that were never anything but null.
pub fn too_few_calls(findings: &Findings, unbuildable: &[String]) -> Option<String> {
    if findings.ran_out_of_time && findings.calls < FEWEST_CALLS {
        return Some("the time ran out".into());
    }
    if !unbuildable.is_empty() {
        let why =
            findings.unbuilt.as_ref().map(|sight| format!(" (building one {})", failure(sight))).unwrap_or_default();
        return Some(format!("no {} could be built{why}", unbuildable.join(" or ")));
    }
    if findings.calls == 0 {
        return Some(match (&findings.unobserved, &findings.unbuilt) {
            (Some(sight), _) => format!("every call {}", failure(sight)),
            (_, Some(sight)) => format!("building the arguments {}", failure(sight)),
            _ => "no call could be made".into(),
        });
    }
    // What the other calls show says nothing of those, which may be the very ones that matter.
    let read = findings.unobserved.as_ref().filter(|sight| matches!(sight, Sight::Stopped(Stop::Read(_))));
    read.map(|sight| format!("a call {}", failure(sight)))
}

pub fn described(stop: Stop) -> String {
    let words = match stop {
        Stop::Read(path) => return format!("reads {path} without --allow-read"),
        Stop::Steps => "runs out of steps",
        Stop::Heap => "runs out of heap",
        Stop::Stack => "overflows the stack",
        Stop::Blocked => "waits for ever",
        Stop::Exit => "ends the JVM",
        Stop::File => "changes a file",
        Stop::Process => "starts or ends a process",
        Stop::Network => "uses the network",
        Stop::Threads => "starts too many threads",
        Stop::Native => "loads native code",
    };
    words.into()
}

fn failure(sight: &Sight) -> String {
    match sight {
        Sight::Stopped(stop) if stop.is_exhaustion() => described(*stop),
        Sight::Stopped(stop) => format!("{}, which mantic does not allow", described(*stop)),
        Sight::Throws(class) if class.ends_with("NoClassDefFoundError") => {
            format!("throws {class}: is --classpath missing a jar?")
        }
        Sight::Throws(class) => format!("throws {class}"),
        Sight::Misfit(why) if why.contains("--enable-preview") => {
            "needs preview features: give --jvm-arg --enable-preview".into()
        }
        Sight::Misfit(why) => format!("fails with {why}"),
        Sight::Value(_) | Sight::Null | Sight::Unprintable => "fails".into(),
    }
}
