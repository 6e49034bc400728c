//! The types and operations that inputs are made of, numbered so that an input is small and cheap to copy.

use super::forms::{Encoding, bean, subclass};
use super::generics::{self, FLAVOUR_COUNT, Use};
use super::makers::{self, Makers};
use super::{Call, Clues, History, Node, Scenario, jdk, sources, usage};
use crate::api::{Api, Callable, Callee};
use java::{Method, Name, Primitive, Type};
use jvm::{CallSite, Cases, Encoder, Symbol, SymbolId};
use rustc_hash::FxHashMap;
use spec::Literal;
use std::rc::Rc;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(u32);

impl TypeId {
    pub(super) fn number(self) -> u32 {
        self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct OpId(u32);

/// A callable with concrete types.
#[derive(Clone, Debug)]
pub struct Op {
    pub callable: Callable,
    pub symbol: SymbolId,
    /// The receiver comes first.
    pub params: Vec<TypeId>,
    pub result: Option<TypeId>,
    /// The class that it instantiates, if the result is declared as a supertype and must be cast.
    pub downcast: Option<Name>,
    /// It computes an object that a constructor or factory could have made directly.
    pub is_derivation: bool,
    /// The names of the parameters for which it refuses null.
    pub checked_for_null: Vec<Name>,
    /// How it is written, if that is not as a call of the callable.
    pub template: Option<Rc<Template>>,
}

/// An expression in pieces, between which the arguments stand.
#[derive(Debug)]
pub struct Template {
    pub full: Vec<String>,
    pub short: Vec<String>,
}

pub(super) struct TypeEntry {
    pub ty: Type,
    pub symbol: SymbolId,
    pub makers: Option<Rc<Makers>>,
    pub mutators: Option<Rc<[OpId]>>,
    pub getters: Option<Rc<[OpId]>>,
    pub overwriter: Option<Option<OpId>>,
    pub blueprint: Option<Option<Arc<bean::Blueprint>>>,
    pub outline: Option<Option<subclass::Outline>>,
    /// The same type, as a framework hands it to a bean.
    pub injected: Option<TypeId>,
    /// Its objects are the receivers of this member.
    pub receiver_of: Option<Arc<Method>>,
}

/// A call that a test made, the type that it is to give or is made on, and whether it is a step.
type TestedUse = (Arc<CallSite>, TypeId, bool);

/// An entry, with the types of its receiver and its result where they are given.
type JdkUse = (&'static str, [Option<TypeId>; 2]);

/// It grows as a search asks for more, and lives as long as the worker's symbols do.
pub struct Catalog<'a> {
    pub api: &'a Api,
    /// The class whose members are explored.
    pub(super) home: Name,
    /// What the project's tests did with that class, if they were run.
    pub histories: Option<Rc<[Arc<History>]>>,
    pub(super) tested_ops: FxHashMap<TestedUse, Option<Rc<[OpId]>>>,
    types: Vec<TypeEntry>,
    type_ids: FxHashMap<Type, TypeId>,
    ops: Vec<Rc<Op>>,
    jdk_ops: FxHashMap<JdkUse, Option<OpId>>,
    symbols: Vec<Symbol>,
    symbol_ids: FxHashMap<Symbol, SymbolId>,
    fitting: FxHashMap<(TypeId, TypeId), bool>,
    /// The wrapper of each primitive, then `String` and `Class`.
    literal_types: Vec<TypeId>,
}

impl<'a> Catalog<'a> {
    pub fn new(api: &'a Api, home: Name) -> Catalog<'a> {
        let mut catalog = Catalog {
            api,
            home,
            histories: None,
            tested_ops: FxHashMap::default(),
            types: Vec::new(),
            type_ids: FxHashMap::default(),
            ops: Vec::new(),
            jdk_ops: FxHashMap::default(),
            symbols: Vec::new(),
            symbol_ids: FxHashMap::default(),
            fitting: FxHashMap::default(),
            literal_types: Vec::new(),
        };
        let names = Primitive::ALL.map(Primitive::boxed).into_iter().chain(["java.lang.String", "java.lang.Class"]);
        catalog.literal_types = names.map(|name| catalog.type_id(&Type::class(name))).collect();
        catalog
    }

    pub fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    pub fn symbol_id(&mut self, symbol: Symbol) -> SymbolId {
        *self.symbol_ids.entry(symbol).or_insert_with_key(|symbol| {
            self.symbols.push(symbol.clone());
            SymbolId(self.symbols.len() as u32 - 1)
        })
    }

    pub fn type_id(&mut self, ty: &Type) -> TypeId {
        self.type_ids.get(ty).copied().unwrap_or_else(|| {
            let id = self.add_type(ty.clone());
            self.type_ids.insert(ty.clone(), id);
            id
        })
    }

    /// A number of its own for a type, so that it can have makers of its own.
    pub(super) fn add_type(&mut self, ty: Type) -> TypeId {
        let symbol = self.symbol_id(Symbol::Type(ty.substitute(&|_| Some(Type::object())).type_name()));
        self.types.push(TypeEntry {
            ty,
            symbol,
            makers: None,
            mutators: None,
            getters: None,
            overwriter: None,
            blueprint: None,
            outline: None,
            injected: None,
            receiver_of: None,
        });
        TypeId(self.types.len() as u32 - 1)
    }

    pub fn ty(&self, id: TypeId) -> &Type {
        &self.entry(id).ty
    }

    pub(super) fn entry(&self, id: TypeId) -> &TypeEntry {
        &self.types[id.0 as usize]
    }

    pub(super) fn entry_mut(&mut self, id: TypeId) -> &mut TypeEntry {
        &mut self.types[id.0 as usize]
    }

    pub fn op(&self, id: OpId) -> &Rc<Op> {
        &self.ops[id.0 as usize]
    }

    /// The operation for one use of a callable, not yet numbered. `None` if the types do not allow that use.
    pub(super) fn draft(&mut self, callable: &Callable, known: Use) -> Option<Op> {
        let signature = generics::instantiate(self.api, callable, known)?;
        let symbol = self.symbol_of(&callable.class, &callable.callee);
        let is_wiring =
            callable.is_constructor() && self.api.new.class(&callable.class).is_some_and(|it| it.is_managed());
        let own = callable.method().filter(|it| self.api.new.is_own(&it.owner));
        let param = |param| {
            let id = self.type_id(param);
            if is_wiring { makers::injected(self, id) } else { id }
        };
        Some(Op {
            callable: callable.clone(),
            symbol,
            params: signature.params.iter().map(param).collect(),
            checked_for_null: own.map(|it| self.api.new.checked_for_null(it)).unwrap_or_default(),
            result: signature.result.map(|result| self.type_id(&result)),
            downcast: None,
            is_derivation: false,
            template: None,
        })
    }

    pub(super) fn symbol_of(&mut self, class: &str, callee: &Callee) -> SymbolId {
        self.symbol_id(match callee {
            Callee::Method(method) => Symbol::Method {
                owner: class.into(),
                name: method.name.to_string(),
                params: method.erased_params.iter().map(Type::type_name).collect(),
            },
            Callee::Field(field) => Symbol::Field { owner: field.owner.to_string(), name: field.name.to_string() },
        })
    }

    /// The operation that an entry such as `java.util.Arrays.asList(Object[])` names.
    pub(super) fn jdk_op(&mut self, entry: &'static str) -> Option<OpId> {
        self.jdk_op_for(entry, None, None)
    }

    /// As [`Self::jdk_op`], with the type arguments of a receiver or of the wanted result.
    pub(super) fn jdk_op_for(
        &mut self,
        entry: &'static str,
        receiver: Option<TypeId>,
        wanted: Option<TypeId>,
    ) -> Option<OpId> {
        let key = (entry, [receiver, wanted]);
        if !self.jdk_ops.contains_key(&key) {
            let [receiver, wanted] = key.1.map(|it| it.map(|ty| self.ty(ty).clone()));
            let known = Use { receiver: receiver.as_ref(), wanted: wanted.as_ref(), flavour: 2 };
            let op = jdk::find(self.api, entry).and_then(|it| self.draft(&it, known)).map(|op| self.add_op(op));
            self.jdk_ops.insert(key, op);
        }
        self.jdk_ops[&key]
    }

    pub(super) fn jdk_call(&mut self, entry: &'static str, args: Vec<Node>) -> Option<Node> {
        let op = self.jdk_op(entry)?;
        Some(Node::new(self.op(op).result?, Call { op, args: args.into_iter().map(Node::required).collect() }))
    }

    pub(super) fn text_node(&self, text: &str) -> Node {
        Node::new(self.literal_types[Primitive::ALL.len()], Literal::String(text.encode_utf16().collect())).required()
    }

    /// One draft for each distinct way to fill in the type variables that `wanted` leaves open.
    pub(super) fn drafts(&mut self, callable: &Callable, wanted: Option<&Type>, flavours: usize) -> Vec<Op> {
        let mut drafts: Vec<Op> = Vec::new();
        for flavour in 0..flavours {
            let Some(draft) = self.draft(callable, Use { receiver: None, wanted, flavour }) else { break };
            if drafts.iter().any(|other| other.params == draft.params && other.result == draft.result) {
                continue;
            }
            drafts.push(draft);
        }
        drafts
    }

    pub(super) fn add_op(&mut self, op: Op) -> OpId {
        self.ops.push(Rc::new(op));
        OpId(self.ops.len() as u32 - 1)
    }

    /// The same operation to generate and to print, for which the worker calls `symbol` with the same arguments.
    pub fn redirected(&mut self, op: OpId, symbol: SymbolId) -> OpId {
        self.add_op(Op { symbol, ..Op::clone(self.op(op)) })
    }

    /// An expression of those parameters, which the worker evaluates by calling `symbol` with them.
    pub fn expression(&mut self, template: Template, params: Vec<TypeId>, symbol: Symbol) -> Option<OpId> {
        let of_any_object = self.jdk_op("java.util.Objects.requireNonNull(Object)")?;
        let (symbol, result) = (self.symbol_id(symbol), Some(self.type_id(&Type::object())));
        Some(self.add_op(Op {
            symbol,
            params,
            result,
            template: Some(template.into()),
            ..Op::clone(self.op(of_any_object))
        }))
    }

    /// The operation that uses an instance member of an object of that type.
    pub fn member_of(&mut self, receiver: TypeId, callable: &Callable) -> Option<OpId> {
        let receiver = self.ty(receiver).clone();
        let draft = self.draft(callable, Use { receiver: Some(&receiver), ..Use::default() })?;
        Some(self.add_op(draft))
    }

    /// The ways to call a member under test. Its receivers are objects on which that very code runs.
    pub fn member_ops(&mut self, callable: &Callable) -> Vec<OpId> {
        let drafts = self.drafts(callable, None, FLAVOUR_COUNT);
        let numbered = |mut draft: Op| {
            if let Some(method) = callable.method().filter(|_| callable.has_receiver()) {
                draft.params[0] = makers::receivers_running(self, draft.params[0], method);
            }
            if let Some(marker) =
                draft.params.last_mut().filter(|_| callable.method().is_some_and(|it| it.fills_defaults()))
            {
                *marker = self.type_id(&Type::class("java.lang.Void"));
            }
            self.add_op(draft)
        };
        drafts.into_iter().map(numbered).collect()
    }

    pub(super) fn class_type(&self) -> TypeId {
        self.literal_types[Primitive::ALL.len() + 1]
    }

    /// The declared type of a node's value, boxed if it is a primitive literal. `None` for null.
    pub fn type_of(&self, node: &Node) -> Option<TypeId> {
        node.form.inner().type_of(self, node.slot)
    }

    pub(super) fn type_of_literal(&self, literal: &Literal) -> Option<TypeId> {
        let index = prim_of(literal).map_or(Primitive::ALL.len(), |prim| prim as usize);
        (*literal != Literal::Null).then(|| self.literal_types[index])
    }

    pub(super) fn array_of(&self, element: TypeId) -> Option<TypeId> {
        self.type_ids.get(&Type::Array(self.ty(element).clone().into())).copied()
    }

    pub(super) fn type_numbered(&self, number: u32) -> TypeId {
        TypeId(number.min(self.types.len() as u32 - 1))
    }

    pub(super) fn is_interface(&self, id: TypeId) -> bool {
        self.ty(id).class_name().and_then(|name| self.api.new.class(name)).is_some_and(|it| it.access.is_interface())
    }

    /// Whether the name of some package starts with that word.
    pub(super) fn is_package_root(&self, word: &str) -> bool {
        let names = self.types.iter().filter_map(|entry| entry.ty.class_name());
        matches!(word, "java" | "org")
            || names.chain([&self.home]).any(|name| name.split_once('.').is_some_and(|(root, _)| root == word))
    }

    /// Whether anything but null can be passed for that type.
    pub fn can_make(&mut self, id: TypeId) -> bool {
        !sources::of(self, &Clues::default(), id).is_empty()
    }

    /// The members that show something of an object.
    pub fn observers(&mut self, id: TypeId) -> Rc<[OpId]> {
        usage::getters(self, id)
    }

    pub fn plainly_made(&mut self, id: TypeId) -> TypeId {
        makers::plainly_made(self, id)
    }

    /// Defines "simpler": about how much there is to read in the witness.
    pub fn cost(&self, scenario: &Scenario) -> u64 {
        scenario.cost(self)
    }

    pub fn encode<'s>(&self, scenarios: impl IntoIterator<Item = &'s Scenario>) -> Cases {
        let mut cases = Cases::default();
        scenarios.into_iter().for_each(|scenario| scenario.encode(self, cases.push()));
        cases
    }

    pub fn write(&self, node: &Node, code: &mut Encoder) {
        Encoding { catalog: self, watched: Vec::new(), code }.node(node);
    }

    /// Whether the value of one node could stand in the place of another.
    pub fn fits(&mut self, value: &Node, place: &Node) -> bool {
        let Some(given) = self.type_of(value) else {
            return value.is_null() && place.may_be_null && !matches!(self.ty(place.slot), Type::Prim(_));
        };
        // A double would not run the member.
        let is_hollow = matches!(&value.form, super::Form::Double(it) if it.is_static || self.entry(place.slot).receiver_of.is_some());
        !is_hollow && self.conforms(given, place.slot)
    }

    pub(super) fn conforms(&mut self, given: TypeId, slot: TypeId) -> bool {
        if let Some(&known) = self.fitting.get(&(given, slot)) {
            return known;
        }
        let fits = match self.ty(slot) {
            Type::Prim(prim) => self.ty(given).is_class(prim.boxed()),
            wanted => generics::conforms(self.api, self.ty(given), wanted),
        };
        self.fitting.insert((given, slot), fits);
        fits
    }
}

pub fn prim_of(literal: &Literal) -> Option<Primitive> {
    Some(match literal {
        Literal::Bool(_) => Primitive::Boolean,
        Literal::Byte(_) => Primitive::Byte,
        Literal::Char(_) => Primitive::Char,
        Literal::Short(_) => Primitive::Short,
        Literal::Int(_) => Primitive::Int,
        Literal::Long(_) => Primitive::Long,
        Literal::Float(_) => Primitive::Float,
        Literal::Double(_) => Primitive::Double,
        Literal::Null | Literal::String(_) => return None,
    })
}
