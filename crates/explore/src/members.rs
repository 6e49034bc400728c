//! Chooses the members to report on: those that were added or removed, that a change reaches, or that were asked for.

use crate::api::{Api, Callable, Callee, callables_in};
use crate::input::{Catalog, OpId};
use crate::{resized, routes};
use java::{Name, Reach, Type, Uses};
use jvm::Symbol;
use model::Verdict;
use std::collections::BTreeSet;

/// Default budgets: for a member whose own code or helpers changed, one further from the change, and one that a change
/// reaches only through a chain of stored state, or not at all.
const CALLS_WHEN_NEAR: u64 = 60_000;
pub(crate) const CALLS_WHEN_FAR: u64 = 10_000;
const CALLS_WHEN_REMOTE: u64 = 2_000;

/// A field is one thing for all objects, so in a library of decorators one change leads to thousands of its readers.
const MOST_READERS: usize = 100;
const FARTHEST_READER_IN_A_CROWD: u32 = 3;

/// One to read it, and one to the caller of the constructor that wrote it.
const STEPS_THROUGH_FIELD: u32 = 2;

/// What the user asked for. Classes are named as in Java source, and a constructor is `<init>`.
pub trait Scope {
    fn has_class(&self, class: &str) -> bool;
    /// It was asked for by its very name, so what it inherits is of interest too.
    fn names_class(&self, class: &str) -> bool;
    fn has_member(&self, class: &str, member: &str) -> bool;
    /// For a member that it has, with the source names of its parameters' types.
    fn has_overload(&self, class: &str, member: &str, params: &[String]) -> bool;
    /// It was left out by name, rather than not asked for.
    fn excludes(&self, class: &str, member: &str) -> bool;
    /// Members are to be explored even where no change reaches them.
    fn wants_unchanged(&self) -> bool;
}

pub struct Member {
    pub(crate) class: String,
    pub(crate) old: Option<Callable>,
    pub(crate) new: Option<Callable>,
    pub(crate) reach: Option<Reach>,
    /// If it is explored only by the way, the verdicts that are worth a line.
    pub(crate) only_if: Option<&'static [Verdict]>,
}

impl Member {
    /// As the new version has it, if it does.
    pub(crate) fn callable(&self) -> &Callable {
        self.new.as_ref().or(self.old.as_ref()).expect("some version has the member")
    }

    /// The class through which it is called, as its class file names it.
    pub fn binary_class(&self) -> &str {
        &self.callable().class
    }

    pub fn is_added(&self) -> bool {
        self.old.is_none() || self.is_resized()
    }

    /// An added member is not: the project is written for the old version.
    pub fn is_used_by(&self, api: &Api, uses: &Uses) -> bool {
        self.old.as_ref().is_some_and(|old| match &old.callee {
            Callee::Method(method) => uses.has_method(&api.old, &old.class, method),
            Callee::Field(field) => uses.has_field(&api.old, field),
        })
    }

    fn is_in(&self, api: &Api, scope: &dyn Scope) -> bool {
        let (callable, class) = (self.callable(), &self.class);
        let params = || Vec::from_iter(callable.erased_params().iter().map(|param| api.source_name(param)));
        scope.has_member(class, callable.name()) && scope.has_overload(class, callable.name(), &params())
    }

    pub(crate) fn is_in_both(&self) -> bool {
        self.old.is_some() && self.new.is_some()
    }

    /// Whether it is a handler with other parameters in each version.
    pub(crate) fn is_resized(&self) -> bool {
        self.old.as_ref().zip(self.new.as_ref()).is_some_and(|(old, new)| old.erased_params() != new.erased_params())
    }

