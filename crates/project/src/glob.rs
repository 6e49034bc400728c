//! Ant's file patterns, as POMs use them.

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

fn matches(pattern: &str, path: &str) -> bool {
    let pattern = pattern.replace('\\', "/");
    let mut steps: Vec<&str> = pattern.split('/').filter(|step| !step.is_empty()).collect();
    if pattern.ends_with('/') {
        steps.push("**");
    }
    let names: Vec<&str> = path.split('/').collect();
    wildcard(&steps, &names, &"**", |step, name| {
        wildcard(step.as_bytes(), name.as_bytes(), &b'*', |&wanted, &found| wanted == b'?' || wanted == found)
    })
}

/// `any_run` in the pattern stands for any number of items.
fn wildcard<T: PartialEq>(pattern: &[T], items: &[T], any_run: &T, fits: fn(&T, &T) -> bool) -> bool {
    // Only the last run is ever lengthened, which keeps the time below the product of the lengths.
    let (mut wanted, mut found, mut last_run) = (0, 0, None);
    while found < items.len() {
        match (pattern.get(wanted), last_run) {
            (Some(step), _) if step == any_run => (wanted, last_run) = (wanted + 1, Some((wanted + 1, found))),
            (Some(step), _) if fits(step, &items[found]) => (wanted, found) = (wanted + 1, found + 1),
            (_, Some((after, end))) => (wanted, found, last_run) = (after, end + 1, Some((after, end + 1))),
            (_, None) => return false,
        }
    }
    pattern[wanted..].iter().all(|step| step == any_run)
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
