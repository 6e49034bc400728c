//! Parses the declarations of a file. Bodies are passed over by their braces, so whatever a new Java adds to
//! statements and expressions does no harm, and a member that cannot be read costs that member alone.

use std::sync::Arc;

use super::headers::{MAX_DEPTH, Modifiers};
use super::lexer::{Cursor, tokens};
use super::syntax::*;
use crate::access::{ABSTRACT, ENUM, FINAL, INTERFACE, PRIVATE, PUBLIC, STATIC, VARARGS};
use crate::{Access, Type};

pub(super) fn unit(source: &str) -> Unit {
    let tokens = tokens(source);
    let mut cursor = Cursor(&tokens);
    let mut unit = Unit::default();
    while !cursor.0.is_empty() {
        let modifiers = cursor.modifiers();
        if cursor.eat("package") {
            unit.package = dotted_name(&mut cursor) + ".";
            unit.annotations = modifiers.annotations;
        } else if cursor.eat("import") {
            unit.imports.push(import(&mut cursor));
        } else if !is_at_class(&cursor) || class(&mut cursor, modifiers, None, &mut unit.classes).is_none() {
            skip_member(&mut cursor);
        }
    }
    unit
}

fn dotted_name(cursor: &mut Cursor) -> String {
    cursor.until(&[";"]).iter().map(|token| token.text).collect()
}

fn import(cursor: &mut Cursor) -> Import {
    if cursor.peek(0) == "module" && cursor.is_at_word(1) {
        return Import::Module;
    }
    cursor.eat("static");
    let name = dotted_name(cursor);
    name.strip_suffix(".*").map_or_else(|| Import::Single(name.clone()), |owner| Import::OnDemand(owner.to_owned()))
}

fn skip_member(cursor: &mut Cursor) {
    cursor.until(&[";", "{"]);
    if !cursor.eat(";") {
        cursor.group();
    }
}

fn is_at_class(cursor: &Cursor) -> bool {
    match cursor.peek(0) {
        "class" | "interface" | "enum" => true,
        "record" => cursor.is_at_word(1) && matches!(cursor.peek(2), "(" | "<"),
        _ => false,
    }
}

/// Adds the class and its member classes to `found`.
fn class(
    cursor: &mut Cursor,
    modifiers: Modifiers,
    outer: Option<&ClassSyntax>,
    found: &mut Vec<ClassSyntax>,
) -> Option<()> {
    let keyword = cursor.take();
    let offset = cursor.0.first()?.offset;
    let name = cursor.word()?;
    let implied = match keyword {
        "interface" => INTERFACE | ABSTRACT | STATIC,
        "enum" => ENUM | FINAL | STATIC,
        "record" => FINAL | STATIC,
        _ => 0,
    };
    let of_interface = if outer.is_some_and(|outer| outer.access.is_interface()) { PUBLIC | STATIC } else { 0 };
    let mut class = ClassSyntax {
        name: outer.map_or(name.to_owned(), |outer| format!("{}${name}", outer.name)),
        outer: outer.map(|outer| outer.name.clone()),
        source_name: outer.map_or(name.to_owned(), |outer| format!("{}.{name}", outer.source_name)),
        access: Access(modifiers.access | implied | of_interface),
        is_sealed: modifiers.is_sealed,
        annotations: modifiers.annotations,
        type_params: cursor.type_params()?,
        superclass: match keyword {
            "enum" => Some(Type::Class { name: "java.lang.Enum".into(), args: [Type::class(name)].into() }),
            "record" => Some(Type::class("java.lang.Record")),
            _ => None,
        },
        interfaces: Vec::new(),
        fields: Vec::new(),
        methods: Vec::new(),
    };
    let components = if keyword == "record" { Some(cursor.params()?) } else { None };
    if keyword == "class" && cursor.eat("extends") {
        class.superclass = cursor.types()?.pop();
    }
    if cursor.eat("extends") || cursor.eat("implements") {
        class.interfaces = cursor.types()?;
    }
    cursor.until(&["{"]);
    let mut body = cursor.group();
    if keyword == "enum" {
        enum_constants(&mut body, &mut class, name, offset);
    }
    while !body.0.is_empty() {
        let start = body.clone();
        if member(&mut body, &mut class, components.as_deref(), found).is_none() {
            body = start;
            skip_member(&mut body);
        }
    }
    if let Some(components) = components {
        let mut canonical = MethodSyntax::implied("<init>", class.access.0 & PUBLIC, None, offset);
        (canonical.params, canonical.record_comment) = (components, modifiers.comment);
        complete_record(&mut class, canonical);
    }
    found.push(class);
    Some(())
}