    /// The ways to call it. A version passes over the arguments that it does not take.
    pub(crate) fn ops(&self, catalog: &mut Catalog) -> Vec<OpId> {
        let both = self.old.as_ref().zip(self.new.as_ref()).filter(|_| self.is_resized());
        let with_extra = |(old, new): (&Callable, &Callable)| {
            let extra = resized::extra_params(catalog.api, old.method()?, new.method()?)?;
            Some((std::cmp::max_by_key(old, new, |it| it.erased_params().len()).clone(), extra))
        };
        let Some((wide, extra)) = both.and_then(with_extra) else { return catalog.member_ops(self.callable()) };
        let params = wide.erased_params().iter().map(Type::type_name).collect();
        let symbol = Symbol::Resized { owner: wide.class.to_string(), name: wide.name().to_string(), params, extra };
        let symbol = catalog.symbol_id(symbol);
        catalog.member_ops(&wide).into_iter().map(|op| catalog.redirected(op, symbol)).collect()
    }

    /// Without a witness, all that is known is that the member is new.
    pub(crate) fn as_reported(&self, api: &Api, mut entry: model::Member) -> model::Member {
        if self.is_resized() && entry.verdict != model::Verdict::Changed {
            return model::Member { verdict: model::Verdict::Added, ..self.entry(api) };
        }
        // No oracle can be tried on a call that differs by version.
        let witnesses = entry.witness.iter_mut().chain(&mut entry.other_witnesses);
        witnesses.filter(|_| self.is_resized()).for_each(|witness| witness.arguments = None);
        entry
    }

    pub(crate) fn default_calls(&self) -> u64 {
        match &self.reach {
            Some(reach) if reach.is_edited() => CALLS_WHEN_NEAR,
            Some(reach) if reach.by_calls && reach.distance <= 2 => CALLS_WHEN_NEAR,
            Some(reach) if !reach.is_only_by_state || reach.distance <= 2 => CALLS_WHEN_FAR,
            _ => CALLS_WHEN_REMOTE,
        }
    }

    /// Its line in a report before any call: added, removed, or unexplored.
    pub fn entry(&self, api: &Api) -> model::Member {
        let callable = self.callable();
        let verdict = match (&self.old, &self.new) {
            (None, _) => Verdict::Added,
            (_, None) => Verdict::Removed,
            _ => Verdict::Unexplored,
        };
        model::Member {
            class: self.class.clone(),
            name: callable.name().to_string(),
            params: callable.erased_params().iter().map(|param| api.source_name(param)).collect(),
            is_field: callable.method().is_none(),
            route: callable
                .method()
                .and_then(|it| routes::of(if self.new.is_some() { &api.new } else { &api.old }, it)),
            ..model::Member::new(verdict)
        }
    }

    /// Whether it is the same member, perhaps of another pair of versions.
    pub fn is_same(&self, other: &Member) -> bool {
        self.class == other.class && self.callable().matches(other.callable())
    }
}

/// The classes of either version, by source name, with whether callers can use them.
pub fn class_names(api: &Api) -> Vec<(String, bool)> {
    let named = |name: &Name| (api.source_name(&java::Type::class(name.clone())), is_offered(api, name));
    all_classes(api).iter().map(named).collect()
}

/// The names of the members of the classes in scope.
pub fn member_names(api: &Api, scope: &dyn Scope) -> BTreeSet<String> {
    let classes = classes_in(api, scope).into_iter();
    let callables = classes.flat_map(|(class, _)| [&api.old, &api.new].map(|version| callables_in(version, &class)));
    callables.flatten().map(|callable| callable.name().to_string()).collect()
}

fn all_classes(api: &Api) -> BTreeSet<Name> {
    api.old.own_classes().iter().chain(api.new.own_classes()).map(|class| class.name.clone()).collect()
}

fn is_offered(api: &Api, class: &str) -> bool {
    api.old.is_accessible(class) || api.new.is_accessible(class)
}

fn classes_in(api: &Api, scope: &dyn Scope) -> Vec<(Name, String)> {
    let offered = all_classes(api).into_iter().filter(|class| is_offered(api, class));
    let named = offered.map(|class| (class.clone(), api.source_name(&java::Type::class(class))));
    named.filter(|(_, source_name)| scope.has_class(source_name)).collect()
}

