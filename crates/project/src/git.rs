//! Reads a git repository. No command here writes to it.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use crate::{Error, process};

#[derive(Clone, Debug)]
pub struct Repository {
    /// The top of the work tree, or the repository itself if it is bare.
    pub root: PathBuf,
    /// The folder that the user is in, from the root, with `/` and no trailing one.
    pub scope: String,
    pub has_work_tree: bool,
}

impl Repository {
    /// The repository that holds `dir`, if there is one.
    pub fn around(dir: &Path) -> Result<Option<Repository>, Error> {
        let output = git(dir, &["rev-parse", "--is-inside-work-tree", "--show-cdup", "--show-prefix"], b"")?;
        if !output.status.success() {
            let outside = process::transcript(&output).contains("not a git repository");
            return if outside { Ok(None) } else { Err(refusal(&output)) };
        }
        let answer = String::from_utf8_lossy(&output.stdout);
        let mut lines = answer.lines();
        let has_work_tree = lines.next() == Some("true");
        let depth = lines.next().unwrap_or_default().matches("../").count();
        let scope = lines.next().unwrap_or_default().trim_end_matches('/').to_owned();
        Ok(Some(Repository { root: dir.ancestors().nth(depth).unwrap_or(dir).to_owned(), scope, has_work_tree }))
    }

    /// The id of the commit that `revision` names.
    pub fn commit(&self, revision: &str) -> Result<Option<String>, Error> {
        if revision.starts_with(['-', '^']) {
            return Ok(None);
        }
        // In two steps, since a suffix would become part of a search such as `:/text`.
        let Some(object) = self.line(&["rev-parse", "--verify", "--quiet", revision])? else { return Ok(None) };
        self.line(&["rev-parse", "--verify", "--quiet", &format!("{object}^{{commit}}")])
    }

    pub fn merge_base(&self, one: &str, other: &str) -> Result<Option<String>, Error> {
        self.line(&["merge-base", one, other])
    }

    /// The names of branches and tags.
    pub fn references(&self) -> Result<Vec<String>, Error> {
        let names = self.read(&["for-each-ref", "--format=%(refname:short)"], b"")?;
        Ok(String::from_utf8_lossy(&names).lines().chain(["HEAD"]).map(str::to_owned).collect())
    }

    pub fn is_shallow(&self) -> Result<bool, Error> {
        Ok(self.line(&["rev-parse", "--is-shallow-repository"])?.as_deref() == Some("true"))
    }

    /// What a command prints, or `None` if its answer is no.
    fn line(&self, arguments: &[&str]) -> Result<Option<String>, Error> {
        let output = git(&self.root, arguments, b"")?;
        Ok(output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned()))
    }

    fn read(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, Error> {
        let output = git(&self.root, arguments, input)?;
        if output.status.success() { Ok(output.stdout) } else { Err(refusal(&output)) }
    }
}

fn git(dir: &Path, arguments: &[&str], input: &[u8]) -> Result<Output, Error> {
    let mut command = Command::new("git");
    command.current_dir(dir).args(arguments).env("LC_ALL", "C");
    command.env("GIT_OPTIONAL_LOCKS", "0").env("GIT_TERMINAL_PROMPT", "0");
    // A git hook sets these for its own folder, which need not be `dir`.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    process::output(&mut command, input).map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => Error::failure("git was not found\nInstall git, or name folders, jars or releases."),
        _ => Error::failure(format!("cannot run git: {cause}")),
    })
}

fn refusal(output: &Output) -> Error {
    Error::failure(format!("git failed: {}", String::from_utf8_lossy(&output.stderr).trim()))
}
