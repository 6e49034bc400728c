//! A small bean or record of the caller's own, for code that reads a class by reflection. Its value is the class.

use super::class::bound_of;
use super::{Encoding, Form, ValueForm};
use crate::input::printer::{Java, Printer, quoted};
use crate::input::scenario::STATEMENT;
use crate::input::shrink::shorter;
use crate::input::sources::Source;
use crate::input::{Catalog, Generator, Node, Shrinking, TypeId};
use crate::odds;
use java::Type;

const TAG: u8 = 27;

/// Few names and types, since each combination is a class that the worker must load.
const NAMES: [&str; 2] = ["a", "myId"];
const TYPES: [&str; 4] = ["java.lang.String", "java.lang.String", "java.lang.Integer", "java.lang.Boolean"];

#[derive(Clone, Debug, PartialEq)]
pub struct Declared {
    is_record: bool,
    properties: Vec<Property>,
}

#[derive(Clone, Debug, PartialEq)]
struct Property {
    name: &'static str,
    ty: TypeId,
    /// In a bean, its field is then private and it has a setter too.
    has_getter: bool,
    annotation: Option<Annotation>,
}

#[derive(Clone, Debug, PartialEq)]
struct Annotation {
    ty: TypeId,
    /// Otherwise it is on the field, or on the record's component.
    is_on_getter: bool,
    /// Its `value` is given as the name "b".
    has_value: bool,
}

pub const SOURCE: Source = Source {
    weight: |catalog, clues, slot| {
        60 * u32::from(clues.reflects && bound_of(catalog, slot).is_some_and(|it| it.is_class("java.lang.Object")))
    },
    make: |generator, slot, _| {
        let names = generator.random.pick(&[&NAMES[..1], &NAMES[1..], &NAMES]);
        let properties = names.iter().map(|name| property(generator, name)).collect();
        Some(Node::new(slot, Declared { is_record: generator.random.bool(), properties }))
    },
};

fn property(generator: &mut Generator, name: &'static str) -> Property {
    let (api, classes) = (generator.catalog.api, generator.clues.classes.clone());
    let is_annotation = |it: &TypeId| {
        generator.catalog.ty(*it).class_name().is_some_and(|it| api.is_subclass(it, "java.lang.annotation.Annotation"))
    };
    let (annotations, types): (Vec<_>, Vec<_>) = classes.into_iter().partition(is_annotation);
    let usual = generator.catalog.type_id(&Type::class(generator.random.pick(&TYPES)));
    let ty = generator.random.choice(types).filter(|_| generator.random.one_in(odds::NAMED_PROPERTY_TYPE));
    let ty = ty.filter(|&ty| generator.catalog.ty(ty).class_name().is_some()).unwrap_or(usual);
    let annotation = generator.random.choice(annotations).filter(|_| !generator.random.one_in(odds::UNANNOTATED));
    let annotation = annotation.and_then(|ty| annotation_of(generator, ty));
    let has_getter = annotation.as_ref().is_some_and(|it| it.is_on_getter) || generator.random.bool();
    Property { name, ty, has_getter, annotation }
}

/// None if it cannot stand there, or has an element that needs a value other than a name.
fn annotation_of(generator: &mut Generator, ty: TypeId) -> Option<Annotation> {
    let class = generator.catalog.api.new.class(generator.catalog.ty(ty).class_name()?)?;
    let is_on_getter = generator.random.bool();
    let place = if is_on_getter { "METHOD" } else { "FIELD" };
    class.annotation("", &["Target"]).is_none_or(|targets| targets.contains(place)).then_some(())?;
    let mut has_value = false;
    for element in class.methods.iter().filter(|it| it.access.is_abstract()) {
        let is_name = &*element.name == "value" && &*element.descriptor == "()Ljava/lang/String;";
        (is_name || class.has_default(element)).then_some(())?;
        has_value |= is_name && (!class.has_default(element) || generator.random.bool());
    }
    Some(Annotation { ty, is_on_getter, has_value })
}

impl Property {
    /// The annotation with a space after it, if it stands there.
    fn annotated(&self, printer: &Printer, on_getter: bool) -> String {
        let text = |it: &Annotation| {
            let value = if it.has_value { format!("({})", quoted("b")) } else { String::new() };
            format!("@{}{value} ", printer.name_of(it.ty))
        };
        self.annotation.as_ref().filter(|it| it.is_on_getter == on_getter).map(text).unwrap_or_default()
    }

    fn field(&self, printer: &Printer, modifier: &str) -> String {
        format!("{}{modifier}{} {}", self.annotated(printer, false), printer.name_of(self.ty), self.name)
    }

    fn accessors(&self, printer: &Printer, has_setter: bool) -> String {
        let (name, ty) = (self.name, printer.name_of(self.ty));
        let title = name[..1].to_uppercase() + &name[1..];
        let getter = format!("{}public {ty} get{title}() {{ return {name}; }} ", self.annotated(printer, true));
        let setter = has_setter.then(|| format!("public void set{title}({ty} {name}) {{ this.{name} = {name}; }} "));
        if self.has_getter { getter + &setter.unwrap_or_default() } else { String::new() }
    }
}

impl ValueForm for Declared {
    fn type_of(&self, catalog: &Catalog, _: TypeId) -> Option<TypeId> {
        Some(catalog.class_type())
    }

    fn cost(&self, _: &Catalog, _: TypeId) -> u64 {
        let parts = |it: &Property| 1 + u64::from(it.has_getter) + u64::from(it.annotation.is_some());
        STATEMENT * (1 + self.properties.iter().map(parts).sum::<u64>())
    }

    fn encode(&self, out: &mut Encoding, _: u8) {
        out.code.byte(TAG).flag(self.is_record).list(self.properties.len());
        for property in &self.properties {
            out.code.text(property.name).flag(property.has_getter);
            out.ty(property.ty);
            out.code.flag(property.annotation.is_some());
            if let Some(annotation) = &property.annotation {
                out.ty(annotation.ty);
                out.code.flag(annotation.is_on_getter).flag(annotation.has_value);
            }
        }
    }

    /// As a member of a local interface, it is public and static, which binders ask for.
    fn print(&self, printer: &mut Printer, _: &Node) -> Java {
        let accessors = String::from_iter(self.properties.iter().map(|it| it.accessors(printer, !self.is_record)));
        let declaration = if self.is_record {
            let components = Vec::from_iter(self.properties.iter().map(|it| it.field(printer, "")));
            format!("record Row({}) {{ {accessors}}}", components.join(", "))
        } else {
            let field = |it: &Property| it.field(printer, if it.has_getter { "private " } else { "public " }) + "; ";
            format!("class Row {{ {}{accessors}}}", String::from_iter(self.properties.iter().map(field)))
        };
        let owner = printer.fresh_name("Own");
        printer.run(format!("interface {owner} {{ {declaration} }};"));
        Java::primary(format!("{owner}.Row.class"), Some(Type::class("java.lang.Class")))
    }

    fn simpler(&self, _: Shrinking) -> Vec<Form> {
        let mut lists = shorter(&self.properties);
        for (at, property) in self.properties.iter().enumerate() {
            let bare = Property { annotation: None, ..property.clone() };
            for plainer in [Property { has_getter: false, ..bare.clone() }, bare] {
                lists.push([&self.properties[..at], &[plainer], &self.properties[at + 1..]].concat());
            }
        }
        lists.into_iter().map(|properties| Declared { properties, ..*self }.into()).collect()
    }
}
