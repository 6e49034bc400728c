//! Reads a class file into the model, and keeps its code beside it.

mod annotations;
mod decode;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use cafebabe::attributes::{AttributeData, AttributeInfo, CodeData, InnerClassEntry};
use cafebabe::constant_pool::{LiteralConstant, NameAndType};
use cafebabe::{FieldInfo, MethodInfo};
use rustc_hash::FxHashMap;

use crate::access::{SUPER, SYNTHETIC};
use crate::code::{Code, MemberRef};
use crate::signature::{self, ClassSignature, MethodSignature, Names};
use crate::{Access, Class, Constant, Field, Method, Name, Type};

pub(crate) struct ClassFile {
    pub class: Arc<Class>,
    /// One for each of the class's methods.
    pub bodies: Vec<Option<Code>>,
    /// Local or anonymous, or a member of such a class.
    pub is_local: bool,
    /// A hash of its bytes.
    pub digest: u64,
}

impl ClassFile {
    pub fn code(&self, name: &str, descriptor: &str) -> Option<&Code> {
        self.methods().find(|(method, _)| &*method.name == name && &*method.descriptor == descriptor)?.1
    }

    pub fn methods(&self) -> impl Iterator<Item = (&Arc<Method>, Option<&Code>)> {
        self.class.methods.iter().zip(self.bodies.iter().map(Option::as_ref))
    }
}

/// The first attribute that matches a pattern.
macro_rules! attribute {
    ($attributes:expr, $pattern:pat => $value:expr) => {
        $attributes.iter().find_map(|attribute| match &attribute.data {
            $pattern => Some($value),
            _ => None,
        })
    };
}

/// Classes read by one reader share their names and member references.
#[derive(Default)]
pub(crate) struct Reader {
    names: Names,
    /// By the addresses of the three shared names.
    members: FxHashMap<[usize; 3], Arc<MemberRef>>,
}

impl Reader {
    pub fn read(&mut self, bytes: &[u8]) -> Result<ClassFile, String> {
        // cafebabe panics on a few malformed inputs, and one bad class must not end the run.
        let parsed = catch_unwind(AssertUnwindSafe(|| cafebabe::parse_class(bytes)))
            .map_err(|_| "malformed class file".to_owned())?
            .map_err(|error| error.to_string())?;
        self.class_file(&parsed, BuildHasherDefault::<DefaultHasher>::default().hash_one(bytes))
            .ok_or_else(|| "malformed descriptor or code".to_owned())
    }

    fn class_file(&mut self, parsed: &cafebabe::ClassFile, digest: u64) -> Option<ClassFile> {
        let name = self.names.class(&parsed.this_class);
        let attributes = &parsed.attributes;
        let nested = attribute!(attributes, AttributeData::InnerClasses(entries) => &entries[..]).unwrap_or(&[]);
        let sites = attribute!(attributes, AttributeData::BootstrapMethods(entries) => &entries[..]).unwrap_or(&[]);
        let nesting = nested.iter().find(|entry| *entry.inner_class_info == *parsed.this_class);
        let source_name = source_name(&parsed.this_class, nested);
        let is_local = source_name.is_none();

        let generic = signature_in(attributes).and_then(|text| signature::class(text, &mut self.names));
        let ClassSignature { type_params, superclass, interfaces } = generic.unwrap_or_else(|| ClassSignature {
            type_params: Vec::new(),
            superclass: Type::class(self.names.class(parsed.super_class.as_deref().unwrap_or("java/lang/Object"))),
            interfaces: parsed.interfaces.iter().map(|name| Type::class(self.names.class(name))).collect(),
        });
        let flags = nesting.map_or(parsed.access_flags.bits() & !SUPER, |entry| entry.access_flags.bits());
        let class = Class {
            source_name: source_name.map_or_else(|| name.clone(), Name::from),
            access: access(flags, attributes),
            outer: nesting.and_then(|entry| entry.outer_class_info.as_ref()).map(|outer| self.names.class(outer)),
            is_sealed: attribute!(attributes, AttributeData::PermittedSubclasses(_) => ()).is_some(),
            type_params,
            superclass: parsed.super_class.is_some().then_some(superclass),
            interfaces,
            methods: parsed.methods.iter().map(|info| self.method(&name, info, is_local)).collect::<Option<_>>()?,
            fields: parsed.fields.iter().map(|info| self.field(&name, info)).collect::<Option<_>>()?,
            source_file: attribute!(attributes, AttributeData::SourceFile(file) => self.names.plain(file)),
            // Java 8 writes version 52.
            release: parsed.major_version.checked_sub(44),
            annotations: annotations::of(parsed),
            name,
        };
        let mut bodies = Vec::with_capacity(parsed.methods.len());
        for info in &parsed.methods {
            bodies.push(match code_in(info).filter(|data| !data.code.is_empty()) {
                Some(data) => Some(self.code(data, sites)?),
                None => None,
            });
        }
        Some(ClassFile { class: Arc::new(class), bodies, is_local, digest })
    }

