//! Input beyond the limits of `docs/reference/limits.md` is refused with its cause, and input at them is read.

use crate::common::Workspace;

const HANDWRITTEN: usize = 4 << 20;

#[test]
fn files_that_are_too_large_or_too_deep_are_refused() {
    let (large, deep) = ("#".repeat(HANDWRITTEN + 1), format!("a = {}", "[".repeat(100_000)));
    let formula = format!("mantic oracles 1\nclass A\nf()\n  ensures {}", "(".repeat(100_000));
    let template =
        |expression: String| format!("format = 1\nstep = {{ run = ['true'], actions.done = '{expression}' }}");
    let chain = String::from_iter((0..20_000).map(|at| format!("r{at} = 'r{}'\n", at + 1)));
    let chain =
        format!("format = 1\nstep = 'r0'\n[routines]\n{chain}r20000 = {{ run = ['true'], actions.done = 'true' }}");
    let test = ["flows", "test"];
    for (file, content, command, cause) in [
        ("mantic.toml", &large, &["diff"][..], "larger than 4 MB"),
        ("mantic.toml", &deep, &["diff"], "recurs"),
        ("oracles/A.oracles", &large, &["check"], "larger than 4 MB"),
        ("oracles/A.oracles", &formula, &["check"], "less nesting"),
        ("flows/tests/a.toml", &large, &test, "larger than 4 MB"),
        ("flows/tests/a.toml", &deep, &test, "recurs"),
        ("flows/template.toml", &template("(".repeat(3_000)), &["flows", "run"], "recursion"),
        ("flows/template.toml", &template("1+".repeat(100_000) + "1"), &["flows", "run"], "characters"),
        ("flows/template.toml", &template("1+".repeat(1_999) + "x"), &["flows", "run"], "`x`"),
        ("flows/template.toml", &chain, &["flows", "run"], "more than 50 levels"),
        ("report.json", &"[".repeat(100_000), &["merge", "report.json"], "not a JSON report"),
    ] {
        let workspace = Workspace::new();
        workspace.write("log.csv", "time,content,tags,decision,actions\n2024-03-01,c,,d,a\n");
        workspace.run(&["flows", "ingest", "log.csv"]).assert_refused(0, &[]);
        workspace.write(file, content);
        let ran = workspace.run(command);
        let start: String = ran.stderr.chars().take(300).collect();
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{file} {cause}: {} {start}", ran.status);
    }
}

#[test]
fn a_configuration_of_the_largest_size_is_read() {
    let workspace = Workspace::new();
    workspace.write("mantic.toml", "#".repeat(HANDWRITTEN - 7) + "\nsed= 1");
    workspace.diff(&[]).assert_refused(2, &["unknown field `sed`"]);
}
