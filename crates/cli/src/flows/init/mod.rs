//! `mantic flows init`: a configuration and a template to start from.

mod template;

use super::context::Context;
use crate::config::FILE_NAME;
use crate::failure::Failure;
use crate::output::{print, warn, write};
use clap::Args;
use std::path::Path;
use std::process::ExitCode;
use std::{fs, io};
use text::printable;

#[derive(Args)]
pub struct InitArgs {
    /// A log file, or - for standard input. Of a folder or a glob, the first file is looked at
    #[arg(value_name = "LOG")]
    log: String,

    /// Print the configuration, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(context: &Context, args: InitArgs) -> Result<ExitCode, Failure> {
    if logs::Warehouse::parse(&args.log)?.is_some() {
        return Err(Failure::Usage(
            "init looks at a file. Export some rows of the table as CSV, and give it that".into(),
        ));
    }
    let logs = logs::find_logs(std::slice::from_ref(&args.log), &context.dir)?;
    let starter = logs::propose(&logs[0])?;
    let mut shown = starter.toml.clone();
    if !args.dry_run {
        let file = context.folder.join(FILE_NAME);
        write(&file, &with_table(&file, &starter.toml)?)?;
        let name = |path: &Path| path.strip_prefix(&context.dir).unwrap_or(path).display().to_string();
        shown += &format!("\nWrote this to {}. Check it, then run `mantic flows ingest {}`.\n", name(&file), args.log);
        let template = context.template_path();
        if !template.exists() {
            write(&template, &template::for_log(&starter))?;
            shown +=
                &format!("Wrote {}. Put your service's requests in it before `mantic flows run`.\n", name(&template));
        }
    }
    print(&printable(&shown))?;
    starter.open_questions.iter().for_each(|question| warn(&format!("the log does not tell it all: {question}")));
    Ok(ExitCode::SUCCESS)
}

/// What the file has, and the table after it.
fn with_table(file: &Path, table: &str) -> Result<String, Failure> {
    let content = match fs::read(file) {
        Ok(bytes) => format!("{}\n\n{table}", text::decoded(&bytes).trim_end()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => table.to_owned(),
        Err(error) => return Err(Failure::Usage(format!("{}: {error}", file.display()))),
    };
    // The file was valid before, so the table must be in it twice.
    if content.parse::<toml::Table>().is_err() {
        let remedy = "Remove that, or see the proposal with --dry-run";
        return Err(Failure::Usage(format!(
            "{} has [flows.log] already, and was left as it is. {remedy}",
            file.display()
        )));
    }
    Ok(content.trim_start().to_owned())
}
