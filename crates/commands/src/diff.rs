//! `mantic diff`: what behaves differently in two versions.

use crate::examples::Examples;
use crate::hints::Hints;
use crate::scope::package_of;
use crate::{Accepted, Error, Session, javadoc, packages, results};
use explore::{Inventory, Member, Options, UserTerm};
use java::{ClassPath, Side, Uses};
use model::{Entries, Report, Verdict, Versions};
use project::Version;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// What the searches of one run share, whichever class path they have.
struct Comparison<'c> {
    terms: &'c [UserTerm],
    /// Each member that differs, with a version that can name it, and the ids by which a file may acknowledge its change.
    changes: Vec<(model::Member, Arc<ClassPath>, Vec<String>)>,
    /// The members of the whole project that callers can reach.
    members: &'c [Member],
    /// By package, the edits that none of those leads to.
    unreached: BTreeMap<String, BTreeSet<String>>,
}

/// With a `user`, after its name, only the members that this project calls. If it `accepts`, each change is acknowledged in
/// `accepted`, which is left for the caller to save.
pub fn diff(
    session: &Session,
    user: Option<(String, Version)>,
    accepted: &mut Accepted,
    accepts: bool,
) -> Result<Report, Error> {
    let (request, api) = (session.request, &session.api);
    let (used_by, user) = user.unzip();
    let hints = Hints::read(session)?;
    let uses = user.map(|user| uses_of(session, &user)).transpose()?;
    let members = chosen_members(session, uses.as_ref());
    let reached = explore::reached_edits(api, &members);
    let inventory = Inventory {
        api,
        scope: &request.filter,
        members: &members,
        reached: &reached,
        is_whole: uses.is_none() && request.filter.names_nothing(),
        is_for_user: uses.is_some(),
        unbuilt: Side::BOTH.map(|side| session.build_of(side).unbuilt.as_ref()),
        path_of: &|side, file| session.build_of(side).path_of(file),
    };
    let unreached = if inventory.is_whole { explore::unreached_packages(api, &reached) } else { BTreeMap::new() };

    let mut comparison = Comparison { terms: &hints.terms, changes: Vec::new(), members: &members, unreached };
    let parts = session.for_each_group(|part| {
        let of_group = (!std::ptr::eq(part, session)).then(|| chosen_members(part, uses.as_ref()));
        let mut found = comparison.compare(part, of_group.as_ref().unwrap_or(&members))?;
        packages::place_witnesses(&mut found.members, |it| packages::is_named(&request.package_private, it));
        found.members.extend(comparison.inside_packages(part)?);
        if uses.is_none() {
            comparison.add_annotations(part, &mut found.members)?;
        }
        Ok(found)
    })?;
    let mut entries = Entries::from_iter(parts);
    accepted.read_again()?;
    for entry in entries.members.iter_mut().filter(|entry| entry.differs()) {
        let Some((_, path, ids)) = comparison.changes.iter().find(|(other, ..)| other.is_same(entry)) else { continue };
        entry.is_acknowledged = ids.iter().any(|id| accepted.folder.is_acknowledged(path, entry, id))
            || accepts && accepted.folder.acknowledge(path, entry, &ids[0]);
    }
    packages::mark_internal(&mut entries.members, session.build(), &api.new);
    let [old, new] = [0, 1].map(|side| session.versions[side].to_string());
    let mut report = session.report("diff", Versions::Pair { old, new, used_by }, entries);
    report.edits = Some(inventory.edits());
    if report.shard.is_none() {
        report.settle();
    }
    Ok(report)
}

