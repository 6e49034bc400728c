//! What a worker saw, and how to read it from a frame.

use crate::wire::Reader;
use crate::{Error, Question, SymbolId};
use spec::{Content, Object, Value};
use std::sync::Arc;

/// Why a call was ended from outside, in the order of `Stop.java`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Stop {
    Steps,
    Heap,
    Stack,
    Blocked,
    Exit,
    File,
    Process,
    Network,
    Threads,
    Native,
    /// With the path of the file or folder.
    Read(&'static str),
}

impl Stop {
    const ALL: [Stop; 10] = {
        use Stop::*;
        [Steps, Heap, Stack, Blocked, Exit, File, Process, Network, Threads, Native]
    };

    /// From its number. That of a read is followed by the path.
    fn parse(text: &str) -> Option<Stop> {
        match text.split_once(' ') {
            Some((_, path)) => Some(Stop::Read(crate::readable::interned(path))),
            None => Stop::ALL.get(text.parse::<usize>().ok()?).copied(),
        }
    }

    /// Whether the call ran out of something, rather than tried something forbidden.
    pub fn is_exhaustion(self) -> bool {
        self <= Stop::Blocked
    }
}

/// What a caller sees of one outcome.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Observation {
    /// As `String.valueOf` or `Arrays.deepToString` prints it.
    Value(String),
    Null,
    /// An object whose text holds an identity hash, is too long or cannot be had.
    Unprintable,
    Throws(String),
    Stopped(Stop),
    /// The call could not be made, for this reason.
    Misfit(String),
}

/// How one case went on both versions.
#[derive(Clone, Debug)]
pub struct Trial {
    pub status: Status,
    pub novelty: Novelty,
    /// Building the receiver or an argument read the clock or a random number.
    pub is_built_by_chance: bool,
    /// A hash of the changed blocks that the call ran; 0 if it ran none.
    pub path: u32,
    /// Those blocks in rising order, if the case differed or did something new.
    pub marks: Vec<u32>,
    pub steps: u32,
    /// What the code compared, if the case did something new.
    pub operands: Vec<Operands>,
    /// The settings that no earlier case of the member had read, as `Settings.java` names them.
    pub settings_read: Vec<String>,
    /// What doubles were asked, unless the versions agreed and did nothing new.
    pub questions: Vec<Question>,
}

#[derive(Clone, Debug)]
pub enum Status {
    /// `unsettled_roots` has a bit for each root whose private state differs, though nothing showed it.
    Same {
        threw: bool,
        unsettled_roots: u32,
        /// The versions had built the same private state before the call.
        started_alike: bool,
        note: Option<Note>,
    },
    /// Building the receiver or an argument failed, in a call of `culprit`.
    Unbuilt {
        culprit: Option<SymbolId>,
        why: Observation,
    },
    /// The old or the new version has no outcome to compare.
    Unobserved([Observation; 2]),
    Different(Difference),
    /// The versions differed, but not in the same way on a second run.
    Unsteady(Difference),
    /// The worker hung, in that version if it is known, or died.
    Lost {
        side: Option<usize>,
    },
    /// It was not run, since a case before it hung the worker.
    Skipped,
}

/// A difference that no witness shows, the gravest first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Note {
    /// One method of a double in place of another, of which only a real collaborator knows whether they agree.
    Substitution(String),
    /// In what these words name.
    Unshown(String),
    /// The result shares something with an argument in one version only.
    Sharing,
    /// The call left an object different, but the getter that shows it differs without the call too.
    Masked,
    /// In an exception's message alone, which is no part of behaviour.
    Message,
}

impl Note {
    fn read(reader: &mut Reader) -> Result<Note, Error> {
        Ok(match (&*reader.text()?, reader.text()?) {
            ("substitution", methods) => Note::Substitution(methods),
            ("unshown", what) => Note::Unshown(what),
            ("sharing", _) => Note::Sharing,
            ("masked", _) => Note::Masked,
            ("message", _) => Note::Message,
            _ => return Err(Error::Garbled),
        })
    }
}

