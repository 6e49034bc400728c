use crate::*;
use std::time::{Duration, Instant};

#[test]
fn an_old_log_goes_through_all_phases_at_the_papers_thresholds() {
    let team = Team::new("", LOG);
    let round = |line| fields(&team.json(line), "tests passed staged ready");
    assert_eq!(round("run -n 2 --repeat 10"), json!([2, 20, 0, 0]));
    assert_eq!(round("run -n 3"), json!([3, 3, 2, 0]));
    assert_eq!(round("run -n 0 --repeat 39 --run-day 2024-05-02"), json!([2, 78, 2, 0]));
    assert_eq!(round("run -n 0 --run-day 2024-05-03"), json!([2, 2, 2, 2]));
    team.text("deploy");
    assert_eq!(round("run"), json!([1, 1, 0, 0]));
    team.text("test");
}

#[test]
fn a_tuple_that_always_fails_is_a_finding_and_wastes_few_runs() {
    let rows =
        "2020-01-01,video,gore,ban,muted,8\n2020-01-01,text,hate,ban,muted,1\n2020-01-01,text,spam,shout,fled,2\n";
    let team = Team::new("", &format!("{LOG}{rows}"));
    let expected = "\
Production and this build disagree: these have never passed
  missing muted; extra banned (1 test)
    video [gore] ban => [muted]  failed 3 of 3 runs, 8 logged cases
      POST /decide {\"content\":\"video\",\"decision\":\"ban\"}
        -> 200 {\"action\":\"banned\"}
        !! banned: `body.action == 'banned'` is true
        !! muted: `body.action == 'muted'` is false

Production and this build disagree in a minority of cases: this build does what most cases with the same inputs did
  missing muted; extra banned (1 test)
    text [hate] ban => [muted]  failed 3 of 3 runs, 1 logged case
      usual, with 10 cases: text [hate] ban => [banned]
      POST /decide {\"content\":\"text\",\"decision\":\"ban\"}
        -> 200 {\"action\":\"banned\"}
        !! banned: `body.action == 'banned'` is true
        !! muted: `body.action == 'muted'` is false

The template cannot express these: they count neither as passed nor as failed
  the template cannot observe the action \"fled\". Add it to an [[observe]]. (1 test)
    text [spam] shout => [fled]  2 logged cases

Round 1: 5 tests; runs: 33 passed, 6 failed
Today: 3 of 3 violation types (μ 1.00), 4 of 4 pairs with content (ν 1.00)
3 staged, 0 ready to deploy
Next: run more rounds. The nearest staged test needs 40 more passing runs to have over 50 runs
";
    assert_eq!(team.text("run --repeat 11 --jobs 1"), expected);
}

#[test]
fn failures_are_grouped_and_traced_to_a_version_until_production_moves_too() {
    let team = Team::new("", &format!("{LOG}2020-01-01,image,hate,ban,banned,5\n"));
    team.text("run");
    team.text("run --service-version v1.1");
    team.release_regression();
    assert_eq!(team.json("run")["findings"][0]["kind"], "unconfirmed");
    let findings = team.json("run --repeat 2 --service-version v3")["findings"].clone();
    let expected = json!([["regression", "missing banned; extra muted", "v1.1", "v2"]]);
    assert_eq!(columns(&findings, "kind cause last_good first_bad"), expected);
    assert_eq!(columns(&findings[0]["tests"], "content observed"), json!([["text", ["muted"]], ["image", ["muted"]]]));

    team.ingest("later.csv", "2020-01-02,text,hate,ban,muted,9\n");
    let findings = team.json("status")["findings"].clone();
    assert_eq!(columns(&findings, "kind"), json!([["regression"], ["moved"]]));
    assert_eq!(findings[1]["tests"][0]["instead"]["actions"], json!(["muted"]));
}

#[test]
fn a_service_that_is_down_fails_no_test_and_the_round_waits_for_it() {
    let team = Team::new("", LOG);
    team.service().lasts = Some(0);
    team.flows("run").assert_refused(3, &["503"]);
    team.service().lasts = Some(5);
    let ran = team.flows("run --repeat 10 --jobs 1 --format json");
    ran.assert_refused(3, &["the service is down"]);
    let round: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(fields(&round, "round passed failed unavailable left findings"), json!([1, 5, 0, 10, 15, []]));
    team.service().lasts = None;
    assert_eq!(fields(&team.json("run"), "round passed left"), json!([1, 20, 0]));
    assert_eq!(team.json("status")["phases"]["exploration"]["pass_rate"], 1.0);
}

#[test]
fn a_template_that_expresses_nothing_is_not_a_success() {
    let team = Team::new("", "2020-01-01,text,spam,shout,fled,2\n");
    team.flows("run").assert_refused(3, &["can express none"]);
    assert_eq!(team.service().requests, 0);
    assert!(team.text("status").contains("Next: edit the template"));
    let sample = team.flows("sample");
    sample.assert_refused(0, &["would pass over 1"]);
    assert!(sample.stdout.contains("shout"), "a sample does not depend on the template");
}

#[test]
fn runs_keep_to_the_jobs_and_the_rate_and_outlast_their_lease() {
    let team = Team::new("", LOG);
    let start = Instant::now();
    team.text("run --repeat 2 --rate 10");
    assert!(start.elapsed() >= Duration::from_millis(500));

    team.edit("flows/template.toml", "deadline", "settle = '1500ms'\ndeadline");
    // A run waits only if there is something to observe again.
    let observation = "[[observe]]\nget = '/version'\nactions.closed = 'body.version == \"gone\"'\n\n[[after]]";
    team.edit("flows/template.toml", "[[after]]", observation);
    *team.service() = Service { actions: [("remove", "removed"), ("ban", "banned")].into(), ..Service::default() };
    assert_eq!(team.json("run --jobs 2 --lease 1s")["passed"], 3);
    let service = team.service();
    assert_eq!((service.most_open_runs, service.decisions), (2, 3));
}

#[test]
fn counterfactuals_are_run_and_stay_marked_as_predictions() {
    let team = Team::new(LOW_BARS, "2020-01-01,text,spam,remove,removed,9\n2020-01-01,image,spam,ban,banned,2\n");
    let sample = team.json("sample -n 0 --counterfactuals 5");
    let expected = json!([["text", "ban", ["banned"], true], ["image", "remove", ["removed"], true]]);
    assert_eq!(columns(&sample["tests"], "content decision actions prediction"), expected);
    team.release_regression();
    let round = team.json("run -n 0 --counterfactuals 5 --repeat 5");
    assert_eq!(columns(&round["findings"], "kind"), json!([["wrong_prediction"]]));
    let deployed = team.json("deploy")["tests"].clone();
    assert_eq!(columns(&deployed, "content prediction"), json!([["image", true]]));
    assert!(team.read(deployed[0]["file"].as_str().unwrap()).contains("prediction = true"));
}
