use crate::*;

#[test]
fn the_papers_policy_takes_one_log_day_and_the_default_takes_all() {
    let team = Team::new("", &format!("{LOG}2020-01-02,text,hate,ban,muted,1\n2020-01-05,video,gore,ban,banned,1\n"));
    let sample = team.json("sample --policy paper --day 2020-01-02");
    assert_eq!(sample["format"], 1);
    let expected = json!([["text", ["hate"], "ban", ["muted"], 1.0]]);
    assert_eq!(columns(&sample["tests"], "content tags decision actions score"), expected);
    assert_eq!(columns(&team.json("sample --policy paper")["tests"], "content"), json!([["video"]]));
    let count = |line| team.json(line)["tests"].as_array().unwrap().len();
    assert_eq!(["sample", "sample --days 4", "sample -n 3", "sample -n 0"].map(count), [5, 2, 3, 0]);
    team.flows("sample --day 2020-01-04").assert_refused(2, &["nothing for 2020-01-04", "nearest day is 2020-01-05"]);
}

#[test]
fn violation_types_and_roles_decide_what_is_spread() {
    let decisions = |settings| columns(&Team::new(settings, LOG).json("sample -n 2")["tests"], "content decision");
    assert_eq!(decisions(""), json!([["text", "remove"], ["text", "ban"]]));
    assert_eq!(
        decisions("[flows.violations]\nAbuse = ['spam', 'hate']"),
        json!([["text", "remove"], ["image", "remove"]])
    );
    assert_eq!(decisions("[flows.roles]\ntags = 'content'"), json!([["text", "remove"], ["image", "remove"]]));
}

#[test]
fn a_bad_setting_is_refused_with_its_line_and_a_remedy() {
    let team = Team::new("", LOG);
    for (settings, words) in [
        ("staging.pass-rate = 90", "such as 0.95"),
        ("sample.weights = [1, 1]", "three weights"),
        ("sample.weights = [1, -1, 1]", "none negative"),
        ("sample.policy = 'best'", "`coverage`"),
        ("sample.agreement = 0.2", "above 0.5"),
        ("run.rate = 0", "runs a second"),
        ("run.job = 2", "`jobs`"),
        ("violations = { A = ['x'], B = 'x' }", "in both"),
    ] {
        team.workspace.write("mantic.toml", format!("[flows]\n{settings}\n"));
        team.flows("sample").assert_refused(2, &["line 2", words]);
    }
    team.workspace.write("mantic.toml", "[flows.roles]\ntags = 'decison'\n");
    team.flows("sample").assert_refused(2, &["[flows.roles]", "Did you mean decision?"]);
    team.workspace.write("mantic.toml", "[flows.violations]\nA = ['Spamm', 'not yet logged']\n");
    assert!(team.flows("sample").stderr.ends_with("no tag \"Spamm\". Did you mean spam?\n"));
    team.flows("run --jobs 0").assert_refused(2, &["from 1 to"]);
    team.flows("sample --weights 1,x,1").assert_refused(2, &["three weights"]);
    team.flows("sample --ledger other.db").assert_refused(2, &["no ledger", "mantic flows ingest"]);
}
