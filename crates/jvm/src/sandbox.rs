//! A second line behind the worker's own guard, where the kernel has one.

use project::process::{self, Child};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Starts a process that can write only below `scratch`, can read only there and below `readable`, and can neither use
/// TCP nor signal other processes, as far as Landlock is available.
#[cfg(target_os = "linux")]
pub fn spawn_confined(command: &mut Command, scratch: &Path, readable: &[PathBuf]) -> io::Result<Child> {
    // Landlock binds the calling thread and what it starts, so a thread is spent on it.
    std::thread::scope(|scope| {
        let spawner = scope.spawn(|| {
            // A container may deny the system call itself. The guard inside the JVM holds all the same.
            let _ = confine(scratch, readable);
            process::spawn(command)
        });
        spawner.join().expect("starting a process does not panic")
    })
}

#[cfg(target_os = "linux")]
pub fn has_landlock() -> bool {
    let is_enforced =
        || confine(Path::new("/"), &[]).is_ok_and(|it| it.ruleset != landlock::RulesetStatus::NotEnforced);
    std::thread::spawn(is_enforced).join().unwrap_or_default()
}

#[cfg(target_os = "linux")]
fn confine(scratch: &Path, readable: &[PathBuf]) -> Result<landlock::RestrictionStatus, landlock::RulesetError> {
    use landlock::{
        ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope, path_beneath_rules,
    };

    let (reads, writes) = (AccessFs::ReadFile | AccessFs::ReadDir, AccessFs::from_write(ABI::V3));
    Ruleset::default()
        .handle_access(reads | writes)?
        .handle_access(AccessNet::from_all(ABI::V4))?
        .scope(Scope::from_all(ABI::V6))?
        .create()?
        .add_rules(path_beneath_rules([scratch], reads | writes))?
        .add_rules(path_beneath_rules(readable, reads))?
        .restrict_self()
}

#[cfg(not(target_os = "linux"))]
pub fn has_landlock() -> bool {
    false
}

#[cfg(not(target_os = "linux"))]
pub fn spawn_confined(command: &mut Command, _scratch: &Path, _readable: &[PathBuf]) -> io::Result<Child> {
    process::spawn(command)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use landlock::{ABI, Access, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr};
    use std::io::Read;
    use std::net::TcpListener;
    use std::process::{Command, Stdio};

    /// A shell has no guard, so this is the kernel's doing alone.
    #[test]
    fn the_kernel_denies_as_much_as_it_can() {
        let (scratch, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let files = ["open", "shut"].map(|name| outside.path().join(name));
        files.iter().for_each(|file| std::fs::write(file, "").unwrap());
        let readable = ["/bin".into(), "/usr".into(), files[0].clone()];
        let readable = Vec::from_iter(crate::readable::native().chain(readable));
        let script = r#"(: >"$1/a") && echo inside; (: <"$2/open") && echo open; (: <"$2/shut") && echo shut
            (: >"$2/a") && echo outside; (: <>"/dev/tcp/127.0.0.1/$3") && echo tcp"#;
        let mut shell = Command::new("bash");
        shell.args(["-c", script, "bash"]).args([scratch.path(), outside.path()]);
        shell.arg(listener.local_addr().unwrap().port().to_string()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, mut done) =
            (super::spawn_confined(&mut shell, scratch.path(), &readable).unwrap(), String::new());
        child.stdout.take().unwrap().read_to_string(&mut done).unwrap();

        let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        let expected = match (super::has_landlock(), strict.handle_access(AccessNet::from_all(ABI::V4)).is_ok()) {
            (false, _) => "inside\nopen\nshut\noutside\ntcp\n",
            (true, false) => "inside\nopen\ntcp\n",
            (true, true) => "inside\nopen\n",
        };
        assert_eq!(done, expected);
    }
}
