//! `mantic export`, from the arguments to the files.

use crate::accepted::Origin;
use crate::args::{REPORT, SCOPE, TargetArgs};
use crate::code::Code;
use crate::failure::Failure;
use crate::gate;
use crate::invocation::{Invocation, SPLIT_BY_CLASS};
use crate::output::write;
use crate::review::hidden_without_report;
use clap::{Args, ValueEnum};
use explore::{Explored, Workers};
use export::{Framework, MARK, Omission, TestClass};
use model::Status;
use oracles::Topic;
use project::Version;
use std::fs;
use std::mem::take;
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
    let mut origin = Origin::read(&invocation, from)?;
    let framework = match kind {
        Kind::Junit5 => Some(Framework::JUnit5),
        Kind::Junit4 => Some(Framework::JUnit4),
        Kind::Jqwik => Some(Framework::Jqwik),
        Kind::Randoop => None,
    };
    let is_diff = matches!(&origin, Origin::Saved(report) if report.command == "diff");
    if is_diff && matches!(kind, Kind::Jqwik | Kind::Randoop) {
        return Err(Failure::Usage(
            "a diff's witnesses make JUnit tests.\nAccept its formulas, and export those.".into(),
        ));
    }
    let to = to.unwrap_or_else(|| if framework.is_some() { "src/test/java" } else { "specifications.json" }.into());
    let target = Version::single(&invocation.dir, args.target.as_deref())?;
    let since = invocation.since(args.since.as_deref())?;
    let (code, workers) = Code::of_single(&invocation, &target)?;
    let (mut omissions, mut entries) = (Vec::new(), Explored::default());
    let diff = match &mut origin {
        Origin::Saved(report) if is_diff => {
            let mut reached = Explored { members: take(&mut report.members), classes: take(&mut report.classes) };
            code.keep_reached(&mut reached, since.as_ref())?;
            (report.members, report.classes) = (reached.members, reached.classes);
            Some(&**report)
        }
        origin => {
            entries = origin.entries(&code.api.new)?;
            code.keep_reached(&mut entries, since.as_ref())?;
            entries = holding(&invocation, &code, &entries, &mut omissions)?;
            None
        }
    };
    let done = match framework {
        Some(framework) => {
            let (mut classes, left) =
                diff.map_or_else(|| tests(&code, workers, &entries, framework), |it| Ok(export::regressions(it)))?;
            omissions.extend(left);
            omissions.extend(code.vet(&mut classes, framework)?);
            write_tests(&invocation.dir.join(&to), &export::source_files(&code.api.new, &classes, framework))?;
            let count: usize = classes.iter().map(|class| class.tests.len()).sum();
            counted(count, "test")
        }
        None => {
            let (json, count, left) = export::randoop(&code.api.new, &Topic::all(&entries.members, &entries.classes));
            omissions.extend(left);
            write(&invocation.dir.join(&to), &json)?;
            counted(count, "specification")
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

/// The oracles that pass the gate.
fn holding(
    invocation: &Invocation,
    code: &Code,
    entries: &Explored,
    omissions: &mut Vec<Omission>,
) -> Result<Explored, Failure> {
    let mut judged = gate::pass(invocation, code, entries)?;
    let has_held = |oracle: &model::Oracle| oracle.status() == Some(Status::Held);
    for topic in Topic::all(&judged.members, &judged.classes) {
        let failed = topic.oracles().iter().filter(|oracle| !has_held(oracle));
        omissions.extend(failed.map(|oracle| Omission::of_oracle(topic, oracle, gate::reason(oracle))));
    }
    judged.members.iter_mut().for_each(|member| member.oracles.retain(has_held));
    judged.classes.iter_mut().for_each(|class| class.oracles.retain(has_held));
    Ok(judged)
}

fn tests(
    code: &Code,
    workers: Workers,
    entries: &Explored,
    framework: Framework,
) -> Result<(Vec<TestClass>, Vec<Omission>), Failure> {
    let [_, class_path] = code.class_paths();
    let samples = code.with_options(|options| explore::samples(&code.api, class_path, entries, workers, &options))?;
    let written = if framework == Framework::Jqwik { export::properties } else { export::examples };
    Ok(written(&code.api.new, &samples))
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
