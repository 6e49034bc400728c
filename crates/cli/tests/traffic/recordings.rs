//! A HAR.

use crate::visitors::{har, visits};
use crate::{Team, assert_has};

#[test]
fn a_recording_gives_tests_that_catch_faults_with_no_file_edited() {
    let mut team = Team::new("traffic.har", &har(&visits(60)));
    let proposal = team.succeed("init traffic.har");
    assert_has(
        &proposal,
        &[
            r#""POST /api/orders" = { inputs = ["quantity", "sku"], after = [] }"#,
            r#""GET /api/cart" = { inputs = [], after = ["POST /api/cart"] }"#,
            "ADMIN_PASSWORD: the password of the actor `admin`",
        ],
    );
    assert_has(&team.succeed("ingest traffic.har"), &["60 for assets", "60 for health checks"]);
    for _ in 0..2 {
        assert_has(&team.succeed("run --repeat 2"), &[" 0 failed"]);
    }
    assert_has(&team.succeed("deploy"), &["Deployed "]);
    assert!(!team.succeed("test").contains("flaky"));
    team.assert_catches(&[
        ("anyone can read an order", "GET /api/orders/{id} gave status 200 in place of status 403"),
        ("anyone can ship", "ship gave status 200 in place of status 403"),
        ("anyone has a cart", "GET /api/cart gave status 200 in place of status 401"),
        ("any password will do", "login gave status 200 in place of status 401"),
        ("nothing can be ordered", "POST /api/orders gave status 201 in place of status 400"),
        ("it can be paid again", "pay gave status 200 in place of status 409"),
        ("it is charged twice", "extra body.charges.length = 2"),
        ("the cart takes it twice", "missing body.total = "),
        ("the total is for one", "body.total = "),
        ("the note is lost", "missing body.note echoes note"),
        ("a field is renamed", "missing body.receipt is text"),
        ("a deleted order stays", "gave status 200 in place of status 404"),
        ("a missing order is an error", "gave status 500 in place of status 404"),
    ]);
    team.assert_nothing_leaked("traffic.har");
    let page = team.read("flows-report.html");
    assert!(page.contains("μ, outcomes of routes") && !page.contains("violation"), "{page}");
}

#[test]
fn one_persons_recording_leaks_nothing_and_counts_once() {
    let mut team = Team::new("traffic.har", &format!("\u{FEFF}{}", har(&visits(2))));
    team.succeed("init traffic.har");
    let first = team.succeed("ingest traffic.har --format json");
    assert_has(&team.succeed("ingest traffic.har"), &["had been counted before"]);
    let cases = first.lines().find(|line| line.contains("\"cases\"")).unwrap().trim();
    assert_has(&team.succeed("status --format json"), &[cases]);
    team.assert_nothing_leaked("traffic.har");
}

#[test]
fn a_recording_that_is_too_large_cut_short_or_useless_is_refused() {
    let whole = har(&visits(3));
    let mut team = Team::new("cut.har", &whole[..whole.len() / 2]);
    team.flows("init cut.har").assert_refused(2, &["cut.har: it is a HAR that is cut short", "Save it again"]);
    let large = std::fs::File::options().write(true).open(team.workspace.write("large.har", &whole)).unwrap();
    large.set_len(513 << 20).unwrap();
    team.flows("ingest large.har").assert_refused(2, &["large.har", "at most 512 MB"]);
    team.workspace.write("idle.har", har(&visits(3)[1..3]));
    team.flows("ingest idle.har").assert_refused(2, &["1 for assets", "1 for health checks"]);
}

#[test]
fn what_the_team_calls_private_or_noise_is_kept_out() {
    let mut team = Team::new("traffic.har", &har(&visits(20)));
    team.workspace.write(
        "mantic.toml",
        "[flows.traffic]\nprivate = ['state']\nnoise = ['body.total']\nroutes.'GET /api/cart'.skip = true",
    );
    assert_has(&team.succeed("init traffic.har"), &["left as it is", "Wrote flows/template.toml"]);
    assert_has(&team.succeed("ingest traffic.har"), &["to routes with `skip`"]);
    let flows = team.succeed("sample -n 1000 --format json");
    assert_has(&flows, &["body.state is text", "body.charges.length = 1"]);
    assert!(!["paid", "body.total", "GET /api/cart"].iter().any(|it| flows.contains(it)), "{flows}");
}
