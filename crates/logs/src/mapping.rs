//! Which columns are read, and what each is for. No other column leaves its reader.

use crate::config::{Config, DateOrder, Values};
use crate::error::{Error, Result};
use jiff::tz::TimeZone;
use serde::Serialize;
use std::ops::Range;
use twox_hash::XxHash3_64;
use unicode_normalization::UnicodeNormalization;
use wildmatch::WildMatch;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Role {
    Time,
    Event,
    Text(String),
    Set(String),
    Actions,
    Count,
    Case,
    Order,
    Filter,
}

impl Role {
    pub fn is_set(&self) -> bool {
        matches!(self, Role::Set(_) | Role::Actions)
    }
}

#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    pub role: Role,
    /// A default that the log need not have.
    pub is_optional: bool,
}

/// The numbers are places in `columns`.
pub struct Mapping {
    pub columns: Vec<Column>,
    /// The columns that make up a step.
    pub step: Range<usize>,
    pub count: Option<usize>,
    pub case: Option<usize>,
    pub order: Option<usize>,
    pub filters: Vec<Filter>,
    /// The events that are the actions of the step before.
    pub action_events: Vec<WildMatch>,
    pub zone: TimeZone,
    pub dates: Option<DateOrder>,
    pub separator: Option<String>,
}

/// Keeps the rows whose cell in a column matches one of some patterns, or those whose cell does not.
pub struct Filter {
    pub column: usize,
    patterns: Vec<WildMatch>,
    keeps_matches: bool,
}

impl Filter {
    pub fn keeps(&self, cell: Option<&[u8]>) -> bool {
        let cell = crate::value::decoded(cell.unwrap_or_default());
        self.patterns.iter().any(|pattern| pattern.matches(cell.trim())) == self.keeps_matches
    }
}

impl Mapping {
    pub const TIME: usize = 0;

    pub fn new(config: &Config) -> Result<Mapping> {
        check(config).map_err(|cause| Error::Input(format!("[flows.log] in mantic.toml: {cause}")))?;
        let required = |name: &str, role| Column { name: name.to_owned(), role, is_optional: false };
        let or_default = |name: &Option<String>, default: &str, role, is_optional| match name {
            Some(name) => required(name, role),
            None => Column { name: default.to_owned(), role, is_optional },
        };
        let is_event_log = config.case.is_some();

        let mut columns = vec![or_default(&config.time, "time", Role::Time, false)];
        columns.extend(config.event.iter().map(|name| required(name, Role::Event)));
        columns.extend(config.inputs.iter().map(|(input, name)| required(name, Role::Text(input.clone()))));
        columns.extend(config.sets.iter().map(|(input, name)| required(name, Role::Set(input.clone()))));
        if config.inputs.is_empty() && config.sets.is_empty() && !is_event_log {
            columns.push(required(flows::CONTENT, Role::Text(flows::CONTENT.into())));
            columns.push(required(flows::TAGS, Role::Set(flows::TAGS.into())));
            columns.push(required(flows::DECISION, Role::Text(flows::DECISION.into())));
        }
        columns.push(or_default(&config.actions, "actions", Role::Actions, is_event_log));
        let step = Mapping::TIME + 1..columns.len();
        columns.extend(config.case.iter().map(|name| required(name, Role::Case)));
        columns.extend(config.order.iter().map(|name| required(name, Role::Order)));
        if !is_event_log {
            columns.push(or_default(&config.count, "count", Role::Count, true));
        }

        let patterns = |values: &Values| values.0.iter().map(|value| WildMatch::new(value)).collect();
        let mut filters = Vec::new();
        for (keeps_matches, (name, values)) in
            config.only.iter().map(|it| (true, it)).chain(config.except.iter().map(|it| (false, it)))
        {
            filters.push(Filter { column: columns.len(), patterns: patterns(values), keeps_matches });
            columns.push(required(name, Role::Filter));
        }

        let place = |role: Role| columns.iter().position(|column| column.role == role);
        Ok(Mapping {
            step,
            count: place(Role::Count),
            case: place(Role::Case),
            order: place(Role::Order),
            filters,
            action_events: patterns(&config.action_events),
            zone: zone_of(config)?,
            dates: config.dates,
            separator: config.separator.clone(),
            columns,
        })
    }

    /// A hash of what a step consists of. Flows of different shapes are never equal.
    pub fn shape(&self) -> u64 {
        hash(&self.columns[self.step.clone()].iter().map(|column| &column.role).collect::<Vec<_>>())
    }

    /// A hash of all that decides which flows a row gives.
    pub fn reading(&self) -> u64 {
        let names: Vec<&String> = self.columns.iter().map(|column| &column.name).collect();
        let patterns = self.filters.iter().flat_map(|filter| &filter.patterns).chain(&self.action_events);
        let plain = hash(&(self.shape(), names, &self.separator, self.zone.iana_name()));
        patterns.fold(plain, |hash, pattern| text::stable_hash(hash, &pattern.to_string()))
    }
}

