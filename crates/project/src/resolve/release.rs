//! The jars of a published release.

use std::path::PathBuf;

use super::Question;
use crate::maven::{Dependency, Pom};
use crate::refusal::Refusal;
use crate::{Error, Toolchain, files};
use text::did_you_mean;

/// The release's own jar, and the jars that it needs at run time.
pub fn release_class_path(toolchain: &Toolchain, release: &Dependency) -> Result<(PathBuf, Vec<PathBuf>), Error> {
    match Question::about(release.clone()).ask(toolchain, &release.to_string())? {
        Ok(jars) => match jars.split_first() {
            Some((own, dependencies)) => Ok((own.clone(), dependencies.to_vec())),
            None => Err(Error::usage(format!("{release} has no jar\nName one of its modules."))),
        },
        Err(refusal) => {
            refusal.forget(&toolchain.cache);
            Err(explain(toolchain, release, &refusal))
        }
    }
}

/// Whatever can be had of the dependencies in a jar's POM that are `wanted`, with a warning if some were refused.
pub fn optional_class_path(
    toolchain: &Toolchain,
    pom: &str,
    subject: &str,
    wanted: fn(&Dependency) -> bool,
) -> Result<(Vec<PathBuf>, Vec<String>), Error> {
    let Some(pom) = Pom::parse(pom, None).unwrap_or_default().pop() else { return Ok(Default::default()) };
    let dependencies = pom.dependencies.iter().filter(|d| d.scope != "system" && wanted(d)).cloned().collect();
    let question = Question { dependencies, ..Question::default() };
    let class_path = question.ask_leniently(toolchain, subject)?;
    if let Some(outage) = class_path.outage().filter(|_| !toolchain.offline) {
        return Err(outage.to_error(toolchain, &format!("cannot get {subject}")));
    }
    let gap = class_path.gap.filter(|_| !class_path.refusals.is_empty());
    Ok((class_path.jars, Vec::from_iter(gap.map(|gap| format!("{subject}: {gap}")))))
}

/// The jar of the release's `sources` or `tests`, if it has one.
pub fn attachment(toolchain: &Toolchain, release: &Dependency, classifier: &str) -> Result<Option<PathBuf>, Error> {
    let attached = Dependency { classifier: classifier.to_owned(), ..release.alone() };
    let subject = format!("the {classifier} of {release}");
    match Question::about(attached).ask(toolchain, &subject)? {
        Err(refusal) if refusal.is_outage => Err(refusal.to_error(toolchain, &format!("cannot get {subject}"))),
        answer => Ok(answer.unwrap_or_default().into_iter().next()),
    }
}

fn explain(toolchain: &Toolchain, release: &Dependency, refusal: &Refusal) -> Error {
    let own_jar = format!("{}:{}:jar:{}", release.group, release.artifact, release.version);
    if refusal.unreachable || !refusal.reason.contains(&own_jar) {
        return refusal.to_error(toolchain, &format!("cannot get {release}"));
    }
    let versions = published_versions(toolchain, release).unwrap_or_default();
    let remedy = match versions.first() {
        None => "Check the group and the artifact, and that it is published as a jar.".to_owned(),
        Some(_) if versions.contains(&release.version) => "That version is listed, but has no jar.".to_owned(),
        Some(newest) => did_you_mean(&release.version, versions.iter().map(String::as_str))
            .unwrap_or_else(|| format!("The newest version is {newest}.")),
    };
    Error::usage(format!("unknown release {release}\n{remedy}"))
}

/// Newest first. To find the newest release, Maven stores each repository's list of versions beside it.
fn published_versions(toolchain: &Toolchain, release: &Dependency) -> Option<Vec<String>> {
    let newest = Dependency { version: "RELEASE".to_owned(), ..release.alone() };
    let jars = Question::about(newest).ask(toolchain, &format!("the versions of {}", release.artifact)).ok()?.ok()?;
    let mut versions = Vec::new();
    for entry in jars.first()?.parent()?.parent()?.read_dir().ok()?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with("maven-metadata") && name.ends_with(".xml") {
            let text = files::read_text(&entry.path()).ok()?;
            let metadata = roxmltree::Document::parse(&text).ok()?;
            let listed = metadata.descendants().filter(|node| node.has_tag_name("version"));
            for version in listed.filter_map(|node| node.text()).map(str::to_owned) {
                versions.retain(|known| *known != version);
                versions.insert(0, version);
            }
        }
    }
    Some(versions)
}
