//! Tests of values that production never showed together, with the actions that their decision always led to.
//!
//! Flows with the same events and the same names of inputs form a family. Within one, each input is a parameter, and
//! a greedy search covers the new pairs of values with few tests, each a logged flow with some values exchanged.

use crate::production::total;
use crate::{Flow, Input, Production, Step};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// Only so many of an input's commonest values are used, since the pairs grow with the square of this.
const MOST_VALUES: usize = 200;

/// An input's value in each step that has the input.
type Value<'a> = Vec<&'a Input>;
/// The name of an input and its value, with a value that repeats from step to step given once.
type NamedValue<'a> = (&'a str, Value<'a>);
/// The event and the decision of each step so far.
type DecisionPath<'a> = Vec<(&'a Option<String>, Option<&'a Input>)>;
/// For each parameter of a family, the index of a value.
type Choice = Vec<usize>;

/// The pairs of the commonest values come first. `agreement` is the share of a decision's cases that must have had the
/// same actions, and `can_run` keeps out what the template cannot express.
pub fn counterfactuals<'a>(
    production: &'a Production,
    decision: &'a str,
    agreement: f64,
    can_run: impl Fn(&Flow) -> bool + 'a,
) -> impl Iterator<Item = Flow> + 'a {
    let oracle = Oracle::new(production, decision, agreement);
    let mut families: BTreeMap<_, Vec<(&Flow, u64)>> = BTreeMap::new();
    let mut shown = CoveredPairs::default();
    for (flow, cases) in production.flows() {
        shown.add(flow);
        if flow.values(decision).next().is_some() && can_run(flow) {
            let shape: Vec<_> =
                flow.steps.iter().map(|step| (&step.event, Vec::from_iter(step.inputs.keys()))).collect();
            families.entry((shape.len(), shape)).or_default().push((flow, total(cases)));
        }
    }
    let mut families = families.into_values().map(Family::new);
    let mut current: Option<(Family, std::vec::IntoIter<[Cell; 2]>)> = None;
    std::iter::from_fn(move || {
        loop {
            let Some((family, pair)) = current.as_mut().and_then(|(family, pairs)| Some((&*family, pairs.next()?)))
            else {
                let family = families.next()?;
                let pairs = family.pairs().into_iter();
                current = Some((family, pairs));
                continue;
            };
            let build = |choice: &Choice| oracle.complete(family.flow(choice)).filter(&can_run);
            if let Some(choice) = family.cover(pair, &shown, |choice| build(choice).is_some()) {
                shown.add_atoms(family.atoms(&choice));
                return build(&choice);
            }
        }
    })
}

/// A parameter and one of its values.
type Cell = (usize, usize);

struct Family<'a> {
    shape: &'a Flow,
    /// The commonest value first, each with its cases.
    parameters: Vec<(&'a str, Vec<(Value<'a>, u64)>)>,
    /// For each value, the commonest logged flow that has it.
    examples: BTreeMap<Cell, Choice>,
}

impl<'a> Family<'a> {
    fn new(mut flows: Vec<(&'a Flow, u64)>) -> Family<'a> {
        flows.sort_by_key(|&(_, cases)| Reverse(cases));
        let shape = flows[0].0;
        let commonest = |name: &'a str| {
            let mut values: BTreeMap<Value, u64> = BTreeMap::new();
            for &(flow, cases) in &flows {
                let sum = values.entry(value(flow, name)).or_default();
                *sum = sum.saturating_add(cases);
            }
            let mut values = Vec::from_iter(values);
            values.sort_by_key(|&(_, cases)| Reverse(cases));
            values.truncate(MOST_VALUES);
            (name, values)
        };
        let parameters: Vec<_> = names(shape).into_iter().map(commonest).collect();
        let mut examples = BTreeMap::new();
        for &(flow, _) in &flows {
            let index = |(name, values): &(&str, Vec<(Value, u64)>)| {
                let own = value(flow, name);
                values.iter().position(|(value, _)| *value == own).unwrap_or(0)
            };
            let choice: Choice = parameters.iter().map(index).collect();
            for cell in choice.iter().copied().enumerate() {
                examples.entry(cell).or_insert_with(|| choice.clone());
            }
        }
        Family { shape, parameters, examples }
    }

    fn pairs(&self) -> Vec<[Cell; 2]> {
        let cells = || self.examples.keys().copied();
        let mut pairs: Vec<_> = cells().flat_map(|a| cells().filter(move |b| a.0 < b.0).map(move |b| [a, b])).collect();
        let cases = |(parameter, index): Cell| u128::from(self.parameters[parameter].1[index].1);
        pairs.sort_by_key(|&[a, b]| Reverse(cases(a) * cases(b)));
        pairs
    }

    /// A test that has the pair, if that is new, and as many other new pairs as come easily.
    fn cover(&self, [a, b]: [Cell; 2], shown: &CoveredPairs<'a>, is_valid: impl Fn(&Choice) -> bool) -> Option<Choice> {
        let is_new = |a: Cell, b: Cell| !shown.has(self.atom(a), self.atom(b));
        if !is_new(a, b) {
            return None;
        }
        let with = |choice: &Choice, (parameter, index): Cell| {
            let mut changed = choice.clone();
            changed[parameter] = index;
            changed
        };
        let open = || (0..self.parameters.len()).filter(|&parameter| parameter != a.0 && parameter != b.0);
        let cells = |parameter: usize| (0..self.parameters[parameter].1.len()).map(move |index| (parameter, index));
        let starts = [with(&self.examples[&a], b), with(&self.examples[&b], a)];
        // If neither example can be run or predicted, one more change may help, such as a steadier decision.
        let mended = open().flat_map(cells).map(|cell| with(&starts[0], cell));
        let mut choice = starts.iter().cloned().chain(mended).find(&is_valid)?;
        for parameter in open() {
            let others = || choice.iter().copied().enumerate().filter(|other| other.0 != parameter);
            let gain = |cell: Cell| others().filter(|&other| is_new(cell, other)).count();
            let present = gain((parameter, choice[parameter]));
            let mut better: Vec<_> = cells(parameter).map(|cell| (Reverse(gain(cell)), cell)).collect();
            better.retain(|&(Reverse(gain), _)| gain > present);
            better.sort();
            choice = better.into_iter().map(|(_, cell)| with(&choice, cell)).find(&is_valid).unwrap_or(choice);
        }
        Some(choice)
    }

    fn atom(&self, (parameter, index): Cell) -> NamedValue<'a> {
        let (name, values) = &self.parameters[parameter];
        atom(name, values[index].0.clone())
    }

