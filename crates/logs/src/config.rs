//! The `[flows.log]` table of `mantic.toml`.

use serde::Deserialize;
use serde::de::IntoDeserializer;
use std::collections::BTreeMap;
use std::str::FromStr;

/// A column is named as in the log's header, and a nested field by its path: `report.tags`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    pub time: Option<String>,
    /// Where days begin and end, and the zone of times that name none.
    pub zone: Option<String>,
    pub dates: Option<DateOrder>,
    pub actions: Option<String>,
    /// How many cases a row stands for.
    pub count: Option<String>,
    /// Makes it an event log: the rows of one case are the steps of one flow.
    pub case: Option<String>,
    pub event: Option<String>,
    /// A number that orders those events of a case that have the same time.
    pub order: Option<String>,
    /// What stands between the items of a list.
    pub separator: Option<String>,
    /// In a warehouse.
    pub table: Option<String>,
    /// The column of each input that has one value.
    pub inputs: BTreeMap<String, String>,
    /// The column of each input that is a set.
    pub sets: BTreeMap<String, String>,
}

/// How to read 01/02/2024.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

impl FromStr for DateOrder {
    type Err = serde::de::value::Error;

    fn from_str(text: &str) -> Result<DateOrder, Self::Err> {
        DateOrder::deserialize(text.into_deserializer())
    }
}
