//! `mantic diff`, from the arguments to the exit status.

use crate::accepted::Accepted;
use crate::args::{DiffArgs, Settings};
use crate::code::Code;
use crate::failure::Failure;
use crate::hints::Hints;
use crate::invocation::Invocation;
use crate::scope::Filter;
use crate::{accept, packages, unseen};
use explore::{Explored, Member, Options, Workers};
use project::{Vantage, Version};
use report::Versions;
use std::process::ExitCode;

pub fn run(args: DiffArgs) -> Result<ExitCode, Failure> {
    let invocation = Invocation::new(args.common)?;
    let (mut accepted, accepts) = (Accepted::read(&invocation)?, args.accept.accept);
    let versions: [Version; 2] = Version::pair(&invocation.dir, args.old.as_deref(), args.new.as_deref())?.into();
    let user = args.used_by.as_deref().map(|name| Version::single(&invocation.dir, Some(name))).transpose()?;
    let (mut code, workers) = Code::of_pair(&invocation, &versions)?;
    let terms = &Hints::read(&invocation, &code)?.terms;
    let mut compare = |code: &mut Code, workers: Workers, vantage: Option<&Vantage>| -> Result<Explored, Failure> {
        let members = chosen_members(code, &invocation.settings, user.as_ref(), vantage)?;
        let mut explored = code.with_options(|options| {
            explore::diff(&code.api, code.class_paths(), &members, workers, &Options { terms, ..options })
        })?;
        crate::javadoc::add_promises(code, &mut explored.members)?;
        accept::acknowledge(code, &members, &mut explored.members, &mut accepted, accepts)?;
        Ok(explored)
    };
    let vantages = Vantage::all(&code.builds);
    let mut explored = if vantages.is_empty() {
        compare(&mut code, workers, None)?
    } else {
        // Each vantage starts JVMs of its own.
        drop(workers);
        Explored::default()
    };
    for vantage in &vantages {
        let (mut part, workers) = Code::seen_from(&invocation, &versions, vantage)?;
        part.warnings = code.warnings;
        let Explored { members, classes } = compare(&mut part, workers, Some(vantage))?;
        explored.members.extend(members);
        explored.classes.extend(classes);
        code.warnings = part.warnings;
    }
    packages::mark_internal(&mut explored.members, &code.builds[1], &code.api.new);
    let [old, new] = versions.map(|version| version.to_string());
    let report = code.report("diff", Versions::Pair { old, new, used_by: args.used_by }, explored);
    accept::conclude(&invocation, &code, &report, accepts.then_some(accepted))
}

/// It warns of what they leave out.
fn chosen_members(
    code: &mut Code,
    settings: &Settings,
    user: Option<&Version>,
    vantage: Option<&Vantage>,
) -> Result<Vec<Member>, Failure> {
    let mut members = explore::members(&code.api, &Filter(settings));
    let names_nothing = settings.class.is_empty() && settings.method.is_empty();
    if let Some(user) = user {
        keep_used(code, user, &mut members)?;
    } else if names_nothing && settings.exclude.is_empty() {
        unseen::warn(code, &members);
    }
    members.retain(|member| vantage.is_none_or(|it| it.has_class(&code.builds, member.binary_class())));
    if names_nothing && !settings.all {
        remove_far_readers(code, &mut members);
    }
    Ok(members)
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
