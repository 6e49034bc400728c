//! Chooses the literal of a witness that its difference hangs on, and has `infer` find what else may stand there.

use crate::input::{Form, Generator, Node, Scenario};
use crate::search::{Attribution, Finding, Runner};
use crate::thinning::thinned;
use jvm::Status;
use model::{Varied, When};
use spec::{BinaryOp, Expr, Literal};

const MOST_PLACES: usize = 8;
const MOST_WIDENED: usize = 3;
/// Values that show whether a literal matters, and those that a condition on it must also be right about.
const FIRST_VALUES: usize = 16;
const FURTHER_VALUES: usize = 120;

/// One argument, or all the literals that are equal, since a reader could not tell those apart.
struct Place {
    nodes: Vec<usize>,
    literal: Literal,
    /// Among the parameters.
    param: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Differs,
    Agrees,
    /// Both versions threw, or the input could not be built.
    Rejected,
    Unknown,
}

pub struct Widening<'w, 'c, 'a, 'r> {
    pub generator: &'w mut Generator<'c, 'a>,
    pub runner: &'w mut Runner<'r>,
    pub attribution: Attribution,
    /// The first is widened.
    pub witnesses: &'w [Scenario],
    /// That one as a reader sees it.
    pub short: &'w str,
    pub param_names: &'w [String],
    pub differing: &'w [Finding],
    /// Gets the inputs that differed. They are more varied than the search's, so they refute more accidents.
    pub found: &'w mut Vec<Scenario>,
}

impl Widening<'_, '_, '_, '_> {
    pub fn when(&mut self) -> Result<Option<When>, jvm::Error> {
        let (places, mut telling) = (self.places(), Vec::new());
        let has_one_null = places.iter().filter(|it| it.literal == Literal::Null).count() == 1;
        let can_be_named = |it: &&Place| it.literal != Literal::Null || it.param.is_some() || has_one_null;
        for place in places.iter().filter(can_be_named).take(MOST_PLACES) {
            let inputs = self.with_others(std::slice::from_ref(place), FIRST_VALUES);
            let outcomes = self.run(&inputs)?;
            let is_text = matches!(place.literal, Literal::String(_));
            // The numbers that both versions refuse mark a precondition, which says nothing of the change.
            let [agrees, is_refused] = [Outcome::Agrees, Outcome::Rejected].map(|it| outcomes.contains(&it));
            let rank = (is_plainest(&place.literal), !agrees, place.param.is_none(), !is_text);
            telling.extend((agrees || (is_text && is_refused)).then_some((rank, place)));
        }
        telling.sort_by_key(|(rank, _)| *rank);
        let Some(&((is_plain, ..), _)) = telling.first() else { return self.with_all_varied(&places) };
        // A literal that shrinking had to leave is what the difference hangs on, even if no condition describes it.
        for (_, place) in telling.into_iter().filter(|(rank, _)| rank.0 == is_plain).take(MOST_WIDENED) {
            let is_by_accident = |it: &When| {
                is_plain && place.literal != Literal::Null && matches!(it.expr, Expr::Binary(BinaryOp::Eq, ..))
            };
            if let Some(when) = self.widened(place)?.filter(|it| !is_by_accident(it)) {
                return Ok(Some(when));
            }
        }
        Ok(None)
    }

    fn places(&self) -> Vec<Place> {
        let nodes = self.witnesses[0].nodes();
        let params = &self.witnesses[0].args[self.witnesses[0].args.len().saturating_sub(self.param_names.len())..];
        let literals = nodes.iter().enumerate().filter_map(|(at, node)| Some((at, *node, varied_literal(node)?)));
        // Such as the limit up to which a stream is read.
        let catalog = &*self.generator.catalog;
        let calls = self.witnesses[0].follow_ups.iter().flat_map(|it| &it.links).map(|link| &link.call);
        let of_jdk = calls.filter(|call| catalog.api.new.is_jdk(catalog.op(call.op).callable.owner()));
        let for_looking = Vec::from_iter(of_jdk.flat_map(|call| &call.args));
        let mut places: Vec<Place> = Vec::new();
        for (at, node, literal) in
            literals.filter(|(_, node, _)| !for_looking.iter().any(|it| std::ptr::eq(*it, *node)))
        {
            let param = params.iter().position(|it| std::ptr::eq(it, node));
            let is_alone =
                |param: Option<usize>| node.is_null() || (param.is_some() && !self.witnesses[0].has_double());
            match places.iter_mut().find(|it| it.literal == *literal && !is_alone(it.param) && !is_alone(param)) {
                Some(known) => {
                    known.nodes.push(at);
                    known.param = known.param.or(param);
                }
                None => places.push(Place { nodes: vec![at], literal: literal.clone(), param }),
            }
        }
        places.retain(|it| it.param.is_some() || self.short.contains(&it.literal.to_string()));
        places.sort_by_key(|it| (it.param.is_none(), is_plainest(&it.literal)));
        places
    }

    /// Copies of the witness with other values in those places.
    fn with_others(&mut self, places: &[Place], count: usize) -> Vec<Scenario> {
        let witness = &self.witnesses[0];
        let mut inputs = vec![witness.clone(); count];
        // The last go first, since an object in place of a null moves the nodes behind it.
        let mut nodes =
            Vec::from_iter(places.iter().enumerate().flat_map(|(nth, it)| it.nodes.iter().map(move |at| (*at, nth))));
        nodes.sort_unstable_by(|a, b| b.cmp(a));
        for input in &mut inputs {
            let values =
                Vec::from_iter(places.iter().map(|it| self.generator.other_than(witness.nodes()[it.nodes[0]])));
            nodes.iter().for_each(|&(at, nth)| input.node_mut(at).replace(values[nth].detached()));
        }
        inputs.retain(|it| it != witness);
        inputs
    }

