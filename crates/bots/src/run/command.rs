//! Runs a command. Each value stays within one argument, and no shell reads it.

use super::Stop;
use super::exchange::{Exchange, recorded};
use super::memory::Memory;
use super::reply::Reply;
use crate::Template;
use crate::language::Pattern;
use crate::template::Command;
use std::io::{self, Read, Write};
use std::process::{self, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

/// EX_TEMPFAIL of sysexits.h, with which a command says that the service is down.
const UNAVAILABLE: i32 = 75;
const LARGEST_OUTPUT: u64 = 64 << 20;
const EXIT_CHECK: Duration = Duration::from_millis(2);

pub fn run(
    command: &Command,
    template: &Template,
    memory: &mut Memory,
    log: &mut Vec<Exchange>,
) -> Result<Reply, Stop> {
    let program = word(&command.program, false, memory)?;
    let arguments = command.arguments.iter().enumerate().map(|(i, it)| word(it, i < command.end_of_options, memory));
    let arguments: Vec<String> = arguments.collect::<Result<_, _>>()?;
    let stdin = command.stdin.as_ref().map(|stdin| memory.text(stdin)).transpose()?.unwrap_or_default();

    let unable = |error: io::Error| Stop::Unavailable(format!("cannot run {program}: {error}"));
    let folder = std::path::absolute(template.folder()).map_err(unable)?;
    let mut process =
        process::Command::new(if program.contains('/') { folder.join(&program) } else { (&program).into() });
    process.args(&arguments).current_dir(folder);
    for (name, value) in &command.environment {
        process.env(name, word(value, false, memory)?);
    }

    let mut exchange = Exchange::new(format!("$ {program} {}", arguments.join(" ")), recorded(stdin.as_bytes()));
    let finished = finish(&mut process, stdin.as_bytes(), template.timeout);
    if let Ok(Some(output)) = &finished {
        exchange.status = output.status.code();
        exchange.received = format!("{} {}", recorded(&output.stdout), recorded(&output.stderr));
    }
    log.push(exchange);
    let output = finished.map_err(unable)?;
    let output = output.ok_or_else(|| Stop::Unavailable(format!("{program} did not end within `timeout`")))?;
    match output.status.code() {
        None => Err(Stop::Unavailable(format!("{program} was killed"))),
        Some(UNAVAILABLE) => Err(Stop::Unavailable(format!("{program} says that the service is down"))),
        Some(status) => Ok(Reply { status, headers: Default::default(), body: output.stdout }.in_utf8()),
    }
}

fn word(pattern: &Pattern, may_be_option: bool, memory: &mut Memory) -> Result<String, Stop> {
    memory.fill(pattern, |word, value| {
        if value.contains('\0') {
            return Err("holds a NUL, which a command cannot be given. Pass it as `stdin`.");
        }
        if may_be_option && word.is_empty() && value.starts_with('-') {
            return Err("begins with a dash, and would be read as an option. Write --name=VALUE, or put \"--\" first.");
        }
        word.push_str(value);
        Ok(())
    })
}

/// None if the time ran out.
fn finish(command: &mut process::Command, input: &[u8], timeout: Duration) -> io::Result<Option<process::Output>> {
    let mut child =
        project::process::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()))?;
    let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    thread::scope(|scope| {
        // A process that stops reading early says why in its exit status.
        scope.spawn(|| stdin.map(|mut pipe| pipe.write_all(input)));
        let readers = [scope.spawn(|| drain(stdout)), scope.spawn(|| drain(stderr))];
        let status = wait(&mut child, timeout);
        // This ends its descendants too, which would hold the pipes open.
        drop(child);
        let [stdout, stderr] = readers.map(|reader| reader.join().expect("reading a pipe does not panic"));
        let (stdout, stderr) = (stdout?, stderr?);
        Ok(status?.map(|status| process::Output { status, stdout, stderr }))
    })
}

fn wait(child: &mut process::Child, timeout: Duration) -> io::Result<Option<ExitStatus>> {
    let started = Instant::now();
    loop {
        let status = child.try_wait()?;
        if status.is_some() || started.elapsed() > timeout {
            return Ok(status);
        }
        thread::sleep(EXIT_CHECK);
    }
}

fn drain(pipe: Option<impl Read>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    pipe.map_or(Ok(0), |pipe| pipe.take(LARGEST_OUTPUT).read_to_end(&mut bytes))?;
    Ok(bytes)
}
