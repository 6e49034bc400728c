//! Normalises code, so that instructions which mean the same in two versions get the same token.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::labels::{self, Labels, is_accessor, is_switch_map, without_numbers};
use super::program::{MethodId, Program, address};
use crate::code::{CallKind, CallSite, Code, Literal, MemberRef, Op, SiteArgument, Switch, opcode};
use crate::{Class, Constant, Field, Name, hierarchy, jdk, signature};

pub(super) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// One entry for each instruction of the code.
#[derive(PartialEq)]
pub(super) struct Listing {
    /// What each instruction does, apart from which local it uses and where it jumps.
    pub tokens: Vec<u64>,
    /// The slots of the variables that are not parameters.
    pub locals: Vec<Option<u16>>,
    /// Each branching instruction with one of its targets, in order.
    jumps: Vec<(usize, usize)>,
    /// What it covers, the token of what it catches, and its target.
    handlers: Vec<(Range<usize>, u64, usize)>,
}

/// The commonest instructions are packed rather than hashed: a kind from this bit on, a slot and a detail below.
const KIND_SHIFT: u32 = 40;
const LOAD: u64 = 1;
const STORE: u64 = 2;
const INCREMENT: u64 = 3;
const RET: u64 = 4;

impl Listing {
    pub fn is_store(&self, instruction: usize) -> bool {
        self.tokens[instruction] >> KIND_SHIFT == STORE
    }

    pub fn targets(&self, instruction: usize) -> impl Iterator<Item = usize> {
        let first = self.jumps.partition_point(|&(from, _)| from < instruction);
        self.jumps[first..].iter().take_while(move |&&(from, _)| from == instruction).map(|&(_, to)| to)
    }

    /// The token of what each handler over that instruction catches, and its target.
    pub fn handlers(&self, instruction: usize) -> impl Iterator<Item = (u64, usize)> {
        let covering = self.handlers.iter().filter(move |(covers, ..)| covers.contains(&instruction));
        covering.map(|&(_, catches, target)| (catches, target))
    }

    /// Equal for stretches of code that differ only in their position and in the numbers of their locals.
    pub fn fingerprint(&self, stretch: Range<usize>) -> u64 {
        let mut hasher = DefaultHasher::new();
        let mut numbers = FxHashMap::default();
        let relative = |target: usize| target.wrapping_sub(stretch.start);
        for index in stretch.clone() {
            let next = numbers.len();
            (self.tokens[index], self.locals[index].map(|slot| *numbers.entry(slot).or_insert(next))).hash(&mut hasher);
            self.targets(index).for_each(|target| relative(target).hash(&mut hasher));
            self.handlers(index).for_each(|(catches, target)| (catches, relative(target)).hash(&mut hasher));
        }
        hasher.finish()
    }
}

/// Tokens already worked out, by the address of the member and the way it is used.
pub(super) type TokenCache = FxHashMap<(usize, Use), u64>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Use {
    Get,
    Put,
    Call(CallKind),
}

pub(super) struct Normaliser<'a> {
    pub program: &'a Program,
    pub labels: Labels,
    resources: u64,
    /// Types that some class has among its supertypes in this version only.
    gained_supertypes: FxHashSet<&'a Name>,
    /// By class and name, the name that a field has in the other version, if that sorts first.
    renamed: FxHashMap<(&'a Name, &'a Name), Name>,
}

