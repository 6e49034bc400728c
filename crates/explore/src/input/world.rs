//! What a scenario chooses outside its values: the locale, the zone, the clock and the like. `Settings.java` applies it.

use super::printer::{Printer, quoted};
use super::scenario::STATEMENT;
use super::{Call, Generator, Node, Scenario};
use crate::odds;
use jvm::Encoder;

/// Turkish has its own capital of i, German a decimal comma, and Arabic its own digits.
const LOCALES: &str = "tr-TR tr-TR de-DE de-DE ar-EG";
/// One is far ahead of UTC. The other is behind by an odd half hour, and has daylight saving.
const ZONES: &str = "Asia/Tokyo America/St_Johns";
const VALUES: &str = "true false TRUE 1 0 2 a";

/// An ordinary noon; the last second of a day, a February and a year; a Sunday; the eves of changes of daylight saving.
const MOMENTS: &str = "2025-06-18T12:00:00Z 2025-06-18T23:59:59Z 2025-06-19T00:00:00Z 2024-02-29T23:59:59Z \
    2025-01-31T09:00:00Z 2024-12-31T23:59:59Z 2025-06-22T06:30:00Z 2025-03-09T04:30:00Z 2025-11-02T03:30:00Z \
    2025-06-21T18:00:00Z";

const TRIES_OF_TEXT: usize = 100;

const SECOND: u64 = 1_000;
const UNITS: [(u64, &str); 5] = [
    (86_400 * SECOND, "day"),
    (3_600 * SECOND, "hour"),
    (60 * SECOND, "minute"),
    (SECOND, "second"),
    (1, "millisecond"),
];

