//! Turns a tree of sources into classes: with javac alone where that is enough, and else with the build's plugins.

mod casts;
mod descriptor;
mod drift;
mod javac;
mod module;
mod plugins;
mod source;
mod suite;
mod unbuilt;

use std::path::PathBuf;

use crate::built::Share;
use crate::module::{Level, Module, Part, Tool};
use crate::plan::Plan;
use crate::tree::{self, Tree};
use crate::{Build, Error, Toolchain, files};
use descriptor::Descriptor;
use javac::Diagnostic;
use module::Job;
pub use suite::tests;
use unbuilt::Outcome;

const MOST_ERRORS_SHOWN: usize = 5;
const REMEDY: &str = "Fix the errors, or build it yourself and name the jar or the folder of classes.";

/// `subject` names the version in messages.
pub fn build(toolchain: &Toolchain, tree: Tree, extra: &[PathBuf], subject: &str) -> Result<Build, Error> {
    let plan = Plan::of(toolchain, &tree, subject, Part::Main)?;
    plan.refuse_outage(toolchain, subject)?;
    let mut warnings = Vec::new();
    if !plan.modules.iter().any(|module| module.is_own && (module.needs_plugins || !module.sources.is_empty())) {
        // A module that one commit adds has nothing in the other, and that is a fair comparison.
        if tree.project.is_empty() || tree.below(&tree.project).next().is_some() {
            return Err(Error::usage(format!("{subject} has no Java sources\nName the project's folder with -C.")));
        }
        warnings.push(format!("{subject} has no folder {}", tree.project));
    }
    warnings.extend(plan.refusal.iter().map(|reason| match plan.tool {
        Tool::Maven => format!("Maven cannot read the POM of {subject}, so it was taken as written: {reason}"),
        Tool::Gradle => {
            format!("Gradle cannot read the build of {subject}, so it was taken as plain sources: {reason}")
        }
    }));
    warnings.extend(plan.class_path.gap.iter().map(|gap| format!("{subject}: {gap}")));
    let libraries = export_libraries(toolchain, &tree, &plan)?;
    let dependencies = [plan.class_path.jars.as_slice(), &libraries].concat();
    let class_path = [dependencies.as_slice(), extra].concat();

    let mut builder = Builder { toolchain, tree, plan, class_path, subject };
    let (mut build, outcome) = builder.build().inspect_err(|_| {
        let refusals = builder.plan.refusal.iter().chain(&builder.plan.class_path.refusals);
        refusals.for_each(|refusal| refusal.forget(&toolchain.cache));
    })?;
    build.dependencies.extend(dependencies);
    build.unknown_profiles = builder.plan.unknown_profiles.clone();
    build.unbuilt = Some(unbuilt::files(&builder.tree, &builder.plan, &outcome)?);
    build.source_paths = builder.plan.modules.into_iter().flat_map(|module| module.sources).collect();
    build.warnings.splice(..0, warnings);
    Ok(build)
}

struct Builder<'a> {
    toolchain: &'a Toolchain,
    tree: Tree,
    plan: Plan,
    class_path: Vec<PathBuf>,
    subject: &'a str,
}

/// A module's first errors.
struct Rejection {
    level: Level,
    errors: Vec<Diagnostic>,
}

