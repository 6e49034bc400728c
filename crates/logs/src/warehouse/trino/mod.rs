//! Trino's client protocol: post a statement, then follow `nextUri` until there is none.

mod url;

pub use url::Url;

use super::engine::{Engine, Fault, Kind, TextRow};
use super::sql::Dialect;
use crate::error::{Error, Result};
use crate::value::excerpt;
use backon::ExponentialBuilder;
use serde::Deserialize;
use std::time::{Duration, Instant};
use web::Failure::{Permanent, Transient};
use web::ureq::{self, Agent, http};

/// The protocol asks for 50 to 100 ms after a gateway's 502, 503 or 504.
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const BACKOFF: ExponentialBuilder =
    ExponentialBuilder::new().with_min_delay(FIRST_PAUSE).with_max_delay(Duration::from_secs(5)).without_max_times();
/// For one page. Trino gives a query up after five minutes without a request.
const PATIENCE: Duration = Duration::from_secs(120);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const LARGEST_PAGE: u64 = 256 << 20;
/// A node is starting, or has gone.
const TRANSIENT_ERRORS: [&str; 9] = [
    "SERVER_STARTING_UP",
    "SERVER_SHUTTING_DOWN",
    "NO_NODES_AVAILABLE",
    "REMOTE_HOST_GONE",
    "REMOTE_TASK_ERROR",
    "REMOTE_TASK_MISMATCH",
    "TOO_MANY_REQUESTS_FAILED",
    "PAGE_TRANSPORT_TIMEOUT",
    "QUERY_QUEUE_FULL",
];

pub struct Trino {
    url: Url,
    zone: String,
    agent: Agent,
    has_answered: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    #[serde(rename = "id")]
    _id: String,
    next_uri: Option<String>,
    columns: Option<Vec<Column>>,
    data: Option<Vec<TextRow>>,
    error: Option<QueryError>,
}

#[derive(Deserialize)]
struct Column {
    name: String,
    #[serde(rename = "type")]
    kind: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct QueryError {
    message: Option<String>,
    error_name: String,
    error_type: String,
}

impl Trino {
    pub fn new(url: &Url, zone: &str) -> Trino {
        let client = web::client().proxy(web::proxy_for(&url.origin)).http_status_as_error(false).max_redirects(0);
        let agent = client.timeout_connect(Some(CONNECT_TIMEOUT)).timeout_global(Some(PATIENCE)).build().into();
        Trino { url: url.clone(), zone: zone.to_owned(), agent, has_answered: false }
    }

    fn run(&mut self, sql: &str, mut take: impl FnMut(Page) -> Result<()>) -> Result<(), Fault> {
        let mut page = self.fetch("POST", &format!("{}/v1/statement", self.url.origin), sql)?;
        loop {
            if let Some(error) = page.error {
                return Err(error.into());
            }
            let Some(next) = page.next_uri.take() else { return Ok(take(page)?) };
            if !self.url.owns(&next) {
                return Err(Fault::Permanent(Error::Unable(format!(
                    "Trino at {} sends its results by way of another address, which is not followed. \
                     Behind a proxy, set http-server.process-forwarded=true on the coordinator.",
                    self.url.origin
                ))));
            }
            page = take(page).map_err(Fault::from).and_then(|()| self.fetch("GET", &next, "")).inspect_err(|_| {
                // The cluster need not go on with what nobody will read.
                let _ = self.send("DELETE", &next, "");
            })?;
        }
    }

