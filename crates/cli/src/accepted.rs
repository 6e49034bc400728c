//! Finds the accepted oracles of a run.

use crate::config;
use crate::failure::Failure;
use crate::invocation::Invocation;
use crate::scope::Filter;
use explore::{Explored, Scope};
use java::ClassPath;
use oracles::Folder;
use std::path::PathBuf;

const DEFAULT_FOLDER: &str = "oracles";

pub struct Accepted<'i> {
    invocation: &'i Invocation,
    pub path: PathBuf,
    pub folder: Folder,
}

impl<'i> Accepted<'i> {
    pub fn read(invocation: &'i Invocation) -> Result<Accepted<'i>, Failure> {
        let dir = &invocation.dir;
        let nearest = || config::folders_above(dir).map(|folder| folder.join(DEFAULT_FOLDER)).find(|it| it.is_dir());
        let path = invocation.settings.oracles.clone().or_else(nearest).unwrap_or_else(|| dir.join(DEFAULT_FOLDER));
        Ok(Accepted { folder: Folder::read(&path, dir)?, invocation, path })
    }

    /// A run takes long enough for someone to have edited the files meanwhile.
    pub fn read_again(&mut self) -> Result<(), Failure> {
        self.folder = Folder::read(&self.path, &self.invocation.dir)?;
        Ok(())
    }

    /// A wrong folder would read as "nothing is broken".
    pub fn require_some(&self) -> Result<(), Failure> {
        if !self.folder.is_empty() {
            return Ok(());
        }
        let remedy = "Accept some with `mantic infer --accept` or `mantic review`, or name their folder with --oracles.";
        Err(Failure::Usage(format!("there are no accepted oracles in {}.\n{remedy}", self.folder.name())))
    }

    /// Those that are in scope.
    pub fn entries(&self, path: &ClassPath) -> Result<Explored, Failure> {
        let settings = &self.invocation.settings;
        let filter = Filter(settings);
        let (mut members, mut classes) = self.folder.entries(path, &|class| filter.has_class(class))?;
        members.retain(|member| filter.has_member(&member.class, &member.name));
        classes.retain(|_| settings.method.is_empty());
        Ok(Explored { members, classes })
    }
}

impl From<oracles::Error> for Failure {
    fn from(error: oracles::Error) -> Failure {
        match error {
            oracles::Error::Unwritable { .. } => Failure::Unable(error.to_string()),
            _ => Failure::Usage(error.to_string()),
        }
    }
}
