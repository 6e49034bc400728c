//! A jar or a folder, as a sorted list of files.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use zip::ZipArchive;

use crate::Error;

pub(crate) struct Entry {
    pub path: PathBuf,
    /// Relative, with `/` between folders.
    files: Vec<Box<str>>,
    jar: Option<Mutex<ZipArchive<BufReader<File>>>>,
}

impl Entry {
    pub fn open(path: &Path) -> Result<Entry, Error> {
        let unreadable = |cause| Error::Unreadable { path: path.to_owned(), cause };
        let mut files = Vec::new();
        let mut jar = None;
        if path.is_dir() {
            list_folder(path, "", &mut Vec::new(), &mut files).map_err(unreadable)?;
        } else {
            let archive = ZipArchive::new(BufReader::new(File::open(path).map_err(unreadable)?))
                .map_err(|cause| Error::CorruptJar { path: path.to_owned(), cause: cause.to_string() })?;
            files.extend(archive.file_names().filter(|name| !name.ends_with('/')).map(Box::from));
            jar = Some(Mutex::new(archive));
        }
        files.sort_unstable();
        Ok(Entry { path: path.to_owned(), files, jar })
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| &**file)
    }

    pub fn contains(&self, file: &str) -> bool {
        self.files.binary_search_by(|candidate| (**candidate).cmp(file)).is_ok()
    }

    pub fn class_files(&self) -> impl Iterator<Item = &str> {
        self.files()
            .filter(|file| file.ends_with(".class") && !file.starts_with("META-INF/") && !file.ends_with("-info.class"))
    }

    pub fn class_names(&self) -> impl Iterator<Item = String> {
        self.class_files().map(|file| file.trim_end_matches(".class").replace('/', "."))
    }

    pub fn read(&self, file: &str) -> Result<Vec<u8>, Error> {
        let Some(jar) = &self.jar else {
            let path = self.path.join(file);
            return text::read_file(&path, text::LARGEST_GENERATED).map_err(|cause| Error::Unreadable { path, cause });
        };
        let corrupt = |cause: String| Error::CorruptJar { path: self.path.clone(), cause: format!("{file}: {cause}") };
        let mut jar = jar.lock().unwrap();
        let member = jar.by_name(file).map_err(|cause| corrupt(cause.to_string()))?;
        text::read_at_most(member, text::LARGEST_GENERATED).map_err(|cause| corrupt(cause.to_string()))
    }

    /// A hash of one file's name and content, the same in a jar as in a folder.
    pub fn digest_of(&self, file: &str) -> u64 {
        let mut hasher = DefaultHasher::new();
        (file, self.read(file).ok()).hash(&mut hasher);
        hasher.finish()
    }

    pub fn has_content_of(&self, other: &Entry) -> bool {
        self.path == other.path
            || self.files == other.files && self.files().all(|file| self.digest_of(file) == other.digest_of(file))
    }
}

/// `ancestors` holds the real paths of the folders being listed, so that a link back to one is not followed.
fn list_folder(folder: &Path, prefix: &str, ancestors: &mut Vec<PathBuf>, files: &mut Vec<Box<str>>) -> io::Result<()> {
    let real = folder.canonicalize()?;
    if ancestors.contains(&real) {
        return Ok(());
    }
    ancestors.push(real);
    for child in fs::read_dir(folder)? {
        let child = child?;
        let name = format!("{prefix}{}", child.file_name().to_string_lossy());
        let mut kind = child.file_type()?;
        if kind.is_symlink() {
            kind = fs::metadata(child.path()).map_or(kind, |target| target.file_type());
        }
        if kind.is_dir() {
            list_folder(&child.path(), &format!("{name}/"), ancestors, files)?;
        } else if kind.is_file() {
            files.push(name.into());
        }
    }
    ancestors.pop();
    Ok(())
}
