//! Matches `--class`, `--method` and `--exclude`, and says so when one matches nothing.

use crate::args::Settings;
use crate::failure::Failure;
use explore::{Api, Scope};
use std::collections::BTreeSet;
use wildmatch::WildMatch;

pub struct Filter<'s>(pub &'s Settings);

/// A pattern matches a whole name, or its end after a dot: `Entry`, `Map.Entry`, `java.util.Map$Entry`, `java.*`.
pub fn matches(pattern: &str, name: &str) -> bool {
    let glob = WildMatch::new(&pattern.replace(['$', '/', '#'], "."));
    let name = name.replace('$', ".");
    std::iter::once(0).chain(name.match_indices('.').map(|(dot, _)| dot + 1)).any(|start| glob.matches(&name[start..]))
}

fn matches_member(pattern: &str, class: &str, member: &str) -> bool {
    let pattern = pattern.trim_end_matches("()");
    matches(pattern, member) || (member == "<init>" && class.rsplit('.').next() == Some(pattern))
}

impl Scope for Filter<'_> {
    fn has_class(&self, class: &str) -> bool {
        let is_asked = self.0.class.is_empty() || self.0.class.iter().any(|pattern| matches(pattern, class));
        is_asked && !self.0.exclude.iter().any(|pattern| matches(pattern, class))
    }

    fn names_class(&self, class: &str) -> bool {
        self.0.class.iter().any(|pattern| !pattern.contains(['*', '?']) && matches(pattern, class))
    }

    fn has_member(&self, class: &str, member: &str) -> bool {
        let is_asked = self.0.method.is_empty() || self.0.method.iter().any(|it| matches_member(it, class, member));
        is_asked && !self.0.exclude.iter().any(|pattern| matches(pattern, &format!("{class}.{member}")))
    }

    fn excludes(&self, class: &str, member: &str) -> bool {
        self.0.exclude.iter().any(|pattern| matches(pattern, class) || matches(pattern, &format!("{class}.{member}")))
    }

    fn wants_unchanged(&self) -> bool {
        self.0.all || !self.0.method.is_empty()
    }
}

impl Filter<'_> {
    /// A name that matches nothing would read as "nothing changed".
    pub fn check(&self, api: &Api) -> Result<(), Failure> {
        self.check_names(&explore::class_names(api), || explore::member_names(api, self))
    }

    /// `classes` are all that there are, each with whether it is public. `members` are those of the classes in scope.
    pub fn check_names(
        &self,
        classes: &[(String, bool)],
        members: impl Fn() -> BTreeSet<String>,
    ) -> Result<(), Failure> {
        let public = || classes.iter().filter(|(_, is_public)| *is_public).map(|(name, _)| name.as_str());
        if let Some(pattern) = self.0.class.iter().find(|pattern| !public().any(|class| matches(pattern, class))) {
            let remedy = match classes.iter().find(|(class, _)| matches(pattern, class)) {
                Some((class, _)) => {
                    let package = crate::packages::of(class);
                    format!(
                        "{class} is not public: leave out --class to see it through its callers, or add --package-private '{package}'."
                    )
                }
                None => suggestion(pattern, public(), "Give a simple name, a qualified name or a glob."),
            };
            return Err(Failure::Usage(format!("there is no public class `{pattern}`.\n{remedy}")));
        }
        if self.0.method.is_empty() {
            return Ok(());
        }
        let names = members();
        let exists = |pattern: &str| {
            names.iter().any(|name| matches_member(pattern, "", name))
                || public().any(|class| matches_member(pattern, class, "<init>"))
        };
        match self.0.method.iter().find(|pattern| !exists(pattern)) {
            Some(pattern) => {
                let remedy = suggestion(
                    pattern,
                    names.iter().map(String::as_str),
                    "Give the name alone, with no class or parameters.",
                );
                Err(Failure::Usage(format!("no class in question has a public member `{pattern}`.\n{remedy}")))
            }
            None => Ok(()),
        }
    }
}

pub fn suggestion<'n>(typed: &str, names: impl Iterator<Item = &'n str>, otherwise: &str) -> String {
    let simple = |name: &str| spec::simple_name(name).to_lowercase();
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&simple(typed), &simple(name));
    let nearest = names.map(|name| (likeness(name), name)).filter(|(likeness, _)| *likeness >= 0.6);
    nearest.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(otherwise.to_owned(), |(_, name)| format!("Did you mean {name}?"))
}
