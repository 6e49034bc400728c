//! Finds the values that a task's oracles speak of, and writes chosen calls with them.

use super::goals::{Goal, Goals};
use super::{Task, rivals};
use crate::appeal;
use crate::formulas::terms;
use crate::input::{Catalog, OpId, Scenario, Style, View, witness_source};
use crate::recorded::{Call, Columns, Rule};
use crate::scripting::{Reading, script};
use crate::search::Runner;
use export::{Ending, Expectations, Literals, Sample};
use java::Type;
use model::Kind;
use oracles::Contract;
use spec::{Expr, Record};

pub struct Writer<'w> {
    task: &'w Task<'w>,
    contract: &'w Contract,
    /// The member's own, which inputs call through the harness.
    ops: Vec<OpId>,
    columns: Columns,
    readings: Vec<Reading>,
    /// What they were before the call. A change shows best if it starts from something.
    earlier: Vec<Reading>,
    /// Each after the oracle that it stands in for.
    rivals: Vec<(Option<Rule>, Rule)>,
}

impl<'w> Writer<'w> {
    /// `first` is one of the task's inputs.
    pub fn new(catalog: &mut Catalog, task: &'w Task<'w>, first: &Scenario) -> Writer<'w> {
        let contract = task.contract.as_ref().expect("it has a clause");
        let expectations = Expectations { path: &catalog.api.new, contract };
        let mut wanted = Vec::new();
        for reading in task.clauses.iter().flat_map(|(_, clause)| expectations.readings(&clause.oracle)) {
            wanted.extend((!wanted.contains(&reading)).then_some(reading));
        }
        let oracles = Vec::from_iter(task.clauses.iter().map(|(_, clause)| &clause.oracle));
        let ops = first.member.map(|op| catalog.member_ops(&catalog.op(op).callable.clone())).unwrap_or_default();
        let columns = Columns::new(if ops.is_empty() {
            let ty = catalog.type_id(&Type::class(contract.class.clone()));
            terms::of_object(catalog, ty, &wanted)
        } else {
            let names = Vec::from_iter(contract.site.params.iter().map(|(name, _)| name.clone()));
            let formulas = oracles.iter().filter(|it| it.kind == Kind::Post).map(|it| it.expr.clone());
            terms::of_member(catalog, &ops, &names, &Vec::from_iter(wanted.iter().cloned().chain(formulas)))
        });
        let readings = wanted.iter().filter_map(|expr| Reading::new(catalog, contract, &columns, expr)).collect();
        let earlier =
            wanted.iter().filter_map(|it| Reading::new(catalog, contract, &columns, &it.clone().old())).collect();
        let path = &*catalog.api.new;
        let of_equals = rivals::of_equals(path, contract, &columns.live).into_iter().map(|it| (None, it));
        let of_oracles = oracles.iter().flat_map(|&oracle| {
            rivals::of_oracle(path, contract, oracle).into_iter().map(move |it| (Some(oracle), it))
        });
        let bound = |(oracle, rival): (Option<&model::Oracle>, _)| {
            Some((oracle.map_or(Some(None), |it| columns.rule(it).map(Some))?, columns.rule(&rival)?))
        };
        let rivals = of_oracles.chain(of_equals).filter_map(bound).collect();
        Writer { task, contract, ops, columns, readings, earlier, rivals }
    }

    fn calls(
        &self,
        catalog: &Catalog,
        runner: &mut Runner,
        inputs: &[&Scenario],
    ) -> Result<Vec<Option<Call>>, jvm::Error> {
        // The worker needs only the symbol, which all uses of a member share.
        let plain = inputs.iter().map(|&input| Scenario { member: self.ops.first().copied(), ..input.bare() });
        self.columns.calls(runner, catalog, &Vec::from_iter(plain))
    }

    pub fn rivals(&self) -> Goals {
        (0..self.rivals.len()).map(Goal::Rival).collect()
    }

    /// For each input, its appeal and the rivals that it refutes. One that throws shows nothing but its exception, so
    /// the shortest is the best.
    pub fn rated(
        &self,
        catalog: &Catalog,
        runner: &mut Runner,
        inputs: &[&Scenario],
    ) -> Result<Vec<(f64, Goals)>, jvm::Error> {
        let rated = |(input, call): (&&Scenario, Option<Call>)| match call {
            Some(call) if call.thrown().is_empty() && crate::examples::is_readable(catalog, input) => {
                let readings = self.readings.iter().chain(&self.earlier);
                let appeal = appeal::of(catalog, input, &Vec::from_iter(readings.map(|it| it.value(&call))));
                let is_refuted = |&at: &usize| {
                    let (oracle, rival) = &self.rivals[at];
                    oracle.as_ref().is_none_or(|it| it.holds(&call)) && !rival.holds(&call)
                };
                (appeal, (0..self.rivals.len()).filter(is_refuted).map(Goal::Rival).collect())
            }
            _ => Default::default(),
        };
        Ok(inputs.iter().zip(self.calls(catalog, runner, inputs)?).map(rated).collect())
    }

    /// `held` has the clauses that held on the input.
    pub fn sample(
        &self,
        catalog: &Catalog,
        runner: &mut Runner,
        input: &Scenario,
        held: &[usize],
    ) -> Result<Sample, jvm::Error> {
        let (path, Writer { task, contract, readings, .. }) = (&*catalog.api.new, self);
        let receiver_witness = (input.args.len() > contract.site.params.len()).then(|| {
            let object = Scenario { member: None, args: input.args[..1].to_vec(), ..Scenario::default() };
            witness_source(catalog, &object, View::RESULT, Style::Plain)
        });
        let mut oracles = Vec::from_iter(held.iter().map(|&at| (task.clauses[at].0, &task.clauses[at].1.oracle)));
        let expectations = Expectations { path, contract };
        let call = self.calls(catalog, runner, &[input])?.remove(0);
        let ending = call.map(|call| {
            if let Some(class) = call.thrown().first() {
                let promised = oracles.iter().find_map(|(_, oracle)| oracle.exception.clone());
                // `requires` leaves the exception open.
                let is_open = oracles.iter().all(|(_, oracle)| oracle.kind == Kind::Pre);
                let general = call.thrown().iter().find(|it| is_open && &***it == "java.lang.RuntimeException");
                return Ending::Throws(promised.unwrap_or_else(|| general.unwrap_or(class).to_string()));
            }
            let (literals, mut all) = (Literals::new(path), Vec::new());
            let value = |expr: &Expr| readings.iter().find(|it| it.expr == *expr)?.spelled(&literals, &call);
            oracles.retain(|(_, oracle)| {
                let own = expectations.of(oracle, &value);
                own.iter().for_each(|it| all.extend((!all.contains(it)).then(|| it.clone())));
                !own.is_empty() || oracle.expr.mentions_throws()
            });
            all.sort_by_key(|it| !it.exprs()[0].has(&Expr::Result));
            Ending::Returns(all)
        });
        let script = ending.and_then(|ending| script(catalog, contract, input, &ending));
        Ok(Sample { script, receiver_witness, oracles: oracles.into_iter().map(|(at, _)| at).collect() })
    }
}
