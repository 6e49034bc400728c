use crate::*;
use mantic_flows::{Facets, Pick, Policy, Sampler, Scores, Thresholds, Weights};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
struct Example {
    production: Production,
    tests: Tests,
    facets: Facets,
    thresholds: Thresholds,
    weights: Weights,
}

impl Example {
    fn of(rows: &[(i32, &str, u64)]) -> Example {
        Example { production: log(rows), ..Example::default() }
    }

    /// From log day 2.
    fn sample(&self, policy: Policy, n: usize, seed: u64) -> Vec<Pick<'_>> {
        let Example { production, tests, facets, thresholds, weights } = self;
        let (today, log_days) = (TODAY, Day(2)..=Day(2));
        Sampler { production, tests, facets, thresholds, today, log_days, policy, weights: *weights, seed }
            .sample(n, |_| true)
    }

    fn lines(&self, policy: Policy, n: usize) -> Vec<String> {
        let line = |Pick { flow, scores }| {
            let Scores { violation, cluster, anomaly } = scores;
            format!("{:.2} = {violation:.2} {cluster:.2} {anomaly}: {flow}", scores.combined(self.weights))
        };
        self.sample(policy, n, 1).into_iter().map(line).collect()
    }

    /// How many violation types and pairs the picks have.
    fn variety(&self, flows: &[&Flow]) -> (usize, usize) {
        let pairs: BTreeSet<_> = flows.iter().map(|flow| self.facets.pair(flow)).collect();
        (pairs.iter().map(|pair| &pair.violation).collect::<BTreeSet<_>>().len(), pairs.len())
    }
}

/// A worked example of the three scores. Its pairs share no value, so each is a cluster.
fn documented() -> Example {
    let mut example = Example::of(&[
        (1, "video hate ban muted", 1),
        (2, "text spam remove removed", 90),
        (2, "image nudity remove removed", 9),
        (2, "video hate ban banned", 1),
    ]);
    example.tests = passed_today(&[
        ("text spam remove removed", 4),
        ("image nudity remove removed", 1),
        ("video hate ban banned", 2),
    ]);
    example
}

#[test]
fn the_papers_scores() {
    let mut example = documented();
    let expected = [
        "0.67 = 0.50 0.50 1: video [hate] ban => [banned]",
        "0.50 = 0.75 0.75 0: image [nudity] remove => [removed]",
        "0.00 = 0.00 0.00 0: text [spam] remove => [removed]",
    ];
    assert_eq!(example.lines(Policy::Paper, 100), expected);
    example.weights = vec![3.0, 1.0, 0.0].try_into().unwrap();
    assert_eq!(example.lines(Policy::Paper, 1), ["0.75 = 0.75 0.75 0: image [nudity] remove => [removed]"]);
}

#[test]
fn the_second_score_divides_by_the_busiest_cluster() {
    // Three heavy pairs are the modes, and `image spam` joins `text spam`: its cluster has 3 + 5 runs.
    let mut rows = vec![(2, "image spam d0 a".to_owned())];
    for pair in ["text spam", "video hate", "audio fraud"] {
        rows.extend((0..9).map(|decision| (2, format!("{pair} d{decision} a"))));
    }
    rows.extend(["video gore d0 a", "file fraud d0 a"].map(|text| (2, text.to_owned())));
    let mut example = Example::of(&rows.iter().map(|(day, text)| (*day, text.as_str(), 1)).collect::<Vec<_>>());
    example.tests = passed_today(&[("text spam d0 a", 3), ("image spam d0 a", 5), ("video hate d0 a", 2)]);
    let picks = example.sample(Policy::Paper, 100, 1);
    let scores =
        |text| picks.iter().find(|pick| *pick.flow == flow(text)).map(|it| [it.scores.violation, it.scores.cluster]);
    assert_eq!(scores("text spam d1 a"), Some([0.0, 0.0]));
    assert_eq!(scores("video gore d0 a"), Some([1.0, 0.75]));
    assert_eq!(scores("file fraud d0 a"), Some([1.0, 1.0]));
}

#[test]
fn an_anomaly_needs_the_same_inputs_with_other_actions_on_the_day_before() {
    let example = Example::of(&[
        (1, "a x ban muted", 1),
        (2, "a x ban banned", 1),
        (0, "b x ban muted", 1),
        (2, "b x ban banned", 1),
        (2, "c x ban muted", 1),
        (2, "c x ban banned", 1),
        (1, "d x+y ban muted", 1),
        (2, "d x ban banned", 1),
        (1, "e x ban banned", 1),
        (2, "e x ban banned", 1),
    ]);
    let lines = example.lines(Policy::Paper, 100);
    assert_eq!(lines[0], "1.00 = 1.00 1.00 1: a [x] ban => [banned]");
    assert_eq!(lines[1..].iter().filter(|line| line.starts_with("0.67 = 1.00 1.00 0")).count(), 5);
}

