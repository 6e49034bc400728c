//! `end_all` is final for a whole process, so it has a test binary to itself.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Read};
use std::process::{ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use mantic_project::{Cache, Error, process};

#[test]
fn nothing_outlives_its_owner_or_the_run() {
    let (child, pipe) = shell_with_a_child();
    drop(child);
    assert_all_ended(pipe);

    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::at(folder.path()).unwrap();
    let scratch = cache.scratch().unwrap();
    let (_child, pipe) = shell_with_a_child();
    let interrupted = cache.entry("kind", "key", |entry| {
        process::end_all();
        std::fs::create_dir_all(entry.join("the rest of the work")).unwrap();
        Ok::<(), Error>(())
    });
    assert_all_ended(pipe);
    assert!(!scratch.path().exists());
    assert!(interrupted.is_err(), "half of an entry was published");
    assert!(process::spawn(&mut Command::new("true")).is_err());
}

fn shell_with_a_child() -> (process::Child, BufReader<ChildStdout>) {
    let mut command = Command::new("sh");
    command.args(["-c", "sleep 60 & echo started; wait"]).stdout(Stdio::piped());
    let mut child = process::spawn(&mut command).unwrap();
    let mut pipe = BufReader::new(child.stdout.take().unwrap());
    pipe.read_line(&mut String::new()).unwrap();
    (child, pipe)
}

/// The pipe closes when the last process that inherited it is gone.
fn assert_all_ended(mut pipe: impl Read) {
    let start = Instant::now();
    pipe.read_to_end(&mut Vec::new()).unwrap();
    assert!(start.elapsed() < Duration::from_secs(30));
}
