//! `mantic diff`, from the arguments to the exit status.

use crate::accepted::Accepted;
use crate::args::DiffArgs;
use crate::code::Code;
use crate::failure::Failure;
use crate::hints::Hints;
use crate::invocation::Invocation;
use crate::scope::Filter;
use crate::{accept, packages};
use explore::{Member, Options};
use project::Version;
use report::Versions;
use std::process::ExitCode;

const MOST_METHODS_NAMED: usize = 5;

pub fn run(args: DiffArgs) -> Result<ExitCode, Failure> {
    let invocation = Invocation::new(args.common)?;
    let settings = &invocation.settings;
    let (mut accepted, accepts) = (Accepted::read(&invocation)?, args.accept.accept);
    let versions: [Version; 2] = Version::pair(&invocation.dir, args.old.as_deref(), args.new.as_deref())?.into();
    let user = args.used_by.as_deref().map(|name| Version::single(&invocation.dir, Some(name))).transpose()?;
    let (mut code, workers) = Code::of_pair(&invocation, &versions)?;
    let mut members = explore::members(&code.api, &Filter(settings));
    let is_whole = settings.class.is_empty() && settings.method.is_empty() && settings.exclude.is_empty();
    if let Some(user) = &user {
        keep_used(&mut code, user, &mut members)?;
    } else if let Some(warning) =
        is_whole.then(|| out_of_reach_warning(&explore::out_of_reach(&code.api, &members))).flatten()
    {
        code.warn(warning);
    }
    if settings.class.is_empty() && settings.method.is_empty() && !settings.all {
        remove_far_readers(&mut code, &mut members);
    }
    let terms = &Hints::read(&invocation, &code)?.terms;
    let mut explored = code.with_options(|options| {
        explore::diff(&code.api, code.class_paths(), &members, workers, &Options { terms, ..options })
    })?;
    crate::javadoc::add_promises(&code, &mut explored.members)?;
    accept::acknowledge(&code, &members, &mut explored.members, &mut accepted, accepts)?;
    packages::mark_internal(&mut explored.members, &code.builds[1], &code.api.new);
    let [old, new] = versions.map(|version| version.to_string());
    let report = code.report("diff", Versions::Pair { old, new, used_by: args.used_by }, explored);
    accept::conclude(&invocation, &code, &report, accepts.then_some(accepted))
}

/// The wrong project would read as "nothing changed for you".
fn keep_used(code: &mut Code, user: &Version, members: &mut Vec<Member>) -> Result<(), Failure> {
    let uses = code.uses_of(user)?;
    if !uses.has_any_of(&code.api.old) {
        code.warn(format!(
            "the project in `{user}` calls nothing of the old version; what its dependencies call is not seen"
        ));
    }
    members.retain(|member| member.is_used_by(&code.api, &uses));
    Ok(())
}

fn remove_far_readers(code: &mut Code, members: &mut Vec<Member>) {
    let count = explore::remove_far_readers(members);
    if count > 0 {
        code.warn(format!(
            "{} far from any change could only show the state that others leave, and were not run; --class runs those of a class",
            text::counted(count, "member")
        ));
    }
}

fn out_of_reach_warning(methods: &[String]) -> Option<String> {
    let (named, others) = methods.split_at(methods.len().min(MOST_METHODS_NAMED));
    let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
    (!named.is_empty())
        .then(|| format!("no public member leads to the changes in {}{more}, so they were not run", named.join(", ")))
}
