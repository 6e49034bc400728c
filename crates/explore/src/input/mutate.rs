//! Varies an input that did something interesting.

use super::catalog::prim_of;
use super::generate::DEPTH;
use super::literals::{as_double, as_integer, floating, integral};
use super::{Form, Generator, Node, Scenario};
use jvm::{Encoder, Literal, Operands};
use std::mem::discriminant;

/// An input that has grown past this only loses parts.
const LARGEST: usize = 80;

impl Generator<'_, '_> {
    /// Starts a new input whose fresh values may relate to those of this one.
    pub(super) fn recall(&mut self, input: &Scenario) {
        self.start_input();
        for node in input.nodes() {
            match &node.form {
                Form::Literal(literal) => self.literals.recent.push(literal.clone()),
                Form::Array { items, .. } => self.literals.recent.push(Literal::Int(items.len() as i32)),
                _ => {}
            }
        }
    }

    /// A variation that favours the values in `hints`.
    pub fn mutate(&mut self, parent: &Scenario, hints: &[Literal]) -> Scenario {
        let mut input = parent.bare();
        self.recall(&input);
        for _ in 0..self.literals.pick(&[1, 1, 1, 2, 2, 3]) {
            let count = input.nodes().len();
            if count == 0 {
                break;
            }
            if self.literals.one_in(8) && count < LARGEST {
                if !self.literals.one_in(3) || !self.echo_step(&mut input) {
                    self.relate_nodes(&mut input);
                }
                continue;
            }
            if !hints.is_empty() && self.literals.one_in(6) && self.plant_alike(&mut input, hints) {
                continue;
            }
            // Half of the time an argument itself, which a large receiver would otherwise crowd out.
            let node = match self.literals.rng.usize(..2 * input.args.len()) {
                index if index < input.args.len() => &mut input.args[index],
                _ => input.node_mut(self.literals.rng.usize(..count)),
            };
            if hints.is_empty() || !self.literals.rng.bool() || !self.plant(node, hints) {
                self.mutate_node(node, count < LARGEST);
            }
        }
        input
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
        let Some((at, hint)) = self.literals.rng.choice(choices) else { return false };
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
        let Some(call) = self.literals.rng.choice(calls) else { return false };
        for (given, arg) in call.args.iter().zip(args) {
            if self.catalog.fits(given, arg) {
                arg.replace(given.detached());
            }
        }
        true
    }

