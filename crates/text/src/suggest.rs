//! Near matches for a name that is unknown.

const MOST_SUGGESTIONS: usize = 3;

/// "Did you mean …?" with the candidates nearest to `name`, if any is near. The earlier one wins a tie.
pub fn did_you_mean<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let tolerance = (name.len() / 3).clamp(1, 4);
    let shared_start = |candidate: &str| name.bytes().zip(candidate.bytes()).take_while(|(a, b)| a == b).count();
    let mut near: Vec<(usize, &str)> = candidates
        .into_iter()
        .map(|candidate| (strsim::damerau_levenshtein(&name.to_lowercase(), &candidate.to_lowercase()), candidate))
        .filter(|&(distance, candidate)| candidate != name && (distance <= tolerance || candidate.ends_with(name)))
        .collect();
    near.sort_by_key(|&(distance, candidate)| (distance, std::cmp::Reverse(shared_start(candidate))));
    let names: Vec<&str> = near.iter().take(MOST_SUGGESTIONS).map(|&(_, candidate)| candidate).collect();
    match names.split_last()? {
        (only, []) => Some(format!("Did you mean {only}?")),
        (last, others) => Some(format!("Did you mean {} or {last}?", others.join(", "))),
    }
}

#[cfg(test)]
mod tests {
    use super::did_you_mean;

    #[test]
    fn names_the_nearest_first_and_nothing_far() {
        assert_eq!(did_you_mean("mian", ["develop", "main"]).unwrap(), "Did you mean main?");
        assert_eq!(did_you_mean("3.55", ["2.55", "3.5", "10.1"]).unwrap(), "Did you mean 3.5 or 2.55?");
        assert_eq!(did_you_mean("fix", ["origin/fix"]).unwrap(), "Did you mean origin/fix?");
        assert_eq!(did_you_mean("release", ["main"]), None);
    }
}
