//! Where requests go, and the guard that keeps them to the configured hosts.

use super::Stop;
use super::memory::Memory;
use super::secrets::mask_query;
use crate::Template;
use crate::document::Problem;
use crate::language::Pattern;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use std::fmt;
use web::ureq::http::Uri;

/// What people write in a URL although it may not stand there.
const NOT_IN_URL: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'\\').add(b'^').add(b'`');

#[derive(Clone, PartialEq)]
pub struct Origin {
    is_secure: bool,
    host: String,
    port: u16,
}

impl Origin {
    /// `None` unless it is an HTTP URL without a user name, since a user name could pass for the host.
    pub fn of(url: &Uri) -> Option<Origin> {
        let (is_secure, usual_port) = match url.scheme_str()? {
            "http" => (false, 80),
            "https" => (true, 443),
            _ => return None,
        };
        let authority = url.authority().filter(|authority| !authority.as_str().contains('@'))?;
        let port = if authority.as_str() == authority.host() { usual_port } else { authority.port_u16()? };
        Some(Origin { is_secure, host: authority.host().to_lowercase(), port })
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "http{}://{}:{}", if self.is_secure { "s" } else { "" }, self.host, self.port)
    }
}

/// The template's `url` first, then its `hosts`. There are none if it only runs commands.
pub struct Addresses(Vec<Uri>);

impl Addresses {
    pub fn new(template: &Template, memory: &mut Memory) -> Result<Addresses, Problem> {
        let address = |pattern: &Pattern| {
            let url = memory.text(pattern).ok().and_then(|url| url.trim().parse::<Uri>().ok());
            // The value is not shown, since it may hold a password.
            url.filter(|url| Origin::of(url).is_some() && url.query().is_none()).ok_or_else(|| Problem {
                line: pattern.line,
                message: "this does not give an address such as https://staging.example.com. \
                          It takes no user name, password or query: put those in an actor's `credentials`."
                    .to_owned(),
            })
        };
        template.url.iter().chain(&template.hosts).map(address).collect::<Result<_, _>>().map(Addresses)
    }

    fn service(&self) -> &Uri {
        self.0.first().expect("a template with a request has a url")
    }

    /// A path of the template's, which goes below the path of its `url`.
    pub fn below_service(&self, path: &str) -> Result<Uri, Stop> {
        self.follow(self.service(), &format!("{}{path}", self.service().to_string().trim_end_matches('/')))
    }

    /// A link that the service gave, or a whole URL.
    pub fn link(&self, link: &str) -> Result<Uri, Stop> {
        self.follow(self.service(), link)
    }

    /// Every URL that is requested comes from here.
    pub fn follow(&self, from: &Uri, link: &str) -> Result<Uri, Stop> {
        let url = resolved(from, link);
        let Some((origin, url)) = url.and_then(|url| Some((Origin::of(&url)?, url))) else {
            return Err(Stop::Unavailable(
                "a request or a redirect leads to something other than a plain HTTP URL".into(),
            ));
        };
        if !self.0.iter().any(|allowed| Origin::of(allowed).as_ref() == Some(&origin)) {
            return Err(Stop::Unavailable(format!(
                "a request or a redirect leads to {origin}, where bots may not go. If they should, add it to `hosts`."
            )));
        }
        Ok(url)
    }

    /// The URL for a message: without secrets, and without the origin if that is the service's.
    pub fn shown(&self, url: &Uri) -> String {
        let origin = Origin::of(url).filter(|origin| Some(origin) != Origin::of(self.service()).as_ref());
        let query = url.query().map(|query| format!("?{}", mask_query(query)));
        format!("{}{}{}", origin.map(|it| it.to_string()).unwrap_or_default(), url.path(), query.unwrap_or_default())
    }
}

fn resolved(from: &Uri, link: &str) -> Option<Uri> {
    let link = utf8_percent_encode(link.trim().split('#').next()?, NOT_IN_URL).to_string();
    let (scheme, authority, path) = (from.scheme_str()?, from.authority()?, from.path());
    let has_scheme = link.split(['/', '?']).next()?.contains(':');
    let whole = match link.as_bytes() {
        _ if has_scheme => link,
        [b'/', b'/', ..] => format!("{scheme}:{link}"),
        [b'/', ..] => format!("{scheme}://{authority}{link}"),
        [] | [b'?', ..] => format!("{scheme}://{authority}{path}{link}"),
        _ => format!("{scheme}://{authority}{}", relative_path(path, &link)),
    };
    whole.parse().ok()
}

fn relative_path(from: &str, mut link: &str) -> String {
    let parent = |path| str::rsplit_once(path, '/').map_or("", |(parent, _)| parent);
    let mut folder = parent(from);
    while let Some((dots @ ("." | ".."), rest)) = link.split_once('/') {
        folder = if dots == ".." { parent(folder) } else { folder };
        link = rest;
    }
    format!("{folder}/{link}")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Nothing is requested here.
    #[test]
    fn links_are_resolved_and_held_to_the_configured_origin() {
        let from: Uri = "https://service.test/a/b/c?q".parse().unwrap();
        let addresses = Addresses(vec![from.clone()]);
        let follow = |link| addresses.follow(&from, link).ok().map(|url| addresses.shown(&url));
        for (link, path) in [
            ("d", "/a/b/d"),
            ("../d?x=1#top", "/a/d?x=1"),
            ("?page=2", "/a/b/c?page=2"),
            ("/two words", "/two%20words"),
            ("//service.test/d", "/d"),
            ("https://SERVICE.test:443/d", "/d"),
        ] {
            assert_eq!(follow(link).as_deref(), Some(path), "{link}");
        }
        for link in [
            "http://service.test/",
            "https://service.test:444/",
            "https://service.test:99999/",
            "https://service.test.other.test/",
            "https://service.test@other.test/",
            "https://user@service.test/",
            "//other.test/",
            "ftp://service.test/",
        ] {
            assert_eq!(follow(link), None, "{link}");
        }
    }

    /// Nothing is requested here either.
    #[test]
    fn a_damaged_link_is_refused_or_stays_with_the_service() {
        let from: Uri = "https://service.test/a/b?q".parse().unwrap();
        let addresses = Addresses(vec![from.clone()]);
        let links = ["../d?token=1#top", "//service.test:443/d", "https://service.test/d", "https://me@other.test:8/"];
        fuzz::each_variation(&links, |link| {
            let Ok(url) = addresses.follow(&from, link) else { return };
            assert_eq!(url.host().map(str::to_lowercase).as_deref(), Some("service.test"));
            assert_eq!((url.scheme_str(), url.port_u16().unwrap_or(443)), (Some("https"), 443));
            assert!(addresses.shown(&url).starts_with('/'));
        });
    }
}