/// A witness really waits this long at most. For more it names a clock.
const LONGEST_REAL_PAUSE: u64 = 5 * SECOND;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Setting {
    Locale(&'static str),
    Zone(&'static str),
    Charset(&'static str),
    Property(String, String),
    Variable(String, String),
    Input(String),
    /// The clock stands at this instant.
    Clock(&'static str),
    /// So many milliseconds pass before the call.
    Pause(u64),
    /// The other settings take effect only once the receiver and the arguments are built.
    Late,
    /// The classes are loaded just for this scenario, so their static state is new.
    Fresh,
    /// A double may answer as an unstubbed mock does.
    Lenient,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct World(Vec<Setting>);

impl Setting {
    /// Its name and its value for the worker.
    fn encoded(&self) -> (String, String) {
        match self {
            Setting::Locale(tag) => ("locale".into(), tag.to_string()),
            Setting::Zone(id) => ("zone".into(), id.to_string()),
            Setting::Charset(name) => ("charset".into(), name.to_string()),
            Setting::Property(key, value) => (format!("property {key}"), value.clone()),
            Setting::Variable(name, value) => (format!("variable {name}"), value.clone()),
            Setting::Input(text) => ("input".into(), text.clone()),
            Setting::Clock(instant) => ("clock".into(), millis(instant).to_string()),
            Setting::Pause(millis) => ("pause".into(), millis.to_string()),
            Setting::Late => ("late".into(), String::new()),
            Setting::Fresh => ("fresh".into(), String::new()),
            Setting::Lenient => ("lenient".into(), String::new()),
        }
    }

    fn circumstance(&self) -> Option<String> {
        Some(match self {
            Setting::Locale(tag) => format!("under {}", tag.replace('-', "_")),
            Setting::Zone(id) => format!("in the zone {id}"),
            Setting::Charset(name) => format!("under the charset {name}"),
            Setting::Property(key, value) => format!("with -D{key}={value}"),
            Setting::Variable(name, value) => format!("with {name}={value} in the environment"),
            Setting::Input(text) => format!("with {} on standard input", quoted(text)),
            Setting::Clock(instant) => format!("at {instant}"),
            Setting::Pause(millis) => {
                let (size, unit) = UNITS.into_iter().find(|(size, _)| millis % size == 0)?;
                format!("{} {unit}{} later", millis / size, if *millis == size { "" } else { "s" })
            }
            Setting::Late => "set just before the last call".into(),
            Setting::Fresh | Setting::Lenient => return None,
        })
    }

    fn print(&self, printer: &mut Printer) {
        let [locale, zone, stream] = ["java.util.Locale", "java.util.TimeZone", "java.io.InputStream"];
        match self {
            Setting::Locale(tag) => {
                let value = format!("{locale}.forLanguageTag(\"{tag}\")");
                printer.swap(locale, &format!("{locale}.getDefault()"), &format!("{locale}.setDefault"), &value);
            }
            Setting::Zone(id) => {
                let value = format!("{zone}.getTimeZone(\"{id}\")");
                printer.swap(zone, &format!("{zone}.getDefault()"), &format!("{zone}.setDefault"), &value);
            }
            Setting::Input(text) => {
                let value = format!("new java.io.ByteArrayInputStream({}.getBytes(\"UTF-8\"))", quoted(text));
                printer.swap(stream, "System.in", "System.setIn", &value);
            }
            Setting::Property(key, value) if !printer.is_short() => {
                let (key, usual) = (quoted(key), printer.fresh_name("usual"));
                printer.open(
                    format!("String {usual} = System.setProperty({key}, {});", quoted(value)),
                    format!(
                        "if ({usual} == null) System.clearProperty({key}); else System.setProperty({key}, {usual});"
                    ),
                );
            }
            _ => {}
        }
    }
}

fn millis(instant: &str) -> i64 {
    instant.parse::<jiff::Timestamp>().expect("the moments are well formed").as_millisecond()
}

impl World {
    pub fn has(&self, setting: &Setting) -> bool {
        self.0.contains(setting)
    }

    /// Whether a test could do without setting anything.
    pub fn is_usual(&self) -> bool {
        self.0.iter().all(|it| *it == Setting::Lenient)
    }

    pub fn set(&mut self, setting: Setting) {
        self.0.retain(|known| known.encoded().0 != setting.encoded().0);
        self.0.push(setting);
        if self.pause() > LONGEST_REAL_PAUSE && self.clock().is_none() {
            self.0.push(Setting::Clock(&MOMENTS[..MOMENTS.find(' ').unwrap_or_default()]));
        }
    }

    pub fn unset(&mut self, setting: &Setting) {
        self.0.retain(|known| known != setting);
    }

    pub fn clock(&self) -> Option<&'static str> {
        self.0.iter().find_map(|it| if let Setting::Clock(instant) = it { Some(*instant) } else { None })
    }

    pub fn clock_millis(&self) -> Option<i64> {
        self.clock().map(millis)
    }

    pub(super) fn pause(&self) -> u64 {
        self.0.iter().map(|it| if let Setting::Pause(millis) = it { *millis } else { 0 }).sum()
    }

    /// Whether it has a setting that only the start of a JVM can choose, and so no witness.
    pub fn is_out_of_reach(&self) -> bool {
        self.0.iter().any(|it| matches!(it, Setting::Charset(_) | Setting::Variable(..)))
    }

    /// In plain words, such as "under tr_TR".
    pub fn circumstance(&self) -> Option<String> {
        let is_implied = |it: &&Setting| matches!(it, Setting::Clock(_)) && self.pause() > LONGEST_REAL_PAUSE;
        self.0.iter().filter(|it| !is_implied(it)).filter_map(Setting::circumstance).reduce(|a, b| format!("{a}, {b}"))
    }

    pub(super) fn cost(&self) -> u64 {
        let cost = |setting: &Setting| match setting {
            Setting::Fresh | Setting::Lenient => 0,
            Setting::Property(_, text) | Setting::Variable(_, text) | Setting::Input(text) => {
                2 * STATEMENT + 5 * text.len() as u64
            }
            // A reader is likelier to have users there.
            Setting::Locale("de-DE") => 2 * STATEMENT - 1,
            _ => 2 * STATEMENT,
        };
        self.0.iter().map(cost).sum()
    }

    pub(super) fn encode(&self, code: &mut Encoder) {
        self.0.iter().map(Setting::encoded).for_each(|(name, value)| code.setting(&name, &value));
    }

    pub(super) fn print(&self, printer: &mut Printer) {
        self.0.iter().for_each(|setting| setting.print(printer));
    }

    /// Each without one setting, or with a shorter text in it.
    pub(super) fn simpler(&self) -> Vec<World> {
        let mut found = Vec::new();
        for (at, setting) in self.0.iter().enumerate() {
            let mut with = |other: Option<Setting>| {
                found.push(World(self.0[..at].iter().cloned().chain(other).chain(self.0[at + 1..].to_vec()).collect()))
            };
            let shorter =
                |text: &str| super::shrink::shorter(&Vec::from_iter(text.chars())).into_iter().map(String::from_iter);
            match setting {
                Setting::Locale(_) => with(Some(Setting::Locale("de-DE"))),
                Setting::Input(text) => shorter(text).for_each(|it| with(Some(Setting::Input(it)))),
                Setting::Property(key, text) => {
                    shorter(text).for_each(|it| with(Some(Setting::Property(key.clone(), it))))
                }
                _ => {}
            }
            if !(matches!(setting, Setting::Clock(_)) && self.pause() > LONGEST_REAL_PAUSE) {
                with(None);
            }
        }
        found
    }
}

/// The JVM's own properties describe the machine, and code may rely on their being true.
fn is_jvms(key: &str) -> bool {
    ["java.", "jdk.", "sun.", "user.", "os.", "file.", "line.", "path."].iter().any(|start| key.starts_with(start))
}

impl Generator<'_, '_> {
    /// Takes note of settings that the code has read. Gives the scenario again under each.
    pub fn learn_settings(&mut self, scenario: &Scenario, names: &[String]) -> Vec<Scenario> {
        let mut again = Vec::new();
        for name in names {
            // Libraries read dozens of properties of their own.
            let is_wanted = match name.split_once(' ') {
                Some((kind, key)) => {
                    self.clues.names_key(key) && !is_jvms(key) && (kind != "variable" || self.compares)
                }
                None => self.compares || !matches!(&**name, "charset"),
            };
            if is_wanted && !self.settings_read.contains(name) {
                self.settings_read.push(name.clone());
                self.clues.reads_clock |= name == "clock";
                self.forget_sources();
                let tries = if name.contains(' ') || name == "input" { TRIES_OF_TEXT } else { 4 };
                again.extend((0..tries).map(|_| self.under(scenario, name)));
            }
        }
        again
    }

    /// Now and then chooses a setting that the code reads, or drops those that the scenario has.
    pub(super) fn vary_world(&mut self, scenario: &mut Scenario) {
        if !scenario.world.0.is_empty() && self.random.one_in(odds::USUAL_WORLD) {
            scenario.world = World::default();
        }
        if !self.settings_read.is_empty() && self.random.one_in(odds::NEW_SETTING) {
            let name = self.random.pick(&self.settings_read);
            *scenario = self.under(scenario, &name);
        }
        self.drop_avoided(&mut scenario.world);
    }

    /// The settings that the code has read, of those that a running program may change.
    pub fn defaults_read(&self) -> Vec<&'static str> {
        ["locale", "zone"].into_iter().filter(|name| self.settings_read.iter().any(|it| it == name)).collect()
    }

    /// The scenario with its call made twice, and with one of those settings changed in between.
    pub fn again_with_other_default(&mut self, scenario: &Scenario) -> Option<Scenario> {
        let names = self.defaults_read();
        let name = self.random.choice(names)?;
        let usual = Scenario { world: World::default(), ..scenario.bare() };
        let mut twice = Scenario { follow_ups: scenario.follow_ups.clone(), ..self.under(&usual, name) };
        twice.world.set(Setting::Late);
        let (op, mut args) = (scenario.member?, Vec::from_iter(scenario.args.iter().map(Node::detached)));
        match twice.args.first_mut().filter(|it| self.catalog.op(op).callable.has_receiver() && it.takes_steps()) {
            Some(receiver) => receiver.steps.push(Call { op, args: args.split_off(1) }),
            None => twice.set_up.push(Node::new(self.catalog.class_type(), Call { op, args }).required()),
        }
        Some(twice)
    }

    /// Stops choosing the settings of that world.
    pub fn avoid(&mut self, world: &World) {
        self.avoided.extend(world.0.iter().map(|setting| setting.encoded().0));
    }

    pub fn drop_avoided(&self, world: &mut World) {
        world.0.retain(|setting| self.avoided.is_empty() || !self.avoided.contains(&setting.encoded().0));
    }

    pub fn under(&mut self, scenario: &Scenario, name: &str) -> Scenario {
        let setting = match name.split_once(' ').unwrap_or((name, "")) {
            ("locale", _) => Setting::Locale(self.random.word(LOCALES)),
            ("zone", _) => Setting::Zone(self.random.word(ZONES)),
            ("charset", _) => Setting::Charset("ISO-8859-1"),
            ("input", _) => Setting::Input(self.setting_value() + self.random.pick(&["", "\n", "\n2\n"])),
            ("property", key) => Setting::Property(key.into(), self.setting_value()),
            ("variable", name) => Setting::Variable(name.into(), self.setting_value()),
            // Only `diff` can name a clock beside a witness.
            _ if !self.compares => return scenario.bare(),
            _ if scenario.args.is_empty() || self.random.bool() => Setting::Clock(self.random.word(MOMENTS)),
            _ => Setting::Pause(self.span_millis()),
        };
        let mut varied = scenario.bare();
        varied.world.set(setting);
        varied
    }

    fn setting_value(&mut self) -> String {
        let known = self.random.choice(&self.clues.texts).cloned().unwrap_or_default();
        match self.random.u8(..8) {
            0..3 => self.random.word(VALUES).into(),
            3 => known,
            4 => known.to_uppercase(),
            5 => format!(" {known} "),
            _ => String::from_utf16_lossy(&self.literals.fresh_text()),
        }
    }

    /// A time somewhat off one that a constant of the code may stand for, so that a slow replay gives the same.
    pub(super) fn span_millis(&mut self) -> u64 {
        let constant = self
            .literals
            .known_integer()
            .filter(|it| (1..1 << 32).contains(it) && !self.random.one_in(odds::SINGLE_UNIT));
        let (unit, _) = self.random.pick(&UNITS);
        let span = constant.map_or(1, i64::unsigned_abs) * unit;
        let margins: &[u64] = if span < 60 * SECOND { &[5, 15, 20] } else { &[5, 9, 9, 11, 11, 15, 20] };
        match span * self.random.pick(margins) / 10 {
            span if span <= 4_000 * UNITS[0].0 => span.max(20),
            _ => 2 * UNITS[1].0,
        }
    }
}
