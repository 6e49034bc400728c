//! `mantic export`, from the arguments to the files.

use crate::args::{REPORT, SCOPE, TargetArgs, hidden_without_report};
use crate::failure::Failure;
use crate::invocation::{Invocation, SPLIT_BY_CLASS};
use crate::output::write;
use clap::{Args, ValueEnum};
use commands::{Origin, Session};
use export::{Framework, MARK};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use text::{counted, printable};

pub const EXAMPLES: &str = "\
Examples:
  mantic export                                  the accepted oracles, as JUnit 5 tests in src/test/java
  mantic export --as jqwik --class Account
  mantic diff --format json --output diff.json
  mantic export --from diff.json                 a regression test for each witness";

#[derive(Args)]
#[command(mut_args(hidden_without_report))]
pub struct ExportArgs {
    #[command(flatten)]
    target: TargetArgs,

    /// What to write
    #[arg(long = "as", value_name = "KIND", default_value = "junit5", help_heading = REPORT)]
    kind: Kind,

    /// The source root of the tests, or Randoop's file [default: src/test/java, or specifications.json]
    #[arg(long, value_name = "PATH", help_heading = REPORT)]
    to: Option<PathBuf>,

    /// Export the oracles of this JSON report instead of the accepted ones, or of a diff its witnesses
    #[arg(long, value_name = "REPORT", help_heading = SCOPE)]
    from: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Junit5,
    Junit4,
    Jqwik,
    Randoop,
}

pub fn run(ExportArgs { target: args, kind, to, from }: ExportArgs) -> Result<ExitCode, Failure> {
    let mut invocation = Invocation::unsplit(args.common, SPLIT_BY_CLASS)?;
    // That of mantic.toml is meant for reports.
    invocation.settings.output = None;
    let request = invocation.request()?;
    let origin = Origin::read(&request, from.as_deref())?;
    let framework = match kind {
        Kind::Junit5 => Some(Framework::JUnit5),
        Kind::Junit4 => Some(Framework::JUnit4),
        Kind::Jqwik => Some(Framework::Jqwik),
        Kind::Randoop => None,
    };
    let is_diff = origin.saved().is_some_and(|report| report.command == "diff");
    if is_diff && matches!(kind, Kind::Jqwik | Kind::Randoop) {
        return Err(Failure::Usage(
            "a diff's witnesses make JUnit tests.\nAccept its formulas, and export those.".into(),
        ));
    }
    let to = to.unwrap_or_else(|| if framework.is_some() { "src/test/java" } else { "specifications.json" }.into());
    let (target, since) = args.versions.read(&request)?;
    let session = Session::open(&request, vec![target])?;
    let (done, omissions) = match framework {
        Some(framework) => {
            let (classes, omissions) = commands::export_tests(&session, &origin, since.as_ref(), framework)?;
            write_tests(&invocation.dir.join(&to), &export::source_files(&session.api.new, &classes, framework))?;
            (counted(classes.iter().map(|class| class.tests.len()).sum::<usize>(), "test"), omissions)
        }
        None => {
            let (json, count, omissions) = commands::export_randoop(&session, &origin, since.as_ref())?;
            write(&invocation.dir.join(&to), &json)?;
            (counted(count, "specification"), omissions)
        }
    };
    let named = String::from_iter(omissions.iter().map(|omission| format!("{omission}\n")));
    invocation.write(&printable(&format!(
        "{named}Wrote {done} to {}, and left out {}.\n",
        to.display(),
        omissions.len()
    )))?;
    Ok(ExitCode::SUCCESS)
}

/// Writes all of them, or none if one would replace a file of the user's.
fn write_tests(root: &Path, files: &[export::SourceFile]) -> Result<(), Failure> {
    let is_users = |path: &PathBuf| fs::read(path).is_ok_and(|bytes| !text::decoded(&bytes).contains(MARK));
    if let Some(path) = files.iter().map(|file| root.join(&file.path)).find(is_users) {
        let remedy = "Rename it, or name another folder with --to. Nothing was written.";
        return Err(Failure::Usage(format!("{} exists, and is not mantic's to replace.\n{remedy}", path.display())));
    }
    files.iter().try_for_each(|file| write(&root.join(&file.path), &file.text))
}
