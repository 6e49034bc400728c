//! From spans, which come in any order, to requests with their actions.

use super::Line;
use crate::config::Config;
use flows::span::{self, SERVER, Span};
use rustc_hash::{FxHashMap, FxHashSet};

/// When so many wait, the older half of their traces is taken to be whole.
const MOST_WAITING: usize = 100_000;
const CLIENTS: [&str; 6] = ["enduser.id", "user.id", "session.id", "client.address", "http.client_ip", "net.peer.ip"];

#[derive(Default)]
pub struct Traces {
    waiting: FxHashMap<String, Vec<Span>>,
    count: usize,
}

impl Traces {
    /// `take` gets each request whose trace is whole. Its day is not yet set.
    pub fn add(&mut self, spans: Vec<Span>, config: &Config, take: impl FnMut(Line)) {
        self.count += spans.len();
        spans.into_iter().for_each(|span| self.waiting.entry(span.trace.clone()).or_default().push(span));
        if self.count >= MOST_WAITING {
            self.release(self.waiting.len().div_ceil(2), config, take);
        }
    }

    pub fn finish(mut self, config: &Config, take: impl FnMut(Line)) {
        self.release(self.waiting.len(), config, take);
    }

    fn release(&mut self, count: usize, config: &Config, mut take: impl FnMut(Line)) {
        let mut order: Vec<_> =
            self.waiting.iter().map(|(id, spans)| (spans.iter().map(|it| it.start_nanos).max(), id.clone())).collect();
        order.sort_unstable();
        let traces: Vec<Vec<Span>> = order[..count].iter().filter_map(|(_, id)| self.waiting.remove(id)).collect();
        self.count -= traces.iter().map(Vec::len).sum::<usize>();
        let mut requests: Vec<(&Span, &[Span])> =
            traces.iter().flat_map(|spans| entries(spans).map(|it| (it, &spans[..]))).collect();
        requests.sort_by_key(|(span, _)| span.start_nanos);
        for (request, spans) in requests {
            let actions = Vec::from_iter(span::actions(spans, &request.id, |operation| {
                config.noise.iter().any(|it| it == operation)
            }));
            let names = [
                request.get(&CLIENTS),
                request
                    .get(&["user_agent.original", "http.user_agent"])
                    .filter(|_| request.get(&CLIENTS[..3]).is_none()),
            ];
            take(Line {
                micros: (request.start_nanos / 1_000) as i64,
                day: flows::Day(0),
                method: request.method().unwrap_or_default(),
                target: request.path().unwrap_or_default(),
                status: request
                    .get(&["http.response.status_code", "http.status_code"])
                    .and_then(|it| it.parse().ok())
                    .unwrap_or(0),
                client: names.into_iter().flatten().fold(0, text::stable_hash),
                actions: &actions,
            });
        }
    }
}

/// The requests that came from outside: no other that a server answered lies above them.
fn entries(spans: &[Span]) -> impl Iterator<Item = &Span> {
    let is_request = |span: &Span| span.kind == SERVER && span.method().is_some() && span.path().is_some();
    let by_id: FxHashMap<&str, &Span> = spans.iter().map(|span| (span.id.as_str(), span)).collect();
    let mut seen = FxHashSet::default();
    spans.iter().filter(move |&span| {
        let mut above = std::iter::successors(by_id.get(span.parent.as_str()), |it| by_id.get(it.parent.as_str()))
            .take(spans.len());
        is_request(span) && !above.any(|it| is_request(it)) && seen.insert(&span.id)
    })
}
