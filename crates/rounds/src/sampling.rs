//! Chooses the tests that a round explores.

use crate::context::Context;
use crate::error::Error;
use crate::snapshot::Snapshot;
use flows::{Day, Flow, Phase, Pick, Policy, Production, Sampler, Scores, Test, Weights};
use serde::Serialize;
use std::num::NonZeroU16;
use std::ops::RangeInclusive;
use text::counted;

pub struct Sampling {
    pub tests: usize,
    pub policy: Policy,
    /// The last day of the log to sample, and how many days up to it.
    pub day: Option<Day>,
    pub days: Option<NonZeroU16>,
    pub weights: Weights,
    pub seed: u64,
    pub counterfactuals: usize,
    /// The share of a decision's cases that must agree before its actions are predicted.
    pub agreement: f64,
}

#[derive(Serialize)]
pub struct Sample {
    format: u32,
    policy: Policy,
    first_day: Day,
    last_day: Day,
    pub(crate) tests: Vec<Entry>,
}

/// A prediction has no scores.
#[derive(Serialize)]
pub struct Entry {
    #[serde(flatten, with = "crate::flow_json")]
    pub flow: Flow,
    score: Option<f64>,
    scores: Option<Scores>,
    cases: u64,
    prediction: bool,
}

impl Sampling {
    /// What a round would explore, if the template could express every flow.
    pub fn preview(&self, context: &Context) -> Result<Sample, Error> {
        let snapshot = Snapshot::read(context, &mut context.ledger()?)?;
        snapshot.warn_of_misspelt_tags(context);
        let sample = self.sample(&snapshot, |_| true)?;
        if let Some(template) = context.template_if_any() {
            let left_out = sample.tests.iter().filter(|it| template.expresses(&it.flow).is_err()).count();
            if left_out > 0 {
                let remedy = "`mantic flows status` says what it lacks";
                context.warn(&format!(
                    "a round would pass over {left_out} of these, which the template cannot express. {remedy}"
                ));
            }
        }
        Ok(sample)
    }

    pub(crate) fn sample(&self, snapshot: &Snapshot, can_run: impl Fn(&Flow) -> bool) -> Result<Sample, Error> {
        let Snapshot { production, tests, facets, thresholds, today, .. } = snapshot;
        let (policy, weights, log_days) = (self.policy, self.weights, self.log_days(production)?);
        // With one seed for all rounds, a tie would go the same way for ever.
        let runs: u64 = tests.values().map(|test| test.total().runs()).sum();
        let seed = self.seed.wrapping_add(runs << 32);
        let sampler = Sampler { production, tests, facets, thresholds, today: *today, log_days, policy, weights, seed };
        let entry = |flow: Flow, scores: Option<Scores>| Entry {
            score: scores.map(|scores| scores.combined(weights)),
            scores,
            cases: production.cases(&flow),
            prediction: scores.is_none(),
            flow,
        };
        let picks = sampler.sample(self.tests, &can_run).into_iter();
        let picks = picks.map(|Pick { flow, scores }| entry(flow.clone(), Some(scores)));
        let predictions = self.counterfactuals(snapshot, &can_run).into_iter().map(|flow| entry(flow, None));
        let (first_day, last_day) = sampler.log_days.clone().into_inner();
        Ok(Sample { format: 1, policy, first_day, last_day, tests: picks.chain(predictions).collect() })
    }

    fn counterfactuals(&self, snapshot: &Snapshot, can_run: impl Fn(&Flow) -> bool) -> Vec<Flow> {
        if self.counterfactuals == 0 {
            return Vec::new();
        }
        let is_open =
            |test: &Test| test.phase(&snapshot.thresholds) == Phase::Exploration && !test.total().is_hopeless();
        let decision = &snapshot.facets.roles.decision;
        let all = flows::counterfactuals(&snapshot.production, decision, self.agreement, can_run);
        all.filter(|flow| snapshot.tests.get(flow).is_none_or(is_open)).take(self.counterfactuals).collect()
    }

    fn log_days(&self, production: &Production) -> Result<RangeInclusive<Day>, Error> {
        let logged = production.days();
        let (Some(&first), Some(&last)) = (logged.first(), logged.last()) else {
            return Err(Error::Usage("the ledger holds no log yet. Add one with `mantic flows ingest LOG`".into()));
        };
        let end = self.day.unwrap_or(last);
        let start = match self.days {
            Some(days) => first.max(Day(end.0 - i32::from(days.get()) + 1)).min(end),
            None if self.day.is_some() || self.policy == Policy::Paper => end,
            None => first,
        };
        if logged.range(start..=end).next().is_none() {
            let nearest = logged.iter().min_by_key(|day| day.0.abs_diff(end.0)).unwrap_or(&last);
            let remedy = format!("It goes from {first} to {last}, and its nearest day is {nearest}");
            return Err(Error::Usage(format!("the log has nothing for {end}. {remedy}")));
        }
        Ok(start..=end)
    }
}

impl Sample {
    pub fn text(&self) -> String {
        let line = |Entry { flow, score, scores, cases, .. }: &Entry| match score.zip(*scores) {
            Some((score, Scores { violation, cluster, anomaly })) => {
                format!("{score:5.2}  {violation:.2}  {cluster:.2}  {anomaly:2}  {cases:10}  {flow}\n")
            }
            None => format!("{:>33}  {flow}\n", "prediction"),
        };
        let lines: String = self.tests.iter().map(line).collect();
        let (first, last) = (self.first_day, self.last_day);
        let days = if first == last { first.to_string() } else { format!("{first} to {last}") };
        let predicted = self.tests.iter().filter(|it| it.prediction).count();
        let predictions =
            if predicted == 0 { String::new() } else { format!(", and {}", counted(predicted, "prediction")) };
        let (tests, policy) = (counted(self.tests.len() - predicted, "test"), self.policy.word());
        format!(
            "score    φ1    φ2  φ3   all cases  test\n{lines}\n\
             {tests} from the log of {days}, by the policy `{policy}`{predictions}\n"
        )
    }
}
