//! Chooses the literal of a witness that its difference hangs on, and has `infer` find what else may stand there.

mod places;

use crate::input::{Form, Generator, Scenario};
use crate::search::{Attribution, Finding, Runner};
use crate::thinning::thinned;
use jvm::Status;
use model::When;
pub use places::Place;
use spec::{BinaryOp, Expr, Literal};

const MOST_PLACES: usize = 8;
const MOST_WIDENED: usize = 3;
/// Values that show whether a literal matters, and those that a condition on it must also be right about.
const FIRST_VALUES: usize = 16;
const FURTHER_VALUES: usize = 120;
/// Of those, so many must give a call that counts.
const FEWEST_CALLS: usize = 15;

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Differs,
    Agrees,
    BothThrow,
    Unbuilt,
    Unknown,
}

pub struct Widening<'w, 'c, 'a, 'r> {
    pub generator: &'w mut Generator<'c, 'a>,
    pub runner: &'w mut Runner<'r>,
    pub attribution: Attribution,
    /// The first is widened.
    pub witnesses: &'w [Finding],
    pub differing: &'w [Finding],
    /// Gets the inputs that differed. They are more varied than the search's, so they refute more accidents.
    pub found: &'w mut Vec<Scenario>,
}

impl Widening<'_, '_, '_, '_> {
    pub fn when(&mut self, places: &[Place]) -> Result<Option<When>, jvm::Error> {
        let (kind, mut telling) = (self.witnesses[0].kind(), Vec::new());
        let has_one_null = places.iter().filter(|it| it.is_null()).count() == 1;
        for place in places.iter().filter(|it| !it.is_null() || it.is_param || has_one_null).take(MOST_PLACES) {
            let outcomes = self.with_others(std::slice::from_ref(place), FIRST_VALUES)?;
            // What both versions refuse marks a precondition, unless the change is in which texts are refused.
            let is_refusal_telling = place.is_text() && (kind.throws() || kind.is_rejected());
            let agrees = outcomes.contains(&Outcome::Agrees);
            if agrees || (is_refusal_telling && outcomes.contains(&Outcome::BothThrow)) {
                telling.push(((place.is_plainest(), !agrees, !place.is_param, !place.is_text()), place));
            }
        }
        telling.sort_by_key(|(rank, _)| *rank);
        let Some(is_plain) = telling.first().map(|(_, it)| it.is_plainest()) else { return self.all_varied(places) };
        // A literal that shrinking had to leave is what the difference hangs on, even if no condition describes it.
        for (_, place) in telling.into_iter().filter(|(_, it)| it.is_plainest() == is_plain).take(MOST_WIDENED) {
            let when = if place.is_null() { self.only_null(place)? } else { self.widened(place)? };
            if when.is_some() {
                return Ok(when);
            }
        }
        // At a boundary, all that matters may be that two values are equal.
        let joined = Place::joined(places);
        if joined.len() < places.len() { self.all_varied(&joined) } else { Ok(None) }
    }

    fn widened(&mut self, place: &Place) -> Result<Option<When>, jvm::Error> {
        let values = infer::Values {
            of_witnesses: place.alike_in(self.witnesses.iter().map(|it| &it.input), FURTHER_VALUES),
            found: place.alike_in(thinned(self.differing, FURTHER_VALUES / 2).map(|it| &it.input), FURTHER_VALUES),
            of_code: self.generator.literals.known_texts(),
            others: (0..FURTHER_VALUES).map(|_| self.generator.literals.other_than(&place.literal)).collect(),
        };
        let witness = &self.witnesses[0].input;
        let mut ask = |values: &[Literal]| {
            let with = |value: &Literal| {
                let mut input = witness.clone();
                place.nodes.iter().for_each(|&at| input.node_mut(at).form = Form::Literal(value.clone()));
                input
            };
            let differs = |outcome| (outcome != Outcome::Unknown).then_some(outcome == Outcome::Differs);
            self.run(values.iter().map(with).collect()).map(|all| all.into_iter().map(differs).collect())
        };
        let extent = infer::widened(&variable(place), &place.literal, &values, &mut ask)?;
        // One value is then mostly an index, or must equal another literal. And a service checks what it is given and told.
        let is_check = |it: &Expr| ["!$0.isEmpty()", "$0 > 0", "$0 != 0"].iter().any(|form| is_form(it, form, place));
        let is_by_accident = |it: &Expr| {
            place.is_plainest()
                && (matches!(it, Expr::Binary(BinaryOp::Eq, ..)) || (witness.has_double() && is_check(it)))
        };
        let when = |it: infer::Extent| When { is_necessary: it.is_necessary, ..exactly(it.expr, [place]) };
        Ok(extent.filter(|it| !is_by_accident(&it.expr)).map(when))
    }

