use crate::*;
use std::fs;

fn with_ready_tests() -> Team {
    let team = Team::new(LOW_BARS, LOG);
    team.text("run --repeat 5");
    team
}

fn files(deployed: &Value) -> Vec<String> {
    deployed["tests"].as_array().unwrap().iter().map(|test| test["file"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_file_is_written_once_and_then_belongs_to_the_team() {
    let team = with_ready_tests();
    let planned = files(&team.json("deploy --dry-run"));
    assert!(!team.workspace.path().join("flows/tests").exists());
    assert_eq!(files(&team.json("deploy")), planned);
    let expected = r#"# Inferred from 30 cases in production. By 2024-05-01 it had passed 5 of 5 runs (100%).
# Run it with `mantic flows test`.
format = 1
template = "../template.toml"

[[step]]
inputs.content = "image"
inputs.decision = "remove"
inputs.tags = ["spam"]
actions = ["removed"]
"#;
    assert_eq!(team.read(&planned[0]), expected);

    team.edit(&planned[0], "image", "audio");
    let path = |file: &str| team.workspace.path().join(file);
    fs::rename(path(&planned[1]), path("flows/tests/renamed.toml")).unwrap();
    fs::remove_file(path(&planned[2])).unwrap();
    assert!(team.text("deploy").starts_with("No new test to deploy\nThere is no file here for 1 deployed test."));
    assert_eq!(files(&team.json("deploy --restore")), planned[2..]);
    assert!(team.read(&planned[0]).contains("audio"));
    assert!(team.text("run").starts_with("Nothing to run"));
}

#[test]
fn a_test_that_fails_now_is_held_back_whatever_its_record() {
    let team = Team::new("[flows.deployment]\nruns = 4\npass-rate = 0.5", LOG);
    team.text("run --repeat 5");
    team.release_regression();
    team.text("run --repeat 3");
    let ran = team.flows("deploy");
    ran.assert_refused(0, &["held back", "text [hate] ban"]);
    assert!(ran.stdout.contains("Deployed 2 tests"));
}

#[test]
fn an_action_that_was_never_seen_casts_doubt_on_the_template() {
    let team = Team::new(LOW_BARS, LOG);
    team.edit("flows/template.toml", "== 'banned'", "== 'baned'");
    team.text("run --repeat 5");
    team.flows("deploy").assert_refused(0, &["no test that expects the action \"banned\" has ever passed"]);
}

#[test]
fn a_test_that_has_been_updated_is_no_longer_counted_or_reported() {
    let team = with_ready_tests();
    team.text("deploy");
    team.release_regression();
    team.ingest("later.csv", "2020-01-02,text,hate,ban,muted,9\n");
    team.text("test");
    assert_eq!(columns(&team.json("status")["findings"], "kind"), json!([["moved"]]));
    team.text("test --update");
    let status = team.json("status");
    assert_eq!((&status["findings"], &status["phases"]["deployment"]["tests"]), (&json!([]), &json!(3)));
    let restored = team.flows("deploy --restore");
    assert_eq!(restored.stdout + &restored.stderr, "No new test to deploy\n");
}

#[test]
fn a_branch_gets_the_tests_and_the_work_tree_stays_as_it_is() {
    let team = with_ready_tests();
    let git = |line: &str| team.workspace.tool("git", &line.split(' ').collect::<Vec<_>>());
    team.flows("deploy --branch new").assert_refused(2, &["not in a git repository"]);
    for line in ["init -q -b main", "config user.name Test", "config user.email test@example.org", "add flows"] {
        git(line);
    }
    team.flows("deploy --branch new").assert_refused(2, &["no commit yet"]);
    git("-c commit.gpgsign=false commit -qm Start");
    git("add log.csv");
    team.flows("deploy --branch main").assert_refused(2, &["checked out"]);
    team.flows("deploy --branch a..b").assert_refused(2, &["no such name"]);
    team.flows("deploy --branch main/tests").assert_refused(3, &["nothing was deployed"]);

    let before = git("status --short --branch");
    assert!(!before.contains(".mantic"), "the ledger is ignored");
    let deployed = team.json("deploy --branch flows/new");
    assert_eq!(git("status --short --branch"), before);
    assert_eq!(git("rev-parse flows/new").trim(), deployed["commit"]);
    assert_eq!(Vec::from_iter(git("diff --name-only main flows/new").lines()), files(&deployed));

    team.ingest("later.csv", "2020-01-02,video,gore,ban,banned,1\n");
    team.text("run --repeat 5");
    assert_eq!(files(&team.json("deploy --branch flows/new --restore")).len(), 1);
    assert_eq!(git("rev-list --count main..flows/new"), "2\n");
    git("checkout -q flows/new");
    team.text("test");
}

#[test]
fn the_variables_of_a_git_hook_do_not_lead_to_another_repository() {
    let (team, other) = (with_ready_tests(), Workspace::new());
    other.write("file", "");
    for workspace in [&team.workspace, &other] {
        workspace.commit();
        workspace.tool("git", &["config", "user.name", "Test"]);
        workspace.tool("git", &["config", "user.email", "test@example.org"]);
    }
    let mut command = team.command("deploy --branch new");
    command.env("GIT_DIR", other.path().join(".git")).env("GIT_WORK_TREE", other.path());
    Ran::from(command.output().unwrap()).assert_refused(0, &[]);
    assert_eq!(team.workspace.tool("git", &["branch", "--list", "new"]).trim(), "new");
    assert_eq!(other.tool("git", &["branch", "--list", "new"]), "");
}
