//! The doctor, the cache's upkeep, completions and man pages.

use crate::common::{Ran, Workspace};
use project::Cache;
use std::fs;

#[test]
fn the_doctor_tries_the_worker_and_the_build() {
    let workspace = Workspace::new();
    workspace.write("src/A.java", "public class A { }");
    let well = workspace.run(&["doctor"]);
    assert_eq!(well.status, 0, "{}{}", well.stdout, well.stderr);
    assert!(well.stdout.contains("ok    worker") && well.stdout.contains("ok    project  builds; classes: 1"));
    workspace.write("src/A.java", "public class A {");
    let ill = workspace.run(&["doctor"]);
    assert!(ill.status == 3 && ill.stdout.contains("error project  the work tree does not compile"), "{}", ill.stdout);
    let lost = workspace.run(&["doctor", "--jdk", "nowhere"]);
    assert!(
        lost.status == 3 && lost.stdout.contains("nowhere") && lost.stdout.contains("ok    git"),
        "{}",
        lost.stdout
    );
}

#[test]
fn the_cache_keeps_what_was_used_last_and_spares_other_runs() {
    let workspace = Workspace::new();
    let folder = workspace.write("cache/mine.txt", "").with_file_name("");
    let open = || Cache::at(&folder).unwrap();
    let fill = |key: &str| {
        let write = |entry: &std::path::Path| {
            fs::write(entry.join("file"), [0; 1_000]).unwrap();
            Ok::<_, project::Error>(())
        };
        // Some file systems keep coarse times.
        std::thread::sleep(std::time::Duration::from_millis(20));
        open().entry("things", key, write).unwrap()
    };
    let [a, b, c, _] = ["a", "b", "c", "a"].map(fill);
    let mantic = |args: &[&str], limit: &str| {
        Ran::from(
            workspace.mantic(args).env("MANTIC_CACHE", &folder).env("MANTIC_CACHE_LIMIT", limit).output().unwrap(),
        )
    };
    let other_run = open();
    mantic(&["diff", "no", "such"], "0M").assert_refused(2, &[]);
    mantic(&["cache", "clear"], "").assert_refused(3, &["another run"]);
    assert!(a.exists() && b.exists() && c.exists());
    drop(other_run);
    mantic(&["diff", "no", "such"], "0.0025 MB").assert_refused(2, &[]);
    assert_eq!([&a, &b, &c].map(|entry| entry.exists()), [true, false, true]);

    assert!(mantic(&["cache"], "1.5g").stdout.ends_with("holds 0 MB of at most 1500 MB\n"));
    mantic(&["cache"], "lots").assert_refused(2, &["MANTIC_CACHE_LIMIT", "500M"]);
    assert_eq!(mantic(&["cache", "clear"], "").status, 0);
    assert!(!a.exists() && folder.join("mine.txt").exists());
}

#[test]
fn bash_completes_options_and_each_command_has_a_man_page() {
    let workspace = Workspace::new();
    workspace.write("mantic.bash", workspace.run(&["completions", "bash"]).stdout);
    let typed =
        "source mantic.bash; COMP_WORDS=(mantic diff --sh); COMP_CWORD=2; _mantic mantic --sh diff; echo $COMPREPLY";
    assert_eq!(workspace.tool("bash", &["-c", typed]), "--shard\n");
    assert_eq!(workspace.run(&["man", "man1"]).status, 0);
    assert!(fs::read_to_string(workspace.path().join("man1/mantic-diff.1")).unwrap().contains("with\\-tests"));
}
