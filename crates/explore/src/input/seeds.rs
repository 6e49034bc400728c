//! Inputs made of values that are known to matter: those of a call in a test or a comment, or of another member's witness.

mod stored;

use super::forms::class::{ClassLiteral, bound_of};
use super::literals::{as_double, as_integer, floating, integral};
use super::{Catalog, Form, Generator, Node, Scenario, prim_of};
use java::{Primitive, Type};
use serde::{Deserialize, Serialize};
use spec::Literal;

const MOST_EXAMPLES: usize = 400;

/// The values of one call, in their order. It holds nothing of a catalog, so it can pass from class to class.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(from = "stored::Seed", into = "stored::Seed")]
pub struct Seed {
    pub literals: Vec<Literal>,
    pub classes: Vec<Type>,
}

impl Seed {
    pub fn of(catalog: &Catalog, input: &Scenario) -> Seed {
        let mut seed = Seed::default();
        for node in input.bare().nodes() {
            match &node.form {
                Form::Literal(literal) if *literal != Literal::Null => seed.literals.push(literal.clone()),
                Form::Class(ClassLiteral(class)) => seed.classes.push(catalog.ty(*class).clone()),
                _ => {}
            }
        }
        seed
    }
}

impl Generator<'_, '_> {
    /// Has the search start with so many inputs that hold the seed's values. Its texts stay in use afterwards.
    pub fn sow(&mut self, seed: &Seed, count: usize) {
        self.add_examples(&seed.literals);
        for _ in (0..count).filter(|_| *seed != Seed::default()) {
            let input = self.filled_from(seed);
            self.seeded.extend((!self.seeded.contains(&input)).then_some(input));
        }
    }

    /// The same for a witness of this catalog, whose objects can be passed as they are.
    pub fn sow_objects(&mut self, witness: &Scenario, count: usize) {
        self.harvest(witness);
        for _ in 0..count {
            let mut input = Scenario { world: witness.world.clone(), ..self.fresh() };
            let mut unused = Vec::from_iter(&witness.args);
            for arg in &mut input.args {
                let at = unused.iter().position(|value| self.catalog.fits(value, arg));
                at.into_iter().for_each(|at| arg.replace(unused.remove(at).detached()));
            }
            self.seeded.extend((!self.seeded.contains(&input)).then_some(input));
        }
    }

    pub fn add_examples(&mut self, literals: &[Literal]) {
        let examples = &mut self.literals.examples;
        for literal in literals {
            match literal {
                Literal::String(text) if examples.len() < MOST_EXAMPLES && !examples.contains(text) => {
                    examples.push(text.clone());
                }
                _ => {}
            }
        }
    }

    /// A fresh input whose literals give way to the seed's: mostly in order from the last, where the arguments are.
    fn filled_from(&mut self, seed: &Seed) -> Scenario {
        let (mut input, mut unused) = (self.fresh(), Vec::from_iter(&seed.literals));
        let mut places = Vec::from_iter((0..input.args.iter().map(Node::size).sum()).rev());
        match self.random.u8(..4) {
            0 => self.random.shuffle(&mut places),
            1 => {
                places.reverse();
                unused.reverse();
            }
            _ => {}
        }
        for at in places {
            let node = input.node_mut(at);
            let bound = bound_of(self.catalog, node.slot);
            match &mut node.form {
                Form::Literal(literal) => {
                    let fitting =
                        unused.iter().enumerate().rev().find_map(|(at, it)| Some((at, as_like(it, literal)?)));
                    if let Some((at, value)) = fitting {
                        unused.remove(at);
                        *literal = value;
                    }
                }
                Form::Class(ClassLiteral(class)) => {
                    let api = self.catalog.api;
                    let fits = |it: &&Type| bound.as_ref().is_some_and(|bound| api.is_assignable(it, bound));
                    *class =
                        self.random.choice(&seed.classes).filter(fits).map_or(*class, |it| self.catalog.type_id(it));
                }
                _ => {}
            }
        }
        input
    }
}

/// The value with the type of the other, if source code could pass it there.
fn as_like(value: &Literal, other: &Literal) -> Option<Literal> {
    match (prim_of(value), prim_of(other)) {
        _ if std::mem::discriminant(value) == std::mem::discriminant(other) => Some(value.clone()),
        (Some(Primitive::Char), _) | (_, Some(Primitive::Char | Primitive::Boolean) | None) => None,
        (_, Some(prim @ (Primitive::Float | Primitive::Double))) => {
            as_double(value).or(as_integer(value).map(|it| it as f64)).map(|it| floating(prim, it))
        }
        (_, Some(prim)) => as_integer(value).map(|it| integral(prim, it)),
    }
}
