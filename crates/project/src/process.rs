//! Child processes and temporary folders that do not outlive the run.

use std::fs;
use std::io::{self, Read, Write};
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

/// Starts a process that dies, with its descendants, when the [`Child`] is dropped or [`end_all`] is called.
pub fn spawn(command: &mut Command) -> io::Result<Child> {
    // A group of its own lets one signal reach its descendants too.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let mut registry = open_registry()?;
    let child = command.spawn()?;
    registry.processes.push(child.id());
    Ok(Child(child))
}

/// Kills every child, removes every scratch folder, and refuses new ones. For a handler of Ctrl-C.
pub fn end_all() {
    let mut registry = registry();
    registry.ended = true;
    registry.processes.drain(..).for_each(kill_with_descendants);
    for folder in registry.folders.drain(..) {
        // A dying process may still add a file while its folder is being emptied.
        for _ in 0..10 {
            if fs::remove_dir_all(&folder).is_ok() || !folder.exists() {
                break;
            }
            thread::sleep(Duration::from_millis(20));
        }
    }
}

/// A running process, killed and reaped on drop.
#[derive(Debug)]
pub struct Child(std::process::Child);

impl Deref for Child {
    type Target = std::process::Child;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Child {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let id = self.0.id();
        // Unix keeps a group's id reserved while a member lives; Windows keeps a process's while we hold it.
        kill_with_descendants(id);
        registry().processes.retain(|&other| other != id);
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Runs a command to its end, feeding it `input`.
pub fn output(command: &mut Command, input: &[u8]) -> io::Result<Output> {
    let mut child = spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()))?;
    let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let (stdout, stderr) = thread::scope(|scope| {
        // A process that stops reading early says why in its exit status.
        scope.spawn(|| stdin.map(|mut pipe| pipe.write_all(input)));
        let stderr = scope.spawn(|| drain(stderr));
        (drain(stdout), stderr.join().expect("reading a pipe does not panic"))
    });
    Ok(Output { status: child.wait()?, stdout: stdout?, stderr: stderr? })
}

/// All that a process printed.
pub fn transcript(output: &Output) -> String {
    String::from_utf8_lossy(&[output.stdout.as_slice(), output.stderr.as_slice()].concat()).into_owned()
}

fn drain(pipe: Option<impl Read>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if let Some(mut pipe) = pipe {
        pipe.read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// Creates a folder below `parent` that [`end_all`] removes until [`remove_folder`] has.
pub(crate) fn create_folder(parent: &Path) -> io::Result<PathBuf> {
    let mut registry = open_registry()?;
    let folder = tempfile::Builder::new().prefix("run-").tempdir_in(parent)?.keep();
    registry.folders.push(folder.clone());
    Ok(folder)
}

pub(crate) fn remove_folder(folder: &Path) {
    let _ = fs::remove_dir_all(folder);
    registry().folders.retain(|other| other != folder);
}

/// Moves finished work out of a scratch folder, unless [`end_all`] may have removed a part of it.
pub(crate) fn publish(finished: &Path, place: &Path) -> io::Result<()> {
    let _registry = open_registry()?;
    fs::rename(finished, place)
}

struct Registry {
    processes: Vec<u32>,
    folders: Vec<PathBuf>,
    ended: bool,
}

fn registry() -> MutexGuard<'static, Registry> {
    static REGISTRY: Mutex<Registry> =
        Mutex::new(Registry { processes: Vec::new(), folders: Vec::new(), ended: false });
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

fn open_registry() -> io::Result<MutexGuard<'static, Registry>> {
    let registry = registry();
    if registry.ended { Err(io::Error::other("the run was interrupted")) } else { Ok(registry) }
}

#[cfg(unix)]
fn kill_with_descendants(id: u32) {
    // SAFETY: `killpg` touches no memory, and the group is one that `spawn` made.
    unsafe { libc::killpg(id as libc::pid_t, libc::SIGKILL) };
}

#[cfg(not(unix))]
fn kill_with_descendants(id: u32) {
    let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &id.to_string()]).output();
}
