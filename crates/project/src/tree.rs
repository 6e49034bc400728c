//! The files of a version, wherever they are: in a commit, in the work tree or in a folder.
//!
//! Paths count from the tree's root and use `/`. The root itself is the empty path.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::cache::digest;
use crate::git::{self, Entry, Repository};
use crate::{Cache, Error, Scratch, Toolchain, files};

pub const GRADLE_SCRIPTS: [&str; 2] = ["build.gradle", "build.gradle.kts"];
pub const GRADLE_SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];

/// How far above one of its projects the settings of a Gradle build are looked for.
const GRADLE_NESTING: usize = 4;

#[derive(Clone)]
pub struct Tree {
    files: BTreeMap<String, File>,
    /// The folder of the project that the user means. The rest of the tree may hold what it depends on.
    pub project: String,
    /// The commit of each that is not checked out, or that lacks it.
    pub absent_submodules: BTreeMap<String, String>,
}

/// Gives the files of a submodule, for the commit that its parent names.
type ReadSubmodule<'a> = &'a dyn Fn(&Repository, &str) -> Result<Option<Tree>, Error>;

#[derive(Clone)]
enum File {
    Blob {
        repository: Arc<Repository>,
        id: String,
        is_executable: bool,
    },
    /// Read at most once, so that an edit during the run cannot file one content under the key of another.
    OnDisk {
        path: PathBuf,
        content: OnceCell<Vec<u8>>,
    },
}

impl Tree {
    pub fn of_commit(repository: &Repository, commit: &str) -> Result<Tree, Error> {
        let mut tree = Tree::empty(project_folder(repository));
        tree.add_entries(repository, repository.files_at(commit)?, &|submodule, commit| {
            submodule.commit(commit)?.map(|commit| Tree::of_commit(submodule, &commit)).transpose()
        })?;
        Ok(tree)
    }

    pub fn of_work_tree(repository: &Repository, toolchain: &Toolchain) -> Result<Tree, Error> {
        let mut tree = Tree::empty(project_folder(repository));
        let (clean, edited) = repository.work_tree_files()?;
        for name in edited {
            let path = repository.root.join(&name);
            if path.is_file() && !path.ancestors().any(|folder| toolchain.keeps(folder)) {
                tree.add_file(name, path);
            } else if let Some(submodule) = repository.submodule(&name).filter(|_| !name.ends_with('/')) {
                // Git ends the name of a repository that it does not track with a slash.
                tree.graft(&name, Tree::of_work_tree(&submodule, toolchain)?);
            }
        }
        tree.add_entries(repository, clean, &|submodule, _| Tree::of_work_tree(submodule, toolchain).map(Some))?;
        Ok(tree)
    }

    pub fn of_folder(folder: &Path, toolchain: &Toolchain) -> Result<Tree, Error> {
        let has_pom = |folder: &Path| folder.join("pom.xml").is_file();
        // A Maven module needs its parents and its siblings, which may be grouped in a folder without a POM.
        let mut root = folder;
        while let Some(above) = root.ancestors().skip(1).take(2).find(|above| has_pom(root) && has_pom(above)) {
            root = above;
        }
        let has_any = |folder: &Path, names: [&str; 2]| names.iter().any(|name| folder.join(name).is_file());
        if !has_pom(folder) && has_any(folder, GRADLE_SCRIPTS) {
            root = folder.ancestors().take(GRADLE_NESTING).find(|it| has_any(it, GRADLE_SETTINGS)).unwrap_or(folder);
        }
        let is_noise = |path: &Path| match path.file_name().and_then(|name| name.to_str()).unwrap_or_default() {
            "target" => path.parent().is_some_and(has_pom),
            "build" => path.parent().is_some_and(|project| has_any(project, GRADLE_SCRIPTS)),
            name => name.starts_with('.') && name != ".mvn" || name == "node_modules" || toolchain.keeps(path),
        };
        let mut tree = Tree::empty(relative(root, folder));
        for path in files::below(root, &is_noise)? {
            tree.add_file(relative(root, &path), path);
        }
        Ok(tree)
    }

    pub fn add_file(&mut self, name: String, path: PathBuf) {
        self.files.insert(name, File::OnDisk { path, content: OnceCell::new() });
    }

