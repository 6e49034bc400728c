//! Reads the conditions and expressions of a method from its bytecode, in terms of what holds when it is called.
//!
//! The reading is optimistic: it ignores aliasing, exception handlers and what opaque calls may write. What it finds
//! are candidates, which only runs can confirm.

mod calls;
mod known;
mod loops;
mod operations;
mod state;
mod walk;
mod way;

pub use known::Known;

use crate::{ClassPath, Method, Name, Type};
use rustc_hash::{FxHashMap, FxHashSet};
use spec::Expr;
use state::Item;

/// No result with more nodes is worth reading. An `equals` of four fields takes most of them.
const LARGEST: usize = 72;
/// For anything but a boolean result.
const LARGEST_PART: usize = 36;

/// Each list is in the order of the code.
#[derive(Debug, Default)]
pub struct Reading {
    /// What it branches on, each with its opposite.
    pub tests: Vec<(Expr, Expr)>,
    /// What it returns, stores in fields, or makes objects and arrays from.
    pub values: Vec<Known>,
    /// What its own `return` statements give, each once. `None` stands for no value, and for one that is not known.
    pub results: Vec<Option<Expr>>,
    /// What its loops store in arrays, in terms of the index `$0`.
    pub elements: Vec<Known>,
    /// The exceptions that it or its helpers make on purpose.
    pub raised: Vec<Name>,
}

struct Reader<'a> {
    version: &'a ClassPath,
    /// The class of `this`.
    class: &'a Name,
    member: &'a Method,
    param_names: &'a [Name],
    is_offered: &'a dyn Fn(&Method) -> bool,
    found: Reading,
    /// The orderings that no NaN can upset, both ways round.
    of_integers: FxHashSet<Expr>,
    /// How often each branch, by its address, was followed.
    visits: FxHashMap<usize, usize>,
    steps: usize,
    /// How many loops enclose the instruction at hand, in its method and in the callers.
    loops: usize,
}

impl ClassPath {
    /// Reads a method that is called through `class`. A callee is named if it `is_offered`, and else read in its turn.
    pub fn read(
        &self,
        class: &Name,
        method: &Method,
        param_names: &[Name],
        is_offered: &dyn Fn(&Method) -> bool,
    ) -> Reading {
        let mut reader = Reader {
            version: self,
            class,
            member: method,
            param_names,
            is_offered,
            found: Reading::default(),
            of_integers: FxHashSet::default(),
            visits: FxHashMap::default(),
            steps: 0,
            loops: 0,
        };
        let this = (!method.access.is_static()).then(|| Known::new(Expr::This, Type::class(class.clone())));
        let params = param_names.iter().zip(&method.erased_params);
        let params = params.map(|(name, ty)| Known::new(Expr::Var(name.clone()), ty.clone()));
        let (_, stored) = reader.read(method, this.into_iter().chain(params).map(Item::Known).collect(), 0, true);
        stored.iter().for_each(|(_, item)| reader.note_value(item));

        let mut found = reader.found;
        let is_fit = |expr: &Expr, most| expr.size() <= most && !expr.contains(&loops::is_placeholder);
        found.tests.retain(|(test, _)| is_fit(test, LARGEST_PART));
        found.values.retain(|value| is_fit(&value.expr, if value.is_boolean() { LARGEST } else { LARGEST_PART }));
        found.elements.retain(|value| is_fit(&value.expr, LARGEST_PART));
        found
    }
}

impl Reader<'_> {
    fn opposite(&self, test: &Expr) -> Expr {
        test.negated_with(&|ordering| self.of_integers.contains(ordering))
    }

    fn note_integers(&mut self, comparison: &Expr) {
        self.of_integers.extend([comparison.clone(), comparison.negated_over_integers()]);
    }

    fn note_test(&mut self, test: &Expr) {
        if !self.found.tests.iter().any(|(known, opposite)| known == test || opposite == test) {
            self.found.tests.push((test.clone(), self.opposite(test)));
        }
    }

    fn note_value(&mut self, item: &Item) {
        let Some(value) = item.known().map(Known::unwidened) else { return };
        if value.is_boolean() && !matches!(value.expr, Expr::Literal(_)) {
            self.note_test(&value.expr);
        }
        if !self.found.values.contains(&value) {
            self.found.values.push(value);
        }
    }

    fn note_raised(&mut self, class: &str) {
        if !self.found.raised.iter().any(|known| **known == *class) {
            self.found.raised.push(class.into());
        }
    }
}
