//! `mantic docs`: the oracles that comments state.

use crate::javadoc::{Translated, doubts, member_entry, tag_entry, verified};
use crate::scope::package_of;
use crate::{Error, Request, Session, packages};
use docs::{Library, Scorer};
use explore::{Progress, Scope};
use java::Sources;
use jvm::Installation;
use model::{Entries, Member, Report, Versions};
use project::Version;
use std::collections::HashSet;
use std::thread;

/// Enough for full batches of the transformer, and few enough for the progress bar to move.
const MEMBERS_AT_ONCE: usize = 48;

/// Neighbours repeat each other's tags, so they go to one thread, whose scorer keeps what it has encoded.
const MEMBERS_A_STRETCH: usize = 3 * MEMBERS_AT_ONCE;

/// Each has its own cache of types and of encodings.
const MOST_THREADS: usize = 4;

pub struct DocsOptions {
    pub since: Option<Version>,
    pub confidence: f32,
    pub verify: bool,
    pub untranslated: bool,
    /// The oracles are to go through the gate afterwards.
    pub accept: bool,
}

/// Also gives the session, if the code had to be built. The model is opened only once the names have been checked.
pub fn docs<'r>(
    request: &'r Request,
    target: Version,
    DocsOptions { since, confidence, verify, untranslated, accept }: DocsOptions,
    open_model: impl FnOnce() -> Result<scorers::Model, Error>,
) -> Result<(Report, Option<Session<'r>>), Error> {
    let (sources, own_files) = read(request, &target)?;
    let mut members = in_scope(request, &sources, &own_files)?;
    let model = open_model()?;

    let versions = Versions::Single { target: target.to_string(), since: since.as_ref().map(Version::to_string) };
    let session = (verify || accept || since.is_some()).then(|| Session::open(request, vec![target])).transpose()?;
    if let Some((session, since)) = session.as_ref().zip(since.as_ref()) {
        let reached: Vec<Member> = session.reached_since(since)?.iter().map(|it| it.entry(&session.api)).collect();
        members.retain(|member| reached.iter().any(|other| other.is_same(&member_entry(member))));
    }
    // An oracle that is to be run must not come from the code, or that would vouch for itself.
    let reads_code = !verify && !accept;
    let translated = translated(&sources, &members, (&model, reads_code), confidence, &*request.progress)?;
    let mut members: Vec<Member> = match session.as_ref().filter(|_| verify) {
        Some(session) => verified(session, &translated)?,
        None => translated.iter().map(Translated::entry).collect(),
    };
    if verify && let Some(warning) = doubts(&translated, &members) {
        request.warn(warning);
    }
    for (member, translated) in members.iter_mut().zip(&translated).filter(|_| untranslated) {
        member.untranslated = translated.untranslated().map(|tag| tag_entry(tag, 0.0)).collect();
    }
    let entries = Entries { members, classes: Vec::new() };
    Ok((Report::new("docs", versions, request.seed, entries, request.warnings()), session))
}

/// Also gives the paths of the target's own files.
fn read(request: &Request, target: &Version) -> Result<(Sources, HashSet<String>), Error> {
    let reading = request.toolchain.read(target, &request.classpath)?;
    reading.warnings.into_iter().for_each(|warning| request.warn(warning));
    let own_files = reading.files.iter().filter(|file| file.is_own).map(|file| file.path.clone()).collect();
    let (patterns, jdk_api) = (&request.package_private, Installation::prepare(&request.toolchain)?.jdk_api());
    let files = reading.files.into_iter().map(|file| (file.path, file.text)).collect();
    let sources = Sources::read_opened(files, &reading.dependencies, &jdk_api, |it| packages::is_named(patterns, it))?;
    let packages = sources.classes.own_classes().iter().map(|class| package_of(&class.name).to_owned());
    packages::check_patterns(patterns, &packages.collect())?;
    Ok((sources, own_files))
}

fn translated<'t, 's>(
    sources: &'s Sources,
    members: &'t [docs::Member<'s>],
    (model, reads_code): (&scorers::Model, bool),
    confidence: f32,
    progress: &dyn Progress,
) -> Result<Vec<Translated<'t, 's>>, Error> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let threads = if model.is_local() { cores.min(MOST_THREADS) } else { 1 };
    progress.planned(members.len());
    // Fixed shares keep the batches, and so the last digits, the same in every run.
    let stretches = Vec::from_iter(members.chunks(MEMBERS_A_STRETCH).enumerate());
    let of_share = |share: usize, scorer: &dyn Scorer| {
        let (library, mut all) = (Library::new(sources), Vec::new());
        for &(number, stretch) in stretches.iter().skip(share).step_by(threads) {
            for part in stretch.chunks(MEMBERS_AT_ONCE) {
                progress.started(&part[0].class.source_name);
                let oracles = library.oracles(part, scorer, confidence).map_err(Error::Unable)?;
                let own = part.iter().zip(oracles).map(|(member, oracles)| Translated { sources, member, oracles });
                all.extend(own.map(|translated| (number, translated)));
                part.iter().for_each(|_| progress.finished());
            }
        }
        Ok::<_, Error>(all)
    };
    let work = |share| model.with_scorer(reads_code, |scorer| of_share(share, scorer));
    let mut all = thread::scope(|scope| {
        let others = Vec::from_iter((1..threads.min(stretches.len())).map(|share| scope.spawn(move || work(share))));
        let mut all = work(0)?;
        for other in others {
            all.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        Ok::<_, Error>(all)
    })?;
    all.sort_by_key(|(number, _)| *number);
    Ok(all.into_iter().map(|(_, translated)| translated).collect())
}

fn in_scope<'s>(
    request: &Request,
    sources: &'s Sources,
    own_files: &HashSet<String>,
) -> Result<Vec<docs::Member<'s>>, Error> {
    let (filter, path) = (&request.filter, &sources.classes);
    let is_own = |name: &str| sources.file_of(name).is_some_and(|file| own_files.contains(file));
    let own = || path.own_classes().iter().filter(|class| is_own(&class.name));
    let classes: Vec<_> =
        own().filter(|it| path.is_accessible(&it.name) && filter.has_class(&it.source_name)).collect();
    let names: Vec<_> = own().map(|class| (class.source_name.to_string(), path.is_accessible(&class.name))).collect();
    let methods = || classes.iter().flat_map(|class| &class.methods).filter(|method| method.access.is_public());
    filter.check_names(&names, || methods().map(|method| method.name.to_string()).collect())?;
    let members = classes.iter().flat_map(|class| docs::members(sources, class));
    let is_wanted = |class: &str, method: &java::Method| {
        let params = Vec::from_iter(method.erased_params.iter().map(|it| it.spelled(&|name| name.to_owned())));
        filter.has_member(class, &method.name) && filter.has_overload(class, &method.name, &params)
    };
    Ok(members.filter(|it| is_wanted(&it.class.source_name, &it.method)).collect())
}
