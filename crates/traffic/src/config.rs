//! The `[flows.traffic]` table of `mantic.toml`.

use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    /// The service, among those in a recording.
    pub host: Option<String>,
    pub openapi: Option<PathBuf>,
    /// Fields of requests and replies whose values are never kept, beside those that look personal.
    pub private: Vec<String>,
    /// Fields of replies that no test checks.
    pub noise: Vec<String>,
    /// By method and path, as in `POST /orders/{id}/pay`.
    pub routes: BTreeMap<String, RouteConfig>,
}

/// What is left open is learned anew from each recording.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct RouteConfig {
    pub inputs: Option<Vec<String>>,
    /// The routes whose earlier requests in the same session it depends on.
    pub after: Option<Vec<String>>,
    pub skip: bool,
}
