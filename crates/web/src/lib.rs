//! Internal to mantic: the one HTTP client.

pub use ureq;

use std::sync::Arc;
use std::time::{Duration, SystemTime};
use ureq::config::ConfigBuilder;
use ureq::http::HeaderMap;
use ureq::http::header::RETRY_AFTER;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

/// The start of every client. It trusts the certificates that the system trusts, so a company's own work too.
pub fn client() -> ConfigBuilder<AgentScope> {
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but aws-lc adds minutes to every build")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider).root_certs(RootCerts::PlatformVerifier);
    ureq::Agent::config_builder().tls_config(tls.build()).user_agent(concat!("mantic/", env!("CARGO_PKG_VERSION")))
}

/// The header gives seconds or a date.
pub fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let written = headers.get(RETRY_AFTER)?.to_str().ok()?.trim();
    match written.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => Some(httpdate::parse_http_date(written).ok()?.duration_since(SystemTime::now()).unwrap_or_default()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_retry_after_gives_a_wait_or_none() {
        let wait = |text: &str| retry_after(&HeaderMap::from_iter([(RETRY_AFTER, text.parse().ok()?)]));
        let samples = ["1.5", "Wed, 21 Oct 2015 07:28:00 GMT", "Wednesday, 21-Oct-15 07:28:00 GMT", "-1", "inf"];
        let [some, past] = [1500, 0].map(|millis| Some(Duration::from_millis(millis)));
        assert_eq!(samples.map(wait), [some, past, past, None, None]);
        fuzz::each_variation(&samples, |text| {
            assert!(wait(text).is_none() || text.contains(|c: char| c.is_ascii_digit()))
        });
    }
}
