//! A second line behind the worker's own guard, where the kernel has one.

use project::process::{self, Child};
use std::io;
use std::path::Path;
use std::process::Command;

/// Starts a process that can write only below `scratch` and cannot use TCP, as far as Landlock is available.
#[cfg(target_os = "linux")]
pub fn spawn_confined(command: &mut Command, scratch: &Path) -> io::Result<Child> {
    use landlock::{
        ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, path_beneath_rules,
    };

    let confine = || -> Result<_, RulesetError> {
        let writes = AccessFs::from_write(ABI::V3);
        Ruleset::default()
            .handle_access(writes)?
            .handle_access(AccessNet::from_all(ABI::V4))?
            .create()?
            .add_rules(path_beneath_rules([scratch], writes))?
            .restrict_self()
    };
    // Landlock binds the calling thread and what it starts, so a thread is spent on it.
    std::thread::scope(|scope| {
        let spawner = scope.spawn(|| {
            // A container may deny the system call itself. The guard inside the JVM holds all the same.
            let _ = confine();
            process::spawn(command)
        });
        spawner.join().expect("starting a process does not panic")
    })
}

#[cfg(not(target_os = "linux"))]
pub fn spawn_confined(command: &mut Command, _scratch: &Path) -> io::Result<Child> {
    process::spawn(command)
}
