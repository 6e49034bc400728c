//! The Rust back end against what Java gives.

use mantic_spec::*;
use std::sync::Arc;

struct Call {
    /// Each term, whether it is from before the call, and its value.
    terms: Vec<(Expr, bool, Value)>,
    thrown: Vec<Arc<str>>,
}

impl Record for Call {
    fn value(&self, column: usize) -> &Value {
        &self.terms[column].2
    }

    fn thrown(&self) -> &[Arc<str>] {
        &self.thrown
    }
}

fn object(identity: u32, class: &str, content: Content) -> Value {
    Value::Object(Arc::new(Object { identity, classes: [class.into()].into(), content }))
}

fn call() -> Call {
    let text = |identity| object(identity, "java.lang.String", Content::Text("abab".encode_utf16().collect()));
    let list = |identity, items: &[Value]| object(identity, "java.util.List", Content::Items(items.to_vec()));
    let terms = [
        ("none", false, Value::Null),
        ("s", false, text(1)),
        ("twin", false, text(2)),
        ("xs", false, object(3, "double[]", Content::Items([1.0, -3.0, -0.0].map(Value::Double).into()))),
        ("list", true, list(4, &[Value::Int(1)])),
        ("list", false, list(4, &[Value::Int(1), Value::Null, text(1)])),
        ("map", false, object(5, "java.util.Map", Content::Entries(vec![(Value::Long(1), text(2))]))),
        ("day", false, object(6, "java.time.DayOfWeek", Content::Constant("MONDAY".into()))),
        ("this", false, object(7, "org.example.Box", Content::Opaque)),
        ("other", false, object(8, "org.example.Box", Content::Opaque)),
        ("i", false, Value::Int(2)),
        ("xs[i]", false, Value::Double(-0.0)),
        ("this.peek()", false, Value::Undefined),
    ];
    Call {
        terms: terms.into_iter().map(|(text, is_old, value)| (text.parse().unwrap(), is_old, value)).collect(),
        thrown: vec!["java.lang.NumberFormatException".into(), "java.lang.IllegalArgumentException".into()],
    }
}

fn truth(text: &str) -> Result<Option<bool>, Unbound> {
    let call = call();
    let column = |expr: &Expr, is_old| call.terms.iter().position(|term| (&term.0, term.1) == (expr, is_old));
    Ok(Program::bind(&text.parse().unwrap(), &column)?.truth(&call))
}

fn assert_all(expected: Option<bool>, formulas: &[&str]) {
    for text in formulas {
        assert_eq!(truth(text), Ok(expected), "{text}");
    }
}

#[test]
fn integers_wrap_and_promote() {
    assert_all(
        Some(true),
        &[
            "Integer.MAX_VALUE + 1 == Integer.MIN_VALUE && Integer.MAX_VALUE + 1L == 2147483648L",
            "Integer.MIN_VALUE / -1 == Integer.MIN_VALUE && Math.abs(Integer.MIN_VALUE) < 0",
            "-7 / 2 == -3 && -7 % 2 == -1 && Math.floorMod(-7, 2) == 1",
            "1 << 33 == 2 && 1L << 33 == 8589934592L && -1 >>> 28 == 15 && -16 >> 2 == -4",
            "'a' + 1 == 98 && (char) -1 == 65535 && (byte) 200 == -56 && ~0 == -1",
            "16777217 == 16777216f && 16777217 != 16777216.0",
        ],
    );
}

#[test]
fn floating_point_keeps_nan_and_signed_zero() {
    assert_all(
        Some(true),
        &[
            "Double.NaN != Double.NaN && !(Double.NaN < 1) && !(Double.NaN >= 1)",
            "Double.compare(0.0 / 0, Double.NaN) == 0 && Double.compare(Double.NaN, 1 / 0.0) > 0",
            "0.0 == -0.0 && Double.compare(-0.0, 0.0) < 0 && 1 / Math.min(0.0, -0.0) < 0",
            "Double.isNaN(Math.max(1, Double.NaN)) && Double.isNaN(Math.pow(1, Double.NaN))",
            "(int) Double.NaN == 0 && (int) 1e30 == Integer.MAX_VALUE && (short) 1e30 == -1",
            "Math.rint(2.5) == 2 && 0.1f != 0.1 && -5.5 % 2 == -1.5",
        ],
    );
}

