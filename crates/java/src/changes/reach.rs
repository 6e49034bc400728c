//! The changed code that one member can reach, and the ways to it.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use rustc_hash::FxHashSet;

use super::graph::{Node, Step};
use super::program::MethodId;
use super::{Changes, Side, Version};
use crate::{Method, MethodRef};

/// These caps keep a query cheap when most of a library has changed. What is nearest is kept.
const MAX_MARKS: usize = 400;
const MAX_METHODS: usize = 200;
const MAX_VISITS: usize = 600;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reach {
    /// 0 if the member's own code changed, else the number of steps to changed code.
    pub distance: u32,
    /// Those of the changed methods that it reaches, nearest first; at most a few hundred beyond `own_marks`.
    pub marks: Vec<u32>,
    /// Those in its own body, its lambdas, and the private helpers that nothing else calls.
    pub own_marks: Vec<u32>,
    /// The edits that those marks belong to, each with the number of steps to it, nearest first. An initialiser
    /// that matters only in that it might fail is not among them: any call shows that.
    pub edits: Vec<(u32, u32)>,
    /// Those that it reaches in both versions. Code that only one version leads to is compared by its results alone,
    /// whether it was edited or not.
    pub shared_edits: Vec<u32>,
    /// The edits in what it calls, and in what that calls, by calls that can go nowhere else.
    pub called_edits: Vec<u32>,
    /// In both versions: itself, and the methods on the ways to changed code, shortest ways first.
    pub methods: Vec<MethodRef>,
    /// Changed code is reached by calls alone, virtual ones included: not through a field or an object made.
    pub by_calls: bool,
    /// And by calls none of which might go to another override instead.
    pub by_direct_calls: bool,
    /// It, or what it calls, reads an instance field that reached code writes.
    pub reads_changed_state: bool,
    /// It reaches its `edits` in no other way, so it can only show what another call left behind.
    pub is_only_by_state: bool,
}

impl Reach {
    /// Whether the member's own code changed, or a helper that only it calls.
    pub fn is_edited(&self) -> bool {
        self.distance == 0 || !self.own_marks.is_empty()
    }

    /// Whether a cap may have left out some of what the member reaches.
    pub fn is_abridged(&self) -> bool {
        self.methods.len() >= MAX_METHODS || self.marks.len() >= MAX_MARKS
    }
}

/// Where a walk starts: a method, and the steps already taken to get there.
type Root = (Side, MethodId, u32);

/// A reached piece of code.
pub(super) struct Visit {
    pub side: Side,
    pub method: MethodId,
    node: Node,
    steps: u32,
    pub is_changed: bool,
}

impl Changes {
    /// 0 if its own code changed, else the number of steps to changed code; `None` if no change can affect it.
    pub fn distance(&self, method: &Method) -> Option<u32> {
        let located = self.locate(method).into_iter().map(|(side, id)| (side, id, 0));
        let implementations = Side::BOTH.into_iter().flat_map(|side| self.implementations(side, method));
        located.chain(implementations).filter_map(|root| self.distance_from(root)).min()
    }

