//! Packs the watches into the jar of a Java agent.

use crate::{Error, Files, Watches, compiled, embedded, failed, files_below};
use jvm::Launcher;
use std::fs::File;
use std::io::{self, Cursor, Write};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

const MANIFEST: &str = "Manifest-Version: 1.0\r\nPremain-Class: mantic.agent.Agent\r\n\r\n";

/// What lies below this is not on the tests' class path. `Agent` has a loader for it.
const HIDDEN: &str = "hidden/";

pub fn agent(launcher: &Launcher, watches: &Watches) -> Result<Vec<u8>, Error> {
    let sources = [&embedded!("agent": "Agent")[..], &embedded!("bridging": "Bridge", "Bridger", "TestTransformer")];
    let mut files = files_below(watches.classes.folder())?;
    for (name, content) in files_below(compiled(launcher, &sources.concat())?.folder())? {
        files.insert(if name.starts_with("mantic/agent/") { name } else { format!("{HIDDEN}{name}") }, content);
    }
    files.retain(|name, _| name.ends_with(".class"));
    let members = String::from_iter(watches.members.iter().map(|(member, _)| format!("\n{member}")));
    files.insert(format!("{HIDDEN}watched.txt"), format!("{}{members}\n", watches.prefix).into());
    let asm = launcher.asm();
    File::open(&asm).and_then(|asm| packed(&files, asm)).map_err(failed(&asm))
}

fn packed(files: &Files, asm: File) -> io::Result<Vec<u8>> {
    let mut jar = ZipWriter::new(Cursor::new(Vec::new()));
    let files = files.iter().map(|(name, content)| (&**name, &content[..]));
    for (name, content) in [("META-INF/MANIFEST.MF", MANIFEST.as_bytes())].into_iter().chain(files) {
        jar.start_file(name, SimpleFileOptions::default())?;
        jar.write_all(content)?;
    }
    let mut asm = ZipArchive::new(asm)?;
    for at in 0..asm.len() {
        let entry = asm.by_index_raw(at)?;
        if entry.name().starts_with("org/") && entry.is_file() {
            let name = format!("{HIDDEN}{}", entry.name());
            jar.raw_copy_file_rename(entry, name)?;
        }
    }
    Ok(jar.finish()?.into_inner())
}