#[test]
fn content_answers_the_jdks_methods() {
    assert_all(
        Some(true),
        &[
            r#"s != twin && s.equals(twin) && s == list.get(2) && !s.equals(none)"#,
            r#"s.indexOf("ba") == 1 && s.lastIndexOf('a') == 2 && s.lastIndexOf("") == 4 && s.indexOf("ababa") == -1"#,
            r#"(" " + s + 1).trim().substring(3).equals("b1") && s.charAt(1) == 'b'"#,
            "list.size() == old(list.size()) + 2 && list == old(list)",
            "list.contains(null) && list.contains(twin) && !list.contains(1L)",
            "map.get(1L) == twin && map.get(1) == null && !map.containsKey(none)",
            "day == java.time.DayOfWeek.MONDAY && day != java.time.DayOfWeek.FRIDAY",
            "list.get(0) instanceof Number && !(none instanceof Object) && (String) none == null",
            "throws(IllegalArgumentException) && !throws(NullPointerException)",
        ],
    );
}

#[test]
fn ranges_fold_as_loops_do() {
    assert_all(
        Some(true),
        &[
            "sum(i, 0, xs.length, xs[i]) == -2 && max(i, 0, xs.length, Math.abs(xs[i])) == 3",
            "forall(i, 0, 0, false) && !exists(i, 5, 2, true) && sum(i, 0, 0, xs[i]) == 0",
            "exists(i, 0, 99, xs[i] < 0)",
            "forall(i, 0, 3, exists(j, 0, 3, j == 2 - i))",
            "list.stream().anyMatch(e -> e == null) && !list.stream().allMatch(e -> e != null)",
        ],
    );
}

#[test]
fn what_would_throw_is_undefined() {
    assert_all(
        None,
        &[
            "none.length == 0",
            "none + 1 > 0",
            "none.equals(s)",
            "xs[3] > 0",
            "1 / 0 == 0",
            "max(i, 0, 0, i) == 0",
            "(String) this == null",
            "s.substring(3, 2).isEmpty()",
            "this.peek() == null",
            "none.isEmpty() || true",
        ],
    );
    assert_all(
        Some(true),
        &["none == null || none.isEmpty()", "none != null ==> none.isEmpty()", "i > 0 ? true : 1 / 0 == 0"],
    );
}

#[test]
fn case_and_rounding_follow_java() {
    assert_all(
        Some(true),
        &[
            r#""Stra\u00dfe\ud800".toUpperCase().equals("STRASSE\ud800") && "\u0130".toLowerCase().length() == 2"#,
            r#"s.equalsIgnoreCase("ABab") && !s.equalsIgnoreCase(none) && !"\u00df".equalsIgnoreCase("SS")"#,
            r#""\u0131".equalsIgnoreCase("\u0130") && s.replace('a', 'c').equals("cbcb")"#,
            r#""A1\u03a3 \u03a3 A\u03a3-B".toLowerCase().equals("a1\u03c2 \u03c3 a\u03c3-b")"#,
            "Math.round(-2.5) == -2 && Math.round(2.5f) == 3 && Math.round(0.49999999999999994) == 0",
            "Math.round(Double.NaN) == 0 && Math.round(1e30) == Long.MAX_VALUE",
            "Math.round(1e30f) == Integer.MAX_VALUE",
        ],
    );
}

#[test]
fn near_allows_for_rounding_and_no_more() {
    assert_all(
        Some(true),
        &[
            "near(0.1 + 0.2, 0.3) && near(1e20, 1e20 + 1e10) && near(0, 1e-10) && !near(1, 1.000001)",
            "near(0.1f, 0.1) && near(1, 1.05, 0.1) && !near(1, 1.2, 0.1)",
            "near(Double.NaN, 0.0 / 0) && near(1 / 0.0, 2 / 0.0) && !near(1 / 0.0, Double.MAX_VALUE)",
        ],
    );
}

#[test]
fn the_usual_helpers_of_assertions_are_known() {
    assert_all(
        Some(true),
        &[
            "Integer.bitCount(-1) == Integer.SIZE && Long.highestOneBit(-1) == Long.MIN_VALUE",
            "Math.floorDiv(-7, 2) == -4 && Math.floorMod(7, -2) == -1 && Math.signum(-3) == -1",
            r"Character.isDigit('\u0663') && !Character.isWhitespace('\u00a0') && Byte.MAX_VALUE == 127",
            r#"s.replace("", "-").equals("-a-b-a-b-") && s.compareTo("ab") == 2 && "ab".repeat(2).equals(s)"#,
            "map.keySet().contains(1L) && map.containsValue(s) && list.containsAll(map.values())",
        ],
    );
    assert_all(None, &["Math.addExact(Integer.MAX_VALUE, 1) < 0", "Math.floorMod(1, 0) == 0"]);
}

#[test]
fn an_object_without_content_equals_only_itself() {
    assert_all(Some(true), &["this.equals(this) && !this.equals(other)"]);
}

#[test]
fn what_the_record_cannot_tell_is_not_guessed() {
    assert_eq!(truth("this.size > 0").unwrap_err().to_string(), "`this.size` was not recorded");
}
