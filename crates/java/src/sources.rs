//! Parameter names from source files, for classes compiled without debug data.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use crate::class_path::Cache;
use crate::entry::Entry;
use crate::lexer::{self, Token, Token::*};
use crate::{Class, Method, Name, Type};

pub struct SourceNames {
    roots: Vec<PathBuf>,
    entries: OnceLock<Vec<Entry>>,
    files: Cache<Arc<[Declaration]>>,
}

struct Declaration {
    /// `Outer.Inner`, without the package.
    class: String,
    name: String,
    params: Vec<Param>,
}

struct Param {
    /// Unqualified and without type arguments: `Entry[]`.
    ty: String,
    name: Name,
}

impl SourceNames {
    /// `roots` are source folders or sources jars. Names are a nicety, so one that cannot be read is passed over.
    pub fn new(roots: &[PathBuf]) -> SourceNames {
        SourceNames { roots: roots.to_vec(), entries: OnceLock::new(), files: Cache::default() }
    }

    /// One name for each parameter of the descriptor. `class` is the one that declares the method.
    pub fn param_names(&self, class: &Class, method: &Method) -> Option<Vec<Name>> {
        let package = &class.name[..class.name.rfind('.').map_or(0, |dot| dot + 1)];
        let nested_name = class.source_name.strip_prefix(package)?;
        let file = match &class.source_file {
            Some(file) => file.to_string(),
            None => format!("{}.java", nested_name.split('.').next()?),
        };
        let path = package.replace('.', "/") + &file;
        let declarations = self.files.get_or_make(&path, || self.read(&path).unwrap_or_default().into());

        let name = if method.is_constructor() { nested_name.rsplit('.').next()? } else { &method.name };
        let has_outer = method.is_constructor() && class.outer.is_some() && !class.access.is_static();
        let types_of =
            |method: &Method| method.params.iter().skip(has_outer.into()).map(simple_name).collect::<Vec<_>>();
        let types = types_of(method);
        // Overloads such as `f(T)` with different bounds read alike; the class file has them in source order.
        let overloads = class.methods.iter().filter(|it| it.name == method.name && !it.access.is_synthetic());
        let earlier = overloads.take_while(|it| it.descriptor != method.descriptor).filter(|it| types_of(it) == types);
        let mut alike = declarations.iter().filter(|it| {
            it.class == nested_name && it.name == name && it.params.iter().map(|param| &param.ty).eq(&types)
        });
        let found = alike.nth(earlier.count())?;
        let names = found.params.iter().map(|param| param.name.clone());
        Some(has_outer.then(|| "outer".into()).into_iter().chain(names).collect())
    }

    fn read(&self, path: &str) -> Option<Vec<Declaration>> {
        let entries = self.entries.get_or_init(|| self.roots.iter().filter_map(|it| Entry::open(it).ok()).collect());
        // A root may lie above the package's root, as a project's folder does.
        let suffix = format!("/{path}");
        let below = || entries.iter().find_map(|it| Some((it, it.files().find(|file| file.ends_with(&suffix))?)));
        let (entry, file) = entries.iter().find(|it| it.contains(path)).map(|it| (it, path)).or_else(below)?;
        Some(declarations(&String::from_utf8_lossy(&entry.read(file).ok()?)))
    }
}

fn simple_name(ty: &Type) -> String {
    match ty {
        Type::Prim(prim) => prim.keyword().to_owned(),
        Type::Class { name, .. } | Type::Var(name) => name.rsplit(['.', '$']).next().unwrap_or(name).to_owned(),
        Type::Array(element) => simple_name(element) + "[]",
        Type::Extends(bound) | Type::Super(bound) => simple_name(bound),
    }
}

