//! Lists in sentences.

/// "a, b and 3 more", with at most `most` names.
pub fn listed(names: &[impl AsRef<str>], most: usize) -> String {
    let (named, others) = names.split_at(names.len().min(most));
    let named = Vec::from_iter(named.iter().map(AsRef::as_ref)).join(", ");
    if others.is_empty() { named } else { format!("{named} and {} more", others.len()) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_beyond_the_most_are_counted() {
        let lists = [0, 2, 5].map(|count| super::listed(&["a", "b", "c", "d", "e"][..count], 2));
        assert_eq!(lists, ["", "a, b", "a, b and 3 more"]);
    }
}
