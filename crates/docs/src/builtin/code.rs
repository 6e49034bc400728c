//! What a member's body suggests of its oracle, for the scorers that may read it.

use super::clues::Clue;
use super::features::{add, class};
use super::trail;
use crate::guards::guards;
use crate::question::{Kind, Question};
use crate::tokens::{Token, plain, spelled};
use crate::words::{lexemes, word};

pub(super) struct BodyClues {
    words: Vec<String>,
    /// The tokens of each guard that may say what the tag says.
    guards: Vec<Vec<String>>,
}

/// Contracts are checked at the start of a body.
const MOST_WORDS: usize = 120;

impl BodyClues {
    pub fn of(question: &Question) -> Option<BodyClues> {
        let words = lexemes(question.member.declaration.body()?).into_iter().take(MOST_WORDS);
        let all = if question.kind == Kind::Post { Vec::new() } else { guards(question.library, question.member) };
        let conditions = all.into_iter().filter_map(|guard| match &question.exception {
            Some(exception) => (*exception == guard.exception).then_some(guard.condition),
            None => Some(guard.condition.negated_over_integers()),
        });
        let guards = conditions.map(|condition| spelled(&plain(&condition), false)).collect();
        Some(BodyClues { words: words.map(|lexeme| lexeme.text.to_owned()).collect(), guards })
    }

    pub fn clue(&self) -> Clue {
        let mut clue = Clue { name: Some(self.words.join(" ")), ..Clue::default() };
        add!(clue.features, "code", self.guards.len().min(2));
        for pair in self.words.windows(2).filter(|pair| pair[0] == "return") {
            add!(clue.features, "returns", word(&pair[1]));
        }
        clue
    }

    pub fn candidate(&self, written: &[Token], token: &Token, found: &mut Vec<u32>) {
        let name = if let Token::Param(name, _) = token { Some(name) } else { trail::symbol(token).map(|it| &it.name) };
        if name.is_some_and(|name| self.words.iter().any(|word| **word == **name)) {
            add!(found, "in the code", class(token));
        }
        if self.guards.is_empty() {
            return;
        }
        let (text, last) = (token.text(), written.last().map(Token::text));
        for guard in &self.guards {
            if guard.get(written.len()).is_some_and(|next| *next == text) {
                let is_followed = written.iter().zip(guard).all(|(token, text)| token.text() == **text);
                add!(found, "next in a guard", is_followed, *token == Token::End);
            } else if guard.windows(2).any(|pair| last.as_deref() == Some(&pair[0]) && pair[1] == text) {
                add!(found, "elsewhere in a guard");
            }
        }
    }
}
