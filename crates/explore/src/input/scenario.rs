//! One representation of an input serves generation, mutation, shrinking, the worker and the witness.

use super::forms::{Call, Encoding, Form};
use super::literals::{as_double, as_integer};
use super::{Catalog, OpId, TypeId, World, tokens};
use jvm::Encoder;
use spec::Literal;

/// A call of the member, with all that comes before it and all that looks at what it leaves behind.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scenario {
    pub world: World,
    /// Made for what they do to static state.
    pub set_up: Vec<Node>,
    /// With none, the scenario is just an object: its one argument.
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

/// Calls on a root (0 is the result, then come the arguments), each on what the one before gave.
#[derive(Clone, Debug, PartialEq)]
pub struct FollowUp {
    pub root: u8,
    pub links: Vec<Link>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// It mostly lacks its first argument, the object that it is about.
    pub call: Call,
    /// The call is made for its effect, and the next one has the same receiver.
    pub is_step: bool,
}

/// What a statement adds to the cost of a scenario, which is about how much there is to read in its witness.
pub(super) const STATEMENT: u64 = 100;

impl Node {
    pub fn new(slot: TypeId, form: impl Into<Form>) -> Node {
        Node { slot, form: form.into(), steps: Vec::new(), label: None, may_be_null: true }
    }

    /// Stands for a value of a test that a witness cannot make, until the generator puts one of its own there.
    pub(super) fn hole(slot: TypeId) -> Node {
        Node::new(slot, Literal::Null).required()
    }

    pub(super) fn required(self) -> Node {
        Node { may_be_null: false, ..self }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.form, Form::Literal(Literal::Null))
    }

    pub fn literal(&self) -> Option<&Literal> {
        if let Form::Literal(literal) = &self.form { Some(literal) } else { None }
    }

    pub fn text(&self) -> Option<&[u16]> {
        if let Some(Literal::String(text)) = self.literal() { Some(text) } else { None }
    }

    pub(super) fn takes_steps(&self) -> bool {
        matches!(self.form, Form::Call(_) | Form::Bean(_) | Form::Subclass(_))
    }

    fn each_child<'n>(&'n self, visitor: &mut dyn FnMut(&'n Node)) {
        self.form.inner().each_part(visitor);
        self.steps.iter().flat_map(|step| &step.args).for_each(visitor);
    }

    pub(super) fn each_child_mut<'n>(&'n mut self, visitor: &mut dyn FnMut(&'n mut Node)) {
        self.form.inner_mut().each_part_mut(visitor);
        self.steps.iter_mut().flat_map(|step| &mut step.args).for_each(visitor);
    }

    pub fn children(&self) -> impl Iterator<Item = &Node> {
        let mut children = Vec::new();
        self.each_child(&mut |child| children.push(child));
        children.into_iter()
    }

    pub fn visit<'n>(&'n self, visitor: &mut dyn FnMut(&'n Node)) {
        visitor(self);
        self.each_child(&mut |child| child.visit(visitor));
    }

    pub fn visit_mut(&mut self, visitor: &mut dyn FnMut(&mut Node)) {
        visitor(self);
        self.each_child_mut(&mut |child| child.visit_mut(visitor));
    }

    pub(super) fn size(&self) -> usize {
        let mut size = 0;
        self.visit(&mut |_| size += 1);
        size
    }

    pub fn any(&self, test: &impl Fn(&Node) -> bool) -> bool {
        let mut is_found = false;
        self.visit(&mut |node| is_found = is_found || test(node));
        is_found
    }

    fn nth_mut(&mut self, skip: &mut usize) -> Option<&mut Node> {
        if *skip == 0 {
            return Some(self);
        }
        *skip -= 1;
        let mut found = None;
        self.each_child_mut(&mut |child| found = found.take().or_else(|| child.nth_mut(skip)));
        found
    }

    /// A copy that shares nothing with the scenario that it came from.
    pub fn detached(&self) -> Node {
        let mut copy = self.clone();
        copy.visit_mut(&mut |node| node.label = None);
        copy
    }

    /// Puts another value in this place.
    pub fn replace(&mut self, value: Node) {
        *self = Node { slot: self.slot, may_be_null: self.may_be_null, ..value };
    }

    pub(super) fn cost(&self, catalog: &Catalog) -> u64 {
        let steps: u64 = self.steps.iter().map(|step| STATEMENT + step.own_cost(catalog)).sum();
        let mut cost = self.form.inner().cost(catalog, self.slot) + steps + self.label.map_or(0, |_| 5);
        self.each_child(&mut |child| cost += child.cost(catalog));
        cost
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
                node = Node::new(slot, Call { op: call.op, args });
            }
        }
        node
    }
}

impl Scenario {
    fn tops(&self) -> impl Iterator<Item = &Node> {
        let links = self.follow_ups.iter().flat_map(|follow_up| &follow_up.links);
        self.args.iter().chain(&self.set_up).chain(links.flat_map(|link| &link.call.args))
    }

    fn tops_mut(&mut self) -> impl Iterator<Item = &mut Node> {
        let links = self.follow_ups.iter_mut().flat_map(|follow_up| &mut follow_up.links);
        self.args.iter_mut().chain(&mut self.set_up).chain(links.flat_map(|link| &mut link.call.args))
    }

