//! Examples that need no labelling: a tag, paired with a guard or an inferred formula that says the same.

use rustc_hash::FxHashSet;
use spec::{BinaryOp, Expr, Literal, simple_name};

use super::{Corpus, Example, Origin};
use crate::guards::guards;
use crate::read::{Member, Tag, TagName, param_names};
use crate::tokens::plain;
use crate::words::{Word, lexemes, stems};

/// What `mantic infer` found of a member: a postcondition, or the condition for an exception.
pub struct Formula {
    pub class: String,
    pub method: String,
    pub params: Vec<String>,
    pub exception: Option<String>,
    pub expr: Expr,
}

impl<'s> Corpus<'s> {
    /// One for each text, except those of `known`.
    pub fn mined<'e>(&'e self, formulas: &[Formula], known: &[Example]) -> Vec<Example<'e, 's>> {
        let throwing = self.members.iter().filter(|member| member.tags.iter().any(|tag| tag.exception.is_some()));
        let of_guards = throwing.flat_map(|member| {
            let all = guards(&self.library, member).into_iter();
            all.map(move |it| (Origin::Guard, member, Some(it.exception.to_string()), it.condition))
        });
        let of_formulas = formulas.iter().filter_map(|it| {
            let member = self.member(&it.class, &it.method, &it.params)?;
            Some((Origin::Formula, member, it.exception.clone(), it.expr.clone()))
        });
        let mut texts: FxHashSet<&str> = known.iter().map(|example| example.question.tag.text.as_str()).collect();
        let mut examples = Vec::new();
        for (origin, member, exception, condition) in of_guards.chain(of_formulas) {
            let is_its = |tag: &&Tag| match &exception {
                Some(thrown) => tag.exception.as_deref().map(simple_name) == Some(simple_name(thrown)),
                None => tag.name == TagName::Return,
            };
            let (tags, oracle) = (Vec::from_iter(member.tags.iter().filter(is_its)), plain(&condition));
            let [tag] = tags[..] else { continue };
            let is_said = agrees(member, tag, &oracle) && (exception.is_some() || is_promised(tag, &oracle));
            if is_said && texts.insert(&tag.text) {
                let example = |question| Example {
                    artifact: self.artifact,
                    origin,
                    question,
                    oracle: Some(oracle.clone()),
                    also: Vec::new(),
                };
                let of_tag = self.library.questions(member, tag).into_iter().map(example);
                examples.extend(of_tag.filter(|example| example.illegal_token().is_none()));
            }
        }
        examples
    }
}

/// Most of what holds of a result goes unsaid, so the text must have a word for each value in the formula, and be a
/// case just if the formula is one.
fn is_promised(tag: &Tag, oracle: &Expr) -> bool {
    let words = lexemes(&tag.text);
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.iter().any(|it| word.text.eq_ignore_ascii_case(it)));
    let is_unsaid = |part: &Expr| match part {
        Expr::Literal(Literal::Null | Literal::Bool(_)) => false,
        Expr::Literal(literal) => !words.iter().any(|word| word.literal().as_ref() == Some(literal)),
        Expr::Var(name) | Expr::Field(_, name) => !has(&[name]),
        _ => false,
    };
    let is_case = match oracle {
        Expr::Binary(BinaryOp::Eq, left, _) => **left == Expr::Result && has(&["true"]),
        _ => matches!(oracle, Expr::Binary(BinaryOp::Implies, ..)),
    };
    let is_plain = match oracle {
        Expr::Binary(BinaryOp::Eq, _, right) if **right == Expr::This => has(&["this"]),
        Expr::Binary(BinaryOp::Ne, ..) => has(&["never", "not", "non"]),
        _ => is_case,
    };
    is_plain && is_case == has(&["if", "when"]) && !oracle.contains(&is_unsaid)
}

/// Guards often check more or less than the tag says. A pair is kept if both name the same parameters in the same
/// order, both or neither speak of null, and the text has a word of each member that the guard uses.
fn agrees(member: &Member, tag: &Tag, oracle: &Expr) -> bool {
    let words = lexemes(&tag.text);
    let said: Vec<Word> = words.iter().flat_map(|word| stems(word.text)).collect();
    let place = |name: &str| words.iter().position(|word| word.text.eq_ignore_ascii_case(name));
    let names = param_names(&member.method);
    let has_same_params = names.len() == 1 || names.iter().all(|name| place(name).is_some() == oracle.mentions(name));
    let cases = oracle.operands(BinaryOp::Or);
    let places =
        cases.iter().map(|case| names.iter().filter(|name| case.mentions(name)).filter_map(|name| place(name)).min());
    let has_null = oracle.has(&Expr::Literal(Literal::Null));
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
