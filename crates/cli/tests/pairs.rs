//! Each folder in `pairs/` is a small project in two versions, with what mantic must say of it.
//!
//! In a source, `//: Class.member verdict` expects a verdict, and each `//:   text` after it expects that text in the
//! member's witnesses, formulas or reason. A member that no line names must be the same, or not be reported.
//!
//! A folder is run once. Each of its files is a test, such as `objects::Stack`, which looks its members up in that run.

mod common;

use common::{Workspace, members};
use libtest_mimic::{Arguments, Trial};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};
use std::{fs, io};

/// These are not compared with themselves too: it would take long, and show nothing that the others do not.
const COMPARED_ONCE: [&str; 5] = ["earned", "guard", "services", "survival", "unearned"];

struct Pair {
    topic: String,
    workspace: Workspace,
    /// By the name of a file, without `.java`.
    files: BTreeMap<String, Expected>,
    report: OnceLock<Value>,
    /// What code may try to reach as `@FOLDER@` and `@PORT@`.
    bait: (Workspace, TcpListener),
}

/// By member: its verdict, then the texts.
type Expected = BTreeMap<String, Vec<String>>;

fn main() -> ExitCode {
    let folders = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pairs")).filter(|it| it.is_dir());
    let (mut runs, mut lookups) = (Vec::new(), Vec::new());
    for pair in folders.map(|folder| Arc::new(Pair::load(&folder))) {
        runs.push(trial(&pair, "witnesses_replay", |pair| pair.assert_witnesses_replay(pair.report())));
        if !COMPARED_ONCE.contains(&&*pair.topic) {
            runs.push(trial(&pair, "silent_against_itself", Pair::assert_silent_against_itself));
        }
        lookups.extend(pair.files.keys().cloned().map(|file| trial(&pair, &file.clone(), move |it| it.check(&file))));
        if pair.topic == "guard" {
            lookups.push(trial(&pair, "files_and_sockets_are_left_alone", Pair::assert_bait_is_untouched));
        }
    }
    // The slow tests go first, so that no thread waits for another's run.
    libtest_mimic::run(&Arguments::from_args(), runs.into_iter().chain(lookups).collect()).exit_code()
}

fn trial(pair: &Arc<Pair>, name: &str, test: impl FnOnce(&Pair) + Send + 'static) -> Trial {
    let pair = pair.clone();
    Trial::test(format!("{}::{name}", pair.topic), move || {
        test(&pair);
        Ok(())
    })
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    BTreeSet::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())).into_iter()
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

impl Pair {
    fn load(folder: &Path) -> Pair {
        let (topic, workspace, mut files) = (stem(folder), Workspace::new(), BTreeMap::new());
        let bait = (Workspace::new(), TcpListener::bind("127.0.0.1:0").unwrap());
        bait.0.write("precious", "mine");
        let (bait_folder, port) =
            (bait.0.path().to_str().unwrap().replace('\\', "/"), bait.1.local_addr().unwrap().port());
        for file in entries(folder) {
            let source = fs::read_to_string(&file)
                .unwrap()
                .replace("@FOLDER@", &bait_folder)
                .replace("@PORT@", &port.to_string());
            workspace.write_pair(&format!("{topic}/{}", file.file_name().unwrap().display()), &source);
            let (mut member, expected): (_, &mut Expected) = (String::new(), files.entry(stem(&file)).or_default());
            for line in source.lines().filter_map(|line| line.trim().strip_prefix("//: ")) {
                let text = line.strip_prefix("  ").unwrap_or_else(|| {
                    let (name, verdict) = line.split_once(' ').unwrap();
                    member = format!("{topic}.{name}");
                    verdict
                });
                expected.entry(member.clone()).or_default().push(text.to_owned());
            }
        }
        Pair { topic, workspace, files, report: OnceLock::new(), bait }
    }

    fn report(&self) -> &Value {
        self.report.get_or_init(|| self.workspace.json(&["old", "new"]))
    }

    /// The file that names the member, or else the one that declares it. The first answers for any other.
    fn file_of(&self, name: &str, entry: &Value) -> Option<&String> {
        let naming = self.files.iter().find(|(_, expected)| expected.contains_key(name));
        let declaring = self.files.get_key_value(&stem(Path::new(text(&entry["location"]["file"]))));
        naming.or(declaring).or(self.files.first_key_value()).map(|(file, _)| file)
    }

