//! Maven's ranges of versions, such as `[1.0,2.0)`.

use std::cmp::Ordering;

/// Whether `wanted`, which is a version or some ranges, allows `version`. Only the numbers count, and a version with a
/// qualifier such as `-SNAPSHOT` comes just before the one without.
pub fn allows(wanted: &str, version: &str) -> bool {
    if !wanted.starts_with(['[', '(']) {
        return wanted == version;
    }
    wanted.split_inclusive([']', ')']).any(|range| {
        let range = range.trim_start_matches([',', ' ']);
        let bounds = range.trim_matches(['[', '(', ']', ')']);
        let Some((least, most)) = bounds.split_once(',') else { return bounds.trim() == version };
        let is_inside = |bound: &str, side: Ordering, is_closed: bool| {
            let order = rank(version).cmp(&rank(bound.trim()));
            bound.trim().is_empty() || order == side || order.is_eq() && is_closed
        };
        is_inside(least, Ordering::Greater, range.starts_with('['))
            && is_inside(most, Ordering::Less, range.ends_with(']'))
    })
}

fn rank(version: &str) -> (Vec<u64>, bool) {
    let mut numbers: Vec<u64> = version.split(['.', '-']).map_while(|part| part.parse().ok()).collect();
    let is_final = numbers.len() == version.split(['.', '-']).count();
    while numbers.pop_if(|last| *last == 0).is_some() {}
    (numbers, is_final)
}

#[cfg(test)]
mod tests {
    use super::allows;

    #[test]
    fn a_range_has_its_bounds() {
        let allowed =
            [("1.0", "1.0"), ("[1,2)", "1.10"), ("[1,2)", "2.0-SNAPSHOT"), ("(,1],[3,)", "3.0"), ("[2]", "2")];
        assert_eq!(allowed.map(|(wanted, version)| allows(wanted, version)), [true; 5]);
        let refused = [("1.0", "1.1"), ("[1,2)", "2.0"), ("[1,2)", "2.1-SNAPSHOT"), ("(,1],[3,)", "2"), ("[1]", "2")];
        assert_eq!(refused.map(|(wanted, version)| allows(wanted, version)), [false; 5]);
        fuzz::each_variation(&["(,1.0],[3-SNAPSHOT,)"], |wanted| _ = allows(wanted, "1"));
    }
}
