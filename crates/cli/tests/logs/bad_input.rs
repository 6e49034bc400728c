//! Nothing is dropped in silence, and a log that cannot be read leaves the ledger as it was.

use crate::common::Workspace;
use crate::{CLEAN, COUNTED, HEADER, figures, gzip, result};

#[test]
fn a_bad_row_is_named_and_costs_no_other() {
    let json = |content: &str| {
        format!(r#"{{"time": "2024-03-01", "content": {content}, "tags": [], "decision": "d", "actions": []}}"#)
    };
    let (csv, good_json) = (format!("{HEADER}2024-03-01,c,,d,\n"), format!("\n{}\n", json("\"c\"")));
    for (start, bad, cause) in [
        (&csv, "yesterday,c,,d,", "`time` is `yesterday`, which is not a time"),
        (&csv, "2024-02-30,c,,d,", "not a day of the calendar"),
        (&csv, ",c,,d,", "`time` is empty"),
        (&csv, "2024-03-01,c,", "it has 3 fields, and the header has 5"),
        (&csv, "2024-03-01,c,a,b,d,e", "it has 6 fields"),
        (&csv, "2024-03-01,c,\"spam,d,", "a quote is not closed"),
        (&csv, "2024-03-01,c,\"[\"\"spam\",d,", "`tags` is a list that is cut short"),
        (&csv, "\x1B[2J,c,,d,", "`\u{FFFD}[2J`"),
        (&good_json, &json("\"c\"")[..30], "not valid JSON"),
        (&good_json, &json("\"c\"")[..33], "not valid JSON"),
        (&good_json, &json("c"), "expected a value at column 35"),
        (&good_json, &json("{\"id\": 1}"), "`content` holds an object"),
        (&good_json, &json(&"[".repeat(5_000)), "less nesting"),
        (&good_json, r#"{"time": "2024-03-01", "content": "c"}"#, "`decision` is missing"),
        (&good_json, "[1, 2]", "not a JSON object"),
    ] {
        let good = start.lines().last().unwrap();
        let ran = Workspace::with_log(format!("{start}{bad}\n{good}\n{}", good.replace(",c,", ",\"c\",")))
            .try_ingest(&["log"]);
        assert_eq!(figures(&result(&ran)), [3, 1, 1, 1], "{bad}: {}", ran.stderr);
        ran.assert_refused(0, &["rejected: log, line 3: ", cause]);
    }
}

#[test]
fn a_log_whose_counts_are_all_zero_says_so() {
    let workspace = Workspace::with_log("time,content,tags,decision,actions,count\n2024-03-01,c,,d,a,0\n");
    workspace.try_ingest(&["log"]).assert_refused(0, &["warning: no case was counted"]);
}

#[test]
fn a_log_that_cannot_be_read_changes_nothing() {
    let workspace = Workspace::with_log(CLEAN);
    workspace.ingest(&["log"]);
    workspace.write("good", format!("{HEADER}2024-05-05,c,t,d,a"));
    let row = |time: &str| format!("{time},c,t,d,a\n");
    let refused: [(Vec<u8>, &[&str]); 9] = [
        ([HEADER, &row("2024-01-01"), &row("01/02/2024")].concat().into(), &["bad, line 3", "ambiguous", "--dates"]),
        ([HEADER, &row("13/02/2024"), &row("02/13/2024")].concat().into(), &["bad, line 3", "another order"]),
        (
            CLEAN.replace("decision", "decison").into(),
            &["bad, line 1", "no column `decision`", "Did you mean decison?"],
        ),
        (CLEAN.replace("actions", "actions,tags").into(), &["2 columns are named `tags`"]),
        (row("2024-01-01").into(), &["no header"]),
        (r#"{"rows": [{"time": 1}]}"#.into(), &["no column `time`", "`rows.time`", "jq"]),
        (gzip(CLEAN)[..60].into(), &["bad: it is damaged or cut short"]),
        (b"PK\x03\x04\x14".into(), &["Excel", "CSV"]),
        (b"PAR1 and no more".into(), &["bad: it is damaged"]),
    ];
    for (content, words) in refused {
        workspace.write("bad", content);
        workspace.try_ingest(&["good", "bad"]).assert_refused(2, words);
    }
    workspace.write("bad", [HEADER, &row("soon")].concat());
    workspace.write("empty", "");
    for (args, words) in [
        (&["good", "bad", "--strict"][..], &["bad, line 2", "--strict"][..]),
        (&["bad"], &["bad, line 2", "no row could be counted"]),
        (&["empty"], &["empty: it is empty"]),
        (&["god"], &["no such file", "good"]),
        (&["*.csv"], &["no file matches"]),
        (&["good", "--zone", "Europe/Rom"], &["Europe/Rome"]),
        (&["good", "--since", "2024-01-01"], &["for a warehouse"]),
        (&["--rejects", "good", "bad"], &["left as it is"]),
    ] {
        workspace.try_ingest(args).assert_refused(2, words);
    }
    assert_eq!(workspace.counted(), COUNTED);
}

#[test]
fn stray_quotes_that_pair_up_are_warned_of() {
    let log = "time,content,tags,decision,actions,note\n2024-03-01,c,t,d,a,\"so\n2024-03-01,c,t,d,a,5\"\n";
    Workspace::with_log(log).try_ingest(&["log"]).assert_refused(0, &["log, line 2: a quote", "up to line 3"]);
}

#[test]
fn doubts_are_warned_of_and_every_rejection_can_be_listed() {
    let rows = "01/02/2024,photo,t,,a\n01/02/2024,Photo,t,d,a\n".to_owned() + &"never,c,t,d,a\n".repeat(150);
    let workspace = Workspace::with_log(HEADER.to_owned() + &rows);
    for _ in 0..2 {
        let ran = workspace.try_ingest(&["log", "--dates", "day-first", "--rejects", "rejects"]);
        ran.assert_refused(0, &["log, line 2: `decision` is empty", "both `Photo` and `photo`", "50 more rows"]);
        assert_eq!(result(&ran)["first_day"], "2024-02-01");
        assert_eq!(std::fs::read_to_string(workspace.path().join("rejects")).unwrap().lines().count(), 150);
    }
}

#[cfg(unix)]
#[test]
fn links_that_lead_back_up_are_not_followed() {
    let workspace = Workspace::new();
    workspace.write("logs/march/log", CLEAN);
    for (target, link) in [("..", "logs/march/up"), (".", "logs/here"), ("..", "logs/out")] {
        std::os::unix::fs::symlink(target, workspace.path().join(link)).unwrap();
    }
    workspace.ingest(&["logs"]);
    assert_eq!(workspace.counted(), COUNTED);
}
