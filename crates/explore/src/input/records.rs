//! Fills objects that only hold data, such as entities and requests. They have dozens of properties, of which a member
//! reads a few, and chance alone would seldom give those few a value all at once.

use super::catalog::Op;
use super::sources::Source;
use super::{Call, Catalog, Generator, Node, OpId, TypeId, usage};
use crate::odds;
use java::Type;
use spec::Literal;

/// With fewer parameters or setters, chance does well enough.
const FEWEST_PARAMETERS: usize = 6;
const FEWEST_SETTERS: usize = 3;

/// So many values of a scenario may be objects in their turn, however deep they lie.
pub(super) const MOST_PROPERTIES: usize = 60;
const MOST_KEYS: usize = 12;

const EMPTY: [(&str, &str); 3] = [
    ("java.util.List", "java.util.Collections.emptyList()"),
    ("java.util.Map", "java.util.Collections.emptyMap()"),
    ("java.util.Set", "java.util.Collections.emptySet()"),
];

const OBJECT_NODE: &str = "com.fasterxml.jackson.databind.node.ObjectNode";

/// A map or a JSON object with the keys that the code names, as the body of a request is.
pub(super) const KEYED: Source = Source {
    weight: |catalog, clues, slot| {
        let has_keys = clues.texts.iter().any(|it| is_key(it));
        match catalog.ty(slot) {
            ty if has_keys && is_json(catalog, ty) => 400,
            Type::Class { name, args } if has_keys && &**name == "java.util.Map" => {
                40 * u32::from(args.first().is_some_and(|it| it.is_class("java.lang.String")))
            }
            _ => 0,
        }
    },
    make: |generator, slot, depth| {
        let (mut node, put, value) = empty_object(generator.catalog, slot)?;
        for key in Vec::from_iter(generator.clues.texts.iter().filter(|it| is_key(it)).take(MOST_KEYS).cloned()) {
            if !generator.random.one_in(odds::KEY_LEFT_OUT) {
                let text = generator.catalog.text_node(&key);
                let is_any = generator.catalog.ty(value).is_class("java.lang.Object") && generator.random.bool();
                let mut item = generator.filled(if is_any { text.slot } else { value }, &key, depth.min(1), false);
                item.slot = value;
                node.steps.push(Call { op: put, args: vec![text, item] });
            }
        }
        Some(node)
    },
};

fn is_key(text: &str) -> bool {
    (2..30).contains(&text.len()) && text.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
}

fn is_json(catalog: &Catalog, ty: &Type) -> bool {
    ty.class_name().is_some_and(|it| it.ends_with("Node") && catalog.api.is_subclass(OBJECT_NODE, it))
}

/// With the operation that puts an entry, and the type of its value.
fn empty_object(catalog: &mut Catalog, slot: TypeId) -> Option<(Node, OpId, TypeId)> {
    let ty = catalog.ty(slot).clone();
    if is_json(catalog, &ty) {
        let mapper = catalog.jdk_call("com.fasterxml.jackson.databind.ObjectMapper.<init>()", Vec::new())?;
        let node = catalog.jdk_call("com.fasterxml.jackson.databind.ObjectMapper.createObjectNode()", vec![mapper])?;
        let put = catalog.jdk_op("com.fasterxml.jackson.databind.node.ObjectNode.put(String,String)")?;
        return Some((node, put, catalog.op(put).params[2]));
    }
    let made = catalog.jdk_op_for("java.util.LinkedHashMap.<init>()", None, Some(slot))?;
    let put = catalog.jdk_op_for("java.util.LinkedHashMap.put(Object,Object)", catalog.op(made).result, None)?;
    Some((Node::new(slot, Call { op: made, args: Vec::new() }), put, catalog.op(put).params[2]))
}

/// What a getter, a setter, a builder's method and a field have in common.
pub(super) fn property_of(member: &str) -> String {
    let bare = ["get", "is", "set", "with"].iter().find_map(|it| member.strip_prefix(it));
    bare.filter(|it| it.starts_with(char::is_uppercase)).unwrap_or(member).to_lowercase()
}

