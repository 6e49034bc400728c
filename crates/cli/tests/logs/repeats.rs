//! No row counts twice, and no row is taken for a repeat that is none.

use crate::common::Workspace;
use crate::{CLEAN, COUNTED, HEADER, figures, gzip};
use std::ops::Range;

/// A hundred rows a day. Another `server` has other times.
fn log(rows: Range<u64>, server: u64) -> String {
    let row = |n: u64| format!("{},c{},t{},d,a\n", 1_709_251_200 + n * 864 + server, n % 3, n % 5);
    HEADER.to_owned() + &rows.map(row).collect::<String>()
}

#[test]
fn a_copy_counts_once_whatever_its_name_and_form() {
    let workspace = Workspace::with_log(CLEAN);
    workspace.write("copy.gz", gzip(CLEAN));
    workspace.write("copy.tsv", CLEAN.replace(',', "\t"));
    for args in [&["log", "log", "copy.gz"][..], &["log"], &["copy.tsv"], &["copy.*", "log"]] {
        assert_eq!(figures(&workspace.ingest(args)), [3, 0, 2, 2], "{args:?}");
        assert_eq!(workspace.counted(), COUNTED, "{args:?}");
    }
}

#[test]
fn later_exports_add_just_their_new_rows() {
    let totals =
        |platform: u64| format!("{},count\n2024-03-01,c,t,d,a,1\n2024-03-02,c,t,d,a,{platform}\n", HEADER.trim_end());
    let one = |content: &str| format!("{HEADER}2024-03-01T12:00:00Z,{content},t,d,a\n");
    let histories: [(_, Vec<_>, u64); 21] = [
        ("it grows", vec![("a", log(0..150, 0)), ("a", log(0..260, 0))], 260),
        ("it grows from one row", vec![("a", log(0..1, 0)), ("a", log(0..2, 0))], 2),
        ("it is overwritten", vec![("a", log(0..150, 0)), ("a", log(150..260, 0))], 260),
        ("it is rotated", vec![("a", log(0..150, 0)), ("a.1", log(0..170, 0)), ("a", log(170..200, 0))], 200),
        ("the last days, daily", vec![("a", log(50..350, 0)), ("b", log(150..450, 0)), ("a", log(50..350, 0))], 400),
        ("an extract", vec![("a", log(0..300, 0)), ("b", log(120..180, 0))], 300),
        ("all rows are corrected", vec![("a", log(0..50, 0)), ("a", log(0..50, 0).replace(",d,", ",e,"))], 50),
        ("all times are corrected", vec![("a", log(0..250, 0)), ("a", log(0..250, 7_201))], 250),
        ("corrected and grown", vec![("a", log(0..150, 0)), ("a", log(0..260, 0).replace(",d,", ",e,"))], 260),
        ("rows at both ends are withdrawn", vec![("a", log(0..210, 0)), ("a", log(5..190, 0))], 185),
        ("a day is withdrawn", vec![("a", log(0..300, 0)), ("a", log(0..100, 0) + &log(200..300, 0))], 200),
        ("its only row is corrected", vec![("a", one("x")), ("a", one("y"))], 1),
        ("a window moves on", vec![("a", log(50..350, 0)), ("a", log(150..450, 0))], 400),
        ("it is overwritten with late rows", vec![("a", log(0..50, 0)), ("a", log(48..90, 1))], 92),
        ("two servers", vec![("a", log(0..150, 0)), ("b", log(0..150, 1))], 300),
        (
            "two servers, joined",
            vec![("a", log(0..90, 0)), ("b", log(0..90, 1)), ("c", log(0..90, 0) + &log(0..90, 1))],
            180,
        ),
        ("a row is corrected", vec![("a", log(0..150, 0)), ("a", log(0..150, 0).replacen("c1", "c9", 1))], 150),
        ("a bad row is mended", vec![("a", log(0..9, 0).replacen("\n1", "\nx", 1)), ("a", log(0..9, 0))], 9),
        ("two platforms with a day alike", vec![("a", totals(5)), ("b", totals(7))], 14),
        ("totals are updated", vec![("a", totals(5)), ("a", totals(7))], 8),
        ("small logs share a row", vec![("a", one("x")), ("b", one("x") + &one("y"))], 3),
    ];
    for (history, exports, cases) in histories {
        let workspace = Workspace::new();
        for (name, content) in exports {
            workspace.write(name, content);
            assert_eq!(workspace.ingest(&[name])["warnings"], serde_json::json!([]), "{history}");
        }
        assert_eq!(workspace.cases(), cases, "{history}");
    }
}

#[test]
fn an_overlap_that_cannot_be_undone_is_told_and_replace_mends_it() {
    let workspace = Workspace::with_log(log(0..70, 0));
    workspace.ingest(&["log"]);
    workspace.write("later", log(30..100, 0));
    workspace.try_ingest(&["later"]).assert_refused(0, &["counted twice", "--replace"]);
    workspace.write("later", log(40..100, 0));
    workspace.ingest(&["later", "--replace"]);
    assert_eq!(workspace.cases(), 60);
}

#[test]
fn a_new_configuration_replaces_the_old_reading() {
    let workspace = Workspace::with_log(format!("{HEADER}01/02/2024,c,t,d,a\n"));
    workspace.ingest(&["log", "--dates", "month-first"]);
    workspace.configure("dates = 'day-first'\ninputs.kind = 'content'");
    workspace.ingest(&["log"]);
    assert_eq!(workspace.counted(), ["2024-02-01 1 kind=c => [a]"]);
}

#[test]
fn what_may_be_counted_wrongly_is_told() {
    let workspace = Workspace::with_log(format!("{HEADER}2024-03-01,c,t,d,a\n"));
    workspace.ingest(&["log"]);
    workspace.write("next", format!("{HEADER}2024-03-01,c,t,d,a\n2024-03-02,c,t,d,a\n"));
    workspace.try_ingest(&["next"]).assert_refused(0, &["added to another log's for 1 day", "--replace"]);
    workspace.configure("inputs.kind = 'content'");
    workspace.try_ingest(&["next"]).assert_refused(0, &["flows with other inputs", "log. Ingest that again"]);
}
