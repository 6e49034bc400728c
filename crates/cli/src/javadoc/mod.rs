//! `mantic docs`, from the arguments to the exit status.

mod promises;
mod scorer;
mod suspicions;
mod verify;

use crate::accept::{self, AcceptArgs};
use crate::accepted::Accepted;
use crate::args::{REPORT, TargetArgs};
use crate::code::{self, Code};
use crate::failure::Failure;
use crate::invocation::{Invocation, SPLIT_BY_CLASS};
use crate::packages;
use crate::scope::{Filter, matches};
use clap::Args;
use docs::{Evidence, Library, Scorer, TagName};
use explore::{Progress, Scope};
use java::Sources;
use jvm::Installation;
use model::{Kind, Member, Oracle, Report, Source, Status, Verdict, Versions};
use project::{Reading, Version};
pub use promises::add_promises;
pub use scorer::BUILT_IN;
use scorer::{Model, ModelArgs};
use spec::Expr;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub const EXAMPLES: &str = "\
Examples:
  mantic docs --class Account    one class of the work tree
  mantic docs --since main       what a branch touched
  mantic docs org.apache.commons:commons-lang3:3.14.0 --class Fraction --verify
  mantic docs --verify --fail-on broken    exit with 1 if a comment is wrong

";

/// Enough for full batches of the transformer, and few enough for the progress bar to move.
const MEMBERS_AT_ONCE: usize = 48;

#[derive(Args)]
#[command(mut_arg("formulas", |arg| arg.hide(true)))]
pub struct DocsArgs {
    #[command(flatten)]
    target: TargetArgs,

    /// Leave out translations that are less sure than this, from 0 to 1
    #[arg(long, value_name = "P", default_value_t = docs::DEFAULT_CONFIDENCE, value_parser = parse_confidence, help_heading = REPORT)]
    confidence: f32,

    /// Run the oracles on generated calls, and show where the code disagrees with its comments
    #[arg(long, help_heading = REPORT)]
    verify: bool,

    /// Also list the tags that gave no oracle
    #[arg(long, help_heading = REPORT)]
    untranslated: bool,

    #[command(flatten)]
    accept: AcceptArgs,

    #[command(flatten)]
    model: ModelArgs,
}

/// A member in scope with its oracles.
struct Translated<'t, 's> {
    sources: &'s Sources,
    member: &'t docs::Member<'s>,
    oracles: Vec<docs::Oracle<'t>>,
}

pub fn run(
    DocsArgs { target: args, confidence, verify, untranslated, accept, model }: DocsArgs,
) -> Result<ExitCode, Failure> {
    if args.common.settings.fail_on.contains(&Verdict::Broken) && !verify {
        return Err(Failure::Usage("no oracle can be broken unless it is run.\nAdd --verify.".into()));
    }
    let invocation = Invocation::unsplit(args.common, SPLIT_BY_CLASS)?;
    let fails_on_finding = invocation.settings.fail_on.contains(&Verdict::Broken);
    let accepted = accept.accept.then(|| Accepted::read(&invocation)).transpose()?;
    let target = Version::single(&invocation.dir, args.target.as_deref())?;
    let since = invocation.since(args.since.as_deref())?;
    let (sources, own_files, mut warnings) = read(&invocation, &target)?;
    let mut members = in_scope(&invocation, &sources, &own_files)?;
    let model = Model::open(model, &invocation, &mut warnings)?;

    let must_build = verify || accepted.is_some() || since.is_some();
    let (code, workers) = must_build.then(|| Code::of_single(&invocation, &target)).transpose()?.unzip();
    if let Some((code, since)) = code.as_ref().zip(since.as_ref()) {
        let reached: Vec<Member> = code.reached_since(since)?.iter().map(|it| it.entry(&code.api)).collect();
        members.retain(|member| reached.iter().any(|other| other.is_same(&member_entry(member))));
    }
    // An oracle that is to be run must not come from the code, or that would vouch for itself.
    let reads_code = !verify && accepted.is_none();
    let translated = model
        .with_scorer(reads_code, |scorer| translated(&sources, &members, scorer, confidence, &invocation.progress))?;
    let mut members: Vec<Member> = match code.as_ref().zip(workers.filter(|_| verify)) {
        Some((code, workers)) => verify::verified(code, workers, &translated)?,
        None => translated.iter().map(Translated::entry).collect(),
    };
    for (member, translated) in members.iter_mut().zip(&translated).filter(|_| untranslated) {
        member.untranslated = translated.untranslated().map(|tag| tag_entry(tag, 0.0)).collect();
    }
    let mut report = Report {
        format: model::FORMAT,
        command: "docs".into(),
        versions: Versions::Single { target: target.to_string(), since: since.map(|since| since.to_string()) },
        seed: invocation.settings.seed.unwrap_or(code::DEFAULT_SEED),
        shard: None,
        members,
        classes: Vec::new(),
        edits: None,
        mutation: None,
        warnings,
    };
    report.sort();
    let status = match &code {
        Some(code) => accept::conclude(&invocation, code, &report, accepted)?,
        None => invocation.conclude(&report)?,
    };
    Ok(if fails_on_finding && report.count_oracles(Status::Broken) > 0 { ExitCode::from(1) } else { status })
}

fn translated<'t, 's>(
    sources: &'s Sources,
    members: &'t [docs::Member<'s>],
    scorer: &dyn Scorer,
    confidence: f32,
    progress: &dyn Progress,
) -> Result<Vec<Translated<'t, 's>>, Failure> {
    let (library, mut all) = (Library::new(sources), Vec::new());
    progress.planned(members.len());
    for part in members.chunks(MEMBERS_AT_ONCE) {
        progress.started(&part[0].class.source_name);
        let oracles = library.oracles(part, scorer, confidence).map_err(Failure::Unable)?;
        all.extend(part.iter().zip(oracles).map(|(member, oracles)| Translated { sources, member, oracles }));
        part.iter().for_each(|_| progress.finished());
    }
    Ok(all)
}

