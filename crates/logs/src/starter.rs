//! Proposes `[flows.log]` from the names in a log and from its first rows.

use crate::config::DateOrder;
use crate::error::Result;
use crate::file::Log;
use crate::file::ROWS_TO_LOOK_AT;
use crate::mapping::{Column, Role, folded};
use crate::row::{Consumer, Place, Refusal, Row, Stop};
use crate::time::{Clock, Fault};
use crate::value;
use jiff::tz::TimeZone;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use text::counted;
use toml_writer::{ToTomlKey, ToTomlValue};

/// Folded names for each part, the likeliest first.
const TIMES: &str = "time timestamp ts datetime eventtime completetimestamp createdat day date";
const CONTENTS: &str = "content contenttype mediatype contentkind posttype objecttype itemtype msgtype type kind";
const TAGS: &str = "tags reporttags tag labels reasons reason reportreason categories category violations violation";
const DECISIONS: &str = "decision verdict reviewdecision outcome resolution ruling";
const ACTIONS: &str = "actions actionstaken enforcements enforcement effects sanctions action result";
const COUNTS: &str = "count cnt n cases rowcount";
const CASES: &str = "caseid case caseconceptname ticketid ticket reportid traceid correlationid orderid sessionid";
const EVENTS: &str = "event activity activityid activityname conceptname eventtype eventname step stage";
const ORDERS: &str = "seq sequence sequencenumber seqno eventindex stepnumber position";
/// What names an item in a list of objects.
const ITEM_KEYS: &str = "type kind code name value label id";
/// A column with such a word in its name is never mapped unasked.
const PERSONAL: &str = "user username name email mail phone ip address author reporter reviewer moderator account \
                        customer resource agent password token secret body message comment text note id \
                        gender sex age birth race ethnicity religion nationality health";

#[derive(Default)]
pub struct Starter {
    pub toml: String,
    /// What the user must still decide.
    pub open_questions: Vec<String>,
    /// The names that a template has for the inputs.
    pub inputs: Vec<String>,
    /// The types of the inputs that are not text: `number` or `boolean`.
    pub types: BTreeMap<String, &'static str>,
    /// The events in the first rows, each with the inputs that it has.
    pub events: BTreeMap<String, Vec<String>>,
    pub actions: BTreeSet<String>,
}

pub fn propose(log: &Log) -> Result<Starter> {
    let mut columns = profile(log).map_err(|stop| stop.in_log(&log.name))?;
    let mut proposal = Proposal { settings: String::new(), inputs: Vec::new(), open_questions: Vec::new() };
    proposal.time(&mut columns);

    let repeats = |column: &Profile| column.distinct() < column.values.len() && !column.is_list();
    let is_event_log =
        best(&columns, CASES, repeats).is_some() && best(&columns, EVENTS, Profile::is_category).is_some();
    let mut rows_by_event: BTreeMap<String, BTreeSet<usize>> = BTreeMap::new();
    if is_event_log {
        proposal.set("case", take(&mut columns, CASES, repeats), "the rows of one case are the steps of one flow");
        let event = take(&mut columns, EVENTS, Profile::is_category);
        for (cell, &row) in event.iter().flat_map(|column| column.values.iter().zip(&column.rows)) {
            value::text(cell).into_iter().for_each(|event| _ = rows_by_event.entry(event).or_default().insert(row));
        }
        proposal.set("event", event, "what kind of step a row is");
        proposal.set("order", take(&mut columns, ORDERS, Profile::is_whole), "orders events that have the same time");
    } else {
        proposal.set("count", take(&mut columns, COUNTS, Profile::is_whole), "how many cases a row stands for");
    }
    let actions = take(&mut columns, ACTIONS, |column| column.is_category() || column.is_list());
    let cells = actions.iter().flat_map(|column| &column.values);
    let action_names = cells.filter_map(|cell| value::set(cell, None).ok()).flatten().collect();
    for (input, names) in [(flows::CONTENT, CONTENTS), (flows::TAGS, TAGS), (flows::DECISION, DECISIONS)] {
        if let Some(column) = take(&mut columns, names, |column| column.is_category() || column.is_list()) {
            proposal.inputs.push(Input {
                name: input.to_owned(),
                is_set: input == flows::TAGS,
                is_chosen: true,
                column,
            });
        }
    }
    if actions.is_none() && !is_event_log {
        proposal.ask("actions", "the column with what the service did, which is the oracle");
    }
    proposal.set("actions", actions, "what the service did: the oracle");

    let takes_own = !is_event_log && proposal.inputs.len() < 2;
    let (categories, others): (Vec<_>, Vec<_>) =
        columns.into_iter().partition(|it| it.is_category() && !it.is_personal());
    for column in categories {
        let words = column.name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let name = words.collect::<Vec<_>>().join("_").to_lowercase();
        if proposal.inputs.iter().all(|input| input.name != name) {
            proposal.inputs.push(Input { name, is_set: column.is_list(), is_chosen: takes_own, column });
        }
    }
    if !is_event_log && !proposal.inputs.iter().any(|input| input.is_chosen) {
        proposal.open_questions.push("name the columns that a test must reproduce, under [flows.log.inputs]".into());
    }
    let chosen = || proposal.inputs.iter().filter(|input| input.is_chosen);
    let own = |rows: &BTreeSet<usize>| {
        chosen().filter(|it| it.column.rows.iter().any(|row| rows.contains(row))).map(|it| it.name.clone()).collect()
    };
    let events = rows_by_event.iter().map(|(event, rows)| (event.clone(), own(rows))).collect();
    let types = chosen().filter_map(|input| Some((input.name.clone(), input.column.json_type()?))).collect();
    Ok(Starter { events, types, actions: action_names, ..proposal.finish(&others) })
}