/// Ledgers store it, so it goes by way of JSON, which does not change with the compiler.
fn hash(value: &impl Serialize) -> u64 {
    XxHash3_64::oneshot(&serde_json::to_vec(value).expect("it is plain data"))
}

fn check(config: &Config) -> Result<(), String> {
    let is_event_log = config.case.is_some();
    if let Some(input) = config.inputs.keys().find(|input| config.sets.contains_key(*input)) {
        Err(format!("`{input}` is in both `inputs` and `sets`; keep one"))
    } else if is_event_log && config.count.is_some() {
        Err("`count` cannot go with `case`, since a row of an event log is one event; remove one".into())
    } else if is_event_log && config.event.is_none() && config.inputs.is_empty() && config.sets.is_empty() {
        Err("with `case`, name the column that tells what happened: event = \"…\"".into())
    } else if !is_event_log && config.order.is_some() {
        Err("`order` orders the events of a case, so it needs `case`".into())
    } else if !config.action_events.0.is_empty() && (config.case.is_none() || config.event.is_none()) {
        Err("`action-events` joins the rows of a case, so it needs `case` and `event`".into())
    } else if config.separator.as_deref() == Some("") {
        Err("`separator` is empty; remove it, or give the text between the items of a list".into())
    } else {
        Ok(())
    }
}

pub fn zone_of(config: &Config) -> Result<TimeZone> {
    let Some(name) = config.zone.as_deref() else { return Ok(TimeZone::UTC) };
    TimeZone::get(name).map_err(|_| {
        let known: Vec<String> = jiff::tz::db().available().map(|name| name.to_string()).collect();
        let remedy = text::did_you_mean(name, known.iter().map(String::as_str));
        let remedy = remedy.unwrap_or_else(|| "Give a name such as Europe/Rome or UTC.".into());
        Error::Input(format!("`{name}` is not a time zone. {remedy}"))
    })
}

impl Column {
    /// The place of the column among a log's, or else of the one that holds it, with the rest of its path.
    pub fn find_outer(&self, names: &[String]) -> Result<Option<(usize, &str)>, String> {
        let cuts = self.name.rmatch_indices('.').map(|(dot, _)| (&self.name[..dot], &self.name[dot + 1..]));
        for (outer, path) in [(self.name.as_str(), "")].into_iter().chain(cuts) {
            if let Some(place) = find(outer, names)? {
                return Ok(Some((place, path)));
            }
        }
        Ok(None)
    }
}

/// An exact match goes before one that ignores case and punctuation.
pub fn find(wanted: &str, names: &[String]) -> Result<Option<usize>, String> {
    let places = |fits: &dyn Fn(&str) -> bool| (0..names.len()).filter(|&at| fits(&names[at])).collect::<Vec<_>>();
    let mut found = places(&|name| name == wanted);
    if found.is_empty() {
        let wanted = folded(wanted);
        found = places(&|name| !wanted.is_empty() && folded(name) == wanted);
    }
    match found[..] {
        [] => Ok(None),
        [only] => Ok(Some(only)),
        _ => Err(format!("{} columns are named `{wanted}`; rename all but one", found.len())),
    }
}

/// The place of each column among `names`. Only an optional one may be absent.
pub fn locate(columns: &[Column], names: &[String]) -> Result<Vec<Option<usize>>, String> {
    let places = columns.iter().map(|column| find(&column.name, names)).collect::<Result<Vec<_>, _>>()?;
    require(columns, |column| places[column].is_some(), names)?;
    Ok(places)
}

/// Refuses a log that lacks a column, and shows what it has instead.
pub fn require(columns: &[Column], is_there: impl Fn(usize) -> bool, names: &[String]) -> Result<(), String> {
    const MOST_LISTED: usize = 40;
    let missing = columns.iter().enumerate().filter(|&(place, column)| !column.is_optional && !is_there(place));
    let missing: Vec<&str> = missing.map(|(_, column)| column.name.as_str()).collect();
    let Some(first) = missing.first() else { return Ok(()) };
    let suggestion = text::did_you_mean(first, names.iter().map(String::as_str));
    let listed: Vec<String> = names.iter().take(MOST_LISTED).map(|name| crate::value::excerpt(name)).collect();
    Err(format!(
        "there is no column `{}`. {}The log has {}{}.\n\
         Name your columns under [flows.log] in mantic.toml; `mantic flows init LOG` writes a start.",
        missing.join("`, `"),
        suggestion.map(|it| it + " ").unwrap_or_default(),
        if listed.is_empty() { "none".into() } else { listed.join(", ") },
        if names.len() > MOST_LISTED { " and more" } else { "" },
    ))
}

/// `Content Type`, `contentType` and `content_type` are one name.
pub fn folded(name: &str) -> String {
    name.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
