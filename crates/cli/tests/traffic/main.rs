//! From recorded traffic to deployed tests that catch faults, with no template written by hand.

#[path = "../common/mod.rs"]
mod common;
mod other_services;
mod recordings;
#[path = "../common/server.rs"]
mod server;
mod shop;
mod visitors;
mod without_bodies;

use common::{Ran, Workspace};
use server::Server;
use shop::{ADMIN, Shop};
use std::fs;
use std::sync::{Arc, Mutex};
use visitors::{PLANTED_EMAIL, PLANTED_NOTE, PLANTED_TOKEN};

/// So that a test is ready after four runs, and no run waits for its turn.
const QUICK: &str = "[flows]\nrun.rate = 10000\nstaging.runs = 1\ndeployment.runs = 3\n";

/// A test instance of the shop, and a folder in which mantic works on it.
struct Team {
    workspace: Workspace,
    shop: Arc<Mutex<Shop>>,
    server: Server,
    /// Where the shop sends its spans.
    collector: String,
    /// All that mantic has printed.
    printed: String,
}

impl Team {
    fn new(log: &str, content: &str) -> Team {
        let workspace = Workspace::new();
        workspace.write(log, content);
        workspace.write("mantic.toml", QUICK);
        let shop = Arc::new(Mutex::new(Shop::new()));
        let collector = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        let (shared, address) = (Arc::clone(&shop), collector.clone());
        let server = Server::start(move |request| {
            let mut shop = shared.lock().unwrap();
            let reply = shop.answer(request);
            without_bodies::export(request, &shop.queries, &address);
            reply
        });
        Team { workspace, shop, server, collector, printed: String::new() }
    }

    fn flows(&mut self, args: &str) -> Ran {
        let mut command = self.workspace.mantic(&Vec::from_iter(["flows"].into_iter().chain(args.split(' '))));
        command.env_remove("MANTIC_LEDGER").env_remove("MANTIC_WEBHOOK").env("SERVICE_URL", &self.server.url);
        command.envs([("ADMIN_EMAIL", ADMIN[0]), ("ADMIN_PASSWORD", ADMIN[1]), ("OTLP_ADDRESS", &self.collector)]);
        command.envs([("USER_NAME", "first-bot"), ("OTHER_NAME", "next-bot")]);
        command.envs(["USER_PASSWORD", "OTHER_PASSWORD"].map(|name| (name, other_services::PASSWORD)));
        let ran = Ran::from(command.output().unwrap());
        self.printed.extend([ran.stdout.as_str(), &ran.stderr]);
        ran
    }

    #[track_caller]
    fn succeed(&mut self, args: &str) -> String {
        let ran = self.flows(args);
        assert_eq!(ran.status, 0, "{args}: {}{}", ran.stdout, ran.stderr);
        ran.stdout + &ran.stderr
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.workspace.path().join(file)).unwrap()
    }

    /// Each fault must fail the deployed tests, with these words.
    #[track_caller]
    fn assert_catches(&mut self, faults: &[(&'static str, &str)]) {
        for &(fault, cause) in faults {
            self.shop.lock().unwrap().fault = fault;
            let ran = self.flows("test --retries 0 --junit junit.xml");
            assert_eq!(ran.status, 1, "{fault}: {}{}", ran.stdout, ran.stderr);
            assert!(ran.stdout.contains(cause), "{fault}: no `{cause}` in {}", ran.stdout);
        }
    }

    /// In anything that mantic has printed or written.
    #[track_caller]
    fn assert_nothing_leaked(&mut self, log: &str) {
        self.succeed("report");
        self.succeed("status --all");
        let mut files = text::paths_below(self.workspace.path(), &|_| false).ok().unwrap();
        files.retain(|file| file.is_file() && !file.ends_with(log));
        assert!(files.iter().any(|file| file.ends_with("ledger.db")));
        let written =
            files.iter().map(|file| format!("{file:?} {}", String::from_utf8_lossy(&fs::read(file).unwrap())));
        for text in written.chain([self.printed.clone()]) {
            for secret in [
                PLANTED_EMAIL,
                "ann.planted",
                PLANTED_TOKEN,
                PLANTED_NOTE,
                "customer2",
                "Secret-",
                "Number",
                "Ring ",
                "192.0.2.",
                ADMIN[1],
            ] {
                assert!(!text.contains(secret), "{secret} in {text}");
            }
        }
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}
