//! What the user tells Maven and Gradle, beyond their own configuration.

use std::env;
use std::path::{Path, PathBuf};

use crate::{Error, files};

const LOCAL_REPOSITORY: &str = "-Dmaven.repo.local=";

#[derive(Clone, Debug, Default)]
pub struct Tuning {
    pub maven_profiles: Vec<String>,
    /// In place of the user's `settings.xml`.
    pub maven_settings: Option<PathBuf>,
    /// Each is `NAME=VALUE`, or a name alone.
    pub properties: Vec<String>,
    /// Maven's, where an option names it. [`Self::in_checkout`] finds it.
    pub local_repository: Option<PathBuf>,
}

impl Tuning {
    /// With the settings and the local repository that Maven would take in `dir`. mantic runs it in other folders, where
    /// `.mvn/` is missing and a relative path leads elsewhere.
    pub fn in_checkout(self, dir: &Path) -> Result<Tuning, Error> {
        if let Some(file) = self.maven_settings.as_ref().filter(|file| !file.is_file()) {
            return Err(Error::usage(format!("--maven-settings: {} is not a file", file.display())));
        }
        let dir = &files::resolve(dir).unwrap_or_else(|_| dir.to_owned());
        let root = dir.ancestors().find(|folder| folder.join(".mvn").is_dir());
        let config = |name| root.and_then(|root| Some((root, files::read_text(&root.join(name)).ok()?)));
        let variable = |name| env::var(name).ok().map(|options| (dir.as_path(), options));
        let given = self.properties.iter().rev().find_map(|it| it.strip_prefix(&LOCAL_REPOSITORY[2..]));
        // The first that says anything wins.
        let options =
            [variable("MAVEN_ARGS"), config(".mvn/maven.config"), variable("MAVEN_OPTS"), config(".mvn/jvm.config")];
        let named = |options: &[Option<(&Path, String)>], find: fn(&str) -> Option<String>| {
            options.iter().flatten().find_map(|(folder, text)| Some(folder.join(find(text)?).components().collect()))
        };
        let local_repository = given.map(|path| dir.join(path)).or_else(|| named(&options, local_repository_in));
        let of_options = || named(&options[..2], settings_in).filter(|file: &PathBuf| file.is_file());
        Ok(Tuning { maven_settings: self.maven_settings.clone().or_else(of_options), local_repository, ..self })
    }

    /// Without the profiles, since Maven 4 refuses one that the POM at hand lacks.
    pub(crate) fn for_maven(&self) -> Vec<String> {
        let settings = self.maven_settings.iter().map(|file| format!("--settings={}", file.display()));
        let repository = self.local_repository.iter().map(|folder| format!("{LOCAL_REPOSITORY}{}", folder.display()));
        settings.chain(self.properties.iter().map(|property| format!("-D{property}"))).chain(repository).collect()
    }

    pub(crate) fn for_gradle(&self) -> Vec<String> {
        self.properties.iter().map(|property| format!("-P{property}")).collect()
    }

    /// Changes whenever a tool may answer otherwise, for cache keys.
    pub(crate) fn identity(&self) -> String {
        let settings = self.maven_settings.clone().or_else(|| Some(env::home_dir()?.join(".m2/settings.xml")));
        format!("{self:?} {:?}", settings.and_then(|file| files::stamp(&file)))
    }
}

fn settings_in(options: &str) -> Option<String> {
    let mut words = words(options);
    let rest = words.find_map(|word| word.strip_prefix("--settings").or(word.strip_prefix("-s")))?;
    path(if rest.is_empty() { words.next()? } else { rest.trim_start_matches('=') })
}

fn local_repository_in(options: &str) -> Option<String> {
    path(words(options).filter_map(|word| word.strip_prefix(LOCAL_REPOSITORY)).last()?)
}

/// Maven 3.9 wants one argument a line, and earlier ones split at any space.
fn words(options: &str) -> impl Iterator<Item = &str> {
    let lines = options.trim_start_matches('\u{feff}').lines().filter(|line| !line.trim_start().starts_with('#'));
    lines.flat_map(str::split_whitespace)
}

/// From the project's root. `None` if only Maven can tell what it stands for.
fn path(word: &str) -> Option<String> {
    let roots = ["${session.rootDirectory}", "${maven.multiModuleProjectDirectory}"];
    let path = roots.iter().fold(word.trim_matches('"').to_owned(), |path, root| path.replace(root, "."));
    (!path.contains("${")).then_some(path)
}

#[cfg(test)]
mod tests {
    use super::settings_in;

    #[test]
    fn settings_are_found_however_they_are_named() {
        let configs = [
            "-T2 -s ./ci.xml",
            "\u{feff}--settings\r\n./ci.xml\r\n",
            "# -s old.xml\n-Pfast\n--settings=${session.rootDirectory}/ci.xml",
            "-s./ci.xml --show-version",
        ];
        assert_eq!(configs.map(settings_in), configs.map(|_| Some("./ci.xml".to_owned())));
        assert_eq!(settings_in("--show-version -Dskip"), None);
        fuzz::each_variation(&configs, |text| assert!(settings_in(text).is_none() || text.contains("-s")));
    }
}
