//! Reads `mantic.toml`, and lets the command line override it.

use crate::args::Settings;
use crate::failure::Failure;
use serde::de::DeserializeOwned;
use std::env;
use std::path::Path;

pub const FILE_NAME: &str = "mantic.toml";

/// The settings of the command line over those of `mantic.toml`. All paths come out absolute.
pub fn settings(dir: &Path, given: Settings) -> Result<Settings, Failure> {
    let given = given.relative_to(dir);
    let Some((folder, stored)) = nearest::<Settings>(dir)? else { return Ok(given) };
    Ok(given.over(stored.relative_to(folder)))
}

/// The nearest `mantic.toml`, looked for from `dir` up to the root of its repository, after the folder that has it.
pub fn nearest<T: DeserializeOwned>(dir: &Path) -> Result<Option<(&Path, T)>, Failure> {
    let Some(folder) = folders_above(dir).find(|folder| folder.join(FILE_NAME).is_file()) else { return Ok(None) };
    let file = folder.join(FILE_NAME);
    let refusal = |cause: String| Failure::Usage(format!("{}: {}", file.display(), cause.trim_end()));
    let bytes = text::read_file(&file, text::LARGEST_HANDWRITTEN).map_err(|error| refusal(error.to_string()))?;
    let stored = toml::from_str(&text::decoded(&bytes)).map_err(|error| refusal(error.to_string()))?;
    Ok(Some((folder, stored)))
}

/// `dir` and its parents, up to the root of its repository.
pub fn folders_above(dir: &Path) -> impl Iterator<Item = &Path> {
    let root = dir.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(dir);
    dir.ancestors().take_while(move |folder| folder.starts_with(root))
}

impl Settings {
    fn relative_to(self, dir: &Path) -> Settings {
        let entries = self.classpath.iter().flat_map(env::split_paths).filter(|entry| !entry.as_os_str().is_empty());
        Settings {
            classpath: entries.map(|entry| dir.join(entry).to_string_lossy().into_owned()).collect(),
            oracles: self.oracles.map(|oracles| dir.join(oracles)),
            allow_read: self.allow_read.iter().map(|path| dir.join(path)).collect(),
            jdk: self.jdk.map(|jdk| dir.join(jdk)),
            maven_settings: self.maven_settings.map(|file| dir.join(file)),
            output: self.output.map(|output| dir.join(output)),
            ..self
        }
    }

    /// What adds to a run is joined; what chooses among alternatives is replaced.
    fn over(self, stored: Settings) -> Settings {
        fn or<T>(given: Vec<T>, stored: Vec<T>) -> Vec<T> {
            if given.is_empty() { stored } else { given }
        }
        Settings {
            class: or(self.class, stored.class),
            method: or(self.method, stored.method),
            exclude: [stored.exclude, self.exclude].concat(),
            all: self.all || stored.all,
            package_private: [stored.package_private, self.package_private].concat(),
            factory: [stored.factory, self.factory].concat(),
            with_tests: self.with_tests || stored.with_tests,
            oracles: self.oracles.or(stored.oracles),
            seed: self.seed.or(stored.seed),
            calls: self.calls.or(stored.calls),
            time: self.time.or(stored.time),
            fresh: self.fresh || stored.fresh,
            jobs: self.jobs.or(stored.jobs),
            shard: self.shard,
            classpath: [self.classpath, stored.classpath].concat(),
            jdk: self.jdk.or(stored.jdk),
            jvm_arg: [stored.jvm_arg, self.jvm_arg].concat(),
            allow_read: [stored.allow_read, self.allow_read].concat(),
            offline: self.offline || stored.offline,
            maven_profile: or(self.maven_profile, stored.maven_profile),
            maven_settings: self.maven_settings.or(stored.maven_settings),
            build_property: [stored.build_property, self.build_property].concat(),
            format: self.format.or(stored.format),
            output: self.output.or(stored.output),
            formulas: self.formulas.or(stored.formulas),
            preserved: self.preserved || stored.preserved,
            fail_on: or(self.fail_on, stored.fail_on),
            hints: stored.hints,
            flows: stored.flows,
        }
    }
}
