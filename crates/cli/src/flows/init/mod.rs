//! `mantic flows init`: a configuration and a template to start from.

mod template;

use super::context::Context;
use crate::config::FILE_NAME;
use crate::failure::Failure;
use crate::output::{print, warn, write};
use clap::Args;
use logs::{Draft, Log, Traffic};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, io};
use text::printable;

#[derive(Args)]
pub struct InitArgs {
    /// A log file, or - for standard input. Of a folder or a glob of tables, the first is looked at
    #[arg(value_name = "LOG")]
    pub log: String,

    /// For an access log or traces: the service's OpenAPI file, which says what to send
    #[arg(long, value_name = "FILE")]
    pub openapi: Option<PathBuf>,

    /// Print the configuration, and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

pub fn run(context: &Context, args: InitArgs) -> Result<ExitCode, Failure> {
    if logs::Warehouse::parse(&args.log)?.is_some() {
        return Err(Failure::Usage(
            "init looks at a file. Export some rows of the table as CSV, and give it that".into(),
        ));
    }
    let logs = logs::find_logs(std::slice::from_ref(&args.log), &context.dir)?;
    let is_traffic = logs::is_traffic(&logs, &context.settings.log)?;
    let draft = match (is_traffic, &args.openapi) {
        (true, _) => propose_traffic(context, &logs, args.openapi.as_deref())?,
        (false, Some(_)) => return Err(Failure::Usage("--openapi goes with an access log, a HAR or traces".into())),
        (false, None) => {
            let starter = logs::propose(&logs[0])?;
            Draft {
                template: template::for_log(&starter),
                config: starter.toml,
                open_questions: starter.open_questions,
                ..Draft::default()
            }
        }
    };
    let mut shown = draft.config.clone();
    if !args.dry_run {
        let file = context.folder.join(FILE_NAME);
        let name = |path: &Path| path.strip_prefix(&context.dir).unwrap_or(path).display().to_string();
        let template = context.template_path();
        // What is private must be said before the template is written.
        if is_traffic && context.settings.traffic != Default::default() && !template.exists() {
            shown += &format!("\n{} has [flows.traffic] already, and was left as it is.\n", name(&file));
        } else {
            write(&file, &with_table(&file, &draft.config)?)?;
            shown +=
                &format!("\nWrote this to {}. Check it, then run `mantic flows ingest {}`.\n", name(&file), args.log);
        }
        if !template.exists() {
            write(&template, &draft.template)?;
            let next = if is_traffic {
                needs(&draft)
            } else {
                "Put your service's requests in it before `mantic flows run`.".into()
            };
            shown += &format!("Wrote {}. {next}\n", name(&template));
        }
    }
    print(&printable(&shown))?;
    draft.open_questions.iter().for_each(|question| warn(&format!("the log does not tell it all: {question}")));
    Ok(ExitCode::SUCCESS)
}

fn propose_traffic(context: &Context, logs: &[Log], openapi: Option<&Path>) -> Result<Draft, Failure> {
    let mut config = context.settings.traffic.clone();
    if let Some(file) = openapi.map(|file| context.dir.join(file)) {
        config.openapi = Some(file.strip_prefix(&context.folder).unwrap_or(&file).to_owned());
    }
    Ok(logs::propose_traffic(logs, &context.settings.log, &Traffic::new(&config, &context.folder)?)?)
}

fn needs(draft: &Draft) -> String {
    let variables = draft.variables.iter().map(|(name, meaning)| format!("\n  {name}: {meaning}"));
    format!(
        "Before `mantic flows run`, set:\n  SERVICE_URL: the address of an instance that bots may change{}",
        String::from_iter(variables)
    )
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
            "{} has {} already, and was left as it is. {remedy}",
            file.display(),
            table.lines().next().unwrap_or_default()
        )));
    }
    Ok(content.trim_start().to_owned())
}
