//! `mantic mutate`: finds oracles, and tries them on mutants.

use crate::examples::Examples;
use crate::{Accepted, Error, Session};
use explore::{Campaign, Member, Options};
use java::Side;
use model::{Delta, Entries, Report};
use std::time::Instant;

/// If the session has two versions, only the mutants that are relevant to the change are tried.
pub fn mutate(session: &Session, all_formulas: bool) -> Result<Report, Error> {
    let request = session.request;
    // Finding the oracles gets the first half of the time.
    let [to_find, to_try] = [2, 1].map(|share| request.time.and_then(|time| Instant::now().checked_add(time / share)));
    let accepted = Accepted::read(request)?.entries(&session.api.new)?;
    let parts = session.for_each_group(|part| find_oracles(part, all_formulas, to_find))?;
    let mut entries = Entries::from_iter(parts);
    add_accepted(&mut entries, accepted);

    let since = session.api.change().and(session.versions.first());
    let mut report = session.report("mutate", session.single_version(since), entries);
    let mut campaign = Campaign::new(&session.api, &request.filter, all_formulas);
    session.for_each_group(|part| {
        let members = part.members();
        let added = added_members(part, &members);
        for (part, members) in [(part, &members)].into_iter().chain(added.iter().map(|(part, members)| (part, members)))
        {
            let warnings = campaign.run(&part.api, members, &options(part, all_formulas, to_try), &mut report)?;
            warnings.into_iter().for_each(|warning| request.warn(warning));
        }
        Ok(())
    })?;
    let mut mutation = campaign.conclude(&session.sources(Side::New));
    mutation.mutants.iter_mut().for_each(|mutant| mutant.path = Some(session.build().path_of(&mutant.file)));
    Ok(Report { mutation: Some(mutation), warnings: request.warnings(), ..report })
}

fn options<'o>(session: &'o Session, all_formulas: bool, deadline: Option<Instant>) -> Options<'o> {
    let formulas = infer::Wanted { pools: all_formulas, preserved: true, ..session.request.formulas };
    Options { formulas, deadline, ..session.options() }
}

fn find_oracles(session: &Session, all_formulas: bool, deadline: Option<Instant>) -> Result<Entries, Error> {
    let (members, examples) = (session.members(), Examples::new(session));
    let of_members = options(session, all_formulas, deadline);
    let mut entries = match session.api.change() {
        Some(_) => explore::diff(&session.api, &members, &of_members, &|class| examples.of(class))?,
        None => explore::infer(&session.api, &members, &of_members)?,
    };
    let Some((newest, added)) = added_members(session, &members) else { return Ok(entries) };
    for mut inferred in explore::infer(&newest.api, &added, &options(&newest, all_formulas, deadline))?.members {
        inferred.oracles.iter_mut().for_each(|oracle| oracle.delta = Some(Delta::Added));
        if let Some(entry) = entries.members.iter_mut().find(|entry| entry.is_same(&inferred)) {
            *entry = model::Member { verdict: entry.verdict, ..inferred };
        }
    }
    Ok(entries)
}

/// A member that only the new version has cannot be compared, so it is run in that version alone.
fn added_members<'s>(session: &Session<'s>, members: &[Member]) -> Option<(Session<'s>, Vec<Member>)> {
    let added = Vec::from_iter(members.iter().filter(|member| member.is_added()));
    let newest = (!added.is_empty()).then(|| session.newest())?;
    let members = newest.members().into_iter().filter(|it| added.iter().any(|other| other.is_same(it))).collect();
    Some((newest, members))
}

/// Adds the accepted oracles to the explored members, with their names for parameters. One that was also inferred
/// stands once.
fn add_accepted(entries: &mut Entries, accepted: Entries) {
    fn add(known: &mut Vec<model::Oracle>, oracle: model::Oracle) {
        if !known.iter().any(|it| it.says_the_same(&oracle)) {
            known.push(oracle);
        }
    }
    for member in accepted.members {
        let Some(entry) = entries.members.iter_mut().find(|it| it.is_same(&member) && it.calls > 0) else { continue };
        let names: Vec<_> = entry.param_names.iter().map(|name| name.as_str().into()).collect();
        for oracle in member.oracles {
            add(&mut entry.oracles, oracle.with_params(&member.param_names, &names));
        }
    }
    for class in accepted.classes {
        match entries.classes.iter_mut().find(|it| it.class == class.class) {
            Some(entry) => class.oracles.into_iter().for_each(|oracle| add(&mut entry.oracles, oracle)),
            None => entries.classes.push(class),
        }
    }
}