    fn only_null(&mut self, place: &Place) -> Result<Option<When>, jvm::Error> {
        let outcomes = self.with_others(std::slice::from_ref(place), FURTHER_VALUES)?;
        let is_null = Expr::binary(BinaryOp::Eq, variable(place), Expr::Literal(Literal::Null));
        Ok(is_always(&outcomes, Outcome::Agrees, Outcome::Differs).then(|| exactly(is_null, [place])))
    }

    /// That the difference needs none of the literals, if that holds when all vary at once.
    fn all_varied(&mut self, places: &[Place]) -> Result<Option<When>, jvm::Error> {
        let outcomes = self.with_others(places, FURTHER_VALUES)?;
        let always = Expr::Literal(Literal::Bool(true));
        Ok(is_always(&outcomes, Outcome::Differs, Outcome::Agrees).then(|| exactly(always, places)))
    }

    /// Runs the witness with other values in those places.
    fn with_others(&mut self, places: &[Place], count: usize) -> Result<Vec<Outcome>, jvm::Error> {
        let witness = &self.witnesses[0].input;
        let (nodes, mut inputs) = (witness.nodes(), vec![witness.clone(); count]);
        for input in &mut inputs {
            let mut values = Vec::new();
            for place in places {
                let value = self.generator.other_than(nodes[place.nodes[0]]);
                values.extend(place.nodes.iter().map(|&at| (at, value.detached())));
            }
            // The last go first, since an object in place of a null moves the nodes behind it.
            values.sort_by_key(|(at, _)| std::cmp::Reverse(*at));
            values.into_iter().for_each(|(at, value)| input.node_mut(at).replace(value));
        }
        inputs.retain(|it| it != witness);
        self.run(inputs)
    }

    fn run(&mut self, inputs: Vec<Scenario>) -> Result<Vec<Outcome>, jvm::Error> {
        if inputs.is_empty() || self.runner.is_out_of_time() {
            return Ok(vec![Outcome::Unknown; inputs.len()]);
        }
        let catalog = &*self.generator.catalog;
        let trials = self.runner.compare(catalog, &inputs, self.runner.step_limit)?;
        let outcome = |(input, trial): (Scenario, &jvm::Trial)| match trial.status {
            Status::Same { threw: false, .. } => Outcome::Agrees,
            Status::Same { threw: true, .. } => Outcome::BothThrow,
            Status::Unbuilt { .. } => Outcome::Unbuilt,
            _ if Finding::of(catalog, self.attribution, &input, trial).is_none() => Outcome::Unknown,
            _ => {
                self.found.push(input);
                Outcome::Differs
            }
        };
        Ok(inputs.into_iter().zip(&trials).map(outcome).collect())
    }
}

fn variable(place: &Place) -> Expr {
    Expr::Var(place.varied.name.as_str().into())
}

fn is_form(condition: &Expr, form: &str, place: &Place) -> bool {
    condition.to_string() == form.replace("$0", &place.varied.name)
}

fn exactly<'p>(expr: Expr, places: impl IntoIterator<Item = &'p Place>) -> When {
    When {
        expr,
        is_sufficient: true,
        is_necessary: true,
        varied: places.into_iter().map(|it| it.varied.clone()).collect(),
    }
}

fn is_always(outcomes: &[Outcome], wanted: Outcome, opposite: Outcome) -> bool {
    !outcomes.contains(&opposite) && outcomes.iter().filter(|it| **it == wanted).count() >= FEWEST_CALLS
}
