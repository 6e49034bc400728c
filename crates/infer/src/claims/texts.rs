//! Claims about a string: what it is, and how it starts and ends.

use super::{Catalogue, Strength};
use crate::computed;
use spec::Expr;

impl Catalogue<'_> {
    pub(super) fn text(&mut self) {
        let vocabulary = self.vocabulary;
        for constant in &vocabulary.texts {
            let constant = Expr::Literal(constant.clone());
            self.is(&constant);
            let templates =
                ["$0.startsWith($1)", "$0.endsWith($1)", "$0.contains($1)", "!$0.contains($1)", "!$0.endsWith($1)"];
            self.relate(Strength::Bound, &templates[..2], &constant);
            self.hint(&templates[2..], &constant);
        }
        for constant in &vocabulary.chars {
            self.hint(&["$0.indexOf($1) >= 0", "$0.indexOf($1) < 0"], &Expr::Literal(constant.clone()));
        }
        computed::texts(&self.others, vocabulary).iter().for_each(|text| self.is(text));
    }
}
