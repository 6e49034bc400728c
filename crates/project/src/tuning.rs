//! What the user tells Maven and Gradle, beyond their own configuration.

use std::path::{Path, PathBuf};

use crate::{Error, files};

#[derive(Clone, Debug, Default)]
pub struct Tuning {
    pub maven_profiles: Vec<String>,
    /// In place of the user's `settings.xml`.
    pub maven_settings: Option<PathBuf>,
    /// Each is `NAME=VALUE`, or a name alone.
    pub properties: Vec<String>,
}

impl Tuning {
    /// With the settings that `.mvn/maven.config` names at or above `dir`, unless others were given. A team's mirror is
    /// named there, and must also serve what mantic asks Maven outside the project.
    pub fn in_checkout(self, dir: &Path) -> Result<Tuning, Error> {
        let of_project = || {
            let root = dir.ancestors().find(|folder| folder.join(".mvn").is_dir())?;
            Some(root.join(settings_in(&files::read_text(&root.join(".mvn/maven.config")).ok()?)?))
        };
        if let Some(file) = self.maven_settings.as_ref().filter(|file| !file.is_file()) {
            return Err(Error::usage(format!("--maven-settings: {} is not a file", file.display())));
        }
        Ok(Tuning { maven_settings: self.maven_settings.or_else(|| of_project().filter(|it| it.is_file())), ..self })
    }

    pub(crate) fn for_maven(&self) -> Vec<String> {
        let settings = self.maven_settings.iter().map(|file| format!("--settings={}", file.display()));
        settings.chain(self.properties.iter().map(|property| format!("-D{property}"))).collect()
    }

    /// Apart from the rest, since Maven 4 refuses a profile that the POM at hand lacks.
    pub(crate) fn profiles_for_maven(&self) -> Option<String> {
        (!self.maven_profiles.is_empty()).then(|| format!("-P{}", self.maven_profiles.join(",")))
    }

    pub(crate) fn for_gradle(&self) -> Vec<String> {
        self.properties.iter().map(|property| format!("-P{property}")).collect()
    }

    /// Changes whenever a tool may answer otherwise, for cache keys.
    pub(crate) fn identity(&self) -> String {
        let settings = self.maven_settings.clone().or_else(|| Some(std::env::home_dir()?.join(".m2/settings.xml")));
        format!("{self:?} {:?}", settings.and_then(|file| files::stamp(&file)))
    }
}

/// From the project's root. Maven 3.9 wants one argument a line, and earlier ones split at any space.
fn settings_in(config: &str) -> Option<String> {
    let lines = config.trim_start_matches('\u{feff}').lines().filter(|line| !line.trim_start().starts_with('#'));
    let mut words = lines.flat_map(str::split_whitespace);
    let rest = words.find_map(|word| word.strip_prefix("--settings").or(word.strip_prefix("-s")))?;
    let file = if rest.is_empty() { words.next()? } else { rest.trim_start_matches('=') };
    let roots = ["${session.rootDirectory}", "${maven.multiModuleProjectDirectory}"];
    Some(roots.iter().fold(file.trim_matches('"').to_owned(), |file, root| file.replace(root, ".")))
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