fn enum_constants(body: &mut Cursor, class: &mut ClassSyntax, name: &str, offset: usize) {
    let mut constants = Cursor(body.until(&[";"]));
    while !constants.0.is_empty() {
        constants.modifiers();
        let access = Access(PUBLIC | STATIC | FINAL | ENUM);
        class.fields.extend(constants.word().map(|it| FieldSyntax { name: it.into(), access, ty: Type::class(name) }));
        constants.until(&[","]);
        constants.take();
    }
    let all = Type::Array(Arc::new(Type::class(name)));
    class.methods.push(MethodSyntax::implied("values", PUBLIC | STATIC, Some(all), offset));
}

fn complete_record(class: &mut ClassSyntax, canonical: MethodSyntax) {
    for component in &canonical.params {
        if !class.methods.iter().any(|method| method.name == component.name && method.params.is_empty()) {
            let mut accessor =
                MethodSyntax::implied(&component.name, PUBLIC, Some(component.ty.clone()), canonical.offset);
            accessor.annotations = component.annotations.clone();
            class.methods.push(accessor);
        }
    }
    let types = |method: &MethodSyntax| method.params.iter().map(|param| param.ty.clone()).collect::<Vec<_>>();
    match class.methods.iter_mut().find(|method| method.is_constructor() && types(method) == types(&canonical)) {
        Some(declared) => declared.record_comment = canonical.record_comment,
        None => class.methods.push(canonical),
    }
}

fn member(
    cursor: &mut Cursor,
    owner: &mut ClassSyntax,
    components: Option<&[ParamSyntax]>,
    found: &mut Vec<ClassSyntax>,
) -> Option<()> {
    let mut modifiers = cursor.modifiers();
    if is_at_class(cursor) {
        (owner.source_name.matches('.').count() < MAX_DEPTH).then_some(())?;
        return class(cursor, modifiers, Some(owner), found);
    }
    if owner.access.is_interface() && modifiers.access & PRIVATE == 0 {
        modifiers.access |= PUBLIC;
    }
    let type_params = cursor.type_params()?;
    let is_constructor =
        owner.source_name.rsplit('.').next() == Some(cursor.peek(0)) && matches!(cursor.peek(1), "(" | "{");
    let ty = if is_constructor { None } else { Some(cursor.annotated_type(&mut modifiers.annotations)?) };
    let offset = cursor.0.first()?.offset;
    let name = cursor.word()?;
    let params = match (cursor.peek(0), &ty) {
        ("(", _) => cursor.params()?,
        (_, None) => components?.to_vec(),
        (_, Some(ty)) => {
            let access = Access(modifiers.access | if owner.access.is_interface() { STATIC | FINAL } else { 0 });
            return fields(cursor, name, ty, access, owner);
        }
    };
    let returns = ty.map(|ty| cursor.dimensions(ty)).filter(|ty| !ty.is_class("void"));
    cursor.until(&["{", ";"]);
    let body = (!cursor.eat(";")).then(|| cursor.group().0);
    let body = body.map(|tokens| tokens.first().zip(tokens.last()).map_or(0..0, |(a, z)| a.offset..z.end()));
    let mut access = modifiers.access;
    if body.is_none() && owner.access.is_interface() {
        access |= ABSTRACT;
    }
    if params.last().is_some_and(|param| param.is_varargs) {
        access |= VARARGS;
    }
    owner.methods.push(MethodSyntax {
        annotations: modifiers.annotations,
        comment: modifiers.comment,
        type_params,
        params,
        body,
        ..MethodSyntax::implied(if is_constructor { "<init>" } else { name }, access, returns, offset)
    });
    Some(())
}

/// The rest of `int a = 1, b[];`, after `first`.
fn fields(cursor: &mut Cursor, first: &str, ty: &Type, access: Access, owner: &mut ClassSyntax) -> Option<()> {
    matches!(cursor.peek(0), "=" | "," | ";" | "[").then_some(())?;
    let mut name = Some(first);
    while !cursor.0.is_empty() {
        if let Some(name) = name {
            owner.fields.push(FieldSyntax { name: name.into(), access, ty: cursor.dimensions(ty.clone()) });
        }
        cursor.until(&[",", ";"]);
        if cursor.take() != "," {
            break;
        }
        // A comma may also stand between type arguments, as in `new HashMap<K, V>()`.
        name = matches!(cursor.peek(1), "=" | "," | ";" | "[").then(|| cursor.word()).flatten();
    }
    Some(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn garbage_yields_only_names_that_it_contains() {
        let pieces = r#"class record enum import A é int ( ) { } < > [ ] , . ... @ ; = ? " ' \ """ /** */ /// 😀 if"#;
        let pieces: Vec<&str> = pieces.split(' ').collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let mut piece = || [*random.choice(&pieces).unwrap(), random.choice(["", " ", "\n"]).unwrap()].concat();
            let source = "class A { ".to_owned() + &(0..24).map(|_| piece()).collect::<String>();
            super::super::statements::parse(&source[10..]);
            for method in super::unit(&source).classes.iter().flat_map(|class| &class.methods) {
                assert!(method.params.iter().all(|param| source.contains(&*param.name)), "{source}");
            }
        }
    }
}
