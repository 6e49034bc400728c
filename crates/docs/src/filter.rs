//! The token filter: an oracle in the making, and the tokens that keep it well formed and well typed.

use std::sync::Arc;

use spec::{BinaryOp, Expr, Fold, JavaType, Literal, Matcher, UnaryOp};

use crate::question::Kind;
use crate::tokens::{Sort, Token, Type, Types};
use crate::vocabulary::Vocabulary;

#[derive(Clone, Default)]
pub struct Partial {
    pub tokens: Vec<Token>,
    /// The operators and brackets that wait for an operand, outermost first.
    waiting: Vec<Waiting>,
    /// The operand just written. `None` where one must come next.
    operand: Option<Operand>,
}

#[derive(Clone)]
struct Waiting {
    token: Token,
    operands: Vec<Operand>,
    /// The variable, if the token is a quantifier.
    var: Arc<str>,
}

#[derive(Clone)]
struct Operand {
    expr: Expr,
    ty: Type,
}

/// The precedence of `||`, from which on operators bind more tightly than `?`.
const ABOVE_CONDITIONAL: u8 = 4;
const MOST_OPEN_BRACKETS: usize = 4;

impl Partial {
    pub(crate) fn sort(&self) -> Option<Sort> {
        self.operand.as_ref().map(|operand| operand.ty.sort)
    }

    /// The innermost operator or bracket that is not complete.
    pub fn waiting(&self) -> Option<&Token> {
        self.waiting.last().map(|waiting| &waiting.token)
    }

    /// The whole oracle, once [`Token::End`] is written.
    pub fn finished(&self) -> Option<&Expr> {
        self.operand.as_ref().filter(|_| self.tokens.last() == Some(&Token::End)).map(|operand| &operand.expr)
    }

    pub(crate) fn legal(&self, vocabulary: &Vocabulary) -> Vec<Token> {
        let Some(operand) = &self.operand else { return self.operands(vocabulary) };
        let mut legal = self.suffixes(vocabulary, operand);
        legal.extend(self.operators(vocabulary));
        legal.extend(self.closers(vocabulary));
        legal
    }

    fn operands(&self, vocabulary: &Vocabulary) -> Vec<Token> {
        let types = &vocabulary.question.library.types;
        // Anything may open a clause, since an operator can still make a truth value of it.
        let opens_clause = match self.waiting() {
            Some(Token::Binary(op)) => matches!(op, BinaryOp::And | BinaryOp::Or),
            Some(Token::Member(_) | Token::Function(_) | Token::Index) => false,
            _ => true,
        };
        let is_taken = |ty: &Type| self.waiting.last().is_some_and(|waiting| waiting.may_take(types, ty, 0));
        let is_fit = |(token, ty): &&(Token, Type)| match token {
            Token::Literal(Literal::Bool(_)) if opens_clause => match self.waiting() {
                None => vocabulary.question.kind == Kind::Throws && *token == Token::Literal(Literal::Bool(true)),
                Some(waiting) => matches!(waiting, Token::Then | Token::Else),
            },
            Token::Literal(Literal::Null | Literal::String(_)) if opens_clause => false,
            Token::Literal(Literal::String(_)) if matches!(self.waiting(), Some(Token::Binary(_))) => {
                self.waiting() == Some(&Token::Binary(BinaryOp::Add))
            }
            Token::Literal(Literal::Null) if matches!(self.tokens[..], [.., Token::This, Token::Binary(_)]) => false,
            Token::Literal(_) => opens_clause || is_taken(ty),
            _ => opens_clause || !ty.sort.is_primitive() || is_taken(ty),
        };
        let named = vocabulary.roots.iter().chain(&vocabulary.values).filter(is_fit).map(|(token, _)| token.clone());
        let mut legal: Vec<Token> = named.chain((0..self.bindings(types).count()).map(Token::Bound)).collect();
        if self.may_open() {
            legal.push(Token::Open);
            let is_wanted = |fold: &&Fold| opens_clause || !matches!(fold, Fold::Forall | Fold::Exists);
            legal.extend(Fold::ALL.iter().filter(is_wanted).map(|fold| Token::Range(*fold)));
        }
        legal
    }

    fn may_open(&self) -> bool {
        self.waiting.iter().filter(|waiting| waiting.token.precedence().is_none()).count() < MOST_OPEN_BRACKETS
    }

