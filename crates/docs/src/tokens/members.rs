//! The fields and methods that an oracle may use on a value or a class.

use std::collections::BTreeMap;
use std::rc::Rc;

use spec::{Classes, JavaType, Method, Primitive};

use super::{LANGUAGE, Sort, Symbol, Token, member_text};

/// A method whose name starts with one of these probably changes something, or takes time.
const VERBS: &str = "accept acquire add advance append apply await build call cancel clear clone close collect commit \
    compact compute connect consume create decrement delete dequeue destroy drain enqueue execute fill flip flush for \
    fork generate grow handle increment init insert intern invoke iterator join load lock mark merge mkdir mkdirs move \
    new next normalize notify offer open parallel poll pop previous print process push put read receive register \
    release remove rename replace reset retain reverse rewind run sample save send set shuffle shutdown skip sort \
    spliterator start stop stream submit take transfer try unlock unregister update visit wait write";

/// Static methods of the JDK, by the sort of their first argument.
const FUNCTIONS: [(&[Sort], &str, &[&str]); 5] = [
    (&[Sort::Decimal, Sort::Boxed], "java.lang.Double", &["isNaN", "isInfinite", "isFinite"]),
    (&[Sort::Integer, Sort::Decimal], "java.lang.Math", &["abs", "max", "min"]),
    (&[Sort::Character], "java.lang.Character", &["isDigit", "isLetter", "isWhitespace", "isUpperCase", "isLowerCase"]),
    (&[Sort::Array], "java.util.Arrays", &["equals"]),
    (&[Sort::Object, Sort::Text, Sort::Boxed], "java.util.Objects", &["equals"]),
];

/// Whether a method of that name may be taken to change nothing.
pub(crate) fn is_observer(name: &str) -> bool {
    let first = &name[..name.find(|c: char| !c.is_lowercase()).unwrap_or(name.len())];
    !name.starts_with("getAnd") && !name.starts_with("getOr") && !VERBS.split(' ').any(|verb| verb == first)
}

/// The public fields and observers of a value of that type, then the JDK's functions that take it.
pub(super) fn members(classes: &dyn Classes, ty: &JavaType, sort: Sort) -> Vec<Token> {
    let field = |name: &str, ty| Symbol::new("", name, Vec::new(), ty, member_text("", name, None));
    let mut symbols = Vec::from_iter((sort == Sort::Array).then(|| field("length", JavaType::INT)));
    if !ty.is_primitive() {
        let fields = classes.fields(ty).into_iter().filter(|it| it.is_public && !it.is_static);
        symbols.extend(fields.map(|it| field(&it.name, it.ty)));
        symbols.extend(methods("", classes.methods(ty, &is_observer), false));
    }
    let mut tokens: Vec<Token> = symbols.into_iter().map(Token::Member).collect();
    for (_, class, names) in FUNCTIONS.iter().filter(|(sorts, ..)| sorts.contains(&sort)) {
        let found = classes.methods(&JavaType::class(*class), &|name| names.contains(&name));
        tokens.extend(methods(class, found, true).map(Token::Function));
    }
    if sort == Sort::Decimal {
        let other = vec![vec![JavaType::Prim(Primitive::Double)]];
        let text = member_text(LANGUAGE, "near", Some(1));
        tokens.push(Token::Function(Symbol::new(LANGUAGE, "near", other, JavaType::BOOLEAN, text)));
    }
    tokens
}

/// The public constants and static observers of a class.
pub(super) fn statics(classes: &dyn Classes, ty: &JavaType) -> Vec<Token> {
    let Some(class) = ty.class_name().and_then(|name| classes.class(name)) else { return Vec::new() };
    let class = &class.source_name;
    let constants =
        classes.fields(ty).into_iter().filter(|it| it.is_public && it.is_static).map(|it| {
            Token::Constant(Symbol::new(class, &it.name, Vec::new(), it.ty, member_text(class, &it.name, None)))
        });
    constants.chain(methods(class, classes.methods(ty, &is_observer), true).map(Token::Function)).collect()
}

/// A name gives up to two symbols: one that takes further arguments, and one that does not.
fn methods(class: &str, methods: Vec<Method>, is_static: bool) -> impl Iterator<Item = Rc<Symbol>> {
    let mut by_name = BTreeMap::new();
    for method in methods.into_iter().filter(|it| it.through.is_some() && it.is_static == is_static) {
        if let (Some(returns), Some(further)) = (&method.returns, method.params.get(is_static.into()..)) {
            let (_, overloads) = by_name
                .entry((method.name.clone(), further.len().min(1)))
                .or_insert((method.bounded(returns), Vec::new()));
            overloads.push(further.iter().map(|param| method.bounded(param).erased()).collect());
        }
    }
    by_name.into_iter().map(move |((name, more), (ty, overloads))| {
        Symbol::new(class, &name, overloads, ty, member_text(class, &name, Some(more)))
    })
}
