//! The phrases that name a value: a parameter, the object, one of its getters, a literal, or a calculation.

use spec::{Expr, JavaType, Literal};

use super::{Reader, Readings, rules};
use crate::read::param_names;
use crate::tokens::{Symbol, Token, is_observer};
use crate::words::{self, Lexeme};

/// Of a piece of Java in the text.
const MOST_LEXEMES: usize = 16;

const ARTICLE: &str = "the|its? given|specified|supplied|provided|passed|input|current?";

impl Reader<'_, '_> {
    pub(super) fn values(&self, at: usize) -> Readings {
        self.once("value", at, || [self.plain_values(at), self.calculations(at)].concat())
    }

    pub(super) fn calculations(&self, at: usize) -> Readings {
        let params = self.params();
        let of_both = if params.len() == 2 { self.by_rules(rules::OF_BOTH, &params, at) } else { Vec::new() };
        let mut readings = [self.by_rules(rules::CALCULATIONS, &[], at), of_both].concat();
        readings.retain(|(value, _)| self.type_of(value).is_some_and(|ty| ty.is_primitive()));
        readings
    }

    pub(super) fn plain_values(&self, at: usize) -> Readings {
        self.once("plain value", at, || self.names_and_measures(at))
    }

    fn names_and_measures(&self, at: usize) -> Readings {
        let mut readings = self.once("name", at, || self.names_of_values(at));
        for (pattern, forms) in rules::MEASURES {
            // A rule that starts with a value must not ask for a plain one, which is what is being read.
            let (lead, rest) = pattern.split_once('S').expect("a measure is of something");
            for (value, at) in self
                .matches(lead, at)
                .into_iter()
                .flat_map(|(_, at)| self.once("name", at, || self.names_of_values(at)))
            {
                readings.extend(self.by_rules(&[(rest, forms)], &[value], at));
            }
        }
        readings
    }

    fn names_of_values(&self, start: usize) -> Readings {
        let mut readings = [self.java(start), self.this(start)].concat();
        for (_, at) in self.matches(ARTICLE, start) {
            let params = self.parameter(at);
            // A parameter hides a getter of its name, unless the text says "the current size" or "its size".
            let is_of_state = self.is(start, "its") || (at > start && self.is(at - 1, "current"));
            readings.extend(if params.is_empty() || is_of_state { self.getter(at) } else { params });
        }
        let number = self.written.get(start).and_then(|text| Lexeme { text, start: 0, is_code: false }.literal());
        readings.extend(number.map(|number| (Expr::Literal(number), start + 1)));
        if self.is(start, "it") {
            readings.extend(self.params().into_iter().chain([Expr::This]).map(|value| (value, start + 1)));
        }
        readings.retain(|(value, _)| *value == Expr::Literal(Literal::Null) || self.type_of(value).is_some());
        readings
    }

    pub(super) fn params(&self) -> Vec<Expr> {
        param_names(&self.member.method).iter().cloned().map(Expr::Var).collect()
    }

    /// An inherited comment has its author's names.
    fn parameter(&self, at: usize) -> Readings {
        let params = self.params();
        let mut readings = Vec::new();
        for (name, param) in param_names(&self.tag.author).iter().zip(&params) {
            let nouns =
                self.after_name(at, name).into_iter().flat_map(|end| self.matches("argument|parameter|value?", end));
            readings.extend(nouns.map(|(_, end)| (param.clone(), end)));
        }
        if let [only] = &params[..] {
            readings.extend(self.matches("argument|parameter", at).into_iter().map(|(_, end)| (only.clone(), end)));
        }
        readings
    }

    /// `maxSize` may be written so, or as "max size".
    fn after_name(&self, at: usize, name: &str) -> Option<usize> {
        let parts = words::parts(name);
        let is_spelled_out = parts.iter().enumerate().all(|(offset, part)| self.is(at + offset, part));
        if self.is(at, &name.to_lowercase()) { Some(at + 1) } else { is_spelled_out.then_some(at + parts.len()) }
    }

    /// Whether the word is a form of the name, as "closes" is of `close`.
    pub(super) fn names(&self, at: usize, name: &str) -> bool {
        self.words.get(at).is_some_and(|word| words::stems(name) == [words::stem(word)])
    }

