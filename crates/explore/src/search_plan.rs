//! What a search needs to know of a member before it starts, and what it lacked once it has ended.

use crate::api::Callable;
use crate::input::{Catalog, Clues, Generator, Literals, OpId, Random, TypeId};
use crate::reasons::setup_fault;
use crate::run::method_key;
use crate::search::Findings;
use crate::{Api, Member, configuration};
use java::{Blindness, Constant, MethodRef, Name, Type};

/// Of those on the way to changed code, so many are searched for clues.
const MOST_METHODS: usize = 20;
const MOST_HELPERS: usize = 12;

pub struct SearchPlan {
    /// The ways to call the member. There are none if its types allow no call.
    pub ops: Vec<OpId>,
    /// Of its code and of the changed code that it reaches, the nearest first.
    pub constants: Vec<Constant>,
    /// The methods whose comparisons are worth following.
    pub focus: Vec<String>,
}

impl SearchPlan {
    pub fn of(catalog: &mut Catalog, member: &Member) -> SearchPlan {
        let (api, callable) = (catalog.api, member.callable());
        let methods = member.old.as_ref().and_then(|old| old.method()).zip(callable.method());
        let mut constants = changed_in_resources(api, member);
        constants.extend(
            methods.into_iter().flat_map(|(old, new)| api.changes.nearby_constants(&api.old, &api.new, old, new)),
        );
        let own_fields = api.new.class(&callable.class).map(|class| class.fields.clone()).unwrap_or_default();
        let enum_constants = own_fields.iter().filter(|field| field.access.is_enum());
        constants.extend(enum_constants.map(|field| Constant::String(field.name.encode_utf16().collect())));
        let mut focus: Vec<_> = member.reach.iter().flat_map(|reach| &reach.methods).map(method_key).collect();
        focus.extend(callable.method().map(|method| method_key(&MethodRef::from(&**method))));
        // A receiver that is parsed from a text is often harder to get than the call's own arguments.
        let makers =
            api.sources(&callable.class).iter().map(|source| &source.callable).filter(|_| callable.has_receiver());
        let is_parser =
            |it: &&Callable| !it.has_receiver() && it.erased_params().iter().any(|it| it.is_class("java.lang.String"));
        for parser in makers.filter(is_parser).take(2) {
            for method in parser.method().into_iter().flat_map(|it| api.new.methods_run_by(&parser.class, it, 6)) {
                let is_token = |it: &Constant| {
                    matches!(it, Constant::Int(_)) || matches!(it, Constant::String(text) if text.len() < 4)
                };
                constants.extend(api.new.constants(&method).into_iter().filter(is_token));
                focus.push(method_key(&MethodRef::from(&*method)));
            }
        }
        SearchPlan { ops: member.ops(catalog), constants, focus }
    }

    pub fn generator<'c, 'a>(&self, catalog: &'c mut Catalog<'a>, member: &Member, seed: u64) -> Generator<'c, 'a> {
        let callable = member.callable();
        let suspects = suspects(catalog, member, &self.ops, &self.constants);
        let subject = format!("{}.{}{:?}", member.class, callable.name(), callable.erased_params());
        let api = catalog.api;
        let reached = member.reach.iter().flat_map(|reach| &reach.methods).take(MOST_METHODS);
        let find = |it: &MethodRef| {
            [&api.new, &api.old]
                .iter()
                .find_map(|version| version.class(&it.owner)?.method(&it.name, &it.descriptor).cloned())
        };
        // Its helpers need not have changed to tell what it catches or reads.
        let run =
            callable.method().into_iter().flat_map(|it| api.new.methods_run_by(&callable.class, it, MOST_HELPERS));
        let methods: Vec<_> =
            callable.method().cloned().into_iter().chain(reached.filter_map(find)).chain(run).collect();
        let mut clues = Clues::of(catalog, callable, &methods, &self.constants);
        clues.suspects = suspects;
        let mut literals = literals(seed, &subject, &self.constants);
        let used = methods.iter().flat_map(|it| [spec::simple_name(&it.owner), &it.descriptor]);
        let used = used.flat_map(|it| it.split(';')).map(|it| it.rsplit('/').next().unwrap_or(it));
        literals.suspect_formats(&format!("{}.{}", member.class, callable.name()), &Vec::from_iter(used).join(" "));
        Generator::for_member(catalog, literals, &self.ops, clues)
    }

