//! `mantic flows init`: a configuration and a template to start from.

use super::options::Options;
use crate::config::FILE_NAME;
use crate::failure::Failure;
use crate::output::print;
use clap::Args;
use rounds::InitOptions;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(Args)]
pub struct InitArgs {
    /// A log file, or - for standard input. Of a folder or a glob of tables, the first is looked at
    #[arg(value_name = "LOG")]
    log: String,

    /// For an access log or traces: the service's OpenAPI file, which says what to send
    #[arg(long, value_name = "FILE")]
    openapi: Option<PathBuf>,

    /// Print the configuration, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(options: &Options, args: InitArgs) -> Result<ExitCode, Failure> {
    let (context, _) = options.context()?;
    let config_file = (!args.dry_run).then(|| context.folder.join(FILE_NAME));
    print(&rounds::init(&context, InitOptions { log: args.log, openapi: args.openapi, config_file })?)?;
    Ok(ExitCode::SUCCESS)
}
