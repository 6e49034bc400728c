//! Writes fields, calls and casts, going round whatever Java in another package may not name.

use super::source::{Source, is_public};
use super::{Java, java_type};
use crate::{Field, JavaType, Method, Typed};

impl<'j> Java<'j> {
    pub(super) fn field(&mut self, typed: &'j Typed, field: &Field) -> Source {
        let (owner, receiver) = (JavaType::class(field.owner.clone()), typed.operands.first());
        if !field.is_public || !self.is_public(&owner) {
            let receiver = receiver.map_or_else(|| "null".to_owned(), |it| self.expression(it));
            let args = [receiver, Source::string(&field.owner).text, Source::string(&field.name).text];
            return self.narrowed(Source::call("field", args), &JavaType::object(), &typed.ty);
        }
        let read = self.target(receiver, &owner).followed_by(&format!(".{}", field.name));
        self.narrowed(read, &field.erased, &typed.ty)
    }

    pub(super) fn call(&mut self, typed: &'j Typed, method: &Method) -> Source {
        let (receiver, args) = typed.operands.split_at(usize::from(!method.is_static));
        let owner = JavaType::class(method.through.as_deref().expect("the checker admits only public methods"));
        let target = self.target(receiver.first(), &owner);
        let argument = |(at, arg): (usize, &'j Typed)| {
            let is_spread = method.is_varargs && at + 1 >= method.params.len();
            match method.params.get(at).filter(|_| !self.is_public(&arg.ty) && !is_spread) {
                Some(param) => self.source(arg).cast(&java_type(&method.bounded(param), self.classes)).text,
                None => self.expression(arg),
            }
        };
        let call = Source::call(&format!(".{}", method.name), args.iter().enumerate().map(argument));
        self.narrowed(target.followed_by(&call.text), method.erased_returns.as_ref().unwrap_or(&typed.ty), &typed.ty)
    }

    /// What stands before the dot of a member of `owner`, which is public.
    fn target(&mut self, receiver: Option<&'j Typed>, owner: &JavaType) -> Source {
        match receiver {
            Some(receiver) if self.is_public(&receiver.ty) => self.source(receiver),
            Some(receiver) => self.source(receiver).cast(&java_type(owner, self.classes)),
            None => Source::primary(&java_type(owner, self.classes)),
        }
    }

    pub(super) fn checked_cast(&mut self, typed: &'j Typed) -> Source {
        let operand = self.source(&typed.operands[0]);
        if self.is_public(&typed.ty) {
            return operand.cast(&java_type(&typed.ty, self.classes));
        }
        let checked = self.class_object(&typed.ty).followed_by(&format!(".cast({})", operand.text));
        self.narrowed(checked, &JavaType::object(), &typed.ty)
    }

    /// The expression with a wider type than its own.
    pub(super) fn converted(&mut self, typed: &'j Typed, ty: &JavaType) -> Source {
        let source = self.source(typed);
        if typed.ty.erased() == ty.erased() { source } else { source.cast(&java_type(ty, self.classes)) }
    }

    /// Tells javac, which knows only the `declared` type of an expression, its `actual` one.
    pub(super) fn narrowed(&self, source: Source, declared: &JavaType, actual: &JavaType) -> Source {
        let written = java_type(actual, self.classes);
        if java_type(declared, self.classes) == written { source } else { source.cast(&written) }
    }

    pub(super) fn class_object(&self, ty: &JavaType) -> Source {
        match ty {
            JavaType::Class { name, .. } if !self.is_public(ty) => Source::call("type", [Source::string(name).text]),
            JavaType::Array(element) if !self.is_public(ty) => self.class_object(element).followed_by(".arrayType()"),
            _ => Source::primary(&format!("{}.class", java_type(ty, self.classes))),
        }
    }

    pub(super) fn is_public(&self, ty: &JavaType) -> bool {
        is_public(ty, self.classes)
    }
}