impl Builder<'_> {
    fn build(&mut self) -> Result<(Build, Outcome), Error> {
        let needs_plugins = self.plan.modules.iter().any(|module| module.needs_plugins);
        let Some(root) = self.plan.root.clone() else {
            return self.with_javac()?.map_err(|rejection| self.failure(&rejection, None));
        };
        let (tool, mut rejected) = (self.plan.tool, None);
        if !needs_plugins {
            match self.with_javac()? {
                Ok(built) => return Ok(built),
                Err(rejection) if rejection.errors.iter().any(Diagnostic::lacks_something) => {
                    rejected = Some(rejection)
                }
                Err(rejection) => return Err(self.failure(&rejection, None)),
            }
        }
        let modules = &self.plan.modules;
        let compiled =
            match (plugins::compile(self.toolchain, tool, (&self.tree, &root), modules, self.subject), rejected) {
                (Err(error), Some(rejection)) => return Err(self.failure(&rejection, Some(&error.to_string()))),
                (compiled, _) => compiled?,
            };
        for (place, module) in self.plan.modules.iter_mut().enumerate() {
            let generated = compiled.generated_sources(place);
            for path in files::below(&generated, &|_| false)? {
                let name = format!("target/generated-sources/{}", tree::relative(&generated, &path));
                if name.ends_with(".java") {
                    module.sources.push(tree::child(&module.folder, &name));
                    self.tree.add_file(tree::child(&module.folder, &name), path);
                }
            }
        }
        let Some(refusal) = &compiled.refusal else { return self.with_classes(|place| compiled.classes(place)) };
        let has_no_java = self.plan.modules.iter().all(|module| module.sources.is_empty());
        if has_no_java || [".kt:", ".groovy:", ".scala:"].iter().any(|it| refusal.reason.contains(it)) {
            refusal.forget(&self.toolchain.cache);
            return Err(Error::failure(format!("{} does not compile\n{tool}: {refusal}\n{REMEDY}", self.subject)));
        }
        // The tool's own compiler refuses old levels, but only after the sources have been generated.
        let rejected = |rejection| {
            refusal.forget(&self.toolchain.cache);
            // Its account of errors in the sources would only repeat javac's.
            self.failure(&rejection, (!refusal.reason.contains(".java:")).then_some(&format!("{tool}: {refusal}")))
        };
        let (mut build, outcome) = self.with_javac()?.map_err(rejected)?;
        build
            .warnings
            .push(format!("{tool} failed on {}, so what its plugins add may be missing: {refusal}", self.subject));
        Ok((build, outcome))
    }

    fn with_javac(&self) -> Result<Result<(Build, Outcome), Rejection>, Error> {
        let (mut build, mut outcome) = (Build::default(), Outcome::default());
        let mut outputs: Vec<Option<PathBuf>> = Vec::new();
        for module in &self.plan.modules {
            if module.sources.is_empty() && module.resources.is_empty() && self.plan.modules.len() > 1 {
                outputs.push(None);
                continue;
            }
            let upstream = module.upstream.iter().filter_map(|&place| outputs[place].clone());
            let subject = match module.folder.as_str() {
                folder if self.plan.modules.len() > 1 && !folder.is_empty() => format!("{folder} of {}", self.subject),
                _ => self.subject.to_owned(),
            };
            let class_path = upstream.chain(module.compiled_against.iter().chain(&self.class_path).cloned()).collect();
            let lacks_dependencies = self.plan.class_path.gap.is_some();
            let job = Job {
                toolchain: self.toolchain,
                tree: &self.tree,
                module,
                class_path,
                lacks_dependencies,
                part: Part::Main,
            };
            let output = job.compile(&subject)?;
            if !output.errors.is_empty() {
                return Ok(Err(Rejection { level: module.level, errors: output.errors }));
            }
            build.warnings.extend(output.warnings.iter().map(|warning| format!("{subject}: {warning}")));
            self.add(&mut build, module, output.classes.clone())?;
            outputs.push(Some(output.classes));
            outcome.left_out.extend(output.left_out);
        }
        Ok(Ok((build, outcome)))
    }

    fn with_classes(&self, classes: impl Fn(usize) -> PathBuf) -> Result<(Build, Outcome), Error> {
        let mut build = Build::default();
        for (place, module) in self.plan.modules.iter().enumerate() {
            self.add(&mut build, module, classes(place))?;
        }
        Ok((build, Outcome { by_tool: (0..self.plan.modules.len()).map(classes).collect(), ..Outcome::default() }))
    }

    fn add(&self, build: &mut Build, module: &Module, classes: PathBuf) -> Result<(), Error> {
        let descriptor = Descriptor::of(&self.tree, module)?;
        build.shares.push(Share::of(&self.tree, &self.plan, module, classes.clone())?);
        let entries = if module.is_own { &mut build.classes } else { &mut build.dependencies };
        entries.push(classes);
        entries.extend(descriptor.services(self.toolchain, module)?);
        build.unexported.extend(descriptor.unexported(module));
        build.sources.push(source::root(self.toolchain, &self.tree, module)?);
        Ok(())
    }

    fn failure(&self, rejection: &Rejection, from_tool: Option<&str>) -> Error {
        if let Level::Declared(level) = rejection.level
            && level > self.toolchain.jdk.feature
        {
            let (subject, jdk) = (&self.subject, self.toolchain.jdk.feature);
            return Error::failure(format!(
                "{subject} does not compile on JDK {jdk}\nIt is written in Java {level}: name a JDK {level} or later with --jdk."
            ));
        }
        let errors = &rejection.errors;
        let mut lines = vec![format!("{} does not compile", self.subject)];
        let cause = self.cause(rejection);
        lines.extend(cause.clone());
        lines.extend(errors.iter().take(MOST_ERRORS_SHOWN).map(ToString::to_string));
        lines.extend(
            (errors.len() > MOST_ERRORS_SHOWN).then(|| format!("and {} more", errors.len() - MOST_ERRORS_SHOWN)),
        );
        lines.extend(from_tool.map(str::to_owned));
        lines.extend(cause.is_none().then(|| self.remedy(rejection).to_owned()));
        Error::failure(lines.join("\n"))
    }

    /// What explains errors that are not the code's. It is told before them.
    fn cause(&self, rejection: &Rejection) -> Option<String> {
        if !rejection.errors.iter().any(Diagnostic::lacks_something) {
            return None;
        } else if let Some(path) = self.tree.absent_submodules.keys().next() {
            return Some(format!(
                "The submodule {path} is missing. Run `git submodule update --init --recursive`, or fetch in it."
            ));
        }
        match (self.plan.tool, &self.plan.refusal) {
            (Tool::Maven, Some(reason)) => Some(format!("Maven cannot read its POM: {reason}")),
            (Tool::Gradle, Some(reason)) => Some(format!("Gradle cannot read its build: {reason}")),
            (_, None) => self.plan.class_path.gap.as_ref().map(|gap| format!("A dependency is missing: {gap}")),
        }
    }

    fn remedy(&self, rejection: &Rejection) -> &'static str {
        if rejection.errors.iter().any(Diagnostic::lacks_package) && self.plan.root.is_none() {
            "Name the libraries that it needs with --classpath."
        } else {
            REMEDY
        }
    }
}

pub fn export_libraries(toolchain: &Toolchain, tree: &Tree, plan: &Plan) -> Result<Vec<PathBuf>, Error> {
    plan.libraries.iter().map(|path| tree.kept(&toolchain.cache, path)).collect()
}
