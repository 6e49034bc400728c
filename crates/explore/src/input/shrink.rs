//! Makes an input simpler, one small change at a time, while it still shows what it showed.

use super::forms::array::Array;
use super::forms::literal::simpler_literals;
use super::{Catalog, Form, Generator, Link, Node, Scenario};
use crate::thinning::thinned;
use spec::Literal;
use std::cmp::Reverse;

const MOST_ROUNDS: usize = 120;

/// Candidates are tried from the simplest up, in batches of this many, until one passes.
const BATCH: usize = 48;
const MOST_CANDIDATES: usize = 12 * BATCH;

/// Fresh values tried in the place of each object, in case a plain constructor would do.
const REBUILDS: usize = 24;

/// A larger input loses parts first.
const MOST_NODES_TO_REBUILD: usize = 120;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shrinking {
    Everything,
    /// For an input that exhausts one version: a smaller number might only just do so.
    KeepMagnitudes,
    /// Only stubs and steps go, and no value changes.
    Removal,
}

/// `test` tells what each candidate showed, or `None` if it no longer shows it.
pub fn shrink<T, E>(
    generator: &mut Generator,
    start: (Scenario, T),
    how: Shrinking,
    mut test: impl FnMut(&mut Generator, &[Scenario]) -> Result<Vec<Option<T>>, E>,
) -> Result<(Scenario, T), E> {
    let mut best = start;
    for _ in 0..MOST_ROUNDS {
        let cost = generator.catalog.cost(&best.0);
        let mut candidates: Vec<_> = simplifications(generator, &best.0, how)
            .into_iter()
            .map(|candidate| (generator.catalog.cost(&candidate), candidate))
            .filter(|(simpler, _)| *simpler < cost)
            .collect();
        candidates.sort_by_key(|(cost, _)| *cost);
        candidates.dedup();
        // Bold candidates sort first and mostly fail, so a long list is thinned rather than cut.
        let candidates: Vec<_> = thinned(candidates, MOST_CANDIDATES).map(|(_, candidate)| candidate).collect();
        let mut passed = None;
        for batch in candidates.chunks(BATCH) {
            passed = batch.iter().zip(test(generator, batch)?).find_map(|(input, shown)| Some((input.clone(), shown?)));
            if passed.is_some() {
                break;
            }
        }
        match passed {
            Some(simpler) => best = simpler,
            None => break,
        }
    }
    Ok(best)
}

fn simplifications(generator: &mut Generator, input: &Scenario, how: Shrinking) -> Vec<Scenario> {
    if how == Shrinking::Removal {
        return simpler_nodes(generator, input, how);
    }
    let mut found = fewer_follow_ups(generator.catalog, input);
    found.extend(input.world.simpler().into_iter().map(|world| Scenario { world, ..input.clone() }));
    found.extend(shorter(&input.set_up).into_iter().map(|set_up| Scenario { set_up, ..input.clone() }));
    if input.follow_ups.len() > 3 {
        return found.into_iter().chain(simpler_nodes(generator, input, how)).take(MOST_CANDIDATES).collect();
    }
    found.extend(simpler_nodes(generator, input, how));
    found.extend(simpler_together(input, how));
    found
}

fn fewer_follow_ups(catalog: &Catalog, input: &Scenario) -> Vec<Scenario> {
    let with = |follow_ups| Scenario { follow_ups, ..input.bare() };
    let mut found: Vec<_> = shorter(&input.follow_ups).into_iter().map(with).collect();
    found.extend(input.follow_ups.iter().map(|only| with(vec![only.clone()])));
    for (at, follow_up) in input.follow_ups.iter().enumerate() {
        let mut edit = |change: &dyn Fn(&mut Vec<Link>)| {
            let mut follow_ups = input.follow_ups.clone();
            change(&mut follow_ups[at].links);
            found.push(with(follow_ups));
        };
        for (index, link) in follow_up.links.iter().enumerate() {
            if link.is_step {
                edit(&|links| _ = links.remove(index));
            }
            // The last follow-up is what the witness returns, so it must give something.
            if at + 1 < input.follow_ups.len() || catalog.op(link.call.op).result.is_some() {
                edit(&|links| {
                    links.truncate(index + 1);
                    links[index].is_step = false;
                });
            }
        }
    }
    found
}

fn simpler_nodes(generator: &mut Generator, input: &Scenario, how: Shrinking) -> Vec<Scenario> {
    let (nodes, mut edits) = (input.nodes(), Vec::new());
    let may_rebuild = nodes.len() <= MOST_NODES_TO_REBUILD;
    for (index, &node) in nodes.iter().enumerate() {
        edits.extend(simpler_values(generator, input, node, how, may_rebuild).into_iter().map(|value| (index, value)));
    }
    // Each candidate is a copy of the whole input.
    if !may_rebuild {
        let saving = |(index, value): &(usize, Node)| {
            nodes[*index].cost(generator.catalog).saturating_sub(value.cost(generator.catalog))
        };
        edits.retain(|edit| saving(edit) > 0);
        edits.sort_by_cached_key(|edit| Reverse(saving(edit)));
        edits = thinned(edits, MOST_CANDIDATES / 2).collect();
    }
    edits.into_iter().map(|(index, value)| input.edited(index, |node| node.replace(value))).collect()
}

