//! `mantic train`, from the arguments to the exit status.

use crate::code::DEFAULT_SEED;
use crate::failure::Failure;
use crate::javadoc;
use crate::progress::Progress;
use clap::{ArgGroup, Args};
use docs::{Corpus, Example, Label, Origin, Paraphrases, Tally};
use java::Sources;
use jvm::Installation;
use project::{Cache, Jdk, Toolchain, Version};
use report::counted;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub const EXAMPLES: &str = "\
Examples:
  mantic train labels/ ours.jsonl --output weights.json    then: mantic docs --weights weights.json
  mantic train labels/ --export data/";

const PARAPHRASES: &str = "paraphrases";
const MOST_WARNINGS: usize = 10;

#[derive(Args)]
#[command(group(ArgGroup::new("results").required(true).multiple(true)))]
pub struct TrainArgs {
    /// Files of labels (.jsonl) or of paraphrases (.txt), or folders of them
    #[arg(required = true)]
    labels: Vec<PathBuf>,

    /// Train, and write the weights to FILE
    #[arg(long, value_name = "FILE", group = "results")]
    output: Option<PathBuf>,

    /// Write the data sets to DIR, as oracles.jsonl and tokens.jsonl
    #[arg(long, value_name = "DIR", group = "results")]
    export: Option<PathBuf>,

    /// Leave out the libraries whose name contains this
    #[arg(long, value_name = "TEXT")]
    without: Vec<String>,

    /// The same seed gives the same weights
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,

    /// The JDK, 17 or later [default: JAVA_HOME, or the one on the PATH]
    #[arg(long, value_name = "DIR")]
    jdk: Option<PathBuf>,

    /// Let Maven download nothing
    #[arg(long)]
    offline: bool,
}

#[derive(Default)]
struct Input {
    /// By artifact.
    labels: BTreeMap<String, Vec<Located>>,
    paraphrases: Vec<Paraphrases>,
}

struct Located {
    file: PathBuf,
    line: usize,
    label: Label,
}

pub fn run(args: TrainArgs) -> Result<ExitCode, Failure> {
    let mut input = Input::default();
    files(&args.labels)?.iter().try_for_each(|file| input.read(file, args.seed))?;
    if let Some(unknown) = args.without.iter().find(|text| !input.labels.keys().any(|name| name.contains(*text))) {
        return Err(Failure::Usage(format!(
            "no label is of a library whose name contains `{unknown}`.\nCheck --without."
        )));
    }
    input.labels.retain(|artifact, _| !args.without.iter().any(|text| artifact.contains(text)));
    let progress = Progress::new();
    let steps = progress.clone();
    let (jdk, cache) = (Jdk::find(args.jdk.as_deref())?, Cache::open()?);
    let toolchain = Toolchain {
        offline: args.offline,
        progress: Box::new(move |line| steps.step(line)),
        ..Toolchain::new(jdk, cache)
    };
    let sources = input.sources(&toolchain)?;
    let corpora: Vec<Corpus> = sources.iter().map(|(artifact, sources)| Corpus::new(artifact, sources)).collect();
    let examples = input.examples(&corpora, &progress)?;

    let mut lines = vec![census(&examples)];
    if let Some(folder) = &args.export {
        write(&folder.join("oracles.jsonl"), &docs::oracle_lines(&examples))?;
        write(&folder.join("tokens.jsonl"), &docs::token_lines(&examples))?;
    }
    if let Some(file) = &args.output {
        let trained = docs::train(&examples, args.seed, &|stage| progress.step(stage));
        write(file, &trained.scorer.to_json())?;
        lines.extend(
            ["tags", "sentences"].iter().zip(trained.held_out).filter_map(|(name, tally)| figures(name, tally)),
        );
    }
    progress.clear();
    anstream::println!("{}", lines.join("\n"));
    Ok(ExitCode::SUCCESS)
}

fn files(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut files = Vec::new();
    for path in paths {
        let Ok(entries) = fs::read_dir(path) else {
            files.push(path.clone());
            continue;
        };
        let is_data = |file: &PathBuf| file.extension().is_some_and(|it| it == "jsonl" || it == "txt");
        let mut inside: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).filter(is_data).collect();
        inside.sort_unstable();
        files.extend(inside);
    }
    Ok(files)
}

