//! Repeats a request that may succeed later.

use backon::{BlockingRetryable, ExponentialBuilder};
use std::time::Duration;

pub const ATTEMPTS: usize = 4;
/// Half a second before the second of [`ATTEMPTS`], and twice as long before each further one.
pub const BACKOFF: ExponentialBuilder =
    ExponentialBuilder::new().with_min_delay(Duration::from_millis(500)).with_max_times(ATTEMPTS - 1);
const LONGEST_WAIT: Duration = Duration::from_secs(60);

pub enum Failure<E> {
    /// With the wait that the server has asked for, which goes before the backoff's.
    Transient(E, Option<Duration>),
    Permanent(E),
}

/// Gives the first success, or the last error.
pub fn retrying<T, E>(backoff: ExponentialBuilder, attempt: impl FnMut() -> Result<T, Failure<E>>) -> Result<T, E> {
    // The library shows the failure to `notify` alone, so the waiting is done there.
    let wait = |failure: &Failure<E>, usual: Duration| match failure {
        Failure::Transient(_, Some(asked)) => std::thread::sleep(LONGEST_WAIT.min(*asked)),
        _ => std::thread::sleep(usual),
    };
    let retry = attempt.retry(backoff).when(|failure| matches!(failure, Failure::Transient(..)));
    retry.sleep(|_| ()).notify(wait).call().map_err(|(Failure::Transient(error, _) | Failure::Permanent(error))| error)
}
