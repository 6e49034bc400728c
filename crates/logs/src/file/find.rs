//! From the words on a command line to files.

use super::{Log, delta};
use crate::error::{Error, Result};
use crate::row::Stop;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// How the names begin that Hadoop and Spark leave in a folder beside the data.
const BOOKKEEPING: [&str; 8] =
    [".", "_SUCCESS", "_metadata", "_common_metadata", "_spark_metadata", "_started_", "_committed_", "_temporary"];

/// Each word is a file, a folder, a glob or `-`, and is taken from `dir`. A file that is named twice comes once.
pub fn find_logs(words: &[String], dir: &Path) -> Result<Vec<Log>> {
    let mut logs = Vec::new();
    for word in words {
        if word == "-" {
            logs.push(Log::new("standard input".into(), None));
            continue;
        }
        let mut files = Vec::new();
        for path in matches(word, dir)? {
            files.extend(files_at(path).map_err(|stop| stop.in_log(word))?);
        }
        if files.is_empty() {
            return Err(Error::Input(format!("{word}: there is no log in it")));
        }
        let base = if Path::new(word).is_absolute() { Path::new("") } else { dir };
        let name = |file: &Path| file.strip_prefix(base).unwrap_or(file).display().to_string();
        logs.extend(files.into_iter().map(|file| Log::new(name(&file), Some(file))));
    }
    let mut seen = HashSet::new();
    logs.retain(|log| seen.insert(log.path.as_ref().map(|path| path.canonicalize().unwrap_or(path.clone()))));
    Ok(logs)
}

fn matches(word: &str, dir: &Path) -> Result<Vec<PathBuf>> {
    let path = dir.join(word);
    if path.exists() {
        return Ok(vec![path]);
    }
    if !word.contains(['*', '?', '[']) {
        let siblings = path.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
        let names: Vec<String> = siblings.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let suggestion = text::did_you_mean(&name, names.iter().map(String::as_str)).unwrap_or_default();
        return Err(Error::Input(format!("{word}: there is no such file. {suggestion}").trim_end().to_owned()));
    }
    let pattern = Path::new(&glob::Pattern::escape(&dir.to_string_lossy())).join(word);
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let refusal = |cause: &dyn std::fmt::Display| Error::Input(format!("{word}: {cause}"));
    let found = glob::glob_with(&pattern.to_string_lossy(), options).map_err(|error| refusal(&error.msg))?;
    let found: Vec<PathBuf> = found.collect::<Result<_, _>>().map_err(|error| refusal(&error))?;
    if found.is_empty() { Err(refusal(&"no file matches")) } else { Ok(found) }
}

fn files_at(path: PathBuf) -> Result<Vec<PathBuf>, Stop> {
    if !path.is_dir() {
        return Ok(vec![path]);
    }
    let is_bookkeeping = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        BOOKKEEPING.iter().any(|start| name.starts_with(start))
    };
    if path.join(delta::LOG).is_dir() {
        return delta::live_files(&path);
    }
    let mut files = text::paths_below(&path, &is_bookkeeping).map_err(|it| it.cause)?;
    files.retain(|file| !is_bookkeeping(file));
    Ok(files)
}
