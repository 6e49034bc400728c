//! The overview as one HTML page, which has no script and loads nothing.

use super::findings::{FailingTest, Group, heading};
use super::overview::{Overview, ValueRow, percent};
use flows::{Diagnosis, Phase};
use minijinja::value::Serde;
use minijinja::{Environment, Value, context};

impl Overview<'_> {
    pub fn page(&self) -> String {
        let mut environment = Environment::new();
        environment.set_formatter(|out, _, value| {
            let text = value.to_string();
            Ok(out.write_str(&if value.is_safe() { text } else { text::markup(&text) })?)
        });
        environment.add_filter("counted", |count: u64, noun: &str| text::counted(count, noun));
        environment.add_filter("grouped", |count: u64| text::grouped(count));
        environment.add_filter("percent", percent);
        environment.add_filter("decimals", |number: f64| format!("{number:.2}"));
        let phase = |phase: Phase| {
            context! { name => phase.word(), threshold => self.threshold_of(phase), ..Value::from(Serde(&self.phases[&phase])) }
        };
        let values = context! {
            style => include_str!("page.css"),
            today => self.today.to_string(),
            log => self.production.sentences().join(" "),
            phases => Vec::from(Phase::ALL.map(phase)),
            remarks => self.remarks(),
            findings => Value::from_iter(self.findings.chunk_by(|a, b| a.kind == b.kind).map(findings_of_kind)),
            covered => Vec::from(self.distributions.covered()),
            days => Value::from_iter(self.coverage.iter().map(|row| context! { number => row.day.0, ..Value::from(Serde(row)) })),
            distributions => Value::from_iter(self.distributions.titled().map(distribution)),
        };
        environment.render_str(include_str!("page.html"), values).expect("the template fits its values") + "\n"
    }
}

fn findings_of_kind(groups: &[Group]) -> Value {
    let kind = groups[0].kind;
    let test = |test: &FailingTest| {
        let instead = test.instead(kind).map(|(label, flow)| context! { label, flow => flow.to_string() });
        context! { flow => test.flow.to_string(), facts => test.facts(), instead }
    };
    let cause = |group: &Group| {
        let (blame, tests) =
            (group.blame.as_ref().map(ToString::to_string), Value::from_iter(group.tests.iter().map(test)));
        context! { text => group.cause.clone(), blame, tests }
    };
    let (title, meaning) = heading(kind);
    context! {
        title,
        meaning,
        is_grave => kind <= Diagnosis::Disagreement,
        is_regression => kind == Diagnosis::Regression,
        causes => Value::from_iter(groups.iter().map(cause)),
    }
}

fn distribution((title, rows): (&str, &[ValueRow])) -> Value {
    let most = |count: &dyn Fn(&ValueRow) -> usize| rows.iter().map(count).max();
    let by_phase = Phase::ALL.map(|phase| most(&|row| row.phases[&phase]));
    context! { title, rows => Serde(rows), most => Value::from_iter([most(&|row| row.logged)].into_iter().chain(by_phase)) }
}
