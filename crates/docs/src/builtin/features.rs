//! What the features of the three tasks share.

use spec::{BinaryOp, Literal, UnaryOp};

use super::linear::{Feature, feature};
use super::text::{self, Item, cue};
use crate::question::Question;
use crate::tokens::{Sort, Token};
use crate::words::{Word, word};

/// Adds the feature of that name with those values.
macro_rules! add {
    ($features:expr, $name:literal $(, $value:expr)*) => {
        $features.push($crate::builtin::linear::feature(&[const { $crate::words::word($name) } $(, $value as u32)*]))
    };
}
pub(super) use add;

/// What stays the same through all steps for one question.
pub(super) struct Facts {
    pub items: Vec<Item>,
    /// The kind of oracle, and whether it comes from a sentence of the description.
    pub task: u32,
    pub kind: u32,
    pub exception: Word,
    pub params: Vec<Sort>,
    pub subject: Option<usize>,
    /// The sort of the `@param`'s subject or of the result, and whether that is the class itself.
    pub sort: u32,
    pub method: Vec<Word>,
}

impl Facts {
    pub fn of(question: &Question) -> Facts {
        let (site, types) = (&question.site, &question.library.types);
        let about = question.tag.param.map(|place| &site.params[place].1).or(site.result.as_ref());
        let is_own = about
            .and_then(|ty| ty.class_name())
            .is_some_and(|name| types.classes.as_supertype(&site.class, name).is_some());
        let exception = question.exception.as_deref().unwrap_or_default();
        let families =
            ["Null", "OutOfBounds", "IllegalArgument", "IllegalState", "Unsupported", "NoSuch", "IOException"];
        Facts {
            items: text::items(question),
            task: question.kind as u32 + 3 * u32::from(question.tag.name == crate::TagName::Text),
            kind: question.kind as u32,
            exception: families.into_iter().find(|family| exception.contains(family)).map_or(0, word),
            params: site.params.iter().map(|(_, ty)| types.of(ty).sort).collect(),
            subject: question.tag.param,
            sort: about.map_or(0, |ty| 1 + types.of(ty).sort as u32) + 16 * u32::from(is_own && !site.is_static),
            method: crate::words::stems(&question.member.method.name),
        }
    }
}

/// The cues of the items, with one mark for each run of ordinary words.
pub(super) fn outline<'i>(items: impl IntoIterator<Item = &'i Item>) -> Vec<Word> {
    let mut outline: Vec<Word> = items.into_iter().map(|item| item.cue).collect();
    outline.dedup_by(|a, b| a == b && [cue::WORD, cue::HINT, cue::OWN].contains(a));
    outline
}

/// The cues of the items that are not nouns.
pub(super) fn skeleton<'i>(items: impl IntoIterator<Item = &'i Item>) -> Vec<Word> {
    let cues = items.into_iter().map(|item| item.cue);
    cues.filter(|it| ![cue::WORD, cue::HINT, cue::OWN, cue::ARGUMENT].contains(it)).collect()
}

/// The first `count` words as one value. A shorter list differs from every longer one.
pub(super) fn first(words: &[Word], count: usize) -> Feature {
    feature(&words[..count.min(words.len())]).wrapping_add(count as u32)
}

/// Tokens of one class share their weights for the context.
pub(super) fn class(token: &Token) -> usize {
    match token {
        Token::Binary(op) => *op as usize,
        Token::This => 20,
        Token::Result => 21,
        Token::Param(..) => 22,
        Token::Bound(_) => 23,
        Token::Literal(Literal::Null) => 24,
        Token::Literal(Literal::Bool(truth)) => 25 + usize::from(*truth),
        Token::Literal(Literal::Int(0)) => 27,
        Token::Literal(Literal::Int(1)) => 28,
        Token::Literal(Literal::String(_) | Literal::Char(_)) => 29,
        Token::Literal(_) => 30,
        Token::Constant(_) => 31,
        Token::Open => 32,
        Token::Range(_) => 33,
        Token::Member(it) => match &*it.name {
            "length" | "size" => 34,
            "isEmpty" => 35,
            "equals" => 36,
            _ => 37 + usize::from(it.ty == spec::JavaType::BOOLEAN),
        },
        Token::Function(_) => 39,
        Token::Index => 40,
        Token::Stream(matcher) => 41 + *matcher as usize,
        Token::Unary(op) => 44 + usize::from(*op == UnaryOp::Not),
        Token::Old => 46,
        Token::Cast(_) => 47,
        Token::InstanceOf(_) => 48,
        Token::Iff => 49,
        Token::If => 50,
        Token::Also => 51,
        Token::Then => 52,
        Token::Else => 53,
        Token::Comma => 54,
        Token::Close => 55,
        Token::End => 56,
    }
}

pub(super) fn shape(tokens: &[Token]) -> Feature {
    feature(&tokens.iter().map(|token| class(token) as u32).collect::<Vec<_>>())
}

/// The operator that says the same after a "not".
pub(super) fn opposite(op: BinaryOp) -> BinaryOp {
    use BinaryOp::*;
    let pairs = [(Lt, Ge), (Le, Gt), (Eq, Ne), (And, Or)];
    pairs.into_iter().find_map(|(a, b)| (op == a).then_some(b).or((op == b).then_some(a))).unwrap_or(op)
}
