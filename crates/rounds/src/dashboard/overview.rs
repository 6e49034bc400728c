//! The figures that `status` and `report` show.

use super::advice::next_step;
use super::findings::{self, Group};
use crate::context::Context;
use crate::error::Error;
use crate::snapshot::Snapshot;
use flows::{Day, Flow, Kind, Phase, Share, Tally, Test, Threshold, Thresholds, coverage_by_day};
use ledger::Ledger;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use text::{counted, grouped};

/// Stands for an empty set of tags or actions.
const NONE: &str = "(none)";

#[derive(Serialize)]
pub struct Overview<'a> {
    format: u32,
    pub production: Log,
    pub thresholds: Thresholds,
    /// Logged flows that have neither passed nor failed, and are in no phase.
    pub not_run: usize,
    pub phases: BTreeMap<Phase, PhaseRow>,
    pub ready: usize,
    pub predictions: usize,
    /// Runs that found the service down.
    unavailable: u64,
    pub coverage: Vec<DayRow>,
    pub distributions: Distributions,
    pub findings: Vec<Group<'a>>,
    #[serde(skip)]
    pub today: Day,
    #[serde(skip)]
    pub next_step: Option<String>,
}

#[derive(Serialize)]
pub struct Log {
    cases: u64,
    flows: usize,
    days: usize,
    first_day: Option<Day>,
    last_day: Option<Day>,
    tests_for_80_percent: usize,
    tests_for_95_percent: usize,
}

#[derive(Serialize)]
pub struct PhaseRow {
    pub tests: usize,
    #[serde(flatten)]
    pub runs: Tally,
    /// The mean of its tests' rates.
    pub pass_rate: Option<f64>,
}

#[derive(Serialize)]
pub struct DayRow {
    pub day: Day,
    #[serde(flatten)]
    pub runs: Tally,
    pub mu: f64,
    pub nu: f64,
    pub violations: Share,
    pub pairs: Share,
    pub cases: Share,
}

/// The commonest value first.
#[derive(Serialize)]
pub struct Distributions {
    content: Vec<ValueRow>,
    violation: Vec<ValueRow>,
    decision: Vec<ValueRow>,
    action: Vec<ValueRow>,
    event: Vec<ValueRow>,
    /// Recorded requests have outcomes and routes, where a review has violation and content types.
    #[serde(skip)]
    pub is_traffic: bool,
}

/// How many flows have a value.
#[derive(Serialize)]
pub struct ValueRow {
    pub value: String,
    pub logged: usize,
    #[serde(flatten)]
    pub phases: BTreeMap<Phase, usize>,
}

