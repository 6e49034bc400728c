//! Logs as people export them give the same result as a clean one.

use crate::common::{Ran, Workspace};
use crate::{CLEAN, COUNTED, HEADER, figures, gzip, result};
use std::fs::File;

const LINES: &str = r#"{"time":"2024-03-01T10:00:00Z","content":"photo","tags":["spam","hate"],"decision":"remove","actions":["delete","warn"]}
{"actions":"warn|delete","decision":"remove","Tags":["hate","spam","hate"],"content":"photo","time":1709335800000,"x":{"time":[NaN],"cut":"\ud83d",}}
{"time": "2024-03-14 09:00:00+01", "content": "vid\u00e9o", "tags": "spam", "decision": "ignore", "actions": null}
"#;

fn with_times(times: [&str; 3]) -> Vec<u8> {
    let clean = ["2024-03-01T10:00:00Z", "2024-03-01T23:30:00Z", "2024-03-14T08:00:00Z"];
    clean.iter().zip(times).fold(CLEAN.to_owned(), |log, (old, new)| log.replace(old, new)).into()
}

fn with_tags(tags: &str) -> Vec<u8> {
    CLEAN.replace("spam|hate", tags).into()
}

fn each_line(log: &str, change: impl Fn(&str) -> String) -> Vec<u8> {
    log.lines().map(|line| change(line) + "\n").collect::<String>().into()
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn every_export_gives_the_same_counts() {
    let rows: Vec<&str> = CLEAN.split_inclusive('\n').skip(1).collect();
    let objects = LINES.trim_end().replace('\n', ",\n");
    let exports: Vec<(&str, Vec<u8>)> = vec![
        ("clean", CLEAN.into()),
        ("semicolons", CLEAN.replace(',', ";").replace('|', ",").into()),
        ("tabs", CLEAN.replace(',', "\t").into()),
        ("psql", CLEAN.replace('|', ";").replace(',', " | ").replacen('\n', "\n-----+---+---+---+---\n", 1).into()),
        ("CRLF and a byte-order mark", format!("\u{FEFF}{}", CLEAN.replace('\n', "\r\n")).into()),
        ("CR, and none at the end", CLEAN.trim_end().replace('\n', "\r").into()),
        ("Excel's Unicode text", utf16(&format!("\u{FEFF}{}", CLEAN.replace(',', "\t")), u16::to_le_bytes)),
        ("UTF-16 with no mark", utf16(CLEAN, u16::to_be_bytes)),
        ("Windows-1252", CLEAN.chars().map(|c| c as u8).collect()),
        ("decomposed accents", CLEAN.replace('é', "e\u{301}").into()),
        ("titles", format!("sep=,\n\"Reviews, \"March\nExported:,2024-04-01,,,\n\n# time, roughly\n{CLEAN}").into()),
        ("blank rows", format!("{},,,,\n  \n\"\",\"\",\"\",\"\",\"\"\n\x1A", CLEAN.replace('\n', "\n\n")).into()),
        ("another case", CLEAN.replace(HEADER, "#TIME, Content ,\"Tags\",DECISION,Actions\n").into()),
        ("all quoted, with spaces", each_line(CLEAN, |line| format!("\"{}\" ", line.replace(',', "\", \"")))),
        ("an index and a last comma", each_line(CLEAN, |line| format!(",{line},"))),
        ("free text", each_line(CLEAN, |line| format!("\"a \"\"b\"\",\r\nc\",{line},5\" disk"))),
        (
            "unquoted text in TSV",
            CLEAN.replace(',', "\t").replace('\n', "\t\"so, he said\n").replacen("\"so", "note", 1).into(),
        ),
        (
            "joined files",
            format!(
                "{HEADER}{}{}\u{FEFF}tags,time,content,decision,actions\nspam,2024-03-14,vidéo,ignore,[]",
                rows[0], rows[1]
            )
            .into(),
        ),
        ("JSON lists", with_tags(r#""[""spam"", ""hate""]""#)),
        ("Spark's lists", with_tags(r#""[\"spam\",\"hate\"]""#)),
        ("lists that nobody quoted", with_tags(r#"["spam", "hate"]"#)),
        ("Python's lists", with_tags("\"['spam', 'hate']\"")),
        ("PostgreSQL's lists", with_tags("\"{spam,hate}\"")),
        ("a list in a cell's lines", with_tags("\"spam\nhate\"")),
        ("epoch", with_times(["1709287200", "1709335800000", "1710403200.5"])),
        ("zones", with_times(["2024-02-29T23:00:00-11:00", "2024-03-02 05:00:00 +0530", "2024-03-14 09:00 CET"])),
        ("American", with_times(["3/1/2024 10:00 AM", "3/1/24 11:30 PM", "3/14/2024 8:00"])),
        ("German", with_times(["01.03.2024 10:00", "01.03.2024 23:30", "14.03.2024 08:00"])),
        ("a spreadsheet's", with_times(["45352.4166", "1-Mar-24", "\"March 14, 2024\""])),
        ("gzip in two members", [gzip(&CLEAN[..50]), gzip(&CLEAN[50..])].concat()),
        ("zstd", zstd::encode_all(CLEAN.as_bytes(), 1).unwrap()),
        ("JSON Lines", LINES.into()),
        (
            "JSON Lines from PowerShell",
            gzip(utf16(&format!("\u{FEFF}{}", LINES.replace('\n', "\r\n\r\n")), u16::to_le_bytes)),
        ),
        ("JSON Lines with a comment", format!("// exported\n{LINES}").into()),
        ("a JSON list", format!("[{}]", objects.replace('\n', "")).into()),
        ("indented JSON", format!("[\n{},\n]\n", objects.replace("{\"", "{\n  \"").replace(",\"", ",\n  \"")).into()),
    ];
    for (name, export) in exports {
        let workspace = Workspace::with_log(export);
        let ran = workspace.try_ingest(&["log"]);
        assert_eq!(ran.status, 0, "{name}: {}", ran.stderr);
        assert_eq!(figures(&result(&ran)), [3, 0, 2, 2], "{name}: {}", ran.stderr);
        assert_eq!(workspace.counted(), COUNTED, "{name}");
    }
}

#[test]
fn records_are_whole_across_the_ends_of_buffers() {
    let rows: String =
        (0..9_000).map(|n| format!("\"{}\r\n\",{},a,b,c,d\r\n", "x".repeat(n % 97), 1_709_287_200 + n)).collect();
    let long = format!("\"{}\",1709287200,a,b,c,d\r\n", "y\"\"".repeat(200_000));
    let csv = format!("note,{HEADER}{rows}{long},never,a,b,c,d\n");
    let json = LINES.replace('\n', "\r\n").repeat(3_000)
        + &LINES.replacen('{', &format!("{{\"y\":\"{}\",", "\\\"".repeat(300_000)), 1)
        + "}";
    for (log, rows, line) in [(csv, 9_001, "line 18003"), (json, 9_003, "line 9004")] {
        let result = Workspace::with_log(log).ingest(&["log"]);
        assert_eq!((figures(&result)[0], &result["rejections"][0]["place"]), (rows, &line.into()));
    }
}

#[test]
fn standard_input_globs_and_folders_are_read() {
    let workspace = Workspace::with_log(gzip(CLEAN));
    let mut command = workspace.mantic(&["flows", "ingest", "-"]);
    let ran = Ran::from(command.stdin(File::open(workspace.path().join("log")).unwrap()).output().unwrap());
    assert_eq!(ran.stdout, "3 rows, 0 rejected: 3 cases of 2 distinct flows on 2 days, 2024-03-01 to 2024-03-14\n");

    for word in ["out", "out/**/part-*"] {
        let workspace = Workspace::new();
        workspace.write("out/_SUCCESS", "done");
        workspace.write(
            "out/time=2024-03-01/part-0",
            "content,tags,decision,actions,count\nphoto,hate|spam,remove,delete|warn,2",
        );
        workspace.write(
            "out/time=2024-03-14/content=vid%C3%A9o/part-0",
            r#"{"tags": ["spam"], "decision": "ignore", "actions": []}"#,
        );
        workspace.ingest(&[word]);
        assert_eq!(workspace.counted(), COUNTED, "{word}");
    }
}

#[test]
fn nested_fields_are_mapped_and_nothing_else_is_kept() {
    let document = r#"{"by": "ann@example.org", "post.kind": "photo", "report": {"tags": ["a, b"]}, "done": [{"type": "warn", "to": "ann@example.org"}, {"type": "delete"}]}"#;
    for log in [
        format!(r#"{{"at": "2024-03-01 23:30Z", "data": {document}}}"#),
        format!(r#"{{"at": "2024-03-01 23:30Z", "data": {document:?}}}"#),
        format!("at,data\n2024-03-01 23:30Z,\"{}\"", document.replace('"', "\"\"")),
    ] {
        let workspace = Workspace::with_log(&log);
        workspace.configure(
            "time = 'at'\nzone = 'Europe/Rome'\nactions = 'data.done.type'\n\
             inputs.kind = 'data.post.kind'\nsets.tags = 'data.report.tags'",
        );
        workspace.ingest(&["log"]);
        assert_eq!(workspace.counted(), [r#"2024-03-02 1 ["a, b"] kind=photo => [delete, warn]"#], "{log}");
        for file in workspace.path().join(".mantic").read_dir().unwrap() {
            assert!(!String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()).contains("ann@"));
        }
    }
}

#[test]
fn gzip_may_be_joined_and_padded_with_zeros() {
    let (first, second) = CLEAN.split_at(50);
    let workspace = Workspace::with_log([gzip(first), vec![0; 70_000], gzip(second), vec![0; 512]].concat());
    workspace.ingest(&["log"]);
    assert_eq!(workspace.counted(), COUNTED);
}

#[test]
fn of_a_delta_table_only_the_present_files_count() {
    let workspace = Workspace::new();
    workspace.write("table/old", CLEAN.replace("photo", "wrong"));
    workspace.write("table/a b/new", CLEAN);
    let commit = |version: u8, lines: &str| workspace.write(&format!("table/_delta_log/{version:020}.json"), lines);
    commit(0, "{\"protocol\": {\"minReaderVersion\": 1}}\n{\"add\": {\"path\": \"old\", \"deletionVector\": null}}\n");
    commit(1, "{\"add\": {\"path\": \"a%20b/new\"}}\n{\"remove\": {\"path\": \"old\"}}\n");
    workspace.ingest(&["table"]);
    assert_eq!(workspace.counted(), COUNTED);
    commit(
        2,
        "{\"add\": {\"path\": \"a%20b/new\", \"deletionVector\": {\"storageType\": \"u\"}}}\n{\"remove\": {\"path\": \"a%20b/new\"}}",
    );
    workspace.try_ingest(&["table"]).assert_refused(2, &["deletion vectors"]);
}
