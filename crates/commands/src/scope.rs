//! Matches `--class`, `--method` and `--exclude`, and says so when one matches nothing.

use crate::Error;
use explore::{Api, Scope};
use std::collections::BTreeSet;
use wildmatch::WildMatch;

const MOST_OVERLOADS_NAMED: usize = 12;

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
    let pattern = pattern.split('(').next().unwrap_or(pattern).trim_end();
    matches(pattern, member) || (member == "<init>" && class.rsplit('.').next() == Some(pattern))
}

/// `pad(String, int)` names one overload. `pad()` names all, as `pad` does: people write it so for any method.
fn matches_params(pattern: &str, params: &[String]) -> bool {
    let Some((_, list)) = pattern.trim_end().trim_end_matches(')').split_once('(') else { return true };
    let (mut erased, mut depth) = (String::new(), 0);
    for sign in list.replace("...", "[]").chars() {
        depth += i32::from(sign == '<');
        erased.extend((depth == 0).then_some(sign));
        depth -= i32::from(sign == '>');
    }
    // A declaration may be pasted with its modifiers and names.
    let types = Vec::from_iter(erased.split(',').filter_map(|it| it.split_whitespace().find(|it| *it != "final")));
    types.is_empty() || types.len() == params.len() && types.iter().zip(params).all(|(ty, param)| matches(ty, param))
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

    fn has_overload(&self, class: &str, member: &str, params: &[String]) -> bool {
        self.method.is_empty()
            || self.method.iter().any(|it| matches_member(it, class, member) && matches_params(it, params))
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
        members.retain(|member| self.has_overload(&member.class, &member.name, &member.params));
        classes.retain(|class| self.has_class(&class.class) && self.method.is_empty());
    }

    /// A name that matches nothing would read as "nothing changed".
    pub fn check(&self, api: &Api) -> Result<(), Error> {
        self.check_names(&explore::class_names(api), || explore::member_names(api, self))?;
        for pattern in self.method.iter().filter(|pattern| pattern.contains('(')) {
            let name = pattern.split('(').next().unwrap_or_default().into();
            let overloads = Filter { class: self.class.clone(), method: vec![name], ..Filter::default() };
            let overloads = Vec::from_iter(explore::members(api, &overloads).iter().map(|it| it.entry(api)));
            if !overloads.is_empty() && !overloads.iter().any(|it| matches_params(pattern, &it.params)) {
                let there_are = Vec::from_iter(BTreeSet::from_iter(overloads.iter().map(model::Member::signature)));
                let remedy = format!("There are {}.", text::listed(&there_are, MOST_OVERLOADS_NAMED));
                return Err(Error::Usage(format!("no overload has the parameters of `{pattern}`.\n{remedy}")));
            }
        }
        Ok(())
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
                    "Give the name with no class, such as `pad` or `pad(String, int)`.",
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
