//! What inference is given, what it may ask for, and what it gives back.

use spec::{Expr, Type, Value};
use std::sync::Arc;

/// A member, or for invariants a class, whose calls were observed.
#[derive(Clone, Debug)]
pub struct Subject {
    pub point: Point,
    /// The columns of each [`Run`].
    pub terms: Vec<Term>,
    /// Literals of the member's code and of the changed code that it reaches, the nearest first.
    pub constants: Vec<Value>,
    pub code: CodeFacts,
}

/// What was read from the member's code. It speaks of the moment before the call, without `old`.
#[derive(Clone, Debug, Default)]
pub struct CodeFacts {
    /// The member's name and number of parameters, if it is called on `this`.
    pub signature: Option<(Arc<str>, usize)>,
    /// What it branches on, each with its opposite.
    pub tests: Vec<(Expr, Expr)>,
    /// What it returns or stores.
    pub values: Vec<(Expr, Type)>,
    /// What it stores in arrays, in terms of the index `$0`.
    pub elements: Vec<(Expr, Type)>,
    /// How many `return` statements give different things, as far as can be told.
    pub ways_out: usize,
    /// In some version.
    pub has_one_way_out: bool,
    /// The qualified source names of the exceptions that it throws on purpose.
    pub raised: Vec<Arc<str>>,
    /// The terms that are recorded only because one of the above needs them.
    pub parts: Vec<Expr>,
}

impl CodeFacts {
    /// Whether `expr` calls the member, which would then be explained by itself.
    pub(crate) fn is_called_in(&self, expr: &Expr) -> bool {
        let Some((own, arity)) = &self.signature else { return false };
        expr.contains(&|part| match part {
            Expr::Call(object, name, args) => {
                let object = if let Expr::Old(inner) = &**object { inner } else { object };
                **object == Expr::This && name == own && args.len() == *arity
            }
            _ => false,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    /// Postconditions and conditions for exceptions, of a method or constructor.
    Call,
    /// Invariants: every term is an [`Phase::After`] term over `this`, and no run throws.
    Object,
}

/// An expression that the worker evaluates on live objects: a parameter, `this`, `result`, a field, or a call of a
/// side-effect-free method on those.
///
/// `expr` never holds `old`. A term that the call can change stands twice, once for each phase.
#[derive(Clone, Debug)]
pub struct Term {
    pub expr: Expr,
    pub ty: Type,
    pub phase: Phase,
    /// It reads a field that callers cannot, so a getter with the same values is preferred.
    pub is_private: bool,
    /// It is computed from state that other terms show as it is stored, as `doubleValue()` is from a fraction's.
    pub is_derived: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Before,
    After,
}

/// Names an input to the [`Lab`] that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InputId(pub u32);

/// One input, run on each version.
#[derive(Clone, Debug)]
pub struct Observation {
    pub input: InputId,
    /// `None` if only one version is observed.
    pub old: Option<Run>,
    pub new: Run,
    /// A caller can see a difference, so the input can serve as a witness.
    pub differs: bool,
}

#[derive(Clone, Debug)]
pub struct Run {
    /// The qualified source names of the exception's class and then of its superclasses.
    pub thrown: Option<Arc<[Arc<str>]>>,
    /// One for each term. After a throw, every [`Phase::After`] term is undefined.
    pub values: Vec<Value>,
}

/// Where a mutant behaves differently: for some of the inputs, their index and the mutant's run.
pub type MutantRuns = Vec<(usize, Run)>;

/// Runs more inputs on request. Its answers depend only on the seed and on the requests so far.
pub trait Lab {
    type Error;

    /// About `count` new observations: variations of `near` that try the values in `hints`, or fresh inputs if `near`
    /// is empty. None once time is up.
    fn observe(&mut self, near: &[InputId], hints: &[Value], count: usize) -> Result<Vec<Observation>, Self::Error>;

    /// Those that `keep` accepts among the observations that [`Lab::observe`] would give. It reads only the values in
    /// `columns`, and not whether the versions differ, so a lab can do this much faster.
    fn sift(
        &mut self,
        near: &[InputId],
        hints: &[Value],
        count: usize,
        columns: &[usize],
        keep: &dyn Fn(&Observation) -> bool,
    ) -> Result<Vec<Observation>, Self::Error>;

    /// What the mutants of the new version make of these inputs.
    fn mutate(&mut self, inputs: &[InputId]) -> Result<Vec<MutantRuns>, Self::Error>;

    /// The simplest input that can be reached from `start` through observations that `keep` accepts.
    fn shrink(
        &mut self,
        start: &Observation,
        keep: &mut dyn FnMut(&Observation) -> bool,
    ) -> Result<Observation, Self::Error>;
}

#[derive(Clone, Debug)]
pub struct Formula {
    pub kind: Kind,
    pub expr: Expr,
    pub delta: Delta,
    /// For an added or removed formula: a shrunk input that `differs`, on which it fails in one version.
    pub counterexample: Option<InputId>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// When `expr` is false before the call, it throws, and not on purpose.
    Pre,
    /// When `expr` holds before the call, it throws the class of this qualified source name.
    Throws(Arc<str>),
    Post,
    Invariant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delta {
    Removed,
    Added,
    Preserved,
}

#[derive(Clone, Copy, Debug)]
pub struct Wanted {
    /// The most added and removed formulas together; as many again may be preserved ones.
    pub limit: usize,
    pub preserved: bool,
    /// Every formula that was not refuted, rather than the few that say the most.
    pub pools: bool,
}

/// A condition on the inputs that tells when the versions differ. At least one of the flags is set.
#[derive(Clone, Debug)]
pub struct Extent {
    pub expr: Expr,
    /// Every call that met it differed.
    pub is_sufficient: bool,
    /// Every call that differed met it.
    pub is_necessary: bool,
}

#[derive(Debug, Default)]
pub struct Inferred {
    pub formulas: Vec<Formula>,
    pub extent: Option<Extent>,
    /// How many formulas were tried on at least one observation.
    pub candidates: u64,
    /// Every call threw, although the code can return.
    pub has_never_returned: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Version {
    Old,
    New,
}

impl Version {
    pub const BOTH: [Version; 2] = [Version::Old, Version::New];
}

impl Observation {
    pub(crate) fn run(&self, version: Version) -> Option<&Run> {
        if version == Version::Old { self.old.as_ref() } else { Some(&self.new) }
    }

    pub(crate) fn runs(&self) -> impl Iterator<Item = &Run> + Clone {
        self.old.iter().chain([&self.new])
    }
}

impl Delta {
    /// The versions in which a formula of this kind holds.
    pub(crate) fn holders(self) -> &'static [Version] {
        match self {
            Delta::Removed => &[Version::Old],
            Delta::Added => &[Version::New],
            Delta::Preserved => &Version::BOTH,
        }
    }

    /// One of those, which is observed even if only one version is.
    pub(crate) fn holder(self) -> Version {
        if self == Delta::Removed { Version::Old } else { Version::New }
    }

    /// The version that refutes it.
    pub(crate) fn refuter(self) -> Option<Version> {
        Version::BOTH.into_iter().find(|version| !self.holders().contains(version))
    }
}