struct Input {
    name: String,
    column: Profile,
    is_set: bool,
    /// If not, it is offered in a comment.
    is_chosen: bool,
}

struct Proposal {
    settings: String,
    inputs: Vec<Input>,
    open_questions: Vec<String>,
}

impl Proposal {
    fn time(&mut self, columns: &mut Vec<Profile>) {
        // Ids and amounts can look like epoch times, so an unknown name goes with text before it goes with numbers.
        let unnamed = |is_whole| columns.iter().position(|it| it.is_time() && it.is_whole() == is_whole);
        let Some(place) = best(columns, TIMES, Profile::is_time).or(unnamed(false)).or(unnamed(true)) else {
            return self.ask("time", "the column with the time of each row");
        };
        let column = columns.remove(place);
        let mut clock = Clock::new(&TimeZone::UTC, None);
        let ambiguous = column.values.iter().filter(|it| clock.read(it.as_bytes()) == Err(Fault::Ambiguous)).count();
        self.set("time", Some(column), "when it happened");
        self.settings +=
            "# zone = \"Europe/Rome\"  # where days begin, and the zone of times that name none; else UTC\n";
        match clock.order {
            Some(DateOrder::DayFirst) => self.settings += "dates = \"day-first\"\n",
            Some(DateOrder::MonthFirst) => self.settings += "dates = \"month-first\"\n",
            None if ambiguous > 0 => {
                self.ask("dates", "\"day-first\" or \"month-first\", for dates such as 01/02/2024")
            }
            None => {}
        }
    }

    fn set(&mut self, key: &str, column: Option<Profile>, comment: &str) {
        if let Some(column) = column {
            let _ = writeln!(self.settings, "{key} = {}  # {comment}", column.quoted());
        }
    }

    fn ask(&mut self, key: &str, what: &str) {
        let _ = writeln!(self.settings, "# {key} = \"…\"  # {what}");
        self.open_questions.push(format!("set `{key}` to {what}"));
    }

    fn finish(self, others: &[Profile]) -> Starter {
        let mut toml = format!("[flows.log]\n{}", self.settings);
        for (table, comment, is_set) in
            [("inputs", "with one value", false), ("sets", "with any number of values", true)]
        {
            let mut inputs = self.inputs.iter().filter(|input| input.is_set == is_set).peekable();
            if inputs.peek().is_some() {
                let _ = writeln!(
                    toml,
                    "\n# Inputs {comment}: the template's name for it, and its column.\n[flows.log.{table}]"
                );
            }
            for Input { name, column, is_chosen, .. } in inputs {
                let (mark, values) = (if *is_chosen { "" } else { "# " }, counted(column.distinct(), "value"));
                let _ = writeln!(toml, "{mark}{} = {}  # {values} seen", name.as_str().to_toml_key(), column.quoted());
            }
        }
        if !others.is_empty() {
            toml += "\n# These look like ids, times, free text or personal data. What is not mapped is never kept.\n";
            others.iter().for_each(|column| toml += &format!("#   {}\n", column.quoted()));
        }
        let inputs = self.inputs.into_iter().filter(|input| input.is_chosen).map(|input| input.name).collect();
        Starter { toml, open_questions: self.open_questions, inputs, ..Starter::default() }
    }
}

/// The place of the fitting column whose name, or the end of whose path, comes first among `names`.
fn best(columns: &[Profile], names: &str, fits: impl Fn(&Profile) -> bool) -> Option<usize> {
    let ends_with = |path: &str, name: &str| {
        path.match_indices('.').map(|(dot, _)| &path[dot..]).chain([path]).any(|tail| folded(tail) == name)
    };
    // `reasons.code` holds the reasons, and `reasons.type` is no kind of content.
    let is_named = |column: &Profile, name: &str| match column.name.rsplit_once('.') {
        Some((outer, key)) if column.is_list() && ITEM_KEYS.split(' ').any(|it| it == folded(key)) => {
            ends_with(outer, name)
        }
        _ => ends_with(&column.name, name),
    };
    names.split(' ').find_map(|name| columns.iter().position(|it| is_named(it, name) && fits(it)))
}

