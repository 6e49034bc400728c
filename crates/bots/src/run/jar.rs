//! An actor's cookies, kept and sent as a browser would (RFC 6265).

use super::address::Origin;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, SystemTime};
use web::ureq::http::header::{COOKIE, SET_COOKIE};
use web::ureq::http::{HeaderMap, HeaderValue, Uri};

/// A copy is the same jar, since a service may renew the session of an actor whom many runs share.
#[derive(Clone, Default)]
pub struct Jar(Arc<Mutex<Vec<Cookie>>>);

struct Cookie {
    name: String,
    value: String,
    /// Without a domain it goes only to this, whose port counts too: test instances often share a host.
    origin: Option<Origin>,
    domain: Option<String>,
    path: String,
    is_secure: bool,
    expires: Option<SystemTime>,
}

impl Jar {
    fn cookies(&self) -> MutexGuard<'_, Vec<Cookie>> {
        let mut cookies = self.0.lock().expect("nothing panics with it");
        cookies.retain(|cookie| cookie.expires.is_none_or(|end| end > SystemTime::now()));
        cookies
    }

    pub fn take_from(&self, reply: &HeaderMap, url: &Uri) {
        let mut cookies = self.cookies();
        for new in reply.get_all(SET_COOKIE).iter().filter_map(|header| Cookie::parse(header.to_str().ok()?, url)) {
            let is_same_site =
                |old: &Cookie| old.domain == new.domain && (new.domain.is_some() || old.origin == new.origin);
            cookies.retain(|old| !(old.name == new.name && old.path == new.path && is_same_site(old)));
            cookies.push(new);
        }
    }

    /// A cookie that the template has written wins over one of the same name.
    pub fn add_to(&self, request: &mut HeaderMap, url: &Uri) {
        let written = request.get(COOKIE).map(|it| String::from_utf8_lossy(it.as_bytes()).into_owned());
        let is_written = |name: &str| {
            written.iter().flat_map(|it| it.split(';')).any(|pair| pair.trim().split('=').next() == Some(name))
        };
        let cookies = self.cookies();
        let mut due: Vec<&Cookie> = cookies.iter().filter(|it| it.goes_to(url) && !is_written(&it.name)).collect();
        due.sort_by_key(|cookie| std::cmp::Reverse(cookie.path.len()));
        let pairs: Vec<String> =
            written.iter().cloned().chain(due.iter().map(|it| format!("{}={}", it.name, it.value))).collect();
        if let Some(header) = HeaderValue::try_from(pairs.join("; ")).ok().filter(|_| !due.is_empty()) {
            request.insert(COOKIE, header);
        }
    }

    pub fn values(&self) -> Vec<(String, String)> {
        self.cookies().iter().map(|cookie| (cookie.name.clone(), cookie.value.clone())).collect()
    }
}

impl Cookie {
    fn parse(header: &str, url: &Uri) -> Option<Cookie> {
        let mut parts = header.split(';');
        let (name, value) = parts.next()?.split_once('=')?;
        let attributes: Vec<(&str, &str)> = parts.map(|part| part.split_once('=').unwrap_or((part, ""))).collect();
        let attribute =
            |wanted| attributes.iter().rfind(|it| it.0.trim().eq_ignore_ascii_case(wanted)).map(|it| it.1.trim());
        let domain =
            attribute("domain").map(|it| it.trim_start_matches('.').to_lowercase()).filter(|it| !it.is_empty());
        let folder = url.path().rsplit_once('/').map(|(folder, _)| folder).filter(|it| !it.is_empty()).unwrap_or("/");
        let age = attribute("max-age").and_then(|seconds| seconds.parse::<i64>().ok());
        let date =
            |it: &str| httpdate::parse_http_date(it).or_else(|_| httpdate::parse_http_date(&it.replace('-', " ")));
        domain.as_ref().is_none_or(|domain| is_within(url, domain)).then(|| Cookie {
            name: name.trim().to_owned(),
            value: value.trim().to_owned(),
            origin: Origin::of(url),
            domain,
            path: attribute("path").filter(|path| path.starts_with('/')).unwrap_or(folder).to_owned(),
            is_secure: attribute("secure").is_some(),
            expires: match age {
                Some(seconds) => SystemTime::now().checked_add(Duration::from_secs(seconds.max(0).unsigned_abs())),
                None => attribute("expires").and_then(|it| date(it).ok()),
            },
        })
    }

    fn goes_to(&self, url: &Uri) -> bool {
        let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
        let is_local = host == "localhost" || host.parse().is_ok_and(|it: IpAddr| it.is_loopback());
        let below = url.path().strip_prefix(&self.path);
        self.domain.as_ref().map_or(self.origin == Origin::of(url), |domain| is_within(url, domain))
            && below.is_some_and(|rest| rest.is_empty() || rest.starts_with('/') || self.path.ends_with('/'))
            && (!self.is_secure || is_local || url.scheme_str() == Some("https"))
    }
}

fn is_within(url: &Uri, domain: &str) -> bool {
    let host = url.host().unwrap_or_default().to_lowercase();
    host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Nothing is requested here.
    #[test]
    fn a_cookie_goes_where_a_browser_would_send_it() {
        let sent = |set: &[&str], to: &str| {
            let (jar, mut request) = (Jar::default(), HeaderMap::new());
            let reply = set.iter().map(|cookie| (SET_COOKIE, cookie.parse().unwrap())).collect();
            jar.take_from(&reply, &"https://a.shop.test/account/login".parse().unwrap());
            jar.add_to(&mut request, &to.parse().unwrap());
            request.get(COOKIE).map_or(String::new(), |it| it.to_str().unwrap().to_owned())
        };
        for (set, to, expected) in [
            (&["a=1; Path=/", "b=2"][..], "https://a.shop.test/account/x", "b=2; a=1"),
            (&["a=1; Path=/", "b=2"], "https://a.shop.test/accounts", "a=1"),
            (&["a=1; Path=/", "b=2; path=/; Domain=.shop.test"], "https://b.shop.test/", "b=2"),
            (&["a=1; Path=/; Domain=other.test"], "https://other.test/", ""),
            (&["a=1; Path=/; Domain=shop.test; Secure"], "http://a.shop.test/", ""),
            (&["a=1", "a=2", "b=1", "b=; Max-Age=0"], "https://a.shop.test/account", "a=2"),
            (&["a=1", "a=; Expires=Thu, 01-Jan-1970 00:00:01 GMT"], "https://a.shop.test/account", ""),
        ] {
            assert_eq!(sent(set, to), expected, "{set:?} {to}");
        }
    }
}
