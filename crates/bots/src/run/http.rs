//! Sends a request: follows redirects among the configured hosts, and waits as long as a 429 asks.

use super::Stop;
use super::address::{Addresses, Origin};
use super::coding::{LARGEST_REPLY_MB, unpacked};
use super::exchange::{Exchange, recorded};
use super::jar::Jar;
use super::memory::Memory;
use super::reply::Reply;
use super::request::Outgoing;
use super::traces::Receiver;
use crate::Template;
use crate::document::Problem;
use std::thread;
use std::time::Duration;
use web::ureq::http::header::{CONTENT_TYPE, LOCATION, SET_COOKIE};
use web::ureq::http::{Method, Request};
use web::ureq::{self, Agent};

const MOST_REDIRECTS: usize = 10;
const IDLE_CONNECTIONS: usize = 64;
/// A bot waits this long even when told to retry at once, or it would never reach `longest-wait`.
const SHORTEST_WAIT: Duration = Duration::from_millis(50);
const FIRST_GUESSED_WAIT: Duration = Duration::from_millis(500);

pub struct Client {
    agent: Agent,
    pub addresses: Addresses,
    pub receiver: Option<Receiver>,
}

impl Client {
    pub fn new(template: &Template, memory: &mut Memory) -> Result<Client, Problem> {
        let config = web::client()
            .http_status_as_error(false)
            // A redirect must pass the guard, and a proxy from the environment is not a configured host.
            .max_redirects(0)
            .proxy(None)
            .timeout_global(Some(template.timeout))
            .max_idle_connections(IDLE_CONNECTIONS)
            .max_idle_connections_per_host(IDLE_CONNECTIONS);
        let receiver = |address: &crate::language::Pattern| {
            let given = memory.text(address).unwrap_or_default();
            let message = |error| format!("cannot receive traces at {given}: {error}");
            Receiver::start(&given).map_err(|error| Problem { line: address.line, message: message(error) })
        };
        let receiver = template.traces.as_ref().map(receiver).transpose()?;
        Ok(Client { receiver, agent: config.build().new_agent(), addresses: Addresses::new(template, memory)? })
    }

    /// A status that the call `expects` is its reply, whatever it would mean otherwise.
    pub fn send(
        &self,
        mut outgoing: Outgoing,
        jar: &Jar,
        expects: impl Fn(i32) -> bool,
        template: &Template,
        exchanges: &mut Vec<Exchange>,
    ) -> Result<Reply, Stop> {
        let (mut redirects, mut waited) = (0, Duration::ZERO);
        let mut cookies = Vec::new();
        loop {
            let mut reply = self.exchange(&outgoing, jar, exchanges)?;
            jar.take_from(&reply.headers, &outgoing.url);
            // A login sets its cookie in the redirect, and the template reads the page that follows.
            cookies.extend(reply.headers.get_all(SET_COOKIE).iter().cloned());
            reply.headers.remove(SET_COOKIE);
            reply.headers.extend(cookies.iter().map(|cookie| (SET_COOKIE, cookie.clone())));
            match reply.status {
                status if expects(status) => return Ok(reply),
                301..=303 | 307 | 308 if reply.headers.contains_key(LOCATION) => {
                    redirects += 1;
                    if redirects > MOST_REDIRECTS {
                        return Err(Stop::Failed("a request is redirected without end".into()));
                    }
                    self.redirect(&mut outgoing, &reply)?;
                }
                429 => {
                    let asked = asked_wait(&reply, template);
                    let wait = asked.unwrap_or(waited.max(FIRST_GUESSED_WAIT)).max(SHORTEST_WAIT);
                    waited = waited.saturating_add(wait);
                    if waited > template.longest_wait {
                        let most = template.longest_wait;
                        let reason =
                            format!("the service limits the rate (429) for longer than `longest-wait`, {most:?}");
                        return Err(Stop::Unavailable(reason));
                    }
                    thread::sleep(wait);
                }
                status @ 502..=504 => {
                    return Err(Stop::Unavailable(format!("the service is down: it answers {status}")));
                }
                _ => return Ok(reply),
            }
        }
    }

    fn exchange(&self, outgoing: &Outgoing, jar: &Jar, exchanges: &mut Vec<Exchange>) -> Result<Reply, Stop> {
        let request = format!("{} {}", outgoing.method, self.addresses.shown(&outgoing.url));
        let mut exchange = Exchange::new(request, outgoing.sent.clone());
        let reply = self.transmit(outgoing, jar).map_err(|error| {
            let origin = Origin::of(&outgoing.url).expect("the guard has passed it");
            Stop::Unavailable(match error {
                ureq::Error::Timeout(_) => format!("no answer from {origin} within `timeout`"),
                _ if error.to_string().contains("certificate") => format!(
                    "{origin} is not trusted: {error}. Add its certificate authority to the system's, \
                     or on Linux name it in SSL_CERT_FILE"
                ),
                ureq::Error::Io(error) => format!("no answer from {origin}: {error}"),
                _ => format!("no answer from {origin}: {error}"),
            })
        });
        let reply = reply.and_then(|reply| {
            exchange.status = Some(reply.status);
            let reply = Reply { body: unpacked(reply.body, &reply.headers)?, ..reply }.in_utf8();
            exchange.received = recorded(&reply.body);
            Ok(reply)
        });
        exchanges.push(exchange);
        reply
    }

    fn transmit(&self, outgoing: &Outgoing, jar: &Jar) -> Result<Reply, ureq::Error> {
        let mut request = Request::builder().method(outgoing.method.clone()).uri(outgoing.url.clone());
        let mut headers = outgoing.headers.clone();
        jar.add_to(&mut headers, &outgoing.url);
        for (name, value) in &headers {
            request = request.header(name, value);
        }
        // Many servers insist on a length for these, if only 0.
        let takes_body = matches!(outgoing.method, Method::POST | Method::PUT | Method::PATCH);
        let mut response = match outgoing.body.as_deref().or(takes_body.then_some(&[])) {
            Some(body) => self.agent.run(request.body(body)?)?,
            None => self.agent.run(request.body(())?)?,
        };
        let body = response.body_mut().with_config().limit(LARGEST_REPLY_MB << 20).read_to_vec()?;
        Ok(Reply { status: response.status().as_u16().into(), headers: response.into_parts().0.headers, body })
    }

    fn redirect(&self, outgoing: &mut Outgoing, reply: &Reply) -> Result<(), Stop> {
        let url = self.addresses.follow(&outgoing.url, &String::from_utf8_lossy(reply.headers[LOCATION].as_bytes()))?;
        let media_type = outgoing.headers.remove(CONTENT_TYPE);
        // Any header may hold a credential, which is for one host alone.
        if Origin::of(&url) != Origin::of(&outgoing.url) {
            outgoing.headers.clear();
        }
        let becomes_get = match reply.status {
            301 | 302 => outgoing.method == Method::POST,
            303 => outgoing.method != Method::HEAD,
            _ => false,
        };
        if becomes_get {
            (outgoing.method, outgoing.body, outgoing.sent) = (Method::GET, None, String::new());
        } else if let Some(media_type) = media_type {
            outgoing.headers.insert(CONTENT_TYPE, media_type);
        }
        outgoing.url = url;
        Ok(())
    }
}

fn asked_wait(reply: &Reply, template: &Template) -> Option<Duration> {
    let computed = template.retry_after.as_ref().and_then(|seconds| seconds.evaluate(&reply.scope()).ok());
    let computed = computed.and_then(|seconds| Duration::try_from_secs_f64(seconds.to_string().parse().ok()?).ok());
    computed.or_else(|| web::retry_after(&reply.headers))
}
