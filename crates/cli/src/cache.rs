//! `mantic cache`, and the cache's limit.

use crate::failure::Failure;
use crate::output::print;
use clap::{Args, Subcommand};
use project::Cache;
use std::process::ExitCode;

const LIMIT: &str = "MANTIC_CACHE_LIMIT";
const DEFAULT_LIMIT: u64 = 2_000_000_000;

#[derive(Args)]
pub struct CacheArgs {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Remove all that is in it
    Clear,
}

pub fn run(args: CacheArgs) -> Result<ExitCode, Failure> {
    let cache = Cache::open()?;
    let line = match args.action {
        None => described(&cache)?,
        Some(Action::Clear) => {
            let line = format!("Removed {} from {}", megabytes(cache.size()), cache.folder().display());
            cache.clear()?;
            line
        }
    };
    print(&(line + "\n")).map(|()| ExitCode::SUCCESS)
}

pub fn described(cache: &Cache) -> Result<String, Failure> {
    Ok(format!("{} holds {} of at most {}", cache.folder().display(), megabytes(cache.size()), megabytes(limit()?)))
}

/// In bytes.
pub fn limit() -> Result<u64, Failure> {
    let Some(text) = std::env::var(LIMIT).ok().filter(|text| !text.is_empty()) else { return Ok(DEFAULT_LIMIT) };
    let upper = text.trim().to_uppercase();
    let bare = upper.trim_end_matches('B').trim_end_matches('I');
    let scaled = |(unit, scale): (char, f64)| Some(bare.strip_suffix(unit)?.trim().parse::<f64>().ok()? * scale);
    let bytes = [('M', 1e6), ('G', 1e9)].into_iter().find_map(scaled).filter(|bytes| *bytes >= 0.0);
    bytes
        .map(|bytes| bytes as u64)
        .ok_or_else(|| Failure::Usage(format!("{LIMIT} is `{text}`.\nWrite it as 500M or 2G.")))
}

fn megabytes(bytes: u64) -> String {
    format!("{:.0} MB", bytes as f64 / 1e6)
}