#[derive(Clone, Debug)]
pub struct Difference {
    pub place: Place,
    /// The name of the one that saw it, and what else that one needs to write a witness.
    pub observer: String,
    pub details: Vec<String>,
    pub observations: [Observation; 2],
    /// A bit for each root whose private state differed before the call already.
    pub roots_apart: u32,
    /// The call threw in both versions, and the difference lies in what it left behind.
    pub after_throw: bool,
    /// The call ends the JVM in some version.
    pub exits: bool,
    /// Other threads complete its answer in some version.
    pub waits: bool,
}

/// Roots are numbered: 0 is the result, then come the receiver and the arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Root(u8),
    FollowUp(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Novelty {
    Nothing,
    WhileBuilding,
    InCall,
}

#[derive(Clone, Debug)]
pub enum Operands {
    Integers(i64, i64),
    Doubles(f64, f64),
    Strings(Vec<u16>, Vec<u16>),
    /// What was looked up in a table, and one of the table's keys. Numbers come as they print.
    Key(Vec<u16>, Vec<u16>),
    /// A text, and the regular expression that it was matched with.
    Pattern(Vec<u16>, Vec<u16>),
    /// The path of a resource that was loaded.
    Resource(String),
}

/// The terms of one case on one version. A term is `None` if evaluating it changed an object.
#[derive(Clone, Debug)]
pub struct Recording {
    pub before: Vec<Option<Value>>,
    /// Or the nearest class of the exception that callers can name, and its superclasses.
    pub after: Result<Vec<Option<Value>>, Arc<[Arc<str>]>>,
}

/// What a witness gave on one version.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Replay {
    Gave(Observation),
    Unsteady,
    DoesNotCompile(String),
    Lost,
}

impl Observation {
    pub(crate) fn read(reader: &mut Reader) -> Result<Observation, Error> {
        let (kind, text) = (reader.byte()?, reader.text()?);
        Ok(match kind {
            0 => Observation::Value(text),
            1 => Observation::Null,
            2 => Observation::Unprintable,
            3 => Observation::Throws(text),
            4 => Observation::Stopped(Stop::parse(&text).ok_or(Error::Garbled)?),
            _ => Observation::Misfit(text),
        })
    }

    fn read_both(reader: &mut Reader) -> Result<[Observation; 2], Error> {
        Ok([Observation::read(reader)?, Observation::read(reader)?])
    }
}

impl Trial {
    pub(crate) fn without_run(status: Status) -> Trial {
        Trial {
            status,
            novelty: Novelty::Nothing,
            is_built_by_chance: false,
            path: 0,
            marks: Vec::new(),
            steps: 0,
            operands: Vec::new(),
            settings_read: Vec::new(),
            questions: Vec::new(),
        }
    }

    pub(crate) fn read(reader: &mut Reader) -> Result<Trial, Error> {
        let (status, novelty, is_built_by_chance) = (reader.byte()?, reader.byte()?, reader.flag()?);
        let (path, steps) = (reader.int()? as u32, reader.int()? as u32);
        let novelty = [Novelty::Nothing, Novelty::WhileBuilding, Novelty::InCall][usize::from(novelty.min(2))];
        let operand_count = if novelty == Novelty::Nothing { 0 } else { reader.byte()?.into() };
        let operands = reader.repeat(operand_count, Operands::read)?;
        let mark_count = reader.int()? as usize;
        let mut marks = reader.repeat(mark_count, |reader| Ok(reader.int()? as u32))?;
        marks.sort_unstable();
        let (settings_read, questions) = (reader.texts()?, Question::read_all(reader)?);
        let status = match status {
            0 | 1 => Status::Same {
                threw: status == 1,
                unsettled_roots: reader.int()? as u32,
                started_alike: reader.flag()?,
                note: reader.flag()?.then(|| Note::read(reader)).transpose()?,
            },
            2 => Status::Unbuilt {
                culprit: u32::try_from(reader.int()?).ok().map(SymbolId),
                why: Observation::read(reader)?,
            },
            3 => Status::Unobserved(Observation::read_both(reader)?),
            4 => Status::Different(Difference::read(reader)?),
            5 => Status::Unsteady(Difference::read(reader)?),
            _ => return Err(Error::Garbled),
        };
        Ok(Trial { status, novelty, is_built_by_chance, path, marks, steps, operands, settings_read, questions })
    }
}

