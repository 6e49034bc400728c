//! What the arguments of `diff` stand for.

use mantic_project::Version;

use crate::support::{Fixture, assert_says};

fn pair(fixture: &Fixture, dir: &str, arguments: &[&str]) -> String {
    match Version::pair(&fixture.root.join(dir), arguments.first().copied(), arguments.get(1).copied()) {
        Ok((old, new)) => format!("{old} -> {new}"),
        Err(error) => {
            assert!(error.is_usage(), "{error}");
            error.to_string()
        }
    }
}

#[test]
fn each_form_gives_two_versions() {
    let fixture = Fixture::repository();
    fixture.write("sub/file", "").commit();
    let base = fixture.git(&["rev-parse", "HEAD"]);
    fixture.git(&["switch", "--create", "topic"]);
    fixture.write("on topic", "").commit();
    fixture.git(&["switch", "main"]);
    fixture.write("on main", "").commit();

    assert_eq!(pair(&fixture, "", &[]), "HEAD -> the work tree");
    assert_eq!(pair(&fixture, "sub", &["topic"]), "topic -> the work tree");
    assert_eq!(pair(&fixture, "", &["main..topic"]), "main -> topic");
    assert_eq!(pair(&fixture, "", &["HEAD~1.."]), "HEAD~1 -> HEAD");
    assert_eq!(pair(&fixture, "", &["main...topic"]), format!("{} -> topic", &base[..10]));
    assert_eq!(pair(&fixture, "sub", &["../sub"]), "../sub -> the work tree");
    assert_eq!(pair(&fixture, "", &["g:a:1.0", "sub"]), "g:a:1.0 -> sub");
}

#[test]
fn an_unknown_name_gets_a_remedy() {
    let fixture = Fixture::repository();
    assert_says(&pair(&fixture, "", &[]), &["no commit yet"]);
    fixture.write("lib-1.0.jar", "").commit();
    fixture.commit();
    assert_says(&pair(&fixture, "", &["mian~1"]), &["unknown revision mian~1", "Did you mean main~1?"]);
    assert_says(&pair(&fixture, "", &["HEAD~9"]), &["no such ancestor"]);
    assert_says(&pair(&fixture, "", &["lib-1.1.jar"]), &["does not exist", "Did you mean lib-1.0.jar?"]);
    assert_says(&pair(&fixture, "", &["--all"]), &["unknown revision --all"]);
    assert_says(&pair(&fixture, "nowhere", &[]), &["not a folder"]);

    fixture.git(&["clone", "--bare", "--no-local", "--depth=1", ".", "../shallow.git"]);
    assert_says(&pair(&fixture, "../shallow.git", &["HEAD~1", "HEAD"]), &["git fetch --unshallow"]);
    let fetch = "git fetch --unshallow origin release:refs/remotes/origin/release";
    assert_says(&pair(&fixture, "../shallow.git", &["origin/release...HEAD"]), &[fetch]);
    assert_says(&pair(&fixture, "../shallow.git", &[]), &["no work tree"]);
    assert_says(&pair(&fixture, "..", &[]), &["not in a git repository"]);
}
