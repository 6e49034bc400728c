//! The file of one class. It keeps every line as it was written, so an edit touches only what it adds or removes.

use crate::line::{FIRST_FORMAT, FORMAT, Line, Stated};
use crate::signature::Signature;
use crate::{Mistake, spelling};
use model::{Kind, Oracle};
use std::fmt::{self, Display, Formatter};

pub(crate) struct File {
    /// The name that messages give it.
    pub name: String,
    pub class: String,
    format: Entry,
    /// The class's own, with the invariants, and then one for each member.
    pub sections: Vec<Section>,
    /// The comments and blank lines at the end.
    tail: Vec<String>,
}

pub(crate) struct Section {
    pub head: Entry,
    pub entries: Vec<Entry>,
}

/// A line that says something, with the comments and blank lines above it.
pub(crate) struct Entry {
    above: Vec<String>,
    pub text: String,
    /// From 1, as it was read.
    pub number: usize,
    pub line: Line,
}

impl File {
    pub fn new(name: &str, class: &str) -> File {
        let file = File::parse(name, &format!("mantic oracles {FIRST_FORMAT}\nclass {class}"));
        file.expect("a class's name is a word")
    }

    /// The error has a message for each mistake.
    pub fn parse(name: &str, text: &str) -> Result<File, Vec<String>> {
        let (mut entries, mut above, mut mistakes) = (Vec::new(), Vec::new(), Vec::new());
        for (number, text) in (1..).zip(text.lines()) {
            match Line::parse(text) {
                Ok(Line::Blank) => above.push(text.to_owned()),
                Ok(line) => entries.push(Entry { above: std::mem::take(&mut above), text: text.into(), number, line }),
                Err(mistake) => mistakes.push(mistake.shown(&format!("{name}:{number}"), text)),
            }
            // What follows a first line that is wrong may be of a later format, or no file of oracles at all.
            if entries.is_empty() && !mistakes.is_empty() {
                break;
            }
        }
        if !mistakes.is_empty() {
            return Err(mistakes);
        }
        File::arranged(name, entries, above).map_err(|mistake| vec![mistake])
    }

    fn arranged(name: &str, entries: Vec<Entry>, tail: Vec<String>) -> Result<File, String> {
        let mut entries = entries.into_iter();
        let (Some(format @ Entry { line: Line::Format(_), .. }), Some(head), ..) = (entries.next(), entries.next())
        else {
            return Err(File::lacks_head(name));
        };
        let Line::Class(class) = head.line.clone() else { return Err(File::lacks_head(name)) };
        let mut sections = vec![Section { head, entries: Vec::new() }];
        for entry in entries {
            let is_in_member = sections.len() > 1;
            let is_invariant = entry.stated().is_some_and(|stated| stated.oracle.kind == Kind::Invariant);
            let (message, remedy) = match entry.line {
                Line::Member(_) => {
                    sections.push(Section { head: entry, entries: Vec::new() });
                    continue;
                }
                Line::Format(_) | Line::Class(_) => ("this has been said already", "Each class has a file of its own."),
                _ if is_invariant && is_in_member => {
                    ("an invariant belongs to no member", "Move it above the first one.")
                }
                Line::Oracle(_) if !is_invariant && !is_in_member => {
                    ("this belongs to a member", "Put a line such as `push(int value)` above it.")
                }
                _ => {
                    sections.last_mut().expect("the class has one").entries.push(entry);
                    continue;
                }
            };
            return Err(entry.blamed(name, &Mistake::new(entry.indentation(), message).remedy(remedy)));
        }
        Ok(File { name: name.into(), class, format, sections, tail })
    }

    fn lacks_head(name: &str) -> String {
        format!(
            "{name}:1: the file lacks its head.\nStart it with `mantic oracles {FIRST_FORMAT}`, and then `class org.example.Name`."
        )
    }

    pub fn raise_format(&mut self) {
        if let Line::Format(older @ ..FORMAT) = self.format.line {
            self.format.text = self.format.text.replacen(&older.to_string(), &FORMAT.to_string(), 1);
            self.format.line = Line::Format(FORMAT);
        }
    }

