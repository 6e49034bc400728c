//! The `[flows]` table of `mantic.toml`.

use super::crew::Pace;
use super::sampling::Sampling;
use flows::{Facets, Roles, Threshold, Thresholds, Violations};
use serde::{Deserialize, Deserializer, de};
use std::path::PathBuf;

/// The rest of the file belongs to the Java commands.
#[derive(Default, Deserialize)]
pub struct File {
    #[serde(default)]
    pub flows: Settings,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    pub ledger: Option<String>,
    pub log: logs::Config,
    pub traffic: logs::TrafficConfig,
    pub template: Option<PathBuf>,
    pub tests: Option<PathBuf>,
    roles: Roles,
    violations: Violations,
    pub sample: Sampling,
    pub run: Pace,
    staging: Bar,
    deployment: Bar,
}

/// A threshold, of which either half may be left out.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Bar {
    runs: Option<u64>,
    #[serde(deserialize_with = "pass_rate")]
    pass_rate: Option<f64>,
}

impl Settings {
    pub fn facets(&self) -> Facets {
        Facets { roles: self.roles.clone(), violations: self.violations.clone() }
    }

    pub fn thresholds(&self) -> Thresholds {
        let Thresholds { staging, deployment } = Thresholds::default();
        Thresholds { staging: self.staging.or(staging), deployment: self.deployment.or(deployment) }
    }
}

impl Bar {
    fn or(&self, default: Threshold) -> Threshold {
        Threshold { runs: self.runs.unwrap_or(default.runs), pass_rate: self.pass_rate.unwrap_or(default.pass_rate) }
    }
}

fn pass_rate<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    let rate = f64::deserialize(deserializer)?;
    let refusal = "a test must exceed this rate, so give a number from 0 to below 1, such as 0.95";
    if (0.0..1.0).contains(&rate) { Ok(Some(rate)) } else { Err(de::Error::custom(refusal)) }
}
