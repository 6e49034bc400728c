//! `mantic flows report`: the status as one HTML page.

use super::options::Options;
use crate::failure::Failure;
use crate::output::{print, write};
use clap::Args;
use rounds::{Overview, Snapshot};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(Args)]
pub struct ReportArgs {
    /// Where to write the page; - is standard output
    #[arg(long, value_name = "FILE", default_value = "flows-report.html")]
    output: PathBuf,
}

pub fn run(options: &Options, args: ReportArgs) -> Result<ExitCode, Failure> {
    let (context, _) = options.context()?;
    let mut ledger = context.ledger()?;
    let snapshot = Snapshot::read(&context, &mut ledger)?;
    let page = Overview::whole(&context, &mut ledger, &snapshot)?.page();
    if args.output == Path::new("-") {
        print(&page)?;
    } else {
        let path = context.dir.join(args.output);
        write(&path, &page)?;
        print(&text::printable(&format!("Wrote {}\n", path.display())))?;
    }
    Ok(ExitCode::SUCCESS)
}