    /// The quantifiers whose variable is in scope, each with the variable's type.
    fn bindings<'p>(&'p self, types: &'p Types) -> impl Iterator<Item = (&'p Waiting, Type)> {
        self.waiting.iter().filter_map(|waiting| match waiting.token {
            Token::Stream(_) => Some((waiting, types.element(&waiting.operands[0].ty)?)),
            Token::Range(_) if waiting.operands.len() == 2 => Some((waiting, types.of(&JavaType::INT))),
            _ => None,
        })
    }

    fn suffixes(&self, vocabulary: &Vocabulary, operand: &Operand) -> Vec<Token> {
        let question = vocabulary.question;
        let (types, method) = (&question.library.types, &question.member.method);
        if matches!(operand.expr, Expr::Literal(_)) {
            return Vec::new();
        }
        let may_open = self.may_open();
        let is_fit = |token: &&Token| match token {
            Token::Member(it) | Token::Function(it) if it.is_open() && !may_open => false,
            // An oracle that calls its own member says nothing.
            Token::Member(it) => {
                operand.expr != Expr::This || it.name != method.name || it.is_open() == method.params.is_empty()
            }
            Token::Function(_) => may_take(types, token, &[&operand.ty], 0),
            Token::Cast(_) | Token::Unary(_) if matches!(operand.expr, Expr::Cast(..) | Expr::Unary(..)) => false,
            _ => types.result(token, &[&operand.ty]).is_some(),
        };
        let unary: Vec<Token> = UnaryOp::ALL.iter().map(|op| Token::Unary(*op)).collect();
        let members = types.members(&operand.ty);
        let tests = vocabulary.tests.iter().filter(|test| !members.contains(test));
        let mut legal: Vec<Token> = members.iter().chain(tests).chain(&unary).filter(is_fit).cloned().collect();
        if may_open && matches!(operand.ty.sort, Sort::Array | Sort::Collection) {
            legal.extend((operand.ty.sort == Sort::Array).then_some(Token::Index));
            legal.extend(Matcher::ALL.iter().map(|matcher| Token::Stream(*matcher)));
        }
        let is_late = |part: &Expr| matches!(part, Expr::Result | Expr::Old(_));
        let is_state = !matches!(operand.expr, Expr::This | Expr::Var(_) | Expr::StaticField(..));
        if question.kind == Kind::Post && !method.is_constructor() && is_state && !operand.expr.contains(&is_late) {
            legal.push(Token::Old);
        }
        legal
    }

    fn operators(&self, vocabulary: &Vocabulary) -> Vec<Token> {
        use BinaryOp::*;
        let types = &vocabulary.question.library.types;
        let binary = BinaryOp::ALL.iter().filter(|op| **op != Implies).map(|op| Token::Binary(*op));
        let of_post =
            [Token::Iff, Token::If, Token::Also].into_iter().filter(|_| vocabulary.question.kind == Kind::Post);
        let mut last = None;
        let is_fit = |token: &Token| {
            let level = token.precedence().unwrap_or(ABOVE_CONDITIONAL);
            if last.as_ref().is_none_or(|(known, _)| *known != level) {
                last = Some((level, self.left_of(types, level).map(|(ty, _)| ty)));
            }
            let Some((_, Some(left))) = &last else { return false };
            match token {
                Token::Binary(And | Or) | Token::Iff | Token::If | Token::Also | Token::Then => is_truth(left),
                _ => left.sort != Sort::Boolean && types.result(token, &[left, left]).is_some(),
            }
        };
        binary.chain(of_post).chain(self.may_open().then_some(Token::Then)).filter(is_fit).collect()
    }

    fn closers(&self, vocabulary: &Vocabulary) -> Vec<Token> {
        let types = &vocabulary.question.library.types;
        let Some((ty, left)) = self.left_of(types, 0) else { return Vec::new() };
        let Some(bracket) = self.waiting[..left].last() else {
            return Vec::from_iter((is_truth(&ty) && self.says_something(vocabulary)).then_some(Token::End));
        };
        if bracket.token == Token::Then {
            return vec![Token::Else];
        }
        let operands = bracket.types_with(&ty);
        let is_counted = bracket.token.further_operands().iter().any(|further| 1 + further.len() == operands.len());
        let is_complete = is_counted && types.result(&bracket.token, &operands).is_some();
        let comma = bracket.may_take(types, &ty, 1).then_some(Token::Comma);
        comma.into_iter().chain(is_complete.then_some(Token::Close)).collect()
    }

    /// A precondition must be about its parameter, and a postcondition about what the call leaves.
    fn says_something(&self, vocabulary: &Vocabulary) -> bool {
        let question = vocabulary.question;
        self.tokens.iter().any(|token| match (question.kind, token) {
            (Kind::Pre, Token::Param(_, place)) => question.tag.param.is_none_or(|subject| subject == *place),
            (Kind::Post, Token::Result | Token::This) => true,
            (Kind::Throws, Token::Param(..) | Token::This) => true,
            (Kind::Throws, Token::Literal(Literal::Bool(true))) => self.tokens.len() == 1,
            _ => false,
        })
    }

    /// The type of what stands left of an operator of that precedence, and how much would then still wait.
    fn left_of(&self, types: &Types, level: u8) -> Option<(Type, usize)> {
        let operand = self.operand.as_ref()?;
        let (mut ty, mut left) = (operand.ty.clone(), self.waiting.len());
        while let Some(waiting) = self.waiting[..left].last().filter(|it| it.token.precedence() >= Some(level)) {
            let is_innermost = left == self.waiting.len();
            if is_innermost && waiting.operands[0].expr == operand.expr && waiting.token != Token::Binary(BinaryOp::Mul)
            {
                return None;
            }
            ty = types.result(&waiting.token, &waiting.types_with(&ty))?;
            left -= 1;
        }
        Some((ty, left))
    }

    /// `token` is one of [`Self::legal`]. `None` if that shows a fault which types alone did not, such as an ambiguous
    /// call, or a clause that repeats or denies an earlier one.
    pub(crate) fn with(&self, token: &Token, vocabulary: &Vocabulary) -> Option<Partial> {
        let question = vocabulary.question;
        let types = &question.library.types;
        let mut next = self.clone();
        next.tokens.push(token.clone());
        match token {
            Token::This | Token::Result | Token::Param(..) | Token::Literal(_) | Token::Constant(_) => {
                let (_, ty) = vocabulary.roots.iter().chain(&vocabulary.values).find(|(known, _)| known == token)?;
                next.operand = Some(Operand { expr: token.applied(Vec::new(), &Arc::default()), ty: ty.clone() });
            }
            Token::Bound(depth) => {
                let (quantifier, ty) = self.bindings(types).nth(*depth)?;
                next.operand = Some(Operand { expr: token.applied(Vec::new(), &quantifier.var), ty });
            }
            Token::Member(it) | Token::Function(it) if it.is_open() => next.wait(token, vocabulary),
            Token::Open | Token::Range(_) | Token::Index | Token::Stream(_) => next.wait(token, vocabulary),
            Token::Member(_)
            | Token::Function(_)
            | Token::Unary(_)
            | Token::Old
            | Token::Cast(_)
            | Token::InstanceOf(_) => {
                next.wait(token, vocabulary);
                next.complete(types)?;
            }
            Token::Binary(_) | Token::Iff | Token::If | Token::Also | Token::Then => {
                next.reduce(types, token.precedence().unwrap_or(ABOVE_CONDITIONAL))?;
                next.wait(token, vocabulary);
            }
            Token::Else | Token::Comma => {
                next.reduce(types, 0)?;
                let bracket = next.waiting.last_mut()?;
                bracket.operands.extend(next.operand.take());
                if *token == Token::Else {
                    bracket.token = Token::Else;
                }
            }
            Token::Close => {
                next.reduce(types, 0)?;
                next.complete(types)?;
            }
            Token::End => {
                next.reduce(types, 0)?;
                question.library.accepts(&next.operand.as_ref()?.expr, &question.site).then_some(())?;
            }
        }
        Some(next)
    }

    fn wait(&mut self, token: &Token, vocabulary: &Vocabulary) {
        let first = match token {
            Token::Range(_) => "i",
            Token::Stream(_) => "e",
            _ => "",
        };
        let params = vocabulary.question.site.params.iter().map(|(name, _)| name);
        let taken: Vec<&Arc<str>> = params.chain(self.waiting.iter().map(|waiting| &waiting.var)).collect();
        let mut var = first.to_owned();
        while !var.is_empty() && taken.iter().any(|name| ***name == var) {
            var += first;
        }
        self.waiting.push(Waiting {
            token: token.clone(),
            operands: Vec::from_iter(self.operand.take()),
            var: var.into(),
        });
    }

    fn reduce(&mut self, types: &Types, level: u8) -> Option<()> {
        while self.waiting().is_some_and(|token| token.precedence() >= Some(level)) {
            self.complete(types)?;
        }
        Some(())
    }

    fn complete(&mut self, types: &Types) -> Option<()> {
        let Waiting { token, mut operands, var } = self.waiting.pop()?;
        operands.extend(self.operand.take());
        if let (Token::Binary(op @ (BinaryOp::And | BinaryOp::Or)), [left, right]) = (&token, &operands[..]) {
            let is_idle = |earlier: &Expr| *earlier == right.expr || *earlier == right.expr.negated_over_integers();
            (!left.expr.operands(*op).into_iter().any(is_idle)).then_some(())?;
        }
        let ty = types.result(&token, &operands.iter().map(|operand| &operand.ty).collect::<Vec<_>>())?;
        let expr = token.applied(operands.into_iter().map(|operand| operand.expr).collect(), &var);
        self.operand = Some(Operand { expr, ty });
        Some(())
    }
}

impl Waiting {
    fn types_with<'w>(&'w self, last: &'w Type) -> Vec<&'w Type> {
        self.operands.iter().map(|operand| &operand.ty).chain([last]).collect()
    }

    fn may_take(&self, types: &Types, next: &Type, least_more: usize) -> bool {
        match self.token.precedence() {
            Some(_) => types.result(&self.token, &self.types_with(next)).is_some(),
            None => may_take(types, &self.token, &self.types_with(next), least_more),
        }
    }
}

/// Whether some overload starts with those operands, and takes at least `least_more` after them.
fn may_take(types: &Types, token: &Token, given: &[&Type], least_more: usize) -> bool {
    token.further_operands().iter().filter(|further| 1 + further.len() >= given.len() + least_more).any(|further| {
        let rest: Vec<Type> = further[given.len() - 1..].iter().map(|java| types.of(java)).collect();
        types.result(token, &given.iter().copied().chain(&rest).collect::<Vec<_>>()).is_some()
    })
}

fn is_truth(ty: &Type) -> bool {
    ty.sort == Sort::Boolean || ty.java.is_class("java.lang.Boolean")
}
