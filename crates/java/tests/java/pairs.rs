//! Old and new versions of small programs, with what the change must reach.
//!
//! A file in `pairs/` holds both versions: `«old|new»` marks where they differ. Above its first `//- File` line,
//! `reaches:` lists every reached public member as `Class.name=distance`. The other expectations are optional.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use mantic_java::{Changes, ClassPath, Constant, Mark, Method, Need, Side};

use crate::support::{javac, open, write_files};

struct Pair {
    name: String,
    header: String,
    old: ClassPath,
    new: ClassPath,
}

/// Each pair has a package of its own, so that one run of javac serves them all.
fn pairs() -> &'static [Pair] {
    static PAIRS: OnceLock<Vec<Pair>> = OnceLock::new();
    PAIRS.get_or_init(|| {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("pairs");
        if root.exists() {
            fs::remove_dir_all(&root).unwrap();
        }
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/java/pairs");
        let files: BTreeSet<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        let named = |file: &Path| (file.file_stem().unwrap().to_str().unwrap().to_owned(), fs::read_to_string(file));
        let texts: Vec<_> = files.iter().map(|file| named(file)).map(|(name, text)| (name, text.unwrap())).collect();
        for side in Side::BOTH {
            for release in ["8", "17"] {
                let chosen = texts.iter().filter(|(_, text)| release_of(text, side) == release);
                let text: String = chosen.map(|(name, text)| files_of(name, &version(text, side))).collect();
                let folder = root.join(format!("{side:?}"));
                let debug_data = if side == Side::Old { "-g" } else { "-g:lines" };
                javac(&write_files(&folder, &text), &folder, &["--release", release, debug_data]);
            }
        }
        let pair = |(name, text): (String, String)| {
            let [old, new] = Side::BOTH.map(|side| isolate(&root.join(format!("{side:?}")), &name));
            Pair { header: text.split("//- ").next().unwrap().to_owned(), name, old, new }
        };
        texts.into_iter().map(pair).collect()
    })
}

fn version(text: &str, side: Side) -> String {
    let choose = |choice: &str| choice.rsplit_once('|').map(|(old, new)| [old, new][side as usize].to_owned()).unwrap();
    let parts = text.split(['«', '»']).enumerate();
    parts.map(|(index, part)| if index % 2 == 0 { part.to_owned() } else { choose(part) }).collect()
}

fn release_of(text: &str, side: Side) -> String {
    setting(&version(text, side), "release").unwrap_or("17").to_owned()
}

fn files_of(package: &str, text: &str) -> String {
    text.split("//- ").skip(1).map(|file| format!("//- {package}/{file}")).collect()
}

/// Moves a pair's package to a class path entry of its own, and each of its subpackages to a dependency.
fn isolate(classes: &Path, package: &str) -> ClassPath {
    let move_out = |relative: &str| {
        let entry = classes.join(format!("entry-{}", relative.replace('/', "-")));
        fs::create_dir_all(entry.join(relative).parent().unwrap()).unwrap();
        fs::rename(classes.join(relative), entry.join(relative)).unwrap();
        entry
    };
    let children: Vec<_> = fs::read_dir(classes.join(package)).unwrap().map(Result::unwrap).collect();
    let folders = children.iter().filter(|child| child.path().is_dir());
    let dependencies: Vec<_> = folders.map(|it| move_out(&format!("{package}/{}", it.file_name().display()))).collect();
    open(&move_out(package), &dependencies)
}

fn setting<'a>(header: &'a str, key: &str) -> Option<&'a str> {
    header.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(':')).map(str::trim)
}

impl Pair {
    /// The members that both versions have, as `Class.name`, unless both inherit them from the JDK.
    fn members(&self) -> Vec<(String, Arc<Method>, Arc<Method>)> {
        let mut members = Vec::new();
        for class in self.new.own_classes().iter().filter(|class| self.new.is_accessible(&class.name)) {
            let old_methods = self.old.public_methods(&class.name);
            for new in self.new.public_methods(&class.name).iter() {
                let old = old_methods.iter().find(|old| old.has_signature_of(new));
                if let Some(old) = old.filter(|old| !self.old.is_jdk(&old.owner) || !self.new.is_jdk(&new.owner)) {
                    members.push((format!("{}.{}", simple(&class.name), new.name), old.clone(), new.clone()));
                }
            }
        }
        members
    }