    fn atoms(&self, choice: &Choice) -> Vec<NamedValue<'a>> {
        choice.iter().copied().enumerate().map(|cell| self.atom(cell)).collect()
    }

    /// Its actions are not yet the right ones.
    fn flow(&self, choice: &Choice) -> Flow {
        let mut flow = self.shape.clone();
        for ((name, values), &index) in self.parameters.iter().zip(choice) {
            let inputs = flow.steps.iter_mut().filter_map(|step| step.inputs.get_mut(*name));
            inputs.zip(&values[index].0).for_each(|(input, &value)| input.clone_from(value));
        }
        flow
    }
}

fn names(flow: &Flow) -> BTreeSet<&str> {
    flow.steps.iter().flat_map(|step| step.inputs.keys()).map(String::as_str).collect()
}

fn value<'a>(flow: &'a Flow, name: &str) -> Value<'a> {
    flow.steps.iter().filter_map(|step| step.inputs.get(name)).collect()
}

fn atom<'a>(name: &'a str, mut value: Value<'a>) -> NamedValue<'a> {
    value.dedup();
    (name, value)
}

/// The pairs that production has shown, or that a test covers by now.
#[derive(Default)]
struct CoveredPairs<'a>(BTreeSet<[NamedValue<'a>; 2]>);

impl<'a> CoveredPairs<'a> {
    fn add(&mut self, flow: &'a Flow) {
        self.add_atoms(names(flow).into_iter().map(|name| atom(name, value(flow, name))).collect());
    }

    /// In the order of their names.
    fn add_atoms(&mut self, atoms: Vec<NamedValue<'a>>) {
        for (index, a) in atoms.iter().enumerate() {
            self.0.extend(atoms[index + 1..].iter().map(|b| [a.clone(), b.clone()]));
        }
    }

    fn has(&self, a: NamedValue<'a>, b: NamedValue<'a>) -> bool {
        self.0.contains(&if a < b { [a, b] } else { [b, a] })
    }
}

/// The actions that follow a decision, given the events and decisions before it.
struct Oracle<'a> {
    decision: &'a str,
    steady: BTreeMap<DecisionPath<'a>, &'a BTreeSet<String>>,
}

impl<'a> Oracle<'a> {
    fn new(production: &'a Production, decision: &'a str, agreement: f64) -> Oracle<'a> {
        let mut answers: BTreeMap<DecisionPath, BTreeMap<&BTreeSet<String>, u128>> = BTreeMap::new();
        for (flow, cases) in production.flows() {
            for (index, step) in flow.steps.iter().enumerate() {
                let answers = answers.entry(course(&flow.steps[..=index], decision)).or_default();
                *answers.entry(&step.actions).or_default() += u128::from(total(cases));
            }
        }
        let steady = answers.into_iter().filter_map(|(course, answers)| {
            let all: u128 = answers.values().sum();
            let (actions, cases) = answers.into_iter().max_by_key(|&(_, cases)| cases)?;
            (cases as f64 / all as f64 >= agreement).then_some((course, actions))
        });
        Oracle { decision, steady: steady.collect() }
    }

    /// Adds the predicted actions to each step. Gives `None` if one cannot be predicted.
    fn complete(&self, mut flow: Flow) -> Option<Flow> {
        for index in 0..flow.steps.len() {
            let actions = BTreeSet::clone(self.steady.get(&course(&flow.steps[..=index], self.decision))?);
            flow.steps[index].actions = actions;
        }
        Some(flow)
    }
}

fn course<'a>(steps: &'a [Step], decision: &str) -> DecisionPath<'a> {
    steps.iter().map(|step| (&step.event, step.inputs.get(decision))).collect()
}