    /// For a member as each version resolves it; `None` if no change can affect it.
    pub fn reach(&self, old: &Method, new: &Method) -> Option<Reach> {
        let roots = self.roots(old, new);
        let is_replaced = old.owner != new.owner || old.descriptor != new.descriptor;
        let nearest = roots.iter().filter_map(|&root| self.distance_from(root)).min();
        let distance = if is_replaced { 0 } else { nearest? };

        let mut own_marks = Vec::new();
        for &(side, id, _) in roots.iter().filter(|(.., steps)| *steps == 0) {
            let version = self.version(side);
            own_marks
                .extend(version.exclusive_code(id).iter().flat_map(|&it| version.comparison.methods[it].marks.clone()));
        }
        let mut marks = Vec::new();
        let mut marked = FxHashSet::default();
        let mut methods = vec![MethodRef::from(old), MethodRef::from(new)];
        methods.dedup();
        let mut listed: FxHashSet<MethodRef> = methods.iter().cloned().collect();
        let mut edits = Vec::<(u32, u32)>::new();
        let mut edits_by_side = [BTreeSet::new(), BTreeSet::new()];
        for Visit { side, method, node, steps, is_changed } in self.walk(&roots) {
            let version = self.version(side);
            if is_changed {
                // Where code was only added, the old version's method has no mark to tell of the edit.
                let twin = self.counterpart(side, method).filter(|_| !version.graph.statements.contains_key(&node));
                let of_twin = twin.into_iter().flat_map(|(side, id)| self.marks_of(self.version(side), Node::of(id)));
                let found = self.marks_of(version, node).chain(of_twin).map(|id| self.marks[id as usize].edit);
                edits_by_side[side as usize].extend(found);
            }
            if is_changed && marks.len() < MAX_MARKS {
                for id in self.marks_of(version, node).filter(|id| marked.insert(*id)).take(MAX_MARKS - marks.len()) {
                    let edit = self.marks[id as usize].edit;
                    edits.extend(edits.iter().all(|known| known.0 != edit).then_some((edit, steps)));
                    marks.push(id);
                }
            }
            if methods.len() < MAX_METHODS {
                let reference = MethodRef::from(&**version.program.method(method));
                methods.extend(listed.insert(reference.clone()).then_some(reference));
            } else if marks.len() >= MAX_MARKS {
                break;
            }
        }
        if edits.iter().any(|&(id, _)| &*self.edits[id as usize].method.name == "<clinit>") {
            let visits = self.walk_by(&roots, |step| step != Step::Initialise);
            let marks = visits.flat_map(|visit| self.marks_of(self.version(visit.side), visit.node));
            let used: FxHashSet<_> = marks.map(|id| self.marks[id as usize].edit).collect();
            edits.retain(|(id, _)| used.contains(id));
        }
        let capped: FxHashSet<u32> = marks.iter().copied().collect();
        marks.extend(own_marks.iter().filter(|mark| !capped.contains(mark)));

        let any_root = |table: fn(&Version) -> &[Option<u32>]| {
            roots.iter().any(|&(side, id, _)| table(self.version(side))[Node::of(id).index()].is_some())
        };
        let by_calls = is_replaced || any_root(|version| &version.distances.by_calls);
        let by_direct_calls = is_replaced || any_root(|version| &version.distances.by_direct_calls);
        let reads_changed_state = any_root(|version| &version.distances.to_changed_state);
        let is_only_by_state =
            !is_replaced && !edits.is_empty() && !any_root(|version| &version.distances.without_stores);
        Some(Reach {
            distance,
            marks,
            own_marks,
            edits,
            shared_edits: edits_by_side[0].intersection(&edits_by_side[1]).copied().collect(),
            called_edits: self.called_edits(&roots),
            methods,
            by_calls,
            by_direct_calls,
            reads_changed_state,
            is_only_by_state,
        })
    }

    fn called_edits(&self, roots: &[Root]) -> Vec<u32> {
        let mut edits = Vec::new();
        for &(side, root, _) in roots.iter().filter(|(.., steps)| *steps == 0) {
            let version = self.version(side);
            let callees = |id| version.neighbours(&version.graph.forward, id).flatten();
            let called = callees(root).flat_map(|callee| callees(callee).chain([callee]));
            let marks = called.flat_map(|id| version.comparison.methods[id].marks.clone());
            edits.extend(marks.map(|id| self.marks[id as usize].edit));
        }
        edits.sort_unstable();
        edits.dedup();
        edits
    }

