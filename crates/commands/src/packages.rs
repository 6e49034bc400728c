//! Whom a package is for: `--package-private` opens one up, and an internal one matters less to callers.

use crate::Error;
use crate::scope::{matches, package_of, suggestion};
use java::ClassPath;
use jvm::Launcher;
use project::Build;
use std::collections::BTreeSet;
use std::path::Path;

/// The names that say so where no module descriptor does.
const INTERNAL: [&str; 3] = ["impl", "internal", "shaded"];

/// The builds, in which what the packages that match can use is public. Each pattern must match in one of them.
pub fn opened(builds: &[Build], patterns: &[String], launcher: &Launcher, jdk_api: &Path) -> Result<Vec<Build>, Error> {
    if patterns.is_empty() {
        return Ok(builds.to_vec());
    }
    let (opened, packages) = open(builds, |package| is_named(patterns, package), launcher, jdk_api)?;
    check_patterns(patterns, &packages).map(|()| opened)
}

pub fn check_patterns(patterns: &[String], packages: &BTreeSet<String>) -> Result<(), Error> {
    match patterns.iter().find(|pattern| !packages.iter().any(|package| matches(pattern, package))) {
        Some(pattern) => {
            let remedy = suggestion(pattern, packages.iter().map(String::as_str), "Give a package's name or a glob.");
            Err(Error::Usage(format!("there is no package `{pattern}`.\n{remedy}")))
        }
        None => Ok(()),
    }
}

pub fn is_named(patterns: &[String], package: &str) -> bool {
    patterns.iter().any(|pattern| matches(pattern, package))
}

/// The builds with the wanted packages opened, and all the packages that they have.
pub fn open(
    builds: &[Build],
    is_wanted: impl Fn(&str) -> bool,
    launcher: &Launcher,
    jdk_api: &Path,
) -> Result<(Vec<Build>, BTreeSet<String>), Error> {
    let (mut opened, mut packages) = (builds.to_vec(), BTreeSet::new());
    for build in &mut opened {
        let version = ClassPath::open(&build.classes, &[], jdk_api)?;
        packages.extend(version.own_classes().iter().map(|class| package_of(&class.name).to_owned()));
        build.classes.insert(0, launcher.widen(&build.classes, &version, |class| is_wanted(package_of(class)))?);
    }
    Ok((opened, packages))
}

/// Says of each witness of a member in an opened package where it must be compiled.
pub fn place_witnesses(members: &mut [model::Member], is_opened: impl Fn(&str) -> bool) {
    for member in members {
        let package = Some(package_of(&member.class).to_owned()).filter(|it| !it.is_empty() && is_opened(it));
        member.witnesses_mut().for_each(|witness| witness.package = witness.package.take().or(package.clone()));
    }
}

pub fn mark_internal(members: &mut [model::Member], build: &Build, version: &ClassPath) {
    let mut unexported = version.unexported_packages();
    unexported.extend(build.unexported.iter().cloned());
    for member in members {
        let package = package_of(&member.class);
        member.is_internal = unexported.contains(package) || package.split('.').any(|name| INTERNAL.contains(&name));
    }
}
