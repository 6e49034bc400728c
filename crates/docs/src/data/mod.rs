//! The data sets: tags with their oracles, and the choices of tokens that write those.

mod export;
mod labels;
mod mined;
mod paraphrases;
mod wordings;

use serde::{Deserialize, Serialize};
use spec::Expr;

use crate::filter::Partial;
use crate::question::{Kind, Library, Question};
use crate::read::{Member, Tag, TagName};
use crate::tokens::{Token, canonical, plain};
use crate::vocabulary::Vocabulary;
pub use export::{oracle_lines, token_lines};
pub use labels::Label;
pub use mined::Formula;
pub use paraphrases::Paraphrases;
pub use wordings::Wordings;

pub struct Example<'e, 's> {
    pub artifact: &'e str,
    pub origin: Origin,
    pub question: Question<'e, 's>,
    pub oracle: Option<Expr>,
    /// Other right answers.
    also: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    #[default]
    Label,
    /// A label of a file that misses oracles.
    Partial,
    Guard,
    /// A formula that `mantic infer` found.
    Formula,
    Paraphrase,
    Wording,
}

impl Origin {
    /// Whether its tags were made up for training, and belong to no library.
    pub fn is_written(self) -> bool {
        matches!(self, Origin::Paraphrase | Origin::Wording)
    }
}

/// A library with all its public members, which examples refer to.
pub struct Corpus<'s> {
    pub artifact: &'s str,
    library: Library<'s>,
    members: Vec<Member<'s>>,
}

impl<'s> Corpus<'s> {
    pub fn new(artifact: &'s str, sources: &'s java::Sources) -> Corpus<'s> {
        let members = sources.classes.own_classes().iter().flat_map(|class| crate::members(sources, class)).collect();
        Corpus { artifact, library: Library::new(sources), members }
    }

    /// One for each question about the tag. `kind` is that of a sentence's oracle. The error says why there is none.
    fn examples<'e>(
        &'e self,
        member: &'e Member<'s>,
        tag: &'e Tag,
        origin: Origin,
        kind: Option<Kind>,
        oracle: Option<&Expr>,
        also: &[Expr],
    ) -> Result<Vec<Example<'e, 's>>, String> {
        let example = |question: Question<'e, 's>| {
            let oracle = oracle.cloned().filter(|_| tag.name != TagName::Text || kind == Some(question.kind));
            Example { artifact: self.artifact, origin, question, oracle, also: also.to_vec() }
        };
        let examples: Vec<Example> = self.library.questions(member, tag).into_iter().map(example).collect();
        if oracle.is_some() && examples.iter().all(|example| example.oracle.is_none()) {
            return Err("the sentence cannot have an oracle of that kind".into());
        }
        match examples.iter().find_map(Example::illegal_token) {
            Some(token) => Err(format!("the oracle cannot be written: the token `{token}` is not legal there")),
            None => Ok(examples),
        }
    }
}

impl Example<'_, '_> {
    /// How much it counts in training.
    pub fn weight(&self) -> f32 {
        if self.origin == Origin::Label { 1.0 } else { 0.5 }
    }

    /// Its artifact, without the version of a release.
    pub(crate) fn library(&self) -> &str {
        self.artifact.rsplit_once(':').map_or(self.artifact, |(name, _)| name)
    }

    /// Calls `visit` with each partial oracle, its legal tokens and the place of the right one. If the filter does not
    /// offer a token, gives that token's text.
    pub fn steps(&self, mut visit: impl FnMut(&Partial, &[Token], usize)) -> Option<String> {
        let oracle = self.oracle.as_ref()?;
        let vocabulary = Vocabulary::new(&self.question);
        let mut partial = Partial::default();
        for text in self.question.spelled(oracle) {
            let legal = partial.legal(&vocabulary);
            let Some(answer) = legal.iter().position(|token| token.text() == text) else { return Some(text) };
            visit(&partial, &legal, answer);
            let Some(next) = partial.with(&legal[answer], &vocabulary) else { return Some(text) };
            partial = next;
        }
        None
    }

    /// The first token of its oracle that the filter does not offer.
    pub fn illegal_token(&self) -> Option<String> {
        self.steps(|_, _, _| ())
    }

    /// Whether `given` is its oracle but for the order of operands and the spelling of a size.
    pub fn is_answered_by(&self, given: &Expr) -> bool {
        let given = canonical(&plain(given));
        self.oracle.iter().chain(&self.also).any(|right| canonical(right) == given)
    }
}