    /// Adds a section for a member, before the first that sorts after it, and gives its index.
    pub fn add_section(&mut self, signature: &Signature) -> usize {
        let key = |it: &Signature| (it.name != spec::simple_name(&self.class), it.clone());
        let is_later = |section: &Section| section.signature().is_some_and(|other| key(other) > key(signature));
        let at = self.sections.iter().position(is_later).unwrap_or(self.sections.len());
        let head =
            Entry { above: vec![String::new()], ..Entry::new(signature.to_string(), Line::Member(signature.clone())) };
        self.sections.insert(at, Section { head, entries: Vec::new() });
        at
    }

    /// Removes one line, and hands its comments to the next.
    pub fn remove(&mut self, section: usize, entry: usize) {
        let removed = self.sections[section].entries.remove(entry);
        let (own, later) = self.sections[section..].split_first_mut().expect("it had the entry");
        let next = own.entries.get_mut(entry).or(later.first_mut().map(|section| &mut section.head));
        next.map_or(&mut self.tail, |next| &mut next.above).splice(..0, removed.above);
    }
}

impl Section {
    pub fn signature(&self) -> Option<&Signature> {
        if let Line::Member(signature) = &self.head.line { Some(signature) } else { None }
    }

    /// Before the first oracle that sorts after it. Rejections come last.
    pub fn add_oracle(&mut self, oracle: &Oracle, is_rejected: bool) {
        let text = match (is_rejected, spelling::tag(oracle.source)) {
            (true, _) => format!("rejected {oracle}"),
            (false, Some(tag)) => format!("{oracle}  {tag}"),
            (false, None) => oracle.to_string(),
        };
        let rank = |it: &Oracle| (Kind::ALL.iter().position(|kind| *kind == it.kind), it.to_string());
        let own = (is_rejected, rank(oracle));
        let is_later = |entry: &Entry| entry.stated().is_none_or(|it| (it.is_rejected, rank(&it.oracle)) > own);
        let at = self.entries.iter().position(is_later).unwrap_or(self.entries.len());
        self.insert(at, &text);
    }

    /// Indented as the others are. A line that would not read back is left out, so that the file stays readable.
    pub fn insert(&mut self, at: usize, text: &str) {
        let indent = self.entries.first().map_or("  ", |entry| &entry.text[..entry.indentation()]);
        let text = format!("{indent}{text}");
        if let Ok(line) = Line::parse(&text) {
            self.entries.insert(at, Entry::new(text, line));
        }
    }
}

impl Entry {
    fn new(text: String, line: Line) -> Entry {
        Entry { above: Vec::new(), text, number: 0, line }
    }

    pub fn stated(&self) -> Option<&Stated> {
        if let Line::Oracle(stated) = &self.line { Some(stated) } else { None }
    }

    pub fn indentation(&self) -> usize {
        self.text.len() - self.text.trim_start().len()
    }

    pub fn blamed(&self, file: &str, mistake: &Mistake) -> String {
        mistake.shown(&format!("{file}:{}", self.number), &self.text)
    }
}

