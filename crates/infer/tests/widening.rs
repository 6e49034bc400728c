//! Widens one literal against a known rule.

use mantic_infer::{Values, widened};
use spec::{Expr, Literal};

fn condition(start: Literal, found: &[Literal], differs: impl Fn(&Literal) -> Option<bool>) -> Option<String> {
    let mut ask = |values: &[Literal]| Ok::<_, ()>(values.iter().map(&differs).collect());
    let values = Values {
        of_witnesses: Vec::new(),
        of_code: vec![Literal::string("SNAPSHOT")],
        found: found.to_vec(),
        others: (0..60).map(|it| Literal::string(&format!("w{it}"))).collect(),
    };
    let extent = widened(&Expr::Var("x".into()), &start, &values, &mut ask).unwrap()?;
    Some(format!("{} {}", if extent.is_necessary { "exactly" } else { "at least" }, extent.expr))
}

fn of_text(start: &str, found: &[&str], differs: impl Fn(&str) -> bool) -> Option<String> {
    let found = Vec::from_iter(found.iter().map(|it| Literal::string(it)));
    condition(Literal::string(start), &found, |it| Some(differs(&String::from_utf16_lossy(it.value().text()?))))
}

fn of_int(start: i32, differs: impl Fn(i32) -> bool) -> Option<String> {
    condition(Literal::Int(start), &[], |it| if let Literal::Int(it) = it { Some(differs(*it)) } else { None })
}

fn of_double(start: f64, differs: impl Fn(f64) -> bool) -> Option<String> {
    let differs = |it: &Literal| if let Literal::Double(it) = it { Some(differs(f64::from_bits(*it))) } else { None };
    condition(Literal::double(start), &[], differs)
}

fn are_digits(text: &str) -> bool {
    text.bytes().all(|it| it.is_ascii_digit())
}

#[test]
fn a_text_becomes_a_pattern() {
    let has_leading_zero = |it: &str| it.len() > 1 && it.starts_with('0') && are_digits(it);
    assert_eq!(of_text("00", &[], has_leading_zero).unwrap(), r#"exactly x.matches("0[0-9]+")"#);
    assert_eq!(of_text("//", &["a"], |it| it.contains("//")).unwrap(), r#"exactly x.contains("//")"#);
    assert_eq!(of_text("NaN", &["a"], |it| it.starts_with("NaN")).unwrap(), r#"exactly x.startsWith("NaN")"#);
    assert_eq!(of_text("aaaaa", &[], |it| it.chars().count() > 4).unwrap(), "exactly x.length() >= 5");
    assert_eq!(of_text("\u{e9}", &[], |it| !it.is_ascii()).unwrap(), r#"exactly x.matches("(?s).*\\P{ASCII}.*")"#);
}

#[test]
fn a_class_leaves_out_the_signs_that_mean_something() {
    let is_tag = |it: &str| it.strip_prefix('#').is_some_and(|it| !it.is_empty() && !it.contains(['%', ']']));
    assert_eq!(of_text("#a", &[], is_tag).unwrap(), r##"exactly x.matches("#[^%\\]]+")"##);
}

#[test]
fn a_pattern_leaves_out_a_text_that_the_code_treats_apart() {
    let differs = |it: &str| it.strip_prefix("v-").is_some_and(|it| !it.is_empty() && it != "SNAPSHOT");
    assert_eq!(of_text("v-a", &[], differs).unwrap(), r#"at least x.matches("(?s)v-+.")"#);
}

#[test]
fn a_run_ends_where_the_difference_does() {
    let is_code = |it: &str| it.strip_prefix("id-").is_some_and(|it| are_digits(it) && (2..=19).contains(&it.len()));
    assert_eq!(of_text("id-00", &[], is_code).unwrap(), r#"exactly x.matches("id-[0-9]{2,19}")"#);
}

#[test]
fn a_class_is_narrowed_for_a_character_that_no_stand_in_shows() {
    let is_code =
        |it: &str| it.len() == 3 && it.bytes().all(|it| it.is_ascii_alphanumeric() && !b"iIlLoO".contains(&it));
    assert_eq!(of_text("aaa", &[], is_code).unwrap(), r#"at least x.matches("[0-9A-Fa-f]{3}")"#);
}

#[test]
fn other_texts_that_differ_get_patterns_too() {
    let differs = |it: &str| it == "NaN" || it.strip_prefix('.').is_some_and(|it| !it.is_empty() && are_digits(it));
    assert_eq!(of_text("NaN", &[".25"], differs).unwrap(), r#"exactly "NaN".equals(x) || x.matches("\\.[0-9]+")"#);
}

#[test]
fn a_pattern_is_not_exact_if_further_texts_differ() {
    let words = ["yes", "true", "sure"];
    assert_eq!(
        of_text("on", &words, |it| it.starts_with("on") || words.contains(&it)).unwrap(),
        r#"at least x.startsWith("on")"#
    );
}

#[test]
fn what_only_repeats_a_witness_is_not_worth_a_line() {
    assert_eq!(of_text("on", &["yes"], |it| it == "on" || it == "yes"), None);
    assert_eq!(of_text("79927398713", &[], |it| it == "79927398713"), None);
    assert_eq!(of_text("aaaaaaaaaa", &[], |it| it.bytes().map(usize::from).sum::<usize>() % 3 == 1), None);
    assert_eq!(of_int(4, |it| it % 4 == 0), None);
}

#[test]
fn a_number_becomes_ranges() {
    assert_eq!(of_int(31, |it| (31..64).contains(&it)).unwrap(), "exactly x >= 31 && x <= 63");
    assert_eq!(of_int(5000, |it| it > 1000).unwrap(), "exactly x > 1000");
    assert_eq!(of_int(-1, |it| !(0..=12).contains(&it)).unwrap(), "exactly x < 0 || x >= 13");
    assert_eq!(of_int(1, |it| it != 0).unwrap(), "exactly x != 0");
    assert_eq!(of_int(100, |it| it == 100).unwrap(), "exactly x == 100");
    assert_eq!(of_int(0, |_| true).unwrap(), "exactly true");
}

#[test]
fn an_edge_of_a_double_is_a_short_number() {
    assert_eq!(of_double(1.0, |it| it > 0.0 && it <= 2.5).unwrap(), "exactly x > 0 && x <= 2.5");
    assert_eq!(of_double(f64::NAN, f64::is_nan).unwrap(), "exactly Double.isNaN(x)");
    assert_eq!(of_double(4.0, |it| it > std::f64::consts::PI).unwrap(), "at least x >= 3.14162");
}

#[test]
fn nothing_is_claimed_without_answers() {
    assert_eq!(condition(Literal::Int(1), &[], |_| None), None);
    assert_eq!(condition(Literal::string("a"), &[], |_| None), None);
}
