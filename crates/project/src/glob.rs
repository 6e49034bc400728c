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
    match pattern.split_first() {
        None => items.is_empty(),
        Some((first, rest)) if first == any_run => {
            (0..=items.len()).any(|skipped| wildcard(rest, &items[skipped..], any_run, fits))
        }
        Some((first, rest)) => {
            items.first().is_some_and(|item| fits(first, item)) && wildcard(rest, &items[1..], any_run, fits)
        }
    }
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
    }
}
