//! A lab in which Rust closures stand for the two versions of a Java method.

use fastrand::Rng;
use mantic_infer::*;
use spec::{Content, Object, Type, Value};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// The values of the terms after the call, or the simple name of a `java.lang` exception.
pub type Outcome = Result<Vec<Value>, &'static str>;
type Getters = fn(&[Value]) -> Vec<Value>;
pub type Body = fn(&[Value]) -> Outcome;

/// A change to one member. Terms are declared as in Java: `private double[] this.data`.
#[derive(Clone)]
pub struct Change {
    pub point: Point,
    /// The terms that the lab draws values for. They are not recorded for an invariant.
    pub inputs: &'static str,
    /// Terms read before the call that follow from the inputs, and their values.
    pub getters: (&'static str, Getters),
    pub outcomes: &'static str,
    pub constants: Vec<Value>,
    pub old: Body,
    pub new: Body,
    /// Of the new version.
    pub mutants: Vec<Body>,
}

impl Change {
    pub fn new(inputs: &'static str, outcomes: &'static str, old: Body, new: Body) -> Change {
        let (constants, mutants) = (Vec::new(), Vec::new());
        Change { point: Point::Call, inputs, getters: ("", |_| Vec::new()), outcomes, constants, old, new, mutants }
    }

    pub fn subject(&self) -> Subject {
        let inputs = if self.point == Point::Call { self.inputs } else { "" };
        let terms =
            [terms(inputs, Phase::Before), terms(self.getters.0, Phase::Before), terms(self.outcomes, Phase::After)];
        Subject {
            point: self.point,
            terms: terms.concat(),
            constants: self.constants.clone(),
            code: CodeFacts::default(),
        }
    }
}

fn terms(declarations: &str, phase: Phase) -> Vec<Term> {
    let term = |declaration: &str| {
        let (ty, expr) = declaration.trim_start_matches("private ").split_once(' ').unwrap();
        Term {
            expr: expr.parse().unwrap(),
            ty: type_named(ty),
            phase,
            is_private: declaration.starts_with("private"),
            is_derived: false,
        }
    };
    declarations.split("; ").filter(|declaration| !declaration.is_empty()).map(term).collect()
}

fn type_named(name: &str) -> Type {
    match name {
        "boolean" => Type::Boolean,
        "char" => Type::Char,
        "int" => Type::Int,
        "long" => Type::Long,
        "double" => Type::Double,
        "String" => Type::String,
        "List" => Type::List(Type::Boxed(Type::Int.into()).into()),
        _ => Type::Array(type_named(name.strip_suffix("[]").unwrap()).into()),
    }
}

fn object(class: &str, content: Content) -> Value {
    static IDENTITIES: AtomicU32 = AtomicU32::new(0);
    let identity = IDENTITIES.fetch_add(1, Ordering::Relaxed);
    Value::Object(Arc::new(Object { identity, classes: [class.into()].into(), content }))
}

pub fn string(text: &str) -> Value {
    object("java.lang.String", Content::Text(text.encode_utf16().collect()))
}

pub fn array(items: Vec<Value>) -> Value {
    object("java.lang.Object[]", Content::Items(items))
}

pub fn list(items: Vec<Value>) -> Value {
    object("java.util.List", Content::Items(items))
}

pub struct Simulation {
    change: Change,
    types: Vec<Type>,
    rng: Rng,
    pub has_old: bool,
    /// By [`InputId`].
    pub history: Vec<(Vec<Value>, Observation)>,
}

impl Simulation {
    pub fn new(change: &Change, seed: u64) -> Simulation {
        let types = terms(change.inputs, Phase::Before).into_iter().map(|term| term.ty).collect();
        Simulation { change: change.clone(), types, rng: Rng::with_seed(seed), has_old: true, history: Vec::new() }
    }

    fn run(&mut self, inputs: Vec<Value>) -> Observation {
        let change = &self.change;
        let before = if change.point == Point::Call {
            [inputs.clone(), (change.getters.1)(&inputs)].concat()
        } else {
            Vec::new()
        };
        let outcomes = [change.old, change.new].map(|body| body(&inputs));
        let [old, new] = outcomes.clone().map(|outcome| Run {
            thrown: outcome
                .as_ref()
                .err()
                .map(|class| [format!("java.lang.{class}").into(), "java.lang.Throwable".into()].into()),
            values: [
                before.clone(),
                outcome.unwrap_or_else(|_| vec![Value::Undefined; change.outcomes.split(';').count()]),
            ]
            .concat(),
        });
        let [was, is] = outcomes.map(|outcome| outcome.map(|values| values.iter().map(shown).collect::<Vec<_>>()));
        let old = self.has_old.then_some(old);
        let observation = Observation { input: InputId(self.history.len() as u32), old, new, differs: was != is };
        self.history.push((inputs, observation.clone()));
        observation
    }

