//! The token collector: the names and the values that an oracle for one tag may use.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use spec::{BinaryOp, Expr, Fold, JavaType, Literal, Matcher, Moment, UnaryOp, simple_name};

use crate::question::Question;
use crate::tokens::{Symbol, Token, Type, member_text, plain, spelled};
use crate::words::{self, Lexeme, Word};

/// The tokens that do not depend on what was written before them.
pub(crate) struct Vocabulary<'v, 's> {
    pub question: &'v Question<'v, 's>,
    /// `this`, `result` and the parameters.
    pub roots: Vec<(Token, Type)>,
    /// Literals and constants.
    pub values: Vec<(Token, Type)>,
    /// Static methods, casts and `instanceof`, of the classes that the text or the signature names.
    pub tests: Vec<Token>,
}

impl<'v, 's> Vocabulary<'v, 's> {
    pub fn new(question: &'v Question<'v, 's>) -> Self {
        let (site, types) = (&question.site, &question.library.types);
        let is_after = site.moment == Moment::After;
        let this = (!site.is_static && (is_after || !site.is_constructor)).then_some((Token::This, &site.class));
        let result = site.result.as_ref().filter(|_| is_after).map(|ty| (Token::Result, ty));
        let params = site.params.iter().enumerate().filter(|(_, (name, _))| &**name != "result");
        let params = params.map(|(place, (name, ty))| (Token::Param(name.clone(), place), ty));
        let roots = this.into_iter().chain(result).chain(params).map(|(token, ty)| (token, types.of(ty))).collect();

        let lexemes = words::lexemes(&question.tag.text);
        let stems: Vec<Word> = lexemes.iter().flat_map(|lexeme| words::stems(lexeme.text)).collect();
        let named = named_classes(question, &lexemes);
        let mut values = literals(&lexemes);
        let mut tests = array_tests(question, &lexemes);
        let mut owners = named.clone();
        for ty in [&site.class].into_iter().chain(&site.result).chain(site.params.iter().map(|(_, ty)| ty)) {
            owners.extend(ty.class_name().cloned().filter(|name| !owners.contains(name)));
        }
        for owner in &owners {
            let Some(class) = types.classes.class(owner).filter(|class| class.is_public) else { continue };
            let (class, ty) = (&class.source_name, types.of(&JavaType::class(owner.clone())));
            if named.contains(owner) {
                let symbol = |name, text| Symbol::new(class, name, Vec::new(), ty.java.clone(), text);
                let simple = simple_name(class);
                tests.push(Token::InstanceOf(symbol(simple, format!("instanceof {simple}"))));
                tests.push(Token::Cast(symbol(simple, format!("({simple})"))));
                values.push(Token::Constant(symbol("class", member_text(class, "class", None))));
            }
            for token in types.statics(&ty) {
                match token {
                    Token::Constant(it) if it.stems.iter().all(|stem| stems.contains(stem)) => {
                        values.push(token.clone())
                    }
                    Token::Function(it) if it.stems.iter().all(|stem| stems.contains(stem)) => {
                        let is_itself = it.name == question.member.method.name;
                        tests.extend((!is_itself).then(|| token.clone()));
                    }
                    _ => {}
                }
            }
        }
        let mut typed: Vec<(Token, Type)> = Vec::new();
        for token in values {
            if typed.iter().all(|(known, _)| known.text() != token.text()) {
                typed.extend(types.result(&token, &[]).map(|ty| (token, ty)));
            }
        }
        Vocabulary { question, roots, values: typed, tests }
    }
}

impl Question<'_, '_> {
    /// The text of each token that writes the oracle here, whether or not the filter allows it.
    pub fn spelled(&self, oracle: &Expr) -> Vec<String> {
        spelled(&plain(oracle), self.site.result == Some(JavaType::BOOLEAN))
    }

    /// All that the collector knows, wherever in an oracle it may stand. It is what a scorer would face with no filter.
    pub fn unfiltered(&self) -> Vec<Token> {
        use Token::*;
        let Vocabulary { roots, values, tests, .. } = Vocabulary::new(self);
        let mut all = vec![Open, Index, Old, Iff, If, Also, Then, Else, Comma, Close, End, Bound(0)];
        all.extend(BinaryOp::ALL.iter().filter(|op| **op != BinaryOp::Implies).map(|op| Binary(*op)));
        all.extend(UnaryOp::ALL.iter().map(|op| Unary(*op)));
        all.extend(Fold::ALL.iter().map(|fold| Range(*fold)).chain(Matcher::ALL.iter().map(|it| Stream(*it))));
        let members = roots.iter().flat_map(|(_, ty)| self.library.types.members(ty));
        let mut seen = FxHashSet::default();
        let named = roots.iter().chain(&values).map(|(token, _)| token).chain(&tests).chain(members);
        all.extend(named.filter(|token| seen.insert(*token)).cloned());
        all
    }
}

fn named_classes(question: &Question, lexemes: &[Lexeme]) -> Vec<Arc<str>> {
    let mut classes = Vec::new();
    for lexeme in lexemes.iter().filter(|lexeme| lexeme.text.starts_with(char::is_uppercase)) {
        let class = question.library.sources.class_named(&question.tag.author.owner, lexeme.text);
        classes.extend(class.filter(|class| !classes.contains(class) && Some(class) != question.exception.as_ref()));
    }
    classes
}

/// `instanceof` and a cast for each type that the text writes as `Name[]`.
fn array_tests(question: &Question, lexemes: &[Lexeme]) -> Vec<Token> {
    let Question { library, tag, .. } = question;
    let mut tests = Vec::new();
    for three in lexemes.windows(3).filter(|three| [three[1].text, three[2].text] == ["[", "]"]) {
        let class = library.sources.class_named(&tag.author.owner, three[0].text);
        let class = class.and_then(|name| library.types.classes.class(&name));
        let name = format!("{}[]", class.as_ref().map_or(three[0].text, |class| &class.source_name));
        let (simple, object) = (simple_name(&name), JavaType::object());
        let symbol = |text| Symbol::new(&name, simple, Vec::new(), object.clone(), text);
        let both =
            [Token::InstanceOf(symbol(format!("instanceof {simple}"))), Token::Cast(symbol(format!("({simple})")))];
        tests.extend(Vec::from_iter(both.into_iter().filter(|test| !tests.contains(test))));
    }
    tests
}

fn literals(lexemes: &[Lexeme]) -> Vec<Token> {
    let usual =
        [Literal::Null, Literal::Bool(true), Literal::Bool(false), Literal::Int(0), Literal::Int(1), Literal::Int(-1)];
    let is_parity = |lexeme: &Lexeme| ["even", "odd"].iter().any(|it| it.eq_ignore_ascii_case(lexeme.text));
    let named = |three: &[Lexeme]| match [three[0].text, three[1].text, three[2].text].concat().parse() {
        Ok(Expr::Literal(literal)) => Some(literal),
        _ => None,
    };
    let of_text = lexemes.iter().filter_map(|it| if is_parity(it) { Some(Literal::Int(2)) } else { it.literal() });
    let limits = lexemes.windows(3).filter(|three| three[1].text == ".").filter_map(named);
    usual.into_iter().chain(of_text).chain(limits).map(Token::Literal).collect()
}
