//! Learns a guard: a disjunction of conjunctions that lets the wanted rows through and none of the forbidden ones.

use crate::Delta;
use crate::bits::Bits;
use crate::conditions::{ConditionId, Conditions};
use crate::table::Table;
use rustc_hash::FxHashSet;

/// A guard for exactly the inputs that differ must take in this share of them.
pub const REGION_SHARE: f64 = 0.9;

const BEAM_WIDTH: usize = 3;
const MAX_COMBINED: usize = 150;
const NEARLY_ALL: f64 = 0.95;
/// The share of the wanted rows that one unit of cost must win. A typical condition costs 3.
const COST_IN_SHARE: f64 = 0.025;
/// Among guards that are otherwise alike, this prefers the one that says more.
const GENERALITY_IN_SHARE: f64 = 0.01;
/// A conjunction that wins less than this share of the wanted rows only restates them.
const MIN_SHARE: f64 = 0.04;
/// What a guard of several alternatives may miss of the wanted rows, and how many conditions it may have in all.
const MAX_MISSED: f64 = 0.1;
const MAX_TESTS: usize = 4;

/// Its alternatives. One empty alternative is the guard `true`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Guard(pub Vec<Vec<ConditionId>>);

/// How large a guard may grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Allowance {
    pub alternatives: usize,
    /// In each alternative.
    pub conditions: usize,
}

impl Allowance {
    pub const NONE: Allowance = Allowance { alternatives: 0, conditions: 0 };
}

#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub conditions: &'a Conditions,
    /// The conditions to choose from.
    pub choices: &'a [ConditionId],
    pub delta: Delta,
    pub wanted: &'a Bits,
    pub forbidden: &'a Bits,
    /// The rows on which the guard is evaluated, and so must not throw.
    pub scope: &'a Bits,
    pub allowance: Allowance,
    /// An alternative that is the code's own or names a corner is wanted, however few rows it wins.
    pub is_exhaustive: bool,
}

impl Guard {
    pub fn always() -> Guard {
        Guard(vec![Vec::new()])
    }

    pub fn cost(&self, conditions: &Conditions) -> f64 {
        self.0.iter().flatten().map(|id| conditions[*id].cost()).sum()
    }

    /// The rows of `scope` that pass in a version in which the formula must hold, or `None` if it throws on one.
    pub fn passed(&self, scope: &Bits, delta: Delta, conditions: &Conditions) -> Option<Bits> {
        let mut rest = scope.clone();
        for conjunction in &self.0 {
            rest = rest.without(&passed(conjunction, &rest, delta, conditions)?);
        }
        Some(scope.without(&rest))
    }

    /// Whether it is `other` and conditions such as `n != 0`, which keep out only calls on which both versions happen
    /// to agree.
    pub fn only_adds_nonzero_to(&self, other: &Guard, conditions: &Conditions) -> bool {
        let ([own], [other]) = (&self.0[..], &other.0[..]) else { return false };
        other.iter().all(|id| own.contains(id))
            && own.iter().all(|id| other.contains(id) || conditions[*id].excludes_zero())
    }

    /// The members of `rows` that pass in both versions.
    pub fn passed_in_both(&self, rows: &Bits, conditions: &Conditions) -> Bits {
        let each = self.0.iter().map(|conjunction| passed_in_both(conjunction, rows, conditions));
        each.reduce(|all, more| all.or(&more)).unwrap_or_default()
    }
}

fn passed(conjunction: &[ConditionId], scope: &Bits, delta: Delta, conditions: &Conditions) -> Option<Bits> {
    conjunction.iter().map(|id| &conditions[*id]).try_fold(scope.clone(), |reached, condition| {
        (!reached.meets(condition.undefined(delta))).then(|| reached.and(condition.holds(delta)))
    })
}

pub fn passed_in_both(conjunction: &[ConditionId], rows: &Bits, conditions: &Conditions) -> Bits {
    conjunction.iter().fold(rows.clone(), |rows, id| rows.and(conditions[*id].in_both()))
}

/// Whether it picks out a corner case, such as null or empty, of which there may be only a few inputs.
pub fn names_corner(conjunction: &[ConditionId], conditions: &Conditions) -> bool {
    conjunction.len() <= 2 && conjunction.iter().all(|id| conditions[*id].is_corner())
}