impl Comparison<'_> {
    fn compare(&mut self, session: &Session, members: &[Member]) -> Result<Entries, Error> {
        let results = results::folder(session)?;
        let options = Options { terms: self.terms, results: results.as_deref(), ..session.options() };
        let examples = Examples::new(session);
        let mut entries = explore::diff(&session.api, members, &options, &|class| examples.of(class))?;
        javadoc::add_promises(session, &mut entries.members)?;
        for member in members {
            let own = member.entry(&session.api);
            let entry = entries.members.iter().find(|entry| entry.differs() && entry.is_same(&own));
            let ids = entry.map(|it| explore::change_ids(&session.api, member, it.witness.as_ref()));
            self.changes.extend(ids.map(|ids| (own, session.api.new.clone(), ids)));
        }
        Ok(entries)
    }

    /// Adds what frameworks make of edited annotations. A handler may have changed in its code too.
    fn add_annotations(&mut self, session: &Session, entries: &mut Vec<model::Member>) -> Result<(), Error> {
        let owns = |class: &str| session.owns(class);
        for mut found in explore::diff_annotations(&session.api, &session.request.filter, &owns, &session.options())? {
            let earlier = self.changes.extract_if(.., |(it, ..)| it.is_same(&found)).last().map(|(.., ids)| ids);
            let id = oracles::digest(&format!("{}{earlier:?}", found.relies_on[0].edit));
            self.changes.push((found.clone(), session.api.new.clone(), vec![id]));
            match entries.iter_mut().find(|it| it.is_same(&found)) {
                Some(entry) if entry.verdict == Verdict::Changed => {
                    let witness = found.witness.filter(|it| entry.own_witnesses().all(|known| known != it));
                    entry.other_witnesses.extend(witness);
                    entry.relies_on.append(&mut found.relies_on);
                }
                Some(entry) if entry.differs() => {}
                Some(entry) => *entry = found,
                None => entries.push(found),
            }
        }
        Ok(())
    }

    /// The package-private members that lead to the unreached edits. It opens one package at a time, since a witness
    /// can be compiled in only one.
    fn inside_packages(&mut self, session: &Session) -> Result<Vec<model::Member>, Error> {
        let mut entries = Vec::new();
        for (package, edits) in self.unreached.clone() {
            let is_inside = |class: &str| package_of(class) == package && session.owns(class);
            if !session.api.new.own_classes().iter().any(|class| is_inside(&class.name)) {
                continue;
            }
            let opened = session.with_package_open(&package)?;
            let mut inside = opened.members();
            inside.retain(|it| is_inside(it.binary_class()) && it.leads_to(&opened.api, &edits));
            inside.retain(|it| !self.members.iter().any(|known| known.is_same(it)));
            let mut found = self.compare(&opened, &inside)?.members;
            packages::place_witnesses(&mut found, |_| true);
            opened.locate(&mut found);
            entries.extend(found);
        }
        Ok(entries)
    }
}

/// What a project uses of the old version, with which it is compiled if it does not name one itself.
fn uses_of(session: &Session, user: &Version) -> Result<Uses, Error> {
    let (request, old) = (session.request, &session.api.old);
    let build = request.toolchain.build(user, &old.paths)?;
    build.warnings.into_iter().for_each(|warning| request.warn(warning));
    let uses = Uses::of(ClassPath::open(&build.classes, &build.dependencies, &session.jdk_api)?);
    // Without this warning, the wrong project would read as "nothing changed for you".
    if !uses.has_any_of(old) {
        request.warn(format!(
            "the project in `{user}` calls nothing of the old version; what its dependencies call is not seen"
        ));
    }
    Ok(uses)
}

/// Warns of the members that it leaves out.
fn chosen_members(session: &Session, uses: Option<&Uses>) -> Vec<Member> {
    let (filter, mut members) = (&session.request.filter, session.members());
    members.retain(|member| uses.is_none_or(|uses| member.is_used_by(&session.api, uses)));
    let count = if filter.names_nothing() && !filter.all { explore::remove_far_readers(&mut members) } else { 0 };
    if count > 0 {
        session.request.warn(format!(
            "{} far from any change could only show the state that others leave, and were not run; --class runs those of a class",
            text::counted(count, "member")
        ));
    }
    members
}