    fn method(&mut self, owner: &Name, info: &MethodInfo, is_local: bool) -> Option<Arc<Method>> {
        let descriptor = self.names.plain(&info.descriptor.to_string());
        let erased = signature::method(&descriptor, &mut self.names)?;
        let generic = signature_in(&info.attributes).and_then(|text| signature::method(text, &mut self.names));
        let MethodSignature { type_params, mut params, returns } = generic.unwrap_or_else(|| erased.clone());
        // A signature leaves out what the compiler adds: leading parameters, but a local class's captures trail.
        match erased.params.len().checked_sub(params.len()) {
            Some(0) => {}
            Some(added) if !is_local => drop(params.splice(..0, erased.params[..added].iter().cloned())),
            _ => params.clone_from(&erased.params),
        }
        let access = access(info.access_flags.bits(), &info.attributes);
        Some(Arc::new(Method {
            owner: owner.clone(),
            name: self.names.plain(&info.name),
            param_names: self.param_names(info, &descriptor, access),
            descriptor,
            access,
            type_params,
            params,
            erased_params: erased.params,
            returns,
            erased_returns: erased.returns,
            is_deprecated: is_deprecated(&info.attributes),
            throws: info.attributes.iter().flat_map(declared_exceptions).collect(),
        }))
    }

    fn param_names(&mut self, info: &MethodInfo, descriptor: &str, access: Access) -> Option<Vec<Name>> {
        let declared = attribute!(info.attributes, AttributeData::MethodParameters(entries) => entries)
            .filter(|entries| entries.len() == info.descriptor.parameters.len());
        let locals = code_in(info)
            .and_then(|data| attribute!(data.attributes, AttributeData::LocalVariableTable(entries) => entries));
        let mut next_slot = usize::from(!access.is_static());
        let mut names = Vec::new();
        for (index, param) in signature::param_descriptors(descriptor).enumerate() {
            let slot = next_slot;
            next_slot += signature::slots(param);
            let local = || Some(&locals?.iter().find(|it| it.start_pc == 0 && usize::from(it.index) == slot)?.name);
            let name = declared.and_then(|entries| entries.get(index)?.name.as_ref()).or_else(local)?;
            names.push(self.names.plain(name));
        }
        Some(names)
    }

    fn field(&mut self, owner: &Name, info: &FieldInfo) -> Option<Arc<Field>> {
        let erased = signature::field(&info.descriptor.to_string(), &mut self.names)?;
        let generic = signature_in(&info.attributes).and_then(|text| signature::field(text, &mut self.names));
        Some(Arc::new(Field {
            owner: owner.clone(),
            name: self.names.plain(&info.name),
            access: access(info.access_flags.bits(), &info.attributes),
            ty: generic.unwrap_or_else(|| erased.clone()),
            erased,
            constant: attribute!(info.attributes, AttributeData::ConstantValue(value) => constant(value)),
        }))
    }

    fn member(&mut self, owner: &str, member: &NameAndType) -> Arc<MemberRef> {
        let parts = [self.names.class(owner), self.names.plain(&member.name), self.names.plain(&member.descriptor)];
        let key = parts.each_ref().map(|part| part.as_ptr().addr());
        let [owner, name, descriptor] = parts;
        self.members.entry(key).or_insert_with(|| Arc::new(MemberRef { owner, name, descriptor })).clone()
    }
}

fn signature_in<'a>(attributes: &'a [AttributeInfo]) -> Option<&'a str> {
    attribute!(attributes, AttributeData::Signature(text) => &**text)
}

fn code_in<'a>(info: &'a MethodInfo) -> Option<&'a CodeData<'a>> {
    attribute!(info.attributes, AttributeData::Code(data) => data)
}

/// Before Java 5, an attribute stood for the synthetic flag.
fn access(flags: u16, attributes: &[AttributeInfo]) -> Access {
    Access(flags | attribute!(attributes, AttributeData::Synthetic => SYNTHETIC).unwrap_or(0))
}

fn is_deprecated(attributes: &[AttributeInfo]) -> bool {
    attribute!(attributes, AttributeData::Deprecated => ()).is_some()
}

/// `None` if the class, or one around it, is local or anonymous.
fn source_name(internal: &str, nested: &[InnerClassEntry]) -> Option<String> {
    let (mut outermost, mut members) = (internal, String::new());
    // Bounded, since a malformed table may be circular.
    for _ in nested {
        let Some(entry) = nested.iter().find(|entry| entry.inner_class_info == outermost) else { break };
        members = format!(".{}{members}", entry.inner_name.as_ref()?);
        outermost = entry.outer_class_info.as_ref()?;
    }
    Some(outermost.replace('/', ".") + &members)
}

fn constant(literal: &LiteralConstant) -> Constant {
    match literal {
        LiteralConstant::Integer(value) => Constant::Int(*value),
        LiteralConstant::Long(value) => Constant::Long(*value),
        LiteralConstant::Float(value) => Constant::Float(*value),
        LiteralConstant::Double(value) => Constant::Double(*value),
        LiteralConstant::String(text) => Constant::String(text.encode_utf16().collect()),
        LiteralConstant::StringBytes(bytes) => Constant::String(modified_utf8(bytes)),
    }
}

/// Modified UTF-8 spends one to three bytes on each UTF-16 unit, so it can hold lone surrogates.
fn modified_utf8(bytes: &[u8]) -> Arc<[u16]> {
    let mut units = Vec::<u16>::new();
    for byte in bytes.iter().copied().map(u16::from) {
        match (byte, units.last_mut()) {
            (0x80..=0xbf, Some(unit)) => *unit = *unit << 6 | byte & 0x3f,
            (0xc0..=0xdf, _) => units.push(byte & 0x1f),
            (0xe0.., _) => units.push(byte & 0x0f),
            _ => units.push(byte),
        }
    }
    units.into()
}

fn declared_exceptions(attribute: &AttributeInfo) -> Vec<Name> {
    let AttributeData::Exceptions(classes) = &attribute.data else { return Vec::new() };
    classes.iter().map(|class| class.replace('/', ".").into()).collect()
}
