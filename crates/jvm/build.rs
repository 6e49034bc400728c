//! Lists the worker's sources for embedding, so that installing mantic needs no JDK.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let root = env::current_dir()?.join("worker/src/mantic");
    println!("cargo::rerun-if-changed=worker/src");
    let mut files = Vec::new();
    for package in fs::read_dir(&root)? {
        for file in fs::read_dir(package?.path())? {
            files.push(file?.path());
        }
    }
    files.retain(|file| file.extension().is_some_and(|extension| extension == "java"));
    files.sort();
    let entries: String = files
        .iter()
        .map(|file| format!("({:?}, include_str!({file:?})),", file.file_name().unwrap_or_default()))
        .collect();
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("worker_sources.rs"), format!("&[{entries}]"))
}
