//! Varies an input that did something interesting.

use super::catalog::prim_of;
use super::forms::filled;
use super::generator::DEPTH;
use super::literals::{as_double, as_integer, floating, integral};
use super::{Form, Generator, Node, Scenario, Setting};
use crate::odds;
use jvm::Encoder;
use spec::Literal;
use std::mem::discriminant;

/// An input that has grown past this only loses parts.
const LARGEST: usize = 80;

impl Generator<'_, '_> {
    /// Starts a new input whose fresh values may relate to those of this one.
    pub(super) fn recall(&mut self, input: &Scenario) {
        self.start_scenario();
        for node in input.nodes() {
            match &node.form {
                Form::Literal(literal) => self.literals.recent.push(literal.clone()),
                Form::Array(array) => self.literals.recent.push(Literal::Int(array.items.len() as i32)),
                _ => {}
            }
        }
    }

    /// A variation that favours the values in `hints`.
    pub fn mutate(&mut self, parent: &Scenario, hints: &[Literal]) -> Scenario {
        let mut input = parent.bare();
        self.recall(&input);
        for _ in 0..self.random.pick(&[1, 1, 1, 2, 2, 3]) {
            let count = input.nodes().len();
            if count == 0 {
                break;
            }
            // Collaborators and wide records take many nodes before anything is said.
            let may_grow = count < LARGEST * if input.has_double() { 3 } else { 1 };
            if self.random.one_in(odds::RELATED) && may_grow {
                if !self.random.one_in(odds::ECHO) || !self.echo_step(&mut input) {
                    self.relate_nodes(&mut input);
                }
                continue;
            }
            if self.random.one_in(odds::SWAPPED_SIGN) && self.swap_sign(&mut input) {
                continue;
            }
            if !hints.is_empty() && self.random.one_in(odds::DEEP_HINT) && self.plant_alike(&mut input, hints) {
                continue;
            }
            // Half of the time an argument itself, which a large receiver would otherwise crowd out.
            let node = match self.random.usize(..(2 * input.args.len()).max(1)) {
                index if index < input.args.len() => &mut input.args[index],
                _ => input.node_mut(self.random.usize(..count)),
            };
            if hints.is_empty() || !self.random.bool() || !self.plant(node, hints) {
                self.mutate_node(node, may_grow);
            }
        }
        // What sets up is no value, and cannot be replaced by one.
        let is_intact = |node: &Node| matches!(&node.form, Form::Double(double) if double.is_static);
        input.set_up.retain(is_intact);
        if input.set_up.len() < self.clues.static_entries.len() {
            input.set_up = parent.set_up.iter().filter(|node| is_intact(node)).cloned().collect();
        }
        filled::shorten_items(&mut input);
        input.world.unset(&Setting::Fresh);
        self.vary_world(&mut input);
        input
    }

    /// Another value for a literal, or an object for a null.
    pub fn other_than(&mut self, node: &Node) -> Node {
        self.start_scenario();
        match node.literal().filter(|_| !node.is_null()) {
            Some(literal) => Node::new(node.slot, self.literals.other_than(literal)),
            None => self.value(node.slot, DEPTH - 1, false),
        }
    }

    /// Replaces one sign by another in all texts, so that those which fit each other still do.
    fn swap_sign(&mut self, input: &mut Scenario) -> bool {
        let Some(sign) = self.random.choice(input.signs().concat()) else { return false };
        let other = self.literals.sign();
        input.visit_mut(&mut |node| {
            if let Form::Literal(Literal::String(text)) = &mut node.form {
                *text = text.iter().map(|&unit| if unit == sign { other } else { unit }).collect();
            }
        });
        true
    }

    /// Puts a hint in the place of a literal of its own type, however deep that lies.
    fn plant_alike(&mut self, input: &mut Scenario, hints: &[Literal]) -> bool {
        let nodes = input.nodes().into_iter().enumerate();
        let literals =
            nodes.filter_map(|(at, node)| if let Form::Literal(it) = &node.form { Some((at, it)) } else { None });
        let alike = |(at, literal): (usize, &Literal)| {
            let kind = discriminant(literal);
            hints.iter().filter(move |hint| discriminant(*hint) == kind).map(move |hint| (at, hint))
        };
        let choices: Vec<_> = literals.filter(|(_, it)| **it != Literal::Null).flat_map(alike).collect();
        let Some((at, hint)) = self.random.choice(choices) else { return false };
        input.node_mut(at).form = Form::Literal(hint.clone());
        true
    }

