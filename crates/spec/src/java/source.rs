//! Pieces of Java source, which know when they need parentheses.

use crate::expr::precedence::{POSTFIX, UNARY};
use crate::{BinaryOp, Classes, JavaType, Literal, UnaryOp, names};

#[derive(Clone)]
pub(super) struct Source {
    pub text: String,
    pub precedence: u8,
}

impl Source {
    pub fn primary(text: &str) -> Source {
        Source { text: text.to_owned(), precedence: POSTFIX }
    }

    pub fn literal(literal: &Literal) -> Source {
        let text = literal.to_string();
        Source { precedence: if text.starts_with('-') { UNARY } else { POSTFIX }, text }
    }

    pub fn string(text: &str) -> Source {
        Source::literal(&Literal::string(text))
    }

    pub fn call(callee: &str, args: impl IntoIterator<Item = String>) -> Source {
        Source::primary(&format!("{callee}({})", Vec::from_iter(args).join(", ")))
    }

    pub fn binary(op: BinaryOp, left: Source, right: Source) -> Source {
        let precedence = op.precedence();
        let text = format!("{} {} {}", left.at_least(precedence), op.spelling(), right.at_least(precedence + 1));
        Source { text, precedence }
    }

    pub fn followed_by(self, postfix: &str) -> Source {
        Source::primary(&(self.at_least(POSTFIX) + postfix))
    }

    pub fn prefixed(self, op: UnaryOp) -> Source {
        self.after(op.spelling())
    }

    pub fn cast(self, ty: &str) -> Source {
        self.after(&format!("({ty}) "))
    }

    /// After a prefix, a minus could read as a decrement or a subtraction.
    fn after(self, prefix: &str) -> Source {
        let least = if self.text.starts_with('-') { POSTFIX } else { UNARY };
        Source { text: format!("{prefix}{}", self.at_least(least)), precedence: UNARY }
    }

    /// Its text, in parentheses if it binds less tightly than that.
    pub fn at_least(self, precedence: u8) -> String {
        if self.precedence >= precedence { self.text } else { format!("({})", self.text) }
    }
}

/// The raw type as Java in any package can write it, which for a class that is not public is `Object`.
pub fn java_type(ty: &JavaType, classes: &dyn Classes) -> String {
    match ty {
        JavaType::Prim(primitive) => primitive.keyword().to_owned(),
        JavaType::Array(element) => java_type(element, classes) + "[]",
        _ => {
            let class = ty.class_name().and_then(|name| classes.class(name)).filter(|class| class.is_public);
            class.map_or_else(|| "Object".to_owned(), |class| names::without_java_lang(&class.source_name).to_owned())
        }
    }
}

pub(super) fn is_public(ty: &JavaType, classes: &dyn Classes) -> bool {
    match ty {
        JavaType::Array(element) => is_public(element, classes),
        _ => {
            ty.is_null() || ty.class_name().is_none_or(|name| classes.class(name).is_some_and(|class| class.is_public))
        }
    }
}
