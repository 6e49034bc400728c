use crate::*;
use mantic_flows::{Facets, Phase, Share, Thresholds, coverage_by_day};

#[test]
fn thresholds_must_be_exceeded() {
    use Phase::{Exploration, Staging};
    let table: [(&[_], _, _); 12] = [
        (&[(10, 0)], Exploration, false),
        (&[(11, 0)], Staging, false),
        (&[(10, 1)], Staging, false),
        (&[(18, 2)], Exploration, false),
        (&[(10, 0), (10, 0)], Exploration, false),
        (&[(11, 0), (1, 0)], Staging, false),
        (&[(11, 0), (0, 2)], Exploration, false),
        (&[(0, 20), (11, 0)], Staging, false),
        (&[(25, 0), (25, 0)], Staging, false),
        (&[(25, 0), (26, 0)], Staging, true),
        (&[(49, 2)], Staging, true),
        (&[(57, 3)], Staging, false),
    ];
    let paper = Thresholds::default();
    for (days, phase, is_ready) in table {
        assert_eq!((test(days).phase(&paper), test(days).is_ready(&paper)), (phase, is_ready), "{days:?}");
    }
}

#[test]
fn the_passes_that_a_test_still_needs() {
    let needed = |day| Thresholds::default().deployment.passes_needed(test(&[day]).total());
    assert_eq!([(11, 0), (50, 0), (60, 0), (46, 4), (57, 3)].map(needed), [40, 1, 0, 31, 1]);
}

#[test]
fn an_outage_is_neither_a_pass_nor_a_failure() {
    let tally = Tally { passed: 3, failed: 1, unavailable: 40, inexpressible: 7 };
    assert_eq!((tally.runs(), tally.pass_rate()), (4, Some(0.75)));
}

#[test]
fn coverage_is_a_share_of_all_production() {
    let production = log(&[
        (1, "text spam remove removed", 60),
        (1, "image spam remove removed", 20),
        (1, "image nudity remove removed", 10),
        (2, "image porn remove removed", 5),
        (2, "video hate ban banned", 5),
    ]);
    let facets = Facets {
        violations: serde_json::from_str(r#"{"Pornography": ["nudity", "porn"]}"#).unwrap(),
        ..Facets::default()
    };
    let outage = Test { runs: [(TODAY, Tally { unavailable: 3, ..Tally::default() })].into(), ..Test::default() };
    let tests = Tests::from([
        (flow("text spam remove removed"), test(&[(1, 0), (2, 0)])),
        (flow("image nudity remove removed"), test(&[(0, 1)])),
        (flow("image porn remove removed"), test(&[(1, 0)])),
        (flow("video spam remove removed"), test(&[(1, 0)])),
        (flow("video hate ban banned"), outage),
    ]);
    let days = coverage_by_day(&production, &tests, &facets);
    let shares =
        |day| [days[&day].violations, days[&day].pairs, days[&day].cases].map(|Share { covered, of }| (covered, of));
    assert_eq!(shares(TODAY.previous()), [(1, 3), (1, 4), (60, 100)]);
    assert_eq!(shares(TODAY), [(2, 3), (2, 4), (75, 100)]);
    assert_eq!([60, 61, 80, 95, 100].map(|percent| production.flows_to_cover(percent)), [1, 2, 2, 4, 5]);
}

#[test]
fn an_id_never_changes() {
    // The start of the SHA-256 of the flow's JSON, by sha256sum.
    assert_eq!(flow("text spam remove removed").id(), "e6c4603295bbc8ce");
}
