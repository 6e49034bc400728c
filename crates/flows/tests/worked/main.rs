//! Examples that are small enough to work out by hand.

mod counterfactuals;
mod findings;
mod phases;
mod sampling;

use mantic_flows::{Day, Flow, Production, Tally, Test, Tests};

/// The day of the runs, long after those of the logs.
const TODAY: Day = Day(1000);

/// From `content tags decision actions`, with `+` between the members of a set and `-` for none.
fn flow(text: &str) -> Flow {
    let step = |text: &str| {
        let [content, tags, decision, actions] = text.split_whitespace().collect::<Vec<_>>()[..] else { panic!() };
        let [tags, actions] = [tags, actions].map(|set| set.split('+').filter(|&it| it != "-").collect::<Vec<_>>());
        Flow::review(content, &tags, decision, &actions).steps
    };
    Flow { steps: text.split(';').flat_map(step).collect() }
}

/// Rows of day, flow and count.
fn log(rows: &[(i32, &str, u64)]) -> Production {
    production(rows.iter().map(|&(day, text, count)| (Day(day), flow(text), count)))
}

fn production(rows: impl Iterator<Item = (Day, Flow, u64)>) -> Production {
    let mut production = Production::default();
    rows.for_each(|(day, flow, count)| production.add(flow, [(day, count)]));
    production
}

/// The passes and failures of each day, up to today.
fn test(days: &[(u64, u64)]) -> Test {
    let tallies = days.iter().rev().map(|&(passed, failed)| Tally { passed, failed, ..Tally::default() });
    Test { runs: (0..).map(|ago| Day(TODAY.0 - ago)).zip(tallies).collect(), ..Test::default() }
}

/// Each flow with today's passes.
fn passed_today(rows: &[(&str, u64)]) -> Tests {
    rows.iter().map(|&(text, passed)| (flow(text), test(&[(passed, 0)]))).collect()
}