/// The methods, constructors and record headers of the file's top-level and member classes.
fn declarations(source: &str) -> Vec<Declaration> {
    let tokens = without_annotations(&lexer::tokens(source));
    let mut found = Vec::new();
    let mut classes = Vec::new();
    // The class whose header is being read.
    let mut opening = None;
    let mut rest = &tokens[..];
    while let [first, after @ ..] = rest {
        rest = match (first, after) {
            (Symbol('.'), [Word("class"), after @ ..]) => after,
            (Symbol('='), _) => after_initialiser(after),
            (Word("class" | "interface" | "enum" | "record"), [Word(name), after @ ..]) if opening.is_none() => {
                opening = Some(*name);
                after
            }
            (Symbol('{'), _) => match opening.take() {
                Some(name) => {
                    classes.push(name);
                    after
                }
                None => split_group(after, '{', '}').1,
            },
            (Symbol('}'), _) => {
                classes.pop();
                after
            }
            (Symbol('('), _) => {
                let (inside, after) = split_group(after, '(', ')');
                let name = match (opening, &tokens[..tokens.len() - rest.len()]) {
                    (Some(record), _) => Some(record),
                    (None, [.., Word(name)]) => Some(*name),
                    _ => None,
                };
                if let (Some(name), Some(params)) = (name, params(inside)) {
                    let class = classes.iter().copied().chain(opening).collect::<Vec<_>>().join(".");
                    found.push(Declaration { class, name: name.to_owned(), params });
                }
                after
            }
            _ => after,
        };
    }
    found
}

/// A field's initialiser may hold what looks like a declaration: `new Money(Amount.ZERO)`.
fn after_initialiser<'s, 'a>(mut rest: &'s [Token<'a>]) -> &'s [Token<'a>] {
    loop {
        rest = match rest {
            [] | [Symbol(';'), ..] => return rest,
            [Symbol('{'), after @ ..] => split_group(after, '{', '}').1,
            [_, after @ ..] => after,
        };
    }
}

/// `None` if the tokens are not a list of formal parameters.
fn params(tokens: &[Token]) -> Option<Vec<Param>> {
    let mut outside_generics = Vec::new();
    let mut rest = tokens;
    while let [first, after @ ..] = rest {
        rest = after;
        match first {
            Symbol('<') => rest = split_group(after, '<', '>').1,
            token => outside_generics.push(*token),
        }
    }
    let mut params = Vec::new();
    for param in outside_generics.split(|token| *token == Symbol(',')).filter(|param| !param.is_empty()) {
        let mut words = param.iter().rev().filter_map(|token| if let Word(word) = token { Some(*word) } else { None });
        let (name, ty) = (words.next()?, words.next()?);
        let is_varargs = param.windows(2).any(|pair| pair == [Symbol('.'); 2]);
        let dimensions = param.iter().filter(|token| **token == Symbol('[')).count() + usize::from(is_varargs);
        if name != "this" {
            params.push(Param { ty: ty.to_owned() + &"[]".repeat(dimensions), name: name.into() });
        }
    }
    Some(params)
}

fn without_annotations<'a>(mut rest: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut kept = Vec::new();
    while let [first, after @ ..] = rest {
        rest = after;
        match (first, after) {
            (Symbol('@'), [Word(name), after @ ..]) if *name != "interface" => {
                rest = after;
                while let [Symbol('.'), Word(_), after @ ..] = rest {
                    rest = after;
                }
                if let [Symbol('('), after @ ..] = rest {
                    rest = split_group(after, '(', ')').1;
                }
            }
            _ => kept.push(*first),
        }
    }
    kept
}

/// Given what follows an opening bracket: what it encloses, and what follows its partner.
fn split_group<'s, 'a>(tokens: &'s [Token<'a>], open: char, close: char) -> (&'s [Token<'a>], &'s [Token<'a>]) {
    let mut depth = 1;
    for (index, token) in tokens.iter().enumerate() {
        depth += i32::from(*token == Symbol(open)) - i32::from(*token == Symbol(close));
        if depth == 0 {
            return (&tokens[..index], &tokens[index + 1..]);
        }
    }
    (tokens, &[])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn garbage_yields_only_names_that_it_contains() {
        let pieces: Vec<&str> =
            r#"class record enum A é int ( ) { } < > [ ] , . ... @ ; " ' \ """ /* */ // 😀"#.split(' ').collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let mut piece = || [*random.choice(&pieces).unwrap(), random.choice(["", " ", "\n"]).unwrap()].concat();
            let source: String = (0..24).map(|_| piece()).collect();
            for declaration in declarations(&source) {
                assert!(source.contains(&declaration.name), "{source}");
                assert!(declaration.params.iter().all(|param| source.contains(&*param.name)), "{source}");
            }
        }
    }
}
