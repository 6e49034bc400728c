//! The files that `mantic train` reads, and the examples that they give.

use crate::Error;
use crate::Progress;
use docs::{Corpus, Example, Formula, Label, Origin, Paraphrases, Wordings};
use java::Sources;
use jvm::Installation;
use model::{Kind, Report, Versions};
use project::{Toolchain, Version};
use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use text::counted;

const PARAPHRASES: &str = "paraphrases";
const WORDINGS: &str = "wordings";
const MOST_WARNINGS: usize = 10;

#[derive(Default)]
pub struct TrainingInput {
    /// By artifact.
    libraries: BTreeMap<String, Library>,
    paraphrases: Vec<Paraphrases>,
    /// Each after its file.
    wordings: Vec<(String, Wordings)>,
}

#[derive(Default)]
struct Library {
    /// The first that names it. A path counts from there.
    file: PathBuf,
    /// Each after its file and line.
    labels: Vec<(String, Label)>,
    formulas: Vec<Formula>,
}

impl TrainingInput {
    pub fn read(paths: &[PathBuf], partial: &[PathBuf], seed: u64) -> Result<TrainingInput, Error> {
        let mut input = TrainingInput::default();
        let all = files(paths).into_iter().map(|it| (it, false)).chain(files(partial).into_iter().map(|it| (it, true)));
        for (file, is_partial) in all {
            let refusal = |cause: String| Error::Usage(format!("{}: {cause}", file.display()));
            let extension = file.extension().and_then(|extension| extension.to_str());
            let largest = if extension == Some("txt") { text::LARGEST_HANDWRITTEN } else { text::LARGEST_GENERATED };
            let content = text::decoded(&text::read_file(&file, largest).map_err(|error| refusal(error.to_string()))?);
            match extension {
                Some("txt") if Wordings::fit(&content) => {
                    input.wordings.push((file.display().to_string(), Wordings::parse(&content).map_err(refusal)?));
                }
                Some("txt") => input.paraphrases.push(Paraphrases::sample(&content, seed).map_err(refusal)?),
                Some("json") => model::from_json(&content)
                    .and_then(|it| input.add_report(&file, it))
                    .map_err(|cause| Error::Usage(format!("{} {cause}", file.display())))?,
                _ => input.add_labels(&file, &content, is_partial)?,
            }
        }
        Ok(input)
    }

    fn add_labels(&mut self, file: &Path, content: &str, is_partial: bool) -> Result<(), Error> {
        for (text, line) in content.lines().zip(1..).filter(|(text, _)| !text.trim().is_empty()) {
            let place = format!("{}:{line}", file.display());
            let mut label = Label::parse(text).map_err(|cause| Error::Usage(format!("{place}: {cause}")))?;
            if is_partial {
                label.origin = Origin::Partial;
            }
            if let Some(artifact) = label.artifact.clone().filter(|_| !is_partial || label.has_oracle()) {
                self.library(artifact, file).labels.push((place, label));
            }
        }
        Ok(())
    }

    fn add_report(&mut self, file: &Path, report: Report) -> Result<(), String> {
        let ("infer", Versions::Single { target, .. }) = (&*report.command, report.versions) else {
            return Err("is no report of `mantic infer`.\nLabels go in a file that ends in .jsonl.".into());
        };
        let library = self.library(target, file);
        for member in report.members {
            let oracles = member.oracles.into_iter().filter(|oracle| matches!(oracle.kind, Kind::Post | Kind::Throws));
            library.formulas.extend(oracles.map(|oracle| {
                let (class, method, params) = (member.class.clone(), member.name.clone(), member.params.clone());
                Formula { class, method, params, exception: oracle.exception, expr: oracle.expr }
            }));
        }
        Ok(())
    }

    fn library(&mut self, artifact: String, file: &Path) -> &mut Library {
        self.libraries.entry(artifact).or_insert_with(|| Library { file: file.to_owned(), ..Library::default() })
    }

