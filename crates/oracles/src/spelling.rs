//! How a file spells an oracle: its tag, and the names of its classes.

use model::{Oracle, Source};
use spec::Classes;
use std::sync::Arc;

/// An oracle without a tag was written by hand.
pub(crate) const TAGS: [(Source, &str); 2] = [(Source::Execution, "@inferred"), (Source::Javadoc, "@javadoc")];

pub(crate) fn tag(source: Source) -> Option<&'static str> {
    match source {
        Source::User => None,
        // A guard is read off the code, so it goes when the code changes.
        Source::Execution | Source::Guard => Some(TAGS[0].1),
        Source::Javadoc | Source::Annotation => Some(TAGS[1].1),
    }
}

/// Spells each class with its full name, resolved as in a formula about the class `home`.
pub(crate) fn qualified(oracle: &Oracle, home: &str, classes: &dyn Classes) -> Oracle {
    with_classes(oracle, &|written| full_name(written, home, classes).unwrap_or_else(|| written.into()))
}

/// Drops the packages that go without saying in a formula about `home`.
pub(crate) fn shortened(oracle: Oracle, home: &str, classes: &dyn Classes) -> Oracle {
    let short = with_classes(&oracle, &|name| {
        let simple = spec::without_package(name);
        if full_name(simple, home, classes).as_deref() == Some(name) { simple.into() } else { name.into() }
    });
    if oracle.example().is_some() {
        return short;
    }
    // The parser knows a class by its capitals, so it may read a simple name as something else.
    let read_back = short.expr.to_string().parse().map(|expr| Oracle { expr, ..short.clone() });
    if read_back.is_ok_and(|it| qualified(&it, home, classes).says_the_same(&oracle)) { short } else { oracle }
}

fn with_classes(oracle: &Oracle, rename: &dyn Fn(&str) -> Arc<str>) -> Oracle {
    if let Some(example) = oracle.example() {
        return Oracle::of_example(&example.with_classes(rename), oracle.source);
    }
    let exception = oracle.exception.as_deref().map(|class| rename(class).to_string());
    Oracle::new(oracle.kind, oracle.expr.with_classes(rename), exception, oracle.source)
}

pub(crate) fn full_name(written: &str, home: &str, classes: &dyn Classes) -> Option<Arc<str>> {
    let (element, dimensions) = written.split_at(written.find('[').unwrap_or(written.len()));
    let class = classes.class(&classes.resolve(element, home)?)?;
    Some(format!("{}{dimensions}", class.source_name).into())
}