pub fn sources(reading: Reading, jdk_api: &Path) -> Result<Sources, Failure> {
    let files = reading.files.into_iter().map(|file| (file.path, file.text)).collect();
    Ok(Sources::read(files, &reading.dependencies, jdk_api)?)
}

/// With the paths of the target's own files, and the warnings.
fn read(invocation: &Invocation, target: &Version) -> Result<(Sources, HashSet<String>, Vec<String>), Failure> {
    let toolchain = code::toolchain(invocation)?;
    let mut reading =
        toolchain.read(target, &Vec::from_iter(invocation.settings.classpath.iter().map(PathBuf::from)))?;
    let warnings = std::mem::take(&mut reading.warnings);
    warnings.iter().for_each(|warning| invocation.progress.warn(warning));
    let own_files = reading.files.iter().filter(|file| file.is_own).map(|file| file.path.clone()).collect();
    let (patterns, jdk_api) = (&invocation.settings.package_private, Installation::prepare(&toolchain)?.jdk_api());
    let files = reading.files.into_iter().map(|file| (file.path, file.text)).collect();
    let is_open = |package: &str| patterns.iter().any(|pattern| matches(pattern, package));
    let sources = Sources::read_opened(files, &reading.dependencies, &jdk_api, is_open)?;
    let packages = sources.classes.own_classes().iter().map(|class| packages::of(&class.name).to_owned());
    packages::check_patterns(patterns, &packages.collect())?;
    Ok((sources, own_files, warnings))
}

fn in_scope<'s>(
    invocation: &Invocation,
    sources: &'s Sources,
    own_files: &HashSet<String>,
) -> Result<Vec<docs::Member<'s>>, Failure> {
    let (filter, path) = (Filter(&invocation.settings), &sources.classes);
    let is_own = |name: &str| sources.file_of(name).is_some_and(|file| own_files.contains(file));
    let own = || path.own_classes().iter().filter(|class| is_own(&class.name));
    let classes: Vec<_> =
        own().filter(|it| path.is_accessible(&it.name) && filter.has_class(&it.source_name)).collect();
    let names: Vec<_> = own().map(|class| (class.source_name.to_string(), path.is_accessible(&class.name))).collect();
    let methods = || classes.iter().flat_map(|class| &class.methods).filter(|method| method.access.is_public());
    filter.check_names(&names, || methods().map(|method| method.name.to_string()).collect())?;
    let members = classes.iter().flat_map(|class| docs::members(sources, class));
    Ok(members.filter(|it| filter.has_member(&it.class.source_name, &it.method.name)).collect())
}

impl Translated<'_, '_> {
    fn entry(&self) -> Member {
        let oracles = self.oracles.iter().map(|oracle| entry(oracle, &oracle.expr, oracle.confidence()));
        Member { oracles: oracles.collect(), ..member_entry(self.member) }
    }

    /// The block tags that gave no oracle.
    fn untranslated(&self) -> impl Iterator<Item = &docs::Tag> {
        let tags = self.member.tags.iter().filter(|tag| tag.name != TagName::Text);
        tags.filter(|tag| !self.oracles.iter().any(|oracle| oracle.is_of(tag)))
    }

    /// Whether a tag names this class of exceptions, or one above it.
    fn documents(&self, thrown: &str) -> bool {
        let mut named = self.member.tags.iter().filter_map(|tag| tag.exception.as_ref());
        named.any(|class| self.sources.classes.is_subclass(thrown, class))
    }
}

fn member_entry(member: &docs::Member) -> Member {
    Member {
        class: member.class.source_name.to_string(),
        name: member.method.name.to_string(),
        params: member.param_types(),
        param_names: member.param_names(),
        returns: member.result_type(),
        ..Member::new(Verdict::Read)
    }
}

/// `claim` is the oracle's own formula, or one that stands for it.
fn entry(oracle: &docs::Oracle, claim: &Expr, confidence: f32) -> Oracle {
    let (source, tag) = match oracle.evidence {
        Evidence::Javadoc { tag, .. } => (Source::Javadoc, Some(tag_entry(tag, confidence))),
        Evidence::Annotation => (Source::Annotation, None),
        Evidence::Guard { .. } => (Source::Guard, None),
    };
    let kind = match oracle.kind {
        docs::Kind::Pre => Kind::Pre,
        docs::Kind::Post => Kind::Post,
        docs::Kind::Throws => Kind::Throws,
    };
    let exception = oracle.exception.as_ref().map(|class| class.replace('$', "."));
    Oracle { tag, ..Oracle::new(kind, claim.clone(), exception, source) }
}

fn tag_entry(tag: &docs::Tag, confidence: f32) -> model::Tag {
    let name = match tag.name {
        TagName::Param => "param",
        TagName::Return => "return",
        TagName::Throws => "throws",
        TagName::Text => "text",
    };
    let docs::Tag { subject, nth, text, file, line, .. } = tag.clone();
    let confidence = (f64::from(confidence) * 100.0).round() / 100.0;
    model::Tag { name: name.into(), subject, nth, text, file, line, confidence }
}

fn parse_confidence(text: &str) -> Result<f32, String> {
    let confidence = text.trim().parse().ok().filter(|confidence| (0.0..=1.0).contains(confidence));
    confidence.ok_or_else(|| "write a number from 0 to 1, such as 0.8".into())
}