    /// Near the witness's, and fresh.
    fn values(&mut self, place: &Place, count: usize) -> Vec<Literal> {
        let values = (0..count).map(|_| self.generator.literals.other_than(&place.literal));
        values.filter(|it| *it != place.literal).collect()
    }

    /// Those of the same type in other inputs that differ.
    fn found_values(&self, place: &Place) -> Vec<Literal> {
        let is_alike = |it: &&Literal| std::mem::discriminant(*it) == std::mem::discriminant(&place.literal);
        let differing = self.witnesses.iter().chain(thinned(self.differing, FURTHER_VALUES / 2).map(|it| &it.input));
        let found = differing.flat_map(Scenario::nodes).filter_map(varied_literal).filter(is_alike);
        found.take(FURTHER_VALUES).cloned().collect()
    }

    fn run(&mut self, inputs: &[Scenario]) -> Result<Vec<Outcome>, jvm::Error> {
        if inputs.is_empty() || self.runner.is_out_of_time() {
            return Ok(vec![Outcome::Unknown; inputs.len()]);
        }
        let catalog = &*self.generator.catalog;
        let trials = self.runner.compare(catalog, inputs, self.runner.step_limit)?;
        let outcome = |(input, trial): (&Scenario, &jvm::Trial)| match trial.status {
            Status::Same { threw: false, .. } => Outcome::Agrees,
            Status::Same { threw: true, .. } | Status::Unbuilt { .. } => Outcome::Rejected,
            _ if Finding::of(catalog, self.attribution, input, trial).is_some() => Outcome::Differs,
            _ => Outcome::Unknown,
        };
        let outcomes = Vec::from_iter(inputs.iter().zip(&trials).map(outcome));
        let differing = inputs.iter().zip(&outcomes).filter(|(_, it)| **it == Outcome::Differs);
        self.found.extend(differing.map(|(input, _)| input.clone()));
        Ok(outcomes)
    }

    fn outcomes(&mut self, place: &Place, values: &[Literal]) -> Result<Vec<Outcome>, jvm::Error> {
        let with = |value| {
            let mut input = self.witnesses[0].clone();
            place.nodes.iter().for_each(|&at| input.node_mut(at).form = Form::Literal(Literal::clone(value)));
            input
        };
        self.run(&Vec::from_iter(values.iter().map(with)))
    }

    fn widened(&mut self, place: &Place) -> Result<Option<When>, jvm::Error> {
        let varied = self.varied(place);
        if place.literal == Literal::Null {
            let inputs = self.with_others(std::slice::from_ref(place), FURTHER_VALUES);
            let outcomes = self.run(&inputs)?;
            let is_needed = !outcomes.contains(&Outcome::Differs) && is_often(&outcomes, Outcome::Agrees);
            let expr = Expr::binary(BinaryOp::Eq, Expr::Var(varied.name.as_str().into()), Expr::Literal(Literal::Null));
            return Ok(is_needed.then(|| When { expr, is_sufficient: true, is_necessary: true, varied: vec![varied] }));
        }
        let values = infer::Values { found: self.found_values(place), others: self.values(place, FURTHER_VALUES) };
        let mut ask = |values: &[Literal]| {
            let differs = |outcome| (outcome != Outcome::Unknown).then_some(outcome == Outcome::Differs);
            self.outcomes(place, values).map(|all| all.into_iter().map(differs).collect())
        };
        let extent = infer::widened(&Expr::Var(varied.name.as_str().into()), &place.literal, &values, &mut ask)?;
        let when = |it: infer::Extent| When {
            expr: it.expr,
            is_sufficient: it.is_sufficient,
            is_necessary: it.is_necessary,
            varied: vec![varied],
        };
        Ok(extent.map(when))
    }

    /// That the difference needs none of the literals, if that holds when all vary at once.
    fn with_all_varied(&mut self, places: &[Place]) -> Result<Option<When>, jvm::Error> {
        if places.is_empty() {
            return Ok(None);
        }
        let inputs = self.with_others(places, FURTHER_VALUES);
        let outcomes = self.run(&inputs)?;
        let when = When {
            expr: Expr::Literal(Literal::Bool(true)),
            is_sufficient: true,
            is_necessary: true,
            varied: places.iter().map(|it| self.varied(it)).collect(),
        };
        Ok((!outcomes.contains(&Outcome::Agrees) && is_often(&outcomes, Outcome::Differs)).then_some(when))
    }

    fn varied(&self, place: &Place) -> Varied {
        let names: &[&str] = match place.literal {
            Literal::String(_) => &["text", "string", "otherText"],
            Literal::Char(_) => &["c", "character", "otherChar"],
            _ => &["x", "value", "otherValue"],
        };
        let unused = names.iter().find(|name| !self.param_names.iter().any(|it| it == **name)).unwrap_or(&names[0]);
        let name = place.param.map_or_else(|| unused.to_string(), |at| self.param_names[at].clone());
        Varied { name, literal: place.literal.to_string() }
    }
}

fn is_often(outcomes: &[Outcome], wanted: Outcome) -> bool {
    outcomes.iter().filter(|it| **it == wanted).count() >= FURTHER_VALUES / 5
}

fn varied_literal(node: &Node) -> Option<&Literal> {
    node.literal().filter(|it| !matches!(it, Literal::Bool(_)))
}

/// What shrinking leaves where nearly anything will do.
fn is_plainest(literal: &Literal) -> bool {
    ["null", "0", "0L", "0.0", "0.0f", "1", "1L", "1.0", "\"\"", "\"a\"", "'a'"].contains(&literal.to_string().as_str())
}
