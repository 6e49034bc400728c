//! The options of every `flows` command, and the `[flows]` table of `mantic.toml`.

use super::progress::Terminal;
use super::round_args::{PaceArgs, SamplingArgs};
use crate::args::Start;
use crate::config;
use crate::failure::Failure;
use crate::output::{print, print_json, remark};
use clap::{Args, ValueEnum};
use flows::{Facets, Roles, Threshold, Thresholds, Violations};
use ledger::Location;
use rounds::{Context, Tracer};
use serde::{Deserialize, Deserializer, Serialize, de};
use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

pub const EVERY_COMMAND: &str = "For every command";

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    start: Start,

    /// An SQLite file or a postgresql:// URL [env: MANTIC_LEDGER] [default: .mantic/ledger.db]
    #[arg(long, value_name = "FILE|URL", global = true, help_heading = EVERY_COMMAND)]
    ledger: Option<String>,

    /// The day on which runs count, such as 2024-03-31 [default: today in UTC]
    #[arg(long, value_name = "DAY", global = true, help_heading = EVERY_COMMAND)]
    run_day: Option<flows::Day>,

    /// Show each request that bots make, and its reply, on standard error
    #[arg(long, global = true, help_heading = EVERY_COMMAND)]
    trace: bool,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

impl Format {
    pub fn print(self, text: &str, json: &impl Serialize) -> Result<ExitCode, Failure> {
        match self {
            Format::Text => print(text),
            Format::Json => print_json(json),
        }?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Options {
    /// Reads `mantic.toml`.
    pub fn context(&self) -> Result<(Context, Settings), Failure> {
        let dir = self.start.folder()?;
        let (folder, File { flows: stored }) = config::nearest(&dir)?.unwrap_or((&dir, File::default()));
        let ledger = self.ledger.clone().or_else(|| env::var("MANTIC_LEDGER").ok().filter(|text| !text.is_empty()));
        let location = match &ledger {
            Some(given) => Location::parse(given, &dir),
            None => Location::parse(stored.ledger.as_deref().unwrap_or(rounds::DEFAULT_LEDGER), folder),
        };
        let path =
            |stored: &Option<PathBuf>, default| folder.join(stored.as_deref().unwrap_or(Path::new::<str>(default)));
        let Thresholds { staging, deployment } = Thresholds::default();
        let tracer: Tracer = |exchange| remark(&exchange.to_string());
        let context = Context {
            dir: dir.clone(),
            folder: folder.to_owned(),
            template_path: path(&stored.template, "flows/template.toml"),
            tests_path: path(&stored.tests, "flows/tests"),
            location: location.map_err(rounds::Error::from)?,
            is_ledger_named: ledger.is_some() || stored.ledger.is_some(),
            log: stored.log.clone(),
            traffic: stored.traffic.clone(),
            facets: Facets { roles: stored.roles.clone(), violations: stored.violations.clone() },
            thresholds: Thresholds {
                staging: stored.staging.or(staging),
                deployment: stored.deployment.or(deployment),
            },
            run_day: self.run_day,
            tracer: self.trace.then_some(tracer),
            listener: Arc::new(Terminal::default()),
        };
        Ok((context, stored))
    }
}

/// The rest of the file belongs to the Java commands.
#[derive(Default, Deserialize)]
struct File {
    #[serde(default)]
    flows: Settings,
}

/// `[flows]`
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    ledger: Option<String>,
    log: logs::Config,
    traffic: logs::TrafficConfig,
    template: Option<PathBuf>,
    tests: Option<PathBuf>,
    roles: Roles,
    violations: Violations,
    pub sample: SamplingArgs,
    pub run: PaceArgs,
    staging: PartialThreshold,
    deployment: PartialThreshold,
}

/// A threshold, of which either half may be left out.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct PartialThreshold {
    runs: Option<u64>,
    #[serde(deserialize_with = "pass_rate")]
    pass_rate: Option<f64>,
}

impl PartialThreshold {
    fn or(&self, default: Threshold) -> Threshold {
        Threshold { runs: self.runs.unwrap_or(default.runs), pass_rate: self.pass_rate.unwrap_or(default.pass_rate) }
    }
}

fn pass_rate<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    let rate = f64::deserialize(deserializer)?;
    let refusal = "a test must exceed this rate, so give a number from 0 to below 1, such as 0.95";
    if (0.0..1.0).contains(&rate) { Ok(Some(rate)) } else { Err(de::Error::custom(refusal)) }
}