    /// "This queue", or "the queue" in a class that has that word in its name.
    pub(super) fn this(&self, at: usize) -> Readings {
        let supertypes = self.library.sources.classes.supertypes(&self.member.class.name);
        let is_own_noun = |noun: &String| {
            let is_of_class = |class: &java::Name| words::parts(spec::simple_name(class)).last() == Some(noun);
            supertypes.iter().any(is_of_class) && self.parameter(at + 1).is_empty()
        };
        let noun = self.words.get(at + 1).filter(|noun| noun.chars().all(char::is_alphabetic));
        let is_it = noun.is_some_and(|noun| {
            self.is(at, "the") && is_own_noun(noun) && self.params().iter().all(|param| !self.is_own_kind(param))
                || self.is(at, "this") && self.getter(at + 1).is_empty() && self.parameter(at + 1).is_empty()
        });
        Vec::from_iter((is_it && !self.site.is_static).then_some((Expr::This, at + 2)))
    }

    fn is_own_kind(&self, value: &Expr) -> bool {
        let class = self.type_of(value).and_then(|ty| ty.class_name().map(ToString::to_string));
        let classes = &self.library.sources.classes;
        class.is_some_and(|it| it != "java.lang.Object" && classes.is_subclass(&self.member.class.name, &it))
    }

    fn getter(&self, at: usize) -> Readings {
        let mut readings = Vec::new();
        for (call, symbol) in self.observers(&Expr::This).into_iter().filter(|(_, it)| it.ty != JavaType::BOOLEAN) {
            let name = symbol.name.strip_prefix("get").filter(|it| it.starts_with(char::is_uppercase));
            if let Some(end) = self.after_name(at, name.unwrap_or(&symbol.name)) {
                let owners = self.matches("of T", end).into_iter().map(|(_, end)| end);
                readings.extend(owners.chain([end]).map(|end| (call.clone(), end)));
            }
        }
        readings
    }

    /// Those without parameters. An oracle that calls its own member says nothing.
    pub(super) fn observers(&self, value: &Expr) -> Vec<(Expr, std::rc::Rc<Symbol>)> {
        let Some(ty) = self.type_of(value).map(|ty| self.library.types.of(&ty)) else { return Vec::new() };
        let observer = |token: &Token| match token {
            Token::Member(it) if !it.overloads.is_empty() && !it.is_open() && !self.is_member(value, &it.name) => {
                Some((Expr::Call(value.clone().into(), it.name.clone(), Vec::new()), it.clone()))
            }
            _ => None,
        };
        self.library.types.members(&ty).iter().filter_map(observer).collect()
    }

    pub(super) fn is_member(&self, object: &Expr, name: &str) -> bool {
        *object == Expr::This && *self.member.method.name == *name
    }

    /// `this.isClosed()` for "close".
    pub(super) fn state_after(&self, verb: &str) -> Option<Expr> {
        let is_it =
            |it: &Symbol| it.ty == JavaType::BOOLEAN && it.name.starts_with("is") && it.stems == words::stems(verb);
        self.observers(&Expr::This).into_iter().find(|(_, symbol)| is_it(symbol)).map(|(call, _)| call)
    }

    /// The stretches that are Java over the parameters and public observers.
    pub(super) fn java(&self, at: usize) -> Readings {
        let (params, authors) = (self.params(), param_names(&self.tag.author));
        let is_foreign = |part: &Expr| match part {
            Expr::Var(_) => !params.contains(part) || authors != param_names(&self.member.method),
            Expr::Call(_, name, _) | Expr::StaticCall(_, name, _) => !is_observer(name),
            // In a comment it is a power.
            Expr::Binary(spec::BinaryOp::BitXor, ..) => true,
            Expr::Field(_, name) => &**name != "length",
            _ => matches!(part, Expr::Result),
        };
        let is_operator =
            |end: usize| self.written.get(end).is_some_and(|it| it.starts_with(|c| "+-*/%<>=!&|^".contains(c)));
        let parsed = |end: usize| {
            let expr: Expr = self.written[at..end].join(" ").parse().ok()?;
            (expr != Expr::This && !expr.contains(&is_foreign)).then_some((expr, end))
        };
        let is_word = |at: usize| self.words[at].starts_with(char::is_alphabetic) && self.words[at] != "instanceof";
        let is_prose = |end: usize| end > at + 1 && is_word(end - 1) && is_word(end - 2);
        let ends = (at + 1..=self.written.len().min(at + MOST_LEXEMES)).take_while(|end| !is_prose(*end));
        self.once("java", at, || ends.filter(|end| !is_operator(*end)).filter_map(parsed).collect())
    }
}