    /// The types of the arguments that were never anything but null, and for which a factory would help.
    pub fn unbuildable(&self, catalog: &mut Catalog, findings: &Findings) -> Vec<String> {
        let op = self.ops.first().filter(|_| findings.unbuilt.as_ref().and_then(setup_fault).is_none());
        op.map_or_else(Vec::new, |&op| unbuildable(catalog, op, findings))
    }
}

/// The values that came or went in the resources that the member may load.
fn changed_in_resources(api: &Api, member: &Member) -> Vec<Constant> {
    let edits = member.reach.iter().flat_map(|reach| &reach.edits).take(MOST_METHODS);
    let spots = edits.flat_map(|(id, _)| api.changes.blind_spots(&api.changes.edits()[*id as usize]));
    let paths = spots.flat_map(|spot| if let Blindness::Loads(paths) = spot.kind { paths } else { Vec::new() });
    let values = paths.take(4).flat_map(|path| configuration::changed_texts([&api.old, &api.new], &path));
    values.map(|text| Constant::String(text.encode_utf16().collect())).collect()
}

/// Random numbers that depend on the seed and on what is explored, but not on what was explored before.
pub fn literals(seed: u64, subject: &str, constants: &[Constant]) -> Literals {
    Literals::new(Random::new(text::stable_hash(seed, subject)), constants)
}

/// Types worth passing where a supertype is accepted: the receiver's, and those that the code names.
fn suspects(catalog: &mut Catalog, member: &Member, ops: &[OpId], constants: &[Constant]) -> Vec<TypeId> {
    let receiver = ops.first().filter(|_| member.callable().has_receiver()).map(|&op| catalog.op(op).params[0]);
    let named = constants.iter().filter_map(|constant| match constant {
        Constant::Class(ty) if !ty.is_class("java.lang.Object") && !matches!(ty, Type::Prim(_)) => Some(ty),
        _ => None,
    });
    // An object of a changed class would get the member blamed, so only the member's own code may ask for one.
    let api = catalog.api;
    let own_constants = member.callable().method().map(|method| api.new.constants(method)).unwrap_or_default();
    let is_harmless = |name: &Name| {
        api.new
            .class(name)
            .is_some_and(|it| api.new.is_jdk(name) || !(it.access.is_abstract() || api.is_affected(name)))
    };
    let named = named.filter(|ty| {
        ty.class_name().is_none_or(is_harmless) || own_constants.contains(&Constant::Class((*ty).clone()))
    });
    // A filter casts its `ServletRequest` before it uses it.
    let params = member.callable().erased_params().iter().filter_map(|it| it.class_name());
    let is_narrower = |class: &Name| {
        let is_foreign = |name: &Name| !api.new.is_jdk(name) && !api.new.is_own(name);
        params.clone().any(|it| is_foreign(it) && it != class && api.is_subclass(class, it))
    };
    let called = member.callable().method().into_iter().flat_map(|it| api.new.classes_called_by(it));
    let narrower = Vec::from_iter(called.filter(is_narrower).map(Type::class));
    let named: Vec<_> = narrower.iter().chain(named).take(12).map(|ty| catalog.type_id(ty)).collect();
    let mut suspects: Vec<_> = named.into_iter().map(|ty| catalog.plainly_made(ty)).collect();
    let copies = if &**member.callable().name() == "equals" { 1 + suspects.len() } else { 1 };
    suspects.extend(receiver.into_iter().flat_map(|receiver| std::iter::repeat_n(receiver, copies)));
    suspects.retain(|&ty| catalog.can_make(ty));
    suspects
}

fn unbuildable(catalog: &mut Catalog, op: OpId, findings: &Findings) -> Vec<String> {
    let op = catalog.op(op).clone();
    let mut types = Vec::new();
    for (at, &param) in op.params.iter().enumerate().take(64) {
        let is_receiver = at == 0 && op.callable.has_receiver();
        let is_lacking = match findings.calls {
            0 => {
                !catalog.can_make(param) || (is_receiver && findings.unbuilt.is_some() && findings.unobserved.is_none())
            }
            // A few calls prove nothing: null may simply have been drawn each time.
            calls => findings.given_args >> at & 1 == 0 && (calls > 100 || !catalog.can_make(param)),
        };
        let name = catalog.api.source_name(catalog.ty(param));
        if is_lacking && name != "java.lang.Void" && !types.contains(&name) {
            types.push(name);
        }
    }
    types
}
