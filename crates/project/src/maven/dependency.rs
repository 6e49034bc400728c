//! A dependency as a POM states it.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a POM leaves out is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Dependency {
    pub group: String,
    pub artifact: String,
    pub version: String,
    pub classifier: String,
    /// Maven's `type`.
    pub kind: String,
    pub scope: String,
    pub optional: bool,
    pub system_path: String,
    /// Groups and artifacts.
    pub exclusions: Vec<(String, String)>,
}

impl Dependency {
    /// Reads `group:artifact:version`.
    pub fn parse(coordinates: &str) -> Option<Dependency> {
        let parts: Vec<&str> = coordinates.split(':').collect();
        let [group, artifact, version] = parts[..] else { return None };
        let is_name = |part: &&str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || "._-+".contains(c));
        parts.iter().all(is_name).then(|| Dependency {
            group: group.to_owned(),
            artifact: artifact.to_owned(),
            version: version.to_owned(),
            ..Dependency::default()
        })
    }

    /// The same artifact without what it depends on.
    pub fn alone(&self) -> Dependency {
        Dependency { exclusions: vec![("*".to_owned(), "*".to_owned())], ..self.clone() }
    }

    /// Whether the version may stand for other code tomorrow.
    pub fn is_moving(&self) -> bool {
        self.version.ends_with("SNAPSHOT") || ["LATEST", "RELEASE"].contains(&self.version.as_str())
    }

    pub fn is_for_tests(&self) -> bool {
        self.scope == "test"
    }

    /// Whether both name one jar, in whatever version.
    pub fn is_same_artifact(&self, other: &Dependency) -> bool {
        (&self.group, &self.artifact, &self.classifier) == (&other.group, &other.artifact, &other.classifier)
    }

    /// Whether the version is known, with no parent or property missing.
    pub fn is_complete(&self) -> bool {
        !self.version.is_empty() && !self.to_string().contains("${")
    }

    /// Fills in the version and the scope from `dependencyManagement`.
    pub fn complete_from(&mut self, managed: &[Dependency]) {
        let Some(defaults) = managed.iter().find(|other| other.is_same_artifact(self)) else { return };
        for (field, default) in [(&mut self.version, &defaults.version), (&mut self.scope, &defaults.scope)] {
            if field.is_empty() {
                field.clone_from(default);
            }
        }
    }

    pub fn to_xml(&self) -> String {
        let exclusion = |(group, artifact): &(String, String)| {
            format!("<exclusion>{}{}</exclusion>", element("groupId", group), element("artifactId", artifact))
        };
        let fields = [
            element("groupId", &self.group),
            element("artifactId", &self.artifact),
            element("version", &self.version),
            element("classifier", &self.classifier),
            element("type", &self.kind),
            element("scope", &self.scope),
        ];
        let exclusions: String = self.exclusions.iter().map(exclusion).collect();
        format!("<dependency>{}<exclusions>{exclusions}</exclusions></dependency>\n", fields.concat())
    }
}

impl fmt::Display for Dependency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.group, self.artifact, self.version)
    }
}

/// An XML element, or nothing for empty text.
pub fn element(name: &str, text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;");
    if text.is_empty() { text } else { format!("<{name}>{text}</{name}>") }
}
