//! The parser. It has no class path, so it tells a class from a variable by Java's naming convention.

use crate::expr::precedence::{CONDITIONAL, RELATIONAL};
use crate::lex::{Token, tokens};
use crate::{BinaryOp, Expr, Fold, Literal, Matcher, UnaryOp, names};
use std::str::FromStr;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {expected} at offset {offset}")]
pub struct ParseError {
    /// In bytes from the start of the formula.
    pub offset: usize,
    pub expected: &'static str,
}

type Parsed<T = Expr> = Result<T, ParseError>;

/// Deeper nesting is refused, so that a bad formula cannot overflow the stack.
const MAX_DEPTH: usize = 200;

impl FromStr for Expr {
    type Err = ParseError;

    fn from_str(text: &str) -> Parsed {
        let mut parser = Parser { tokens: tokens(text)?, position: 0, depth: 0 };
        let expr = parser.expression()?;
        if *parser.peek(0) == Token::End { Ok(expr) } else { parser.fail("an operator or the end") }
    }
}

struct Parser<'a> {
    tokens: Vec<(usize, Token<'a>)>,
    position: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn expression(&mut self) -> Parsed {
        let left = self.conditional()?;
        if !self.eat("==>") {
            return Ok(left);
        }
        Ok(Expr::binary(BinaryOp::Implies, left, self.nested(Self::expression)?))
    }

    fn conditional(&mut self) -> Parsed {
        let condition = self.binary(CONDITIONAL + 1)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        let then = self.nested(Self::expression)?;
        self.expect(":")?;
        Ok(Expr::Conditional(condition.into(), then.into(), self.nested(Self::conditional)?.into()))
    }

    fn binary(&mut self, least: u8) -> Parsed {
        let mut left = self.nested(Self::unary)?;
        loop {
            if *self.peek(0) == Token::Word("instanceof") && RELATIONAL >= least {
                self.position += 1;
                left = Expr::InstanceOf(left.into(), self.type_name()?);
            } else if let Some(op) = self.symbol().and_then(BinaryOp::spelled).filter(|op| op.precedence() >= least) {
                self.position += 1;
                left = Expr::binary(op, left, self.binary(op.precedence() + 1)?);
            } else {
                return Ok(left);
            }
        }
    }

    fn unary(&mut self) -> Parsed {
        if let Some(op) = self.symbol().and_then(UnaryOp::spelled) {
            self.position += 1;
            let is_sign = op == UnaryOp::Negate && self.symbol().is_none();
            let operand = self.nested(Self::unary)?;
            let signed =
                if let (true, Expr::Literal(literal)) = (is_sign, &operand) { literal.negative() } else { None };
            return Ok(signed.map_or_else(|| Expr::Unary(op, operand.into()), Expr::Literal));
        }
        match self.cast() {
            Some(class) => Ok(Expr::Cast(class, self.nested(Self::unary)?.into())),
            None => self.postfix(),
        }
    }

    /// Reads `(T)` if what follows makes it a cast, and nothing otherwise.
    fn cast(&mut self) -> Option<Arc<str>> {
        let start = self.position;
        if self.eat("(")
            && let Ok(class) = self.type_name()
            && self.eat(")")
        {
            let operand_follows = match self.peek(0) {
                Token::Word(word) => *word != "instanceof",
                Token::Symbol(symbol) => ["(", "!", "~"].contains(symbol),
                Token::Literal(_) => true,
                Token::End => false,
            };
            if operand_follows || names::is_primitive(&class) {
                return Some(class);
            }
        }
        self.position = start;
        None
    }

    fn postfix(&mut self) -> Parsed {
        let mut expr = self.primary()?;
        loop {
            if self.eat("[") {
                expr = Expr::Index(expr.into(), self.expression()?.into());
                self.expect("]")?;
            } else if self.eat(".") {
                expr = self.member(expr)?;
            } else {
                return Ok(expr);
            }
        }
    }

    fn member(&mut self, receiver: Expr) -> Parsed {
        let name = self.word()?;
        if !self.eat("(") {
            return Ok(Expr::Field(receiver.into(), name.into()));
        }
        match (Matcher::spelled(name), receiver) {
            (Some(matcher), Expr::Call(items, stream, args)) if &*stream == "stream" && args.is_empty() => {
                let var = self.word()?.into();
                self.expect("->")?;
                Ok(Expr::Stream { matcher, items, var, body: self.followed_by(")")? })
            }
            (_, receiver) => Ok(Expr::Call(receiver.into(), name.into(), self.arguments()?)),
        }
    }

    fn primary(&mut self) -> Parsed {
        if let Token::Literal(literal) = self.peek(0).clone() {
            self.position += 1;
            return Ok(Expr::Literal(literal));
        }
        if self.eat("(") {
            return Ok(*self.followed_by(")")?);
        }
        if let Some(class) = self.owner() {
            let name = self.word()?;
            if self.eat("(") {
                return Ok(Expr::StaticCall(class, name.into(), self.arguments()?));
            }
            return Ok(
                Literal::named(&class, name).map_or_else(|| Expr::StaticField(class, name.into()), Expr::Literal)
            );
        }
        let word = self.word().or_else(|_| self.fail("an expression"))?;
        if self.eat("(") {
            return self.function(word);
        }
        Ok(match word {
            "this" => Expr::This,
            "result" => Expr::Result,
            _ => Expr::Var(word.into()),
        })
    }

    /// The rest of `name(`: a form of the language, or else a method of `this`.
    fn function(&mut self, name: &str) -> Parsed {
        if let Some(fold) = Fold::spelled(name) {
            let var = self.word()?.into();
            self.expect(",")?;
            let (low, high) = (self.followed_by(",")?, self.followed_by(",")?);
            return Ok(Expr::Range { fold, var, low, high, body: self.followed_by(")")? });
        }
        match name {
            "old" => Ok(Expr::Old(self.followed_by(")")?)),
            "near" => {
                let mut args = vec![*self.followed_by(",")?, self.expression()?];
                if self.eat(",") {
                    args.push(self.expression()?);
                }
                self.expect(")")?;
                Ok(Expr::Near(args))
            }
            "reach" => {
                let start = self.followed_by(",")?;
                let mut fields = vec![self.word()?.into()];
                while self.eat(",") {
                    fields.push(self.word()?.into());
                }
                self.expect(")")?;
                Ok(Expr::Reach(start, fields))
            }
            "throws" => {
                let class = self.type_name()?;
                self.expect(")")?;
                Ok(Expr::Throws(class))
            }
            _ => Ok(Expr::Call(Expr::This.into(), name.into(), self.arguments()?)),
        }
    }

    /// Reads the class and the dot before a static member, if the words ahead name one.
    fn owner(&mut self) -> Option<Arc<str>> {
        let mut words = Vec::new();
        while let (Token::Word(word), Token::Symbol(".")) = (self.peek(2 * words.len()), self.peek(2 * words.len() + 1))
        {
            words.push(*word);
        }
        if matches!(words.first(), Some(&("this" | "result"))) {
            return None;
        }
        let is_camel_case = |word: &str| word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
        // After a package, capitals alone name a class too, as in `java.util.UUID`.
        let outermost = (0..words.len())
            .find(|&at| is_camel_case(words[at]) || at >= 2 && words[at].starts_with(char::is_uppercase))?;
        let length = outermost + 1 + words[outermost + 1..].iter().take_while(|word| is_camel_case(word)).count();
        self.position += 2 * length;
        Some(names::qualified(&words[..length].join(".")))
    }

    fn type_name(&mut self) -> Parsed<Arc<str>> {
        let mut name = self.word()?.to_owned();
        while self.eat(".") {
            name = format!("{name}.{}", self.word()?);
        }
        while self.eat("[") {
            self.expect("]")?;
            name += "[]";
        }
        Ok(names::qualified(&name))
    }

    fn arguments(&mut self) -> Parsed<Vec<Expr>> {
        let mut args = Vec::new();
        while !self.eat(")") {
            if !args.is_empty() {
                self.expect(",")?;
            }
            args.push(self.expression()?);
        }
        Ok(args)
    }

    fn followed_by(&mut self, symbol: &'static str) -> Parsed<Box<Expr>> {
        let expr = self.expression()?;
        self.expect(symbol)?;
        Ok(expr.into())
    }

    fn nested(&mut self, rule: fn(&mut Self) -> Parsed) -> Parsed {
        if self.depth == MAX_DEPTH {
            return self.fail("less nesting");
        }
        self.depth += 1;
        let parsed = rule(self);
        self.depth -= 1;
        parsed
    }

    fn peek(&self, ahead: usize) -> &Token<'a> {
        self.tokens.get(self.position + ahead).map_or(&Token::End, |(_, token)| token)
    }

    fn symbol(&self) -> Option<&'static str> {
        if let Token::Symbol(symbol) = self.peek(0) { Some(symbol) } else { None }
    }

    fn word(&mut self) -> Parsed<&'a str> {
        let &Token::Word(word) = self.peek(0) else { return self.fail("a name") };
        self.position += 1;
        Ok(word)
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let is_next = self.symbol() == Some(symbol);
        self.position += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, symbol: &'static str) -> Parsed<()> {
        if self.eat(symbol) { Ok(()) } else { self.fail(symbol) }
    }

    fn fail<T>(&self, expected: &'static str) -> Parsed<T> {
        Err(ParseError { offset: self.tokens[self.position].0, expected })
    }
}