    /// For each edit, whether one of the members, each given as both versions resolve it, leads there however far.
    pub fn reached_edits<'m>(&self, members: impl Iterator<Item = (&'m Method, &'m Method)>) -> Vec<bool> {
        let mut is_reached = vec![false; self.edits.len()];
        let mut pending: Vec<_> =
            members.flat_map(|(old, new)| self.roots(old, new)).map(|(side, id, _)| (side, Node::of(id))).collect();
        let mut seen: FxHashSet<_> = pending.iter().copied().collect();
        while let Some((side, node)) = pending.pop() {
            let version @ Version { graph, .. } = self.version(side);
            self.marks_of(version, node).for_each(|id| is_reached[self.marks[id as usize].edit as usize] = true);
            pending.extend(graph.forward[node.index()].iter().map(|&(to, _)| (side, to)).filter(|it| seen.insert(*it)));
        }
        is_reached
    }

    /// For each edit, the fewest steps to it from a public method that both versions have.
    pub fn steps_from_public(&self) -> Vec<Option<u32>> {
        let mut fewest = vec![None; self.edits.len()];
        for version @ Version { program, comparison, graph, distances } in &self.versions {
            let is_public = |&id: &MethodId| {
                let method = program.method(id);
                let is_written =
                    method.access.is_public() && (!method.access.is_synthetic() || method.fills_defaults());
                is_written && program.is_accessible(program.owner(id)) && comparison.methods[id].counterpart.is_some()
            };
            let steps = graph.distances_from(program.methods().filter(is_public).map(Node::of));
            for (node, steps) in distances.changed.iter().filter_map(|&node| Some((node, steps[node.index()]?))) {
                for id in self.marks_of(version, node) {
                    let known = &mut fewest[self.marks[id as usize].edit as usize];
                    *known = Some(steps.min(known.unwrap_or(steps)));
                }
            }
        }
        fewest
    }

    fn marks_of<'c>(&'c self, version: &'c Version, node: Node) -> impl Iterator<Item = u32> + 'c {
        let statement = version.graph.statements.get(&node);
        let marks = version.graph.method(node).into_iter().flat_map(|id| version.comparison.methods[id].marks.clone());
        marks.filter(move |&id| statement.is_none_or(|it| it.contains(&(self.marks[id as usize].instruction as usize))))
    }

    pub(super) fn roots(&self, old: &Method, new: &Method) -> Vec<Root> {
        let mut roots = Vec::new();
        for (side, method) in Side::BOTH.into_iter().zip([old, new]) {
            roots.extend(self.version(side).program.find(method).map(|id| (side, id, 0)));
            roots.extend(self.implementations(side, method));
        }
        roots.sort_unstable();
        roots.dedup();
        roots
    }

    /// Those of an abstract method, in the classes whose objects can take part in both versions' runs.
    fn implementations(&self, side: Side, method: &Method) -> Vec<Root> {
        let Version { program, comparison, .. } = self.version(side);
        let subtypes = if method.access.is_abstract() { program.subtypes(&method.owner) } else { &[] };
        let usable =
            subtypes.iter().filter(|&&class| comparison.is_class_shared[class] || !program.is_accessible(class));
        let selected = usable.filter_map(|&class| program.select(class, &method.name, &method.descriptor));
        selected.filter(|it| !it.access.is_abstract()).filter_map(|it| Some((side, program.find(it)?, 1))).collect()
    }

    fn distance_from(&self, (side, id, steps): Root) -> Option<u32> {
        Some(steps + self.version(side).distances.to_change[Node::of(id).index()]?)
    }

    /// The reached code of both versions, ordered by the length of the shortest way through it to a change.
    pub(super) fn walk(&self, roots: &[Root]) -> impl Iterator<Item = Visit> {
        self.walk_by(roots, |_| true)
    }

    fn walk_by(&self, roots: &[Root], follows: fn(Step) -> bool) -> impl Iterator<Item = Visit> {
        let entry = |side: Side, node: Node, steps: u32| {
            let remaining = self.version(side).distances.to_change[node.index()]?;
            // Among equally short ways, finishing one comes before starting the next.
            Some(Reverse((steps + remaining, remaining, steps, side, node)))
        };
        let mut frontier: BinaryHeap<_> =
            roots.iter().filter_map(|&(side, id, steps)| entry(side, Node::of(id), steps)).collect();
        // A way is queued only if it is the shortest yet to its node, so each node is visited once.
        let mut fewest_steps = self.versions.each_ref().map(|version| vec![u8::MAX; version.graph.forward.len()]);
        roots.iter().for_each(|&(side, id, steps)| fewest_steps[side as usize][Node::of(id).index()] = steps as u8);
        let visits = std::iter::from_fn(move || {
            loop {
                let Reverse((_, _, steps, side, node)) = frontier.pop()?;
                let fewest_steps = &mut fewest_steps[side as usize];
                if steps > fewest_steps[node.index()].into() {
                    continue;
                }
                let Version { graph, distances, .. } = self.version(side);
                for &(to, step) in graph.forward[node.index()].iter().filter(|(_, step)| follows(*step)) {
                    let steps = steps + step.length();
                    if steps < fewest_steps[to.index()].into() {
                        fewest_steps[to.index()] = steps as u8;
                        frontier.extend(entry(side, to, steps));
                    }
                }
                if let Some(method) = graph.method(node) {
                    return Some(Visit { side, method, node, steps, is_changed: distances.changed.contains(&node) });
                }
            }
        });
        visits.take(MAX_VISITS)
    }
}

impl Version {
    /// The method, with the lambdas and private helpers that only it leads to.
    fn exclusive_code(&self, root: MethodId) -> Vec<MethodId> {
        let callees = |id| self.neighbours(&self.graph.forward, id);
        let mut owned = vec![root];
        let mut next = 0;
        while let Some(&id) = owned.get(next) {
            next += 1;
            for helper in callees(id).flatten() {
                let access = self.program.method(helper).access;
                if (access.is_private() || access.is_synthetic()) && !owned.contains(&helper) {
                    owned.push(helper);
                }
            }
        }
        // Dropping a shared helper may show that its own helpers are shared too.
        let is_shared = |owned: &[MethodId], id| {
            self.neighbours(&self.graph.backward, id).any(|caller| caller.is_none_or(|it| !owned.contains(&it)))
        };
        while let Some(shared) = (1..owned.len()).find(|&index| is_shared(&owned, owned[index])) {
            owned.remove(shared);
        }
        owned
    }

    /// The other ends of a method's calls; `None` for a junction.
    fn neighbours<'a>(
        &'a self,
        edges: &'a [Vec<(Node, Step)>],
        id: MethodId,
    ) -> impl Iterator<Item = Option<MethodId>> {
        let calls = edges[Node::of(id).index()].iter().filter(|(_, step)| *step == Step::Call);
        calls.map(|(node, _)| self.graph.method(*node))
    }
}
