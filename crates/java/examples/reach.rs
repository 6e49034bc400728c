//! Lists the public members that a change reaches, with the time that each phase took.
//!
//! `cargo run --release -p mantic-java --example reach -- OLD NEW JDK_API`, where OLD and NEW are class paths.

use std::error::Error;
use std::path::PathBuf;
use std::time::Instant;

use mantic_java::{Changes, ClassPath};

fn main() -> Result<(), Box<dyn Error>> {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [old, new, jdk_api] = <[PathBuf; 3]>::try_from(paths).map_err(|_| "usage: reach OLD NEW JDK_API")?;

    let start = Instant::now();
    let open = |entries: &PathBuf| ClassPath::open(&std::env::split_paths(entries).collect::<Vec<_>>(), &[], &jdk_api);
    let (old, new) = (open(&old)?, open(&new)?);
    let opened = start.elapsed();
    let changes = Changes::between(&old, &new);
    let compared = start.elapsed();

    let (mut members, mut reached, mut by_calls, mut by_state) = (0, 0, 0, 0);
    for class in new.own_classes().iter().filter(|it| new.is_accessible(&it.name) && old.is_accessible(&it.name)) {
        let old_methods = old.public_methods(&class.name);
        for method in new.public_methods(&class.name).iter() {
            let Some(old_method) = old_methods.iter().find(|it| it.has_signature_of(method)) else { continue };
            if !new.is_own(&method.owner) && !old.is_own(&old_method.owner) {
                continue;
            }
            members += 1;
            let Some(reach) = changes.reach(old_method, method) else { continue };
            reached += 1;
            by_calls += usize::from(reach.by_calls);
            by_state += usize::from(reach.is_only_by_state);
            let way: Vec<&str> =
                reach.methods.iter().skip(1).take(reach.distance as usize).map(|it| &*it.name).collect();
            println!("{} {}.{}{} {}", reach.distance, class.name, method.name, method.descriptor, way.join(" > "));
        }
    }
    old.warnings().iter().chain(&new.warnings()).for_each(|warning| eprintln!("warning: {warning}"));
    eprintln!(
        "{reached} of {members} members reached, {by_calls} by calls, {by_state} only by state; {} marks; \
         read in {opened:.0?}, compared in {:.0?}, queried in {:.0?}",
        changes.marks().len(),
        compared - opened,
        start.elapsed() - compared,
    );
    Ok(())
}
