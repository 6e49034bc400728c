//! A small grammar of plain English, for the tags that a scorer leaves: truth values, calculations, cases, and the
//! state of an object before and after a call.
//!
//! It gives an oracle only if every word fits and only one reading type-checks, so it is seldom wrong and often silent.

mod conditions;
mod rules;
mod values;

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use spec::{BinaryOp, Expr, Literal, Site};

use crate::question::{Kind, Library};
use crate::read::{Member, Tag, TagName};
use crate::tokens::{Sort, is_observer};
use crate::words::lexemes;
use rules::Rule;

/// It is no figure of a model's, and is too low for a finding of `--verify` by itself.
pub(crate) const CONFIDENCE: f32 = 0.75;

/// The readings multiply with the words, and a longer text always has some that fit no rule.
const MOST_WORDS: usize = 40;

/// Each with the place of the word after it.
type Readings<T = Expr> = Vec<(T, usize)>;

struct Reader<'r, 's> {
    library: &'r Library<'s>,
    member: &'r Member<'s>,
    tag: &'r Tag,
    site: Site,
    /// As written, and in lower case.
    written: Vec<&'r str>,
    words: Vec<String>,
    /// Many rules start alike, so what was read at a place is kept, by the kind of phrase.
    known: RefCell<FxHashMap<(&'static str, usize), Readings>>,
}

pub(crate) fn translation(library: &Library, member: &Member, tag: &Tag) -> Option<(Kind, Expr)> {
    let kind = match tag.name {
        TagName::Throws => Kind::Throws,
        TagName::Return => Kind::Post,
        TagName::Text if member.method.is_constructor() || member.method.access.is_static() => return None,
        TagName::Text => Kind::Post,
        TagName::Param => return None,
    };
    let written = without_contractions(lexemes(tag.text.trim_end_matches('.')).iter().map(|it| it.text).collect());
    let words = Vec::from_iter(written.iter().map(|word| word.to_lowercase()));
    let reader =
        Reader { library, member, tag, site: library.site(member, kind), written, words, known: RefCell::default() };
    let readings = match tag.name {
        _ if reader.words.len() > MOST_WORDS => Vec::new(),
        TagName::Throws => reader.exception(),
        TagName::Return => reader.result(),
        _ => reader.effect(),
    };
    let whole = readings.into_iter().filter(|(_, end)| *end == reader.words.len()).map(|(it, _)| reader.tidied(&it));
    let mut whole = whole.filter(|expr| library.accepts(expr, &reader.site));
    let first = whole.next()?;
    whole.all(|other| other == first).then_some((kind, first))
}

fn without_contractions(words: Vec<&str>) -> Vec<&str> {
    let spelled_out = |(at, word): (usize, &&'_ str)| match (at.checked_sub(1).map(|at| words[at]), *word) {
        (_, "isn") => Some("is"),
        (_, "aren") => Some("are"),
        (_, "doesn") => Some("does"),
        (_, "hasn") => Some("has"),
        (_, "wasn") => Some("was"),
        (Some("isn" | "aren" | "doesn" | "hasn" | "wasn"), "t") | (_, "non") => Some("not"),
        (Some("there" | "it"), "s") => Some("is"),
        _ => None,
    };
    words.iter().enumerate().map(|it| spelled_out(it).unwrap_or(*it.1)).collect()
}

impl Reader<'_, '_> {
    fn exception(&self) -> Readings {
        let mut readings = self.by_rules(rules::THROWS, &[], 0);
        for (_, start) in self.matches("for|on|given a|an?", 0) {
            readings.extend(self.described_value(start));
        }
        readings.retain(|(condition, _)| condition.contains(&|part| matches!(part, Expr::Var(_) | Expr::This)));
        readings
    }

