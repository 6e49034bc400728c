//! Finds the inputs that choose a resource which changed, and gives them the values that changed in it.

use super::catalog::prim_of;
use super::literals::{as_integer, integral};
use super::{Form, Generator, Scenario, patterns};
use crate::configuration;
use java::{Primitive, Type};
use jvm::Operands;
use spec::Literal;

const MOST_FOR_A_RESOURCE: usize = 200;

/// The worker tells of each key of a table once, perhaps for an input that loads nothing whatever its key is.
#[derive(Default)]
pub(super) struct Choosers {
    keys: Vec<Vec<u16>>,
    keys_tried: usize,
    /// An input that loaded a resource, and the number of its node that holds a key.
    known: Option<(Scenario, usize)>,
}

fn as_text(literal: &Literal) -> Option<Vec<u16>> {
    match literal {
        Literal::String(text) => Some(text.to_vec()),
        _ => Some(as_integer(literal)?.to_string().encode_utf16().collect()),
    }
}

/// The text as a value of the literal's type.
fn as_like(text: &[u16], literal: &Literal) -> Option<Literal> {
    match literal {
        Literal::String(_) => Some(Literal::String(text.into())),
        Literal::Int(_) | Literal::Long(_) => {
            Some(integral(prim_of(literal)?, String::from_utf16_lossy(text).parse().ok()?))
        }
        _ => None,
    }
}

impl Generator<'_, '_> {
    /// Inputs for the resources that this one loaded, and for those that other keys may load.
    pub(super) fn for_resources(&mut self, input: &Scenario, compared: &[Operands]) -> Vec<Scenario> {
        let mut found = Vec::new();
        for operands in compared {
            let Choosers { keys, known, .. } = &mut self.choosers;
            match operands {
                Operands::Key(_, key) if self.clues.loads_changed_resource => keys.push(key.clone()),
                Operands::Resource(path) => {
                    let input = input.bare();
                    let is_key = |it: &Literal| as_text(it).is_some_and(|text| keys.contains(&text));
                    let at = input.nodes().iter().position(|node| node.literal().is_some_and(is_key));
                    *known = known.take().or(at.map(|at| (input.clone(), at)));
                    found.extend(self.changed_in(&input, path));
                }
                _ => {}
            }
        }
        if let Choosers { keys, keys_tried, known: Some((input, at)) } = &mut self.choosers {
            let new = &keys[std::mem::replace(keys_tried, keys.len())..];
            let values = new.iter().filter_map(|key| as_like(key, input.nodes()[*at].literal()?));
            found.extend(values.map(|value| input.edited(*at, |node| node.form = Form::Literal(value))));
        }
        found
    }

    /// The input chose that resource, so what changed there is tried in each of its literals, and in each property that
    /// it has not set.
    fn changed_in(&mut self, input: &Scenario, path: &str) -> Vec<Scenario> {
        let (api, mut values) = (self.catalog.api, Vec::new());
        for text in configuration::changed_texts([&api.old, &api.new], path) {
            let text = Vec::from_iter(text.encode_utf16());
            values.extend(if patterns::is_likely(&text) { self.matches_of(&text) } else { vec![text] });
        }
        if values.is_empty() {
            return Vec::new();
        }
        let is_plain =
            |ty: &Type| matches!(ty, Type::Prim(Primitive::Int | Primitive::Long)) || ty.is_class("java.lang.String");
        let mut places = Vec::from_iter((0..input.nodes().len()).map(|at| (input.clone(), at)));
        for (object, op) in self.unused_setters(input, &is_plain) {
            // The new step's argument is the last node of its object.
            places.push((self.with_step(input, object, op), object + input.nodes()[object].size()));
        }
        let mut edits = Vec::new();
        for (input, at) in &places {
            let Some(literal) = input.nodes()[*at].literal() else { continue };
            edits.extend(values.iter().filter_map(|text| as_like(text, literal)).map(|value| (input, *at, value)));
        }
        self.random.shuffle(&mut edits);
        edits.truncate(MOST_FOR_A_RESOURCE);
        edits.into_iter().map(|(input, at, value)| input.edited(at, |node| node.form = Form::Literal(value))).collect()
    }
}
