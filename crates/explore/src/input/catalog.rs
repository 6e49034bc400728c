//! The types and operations that inputs are made of, numbered so that an input is small and cheap to copy.

use super::generics::{self, FLAVOUR_COUNT, Use};
use super::makers::Makers;
use super::{Form, History, Node};
use crate::api::{Api, Callable, Callee};
use java::{Name, Primitive, Type};
use jvm::{CallSite, Literal, Symbol, SymbolId};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(u32);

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
}

pub(super) struct TypeEntry {
    pub ty: Type,
    pub symbol: SymbolId,
    pub makers: Option<Rc<Makers>>,
    pub mutators: Option<Rc<[OpId]>>,
    pub observers: Option<Rc<[OpId]>>,
    pub overwriter: Option<Option<OpId>>,
}

/// A call that a test made, the type that it is to give or is made on, and whether it is a step.
type TestedUse = (Arc<CallSite>, TypeId, bool);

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
        self.types.push(TypeEntry { ty, symbol, makers: None, mutators: None, observers: None, overwriter: None });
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
        let symbol = self.symbol_id(match &callable.callee {
            Callee::Method(method) => Symbol::Method {
                owner: callable.class.to_string(),
                name: method.name.to_string(),
                params: method.erased_params.iter().map(Type::type_name).collect(),
            },
            Callee::Field(field) => Symbol::Field { owner: field.owner.to_string(), name: field.name.to_string() },
        });
        Some(Op {
            callable: callable.clone(),
            symbol,
            params: signature.params.iter().map(|param| self.type_id(param)).collect(),
            result: signature.result.map(|result| self.type_id(&result)),
            downcast: None,
            is_derivation: false,
        })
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
                draft.params[0] = self.receivers_running(draft.params[0], method);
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
        let index = match &node.form {
            Form::Literal(Literal::Null) => return None,
            Form::Literal(literal) => prim_of(literal).map_or(Primitive::ALL.len(), |prim| prim as usize),
            Form::Class(_) => return Some(self.class_type()),
            Form::Array { element, .. } => {
                return self.type_ids.get(&Type::Array(self.ty(*element).clone().into())).copied();
            }
            Form::Call(call) => return self.op(call.op).result,
            Form::Lambda { interface, .. } | Form::StandIn { interface, .. } => return Some(*interface),
            Form::Local(_) => return Some(node.slot),
        };
        Some(self.literal_types[index])
    }

    /// Whether the value of one node could stand in the place of another.
    pub fn fits(&mut self, value: &Node, place: &Node) -> bool {
        let Some(given) = self.type_of(value) else {
            return place.may_be_null && !matches!(self.ty(place.slot), Type::Prim(_));
        };
        self.conforms(given, place.slot)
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
        Literal::Boolean(_) => Primitive::Boolean,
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