impl Input {
    fn read(&mut self, file: &Path, seed: u64) -> Result<(), Failure> {
        let refusal = |cause: String| Failure::Usage(format!("{}: {cause}", file.display()));
        let content = text::decoded(&fs::read(file).map_err(|error| refusal(error.to_string()))?);
        if file.extension().is_some_and(|it| it == "txt") {
            self.paraphrases.push(Paraphrases::sample(&content, seed).map_err(refusal)?);
            return Ok(());
        }
        for (text, line) in content.lines().zip(1..).filter(|(text, _)| !text.trim().is_empty()) {
            let label =
                Label::parse(text).map_err(|cause| Failure::Usage(format!("{}:{line}: {cause}", file.display())))?;
            if let Some(artifact) = label.artifact.clone() {
                self.labels.entry(artifact).or_default().push(Located { file: file.to_owned(), line, label });
            }
        }
        Ok(())
    }

    /// Those of each library, and then those of each file of paraphrases.
    fn sources(&self, toolchain: &Toolchain) -> Result<Vec<(&str, Sources)>, Failure> {
        let jdk_api = Installation::prepare(toolchain)?.jdk_api();
        let mut all = Vec::new();
        for (artifact, labels) in &self.labels {
            let file = std::path::absolute(&labels[0].file).unwrap_or_default();
            let version = Version::single(file.parent().unwrap_or(&file), Some(artifact))?;
            all.push((artifact.as_str(), javadoc::sources(toolchain.read_alone(&version)?, &jdk_api)?));
        }
        for paraphrases in &self.paraphrases {
            all.push((
                PARAPHRASES,
                Sources::read(vec![(PARAPHRASES.into(), paraphrases.source.clone())], &[], &jdk_api)?,
            ));
        }
        Ok(all)
    }

    fn examples<'e, 's>(
        &self,
        corpora: &'e [Corpus<'s>],
        progress: &Progress,
    ) -> Result<Vec<Example<'e, 's>>, Failure> {
        let (libraries, samples) = corpora.split_at(self.labels.len());
        let (mut examples, mut faults) = (Vec::new(), Vec::new());
        for (corpus, labels) in libraries.iter().zip(self.labels.values()) {
            for Located { file, line, label } in labels {
                match corpus.labelled(label) {
                    Ok(labelled) => examples.extend(labelled),
                    Err(cause) => faults.push(format!("{}:{line} is left out: {cause}", file.display())),
                }
            }
            examples.extend(corpus.mined(&examples));
        }
        faults.iter().take(MOST_WARNINGS).for_each(|fault| progress.warn(fault));
        if faults.len() > MOST_WARNINGS {
            progress.warn(&format!("{} left out in all", counted(faults.len() as u64, "label")));
        }
        if !examples.iter().any(|example| example.origin == Origin::Label && example.oracle.is_some()) {
            return Err(Failure::Usage("there is no usable label with an oracle.\nName the folder `labels` of mantic's repository, and your own files after it.".into()));
        }
        examples.extend(samples.iter().zip(&self.paraphrases).flat_map(|(corpus, it)| corpus.paraphrased(it)));
        Ok(examples)
    }
}

fn write(file: &Path, content: &str) -> Result<(), Failure> {
    text::replace_file(file, content)
        .map_err(|error| Failure::Unable(format!("cannot write {}: {error}", file.display())))
}

fn census(examples: &[Example]) -> String {
    let part = |(origin, name): (Origin, &str)| {
        let of_origin = || examples.iter().filter(move |example| example.origin == origin);
        format!(
            "{} {name} ({} with an oracle)",
            of_origin().count(),
            of_origin().filter(|it| it.oracle.is_some()).count()
        )
    };
    let parts =
        [(Origin::Label, "labelled"), (Origin::Guard, "mined from guards"), (Origin::Paraphrase, "paraphrased")];
    format!("Examples: {}", parts.map(part).join(", "))
}

fn figures(name: &str, Tally { labelled, given, right }: Tally) -> Option<String> {
    let share = |part: usize, whole: usize| part as f64 / whole.max(1) as f64;
    let (precision, recall, f1) = (share(right, given), share(right, labelled), share(2 * right, given + labelled));
    (labelled > 0).then(|| format!("Held-out {name}: precision {precision:.2}, recall {recall:.2}, F1 {f1:.2} ({right} right of {given} given, {labelled} labelled)"))
}