/// A conjunction in the making, with the rows that still pass it.
struct Partial {
    conjunction: Vec<ConditionId>,
    cost: f64,
    wanted: Bits,
    forbidden: Bits,
    scope: Bits,
}

/// A partial conjunction with one more condition, which still lets forbidden rows through.
struct Step {
    from: usize,
    condition: ConditionId,
    wanted: usize,
    forbidden: usize,
    promise: f64,
}

impl Problem<'_> {
    /// Covers the wanted rows one conjunction at a time, for as long as the next one pays for itself.
    pub fn solve(&self, table: &Table) -> Option<Guard> {
        if self.forbidden.is_empty() {
            return Some(Guard::always());
        }
        let mut alternatives = Vec::new();
        let mut rest = self.wanted.clone();
        while alternatives.len() < self.allowance.alternatives && !rest.is_empty() {
            // The first has only to exist: whether it explains enough is for selection to say.
            let least_score = if alternatives.is_empty() || self.is_exhaustive { f64::NEG_INFINITY } else { 0.0 };
            let Some(conjunction) = self.best_conjunction(&rest, least_score, table) else { break };
            let conjunction = self.tidied(self.improved(conjunction, &rest));
            if self.is_exhaustive && !alternatives.is_empty() && !self.is_natural(&conjunction) {
                break;
            }
            rest = rest.without(&passed_in_both(&conjunction, &rest, self.conditions));
            alternatives.push(conjunction);
        }
        // Several alternatives that are long or still miss much are a list of examples, unless each names a corner.
        let is_corner = |conjunction: &Vec<_>| self.is_exhaustive || names_corner(conjunction, self.conditions);
        let tests = alternatives.iter().flatten().filter(|id| !self.conditions[**id].is_null_check()).count();
        if (rest.share_of(self.wanted) > MAX_MISSED || tests > MAX_TESTS) && !alternatives.iter().all(is_corner) {
            alternatives.truncate(1);
        }
        alternatives.sort();
        (!alternatives.is_empty()).then_some(Guard(alternatives))
    }

    fn is_natural(&self, conjunction: &[ConditionId]) -> bool {
        names_corner(conjunction, self.conditions) || conjunction.iter().all(|id| self.conditions[*id].follows_code())
    }

    /// A beam search among the rows that are still `wanted`. A conjunction scores its share of all, less its cost.
    fn best_conjunction(&self, wanted: &Bits, mut best_score: f64, table: &Table) -> Option<Vec<ConditionId>> {
        let total = if self.is_exhaustive { wanted } else { self.wanted }.count() as f64;
        let is_enough = |rows: usize| rows as f64 >= MIN_SHARE * total;
        let helps = |id: &ConditionId| {
            let condition = &self.conditions[*id];
            !self.forbidden.is_within(condition.holds(self.delta))
                && is_enough(wanted.count_shared(condition.in_both()))
        };
        let mut choices: Vec<_> = self.choices.iter().copied().filter(helps).collect();
        let initial_purity = purity(wanted.count(), self.forbidden.count());
        let (wanted, forbidden, scope) = (wanted.clone(), self.forbidden.clone(), self.scope.clone());
        let mut beam = vec![Partial { conjunction: Vec::new(), cost: 0.0, wanted, forbidden, scope }];
        let mut best = None;
        for length in 1..=self.allowance.conditions {
            let mut steps = Vec::new();
            table.count_tried(beam.len() * choices.len());
            for (from, partial) in beam.iter().enumerate() {
                let forbidden_before = partial.forbidden.count();
                for &id in &choices {
                    let condition = &self.conditions[id];
                    let wanted = partial.wanted.count_shared(condition.in_both());
                    let score = wanted as f64 / total - COST_IN_SHARE * (partial.cost + condition.cost());
                    if !is_enough(wanted)
                        || score + GENERALITY_IN_SHARE <= best_score
                        || length == self.allowance.conditions && partial.forbidden.meets(condition.holds(self.delta))
                        || partial.scope.meets(condition.undefined(self.delta))
                    {
                        continue;
                    }
                    let forbidden = partial.forbidden.count_shared(condition.holds(self.delta));
                    if forbidden == 0 {
                        let generality = partial.scope.and(condition.holds(self.delta)).share_of(self.scope);
                        if score + GENERALITY_IN_SHARE * generality > best_score {
                            best_score = score + GENERALITY_IN_SHARE * generality;
                            best = Some([&partial.conjunction[..], &[id]].concat());
                        }
                    } else if forbidden < forbidden_before {
                        let gain = purity(wanted, forbidden) - initial_purity;
                        let promise = wanted as f64 * gain / (1.0 + COST_IN_SHARE * (partial.cost + condition.cost()));
                        steps.push(Step { from, condition: id, wanted, forbidden, promise });
                    }
                }
            }
            steps.sort_by(|a, b| b.promise.total_cmp(&a.promise));
            if length == 1 {
                choices.retain(worth_combining(&steps, beam[0].wanted.count() as f64));
            }
            beam = most_promising(steps).iter().map(|step| self.extended(&beam[step.from], step.condition)).collect();
        }
        best
    }

    fn extended(&self, partial: &Partial, id: ConditionId) -> Partial {
        let condition = &self.conditions[id];
        Partial {
            conjunction: [&partial.conjunction[..], &[id]].concat(),
            cost: partial.cost + condition.cost(),
            wanted: partial.wanted.and(condition.in_both()),
            forbidden: partial.forbidden.and(condition.holds(self.delta)),
            scope: partial.scope.and(condition.holds(self.delta)),
        }
    }

    /// Swaps each condition for a better one, since it was picked before the later ones were known.
    fn improved(&self, mut conjunction: Vec<ConditionId>, wanted: &Bits) -> Vec<ConditionId> {
        let total = self.wanted.count() as f64;
        for at in 0..conjunction.len() - 1 {
            let others = [&conjunction[..at], &conjunction[at + 1..]].concat();
            let [wanted, forbidden] =
                [wanted, self.forbidden].map(|rows| passed_in_both(&others, rows, self.conditions));
            let score = |id: ConditionId| {
                let condition = &self.conditions[id];
                wanted.count_shared(condition.in_both()) as f64 / total - COST_IN_SHARE * condition.cost()
            };
            let mut best = score(conjunction[at]);
            for &id in self.choices.iter().filter(|id| !forbidden.meets(self.conditions[**id].holds(self.delta))) {
                let swapped = [&conjunction[..at], &[id], &conjunction[at + 1..]].concat();
                if score(id) > best && self.is_sound(&swapped) {
                    (best, conjunction) = (score(id), swapped);
                }
            }
        }
        conjunction
    }

    fn is_sound(&self, conjunction: &[ConditionId]) -> bool {
        passed(conjunction, self.scope, self.delta, self.conditions).is_some_and(|rows| !rows.meets(self.forbidden))
    }

    /// Drops the conditions that later ones made needless, and restores the catalogue's order if that cannot throw.
    fn tidied(&self, mut conjunction: Vec<ConditionId>) -> Vec<ConditionId> {
        for id in conjunction.clone() {
            let shorter: Vec<_> = conjunction.iter().copied().filter(|other| *other != id).collect();
            if self.is_sound(&shorter) {
                conjunction = shorter;
            }
        }
        let mut sorted = conjunction.clone();
        sorted.sort_by_key(|id| (self.conditions[*id].reads_element(), *id));
        if self.is_sound(&sorted) { sorted } else { conjunction }
    }
}

/// A class with many getters has thousands of conditions. Those that did little alone are not tried in company,
/// unless they keep nearly every wanted row or could not be evaluated alone.
fn worth_combining(first_steps: &[Step], wanted: f64) -> impl Fn(&ConditionId) -> bool + use<> {
    let poor = first_steps.iter().skip(MAX_COMBINED).filter(|step| (step.wanted as f64) < NEARLY_ALL * wanted);
    let poor: FxHashSet<_> = poor.map(|step| step.condition).collect();
    move |id| !poor.contains(id)
}

fn purity(wanted: usize, forbidden: usize) -> f64 {
    (wanted as f64 / (wanted + forbidden) as f64).ln()
}

/// Of steps sorted by promise: the first few, and the one that loses fewest wanted rows, which gain alone would miss.
fn most_promising(mut steps: Vec<Step>) -> Vec<Step> {
    steps.dedup_by_key(|step| (step.wanted, step.forbidden));
    let widest = (0..steps.len()).min_by_key(|at| std::cmp::Reverse(steps[*at].wanted));
    steps
        .into_iter()
        .enumerate()
        .filter(|(at, _)| *at < BEAM_WIDTH || Some(*at) == widest)
        .map(|(_, step)| step)
        .collect()
}
