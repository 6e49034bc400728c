//! `mantic diff`, from the arguments to the exit status.

use crate::accepted::Accepted;
use crate::args::{DiffArgs, Settings};
use crate::code::Code;
use crate::failure::Failure;
use crate::hints::Hints;
use crate::invocation::Invocation;
use crate::scope::Filter;
use crate::{accept, packages};
use explore::{Explored, Inventory, Member, Options, Workers};
use model::Versions;
use project::{Vantage, Version};
use std::collections::BTreeMap;
use std::process::ExitCode;

pub fn run(args: DiffArgs) -> Result<ExitCode, Failure> {
    let invocation = Invocation::new(args.common)?;
    let (mut accepted, accepts) = (Accepted::read(&invocation)?, args.accept.accept);
    let versions: [Version; 2] = Version::pair(&invocation.dir, args.old.as_deref(), args.new.as_deref())?.into();
    let user = args.used_by.as_deref().map(|name| Version::single(&invocation.dir, Some(name))).transpose()?;
    let (mut code, workers) = Code::of_pair(&invocation, &versions)?;
    let terms = &Hints::read(&invocation, &code)?.terms;
    let settings = &invocation.settings;
    let members = chosen_members(&mut code, settings, user.as_ref(), None)?;
    let is_whole = user.is_none() && names_nothing(settings);
    let edits = edits(&code, &members, settings, user.is_some());
    let hidden = if is_whole { explore::unreached_packages(&code.api, &members) } else { BTreeMap::new() };

    let mut explored = Explored::default();
    let mut compare = |code: &mut Code, workers: Workers, members: &[Member]| -> Result<Explored, Failure> {
        let mut explored = code.with_options(|options| {
            explore::diff(&code.api, code.class_paths(), members, workers, &Options { terms, ..options })
        })?;
        crate::javadoc::add_promises(code, &mut explored.members)?;
        accept::acknowledge(code, members, &mut explored.members, &mut accepted, accepts)?;
        Ok(explored)
    };
    let mut compare_all = |code: &mut Code, workers: Workers, chosen: &[Member], vantage: Option<&Vantage>| {
        let mut found = compare(code, workers, chosen)?;
        packages::place_witnesses(&mut found.members, |it| packages::is_named(&settings.package_private, it));
        explored.extend(found);
        // One package at a time, since a witness can be compiled in only one.
        for (package, edits) in &hidden {
            let is_inside = |class: &str| {
                packages::of(class) == package && vantage.is_none_or(|it| it.has_class(&code.builds, class))
            };
            if !code.api.new.own_classes().iter().any(|class| is_inside(&class.name)) {
                continue;
            }
            let (mut opened, workers) = code.with_package_open(&versions, package)?;
            let mut inside = explore::members(&opened.api, &Filter(settings));
            inside.retain(|it| is_inside(it.binary_class()) && it.leads_to(&opened.api, edits));
            inside.retain(|it| !members.iter().any(|known| known.is_same(it)));
            let mut found = compare(&mut opened, workers, &inside)?;
            packages::place_witnesses(&mut found.members, |_| true);
            opened.locate(&mut found.members);
            explored.members.extend(found.members);
        }
        Ok::<_, Failure>(())
    };
    let vantages = Vantage::all(&code.builds);
    if vantages.is_empty() {
        compare_all(&mut code, workers, &members, None)?;
    } else {
        // Each vantage starts JVMs of its own.
        drop(workers);
    }
    for vantage in &vantages {
        let (mut part, workers) = Code::seen_from(&invocation, &versions, vantage)?;
        part.warnings = code.warnings;
        let chosen = chosen_members(&mut part, settings, user.as_ref(), Some(vantage))?;
        compare_all(&mut part, workers, &chosen, Some(vantage))?;
        code.warnings = part.warnings;
    }
    packages::mark_internal(&mut explored.members, &code.builds[1], &code.api.new);
    let [old, new] = versions.map(|version| version.to_string());
    let mut report = code.report("diff", Versions::Pair { old, new, used_by: args.used_by }, explored);
    report.edits = Some(edits);
    if report.shard.is_none() {
        report.settle();
    }
    accept::conclude(&invocation, &code, &report, accepts.then_some(accepted))
}

fn names_nothing(settings: &Settings) -> bool {
    settings.class.is_empty() && settings.method.is_empty()
}

fn edits(code: &Code, members: &[Member], settings: &Settings, is_for_user: bool) -> Vec<model::Edit> {
    let inventory = Inventory {
        api: &code.api,
        scope: &Filter(settings),
        members,
        is_whole: !is_for_user && names_nothing(settings),
        is_for_user,
        unbuilt: code.builds.each_ref().map(|build| build.unbuilt.as_ref()),
        path_of: &|side, file| code.builds[side as usize].path_of(file),
    };
    inventory.edits()
}

/// It warns of what they leave out.
fn chosen_members(
    code: &mut Code,
    settings: &Settings,
    user: Option<&Version>,
    vantage: Option<&Vantage>,
) -> Result<Vec<Member>, Failure> {
    let mut members = explore::members(&code.api, &Filter(settings));
    if let Some(user) = user {
        keep_used(code, user, &mut members)?;
    }
    members.retain(|member| vantage.is_none_or(|it| it.has_class(&code.builds, member.binary_class())));
    if names_nothing(settings) && !settings.all {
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