    fn plant(&mut self, node: &mut Node, hints: &[Literal]) -> bool {
        let Form::Literal(literal) = &mut node.form else { return false };
        let planted = match (&*literal, self.literals.pick(hints)) {
            (Literal::String(text), Literal::Char(unit)) => {
                let at = self.literals.rng.usize(..=text.len());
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
        let roll = self.literals.rng.u8(..10);
        let step = self.literals.rng.usize(..node.steps.len().max(1));
        match &mut node.form {
            Form::Literal(literal) if roll < 8 && *literal != Literal::Null => *literal = self.literals.vary(literal),
            Form::Array { element, items } if roll < 8 => {
                let at = self.literals.rng.usize(..items.len().max(1));
                match roll {
                    0 | 1 if may_grow => items.insert(at, self.value(*element, DEPTH - 1, true)),
                    _ if items.is_empty() => {}
                    2 if may_grow => items.push(items[at].clone()),
                    3 => items.swap(0, at),
                    4 | 5 => _ = items.remove(at),
                    _ => self.mutate_node(&mut items[at], may_grow),
                }
            }
            Form::Call(_) if roll < 3 && may_grow => {
                self.add_step(node, DEPTH);
                if self.literals.one_in(3) && !node.steps.is_empty() {
                    node.steps[step..].rotate_right(1);
                }
            }
            Form::Call(_) if roll == 3 && !node.steps.is_empty() => _ = node.steps.remove(step),
            Form::Call(_) if roll == 4 && !node.steps.is_empty() && may_grow => {
                node.steps.push(node.steps[step].clone())
            }
            Form::Call(call) if roll < 8 && !call.args.is_empty() => {
                let at = self.literals.rng.usize(..call.args.len());
                self.mutate_node(&mut call.args[at], may_grow);
            }
            _ => *node = self.value(node.slot, if may_grow { DEPTH - 1 } else { 1 }, node.may_be_null),
        }
    }

    /// Makes one value equal to another, nearly equal, or the very same object.
    pub(super) fn relate_nodes(&mut self, input: &mut Scenario) {
        let nodes = input.nodes();
        let tops: Vec<_> =
            (0..nodes.len()).filter(|&at| input.args.iter().any(|arg| std::ptr::eq(arg, nodes[at]))).collect();
        let any_node = |it: &mut Self| match it.literals.rng.bool() {
            true => it.literals.pick(&tops),
            false => it.literals.rng.usize(..nodes.len()),
        };
        let pair = (0..6).find_map(|_| {
            let (from, to) = (any_node(self), any_node(self));
            (from != to && self.catalog.fits(nodes[from], nodes[to])).then_some((from, to))
        });
        let Some((from, to)) = pair else { return };
        let mut copy = nodes[from].detached();
        let is_nested = |outer: usize, inner: usize| nodes[outer].any(&|node| std::ptr::eq(node, nodes[inner]));
        let can_share =
            matches!(copy.form, Form::Call(_) | Form::Array { .. }) && !is_nested(from, to) && !is_nested(to, from);
        let free_label = (0..Encoder::MOST_SHARED).find(|&label| nodes.iter().all(|node| node.label != Some(label)));
        match self.literals.rng.u8(..4) {
            0 if can_share => {
                copy.label = nodes[from].label.or(free_label);
                input.node_mut(from).label = copy.label;
            }
            1 | 2 => {
                let mut literals = 0;
                copy.visit(&mut |node| literals += usize::from(matches!(node.form, Form::Literal(_))));
                let mut left = self.literals.rng.usize(..literals.max(1)) as isize;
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

    /// Inputs in which a value that reached a comparison is replaced by what it was compared with.
    pub fn solve(&mut self, input: &Scenario, compared: &[Operands], most: usize) -> Vec<Scenario> {
        let mut edits: Vec<(usize, Literal)> = Vec::new();
        for (index, node) in input.nodes().into_iter().enumerate() {
            let Form::Literal(literal) = &node.form else { continue };
            for edit in compared.iter().flat_map(|operands| solutions(literal, operands)) {
                if edit != *literal && !edits.iter().any(|(at, known)| *at == index && *known == edit) {
                    edits.push((index, edit));
                }
            }
        }
        self.literals.rng.shuffle(&mut edits);
        let edited = |(index, literal)| input.edited(index, |node| node.form = Form::Literal(literal));
        edits.into_iter().take(most).map(edited).collect()
    }
}

/// Values for a literal that would make the operands equal, if the literal is one of them or a simple part of one.
fn solutions(literal: &Literal, operands: &Operands) -> Vec<Literal> {
    let mut found = Vec::new();
    match (literal, operands) {
        (Literal::String(text), Operands::Strings(left, right)) => {
            for (seen, wanted) in [(left, right), (right, left)] {
                let at = (0..=text.len()).find(|&at| text[at..].starts_with(seen));
                if let Some(at) = at.filter(|_| !seen.is_empty() || text.is_empty()) {
                    found.push([&text[..at], wanted, &text[at + seen.len()..]].concat());
                    found.extend([[&wanted[..], text].concat(), [text, &wanted[..]].concat()]);
                }
            }
        }
        (Literal::String(text), &Operands::Integers(left, right)) => {
            for (seen, wanted) in [(left, right), (right, left)] {
                let at = text.iter().position(|&unit| i64::from(unit) == seen);
                if let (Some(at), Ok(unit)) = (at, u16::try_from(wanted)) {
                    found.push([&text[..at], &[unit], &text[at + 1..]].concat());
                }
                if text.len() as i64 == seen && (0..300).contains(&wanted) {
                    let padded = text.iter().copied().chain(std::iter::repeat(b'a'.into()));
                    found.extend([0, 1].map(|more| padded.clone().take(wanted as usize + more).collect()));
                }
                if String::from_utf16_lossy(text) == seen.to_string() {
                    found.push(wanted.to_string().encode_utf16().collect());
                }
            }
        }
        _ => return prim_of(literal).map_or_else(Vec::new, |prim| numeric_solutions(prim, literal, operands)),
    }
    found.into_iter().map(|text| Literal::String(text.into())).collect()
}

fn numeric_solutions(prim: java::Primitive, literal: &Literal, operands: &Operands) -> Vec<Literal> {
    match (as_integer(literal), as_double(literal), operands) {
        (Some(value), _, &Operands::Integers(left, right)) => {
            let exact = [(left, right), (right, left)].into_iter().filter(|(seen, _)| *seen == value);
            let mut values: Vec<_> = exact.flat_map(|(_, it)| [it, it.wrapping_add(1), it.wrapping_sub(1)]).collect();
            // A far-off constant may be met by a sum or a multiple of this value.
            if values.is_empty() && left.abs_diff(right) > 100 {
                let gap = right.wrapping_sub(left);
                values.extend([value.wrapping_add(gap), value.wrapping_sub(gap)]);
                let factor = left.checked_div(value).filter(|factor| factor.unsigned_abs() > 1);
                values.extend(factor.map(|factor| value.wrapping_add(gap / factor)));
            }
            values.into_iter().map(|value| integral(prim, value)).collect()
        }
        (_, Some(value), &Operands::Doubles(left, right)) => {
            let exact = [(left, right), (right, left)].into_iter().filter(|(seen, _)| seen.abs() == value.abs());
            exact.flat_map(|(_, it)| [it, it.next_up(), it.next_down()]).map(|value| floating(prim, value)).collect()
        }
        _ => Vec::new(),
    }
}
