//! Parses the parts that declarations are made of: modifiers, types and parameters.

use std::ops::Range;
use std::sync::Arc;

use super::lexer::Cursor;
use super::syntax::ParamSyntax;
use crate::access::{ABSTRACT, FINAL, PRIVATE, PROTECTED, PUBLIC, STATIC};
use crate::{Name, Primitive, Type, TypeParam};

/// Deeper nesting is passed over, so that no file can overflow the stack.
pub(super) const MAX_DEPTH: usize = 64;

#[derive(Default)]
pub(super) struct Modifiers {
    pub access: u16,
    pub is_sealed: bool,
    pub annotations: Vec<Name>,
    pub comment: Option<Range<usize>>,
}

impl Cursor<'_, '_> {
    pub fn modifiers(&mut self) -> Modifiers {
        let mut modifiers = Modifiers::default();
        while let Some(token) = self.0.first() {
            modifiers.comment = modifiers.comment.or(token.comment.clone());
            match token.text {
                "@" if self.peek(1) != "interface" => {
                    modifiers.annotations.extend(self.annotation());
                    continue;
                }
                "public" => modifiers.access |= PUBLIC,
                "private" => modifiers.access |= PRIVATE,
                "protected" => modifiers.access |= PROTECTED,
                "static" => modifiers.access |= STATIC,
                "final" => modifiers.access |= FINAL,
                "abstract" => modifiers.access |= ABSTRACT,
                "sealed" if self.peek(1) != "." => modifiers.is_sealed = true,
                "non" if self.peek(1) == "-" => self.0 = self.0.get(2..).unwrap_or_default(),
                "default" | "synchronized" | "native" | "strictfp" | "transient" | "volatile" | "@" => {}
                _ => break,
            }
            self.take();
        }
        modifiers
    }

    fn annotations(&mut self) -> Vec<Name> {
        std::iter::from_fn(|| self.annotation()).collect()
    }

    /// Its simple name. JSR 305's `@Nonnull(when = MAYBE)` is how that standard spells `@Nullable`.
    fn annotation(&mut self) -> Option<Name> {
        if !self.eat("@") {
            return None;
        }
        let mut name = self.word()?;
        while self.peek(0) == "." && self.is_at_word(1) {
            self.take();
            name = self.take();
        }
        let arguments = if self.peek(0) == "(" { self.group().0 } else { &[] };
        let is_weakened = arguments.iter().any(|token| matches!(token.text, "MAYBE" | "UNKNOWN" | "NEVER"));
        Some(if name == "Nonnull" && is_weakened { "Nullable" } else { name }.into())
    }

    /// A type, with `void` as a class of that name. `annotations` are those before it, and become those about it.
    pub fn annotated_type(&mut self, annotations: &mut Vec<Name>) -> Option<Type> {
        self.nested_type(annotations, 0)
    }

    /// Types between commas.
    pub fn types(&mut self) -> Option<Vec<Type>> {
        self.separated(",", |cursor| cursor.nested_type(&mut Vec::new(), 0))
    }

    fn nested_type(&mut self, annotations: &mut Vec<Name>, depth: usize) -> Option<Type> {
        if depth == MAX_DEPTH {
            return None;
        }
        let mut names = Vec::new();
        let mut args = Vec::new();
        loop {
            annotations.extend(self.annotations());
            names.push(self.word()?);
            if self.eat("<") {
                args = self.separated(",", |cursor| cursor.type_argument(depth + 1))?;
                self.eat(">").then_some(())?;
            }
            if self.peek(0) != "." || self.peek(1) == "." {
                break;
            }
            self.take();
            args.clear();
        }
        let name = names.join(".");
        let prim = Primitive::named(&name);
        let element = prim.map_or_else(|| Type::Class { name: name.into(), args: args.into() }, Type::Prim);
        annotations.extend(self.annotations());
        Some(self.dimensions(element))
    }

    fn type_argument(&mut self, depth: usize) -> Option<Type> {
        self.annotations();
        if !self.eat("?") {
            return self.nested_type(&mut Vec::new(), depth);
        }
        let wildcard = match self.peek(0) {
            "extends" => Type::Extends,
            "super" => Type::Super,
            _ => return Some(Type::Extends(Arc::new(Type::object()))),
        };
        self.take();
        Some(wildcard(Arc::new(self.nested_type(&mut Vec::new(), depth)?)))
    }

    pub fn dimensions(&mut self, mut ty: Type) -> Type {
        for _ in 0..MAX_DEPTH {
            if !(self.eat("[") && self.eat("]")) {
                break;
            }
            self.annotations();
            ty = Type::Array(Arc::new(ty));
        }
        ty
    }

    /// Empty unless a `<` is next.
    pub fn type_params(&mut self) -> Option<Vec<TypeParam>> {
        if !self.eat("<") {
            return Some(Vec::new());
        }
        let params = self.separated(",", |cursor| {
            cursor.annotations();
            let name = cursor.word()?.into();
            let bounds = match cursor.eat("extends") {
                true => cursor.separated("&", |cursor| cursor.nested_type(&mut Vec::new(), 0))?,
                false => vec![Type::object()],
            };
            Some(TypeParam { name, bounds })
        })?;
        self.eat(">").then_some(params)
    }

    /// At a `(`. A receiver parameter is left out.
    pub fn params(&mut self) -> Option<Vec<ParamSyntax>> {
        let mut inside = self.group();
        if inside.0.is_empty() {
            return Some(Vec::new());
        }
        let mut params = inside.separated(",", Cursor::param)?;
        params.retain(|param| &*param.name != "this");
        inside.0.is_empty().then_some(params)
    }

    fn param(&mut self) -> Option<ParamSyntax> {
        let mut annotations = self.modifiers().annotations;
        let mut ty = self.annotated_type(&mut annotations)?;
        let is_varargs = (0..3).all(|_| self.eat("."));
        if is_varargs {
            ty = Type::Array(Arc::new(ty));
        }
        let name = self.separated(".", Cursor::word)?.pop()?.into();
        Some(ParamSyntax { name, ty: self.dimensions(ty), annotations, is_varargs })
    }

    pub fn separated<T>(&mut self, separator: &str, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Some(items)
    }
}
