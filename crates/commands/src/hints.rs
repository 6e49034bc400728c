//! `[[hints]]` in `mantic.toml`: users' own terms and candidates.

use crate::{Error, Filter, Hint, Session, gate};
use explore::UserTerm;
use model::{Entries, Status};
use oracles::{Contract, Mistake, Topic};

/// Checked against the new version.
#[derive(Default)]
pub struct Hints {
    pub terms: Vec<UserTerm>,
    candidates: Entries,
}

impl Hints {
    pub fn read(session: &Session) -> Result<Hints, Error> {
        let (mut hints, path) = (Hints::default(), &session.api.new);
        for hint in &session.request.hints {
            let mut entries = match hint.entries(session) {
                Ok(entries) => entries,
                // The file may be meant for other code, or for a later version.
                Err(Error::Usage(cause) | Error::Unable(cause)) => {
                    session.request.progress.warn(&format!("a hint in mantic.toml is not used: {cause}"));
                    continue;
                }
            };
            let topics = Topic::all(&entries);
            let contracts: Vec<_> = topics.iter().map(|topic| topic.contract(path)).collect();
            for text in &hint.terms {
                for (at, (expr, ty)) in hint.where_it_fits(text, &contracts, |it| it.term(path, text))? {
                    let (class, member) = (topics[at].class().into(), entries.members.get(at).cloned());
                    hints.terms.push(UserTerm { class, member, expr, ty });
                }
            }
            for text in &hint.candidates {
                for (at, oracle) in hint.where_it_fits(text, &contracts, |it| it.candidate(path, text))? {
                    let of_member = entries.members.get_mut(at).map(|member| &mut member.oracles);
                    of_member.unwrap_or_else(|| &mut entries.classes[at].oracles).push(oracle);
                }
            }
            hints.candidates.extend(entries);
        }
        Ok(hints)
    }

    /// Adds the candidates that pass the gate to what was inferred, and names the others.
    pub fn add_candidates(&self, session: &Session, inferred: &mut Entries) -> Result<(), Error> {
        let Entries { mut members, mut classes } = self.candidates.clone();
        members.retain(|it| !it.oracles.is_empty() && inferred.members.iter().any(|other| other.is_same(it)));
        classes.retain(|it| !it.oracles.is_empty() && inferred.members.iter().any(|other| other.class == it.class));
        if members.is_empty() && classes.is_empty() {
            return Ok(());
        }
        let judged = gate::pass(session, &Entries { members, classes })?;
        for topic in Topic::all(&judged) {
            for oracle in topic.oracles() {
                if oracle.status() == Some(Status::Held) {
                    let known = oracles_of(inferred, topic);
                    known.retain(|it| !it.says_the_same(oracle));
                    known.push(model::Oracle { check: None, ..oracle.clone() });
                } else {
                    let (reason, candidate) = (gate::reason(oracle), topic.with_oracle(oracle));
                    session.request.progress.warn(&format!("a candidate is left out, as {reason}: {candidate}"));
                }
            }
        }
        Ok(())
    }
}

fn oracles_of<'e>(explored: &'e mut Entries, topic: Topic) -> &'e mut Vec<model::Oracle> {
    if let Topic::Member(member) = topic {
        let entry = explored.members.iter_mut().find(|entry| entry.is_same(member)).expect("it was explored");
        entry.param_names.clone_from(&member.param_names);
        return &mut entry.oracles;
    }
    let classes = &mut explored.classes;
    let at = classes.iter().position(|class| class.class == topic.class()).unwrap_or_else(|| {
        classes.push(model::Class { class: topic.class().into(), oracles: Vec::new() });
        classes.len() - 1
    });
    &mut classes[at].oracles
}

impl Hint {
    /// The members that the hint names, or else its classes. They have no oracles yet.
    fn entries(&self, session: &Session) -> Result<Entries, Error> {
        let (class, method) = (vec![self.class.clone()], Vec::from_iter(self.method.clone()));
        let filter = Filter { class, method, ..Filter::default() };
        filter.check(&session.api)?;
        let members = explore::declared_members(&session.api, &filter);
        if self.method.is_some() {
            let options = session.options();
            let members = members.iter().map(|it| it.named_entry(&session.api, &options)).collect();
            return Ok(Entries { members, classes: Vec::new() });
        }
        let mut names: Vec<_> = members.iter().map(|member| member.entry(&session.api).class).collect();
        names.dedup();
        let classes = names.into_iter().map(|class| model::Class { class, oracles: Vec::new() }).collect();
        Ok(Entries { members: Vec::new(), classes })
    }

    /// What `read` makes of the text for each overload that it fits, after that one's index. It must fit some.
    fn where_it_fits<T>(
        &self,
        text: &str,
        contracts: &[Option<Contract>],
        read: impl Fn(&Contract) -> Result<T, Mistake>,
    ) -> Result<Vec<(usize, T)>, Error> {
        let (mut fitting, mut mistakes) = (Vec::new(), Vec::new());
        for (at, contract) in contracts.iter().enumerate().filter_map(|(at, it)| Some((at, it.as_ref()?))) {
            read(contract).map_or_else(|mistake| mistakes.push(mistake), |it| fitting.push((at, it)));
        }
        // The overload that it was meant for is the one with which it gets furthest.
        let Some(mistake) = mistakes.iter().max_by_key(|it| it.offset).filter(|_| fitting.is_empty()) else {
            return Ok(fitting);
        };
        let method = self.method.as_ref().map(|method| format!(".{method}")).unwrap_or_default();
        Err(Error::Usage(mistake.shown(&format!("mantic.toml, in the hint for {}{method}", self.class), text)))
    }
}
