use crate::*;
use mantic_flows::counterfactuals;
use std::collections::BTreeSet;

fn predicted(production: &Production, agreement: f64, can_run: fn(&Flow) -> bool) -> Vec<String> {
    counterfactuals(production, mantic_flows::DECISION, agreement, can_run).map(|flow| flow.to_string()).collect()
}

#[test]
fn a_new_pair_gets_the_actions_that_its_decision_always_led_to() {
    let production = log(&[(1, "text spam remove removed", 9), (1, "image spam ban banned+removed", 2)]);
    let expected = ["text [spam] ban => [banned, removed]", "image [spam] remove => [removed]"];
    assert_eq!(predicted(&production, 1.0, |_| true), expected);
}

#[test]
fn a_decision_with_two_outcomes_predicts_nothing_unless_enough_cases_agree() {
    let production =
        log(&[(1, "text spam remove removed", 500), (1, "image spam ban banned", 99), (2, "image spam ban -", 1)]);
    assert_eq!(predicted(&production, 1.0, |_| true), ["image [spam] remove => [removed]"]);
    assert_eq!(predicted(&production, 0.99, |_| true).len(), 2);
}

#[test]
fn what_the_template_cannot_express_is_left_out() {
    let production = log(&[(1, "text spam remove removed", 9), (1, "image spam blur blurred", 2)]);
    let needs_media = |it: &Flow| *it != flow("text spam blur blurred");
    assert_eq!(predicted(&production, 1.0, needs_media), ["image [spam] remove => [removed]"]);
}

#[test]
fn a_second_decision_is_predicted_from_what_followed_the_first() {
    let production = log(&[
        (1, "text spam ban banned; text spam lift unbanned", 5),
        (1, "image spam mute muted; image spam lift unmuted", 3),
    ]);
    let expected = [
        "text [spam] mute => [muted]; text [spam] lift => [unmuted]",
        "image [spam] ban => [banned]; image [spam] lift => [unbanned]",
    ];
    assert_eq!(predicted(&production, 1.0, |_| true), expected);
}

#[test]
fn few_tests_cover_every_new_pair() {
    let rows = (0..6).map(|i| (Day(1), flow(&format!("c{i} t{i} d{i} a{i}")), 1));
    let production = production(rows);
    let tests: Vec<Flow> = counterfactuals(&production, mantic_flows::DECISION, 1.0, |_| true).collect();
    let mut pairs = BTreeSet::new();
    for test in tests.iter().chain(production.flows().map(|(flow, _)| flow)) {
        let [c, t, d] = [mantic_flows::CONTENT, mantic_flows::TAGS, mantic_flows::DECISION]
            .map(|name| test.values(name).next().unwrap());
        assert_eq!(test.steps[0].actions, BTreeSet::from([d.replace('d', "a")]));
        pairs.extend([(c, t), (c, d), (t, d)]);
    }
    assert_eq!(pairs.len(), 3 * 36);
    // Of 210 new triples, 30 are the fewest that could do.
    assert!(tests.len() <= 42 && !tests.iter().any(|test| production.contains(test)), "{}", tests.len());
}
