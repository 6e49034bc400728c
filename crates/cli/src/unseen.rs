//! Warnings about the edits that `diff` does not try, so that its silence is not read as "the same".

use crate::code::Code;
use explore::Member;
use std::collections::BTreeSet;

const MOST_NAMED: usize = 5;

/// `members` are all that a change reaches.
pub fn warn(code: &mut Code, members: &[Member]) {
    let warnings = [
        listed(explore::out_of_reach(&code.api, members))
            .map(|methods| format!("no public member leads to the changes in {methods}, so they were not run")),
        listed(reannotated(code))
            .map(|classes| format!("annotations changed in {classes}; what a framework makes of them is not compared")),
        listed(unbuilt(code)).map(|files| {
            let remedy = "activate the profile that has them, or compare the jars";
            format!("the edits in {files} lie outside the sources that were built: {remedy}")
        }),
    ];
    warnings.into_iter().flatten().for_each(|warning| code.warn(warning));
}

fn reannotated(code: &Code) -> Vec<String> {
    let classes = code.api.new.own_classes().iter();
    let differing = classes.filter(|new| code.api.old.class(&new.name).is_some_and(|old| !old.is_annotated_as(new)));
    differing.map(|class| class.source_name.to_string()).collect()
}

fn unbuilt(code: &Code) -> Vec<String> {
    let [Some(old), Some(new)] = code.builds.each_ref().map(|build| build.unbuilt.as_ref()) else { return Vec::new() };
    let edited = old.keys().chain(new.keys()).filter(|path| old.get(*path) != new.get(*path));
    Vec::from_iter(BTreeSet::from_iter(edited.cloned()))
}

fn listed(names: Vec<String>) -> Option<String> {
    (!names.is_empty()).then(|| text::listed(&names, MOST_NAMED))
}
