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
    assert!(model::from_json(&report).is_ok());
    each_variation(&[&report], |json| {
        let Ok(report) = model::from_json(json) else { return };
        assert!(!report::html(&report).contains("<img") && !report::text(&report, None).contains("\u{1b}[2J"));
        assert!(!report::markdown(&report).contains('\u{1b}'));
        assert!(serde_json::from_str::<serde_json::Value>(&report::sarif(&report)).is_ok());
    });
}

#[test]
fn a_route_a_summary_and_a_circumstance_show_in_every_format_and_read_back() {
    let json = serde_json::json!({"format": 1, "command": "diff", "old": "a", "new": "b", "seed": 1, "classes": [], "warnings": [],
        "members": [{"class": "a.Notes", "name": "get", "params": [], "route": "GET /notes", "verdict": "changed", "calls": 1,
        "witness": {"java": "f()", "short": "f()", "old": "1", "new": "2", "old_kind": "value", "new_kind": "value",
            "needs": ["a:b:1"], "clock": "2024-02-29T00:00:00Z", "circumstance": "under tr_TR", "summary": "no longer saves"},
        "other_witnesses": [],
        "oracles": [{"kind": "post", "expr": "1 +", "short": "1 +", "source": "user", "exception": null, "tag": null, "witness": null}]}]});
    let report = model::from_json(&json.to_string()).unwrap();
    assert_eq!(serde_json::to_value(&report).unwrap(), json);
    for page in [report::text(&report, None), report::markdown(&report), report::html(&report), report::sarif(&report)]
    {
        let places =
            ["get() [GET /notes]", "no longer saves", "f()", "was 1, now 2 (under tr_TR)"].map(|it| page.find(it));
        assert!(places[0].is_some() && places.is_sorted(), "{page}");
    }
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