#[test]
fn ties_are_even_over_tests_whatever_their_cases() {
    let example = Example::of(&[(2, "a x d -", 1_000_000), (2, "b x d -", 1), (2, "c x d -", 1)]);
    for policy in [Policy::Paper, Policy::Pareto, Policy::Random] {
        let mut wins: BTreeMap<&Flow, u32> = BTreeMap::new();
        (0..900).for_each(|seed| *wins.entry(example.sample(policy, 1, seed)[0].flow).or_default() += 1);
        assert!(wins.len() == 3 && wins.values().all(|wins| (250..350).contains(wins)), "{policy:?}: {wins:?}");
        assert_eq!(example.sample(policy, 3, 7), example.sample(policy, 3, 7));
    }
}

#[test]
fn deployed_tests_leave_exploration_and_yesterdays_runs_do_not_count() {
    let mut example = Example::of(&[(2, "a x d -", 1), (2, "b y d -", 1)]);
    example.tests.insert(flow("a x d -"), Test { is_deployed: true, ..Test::default() });
    example.tests.insert(flow("b y d -"), test(&[(9, 0), (0, 0)]));
    for policy in Policy::ALL {
        assert_eq!(example.lines(policy, 100), ["0.67 = 1.00 1.00 0: b [y] d => []"]);
    }
}

#[test]
fn the_default_policy_covers_as_much_as_any_sample_can() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..40 {
        let mut skewed = |most: u32| random.u32(0..most).min(random.u32(0..most));
        let mut row = || {
            let text = format!("c{} t{} d{} a{}", skewed(5), skewed(12), skewed(2), skewed(2));
            (Day(2 - skewed(2) as i32), flow(&text), 1)
        };
        let example = Example { production: production((0..120).map(|_| row())), ..Example::default() };
        let all: Vec<&Flow> = example.production.counted().filter(|it| it.0 == Day(2)).map(|it| it.1).collect();
        let (violations, pairs) = example.variety(&all);
        for n in [1, 5, 12, 30, 200] {
            let picked: Vec<&Flow> = example.sample(Policy::Coverage, n, 1).iter().map(|pick| pick.flow).collect();
            assert_eq!(example.variety(&picked), (n.min(violations), n.min(pairs)));
            assert_eq!(BTreeSet::from_iter(picked).len(), n.min(all.len()));
        }
    }
}

#[test]
fn among_equals_the_default_policy_finishes_what_it_began_and_else_takes_the_commonest() {
    let mut example = Example::of(&[(2, "a x common -", 9), (2, "a x rare -", 1)]);
    let table: [(_, &[_], _); 7] = [
        ("common", &[], "common"),
        ("rare", &[(1, 0)], "rare"),
        ("rare", &[(0, 1), (0, 0)], "rare"),
        ("common", &[(1, 0), (0, 0)], "rare"),
        ("rare", &[(11, 2), (0, 0)], "rare"),
        ("common", &[(0, 3)], "rare"),
        ("common", &[(11, 0)], "rare"),
    ];
    for (decision, days, first) in table {
        example.tests = Tests::from([(flow(&format!("a x {decision} -")), test(days))]);
        assert_eq!(*example.sample(Policy::Coverage, 1, 1)[0].flow, flow(&format!("a x {first} -")), "{days:?}");
    }
}

#[test]
fn an_anomaly_that_always_fails_rests_for_a_week() {
    let mut example = Example::of(&[(1, "a x d usual", 9), (2, "a x d usual", 9), (2, "a x d odd", 1)]);
    for (days_ago, first) in [(6, "a x d usual"), (7, "a x d odd")] {
        example.tests.insert(flow("a x d odd"), test(&[vec![(0, 3)], vec![(0, 0); days_ago]].concat()));
        assert_eq!(*example.sample(Policy::Coverage, 1, 1)[0].flow, flow(first));
    }
}

#[test]
fn the_pareto_policy_picks_from_the_whole_front_and_nothing_behind_it() {
    let example = documented();
    let firsts: BTreeSet<&Flow> = (0..40).map(|seed| example.sample(Policy::Pareto, 1, seed)[0].flow).collect();
    assert_eq!(Vec::from_iter(firsts), [&flow("image nudity remove removed"), &flow("video hate ban banned")]);
    assert_eq!(example.lines(Policy::Pareto, 3)[2], "0.00 = 0.00 0.00 0: text [spam] remove => [removed]");
}
