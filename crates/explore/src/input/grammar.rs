//! A small grammar that both writes texts and finds the parts of one, so that a text can be varied as a tree.

use super::Random;
use super::tokens::{WORDS, is_in_word};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::rc::Rc;

/// How deep rules may nest before each takes its first choice.
const DEEPEST: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Atom {
    Word,
    /// The last word again.
    SameWord,
    Number,
    Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Symbol {
    Unit(u16),
    Atom(Atom),
    Rule(usize),
}

/// A piece of a text that a rule or an atom stands for.
pub(super) struct Part {
    pub symbol: Symbol,
    pub span: Range<usize>,
}

/// The choices of each rule.
pub(super) struct Grammar(Vec<Vec<Vec<Symbol>>>);

impl Grammar {
    pub const WHOLE: Symbol = Symbol::Rule(0);

    /// No longer text is parsed.
    pub const LONGEST: usize = 200;

    /// A rule on each line, the first for the whole text. `¦` parts the choices, of which the first ends soonest. `§x`
    /// stands for the rule `x`, except that `§w` is a word, `§n` a number, `§v` any value and `§r` the last word again.
    /// No rule may start with itself.
    pub fn read(rules: &str) -> Grammar {
        let named = |name: char| match name {
            'w' => Symbol::Atom(Atom::Word),
            'r' => Symbol::Atom(Atom::SameWord),
            'n' => Symbol::Atom(Atom::Number),
            'v' => Symbol::Atom(Atom::Value),
            _ => Symbol::Rule(rules.lines().position(|line| line.starts_with(name)).expect("the rule exists")),
        };
        let choice = |text: &str| {
            let mut signs = text.chars();
            Vec::from_iter(std::iter::from_fn(|| match signs.next()? {
                '§' => signs.next().map(named),
                '↵' => Some(Symbol::Unit(b'\n'.into())),
                sign => Some(Symbol::Unit(sign as u16)),
            }))
        };
        Grammar(rules.lines().map(|line| line[2..].split('¦').map(choice).collect()).collect())
    }

    pub fn expand(&self, symbol: Symbol, random: &mut Random, atom: &mut dyn FnMut(Atom) -> Vec<u16>) -> Vec<u16> {
        self.write(symbol, &mut |count, depth| if depth < DEEPEST { random.usize(..count) } else { 0 }, atom)
    }

    /// `choose` takes the number of choices and the depth.
    fn write(
        &self,
        symbol: Symbol,
        choose: &mut dyn FnMut(usize, u8) -> usize,
        atom: &mut dyn FnMut(Atom) -> Vec<u16>,
    ) -> Vec<u16> {
        let (mut text, mut last_word, mut pending) = (Vec::new(), None, vec![(symbol, 0)]);
        while let Some((symbol, depth)) = pending.pop() {
            match symbol {
                Symbol::Unit(unit) => text.push(unit),
                Symbol::Atom(Atom::Word) => text.extend(last_word.insert(atom(Atom::Word)).iter()),
                Symbol::Atom(Atom::SameWord) => text.extend(last_word.get_or_insert_with(|| atom(Atom::Word)).iter()),
                Symbol::Atom(other) => text.extend(atom(other)),
                Symbol::Rule(rule) => {
                    let choice = &self.0[rule][choose(self.0[rule].len(), depth)];
                    pending.extend(choice.iter().rev().map(|&it| (it, depth + 1)));
                }
            }
        }
        text
    }

    pub fn accepts(&self, text: &[u16]) -> bool {
        self.parser(text).is_some()
    }

    /// The outer ones first. `None` if the text is not of this grammar.
    pub fn parts(&self, text: &[u16]) -> Option<Vec<Part>> {
        let mut parts = Vec::new();
        self.parser(text)?.collect(Grammar::WHOLE, 0..text.len(), &mut parts);
        Some(parts)
    }

    /// The text with a part replaced by a like one within it, or by the plainest of its kind.
    pub fn simpler(&self, text: &[u16]) -> Vec<Vec<u16>> {
        let (parts, mut found) = (self.parts(text).unwrap_or_default(), Vec::new());
        for Part { symbol, span } in &parts {
            let plain = &mut |atom| vec![if atom == Atom::Number { b'0' } else { b'a' }.into()];
            let plainest = self.write(*symbol, &mut |_, _| 0, plain);
            let within = parts.iter().filter(|it| it.symbol == *symbol && span.contains(&it.span.start));
            let within = within.filter(|it| it.span.end <= span.end).map(|it| &text[it.span.clone()]);
            let shorter = within.chain([&plainest[..]]).filter(|it| it.len() < span.len());
            found.extend(shorter.map(|it| [&text[..span.start], it, &text[span.end..]].concat()));
        }
        found
    }

    fn parser<'p>(&'p self, text: &'p [u16]) -> Option<Parser<'p>> {
        let mut parser = Parser { grammar: self, text, ends: FxHashMap::default() };
        (text.len() <= Grammar::LONGEST && parser.ends(Grammar::WHOLE, 0).contains(&text.len())).then_some(parser)
    }
}

struct Parser<'p> {
    grammar: &'p Grammar,
    text: &'p [u16],
    /// Where a rule or an atom can end, by where it starts.
    ends: FxHashMap<(Symbol, usize), Rc<[usize]>>,
}

