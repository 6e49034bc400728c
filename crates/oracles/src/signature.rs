//! The line that names a member, and the method that it stands for.

use crate::Mistake;
use java::{ClassPath, Method, Type};
use spec::simple_name;
use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Signature {
    /// For a constructor, the simple name of its class.
    pub name: String,
    /// Erased, and qualified as far as they were written.
    pub types: Vec<String>,
    pub param_names: Vec<Arc<str>>,
}

impl Signature {
    /// `text` starts with the name.
    pub fn parse(text: &str) -> Result<Signature, Mistake> {
        let (name, rest) = text.split_once('(').expect("the caller saw the parenthesis");
        let unclosed =
            || Mistake::new(text.rfind(')').map_or(text.len(), |at| at + 1), "expected the line to end with `)`");
        let list = without_type_arguments(rest.strip_suffix(')').ok_or_else(unclosed)?);
        let mut signature = Signature { name: name.trim().into(), types: Vec::new(), param_names: Vec::new() };
        let mut offset = name.len() + 1;
        for param in list.split(',').filter(|_| !list.trim().is_empty()) {
            let start = offset + param.len() - param.trim_start().len();
            let declared = param.trim().trim_start_matches("final ").replace("...", "[]");
            let (ty, name) = declared.split_at(declared.trim_end_matches(is_word_part).len());
            let ty: String = ty.split_whitespace().collect();
            let element = ty.trim_end_matches("[]");
            if name.is_empty() || !element.split('.').all(|word| !word.is_empty() && word.chars().all(is_word_part)) {
                return Err(Mistake::new(start, "expected a type and a name").remedy("Write `int count`, as in Java."));
            }
            if matches!(name, "result" | "this") || signature.param_names.iter().any(|known| **known == *name) {
                let remedy = "Choose another. Names need not be those of the Java source.";
                return Err(Mistake::new(start, format!("the name `{name}` is taken")).remedy(remedy));
            }
            signature.types.push(ty);
            signature.param_names.push(name.into());
            offset += param.len() + 1;
        }
        Ok(signature)
    }

    /// Uses simple type names, unless another overload would then read the same.
    pub fn of(path: &ClassPath, class: &str, method: &Arc<Method>, param_names: &[String]) -> Signature {
        let full: Vec<_> = method.erased_params.iter().map(|ty| source_name(path, ty)).collect();
        let compiled = |at: usize| method.param_names.as_ref()?.get(at).filter(|name| &***name != "result").cloned();
        let given = |at: usize| param_names.get(at).map(|name| name.as_str().into());
        let name = |at: usize| given(at).or_else(|| compiled(at)).unwrap_or_else(|| format!("arg{at}").into());
        let short = Signature {
            name: written_name(class, method).into(),
            types: full.iter().map(|ty| spec::without_package(ty).into()).collect(),
            param_names: (0..full.len()).map(name).collect(),
        };
        if short.methods(path, class).len() == 1 { short } else { Signature { types: full, ..short } }
    }

    /// The public methods of the class that it may stand for.
    pub fn methods(&self, path: &ClassPath, class: &str) -> Vec<Arc<Method>> {
        let fits = |method: &Method, at: usize| {
            let (written, erased) = (&self.types[at], source_name(path, &method.erased_params[at]));
            let is_end = erased.strip_suffix(written).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
            is_end || source_name(path, &method.params[at]) == *written
        };
        let is_it = |method: &&Arc<Method>| {
            written_name(class, method) == self.name
                && method.params.len() == self.types.len()
                && (0..self.types.len()).all(|at| fits(method, at))
        };
        path.public_methods(class).iter().filter(is_it).cloned().collect()
    }

    /// What to say if it stands for no method.
    pub fn suggestion(&self, path: &ClassPath, class: &str) -> Option<String> {
        let methods = path.public_methods(class);
        let listed = |method: &Arc<Method>| {
            format!("{}({})", self.name, Signature::of(path, class, method, &[]).types.join(", "))
        };
        let overloads: Vec<_> = methods.iter().filter(|it| written_name(class, it) == self.name).map(listed).collect();
        match overloads.is_empty() {
            true => text::did_you_mean(&self.name, methods.iter().map(|method| written_name(class, method))),
            false => Some(format!("Did you mean {}?", overloads.join(" or "))),
        }
    }
}

impl Display for Signature {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let params = self.types.iter().zip(&self.param_names).map(|(ty, name)| format!("{ty} {name}"));
        write!(f, "{}({})", self.name, Vec::from_iter(params).join(", "))
    }
}

pub(crate) fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

fn written_name<'n>(class: &'n str, method: &'n Method) -> &'n str {
    if method.is_constructor() { simple_name(class) } else { &method.name }
}

/// The name that a report gives a type. A variable keeps its name.
pub(crate) fn source_name(path: &ClassPath, ty: &Type) -> String {
    ty.spelled(&|name| path.class(name).map_or_else(|| name.replace('$', "."), |it| it.source_name.to_string()))
}

/// They give way to spaces, so that offsets stay.
fn without_type_arguments(list: &str) -> String {
    let mut depth = 0usize;
    let kept = |c: char| {
        depth += usize::from(c == '<');
        let text = if depth == 0 { c.to_string() } else { " ".repeat(c.len_utf8()) };
        depth = depth.saturating_sub(usize::from(c == '>'));
        text
    };
    list.chars().map(kept).collect()
}