impl Generator<'_, '_> {
    pub(super) fn is_wide_maker(&self, op: &Op) -> bool {
        let version = &self.catalog.api.new;
        let is_data =
            || version.class(&op.callable.class).is_some_and(|it| version.is_own(&it.name) && !it.is_managed());
        op.params.len() >= FEWEST_PARAMETERS
            && op.callable.is_constructor()
            && !self.clues.properties.is_empty()
            && is_data()
    }

    /// Mostly if the code reads it, and seldom otherwise.
    fn wants(&mut self, name: &str) -> bool {
        let percent =
            self.clues.properties.get(&property_of(name)).map_or(10, |is_changed| if *is_changed { 90 } else { 60 });
        self.random.u8(..100) < percent
    }

    /// A value for a constructor. `is_nullable` is `None` if null is refused, and true if it is known not to be.
    pub(super) fn property(&mut self, slot: TypeId, name: &str, depth: u8, is_nullable: Option<bool>) -> Node {
        if self.wants(name) {
            return self.filled(slot, name, depth, is_nullable.is_some());
        }
        let ty = self.catalog.ty(slot).clone();
        let empty = EMPTY.iter().find(|(class, _)| ty.is_class(class));
        let node = match empty.and_then(|it| self.catalog.jdk_op_for(it.1, None, Some(slot))) {
            _ if is_nullable == Some(true) && !matches!(ty, Type::Prim(_)) => Node::new(slot, Literal::Null),
            Some(op) => Node::new(slot, Call { op, args: Vec::new() }),
            None => self.filled(slot, name, 0, false),
        };
        Node { may_be_null: is_nullable.is_some(), ..node }
    }

    /// It is not starved by what was made before it, or by how deep its object lies.
    fn filled(&mut self, slot: TypeId, name: &str, depth: u8, may_be_null: bool) -> Node {
        let (made, is_roomy) = (self.nodes_made, self.properties_left > 0);
        self.properties_left = self.properties_left.saturating_sub(1);
        self.nodes_made = if is_roomy { 0 } else { made };
        let depth = if is_roomy { depth.max(2) } else { depth };
        let usual = if self.random.one_in(odds::UNFITTING_VALUE) {
            None
        } else {
            self.named_text(slot, name).or_else(|| self.list_of_items(slot, depth))
        };
        let node = usual.unwrap_or_else(|| self.value(slot, depth, may_be_null));
        self.properties_left = self.properties_left.saturating_sub(node.size() / 8);
        self.nodes_made = made + 1;
        Node { slot, may_be_null, ..node }
    }

    /// Calls the setters of the properties that the code reads, or most of those of a builder. Tells whether it did.
    pub(super) fn set_properties(&mut self, node: &mut Node, depth: u8) -> bool {
        let Some(ty) = self.catalog.type_of(node) else { return false };
        let Some(class) = self.catalog.ty(ty).class_name().filter(|it| self.catalog.api.new.is_own(it)) else {
            return false;
        };
        let is_builder = class.ends_with("Builder") && class.contains('$');
        let mut setters = usage::mutators(self.catalog, ty).to_vec();
        setters.dedup();
        setters.retain(|&op| {
            let (op, is_read) =
                (self.catalog.op(op), |name: &str| self.clues.properties.contains_key(&property_of(name)));
            let is_setter = op.callable.method().is_none() || op.callable.name().starts_with("set");
            op.params.len() == 2 && (is_builder || (is_setter && is_read(op.callable.name())))
        });
        if setters.len() < FEWEST_SETTERS || self.random.one_in(odds::NO_SETTERS) {
            return false;
        }
        for id in setters {
            let op = self.catalog.op(id).clone();
            if !self.random.one_in(odds::SETTER_LEFT_OUT) {
                let value = self.filled(op.params[1], &property_of(op.callable.name()), depth.saturating_sub(2), true);
                node.steps.push(Call { op: id, args: vec![value] });
            }
        }
        true
    }
}
