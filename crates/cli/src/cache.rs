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
    bytes_in(&text).ok_or_else(|| Failure::Usage(format!("{LIMIT} is `{text}`.\nWrite it as 500M or 2G.")))
}

fn bytes_in(text: &str) -> Option<u64> {
    let upper = text.trim().to_uppercase();
    let bare = upper.trim_end_matches('B').trim_end_matches('I');
    let scaled = |(unit, scale): (char, f64)| Some(bare.strip_suffix(unit)?.trim().parse::<f64>().ok()? * scale);
    [('M', 1e6), ('G', 1e9)].into_iter().find_map(scaled).filter(|bytes| *bytes >= 0.0).map(|bytes| bytes as u64)
}

fn megabytes(bytes: u64) -> String {
    format!("{:.0} MB", bytes as f64 / 1e6)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_limit_is_refused_or_has_a_unit() {
        let samples = ["500M", " 1.5 GiB", "2gb", "500", "-1G"];
        assert_eq!(samples.map(bytes_in), [Some(500_000_000), Some(1_500_000_000), Some(2_000_000_000), None, None]);
        fuzz::each_variation(&samples, |text| assert!(bytes_in(text).is_none() || text.contains(['m', 'M', 'g', 'G'])));
    }
}
