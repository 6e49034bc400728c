//! Reads a git repository. No command here writes to it.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use crate::{Error, files, process};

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

    /// `None` if none is checked out at that path.
    pub fn submodule(&self, path: &str) -> Option<Repository> {
        let root = self.root.join(path);
        let is_below = root != self.root && !root.is_symlink();
        (is_below && root.join(".git").exists()).then(|| Repository { root, scope: String::new(), has_work_tree: true })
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

    /// The files of a commit.
    pub fn files_at(&self, commit: &str) -> Result<Vec<Entry>, Error> {
        let listing = self.read(&["ls-tree", "-r", "-z", "--full-tree", commit], b"")?;
        let entry = |record: String| {
            let (fields, path) = record.split_once('\t')?;
            let [mode, _kind, id] = fields.split(' ').collect::<Vec<_>>()[..] else { return None };
            Some(Entry::new(path, mode, id))
        };
        Ok(records(&listing).filter_map(entry).collect())
    }

    /// The files that the index describes truly, and the paths of all other files that git does not ignore.
    pub fn work_tree_files(&self) -> Result<(Vec<Entry>, BTreeSet<String>), Error> {
        let edits = self.read(&["ls-files", "-z", "--modified", "--others", "--exclude-standard"], b"")?;
        let mut edited: BTreeSet<String> = records(&edits).collect();
        let mut clean = Vec::new();
        for record in records(&self.read(&["ls-files", "-z", "--stage", "-v"], b"")?) {
            let Some((fields, path)) = record.split_once('\t') else { continue };
            let [tag, mode, id, stage] = fields.split(' ').collect::<Vec<_>>()[..] else { continue };
            // Git does not look at files marked `assume-unchanged` or `skip-worktree`. A sparse checkout lacks them.
            if stage != "0" || tag != "H" && self.root.join(path).exists() {
                edited.insert(path.to_owned());
            } else if !edited.contains(path) {
                clean.push(Entry::new(path, mode, id));
            }
        }
        Ok((clean, edited))
    }

    /// The content of each blob, in order. A file that Git LFS has fetched takes the place of its pointer.
    pub fn blobs(&self, ids: &[&str]) -> Result<Vec<Vec<u8>>, Error> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let answer = self.read(&["cat-file", "--batch", "--buffer"], (ids.join("\n") + "\n").as_bytes())?;
        let mut rest = answer.as_slice();
        let mut next = || {
            let end_of_header = rest.iter().position(|&byte| byte == b'\n')?;
            let size: usize = str::from_utf8(&rest[..end_of_header]).ok()?.rsplit(' ').next()?.parse().ok()?;
            let (content, after) = rest[end_of_header + 1..].split_at_checked(size)?;
            rest = after.get(1..)?;
            Some(content.to_vec())
        };
        let missing = |id| Error::failure(format!("the repository lacks object {id}\nRun `git fetch` or `git fsck`."));
        let mut blobs: Vec<Vec<u8>> =
            ids.iter().map(|id| next().ok_or_else(|| missing(id))).collect::<Result<_, _>>()?;
        if blobs.iter().any(|blob| large_file_id(blob).is_some()) {
            let store = self.root.join(self.line(&["rev-parse", "--git-common-dir"])?.unwrap_or_default());
            for blob in &mut blobs {
                let file = large_file_id(blob).map(|id| format!("lfs/objects/{}/{}/{id}", &id[..2], &id[2..4]));
                if let Some(file) = file.map(|file| store.join(file)).filter(|file| file.is_file()) {
                    *blob = files::read(&file)?;
                }
            }
        }
        Ok(blobs)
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

/// A file or a submodule that git stores.
pub struct Entry {
    pub path: String,
    /// Of its blob, or of the submodule's commit.
    pub id: String,
    pub is_executable: bool,
    pub is_link: bool,
    pub is_submodule: bool,
}

impl Entry {
    fn new(path: &str, mode: &str, id: &str) -> Entry {
        let [is_executable, is_link, is_submodule] = ["100755", "120000", "160000"].map(|it| it == mode);
        Entry { path: path.to_owned(), id: id.to_owned(), is_executable, is_link, is_submodule }
    }
}

/// The SHA-256 of the file that a pointer of Git LFS stands for.
pub fn large_file_id(blob: &[u8]) -> Option<&str> {
    let pointer = str::from_utf8(blob.strip_prefix(b"version https://git-lfs.github.com/spec/")?).ok()?;
    let id = pointer.lines().find_map(|line| line.strip_prefix("oid sha256:"))?;
    (id.len() == 64 && id.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(id)
}

fn records(listing: &[u8]) -> impl Iterator<Item = String> {
    listing
        .split(|&byte| byte == 0)
        .filter(|record| !record.is_empty())
        .map(|r| String::from_utf8_lossy(r).into_owned())
}

/// For the repository that `dir` is in, whatever the environment says.
pub fn command(dir: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    command.current_dir(dir).args(arguments).env("LC_ALL", "C");
    command.env("GIT_OPTIONAL_LOCKS", "0").env("GIT_TERMINAL_PROMPT", "0");
    // A git hook sets these for its own folder, which need not be `dir`.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    command
}

fn git(dir: &Path, arguments: &[&str], input: &[u8]) -> Result<Output, Error> {
    process::output(&mut command(dir, arguments), input).map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => Error::failure("git was not found\nInstall git, or name folders, jars or releases."),
        _ => Error::failure(format!("cannot run git: {cause}")),
    })
}

fn refusal(output: &Output) -> Error {
    Error::failure(format!("git failed: {}", String::from_utf8_lossy(&output.stderr).trim()))
}

pub fn program() -> Option<PathBuf> {
    files::on_path(if cfg!(windows) { "git.exe" } else { "git" })
}
