//! Starts worker processes and exchanges frames with them.

use crate::install::{READABLE, joined, option};
use crate::wire::request;
use crate::wire::{Reader, Writer};
use crate::{Error, Installation, readable, sandbox};
use project::process::Child;
use project::{Cache, Scratch};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

/// No reply comes near this; a larger length is some other output of the JVM.
const LARGEST_FRAME: usize = 1 << 28;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Every identity hash is 1, so that a search takes the same course in every process.
    Search,
    /// An ordinary JVM, to confirm what a search found.
    Judge,
}

/// What is compared.
#[derive(Clone, Debug, Default)]
pub struct Versions {
    /// Without it nothing is compared, and each input runs once.
    pub old: Option<Vec<PathBuf>>,
    pub new: Vec<PathBuf>,
    /// Changed blocks; each one's id is its index.
    pub marks: Vec<Mark>,
    /// Classes that callers cannot name and whose code changed: equal fields do not make their objects equal.
    pub hidden_changed_classes: Vec<String>,
    /// Classes whose static methods a scenario may double.
    pub static_entries: Vec<String>,
    /// Those of the project's own classes. What a library's initialiser reads is not varied.
    pub own_packages: Vec<String>,
    /// The coordinates of the Mockito for witnesses with doubles.
    pub mockito: String,
}

#[derive(Clone, Debug)]
pub struct Mark {
    pub side: usize,
    /// As `java.lang.String.charAt(I)C`.
    pub method: String,
    pub instruction: u32,
    /// It lies in a class that callers can name, whose members answer for it.
    pub is_public: bool,
}

/// All that it takes to start one more worker.
pub struct Launcher {
    pub(crate) installation: Installation,
    pub(crate) cache: Cache,
    jvm_args: Vec<String>,
    readable: Vec<PathBuf>,
    generated: OnceLock<Arc<Scratch>>,
    mockito: OnceLock<Result<Vec<PathBuf>, String>>,
    mishaps: AtomicUsize,
}

pub(crate) struct Process {
    child: Child,
    /// Its working directory. Declared after the child, so that it is removed once that is dead.
    scratch: Scratch,
    /// Fixed when it starts.
    readable: Vec<PathBuf>,
}

pub(crate) enum Answer {
    Done(Vec<u8>),
    Stuck { case: usize, side: usize },
    Died(String),
}

impl Launcher {
    pub fn new(installation: Installation, cache: Cache, jvm_args: Vec<String>) -> Launcher {
        let readable =
            [installation.files(), readable::harmless().collect(), readable::of_jvm_args(&jvm_args)].concat();
        let (generated, mockito, mishaps) = Default::default();
        Launcher { installation, cache, jvm_args, readable, generated, mockito, mishaps }
    }

    /// How often a witness went unjudged for a reason that a later run may not have: a judge was lost, or Mockito
    /// could not be fetched.
    pub fn mishaps(&self) -> usize {
        self.mishaps.load(Ordering::Relaxed)
    }

    pub(crate) fn note_mishap(&self) {
        self.mishaps.fetch_add(1, Ordering::Relaxed);
    }

    /// Lets every JVM read these. One that lacks a part of its class path has to be started again.
    pub fn reading(mut self, paths: impl IntoIterator<Item = PathBuf>) -> Launcher {
        self.readable.extend(paths);
        self
    }

    /// The folder of all that it [compiles](Self::compile), which a JVM that started before can read too.
    pub(crate) fn generated(&self) -> Result<&Arc<Scratch>, Error> {
        if self.generated.get().is_none() {
            let _ = self.generated.set(Arc::new(self.cache.scratch()?));
        }
        Ok(self.generated.get().expect("it was just set"))
    }

    /// Its jars, where every JVM can read them. They are fetched when they are first needed.
    pub fn mockito(&self, coordinates: &str) -> Result<&[PathBuf], String> {
        let fetch = || {
            let folder = self.generated().map_err(|error| error.to_string())?.path();
            let copy = |jar: PathBuf| {
                let copy = folder.join(jar.file_name().unwrap_or_default());
                fs::copy(&jar, &copy).map(|_| copy).map_err(|error| error.to_string())
            };
            self.installation
                .toolchain
                .library(coordinates)
                .map_err(|error| error.to_string())?
                .into_iter()
                .map(copy)
                .collect()
        };
        self.mockito.get_or_init(fetch).as_deref().map_err(|cause| format!("Mockito could not be fetched: {cause}"))
    }

    /// Returns at once: the JVM starts while the caller goes on.
    pub(crate) fn launch(&self, role: Role, class_path: &[PathBuf]) -> Result<Process, Error> {
        self.start(role, class_path, |command, stack_bytes| {
            _ = command.arg("mantic.worker.Worker").arg(stack_bytes.to_string())
        })
    }

    /// What a main class printed, however it ended. It has a worker's confinement, and must engage the guard itself.
    pub fn run_guarded(&self, class_path: &[PathBuf], main: &str, input: &str) -> Result<String, Error> {
        let mut process =
            self.start(Role::Judge, class_path, |command, _| _ = command.arg("-cp").arg(joined(class_path)).arg(main))?;
        let mut said = String::new();
        let written = process.child.stdin.take().expect("it is piped").write_all(input.as_bytes());
        let read = written.and_then(|()| process.child.stdout.as_mut().expect("it is piped").read_to_string(&mut said));
        read.map(|_| said).map_err(|_| Error::Start(process.last_words()))
    }

