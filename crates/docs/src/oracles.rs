//! All the oracles of a member: from its tags, and where those are silent, from its annotations and its guards.

use java::Name;
use spec::{BinaryOp, Expr};

use crate::decode::{Answer, Scorer, translations};
use crate::guards;
use crate::phrases;
use crate::question::{Kind, Library, Question};
use crate::read::{Member, Tag, TagName, nullness};
use crate::tokens::is_observer;

/// Chosen on the tuning set, for precision above recall.
pub const DEFAULT_CONFIDENCE: f32 = 0.5;

/// Below this, a broken oracle is more likely a wrong translation than a wrong comment.
const SURE: f32 = 0.8;

pub struct Oracle<'m> {
    pub kind: Kind,
    pub expr: Expr,
    pub exception: Option<Name>,
    pub evidence: Evidence<'m>,
}

pub enum Evidence<'m> {
    /// `rivals` are the other translations that fit the text nearly as well, each with its confidence.
    Javadoc {
        tag: &'m Tag,
        confidence: f32,
        rivals: Vec<(Expr, f32)>,
    },
    Annotation,
    /// `test` is the guard's own condition, without those of the guards that come first.
    Guard {
        test: Expr,
    },
}

impl<'s> Library<'s> {
    /// Those of each member. A translation that is less sure than `least_confidence` is left out.
    pub fn oracles<'m>(
        &self,
        members: &'m [Member<'s>],
        scorer: &dyn Scorer,
        least_confidence: f32,
    ) -> Answer<Vec<Vec<Oracle<'m>>>> {
        let tags = members.iter().flat_map(|member| member.tags.iter().map(move |tag| (member, tag)));
        let questions: Vec<Question> = tags.flat_map(|(member, tag)| self.questions(member, tag)).collect();
        let answer = |(question, reading): (_, Box<_>)| {
            let mut all = translations(question, &*reading)?;
            all.retain(|(expr, _)| !Question::is_misread_as(question, expr));
            if question.kind == Kind::Post && may_change_its_object(question.member) {
                all.iter_mut().for_each(|(expr, _)| *expr = with_cases_before(expr));
            }
            Ok((all, question))
        };
        let answers = questions.iter().zip(scorer.read(&questions)?).map(answer).collect::<Answer<Vec<_>>>()?;
        let mut answers = answers.into_iter().filter(|(all, _)| !all.is_empty()).peekable();
        let mut translated = |tag: &'m Tag| {
            let own = std::iter::from_fn(|| answers.next_if(|(_, question)| std::ptr::eq(question.tag, tag)));
            let (mut rivals, question) = own.max_by(|a, b| a.0[0].1.total_cmp(&b.0[0].1))?;
            let (expr, confidence) = rivals.remove(0);
            rivals.retain(|(_, other)| *other >= confidence / 2.0);
            let (kind, exception) = (question.kind, question.exception.clone());
            let evidence = Evidence::Javadoc { tag, confidence, rivals };
            (confidence >= least_confidence).then_some(Oracle { kind, expr, exception, evidence })
        };
        let by_grammar = |member: &Member, tag: &'m Tag| {
            let is_wanted = phrases::CONFIDENCE >= least_confidence;
            let (kind, expr) = is_wanted.then(|| phrases::translation(self, member, tag))??;
            let evidence = Evidence::Javadoc { tag, confidence: phrases::CONFIDENCE, rivals: Vec::new() };
            Some(Oracle { kind, expr, exception: tag.exception.clone(), evidence })
        };
        let of_member = |member: &'m Member<'s>| {
            // A reading of every word beats a doubtful one, and one that has lost the tag's condition.
            let is_firm = |it: &Oracle| it.confidence() >= phrases::CONFIDENCE && !matches!(it.expr, Expr::Literal(_));
            let oracles = member.tags.iter().filter_map(|tag| match translated(tag) {
                Some(oracle) if is_firm(&oracle) => Some(oracle),
                doubtful => by_grammar(member, tag).or(doubtful),
            });
            self.completed(member, oracles.collect())
        };
        Ok(members.iter().map(of_member).collect())
    }

    fn completed<'m>(&self, member: &'m Member<'s>, translated: Vec<Oracle<'m>>) -> Vec<Oracle<'m>> {
        let (sentences, mut oracles): (Vec<_>, Vec<_>) = translated.into_iter().partition(Oracle::is_of_sentence);
        for oracle in sentences.into_iter().chain(self.annotated(member)) {
            if !oracles.iter().any(|known| known.includes(&oracle)) {
                oracles.push(oracle);
            }
        }
        let is_translated = |exception: &Name| {
            let covers = |named: &Option<Name>| named.iter().any(|it| self.sources.classes.is_subclass(exception, it));
            let mut tags = member.tags.iter().filter(|tag| covers(&tag.exception));
            oracles.iter().any(|it| covers(&it.exception)) && tags.all(|tag| oracles.iter().any(|it| it.is_of(tag)))
        };
        let guards: Vec<_> =
            guards::guards(self, member).into_iter().filter(|it| !is_translated(&it.exception)).collect();
        oracles.extend(guards.into_iter().filter_map(|guard| {
            let evidence = Evidence::Guard { test: guard.condition };
            Some(Oracle { kind: Kind::Throws, expr: guard.when_first?, exception: Some(guard.exception), evidence })
        }));
        oracles
            .sort_by_key(|oracle| [Kind::Pre, Kind::Throws, Kind::Post].iter().position(|kind| *kind == oracle.kind));
        oracles
    }

    fn annotated(&self, member: &Member) -> Vec<Oracle<'static>> {
        let params = nullness::non_null_params(self.sources, member).into_iter().filter(|name| &**name != "result");
        let result = nullness::has_non_null_result(self.sources, member).then_some((Kind::Post, Expr::Result));
        let values = params.map(|name| (Kind::Pre, Expr::Var(name))).chain(result);
        let oracle = |(kind, value)| Oracle {
            kind,
            expr: nullness::not_null(value),
            exception: None,
            evidence: Evidence::Annotation,
        };
        values.map(oracle).filter(|it| self.accepts(&it.expr, &self.site(member, it.kind))).collect()
    }
}

