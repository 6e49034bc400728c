//! `mantic review`: asks about each new oracle that passes the gate, and keeps each answer at once.

use crate::accept::{gated, new_oracles};
use crate::accepted::{Accepted, saved_report};
use crate::args::TargetArgs;
use crate::code::Code;
use crate::failure::Failure;
use crate::inference;
use crate::invocation::Invocation;
use crate::output::print;
use anstyle::Style;
use clap::Args;
use model::Status;
use oracles::{Decision, Topic};
use project::Version;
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

pub fn hidden_without_report(arg: clap::Arg) -> clap::Arg {
    if matches!(arg.get_id().as_str(), "format" | "output" | "fail_on" | "shard") { arg.hide(true) } else { arg }
}

pub fn run(ReviewArgs { target: args, from }: ReviewArgs) -> Result<ExitCode, Failure> {
    let remedy = "Merge the shards of `mantic infer` as JSON, and name that report with --from.";
    let invocation = Invocation::unsplit(args.common, remedy)?;
    let mut accepted = Accepted::read(&invocation)?;
    let saved = from.map(|file| saved_report(&invocation, &file)).transpose()?;
    let target = Version::single(&invocation.dir, args.target.as_deref())?;
    let (code, workers) = Code::of_single(&invocation, &target)?;
    let report = saved.map_or_else(|| inference::report(&invocation, &code, workers, &target, args.since), Ok)?;
    let judged = gated(&invocation, &code, &new_oracles(&code, &report, &accepted))?;
    invocation.progress.clear();

    let mut topics = Topic::all(&judged.members, &judged.classes);
    topics.sort_by_key(|topic| topic.class());
    let all = topics.into_iter().flat_map(|topic| topic.oracles().iter().map(move |oracle| (topic, oracle)));
    let offers: Vec<_> = all.filter(|(_, oracle)| oracle.status() == Some(Status::Held)).collect();
    let mut decisions = Vec::new();
    for (number, &(topic, oracle)) in (1..).zip(&offers) {
        let (place, formula) = (printable(&format!("{topic:#}")), printable(&format!("{oracle:#}")));
        match ask(&format!("{number}/{}  {place}\n  {BOLD}{formula}{BOLD:#}\n", offers.len())) {
            Answer::Quit => break,
            Answer::Skip => {}
            Answer::Decide(decision) => {
                accepted.read_again()?;
                accepted.folder.decide(&code.api.new, topic, oracle, decision);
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