    pub fn has(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    /// The files at any depth below `folder`, sorted.
    pub fn below<'a>(&'a self, folder: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        self.files
            .range(prefix.clone()..)
            .map(|(path, _)| path.as_str())
            .take_while(move |path| path.starts_with(&prefix))
    }

    /// Text that stands for the names and contents of these files, for cache keys.
    pub fn identity(&self, paths: &[&str]) -> Result<String, Error> {
        let mut listing = String::new();
        for path in paths {
            let _ = match &self.files[*path] {
                File::Blob { id, .. } => writeln!(listing, "{id} {path}"),
                File::OnDisk { path: on_disk, content } => {
                    writeln!(listing, "{} {path}", digest(read_once(on_disk, content)?))
                }
            };
        }
        Ok(digest(listing.as_bytes()))
    }

    /// The content of each of these files.
    pub fn read(&self, paths: &[&str]) -> Result<Vec<Vec<u8>>, Error> {
        let files = paths.iter().map(|path| &self.files[*path]);
        let stored: Vec<_> = files.clone().filter_map(File::blob).collect();
        let mut blobs = Vec::new();
        for of_one in stored.chunk_by(|a, b| Arc::ptr_eq(a.0, b.0)) {
            blobs.extend(of_one[0].0.blobs(&of_one.iter().map(|(_, id)| *id).collect::<Vec<_>>())?);
        }
        let mut blobs = blobs.into_iter();
        let content = |file: &File| match file {
            File::Blob { .. } => Ok(blobs.next().expect("git gave one blob for each id")),
            File::OnDisk { path, content } => read_once(path, content).map(<[u8]>::to_vec),
        };
        files.map(content).collect()
    }

    /// Those of these files that Git LFS keeps, and has not fetched.
    pub fn lacking_content<'a>(&self, paths: &[&'a str]) -> Result<Vec<&'a str>, Error> {
        let attributes = Vec::from_iter(self.below("").filter(|path| file_name(path) == ".gitattributes"));
        if !self.read(&attributes)?.iter().any(|text| String::from_utf8_lossy(text).contains("filter=lfs")) {
            return Ok(Vec::new());
        }
        let contents = paths.iter().zip(self.read(paths)?);
        Ok(contents.filter(|(_, content)| git::large_file_id(content).is_some()).map(|(path, _)| *path).collect())
    }

    /// Writes these files below `folder`.
    pub fn export(&self, paths: &[&str], folder: &Path) -> Result<(), Error> {
        for (path, content) in paths.iter().zip(self.read(paths)?) {
            let copy = folder.join(path);
            files::write(&copy, content)?;
            let is_executable = match &self.files[*path] {
                File::Blob { is_executable, .. } => *is_executable,
                File::OnDisk { path, .. } => files::is_executable(path),
            };
            if is_executable {
                files::make_executable(&copy)?;
            }
        }
        Ok(())
    }

    /// A copy in the cache of a file or a folder.
    pub fn kept(&self, cache: &Cache, path: &str) -> Result<PathBuf, Error> {
        let paths = Vec::from_iter(self.below(path).chain(self.has(path).then_some(path)));
        Ok(cache.entry("libraries", &self.identity(&paths)?, |entry| self.export(&paths, entry))?.join(path))
    }

    /// All of its files, where a build may write.
    pub fn copy(&self, cache: &Cache) -> Result<Scratch, Error> {
        let copy = cache.scratch()?;
        self.export(&self.below("").collect::<Vec<_>>(), copy.path())?;
        Ok(copy)
    }

    fn empty(project: String) -> Tree {
        Tree { files: BTreeMap::new(), project, absent_submodules: BTreeMap::new() }
    }

    fn graft(&mut self, folder: &str, submodule: Tree) {
        self.files.extend(submodule.files.into_iter().map(|(path, file)| (child(folder, &path), file)));
        self.absent_submodules
            .extend(submodule.absent_submodules.into_iter().map(|(path, id)| (child(folder, &path), id)));
    }

    /// A link becomes a copy of what it points to in the tree, so that no export can lead out of its folder.
    fn add_entries(
        &mut self,
        repository: &Repository,
        mut entries: Vec<Entry>,
        read: ReadSubmodule,
    ) -> Result<(), Error> {
        // Git stores any name, even `..`, and checks only when it writes a work tree.
        entries.retain(|entry| join("", &entry.path).as_ref() == Some(&entry.path));
        let (links, plain): (Vec<Entry>, Vec<Entry>) = entries.into_iter().partition(|entry| entry.is_link);
        let shared = Arc::new(repository.clone());
        for Entry { path, id, is_executable, is_submodule, .. } in plain {
            if !is_submodule {
                self.files.insert(path, File::Blob { repository: shared.clone(), id, is_executable });
            } else if let Some(files) = repository.submodule(&path).map_or(Ok(None), |it| read(&it, &id))? {
                self.graft(&path, files);
            } else {
                self.absent_submodules.insert(path, id);
            }
        }
        let ids: Vec<&str> = links.iter().map(|link| link.id.as_str()).collect();
        let mut copies = Vec::new();
        for (link, target) in links.iter().zip(repository.blobs(&ids)?) {
            let target = join(parent(&link.path), &String::from_utf8_lossy(&target));
            let Some(target) = target.filter(|target| !is_within(&link.path, target)) else { continue };
            for path in self.below(&target).chain(self.has(&target).then_some(target.as_str())) {
                copies.push((format!("{}{}", link.path, &path[target.len()..]), self.files[path].clone()));
            }
        }
        self.files.extend(copies);
        Ok(())
    }
}

