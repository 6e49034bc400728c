use crate::*;

#[test]
fn status_gives_phases_coverage_and_distributions() {
    let team = Team::new(LOW_BARS, &format!("{LOG}2020-01-03,video,gore|hate,ban,,1\n"));
    team.text("run -n 1 --day 2020-01-01 --repeat 5 --run-day 2024-04-30");
    team.text("deploy");
    team.text("run -n 1 --day 2020-01-01 --repeat 3");
    team.text("run -n 1 --day 2020-01-03");
    let expected = "\
The log has 101 cases of 4 distinct flows, on 2 days from 2020-01-01 to 2020-01-03.
It takes 2 tests to cover 80% of the cases, and 3 to cover 95%.

Phase        tests  runs  pass rate
exploration      1     1         0%
staging          1     4       100%
deployment       1     5       100%
1 logged flow not run yet; 0 tests ready to deploy

Run day     runs     μ  violation types     ν  with content   cases
2024-04-30     5  0.33           1 of 3  0.25        1 of 4  59.41%
2024-05-01     5  0.67           2 of 3  0.50        2 of 4  30.69%

Content type  logged  exploration  staging  deployment
text               2            0        0           1
image              1            0        1           0
video              1            1        0           0

Violation type  logged  exploration  staging  deployment
spam                 2            0        1           1
gore + hate          1            1        0           0
hate                 1            0        0           0

Decision  logged  exploration  staging  deployment
ban            2            1        0           0
remove         2            0        1           1

Action   logged  exploration  staging  deployment
removed       2            0        1           1
(none)        1            1        0           0
banned        1            0        0           0

Failed, too seldom to tell why: further rounds run these again
  extra banned (1 test)
    video [gore, hate] ban => []  failed 1 of 1 run, 1 logged case

Next: run more rounds. The nearest staged test needs 1 more passing run to have over 4 runs
";
    assert_eq!(team.text("status"), expected);
    let status = team.json("status");
    assert_eq!(columns(&status["coverage"], "day nu"), json!([["2024-04-30", 0.25], ["2024-05-01", 0.5]]));
    assert_eq!(fields(&status["distributions"]["content"][0], "value logged deployment"), json!(["text", 2, 1]));

    team.text("report");
    let page = team.read("flows-report.html");
    assert!(page.contains(r#"<polyline class="nu" points="0.00,75.00 100.00,50.00"/>"#), "{page}");
    assert!(page.contains("gore + hate") && page.contains("extra banned"));
}

#[test]
fn text_from_a_log_or_a_service_stays_text() {
    let team = Team::new("", "2020-01-01,<script>\x1b[2J,<img src=x>,ban,banned,1\n2020-01-01,text,a,<b>,<u>,1\n");
    team.text("run");
    team.release_regression();
    team.service().version = Some("<em>\x1b[2J");
    team.text("run --repeat 3");
    for line in ["sample", "sample --format json", "run", "status", "status --format json", "report --output -"] {
        let output = team.command(line).env("CLICOLOR_FORCE", "1").output().unwrap();
        assert!(output.status.success() && !Ran::from(output).stdout.contains("\x1b[2J"), "{line}");
    }
    let page = team.text("report --output -");
    for tag in ["script>", "img ", "b>", "u>", "em>"] {
        assert!(!page.contains(&format!("<{tag}")) && page.contains(&format!("&lt;{}", text::markup(tag))), "{tag}");
    }
}

#[test]
fn a_page_that_cannot_be_written_is_no_wrong_usage() {
    Team::new("", LOG).flows("report --output log.csv/page.html").assert_refused(3, &["cannot write", "page.html"]);
}
