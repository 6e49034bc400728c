//! All modules share one class path. Where they disagree on a library or a resource, the first one's hides the others'.
//! So each side of such a dispute is run on a class path that starts with its own.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::plan::{Module, Part, Plan};
use crate::tree::{self, Tree};
use crate::{Build, Error, Toolchain, Version, compile};

/// The version of a module of which another one uses a release.
const BUILT_HERE: &str = "built here";

/// What one module puts on the class path.
#[derive(Clone, Debug)]
pub(crate) struct Share {
    /// Its folder as seen from the project's, which is the same in both versions.
    name: String,
    folder: String,
    is_own: bool,
    /// What other modules call a release of it.
    library_name: String,
    classes: PathBuf,
    /// The folders of the modules that it needs, the nearest first.
    upstream: Vec<String>,
    /// The version of each library, and the content of each resource.
    brings: BTreeMap<String, String>,
}

/// Modules that agree on all that is in dispute.
pub struct Vantage {
    modules: Vec<String>,
}

#[derive(PartialEq)]
enum Dispute {
    /// The same in both versions.
    Standing,
    Changed,
}

impl Share {
    pub fn of(tree: &Tree, plan: &Plan, module: &Module, classes: PathBuf) -> Result<Share, Error> {
        let mut brings = module.library_versions.clone();
        for resource in &module.resources {
            brings.insert(format!("/{}", resource.name), tree.identity(&[&resource.path])?);
        }
        if plan.modules.iter().any(|other| other.library_versions.contains_key(&module.library_name)) {
            brings.insert(module.library_name.clone(), BUILT_HERE.to_owned());
        }
        let folder = module.folder.clone();
        // A POM may list modules that lie beside its own folder.
        let is_inside = tree::is_within(&folder, &tree.project);
        Ok(Share {
            name: if is_inside { tree::inside(&tree.project, &folder).into() } else { format!("/{folder}") },
            folder,
            is_own: module.is_own,
            library_name: module.library_name.clone(),
            classes,
            upstream: module.upstream.iter().rev().map(|&place| plan.modules[place].folder.clone()).collect(),
            brings,
        })
    }
}

impl Vantage {
    /// For a comparison. None if one class path serves all.
    pub fn all(builds: &[Build; 2]) -> Vec<Vantage> {
        let classes = |build: &Build, name| Vec::from_iter(build.line_of(name).iter().map(|it| it.classes.clone()));
        Vantage::grouped(builds, &|name| classes(&builds[0], name) != classes(&builds[1], name))
    }

    /// For one version, which is both builds.
    pub fn of_single(builds: &[Build; 2]) -> Vec<Vantage> {
        Vantage::grouped(builds, &|_| true)
    }

    /// A dispute that has not changed concerns only the modules that `will_run`, so the others can stay together.
    fn grouped<'a>(builds: &'a [Build; 2], will_run: &dyn Fn(&'a str) -> bool) -> Vec<Vantage> {
        let shares = || builds.iter().flat_map(|build| &build.shares);
        let own: BTreeSet<_> = shares().filter(|share| share.is_own).map(|share| &share.name).collect();
        if own.len() < 2 || builds.iter().any(|build| build.shares.is_empty()) {
            return Vec::new();
        }
        let things: BTreeSet<_> = shares().flat_map(|share| share.brings.keys()).collect();
        let disputes = Vec::from_iter(things.into_iter().filter_map(|thing| Some((thing, dispute(builds, thing)?))));
        let mut by_view = BTreeMap::<_, Vec<String>>::new();
        for name in own {
            let will_run = will_run(name);
            let view = builds.each_ref().map(|build| {
                let line = build.line_of(name);
                let claim = |(thing, dispute): &(&String, Dispute)| {
                    let claim = line.iter().find_map(|share| share.brings.get(*thing));
                    claim.filter(|_| will_run || *dispute == Dispute::Changed)
                };
                Vec::from_iter(disputes.iter().map(claim))
            });
            by_view.entry(view).or_default().push(name.clone());
        }
        if by_view.keys().flatten().flatten().all(Option::is_none) {
            return Vec::new();
        }
        by_view.into_values().map(|modules| Vantage { modules }).collect()
    }

    /// Whether one of its modules has the class of that binary name.
    pub fn has_class(&self, builds: &[Build; 2], class: &str) -> bool {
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
fn dispute(builds: &[Build; 2], thing: &str) -> Option<Dispute> {
    let claims = builds.each_ref().map(|build| {
        Vec::from_iter(build.shares.iter().filter_map(|share| Some((&share.name, share.brings.get(thing)?))))
    });
    let is_disputed = claims.iter().any(|claims| claims.iter().any(|claim| claim.1 != claims[0].1));
    // An edit of a module must not reach those that use a release of it.
    let is_module = claims.iter().flatten().any(|claim| claim.1 == BUILT_HERE);
    is_disputed.then(|| if is_module || claims[0] != claims[1] { Dispute::Changed } else { Dispute::Standing })
}

fn before(first: impl Iterator<Item = PathBuf>, rest: &[PathBuf]) -> Vec<PathBuf> {
    let mut seen = BTreeSet::new();
    first.chain(rest.iter().cloned()).filter(|entry| seen.insert(entry.clone())).collect()
}
