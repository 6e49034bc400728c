//! Damaged text is read or refused by each small parser, and what is read comes out harmless.

use fuzz::each_variation;

#[test]
fn a_damaged_report_is_refused_or_shown_as_text_in_every_format() {
    let witness = r#"{"java": "a.B.f(1)", "short": "B.f(1)", "old": "1", "new": "throws a.X", "old_kind": "text", "new_kind": "throws"}"#;
    let report = format!(
        r#"{{"format": 1, "command": "diff", "old": "\u001b[2J", "new": "<img>", "seed": 1, "classes": [], "warnings": ["<img>"],
        "members": [{{"class": "a.B", "name": "<img>", "params": ["int"], "verdict": "changed", "calls": 18446744073709551615,
        "causes": ["a.B.<img>(int)"], "witness": {witness}, "other_witnesses": [], "oracles": [],
        "location": {{"file": "a/B.java", "line": 4294967295}},
        "edits": [{{"file": "<img>", "old_line": 1, "new_line": 4294967295, "lines": ["+  é <img>", " ", ""]}}]}}]}}"#
    );
    assert!(report::from_json(&report).is_ok());
    each_variation(&[&report], |json| {
        let Ok(report) = report::from_json(json) else { return };
        assert!(!report::html(&report).contains("<img") && !report::text(&report, None).contains("\u{1b}[2J"));
        assert!(!report::markdown(&report).contains('\u{1b}'));
        assert!(serde_json::from_str::<serde_json::Value>(&report::sarif(&report)).is_ok());
    });
}

#[test]
fn a_damaged_url_of_a_database_is_read_or_refused() {
    let urls = [
        "postgresql://me:p%40ss@[::1]:5432/logs?sslmode=require&application_name=a",
        "trino://me@localhost:8080/hive/logs?SSL=true",
    ];
    each_variation(&urls, |text| {
        assert!(
            text.parse::<pg::Url>().ok().is_none_or(|url| !url.to_string().contains("p@ss"))
                || !text.contains("me:p%40ss@")
        );
        assert!(logs::Warehouse::parse(text).is_ok() || !urls.contains(&text));
    });
}

#[test]
fn days_and_shards_read_back_as_they_are_written() {
    each_variation(&["2024-02-29", "3/12"], |text| {
        if let Ok(day) = text.parse::<flows::Day>() {
            assert_eq!(day.to_string().parse(), Ok(day));
        }
        assert!(text.parse::<explore::Shard>().ok().is_none_or(|it| (1..=it.count).contains(&it.index)));
    });
}

#[test]
fn text_reads_alike_in_utf_8_and_utf_16() {
    each_variation(&["a = 'é'\r\nb = '𝄞'\r"], |text| {
        let wide: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(text::decoded(&wide), text::decoded(text.as_bytes()));
    });
}
