//! The constants in a method's code.

use rustc_hash::FxHashSet;

use crate::code::{Literal, Op, SiteArgument};
use crate::{ClassPath, Constant, Method, Type};

impl ClassPath {
    /// Its distinct literals and the classes that it tests for, in code order, without the likes of 0 and 1, which have
    /// opcodes of their own.
    pub fn constants(&self, method: &Method) -> Vec<Constant> {
        let mut constants = Distinct::default();
        self.with_code(method, |code| {
            let ops = code.ops.iter().filter(|op| !pushes_small_number(op));
            ops.for_each(|op| constants.extend(literals(op)));
        });
        constants.list
    }
}

/// Constants in the order of their first appearance.
#[derive(Default)]
pub(crate) struct Distinct {
    seen: FxHashSet<Literal>,
    pub list: Vec<Constant>,
}

impl Extend<Constant> for Distinct {
    fn extend<I: IntoIterator<Item = Constant>>(&mut self, constants: I) {
        self.list.extend(constants.into_iter().filter(|constant| self.seen.insert(Literal(constant.clone()))));
    }
}

pub(crate) fn pushes_small_number(op: &Op) -> bool {
    let Op::Push(Literal(constant)) = op else { return false };
    match *constant {
        Constant::Int(value) => (-1..=5).contains(&value),
        Constant::Long(value) => (0..=1).contains(&value),
        Constant::Float(value) => value.is_sign_positive() && [0.0, 1.0, 2.0].contains(&value),
        Constant::Double(value) => value.is_sign_positive() && [0.0, 1.0].contains(&value),
        Constant::String(_) | Constant::Class(_) => false,
    }
}

pub(crate) fn literals(op: &Op) -> Vec<Constant> {
    match op {
        Op::Push(Literal(constant)) => vec![constant.clone()],
        Op::InstanceOf(class) if !class.starts_with('[') => vec![Constant::Class(Type::class(class.clone()))],
        Op::Switch(switch) => switch.cases.iter().map(|&(key, _)| Constant::Int(key)).collect(),
        Op::Dynamic(site) if site.is_concatenation() || site.name.ends_with("Switch") => {
            let mut constants = Vec::new();
            for (position, argument) in site.arguments.iter().enumerate() {
                match argument {
                    // In a recipe, \1 and \2 stand for the arguments.
                    SiteArgument::Literal(Literal(Constant::String(recipe))) if position == 0 => {
                        let pieces = recipe.split(|unit| matches!(unit, 1 | 2)).filter(|piece| !piece.is_empty());
                        constants.extend(pieces.map(|piece| Constant::String(piece.into())));
                    }
                    SiteArgument::Literal(Literal(constant)) => constants.push(constant.clone()),
                    _ => {}
                }
            }
            constants
        }
        _ => Vec::new(),
    }
}
