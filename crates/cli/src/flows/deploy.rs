//! `mantic flows deploy`: each ready test becomes a file.

use super::options::{Format, Options};
use crate::failure::Failure;
use clap::Args;
use rounds::DeployOptions;
use std::process::ExitCode;

#[derive(Args)]
pub struct DeployArgs {
    /// Commit the tests on this branch, made from HEAD if it is new, and leave the work tree as it is
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,

    /// Also write the deployed tests whose files are gone
    #[arg(long)]
    restore: bool,

    /// Only say what would be written
    #[arg(long)]
    dry_run: bool,

    /// The format of the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(options: &Options, args: DeployArgs) -> Result<ExitCode, Failure> {
    let DeployArgs { branch, restore, dry_run, format } = args;
    let deployment = rounds::deploy(&options.context()?.0, DeployOptions { branch, restore, dry_run })?;
    format.print(&deployment.text(), &deployment)
}
