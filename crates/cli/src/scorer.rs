//! Which model translates: the transformer, the built-in scorer, or one behind a URL.

use crate::args::parse_time;
use crate::progress::Progress;
use clap::Args;
use commands::{Error, Request};
use scorers::{Base, Model, Server, Weights};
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

impl ModelArgs {
    /// If the base model cannot be had, it adds a warning and gives the built-in scorer.
    pub fn open(self, request: &Request, progress: &Progress) -> Result<Model, Error> {
        if let Some(url) = self.model.as_deref().filter(|model| *model != BUILT_IN) {
            if self.weights.is_some() {
                return Err(Error::Usage("a model behind a URL has no use for --weights.\nLeave one out.".into()));
            }
            return Ok(Model::Remote(Server::open(url, self.model_name, self.model_timeout)?));
        }
        let Weights { built_in, transformer } =
            self.weights.map_or_else(|| Ok(Weights::shipped()), |file| weights(&request.dir.join(file)))?;
        let Some(transformer) = transformer.filter(|_| self.model.is_none()) else {
            return Ok(Model::BuiltIn(built_in));
        };
        let Request { dir, toolchain, .. } = request;
        let base = match self.base_model {
            Some(folder) => Base::in_folder(&dir.join(folder), &transformer.base),
            None => Base::from_hub(&transformer.base, &toolchain.cache, toolchain.offline, progress),
        };
        match base {
            Err(scorers::Error::Failure(cause)) => {
                let remedy = "Name a folder with --base-model, or choose --model built-in.";
                let cause = cause.trim_end_matches('.');
                request.warn(format!("the smaller built-in scorer stands in for the transformer: {cause}.\n{remedy}"));
                Ok(Model::BuiltIn(built_in))
            }
            base => Ok(Model::Neural(Box::new(transformer.tune(base?)?), built_in, transformer)),
        }
    }
}

fn weights(file: &Path) -> Result<Weights, Error> {
    let refusal = |cause: String| Error::Usage(format!("{}: {cause}", file.display()));
    let bytes = text::read_file(file, text::LARGEST_GENERATED)
        .map_err(|error| refusal(format!("{error}.\nName a file that `mantic train` wrote.")))?;
    Weights::from_bytes(&bytes).map_err(refusal)
}