impl<'a> Overview<'a> {
    /// With the findings of all tests.
    pub fn whole(context: &Context, ledger: &mut Ledger, snapshot: &'a Snapshot) -> Result<Overview<'a>, Error> {
        snapshot.warn_of_misspelt_tags(context);
        let findings = findings::gather(ledger, snapshot, context.template_if_any().as_ref(), |_| true)?;
        Ok(Overview::of(snapshot, findings))
    }

    pub(crate) fn of(snapshot: &Snapshot, findings: Vec<Group<'a>>) -> Overview<'a> {
        let Snapshot { production, tests, facets, thresholds, .. } = snapshot;
        let is_begun = |test: &Test| test.is_deployed || test.total().runs() > 0;
        let begun = || snapshot.current_tests().filter(|(_, test)| is_begun(test));
        let phased: Vec<(&Flow, Phase)> = begun().map(|(flow, test)| (flow, test.phase(thresholds))).collect();
        let phase_row =
            |phase| PhaseRow::of(begun().map(|it| it.1).filter(|it| it.phase(thresholds) == phase).collect());
        let day_row = |(day, flows::Coverage { violations, pairs, cases })| {
            let runs = tests.values().map(|test| test.on(day)).sum();
            DayRow { day, runs, mu: violations.ratio(), nu: pairs.ratio(), violations, pairs, cases }
        };
        let spread = |values: &dyn Fn(&Flow) -> Vec<String>| distribution(snapshot, &phased, values);
        Overview {
            format: 1,
            production: Log::of(snapshot),
            thresholds: *thresholds,
            not_run: production.flows().filter(|(flow, _)| !tests.get(flow).is_some_and(is_begun)).count(),
            phases: Phase::ALL.into_iter().map(|phase| (phase, phase_row(phase))).collect(),
            ready: tests.values().filter(|test| test.is_ready(thresholds)).count(),
            predictions: begun().filter(|(flow, _)| snapshot.is_prediction(flow)).count(),
            unavailable: tests.values().map(|test| test.total().unavailable).sum(),
            coverage: coverage_by_day(production, tests, facets).into_iter().map(day_row).collect(),
            distributions: Distributions {
                is_traffic: production.flows().all(|(flow, _)| flow.steps[0].status().is_some())
                    && production.flows().next().is_some(),
                content: spread(&|flow| joined(facets.pair(flow).content)),
                violation: spread(&|flow| joined(facets.pair(flow).violation)),
                decision: spread(&|flow| each(facets.decisions(flow))),
                action: spread(&|flow| each(flow.steps.iter().flat_map(|it| &it.actions).map(|it| &**it).collect())),
                event: spread(&|flow| each(flow.steps.iter().filter_map(|it| it.event.as_deref()).collect())),
            },
            today: snapshot.today,
            next_step: next_step(snapshot, &findings),
            findings,
        }
    }

    /// What a test has done to be in the phase.
    pub fn threshold_of(&self, phase: Phase) -> String {
        let words = |bar: Threshold, when| {
            format!("over {} {when}, over {} passed", counted(bar.runs, "run"), percent(bar.pass_rate))
        };
        match phase {
            Phase::Exploration => "run at least once".to_owned(),
            Phase::Staging => words(self.thresholds.staging, "in a day"),
            Phase::Deployment => words(self.thresholds.deployment, "in all") + ", written out",
        }
    }

    pub fn remarks(&self) -> String {
        let unavailable = self.unavailable;
        let remarks = [
            Some(format!("{} not run yet", counted(self.not_run, "logged flow"))),
            Some(format!("{} ready to deploy", counted(self.ready, "test"))),
            (self.predictions > 0).then(|| format!("{} among the tests", counted(self.predictions, "prediction"))),
            (unavailable > 0).then(|| format!("{} not counted, as the service was down", counted(unavailable, "run"))),
        ];
        remarks.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }
}

impl Log {
    fn of(Snapshot { production, .. }: &Snapshot) -> Log {
        let days = production.days();
        Log {
            cases: production.counted().fold(0, |sum, (.., count)| sum.saturating_add(count)),
            flows: production.flows().count(),
            days: days.len(),
            first_day: days.first().copied(),
            last_day: days.last().copied(),
            tests_for_80_percent: production.flows_to_cover(80),
            tests_for_95_percent: production.flows_to_cover(95),
        }
    }

    pub fn sentences(&self) -> Vec<String> {
        let Some((first, last)) = self.first_day.zip(self.last_day) else { return vec!["No log yet.".to_owned()] };
        let days = if first == last {
            first.to_string()
        } else {
            format!("{} from {first} to {last}", counted(self.days, "day"))
        };
        let (most, nearly_all) = (counted(self.tests_for_80_percent, "test"), grouped(self.tests_for_95_percent));
        vec![
            format!(
                "The log has {} of {}, on {days}.",
                counted(self.cases, "case"),
                counted(self.flows, "distinct flow")
            ),
            format!("It takes {most} to cover 80% of the cases, and {nearly_all} to cover 95%."),
        ]
    }
}

impl PhaseRow {
    fn of(tests: Vec<&Test>) -> PhaseRow {
        let rates: Vec<f64> = tests.iter().filter_map(|test| test.total().pass_rate()).collect();
        PhaseRow {
            tests: tests.len(),
            runs: tests.iter().map(|test| test.total()).sum(),
            pass_rate: (!rates.is_empty()).then(|| rates.iter().sum::<f64>() / rates.len() as f64),
        }
    }
}

impl Distributions {
    /// What μ and ν are shares of.
    pub fn covered(&self) -> [&'static str; 2] {
        if self.is_traffic { ["outcomes of routes", "ways to them"] } else { ["violation types", "pairs with content"] }
    }

    /// The distributions that are not empty, with their titles.
    pub fn titled(&self) -> impl Iterator<Item = (&'static str, &[ValueRow])> {
        let all: [(_, &[ValueRow]); 5] = [
            ("Content type", &self.content),
            ("Violation type", &self.violation),
            ("Decision", &self.decision),
            ("Action", &self.action),
            ("Event", &self.event),
        ];
        let of_traffic: [(_, &[ValueRow]); 2] = [("Route", &self.event), ("Outcome", &self.violation)];
        if self.is_traffic { of_traffic.to_vec() } else { all.to_vec() }
            .into_iter()
            .filter(|(_, rows)| !rows.is_empty())
    }
}

/// Empty if no flow has a value.
fn distribution(
    snapshot: &Snapshot,
    phased: &[(&Flow, Phase)],
    values: &dyn Fn(&Flow) -> Vec<String>,
) -> Vec<ValueRow> {
    let logged = snapshot.production.flows().map(|(flow, _)| (flow, None));
    let mut rows: BTreeMap<String, ValueRow> = BTreeMap::new();
    let mut has_values = false;
    for (flow, phase) in logged.chain(phased.iter().map(|&(flow, phase)| (flow, Some(phase)))) {
        let values = values(flow);
        has_values |= !values.is_empty();
        for value in if values.is_empty() { vec![NONE.to_owned()] } else { values } {
            let empty = || ValueRow { value: value.clone(), logged: 0, phases: Phase::ALL.map(|it| (it, 0)).into() };
            let row = rows.entry(value.clone()).or_insert_with(empty);
            *phase.map_or(&mut row.logged, |phase| row.phases.entry(phase).or_default()) += 1;
        }
    }
    let mut rows: Vec<ValueRow> = rows.into_values().filter(|_| has_values).collect();
    rows.sort_by_key(|row| Reverse(row.logged));
    rows
}

/// The whole set as one value.
fn joined(kind: Kind) -> Vec<String> {
    if kind.is_empty() { Vec::new() } else { vec![each(kind).join(" + ")] }
}

fn each(kind: Kind) -> Vec<String> {
    kind.into_iter().map(|value| if value.is_empty() { NONE } else { value }.to_owned()).collect()
}

pub fn fraction(share: Share) -> String {
    format!("{} of {}", grouped(share.covered), grouped(share.of))
}

/// With up to two decimals, and never 100% for less than all.
pub fn percent(share: f64) -> String {
    let hundredths = (share * 10_000.0).round().min(if share < 1.0 { 9_999.0 } else { 10_000.0 });
    format!("{}%", hundredths / 100.0)
}
