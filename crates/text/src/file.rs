//! Reads and writes the small files that users edit.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

/// In megabytes, for what people write by hand: configuration, templates, tests and oracles.
pub const LARGEST_HANDWRITTEN: u64 = 4;

/// In megabytes, for what programs write: reports, labels, weights, and the files in a jar.
pub const LARGEST_GENERATED: u64 = 256;

pub fn read_file(path: &Path, most_megabytes: u64) -> io::Result<Vec<u8>> {
    read_at_most(File::open(path)?, most_megabytes)
}

/// The length is not asked for, since a pipe has none and a jar can misstate it.
pub fn read_at_most(source: impl Read, megabytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if source.take((megabytes << 20) + 1).read_to_end(&mut bytes)? as u64 > megabytes << 20 {
        return Err(too_large(megabytes));
    }
    Ok(bytes)
}

pub fn too_large(megabytes: u64) -> io::Error {
    let problem = format!("it is larger than {megabytes} MB, the most that mantic reads of such a file");
    io::Error::new(io::ErrorKind::FileTooLarge, problem)
}

/// Whatever happens meanwhile, the file has either its old content or the new. Missing folders are made.
pub fn replace_file(path: &Path, content: &(impl AsRef<[u8]> + ?Sized)) -> io::Result<()> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    std::fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut draft = builder.tempfile_in(folder)?;
    if let Ok(existing) = path.metadata() {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.write_all(content.as_ref())?;
    draft.as_file().sync_all()?;
    draft.persist(&path).map(drop).map_err(|failure| failure.error)
}