fn may_change_its_object(member: &Member) -> bool {
    !member.method.is_constructor() && !is_observer(&member.method.name)
}

/// "Null if it is empty" speaks of the state that the call met, not of the one that taking the last item leaves.
fn with_cases_before(claim: &Expr) -> Expr {
    let is_late = |part: &Expr| matches!(part, Expr::Result | Expr::Old(_));
    match claim {
        Expr::Binary(BinaryOp::And, ..) => claim.map_children(with_cases_before),
        Expr::Binary(BinaryOp::Implies, case, outcome) if case.has(&Expr::This) && !case.contains(&is_late) => {
            Expr::binary(BinaryOp::Implies, (**case).clone().old(), (**outcome).clone())
        }
        _ => claim.clone(),
    }
}

impl Oracle<'_> {
    /// That it says what the documentation means. A guard is no documentation.
    pub fn confidence(&self) -> f32 {
        match self.evidence {
            Evidence::Javadoc { confidence, .. } => confidence,
            Evidence::Annotation => 1.0,
            Evidence::Guard { .. } => 0.0,
        }
    }

    /// Whether a call that breaks it shows the documentation to be wrong. What a sentence says of the result often holds
    /// only in a case that another sentence names.
    pub fn is_sure(&self) -> bool {
        self.confidence() >= SURE && !(self.kind == Kind::Post && self.is_of_sentence())
    }

    pub fn is_of(&self, tag: &Tag) -> bool {
        matches!(self.evidence, Evidence::Javadoc { tag: own, .. } if std::ptr::eq(own, tag))
    }

    /// Its formula, or for a guard its own test.
    pub fn test(&self) -> &Expr {
        if let Evidence::Guard { test } = &self.evidence { test } else { &self.expr }
    }

    fn is_of_sentence(&self) -> bool {
        matches!(self.evidence, Evidence::Javadoc { tag, .. } if tag.name == TagName::Text)
    }

    /// Whether it plainly says all that the other says.
    fn includes(&self, other: &Oracle) -> bool {
        let joint = if self.kind == Kind::Throws { BinaryOp::Or } else { BinaryOp::And };
        let parts = self.expr.operands(joint);
        (self.kind, &self.exception) == (other.kind, &other.exception)
            && other.expr.operands(joint).iter().all(|part| parts.contains(part))
    }
}
