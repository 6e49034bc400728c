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
    /// By column, the values of the rows that count. `*` stands for any text.
    pub only: BTreeMap<String, Values>,
    /// By column, the values of the rows that do not.
    pub except: BTreeMap<String, Values>,
    /// These events are no steps, but the actions of the step before.
    pub action_events: Values,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "serde_json::Value")]
pub struct Values(pub Vec<String>);

/// From one text or number, or a list of them.
impl From<serde_json::Value> for Values {
    fn from(value: serde_json::Value) -> Values {
        let items = value.as_array().cloned().unwrap_or_else(|| vec![value]);
        Values(items.iter().map(|item| item.as_str().map_or_else(|| item.to_string(), str::to_owned)).collect())
    }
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
