//! The arguments that several commands share.

use crate::failure::Failure;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use commands::Request;
use explore::Shard;
use model::Verdict;
use project::Version;
use serde::de::{self, IgnoredAny, IntoDeserializer, Visitor, value::SeqAccessDeserializer};
use serde::{Deserialize, Deserializer};
use std::fmt;
use std::marker::PhantomData;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

pub const DEFAULT_SEED: u64 = 1;

pub const SCOPE: &str = "What to explore";
const EFFORT: &str = "How hard to search";
const JAVA: &str = "How to run Java";
pub const REPORT: &str = "What to report";

/// The arguments of a command about one version.
#[derive(Args)]
#[command(mut_args(hidden_without_pair))]
pub struct TargetArgs {
    #[command(flatten)]
    pub versions: VersionArgs,

    #[command(flatten)]
    pub common: CommonArgs,
}

#[derive(Args)]
pub struct VersionArgs {
    /// A git revision, a Maven release (group:artifact:version), a jar or a folder [default: the work tree]
    pub target: Option<String>,

    /// Only the members that are new since this version, or that a change reaches
    #[arg(long, value_name = "OLD", help_heading = SCOPE)]
    pub since: Option<String>,
}

impl VersionArgs {
    /// The target, and the version that --since names.
    pub fn read(&self, request: &Request) -> Result<(Version, Option<Version>), commands::Error> {
        let target = request.version(self.target.as_deref())?;
        Ok((target, self.since.as_deref().map(|name| request.version(Some(name))).transpose()?))
    }
}

#[derive(Args)]
pub struct AcceptArgs {
    /// Add the oracles that hold in further runs to the accepted ones, for `mantic check`
    #[arg(long, conflicts_with = "shard", help_heading = REPORT)]
    pub accept: bool,
}

#[derive(Args)]
pub struct CommonArgs {
    #[command(flatten)]
    pub start: Start,

    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Args)]
pub struct Start {
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR", default_value = ".", hide_default_value = true)]
    pub dir: PathBuf,
}

impl Start {
    /// Absolute, and without links.
    pub fn folder(&self) -> Result<PathBuf, Failure> {
        let folder = self.dir.canonicalize().ok().filter(|dir| dir.is_dir());
        folder.ok_or_else(|| Failure::Usage(format!("there is no folder {}.\nCheck -C.", self.dir.display())))
    }
}

