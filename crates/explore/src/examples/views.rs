//! What a caller can read after a call, with the values that an example would state.

use super::Subject;
use crate::formulas::terms::{self, LiveTerm};
use crate::input::{Catalog, Scenario};
use crate::recorded::{Call, Columns};
use crate::scripting::Reading;
use crate::search::Runner;
use crate::thinning::thinned;
use export::{Ending, Expectation, Literals};
use infer::Phase;
use jvm::Recording;
use spec::{Expr, Record, Value};

/// One bit of a [`Mask`] each.
const MOST_VIEWS: usize = 32;
const MOST_STATED: usize = 6;
const MOST_STATED_ANYWAY: usize = 4;

/// What is left to say of a result that no literal spells.
const OUTLINES: [&str; 3] = ["result.size()", "result.length", "result != null"];

/// The calls on which views are tried for side effects.
const MOST_SCREENED: usize = 24;

/// Each run has another clock and other random numbers.
const RUNS: usize = 3;

/// `requires` speaks of these, and nobody means to keep them.
const ACCIDENTS: [&str; 4] = [
    "java.lang.NullPointerException",
    "java.lang.IndexOutOfBoundsException",
    "java.lang.ClassCastException",
    "java.lang.NegativeArraySizeException",
];

/// A set of views.
pub type Mask = u32;

pub struct Views<'v> {
    columns: Columns,
    /// Each after the call, and before it if it could be read then.
    views: Vec<(Reading, Option<Reading>)>,
    /// What the member gives: its result, or a constructor's object.
    outcome: Expr,
    literals: Literals<'v>,
    pub terms: jvm::Terms,
}

/// How one call ended.
pub enum Seen {
    Throws(String),
    /// The value of each view, and the views that show the main effect.
    Returns(Vec<Option<String>>, Mask),
}

/// A call that an example could state.
pub struct Sighting {
    pub seen: Seen,
    /// What its main effect changed from, and to. It is empty if it throws, or if no view shows an effect.
    pub shown: Vec<Value>,
}

impl Seen {
    pub fn has_same_effect(&self, other: &Seen) -> bool {
        let (Seen::Returns(own, main), Seen::Returns(others, other_main)) = (self, other) else { return false };
        main == other_main && own.iter().zip(others).enumerate().all(|(at, (a, b))| main >> at & 1 == 0 || a == b)
    }
}

