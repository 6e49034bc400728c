//! Finds the oracles of a run: the accepted ones, or those of a saved report.

use crate::{Error, Request};
use explore::Scope;
use java::ClassPath;
use model::{Entries, Member, Report, Verdict};
use oracles::{Folder, Memory, Topic};
use std::path::Path;

pub struct Accepted<'r> {
    request: &'r Request,
    pub folder: Folder,
}

pub enum Origin<'r> {
    Accepted(Accepted<'r>),
    Saved(Box<Report>),
}

impl<'r> Origin<'r> {
    /// Reads the accepted oracles, or the report in `from` less what is out of scope.
    pub fn read(request: &'r Request, from: Option<&Path>) -> Result<Origin<'r>, Error> {
        if let Some(file) = from {
            let mut report = read_report(&request.dir.join(file), &file.display().to_string())?;
            request.filter.apply(&mut report.members, &mut report.classes);
            return Ok(Origin::Saved(report.into()));
        }
        let accepted = Accepted::read(request)?;
        // Without this error, a wrong folder would read as "nothing is broken".
        if accepted.folder.is_empty() {
            let remedy =
                "Accept some with `mantic infer --accept` or `mantic review`, or name their folder with --oracles.";
            return Err(Error::Usage(format!(
                "there are no accepted oracles in {}.\n{remedy}",
                accepted.folder.name()
            )));
        }
        Ok(Origin::Accepted(accepted))
    }

    pub fn saved(&self) -> Option<&Report> {
        if let Origin::Saved(report) = self { Some(report) } else { None }
    }

    /// The members and classes in scope, with their oracles.
    pub(crate) fn entries(&self, path: &ClassPath) -> Result<Entries, Error> {
        let report = match self {
            Origin::Accepted(accepted) => return accepted.entries(path),
            Origin::Saved(report) => report,
        };
        let unrun = |member: &Member| {
            let verdict = Topic::Member(member).contract(path).map_or(Verdict::Removed, |_| Verdict::Unexplored);
            let Member { class, name, params, param_names, oracles, .. } = member.clone();
            Member { class, name, params, param_names, oracles, ..Member::new(verdict) }
        };
        let members = report.members.iter().filter(|member| !member.oracles.is_empty()).map(unrun).collect();
        let mut entries = Entries { members, classes: report.classes.clone() };
        entries.oracles_mut().for_each(|oracle| oracle.check = None);
        Ok(entries)
    }
}

/// `name` is what an error calls the file.
pub fn read_report(file: &Path, name: &str) -> Result<Report, Error> {
    let bytes = text::read_file(file, text::LARGEST_GENERATED).map_err(|error| format!("cannot be read: {error}"));
    bytes.and_then(|it| model::from_json(&text::decoded(&it))).map_err(|cause| Error::Usage(format!("{name} {cause}")))
}

/// The counterexamples that earlier runs found for the oracles of this folder.
pub fn memory(request: &Request) -> Result<Memory, Error> {
    let key = request.oracles.to_string_lossy();
    Ok(Memory(request.toolchain.cache.entry("counterexamples", &key, |_| Ok::<_, Error>(()))?))
}

impl<'r> Accepted<'r> {
    pub fn read(request: &'r Request) -> Result<Accepted<'r>, Error> {
        Ok(Accepted { folder: Folder::read(&request.oracles, &request.dir)?, request })
    }

    /// A run takes long enough for someone to have edited the files meanwhile.
    pub fn read_again(&mut self) -> Result<(), Error> {
        Accepted::read(self.request).map(|read| *self = read)
    }

    /// The members and classes in scope, with their oracles.
    pub(crate) fn entries(&self, path: &ClassPath) -> Result<Entries, Error> {
        let mut entries = self.folder.entries(path, &|class| self.request.filter.has_class(class))?;
        self.request.filter.apply(&mut entries.members, &mut entries.classes);
        Ok(entries)
    }
}
