//! A worker that outlives its processes.

use crate::launch::{Answer, Process};
use crate::reply::RecordingReader;
use crate::wire::request;
use crate::wire::{Reader, Writer};
use crate::{
    Cases, Coverage, Encoder, Error, Footprint, Launcher, Observation, Recording, Replay, Role, Status, Stop, Symbol,
    Trial, Versions,
};
use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Worker {
    pub(crate) launcher: Arc<Launcher>,
    role: Role,
    versions: Arc<Versions>,
    focus: Vec<String>,
    process: Option<Process>,
    /// What the process has been told so far.
    is_open: bool,
    is_focused: bool,
    symbols_defined: Option<usize>,
    /// A process was replaced since the last reload.
    has_lost_process: bool,
    /// The steps of all that it has recorded.
    pub recording_work: u64,
}

/// Expressions over the roots of a case, to evaluate before and after its call.
#[derive(Debug, Default)]
pub struct Terms {
    pub before: Vec<Encoder>,
    pub after: Vec<Encoder>,
    /// Arrays and collections are recorded with up to 10,000 items, rather than 256.
    pub is_unabridged: bool,
}

impl Terms {
    pub(crate) fn write(&self, out: &mut Writer) {
        for phase in [&self.before, &self.after] {
            phase.iter().fold(out.count(phase.len()), |out, term| out.bytes(&term.0.0));
        }
        out.byte(self.is_unabridged.into());
    }
}

/// What one case gave in each version that is open.
#[derive(Clone, Debug)]
pub struct ByVersion<T> {
    pub old: Option<T>,
    pub new: T,
}

impl<T> ByVersion<T> {
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.old.iter().chain([&self.new])
    }

    pub fn map<U>(self, convert: impl Fn(T) -> U) -> ByVersion<U> {
        ByVersion { old: self.old.map(&convert), new: convert(self.new) }
    }
}

impl<T> ByVersion<Option<T>> {
    /// `None` unless each version gave something.
    pub fn complete(self) -> Option<ByVersion<T>> {
        Some(ByVersion { old: self.old.map_or(Some(None), |old| old.map(Some))?, new: self.new? })
    }
}

/// Why a case of a batch has no result.
pub(crate) enum Missing {
    Lost { side: Option<usize> },
    Skipped,
}

impl Worker {
    /// Starts the JVM, and does not wait for it. It knows no versions until it is told to [`open`](Self::open) some.
    pub fn start(launcher: &Arc<Launcher>, role: Role) -> Result<Worker, Error> {
        Worker::start_on(launcher, role, Arc::default())
    }

    pub(crate) fn start_on(launcher: &Arc<Launcher>, role: Role, versions: Arc<Versions>) -> Result<Worker, Error> {
        Ok(Worker {
            launcher: launcher.clone(),
            role,
            process: Some(launcher.launch(role, &versions.entries())?),
            versions,
            focus: Vec::new(),
            is_open: false,
            is_focused: false,
            symbols_defined: None,
            has_lost_process: false,
            recording_work: 0,
        })
    }

    pub fn open(&mut self, versions: &Arc<Versions>) {
        self.is_open &= Arc::ptr_eq(&self.versions, versions);
        self.versions = versions.clone();
    }

    /// Ends the process. The next request starts another.
    pub fn stop(&mut self) {
        self.process = None;
    }

    /// Gives both versions fresh static state, and forgets all symbols.
    pub fn reload(&mut self) {
        (self.symbols_defined, self.has_lost_process) = (None, false);
    }

    /// As [`Self::reload`], in the middle of a unit, whose footprint is then no longer whole.
    pub fn start_afresh(&mut self) {
        (self.symbols_defined, self.has_lost_process) = (None, true);
    }

    /// Forgets all coverage, and follows the comparisons in these methods closely from now on.
    pub fn focus(&mut self, methods: Vec<String>) {
        self.focus = methods;
        self.is_focused = false;
    }

    /// `symbols` may only grow between two [reloads](Self::reload). Only cases that the worker `learns` from count
    /// as coverage, and can be novel.
    pub fn compare(
        &mut self,
        symbols: &[Symbol],
        cases: &Cases,
        steps: u64,
        learns: bool,
    ) -> Result<Vec<Trial>, Error> {
        let mut head = Writer::default();
        head.long(steps as i64).byte(learns.into());
        let results =
            self.run_cases(request::COMPARE, &head, symbols, cases, |reader, count| reader.repeat(count, Trial::read))?;
        let or_missing = |result| match result {
            Ok(trial) => trial,
            Err(Missing::Lost { side }) => Trial::without_run(Status::Lost { side }),
            Err(Missing::Skipped) => Trial::without_run(Status::Skipped),
        };
        Ok(results.into_iter().map(or_missing).collect())
    }

