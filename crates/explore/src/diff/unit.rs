//! A few members of one class, explored on one pair of class loaders and judged together.

use super::explain::{self, Draft};
use super::lab::Lab;
use super::member::{self, Gathered};
use super::{Context, terms, verdict};
use crate::Member;
use crate::input::{Catalog, Form, Generator, Input, Node};
use crate::search::{Attribution, Bench};
use java::Type;
use jvm::Worker;
use report::Verdict;

/// The inputs of each member that the judge runs again, to see whether it is steady.
const STEADINESS_SAMPLE: usize = 12;

pub struct Unit<'u> {
    context: &'u Context<'u>,
    worker: &'u mut Worker,
    catalog: Catalog<'u>,
}

pub struct UnitResult {
    pub members: Vec<report::Member>,
    pub wants_invariants: bool,
}

impl<'u> Unit<'u> {
    pub fn new(context: &'u Context, worker: &'u mut Worker, of: &Member) -> Unit<'u> {
        worker.reload();
        Unit { context, worker, catalog: Catalog::new(context.api, of.callable().class.clone()) }
    }

    pub fn explore(mut self, members: &[&Member]) -> Result<UnitResult, jvm::Error> {
        let options = self.context.options;
        let mut gathered = Vec::new();
        for member in members {
            options.progress.started(&format!("{}.{}", member.class, member.callable().name()));
            gathered.push(member::explore(self.context, &mut self.catalog, self.worker, member)?);
            options.progress.finished();
        }
        let claims =
            gathered.iter().flat_map(|it| it.claims.iter().chain(it.drafts.iter().filter_map(|it| it.claim.as_ref())));
        let mut rulings = self.context.judge.rule(&claims.cloned().collect::<Vec<_>>())?.into_iter();
        let unsteady = self.unsteady_inputs(&gathered)?;

        let mut result = UnitResult { members: Vec::new(), wants_invariants: false };
        for (gathered, unsteady) in gathered.into_iter().zip(unsteady) {
            let (member, changes_state) = (gathered.member, gathered.changes_state);
            let entry = verdict::draw(&self.catalog, gathered, &mut rulings, unsteady);
            let is_stateful = member.callable().has_receiver() && options.formulas.preserved;
            result.wants_invariants |= (changes_state && entry.verdict == Verdict::Changed) || is_stateful;
            if member.only_if.is_none_or(|verdicts| verdicts.contains(&entry.verdict)) {
                result.members.push(entry);
            }
        }
        Ok(result)
    }

    /// For each member with no difference, an input to which one version gives different answers.
    fn unsteady_inputs(&self, gathered: &[Gathered]) -> Result<Vec<Option<Input>>, jvm::Error> {
        let sample = |it: &'_ Gathered| -> Vec<Input> {
            // A getter of a random identifier is not worth a word when it runs no changed code.
            let runs_change = it.member.reach.as_ref().is_none_or(|reach| reach.by_calls);
            let corpus = if it.claims.is_empty() && runs_change { &it.findings.certain[..] } else { &[] };
            let plain: Vec<_> = corpus.iter().filter(|input| !self.brings_own_chance(input)).collect();
            plain.iter().step_by(plain.len().div_ceil(STEADINESS_SAMPLE).max(1)).map(|&input| input.clone()).collect()
        };
        let samples: Vec<_> = gathered.iter().map(sample).collect();
        let step_limit = gathered.iter().map(|it| it.step_limit).max().unwrap_or_default();
        let all: Vec<_> = samples.iter().flatten().collect();
        let mut answers = self.context.judge.find_unsteady(&self.catalog, &all, step_limit)?.into_iter();
        let simplest_unsteady = |sample: Vec<Input>| {
            let unsteady = sample.into_iter().filter(|_| answers.next() == Some(true));
            unsteady.min_by_key(|input| self.catalog.cost(input))
        };
        Ok(samples.into_iter().map(simplest_unsteady).collect())
    }

    /// An object that is passed as a mere `Object` or JDK interface may print its identity hash or read the clock, which
    /// is not the member's doing.
    fn brings_own_chance(&self, input: &Input) -> bool {
        let api = self.context.api;
        let is_array = |node: &Node| matches!(node.form, Form::Array { .. });
        let is_suspect = |node: &Node| {
            let wanted = self.catalog.ty(node.slot).class_name().filter(|name| api.new.is_jdk(name));
            let is_wide =
                wanted.is_some_and(|name| name.starts_with("java.lang.") || &**name == "java.io.Serializable");
            match &node.form {
                Form::Lambda { .. } => true,
                Form::Array { items, .. } => is_wide || items.iter().any(is_array),
                Form::Call(call) => {
                    is_wide || (wanted.is_some() && !api.new.is_jdk(&self.catalog.op(call.op).callable.class))
                }
                Form::Literal(_) | Form::Class(_) | Form::Local(_) => false,
            }
        };
        input.args.iter().any(|arg| arg.any(&is_suspect))
    }

    /// The invariants of the member's class.
    pub fn invariants(mut self, member: &Member) -> Result<report::Class, jvm::Error> {
        let Context { api, options, judge, .. } = self.context;
        let class = &member.callable().class;
        let declared = api.new.class(class).map(|class| class.methods.clone()).unwrap_or_default();
        let changed = declared.iter().filter(|method| api.changes.is_changed(method));
        let constants: Vec<_> = changed.flat_map(|method| api.new.constants(method)).collect();
        let ty = self.catalog.type_id(&Type::class(class.clone()));
        let terms = terms::of_object(&mut self.catalog, ty);
        let mut generator =
            Generator::for_objects(&mut self.catalog, member::literals(options.seed, class, &constants), ty);
        let mut bench = Bench::new(self.worker, options.deadline);
        let mut lab = Lab::new(&mut generator, &mut bench, Attribution::Anyone, terms, 0);
        let formulas = explain::formulas(&mut lab, infer::Point::Object, Vec::new(), &constants, options.formulas)?;
        let drafts: Vec<_> = formulas.into_iter().map(|formula| Draft::new(&self.catalog, formula)).collect();
        let claims: Vec<_> = drafts.iter().filter_map(|draft| draft.claim.clone()).collect();
        let mut rulings = judge.rule(&claims)?.into_iter();
        let oracles = drafts.into_iter().filter_map(|draft| draft.into_oracle(&mut rulings)).collect();
        Ok(report::Class { class: member.class.clone(), oracles })
    }
}
