//! A JUnit test for each witness of a diff, which passes on the new version and fails on the old.

use crate::test_class::{Statement, Test, TestClass, class_for, quoted};
use crate::{Omission, naming};
use model::{Entries, Oracle, Outcome, Witness};
use spec::code_stretches;

pub fn regressions(diff: &Entries) -> (Vec<TestClass>, Vec<Omission>) {
    let (mut classes, mut omissions) = (Vec::new(), Vec::new());
    let of_members = diff.members.iter().map(|member| {
        let own = member.own_witnesses();
        (&member.class, naming::of_member(member), own.collect(), &member.oracles)
    });
    let of_classes = diff.classes.iter().map(|class| (&class.class, "invariant".into(), Vec::new(), &class.oracles));
    let mut seen = Vec::new();
    for (tested, stem, own, oracles) in of_members.chain(of_classes) {
        for witness in own.into_iter().chain(oracles.iter().filter_map(Oracle::difference)) {
            if seen.contains(&&witness.java) {
                continue;
            }
            seen.push(&witness.java);
            let Some((ending, body)) = test_of(witness).filter(|_| witness.clock.is_none()) else {
                let reason = match &witness.clock {
                    Some(instant) => format!("it shows only at {instant}, and a test cannot set the JVM's clock"),
                    None => "one version was stopped on it".into(),
                };
                omissions.push(Omission { what: witness.short.clone(), reason });
                continue;
            };
            let class = class_for(&mut classes, tested, "RegressionTest");
            let (name, body) =
                (class.free_name(&format!("{stem}_{ending}")), body.into_iter().map(Statement::Plain).collect());
            class.tests.push(Test { name, subjects: vec![witness.short.clone()], body, ..Test::default() });
        }
    }
    (classes, omissions)
}

/// The end of its name, and its lines.
fn test_of(witness: &Witness) -> Option<(String, Vec<String>)> {
    let (mut lines, value) = statements_and_value(&witness.java);
    let is_void = value == quoted("returns");
    let ending = match (&witness.old, &witness.new) {
        (Outcome::Stopped(_), _) | (_, Outcome::Stopped(_)) => return None,
        (_, Outcome::Throws(class)) => {
            lines.insert(0, "Throwable failure = assertThrows(Throwable.class, () -> {".into());
            lines.extend((!is_void).then(|| format!("Object unreached = {value};")));
            // The old version may throw a subclass.
            lines.extend([
                "});".into(),
                format!("assertEquals({}, failure.getClass().getCanonicalName());", quoted(class)),
            ]);
            format!("nowThrows{}", class.rsplit('.').next()?)
        }
        (old, new) => {
            let shown = if matches!(new, Outcome::Text(_)) { "String.valueOf" } else { "shown" };
            let equality = || format!("assertEquals({}, {shown}({value}));", quoted(&new.to_string()));
            lines.extend(witness.verify.clone().or_else(|| (!is_void).then(equality)));
            if matches!(old, Outcome::Throws(_)) { "noLongerThrows" } else { "givesItsNewValue" }.into()
        }
    };
    Some((ending, lines))
}

/// A witness's statements, one a line, and the expression that it returns.
pub(crate) fn statements_and_value(witness: &str) -> (Vec<String>, String) {
    let (mut statements, mut start, mut depth) = (Vec::new(), 0, 0);
    for stretch in code_stretches(witness) {
        for (at, c) in witness[stretch.clone()].char_indices().map(|(at, c)| (stretch.start + at, c)) {
            depth += i32::from("{(".contains(c)) - i32::from("})".contains(c));
            let starts_with =
                |at: usize, words: &[&str]| words.iter().any(|it| witness[at..].trim_start().starts_with(it));
            let ends_block =
                c == '}' && starts_with(start, &["try ", "for "]) && !starts_with(at + 1, &["catch ", "finally "]);
            if depth == 0 && (c == ';' || ends_block) {
                statements.push(witness[start..=at].trim().to_owned());
                start = at + 1;
            }
        }
    }
    let last = statements.pop().unwrap_or_else(|| witness.into());
    let value = last.strip_prefix("return ").and_then(|value| value.strip_suffix(';')).unwrap_or(&last).to_owned();
    (statements, value)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_witness_is_split_outside_its_literals() {
        let (statements, value) = super::statements_and_value(
            r#"f("; \"", ';'); try { g(); } catch (Throwable thrown) { } return new int[] {1};"#,
        );
        assert_eq!(statements, [r#"f("; \"", ';');"#, "try { g(); } catch (Throwable thrown) { }"]);
        assert_eq!(value, "new int[] {1}");
    }

    #[test]
    fn a_block_is_one_statement() {
        let blocks = ["for (int i = 0; i < 9; i++) { a.add(i); }", "try { b = f(); } finally { g(); }"];
        let (statements, value) = super::statements_and_value(&format!("{} return b;", blocks.join(" ")));
        assert_eq!((statements, value), (blocks.map(String::from).into(), "b".into()));
    }
}
