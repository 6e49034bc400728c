//! `trino://user@host:port/catalog/schema`, and the credentials that go with it.

use crate::error::{Error, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use std::env;
use web::ureq::http::Uri;

const HTTPS_PORT: u16 = 443;
const USUAL_PORT: u16 = 8080;

/// It has no `Debug`, since it holds a secret.
#[derive(Clone)]
pub struct Url {
    /// Such as `https://host:443`.
    pub origin: String,
    /// Such as `host:443/catalog/schema`.
    pub place: String,
    pub headers: Vec<(&'static str, String)>,
}

impl Url {
    pub fn parse(text: &str) -> Result<Url> {
        let refusal = |cause: &str| {
            Error::Input(format!(
                "the Trino URL is not valid: {cause}. Write it as trino://user@host:8080/catalog/schema"
            ))
        };
        // A part of such a password would be taken for the host, and so be shown.
        let credentials = text.trim_start_matches("trino://").rsplit_once('@').map(|(credentials, _)| credentials);
        if credentials.is_some_and(|it| it.contains(['@', '/', '?', '#'])) {
            return Err(refusal("in a user's name or a password, @ must be written as %40, / as %2F and so on"));
        }
        let uri: Uri = text.parse().map_err(|_| refusal("it is no URL"))?;
        let host = uri.host().filter(|host| !host.is_empty()).ok_or_else(|| refusal("it names no host"))?;
        if uri.port().is_none() && uri.authority().is_some_and(|it| !it.as_str().ends_with(host)) {
            return Err(refusal("its port is no number"));
        }
        let has_tls = match uri.query().map(str::to_lowercase).as_deref() {
            None => uri.port_u16() == Some(HTTPS_PORT),
            Some("ssl=true") => true,
            Some("ssl=false") => false,
            Some(_) => return Err(refusal("its only parameter is ssl=true or ssl=false")),
        };
        let port = uri.port_u16().unwrap_or(if has_tls { HTTPS_PORT } else { USUAL_PORT });
        let path: Vec<String> = uri.path().split('/').filter(|part| !part.is_empty()).map(decoded).collect();
        if path.len() > 2 || path.iter().any(|part| !part.chars().all(|c| c == ' ' || c.is_ascii_graphic())) {
            return Err(refusal("its path is more than a catalog and a schema; give the rest with --table"));
        }

        let (user, password) =
            credentials.map(|it| it.split_once(':').map_or((it, None), |(user, it)| (user, Some(it)))).unzip();
        let user = user.map(decoded).or_else(|| variable("TRINO_USER"));
        let password = password.flatten().map(decoded).or_else(|| variable("TRINO_PASSWORD"));
        let authorization = match (&user, password, variable("TRINO_TOKEN")) {
            (_, Some(_), Some(_)) => return Err(Error::Input("give Trino a password or TRINO_TOKEN, not both".into())),
            (_, None, Some(token)) => Some(format!("Bearer {}", token.trim())),
            (Some(user), Some(password), _) => {
                Some(format!("Basic {}", BASE64_STANDARD.encode(format!("{user}:{password}"))))
            }
            (Some(_), None, None) => None,
            (None, ..) => return Err(refusal("it names no user")),
        };
        if authorization.is_some() && !has_tls {
            return Err(Error::Input(
                "a password or a token goes to Trino only over TLS. Add ?ssl=true to the URL".into(),
            ));
        }

        let mut headers = vec![("X-Trino-Source", "mantic".to_owned())];
        headers.extend(user.map(|user| ("X-Trino-User", user)));
        headers.extend(["X-Trino-Catalog", "X-Trino-Schema"].into_iter().zip(path.iter().cloned()));
        headers.extend(authorization.map(|it| ("Authorization", it)));
        Ok(Url {
            origin: format!("{}://{host}:{port}", if has_tls { "https" } else { "http" }),
            place: [format!("{host}:{port}")].into_iter().chain(path).collect::<Vec<_>>().join("/"),
            headers,
        })
    }

    /// Whether a link that the server gave leads back to it.
    pub fn owns(&self, link: &str) -> bool {
        let origin = |uri: Uri| {
            let scheme = uri.scheme_str()?;
            Some(format!(
                "{scheme}://{}:{}",
                uri.host()?,
                uri.port_u16().unwrap_or(if scheme == "https" { HTTPS_PORT } else { 80 })
            ))
        };
        link.parse().ok().and_then(origin).is_some_and(|origin| origin.eq_ignore_ascii_case(&self.origin))
    }
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}