impl File {
    fn blob(&self) -> Option<(&Arc<Repository>, &str)> {
        if let File::Blob { repository, id, .. } = self { Some((repository, id)) } else { None }
    }
}

fn read_once<'a>(path: &Path, content: &'a OnceCell<Vec<u8>>) -> Result<&'a [u8], Error> {
    if let Some(bytes) = content.get() {
        return Ok(bytes);
    }
    let bytes = files::read(path)?;
    Ok(content.get_or_init(|| bytes))
}

/// The nearest folder with a build file, at or above the user's. It is chosen on disk, so that all versions agree on it.
fn project_folder(repository: &Repository) -> String {
    let with = |names: &[&str]| {
        let has_any = |folder: &&str| names.iter().any(|name| repository.root.join(folder).join(name).is_file());
        ancestors(&repository.scope).find(has_any)
    };
    let above_sources = || repository.scope.split('/').take_while(|&name| name != "src").collect::<Vec<_>>().join("/");
    with(&["pom.xml"]).or_else(|| with(&GRADLE_SCRIPTS)).map_or_else(above_sources, str::to_owned)
}

/// The path in a tree of a file below its root on disk.
pub fn relative(root: &Path, path: &Path) -> String {
    let names = path.strip_prefix(root).unwrap_or(path).iter().map(|name| name.to_string_lossy());
    names.collect::<Vec<_>>().join("/")
}

/// Follows `path` from `folder`, or from the root if it starts with `/`. `None` if it leaves the tree.
pub fn join(folder: &str, path: &str) -> Option<String> {
    let start = if path.starts_with(['/', '\\']) { "" } else { folder };
    let mut names = Vec::new();
    for name in start.split('/').chain(path.split(['/', '\\'])) {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()?),
            _ => names.push(name),
        }
    }
    Some(names.join("/"))
}

/// The path of `name` in `folder`.
pub fn child(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// `folder` and the folders above it, ending with the root.
pub fn ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| (!folder.is_empty()).then(|| parent(folder)))
}

/// What is left of `path`, which lies below `folder`.
pub fn inside<'a>(folder: &str, path: &'a str) -> &'a str {
    path[folder.len()..].trim_start_matches('/')
}

/// The way from `folder` to `path`.
pub fn seen_from(folder: &str, path: &str) -> String {
    let above = ancestors(folder).enumerate().find(|(_, above)| is_within(path, above));
    let (steps, shared) = above.expect("the root holds every path");
    "../".repeat(steps) + inside(shared, path)
}

pub fn is_within(path: &str, folder: &str) -> bool {
    ancestors(path).any(|ancestor| ancestor == folder)
}
