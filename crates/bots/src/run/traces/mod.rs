//! Receives the spans of the test instance over OTLP/HTTP, so that they can be observed as actions.

mod protobuf;
mod server;

use crate::language::unique;
use flows::span::{self, Span};
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::net::{SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::sync::{Arc, Mutex, MutexGuard};

/// By the ids of the traces that bots have begun. All other spans are dropped.
type Inbox = Mutex<BTreeMap<String, Vec<Span>>>;

/// It listens until it is dropped.
pub struct Receiver {
    inbox: Option<Arc<Inbox>>,
    address: SocketAddr,
    listening: Option<std::thread::JoinHandle<()>>,
}

/// That of one step. Its spans are kept until it is dropped.
pub struct Trace {
    inbox: Arc<Inbox>,
    id: String,
    /// For each request, the id that the service's span has as its parent.
    parents: Vec<String>,
}

impl Receiver {
    pub fn start(address: &str) -> io::Result<Receiver> {
        let bare = address.trim().trim_start_matches("http://").split('/').next().unwrap_or_default();
        let found = bare.to_socket_addrs().into_iter().flatten().filter(|it| it.ip().is_loopback()).min();
        let refusal = || io::Error::new(io::ErrorKind::InvalidInput, "give a port on loopback, such as 127.0.0.1:4318");
        let listener = TcpListener::bind(found.ok_or_else(refusal)?)?;
        let (inbox, address) = (Arc::<Inbox>::default(), listener.local_addr()?);
        let listening = server::listen(listener, Arc::downgrade(&inbox));
        Ok(Receiver { inbox: Some(inbox), address, listening: Some(listening) })
    }

    pub fn begin(&self) -> Trace {
        let inbox = Arc::clone(self.inbox.as_ref().expect("it is taken only on drop"));
        let trace = Trace { inbox, id: unique() + &unique(), parents: Vec::new() };
        trace.inbox().insert(trace.id.clone(), Vec::new());
        trace
    }
}

impl Drop for Receiver {
    /// The next round needs the port. A connection wakes the listener, which then finds its inbox gone.
    fn drop(&mut self) {
        self.inbox = None;
        while self.listening.as_ref().is_some_and(|it| !it.is_finished()) && TcpStream::connect(self.address).is_ok() {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
    }
}

impl Trace {
    fn inbox(&self) -> MutexGuard<'_, BTreeMap<String, Vec<Span>>> {
        self.inbox.lock().expect("nothing panics with it")
    }

    /// The `traceparent` header for one more request. It asks for the trace to be sampled.
    pub fn header(&mut self) -> String {
        let parent = unique();
        let header = format!("00-{}-{parent}-01", self.id);
        self.parents.push(parent);
        header
    }

    /// `None` until the span of each request has come. A span is sent when it ends, so those within it came before.
    pub fn actions(&self, noise: &[String]) -> Option<BTreeSet<String>> {
        let mut spans = self.inbox()[&self.id].clone();
        self.parents.iter().all(|parent| spans.iter().any(|span| span.parent == *parent)).then(|| {
            spans
                .iter_mut()
                .filter(|span| self.parents.contains(&span.parent))
                .for_each(|span| span.parent = self.id.clone());
            span::actions(&spans, &self.id, |operation| noise.iter().any(|it| it == operation))
        })
    }
}

impl Drop for Trace {
    fn drop(&mut self) {
        self.inbox().remove(&self.id);
    }
}
