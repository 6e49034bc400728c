//! Commits files on a git branch without touching the work tree, the index or HEAD.

use crate::error::Error;
use project::{git_command, process};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Output};

pub struct Branch {
    root: PathBuf,
    reference: String,
    /// Absent if the branch is new.
    tip: Option<String>,
    parent: String,
}

impl Branch {
    pub fn open(folder: &Path, name: &str) -> Result<Branch, Error> {
        let refusal = |cause: &str| Error::Usage(format!("--branch {name}: {cause}"));
        let root = answer(folder, &["rev-parse", "--show-toplevel"])?
            .ok_or_else(|| refusal(&format!("{} is not in a git repository", folder.display())))?;
        let (root, reference) = (PathBuf::from(root), format!("refs/heads/{name}"));
        if name.starts_with('-') || name == "HEAD" || answer(&root, &["check-ref-format", &reference])?.is_none() {
            return Err(refusal("git allows no such name. Try one like flows/new-tests"));
        }
        let trees = answer(&root, &["worktree", "list", "--porcelain"])?.unwrap_or_default();
        if trees.lines().any(|line| line.strip_prefix("branch ") == Some(&reference)) {
            return Err(refusal(
                "it is checked out. Name another, or leave --branch out and commit the files yourself",
            ));
        }
        let tip = answer(&root, &["show-ref", "--verify", "--hash", &reference])?;
        let parent = tip.clone().or(answer(&root, &["rev-parse", "--verify", "--quiet", "HEAD"])?);
        let parent = parent.ok_or_else(|| refusal("the repository has no commit yet. Commit the template first"))?;
        Ok(Branch { root, reference, tip, parent })
    }

    pub fn has(&self, path: &Path) -> Result<bool, Error> {
        Ok(answer(&self.root, &["cat-file", "-e", &format!("{}:{}", self.parent, self.inside(path)?)])?.is_some())
    }

    /// Gives the id of the commit.
    pub fn commit(&self, files: &[(PathBuf, String)], message: &str) -> Result<String, Error> {
        let scratch = tempfile::tempdir().map_err(|error| Error::Unable(format!("no temporary folder: {error}")))?;
        let run = |args: &[&str], input: &str| {
            let output =
                output(git_command(&self.root, args).env("GIT_INDEX_FILE", scratch.path().join("index")), input)?;
            let cause = String::from_utf8_lossy(&output.stderr);
            printed(&output).ok_or_else(|| Error::Unable(format!("nothing was deployed: git says\n{}", cause.trim())))
        };
        run(&["read-tree", &self.parent], "")?;
        let mut entries = String::new();
        for (path, content) in files {
            let blob = run(&["hash-object", "-w", "--stdin"], content)?;
            entries += &format!("100644 {blob}\t{}\0", self.inside(path)?);
        }
        run(&["update-index", "-z", "--index-info"], &entries)?;
        let commit = run(&["commit-tree", &run(&["write-tree"], "")?, "-p", &self.parent], message)?;
        // With the tip as it was, so that a commit that someone has made meanwhile is not lost.
        run(&["update-ref", &self.reference, &commit, self.tip.as_deref().unwrap_or_default()], "")?;
        Ok(commit)
    }

    /// The path from the root of the repository, as git writes it.
    fn inside(&self, path: &Path) -> Result<String, Error> {
        let outside = || Error::Usage(format!("{} is outside the repository {}", path.display(), self.root.display()));
        let mut parts = Vec::new();
        for part in path.strip_prefix(&self.root).map_err(|_| outside())?.components() {
            match part {
                Component::ParentDir => drop(parts.pop().ok_or_else(outside)?),
                Component::Normal(name) => parts.push(name.to_string_lossy()),
                _ => {}
            }
        }
        Ok(parts.join("/"))
    }
}

fn output(command: &mut Command, input: &str) -> Result<Output, Error> {
    process::output(command, input.as_bytes()).map_err(|error| Error::Unable(format!("cannot run git: {error}")))
}

/// `None` if git's answer is no.
fn answer(folder: &Path, args: &[&str]) -> Result<Option<String>, Error> {
    Ok(printed(&output(&mut git_command(folder, args), "")?))
}

fn printed(output: &Output) -> Option<String> {
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').to_owned())
}
