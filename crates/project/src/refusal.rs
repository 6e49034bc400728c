//! Why a build tool gave no answer, and how long that is believed.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Cache, Error, Toolchain};

/// How long an answer that may change is believed. Maven itself looks again once a day.
pub const RECHECK_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

/// Why Maven or Gradle gave no answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Refusal {
    /// The tool's first errors, in its own words.
    pub reason: String,
    /// A repository could not be reached, so asking again may help.
    pub unreachable: bool,
    /// It is down, or refuses the user, and not one that the tool would never ask. No run may go on without its answer.
    #[serde(default)]
    pub is_outage: bool,
    /// Where the cache keeps it.
    #[serde(skip)]
    pub record: Option<PathBuf>,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}

impl Refusal {
    pub fn because(reason: String) -> Refusal {
        Refusal { reason, unreachable: false, is_outage: false, record: None }
    }

    /// For a refusal that failed a run: the user will mend its cause, and the next run must notice.
    pub fn forget(&self, cache: &Cache) {
        self.record.iter().for_each(|record| cache.discard(record));
    }

    /// `problem` says what could not be done.
    pub fn to_error(&self, toolchain: &Toolchain, problem: &str) -> Error {
        Error::failure(format!("{problem}: {self}\n{}", self.remedy(toolchain)))
    }

    pub fn remedy(&self, toolchain: &Toolchain) -> &'static str {
        match (self.unreachable, toolchain.offline) {
            (true, true) => "Run once without --offline.",
            (true, false) => {
                "Check the network, and the mirrors, proxies and passwords in Maven's settings.xml or Gradle's init.d. \
                 If that repository is gone for good, give it a mirror there."
            }
            (false, _) => "Check that one of the repositories in Maven's settings.xml has it.",
        }
    }
}

/// The tool's stored answer while it `holds`, or its stored refusal while that is recent; otherwise what `ask` gives.
pub fn remembered<T: Serialize + DeserializeOwned>(
    cache: &Cache,
    kind: &str,
    key: &str,
    holds: impl Fn(&T, Duration) -> bool,
    ask: impl FnOnce() -> Result<Result<T, Refusal>, Error>,
) -> Result<Result<T, Refusal>, Error> {
    let holds = |answer: &Result<T, Refusal>, age| match answer {
        Ok(answer) => holds(answer, age),
        Err(refusal) => !refusal.unreachable && age < RECHECK_AFTER,
    };
    let answer = cache.answer(kind, key, holds, ask)?;
    Ok(answer.map_err(|refusal| Refusal { record: Some(cache.answer_file(kind, key)), ..refusal }))
}
