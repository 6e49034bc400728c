//! A JUnit test for each chosen call and for each accepted example.

use crate::call::{self, Sampled};
use crate::literals::Shape;
use crate::test_class::{Declares, Statement, Test, TestClass, class_for};
use crate::{Omission, naming};
use model::{Example, Expects, Oracle, Step};
use oracles::Topic;

pub fn examples(all: &[Sampled]) -> (Vec<TestClass>, Vec<Omission>) {
    let (mut classes, mut omissions) = (Vec::new(), Vec::new());
    for Sampled { topic, samples, .. } in all {
        let oracles = topic.oracles();
        for sample in samples {
            let own = Vec::from_iter(sample.oracles.iter().map(|&at| &oracles[at]));
            if let Some(script) = sample.script.as_ref().filter(|_| !own.is_empty()) {
                add(&mut classes, *topic, script, &own);
            }
        }
        for (at, oracle) in oracles.iter().enumerate() {
            match oracle.example() {
                Some(example) => add(&mut classes, *topic, &example, &[oracle]),
                None if samples.iter().any(|it| it.script.is_some() && it.oracles.contains(&at)) => {}
                None => {
                    let reason = "no call reached it with values that a test can spell";
                    omissions.push(Omission::of_oracle(*topic, oracle, reason));
                }
            }
        }
    }
    (classes, omissions)
}

fn add(classes: &mut Vec<TestClass>, topic: Topic, example: &Example, oracles: &[&Oracle]) {
    let class = class_for(classes, topic.class(), "OraclesTest");
    let subjects = oracles.iter().map(|oracle| topic.with_oracle(oracle));
    let body = Vec::from_iter(example.steps.iter().map(|step| Statement::Plain(statement(step))));
    if let Some(same) = class.tests.iter_mut().find(|it| is_part(&body, &it.body) || is_part(&it.body, &body)) {
        if body.len() > same.body.len() {
            same.body = body;
        }
        return same.subjects.extend(subjects);
    }
    let name = class.free_name(&naming::of_test(&call::stem(topic), example, oracles));
    class.tests.push(Test { name, subjects: subjects.collect(), body, declares: Declares::Nothing, ..Test::default() });
}

/// Whether the `whole` test makes the same calls, and asserts all that the `part` does.
fn is_part(part: &[Statement], whole: &[Statement]) -> bool {
    let is_call = |it: &&Statement| !matches!(it, Statement::Plain(text) if text.starts_with("assert"));
    let calls = whole.iter().take_while(is_call).count();
    let is_reordered = calls > 0 && part.len() == whole.len() && part[..calls] == whole[..calls];
    whole.starts_with(part) || is_reordered && part.iter().all(|it| whole.contains(it))
}

/// JUnit 4 and 5 both have these forms.
fn statement(Step { java, expects }: &Step) -> String {
    let is_block = java.ends_with('}') && ["for ", "try ", "class "].iter().any(|word| java.starts_with(word));
    match expects {
        Expects::Nothing if is_block => java.clone(),
        Expects::Nothing => format!("{java};"),
        Expects::Throw(class) => format!("assertThrows({class}.class, () -> {java});"),
        Expects::Value(value) => match Shape::of(value) {
            Shape::Truth(true) => format!("assertTrue({java});"),
            Shape::Truth(false) => format!("assertFalse({java});"),
            Shape::Null => format!("assertNull({java});"),
            Shape::Fraction(tolerance) => format!("assertEquals({value}, {java}, {tolerance});"),
            Shape::Array { of_fractions: true } => format!("assertArrayEquals({value}, {java}, 1e-9f);"),
            Shape::Array { of_fractions: false } => format!("assertArrayEquals({value}, {java});"),
            Shape::Whole | Shape::Other => format!("assertEquals({value}, {java});"),
        },
    }
}