    /// Drops the libraries whose name contains one of the texts.
    pub fn leave_out(&mut self, texts: &[String]) -> Result<(), Error> {
        if let Some(unknown) = texts.iter().find(|text| !self.libraries.keys().any(|name| name.contains(*text))) {
            let message = format!("no label is of a library whose name contains `{unknown}`.\nCheck --without.");
            return Err(Error::Usage(message));
        }
        self.libraries.retain(|artifact, _| !texts.iter().any(|text| artifact.contains(text)));
        Ok(())
    }

    /// The sources of each library, and then of each file of paraphrases and of wordings.
    pub fn sources(&self, toolchain: &Toolchain) -> Result<Vec<(&str, Sources)>, Error> {
        let jdk_api = Installation::prepare(toolchain)?.jdk_api();
        let mut all = Vec::new();
        for (artifact, library) in &self.libraries {
            let file = std::path::absolute(&library.file).unwrap_or_default();
            let version = Version::single(file.parent().unwrap_or(&file), Some(artifact))?;
            let reading = toolchain.read_alone(&version)?;
            let files = reading.files.into_iter().map(|file| (file.path, file.text)).collect();
            all.push((artifact.as_str(), Sources::read(files, &reading.dependencies, &jdk_api)?));
        }
        for paraphrases in &self.paraphrases {
            let files = vec![(PARAPHRASES.into(), paraphrases.source.clone())];
            all.push((PARAPHRASES, Sources::read(files, &[], &jdk_api)?));
        }
        for (_, wordings) in &self.wordings {
            all.push((WORDINGS, Sources::read(wordings.files(), &[], &jdk_api)?));
        }
        Ok(all)
    }

    /// `corpora` are those of [`Self::sources`].
    pub fn examples<'e, 's>(
        &self,
        corpora: &'e [Corpus<'s>],
        progress: &dyn Progress,
    ) -> Result<Vec<Example<'e, 's>>, Error> {
        let (of_libraries, written) = corpora.split_at(self.libraries.len());
        let (samples, of_wordings) = written.split_at(self.paraphrases.len());
        let libraries = || of_libraries.iter().zip(self.libraries.values());
        let (mut examples, mut faults) = (Vec::new(), Vec::new());
        for (corpus, library) in libraries() {
            for (place, label) in &library.labels {
                match corpus.labelled(label) {
                    Ok(labelled) => examples.extend(labelled),
                    Err(cause) => faults.push(format!("{place} is left out: {cause}")),
                }
            }
        }
        let mut worded = Vec::new();
        for (corpus, (file, wordings)) in of_wordings.iter().zip(&self.wordings) {
            for outcome in corpus.worded(wordings) {
                match outcome {
                    Ok(examples) => worded.extend(examples),
                    Err((line, cause)) => faults.push(format!("{file}:{line} is left out: {cause}")),
                }
            }
        }
        faults.iter().take(MOST_WARNINGS).for_each(|fault| progress.warn(fault));
        if faults.len() > MOST_WARNINGS {
            progress.warn(&format!("{} left out in all", counted(faults.len(), "label")));
        }
        if !examples.iter().any(|example| example.origin == Origin::Label && example.oracle.is_some()) {
            let remedy = "Name the folder `labels` of mantic's repository, and your own files after it.";
            return Err(Error::Usage(format!("there is no usable label with an oracle.\n{remedy}")));
        }
        let text = |example: &Example<'e, 's>| example.question.tag.text.as_str();
        let mut texts: HashSet<&str> = examples.iter().filter(|it| it.origin == Origin::Label).map(text).collect();
        examples.retain(|example| example.origin == Origin::Label || texts.insert(text(example)));
        for (corpus, library) in libraries() {
            examples.extend(corpus.mined(&library.formulas, &examples));
        }
        examples.extend(samples.iter().zip(&self.paraphrases).flat_map(|(corpus, it)| corpus.paraphrased(it)));
        examples.extend(worded);
        Ok(examples)
    }
}

fn files(paths: &[PathBuf]) -> Vec<PathBuf> {
    let of_path = |path: &PathBuf| {
        let Ok(entries) = fs::read_dir(path) else { return vec![path.clone()] };
        let is_data = |file: &PathBuf| file.extension().is_some_and(|it| it == "jsonl" || it == "txt");
        let mut inside: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).filter(is_data).collect();
        inside.sort_unstable();
        inside
    };
    paths.iter().flat_map(of_path).collect()
}
