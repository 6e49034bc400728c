//! Files as people write and save them.

use crate::forum::Forum;
use crate::server::{Reply, Server};
use crate::{PLAIN_STEP, Project};

#[test]
fn a_mistake_in_a_template_is_told_with_its_line_before_any_request() {
    let server = Server::start(|_| Reply::ok(""));
    // The template's first three lines are given, and the rows' begin with the fifth.
    for (lines, told) in [
        ("[step]\ngte = '/'", "template.toml:6: `gte` is not a key here. Did you mean get?"),
        ("[step]\nget = '/'\ntimeout = '1s'", ":7: `timeout` is not a key here. Move it above the first [table]"),
        ("[step]\nget = '/'\npost = '/'", ":7: a call does one thing"),
        ("[step]\nget = 'users'", "Begin it with a slash"),
        ("[step]\nget = “/”", "Use straight quotes"),
        ("[step]\nget = '/'\n[step]\nget = '/'", "double brackets"),
        ("[step]\nget = '/{{ decison }}'", ":6: `decison` is not known here. Did you mean decision?"),
        ("[step]\nget = '/{{ content'", "never closed"),
        ("[step]\nget = '/{{ content | lowr }}'", "lowr"),
        ("[step]\nget = '/{{ body.id }}'", "Capture it there"),
        ("[step]\nget = '/'\ncheck = 'status == 200 && body.ok'", ":7: `status == 200 && body.ok`"),
        ("[step]\nget = '/'\ncapture.status = 'body'", "`status` already means something else"),
        ("[step]\nget = '/'\npoll = 'soon'", "`poll` must be a time"),
        ("[step]\nget = '/'\nas = 'admin'", "there is no actor `admin`"),
        ("[step]\nget = '/{{ env.NO_SUCH_KEY }}'", ":6: the environment variable NO_SUCH_KEY is not set"),
        ("[step]\npost = '/'\njson = '{\"a\": 1}'", "Write it as a table"),
        ("[step]\npost = '/'\nfile = 'gone.png'", "cannot read gone.png"),
        ("[step]\nrun = 'ls -l'", "a program and its arguments"),
        ("[step]\nrun = ['{{ decision }}']", "a value cannot choose the program"),
        ("[step]\nrun = ['bash', '-ec', 'echo {{ content }}']", "would run as code"),
        ("[step]\nrun = ['sh']\nstdin = 'echo {{ content }}'", ":7: a value within a script"),
        ("[step]\nrun = ['env', 'python3', '-', 'x']\nstdin = 'print({{ content }})'", "would run as code"),
        ("[step]\nrun = ['psql', 'db']\nstdin = 'select {{ content }}'", "would run as code"),
        ("[step]\nrun = ['ssh', 'unused.test', 'ban', '{{ content }}']", "would run as code"),
        ("step = 'again'\nroutines.again = 'again'", "leads back to itself"),
        ("step.choose = 'decision'", "no table of variants for `decision`"),
        ("step.get = '/'\nundo.don = 'undone'", "Did you mean done?"),
        ("step.get = '/'\nversion.get = '/v'", "nothing captures the version"),
        ("step.get = '/'\nhosts = ['https://me:pw@cdn.test']", "no user name"),
        ("", "there is nothing to do"),
    ] {
        let template = format!("observe.actions.done = 'true'\n{lines}");
        Project::new(&server.url, &template).test(&[]).assert_refused(2, &[told]);
    }
    assert!(server.requests().is_empty());
}

#[test]
fn a_mistake_in_a_test_is_told_with_its_line() {
    let project = Project::new("http://unused.test", "step.actions.done = 'true'");
    let head = "format = 1\ntemplate = '../template.toml'\n";
    for (content, told) in [
        (format!("{head}[[step]]\naction = []"), "one.toml:4: `action` is not a key here. Did you mean actions?"),
        (format!("{head}[[step]]\nevent = 'a'"), "For no action, write: actions = []"),
        (format!("{head}{PLAIN_STEP}skip = 'why'"), "Move it above"),
        (head.to_owned(), "Add: [[step]]"),
        (head.replace("../", "") + PLAIN_STEP, "one.toml:2: cannot find"),
        (head.replace('1', "2") + "later = true", "this file has format 2, and this mantic reads 1. Upgrade mantic."),
        (String::new(), "`format` is missing"),
    ] {
        project.workspace.write("flows/tests/one.toml", content);
        project.test(&[]).assert_refused(2, &[told]);
    }
    project.test(&["gone.toml"]).assert_refused(2, &["cannot read", "gone.toml"]);
    std::fs::remove_dir_all(project.workspace.path().join("flows/tests")).unwrap();
    project.test(&[]).assert_refused(2, &["there are no tests", "mantic flows deploy"]);
}

#[test]
fn files_that_windows_and_macos_saved_give_the_same_result() {
    let forum = Forum::start();
    let project = forum.project();
    let utf16 =
        |text: String| "\u{FEFF}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let windows = |path| project.read(path).replace('\n', "\r\n").replace("../", "..\\");
    project.workspace.write("flows/template.toml", format!("\u{FEFF}{}", windows("flows/template.toml")));
    let bytes: Vec<u8> = utf16(windows("flows/tests/ban.toml"));
    project.workspace.write("flows/tests/ban.toml", bytes);
    project.workspace.write("flows/tests/._ban.toml", b"\0\x05\x16\x07");
    project.workspace.write("flows/tests/README.md", "Our tests");
    assert_eq!(project.report(&[], 0)["verdicts"]["passed"], 3);
}
