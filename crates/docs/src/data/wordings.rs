//! Wordings: texts that were written for an oracle, without a library. Each becomes the comment of a Java class of its
//! own, which is read like any other. `labels/README.md` explains the notation.

use rustc_hash::FxHashMap;
use spec::Expr;

use super::{Corpus, Example, Origin};
use crate::question::Kind;
use crate::tokens::plain;

pub struct Wordings(Vec<Wording>);

struct Wording {
    /// In its file, which also names its package.
    line: usize,
    class: String,
    source: String,
    /// That of a sentence's oracle. A block tag has only one.
    kind: Option<Kind>,
    oracle: Option<Expr>,
}

/// What the lines above a text have said.
#[derive(Default)]
struct Heads<'t> {
    class: Option<(&'t str, &'t str)>,
    member: Option<&'t str>,
    claim: Option<(&'t str, Option<Kind>, Option<Expr>)>,
}

const FORMAT: &str = "wordings ";
const IMPORTS: &str = "import java.io.*; import java.math.*; import java.time.*; import java.util.*;";

impl Wordings {
    /// Whether the file means to be one of wordings.
    pub fn fit(text: &str) -> bool {
        lines(text).next().is_some_and(|(_, first)| first.trim().starts_with(FORMAT))
    }

    pub fn parse(text: &str) -> Result<Wordings, String> {
        let mut lines = lines(text);
        if lines.next().is_none_or(|(_, first)| first.trim() != format!("{FORMAT}1")) {
            return Err(format!(
                "wordings must start with `{FORMAT}1`.\nIf the file names a later format, update mantic."
            ));
        }
        let (mut heads, mut all) = (Heads::default(), Vec::new());
        for (number, line) in lines {
            let read = match line.starts_with(char::is_whitespace) {
                true => heads.wording(number, line.trim()).map(|wording| all.push(wording)),
                false => heads.read(line.trim()),
            };
            read.map_err(|cause| format!("line {number}: {cause}"))?;
        }
        Ok(Wordings(all))
    }

    /// Each as its path and its Java source.
    pub fn files(&self) -> Vec<(String, String)> {
        self.0.iter().map(|it| (format!("w{}/{}.java", it.line, it.class), it.source.clone())).collect()
    }
}

fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty() && !line.starts_with('#'))
}

impl<'t> Heads<'t> {
    fn read(&mut self, line: &'t str) -> Result<(), String> {
        if let Some(rest) = line.strip_prefix("class ") {
            let (name, observers) = rest.split_once(':').unwrap_or((rest, ""));
            *self = Heads { class: Some((name.trim(), observers)), ..Heads::default() };
        } else if let Some((head, oracle)) = line.split_once(" => ") {
            let (tag, kind) = match head.trim() {
                "pre" => ("", Some(Kind::Pre)),
                "post" => ("", Some(Kind::Post)),
                "throws" => ("", Some(Kind::Throws)),
                "sentence" if oracle.trim() == "none" => ("", None),
                tag if tag.starts_with('@') => (tag, None),
                _ => return Err("an oracle stands after a tag, or after `pre`, `post` or `throws`".into()),
            };
            let parsed = || oracle.parse().map(|it| plain(&it)).map_err(|cause| format!("in `{oracle}`, {cause}"));
            self.claim = Some((tag, kind, (oracle.trim() != "none").then(parsed).transpose()?));
        } else if line.contains('(') {
            (self.member, self.claim) = (Some(line), None);
        } else {
            return Err("this is no class, member or oracle.\nIf it is a text, indent it.".into());
        }
        Ok(())
    }

    fn wording(&self, line: usize, text: &str) -> Result<Wording, String> {
        let Heads { class: Some((class, observers)), member: Some(member), claim: Some((tag, kind, oracle)) } = self
        else {
            return Err("a text needs a class, a member and an oracle above it".into());
        };
        let others = observers.split(';').filter(|other| !other.trim().is_empty() && name(other) != name(member));
        let others: String = others.map(|other| format!("public native {other};\n")).collect();
        let own = if name(member) == *class { format!("{member} {{}}") } else { format!("native {member};") };
        // Either would end the comment, or be taken for an escape before it is one.
        let text = text.replace("*/", "*&#47;").replace("\\u", "&#92;u");
        let source =
            format!("package w{line}; {IMPORTS}\npublic class {class} {{\n{others}/** {tag} {text} */ public {own} }}");
        Ok(Wording { line, class: class.to_string(), source, kind: *kind, oracle: oracle.clone() })
    }
}

fn name(signature: &str) -> &str {
    signature.split('(').next().and_then(|head| head.split_whitespace().last()).unwrap_or_default()
}

impl<'s> Corpus<'s> {
    /// The corpus must be that of [`Wordings::files`]. Gives the examples of each wording, or its line and why it has none.
    pub fn worded<'e>(&'e self, wordings: &Wordings) -> Vec<Result<Vec<Example<'e, 's>>, (usize, String)>> {
        let documented = self.members.iter().filter(|member| !member.tags.is_empty());
        let by_class: FxHashMap<&str, _> = documented.map(|it| (&*it.class.source_name, it)).collect();
        let examples = |wording: &Wording| {
            let member = by_class.get(&*format!("w{}.{}", wording.line, wording.class));
            let member = member.ok_or("its member is not Java, or has no such tag")?;
            let [tag] = &member.tags[..] else { return Err("it is more than one sentence".into()) };
            self.examples(member, tag, Origin::Wording, wording.kind, wording.oracle.as_ref(), &[])
        };
        wordings.0.iter().map(|wording| examples(wording).map_err(|cause| (wording.line, cause))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = "# A remark\nwordings 1\n\nclass Box: int size(); boolean isEmpty()\nint size()\n\
        @return => result >= 0\n  zero */ or more\nBox(int room)\npre => room > 0\n\tIt needs room.\n";

    #[test]
    fn each_text_gets_a_class_of_its_own() {
        let files = Wordings::parse(&FILE.replace('\n', "\r\n")).unwrap().files();
        assert_eq!([&files[0].0, &files[1].0], ["w7/Box.java", "w10/Box.java"]);
        assert!(files[0].1.ends_with("isEmpty();\n/** @return zero *&#47; or more */ public native int size(); }"));
        assert!(files[1].1.ends_with("It needs room. */ public Box(int room) {} }"));
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        let refusal = |from, to| Wordings::parse(&FILE.replace(from, to)).err().unwrap();
        assert!(refusal("wordings 1", "wordings 2").contains("update mantic"));
        assert!(refusal("  zero", "zero").starts_with("line 7: this is no class"));
        assert!(refusal(">= 0", ">=").starts_with("line 6: in `result >=`"));
        assert!(refusal("pre => room > 0\n", "").starts_with("line 9: a text needs"));
    }

    #[test]
    fn a_damaged_file_is_read_or_refused() {
        fuzz::each_variation(&[FILE], |text| assert!(Wordings::parse(text).is_ok() || text != FILE));
    }
}
