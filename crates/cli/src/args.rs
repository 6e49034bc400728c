//! The command line. Flags are a public contract: add to them, but never change one.

use crate::config::{one_or_many, time_limit};
use crate::failure::Failure;
use crate::merge::{self, MergeArgs};
use crate::mutate::{self, MutateArgs};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use explore::Shard;
use model::Verdict;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

pub const SCOPE: &str = "What to explore";
const EFFORT: &str = "How hard to search";
const JAVA: &str = "How to run Java";
pub const REPORT: &str = "What to report";

const DIFF_EXAMPLES: &str = "\
Examples:
  mantic diff                    HEAD against the work tree
  mantic diff HEAD~1 HEAD        the last commit
  mantic diff main...feature     a branch, from where it left main
  mantic diff old.jar new.jar --fail-on changed
  mantic diff org.apache.commons:commons-lang3:{3.5,3.6} --class StringUtils
  mantic diff org.apache.commons:commons-lang3:{3.5,3.6} --used-by .

Options may also stand in mantic.toml, under their long names.

Exit status:
  0  it ran
  1  a verdict named in --fail-on was given
  2  wrong usage or bad input
  3  it could not do the job";

const INFER_EXAMPLES: &str = "\
Examples:
  mantic infer --class Account   one class of the work tree
  mantic infer --since main      what a branch touched
  mantic infer org.apache.commons:commons-lang3:3.6 --class Fraction";

/// Infers test oracles from evidence that you already have.
#[derive(Parser)]
#[command(name = "mantic", version, max_term_width = 110)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Say what behaves differently between two versions of Java code
    ///
    /// Runs the same generated calls on both versions, for each public member that a change can reach, and reports
    /// the assertions that were removed and added, with a small call that shows each difference.
    #[command(after_help = DIFF_EXAMPLES)]
    Diff(DiffArgs),

    /// Say what one version of Java code requires, gives and throws
    ///
    /// Runs generated calls on each public member, and reports preconditions, postconditions, conditions for
    /// exceptions and class invariants: the few that tell the code from the most of its mutants.
    #[command(after_help = INFER_EXAMPLES)]
    Infer(crate::inference::InferArgs),

    /// Say which mutants of Java code the oracles kill, and which survive
    ///
    /// Changes the bytecode with PIT's default operators, one small fault at a time, and tries the inferred and the
    /// accepted oracles on each. A survivor comes with a call that shows what no oracle says.
    #[command(after_help = mutate::EXAMPLES)]
    Mutate(MutateArgs),

    /// Turn Javadoc into oracles that compile
    ///
    /// Translates the tags and the descriptions of public members into preconditions, postconditions and conditions
    /// for exceptions, with a small transformer that can be wrong. Its base model (91 MB) is downloaded once. The
    /// sources need not build.
    #[command(after_help = crate::javadoc::EXAMPLES)]
    Docs(crate::javadoc::DocsArgs),

    /// Train the model of `mantic docs` on labelled Javadoc tags
    ///
    /// mantic ships with trained weights. Train only to add labels of your own, or to export the data sets.
    #[command(after_help = crate::train::EXAMPLES)]
    Train(crate::train::TrainArgs),

    /// Go through new oracles, and accept or reject each
    ///
    /// Offers those that hold in further runs, with other seeds and in fresh JVMs. Each answer goes at once to the
    /// class's file in the folder `oracles`, so no oracle is asked about twice.
    #[command(after_help = crate::review::EXAMPLES)]
    Review(crate::review::ReviewArgs),

    /// Test the accepted oracles on generated calls
    ///
    /// Searches for a call that breaks each oracle in the folder `oracles`, shrinks it, and prints it as Java. An oracle
    /// that can no longer be tested fails too, with the cause. It never changes their files.
    #[command(after_help = crate::check::EXAMPLES)]
    Check(crate::check::CheckArgs),

    /// Write accepted oracles, or the witnesses of a diff, as tests that need no mantic
    ///
    /// JUnit tests get a few short calls for each member, chosen to reach each oracle and to kill mutants. Each test has
    /// been compiled and run. What a target cannot express is named.
    #[command(after_help = crate::exporting::EXAMPLES)]
    Export(crate::exporting::ExportArgs),

    /// Copy the sources of your tests, with the accepted oracles around each call
    ///
    /// Every line of the copy keeps its number. A call that breaks an oracle fails its test as a possible bug, and a
    /// test that violates a precondition is reported as invalid.
    #[command(after_help = crate::wrapping::WRAP_EXAMPLES)]
    Wrap(crate::wrapping::WrapArgs),

    /// Write a Java agent that puts the accepted oracles around each call of your tests
    ///
    /// It does at run time what `mantic wrap` does in a copy, and needs no edit of the tests or of the build.
    #[command(after_help = crate::wrapping::AGENT_EXAMPLES)]
    Agent(crate::wrapping::AgentArgs),

    /// Join the reports of a run that was split with --shard
    ///
    /// Gives the report and the exit status of one run, and refuses shards that are missing or of another run. Given
    /// one whole JSON report, it writes that in another format.
    #[command(after_help = merge::EXAMPLES)]
    Merge(MergeArgs),

    /// Infer end-to-end tests from a service's logs, and run them with bots
    ///
    /// The logs supply the inputs and the expected actions, and one template says how to act on the service. Tests
    /// that pass often enough are written out as files, for CI.
    Flows(crate::flows::FlowsArgs),

    /// Check that mantic can run here, and that it can build this project
    Doctor(crate::doctor::DoctorArgs),

    /// Show the cache's folder, size and limit, or clear it
    ///
    /// MANTIC_CACHE names the folder. MANTIC_CACHE_LIMIT, such as 500M, is the size beyond which the builds that were
    /// used longest ago are removed.
    Cache(crate::cache::CacheArgs),

    /// Print the script with which a shell completes mantic's commands
    #[command(after_help = crate::manual::COMPLETIONS_EXAMPLES)]
    Completions { shell: clap_complete::Shell },

    /// Write a man page for each command
    Man {
        /// Such as ~/.local/share/man/man1
        dir: PathBuf,
    },
}

