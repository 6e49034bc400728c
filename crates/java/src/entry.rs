//! A jar or a folder, as a sorted list of files.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Mutex;

use zip::ZipArchive;

use crate::Error;

pub(crate) struct Entry {
    pub path: PathBuf,
    /// Relative, with `/` between folders.
    files: Vec<Box<str>>,
    jar: Option<Mutex<ZipArchive<text::ZipBytes>>>,
}

impl Entry {
    pub fn open(path: &Path) -> Result<Entry, Error> {
        let unreadable = |cause| Error::Unreadable { path: path.to_owned(), cause };
        let mut files = Vec::new();
        let mut jar = None;
        if path.is_dir() {
            let found = text::paths_below(path, &|_| false).map_err(|it| unreadable(it.cause))?;
            let inside = found.iter().filter(|file| file.is_file()).filter_map(|file| file.strip_prefix(path).ok());
            files.extend(inside.map(|file| file.to_string_lossy().replace(MAIN_SEPARATOR, "/").into()));
        } else {
            let archive = text::open_zip(path, ZipArchive::new)
                .map_err(unreadable)?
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

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::{Cursor, Write};
    use zip::write::{FullFileOptions, ZipWriter};

    #[test]
    fn a_jar_is_read_though_a_unicode_name_is_stale() {
        let (mut writer, mut options) = (ZipWriter::new(Cursor::new(Vec::new())), FullFileOptions::default());
        options.add_extra_data(0xbeef, Box::from(&b"\x01\0\0\0\0old.txt"[..]), true).unwrap();
        writer.start_file("new.txt", options).unwrap();
        writer.write_all(b"text").unwrap();
        let mut bytes = writer.finish().unwrap().into_inner();
        let field = bytes.windows(4).rposition(|it| it == b"\xef\xbe\x0c\0").unwrap();
        bytes[field..field + 2].copy_from_slice(b"up");
        assert!(ZipArchive::new(Cursor::new(&bytes)).is_err());
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("renamed.jar");
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(Entry::open(&path).unwrap().read("new.txt").unwrap(), b"text");
    }
}