    /// Asking for a page again gives the same page, and a statement does not run until its first link is followed.
    fn fetch(&mut self, method: &str, uri: &str, body: &str) -> Result<Page, Fault> {
        let (start, origin) = (Instant::now(), self.url.origin.clone());
        let unable = |cause: &str| Fault::Permanent(Error::Unable(format!("Trino at {origin} {cause}")));
        let transient = |cause: String, wait: Option<Duration>| {
            let fault = unable(&format!("{cause}. The days counted so far are kept; run it again later."));
            let has_time = start.elapsed().saturating_add(wait.unwrap_or_default()) < PATIENCE;
            if has_time { Transient(fault, wait.map(|wait| wait.max(FIRST_PAUSE))) } else { Permanent(fault) }
        };
        web::retrying(BACKOFF, || {
            let (head, body) = self.send(method, uri, body).map_err(|error| match self.has_answered {
                true => transient(format!("cannot be reached: {error}"), None),
                // A wrong address is told at once.
                false => Permanent(unable(&format!("cannot be reached: {error}"))),
            })?;
            let answer = || format!("answers {}: {}", head.status, excerpt(String::from_utf8_lossy(&body).trim()));
            self.has_answered |= head.status == 200;
            Err(match head.status.as_u16() {
                200 => {
                    return serde_json::from_slice(&body)
                        .map_err(|_| Permanent(unable("does not speak Trino's protocol")));
                }
                429 | 502..=504 => transient(format!("answers {}", head.status), web::retry_after(&head.headers)),
                // The coordinator has restarted, so the whole query must be sent again.
                404 | 410 if method == "GET" => {
                    Permanent(Fault::Transient(format!("Trino at {origin} lost the query")))
                }
                401 | 403 => {
                    let remedy = "Check the user, TRINO_PASSWORD or TRINO_TOKEN, and ?ssl=true";
                    Permanent(Error::Input(format!("Trino at {origin} {}. {remedy}", answer())).into())
                }
                _ => Permanent(unable(&answer())),
            })
        })
    }

    fn send(&self, method: &str, uri: &str, body: &str) -> Result<(http::response::Parts, Vec<u8>), ureq::Error> {
        let request = http::Request::builder().method(method).uri(uri).header("X-Trino-Time-Zone", &self.zone);
        let request = self.url.headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
        let reply =
            if body.is_empty() { self.agent.run(request.body(())?) } else { self.agent.run(request.body(body)?) };
        let (head, body) = reply?.into_parts();
        Ok((head, body.into_with_config().limit(LARGEST_PAGE).read_to_vec()?))
    }
}

impl Engine for Trino {
    fn dialect(&self) -> Dialect {
        Dialect::Trino
    }

    fn columns(&mut self, sql: &str) -> Result<Vec<(String, Kind)>, Fault> {
        let mut columns = None;
        self.run(sql, |page| {
            columns = page.columns.or(columns.take());
            Ok(())
        })?;
        Ok(columns.into_iter().flatten().map(|column| (column.name, kind(&column.kind))).collect())
    }

    fn query(&mut self, sql: &str, take: &mut dyn FnMut(TextRow) -> Result<()>) -> Result<(), Fault> {
        self.run(sql, |page| page.data.into_iter().flatten().try_for_each(&mut *take))
    }
}

fn kind(name: &str) -> Kind {
    match name.split(['(', ' ']).next().unwrap_or_default() {
        "varchar" | "char" => Kind::Text,
        "tinyint" | "smallint" | "integer" | "bigint" | "real" | "double" | "decimal" => Kind::Number,
        "date" => Kind::Date,
        "timestamp" if name.ends_with("with time zone") => Kind::Instant,
        "timestamp" => Kind::Timestamp,
        "array" => Kind::List,
        "json" => Kind::Json,
        "row" => Kind::Record,
        "map" => Kind::Map,
        _ => Kind::Other,
    }
}

impl From<QueryError> for Fault {
    fn from(QueryError { message, error_name, error_type }: QueryError) -> Fault {
        let message = message.unwrap_or_default();
        // A place in a query that the user has never seen is of no help.
        let message = message.strip_prefix("line ").and_then(|it| it.split_once(": ")).map_or(&*message, |(_, it)| it);
        let cause = format!("Trino: {message} ({error_name})");
        if TRANSIENT_ERRORS.contains(&error_name.as_str()) {
            Fault::Transient(cause)
        } else if error_type == "USER_ERROR" {
            Fault::Permanent(Error::Input(format!(
                "{cause}. Check --table, the URL's catalog and schema, and the columns."
            )))
        } else {
            Fault::Permanent(Error::Unable(cause))
        }
    }
}
