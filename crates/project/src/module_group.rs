//! All modules share one class path. Where they disagree on a library or a resource, the first one's hides the others'.
//! So each side of such a dispute is run on a class path that starts with its own.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::built::{BUILT_HERE, Share};
use crate::module::Part;
use crate::plan::Plan;
use crate::{Build, Error, Toolchain, Version, compile};

/// Modules that agree on all that is in dispute.
pub struct ModuleGroup {
    modules: Vec<String>,
}

#[derive(PartialEq)]
enum Dispute {
    /// The same in both versions.
    Standing,
    Changed,
}

impl ModuleGroup {
    /// For one build, or for an old and a new one. None if one class path serves all.
    pub fn all(builds: &[Build]) -> Vec<ModuleGroup> {
        let classes =
            |build: &Build, name: &str| Vec::from_iter(build.line_of(name).iter().map(|it| it.classes.clone()));
        let shares = || builds.iter().flat_map(|build| &build.shares);
        let own: BTreeSet<_> = shares().filter(|share| share.is_own).map(|share| &share.name).collect();
        if own.len() < 2 || builds.iter().any(|build| build.shares.is_empty()) {
            return Vec::new();
        }
        let things: BTreeSet<_> = shares().flat_map(|share| share.brings.keys()).collect();
        let disputes = Vec::from_iter(things.into_iter().filter_map(|thing| Some((thing, dispute(builds, thing)?))));
        let mut by_view = BTreeMap::<_, Vec<String>>::new();
        for name in own {
            // A dispute that has not changed concerns only the modules that will run, so the others can stay together.
            let will_run = !matches!(builds, [old, new] if classes(old, name) == classes(new, name));
            let view = builds.iter().map(|build| {
                let line = build.line_of(name);
                let claim = |(thing, dispute): &(&String, Dispute)| {
                    let claim = line.iter().find_map(|share| share.brings.get(*thing));
                    claim.filter(|_| will_run || *dispute == Dispute::Changed)
                };
                Vec::from_iter(disputes.iter().map(claim))
            });
            by_view.entry(Vec::from_iter(view)).or_default().push(name.clone());
        }
        if by_view.keys().flatten().flatten().all(Option::is_none) {
            return Vec::new();
        }
        by_view.into_values().map(|modules| ModuleGroup { modules }).collect()
    }

    /// Whether one of its modules has the class of that binary name.
    pub fn has_class(&self, builds: &[Build], class: &str) -> bool {
        let file = format!("{}.class", class.replace('.', "/"));
        let mut shares = builds.iter().flat_map(|build| &build.shares);
        shares.any(|share| self.modules.contains(&share.name) && share.classes.join(&file).is_file())
    }

    /// The same build, with what these modules need at the front. The rest stays, so that options may name any class.
    pub fn reorder(&self, toolchain: &Toolchain, version: &Version, build: Build) -> Result<Build, Error> {
        let line = self.modules.iter().map(|name| build.line_of(name)).find(|line| !line.is_empty());
        let (Some(line), Some(mut tree)) = (line, toolchain.tree_of_sources(version)?) else { return Ok(build) };
        tree.project.clone_from(&line[0].folder);
        let plan = Plan::of(toolchain, &tree, &format!("{} of {version}", line[0].folder), Part::Main)?;
        let classes = |is_own| line.iter().filter(move |it| it.is_own == is_own).map(|it| it.classes.clone());
        let libraries = compile::export_libraries(toolchain, &tree, &plan)?;
        let dependencies = classes(false).chain(plan.class_path.jars).chain(libraries);
        let mut classes = before(classes(true), &build.classes);
        // A module would hide the release of it that these use.
        let version = |name: &String| line.iter().find_map(|share| share.brings.get(name));
        let hiding = build.shares.iter().filter(|it| version(&it.library_name).is_some_and(|it| it != BUILT_HERE));
        hiding.for_each(|share| classes.retain(|entry| *entry != share.classes));
        let dependencies = before(dependencies, &build.dependencies);
        // The whole build has given its warnings.
        Ok(Build { classes, dependencies, warnings: Vec::new(), ..build })
    }
}

impl Build {
    /// The module of that name, and then those that it needs.
    fn line_of(&self, name: &str) -> Vec<&Share> {
        let in_folder = |folder: &String| self.shares.iter().find(|share| share.folder == *folder);
        let named = self.shares.iter().filter(|share| share.name == name);
        named.flat_map(|share| [share].into_iter().chain(share.upstream.iter().filter_map(in_folder))).collect()
    }
}

/// `None` if the modules agree on that thing in each build.
fn dispute(builds: &[Build], thing: &str) -> Option<Dispute> {
    let claims = builds.iter().map(|build| {
        Vec::from_iter(build.shares.iter().filter_map(|share| Some((&share.name, share.brings.get(thing)?))))
    });
    let claims = Vec::from_iter(claims);
    let is_disputed = claims.iter().any(|claims| claims.iter().any(|claim| claim.1 != claims[0].1));
    // An edit of a module must not reach those that use a release of it.
    let is_module = claims.iter().flatten().any(|claim| claim.1 == BUILT_HERE);
    is_disputed.then(|| if is_module || claims.first() != claims.last() { Dispute::Changed } else { Dispute::Standing })
}

fn before(first: impl Iterator<Item = PathBuf>, rest: &[PathBuf]) -> Vec<PathBuf> {
    let mut seen = BTreeSet::new();
    first.chain(rest.iter().cloned()).filter(|entry| seen.insert(entry.clone())).collect()
}
