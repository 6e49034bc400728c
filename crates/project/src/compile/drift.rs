//! How far the JDK has moved since a module was written, and which errors that alone explains.

use super::javac::{Diagnostic, Dialect};
use crate::Jdk;
use crate::module::Level;

/// Packages that have left the JDK, or that it now hides.
const LOST_PACKAGES: [&str; 3] = ["sun.", "com.sun.", "org.omg."];

/// Where interfaces have gained abstract methods.
const GROWN_PACKAGES: [&str; 4] = ["java.sql.", "javax.sql.", "javax.xml.", "org.w3c."];

/// The dialects to try, the most faithful first.
pub fn dialects(level: Level, jdk: &Jdk) -> Vec<Dialect> {
    use Dialect::{Release, Source};
    let (oldest, newest) = (oldest_level(jdk), jdk.feature);
    let mut dialects = match level {
        // Java 7 infers some types that 5 and 8 do not agree with.
        Level::Declared(level) if level < oldest => vec![Release(oldest), Release(8), Source(oldest)],
        Level::Declared(level) => vec![Release(level.min(newest)), Source(level.min(newest))],
        Level::Unstated => vec![Release(oldest), Release(8), Release(newest), Source(8)],
        Level::Current => vec![Release(newest), Release(8), Release(oldest), Source(8)],
    };
    dialects.dedup();
    dialects
}

/// Whether the JDK can no longer act as the Java that the module was written for. Otherwise every error is the code's.
pub fn is_out_of_reach(level: Level, jdk: &Jdk) -> bool {
    match level {
        Level::Declared(level) => level < oldest_level(jdk),
        Level::Unstated => true,
        Level::Current => false,
    }
}

/// Whether correct old code gets this error from a newer JDK.
pub fn explains(error: &Diagnostic) -> bool {
    let message = error.message.as_str();
    let is_about = |package: &str| message.contains(&format!(" in {package}"));
    let overrides = ["cannot implement", "cannot override", "clashes with"].iter().any(|sign| message.contains(sign));
    let clashes = message.starts_with("name clash") || overrides && error.text.contains("return type");
    clashes && is_about("java.util.")
        || message.contains("does not override abstract method") && GROWN_PACKAGES.into_iter().any(is_about)
        || message.starts_with("reference to") && message.ends_with("is ambiguous")
        || message.starts_with("incompatible types") && ["CAP#", "infer"].iter().any(|sign| error.text.contains(sign))
        || message.contains("'assert' is a keyword")
        || error.missing_package().is_some_and(|name| LOST_PACKAGES.iter().any(|lost| name.starts_with(lost)))
}

fn oldest_level(jdk: &Jdk) -> u32 {
    if jdk.feature < 20 { 7 } else { 8 }
}
