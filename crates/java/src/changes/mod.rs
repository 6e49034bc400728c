//! What differs between two versions, and which methods that can affect. `docs/internals/search.md` has the rules.
//!
//! Each version's classes ([`program`]) are given names that survive recompilation ([`labels`]) and normalised
//! ([`listing`]). Methods are paired and compared ([`compare`]), then [`links`] builds each version's [`graph`]
//! of what depends on what, with [`targets`] for calls and [`state`] for fields, and [`reach`] walks it.
//! [`marks`], [`faults`] and [`blind_spots`] say what runs must show of each of the [`edits`] to clear it.

mod blind_spots;
mod compare;
mod diff;
mod edits;
mod excused;
mod faults;
mod graph;
mod identity;
mod initialiser;
mod labels;
mod links;
mod listing;
mod marks;
mod nearby;
mod program;
mod reach;
mod scope;
mod state;
mod targets;
mod twins;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};
use std::thread;

use rustc_hash::FxHashSet;

pub use self::blind_spots::{BlindSpot, Blindness};
use self::compare::Comparison;
pub use self::edits::CodeEdit;
use self::edits::EditIndex;
use self::faults::Token;
pub use self::faults::{Demand, DemandKind, Fault, FaultKind, Faults};
use self::graph::{Distances, Graph};
use self::listing::Normaliser;
pub use self::marks::{Mark, Need};
use self::program::{MethodId, Program};
pub use self::reach::Reach;
use self::scope::Scope;
use crate::class_path::Cache;
use crate::{ClassPath, Method, Name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Side {
    Old,
    New,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Old, Side::New];

    pub fn other(self) -> Side {
        match self {
            Side::Old => Side::New,
            Side::New => Side::Old,
        }
    }
}

pub struct Changes {
    versions: [Version; 2],
    marks: Vec<Mark>,
    identities: identity::Identities,
    edits: Vec<CodeEdit>,
    hidden_changed_classes: Vec<Name>,
    changed_resources: Vec<String>,
    faults: [Cache<Arc<Faults>>; 2],
    changed_tokens: [OnceLock<Arc<FxHashSet<Token>>>; 2],
}

struct Version {
    program: Program,
    comparison: Comparison,
    graph: Graph,
    distances: Distances,
}

impl Changes {
    pub fn between(old: &ClassPath, new: &ClassPath) -> Changes {
        let paths = [old, new];
        let scope = Scope::of(paths);
        let programs = on_both(|side| Program::new(paths[side], scope.classes(paths[side])));
        let normalisers = on_both(|side| Normaliser::new(&programs[side], &programs[1 - side], scope.resources[side]));
        let mut comparisons = compare::compare(&normalisers);
        let mut index = EditIndex::default();
        let marks = marks::place(&programs, &mut comparisons, &mut index);
        let identities = identity::Identities::of(&normalisers, &comparisons, scope.resources);
        drop(normalisers);
        let mut edits = index.edits;
        (0..).zip(&marks).for_each(|(id, mark)| edits[mark.edit as usize].marks.push(id));
        let graphs = on_both(|side| links::link(paths[side], &programs[side], &comparisons[side]));

        let mut parts = programs.into_iter().zip(comparisons).zip(graphs);
        let versions = Side::BOTH.map(|_| {
            let ((program, comparison), (graph, distances)) = parts.next().expect("there are two of each");
            Version { program, comparison, graph, distances }
        });
        let mut changes = Changes {
            versions,
            marks,
            edits,
            identities,
            hidden_changed_classes: Vec::new(),
            changed_resources: scope.changed_resources,
            faults: Default::default(),
            changed_tokens: Default::default(),
        };
        changes.hidden_changed_classes = changes.find_hidden_changed_classes(paths);
        changes
    }

    /// A mark's id is its index. The old version's come first.
    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    /// Whether its own code differs from its counterpart's, or it has none.
    pub fn is_changed(&self, method: &Method) -> bool {
        self.locate(method).into_iter().any(|(side, id)| self.version(side).comparison.methods[id].is_changed)
    }

    /// Classes that a caller cannot name but may hold an instance of, and that may behave differently.
    /// An anonymous class is listed under its name in each version.
    pub fn hidden_changed_classes(&self) -> Vec<Name> {
        self.hidden_changed_classes.clone()
    }

    fn find_hidden_changed_classes(&self, paths: [&ClassPath; 2]) -> Vec<Name> {
        let mut names = BTreeSet::new();
        for (path, Version { program, comparison, .. }) in paths.into_iter().zip(&self.versions) {
            for (id, class) in program.classes().enumerate() {
                let is_reached = |method| self.distance(program.method(method)).is_some();
                if !class.access.is_synthetic()
                    && !program.is_accessible(id)
                    && (!comparison.is_class_shared[id]
                        || program.overriding(id, |owner| path.is_accessible(&owner.name)).into_iter().any(is_reached))
                {
                    names.insert(class.name.clone());
                }
            }
        }
        names.into_iter().collect()
    }

    fn version(&self, side: Side) -> &Version {
        &self.versions[side as usize]
    }

    /// The method in both versions. Its address tells which it came from, since `Foo$1` may name two classes.
    fn locate(&self, method: &Method) -> Vec<(Side, MethodId)> {
        let named = Side::BOTH.map(|side| Some((side, self.version(side).program.find(method)?)));
        let is_it = |&(side, id): &(Side, MethodId)| std::ptr::eq(&**self.version(side).program.method(id), method);
        match named.into_iter().flatten().find(is_it) {
            Some((side, id)) => [(side, id)].into_iter().chain(self.counterpart(side, id)).collect(),
            None => named.into_iter().flatten().collect(),
        }
    }

    fn counterpart(&self, side: Side, id: MethodId) -> Option<(Side, MethodId)> {
        Some((side.other(), self.version(side).comparison.methods[id].counterpart?))
    }
}

/// Runs `work(0)` and `work(1)` side by side.
fn on_both<T: Send>(work: impl Fn(usize) -> T + Sync) -> [T; 2] {
    thread::scope(|scope| {
        let first = scope.spawn(|| work(0));
        let second = work(1);
        [first.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), second]
    })
}
