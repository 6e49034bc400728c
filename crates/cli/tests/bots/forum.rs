//! The service that the starter template describes, with faults that a test can switch on.

use crate::Project;
use crate::server::{Reply, Request, Server};
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard};

pub const REVIEWER_TOKEN: &str = "reviewer-key-4711";

pub struct Forum {
    pub server: Server,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
pub struct State {
    pub version: u32,
    /// For each decision, what it leads to.
    pub rules: BTreeMap<&'static str, Vec<&'static str>>,
    pub loses_reports: bool,
    /// So many of the next decisions have no effect.
    pub decisions_to_lose: usize,
    pub is_down: bool,
    users: usize,
    /// By post. A job has the number of its post.
    authors: Vec<String>,
    jobs: BTreeSet<usize>,
    deleted: BTreeSet<usize>,
    suspended: BTreeSet<String>,
}

impl Forum {
    pub fn start() -> Forum {
        let rules = [("ignore", vec![]), ("delete", vec!["delete"]), ("ban", vec!["delete", "suspend"])].into();
        let state = Arc::new(Mutex::new(State { version: 1, rules, ..State::default() }));
        let shared = Arc::clone(&state);
        Forum { server: Server::start(move |request| shared.lock().unwrap().answer(request)), state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// With a test for each decision, named after it.
    pub fn project(&self) -> Project {
        let project = Project::new(&self.server.url, "").with("REVIEWER_TOKEN", REVIEWER_TOKEN);
        let without_waits = bots::STARTER_TEMPLATE.replace("\"5s\"", "0").replace("\"500ms\"", "0");
        project.workspace.write("flows/template.toml", without_waits);
        std::fs::remove_file(project.workspace.path().join("flows/tests/one.toml")).unwrap();
        for (decision, actions) in
            [("ban", "'post_deleted', 'user_suspended'"), ("delete", "'post_deleted'"), ("ignore", "")]
        {
            let inputs = format!("inputs = {{ content = 'text', tags = ['spam'], decision = '{decision}' }}");
            project.write_test(decision, &format!("[[step]]\n{inputs}\nactions = [{actions}]  # as logged\n"));
        }
        project
    }
}

impl State {
    fn answer(&mut self, request: &Request) -> Reply {
        let token = request.header("authorization").unwrap_or_default().trim_start_matches("Bearer ");
        let path: Vec<&str> = request.path.split(['/', '?']).skip(1).collect();
        let number = || path[1].parse::<usize>().unwrap();
        let body = match (request.method.as_str(), &path[..]) {
            _ if self.is_down => return Reply::new(503, ""),
            ("GET", ["version"]) => json!({"version": format!("v{}", self.version)}),
            ("POST", ["users"]) => {
                self.users += 1;
                json!({"id": self.users, "token": format!("user-key-{}", self.users)})
            }
            (_, ["jobs" | "users", ..]) if token != REVIEWER_TOKEN => return Reply::new(403, ""),
            _ if token.is_empty() => return Reply::new(401, ""),
            ("POST", ["posts"]) => {
                self.authors.push(token.trim_start_matches("user-key-").to_owned());
                json!({"id": self.authors.len() - 1})
            }
            ("POST", ["posts", _, "reports"]) => {
                self.jobs.extend((!self.loses_reports).then(number));
                json!({})
            }
            ("GET", ["jobs", _]) => {
                json!({"jobs": Vec::from_iter(self.jobs.iter().map(|post| json!({"id": post, "post": post})))})
            }
            ("POST", ["jobs", _, "decision"]) => {
                self.decide(number(), request.json()["decision"].as_str().unwrap());
                json!({})
            }
            ("GET", ["posts", _]) if !self.deleted.contains(&number()) => json!({}),
            ("GET", ["users", id]) => json!({"suspended": self.suspended.contains(*id)}),
            _ => return Reply::new(404, ""),
        };
        Reply::ok(body)
    }

    fn decide(&mut self, post: usize, decision: &str) {
        self.jobs.remove(&post);
        if self.decisions_to_lose > 0 {
            self.decisions_to_lose -= 1;
            return;
        }
        let rule = &self.rules[decision];
        self.deleted.extend(rule.contains(&"delete").then_some(post));
        self.suspended.extend(rule.contains(&"suspend").then(|| self.authors[post].clone()));
    }
}