    /// Every node, parents first. [`Self::node_mut`] counts in the same order.
    pub fn nodes(&self) -> Vec<&Node> {
        let mut nodes = Vec::with_capacity(16);
        self.tops().for_each(|top| top.visit(&mut |node| nodes.push(node)));
        nodes
    }

    /// The values that observers look at. Each one's place here is its number in the worker's replies.
    pub fn watched(&self) -> Vec<&Node> {
        let mut nodes = Vec::new();
        for top in self.args.iter().chain(&self.set_up) {
            top.visit(&mut |node| nodes.extend(node.form.inner().is_watched().then_some(node)));
        }
        nodes
    }

    pub fn node_mut(&mut self, mut index: usize) -> &mut Node {
        self.tops_mut().find_map(|top| top.nth_mut(&mut index)).expect("the index counts this scenario's nodes")
    }

    pub fn visit_mut(&mut self, visitor: &mut dyn FnMut(&mut Node)) {
        self.tops_mut().for_each(|top| top.visit_mut(visitor));
    }

    pub fn has_double(&self) -> bool {
        self.tops().any(|top| top.any(&|node| matches!(node.form, Form::Double(_))))
    }

    pub fn has_failing_part(&self) -> bool {
        self.tops().any(|top| top.any(&|node| node.form.inner().fails()))
    }

    pub fn texts(&self) -> Vec<&[u16]> {
        self.nodes().into_iter().filter_map(Node::text).collect()
    }

    /// The runs of characters between the words of its texts, and one sign for all that lie beyond ASCII.
    pub fn signs(&self) -> Vec<Vec<u16>> {
        let texts = self.texts();
        let foreign = texts.iter().any(|text| text.iter().any(|&unit| unit > 127)).then(|| vec![128]);
        let runs = texts.into_iter().flat_map(tokens::signs).flat_map(|run| run.split(|&unit| unit > 127));
        runs.filter(|run| !run.is_empty()).map(<[u16]>::to_vec).chain(foreign).collect()
    }

    /// NaN, an infinity or -0.0.
    pub fn has_special_number(&self) -> bool {
        let is_special = |number: f64| !number.is_finite() || (number == 0.0 && number.is_sign_negative());
        self.tops().any(|top| top.any(&|node| node.literal().and_then(as_double).is_some_and(is_special)))
    }

    /// Null, an extreme number or an extreme constant, which a maintainer would try last.
    pub fn has_absurd_value(&self, catalog: &Catalog) -> bool {
        let is_absurd = |node: &Node| match &node.form {
            Form::Literal(literal) => {
                node.is_null() || as_integer(literal).is_some_and(|it| it.unsigned_abs() >= i32::MAX as u64)
            }
            Form::Call(call) => call.is_extreme(catalog),
            _ => false,
        };
        self.args.iter().any(|arg| arg.any(&is_absurd))
    }

    /// A copy without the follow-ups.
    pub fn bare(&self) -> Scenario {
        let (world, set_up, args) = (self.world.clone(), self.set_up.clone(), self.args.clone());
        Scenario { world, set_up, member: self.member, args, follow_ups: Vec::new() }
    }

    /// A copy with one node edited.
    pub fn edited(&self, index: usize, edit: impl FnOnce(&mut Node)) -> Scenario {
        let mut copy = self.clone();
        edit(copy.node_mut(index));
        copy
    }

    pub fn with_text(&self, index: usize, text: &[u16]) -> Scenario {
        self.edited(index, |node| node.form = Form::Literal(Literal::String(text.into())))
    }

    /// The declared type of a root: 0 is the result, then come the arguments.
    pub fn root_type(&self, catalog: &Catalog, root: u8) -> Option<TypeId> {
        match (root.checked_sub(1), self.member) {
            _ if root == Encoder::STATICS => Some(catalog.class_type()),
            (None, Some(member)) => catalog.op(member).result,
            (index, _) => catalog.type_of(self.args.get(usize::from(index.unwrap_or(0)))?),
        }
    }

    pub(super) fn cost(&self, catalog: &Catalog) -> u64 {
        let links = self.follow_ups.iter().flat_map(|follow_up| &follow_up.links);
        let following: u64 = links.map(|link| STATEMENT + link.call.own_cost(catalog)).sum();
        let values: u64 = self.tops().map(|top| top.cost(catalog)).sum();
        self.world.cost() + STATEMENT * self.set_up.len() as u64 + following + values
    }

    pub(super) fn encode(&self, catalog: &Catalog, code: &mut Encoder) {
        self.world.encode(code);
        let out = &mut Encoding { catalog, watched: self.watched(), code };
        for node in &self.set_up {
            out.code.set_up();
            out.node(node);
        }
        out.code.case(self.member.map(|op| catalog.op(op).symbol), self.args.len());
        self.args.iter().for_each(|arg| out.node(arg));
        out.code.follow_ups(self.follow_ups.len() as u8);
        for follow_up in &self.follow_ups {
            out.code.follow_up(follow_up.root);
            match self.root_type(catalog, follow_up.root) {
                Some(ty) => out.node(&follow_up.to_node(ty, catalog)),
                None => out.code.local(follow_up.root),
            }
        }
    }
}
