//! Runs a class of the project's own tests, and gives the calls that it made. `TraceWriter.java` is the other end.

use crate::wire::request;
use crate::wire::{Reader, Writer};
use crate::{Cases, Error, Launcher, Role, Versions, Worker};
use java::{Name, Primitive, Type};
use project::Tests;
use spec::Literal;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Debug, Default)]
pub struct Trace {
    /// In the order in which they began.
    pub calls: Vec<TracedCall>,
    /// The class of each object, by its number.
    pub objects: Vec<Type>,
    /// Whether JUnit found anything to run.
    pub has_tests: bool,
    /// Why it could not be run, or not to its end.
    pub failure: Option<String>,
}

#[derive(Debug)]
pub struct TracedCall {
    pub site: Arc<CallSite>,
    /// The receiver comes first.
    pub args: Vec<Traced>,
    /// `None` if it threw.
    pub result: Option<Traced>,
}

/// A method, a constructor or a static field, as the test's bytecode names it.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct CallSite {
    pub owner: Name,
    pub name: Name,
    /// The descriptor up to its `)`. `None` for a field.
    pub params: Option<String>,
    pub has_receiver: bool,
}

#[derive(Debug)]
pub enum Traced {
    Literal(Literal),
    Class(Type),
    Array {
        element: Type,
        items: Vec<Traced>,
    },
    Object(usize),
    /// Too large, or true of this machine only.
    Unknown,
}

impl Worker {
    /// One that can read all that the tests need.
    pub fn start_for(launcher: &Arc<Launcher>, tests: &Tests) -> Result<Worker, Error> {
        let readable = [&tests.classes[..], &tests.class_path].concat();
        Worker::start_on(launcher, Role::Search, Arc::new(Versions::of_one(readable)))
    }

    pub fn trace(&mut self, tests: &Tests, class: &str) -> Result<Trace, Error> {
        let texts =
            |paths: &[PathBuf]| paths.iter().map(|path| path.to_string_lossy().into_owned()).collect::<Vec<_>>();
        let mut head = Writer::default();
        head.texts(&texts(&tests.classes)).texts(&texts(&tests.class_path));
        let mut cases = Cases::default();
        cases.push().0.text(class);
        let traced = self.run_cases(request::TRACE, &head, &[], &cases, |reader, count| reader.repeat(count, read))?;
        let lost = || Trace { failure: Some("it hangs or ends the JVM".into()), ..Trace::default() };
        Ok(traced.into_iter().flatten().next().unwrap_or_else(lost))
    }
}

fn read(reader: &mut Reader) -> Result<Trace, Error> {
    let mut trace = Trace::default();
    let mut sites = Vec::new();
    loop {
        match reader.byte()? {
            0 => break,
            1 => {
                let (owner, name) = (reader.text()?.into(), reader.text()?.into());
                let params = reader.text()?.split_once(')').map(|(params, _)| format!("{params})"));
                sites.push(Arc::new(CallSite { owner, name, params, has_receiver: reader.flag()? }));
            }
            2 => trace.objects.push(type_named(&reader.text()?)),
            3 => {
                let site = sites.get(reader.count()?).ok_or(Error::Garbled)?.clone();
                trace.calls.push(TracedCall { site, args: values(reader, trace.objects.len())?, result: None });
            }
            _ => {
                let call = trace.calls.get_mut(reader.count()?).ok_or(Error::Garbled)?;
                call.result = Some(value(reader, trace.objects.len())?);
            }
        }
    }
    trace.has_tests = reader.flag()?;
    trace.failure = Some(reader.text()?).filter(|failure| !failure.is_empty());
    Ok(trace)
}

fn values(reader: &mut Reader, objects: usize) -> Result<Vec<Traced>, Error> {
    let count = reader.count()?;
    reader.repeat(count, |reader| value(reader, objects))
}

fn value(reader: &mut Reader, objects: usize) -> Result<Traced, Error> {
    Ok(match reader.byte()? {
        10 => Traced::Class(type_named(&reader.text()?)),
        11 => Traced::Array { element: type_named(&reader.text()?), items: values(reader, objects)? },
        12 => Traced::Object(Some(reader.count()?).filter(|&number| number < objects).ok_or(Error::Garbled)?),
        tag => crate::program::read_literal(tag, reader)?.map_or(Traced::Unknown, Traced::Literal),
    })
}

/// From `Class.getTypeName`.
pub fn type_named(name: &str) -> Type {
    match name.strip_suffix("[]") {
        Some(element) => Type::Array(Arc::new(type_named(element))),
        None => Primitive::named(name).map_or_else(|| Type::class(name), Type::Prim),
    }
}
