//! What the user's names for versions stand for.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::git::Repository;
use crate::maven::Dependency;
use crate::{Error, files};
use text::did_you_mean;

const FORMS: &str = "A version is a git revision, a Maven release group:artifact:version, a jar, or a folder.";

/// One state of some Java code. It displays as the user named it.
#[derive(Clone, Debug)]
pub struct Version {
    name: String,
    pub(crate) origin: Origin,
}

#[derive(Clone, Debug)]
pub(crate) enum Origin {
    Release(Dependency),
    Jar(PathBuf),
    Folder(PathBuf),
    Commit(Repository, String),
    WorkTree(Repository),
}

impl Version {
    /// The old and the new version that the arguments of `diff` name, as seen from `dir`.
    pub fn pair(dir: &Path, old: Option<&str>, new: Option<&str>) -> Result<(Version, Version), Error> {
        let dir = &existing_folder(dir)?;
        match (old, new) {
            (None, None) if Repository::around(dir)?.is_none() => Err(Error::usage(format!(
                "{} is not in a git repository, so name two versions\n{FORMS}",
                dir.display()
            ))),
            (old, Some(new)) => Ok((named(dir, old.unwrap_or("HEAD"))?, named(dir, new)?)),
            (Some(range), None) if is_range(dir, range) => ends_of(dir, range),
            (old, None) => Ok((named(dir, old.unwrap_or("HEAD"))?, work_tree(dir)?)),
        }
    }

    /// The version of that name as seen from `dir`, or else the work tree.
    pub fn single(dir: &Path, name: Option<&str>) -> Result<Version, Error> {
        let dir = &existing_folder(dir)?;
        name.map_or_else(|| work_tree(dir), |name| named(dir, name))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}

fn existing_folder(dir: &Path) -> Result<PathBuf, Error> {
    let dir = if dir.as_os_str().is_empty() { Path::new(".") } else { dir };
    if dir.is_dir() { files::resolve(dir) } else { Err(Error::usage(format!("{} is not a folder", dir.display()))) }
}

fn is_range(dir: &Path, name: &str) -> bool {
    name.contains("..") && !name.split(['/', '\\']).any(|step| step == "..") && !dir.join(name).exists()
}

fn ends_of(dir: &Path, range: &str) -> Result<(Version, Version), Error> {
    let end = |name: &str| named(dir, if name.is_empty() { "HEAD" } else { name });
    let Some((one, other)) = range.split_once("...") else {
        let (old, new) = range.split_once("..").expect("a range has two dots");
        return Ok((end(old)?, end(new)?));
    };
    let (one, new) = (end(one)?, end(other)?);
    let (Origin::Commit(repository, one_id), Origin::Commit(_, new_id)) = (&one.origin, &new.origin) else {
        return Err(Error::usage(format!("{range} needs a git revision on each side\nWrite OLD NEW for others.")));
    };
    let Some(base) = repository.merge_base(one_id, new_id)? else {
        let remedy = shallow_remedy(repository)?.unwrap_or_else(|| format!("Compare them directly: {one}..{new}"));
        return Err(Error::usage(format!("{one} and {new} have no common ancestor\n{remedy}")));
    };
    Ok((Version { name: base[..10].to_owned(), origin: Origin::Commit(repository.clone(), base) }, new))
}

fn work_tree(dir: &Path) -> Result<Version, Error> {
    let origin = match Repository::around(dir)? {
        Some(repository) if repository.has_work_tree => Origin::WorkTree(repository),
        Some(_) => {
            let problem = format!("{} has no work tree", dir.display());
            return Err(Error::usage(format!("{problem}\nName a revision, such as HEAD; to compare, name two.")));
        }
        None => Origin::Folder(dir.to_owned()),
    };
    Ok(Version { name: "the work tree".to_owned(), origin })
}

fn named(dir: &Path, name: &str) -> Result<Version, Error> {
    if name.is_empty() {
        return Err(Error::usage(format!("a version is empty\n{FORMS}")));
    }
    let path = dir.join(name);
    let origin = if let Some(release) = Dependency::parse(name) {
        Origin::Release(release)
    } else if path.exists() {
        // A branch may share its name with a folder, which `./name` still reaches.
        match revision(dir, name) {
            Ok(Some(commit)) => commit,
            _ if path.is_dir() => Origin::Folder(files::resolve(&path)?),
            _ => Origin::Jar(files::resolve(&path)?),
        }
    } else {
        match revision(dir, name)? {
            Some(commit) => commit,
            None => return Err(Error::usage(unknown(dir, name)?)),
        }
    };
    Ok(Version { name: name.to_owned(), origin })
}

fn is_path(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with(".jar")
        || name.ends_with(".war")
        || name.ends_with('/')
        || Path::new(name).is_absolute()
}

fn revision(dir: &Path, name: &str) -> Result<Option<Origin>, Error> {
    if is_path(name) {
        return Ok(None);
    }
    let Some(repository) = Repository::around(dir)? else { return Ok(None) };
    Ok(repository.commit(name)?.map(|id| Origin::Commit(repository, id)))
}

fn unknown(dir: &Path, name: &str) -> Result<String, Error> {
    if is_path(name) {
        let remedy = near_file(dir, name).unwrap_or_else(|| FORMS.to_owned());
        return Ok(format!("{} does not exist\n{remedy}", dir.join(name).display()));
    }
    let Some(repository) = Repository::around(dir)? else {
        let remedy = near_file(dir, name).unwrap_or_else(|| FORMS.to_owned());
        return Ok(format!("unknown version {name}, and {} is not in a git repository\n{remedy}", dir.display()));
    };
    let (start, steps) = name.split_at(name.find(['~', '^']).unwrap_or(name.len()));
    let remedy = if repository.commit("HEAD")?.is_none() && start == "HEAD" {
        "The repository has no commit yet.".to_owned()
    } else if repository.commit(start)?.is_some() {
        shallow_remedy(&repository)?.unwrap_or_else(|| format!("{start} has no such ancestor."))
    } else {
        let names: Vec<String> = repository.references()?.into_iter().map(|reference| reference + steps).collect();
        let near = did_you_mean(name, names.iter().map(String::as_str)).or_else(|| near_file(dir, name));
        let shallow = shallow_remedy(&repository)?;
        // A shallow clone mostly has one branch, and deepening it brings no other.
        let fetch = start.strip_prefix("origin/").map(|branch| {
            let depth = if shallow.is_some() { " --unshallow" } else { "" };
            format!("This clone lacks that branch: run `git fetch{depth} origin {branch}:refs/remotes/{start}`.")
        });
        near.or(fetch).or(shallow).unwrap_or_else(|| FORMS.to_owned())
    };
    Ok(format!("unknown revision {name}\n{remedy}"))
}

fn shallow_remedy(repository: &Repository) -> Result<Option<String>, Error> {
    Ok(repository.is_shallow()?.then(|| "This clone is shallow: run `git fetch --unshallow`.".to_owned()))
}

fn near_file(dir: &Path, name: &str) -> Option<String> {
    let path = dir.join(name);
    let neighbours = path.parent()?.read_dir().ok()?.flatten();
    let mut names: Vec<String> = neighbours.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    did_you_mean(path.file_name()?.to_str()?, names.iter().map(String::as_str))
}
