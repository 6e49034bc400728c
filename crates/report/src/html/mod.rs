//! The report as one page that needs nothing else.

use crate::outline::{Entry, Example, Formula, Label, Outline, Weight};
use crate::style::escaped;
use minijinja::{Environment, Value, context};
use model::{Hunk, Report};

pub fn html(report: &Report) -> String {
    let outline = Outline::of(report);
    let mut environment = Environment::new();
    environment.set_formatter(|out, _, value| {
        let text = value.to_string();
        Ok(out.write_str(&if value.is_safe() { text } else { text::markup(&text) })?)
    });
    let labels = outline.entries.chunk_by(|a, b| a.label == b.label);
    let values = context! {
        headline => outline.headline(),
        command => outline.command.clone(),
        effort => outline.subtitle(),
        notes => outline.notes.clone(),
        labels => Value::from_iter(labels.map(|alike| context! { count => alike.len(), ..label(&alike[0].label) })),
        entries => Value::from_iter(outline.entries.iter().map(entry)),
        style => include_str!("page.css"),
        script => include_str!("filter.js"),
    };
    environment.render_str(include_str!("page.html"), values).expect("the template fits its values") + "\n"
}

fn label(&Label { weight, word, meaning }: &Label) -> Value {
    let tone = match weight {
        Weight::Failure | Weight::Finding => "bad",
        Weight::Doubt => "doubt",
        Weight::Fact => "fact",
        Weight::Fine => "fine",
    };
    context! { tone, word, meaning }
}

fn entry(entry: &Entry) -> Value {
    let formula = |it: &Formula| context! { sign => it.sign, text => it.text.clone(), remark => it.remark.clone() };
    let example = |it: &Example| context! { summary => it.summary.clone(), java => it.java.clone(), outcome => it.outcome.clone() };
    context! {
        label => label(&entry.label),
        name => format!("{}.{}", entry.class, entry.name),
        title => entry.title(),
        place => entry.place().unwrap_or_else(|| entry.class.clone()),
        remark => entry.remark.clone(),
        is_folded => entry.is_folded,
        formulas => Value::from_iter(entry.formulas.iter().map(formula)),
        examples => Value::from_iter(entry.examples.iter().map(example)),
        edits => Value::from_iter(entry.edits.iter().map(edit)),
    }
}

/// Its lines are numbered, and lose the indentation that they share.
fn edit(edit: &Hunk) -> Value {
    let split = |line: &String| {
        let mut chars = line.chars();
        (chars.next().filter(|sign| matches!(sign, '-' | '+')).unwrap_or(' '), chars.as_str().replace('\t', "    "))
    };
    let lines: Vec<_> = edit.lines.iter().map(split).collect();
    let indents = lines.iter().filter_map(|(_, code)| code.find(|c| c != ' '));
    let indent = indents.min().unwrap_or_default();
    let (mut old, mut new) = (u64::from(edit.old_line), u64::from(edit.new_line));
    let lines = lines.into_iter().map(|(sign, code)| {
        let number = format!("{:>4}", if sign == '-' { old } else { new });
        old += u64::from(sign != '+');
        new += u64::from(sign != '-');
        context! { number, sign, code => escaped(code.get(indent..).unwrap_or_default()) }
    });
    context! { file => escaped(edit.file.rsplit('/').next().unwrap_or_default()), lines => Value::from_iter(lines) }
}
