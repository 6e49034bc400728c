use crate::*;
use mantic_flows::{Diagnosis, Finding, Mismatch, Outcome, Run};

const TEST: &str = "text spam ban banned";

/// Words such as `v1:ppf`: a version, and runs that passed, failed, found the service down or were inexpressible.
fn history(text: &str) -> Vec<Run> {
    let muted =
        Mismatch { step: 0, cause: "missing banned; extra muted".into(), observed: Some(["muted".into()].into()) };
    let outcome = |letter| match letter {
        'p' => Outcome::Passed,
        'f' => Outcome::Failed(muted.clone()),
        'u' => Outcome::Unavailable("refused".into()),
        _ => Outcome::Inexpressible("no variant".into()),
    };
    let words = text.split(' ').map(|word| word.split_once(':').unwrap());
    let runs = words.flat_map(|(version, letters)| letters.chars().map(move |letter| (version, letter)));
    runs.map(|(version, letter)| Run { day: TODAY, version: Some(version.into()), outcome: outcome(letter) }).collect()
}

#[test]
fn a_history_tells_what_is_wrong_and_since_when() {
    use Diagnosis::*;
    let production = log(&[(1, TEST, 9)]);
    for (runs, diagnosis, blame) in [
        ("v1:ppp", None, ""),
        ("v1:pp v2:uuuu", None, ""),
        ("v1:pp v2:fff v3:p", None, ""),
        ("v1:ppffffp", None, ""),
        ("v1:pfp v2:p", None, ""),
        ("v1:ff", Some(Unconfirmed), ""),
        ("v1:ppp v2:ff", Some(Unconfirmed), ""),
        ("v1:ppfp", Some(Flaky), ""),
        ("v1:pfpf", Some(Flaky), ""),
        ("v1:fufuf", Some(Disagreement), ""),
        ("v1:pp v2:pfp v3:ff v4:uu v5:f", Some(Regression), "last good v2, first bad v3"),
        ("v1:pp v2:f v3:p v4:fff", Some(Regression), "last good v3, first bad v4"),
        ("v1:ppppfff", Some(Regression), "passed earlier on the same version, v1"),
        ("v1:p v2:ppfff", Some(Regression), "passed earlier on the same version, v2"),
        ("v1:p v2:ffpfff", Some(Regression), "last good v1, first bad v2"),
        ("v1:pi", Some(Inexpressible), ""),
    ] {
        let finding = Finding::of(&flow(TEST), false, &history(runs), &production);
        assert_eq!(finding.as_ref().map(|it| it.diagnosis), diagnosis, "{runs}");
        assert_eq!(finding.and_then(|it| it.blame).map(|it| it.to_string()).unwrap_or_default(), blame, "{runs}");
    }
    let prediction = Finding::of(&flow("image spam ban banned"), true, &history("v1:fff"), &production);
    assert_eq!(prediction.unwrap().diagnosis, WrongPrediction);
}

#[test]
fn only_a_production_that_has_moved_to_what_was_observed_excuses_a_failure() {
    use Diagnosis::*;
    let muted = "text spam ban muted";
    let table: [(&[_], _, _); 7] = [
        (&[(1, TEST, 90), (2, muted, 5)], "v1:pp v2:fff", Moved),
        (&[(1, TEST, 90), (2, muted, 4)], "v1:pp v2:fff", Regression),
        (&[(1, TEST, 90), (2, TEST, 90), (2, muted, 20)], "v1:pp v2:fff", Regression),
        (&[(1, TEST, 90), (2, muted, 20), (3, TEST, 20)], "v1:pp v2:fff", Regression),
        (&[(1, TEST, 90), (2, "text spam ban kicked", 50)], "v1:pp v2:fff", Regression),
        (&[(1, TEST, 90), (2, "image spam ban muted", 50)], "v1:pp v2:fff", Regression),
        (&[(1, TEST, 2), (1, muted, 90)], "v1:fff", MinorityDisagreement),
    ];
    for (rows, runs, diagnosis) in table {
        let production = log(rows);
        let finding = Finding::of(&flow(TEST), false, &history(runs), &production).unwrap();
        assert_eq!(finding.diagnosis, diagnosis, "{rows:?}");
        assert_eq!(finding.instead, (diagnosis != Regression).then_some(&flow(muted)));
    }
}
