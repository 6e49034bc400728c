//! A second line behind the worker's own guard, where the kernel has one.

use project::process::{self, Child};
use std::io;
use std::path::Path;
use std::process::Command;

/// Starts a process that can write only below `scratch` and cannot use TCP, as far as Landlock is available.
#[cfg(target_os = "linux")]
pub fn spawn_confined(command: &mut Command, scratch: &Path) -> io::Result<Child> {
    // Landlock binds the calling thread and what it starts, so a thread is spent on it.
    std::thread::scope(|scope| {
        let spawner = scope.spawn(|| {
            // A container may deny the system call itself. The guard inside the JVM holds all the same.
            let _ = confine(scratch);
            process::spawn(command)
        });
        spawner.join().expect("starting a process does not panic")
    })
}

#[cfg(target_os = "linux")]
pub fn has_landlock() -> bool {
    let is_enforced = || confine(Path::new("/")).is_ok_and(|it| it.ruleset != landlock::RulesetStatus::NotEnforced);
    std::thread::spawn(is_enforced).join().unwrap_or_default()
}

#[cfg(target_os = "linux")]
fn confine(scratch: &Path) -> Result<landlock::RestrictionStatus, landlock::RulesetError> {
    use landlock::{ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, path_beneath_rules};

    let writes = AccessFs::from_write(ABI::V3);
    Ruleset::default()
        .handle_access(writes)?
        .handle_access(AccessNet::from_all(ABI::V4))?
        .create()?
        .add_rules(path_beneath_rules([scratch], writes))?
        .restrict_self()
}

#[cfg(not(target_os = "linux"))]
pub fn has_landlock() -> bool {
    false
}

#[cfg(not(target_os = "linux"))]
pub fn spawn_confined(command: &mut Command, _scratch: &Path) -> io::Result<Child> {
    process::spawn(command)
}
