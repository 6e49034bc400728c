//! `--verify`: runs the translations, and tells a comment that is wrong from a translation that is.

use super::{Translated, entry, member_entry};
use crate::Error;
use crate::Session;
use docs::{Evidence, Oracle};
use explore::Purpose;
use model::{Check, Entries, Member, Status};
use spec::{Expr, Literal};
use text::counted;

const MOST_DOUBTS: usize = 20;

/// The members as a report has them, each oracle with its status.
pub fn verified(session: &Session, members: &[Translated]) -> Result<Vec<Member>, Error> {
    let trials = members.iter().map(trials).filter(|member| !member.oracles.is_empty()).collect();
    let ran = session.verify(&Entries { members: trials, classes: Vec::new() }, Purpose::Report(None))?.members;
    let concluded = |translated: &Translated| {
        let member = member_entry(translated.member);
        let ran = ran.iter().find(|other| other.is_same(&member)).cloned().unwrap_or(member);
        let mut outcomes = ran.oracles.iter();
        let judged = |oracle| judged(translated, oracle, outcomes.by_ref().take(claims(oracle).count()).collect());
        Member { oracles: translated.oracles.iter().filter_map(judged).collect(), ..ran.clone() }
    };
    let mut concluded = Vec::from_iter(members.iter().map(concluded));
    super::suspicions::follow_up(session, members, &mut concluded)?;
    Ok(concluded)
}

/// A warning about the oracles that `verified` left out. Some are true to their comments, so silence would be an all-clear.
pub fn doubts(members: &[Translated], verified: &[Member]) -> Option<String> {
    let mut places = Vec::new();
    for (translated, member) in members.iter().zip(verified) {
        for oracle in &translated.oracles {
            let Evidence::Javadoc { tag, .. } = oracle.evidence else { continue };
            let is_own = |it: &model::Tag| (it.name, &it.subject, it.nth) == (tag.name, &tag.subject, tag.nth);
            if !member.oracles.iter().filter_map(|it| it.tag.as_ref()).any(is_own) {
                places.push(format!("{}:{}", tag.file.rsplit('/').next().unwrap_or_default(), tag.line));
            }
        }
    }
    let shown =
        places[..places.len().min(MOST_DOUBTS)].join(", ") + if places.len() > MOST_DOUBTS { ", …" } else { "" };
    (!places.is_empty()).then(|| {
        format!(
            "calls broke {}, too unsure for a finding: {shown}.\nThe mistake may be mantic's, so read each beside its code.",
            counted(places.len(), "more translation")
        )
    })
}

/// What is run for an oracle, each with its confidence: its formula, then its rivals. Nothing for a precondition.
fn claims<'o>(oracle: &'o Oracle) -> impl Iterator<Item = (&'o Expr, f32)> {
    let confidence = oracle.confidence();
    let rivals = match &oracle.evidence {
        Evidence::Javadoc { rivals, .. } if !oracle.is_sure() => &rivals[..],
        _ => &[],
    };
    let all =
        [(&oracle.expr, confidence)].into_iter().chain(rivals.iter().map(|(expr, confidence)| (expr, *confidence)));
    all.filter(|_| oracle.kind != docs::Kind::Pre)
}

fn trials(translated: &Translated) -> Member {
    let Translated { member, oracles, .. } = translated;
    let of_oracle = |oracle: &Oracle| -> Vec<model::Oracle> {
        let trial = |(claim, confidence)| Some(entry(oracle, &oracle.trial(claim, member, oracles)?, confidence));
        claims(oracle).filter_map(trial).collect()
    };
    Member { oracles: oracles.iter().flat_map(of_oracle).collect(), ..member_entry(member) }
}

/// `outcomes` are those of its [`claims`]. `None` if it is doubtful, and neither it nor a rival stands.
fn judged(translated: &Translated, oracle: &Oracle, outcomes: Vec<&model::Oracle>) -> Option<model::Oracle> {
    let untested =
        |reason: &str| Some(Check { status: Status::Untested, reason: Some(reason.into()), file: None, line: None });
    let Some(own) = outcomes.first() else {
        let check = untested("a precondition only filters the inputs");
        return Some(model::Oracle { check, ..entry(oracle, &oracle.expr, oracle.confidence()) });
    };
    let mut tried = claims(oracle).zip(&outcomes).map(|((claim, confidence), outcome)| {
        let (check, witness) = (outcome.check.clone(), outcome.witness.clone());
        model::Oracle { check, witness, ..entry(oracle, claim, confidence) }
    });
    let first = tried.next()?;
    let thrown = own.counterexample().and_then(|example| example.gives.strip_prefix("throws "));
    // Only a formula that throws is broken for a reason, and that is no fault of the comment.
    let is_undefined = own.check.as_ref().is_some_and(|check| check.reason.is_some());
    let is_of_stub = translated.member.method.access.is_abstract()
        && own.counterexample().is_some_and(|example| example.java.contains("->"));
    // Its arguments are not null, so the null went into an object on the way.
    let was_given_null = matches!(oracle.evidence, Evidence::Annotation)
        && own.counterexample().is_some_and(|example| example.java.split(['(', ')', ',', ' ']).any(|it| it == "null"));
    match own.status() {
        Some(Status::Broken) if was_given_null => {
            Some(model::Oracle { check: untested("only a null from mantic broke it"), witness: None, ..first })
        }
        Some(Status::Broken) if is_of_stub => {
            Some(model::Oracle { check: untested("only a lambda of mantic's broke it"), witness: None, ..first })
        }
        Some(Status::Broken) if thrown.is_some_and(|class| translated.documents(class)) => {
            Some(model::Oracle { check: untested("another documented exception came first"), witness: None, ..first })
        }
        Some(Status::Broken) if thrown.is_some_and(|class| may_have_other_cause(translated, oracle, class)) => {
            Some(model::Oracle { check: untested("another exception came first"), witness: None, ..first })
        }
        Some(Status::Broken) if !oracle.is_sure() || is_undefined || oracle.is_against_a_param(translated.member) => {
            tried.find(|rival| rival.status() == Some(Status::Held))
        }
        _ => Some(first),
    }
}

/// Of several arguments, another may be at fault than those of which the tag speaks.
fn may_have_other_cause(translated: &Translated, oracle: &Oracle, thrown: &str) -> bool {
    let is_of_its_null = thrown == "java.lang.NullPointerException" && oracle.expr.has(&Expr::Literal(Literal::Null));
    oracle.kind == docs::Kind::Throws && translated.member.method.params.len() > 1 && !is_of_its_null
}