    /// What the analysis says of one expectation; some of them are about one member.
    fn answer(&self, changes: &Changes, key: &str) -> Vec<String> {
        let members = self.members();
        let reached = || members.iter().filter_map(|(name, old, new)| Some((name, changes.reach(old, new)?)));
        let marks = |ids: &[u32]| ids.iter().map(|&id| describe(&changes.marks()[id as usize])).collect();
        let (question, member) = key.split_once(" of ").unwrap_or((key, ""));
        let member = || members.iter().find(|(name, ..)| name == member).map(|(_, old, new)| (old, new)).unwrap();
        let reach = || changes.reach(member().0, member().1).unwrap();
        match question {
            "reaches" => reached().map(|(name, reach)| format!("{name}={}", reach.distance)).collect(),
            "by calls" => reached().filter(|it| it.1.by_calls).map(|it| it.0.clone()).collect(),
            "reads changed state" => reached().filter(|it| it.1.reads_changed_state).map(|it| it.0.clone()).collect(),
            "hidden" => changes.hidden_changed_classes().iter().map(|name| simple(name).to_owned()).collect(),
            "all marks" => changes.marks().iter().map(describe).collect(),
            "marks" => marks(&reach().marks),
            "own marks" => marks(&reach().own_marks),
            "methods" => reach().methods.iter().map(|method| method.name.to_string()).collect(),
            "constants" => {
                changes.nearby_constants(&self.old, &self.new, member().0, member().1).iter().map(literal).collect()
            }
            _ => panic!("{}: unknown expectation {key}", self.name),
        }
    }
}

fn simple(class: &str) -> &str {
    class.rsplit('.').next().unwrap()
}

/// `-method@3` in the old version, `+method@3` in the new, with `!` if it need not run.
fn describe(mark: &Mark) -> String {
    let sign = ["-", "+"][mark.side as usize];
    format!("{sign}{}@{}{}", mark.method.name, mark.instruction, if mark.need == Need::Nothing { "!" } else { "" })
}

pub fn literal(constant: &Constant) -> String {
    match constant {
        Constant::Int(value) => value.to_string(),
        Constant::Long(value) => format!("{value}L"),
        Constant::Float(value) => format!("{value:?}f"),
        Constant::Double(value) => format!("{value:?}"),
        Constant::String(units) => format!("{:?}", String::from_utf16_lossy(units)),
        Constant::Class(ty) => format!("{}.class", simple(ty.class_name().unwrap())),
    }
}

#[test]
fn each_pair_meets_its_expectations() {
    let mut failures = Vec::new();
    for pair in pairs() {
        let changes = Changes::between(&pair.old, &pair.new);
        assert!(setting(&pair.header, "reaches").is_some(), "{} expects nothing", pair.name);
        for (key, expected) in pair.header.lines().filter(|it| !it.starts_with('#')).filter_map(|it| it.split_once(':'))
        {
            let actual = if key == "release" { continue } else { pair.answer(&changes, key).join(" ") };
            if actual != expected.trim() {
                failures.push(format!("{}: {key}\n  expected: {}\n  actual:   {actual}", pair.name, expected.trim()));
            }
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn a_version_compared_with_itself_reaches_nothing() {
    for path in pairs().iter().flat_map(|pair| [&pair.old, &pair.new]) {
        let changes = Changes::between(path, path);
        assert_eq!(changes.marks(), []);
        assert_eq!(changes.hidden_changed_classes(), []);
        for method in path.own_classes().iter().flat_map(|class| &class.methods) {
            assert_eq!((changes.is_changed(method), changes.distance(method)), (false, None), "{method:?}");
        }
    }
}

#[test]
fn swapping_the_versions_reaches_the_same_members() {
    for pair in pairs() {
        let (forward, backward) = (Changes::between(&pair.old, &pair.new), Changes::between(&pair.new, &pair.old));
        for (name, old, new) in pair.members() {
            let distances = [forward.reach(&old, &new), backward.reach(&new, &old)].map(|it| it.map(|it| it.distance));
            assert_eq!(distances[0], distances[1], "{}: {name}", pair.name);
        }
    }
}

#[test]
fn distance_and_is_changed_agree_with_reach() {
    for pair in pairs() {
        let changes = Changes::between(&pair.old, &pair.new);
        for (name, old, new) in pair.members().into_iter().filter(|(_, old, new)| old.owner == new.owner) {
            let distance = changes.reach(&old, &new).map(|reach| reach.distance);
            assert_eq!([changes.distance(&old), changes.distance(&new)], [distance; 2], "{}: {name}", pair.name);
            assert_eq!(changes.is_changed(&new), distance == Some(0), "{}: {name}", pair.name);
        }
    }
}
