//! Looks at a log, and writes a configuration and a template to start from.

mod template;

use crate::context::{Context, write};
use crate::error::Error;
use logs::{Draft, Log, Traffic};
use std::path::{Path, PathBuf};
use std::{fs, io};

pub struct InitOptions {
    pub log: String,
    pub openapi: Option<PathBuf>,
    /// The file to add the configuration to. With none, nothing is written.
    pub config_file: Option<PathBuf>,
}

/// Gives the proposal, and what was done with it.
pub fn init(context: &Context, options: InitOptions) -> Result<String, Error> {
    if logs::Warehouse::parse(&options.log)?.is_some() {
        return Err(Error::Usage(
            "init looks at a file. Export some rows of the table as CSV, and give it that".into(),
        ));
    }
    let logs = logs::find_logs(std::slice::from_ref(&options.log), &context.dir)?;
    let is_traffic = logs::is_traffic(&logs, &context.log)?;
    let draft = match (is_traffic, &options.openapi) {
        (true, _) => propose_traffic(context, &logs, options.openapi.as_deref())?,
        (false, Some(_)) => return Err(Error::Usage("--openapi goes with an access log, a HAR or traces".into())),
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
    if let Some(file) = &options.config_file {
        let (template, name) = (&context.template_path, |path| context.name_of(path));
        // A team lists its private fields in [flows.traffic] first, and then runs init for the template alone.
        if is_traffic && context.traffic != Default::default() && !template.exists() {
            shown += &format!("\n{} has [flows.traffic] already, and was left as it is.\n", name(file));
        } else {
            write(file, &with_table(file, &draft.config)?)?;
            shown +=
                &format!("\nWrote this to {}. Check it, then run `mantic flows ingest {}`.\n", name(file), options.log);
        }
        if !template.exists() {
            write(template, &draft.template)?;
            let next = if is_traffic {
                needs(&draft)
            } else {
                "Put your service's requests in it before `mantic flows run`.".into()
            };
            shown += &format!("Wrote {}. {next}\n", name(template));
        }
    }
    draft.open_questions.iter().for_each(|question| context.warn(&format!("the log does not tell it all: {question}")));
    Ok(text::printable(&shown))
}

fn propose_traffic(context: &Context, logs: &[Log], openapi: Option<&Path>) -> Result<Draft, Error> {
    let mut config = context.traffic.clone();
    if let Some(file) = openapi.map(|file| context.dir.join(file)) {
        config.openapi = Some(file.strip_prefix(&context.folder).unwrap_or(&file).to_owned());
    }
    Ok(logs::propose_traffic(logs, &context.log, &Traffic::new(&config, &context.folder)?)?)
}

fn needs(draft: &Draft) -> String {
    let variables = draft.variables.iter().map(|(name, meaning)| format!("\n  {name}: {meaning}"));
    format!(
        "Before `mantic flows run`, set:\n  SERVICE_URL: the address of an instance that bots may change{}",
        String::from_iter(variables)
    )
}

/// What the file has, and the table after it.
fn with_table(file: &Path, table: &str) -> Result<String, Error> {
    let content = match fs::read(file) {
        Ok(bytes) => format!("{}\n\n{table}", text::decoded(&bytes).trim_end()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => table.to_owned(),
        Err(error) => return Err(Error::Usage(format!("{}: {error}", file.display()))),
    };
    // The file was valid before, so the table must be in it twice.
    if content.parse::<toml::Table>().is_err() {
        let remedy = "Remove that, or see the proposal with --dry-run";
        return Err(Error::Usage(format!(
            "{} has {} already, and was left as it is. {remedy}",
            file.display(),
            table.lines().next().unwrap_or_default()
        )));
    }
    Ok(content.trim_start().to_owned())
}
