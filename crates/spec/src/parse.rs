//! The parser. It has no class path, so it tells a class from a variable by Java's naming convention.

use crate::expr::precedence::{CONDITIONAL, RELATIONAL};
use crate::lex::{Token, tokens};
use crate::{BinaryOp, Expr, Fold, Literal, Matcher, ParseError, Primitive, UnaryOp, names};
use std::str::FromStr;
use std::sync::Arc;

type Parsed<T = Expr> = Result<T, ParseError>;

/// Deeper nesting is refused, so that a bad formula cannot overflow the stack.
const MAX_DEPTH: usize = 200;

impl FromStr for Expr {
    type Err = ParseError;

    fn from_str(text: &str) -> Parsed {
        Parser::new(text)?.whole()
    }
}

/// The offset of a formula's `node`, counted in post-order, or of the first `word` from there on.
pub(crate) fn offset_of(text: &str, node: usize, word: Option<&str>) -> Option<usize> {
    let mut parser = Parser::new(text).ok()?;
    parser.whole().ok()?;
    let own = &parser.tokens[*parser.places.get(node)?..];
    let named = own.iter().find(|(_, token)| word.is_some_and(|word| *token == Token::Word(word)));
    named.or(own.first()).map(|(offset, _)| *offset)
}

struct Parser<'a> {
    tokens: Vec<(usize, Token<'a>)>,
    position: usize,
    depth: usize,
    /// For each node so far, in post-order, the token that stands for it: its operator or its name.
    places: Vec<usize>,
    /// Of the trees that have no parent yet.
    heights: Vec<usize>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Parsed<Self> {
        Ok(Parser { tokens: tokens(text)?, position: 0, depth: 0, places: Vec::new(), heights: Vec::new() })
    }

    fn whole(&mut self) -> Parsed {
        let expr = self.expression()?;
        if *self.peek(0) == Token::End { Ok(expr) } else { self.fail("an operator or the end") }
    }

    /// Every node passes through here. A long chain such as `a + b + ...` nests without any recursion of the parser.
    fn node(&mut self, place: usize, expr: Expr) -> Parsed {
        let first_child = self.heights.len() - expr.children().len();
        let height = 1 + self.heights.drain(first_child..).max().unwrap_or(0);
        self.heights.push(height);
        self.places.push(place);
        if height > MAX_DEPTH { self.fail("less nesting") } else { Ok(expr) }
    }

    fn expression(&mut self) -> Parsed {
        let left = self.conditional()?;
        let place = self.position;
        if !self.eat("==>") {
            return Ok(left);
        }
        let right = self.nested(Self::expression)?;
        self.node(place, Expr::binary(BinaryOp::Implies, left, right))
    }

    fn conditional(&mut self) -> Parsed {
        let condition = self.binary(CONDITIONAL + 1)?;
        let place = self.position;
        if !self.eat("?") {
            return Ok(condition);
        }
        let then = self.nested(Self::expression)?;
        self.expect(":")?;
        let otherwise = self.nested(Self::conditional)?;
        self.node(place, Expr::Conditional(condition.into(), then.into(), otherwise.into()))
    }

    fn binary(&mut self, least: u8) -> Parsed {
        let mut left = self.nested(Self::unary)?;
        loop {
            let place = self.position;
            if *self.peek(0) == Token::Word("instanceof") && RELATIONAL >= least {
                self.position += 1;
                let class = self.type_name()?;
                left = self.node(place + 1, Expr::InstanceOf(left.into(), class))?;
            } else if let Some(op) = self.symbol().and_then(BinaryOp::spelled).filter(|op| op.precedence() >= least) {
                self.position += 1;
                let right = self.binary(op.precedence() + 1)?;
                left = self.node(place, Expr::binary(op, left, right))?;
            } else {
                return Ok(left);
            }
        }
    }

    fn unary(&mut self) -> Parsed {
        let place = self.position;
        if let Some(op) = self.symbol().and_then(UnaryOp::spelled) {
            self.position += 1;
            let is_sign = op == UnaryOp::Negate && self.symbol().is_none();
            let operand = self.nested(Self::unary)?;
            let signed =
                if let (true, Expr::Literal(literal)) = (is_sign, &operand) { literal.negative() } else { None };
            return signed
                .map_or_else(|| self.node(place, Expr::Unary(op, operand.into())), |it| Ok(Expr::Literal(it)));
        }
        let Some(class) = self.cast() else { return self.postfix() };
        let operand = self.nested(Self::unary)?;
        self.node(place + 1, Expr::Cast(class, operand.into()))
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
            if operand_follows || Primitive::named(&class).is_some() {
                return Some(class);
            }
        }
        self.position = start;
        None
    }

    fn postfix(&mut self) -> Parsed {
        let mut expr = self.primary()?;
        loop {
            let place = self.position;
            if self.eat("[") {
                let index = self.followed_by("]")?;
                expr = self.node(place, Expr::Index(expr.into(), index))?;
            } else if self.eat(".") {
                let member = self.member(expr)?;
                expr = self.node(place + 1, member)?;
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
        let Some((matcher, items)) = Matcher::spelled(name).zip(streamed(&receiver)) else {
            return Ok(Expr::Call(receiver.into(), name.into(), self.arguments()?));
        };
        // The call of `stream` is no node of its own after all.
        self.places.pop();
        let var = self.word()?.into();
        self.expect("->")?;
        Ok(Expr::Stream { matcher, items: items.clone().into(), var, body: self.followed_by(")")? })
    }

    fn primary(&mut self) -> Parsed {
        if self.eat("(") {
            return Ok(*self.followed_by(")")?);
        }
        let place = self.position;
        let expr = self.named()?;
        self.node(if matches!(expr, Expr::Throws(_)) { place + 2 } else { place }, expr)
    }

    /// A literal, or what starts with a name.
    fn named(&mut self) -> Parsed {
        if let Token::Literal(literal) = self.peek(0).clone() {
            self.position += 1;
            return Ok(Expr::Literal(literal));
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
        if *self.peek(0) == Token::Word("new") {
            return self.fail("an expression without `new`");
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
            "calls" if self.is_before_method_reference() => {
                let collaborator = self.followed_by(":")?;
                self.expect(":")?;
                let method = self.word()?.into();
                self.expect(")")?;
                Ok(Expr::Calls(collaborator, method))
            }
            "throws" => {
                let class = self.type_name()?;
                self.expect(")")?;
                Ok(Expr::Throws(class))
            }
            _ => {
                let this = self.node(self.position - 2, Expr::This)?;
                Ok(Expr::Call(this.into(), name.into(), self.arguments()?))
            }
        }
    }

    /// Without one, `calls` is a method of `this`.
    fn is_before_method_reference(&self) -> bool {
        let is_of_name = |at: &usize| matches!(self.peek(*at), Token::Word(_) | Token::Symbol("."));
        let end = (0..).take_while(is_of_name).count();
        matches!((self.peek(end), self.peek(end + 1)), (Token::Symbol(":"), Token::Symbol(":")))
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

/// The `items` of `items.stream()` or `Arrays.stream(items)`.
fn streamed(call: &Expr) -> Option<&Expr> {
    match call {
        Expr::Call(items, name, args) if &**name == "stream" && args.is_empty() => Some(items),
        Expr::StaticCall(class, name, args) if &**name == "stream" && args.len() == 1 => {
            args.first().filter(|_| names::without_package(class) == "Arrays")
        }
        _ => None,
    }
}