/// In the order of their classes' names, and within a class of their own.
pub fn members(api: &Api, scope: &dyn Scope) -> Vec<Member> {
    let hidden_changed = api.changes.hidden_changed_classes();
    let mut members = Vec::new();
    for (class, source_name) in classes_in(api, scope) {
        let [mut olds, news] = [&api.old, &api.new].map(|version| callables_in(version, &class));
        let mut pairs = Vec::new();
        for new in news {
            let is_it =
                |old: &Callable| old.matches(&new) && old.erased_result().is_some() == new.erased_result().is_some();
            pairs.push((olds.iter().position(is_it).map(|at| olds.swap_remove(at)), Some(new)));
        }
        for (lacking, new) in pairs.iter_mut().filter(|(old, _)| old.is_none()) {
            let is_it = |old: &&Callable| {
                let both = old.method().zip(new.as_ref().and_then(Callable::method));
                both.is_some_and(|(old, new)| resized::extra_params(api, old, new).is_some())
            };
            *lacking = olds.iter().find(is_it).cloned();
        }
        pairs.extend(olds.into_iter().map(|old| (Some(old), None)));
        pairs.extend(edited_defaults(api, &class).into_iter().map(|[old, new]| (Some(old), Some(new))));
        let first = members.len();
        for (old, new) in pairs {
            let member = Member { class: source_name.clone(), old, new, reach: None, only_if: None };
            if member.is_in(api, scope) && is_listed_here(api, scope, &member) {
                members.extend(worth_reporting(api, scope, &hidden_changed, member));
            }
        }
        sort(&mut members[first..]);
    }
    members
}

/// Kotlin keeps default arguments in methods of their own, which Java cannot name.
fn edited_defaults(api: &Api, class: &Name) -> Vec<[Callable; 2]> {
    let Some((old, new)) = api.old.class(class).zip(api.new.class(class)) else { return Vec::new() };
    let edited =
        new.methods.iter().filter(|it| it.fills_defaults() && it.access.is_public() && api.changes.is_changed(it));
    let both = edited.filter_map(|it| Some([old.method(&it.name, &it.descriptor)?, it]));
    both.map(|both| both.map(|it| Callable { class: class.clone(), callee: Callee::Method(it.clone()) })).collect()
}

/// The methods and constructors of a single version, in the order of [`members`]. An abstract one is left to its
/// implementations, unless its class was asked for by name, or is an enum, whose constants have no class to name.
pub fn declared_members(api: &Api, scope: &dyn Scope) -> Vec<Member> {
    let mut members = Vec::new();
    for (class, source_name) in classes_in(api, scope) {
        let first = members.len();
        for callable in callables_in(&api.new, &class) {
            let is_wanted_if_abstract = scope.names_class(&source_name) || api.is_subclass(&class, "java.lang.Enum");
            let has_code = callable.method().is_some_and(|it| !it.access.is_abstract() || is_wanted_if_abstract);
            let (old, new) = (Some(callable.clone()), Some(callable));
            let member = Member { class: source_name.clone(), old, new, reach: None, only_if: None };
            if has_code && member.is_in(api, scope) && is_listed_here(api, scope, &member) {
                members.push(member);
            }
        }
        sort(&mut members[first..]);
    }
    members
}

fn sort(of_one_class: &mut [Member]) {
    of_one_class.sort_by_cached_key(|it| {
        (it.callable().name().clone(), it.callable().erased_params().len(), it.callable().erased_params().to_vec())
    });
}

/// If they are many, removes the members that are far from a change and could only show the state that another call
/// left. That call's own member is explored, with these as its follow-ups. Tells how many it removed.
pub fn remove_far_readers(members: &mut Vec<Member>) -> usize {
    let is_far_reader = |member: &Member| {
        member.reach.as_ref().is_some_and(|reach| reach.is_only_by_state && reach.distance > FARTHEST_READER_IN_A_CROWD)
    };
    let is_crowd = members.iter().filter(|member| is_far_reader(member)).count() > MOST_READERS;
    members.extract_if(.., |member| is_crowd && is_far_reader(member)).count()
}