    /// Gives the member the arguments of a call that built its receiver, as `get(a, b)` after `put(a, b, value)`.
    pub(super) fn echo_step(&mut self, input: &mut Scenario) -> bool {
        let Some((receiver, args)) = input.args.split_first_mut() else { return false };
        let maker = if let Form::Call(call) = &receiver.form { Some(call) } else { None };
        let mut calls: Vec<_> = maker.into_iter().chain(&receiver.steps).collect();
        calls.retain(|call| {
            call.args.first().zip(args.first()).is_some_and(|(given, arg)| self.catalog.fits(given, arg))
        });
        let Some(call) = self.random.choice(calls) else { return false };
        for (given, arg) in call.args.iter().zip(args) {
            if self.catalog.fits(given, arg) {
                arg.replace(given.detached());
            }
        }
        true
    }

    fn plant(&mut self, node: &mut Node, hints: &[Literal]) -> bool {
        let Form::Literal(literal) = &mut node.form else { return false };
        let planted = match (&*literal, self.random.pick(hints)) {
            (Literal::String(text), Literal::Char(unit)) => {
                let at = self.random.usize(..=text.len());
                Some(Literal::String([&text[..at], &[unit], &text[at..]].concat().into()))
            }
            (Literal::String(_), hint @ Literal::String(_)) => Some(hint),
            (_, hint) => prim_of(literal).and_then(|prim| {
                let number = as_double(&hint).or(as_integer(&hint).map(|it| it as f64))?;
                match as_integer(literal) {
                    Some(_) => Some(integral(prim, as_integer(&hint).unwrap_or(number as i64))),
                    None => as_double(literal).map(|_| floating(prim, number)),
                }
            }),
        };
        planted.map(|planted| *literal = planted).is_some()
    }

    fn mutate_node(&mut self, node: &mut Node, may_grow: bool) {
        let (roll, step) = (self.random.u8(..10), self.random.usize(..node.steps.len().max(1)));
        match roll {
            0..3 if node.takes_steps() && may_grow => self.add_step(node, DEPTH),
            3 if !node.steps.is_empty() => _ = node.steps.remove(step),
            4 if !node.steps.is_empty() && may_grow => node.steps.push(node.steps[step].clone()),
            0..8 if node.form.inner_mut().vary(self, may_grow) || self.mutate_part(node, may_grow) => {}
            _ => *node = self.value(node.slot, if may_grow { DEPTH - 1 } else { 1 }, node.may_be_null),
        }
    }

    fn mutate_part(&mut self, node: &mut Node, may_grow: bool) -> bool {
        let mut parts = Vec::new();
        node.form.inner_mut().each_part_mut(&mut |part| parts.push(part));
        self.random.choice(parts).map(|part| self.mutate_node(part, may_grow)).is_some()
    }

    /// Makes one value equal to another, nearly equal, or the very same object.
    pub(super) fn relate_nodes(&mut self, input: &mut Scenario) {
        let nodes = input.nodes();
        let tops: Vec<_> =
            (0..nodes.len()).filter(|&at| input.args.iter().any(|arg| std::ptr::eq(arg, nodes[at]))).collect();
        let any_node = |it: &mut Self| match it.random.bool() && !tops.is_empty() {
            true => it.random.pick(&tops),
            false => it.random.usize(..nodes.len()),
        };
        let pair = (0..6).find_map(|_| {
            let (from, to) = (any_node(self), any_node(self));
            (from != to && self.catalog.fits(nodes[from], nodes[to])).then_some((from, to))
        });
        let Some((from, to)) = pair else { return };
        let mut copy = nodes[from].detached();
        let is_nested = |outer: usize, inner: usize| nodes[outer].any(&|node| std::ptr::eq(node, nodes[inner]));
        let can_share =
            matches!(copy.form, Form::Call(_) | Form::Array(_)) && !is_nested(from, to) && !is_nested(to, from);
        let free_label = (0..Encoder::MOST_SHARED).find(|&label| nodes.iter().all(|node| node.label != Some(label)));
        match self.random.u8(..4) {
            0 if can_share => {
                copy.label = nodes[from].label.or(free_label);
                input.node_mut(from).label = copy.label;
            }
            1 | 2 => {
                let mut literals = 0;
                copy.visit(&mut |node| literals += usize::from(matches!(node.form, Form::Literal(_))));
                let mut left = self.random.usize(..literals.max(1)) as isize;
                copy.visit_mut(&mut |node| {
                    if let Form::Literal(literal) = &mut node.form {
                        if left == 0 {
                            *literal = self.literals.vary(literal);
                        }
                        left -= 1;
                    }
                });
            }
            _ => {}
        }
        input.node_mut(to).replace(copy);
    }
}