impl Difference {
    pub fn in_result(observations: [Observation; 2]) -> Difference {
        let (place, observer, details) = (Place::Root(0), "value".into(), Vec::new());
        Difference {
            place,
            observer,
            details,
            observations,
            roots_apart: 0,
            after_throw: false,
            exits: false,
            waits: false,
        }
    }

    pub(crate) fn read(reader: &mut Reader) -> Result<Difference, Error> {
        let place = if reader.flag()? { Place::FollowUp(reader.byte()?) } else { Place::Root(reader.byte()?) };
        let (observer, details) = (reader.text()?, reader.texts()?);
        let (roots_apart, after_throw) = (reader.int()? as u32, reader.flag()?);
        let (exits, waits) = (reader.flag()?, reader.flag()?);
        let observations = Observation::read_both(reader)?;
        Ok(Difference { place, observer, details, observations, roots_apart, after_throw, exits, waits })
    }
}

impl Operands {
    fn read(reader: &mut Reader) -> Result<Operands, Error> {
        Ok(match reader.byte()? {
            0 => Operands::Integers(reader.long()?, reader.long()?),
            1 => Operands::Doubles(reader.double()?, reader.double()?),
            2 => Operands::Strings(reader.units()?, reader.units()?),
            3 => Operands::Key(reader.units()?, reader.units()?),
            4 => Operands::Pattern(reader.units()?, reader.units()?),
            _ => Operands::Resource(reader.text()?),
        })
    }
}

impl Replay {
    pub(crate) fn read(reader: &mut Reader) -> Result<Replay, Error> {
        Ok(match reader.byte()? {
            0 => Replay::Gave(Observation::read(reader)?),
            1 => Replay::Unsteady,
            _ => Replay::DoesNotCompile(reader.text()?),
        })
    }
}

/// Reads the recordings of one reply, which names each class in full only once.
#[derive(Default)]
pub(crate) struct RecordingReader {
    classes: Vec<Arc<[Arc<str>]>>,
}

impl RecordingReader {
    /// `None` if the input could not be built, or the call was stopped.
    pub fn read(&mut self, reader: &mut Reader, before: usize, after: usize) -> Result<Option<Recording>, Error> {
        if !reader.flag()? {
            return Ok(None);
        }
        let before = reader.repeat(before, |reader| self.value(reader))?;
        if !reader.flag()? {
            return Ok(None);
        }
        let after = match reader.flag()? {
            true => Ok(reader.repeat(after, |reader| self.value(reader))?),
            false => Err(self.class(reader)?),
        };
        Ok(Some(Recording { before, after }))
    }

    fn class(&mut self, reader: &mut Reader) -> Result<Arc<[Arc<str>]>, Error> {
        let id = reader.count()?;
        if id == self.classes.len() {
            let count = reader.count()?;
            self.classes.push(reader.repeat(count, |reader| Ok(reader.text()?.into()))?.into());
        }
        self.classes.get(id).cloned().ok_or(Error::Garbled)
    }

    fn value(&mut self, reader: &mut Reader) -> Result<Option<Value>, Error> {
        Ok(Some(match reader.byte()? {
            0 => Value::Undefined,
            1 => return Ok(None),
            2 => Value::Null,
            3 => Value::Bool(reader.flag()?),
            4 => Value::Char(reader.int()? as u16),
            5 => Value::Int(reader.int()?),
            6 => Value::Long(reader.long()?),
            7 => Value::Float(f32::from_bits(reader.int()? as u32)),
            8 => Value::Double(reader.double()?),
            tag => {
                let (identity, classes) = (reader.int()? as u32, self.class(reader)?);
                Value::Object(Arc::new(Object { identity, classes, content: self.content(tag, reader)? }))
            }
        }))
    }

    fn content(&mut self, tag: u8, reader: &mut Reader) -> Result<Content, Error> {
        let mut parts = |reader: &mut Reader| {
            let count = reader.count()?;
            reader.repeat(count, |reader| self.value(reader)?.ok_or(Error::Garbled))
        };
        Ok(match tag {
            9 => Content::Text(reader.units()?),
            10 => Content::Items(parts(reader)?),
            11 => Content::Entries(
                parts(reader)?.as_chunks().0.iter().cloned().map(|[key, value]| (key, value)).collect(),
            ),
            12 => Content::Constant(reader.text()?.into()),
            _ => Content::Opaque,
        })
    }
}
