//! Chooses among overloads as javac does (JLS 15.12).

use crate::{Classes, JavaType};

/// One of the methods that a call may mean.
pub struct Overload {
    /// Without type variables.
    pub params: Vec<JavaType>,
    pub is_varargs: bool,
}

/// Each is tried only if those before it find no method.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Subtypes,
    Boxing,
    Varargs,
}

/// The index of the overload that takes the arguments, and whether the last ones are spread over its array. The error
/// has the indices of those that fit equally well, and none if none fits.
pub fn choose_overload(
    classes: &dyn Classes,
    overloads: &[Overload],
    args: &[&JavaType],
) -> Result<(usize, bool), Vec<usize>> {
    let applicable = |phase| {
        let found = Vec::from_iter((0..overloads.len()).filter(|&at| overloads[at].accepts(classes, args, phase)));
        (!found.is_empty()).then_some((phase == Phase::Varargs, found))
    };
    let (spreads, found) =
        [Phase::Subtypes, Phase::Boxing, Phase::Varargs].into_iter().find_map(applicable).ok_or_else(Vec::new)?;
    let is_as_specific = |own: &[JavaType], other: &[JavaType]| {
        (0..args.len().max(other.len()))
            .all(|at| classes.is_subtype(param(own, at, spreads), param(other, at, spreads)))
    };
    let is_best =
        |&at: &usize| found.iter().all(|&other| is_as_specific(&overloads[at].params, &overloads[other].params));
    found.iter().copied().find(is_best).map(|best| (best, spreads)).ok_or(found)
}

impl Overload {
    fn accepts(&self, classes: &dyn Classes, args: &[&JavaType], phase: Phase) -> bool {
        let has_arity = match phase {
            Phase::Varargs => self.is_varargs && args.len() + 1 >= self.params.len(),
            _ => args.len() == self.params.len(),
        };
        let fits = |(at, arg): (usize, &&JavaType)| match phase {
            Phase::Subtypes => classes.is_subtype(arg, &self.params[at]),
            _ => classes.converts(arg, param(&self.params, at, phase == Phase::Varargs)),
        };
        has_arity && args.iter().enumerate().all(fits)
    }
}

/// The type that the argument at that place must have.
pub(crate) fn param(params: &[JavaType], at: usize, spreads: bool) -> &JavaType {
    match params.last() {
        Some(JavaType::Array(element)) if spreads && at + 1 >= params.len() => element,
        _ => &params[at],
    }
}