    /// The values of the terms for each case that every version ran to an end. A request that `screens`
    /// finds the terms that change objects.
    pub fn record(
        &mut self,
        symbols: &[Symbol],
        cases: &Cases,
        terms: &Terms,
        steps: u64,
        screens: bool,
    ) -> Result<Vec<Option<ByVersion<Recording>>>, Error> {
        let mut head = Writer::default();
        head.long(steps as i64).byte(screens.into());
        let (has_old, work) = (self.versions.old.is_some(), Cell::new(0));
        terms.write(&mut head);
        let results = self.run_cases(request::RECORD, &head, symbols, cases, |reader, count| {
            let mut recordings = RecordingReader::default();
            let all = reader.repeat(count, |reader| {
                let mut read = || recordings.read(reader, terms.before.len(), terms.after.len());
                Ok(ByVersion { old: has_old.then(&mut read).transpose()?, new: read()? }.complete())
            })?;
            work.set(work.get() + reader.long()? as u64);
            Ok(all)
        })?;
        self.recording_work += work.get();
        Ok(results.into_iter().map(|result| result.ok().flatten()).collect())
    }

    /// For each case, whether it is known to give another answer when one version runs it again.
    pub fn find_unsteady(&mut self, symbols: &[Symbol], cases: &Cases, steps: u64) -> Result<Vec<bool>, Error> {
        let mut head = Writer::default();
        head.long(steps as i64);
        let results = self.run_cases(request::CHECK_STEADY, &head, symbols, cases, |reader, count| {
            reader.repeat(count, Reader::flag)
        })?;
        Ok(results.into_iter().map(|steady| matches!(steady, Ok(false))).collect())
    }

    /// Compiles each witness against each version, and runs it repeatedly on fresh state.
    pub fn replay(&mut self, witnesses: &[String], steps: u64) -> Result<Vec<ByVersion<Replay>>, Error> {
        self.replay_at(&Vec::from_iter(witnesses.iter().map(|java| (java.clone(), None))), steps)
    }

    /// The same, each with the milliseconds at which the clock is to stand, if any.
    pub fn replay_at(
        &mut self,
        witnesses: &[(String, Option<i64>)],
        steps: u64,
    ) -> Result<Vec<ByVersion<Replay>>, Error> {
        let mut replays = self.replay_together(witnesses, steps)?;
        // The threads may be those that other witnesses left, as in a pool that nobody shuts down.
        let has_no_room = |it: &Replay| matches!(it, Replay::Gave(Observation::Stopped(Stop::Threads)));
        for (witness, both) in witnesses.iter().zip(&mut replays).filter(|(_, both)| both.iter().any(has_no_room)) {
            self.stop();
            *both = self.replay_together(std::slice::from_ref(witness), steps)?.remove(0);
        }
        Ok(replays)
    }

    fn replay_together(
        &mut self,
        witnesses: &[(String, Option<i64>)],
        steps: u64,
    ) -> Result<Vec<ByVersion<Replay>>, Error> {
        let needs_mockito = witnesses.iter().any(|(java, _)| java.contains("org.mockito."));
        let jars = if needs_mockito { self.launcher.mockito(&self.versions.mockito) } else { Ok(&[][..]) };
        let (mut head, mut cases, lack) = (Writer::default(), Cases::default(), jars.clone().err());
        lack.iter().for_each(|_| self.launcher.note_mishap());
        head.long(steps as i64)
            .texts(&Vec::from_iter(jars.unwrap_or_default().iter().map(|jar| jar.to_string_lossy())));
        for (java, clock) in witnesses {
            cases.push().text(java).text(&clock.map(|millis| millis.to_string()).unwrap_or_default());
        }
        let has_old = self.versions.old.is_some();
        let results = self.run_cases(request::REPLAY, &head, &[], &cases, |reader, count| {
            let mut olds = reader.repeat(if has_old { count } else { 0 }, Replay::read)?.into_iter();
            Ok(reader.repeat(count, Replay::read)?.into_iter().map(|new| ByVersion { old: olds.next(), new }).collect())
        })?;
        let explained = |replay| match (replay, &lack) {
            (Replay::DoesNotCompile(error), Some(lack)) if error.contains("org.mockito") => {
                Replay::DoesNotCompile(lack.clone())
            }
            (replay, _) => replay,
        };
        let lost = |_| ByVersion { old: has_old.then_some(Replay::Lost), new: Replay::Lost };
        Ok(results.into_iter().map(|result| result.unwrap_or_else(lost).map(explained)).collect())
    }

    /// Since the last [`focus`](Self::focus), in the present process.
    pub fn coverage(&mut self) -> Result<Coverage, Error> {
        let Answer::Done(reply) = self.ask(&[], request::MARKS, |_| ())? else { return Ok(Coverage::default()) };
        Coverage::read(&mut Reader(&reply))
    }

