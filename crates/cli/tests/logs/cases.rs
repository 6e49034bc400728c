//! Event logs: the rows of a case are the steps of a flow.

use crate::common::Workspace;
use crate::figures;

const HEADER: &str = "ticket,step,at\n";
const EVENTS: [&str; 8] = [
    "1,open,2024-03-01 23:00\n",
    "2,open,2024-03-01 23:10\n",
    "2,assign,2024-03-01 23:10\n",
    "1,wait,2024-03-02 08:00\n",
    "1,wait,2024-03-02 08:00\n",
    "2,close,2024-03-02 09:00\n",
    "3,open,2024-03-02 10:00\n",
    "1,close,2024-03-05 10:00\n",
];
const FLOWS: [&str; 3] =
    ["2024-03-01 1 open; assign; close", "2024-03-01 1 open; wait; wait; close", "2024-03-02 1 open"];

fn with_files(files: &[&[&str]]) -> Workspace {
    let workspace = Workspace::new();
    workspace.configure("time = 'at'\ncase = 'ticket'\nevent = 'step'");
    for (number, events) in files.iter().enumerate() {
        workspace.write(&format!("{number}.csv"), HEADER.to_owned() + &events.concat());
    }
    workspace
}

#[test]
fn a_case_is_found_however_its_rows_lie() {
    let latest_first: Vec<&str> = EVENTS.into_iter().rev().collect();
    let layouts: [&[&[&str]]; 4] =
        [&[&EVENTS], &[&latest_first], &[&EVENTS[3..], &EVENTS[..3]], &[&EVENTS[..6], &EVENTS[3..]]];
    for files in layouts {
        let workspace = with_files(files);
        for _ in 0..2 {
            assert_eq!(figures(&workspace.ingest(&["*.csv"])), [8, 0, 2, 3], "{files:?}");
            assert_eq!(workspace.counted(), FLOWS, "{files:?}");
        }
    }
}

#[test]
fn cases_that_were_cut_are_made_whole() {
    let workspace = with_files(&[&EVENTS[..3], &EVENTS[3..]]);
    workspace.ingest(&["0.csv"]);
    workspace.try_ingest(&["1.csv"]).assert_refused(0, &["in one command"]);
    workspace.ingest(&["*.csv"]);
    assert_eq!(workspace.counted(), FLOWS);

    let workspace = with_files(&[&EVENTS[..4]]);
    workspace.ingest(&["0.csv"]);
    workspace.write("0.csv", HEADER.to_owned() + &EVENTS.concat());
    workspace.ingest(&["0.csv"]);
    assert_eq!(workspace.counted(), FLOWS);
}

#[test]
fn a_case_with_a_rejected_row_is_rejected_whole() {
    let mut events = EVENTS;
    events[2] = "2,assign,soon\n";
    let workspace = with_files(&[&events]);
    assert_eq!(figures(&workspace.ingest(&["0.csv"])), [5, 3, 2, 2]);
    assert_eq!(workspace.counted(), FLOWS[1..]);
}

#[test]
fn each_step_has_its_own_inputs_and_actions() {
    let workspace = Workspace::with_log(
        r#"{"case": 7, "n": 2, "time": "2024-03-01", "event": "appeal", "decision": "restore", "actions": ["unban"]}
           {"case": 7, "n": 1, "time": "2024-03-01", "event": "report", "tags": ["spam"], "decision": "ban", "actions": ["ban"]}
           {"n": 1, "time": "2024-03-01", "event": "report"}"#,
    );
    workspace
        .configure("case = 'case'\nevent = 'event'\norder = 'n'\ninputs.decision = 'decision'\nsets.tags = 'tags'");
    workspace.try_ingest(&["log"]).assert_refused(0, &["line 3: `case` is empty"]);
    assert_eq!(workspace.counted(), ["2024-03-01 1 report [spam] ban => [ban]; appeal [] restore => [unban]"]);
}

#[test]
fn an_application_log_is_filtered_and_its_effects_become_actions() {
    let workspace = Workspace::with_log(
        r#"time=2024-03-01T10:00:00Z level=info msg="cache warmed"
time=2024-03-01T10:00:01Z level=info order=1 msg="order placed"
time=2024-03-01T10:00:02Z level=debug order=1 msg="entering pay"
time=2024-03-01T10:00:03Z level=info order=1 msg="order paid"
time=2024-03-01T10:00:04Z level=info order=1 msg=charge
time=2024-03-01T10:00:05Z level=warn order=1 msg="mail \"receipt\""
time=2024-03-01T10:00:06Z level=info order=1 msg=charge
"#,
    );
    workspace.configure(
        "case = 'order'\nevent = 'msg'\nonly.level = ['info', 'warn']\nexcept.order = ''\naction-events = ['charge', 'mail *']",
    );
    workspace.try_ingest(&["log"]).assert_refused(0, &["left out 2 rows"]);
    let flow = r#"2024-03-01 1 "order placed"; "order paid" => ["charge 2 times", "mail \"receipt\""]"#;
    assert_eq!(workspace.counted(), [flow]);
}
