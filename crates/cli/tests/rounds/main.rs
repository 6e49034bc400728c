//! `mantic flows` from a log to deployed tests, against a service whose behaviour each test sets.

#[path = "../common/mod.rs"]
mod common;
mod crashes;
mod deploying;
mod reporting;
mod running;
mod sampling;
#[path = "../common/server.rs"]
mod server;

use common::{Ran, Workspace};
use serde_json::{Value, json};
use server::{Reply, Server};
use std::collections::BTreeMap;
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard};

const HEADER: &str = "time,content,tags,decision,actions,count\n";
const LOG: &str = "\
2020-01-01,text,spam,remove,removed,60
2020-01-01,image,spam,remove,removed,30
2020-01-01,text,hate,ban,banned,10
";
/// Tests are staged after 3 runs, and ready after 5.
const LOW_BARS: &str = "[flows]\nstaging.runs = 2\ndeployment.runs = 4\n";

/// A project with an ingested log, and its service.
struct Team {
    workspace: Workspace,
    service: Arc<Mutex<Service>>,
}

#[derive(Default)]
struct Service {
    /// Without one, each answer names another version, by which a run can be told from all others.
    version: Option<&'static str>,
    /// By decision.
    actions: BTreeMap<&'static str, &'static str>,
    /// It is down from this many decisions on.
    lasts: Option<usize>,
    requests: usize,
    decisions: usize,
    open_runs: usize,
    most_open_runs: usize,
}

impl Service {
    fn answer(&mut self, request: &server::Request) -> Reply {
        self.requests += 1;
        match request.path.as_str() {
            _ if self.lasts.is_some_and(|lasts| self.decisions >= lasts) => Reply::new(503, ""),
            "/version" => Reply::ok(json!({"version": self.version.map_or(self.requests.to_string(), str::to_owned)})),
            "/decide" => {
                (self.decisions, self.open_runs) = (self.decisions + 1, self.open_runs + 1);
                self.most_open_runs = self.most_open_runs.max(self.open_runs);
                Reply::ok(json!({"action": self.actions.get(request.json()["decision"].as_str().unwrap())}))
            }
            _ => {
                self.open_runs = self.open_runs.saturating_sub(1);
                Reply::ok("{}")
            }
        }
    }
}

impl Team {
    fn new(settings: &str, rows: &str) -> Team {
        let actions = [("remove", "removed"), ("ban", "banned")].into();
        let service = Arc::new(Mutex::new(Service { version: Some("v1"), actions, ..Service::default() }));
        let shared = Arc::clone(&service);
        let server = Server::start(move |request| shared.lock().unwrap().answer(request));
        let team = Team { workspace: Workspace::new(), service };
        team.workspace.write("flows/template.toml", include_str!("template.toml").replace("URL", &server.url));
        team.workspace.write("mantic.toml", format!("{settings}\n[flows.run]\nrate = 1000\n"));
        team.ingest("log.csv", rows);
        team
    }

    fn service(&self) -> MutexGuard<'_, Service> {
        self.service.lock().unwrap()
    }

    /// From now on a ban only mutes.
    fn release_regression(&self) {
        let mut service = self.service();
        service.version = Some("v2");
        service.actions.insert("ban", "muted");
    }

    fn ingest(&self, name: &str, rows: &str) {
        self.workspace.write(name, format!("{HEADER}{rows}"));
        self.text(&format!("ingest {name}"));
    }

    fn edit(&self, file: &str, old: &str, new: &str) {
        self.workspace.write(file, self.read(file).replace(old, new));
    }

    fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.workspace.path().join(file)).unwrap()
    }

    /// The day is fixed, so that midnight changes nothing.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mantic"));
        command.arg("flows").args(line.split(' ')).current_dir(self.workspace.path());
        if !line.contains("--run-day") {
            command.args(["--run-day", "2024-05-01"]);
        }
        command.env_remove("MANTIC_LEDGER").env_remove("MANTIC_WEBHOOK").env_remove("CLICOLOR_FORCE");
        command
    }

    fn flows(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    #[track_caller]
    fn text(&self, line: &str) -> String {
        let ran = self.flows(line);
        assert_eq!(ran.status, 0, "{line}: {}{}", ran.stdout, ran.stderr);
        ran.stdout
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{line} --format json"))).unwrap()
    }
}

/// The named fields of an object, as a list.
fn fields(object: &Value, names: &str) -> Value {
    names.split(' ').map(|name| object[name].clone()).collect()
}

/// The same, for each object of a list.
fn columns(list: &Value, names: &str) -> Value {
    list.as_array().unwrap().iter().map(|object| fields(object, names)).collect()
}