/// An inherited member stands under the class that declares it, unless callers cannot name that class, or the
/// versions inherit it from different places.
fn is_listed_here(api: &Api, scope: &dyn Scope, member: &Member) -> bool {
    let versions = [(&member.old, &api.old), (&member.new, &api.new)];
    let present = || versions.iter().filter_map(|(callable, version)| Some((callable.as_ref()?, version)));
    let is_own = present().any(|(it, version)| *it.owner() == it.class || !version.is_accessible(it.owner()));
    let is_projects = present().any(|(it, version)| !version.is_jdk(it.owner()));
    let owner = member.callable().owner();
    let has_moved = match (&member.old, &member.new) {
        (Some(old), Some(new)) => old.owner() != new.owner(),
        (Some(old), None) => api.new.is_accessible(&old.class) && !api.new.is_subclass(&old.class, owner),
        _ => false,
    };
    is_own || has_moved || (is_projects && scope.names_class(&member.class))
}

/// A changed factory or builder may hand other values to an unchanged constructor. No reach follows those, since the
/// factory's own line tells of them. But a member that was asked for by name may be all that the run has.
fn through_maker(api: &Api, member: &Callable) -> Option<Reach> {
    let is_of_class =
        |it: &&Callable| it.class.strip_prefix(&*member.class).is_some_and(|it| it.is_empty() || it.starts_with('$'));
    let makers = api.sources(&member.class).iter().map(|source| &source.callable).filter(is_of_class);
    // A method that derives one object from another would need an object to begin with.
    let makers = makers.filter(|it| member.has_receiver() && (!it.has_receiver() || it.class != member.class));
    let reaches = makers.filter_map(|it| api.changes.reach(it.method()?, it.method()?));
    let reach = reaches.filter(|reach| reach.by_calls).min_by_key(|reach| reach.distance)?;
    Some(Reach {
        distance: reach.distance + STEPS_THROUGH_FIELD,
        own_marks: Vec::new(),
        edits: reach.edits.iter().map(|(id, steps)| (*id, steps + STEPS_THROUGH_FIELD)).collect(),
        called_edits: Vec::new(),
        by_calls: false,
        by_direct_calls: false,
        reads_changed_state: true,
        is_only_by_state: true,
        ..reach
    })
}

fn worth_reporting(api: &Api, scope: &dyn Scope, hidden_changed: &[Name], mut member: Member) -> Option<Member> {
    let (Some(old), Some(new)) = (&member.old, &member.new) else { return Some(member) };
    match (&old.callee, &new.callee) {
        (Callee::Method(old), Callee::Method(new)) => {
            member.reach = api.changes.reach(old, new);
            if scope.wants_unchanged() && member.reach.as_ref().is_none_or(|it| it.edits.is_empty() && !it.by_calls) {
                member.reach = through_maker(api, member.callable()).or(member.reach.take());
            }
            // The implementations of an abstract method stand for it, where callers can name their classes.
            let hides_implementation = |reach: &Reach| {
                reach.methods.iter().any(|method| method.name == new.name && hidden_changed.contains(&method.owner))
            };
            let is_covered = new.access.is_abstract()
                && !scope.names_class(&member.class)
                && !member.reach.as_ref().is_some_and(hides_implementation);
            if member.reach.is_some() || scope.wants_unchanged() {
                return (!is_covered).then_some(member);
            }
            // Its source was edited and compiles to what it did: the reviewer wants to hear that it is the same.
            member.only_if = Some(&[Verdict::Same, Verdict::Changed]);
            let layouts = api.old.line_layout(old).zip(api.new.line_layout(new));
            layouts.is_some_and(|(old, new)| old != new).then_some(member)
        }
        (Callee::Field(old), Callee::Field(new)) => {
            let class = api.new.class(&new.owner)?;
            let initialiser = class.methods.iter().find(|method| method.is_static_initialiser());
            let is_computed_anew =
                new.constant.is_none() && initialiser.is_none_or(|it| api.changes.distance(it).is_some());
            let may_differ = old.constant != new.constant || is_computed_anew;
            member.only_if = Some(&[Verdict::Changed]);
            (new.access.is_static() && may_differ).then_some(member)
        }
        _ => None,
    }
}