impl Display for File {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let sections = self.sections.iter().flat_map(|section| [&section.head].into_iter().chain(&section.entries));
        let entries = [&self.format].into_iter().chain(sections);
        let lines = entries.flat_map(|entry| entry.above.iter().chain([&entry.text]));
        lines.chain(&self.tail).try_for_each(|line| writeln!(f, "{line}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = "\
# Reviewed in May.
mantic oracles 1
class org.example.Stack
  invariant this.size() >= 0  @inferred

// The old way in.
push(final java.util.Map<K, List<V>> map, int... more)
\trequires map != null  # as agreed
\t# Only for now.
\tensures (result + \"#@\\\"//\").isEmpty() || result == '#'  @javadoc
\tthrows IllegalStateException
\trejected throws java.io.IOException if more.length == 0
\texample Stack s = new Stack(\"#\"); s.size() gives 0  @inferred
\tchanged 0123456789abcdef

requires()
# The end.
";

    fn mistake(lines: &str) -> String {
        let text = format!("mantic oracles 1\nclass a.B\n{lines}");
        File::parse("f", &text).err().expect("it has a mistake").join("\n")
    }

    fn oracle(text: &str) -> Oracle {
        let Ok(Line::Oracle(stated)) = Line::parse(text) else { panic!("{text}") };
        stated.oracle
    }

    #[test]
    fn reads_each_kind_of_line_and_writes_it_back_as_it_was() {
        let file = File::parse("f", SAMPLE).unwrap();
        assert_eq!(file.to_string(), SAMPLE);
        let heads: Vec<_> = file.sections.iter().filter_map(Section::signature).map(ToString::to_string).collect();
        assert_eq!(heads, ["push(java.util.Map map, int[] more)", "requires()"]);
        let stated = file.sections[1].entries.iter().filter_map(Entry::stated);
        assert_eq!(
            Vec::from_iter(stated.map(|it| format!("{:#} {:?} {}", it.oracle, it.oracle.source, it.is_rejected))),
            [
                "requires map != null User false",
                "ensures (result + \"#@\\\"//\").isEmpty() || result == '#' Javadoc false",
                "throws IllegalStateException User false",
                "throws IOException if more.length == 0 User true",
                "example Stack s = new Stack(\"#\"); s.size() gives 0 Execution false",
            ]
        );
    }

    #[test]
    fn a_removed_oracle_leaves_its_comment() {
        let mut file = File::parse("f", SAMPLE).unwrap();
        file.remove(1, 1);
        assert!(file.to_string().contains("\t# Only for now.\n\tthrows IllegalStateException\n"));
    }

    #[test]
    fn the_order_of_additions_does_not_show() {
        let mut random = fastrand::Rng::with_seed(1);
        let oracles = ["ensures b", "ensures a  @inferred", "throws X if a", "requires c"];
        let mut additions: Vec<_> =
            ["pop()", "B()", "add(int a)"].into_iter().flat_map(|it| oracles.map(|o| (it, o))).collect();
        let body = "  requires c\n  throws X if a\n  ensures a  @inferred\n  ensures b\n";
        for _ in 0..20 {
            random.shuffle(&mut additions);
            let mut file = File::new("f", "a.B");
            for (member, text) in &additions {
                let signature = Signature::parse(member).unwrap();
                let known = file.sections.iter().position(|section| section.signature() == Some(&signature));
                let at = known.unwrap_or_else(|| file.add_section(&signature));
                file.sections[at].add_oracle(&oracle(text), false);
            }
            assert_eq!(
                file.to_string(),
                format!("mantic oracles 1\nclass a.B\n\nB()\n{body}\nadd(int a)\n{body}\npop()\n{body}")
            );
        }
    }

    #[test]
    fn a_mistake_has_its_line_a_caret_and_a_remedy() {
        assert_eq!(
            mistake("f()\n\tensure a"),
            "f:4: expected an oracle or a member\n    ensure a\n    ^\nDid you mean ensures?"
        );
        assert_eq!(mistake("f()\n ensures g(a"), "f:4: expected `,`\n    ensures g(a\n               ^");
        for (lines, words) in [
            ("f(int)", "expected a type and a name"),
            ("f(int a, long a)", "`a` is taken"),
            ("f(int a) {", "to end with `)`"),
            ("f()\nthrows X when a", "expected `if`"),
            ("f()\nthrows X if", "expected an expression"),
            ("f()\nensures a @infered", "Did you mean @inferred?"),
            ("f()\ninvariant a", "Move it above"),
            ("f()\nexample B.f(", "is not closed"),
            ("ensures a", "belongs to a member"),
            ("class a.C", "a file of its own"),
            ("<<<<<<< HEAD", "merge conflict"),
        ] {
            assert!(mistake(lines).contains(words), "{}", mistake(lines));
        }
    }

    #[test]
    fn a_newer_format_is_refused_for_that_alone() {
        let mistakes = File::parse("f", "mantic oracles 3\nsomething new").err().unwrap();
        assert!(matches!(&mistakes[..], [only] if only.contains("has format 3") && only.ends_with("Upgrade mantic.")));
    }

    #[test]
    fn a_damaged_file_is_refused_or_written_back_as_it_is() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..5_000 {
            let mut text: Vec<char> = SAMPLE.chars().collect();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..text.len() - 4);
                let put = random.choice(['é', '@', '(', ')', '<', '"', '\\', ' ', '\n', '#', ',', '\u{a0}']);
                text.splice(at..at + random.usize(..4), put.filter(|_| random.bool()));
            }
            let text = String::from_iter(text);
            assert!(File::parse("f", &text).ok().is_none_or(|file| file.to_string() == text), "{text}");
        }
    }
}
