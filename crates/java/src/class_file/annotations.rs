//! The annotations that a framework may read at run time, written much as in the source.

use crate::model::Annotated;
use cafebabe::attributes::{Annotation, AnnotationElementValue, AttributeData, AttributeInfo, TypeAnnotationTarget};

/// Sorted, since their order does not count.
pub(super) fn of(class: &cafebabe::ClassFile) -> Vec<Annotated> {
    let mut all = Vec::new();
    gather(&mut all, &class.attributes, &String::new);
    for method in &class.methods {
        gather(&mut all, &method.attributes, &|| format!("{}{}", method.name, method.descriptor));
    }
    for field in &class.fields {
        gather(&mut all, &field.attributes, &|| field.name.to_string());
    }
    all.retain(|it| !is_for_compilers(&it.class));
    all.sort_unstable();
    // An annotation that may stand on types is recorded for the declaration and again for its type.
    all.dedup();
    all
}

/// Such as `@Deprecated`, or Kotlin's account of the class.
fn is_for_compilers(class: &str) -> bool {
    const PACKAGES: [&str; 5] =
        ["kotlin.", "scala.reflect.", "org.jspecify.", "org.checkerframework.", "com.google.errorprone."];
    let is_of_language = class.strip_prefix("java.lang.").is_some_and(|name| !name.contains('.'));
    is_of_language || PACKAGES.iter().any(|package| class.starts_with(package))
}

fn gather(all: &mut Vec<Annotated>, attributes: &[AttributeInfo], member: &dyn Fn() -> String) {
    let annotated = |param, it: &Annotation| Annotated {
        member: member(),
        param,
        class: class_name(&it.type_descriptor.to_string()),
        text: written(it),
    };
    for attribute in attributes {
        match &attribute.data {
            AttributeData::RuntimeVisibleAnnotations(found) => all.extend(found.iter().map(|it| annotated(None, it))),
            AttributeData::RuntimeVisibleParameterAnnotations(params) => {
                for (at, param) in params.iter().enumerate() {
                    all.extend(param.annotations.iter().map(|it| annotated(Some(at), it)));
                }
            }
            AttributeData::RuntimeVisibleTypeAnnotations(found) => all.extend(found.iter().map(|it| {
                let param = match it.target_type {
                    TypeAnnotationTarget::FormalParameter { index } => Some(index.into()),
                    _ => None,
                };
                let mut annotated = annotated(param, &it.annotation);
                if !it.target_path.is_empty() {
                    annotated.text = format!("<{}>", annotated.text);
                }
                annotated
            })),
            AttributeData::AnnotationDefault(default) => {
                let text = format!("default {}", value(default));
                all.push(Annotated { member: member(), param: None, class: String::new(), text });
            }
            _ => {}
        }
    }
}

fn class_name(descriptor: &str) -> String {
    crate::signature::class_in(descriptor).unwrap_or_else(|| descriptor.to_owned())
}

fn simple_name(descriptor: &str) -> String {
    class_name(descriptor).rsplit(['.', '$']).next().unwrap_or_default().to_owned()
}

fn written(annotation: &Annotation) -> String {
    let name = simple_name(&annotation.type_descriptor.to_string());
    let mut elements: Vec<_> =
        annotation.elements.iter().map(|it| format!("{} = {}", it.name, value(&it.value))).collect();
    elements.sort_unstable();
    match &annotation.elements[..] {
        [] => format!("@{name}"),
        [only] if only.name == "value" => format!("@{name}({})", value(&only.value)),
        _ => format!("@{name}({})", elements.join(", ")),
    }
}

fn value(element: &AnnotationElementValue) -> String {
    use AnnotationElementValue::*;
    match element {
        ByteConstant(number) | IntConstant(number) | ShortConstant(number) => number.to_string(),
        LongConstant(number) => number.to_string(),
        FloatConstant(number) => format!("{number:?}"),
        DoubleConstant(number) => format!("{number:?}"),
        BooleanConstant(flag) => (*flag != 0).to_string(),
        CharConstant(unit) => char::from_u32(unit.cast_unsigned()).map_or(unit.to_string(), |it| format!("{it:?}")),
        StringConstant(text) => format!("{text:?}"),
        EnumConstant { const_name, .. } => const_name.to_string(),
        ClassLiteral { class_name: descriptor } => format!("{}.class", class_name(descriptor)),
        AnnotationValue(annotation) => written(annotation),
        ArrayValue(items) if items.len() == 1 => value(&items[0]),
        ArrayValue(items) => format!("{{{}}}", items.iter().map(value).collect::<Vec<_>>().join(", ")),
    }
}
