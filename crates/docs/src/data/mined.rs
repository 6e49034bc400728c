//! Examples that need no labelling: a `@throws` tag, paired with the guards that throw its exception.

use rustc_hash::FxHashSet;
use spec::{BinaryOp, Expr, Literal};

use super::{Corpus, Example, Origin};
use crate::read::{Member, Tag, guards::guards, param_names};
use crate::tokens::{operands, plain};
use crate::words::{Word, lexemes, stems};

impl<'s> Corpus<'s> {
    /// One for each text, except those of `known`.
    pub fn mined<'e>(&'e self, known: &[Example]) -> Vec<Example<'e, 's>> {
        let mut texts: FxHashSet<&str> = known.iter().map(|example| example.question.tag.text.as_str()).collect();
        let mut examples = Vec::new();
        for member in self.members.iter().filter(|member| member.tags.iter().any(|tag| tag.exception.is_some())) {
            for guard in guards(&self.library, member) {
                let tags: Vec<&Tag> =
                    member.tags.iter().filter(|it| it.exception.as_ref() == Some(&guard.exception)).collect();
                let oracle = plain(&guard.condition);
                let [tag] = tags[..] else { continue };
                if agrees(member, tag, &oracle) && texts.insert(&tag.text) {
                    let example = |question| {
                        let oracle = Some(oracle.clone());
                        Example { artifact: self.artifact, origin: Origin::Guard, question, oracle, also: Vec::new() }
                    };
                    let of_tag = self.library.questions(member, tag).into_iter().map(example);
                    examples.extend(of_tag.filter(|example| example.illegal_token().is_none()));
                }
            }
        }
        examples
    }
}

/// Guards often check more or less than the tag says. A pair is kept if both name the same parameters in the same
/// order, both or neither speak of null, and the text has a word of each member that the guard uses.
fn agrees(member: &Member, tag: &Tag, oracle: &Expr) -> bool {
    let words = lexemes(&tag.text);
    let said: Vec<Word> = words.iter().flat_map(|word| stems(word.text)).collect();
    let place = |name: &str| words.iter().position(|word| word.text.eq_ignore_ascii_case(name));
    let names = param_names(&member.method);
    let has_same_params = names.len() == 1 || names.iter().all(|name| place(name).is_some() == oracle.mentions(name));
    let cases = operands(oracle, BinaryOp::Or);
    let places =
        cases.iter().map(|case| names.iter().filter(|name| case.mentions(name)).filter_map(|name| place(name)).min());
    let has_null = oracle.contains(&|part| *part == Expr::Literal(Literal::Null));
    let is_unsaid = |part: &Expr| match part {
        Expr::Call(_, name, _) | Expr::StaticCall(_, name, _) => {
            !stems(name).iter().skip_while(|it| stems("is").contains(it)).any(|it| said.contains(it))
        }
        Expr::Binary(BinaryOp::And, ..) => place("and").is_none(),
        _ => false,
    };
    let has_alternatives = place("or").is_some() || cases.len() == 1;
    has_same_params
        && places.is_sorted()
        && has_null == place("null").is_some()
        && has_alternatives
        && !oracle.contains(&is_unsaid)
        && !matches!(oracle, Expr::Literal(_))
}
