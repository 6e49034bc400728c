//! Finds the oracles of a run: the accepted ones, or those of a saved report.

use crate::code::Code;
use crate::config;
use crate::failure::Failure;
use crate::invocation::Invocation;
use crate::merge;
use crate::scope::Filter;
use explore::{Explored, Scope};
use java::ClassPath;
use model::{Report, Verdict};
use oracles::{Folder, Memory, Topic};
use std::path::{Path, PathBuf};

const DEFAULT_FOLDER: &str = "oracles";

pub struct Accepted<'i> {
    invocation: &'i Invocation,
    pub path: PathBuf,
    pub folder: Folder,
}

pub enum Origin<'i> {
    Accepted(Accepted<'i>),
    Saved(Box<Report>),
}

impl<'i> Origin<'i> {
    pub fn read(invocation: &'i Invocation, from: Option<PathBuf>) -> Result<Origin<'i>, Failure> {
        if let Some(file) = from {
            return saved_report(invocation, &file).map(Box::new).map(Origin::Saved);
        }
        let accepted = Accepted::read(invocation)?;
        accepted.require_some()?;
        Ok(Origin::Accepted(accepted))
    }

    /// Those that are in scope.
    pub fn entries(&self, path: &ClassPath) -> Result<Explored, Failure> {
        let report = match self {
            Origin::Accepted(accepted) => return accepted.entries(path),
            Origin::Saved(report) => report,
        };
        let unrun = |member: &model::Member| model::Member {
            class: member.class.clone(),
            name: member.name.clone(),
            params: member.params.clone(),
            param_names: member.param_names.clone(),
            oracles: member.oracles.clone(),
            ..model::Member::new(if Topic::Member(member).contract(path).is_some() {
                Verdict::Unexplored
            } else {
                Verdict::Removed
            })
        };
        let members = report.members.iter().filter(|member| !member.oracles.is_empty()).map(unrun).collect();
        let mut entries = Explored { members, classes: report.classes.clone() };
        entries.oracles_mut().for_each(|oracle| oracle.check = None);
        Ok(entries)
    }
}

/// Without the entries that are out of scope.
pub fn saved_report(invocation: &Invocation, file: &Path) -> Result<Report, Failure> {
    let read = merge::read(&invocation.dir.join(file));
    let mut report = read.map_err(|cause| Failure::Usage(format!("{} {cause}", file.display())))?;
    keep_in_scope(invocation, &mut report.members, &mut report.classes);
    Ok(report)
}

fn keep_in_scope(invocation: &Invocation, members: &mut Vec<model::Member>, classes: &mut Vec<model::Class>) {
    let filter = Filter(&invocation.settings);
    members.retain(|member| filter.has_class(&member.class) && filter.has_member(&member.class, &member.name));
    classes.retain(|class| filter.has_class(&class.class) && invocation.settings.method.is_empty());
}

fn folder_of(invocation: &Invocation) -> PathBuf {
    let dir = &invocation.dir;
    let nearest = || config::folders_above(dir).map(|folder| folder.join(DEFAULT_FOLDER)).find(|it| it.is_dir());
    invocation.settings.oracles.clone().or_else(nearest).unwrap_or_else(|| dir.join(DEFAULT_FOLDER))
}

/// The counterexamples that earlier runs found for the oracles of this folder.
pub fn memory(invocation: &Invocation, code: &Code) -> Result<Memory, Failure> {
    let key = folder_of(invocation).to_string_lossy().into_owned();
    Ok(Memory(code.toolchain.cache.entry("counterexamples", &key, |_| Ok::<_, Failure>(()))?))
}

impl<'i> Accepted<'i> {
    pub fn read(invocation: &'i Invocation) -> Result<Accepted<'i>, Failure> {
        let path = folder_of(invocation);
        Ok(Accepted { folder: Folder::read(&path, &invocation.dir)?, invocation, path })
    }

    /// A run takes long enough for someone to have edited the files meanwhile.
    pub fn read_again(&mut self) -> Result<(), Failure> {
        self.folder = Folder::read(&self.path, &self.invocation.dir)?;
        Ok(())
    }

    /// A wrong folder would read as "nothing is broken".
    fn require_some(&self) -> Result<(), Failure> {
        if !self.folder.is_empty() {
            return Ok(());
        }
        let remedy =
            "Accept some with `mantic infer --accept` or `mantic review`, or name their folder with --oracles.";
        Err(Failure::Usage(format!("there are no accepted oracles in {}.\n{remedy}", self.folder.name())))
    }

    /// Those that are in scope.
    pub fn entries(&self, path: &ClassPath) -> Result<Explored, Failure> {
        let filter = Filter(&self.invocation.settings);
        let (mut members, mut classes) = self.folder.entries(path, &|class| filter.has_class(class))?;
        keep_in_scope(self.invocation, &mut members, &mut classes);
        Ok(Explored { members, classes })
    }
}