fn simpler_values(
    generator: &mut Generator,
    input: &Scenario,
    node: &Node,
    how: Shrinking,
    may_rebuild: bool,
) -> Vec<Node> {
    let with_form = |form| Node { form, ..node.clone() };
    let mut values: Vec<_> = shorter(&node.steps).into_iter().map(|steps| Node { steps, ..node.clone() }).collect();
    values.push(Node { label: None, ..node.clone() });
    let plain =
        [Literal::Null, Literal::Int(0), Literal::Int(1), Literal::String([].into()), Literal::String([97].into())];
    let plain = plain.map(|literal| Node::new(node.slot, Form::Literal(literal)));
    if how != Shrinking::Removal || matches!(node.form, Form::Double(_)) {
        values.extend(node.form.inner().simpler(how).into_iter().map(with_form));
    }
    if how == Shrinking::Removal || input.set_up.iter().any(|statement| std::ptr::eq(statement, node)) {
        return values;
    }
    let mut parts = Vec::new();
    node.children().for_each(|child| child.visit(&mut |part| parts.push(part.detached())));
    values.extend(plain.iter().chain(&parts).filter(|other| generator.catalog.fits(other, node)).cloned());
    if !matches!(node.form, Form::Literal(_)) && how == Shrinking::Everything && may_rebuild {
        values.extend(rebuilt(generator, input, node, &parts));
    }
    values
}

/// Other ways to make a value, from the parts and the steps that it had.
fn rebuilt(generator: &mut Generator, input: &Scenario, node: &Node, parts: &[Node]) -> Vec<Node> {
    let cost = node.cost(generator.catalog);
    let mut values = Vec::new();
    for attempt in 0..REBUILDS {
        generator.recall(input);
        let mut value = generator.value(node.slot, 2, node.may_be_null);
        value.steps.clear();
        if generator.catalog.type_of(&value) == generator.catalog.type_of(node) && attempt % 4 < 2 {
            value.steps = node.steps.clone();
        }
        if let (Form::Call(call), 0) = (&mut value.form, attempt % 2) {
            let mut unused = parts.iter();
            for arg in &mut call.args {
                if let Some(part) = unused.find(|part| generator.catalog.fits(part, arg)) {
                    arg.replace(part.clone());
                }
            }
        }
        if value.cost(generator.catalog) < cost {
            values.push(value);
        }
    }
    values
}

/// Changes that keep values related: equal literals stay equal, and parallel arrays stay parallel.
fn simpler_together(input: &Scenario, how: Shrinking) -> Vec<Scenario> {
    let everywhere = |edit: &dyn Fn(&mut Form)| {
        let mut copy = input.clone();
        copy.visit_mut(&mut |node| edit(&mut node.form));
        copy
    };
    let mut found = Vec::new();
    let mut literals: Vec<&Literal> = Vec::new();
    let mut units = Vec::new();
    let mut longest = 0;
    for node in input.nodes() {
        match &node.form {
            Form::Literal(literal) => {
                if literals.iter().filter(|known| **known == literal).count() == 1 {
                    let simpler = simpler_literals(literal, how).into_iter();
                    found.extend(simpler.map(|simpler| {
                        everywhere(&|form| {
                            if matches!(form, Form::Literal(it) if it == literal) {
                                *form = Form::Literal(simpler.clone());
                            }
                        })
                    }));
                }
                literals.push(literal);
                units.extend(units_of(literal));
            }
            Form::Array(Array { items, .. }) => longest = longest.max(items.len()),
            _ => {}
        }
    }
    units.sort_unstable();
    units.dedup();
    for (unit, simpler) in units.into_iter().flat_map(|unit| [None, Some(97), Some(98), Some(99)].map(|it| (unit, it)))
    {
        found.push(everywhere(&|form| match form {
            Form::Literal(Literal::String(text)) => {
                *text = text.iter().filter_map(|&it| if it == unit { simpler } else { Some(it) }).collect();
            }
            Form::Literal(Literal::Char(it)) if *it == unit => *it = simpler.unwrap_or(unit),
            _ => {}
        }));
    }
    for at in 0..longest {
        found.push(everywhere(&|form| match form {
            Form::Array(Array { items, .. }) if items.len() == longest => _ = items.remove(at),
            _ => {}
        }));
    }
    // An index or a width often has to fall with the length that it refers to.
    found.extend([0, 1].map(|from_end| {
        everywhere(&|form| match form {
            Form::Literal(Literal::Int(value)) if (1..1000).contains(value) => *value -= 1,
            Form::Literal(Literal::String(text)) if text.len() > 1 => {
                *text = text[1 - from_end..text.len() - from_end].into()
            }
            Form::Array(Array { items, .. }) if items.len() > 1 => _ = items.remove(from_end * (items.len() - 1)),
            _ => {}
        })
    }));
    found
}

fn units_of(literal: &Literal) -> &[u16] {
    match literal {
        Literal::String(text) => text,
        Literal::Char(unit) => std::slice::from_ref(unit),
        _ => &[],
    }
}

/// The list without all, a half, a quarter and so on down to one of its items.
pub(super) fn shorter<T: Clone>(items: &[T]) -> Vec<Vec<T>> {
    let mut found = Vec::new();
    let mut size = items.len();
    while size > 0 && found.len() < 64 {
        let without = |start: usize| [&items[..start], &items[(start + size).min(items.len())..]].concat();
        found.extend((0..items.len()).step_by(size).map(without));
        size = if size == 1 { 0 } else { size.div_ceil(2) };
    }
    if size > 0 {
        found.extend([items[1..].to_vec(), items[..items.len() - 1].to_vec()]);
    }
    found
}
