//! The folder of accepted oracles, with a file for each class.

mod edit;
mod entries;

pub use edit::Decision;

use crate::file::File;
use crate::{Error, Mistake};
use std::io;
use std::path::{Path, PathBuf};

const EXTENSION: &str = "oracles";

pub struct Folder {
    path: PathBuf,
    /// Messages name files from here.
    base: PathBuf,
    files: Vec<Stored>,
}

struct Stored {
    file: File,
    path: PathBuf,
    ends_lines_with_cr: bool,
    is_edited: bool,
}

impl Folder {
    /// A folder that does not exist has no oracles.
    pub fn read(path: &Path, base: &Path) -> Result<Folder, Error> {
        let mut folder = Folder { path: path.into(), base: base.into(), files: Vec::new() };
        let mut mistakes = Vec::new();
        let paths = if path.exists() { text::files_of_type(path, EXTENSION) } else { Ok(Vec::new()) };
        for path in paths.map_err(|it| folder.unreadable(&it.folder, it.cause))? {
            let bytes =
                text::read_file(&path, text::LARGEST_HANDWRITTEN).map_err(|cause| folder.unreadable(&path, cause))?;
            let text = text::decoded(&bytes);
            match File::parse(&folder.name_of(&path), &text).and_then(|file| folder.if_first(file)) {
                Ok(file) => {
                    let ends_lines_with_cr = bytes.windows(2).any(|pair| pair == b"\r\n");
                    folder.files.push(Stored { file, path, ends_lines_with_cr, is_edited: false });
                }
                Err(_) if text.trim().is_empty() => {}
                Err(found) => mistakes.extend(found),
            }
        }
        if mistakes.is_empty() { Ok(folder) } else { Err(Error::Mistakes(mistakes)) }
    }

    /// The name that messages give it.
    pub fn name(&self) -> String {
        self.name_of(&self.path)
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// Writes the files that were edited, each in one step.
    pub fn save(&mut self) -> Result<(), Error> {
        for stored in self.files.iter_mut().filter(|stored| stored.is_edited) {
            let text = stored.file.to_string();
            let text = if stored.ends_lines_with_cr { text.replace('\n', "\r\n") } else { text };
            let written = text::replace_file(&stored.path, &text);
            written.map_err(|cause| Error::Unwritable { path: stored.file.name.clone(), cause })?;
            stored.is_edited = false;
        }
        Ok(())
    }

    fn if_first(&self, file: File) -> Result<File, Vec<String>> {
        let Some(other) = self.position(&file.class) else { return Ok(file) };
        let head = &file.sections[0].head;
        let message = format!("this class has a file already, {}", self.files[other].file.name);
        Err(vec![head.blamed(&file.name, &Mistake::new(head.indentation(), message).remedy("Join the two."))])
    }

    fn position(&self, class: &str) -> Option<usize> {
        self.files.iter().position(|stored| stored.file.class.replace('$', ".") == class.replace('$', "."))
    }

    fn name_of(&self, path: &Path) -> String {
        let shown = path.strip_prefix(&self.base).ok().filter(|rest| !rest.as_os_str().is_empty());
        shown.unwrap_or(path).display().to_string()
    }

    fn unreadable(&self, path: &Path, cause: io::Error) -> Error {
        Error::Unreadable { path: self.name_of(path), cause }
    }
}