/// What both the command line and `mantic.toml` can say.
#[derive(Args, Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    /// Only this class: a simple name, a qualified name or a glob
    #[arg(long, value_name = "CLASS", help_heading = SCOPE)]
    #[serde(deserialize_with = "one_or_many")]
    pub class: Vec<String>,

    /// Only members of this name or glob, even if no change reaches them; one overload is 'pad(String, int)', and a constructor <init>
    #[arg(long, value_name = "NAME", help_heading = SCOPE)]
    #[serde(deserialize_with = "one_or_many")]
    pub method: Vec<String>,

    /// Leave out the classes, or the members as Class.member, that match
    #[arg(long, value_name = "GLOB", help_heading = SCOPE)]
    #[serde(deserialize_with = "one_or_many")]
    pub exclude: Vec<String>,

    /// Explore every member, even where the bytecode is equal
    #[arg(long, help_heading = SCOPE)]
    pub all: bool,

    /// Also the classes and methods that only code in this package can use: a name or a glob
    #[arg(long, value_name = "PACKAGE", help_heading = SCOPE)]
    #[serde(deserialize_with = "one_or_many")]
    pub package_private: Vec<String>,

    /// Build objects with this public static method, or with all those of this class
    #[arg(long, value_name = "CLASS[.METHOD]", help_heading = SCOPE)]
    #[serde(deserialize_with = "one_or_many")]
    pub factory: Vec<String>,

    /// Also take inputs and objects from the project's own JUnit tests
    #[arg(long, help_heading = SCOPE)]
    pub with_tests: bool,

    /// The folder of accepted oracles [default: the nearest called oracles]
    #[arg(long, value_name = "DIR", help_heading = SCOPE)]
    pub oracles: Option<PathBuf>,

    /// The same seed gives the same answer [default: 1]
    #[arg(long, value_name = "N", help_heading = EFFORT)]
    pub seed: Option<u64>,

    /// Calls for each member [default: 2000 to 240000, more near a change]
    #[arg(long, value_name = "N", help_heading = EFFORT)]
    pub calls: Option<NonZeroU64>,

    /// Stop searching after this long, such as 90s, 5m or 1h
    #[arg(long, value_name = "TIME", value_parser = parse_time, help_heading = EFFORT)]
    #[serde(deserialize_with = "time_limit")]
    pub time: Option<Duration>,

    /// Explore every member again, even if an earlier diff has a result for the same code
    #[arg(long, help_heading = EFFORT)]
    pub fresh: bool,

    /// JVMs that search at once [default: the cores, at most 4]
    #[arg(long, value_name = "N", help_heading = EFFORT)]
    pub jobs: Option<NonZeroUsize>,

    /// Do only the Ith of N parts of the work, and write JSON for `mantic merge`
    #[arg(long, value_name = "I/N", help_heading = EFFORT)]
    #[serde(skip)]
    pub shard: Option<Shard>,

    /// More jars and class folders for both versions, separated as for java
    #[arg(long, value_name = "PATH", help_heading = JAVA)]
    #[serde(deserialize_with = "one_or_many")]
    pub classpath: Vec<String>,

    /// The JDK, 17 or later [default: JAVA_HOME, or the one on the PATH]
    #[arg(long, value_name = "DIR", help_heading = JAVA)]
    pub jdk: Option<PathBuf>,

    /// An option for the JVMs that run the code
    #[arg(long, value_name = "ARG", allow_hyphen_values = true, help_heading = JAVA)]
    #[serde(deserialize_with = "one_or_many")]
    pub jvm_arg: Vec<String>,

    /// Let the code read this folder or file; what it holds may then show in reports and exported tests
    #[arg(long, value_name = "PATH", help_heading = JAVA)]
    #[serde(deserialize_with = "one_or_many")]
    pub allow_read: Vec<PathBuf>,

    /// Let Maven and Gradle download nothing
    #[arg(long, help_heading = JAVA)]
    pub offline: bool,

    /// Activate this Maven profile, or with ! before it, deactivate it
    #[arg(long, value_name = "ID", value_delimiter = ',', help_heading = JAVA)]
    #[serde(deserialize_with = "one_or_many")]
    pub maven_profile: Vec<String>,

    /// Maven's settings, with your mirrors [default: those in .mvn/maven.config, or your own]
    #[arg(long, value_name = "FILE", help_heading = JAVA)]
    pub maven_settings: Option<PathBuf>,

    /// A property for the build: Maven's -D, or Gradle's -P
    #[arg(long, value_name = "NAME=VALUE", help_heading = JAVA)]
    #[serde(deserialize_with = "one_or_many")]
    pub build_property: Vec<String>,

    /// The format of the report [default: text]
    #[arg(long, help_heading = REPORT)]
    pub format: Option<Format>,

    /// Write the report to FILE instead of standard output
    #[arg(long, value_name = "FILE", help_heading = REPORT)]
    pub output: Option<PathBuf>,

    /// The most formulas for a member [default: 5]
    #[arg(long, value_name = "N", help_heading = REPORT)]
    pub formulas: Option<usize>,

    /// Also show the formulas that hold in both versions
    #[arg(long, help_heading = REPORT)]
    pub preserved: bool,

    /// Exit with 1 if any member has one of these verdicts
    #[arg(long, value_name = "VERDICT,...", value_delimiter = ',', value_parser = verdict_parser(), help_heading = REPORT)]
    #[serde(deserialize_with = "one_or_many")]
    pub fail_on: Vec<Verdict>,

    #[arg(skip)]
    pub hints: Vec<Hint>,

    /// `mantic flows` reads this table for itself.
    #[arg(skip)]
    pub flows: IgnoredAny,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hint {
    pub class: String,
    pub method: Option<String>,
    #[serde(default, deserialize_with = "one_or_many")]
    pub terms: Vec<String>,
    #[serde(default, deserialize_with = "one_or_many")]
    pub candidates: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Text,
    Json,
    Markdown,
    Html,
    Sarif,
}

fn hidden_without_pair(arg: clap::Arg) -> clap::Arg {
    if matches!(arg.get_id().as_str(), "all" | "preserved") { arg.hide(true) } else { arg }
}

pub fn hidden_without_report(arg: clap::Arg) -> clap::Arg {
    if matches!(arg.get_id().as_str(), "format" | "output" | "fail_on" | "shard") { arg.hide(true) } else { arg }
}

pub fn verdict_parser() -> impl TypedValueParser<Value = Verdict> {
    let named =
        |word: String| Verdict::ALL.into_iter().find(|verdict| verdict.word() == word).expect("clap checked it");
    PossibleValuesParser::new(Verdict::ALL.map(Verdict::word)).map(named)
}

pub fn parse_time(written: &str) -> Result<Duration, String> {
    let time = text::duration(written).filter(|time| !time.is_zero());
    time.ok_or_else(|| format!("`{written}` is not a time; write it as 90s, 5m or 1h30m"))
}

/// A list, or a string that stands for a list of one.
fn one_or_many<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    struct OneOrMany<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for OneOrMany<T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a string or a list of strings")
        }

        fn visit_str<E: de::Error>(self, one: &str) -> Result<Vec<T>, E> {
            T::deserialize(one.into_deserializer()).map(|one| vec![one])
        }

        fn visit_seq<A: de::SeqAccess<'de>>(self, many: A) -> Result<Vec<T>, A::Error> {
            Vec::deserialize(SeqAccessDeserializer::new(many))
        }
    }

    deserializer.deserialize_any(OneOrMany(PhantomData))
}

pub fn time_limit<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Duration>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a time such as \"90s\" or \"5m\"")]
    enum Written {
        Seconds(f64),
        Text(String),
    }

    let text = match Written::deserialize(deserializer)? {
        Written::Seconds(seconds) => seconds.to_string(),
        Written::Text(text) => text,
    };
    parse_time(&text).map(Some).map_err(de::Error::custom)
}