impl<'a> Normaliser<'a> {
    pub fn new(program: &'a Program, other: &Program, resources: u64) -> Normaliser<'a> {
        let mut gained_supertypes = FxHashSet::default();
        for (id, class) in program.classes().enumerate().filter(|&(id, _)| !program.is_local(id)) {
            if let Some(before) = other.class_id(&class.name).map(|twin| other.supertypes(twin)) {
                gained_supertypes.extend(program.supertypes(id).iter().filter(|name| !before.contains(name)));
            }
        }
        let twins = program.classes().filter_map(|class| Some((class, other.class(other.class_id(&class.name)?))));
        let renamed = twins.flat_map(|(class, twin)| renamed_fields(class, twin)).collect();
        Normaliser { program, labels: Labels::of(program), resources, gained_supertypes, renamed }
    }

    pub fn listing(&self, id: MethodId, code: &Code, cache: &mut TokenCache) -> Listing {
        let (class, method) = (self.program.class(self.program.owner(id)), self.program.method(id));
        let param_slots = signature::param_descriptors(&method.descriptor).map(signature::slots).sum::<usize>()
            + usize::from(!method.access.is_static());
        let mut listing = Listing {
            tokens: Vec::with_capacity(code.ops.len()),
            locals: code.ops.iter().map(|op| op.slot().filter(|&slot| usize::from(slot) >= param_slots)).collect(),
            jumps: Vec::new(),
            handlers: Vec::new(),
        };
        let mut switch_maps = Vec::new();
        for (index, op) in code.ops.iter().enumerate() {
            let token = match op {
                Op::Switch(switch) => {
                    let is_on_enum = index > 0 && code.ops[index - 1].is(opcode::IALOAD);
                    let cases = self.cases(switch, switch_maps.pop_if(|_| is_on_enum));
                    listing.jumps.extend(cases.iter().map(|it| it.1).chain([switch.default]).map(|to| (index, to)));
                    hash(cases.iter().map(|&(key, _)| key).collect::<Vec<_>>())
                }
                // Adding an enum constant renumbers the later ones, which only `ordinal` and `compareTo` can tell.
                Op::Push(_) if class.access.is_enum() && method.is_static_initialiser() && is_ordinal(code, index) => 0,
                // It is only a message, and changes when a parameter is renamed.
                Op::Push(_) if code.name_checked_at(index).is_some() => 0,
                Op::Call { method, .. } => match self.enum_order_seen_by(method, class, !switch_maps.is_empty()) {
                    Some(order) => hash((self.token(op, true, cache), order)),
                    None => self.token(op, true, cache),
                },
                _ => {
                    switch_maps.extend(op.field().map(|field| &**field).filter(|field| is_switch_map(&field.name)));
                    listing.jumps.extend(op.targets().map(|target| (index, target)));
                    self.token(op, listing.locals[index].is_none(), cache)
                }
            };
            listing.tokens.push(token);
        }
        for handler in &code.handlers {
            let catches = handler.catches.as_ref().map_or(0, |class| self.type_test(class));
            listing.handlers.push((handler.covers.clone(), catches, handler.target));
        }
        listing
    }

    fn token(&self, op: &Op, with_slot: bool, cache: &mut TokenCache) -> u64 {
        let packed = |kind: u64, slot: u16, detail: u16| {
            kind << KIND_SHIFT | if with_slot { (u64::from(slot) + 1) << 16 } else { 0 } | u64::from(detail)
        };
        match op {
            Op::Plain(opcode) | Op::Jump { opcode, .. } => (*opcode).into(),
            Op::Load { slot, slots, .. } => packed(LOAD, *slot, (*slots).into()),
            Op::Store { slot, slots } => packed(STORE, *slot, (*slots).into()),
            Op::Increment { slot, by } => packed(INCREMENT, *slot, by.cast_unsigned()),
            Op::Ret { slot } => packed(RET, *slot, 0),
            Op::Switch(switch) => hash(&switch.cases),
            Op::Push(literal) => self.literal(literal),
            Op::PushLinked { description, .. } => hash(description),
            Op::Get { field, .. } => self.member(field, Use::Get, cache),
            Op::Put { field, .. } => self.member(field, Use::Put, cache),
            Op::Call { method, kind } => self.member(method, Use::Call(*kind), cache),
            Op::Dynamic(site) => self.call_site(site, cache),
            Op::New(class) => hash(("new", self.class(class), self.superclasses(class))),
            Op::NewArray { element, dimensions } => hash(("array", self.class(element), dimensions)),
            Op::Cast(class) => hash(("cast", self.class(class))),
            Op::InstanceOf(class) => self.type_test(class),
        }
    }

    fn member(&self, member: &MemberRef, how: Use, cache: &mut TokenCache) -> u64 {
        let key = (address(member), how);
        if let Some(&token) = cache.get(&key) {
            return token;
        }
        // Stands in while it is worked out, in case an accessor calls itself.
        cache.insert(key, 0);
        let token = match how {
            Use::Call(kind) => self.call(member, kind, cache),
            Use::Get | Use::Put => hash((how, self.field(member))),
        };
        cache.insert(key, token);
        token
    }

    fn call(&self, method: &MemberRef, kind: CallKind, cache: &mut TokenCache) -> u64 {
        let callee = self.program.callee(method);
        if let Some(code) = callee.filter(|it| is_accessor(&it.method)).and_then(|it| self.program.code(it.id?)) {
            let is_plumbing = |op: &&Op| matches!(op, Op::Load { .. }) || !op.falls_through();
            return match code.ops.iter().filter(|op| !is_plumbing(op)).collect::<Vec<_>>()[..] {
                [only] => self.token(only, true, cache),
                _ => hash(code.ops.iter().map(|op| self.token(op, true, cache)).collect::<Vec<_>>()),
            };
        }
        let skips_overrides = kind == CallKind::Special && callee.is_none_or(|it| it.method.is_virtual());
        let owner = callee.map_or(&method.owner, |it| &it.method.owner);
        let target = match callee.and_then(|it| it.id) {
            Some(id) => self.labels.methods[id],
            // Compilers disagree on the owner of `list.toString()`.
            None if kind == CallKind::Virtual && hierarchy::is_of_object(&method.name, &method.descriptor) => {
                hash(&method.name)
            }
            None => hash((owner, &method.name, &method.descriptor)),
        };
        let loads_resource = jdk::loads_resource(&MemberRef { owner: owner.clone(), ..method.clone() });
        hash((target, skips_overrides, loads_resource.then_some(self.resources)))
    }

    fn field(&self, reference: &MemberRef) -> u64 {
        let Some(field) = self.program.field(reference) else { return hash(reference) };
        let descriptor = without_numbers(&reference.descriptor);
        if is_switch_map(&field.name) {
            hash(&field.name)
        } else if let Some(owner) = self.program.class_id(&field.owner).filter(|_| field.name.starts_with("val$")) {
            // A captured variable's name is debug data in all but form.
            let position = self.program.class(owner).fields.iter().position(|it| it.name == field.name);
            hash((self.class(&field.owner), position, descriptor))
        } else {
            let name = self.renamed.get(&(&field.owner, &field.name)).unwrap_or(&field.name);
            hash((self.class(&field.owner), name, descriptor, field.constant.clone().map(Literal)))
        }
    }

    fn call_site(&self, site: &CallSite, cache: &mut TokenCache) -> u64 {
        let arguments = site.arguments.iter().map(|argument| match argument {
            SiteArgument::Literal(literal) => self.literal(literal),
            SiteArgument::MethodType(descriptor) => hash(without_numbers(descriptor)),
            SiteArgument::Method(method, kind) => self.member(method, Use::Call(*kind), cache),
            SiteArgument::Field(field) => self.field(field),
        });
        hash((&site.bootstrap, &site.name, without_numbers(&site.descriptor), arguments.collect::<Vec<_>>()))
    }

    fn literal(&self, literal: &Literal) -> u64 {
        match &literal.0 {
            Constant::Class(ty) => ty.class_name().map_or_else(|| hash(literal), |class| self.class(class)),
            _ => hash(literal),
        }
    }

    fn class(&self, name: &str) -> u64 {
        self.program.class_id(name).map_or_else(|| hash(without_numbers(name)), |id| self.labels.classes[id])
    }

    /// A class with another superclass inherits other methods and is caught by other handlers.
    fn superclasses(&self, name: &str) -> Vec<u64> {
        let order = self.program.class_id(name).map_or(&[][..], |id| self.program.lookup_order(id));
        order.iter().skip(1).filter(|it| !it.access.is_interface()).map(|it| self.class(&it.name)).collect()
    }

    /// `instanceof` and `catch` answer differently once a class has gained or lost the type.
    fn type_test(&self, class: &Name) -> u64 {
        let subtypes = self.gained_supertypes.contains(class).then(|| self.program.subtypes(class));
        hash(("test", self.class(class), subtypes))
    }

    /// Keys and targets. On an enum, a key stands for the constant that the switch map gives it to.
    fn cases(&self, switch: &Switch, map: Option<&MemberRef>) -> Vec<(u64, usize)> {
        let numbered = map.map_or_else(Vec::new, |map| self.switch_map(map));
        let key = |key: i32| numbered.iter().find(|it| it.0 == key).map_or_else(|| hash(key), |it| hash(it.1));
        let mut cases: Vec<_> = switch.cases.iter().map(|&(number, target)| (key(number), target)).collect();
        cases.sort_unstable();
        cases
    }

    fn switch_map(&self, map: &MemberRef) -> Vec<(i32, &Name)> {
        let methods = self.program.class_id(&map.owner).into_iter().flat_map(|class| self.program.methods_of(class));
        let windows = methods.filter_map(|id| self.program.code(id)).flat_map(|code| code.ops.windows(4));
        let numbered = windows.filter_map(|ops| match ops {
            [Op::Get { field, .. }, Op::Get { field: constant, .. }, _, Op::Push(Literal(Constant::Int(key)))] => {
                (field.name == map.name).then_some((*key, &constant.name))
            }
            _ => None,
        });
        numbered.collect()
    }

    /// The constants of the enum, if the call depends on their order or on which there are.
    fn enum_order_seen_by(&self, method: &MemberRef, caller: &Class, is_for_switch: bool) -> Option<u64> {
        let class = match &*method.name {
            "ordinal" if is_for_switch => None,
            "ordinal" | "compareTo" => self.program.class_id(&method.owner).map(|id| self.program.class(id)),
            "valueOf" if &*method.owner == "java.lang.Enum" => Some(caller),
            _ => None,
        };
        let constants = class.filter(|class| class.access.is_enum())?.fields.iter().filter(|it| it.access.is_enum());
        Some(hash(constants.map(|field| &field.name).collect::<Vec<_>>()))
    }

    pub fn is_glue(&self, id: MethodId) -> bool {
        labels::is_glue(self.program.class(self.program.owner(id)), self.program.method(id))
    }
}

/// Of a bean, the private final fields that have only got other names. In other classes, a binder may go by those.
fn renamed_fields<'c>(class: &'c Class, twin: &Class) -> Vec<((&'c Name, &'c Name), Name)> {
    let lacks = |class: &Class, name: &Name| class.fields.iter().all(|it| it.name != *name);
    let is_hidden = |it: &Field| it.access.is_private() && it.access.is_final() && !it.access.is_static();
    let pairs = class.fields.iter().zip(&twin.fields).filter(|(own, other)| {
        is_hidden(own) && is_hidden(other) && own.ty == other.ty && lacks(twin, &own.name) && lacks(class, &other.name)
    });
    let pairs = pairs.filter(|(own, other)| other.name < own.name && class.is_managed());
    pairs.map(|(own, other)| ((&class.name, &own.name), other.name.clone())).collect()
}

/// In an enum's initialiser: whether it pushes the number in `new E("NAME", number, …)`.
fn is_ordinal(code: &Code, index: usize) -> bool {
    use Constant::{Int, String};
    let [.., Op::New(_), _, Op::Push(Literal(String(name))), Op::Push(Literal(Int(_)))] = &code.ops[..=index] else {
        return false;
    };
    let stored = code.ops[index..].iter().find(|op| matches!(op, Op::Put { is_static: true, .. })).and_then(Op::field);
    stored.is_some_and(|field| field.name.encode_utf16().eq(name.iter().copied()))
}