    fn result(&self) -> Readings {
        let mut readings = Vec::new();
        for (parts, end) in rules::TRUTHS.iter().flat_map(|pattern| self.matches(pattern, 0)) {
            let ends = rules::OTHERWISE_FALSE.iter().flat_map(|pattern| self.matches(pattern, end));
            readings
                .extend(ends.map(|(_, end)| (Expr::binary(BinaryOp::Eq, Expr::Result, self.before(&parts[0])), end)));
        }
        let is_truth = !readings.is_empty();
        for (parts, end) in rules::CASES.iter().filter(|_| !is_truth).flat_map(|pattern| self.matches(pattern, 0)) {
            let [then, otherwise] = [&parts[0], &parts[2]].map(|value| self.result_is(value).into());
            readings.push((Expr::Conditional(self.before(&parts[1]).into(), then, otherwise), end));
        }
        let calculated = self.calculations(0).into_iter().chain(self.java(0).into_iter().filter(|it| it.1 > 2));
        let is_of_arguments = |it: &Expr| !it.has(&Expr::This) && it.contains(&|part| matches!(part, Expr::Var(_)));
        readings.extend(calculated.filter(|(it, _)| is_of_arguments(it)).map(|(it, end)| (self.result_is(&it), end)));
        if readings.iter().all(|(_, end)| *end < self.words.len()) {
            readings = self.last_case();
        }
        readings
    }

    /// As in "the entry, or null if the map is empty".
    fn last_case(&self) -> Readings {
        let mut readings = Vec::new();
        for start in self.clause_starts(&[",", ";", ".", "or", "(", "returns"]) {
            for (parts, end) in self.matches("S if|when C )?", start) {
                let is_constant = matches!(parts[0], Expr::Literal(_));
                let case = Expr::binary(BinaryOp::Implies, self.before(&parts[1]), self.result_is(&parts[0]));
                readings.extend(is_constant.then_some((case, end)));
            }
        }
        readings
    }

    fn effect(&self) -> Readings {
        let mut readings = Vec::new();
        for start in self.clause_starts(&[",", ";", "and"]) {
            readings.extend(self.by_rules(rules::EFFECTS, &[], start));
            for (subject, end) in self.matches("leaving|leaves S", start) {
                readings.extend(self.property(&subject[0], end));
            }
            for (subject, end) in
                self.words.iter().find(|it| *it == "will").map_or_else(Vec::new, |_| self.matches("S will be", start))
            {
                for (state, end) in self.property(&subject[0], end) {
                    let ends = ["afterwards", "after this|the call|method returns?"].map(|it| self.matches(it, end));
                    readings.extend(ends.concat().into_iter().map(|(_, end)| (state.clone(), end)));
                }
            }
        }
        // "Closes this stream", of `close`.
        let state = self.state_after(&self.member.method.name).filter(|_| self.names(0, &self.member.method.name));
        readings.extend(state.iter().flat_map(|state| self.this(1).into_iter().map(|(_, end)| (state.clone(), end))));
        let changes_this =
            |effect: &Expr| effect.operands(BinaryOp::And)[0].children().first().is_some_and(|it| it.has(&Expr::This));
        readings.retain(|(effect, _)| changes_this(effect));
        readings
    }

    /// The start, and the place after each of these words, up to the first word that makes the rest conditional.
    fn clause_starts(&self, after: &[&str]) -> Vec<usize> {
        let is_conditional = |word: &String| ["if", "when", "unless", "until", "otherwise", "may"].contains(&&**word);
        let plain = self.words.iter().take_while(|word| !is_conditional(word)).enumerate();
        [0].into_iter().chain(plain.filter(|(_, word)| after.contains(&word.as_str())).map(|(at, _)| at + 1)).collect()
    }

    /// A result depends on the state that the call met, which a method that is no observer may change.
    fn before(&self, expr: &Expr) -> Expr {
        let may_change = expr.has(&Expr::This) && *expr != Expr::This && !is_observer(&self.member.method.name);
        if may_change { expr.clone().old() } else { expr.clone() }
    }

    fn result_is(&self, value: &Expr) -> Expr {
        let is_decimal = self.site.result.as_ref().is_some_and(|ty| self.library.types.of(ty).sort == Sort::Decimal);
        if is_decimal && value.to_string().ends_with(".NaN") {
            return Expr::StaticCall("java.lang.Double".into(), "isNaN".into(), vec![Expr::Result]);
        } else if is_decimal && matches!(value, Expr::Binary(..)) {
            return Expr::Near(vec![Expr::Result, self.before(value)]);
        }
        let is_identical = matches!(value, Expr::Literal(Literal::Null) | Expr::This)
            || self.site.result.as_ref().is_some_and(|ty| ty.unboxed().is_some() || ty.is_primitive());
        match is_identical {
            true => Expr::binary(BinaryOp::Eq, Expr::Result, self.before(value)),
            false => {
                Expr::StaticCall("java.util.Objects".into(), "equals".into(), vec![Expr::Result, self.before(value)])
            }
        }
    }

