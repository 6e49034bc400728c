//! What `flows init` proposes can be ingested as it is, and its template has a way for every flow.

use crate::common::Workspace;
use crate::{CLEAN, COUNTED};
use std::fs;

#[test]
fn the_proposal_reads_the_log() {
    let logs: [(&str, &[&str]); 5] = [
        (CLEAN, &COUNTED),
        (
            "Reviews;;;;;;\nExported;2024-04-01;;;;;\nCreated At;User Email;Content Type;Reason;Verdict;Enforcement;N\n\
             31.03.2024 10:00;ann@example.org;photo;spam;remove;delete;4\n",
            &["2024-03-31 4 photo [spam] remove => [delete]"],
        ),
        (
            r#"{"ts": 1709287200, "user": {"name": "ann"}, "post": {"type": "photo"}, "report": {"reasons": [{"code": "spam"}]}, "review": {"decision": "remove"}, "enforcement": [{"type": "delete"}]}"#,
            &["2024-03-01 1 photo [spam] remove => [delete]"],
        ),
        (
            "Case ID,Activity,Resource,Finished\n1,open,ann,2024-03-01\n1,close,ann,2024-03-02\n",
            &["2024-03-01 1 open; close"],
        ),
        (
            "when,\"pay \"\"by\"\"\",customer,effects\n2024-03-01,card,ann,charge|mail\n",
            &["2024-03-01 1 pay_by=card => [charge, mail]"],
        ),
    ];
    for (log, counted) in logs {
        let workspace = Workspace::with_log(log);
        let ran = workspace.run(&["flows", "init", "log"]);
        assert_eq!((ran.status, ran.stderr.as_str()), (0, ""), "{log}");
        assert!(!ran.stdout.contains("ann"), "{}", ran.stdout);
        workspace.ingest(&["log"]);
        assert_eq!(workspace.counted(), counted, "{}", ran.stdout);
        let template = bots::Template::load(&workspace.path().join("flows/template.toml")).unwrap();
        workspace.production().flows().for_each(|(flow, _)| template.expresses(flow).unwrap());
    }
}

#[test]
fn it_overwrites_nothing_and_asks_what_the_log_does_not_tell() {
    let workspace = Workspace::with_log("time,content,tags,decision\n01/02/2024,c,t,d\n");
    let (file, template) =
        (workspace.write("mantic.toml", "seed = 7 # mine"), workspace.write("flows/template.toml", "mine"));
    workspace.run(&["flows", "init", "log", "--dry-run"]).assert_refused(0, &["set `dates`", "set `actions`"]);
    assert_eq!(fs::read_to_string(&file).unwrap(), "seed = 7 # mine");

    assert_eq!(workspace.run(&["flows", "init", "log"]).status, 0);
    let written = fs::read_to_string(&file).unwrap();
    assert!(written.starts_with("seed = 7 # mine\n\n[flows.log]\n"), "{written}");
    workspace.run(&["flows", "init", "log"]).assert_refused(2, &["has [flows.log] already"]);
    assert_eq!((fs::read_to_string(&file).unwrap(), fs::read_to_string(template).unwrap()), (written, "mine".into()));
}

#[test]
fn it_sees_a_key_that_comes_late_and_gives_each_event_its_own_typed_inputs() {
    let row = |case: usize, event, more| {
        format!(r#"{{"time": "2024-03-01", "case": {case}, "event": "{event}", "pad": "{case:300}"{more}}}"#)
    };
    let mut rows = Vec::from_iter((0..4_000).map(|n| row(n / 2, "open", "")));
    rows.extend((0..4).map(|n| row(n, "decide", r#", "decision": 3"#)));
    let workspace = Workspace::with_log(rows.join("\n"));
    assert_eq!(workspace.run(&["flows", "init", "log"]).status, 0);
    let template = fs::read_to_string(workspace.path().join("flows/template.toml")).unwrap();
    assert!(template.contains(r#"inputs = { decision = "number" }"#), "{template}");
    let (decide, open) = template.split_once("[variants.event.open]").unwrap();
    assert!(decide.contains("json.decision") && !open.contains("json.decision"), "{template}");
}