    fn draw(&mut self, ty: &Type, hints: &[Value]) -> Value {
        let rng = &mut self.rng;
        let hint = rng.choice(hints).filter(|_| rng.u8(..3) == 0);
        match (ty.unboxed(), hint) {
            (Type::Int, Some(hint @ Value::Int(_))) | (Type::Double, Some(hint @ Value::Double(_))) => hint.clone(),
            (Type::Double, Some(Value::Int(number))) => Value::Double((*number).into()),
            (Type::Boolean, _) => Value::Bool(rng.bool()),
            (Type::Char, _) => Value::Char(rng.u16(97..123)),
            (Type::Int, _) => Value::Int(match rng.u8(..12) {
                0 => [i32::MIN, i32::MAX][rng.usize(..2)],
                1 => rng.i32(..),
                2..5 => rng.i32(-100..100),
                _ => rng.i32(-2..8),
            }),
            (Type::Double, _) => Value::Double(match rng.u8(..8) {
                0 => [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.0, -0.0, f64::MAX, 1e-300][rng.usize(..7)],
                1..4 => rng.i32(-5..6).into(),
                4 => rng.f64() * 2.0 - 1.0,
                _ => rng.f64() * 200.0 - 100.0,
            }),
            _ if rng.u8(..12) == 0 => Value::Null,
            (Type::String, Some(Value::Char(unit))) => string(&String::from_utf16_lossy(&[97, *unit, 98])),
            (Type::String, _) if rng.bool() => {
                string(&(0..rng.usize(..6)).map(|_| rng.char('a'..='b')).collect::<String>())
            }
            (Type::String, _) => {
                let length = [0, 1, 2, 2, 3, 5, 8, 13][rng.usize(..8)];
                string(
                    &(0..length)
                        .map(|_| rng.choice("aaabbc -X\u{142}".chars().collect::<Vec<_>>()).unwrap())
                        .collect::<String>(),
                )
            }
            (container, _) => {
                let items = (0..rng.usize(..6)).map(|_| self.draw(container.element().unwrap(), hints)).collect();
                if matches!(container, Type::List(_)) { list(items) } else { array(items) }
            }
        }
    }
}

pub fn shown(value: &Value) -> String {
    match value.items() {
        Some(items) => format!("[{}]", items.iter().map(shown).collect::<Vec<_>>().join(", ")),
        None => spec::Literal::of(value).map_or("undefined".into(), |literal| literal.to_string()),
    }
}

impl Lab for Simulation {
    type Error = &'static str;

    fn sift(
        &mut self,
        near: &[InputId],
        hints: &[Value],
        count: usize,
        _: &[usize],
        keep: &dyn Fn(&Observation) -> bool,
    ) -> Result<Vec<Observation>, Self::Error> {
        Ok(self.observe(near, hints, count)?.into_iter().filter(keep).collect())
    }

    fn observe(&mut self, near: &[InputId], hints: &[Value], count: usize) -> Result<Vec<Observation>, Self::Error> {
        let types = self.types.clone();
        let observe = |_| {
            let mut inputs: Vec<_> = types.iter().map(|ty| self.draw(ty, hints)).collect();
            if let Some(start) = self.rng.choice(near) {
                let varied = self.rng.usize(..types.len());
                let fresh = inputs.swap_remove(varied);
                inputs = self.history[start.0 as usize].0.clone();
                inputs[varied] = fresh;
            }
            // Some behaviour shows only when arguments are related.
            let (from, to) = (self.rng.usize(..types.len()), self.rng.usize(..types.len()));
            if types[from] == types[to] && self.rng.u8(..4) == 0 {
                inputs[to] = inputs[from].clone();
            }
            self.run(inputs)
        };
        Ok((0..count).map(observe).collect())
    }

    fn mutate(&mut self, inputs: &[InputId]) -> Result<Vec<MutantRuns>, Self::Error> {
        let runs = |&mutant: &Body| {
            let mut lab = Simulation::new(&Change { old: self.change.new, new: mutant, ..self.change.clone() }, 0);
            let seen = inputs.iter().map(|id| lab.run(self.history[id.0 as usize].0.clone())).enumerate();
            seen.filter(|(_, seen)| seen.differs).map(|(at, seen)| (at, seen.new)).collect()
        };
        Ok(self.change.mutants.iter().map(runs).collect())
    }

    /// Keeps random variations that are shorter to write.
    fn shrink(
        &mut self,
        start: &Observation,
        keep: &mut dyn FnMut(&Observation) -> bool,
    ) -> Result<Observation, Self::Error> {
        let mut best = start.clone();
        for _ in 0..100 {
            let next = self.observe(&[best.input], &[], 1)?.remove(0);
            let size = |seen: &Observation| {
                self.history[seen.input.0 as usize].0.iter().map(|v| shown(v).len()).sum::<usize>()
            };
            if size(&next) < size(&best) && keep(&next) {
                best = next;
            }
        }
        Ok(best)
    }
}
