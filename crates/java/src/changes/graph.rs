//! What depends on what in one version, and how far each thing is from a change.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::program::MethodId;

/// A method, a statement of a static initialiser, a field, or a junction that many edges share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Node(u32);

impl Node {
    pub fn of(method: MethodId) -> Node {
        Node(method as u32 * 2)
    }

    /// Each node has this twin, which stands for the values that it writes. They may differ though the node
    /// runs no changed code: a setter writes whatever a changed caller gives it.
    pub fn writes(self) -> Node {
        Node(self.0 | 1)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Why one node depends on another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Call,
    /// From a junction to one of the things that it stands for.
    Choice,
    /// From code that makes an object of a hidden class to the methods that callers can run on it; also from an
    /// interface's method to its lambdas.
    Make,
    Read,
    /// From a static field to what is written to it, and from whatever is written on to the writer.
    Write,
    /// From an instance field to what is written to it.
    Store,
    /// From what a callee writes to its caller, which decides the values.
    Delegate,
    /// From a member to the initialiser of its class, which may fail.
    Initialise,
}

impl Step {
    pub fn length(self) -> u32 {
        u32::from(!matches!(self, Step::Choice | Step::Write | Step::Store))
    }

    pub fn is_call(self) -> bool {
        matches!(self, Step::Call | Step::Choice)
    }
}

pub(super) struct Graph {
    pub forward: Vec<Vec<(Node, Step)>>,
    pub backward: Vec<Vec<(Node, Step)>>,
    /// For each pair of twins, the method whose code it is.
    methods: Vec<Option<MethodId>>,
    /// The instructions of each node that is a statement of a static initialiser.
    pub statements: FxHashMap<Node, Range<usize>>,
    edges: FxHashSet<(Node, Node, Step)>,
}

pub(super) struct Distances {
    pub to_change: Vec<Option<u32>>,
    pub by_calls: Vec<Option<u32>>,
    pub by_direct_calls: Vec<Option<u32>>,
    /// Nor through an initialiser that only might fail, which reaches every member of its class.
    pub without_stores: Vec<Option<u32>>,
    pub to_changed_state: Vec<Option<u32>>,
    /// The nodes whose own code changed.
    pub changed: FxHashSet<Node>,
}

impl Graph {
    pub fn new(methods: usize) -> Graph {
        Graph {
            forward: vec![Vec::new(); methods * 2],
            backward: vec![Vec::new(); methods * 2],
            methods: (0..methods).map(Some).collect(),
            statements: FxHashMap::default(),
            edges: FxHashSet::default(),
        }
    }

    /// `part_of` is the method that a statement belongs to.
    pub fn add_node(&mut self, part_of: Option<MethodId>) -> Node {
        let node = Node::of(self.methods.len());
        self.methods.push(part_of);
        self.forward.resize(self.methods.len() * 2, Vec::new());
        self.backward.resize(self.methods.len() * 2, Vec::new());
        node
    }

    pub fn link(&mut self, from: Node, to: Node, step: Step) {
        if from != to && self.edges.insert((from, to, step)) {
            self.forward[from.index()].push((to, step));
            self.backward[to.index()].push((from, step));
        }
    }

    pub fn method(&self, node: Node) -> Option<MethodId> {
        self.methods[node.index() / 2].filter(|_| node != node.writes())
    }

    /// The length of each node's shortest way to one of the goals.
    pub fn distances(&self, goals: impl IntoIterator<Item = Node>, follows: impl Fn(Step) -> bool) -> Vec<Option<u32>> {
        shortest_ways(&self.backward, goals, follows)
    }

    /// The length of the shortest way to each node from one of the starts, other than by a class being initialised.
    pub fn distances_from(&self, starts: impl IntoIterator<Item = Node>) -> Vec<Option<u32>> {
        shortest_ways(&self.forward, starts, |step| step != Step::Initialise)
    }
}

fn shortest_ways(
    edges: &[Vec<(Node, Step)>],
    starts: impl IntoIterator<Item = Node>,
    follows: impl Fn(Step) -> bool,
) -> Vec<Option<u32>> {
    let mut distances = vec![None; edges.len()];
    let mut queue: VecDeque<(Node, u32)> = starts.into_iter().map(|start| (start, 0)).collect();
    while let Some((node, distance)) = queue.pop_front() {
        if distances[node.index()].is_some() {
            continue;
        }
        distances[node.index()] = Some(distance);
        for &(next, step) in edges[node.index()].iter().filter(|(_, step)| follows(*step)) {
            match step.length() {
                0 => queue.push_front((next, distance)),
                length => queue.push_back((next, distance + length)),
            }
        }
    }
    distances
}
