//! Finds which mutants the oracles of a report kill.
//!
//! For each member, `inputs` gathers calls of which its `oracles` speak, and a `hunt` runs them under the mutants that
//! they reach. Its `examples` bring their own calls. What is known of a mutant is its `record`, which all members add to.

mod examples;
mod hunt;
mod inputs;
mod oracles;
mod record;

use crate::examples::Compiled;
use crate::run::{self, Driver, Options, Unit};
use crate::{Api, Member, Scope};
use java::{Mutant, Name, SourceNames};
use model::{Fate, Relevance, Report};
use record::Records;
use std::collections::BTreeSet;

/// The mutants of one version, or those that are relevant to a change, and what has become of them so far.
pub struct Campaign<'c> {
    rules: Rules<'c>,
    records: Records,
}

struct Rules<'c> {
    /// Of two versions if only relevant mutants are wanted.
    api: &'c Api,
    scope: &'c (dyn Scope + Sync),
    /// Every oracle is tried on a mutant, though one has killed it.
    is_exhaustive: bool,
}

/// What the members of one unit found.
#[derive(Default)]
struct UnitResult {
    records: Records,
    /// Members of the report whose hunt the time limit ended.
    cut_short: Vec<usize>,
    warnings: Vec<String>,
}

impl<'c> Campaign<'c> {
    pub fn new(api: &'c Api, scope: &'c (dyn Scope + Sync), is_exhaustive: bool) -> Campaign<'c> {
        Campaign { rules: Rules { api, scope, is_exhaustive }, records: Records::default() }
    }

    /// Tries the oracles that the report has for these members. For members that only the new version has, `api` is
    /// that version alone. Gives its warnings.
    pub fn run(
        &mut self,
        api: &Api,
        members: &[Member],
        options: &Options,
        report: &mut Report,
    ) -> Result<Vec<String>, jvm::Error> {
        let mut warnings = Vec::new();
        let members = members.iter().filter(|it| it.is_in_both() && it.callable().method().is_some()).collect();
        let units = run::units(members, options.shard);
        let compiled = Compiled::of(&options.workers.launcher, &api.new, report.placed_oracles().map(|(_, it)| it))?;
        let driver = Driver::open(api, options, compiled.as_ref().map(|it| it.classes.folder()))?;
        for result in driver.run(&units, |unit| self.rules.unit(unit, report, compiled.as_ref()))? {
            self.records.absorb(result.records);
            result.cut_short.into_iter().for_each(|at| report.members[at].cut_short = true);
            warnings.extend(result.warnings);
        }
        Ok(warnings)
    }

    pub fn conclude(mut self, sources: &SourceNames) -> model::Mutation {
        let Rules { api, scope, .. } = self.rules;
        let mut classes: BTreeSet<Name> = self.records.classes().cloned().collect();
        let is_asked = |class: &Name| self.rules.has_class(class);
        classes.extend(api.new.own_classes().iter().map(|class| class.name.clone()).filter(is_asked));

        let mut mutants = Vec::new();
        for class in classes.iter().filter_map(|name| api.new.class(name)) {
            let source = std::cell::LazyCell::new(|| sources.lines(&class));
            for (index, mutant) in api.new.mutants(&class.name).iter().enumerate() {
                let is_asked =
                    self.rules.has_class(&class.name) && scope.has_member(&class.source_name, &mutant.method.name);
                let record = self.records.take(&class.name, index);
                // A method that was not asked for counts only as far as those that were asked for run it.
                if !is_asked && record.status == Fate::Unreached {
                    continue;
                }
                let relevance = match self.rules.lies_in_change(mutant) {
                    true => Some(Relevance::Changed),
                    false => record.interacts.then_some(Relevance::Interacts),
                };
                if api.change().is_some() && relevance.is_none() {
                    continue;
                }
                let line = mutant.line.and_then(|line| source.as_ref()?.get((line as usize).checked_sub(1)?));
                mutants.push(model::Mutant {
                    class: class.source_name.to_string(),
                    method: mutant.method.name.to_string(),
                    file: class.source_path(),
                    path: None,
                    line: mutant.line,
                    code: line.map(|line| line.trim().to_owned()),
                    operator: mutant.operator.name().into(),
                    description: mutant.description.clone(),
                    status: record.status,
                    relevance,
                    killed_by: record.kills(),
                    witness: record.witness,
                });
            }
        }
        mutants.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        model::Mutation::new(mutants)
    }
}

impl Rules<'_> {
    /// A class that callers cannot name belongs to the one around it.
    fn has_class(&self, class: &str) -> bool {
        let Some(known) = self.api.new.class(class) else { return false };
        match class.rsplit_once('$').filter(|(outer, _)| self.api.new.is_own(outer)) {
            Some((outer, _)) if !self.api.new.is_accessible(class) => self.has_class(outer),
            _ => self.scope.has_class(&known.source_name),
        }
    }

    fn lies_in_change(&self, mutant: &Mutant) -> bool {
        self.api.change().is_some_and(|change| change.lies_in_change(mutant))
    }

    /// The changed code that a class runs is wanted with it, wherever that lies.
    fn wants(&self, mutant: &Mutant) -> bool {
        let (owner, name) = (&mutant.method.owner, &mutant.method.name);
        let is_excluded = self.api.new.class(owner).is_none_or(|class| self.scope.excludes(&class.source_name, name));
        !is_excluded && (self.has_class(owner) || self.lies_in_change(mutant))
    }

    fn unit(
        &self,
        mut unit: Unit<&Member>,
        report: &Report,
        compiled: Option<&Compiled>,
    ) -> Result<UnitResult, jvm::Error> {
        let (context, mut result) = (unit.context, UnitResult::default());
        unit.each(|catalog, worker, member| {
            let own = member.entry(context.api);
            let at = report.members.iter().position(|it| it.is_same(&own) && it.calls > 0);
            let Some(at) = at else { return Ok(()) };
            if let Some(compiled) = compiled {
                examples::run((self, compiled), context, catalog, worker, (member, at), report, &mut result)?;
            }
            hunt::run(self, context, catalog, worker, (member, at), report, &mut result)
        })?;
        Ok(result)
    }
}