fn take(columns: &mut Vec<Profile>, names: &str, fits: impl Fn(&Profile) -> bool) -> Option<Profile> {
    best(columns, names, fits).map(|place| columns.remove(place))
}

struct Profile {
    name: String,
    /// The column's values that are not blank.
    values: Vec<String>,
    /// The row of each.
    rows: Vec<usize>,
}

impl Profile {
    fn distinct(&self) -> usize {
        self.values.iter().collect::<BTreeSet<_>>().len()
    }

    fn mostly(&self, test: impl Fn(&str) -> bool) -> bool {
        self.values.iter().filter(|value| test(value)).count() * 2 > self.values.len()
    }

    fn is_time(&self) -> bool {
        self.mostly(|value| crate::time::is_time(value.as_bytes()))
    }

    fn is_whole(&self) -> bool {
        self.mostly(|value| value::count(value.as_bytes()).is_ok())
    }

    /// A postcode such as 01234 is no number.
    fn json_type(&self) -> Option<&'static str> {
        let all = |test: fn(&str) -> bool| !self.values.is_empty() && self.values.iter().all(|value| test(value));
        let is_boolean = all(|value| ["true", "false"].contains(&value.to_lowercase().as_str()));
        is_boolean.then_some("boolean").or(all(|value| value.parse::<serde_json::Number>().is_ok()).then_some("number"))
    }

    fn is_list(&self) -> bool {
        self.mostly(|value| value.starts_with(['[', '{'])) || self.values.iter().any(|value| value.contains('|'))
    }

    /// A few rows cannot show that values repeat, so they get the benefit of the doubt.
    fn is_category(&self) -> bool {
        let is_prose = |value: &str| value.contains('@') || (value.split(' ').count() > 5 && !value.starts_with('['));
        self.distinct() <= (self.values.len() / 5).max(20) && !self.is_time() && !self.mostly(is_prose)
    }

    fn is_personal(&self) -> bool {
        let name = folded(&self.name);
        let is_word = |word| self.name.split(|c: char| !c.is_alphabetic()).any(|it| it.eq_ignore_ascii_case(word));
        let is_id = self.name.ends_with("Id") || self.name.ends_with("ID");
        is_id || PERSONAL.split_whitespace().any(|word| is_word(word) || (word.len() > 3 && name.contains(word)))
    }

    /// On one line, whatever the name holds.
    fn quoted(&self) -> String {
        text::in_order(&toml_writer::TomlStringBuilder::new(&self.name).as_basic().to_toml_value())
    }
}

struct Profiler {
    columns: Vec<Profile>,
    rows: usize,
}

impl Consumer for Profiler {
    fn take(&mut self, row: &mut impl Row, _: Place) -> Result<(), Refusal> {
        for (number, column) in self.columns.iter_mut().enumerate() {
            let cell = row.text(number).filter(|cell| !value::is_blank(cell));
            column.rows.extend(cell.map(|_| self.rows));
            column.values.extend(cell.map(|cell| value::decoded(cell).trim().to_owned()));
        }
        self.rows += 1;
        if self.rows < ROWS_TO_LOOK_AT { Ok(()) } else { Err(Stop::Enough.into()) }
    }
}

fn profile(log: &Log) -> Result<Vec<Profile>, Stop> {
    let mut content = log.open()?;
    content.look_further()?;
    let all = content.names();
    let is_unique = |name: &&String| all.iter().filter(|other| other == name).count() == 1;
    let names: Vec<String> = all.iter().filter(is_unique).cloned().collect();
    if names.is_empty() {
        return Err(Stop::Whole("no columns were found. A log is CSV with a header, JSON Lines, logfmt, Parquet, an access log, a HAR or OTLP.".into()));
    }
    let column = |name: &String| Column { name: name.clone(), role: Role::Text(name.clone()), is_optional: false };
    let columns: Vec<Column> = names.iter().map(column).collect();
    let mut profiler = Profiler {
        columns: names.into_iter().map(|name| Profile { name, values: Vec::new(), rows: Vec::new() }).collect(),
        rows: 0,
    };
    match content.read(&columns, &mut profiler) {
        Ok(_) | Err(Stop::Enough) => {}
        Err(stop) => return Err(stop),
    }
    let partitions = log.partitions().into_iter().filter(|(name, _)| !all.contains(name));
    profiler.columns.extend(partitions.map(|(name, value)| Profile { name, values: vec![value], rows: vec![0] }));
    Ok(profiler.columns)
}
