//! Turns the qualified names in Java source into imports.

use java::ClassPath;
use spec::dotted_names;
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
        let is_usual = own_package == "java.lang" && path.class(&format!("{package}.{simple}")).is_none();
        if packages[simple].len() == 1 && (is_usual || own_package != "java.lang" && !bare.contains(simple)) {
            text += &source[copied..class.start];
            copied = class.end - simple.len();
            imports.extend((own_package != package && own_package != "java.lang").then(|| source[class].to_owned()));
        }
    }
    (text + &source[copied..], imports)
}

/// The warnings that javac may have for the source, since it names a generic class or something deprecated.
pub fn warnings(path: &ClassPath, source: &str) -> Vec<&'static str> {
    let mut classes = Vec::new();
    for name in dotted_names(source).into_iter().map(|name| &source[name]) {
        let ends = name.match_indices('.').map(|(dot, _)| dot).chain([name.len()]);
        let named =
            |end: usize| path.binary_name(&name[..end]).or_else(|| path.binary_name(&format!("java.lang.{name}")));
        classes.extend(
            ends.filter_map(named).filter_map(|it| Some((path.class(&it)?, spec::simple_name(name).to_owned()))),
        );
    }
    let is_raw =
        classes.iter().any(|(class, last)| !class.type_params.is_empty() && spec::simple_name(&class.name) == last);
    let is_deprecated = classes.iter().flat_map(|(class, _)| &class.methods).filter(|it| it.is_deprecated).any(|it| {
        let name = if it.is_constructor() { spec::simple_name(&it.owner) } else { &it.name };
        source.contains(&format!(".{name}(")) || source.contains(&format!("new {name}("))
    });
    let all = [("deprecation", is_deprecated), ("rawtypes", is_raw), ("unchecked", is_raw)];
    all.into_iter().filter_map(|(warning, applies)| applies.then_some(warning)).collect()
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

#[cfg(test)]
mod tests {
    use spec::{code_stretches, dotted_names};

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