#[derive(Args)]
pub struct DiffArgs {
    /// A git revision, a range (A..B or A...B), a Maven release (group:artifact:version), a jar or a folder
    /// [default: HEAD]
    pub old: Option<String>,

    /// The version to compare it with [default: the work tree]
    pub new: Option<String>,

    /// Only the members that this project calls: a folder, a jar, a revision or a release
    #[arg(long, value_name = "PROJECT", help_heading = SCOPE)]
    pub used_by: Option<String>,

    #[command(flatten)]
    pub common: CommonArgs,

    #[command(flatten)]
    pub accept: crate::accept::AcceptArgs,
}

/// The arguments of a command about one version.
#[derive(Args)]
#[command(mut_args(hidden_without_pair))]
pub struct TargetArgs {
    /// A git revision, a Maven release (group:artifact:version), a jar or a folder [default: the work tree]
    pub target: Option<String>,

    /// Only the members that are new since this version, or that a change reaches
    #[arg(long, value_name = "OLD", help_heading = SCOPE)]
    pub since: Option<String>,

    #[command(flatten)]
    pub common: CommonArgs,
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

    /// Only members of this name or glob, even if no change reaches them; a constructor is <init>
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
    pub hints: Vec<crate::hints::Hint>,

    /// `mantic flows` reads this table for itself.
    #[arg(skip)]
    pub flows: IgnoredAny,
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

pub fn verdict_parser() -> impl TypedValueParser<Value = Verdict> {
    let named =
        |word: String| Verdict::ALL.into_iter().find(|verdict| verdict.word() == word).expect("clap checked it");
    PossibleValuesParser::new(Verdict::ALL.map(Verdict::word)).map(named)
}

pub fn parse_time(written: &str) -> Result<Duration, String> {
    let time = text::duration(written).filter(|time| !time.is_zero());
    time.ok_or_else(|| format!("`{written}` is not a time; write it as 90s, 5m or 1h30m"))
}
