//! The report as a comment on a pull request. Text from the code stands only in code spans and fences, where it can
//! neither link, mention nor format.

use crate::outline::{Entry, Example, Outline, Weight};
use model::Report;

/// GitHub refuses a comment of more than 65,536 characters.
const MOST_BYTES: usize = 60_000;
const MOST_NOTES: usize = 10;
const LONGEST_NOTE: usize = 400;

pub fn markdown(report: &Report) -> String {
    let outline = Outline::of(report);
    let command = span(&outline.command);
    let mut page = format!("### mantic: {}\n\n{command} · {}\n\n", outline.headline(), outline.subtitle());
    for note in outline.notes.iter().take(MOST_NOTES) {
        page += &format!("> {}\n\n", prose(&note.chars().take(LONGEST_NOTE).collect::<String>()));
    }
    let mut left_out = 0;
    let mut room = MOST_BYTES.saturating_sub(page.len());
    let mut fitting = |text: String| {
        left_out += usize::from(text.len() > room);
        room.checked_sub(text.len()).map(|left| room = left).map(|()| text)
    };
    // They come first, so that no number of witnesses crowds them out.
    let (unchecked, others): (Vec<_>, Vec<_>) = outline.entries.iter().partition(|entry| entry.is_unchecked_edit);
    let mut share = MOST_BYTES / 2;
    let within_share = |text: &String| share.checked_sub(text.len()).map(|left| share = left).is_some();
    let listed: Vec<_> =
        unchecked.iter().map(|entry| shown(entry)).take_while(within_share).filter_map(&mut fitting).collect();
    if !unchecked.is_empty() {
        page += &format!("**Not checked**\n\n{}\n", listed.concat());
    }
    for alike in others.chunk_by(|a, b| a.label == b.label) {
        let (label, count) = (alike[0].label, alike.len());
        let shown = alike.iter().filter(|entry| !entry.is_folded).map(|entry| shown(entry));
        match label.weight {
            Weight::Fine => {}
            Weight::Doubt => {
                let items: String = shown.filter_map(&mut fitting).collect();
                page += &format!("<details><summary>{count} {}</summary>\n\n{items}\n</details>\n\n", label.word);
            }
            _ => page += &(shown.filter_map(&mut fitting).collect::<String>() + "\n"),
        }
    }
    left_out += unchecked.len() - listed.len();
    if left_out > 0 {
        page += &format!("{left_out} more did not fit here. `--format html` shows all.\n");
    }
    page.trim_end().to_owned() + "\n"
}

fn shown(entry: &Entry) -> String {
    if entry.is_brief() { item(entry) } else { section(entry) }
}

fn item(entry: &Entry) -> String {
    if let Some(sentence) = entry.remark.as_ref().filter(|_| entry.class.is_empty()) {
        return format!("- {}\n", prose(sentence));
    }
    let remark = entry.remark.as_ref().map(|remark| format!(": {}", prose(remark)));
    format!("- {} {}{}\n", span(&entry.title()), entry.label.word, remark.unwrap_or_default())
}

fn section(entry: &Entry) -> String {
    let mut text = format!("\n#### {} {}\n\n", span(&entry.title()), entry.label.word);
    let about: Vec<_> =
        entry.place().map(|it| span(&it)).into_iter().chain(entry.remark.as_deref().map(prose)).collect();
    if !about.is_empty() {
        text += &(about.join(" · ") + "\n\n");
    }
    text += &fence("diff", entry.formulas.iter().map(|formula| formula.line()).collect());
    let example = |it: &Example| {
        let summary = it.summary.as_ref().map(|summary| format!("// {summary}\n")).unwrap_or_default();
        format!("{summary}{}\n// {}", it.java, it.outcome)
    };
    text + &fence("java", entry.examples.iter().map(example).collect())
}

fn ticks(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

fn span(text: &str) -> String {
    let ticks = ticks(text, 1);
    let pad = if ticks.len() > 1 { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

fn fence(language: &str, lines: Vec<String>) -> String {
    let code = lines.join("\n");
    if code.is_empty() { code } else { format!("{0}{language}\n{code}\n{0}\n", ticks(&code, 3)) }
}

/// A sentence of mantic's, which may quote code between backticks or name anything.
fn prose(text: &str) -> String {
    let is_plain = |word: &str| {
        word.chars().all(|c| c.is_alphanumeric() || ".,:;'()-".contains(c))
            && !word.to_lowercase().contains("www.")
            && word.matches(':').count() < 2
    };
    let words = |text: &str| {
        text.split(' ')
            .map(|word| if is_plain(word) { word.to_owned() } else { span(word) })
            .collect::<Vec<_>>()
            .join(" ")
    };
    let is_apart = |[before, code, after]: [&str; 3]| {
        let opens = before.is_empty() || before.ends_with(' ');
        opens && !code.is_empty() && (after.is_empty() || after.starts_with([' ', ',', ':', ';']))
    };
    let is_sound = |pieces: &Vec<&str>| {
        pieces.len() % 2 == 1 && pieces.windows(3).step_by(2).all(|it| is_apart([it[0], it[1], it[2]]))
    };
    // Code that holds backticks of its own reaches from the first to the last.
    let outermost = || {
        let (before, rest) = text.split_once('`')?;
        rest.rsplit_once('`').map(|(code, after)| vec![before, code, after])
    };
    let each = Some(text.split('`').collect()).filter(|_| !text.contains("``"));
    let pieces = each.filter(is_sound).or(outermost().filter(is_sound)).unwrap_or(vec![text]);
    pieces.iter().enumerate().map(|(at, piece)| if at % 2 == 0 { words(piece) } else { span(piece) }).collect()
}
