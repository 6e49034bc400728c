//! Templates and deployed tests, through `mantic flows test`: on small servers of the tests' own, and on Synapse.

mod calls;
#[path = "../common/mod.rs"]
mod common;
mod forum;
mod guards;
mod mistakes;
mod oracle;
#[path = "../common/server.rs"]
mod server;
mod suite;
mod synapse;

use common::{Ran, Workspace};
use serde_json::Value;
use std::process::Command;

const HEAD: &str = "format = 1\nurl = '{{ env.SERVICE_URL }}'\ndeadline = 0\n";
/// Expects the action `done`, which most of the tests' templates observe.
const PLAIN_STEP: &str = "[[step]]\nactions = ['done']\n";

/// A folder with a template and tests, and the environment in which they run.
struct Project {
    workspace: Workspace,
    environment: Vec<(String, String)>,
}

impl Project {
    /// `template` lacks its first lines. The project has one test, of `PLAIN_STEP`.
    fn new(url: &str, template: &str) -> Project {
        let project = Project { workspace: Workspace::new(), environment: Vec::new() }.with("SERVICE_URL", url);
        project.workspace.write("flows/template.toml", [HEAD, template].concat());
        project.workspace.write("mantic.toml", "flows.run.rate = 1000");
        project.write_test("one", PLAIN_STEP);
        project
    }

    fn with(mut self, variable: &str, value: &str) -> Project {
        self.environment.push((variable.into(), value.into()));
        self
    }

    fn write_test(&self, name: &str, steps: &str) {
        let content = format!("format = 1\ntemplate = '../template.toml'\n{steps}");
        self.workspace.write(&format!("flows/tests/{name}.toml"), content);
    }

    fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.workspace.path().join(path)).unwrap()
    }

    fn execute(&self, program: &str, args: &[&str]) -> Ran {
        let mut command = Command::new(program);
        command.env_remove("MANTIC_LEDGER").env_remove("MANTIC_WEBHOOK").env_remove("CLICOLOR_FORCE");
        command.args(args).current_dir(self.workspace.path()).envs(self.environment.clone()).output().unwrap().into()
    }

    fn flows(&self, args: &[&str]) -> Ran {
        self.execute(env!("CARGO_BIN_EXE_mantic"), &[&["flows"], args].concat())
    }

    fn test(&self, args: &[&str]) -> Ran {
        self.flows(&[&["test"], args].concat())
    }

    #[track_caller]
    fn report(&self, args: &[&str], status: i32) -> Value {
        let ran = self.test(&[args, &["--format", "json"]].concat());
        assert_eq!(ran.status, status, "{}{}", ran.stdout, ran.stderr);
        serde_json::from_str(&ran.stdout).unwrap()
    }

    /// Of one run of the first test: its verdict, and then its cause.
    fn outcome(&self) -> String {
        let ran = self.test(&["--retries", "0", "--format", "json"]);
        let report: Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
        let words = ["verdict", "cause"].iter().filter_map(|field| report["tests"][0][field].as_str());
        words.collect::<Vec<_>>().join(": ")
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}
