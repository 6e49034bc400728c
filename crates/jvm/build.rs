//! Lists the worker's sources for embedding, so that installing mantic needs no JDK.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=worker/src");
    let mut files = Vec::new();
    for package in fs::read_dir("worker/src/mantic")? {
        for file in fs::read_dir(package?.path())? {
            files.push(file?.path());
        }
    }
    files.retain(|file| file.extension().is_some_and(|extension| extension == "java"));
    files.sort();
    // No absolute path goes into the list, since clones that share a target folder share the list too.
    let entry = |file: &PathBuf| {
        let name = file.file_name().unwrap_or_default();
        format!(r#"({name:?}, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", {file:?}))),"#)
    };
    let entries: String = files.iter().map(entry).collect();
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("worker_sources.rs"), format!("&[{entries}]"))
}
