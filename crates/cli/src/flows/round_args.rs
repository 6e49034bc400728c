//! What the command line and `mantic.toml` can both say about a round.

use crate::args::{parse_time, time_limit};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use flows::{Day, Policy, Weights};
use rounds::{Pace, Sampling};
use serde::{Deserialize, Deserializer, de};
use std::num::NonZeroU16;
use std::time::Duration;

const WHICH: &str = "Which tests";
const HOW: &str = "How to run them";

/// `[flows.sample]`
#[derive(Args, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct SamplingArgs {
    /// How many tests to explore [default: 100]
    #[arg(short = 'n', long, value_name = "N", help_heading = WHICH)]
    tests: Option<usize>,

    /// How to choose them [default: coverage]
    #[arg(long, value_parser = policy_parser(), help_heading = WHICH)]
    policy: Option<Policy>,

    /// Only flows that were logged on this day [default: any day; for the paper's policy, the last]
    #[arg(long, value_name = "DAY", help_heading = WHICH)]
    #[serde(skip)]
    day: Option<Day>,

    /// Only flows of this many days, up to --day or the end of the log
    #[arg(long, value_name = "N", value_parser = at_least_one, help_heading = WHICH)]
    days: Option<NonZeroU16>,

    /// Of the scores for a rare violation type, a rare cluster and an anomaly [default: 1,1,1]
    #[arg(long, value_name = "A,B,C", value_parser = parse_weights, help_heading = WHICH)]
    weights: Option<Weights>,

    /// Breaks ties: the same seed and ledger give the same sample [default: 1]
    #[arg(long, value_name = "N", help_heading = WHICH)]
    seed: Option<u64>,

    /// Add up to N tests of values that the log never shows together, with predicted actions [default: 0]
    #[arg(long, value_name = "N", help_heading = WHICH)]
    counterfactuals: Option<usize>,

    /// The share of a decision's cases that must agree before its actions are predicted [default: 1]
    #[arg(long, value_name = "SHARE", value_parser = parse_agreement, help_heading = WHICH)]
    #[serde(deserialize_with = "agreement")]
    agreement: Option<f64>,
}

/// `[flows.run]`
#[derive(Args, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct PaceArgs {
    /// Runs of each test; no more are started once it has failed its first three [default: 1]
    #[arg(long, value_name = "N", value_parser = at_least_one, help_heading = HOW)]
    repeat: Option<NonZeroU16>,

    /// Runs that this runner makes at once [default: 4]
    #[arg(long, value_name = "N", value_parser = at_least_one, help_heading = HOW)]
    jobs: Option<NonZeroU16>,

    /// The most runs that this runner starts in a second, such as 0.5 [default: 10]
    #[arg(long, value_name = "N", value_parser = parse_rate, help_heading = HOW)]
    #[serde(deserialize_with = "rate")]
    rate: Option<f64>,

    /// How long after this runner's death others take its runs over [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = parse_time, help_heading = HOW)]
    #[serde(deserialize_with = "time_limit")]
    lease: Option<Duration>,
}

impl SamplingArgs {
    /// The command line over `mantic.toml`, over the defaults.
    pub fn over(self, stored: &SamplingArgs) -> Sampling {
        Sampling {
            tests: self.tests.or(stored.tests).unwrap_or(100),
            policy: self.policy.or(stored.policy).unwrap_or_default(),
            day: self.day,
            days: self.days.or(stored.days.filter(|_| self.day.is_none())),
            weights: self.weights.or(stored.weights).unwrap_or_default(),
            seed: self.seed.or(stored.seed).unwrap_or(1),
            counterfactuals: self.counterfactuals.or(stored.counterfactuals).unwrap_or(0),
            agreement: self.agreement.or(stored.agreement).unwrap_or(1.0),
        }
    }
}

impl PaceArgs {
    pub fn over(self, stored: &PaceArgs) -> Pace {
        self.with_defaults(stored, 1, 10.0)
    }

    /// The command line over `mantic.toml`, over these defaults.
    pub fn with_defaults(self, stored: &PaceArgs, repeat: u16, rate: f64) -> Pace {
        Pace {
            repeat: self.repeat.or(stored.repeat).map_or(repeat, NonZeroU16::get).into(),
            jobs: self.jobs.or(stored.jobs).map_or(4, NonZeroU16::get).into(),
            gap: Duration::from_secs_f64(1.0 / self.rate.or(stored.rate).unwrap_or(rate)),
            lease: self.lease.or(stored.lease).unwrap_or(Duration::from_secs(30)),
        }
    }
}

fn at_least_one(text: &str) -> Result<NonZeroU16, &'static str> {
    text.parse().map_err(|_| "give a whole number from 1 to 65535")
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

fn parse_rate(text: &str) -> Result<f64, &'static str> {
    check_rate(text.parse().unwrap_or(f64::NAN))
}

fn rate<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    check_rate(f64::deserialize(deserializer)?).map(Some).map_err(de::Error::custom)
}

fn check_rate(rate: f64) -> Result<f64, &'static str> {
    if rate >= 0.0001 { Ok(rate) } else { Err("give the runs a second as a number, at least 0.0001") }
}
