//! Decides which field writes carry a change on to the field's readers.
//!
//! The graph has one node for a field of all objects. If every reached writer counted, a chain of readers and
//! writers would join nearly any two members of a library. So a write counts if its writer runs changed code,
//! or works on the same object as a reader of changed state.

use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Graph, Node, Step};

#[derive(Default)]
pub(super) struct Accesses {
    pub writes: Vec<Write>,
    /// For each instance field, the code of its own class, subclasses and nested classes that reads it.
    pub inside_readers: FxHashMap<Node, Vec<Node>>,
}

#[derive(Clone, Copy)]
pub(super) struct Write {
    pub field: Node,
    pub writer: Node,
    pub is_static: bool,
    /// The writer is code of the field's class, a subclass or a nested class.
    pub is_inside: bool,
}

/// Adds the writes that count to the graph, and returns the instance fields that they write.
pub(super) fn link_writes(graph: &mut Graph, changed: &[Node], accesses: &Accesses) -> Vec<Node> {
    let mut by_writer = FxHashMap::<Node, Vec<Write>>::default();
    accesses.writes.iter().for_each(|write| by_writer.entry(write.writer.writes()).or_default().push(*write));
    let writes_of = |node: &Node| by_writer.get(node).into_iter().flatten();

    // There is only one of a static field, so reading it is as good as running the code that wrote it.
    let mut counted = Vec::new();
    closure(changed.to_vec(), &mut FxHashSet::default(), |node, next| {
        next.extend(graph.backward[node.index()].iter().map(|(from, _)| *from));
        next.extend(writes_of(&node).filter(|write| write.is_static).map(|write| write.field));
        counted.extend(writes_of(&node));
    });

    let fields = counted.iter().filter(|write: &&Write| !write.is_static).map(|write| write.field).collect();
    let (mut readers, mut writers, mut changed_state) = (FxHashSet::default(), FxHashSet::default(), Vec::new());
    closure(fields, &mut FxHashSet::default(), |field, next_fields| {
        changed_state.push(field);
        // `Delegate` joins the twins of a caller and a callee that share their receiver.
        let on_same_object = |edges: &[(Node, Step)], next: &mut Vec<Node>| {
            next.extend(edges.iter().filter(|(_, step)| *step == Step::Delegate).map(|(node, _)| *node));
        };
        let direct = accesses.inside_readers.get(&field).into_iter().flatten().map(|reader| reader.writes());
        let mut informed = Vec::new();
        closure(direct.collect(), &mut readers, |node, next| {
            informed.push(node);
            on_same_object(&graph.forward[node.index()], next);
        });
        closure(informed, &mut writers, |node, next| {
            on_same_object(&graph.backward[node.index()], next);
            for write in writes_of(&node).filter(|write| write.is_inside && !write.is_static) {
                counted.push(*write);
                next_fields.push(write.field);
            }
        });
    });
    for write in counted {
        graph.link(write.field, write.writer.writes(), if write.is_static { Step::Write } else { Step::Store });
    }
    changed_state
}

/// Visits each pending node that is not yet `seen`; a visit adds more.
fn closure(mut pending: Vec<Node>, seen: &mut FxHashSet<Node>, mut visit: impl FnMut(Node, &mut Vec<Node>)) {
    while let Some(node) = pending.pop() {
        if seen.insert(node) {
            visit(node, &mut pending);
        }
    }
}
