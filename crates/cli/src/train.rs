//! `mantic train`, from the arguments to the exit status.

use crate::args::DEFAULT_SEED;
use crate::failure::Failure;
use crate::output::{print, write};
use crate::progress::Progress;
use crate::scorer::BUILT_IN;
use clap::{ArgGroup, Args};
use commands::TrainingInput;
use docs::{Corpus, Example, Origin, Tally};
use project::{Cache, Jdk, Toolchain};
use scorers::{Accuracy, Base, Identity, Start, Trainer, Transformer, Weights};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub const EXAMPLES: &str = "\
Examples:
  mantic train labels/ ours.jsonl --output ours.safetensors    then: mantic docs --weights ours.safetensors
  mantic train labels/ --export data/

A training that was stopped goes on where it was, if you run the same command again.";

#[derive(Args)]
#[command(group(ArgGroup::new("results").required(true).multiple(true)))]
pub struct TrainArgs {
    /// Files of labels (.jsonl) or of wordings or paraphrases (.txt), folders of them, or reports of `mantic infer` (.json)
    #[arg(required = true)]
    labels: Vec<PathBuf>,

    /// Labels that miss oracles, so that only those with one are used
    #[arg(long, value_name = "FILE")]
    partial: Vec<PathBuf>,

    /// Train, and write the weights to FILE
    #[arg(long, value_name = "FILE", group = "results")]
    output: Option<PathBuf>,

    /// Write the data sets to DIR, as oracles.jsonl and tokens.jsonl
    #[arg(long, value_name = "DIR", group = "results")]
    export: Option<PathBuf>,

    /// Write the examples to FILE, for training/tune.py to tune the base model on a GPU
    #[arg(long, value_name = "FILE", group = "results", conflicts_with = "model")]
    lessons: Option<PathBuf>,

    /// Take the transformer that training/tune.py wrote, and only calibrate it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["model", "ablations"])]
    tuned: Option<PathBuf>,

    /// Also train with no symbolic filter, and a model for each task, and compare them all
    #[arg(long, group = "results", conflicts_with = "model")]
    ablations: bool,

    /// Train only the built-in scorer, which needs no base model
    #[arg(long, value_parser = [BUILT_IN])]
    model: Option<String>,

    /// An uncased BERT: its folder, or its name on huggingface.co [default: sentence-transformers/all-MiniLM-L6-v2]
    #[arg(long, value_name = "DIR|NAME", conflicts_with = "model")]
    base_model: Option<String>,

    /// Leave out the libraries whose name contains this
    #[arg(long, value_name = "TEXT")]
    without: Vec<String>,

    /// The same seed gives the same weights
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,

    /// The JDK, 17 or later [default: JAVA_HOME, or the one on the PATH]
    #[arg(long, value_name = "DIR")]
    jdk: Option<PathBuf>,

    /// Download nothing
    #[arg(long)]
    offline: bool,
}

pub fn run(args: TrainArgs) -> Result<ExitCode, Failure> {
    if let Some(folder) = args.output.as_ref().filter(|output| output.is_dir()) {
        return Err(Failure::Usage(format!("{} is a folder.\nGive --output a file's name.", folder.display())));
    }
    let mut input = TrainingInput::read(&args.labels, &args.partial, args.seed)?;
    input.leave_out(&args.without)?;
    let progress = Progress::new();
    let steps = progress.clone();
    let (jdk, cache) = (Jdk::find(args.jdk.as_deref())?, Cache::open()?);
    let toolchain = Toolchain {
        offline: args.offline,
        progress: Box::new(move |line| steps.step(line)),
        ..Toolchain::new(jdk, cache)
    };
    let trains = args.output.is_some() || args.ablations;
    let needs_base = (trains || args.lessons.is_some()) && args.model.is_none();
    let base = needs_base.then(|| base(&args, &toolchain.cache, &progress)).transpose()?;
    let start = base.as_ref().map_or(Ok(Start::Nothing), |base| start(&args, &base.identity))?;
    let sources = input.sources(&toolchain)?;
    let corpora: Vec<Corpus> = sources.iter().map(|(artifact, sources)| Corpus::new(artifact, sources)).collect();
    let examples = input.examples(&corpora, &progress)?;

    let mut lines = vec![census(&examples)];
    if let Some(folder) = &args.export {
        write(&folder.join("oracles.jsonl"), docs::oracle_lines(&examples).as_bytes())?;
        write(&folder.join("tokens.jsonl"), docs::token_lines(&examples).as_bytes())?;
    }
    let trainer = Trainer { examples: &examples, seed: args.seed, cache: &toolchain.cache, progress: &progress };
    if let Some((file, base)) = args.lessons.as_ref().zip(base.as_ref()) {
        write(file, &trainer.workbook(base)?)?;
    }
    if trains {
        let trained = trainer.train(base, &start, args.ablations)?;
        if let Some(file) = &args.output {
            write(file, &trained.weights.to_bytes()?)?;
        }
        lines.extend(["tags", "sentences"].iter().zip(trained.held_out).filter_map(|(name, it)| figures(name, it)));
        lines.extend(table(&trained.accuracies));
    }
    progress.clear();
    print(&(lines.join("\n") + "\n"))?;
    Ok(ExitCode::SUCCESS)
}

