//! The options that `sample` and `run` share, and the tests that they choose.

use super::at_least_one;
use super::snapshot::Snapshot;
use crate::failure::Failure;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use flows::{Day, Flow, Phase, Pick, Policy, Production, Sampler, Test, Weights};
use serde::{Deserialize, Deserializer, de};
use std::num::NonZeroU16;
use std::ops::RangeInclusive;

const HEADING: &str = "Which tests";
const DEFAULT_TESTS: usize = 100;

/// What both the command line and `[flows.sample]` can say.
#[derive(Args, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Sampling {
    /// How many tests to explore [default: 100]
    #[arg(short = 'n', long, value_name = "N", help_heading = HEADING)]
    tests: Option<usize>,

    /// How to choose them [default: coverage]
    #[arg(long, value_parser = policy_parser(), help_heading = HEADING)]
    policy: Option<Policy>,

    /// Only flows that were logged on this day [default: any day; for the paper's policy, the last]
    #[arg(long, value_name = "DAY", help_heading = HEADING)]
    #[serde(skip)]
    day: Option<Day>,

    /// Only flows of this many days, up to --day or the end of the log
    #[arg(long, value_name = "N", value_parser = at_least_one, help_heading = HEADING)]
    days: Option<NonZeroU16>,

    /// Of the scores for a rare violation type, a rare cluster and an anomaly [default: 1,1,1]
    #[arg(long, value_name = "A,B,C", value_parser = parse_weights, help_heading = HEADING)]
    weights: Option<Weights>,

    /// Breaks ties: the same seed and ledger give the same sample [default: 1]
    #[arg(long, value_name = "N", help_heading = HEADING)]
    seed: Option<u64>,

    /// Add up to N tests of values that the log never shows together, with predicted actions [default: 0]
    #[arg(long, value_name = "N", help_heading = HEADING)]
    counterfactuals: Option<usize>,

    /// The share of a decision's cases that must agree before its actions are predicted [default: 1]
    #[arg(long, value_name = "SHARE", value_parser = parse_agreement, help_heading = HEADING)]
    #[serde(deserialize_with = "agreement")]
    agreement: Option<f64>,
}

pub struct Sample<'a> {
    pub policy: Policy,
    pub weights: Weights,
    pub log_days: RangeInclusive<Day>,
    pub picks: Vec<Pick<'a>>,
    pub counterfactuals: Vec<Flow>,
}

impl Sampling {
    /// The command line over `mantic.toml`.
    pub fn over(self, stored: &Sampling) -> Sampling {
        Sampling {
            tests: self.tests.or(stored.tests),
            policy: self.policy.or(stored.policy),
            day: self.day,
            days: self.days.or(stored.days.filter(|_| self.day.is_none())),
            weights: self.weights.or(stored.weights),
            seed: self.seed.or(stored.seed),
            counterfactuals: self.counterfactuals.or(stored.counterfactuals),
            agreement: self.agreement.or(stored.agreement),
        }
    }

    pub fn sample<'a>(&self, snapshot: &'a Snapshot, can_run: impl Fn(&Flow) -> bool) -> Result<Sample<'a>, Failure> {
        let Snapshot { production, tests, facets, thresholds, today, .. } = snapshot;
        let (policy, weights) = (self.policy.unwrap_or_default(), self.weights.unwrap_or_default());
        let log_days = self.log_days(production, policy)?;
        // With one seed for all rounds, a tie would go the same way for ever.
        let runs: u64 = tests.values().map(|test| test.total().runs()).sum();
        let seed = self.seed.unwrap_or(1).wrapping_add(runs << 32);
        let sampler = Sampler { production, tests, facets, thresholds, today: *today, log_days, policy, weights, seed };
        let picks = sampler.sample(self.tests.unwrap_or(DEFAULT_TESTS), &can_run);
        let counterfactuals = self.counterfactuals(snapshot, &can_run);
        Ok(Sample { policy, weights, log_days: sampler.log_days, picks, counterfactuals })
    }

    fn counterfactuals(&self, snapshot: &Snapshot, can_run: impl Fn(&Flow) -> bool) -> Vec<Flow> {
        let Some(wanted) = self.counterfactuals.filter(|&wanted| wanted > 0) else { return Vec::new() };
        let is_open =
            |test: &Test| test.phase(&snapshot.thresholds) == Phase::Exploration && !test.total().is_hopeless();
        let (decision, agreement) = (&snapshot.facets.roles.decision, self.agreement.unwrap_or(1.0));
        let all = flows::counterfactuals(&snapshot.production, decision, agreement, can_run);
        all.filter(|flow| snapshot.tests.get(flow).is_none_or(is_open)).take(wanted).collect()
    }

    fn log_days(&self, production: &Production, policy: Policy) -> Result<RangeInclusive<Day>, Failure> {
        let logged = production.days();
        let (Some(&first), Some(&last)) = (logged.first(), logged.last()) else {
            return Err(Failure::Usage("the ledger holds no log yet. Add one with `mantic flows ingest LOG`".into()));
        };
        let end = self.day.unwrap_or(last);
        let start = match self.days {
            Some(days) => first.max(Day(end.0 - i32::from(days.get()) + 1)).min(end),
            None if self.day.is_some() || policy == Policy::Paper => end,
            None => first,
        };
        if logged.range(start..=end).next().is_none() {
            let nearest = logged.iter().min_by_key(|day| day.0.abs_diff(end.0)).unwrap_or(&last);
            let remedy = format!("It goes from {first} to {last}, and its nearest day is {nearest}");
            return Err(Failure::Usage(format!("the log has nothing for {end}. {remedy}")));
        }
        Ok(start..=end)
    }
}

fn policy_parser() -> impl TypedValueParser<Value = Policy> {
    let named = |word: String| Policy::ALL.into_iter().find(|policy| policy.word() == word).expect("clap checked it");
    PossibleValuesParser::new(Policy::ALL.map(Policy::word)).map(named)
}

fn parse_weights(text: &str) -> Result<Weights, &'static str> {
    text.split(',').map(|weight| weight.trim().parse().unwrap_or(f64::NAN)).collect::<Vec<_>>().try_into()
}

fn parse_agreement(text: &str) -> Result<f64, &'static str> {
    check_agreement(text.parse().unwrap_or(f64::NAN))
}

fn agreement<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    check_agreement(f64::deserialize(deserializer)?).map(Some).map_err(de::Error::custom)
}

fn check_agreement(share: f64) -> Result<f64, &'static str> {
    if share > 0.5 && share <= 1.0 { Ok(share) } else { Err("give a share above 0.5 and at most 1, such as 0.98") }
}