    /// `add_main` also gets the size of the stack for that role.
    fn start(
        &self,
        role: Role,
        class_path: &[PathBuf],
        add_main: impl FnOnce(&mut Command, usize),
    ) -> Result<Process, Error> {
        let scratch = self.cache.scratch()?;
        let mut command = self.installation.guarded_java();
        command.args(["-Xms32m", "-Xmx160m", "-Xmn16m", "-XX:+DisableExplicitGC", "-XX:-CreateCoredumpOnCrash"]);
        command.args(["-XX:MaxMetaspaceSize=512m", "-XX:+DisableAttachMechanism"]);
        command.args(["-Xlog:disable", "-XX:+DisplayVMOutputToStderr", "-Djava.awt.headless=true"]);
        command.args(["-Duser.language=en", "-Duser.country=US", "-Duser.timezone=UTC", "-Dfile.encoding=UTF-8"]);
        let temporary = scratch.path().join("tmp");
        command.arg(option("-Duser.home=", scratch.path()));
        // A search must run out of steps before it runs out of stack, since the size of frames varies with the JIT.
        // The judge has less stack than a user's JVM, so that what it confirms replays there.
        let stack_bytes = match role {
            Role::Search => {
                command.args(["-XX:+UnlockExperimentalVMOptions", "-XX:hashCode=2", "-XX:-StackTraceInThrowable"]);
                16 << 20
            }
            Role::Judge => 768 << 10,
        };
        // After the user's arguments, which must not name another: the worker empties that folder.
        add_main(command.args(&self.jvm_args).arg(option("-Djava.io.tmpdir=", &temporary)), stack_bytes);
        let unstarted = |error: io::Error| Error::Start(error.to_string());
        fs::create_dir(&temporary).map_err(unstarted)?;
        let errors = File::create(scratch.path().join("errors")).map_err(unstarted)?;
        command.current_dir(scratch.path()).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors);
        let own = [scratch.path().to_owned(), self.generated()?.path().to_owned()];
        let readable = [&self.readable, class_path, &own].concat();
        let list = String::from_iter(readable.iter().map(|path| format!("{}\0", path.display())));
        fs::write(scratch.path().join(READABLE), list).map_err(unstarted)?;
        let by_kernel = [readable.clone(), readable::native().collect(), self.installation.library_folders()].concat();
        let child = sandbox::spawn_confined(&mut command, scratch.path(), &by_kernel).map_err(unstarted)?;
        Ok(Process { child, scratch, readable })
    }
}

impl Versions {
    pub fn of_one(class_path: Vec<PathBuf>) -> Versions {
        Versions { new: class_path, ..Versions::default() }
    }

    pub(crate) fn entries(&self) -> Vec<PathBuf> {
        self.old.iter().flatten().chain(&self.new).cloned().collect()
    }

    pub(crate) fn write(&self, out: &mut Writer) {
        out.frame(request::OPEN, |out| {
            out.byte(self.old.is_some().into())
                .texts(&self.hidden_changed_classes)
                .texts(&self.static_entries)
                .texts(&self.own_packages)
                .count(self.marks.len());
            self.marks.iter().for_each(|mark| _ = out.byte(mark.is_public.into()));
            for (side, class_path) in self.old.iter().map(|old| (0, old)).chain([(1, &self.new)]) {
                out.texts(&class_path.iter().map(|entry| entry.to_string_lossy()).collect::<Vec<_>>());
                let mut by_method = BTreeMap::<&str, Vec<_>>::new();
                for (id, mark) in self.marks.iter().enumerate().filter(|(_, mark)| mark.side == side) {
                    by_method.entry(&mark.method).or_default().push((mark.instruction, id));
                }
                out.count(by_method.len());
                for (method, marks) in by_method {
                    out.text(method).count(marks.len());
                    for (instruction, id) in marks {
                        out.int(instruction as i32).count(id);
                    }
                }
            }
        });
    }
}

impl Process {
    pub fn folder(&self) -> &Path {
        self.scratch.path()
    }

    pub fn can_read(&self, paths: &[PathBuf]) -> bool {
        paths.iter().all(|path| self.readable.iter().any(|open| path.starts_with(open)))
    }

    /// Sends frames of which only the last has a reply.
    pub fn ask(&mut self, frames: &Writer) -> Result<Answer, Error> {
        let frame = match self.exchange(&frames.0) {
            Ok(frame) => frame,
            Err(error) if error.kind() == io::ErrorKind::InvalidData => return Err(Error::Garbled),
            Err(_) => return Ok(Answer::Died(self.last_words())),
        };
        let mut reader = Reader(&frame);
        Ok(match reader.byte()? {
            0 => Answer::Done(frame[1..].to_vec()),
            1 => Answer::Stuck { case: reader.count()?, side: reader.byte()?.into() },
            _ => Answer::Died(reader.text()?),
        })
    }

    fn exchange(&mut self, frames: &[u8]) -> io::Result<Vec<u8>> {
        self.child.stdin.as_mut().expect("it is piped").write_all(frames)?;
        let replies = self.child.stdout.as_mut().expect("it is piped");
        let mut length = [0; 4];
        replies.read_exact(&mut length)?;
        let length = u32::from_be_bytes(length) as usize;
        if length > LARGEST_FRAME {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let mut frame = vec![0; length];
        replies.read_exact(&mut frame)?;
        Ok(frame)
    }

    fn last_words(&self) -> String {
        let errors = fs::read(self.scratch.path().join("errors")).unwrap_or_default();
        String::from_utf8_lossy(&errors).lines().take(3).collect::<Vec<_>>().join(" ")
    }
}
