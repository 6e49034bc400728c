//! A database's URL, read as libpq reads it.

use crate::tls::{self, Trust};
use crate::{Error, explain};
use percent_encoding::percent_decode_str;
use postgres::config::{Host, SslMode};
use postgres::error::SqlState;
use postgres::{Client, Config};
use std::str::FromStr;
use std::time::Duration;
use std::{env, fmt};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// With the system's own limits, a host that has vanished is waited for from a quarter of an hour to two hours.
const SILENCE: Duration = Duration::from_secs(30);

/// Neither `Display` nor `Debug` shows the password.
#[derive(Clone)]
pub struct Url {
    config: Box<Config>,
    trust: Trust,
}

pub fn is_url(text: &str) -> bool {
    text.starts_with("postgres://") || text.starts_with("postgresql://")
}

impl Url {
    pub fn connect(&self) -> Result<Client, Error> {
        let connector = tls::connector(&self.trust)?;
        let is_turned_away = |error: &postgres::Error| {
            error.code() == Some(&SqlState::INVALID_AUTHORIZATION_SPECIFICATION)
                || error.to_string().contains("TLS handshake")
        };
        let client = self.config.connect(connector.clone()).or_else(|first| {
            if self.config.get_ssl_mode() != SslMode::Prefer || !is_turned_away(&first) {
                return Err(first);
            }
            // pg_hba.conf may let this user in only without TLS.
            let plain = (*self.config).clone().ssl_mode(SslMode::Disable).connect(connector);
            plain.map_err(|second| if is_turned_away(&second) { first } else { second })
        });
        client.map_err(|cause| Error::Connect { url: self.to_string(), cause })
    }
}

impl FromStr for Url {
    type Err = Error;

    fn from_str(text: &str) -> Result<Url, Error> {
        let refusal = |cause: &str| Error::Url(cause.to_owned());
        let (_, rest) = text.split_once("://").filter(|_| is_url(text)).ok_or(refusal("it has another scheme"))?;
        // A part of such a password would be taken for the host or the database, and so be shown.
        if rest.rsplit_once('@').is_some_and(|(credentials, _)| credentials.contains(['@', '/', '?'])) {
            return Err(refusal("in a user's name or a password, @ must be written as %40, / as %2F and ? as %3F"));
        }

        // The client knows neither the modes that verify nor a file of roots.
        let (address, query) = text.split_once('?').unwrap_or((text, ""));
        let (mut mode, mut roots, mut others) = (env::var("PGSSLMODE").ok(), env::var("PGSSLROOTCERT").ok(), vec![]);
        for parameter in query.split('&').filter(|parameter| !parameter.is_empty()) {
            match parameter.split_once('=') {
                Some(("sslmode", value)) => mode = Some(value.to_owned()),
                Some(("sslrootcert", value)) => roots = Some(percent_decode_str(value).decode_utf8_lossy().into()),
                _ => others.push(parameter),
            }
        }
        let (ssl_mode, trust) = security(mode.as_deref(), roots)?;
        let mut config: Config =
            format!("{address}?{}", others.join("&")).parse().map_err(|error| refusal(&explain(&error)))?;
        if config.get_hosts().is_empty() && config.get_hostaddrs().is_empty() {
            return Err(refusal("it names no host"));
        }
        config.ssl_mode(ssl_mode);
        fill_in(&mut config);
        Ok(Url { config: Box::new(config), trust })
    }
}

fn security(mode: Option<&str>, roots: Option<String>) -> Result<(SslMode, Trust), Error> {
    let is_system = roots.as_deref() == Some("system");
    Ok(match (mode, roots) {
        (Some("disable"), _) => (SslMode::Disable, Trust::Anyone),
        (None | Some("require" | "verify-ca" | "verify-full"), _) if is_system => (SslMode::Require, Trust::System),
        (None | Some("allow" | "prefer"), _) => (SslMode::Prefer, Trust::Anyone),
        (Some("require"), None) => (SslMode::Require, Trust::Anyone),
        (Some("verify-ca" | "verify-full"), None) => (SslMode::Require, Trust::System),
        (Some("require" | "verify-ca"), Some(file)) => (SslMode::Require, Trust::Roots { file, checks_name: false }),
        (Some("verify-full"), Some(file)) => (SslMode::Require, Trust::Roots { file, checks_name: true }),
        (Some(_), _) => {
            return Err(Error::Url("sslmode must be disable, prefer, require, verify-ca or verify-full".to_owned()));
        }
    })
}

/// What the URL leaves open.
fn fill_in(config: &mut Config) {
    if let (None, Ok(user)) = (config.get_user(), env::var("PGUSER")) {
        config.user(&user);
    }
    if let (None, Ok(password)) = (config.get_password(), env::var("PGPASSWORD")) {
        config.password(password);
    }
    if config.get_application_name().is_none() {
        config.application_name("mantic");
    }
    if config.get_connect_timeout().is_none() {
        config.connect_timeout(CONNECT_TIMEOUT);
    }
    if config.get_tcp_user_timeout().is_none() {
        config.tcp_user_timeout(SILENCE).keepalives_idle(SILENCE);
    }
}

impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let user = self.config.get_user().map(|user| format!("{user}@")).unwrap_or_default();
        let host = match self.config.get_hosts().first() {
            Some(Host::Tcp(name)) if name.contains(':') => format!("[{name}]"),
            Some(Host::Tcp(name)) => name.clone(),
            #[cfg(unix)]
            Some(Host::Unix(folder)) => folder.display().to_string(),
            None => self.config.get_hostaddrs()[0].to_string(),
        };
        let port = self.config.get_ports().first().map(|port| format!(":{port}")).unwrap_or_default();
        write!(f, "postgresql://{user}{host}{port}/{}", self.config.get_dbname().unwrap_or_default())
    }
}

impl fmt::Debug for Url {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::Url;

    #[test]
    fn shows_all_but_the_password() {
        for url in [
            "postgres://ann:hunter2@localhost:6432/logs?sslmode=verify-full",
            "postgresql://ann@localhost:6432/logs?password=hunter2&sslrootcert=system",
        ] {
            assert_eq!(format!("{:?}", url.parse::<Url>().unwrap()), "postgresql://ann@localhost:6432/logs");
        }
    }

    #[test]
    fn a_refusal_holds_no_part_of_the_password() {
        for url in [
            "postgres://ann:x@hunter2@localhost/logs",
            "postgres://ann:1/hunter2@localhost/logs",
            "postgres://ann:hunter2@localhost:port/logs",
            "postgres://ann:hunter2@localhost/logs?sslmode=yes",
            "postgres://ann:hunter2@/logs",
            "postgres://ann:hunter2",
            "mysql://ann:hunter2@localhost/logs",
        ] {
            let error = url.parse::<Url>().unwrap_err();
            assert!(error.is_usage() && !error.to_string().contains("hunter2"), "{url}: {error}");
        }
    }
}
