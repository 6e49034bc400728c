//! One representation of an input serves generation, mutation, shrinking, the worker and the witness.

use super::literals::as_double;
use super::{Catalog, OpId, TypeId};
use jvm::Literal;
use std::sync::Arc;

/// A call of the member, with all that builds its arguments and looks at what it leaves behind.
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    /// With none, the input is just an object: its one argument.
    pub member: Option<OpId>,
    /// The receiver comes first.
    pub args: Vec<Node>,
    pub follow_ups: Vec<FollowUp>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// The type that this place wants, which is what a replacement must have.
    pub slot: TypeId,
    pub form: Form,
    /// Calls on the object, made before it is used.
    pub steps: Vec<Call>,
    /// Nodes with the same label are one object. Each holds a whole copy, so any of them may be removed.
    pub label: Option<u8>,
    pub may_be_null: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Literal(Literal),
    Class(TypeId),
    Array {
        element: TypeId,
        items: Vec<Node>,
    },
    /// Here a receiver is the first argument.
    Call(Call),
    Lambda {
        interface: TypeId,
        body: Box<Node>,
    },
    /// A made-up object, with the answer of each of these methods. No witness has one.
    StandIn {
        interface: TypeId,
        methods: Arc<[String]>,
        answers: Vec<Node>,
    },
    /// A lambda's parameter, or in a follow-up a root.
    Local(u8),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub op: OpId,
    pub args: Vec<Node>,
}

/// Calls on a root (0 is the result, then come the arguments), each on what the one before gave.
#[derive(Clone, Debug, PartialEq)]
pub struct FollowUp {
    pub root: u8,
    pub links: Vec<Link>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// Without its first argument, the object that it is about, unless it reads static state.
    pub call: Call,
    /// The call is made for its effect, and the next one has the same receiver.
    pub is_step: bool,
}

impl Node {
    pub fn new(slot: TypeId, form: Form) -> Node {
        Node { slot, form, steps: Vec::new(), label: None, may_be_null: true }
    }

    /// Stands for a value of a test that a witness cannot make, until the generator puts one of its own there.
    pub(super) fn hole(slot: TypeId) -> Node {
        Node { may_be_null: false, ..Node::new(slot, Form::Literal(Literal::Null)) }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.form, Form::Literal(Literal::Null))
    }

    /// The inside of a lambda is not among them: it is made and replaced as a whole.
    pub fn children(&self) -> impl Iterator<Item = &Node> {
        let own = match &self.form {
            Form::Array { items, .. } | Form::StandIn { answers: items, .. } => items.as_slice(),
            Form::Call(call) => &call.args,
            _ => &[],
        };
        own.iter().chain(self.steps.iter().flat_map(|step| &step.args))
    }

    pub(super) fn children_mut(&mut self) -> impl Iterator<Item = &mut Node> {
        let own = match &mut self.form {
            Form::Array { items, .. } | Form::StandIn { answers: items, .. } => items.as_mut_slice(),
            Form::Call(call) => &mut call.args,
            _ => &mut [],
        };
        own.iter_mut().chain(self.steps.iter_mut().flat_map(|step| &mut step.args))
    }

    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Node)) {
        visitor(self);
        self.children().for_each(|child| child.visit(visitor));
    }

    pub fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut Node)) {
        visitor(self);
        self.children_mut().for_each(|child| child.visit_mut(visitor));
    }

    pub fn any(&self, test: &impl Fn(&Node) -> bool) -> bool {
        test(self) || self.children().any(|child| child.any(test))
    }

    fn nth_mut(&mut self, skip: &mut usize) -> Option<&mut Node> {
        if *skip == 0 {
            return Some(self);
        }
        *skip -= 1;
        self.children_mut().find_map(|child| child.nth_mut(skip))
    }

    /// A copy that shares nothing with the input that it came from.
    pub fn detached(&self) -> Node {
        let mut copy = self.clone();
        copy.visit_mut(&mut |node| node.label = None);
        copy
    }

    /// Puts another value in this place.
    pub fn replace(&mut self, value: Node) {
        *self = Node { slot: self.slot, may_be_null: self.may_be_null, ..value };
    }
}

impl FollowUp {
    pub fn to_node(&self, root_type: TypeId, catalog: &Catalog) -> Node {
        let mut node = Node::new(root_type, Form::Local(self.root));
        for Link { call, is_step } in &self.links {
            if *is_step {
                node.steps.push(call.clone());
            } else {
                let slot = catalog.op(call.op).result.unwrap_or(root_type);
                let subject = (call.args.len() < catalog.op(call.op).params.len()).then_some(node);
                let args = subject.into_iter().chain(call.args.iter().cloned()).collect();
                node = Node::new(slot, Form::Call(Call { op: call.op, args }));
            }
        }
        node
    }
}

impl Scenario {
    fn tops(&self) -> impl Iterator<Item = &Node> {
        let links = self.follow_ups.iter().flat_map(|follow_up| &follow_up.links);
        self.args.iter().chain(links.flat_map(|link| &link.call.args))
    }

    fn tops_mut(&mut self) -> impl Iterator<Item = &mut Node> {
        let links = self.follow_ups.iter_mut().flat_map(|follow_up| &mut follow_up.links);
        self.args.iter_mut().chain(links.flat_map(|link| &mut link.call.args))
    }

    /// Every node, parents first. [`Self::node_mut`] counts in the same order.
    pub fn nodes(&self) -> Vec<&Node> {
        let mut nodes = Vec::with_capacity(16);
        self.tops().for_each(|top| top.visit(&mut |node| nodes.push(node)));
        nodes
    }

    pub fn node_mut(&mut self, mut index: usize) -> &mut Node {
        self.tops_mut().find_map(|top| top.nth_mut(&mut index)).expect("the index counts this input's nodes")
    }

    pub fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut Node)) {
        self.tops_mut().for_each(|top| top.visit_mut(visitor));
    }

    pub fn has_special_number(&self) -> bool {
        let is_special = |number: f64| !number.is_finite() || (number == 0.0 && number.is_sign_negative());
        self.tops().any(|top| {
            top.any(&|node| matches!(&node.form, Form::Literal(it) if as_double(it).is_some_and(is_special)))
        })
    }

    /// A copy without the follow-ups.
    pub fn bare(&self) -> Scenario {
        Scenario { member: self.member, args: self.args.clone(), follow_ups: Vec::new() }
    }

    /// A copy with one node edited.
    pub fn edited(&self, index: usize, edit: impl FnOnce(&mut Node)) -> Scenario {
        let mut copy = self.clone();
        edit(copy.node_mut(index));
        copy
    }
}
