//! Which model translates: the transformer, the built-in scorer, or one behind a URL.

use crate::args::parse_time;
use crate::failure::Failure;
use crate::invocation::Invocation;
use clap::Args;
use docs::{BuiltIn, Scorer};
use project::Cache;
use scorers::{Base, Neural, Remote, Server, Transformer, Weights};
use std::path::{Path, PathBuf};
use std::time::Duration;

const MODEL: &str = "Which model translates";
pub const BUILT_IN: &str = "built-in";

#[derive(Args)]
pub struct ModelArgs {
    /// Instead of the transformer: `built-in`, which needs no download, or the URL of an OpenAI-compatible API
    #[arg(long, value_name = "URL", help_heading = MODEL)]
    model: Option<String>,

    /// Which of the server's models [default: its only one]
    #[arg(long, value_name = "NAME", requires = "model", help_heading = MODEL)]
    model_name: Option<String>,

    /// How long the server may take for one answer
    #[arg(long, value_name = "TIME", default_value = "2m", value_parser = parse_time, help_heading = MODEL)]
    model_timeout: Duration,

    /// Take the transformer's base model from this folder, and download nothing
    #[arg(long, value_name = "DIR", conflicts_with = "model", help_heading = MODEL)]
    base_model: Option<PathBuf>,

    /// Translate with these weights, which `mantic train` wrote
    #[arg(long, value_name = "FILE", help_heading = MODEL)]
    weights: Option<PathBuf>,
}

pub enum Model {
    BuiltIn(BuiltIn),
    Neural(Box<Base>, BuiltIn, Transformer),
    Remote(Server),
}

impl Model {
    /// If the base model cannot be had, it adds a warning and gives the built-in scorer.
    pub fn open(args: ModelArgs, invocation: &Invocation, warnings: &mut Vec<String>) -> Result<Model, Failure> {
        if let Some(url) = args.model.as_deref().filter(|model| *model != BUILT_IN) {
            if args.weights.is_some() {
                return Err(Failure::Usage("a model behind a URL has no use for --weights.\nLeave one out.".into()));
            }
            return Ok(Model::Remote(Server::open(url, args.model_name, args.model_timeout)?));
        }
        let Weights { built_in, transformer } =
            args.weights.map_or_else(|| Ok(Weights::shipped()), |file| weights(&invocation.dir.join(file)))?;
        let Some(transformer) = transformer.filter(|_| args.model.is_none()) else {
            return Ok(Model::BuiltIn(built_in));
        };
        let Invocation { dir, settings, progress, .. } = invocation;
        let base = match args.base_model {
            Some(folder) => Base::in_folder(&dir.join(folder), &transformer.base),
            None => Base::from_hub(&transformer.base, &Cache::open()?, settings.offline, progress),
        };
        match base {
            Err(scorers::Error::Failure(cause)) => {
                let remedy = "Name a folder with --base-model, or choose --model built-in.";
                let cause = cause.trim_end_matches('.');
                let warning = format!("the smaller built-in scorer stands in for the transformer: {cause}.\n{remedy}");
                progress.warn(&warning);
                warnings.push(warning);
                Ok(Model::BuiltIn(built_in))
            }
            base => Ok(Model::Neural(Box::new(base?), built_in, transformer)),
        }
    }

    /// Unless it `reads_code`, the scorer never sees a member's body.
    pub fn with_scorer<R>(self, reads_code: bool, work: impl FnOnce(&dyn Scorer) -> R) -> R {
        match self {
            Model::BuiltIn(built_in) => work(&built_in),
            Model::Neural(base, built_in, transformer) => {
                work(&Neural::new(&base, &built_in, &transformer, reads_code))
            }
            Model::Remote(server) => work(&Remote { server, reads_code }),
        }
    }
}

fn weights(file: &Path) -> Result<Weights, Failure> {
    let refusal = |cause: String| Failure::Usage(format!("{}: {cause}", file.display()));
    let bytes = text::read_file(file, text::LARGEST_GENERATED)
        .map_err(|error| refusal(format!("{error}.\nName a file that `mantic train` wrote.")))?;
    Weights::from_bytes(&bytes).map_err(refusal)
}
