//! `mantic review`: asks about each new oracle that passes the gate, and keeps each answer at once.

use crate::args::{TargetArgs, hidden_without_report};
use crate::failure::Failure;
use crate::invocation::Invocation;
use crate::output::print;
use anstyle::Style;
use clap::Args;
use commands::{Accepted, Origin, Session};
use oracles::{Decision, Topic};
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use text::{counted, printable};

pub const EXAMPLES: &str = "\
Examples:
  mantic review --class Account             infer its oracles, and ask about the new ones
  mantic docs --format json --output docs.json
  mantic review --from docs.json            ask about those of a saved report";

const QUESTION: &str = "[a]ccept, [r]eject for good, [s]kip, [q]uit? ";
const BOLD: Style = Style::new().bold();

#[derive(Args)]
#[command(mut_args(hidden_without_report))]
pub struct ReviewArgs {
    #[command(flatten)]
    target: TargetArgs,

    /// Take the oracles from this JSON report of infer, docs or diff, rather than infer them
    #[arg(long, value_name = "REPORT", conflicts_with = "since", help_heading = crate::args::SCOPE)]
    from: Option<PathBuf>,
}

enum Answer {
    Decide(Decision),
    Skip,
    Quit,
}

pub fn run(ReviewArgs { target: args, from }: ReviewArgs) -> Result<ExitCode, Failure> {
    let remedy = "Merge the shards of `mantic infer` as JSON, and name that report with --from.";
    let invocation = Invocation::unsplit(args.common, remedy)?;
    let request = invocation.request()?;
    let mut accepted = Accepted::read(&request)?;
    let saved = from.map(|file| Origin::read(&request, Some(&file))).transpose()?;
    let (target, since) = args.versions.read(&request)?;
    let session = Session::open(&request, vec![target])?;
    let report = match saved {
        Some(Origin::Saved(report)) => *report,
        _ => commands::infer(&session, since.as_ref())?,
    };
    let judged = commands::offers(&session, &report, &accepted)?;
    invocation.progress.clear();

    let mut topics = Topic::all(&judged);
    topics.sort_by_key(|topic| topic.class());
    let offers =
        Vec::from_iter(topics.into_iter().flat_map(|topic| topic.oracles().iter().map(move |oracle| (topic, oracle))));
    let mut decisions = Vec::new();
    for (number, &(topic, oracle)) in (1..).zip(&offers) {
        let (place, formula) = (printable(&format!("{topic:#}")), printable(&format!("{oracle:#}")));
        match ask(&format!("{number}/{}  {place}\n  {BOLD}{formula}{BOLD:#}\n", offers.len())) {
            Answer::Quit => break,
            Answer::Skip => {}
            Answer::Decide(decision) => {
                accepted.read_again()?;
                accepted.folder.decide(&session.api.new, topic, oracle, decision);
                accepted.folder.save()?;
                decisions.push(decision);
            }
        }
    }
    let accepts = decisions.iter().filter(|decision| **decision == Decision::Accept).count();
    let (rejects, open) = (decisions.len() - accepts, offers.len() - decisions.len());
    let total = counted(offers.len(), "new oracle");
    say(&format!("{total}: {accepts} accepted, {rejects} rejected, {open} left for later\n"));
    Ok(ExitCode::SUCCESS)
}

/// The end of the input quits.
fn ask(offer: &str) -> Answer {
    say(offer);
    let answer = loop {
        say(QUESTION);
        let mut line = String::new();
        if !matches!(io::stdin().read_line(&mut line), Ok(1..)) {
            break Answer::Quit;
        }
        match line.trim().to_lowercase().as_str() {
            "a" | "accept" | "y" | "yes" => break Answer::Decide(Decision::Accept),
            "r" | "reject" => break Answer::Decide(Decision::Reject),
            "s" | "skip" => break Answer::Skip,
            "q" | "quit" => break Answer::Quit,
            _ => {}
        }
    };
    say("\n");
    answer
}

/// If nobody reads it, the answers still count.
fn say(text: &str) {
    let _ = print(text);
}
