//! Internal to mantic: the one HTTP client.

mod retry;

pub use retry::{ATTEMPTS, BACKOFF, Failure, retrying};
pub use ureq;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use ureq::Proxy;
use ureq::config::ConfigBuilder;
use ureq::http::header::RETRY_AFTER;
use ureq::http::{HeaderMap, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

/// The start of every client. It trusts the certificates that the system trusts, so a company's own work too.
pub fn client() -> ConfigBuilder<AgentScope> {
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but aws-lc adds minutes to every build")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider).root_certs(RootCerts::PlatformVerifier);
    ureq::Agent::config_builder().tls_config(tls.build()).user_agent(concat!("mantic/", env!("CARGO_PKG_VERSION")))
}

/// The proxy that the environment names for the URL's scheme, as curl chooses it. This machine is never behind one.
pub fn proxy_for(url: &str) -> Option<Proxy> {
    let url: Uri = url.trim().parse().ok()?;
    let named = proxy_named(&url, |name| std::env::var(name).ok())?;
    Proxy::new(&named).ok().filter(|_| !Proxy::try_from_env().is_some_and(|any| any.is_no_proxy(&url)))
}

fn proxy_named(url: &Uri, variable: impl Fn(&str) -> Option<String>) -> Option<String> {
    let host = url.host()?.trim_matches(['[', ']']).to_lowercase();
    let is_local =
        host.rsplit('.').next() == Some("localhost") || host.parse().is_ok_and(|it: IpAddr| it.is_loopback());
    let names = [url.scheme_str()?, "all"].map(|scheme| format!("{scheme}_proxy"));
    let mut values = names.iter().flat_map(|name| [variable(name), variable(&name.to_uppercase())]).flatten();
    values.find(|value| !value.is_empty() && !is_local)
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

    /// Nothing is requested here.
    #[test]
    fn a_proxy_is_for_its_own_scheme_and_never_for_this_machine() {
        for (variable, url, is_used) in [
            ("HTTPS_PROXY", "https://chat.test/hook", true),
            ("HTTPS_PROXY", "http://trino.test:8080", false),
            ("HTTPS_PROXY", "http://localhost:11434", false),
            ("http_proxy", "http://trino.test:8080", true),
            ("ALL_PROXY", "http://trino.test:8080", true),
            ("ALL_PROXY", "https://[::1]:8443", false),
        ] {
            let named = proxy_named(&url.parse().unwrap(), |name| (name == variable).then(|| "proxy.test".to_owned()));
            assert_eq!(named.is_some(), is_used, "{variable} {url}");
        }
    }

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