impl Parser<'_> {
    fn ends(&mut self, symbol: Symbol, start: usize) -> Rc<[usize]> {
        if let Some(known) = self.ends.get(&(symbol, start)) {
            return known.clone();
        }
        let mut ends = match symbol {
            Symbol::Unit(_) => self.ends_of(&[symbol], start),
            Symbol::Atom(atom) => lengths(atom, &self.text[start..]).into_iter().map(|it| start + it).collect(),
            Symbol::Rule(rule) => self.grammar.0[rule].iter().flat_map(|choice| self.ends_of(choice, start)).collect(),
        };
        ends.sort_unstable();
        ends.dedup();
        self.ends.entry((symbol, start)).or_insert(ends.into()).clone()
    }

    fn ends_of(&mut self, symbols: &[Symbol], start: usize) -> Vec<usize> {
        let is_digit = |unit: u16| (48..58).contains(&unit);
        let mut places = vec![start];
        for &symbol in symbols {
            if let Symbol::Unit(unit) = symbol {
                // A digit in a rule is only an example.
                places.retain(|&at| self.text.get(at).is_some_and(|&it| it == unit || is_digit(it) && is_digit(unit)));
                places.iter_mut().for_each(|at| *at += 1);
            } else {
                places = places.iter().flat_map(|&at| self.ends(symbol, at).to_vec()).collect();
                places.sort_unstable();
                places.dedup();
            }
        }
        places
    }

    /// The symbol must be able to stand for the span.
    fn collect(&mut self, symbol: Symbol, span: Range<usize>, parts: &mut Vec<Part>) {
        parts.extend((!matches!(symbol, Symbol::Unit(_))).then(|| Part { symbol, span: span.clone() }));
        let (Symbol::Rule(rule), grammar, mut start) = (symbol, self.grammar, span.start) else { return };
        let choice = grammar.0[rule].iter().find(|choice| self.ends_of(choice, start).contains(&span.end));
        let choice = choice.expect("the rule ends there");
        for (at, &symbol) in choice.iter().enumerate() {
            let fits = self.ends(symbol, start);
            let end = fits.iter().rfind(|&&end| self.ends_of(&choice[at + 1..], end).contains(&span.end));
            let end = *end.expect("the choice ends there");
            self.collect(symbol, start..end, parts);
            start = end;
        }
    }
}

/// How much of the start of a text an atom can stand for.
fn lengths(atom: Atom, text: &[u16]) -> Vec<usize> {
    let is_of = |signs: &[u8], unit: u16| u8::try_from(unit).is_ok_and(|it| it.is_ascii_digit() || signs.contains(&it));
    let run = |test: &dyn Fn(u16) -> bool| text.iter().take_while(|&&unit| test(unit)).count();
    let words = || Vec::from_iter(1..=run(&is_in_word));
    let numbers = || {
        let first_digit =
            text.iter().take(3).position(|&unit| is_of(b"", unit)).filter(|&at| run(&|it| is_of(b"+-.", it)) > at);
        let longest = run(&|unit| is_of(b"+-._eExF", unit));
        Vec::from_iter(first_digit.into_iter().flat_map(|at| at + 1..=longest))
    };
    match atom {
        Atom::Word | Atom::SameWord => words(),
        Atom::Number => numbers(),
        Atom::Value => {
            let is_start = |word: &&str| word.encode_utf16().eq(text.iter().copied().take(word.chars().count()));
            [words(), numbers(), WORDS.split(' ').filter(is_start).map(|word| word.chars().count()).collect()].concat()
        }
    }
}
