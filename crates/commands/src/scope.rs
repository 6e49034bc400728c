//! Matches `--class`, `--method` and `--exclude`, and says so when one matches nothing.

use crate::Error;
use explore::{Api, Scope};
use std::collections::BTreeSet;
use wildmatch::WildMatch;

#[derive(Default)]
pub struct Filter {
    pub class: Vec<String>,
    pub method: Vec<String>,
    pub exclude: Vec<String>,
    pub all: bool,
}

/// Takes a binary or a source name. In a source name, a capital tells a class from a package.
pub fn package_of(class: &str) -> &str {
    let mut dots = class.match_indices('.').map(|(dot, _)| dot);
    let end = dots.find(|&dot| class[dot + 1..].starts_with(char::is_uppercase)).or(class.rfind('.'));
    end.filter(|_| !class.starts_with(char::is_uppercase)).map_or("", |end| &class[..end])
}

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

impl Scope for Filter {
    fn has_class(&self, class: &str) -> bool {
        let is_asked = self.class.is_empty() || self.class.iter().any(|pattern| matches(pattern, class));
        is_asked && !self.exclude.iter().any(|pattern| matches(pattern, class))
    }

    fn names_class(&self, class: &str) -> bool {
        self.class.iter().any(|pattern| !pattern.contains(['*', '?']) && matches(pattern, class))
    }

    fn has_member(&self, class: &str, member: &str) -> bool {
        let is_asked = self.method.is_empty() || self.method.iter().any(|it| matches_member(it, class, member));
        is_asked && !self.exclude.iter().any(|pattern| matches(pattern, &format!("{class}.{member}")))
    }

    fn excludes(&self, class: &str, member: &str) -> bool {
        self.exclude.iter().any(|pattern| matches(pattern, class) || matches(pattern, &format!("{class}.{member}")))
    }

    fn wants_unchanged(&self) -> bool {
        self.all || !self.method.is_empty()
    }
}

impl Filter {
    pub fn names_nothing(&self) -> bool {
        self.class.is_empty() && self.method.is_empty()
    }

    /// Takes out what is not in scope.
    pub fn apply(&self, members: &mut Vec<model::Member>, classes: &mut Vec<model::Class>) {
        members.retain(|member| self.has_class(&member.class) && self.has_member(&member.class, &member.name));
        classes.retain(|class| self.has_class(&class.class) && self.method.is_empty());
    }

    /// A name that matches nothing would read as "nothing changed".
    pub fn check(&self, api: &Api) -> Result<(), Error> {
        self.check_names(&explore::class_names(api), || explore::member_names(api, self))
    }

    /// `classes` are all that there are, each with whether it is public. `members` are those of the classes in scope.
    pub fn check_names(&self, classes: &[(String, bool)], members: impl Fn() -> BTreeSet<String>) -> Result<(), Error> {
        let public = || classes.iter().filter(|(_, is_public)| *is_public).map(|(name, _)| name.as_str());
        if let Some(pattern) = self.class.iter().find(|pattern| !public().any(|class| matches(pattern, class))) {
            let remedy = match classes.iter().find(|(class, _)| matches(pattern, class)) {
                Some((class, _)) => {
                    let package = package_of(class);
                    format!(
                        "{class} is not public: leave out --class to see it through its callers, or add --package-private '{package}'."
                    )
                }
                None => suggestion(pattern, public(), "Give a simple name, a qualified name or a glob."),
            };
            return Err(Error::Usage(format!("there is no public class `{pattern}`.\n{remedy}")));
        }
        if self.method.is_empty() {
            return Ok(());
        }
        let names = members();
        let exists = |pattern: &str| {
            names.iter().any(|name| matches_member(pattern, "", name))
                || public().any(|class| matches_member(pattern, class, "<init>"))
        };
        match self.method.iter().find(|pattern| !exists(pattern)) {
            Some(pattern) => {
                let remedy = suggestion(
                    pattern,
                    names.iter().map(String::as_str),
                    "Give the name alone, with no class or parameters.",
                );
                Err(Error::Usage(format!("no class in question has a public member `{pattern}`.\n{remedy}")))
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
