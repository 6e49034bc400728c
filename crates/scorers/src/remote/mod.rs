//! A larger model behind an OpenAI-compatible API, held to the legal tokens.
//!
//! It is asked once for the whole oracle, in Java, since that is what it knows. The decoder follows that answer for as
//! long as the filter allows each token. Where it does not, the model must choose among the legal ones.

mod prompt;
mod server;

use std::cell::{Cell, RefCell};

use docs::{Answer, Draft, Partial, Question, Reading, Scorer, Token};
use spec::Expr;

pub use server::Server;

pub struct Remote<'s> {
    pub server: &'s Server,
    /// Unless it does, a member's body is not sent.
    pub reads_code: bool,
}

struct Proposal<'p> {
    server: &'p Server,
    description: String,
    /// The oracle as the model wrote it, and its tokens that are still to come.
    written: String,
    rest: RefCell<Vec<String>>,
    confidence: Cell<f32>,
    choices_left: Cell<usize>,
}

/// For an answer whose probability the server does not give. It is too low for a finding of `--verify`.
const UNKNOWN_CONFIDENCE: f32 = 0.75;

/// A model that needs more than these has lost its way, and each costs a request.
const MOST_CHOICES: usize = 8;

impl Scorer for Remote<'_> {
    fn read<'r>(&'r self, questions: &'r [Question<'r, '_>]) -> Answer<Vec<Box<dyn Reading + 'r>>> {
        let proposal = |question: &Question| -> Answer<Box<dyn Reading + 'r>> {
            let description = prompt::description(question, self.reads_code);
            let reply = self.server.ask(&prompt::for_oracle(&description), None)?;
            let written = prompt::oracle_in(&reply.text).to_owned();
            let oracle = written.parse::<Expr>().ok().filter(|_| !written.eq_ignore_ascii_case(prompt::NONE));
            Ok(Box::new(Proposal {
                server: self.server,
                description,
                rest: RefCell::new(oracle.map(|oracle| question.spelled(&oracle)).unwrap_or_default()),
                written,
                confidence: Cell::new(reply.probability.unwrap_or(UNKNOWN_CONFIDENCE)),
                choices_left: Cell::new(MOST_CHOICES),
            }))
        };
        questions.iter().map(proposal).collect()
    }
}

impl Proposal<'_> {
    /// `None` if it names no legal token.
    fn chosen(&self, partial: &Partial, legal: &[String]) -> Answer<Option<usize>> {
        let Some(left) = self.choices_left.get().checked_sub(1).filter(|_| !legal.is_empty()) else { return Ok(None) };
        self.choices_left.set(left);
        let reply =
            self.server.ask(&prompt::for_token(&self.description, &self.written, partial, legal), Some(legal))?;
        self.confidence.set(self.confidence.get() * reply.probability.unwrap_or(1.0).min(UNKNOWN_CONFIDENCE));
        Ok(legal.iter().position(|token| *token == reply.text))
    }
}

/// It gives one token all the probability, so there is only ever one draft.
impl Reading for Proposal<'_> {
    fn has_oracle(&self) -> f32 {
        f32::from(!self.rest.borrow().is_empty())
    }

    fn next(&self, partial: &Partial, legal: &[Token]) -> Answer<Vec<f32>> {
        let texts: Vec<String> = legal.iter().map(|token| token.text().into_owned()).collect();
        let mut rest = self.rest.borrow_mut();
        let proposed = (!rest.is_empty()).then(|| rest.remove(0));
        let chosen = match texts.iter().position(|text| Some(text) == proposed.as_ref()) {
            None => self.chosen(partial, &texts)?,
            legal => legal,
        };
        Ok((0..legal.len()).map(|at| f32::from(Some(at) == chosen)).collect())
    }

    fn confidence(&self, _: &Draft) -> f32 {
        self.confidence.get()
    }
}