    /// Since it was last asked. `None` if a process took some of it along.
    pub fn footprint(&mut self) -> Result<Option<Footprint>, Error> {
        if self.has_lost_process {
            return Ok(None);
        }
        let Answer::Done(reply) = self.ask(&[], request::FOOTPRINT, |_| ())? else { return Ok(None) };
        Footprint::read(&mut Reader(&reply)).map(Some)
    }

    /// Has its JVM run javac, and gives the exit status and the log. The arguments may depend on the one folder that it
    /// can write to. `None` if it cannot read the paths.
    pub(crate) fn run_javac(
        &mut self,
        paths: &[PathBuf],
        arguments: impl FnOnce(&Path) -> Vec<String>,
    ) -> Result<Option<(u8, String)>, Error> {
        let Some(process) = self.process.as_mut().filter(|it| it.can_read(paths)) else { return Ok(None) };
        let mut frames = Writer::default();
        frames.frame(request::COMPILE, |out| _ = out.texts(&arguments(process.folder())));
        let Answer::Done(reply) = process.ask(&frames)? else {
            self.stop();
            return Ok(None);
        };
        let mut reader = Reader(&reply);
        Ok(Some((reader.byte()?, reader.text()?)))
    }

    /// Runs a batch, and charges each death or hang of the process to the one case that caused it.
    pub(crate) fn run_cases<T>(
        &mut self,
        kind: u8,
        head: &Writer,
        symbols: &[Symbol],
        cases: &Cases,
        read: impl Fn(&mut Reader, usize) -> Result<Vec<T>, Error>,
    ) -> Result<Vec<Result<T, Missing>>, Error> {
        let mut results: Vec<_> = (0..cases.len()).map(|_| Err(Missing::Skipped)).collect();
        let mut pending: Vec<_> = std::iter::once(0..cases.len()).collect();
        while let Some(range) = pending.pop() {
            if range.is_empty() {
                continue;
            }
            let answer = self.ask(symbols, kind, |out| {
                range.clone().fold(out.bytes(&head.0).count(range.len()), |out, index| out.bytes(cases.bytes(index)));
            })?;
            match answer {
                Answer::Done(reply) => {
                    results.splice(range.clone(), read(&mut Reader(&reply), range.len())?.into_iter().map(Ok));
                }
                Answer::Stuck { case, side } => {
                    let stuck = (range.start + case).min(range.end - 1);
                    results[stuck] = Err(Missing::Lost { side: Some(side) });
                    // Each hang costs seconds, so a search is to decide whether to risk more of them.
                    if kind == request::REPLAY {
                        pending.push(stuck + 1..range.end);
                    }
                    pending.push(range.start..stuck);
                }
                Answer::Died(_) if range.len() == 1 => {
                    results[range.start] = Err(Missing::Lost { side: None });
                    pending.retain(|_| kind == request::REPLAY);
                }
                Answer::Died(_) => {
                    let middle = range.start + range.len() / 2;
                    pending.extend([middle..range.end, range.start..middle]);
                }
            }
        }
        Ok(results)
    }

    fn ask(&mut self, symbols: &[Symbol], kind: u8, fill: impl FnOnce(&mut Writer)) -> Result<Answer, Error> {
        let mut process = self.opened_process()?;
        let mut frames = Writer::default();
        let defined = self.symbols_defined.unwrap_or_else(|| {
            frames.frame(request::RELOAD, |_| ());
            0
        });
        for symbol in symbols.iter().skip(defined) {
            frames.frame(request::DEFINE, |out| symbol.write(out));
        }
        self.symbols_defined = Some(defined.max(symbols.len()));
        if !std::mem::replace(&mut self.is_focused, true) {
            frames.frame(request::FOCUS, |out| _ = out.texts(&self.focus));
        }
        frames.frame(kind, fill);
        let answer = process.ask(&frames)?;
        // A reply ends with whether stray threads or kept objects crowd the process.
        if matches!(&answer, Answer::Done(reply) if reply.last() == Some(&0)) {
            self.process = Some(process);
        } else {
            self.has_lost_process = true;
        }
        if self.role == Role::Judge && !matches!(answer, Answer::Done(_)) {
            self.launcher.note_mishap();
        }
        Ok(answer)
    }

    /// A process that has answered once, so that a later death is the doing of the code under test.
    fn opened_process(&mut self) -> Result<Process, Error> {
        let mut process = match self.process.take() {
            Some(process) if self.is_open => return Ok(process),
            Some(process) if process.can_read(&self.versions.entries()) => process,
            _ => self.launcher.launch(self.role, &self.versions.entries())?,
        };
        let mut frames = Writer::default();
        self.versions.write(&mut frames);
        frames.frame(request::MARKS, |_| ());
        if let Answer::Died(last_words) = process.ask(&frames)? {
            return Err(Error::Start(last_words));
        }
        (self.is_open, self.is_focused, self.symbols_defined) = (true, false, None);
        Ok(process)
    }
}
