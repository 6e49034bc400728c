//! Compiles a project's tests. They are only a help, so those that do not compile are left out.

use std::path::PathBuf;

use super::export_libraries;
use super::module::Job;
use crate::module::{Level, Part};
use crate::plan::Plan;
use crate::tree::Tree;
use crate::{Error, Tests, Toolchain};

/// `class_path` has the version itself, and the dependencies of its tests.
pub fn tests(
    toolchain: &Toolchain,
    tree: &Tree,
    mut plan: Plan,
    mut class_path: Vec<PathBuf>,
    subject: &str,
) -> Result<Tests, Error> {
    class_path.extend(export_libraries(toolchain, tree, &plan)?);
    let warnings = plan.class_path.gap.iter().map(|gap| format!("{subject}: {gap}")).collect();
    let mut tests = Tests { classes: Vec::new(), class_path, warnings };
    let mut failures = Vec::new();
    plan.modules.retain(|module| !module.sources.is_empty());
    let has_several = plan.modules.len() > 1;
    for module in &mut plan.modules {
        // Tests are often written in a later Java than the code that they test.
        if matches!(module.level, Level::Declared(8..)) {
            module.level = Level::Declared(toolchain.jdk.feature);
        }
        let subject = if has_several { format!("{subject} in ./{}", module.folder) } else { subject.to_owned() };
        let class_path = [&tests.classes[..], &tests.class_path].concat();
        let job = Job { toolchain, tree, module, class_path, lacks_dependencies: false, part: Part::Tests };
        let output = job.compile(&subject)?;
        tests.warnings.extend(output.warnings.iter().map(|warning| format!("{subject}: {warning}")));
        match output.errors.first() {
            Some(error) => failures.push(format!("{subject} do not compile\n{error}")),
            None if module.is_own => tests.classes.push(output.classes),
            None => tests.class_path.push(output.classes),
        }
    }
    if let Some(failure) = failures.first().filter(|_| tests.classes.is_empty()) {
        plan.class_path.refusals.iter().for_each(|refusal| refusal.forget(&toolchain.cache));
        let remedy = "Fix the errors, name what they need with --classpath, or leave out --with-tests.";
        return Err(Error::failure(format!("{failure}\n{remedy}")));
    }
    tests.warnings.extend(failures);
    Ok(tests)
}