    /// The values of the pattern's capitals, for each way that it fits.
    fn matches(&self, pattern: &str, start: usize) -> Readings<Vec<Expr>> {
        let mut readings = vec![(Vec::new(), start)];
        for item in pattern.split_whitespace() {
            let mut longer = Vec::new();
            for (parts, at) in readings {
                let with = |(part, end): (Expr, usize)| ([parts.clone(), vec![part]].concat(), end);
                match item {
                    "S" => longer.extend(self.plain_values(at).into_iter().map(with)),
                    "V" => longer.extend(self.values(at).into_iter().map(with)),
                    "X" => longer.extend(self.java(at).into_iter().filter(|it| it.1 > at + 2).map(with)),
                    "C" => longer.extend(self.conditions(at).into_iter().map(with)),
                    "T" => longer.extend(self.this(at).into_iter().map(|(_, end)| (parts.clone(), end))),
                    _ => {
                        let words = item.strip_suffix('?').inspect(|_| longer.push((parts.clone(), at)));
                        let is_there = words.unwrap_or(item).split('|').any(|word| self.is(at, word));
                        longer.extend(is_there.then_some((parts, at + 1)));
                    }
                }
            }
            readings = longer;
        }
        readings
    }

    fn by_rules(&self, rules: &[Rule], subjects: &[Expr], start: usize) -> Readings {
        let mut readings = Vec::new();
        for (pattern, forms) in rules {
            for (parts, end) in self.matches(pattern, start) {
                let parts = Vec::from_iter(subjects.iter().chain(&parts));
                let mut filled = forms.iter().map(|form| form.parse::<Expr>().expect("the rules parse").fill(&parts));
                readings.extend(filled.find(|expr| self.type_of(expr).is_some()).map(|expr| (expr, end)));
            }
        }
        readings
    }

    fn once(&self, kind: &'static str, at: usize, read: impl FnOnce() -> Readings) -> Readings {
        let known = self.known.borrow().get(&(kind, at)).cloned();
        known.unwrap_or_else(|| {
            let mut readings = Vec::new();
            read().into_iter().for_each(|it| readings.extend((!readings.contains(&it)).then_some(it)));
            self.known.borrow_mut().insert((kind, at), readings.clone());
            readings
        })
    }

    fn is(&self, at: usize, word: &str) -> bool {
        self.words.get(at).is_some_and(|it| it == word)
    }

    fn type_of(&self, expr: &Expr) -> Option<spec::JavaType> {
        let is_idle = |part: &Expr| match part {
            Expr::Call(_, name, args) if &**name == "equals" => matches!(args[..], [Expr::Literal(Literal::Int(_))]),
            _ => *part == Expr::binary(BinaryOp::Eq, Expr::This, Expr::Literal(Literal::Null)),
        };
        Some(spec::check(expr, &self.site, &self.library.sources.classes).ok().filter(|_| !expr.contains(&is_idle))?.ty)
    }

    /// Without the `+ 0` by which a rule asks for a number, and with `a >= b` for `!(a < b)` over integers.
    fn tidied(&self, expr: &Expr) -> Expr {
        let is_integer =
            |it: &Expr| self.type_of(it).is_some_and(|ty| self.library.types.of(&ty).sort == Sort::Integer);
        match expr {
            Expr::Binary(BinaryOp::Add, value, zero) if **zero == Expr::Literal(Literal::Int(0)) => self.tidied(value),
            Expr::Unary(spec::UnaryOp::Not, test) => {
                self.tidied(test).negated_with(&|ordering| ordering.children().into_iter().all(is_integer))
            }
            // "Empty or null" must not ask the first of a null.
            Expr::Binary(op @ (BinaryOp::And | BinaryOp::Or), ..) => {
                let mut parts = Vec::from_iter(expr.operands(*op).into_iter().map(|part| self.tidied(part)));
                parts.sort_by_key(
                    |part| !matches!(part, Expr::Binary(_, _, it) if **it == Expr::Literal(Literal::Null)),
                );
                if *op == BinaryOp::And { Expr::all(parts) } else { Expr::any(parts) }.simplified()
            }
            _ => expr.map_children(|child| self.tidied(child)).simplified(),
        }
    }
}
