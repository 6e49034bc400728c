//! The calls that could stand in an example: short, of plain values, and in the usual world.

use crate::input::{Catalog, Form, Generator, Node, Scenario, Style, View, witness_source};
use crate::run::Options;
use crate::search::{Budget, Runner, plain_search};
use crate::thinning::thinned;
use jvm::{Encoder, Terms};
use spec::Literal;

const DEFAULT_CALLS: u64 = 3_000;
const CALLS_WITHOUT_INPUT: u64 = 20;
const MOST_OF_CORPUS: usize = 160;
const FRESH: usize = 300;
const MOST_OF_FRESH: usize = 120;
const MOST_TEXTS: usize = 24;

/// Without packages, which a reader does not see.
const LONGEST_SOURCE: usize = 280;
const LONGEST_STATEMENT: usize = 100;
const LONGEST_TEXT: usize = 24;

/// Those that ran new code come first.
pub fn gather(generator: &mut Generator, runner: &mut Runner, options: &Options) -> Result<Vec<Scenario>, jvm::Error> {
    let has_input = !generator.fresh().args.is_empty();
    let calls = if has_input { options.calls.unwrap_or(DEFAULT_CALLS) } else { CALLS_WITHOUT_INPUT };
    let findings = plain_search(generator, runner, Budget { calls, is_flexible: false, until: options.deadline })?;
    let fresh = Vec::from_iter((0..FRESH).map(|_| generator.fresh()));
    let mut pool = Vec::new();
    for (inputs, most) in [(findings.corpus, MOST_OF_CORPUS), (fresh, MOST_OF_FRESH)] {
        pool.extend(thinned(readable(generator.catalog, inputs, &pool), most));
    }
    Ok(pool)
}

/// Those of the inputs that are fit and not `known`, in the usual world.
pub fn readable(catalog: &Catalog, inputs: Vec<Scenario>, known: &[Scenario]) -> Vec<Scenario> {
    let mut fit = Vec::new();
    for Scenario { member, args, .. } in inputs {
        let input = Scenario { member, args, ..Scenario::default() };
        if !fit.contains(&input) && !known.contains(&input) && is_readable(catalog, &input) {
            fit.push(input);
        }
    }
    fit
}

pub fn is_readable(catalog: &Catalog, input: &Scenario) -> bool {
    let is_odd = |node: &Node| match &node.form {
        Form::Literal(Literal::String(text)) => text.len() > LONGEST_TEXT,
        Form::Literal(_) | Form::Call(_) | Form::Array(_) | Form::Class(_) | Form::Lambda(_) | Form::Local(_) => false,
        _ => true,
    };
    if input.has_failing_part() || input.args.iter().any(|arg| arg.any(&is_odd)) {
        return false;
    }
    let source = witness_source(catalog, input, View::RESULT, Style::Plain);
    let is_plain = |statement: &str| length(statement) <= LONGEST_STATEMENT && !statement.starts_with("var ");
    length(&source) <= LONGEST_SOURCE && source.split("; ").all(is_plain)
}

/// Of Java whose classes are imported.
fn length(java: &str) -> usize {
    let names = java.split(|c: char| !c.is_alphanumeric() && !"._".contains(c));
    let package = |name: &str| {
        let before_class = name.split_inclusive('.').take_while(|part| !part.starts_with(char::is_uppercase));
        Some(before_class.map(str::len).sum::<usize>()).filter(|&length| length < name.len())
    };
    java.len() - names.filter_map(package).sum::<usize>()
}

pub fn returned_texts(catalog: &Catalog, runner: &mut Runner, pool: &[Scenario]) -> Result<Vec<Literal>, jvm::Error> {
    let mut returned = Encoder::default();
    returned.local(0);
    let terms = Terms { after: vec![returned], ..Terms::default() };
    let recordings =
        runner.worker.record(catalog.symbols(), &catalog.encode(pool), &terms, runner.step_limit, false)?;
    let values = recordings.into_iter().flatten().filter_map(|it| it.new.after.ok()?.pop()?);
    let mut texts = Vec::from_iter(values.filter_map(|value| Some(value.text()?.to_vec())));
    texts.retain(|text| text.len() <= LONGEST_TEXT);
    texts.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    texts.dedup();
    Ok(thinned(texts, MOST_TEXTS).map(|text| Literal::String(text.into())).collect())
}

/// Calls that take those texts, since what one member prints is often what another one parses.
pub fn with_texts(pool: &[Scenario], texts: &[Literal]) -> Vec<Scenario> {
    let is_text = |node: &Node| matches!(node.form, Form::Literal(Literal::String(_)));
    let takers = pool.iter().filter_map(|input| Some((input, input.args.iter().position(is_text)?)));
    let given = |(text, (input, at)): (&Literal, (&Scenario, usize))| {
        let mut input = input.clone();
        input.args[at].form = Form::Literal(text.clone());
        input
    };
    texts.iter().zip(takers.cycle()).take(2 * MOST_TEXTS).map(given).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn packages_do_not_count_in_a_length() {
        assert_eq!(super::length("org.shop.Till till = org.shop.Till.of(1.5)"), "Till till = Till.of(1.5)".len());
        assert_eq!(super::length("till.addItem(2)"), "till.addItem(2)".len());
    }
}
