//! The requests that give no test, counted by why.

use text::grouped;

/// The reasons complete "Left out: 3 …".
pub const ASSET: &str = "for assets";
pub const HEALTH: &str = "for health checks";
pub const OTHER_HOST: &str = "to other hosts";
pub const NO_ANSWER: &str = "with no answer of the service's own (preflight, 304, 429, 5xx or none)";
pub const RARE_ROUTE: &str = "to routes that were seen once or do not exist";
pub const SKIPPED: &str = "to routes with `skip`";
pub const SIGNING: &str = "for signing up, in or out";
pub const OLDER: &str = "about resources or sessions from before the recording";
pub const OUTLIVED: &str = "about resources within one that was deleted";
pub const TOO_LONG: &str = "that need more than 8 steps or 2 users";
pub const UNUSUAL: &str = "with a body or a rare value that bots cannot send";
pub const HARMFUL: &str = "that would change accounts or data that all runs share";
pub const NOISE: &str = "with another outcome than most equal cases";

const ASSETS: [&str; 21] = [
    "avif",
    "css",
    "eot",
    "gif",
    "ico",
    "jpeg",
    "jpg",
    "js",
    "map",
    "mjs",
    "mp3",
    "mp4",
    "otf",
    "png",
    "svg",
    "ttf",
    "wasm",
    "webmanifest",
    "webp",
    "woff",
    "woff2",
];
const PROBES: [&str; 13] = [
    "health",
    "healthcheck",
    "health-check",
    "healthz",
    "heartbeat",
    "lbheartbeat",
    "liveness",
    "livez",
    "metrics",
    "ping",
    "readiness",
    "readyz",
    "robots.txt",
];

#[derive(Debug, Default)]
pub struct LeftOut(Vec<(&'static str, u64)>);

impl LeftOut {
    pub fn add(&mut self, reason: &'static str) {
        self.add_many(reason, 1);
    }

    #[inline]
    pub fn add_many(&mut self, reason: &'static str, count: u64) {
        match self.0.iter_mut().find(|(known, _)| *known == reason) {
            Some((_, known)) => *known += count,
            None => self.0.extend((count > 0).then_some((reason, count))),
        }
    }

    pub fn total(&self) -> u64 {
        self.0.iter().map(|(_, count)| count).sum()
    }

    /// The largest first.
    pub fn remark(&self) -> Option<String> {
        let mut reasons: Vec<_> = self.0.iter().collect();
        reasons.sort_by_key(|&(reason, count)| (std::cmp::Reverse(count), reason));
        let reasons: Vec<String> =
            reasons.iter().map(|(reason, count)| format!("\n  {} {reason}", grouped(count))).collect();
        (!reasons.is_empty()).then(|| format!("requests that give no test:{}", reasons.concat()))
    }
}

/// Why a request says nothing about the service, as far as its line in a log shows.
pub fn at_sight(method: &str, path: &str, status: u16) -> Option<&'static str> {
    let is_read = matches!(method, "GET" | "HEAD");
    let mut segments = path.rsplit('/').filter(|segment| !segment.is_empty());
    let (last, parent) = (segments.next().unwrap_or_default(), segments.next().unwrap_or_default());
    let extension = last.rsplit_once('.').map_or("", |(_, extension)| extension);
    // `/servers/7/health` is a route like any other.
    let is_probe = |segment: &str| PROBES.contains(&segment.trim_matches('_'));
    if is_read && !extension.is_empty() && ASSETS.iter().any(|it| it.eq_ignore_ascii_case(extension)) {
        Some(ASSET)
    } else if is_read && (is_probe(last) || is_probe(parent)) && !crate::words::is_id(parent) && segments.count() < 2 {
        Some(HEALTH)
    } else if !["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"].contains(&method)
        || matches!(status, ..200 | 304 | 408 | 429 | 499..)
    {
        Some(NO_ANSWER)
    } else {
        None
    }
}
