//! The annotations that a framework may read at run time, as hashes to compare.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use cafebabe::attributes::{Annotation, AttributeData, AttributeInfo};
use rustc_hash::FxBuildHasher;

pub(super) fn of(class: &cafebabe::ClassFile) -> BTreeMap<String, u64> {
    let methods = class.methods.iter().filter_map(|it| {
        let hash = hash_of(&it.attributes)?;
        Some((format!("{}{}", it.name, it.descriptor), hash))
    });
    let fields = class.fields.iter().filter_map(|it| Some((it.name.to_string(), hash_of(&it.attributes)?)));
    methods.chain(fields).chain(hash_of(&class.attributes).map(|hash| (String::new(), hash))).collect()
}

/// Their order does not count, nor do the language's own, such as `@Deprecated`, or Kotlin's account of the class.
fn hash_of(attributes: &[AttributeInfo]) -> Option<u64> {
    let mut placed: Vec<(Option<usize>, &Annotation)> = Vec::new();
    for attribute in attributes {
        match &attribute.data {
            AttributeData::RuntimeVisibleAnnotations(all) => placed.extend(all.iter().map(|it| (None, it))),
            AttributeData::RuntimeVisibleParameterAnnotations(params) => {
                for (at, param) in params.iter().enumerate() {
                    placed.extend(param.annotations.iter().map(|it| (Some(at), it)));
                }
            }
            _ => {}
        }
    }
    let is_of_language = |name: String| name.starts_with("Ljava/lang/") || name.starts_with("Lkotlin/");
    placed.retain(|(_, annotation)| !is_of_language(annotation.type_descriptor.to_string()));
    placed.iter().map(|it| FxBuildHasher.hash_one(format!("{it:?}"))).reduce(u64::wrapping_add)
}