fn base(args: &TrainArgs, cache: &Cache, progress: &Progress) -> Result<Base, scorers::Error> {
    match args.base_model.as_deref() {
        Some(folder) if Path::new(folder).is_dir() => Base::in_folder(Path::new(folder), &Identity::named(folder)),
        name => Base::from_hub(&name.map_or_else(Identity::usual, Identity::named), cache, args.offline, progress),
    }
}

/// The shipped transformer has seen the libraries that `--without` leaves out, and would make the ablations alike.
fn start(args: &TrainArgs, base: &Identity) -> Result<Start, Failure> {
    if let Some(file) = &args.tuned {
        let bytes = text::read_file(file, text::LARGEST_GENERATED).map_err(|cause| cause.to_string());
        let tuned = bytes.and_then(|bytes| Transformer::tuned(&bytes, base));
        return tuned.map(Start::Tuned).map_err(|cause| Failure::Usage(format!("{}: {cause}", file.display())));
    }
    let fits = |shipped: &Transformer| shipped.base == *base && args.without.is_empty() && !args.ablations;
    Ok(Weights::shipped().transformer.filter(fits).map_or(Start::Nothing, Start::Shipped))
}

fn census(examples: &[Example]) -> String {
    let part = |(origin, name): (Origin, &str)| {
        let of_origin = || examples.iter().filter(move |example| example.origin == origin);
        let (all, with_oracle) = (of_origin().count(), of_origin().filter(|it| it.oracle.is_some()).count());
        let share = if with_oracle == all { String::new() } else { format!(" ({with_oracle} with an oracle)") };
        (all > 0).then(|| format!("{all} {name}{share}"))
    };
    let parts = [
        (Origin::Label, "labelled"),
        (Origin::Partial, "from partial labels"),
        (Origin::Guard, "mined from guards"),
        (Origin::Formula, "mined from formulas"),
        (Origin::Paraphrase, "paraphrased"),
        (Origin::Wording, "worded"),
    ];
    format!("Examples: {}", Vec::from_iter(parts.into_iter().filter_map(part)).join(", "))
}

fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

fn figures(name: &str, Tally { labelled, given, right }: Tally) -> Option<String> {
    let (precision, recall, f1) = (share(right, given), share(right, labelled), share(2 * right, given + labelled));
    let counts = format!("{right} right of {given} given, {labelled} labelled");
    (labelled > 0)
        .then(|| format!("Held-out {name}: precision {precision:.2}, recall {recall:.2}, F1 {f1:.2} ({counts})"))
}

fn table(rows: &[(&str, Accuracy)]) -> Vec<String> {
    let Some((_, first)) = rows.first().filter(|(_, first)| first.next_token.1 > 0) else { return Vec::new() };
    let line = |name: &str, cells: [String; 3]| format!("{name:28}{:>14}{:>14}{:>14}", cells[0], cells[1], cells[2]);
    let cells = |it: &Accuracy| [it.next_token, it.whole_oracle, it.whole_answer];
    let row = |(name, it): &(&str, Accuracy)| {
        line(name, cells(it).map(|(right, all)| format!("{:.1}%", 100.0 * share(right, all))))
    };
    let head = line("Held-out accuracy", ["next token", "whole oracle", "whole answer"].map(String::from));
    [String::new(), head, line("", cells(first).map(|(_, all)| format!("of {all}")))]
        .into_iter()
        .chain(rows.iter().map(row))
        .collect()
}