impl<'v> Views<'v> {
    pub fn of(catalog: &mut Catalog<'v>, runner: &mut Runner, subject: &Subject) -> Result<Views<'v>, jvm::Error> {
        let (path, contract) = (&*catalog.api.new, &subject.contract);
        let prints = |ty: &spec::JavaType| {
            let Some(class) = ty.class_name().filter(|it| &***it != "java.lang.String") else { return false };
            let is_own = |it: &java::Method| &*it.name == "toString" && &*it.owner != "java.lang.Object";
            // Behind an interface any class may stand. A collection is better told by its content.
            let may_print = path.class(class).is_some_and(|it| it.access.is_interface())
                && !["java.lang.Iterable", "java.util.Map"].iter().any(|it| path.is_subclass(class, it));
            may_print || path.public_methods(class).iter().any(|it| is_own(it))
        };
        let this = Some(&contract.site.class).filter(|_| !contract.site.is_static);
        let roots = [(Expr::Result, contract.site.result.as_ref()), (Expr::This, this)];
        let printed = roots.into_iter().filter(|(_, ty)| ty.is_some_and(|it| it.unboxed().is_none() && prints(it)));
        let printed = Vec::from_iter(printed.map(|(root, _)| Expr::Call(root.into(), "toString".into(), Vec::new())));
        let live = terms::of_member(catalog, &subject.plan.ops, &subject.param_names(), &printed);
        let columns = Columns::new(without_side_effects(catalog, runner, live, &subject.pool)?);

        let mut open =
            Vec::from_iter(columns.live.iter().filter(|it| it.term.phase == Phase::After && !it.term.is_private));
        open.retain(|it| !export::judging::changes_an_object(path, contract, &it.term.expr));
        let outcome = if contract.site.is_constructor { Expr::This } else { Expr::Result };
        // What an object prints is the first thing to change for no reason.
        open.sort_by_key(|it| {
            let expr = &it.term.expr;
            (it.is_part, !is_of(expr, &outcome), !is_of(expr, &Expr::This), it.term.is_derived)
        });
        let view = |expr: &Expr| {
            let has_past = columns.live.iter().any(|it| it.term.phase == Phase::Before && it.term.expr == *expr);
            let before = has_past.then(|| Reading::new(catalog, contract, &columns, &expr.clone().old())).flatten();
            Some((Reading::new(catalog, contract, &columns, expr)?, before))
        };
        let outlines = OUTLINES.iter().map(|it| it.parse::<Expr>().expect("the outlines parse"));
        let outlines = Vec::from_iter(outlines.filter(|outline| open.iter().all(|it| it.term.expr != *outline)));
        let usual = open.iter().filter_map(|it| view(&it.term.expr)).take(MOST_VIEWS - OUTLINES.len());
        let is_object = contract.site.result.as_ref().is_some_and(|it| !it.is_primitive());
        let views = usual.chain(outlines.iter().filter(|_| is_object).filter_map(view)).collect();
        Ok(Views { terms: columns.terms(catalog), columns, views, outcome, literals: Literals::new(path) })
    }

    fn values(&self, call: &Call) -> Vec<Option<String>> {
        let value = |view: &Reading| {
            view.spelled(&self.literals, call).filter(|text| !is_text(&view.expr) || !holds_an_address(text))
        };
        self.views.iter().map(|(view, _)| value(view)).collect()
    }

    /// For each input. `None` if an example could state nothing about it.
    pub fn sightings(
        &self,
        catalog: &Catalog,
        runner: &mut Runner,
        inputs: &[Scenario],
    ) -> Result<Vec<Option<Sighting>>, jvm::Error> {
        let repeated = Vec::from_iter(inputs.iter().flat_map(|input| std::iter::repeat_n(input.clone(), RUNS)));
        let recordings = runner.worker.record(
            catalog.symbols(),
            &catalog.encode(&repeated),
            &self.terms,
            runner.step_limit,
            false,
        )?;
        let sighting = |runs: &[Option<jvm::ByVersion<Recording>>]| {
            let calls = runs.iter().map(|run| self.columns.call(&run.as_ref()?.new)).collect::<Option<Vec<_>>>()?;
            let seen = self.seen(&calls)?;
            Some(Sighting { shown: self.shown(&seen, &calls[0]), seen })
        };
        Ok(recordings.chunks(RUNS).map(sighting).collect())
    }

    /// What all runs of one call agree on. If they differ in the outcome, it is no example.
    fn seen(&self, runs: &[Call]) -> Option<Seen> {
        let (call, others) =
            runs.split_first().filter(|(call, others)| others.iter().all(|it| it.thrown() == call.thrown()))?;
        if let Some(class) = call.thrown().first() {
            let is_accident = call.thrown().iter().any(|it| ACCIDENTS.contains(&&**it) || &**it == "java.lang.Error");
            return (!is_accident).then(|| Seen::Throws(class.to_string()));
        }
        let mut values = self.values(call);
        for (at, again) in others.iter().flat_map(|it| self.values(it).into_iter().enumerate()) {
            if again != values[at] && self.views[at].0.expr == self.outcome {
                return None;
            }
            values[at].take_if(|value| again.as_ref() != Some(value));
        }
        let spelled = || (0..values.len()).filter(|&at| values[at].is_some());
        let expr = |at: usize| &self.views[at].0.expr;
        let has_value = spelled().any(|at| *expr(at) == self.outcome);
        let is_main = |&at: &usize| match &self.views[at].1 {
            _ if is_text(expr(at)) => false,
            Some(before) => before.spelled(&self.literals, call) != values[at],
            None => *expr(at) == self.outcome || !has_value && is_of(expr(at), &self.outcome),
        };
        let main: Mask = spelled().filter(is_main).take(MOST_STATED_ANYWAY).map(|at| 1 << at).sum();
        let of_outcome = spelled().find(|&at| is_of(expr(at), &self.outcome));
        let of_outcome = of_outcome.or_else(|| spelled().find(|&at| expr(at).has(&self.outcome)));
        let main = if main == 0 { 1 << of_outcome.or_else(|| spelled().next())? } else { main };
        Some(Seen::Returns(values, main))
    }

    fn shown(&self, seen: &Seen, call: &Call) -> Vec<Value> {
        let Seen::Returns(_, main) = seen else { return Vec::new() };
        let spelled = |it: &Reading| it.spelled(&self.literals, call);
        let views = self.views.iter().enumerate().filter(|(at, _)| main >> at & 1 == 1);
        let views = views.filter(|(_, (after, before))| before.as_ref().is_none_or(|it| spelled(it) != spelled(after)));
        views.flat_map(|(_, (after, before))| before.iter().chain([after])).map(|it| it.value(call)).collect()
    }

    /// The views on which an example of the call would fail under the mutant. All do if it ends in another way.
    pub fn telling(&self, seen: &Seen, mutated: &Recording) -> Mask {
        let Some(call) = self.columns.call(mutated) else { return 0 };
        match seen {
            Seen::Throws(class) if call.thrown().iter().any(|it| **it == **class) => 0,
            Seen::Returns(values, _) if call.thrown().is_empty() => {
                let pairs = values.iter().zip(self.values(&call)).enumerate();
                pairs.filter(|(_, (old, new))| old.is_some() && *old != new).map(|(at, _)| 1 << at).sum()
            }
            _ => Mask::MAX,
        }
    }

    /// The main effect, and as few further views as tell these mutants from the code.
    pub fn ending(&self, seen: &Seen, mutants: &[Mask]) -> (Ending, Mask) {
        let (values, mut stated) = match seen {
            Seen::Throws(class) => return (Ending::Throws(class.clone()), Mask::MAX),
            Seen::Returns(values, main) => (values, *main),
        };
        for mask in mutants {
            if mask & stated == 0 && (stated.count_ones() as usize) < MOST_STATED {
                stated |= mask & mask.wrapping_neg();
            }
        }
        let views = self.views.iter().zip(values).enumerate().filter(|(at, _)| stated >> at & 1 == 1);
        let expected =
            views.filter_map(|(_, ((view, _), value))| Some(Expectation::Value(view.expr.clone(), value.clone()?)));
        (Ending::Returns(expected.collect()), stated)
    }
}

/// An example reads only some views, so one that changes an object, as `nextInt()` does, would spoil the others' values.
fn without_side_effects(
    catalog: &Catalog,
    runner: &mut Runner,
    mut live: Vec<LiveTerm>,
    pool: &[Scenario],
) -> Result<Vec<LiveTerm>, jvm::Error> {
    let screened = Vec::from_iter(live.iter().filter(|it| it.needs_screening && it.term.phase == Phase::After));
    let mut terms = jvm::Terms::default();
    screened.iter().for_each(|it| it.request(catalog, &mut terms));
    let inputs = Vec::from_iter(thinned(pool, MOST_SCREENED).filter(|_| !screened.is_empty()).cloned());
    let recordings =
        runner.worker.record(catalog.symbols(), &catalog.encode(&inputs), &terms, runner.step_limit, true)?;
    let mut changing = Vec::new();
    for values in recordings.into_iter().flatten().filter_map(|both| both.new.after.ok()) {
        let mut values = values.into_iter();
        for it in &screened {
            // Where a term has a presence, that tells: to record a value may fill a cache.
            let (first, _) = (values.next(), it.presence.as_ref().map(|_| values.next()));
            changing.extend(matches!(first, Some(None)).then(|| it.term.expr.clone()));
        }
    }
    live.retain(|it| !changing.contains(&it.term.expr));
    Ok(live)
}

/// As `Object.toString` prints one.
fn holds_an_address(text: &str) -> bool {
    text.split('@').skip(1).any(|rest| rest.chars().take_while(char::is_ascii_hexdigit).count() >= 4)
}

fn is_text(view: &Expr) -> bool {
    matches!(view, Expr::Call(_, name, _) if &**name == "toString")
}

/// Whether it is that root, or a getter or a field of it.
pub fn is_of(view: &Expr, root: &Expr) -> bool {
    view == root || matches!(view, Expr::Call(object, ..) | Expr::Field(object, _) if **object == *root)
}
