//! Work on the newest version alone, whose modules may disagree on a library or a resource.

use crate::code::Code;
use crate::failure::Failure;
use explore::{Explored, Workers};
use project::Vantage;

/// Has `work` run on the class path of each group of modules that agree. It is told which classes, by their source
/// names, are that group's.
pub fn on_each(
    code: &Code,
    workers: Workers,
    mut work: impl FnMut(&Code, Workers, &dyn Fn(&str) -> bool) -> Result<Explored, Failure>,
) -> Result<Explored, Failure> {
    let builds = [code.builds[1].clone(), code.builds[1].clone()];
    let vantages = Vantage::of_single(&builds);
    let Some(version) = code.newest.as_ref().filter(|_| !vantages.is_empty()) else {
        return work(code, workers, &|_| true);
    };
    // Each vantage starts JVMs of its own.
    drop(workers);
    let place_of = |source_name: &str| {
        let class = code.api.new.own_classes().iter().find(|class| &*class.source_name == source_name)?;
        vantages.iter().position(|vantage| vantage.has_class(&builds, &class.name))
    };
    let mut all = Explored::default();
    for (place, vantage) in vantages.iter().enumerate() {
        let (part, workers) = code.single_seen_from(version, vantage)?;
        // The first also answers for a class that is gone.
        let Explored { members, classes } = work(&part, workers, &|class| place_of(class).unwrap_or(0) == place)?;
        all.members.extend(members);
        all.classes.extend(classes);
    }
    Ok(all)
}

/// As [`on_each`], where `work` gets each group's part of the entries.
pub fn on_entries(
    code: &Code,
    workers: Workers,
    entries: &Explored,
    mut work: impl FnMut(&Code, Workers, &Explored) -> Result<Explored, Failure>,
) -> Result<Explored, Failure> {
    on_each(code, workers, |code, workers, has| {
        let members = entries.members.iter().filter(|it| has(&it.class)).cloned().collect();
        let classes = entries.classes.iter().filter(|it| has(&it.class)).cloned().collect();
        work(code, workers, &Explored { members, classes })
    })
}
