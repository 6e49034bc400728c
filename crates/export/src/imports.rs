//! Turns the qualified names in Java source into imports.

use java::ClassPath;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// The source with simple names, and the classes to import. Of two classes with one simple name, neither is shortened.
pub fn shortened(path: &ClassPath, package: &str, source: &str) -> (String, BTreeSet<String>) {
    let mut bare = BTreeSet::new();
    let mut uses = Vec::new();
    for place in dotted_names(source) {
        let name = &source[place.clone()];
        let mut ends = name.match_indices('.').map(|(dot, _)| dot).chain([name.len()]);
        bare.extend(ends.next().map(|end| &name[..end]));
        uses.extend(ends.find(|&end| path.class(&name[..end]).is_some()).map(|end| place.start..place.start + end));
    }
    let split = |class: &Range<usize>| source[class.clone()].rsplit_once('.').expect("it has a package");
    let mut packages = BTreeMap::<&str, BTreeSet<&str>>::new();
    uses.iter().map(split).for_each(|(package, simple)| _ = packages.entry(simple).or_default().insert(package));

    let (mut text, mut imports, mut copied) = (String::new(), BTreeSet::new(), 0);
    for class in uses {
        let (own_package, simple) = split(&class);
        if packages[simple].len() == 1 && !bare.contains(simple) {
            text += &source[copied..class.start];
            copied = class.end - simple.len();
            imports.extend((own_package != package).then(|| source[class].to_owned()));
        }
    }
    (text + &source[copied..], imports)
}

/// The source with the bare names of that class's static methods, and whether it had any.
pub fn with_static_import(class: &str, source: &str) -> (String, bool) {
    let (prefix, mut text, mut copied) = (format!("{class}."), String::new(), 0);
    for name in dotted_names(source).into_iter().filter(|name| source[name.clone()].starts_with(&prefix)) {
        text += &source[copied..name.start];
        copied = name.start + prefix.len();
    }
    (text + &source[copied..], copied > 0)
}

/// Where names such as `a` and `a.b.C` stand, outside literals and after no dot.
fn dotted_names(source: &str) -> Vec<Range<usize>> {
    let is_part = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$' | '.');
    let mut names = Vec::new();
    for stretch in code_stretches(source) {
        let mut start = stretch.start;
        for word in source[stretch].split(|c| !is_part(c)) {
            if !word.is_empty() && !word.starts_with('.') {
                names.push(start..start + word.len());
            }
            start += word.len() + source[start + word.len()..].chars().next().map_or(0, char::len_utf8);
        }
    }
    names
}

/// The parts of Java source that lie outside its strings and characters.
pub fn code_stretches(source: &str) -> Vec<Range<usize>> {
    let (mut stretches, mut start, mut chars) = (Vec::new(), 0, source.char_indices());
    while let Some((at, quote)) = chars.find(|(_, c)| matches!(c, '"' | '\'')) {
        stretches.push(start..at);
        start = source.len();
        while let Some((at, c)) = chars.next() {
            if c == '\\' {
                chars.next();
            } else if c == quote {
                start = at + 1;
                break;
            }
        }
    }
    stretches.push(start..source.len());
    stretches
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_stretches_lie_in_order_in_damaged_source() {
        let whole = r#"java.util.List<é.B> a = f("x.Y \" '", '"', '\'').g;"#;
        let names = Vec::from_iter(dotted_names(whole).into_iter().map(|name| &whole[name]));
        assert_eq!(names, ["java.util.List", "é.B", "a", "f"]);
        fuzz::each_variation(&[whole], |source| {
            for places in [dotted_names(source), code_stretches(source)] {
                assert!(places.windows(2).all(|pair| pair[0].end <= pair[1].start));
                assert!(places.into_iter().all(|place| !source[place].contains(['"', '\''])));
            }
        });
    }
}
