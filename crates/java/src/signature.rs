//! Parses descriptors and generic signatures (JVMS 4.3 and 4.7.9.1). Malformed text gives `None`.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{Name, Primitive, Type, TypeParam};

/// An array has at most 255 dimensions; anything deeper is garbage that would overflow the stack.
const MAX_DEPTH: usize = 300;

/// Shares one allocation among the many uses of a name.
#[derive(Default)]
pub(crate) struct Names {
    plain: FxHashMap<Box<str>, Name>,
    dotted: FxHashMap<Box<str>, Name>,
}

impl Names {
    pub fn plain(&mut self, text: &str) -> Name {
        intern(&mut self.plain, text, || text.into())
    }

    /// `java/util/Map` as `java.util.Map`.
    pub fn class(&mut self, internal: &str) -> Name {
        intern(&mut self.dotted, internal, || internal.replace('/', ".").into())
    }
}

fn intern(table: &mut FxHashMap<Box<str>, Name>, key: &str, make: impl FnOnce() -> Name) -> Name {
    match table.get(key) {
        Some(name) => name.clone(),
        None => table.entry(key.into()).or_insert(make()).clone(),
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MethodSignature {
    pub type_params: Vec<TypeParam>,
    pub params: Vec<Type>,
    pub returns: Option<Type>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct ClassSignature {
    pub type_params: Vec<TypeParam>,
    pub superclass: Type,
    pub interfaces: Vec<Type>,
}

pub(crate) fn field(text: &str, names: &mut Names) -> Option<Type> {
    let mut parser = Parser { rest: text, names };
    parser.ty(0).filter(|_| parser.rest.is_empty())
}

pub(crate) fn method(text: &str, names: &mut Names) -> Option<MethodSignature> {
    let mut parser = Parser { rest: text, names };
    let type_params = parser.type_params()?;
    parser.eat('(').then_some(())?;
    let mut params = Vec::new();
    while !parser.eat(')') {
        params.push(parser.ty(0)?);
    }
    let returns = if parser.eat('V') { None } else { Some(parser.ty(0)?) };
    (parser.rest.is_empty() || parser.eat('^')).then_some(MethodSignature { type_params, params, returns })
}

pub(crate) fn class(text: &str, names: &mut Names) -> Option<ClassSignature> {
    let mut parser = Parser { rest: text, names };
    let type_params = parser.type_params()?;
    let superclass = parser.ty(0)?;
    let mut interfaces = Vec::new();
    while !parser.rest.is_empty() {
        interfaces.push(parser.ty(0)?);
    }
    Some(ClassSignature { type_params, superclass, interfaces })
}

/// The descriptors of a method descriptor's parameters.
pub(crate) fn param_descriptors(descriptor: &str) -> impl Iterator<Item = &str> {
    let mut rest = descriptor.strip_prefix('(').unwrap_or("");
    std::iter::from_fn(move || {
        let element = rest.bytes().position(|byte| byte != b'[')?;
        let end = match rest.as_bytes()[element] {
            b')' => return None,
            b'L' => rest.bytes().position(|byte| byte == b';')?,
            _ => element,
        };
        let (param, after) = rest.split_at_checked(end + 1)?;
        rest = after;
        Some(param)
    })
}

pub(crate) fn return_descriptor(descriptor: &str) -> &str {
    descriptor.bytes().rposition(|byte| byte == b')').map_or("V", |close| &descriptor[close + 1..])
}

/// How many stack or local slots a value of that descriptor takes.
pub(crate) fn slots(descriptor: &str) -> usize {
    match descriptor {
        "V" => 0,
        "J" | "D" => 2,
        _ => 1,
    }
}

/// The binary name in a class type's descriptor.
pub(crate) fn class_in(descriptor: &str) -> Option<String> {
    Some(descriptor.strip_prefix('L')?.strip_suffix(';')?.replace('/', "."))
}

/// As [`class_in`], but also for an array of such.
pub(crate) fn element_class(descriptor: &str) -> Option<Name> {
    class_in(descriptor.trim_start_matches('[')).map(Name::from)
}

struct Parser<'a> {
    rest: &'a str,
    names: &'a mut Names,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, expected: char) -> bool {
        self.rest.strip_prefix(expected).map(|rest| self.rest = rest).is_some()
    }

    fn identifier(&mut self) -> Option<&'a str> {
        let end = self.rest.bytes().position(|byte| b".;<>:".contains(&byte)).filter(|&end| end > 0)?;
        let (identifier, rest) = self.rest.split_at(end);
        self.rest = rest;
        Some(identifier)
    }

    fn type_params(&mut self) -> Option<Vec<TypeParam>> {
        let mut params = Vec::new();
        if self.eat('<') {
            while !self.eat('>') {
                let name = self.identifier()?;
                let mut bounds = Vec::new();
                while self.eat(':') {
                    // The class bound is left empty when the first bound is an interface.
                    if !self.rest.starts_with(':') {
                        bounds.push(self.ty(0)?);
                    }
                }
                bounds.first()?;
                params.push(TypeParam { name: self.names.plain(name), bounds });
            }
        }
        Some(params)
    }

    fn ty(&mut self, depth: usize) -> Option<Type> {
        let tag = self.rest.chars().next().filter(|_| depth < MAX_DEPTH)?;
        self.eat(tag);
        match tag {
            '[' => Some(Type::Array(Arc::new(self.ty(depth + 1)?))),
            'L' => self.class_type(depth),
            'T' => {
                let name = self.identifier()?;
                self.eat(';').then(|| Type::Var(self.names.plain(name)))
            }
            _ => "ZBCSIJFD".find(tag).map(|index| Type::Prim(Primitive::ALL[index])),
        }
    }

    /// Of `Outer<A>.Inner<B>`, only the inner class's arguments are kept.
    fn class_type(&mut self, depth: usize) -> Option<Type> {
        let outermost = self.identifier()?;
        let mut name = self.names.class(outermost);
        let mut args = self.type_args(depth)?;
        while self.eat('.') {
            name = format!("{name}${}", self.identifier()?).into();
            args = self.type_args(depth)?;
        }
        self.eat(';').then_some(Type::Class { name, args })
    }

    fn type_args(&mut self, depth: usize) -> Option<Arc<[Type]>> {
        if !self.eat('<') {
            return Some(Arc::default());
        }
        let mut args = Vec::new();
        while !self.eat('>') {
            args.push(if self.eat('*') {
                Type::Extends(Arc::new(Type::object()))
            } else if self.eat('+') {
                Type::Extends(Arc::new(self.ty(depth + 1)?))
            } else if self.eat('-') {
                Type::Super(Arc::new(self.ty(depth + 1)?))
            } else {
                self.ty(depth + 1)?
            });
        }
        Some(args.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_type(random: &mut fastrand::Rng, depth: u32) -> (String, Type) {
        match random.u32(..if depth == 0 { 2 } else { 4 }) {
            0 => ("TÉ;".to_owned(), Type::Var("É".into())),
            1 => ("[J".to_owned(), Type::Array(Arc::new(Type::Prim(Primitive::Long)))),
            2 => {
                let (text, element) = random_type(random, depth - 1);
                (format!("[{text}"), Type::Array(Arc::new(element)))
            }
            _ => {
                let (texts, args): (String, Vec<Type>) =
                    (0..random.u32(..3)).map(|_| random_arg(random, depth)).unzip();
                let texts = if args.is_empty() { texts } else { format!("<{texts}>") };
                (
                    format!("Lp/Outer<TX;>.Inner{texts};"),
                    Type::Class { name: "p.Outer$Inner".into(), args: args.into() },
                )
            }
        }
    }

    fn random_arg(random: &mut fastrand::Rng, depth: u32) -> (String, Type) {
        let (text, ty) = random_type(random, depth - 1);
        match random.u32(..4) {
            0 => ("*".to_owned(), Type::Extends(Arc::new(Type::object()))),
            1 => (format!("+{text}"), Type::Extends(Arc::new(ty))),
            2 => (format!("-{text}"), Type::Super(Arc::new(ty))),
            _ => (text, ty),
        }
    }

    #[test]
    fn a_type_parses_whole_and_not_when_cut_short() {
        let (mut random, mut names) = (fastrand::Rng::with_seed(1), Names::default());
        for _ in 0..2000 {
            let (text, ty) = random_type(&mut random, 3);
            assert_eq!(field(&text, &mut names), Some(ty), "{text}");
            let cut: String = text.chars().take(random.usize(..text.chars().count())).collect();
            assert_eq!(field(&cut, &mut names), None, "{cut}");
        }
    }

    #[test]
    fn a_method_has_bounds_params_and_a_result() {
        let parsed = method("<T::Lp/A;:Lp/B;>(TT;I)V^Lp/E;", &mut Names::default());
        let type_params = vec![TypeParam { name: "T".into(), bounds: vec![Type::class("p.A"), Type::class("p.B")] }];
        let params = vec![Type::Var("T".into()), Type::Prim(Primitive::Int)];
        assert_eq!(parsed, Some(MethodSignature { type_params, params, returns: None }));
    }

    #[test]
    fn garbage_is_refused_or_gives_a_sound_result() {
        let (mut random, mut names) = (fastrand::Rng::with_seed(2), Names::default());
        let alphabet: Vec<char> = "<>()[;:.+-*^/LTIVé😀".chars().collect();
        for _ in 0..50_000 {
            let text: String = (0..random.usize(..12)).map(|_| random.choice(&alphabet).unwrap()).collect();
            let of_class = class(&text, &mut names).map(|it| it.type_params);
            let of_method = method(&text, &mut names).map(|it| it.type_params);
            assert!(of_class.into_iter().chain(of_method).flatten().all(|param| !param.bounds.is_empty()), "{text}");
            assert!(text.contains(&param_descriptors(&text).collect::<String>()), "{text}");
        }
        assert_eq!(field(&"[".repeat(100_000), &mut names), None);
    }
}
