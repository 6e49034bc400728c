//! The pretrained base model: from a folder, from the cache, or from the hub.

use std::path::Path;

use project::Cache;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use transformer::Bert;

use crate::{Error, Progress, hub};

pub struct Base {
    pub(crate) bert: Bert,
    pub identity: Identity,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    /// On the hub, or the folder that it was trained from.
    pub name: String,
    /// Of `vocab.txt` and `model.safetensors`. Unknown before a model's first training.
    pub sha256: Option<[String; 2]>,
}

const FILES: [&str; 3] = ["config.json", "vocab.txt", "model.safetensors"];

/// In megabytes, for each of the files. A large BERT has 1,340 MB of weights, and a vocabulary for all languages 1 MB.
const LARGEST: [u64; 3] = [16, 16, 2048];

/// The commit of the usual base model that has its checksums.
const USUAL_REVISION: &str = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41";

impl Identity {
    /// That of the shipped weights.
    pub fn usual() -> Identity {
        let sha256 = [
            "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
            "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        ];
        Identity { name: "sentence-transformers/all-MiniLM-L6-v2".into(), sha256: Some(sha256.map(String::from)) }
    }

    pub fn named(name: &str) -> Identity {
        Identity { name: name.into(), sha256: None }
    }
}

impl Base {
    pub fn in_folder(folder: &Path, wanted: &Identity) -> Result<Base, Error> {
        Base::read(folder, wanted).map_err(|cause| {
            let remedy = format!("Name a folder that has {} of {}.", FILES.join(", "), wanted.name);
            Error::Usage(format!("{}: {cause}.\n{remedy}", folder.display()))
        })
    }

    /// Downloads it, unless mantic's cache or that of the hub's own clients has it.
    pub fn from_hub(wanted: &Identity, cache: &Cache, offline: bool, progress: &dyn Progress) -> Result<Base, Error> {
        let name = &wanted.name;
        let is_part = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        if !name.split_once('/').is_some_and(|(owner, model)| is_part(owner) && is_part(model)) {
            return Err(Error::Usage(format!(
                "the base model `{name}` is neither a folder nor OWNER/NAME on the hub.\nName its folder with --base-model."
            )));
        }
        // Without checksums, nothing tells which of those copies is meant.
        let mut copies = wanted.sha256.iter().flat_map(|_| hub::snapshots(name));
        if let Some(base) = copies.find_map(|folder| Base::read(&folder, wanted).ok()) {
            return Ok(base);
        }
        let mut fresh = None;
        let folder = cache.entry("models", name, |folder| {
            let failure = |cause: String| Error::Failure(format!("cannot download {name}: {cause}"));
            if offline || hub::is_offline() {
                let setting = if offline { "--offline" } else { "HF_HUB_OFFLINE" };
                return Err(Error::Failure(format!("{name} is not in the cache, and {setting} forbids its download")));
            }
            let revision = if wanted.sha256 == Identity::usual().sha256 { USUAL_REVISION } else { "main" };
            progress.step(&format!("Downloading {name}, once"));
            let fetch = |(file, largest): (&str, u64)| {
                hub::download(&format!("{name}/resolve/{revision}/{file}"), &folder.join(file), largest, progress)
                    .map_err(|cause| failure(format!("{file}: {cause}")))
            };
            let fetched = FILES.into_iter().zip(LARGEST).try_for_each(fetch);
            progress.downloading(None);
            fresh = Some(fetched.and_then(|()| Base::read(folder, wanted).map_err(failure))?);
            Ok(())
        })?;
        let damaged = |cause| Error::Failure(format!("{name} in the cache: {cause}.\nDelete {}.", folder.display()));
        fresh.map_or_else(|| Base::read(&folder, wanted).map_err(damaged), Ok)
    }

    fn read(folder: &Path, wanted: &Identity) -> Result<Base, String> {
        let [config, vocabulary, weights] = std::array::from_fn(|at| {
            let file = FILES[at];
            text::read_file(&folder.join(file), LARGEST[at]).map_err(|cause| format!("cannot read {file}: {cause}"))
        });
        // Git on Windows changes the ends of the vocabulary's lines.
        let (config, vocabulary, weights) = (text::decoded(&config?), text::decoded(&vocabulary?), weights?);
        let found = [vocabulary.as_bytes(), &weights].map(|content| format!("{:x}", Sha256::digest(content)));
        for ((file, found), expected) in FILES[1..].iter().zip(&found).zip(wanted.sha256.iter().flatten()) {
            if found != expected {
                return Err(format!("{file} has the SHA-256 checksum {found}, not {expected}"));
            }
        }
        let bert = Bert::new(&config, &vocabulary, &weights).map_err(|cause| cause.to_string())?;
        let (found, usual) = (Identity { name: wanted.name.clone(), sha256: Some(found) }, Identity::usual());
        Ok(Base { bert, identity: if found.sha256 == usual.sha256 { usual } else { found } })
    }
}
