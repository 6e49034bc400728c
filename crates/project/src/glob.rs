//! Ant's file patterns, as POMs use them.

use glob::{MatchOptions, Pattern};
use serde::{Deserialize, Serialize};

/// With no includes, everything is included.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Selection {
    pub includes: Vec<String>,
    pub excludes: Vec<String>,
}

impl Selection {
    pub fn has(&self, path: &str) -> bool {
        let any = |patterns: &[String]| patterns.iter().any(|pattern| matches(pattern, path));
        (self.includes.is_empty() || any(&self.includes)) && !any(&self.excludes)
    }
}

/// Ant has no classes in brackets, takes `a**` for `a*`, and a final `/` for all that is below.
fn matches(pattern: &str, path: &str) -> bool {
    let pattern = pattern.replace('\\', "/");
    let steps = pattern.split('/').filter(|step| !step.is_empty()).chain(pattern.ends_with('/').then_some("**"));
    let translated = steps.map(|step| {
        let mut chars: Vec<char> = step.replace('[', "[[]").chars().collect();
        chars.dedup_by(|a, b| (*a, *b) == ('*', '*') && step != "**");
        String::from_iter(chars)
    });
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    Pattern::new(&Vec::from_iter(translated).join("/")).is_ok_and(|pattern| pattern.matches_with(path, options))
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn one_star_stays_in_a_folder_and_two_cross_folders() {
        assert!(matches("*.txt", "a.txt") && !matches("*.txt", "b/a.txt"));
        assert!(matches("**/*.txt", "a.txt") && matches("**/*.txt", "c/b/a.txt"));
        assert!(matches("old/", "old/b/A.java") && !matches("old/", "older/A.java"));
        assert!(matches("?.java", "A.java") && !matches("?.java", "AB.java"));
        assert!(matches("**.java", "A.java") && !matches("**.java", "b/A.java"));
        assert!(matches("\\a\\[b].txt", "a/[b].txt") && !matches("[b].txt", "b.txt"));
        assert!(!matches(&"*a".repeat(50), &("a".repeat(200) + "b")));
    }

    #[test]
    fn a_damaged_pattern_matches_itself_as_a_path() {
        fuzz::each_variation(&["src/**/a*b?.java"], |text| {
            let path = text.split(['/', '\\']).filter(|name| !name.is_empty()).collect::<Vec<_>>().join("/");
            assert!(path.is_empty() || matches(&path, &path));
        });
    }
}