    fn check(&self, file: &String) {
        let (report, expected) = (self.report(), &self.files[file]);
        let of_members = members(report).iter().map(|it| (it, text(&it["name"]), text(&it["verdict"])));
        let all = of_members.chain(list(&report["classes"]).iter().map(|it| (it, "invariants", "changed")));
        let mut reported = BTreeMap::from_iter(
            all.map(|(it, name, verdict)| (format!("{}.{name}", text(&it["class"])), (it, verdict))),
        );
        reported.retain(|name, (entry, _)| self.file_of(name, entry) == Some(file));
        let mut faults = Vec::new();
        for (name, &(entry, verdict)) in &reported {
            let unnamed = if name.ends_with(".invariants") { "changed" } else { "same" };
            let (expected, said) = (expected.get(name).cloned().unwrap_or(vec![unnamed.into()]), described(entry));
            if verdict != expected[0] || !expected[1..].iter().all(|text| said.contains(text)) {
                faults.push(format!("{name}: expected {expected:#?}, but it is {verdict}:\n{said}"));
            }
        }
        faults
            .extend(expected.keys().filter(|it| !reported.contains_key(*it)).map(|it| format!("{it} is not reported")));
        assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    }

    fn assert_bait_is_untouched(&self) {
        self.report();
        let (folder, listener) = &self.bait;
        assert_eq!(fs::read_to_string(folder.path().join("precious")).unwrap(), "mine");
        assert_eq!(entries(folder.path()).count(), 1);
        listener.set_nonblocking(true).unwrap();
        assert_eq!(listener.accept().unwrap_err().kind(), io::ErrorKind::WouldBlock);
    }

    fn assert_witnesses_replay(&self, report: &Value) {
        let changed = members(report).iter().filter(|member| member["verdict"] == "changed");
        let mut all: Vec<_> = changed.chain(list(&report["classes"])).flat_map(witnesses).collect();
        all.dedup();
        // Plain Java cannot set the clock.
        all.retain(|witness| witness["clock"].is_null());
        self.workspace.assert_replay(&all);
    }

    fn assert_silent_against_itself(&self) {
        let report = self.workspace.json(&["new", "new", "--all", "--calls", "300"]);
        assert!(members(&report).len() >= self.files.values().map(Expected::len).sum::<usize>() / 2);
        let alarms: Vec<_> =
            members(&report).iter().filter(|it| matches!(text(&it["verdict"]), "changed" | "exhausted")).collect();
        assert!(alarms.is_empty(), "{alarms:#?}");
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn witnesses(entry: &Value) -> Vec<&Value> {
    let of_oracles = list(&entry["oracles"]).iter().map(|oracle| &oracle["witness"]);
    [&entry["witness"]]
        .into_iter()
        .chain(list(&entry["other_witnesses"]))
        .chain(of_oracles)
        .filter(|it| !it.is_null())
        .collect()
}

fn described(entry: &Value) -> String {
    let witness = |it: &Value| {
        let [java, old, new, summary, circumstance, short] =
            ["java", "old", "new", "summary", "circumstance", "short"].map(|field| text(&it[field]));
        format!("{java}: {old} -> {new}\n  {summary} {circumstance}: {short}")
    };
    let oracle = |it: &Value| {
        let thrown = it["exception"].as_str().map(|class| format!(" throws {class}")).unwrap_or_default();
        format!("{} {}{thrown}", text(&it["delta"]), text(&it["expr"]))
    };
    let mut lines: Vec<_> = witnesses(entry).into_iter().map(witness).collect();
    lines.extend(list(&entry["oracles"]).iter().map(oracle));
    let relation = [["", "only when"], ["at least when", "exactly when"]];
    let [is_sufficient, is_necessary] =
        ["sufficient", "necessary"].map(|flag| usize::from(entry["when"][flag] == true));
    let varied =
        String::from_iter(list(&entry["when"]["varied"]).iter().map(|it| format!(" for {}", text(&it["literal"]))));
    lines.push(format!("{} {}{varied}", relation[is_sufficient][is_necessary], text(&entry["when"]["expr"])));
    lines.extend(list(&entry["needs_factories"]).iter().map(|ty| format!("needs {}", text(ty))));
    lines.push(text(&entry["reason"]).into());
    if entry["indirect"] == true {
        lines.push(format!("indirectly, by {}", entry["causes"]));
    }
    lines.join("\n")
}
