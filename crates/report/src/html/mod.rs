//! The report as one page that needs nothing else.

use crate::outline::{Entry, Example, Formula, Label, Outline, Weight};
use crate::style::escaped;
use model::{Hunk, Report};
use text::markup;

pub fn html(report: &Report) -> String {
    let outline = Outline::of(report);
    let mut labels: Vec<_> = outline.entries.iter().map(|entry| entry.label).collect();
    labels.dedup();
    // What is fine only stands in the way, unless there is nothing else.
    let hides_fine = labels.first().is_some_and(|label| label.weight != Weight::Fine);
    let switch = |label: &Label| {
        let count = outline.entries.iter().filter(|entry| entry.label == *label).count();
        let checked = if label.weight == Weight::Fine && hides_fine { "" } else { " checked" };
        let Label { word, meaning, .. } = label;
        let input = format!("<input type=\"checkbox\" value=\"{word}\"{checked}>");
        format!("<label class=\"{}\" title=\"{meaning}\">{input} {count} {word}</label>\n", tone(label))
    };
    format!(
        include_str!("page.html"),
        headline = outline.headline(),
        command = markup(&outline.command),
        effort = outline.subtitle(),
        notes = outline.notes.iter().map(|note| format!("<li>{}</li>\n", markup(note))).collect::<String>(),
        switches = labels.iter().map(switch).collect::<String>(),
        entries = outline.entries.iter().map(entry).collect::<String>(),
        style = include_str!("page.css"),
        script = include_str!("filter.js"),
    )
}

fn tone(label: &Label) -> &'static str {
    match label.weight {
        Weight::Failure | Weight::Finding => "bad",
        Weight::Doubt => "doubt",
        Weight::Fact => "fact",
        Weight::Fine => "fine",
    }
}

fn entry(entry: &Entry) -> String {
    let Label { word, meaning, .. } = entry.label;
    let about = entry.place().unwrap_or_else(|| entry.class.clone());
    let mut html = format!(
        "<article class=\"{}\" data-label=\"{word}\" data-name=\"{}\">\n<header><h2>{}</h2> \
         <b title=\"{meaning}\">{word}</b> <small>{}</small></header>\n",
        tone(&entry.label),
        markup(&format!("{}.{}", entry.class, entry.name)),
        markup(&entry.title()),
        markup(&about),
    );
    html.extend(entry.remark.iter().map(|remark| format!("<p>{}</p>\n", markup(remark))));
    let behaviour = part("Formulas", entry.formulas.iter().map(formula).collect())
        + &part("Witnesses", entry.examples.iter().map(example).collect());
    let mut edits = entry.edits.iter().map(edit);
    let (nearest, further) = (edits.next().unwrap_or_default(), edits.collect::<String>());
    let further =
        if further.is_empty() { further } else { format!("<details><summary>More</summary>{further}</details>") };
    let source = part("Source change", nearest + &further);
    let columns: String =
        [behaviour, source].iter().filter(|it| !it.is_empty()).map(|it| format!("<div>{it}</div>")).collect();
    if entry.is_folded {
        html +=
            &format!("<details><summary>How it differs</summary><div class=\"columns\">{columns}</div></details>\n");
    } else if !columns.is_empty() {
        html += &format!("<div class=\"columns\">{columns}</div>\n");
    }
    html + "</article>\n"
}

fn part(heading: &str, content: String) -> String {
    if content.is_empty() { content } else { format!("<h3>{heading}</h3>\n{content}") }
}

fn row(sign: char, gutter: &str, content: &str) -> String {
    let class = match sign {
        '-' => "row removed",
        '+' => "row added",
        _ => "row",
    };
    format!("<div class=\"{class}\"><i>{gutter}{sign}</i><code>{content}</code></div>\n")
}

fn formula(formula: &Formula) -> String {
    let remark = formula.remark.as_ref().map(|remark| format!("<small>{}</small>", markup(remark)));
    row(formula.sign, "", &(markup(&formula.text) + &remark.unwrap_or_default()))
}

fn example(example: &Example) -> String {
    format!(
        "{}<div class=\"witness\"><code>{}</code><samp>{}</samp></div>\n",
        example.summary.as_ref().map(|summary| format!("<p>{}</p>\n", markup(summary))).unwrap_or_default(),
        markup(&example.java),
        markup(&example.outcome)
    )
}

fn edit(edit: &Hunk) -> String {
    let split = |line: &String| {
        let mut chars = line.chars();
        (chars.next().filter(|sign| matches!(sign, '-' | '+')).unwrap_or(' '), chars.as_str().replace('\t', "    "))
    };
    let lines: Vec<_> = edit.lines.iter().map(split).collect();
    let indents = lines.iter().filter_map(|(_, code)| code.find(|c| c != ' '));
    let indent = indents.min().unwrap_or_default();
    let (mut old, mut new) = (u64::from(edit.old_line), u64::from(edit.new_line));
    let mut html = format!(
        "<figure><figcaption>{}</figcaption>\n",
        markup(&escaped(edit.file.rsplit('/').next().unwrap_or_default()))
    );
    for (sign, code) in lines {
        let number = if sign == '-' { old } else { new };
        html += &row(sign, &format!("{number:>4} "), &markup(&escaped(code.get(indent..).unwrap_or_default())));
        old += u64::from(sign != '+');
        new += u64::from(sign != '-');
    }
    html + "</figure>\n"
}
