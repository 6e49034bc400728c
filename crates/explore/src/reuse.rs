//! Keeps what a unit found, so that a later run need not explore code that is as it was.
//!
//! A result has a *key*, for what its search was asked, and holds while the code that the search used is as it was
//! in each version. What is common to a whole run, such as the dependencies, chooses the folder.

use crate::run::{Driver, Task, Unit};
use crate::{Api, Member, edits};
use java::{Mark, Method, Reach};
use jvm::Footprint;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::time::Instant;

pub(crate) type Key = DefaultHasher;

pub(crate) trait Reusable: Serialize + DeserializeOwned + Send {
    /// Whether its time ran out.
    fn is_cut_short(&self) -> bool {
        false
    }

    /// Whether a class that it never loaded could help it, once both versions have one.
    fn lacks_objects(&self) -> bool {
        false
    }
}

impl Reusable for Vec<model::Class> {}

/// Of the project's own code.
#[derive(Serialize, Deserialize)]
struct Used {
    /// With the methods of each that ran.
    classes: BTreeMap<String, BTreeSet<String>>,
    files: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Kept<R> {
    used: Used,
    digest: u64,
    result: R,
}

impl Driver<'_> {
    /// The result of an earlier run for that key, if it still holds.
    pub(crate) fn recall<R: Reusable>(&self, key: &Key) -> Option<R> {
        let file = self.file_of(key).filter(|_| !self.context.options.is_fresh)?;
        let kept: Kept<R> = serde_json::from_slice(&std::fs::read(file).ok()?).ok()?;
        (digest(self.context.api, &kept.used, &kept.result) == kept.digest).then_some(kept.result)
    }

    /// As [`Self::run`], but only for the units with no result in `recalled`. It keeps what those give.
    pub(crate) fn run_rest<T: Task, R: Reusable>(
        &self,
        units: &[Vec<T>],
        keys: &[Key],
        recalled: Vec<Option<R>>,
        work: impl Fn(&mut Unit<T>) -> Result<R, jvm::Error> + Sync,
    ) -> Result<Vec<R>, jvm::Error> {
        let rest = Vec::from_iter((0..units.len()).filter(|&at| recalled[at].is_none()));
        let launcher = &self.context.options.workers.launcher;
        let work_and_keep = |mut unit: Unit<T>| {
            let mishaps = launcher.mishaps();
            let result = work(&mut unit)?;
            let is_late = self.context.options.deadline.is_some_and(|deadline| Instant::now() >= deadline);
            let is_final = !is_late && !result.is_cut_short() && launcher.mishaps() == mishaps;
            let Some(file) = self.file_of(&keys[rest[unit.place]]) else { return Ok(result) };
            // It is asked for even if nothing is kept, so that the next unit's starts empty.
            match unit.worker.footprint()? {
                Some(footprint) if is_final => Ok(self.keep(file, &footprint, result)),
                _ => Ok(result),
            }
        };
        let mut found = self.run(&Vec::from_iter(rest.iter().map(|&at| &units[at])), work_and_keep)?.into_iter();
        Ok(recalled.into_iter().filter_map(|result| result.or_else(|| found.next())).collect())
    }

    pub(crate) fn run_or_recall<T: Task, R: Reusable>(
        &self,
        units: &[Vec<T>],
        key_of: impl Fn(&[T]) -> Key,
        work: impl Fn(&mut Unit<T>) -> Result<R, jvm::Error> + Sync,
    ) -> Result<Vec<R>, jvm::Error> {
        let keys = Vec::from_iter(units.iter().map(|unit| key_of(unit)));
        self.run_rest(units, &keys, keys.iter().map(|key| self.recall(key)).collect(), work)
    }

    fn keep<R: Reusable>(&self, file: PathBuf, footprint: &Footprint, result: R) -> R {
        let api = self.context.api;
        // A class that was looked for in vain may yet come.
        let is_own = |name: &&String| self.versions.own_packages.iter().any(|it| it == package_of(name));
        let with_methods = |name: &String| {
            let classes = [&api.old, &api.new].map(|version| version.class(name));
            let methods = classes.iter().flatten().flat_map(|class| &class.methods).map(|it| name_of(it));
            (name.clone(), methods.filter(|it| footprint.may_have_run(&format!("{name}.{it}"))).collect())
        };
        let classes = footprint.classes.iter().filter(is_own).map(with_methods).collect();
        let used = Used { classes, files: footprint.files.iter().filter(is_own).cloned().collect() };
        let kept = Kept { digest: digest(api, &used, &result), used, result };
        // A cache that cannot be written costs time and nothing else.
        let _ = serde_json::to_vec(&kept).map(|json| text::replace_file(&file, &json));
        kept.result
    }

    fn file_of(&self, key: &Key) -> Option<PathBuf> {
        Some(self.context.options.results?.join(format!("{:016x}.json", key.finish())))
    }
}

pub(crate) fn package_of(class: &str) -> &str {
    class.rsplit_once('.').map_or("", |(package, _)| package)
}

fn name_of(method: &Method) -> String {
    format!("{}{}", method.name, method.descriptor)
}

fn digest(api: &Api, used: &Used, result: &impl Reusable) -> u64 {
    let mut digest = DefaultHasher::new();
    for (class, methods) in &used.classes {
        [&api.old, &api.new].map(|it| it.digest_of_part(class, |it| methods.contains(&name_of(it)))).hash(&mut digest);
    }
    used.files.iter().for_each(|class| add_class(&mut digest, api, class));
    result.lacks_objects().then(|| api.old.digest()).hash(&mut digest);
    digest.finish()
}

fn add_class(key: &mut Key, api: &Api, name: &str) {
    (name, api.old.digest_of(name), api.new.digest_of(name)).hash(key);
}

/// The member, and the changed code that it reaches, whether or not a call will run that. Edits and marks go in by name,
/// since an unrelated commit gives them other numbers.
pub(crate) fn add_member(key: &mut Key, api: &Api, member: &Member) {
    let callable = member.callable();
    (callable.name(), callable.erased_params(), format!("{:?}", member.only_if)).hash(key);
    let mut classes = BTreeSet::from([&callable.class, callable.owner()]);
    if let Some(reach) = &member.reach {
        let Reach { distance, marks, own_marks, edits, shared_edits, called_edits, methods, .. } = reach;
        let Reach { by_calls, by_direct_calls, reads_changed_state, is_only_by_state, .. } = reach;
        (distance, methods, by_calls, by_direct_calls, reads_changed_state, is_only_by_state).hash(key);
        [marks, own_marks].into_iter().for_each(|ids| add_marks(key, api, ids));
        let (reached, steps): (Vec<u32>, Vec<u32>) = edits.iter().copied().unzip();
        steps.hash(key);
        [&reached, shared_edits, called_edits].into_iter().for_each(|ids| add_edits(key, api, ids));
        let edited = reached.iter().chain(called_edits).map(|&id| &api.changes.edits()[id as usize].method);
        classes.extend(edited.chain(methods).map(|method| &method.owner));
    }
    classes.into_iter().for_each(|class| add_class(key, api, class));
}

pub(crate) fn add_marks(key: &mut Key, api: &Api, ids: &[u32]) {
    ids.len().hash(key);
    for Mark { side, method, instruction, need, .. } in ids.iter().map(|&id| &api.changes.marks()[id as usize]) {
        (*side as u8, method, instruction, *need as u8).hash(key);
    }
}

pub(crate) fn add_edits(key: &mut Key, api: &Api, ids: &[u32]) {
    Vec::from_iter(ids.iter().map(|&id| edits::lasting_id(api, id))).hash(key);
}
