//! `mantic mutate`, from the arguments to the exit status.

use crate::accepted::Accepted;
use crate::args::TargetArgs;
use crate::code::Code;
use crate::failure::Failure;
use crate::invocation::Invocation;
use crate::scope::Filter;
use clap::Args;
use explore::{Campaign, Explored, Member, Options, Workers};
use java::SourceNames;
use model::{Delta, Report, Versions};
use project::Version;
use std::process::ExitCode;
use std::time::Instant;

pub const EXAMPLES: &str = "\
Examples:
  mantic mutate --class Account               the mutants of one class of the work tree
  mantic mutate --since main                  those that are relevant to a branch
  mantic mutate --since main --fail-under 80  as a check in CI";

#[derive(Args)]
#[command(mut_arg("since", |arg| arg.help("Only the mutants that are relevant to the change since this version")))]
pub struct MutateArgs {
    #[command(flatten)]
    target: TargetArgs,

    /// Exit with 1 if the mutation score is below this
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent, help_heading = crate::args::REPORT)]
    fail_under: Option<f64>,

    /// Keep every formula that was not refuted, and list all those that kill each mutant
    #[arg(long, help_heading = crate::args::REPORT)]
    all_formulas: bool,
}

/// What the two halves of a run share: finding oracles, and trying them on mutants.
struct Plan {
    all_formulas: bool,
    /// For each half.
    deadlines: [Option<Instant>; 2],
}

pub fn run(args: MutateArgs) -> Result<ExitCode, Failure> {
    let remedy = "Any member may kill a mutant, so split the work with --class instead.";
    let invocation = Invocation::unsplit(args.target.common, remedy)?;
    let filter = Filter(&invocation.settings);
    let target = Version::single(&invocation.dir, args.target.target.as_deref())?;
    let since = invocation.since(args.target.since.as_deref())?;
    let versions = Versions::Single { target: target.to_string(), since: since.as_ref().map(Version::to_string) };
    let (code, workers) = match &since {
        Some(since) => Code::of_pair(&invocation, &[since.clone(), target.clone()])?,
        None => Code::of_single(&invocation, &target)?,
    };
    let deadline = |share| invocation.settings.time.and_then(|time| Instant::now().checked_add(time / share));
    let plan = Plan { all_formulas: args.all_formulas, deadlines: [deadline(2), deadline(1)] };

    let accepted = Accepted::read(&invocation)?.entries(&code.api.new)?;
    let launcher = workers.launcher();
    let members = if since.is_some() { explore::members(&code.api, &filter) } else { code.declared_members(None)? };
    let find = if since.is_some() { explore::diff } else { explore::infer };
    let mut explored =
        code.with_options(|options| find(&code.api, code.class_paths(), &members, workers, &plan.half(0, options)))?;
    let added = plan.explore_added(&invocation, &target, &members, &mut explored)?;
    add_accepted(&mut explored, accepted);

    let mut report = code.report("mutate", versions, explored);
    let known_warnings = report.warnings.len();
    let mut campaign = Campaign::new(&code.api, &filter, plan.all_formulas);
    for (code, members) in [(&code, &members)].into_iter().chain(added.iter().map(|(code, members)| (code, members))) {
        let workers = Workers::start(launcher.clone())?;
        code.with_options(|options| {
            campaign.run(&code.api, code.class_paths(), members, workers, &plan.half(1, options), &mut report)
        })?;
    }
    report.warnings[known_warnings..].iter().for_each(|warning| invocation.progress.warn(warning));
    let mut mutation = campaign.conclude(&SourceNames::new(&code.toolchain.sources(&code.builds[1])));
    mutation.mutants.iter_mut().for_each(|mutant| mutant.path = Some(code.builds[1].path_of(&mutant.file)));
    report.mutation = Some(mutation);

    let status = invocation.conclude(&report)?;
    Ok(if args.fail_under.is_some_and(|least| is_under(&report, least)) { ExitCode::from(1) } else { status })
}

impl Plan {
    fn half<'o>(&self, half: usize, mut options: Options<'o>) -> Options<'o> {
        options.formulas.pools = self.all_formulas;
        options.formulas.preserved = true;
        options.deadline = self.deadlines[half];
        options
    }

    /// A member that only the new version has cannot be compared, so its oracles are inferred from that version alone.
    fn explore_added<'i>(
        &self,
        invocation: &'i Invocation,
        target: &Version,
        members: &[Member],
        explored: &mut Explored,
    ) -> Result<Option<(Code<'i>, Vec<Member>)>, Failure> {
        let added: Vec<_> = members.iter().filter(|member| member.is_added()).collect();
        if added.is_empty() {
            return Ok(None);
        }
        let (code, workers) = Code::of_single(invocation, target)?;
        let mut members = code.declared_members(None)?;
        members.retain(|member| added.iter().any(|other| other.is_same(member)));
        let inferred = code.with_options(|options| {
            explore::infer(&code.api, code.class_paths(), &members, workers, &self.half(0, options))
        })?;
        for mut inferred in inferred.members {
            inferred.oracles.iter_mut().for_each(|oracle| oracle.delta = Some(Delta::Added));
            if let Some(entry) = explored.members.iter_mut().find(|entry| entry.is_same(&inferred)) {
                *entry = model::Member { verdict: entry.verdict, ..inferred };
            }
        }
        Ok(Some((code, members)))
    }
}

/// To the members that were explored, and in their words. One that was inferred again stands only once.
fn add_accepted(explored: &mut Explored, accepted: Explored) {
    fn add(known: &mut Vec<model::Oracle>, oracle: model::Oracle) {
        if !known.iter().any(|it| it.says_the_same(&oracle)) {
            known.push(oracle);
        }
    }
    for member in accepted.members {
        let Some(entry) = explored.members.iter_mut().find(|it| it.is_same(&member) && it.calls > 0) else { continue };
        let names: Vec<_> = entry.param_names.iter().map(|name| name.as_str().into()).collect();
        for oracle in member.oracles {
            add(&mut entry.oracles, oracle.with_params(&member.param_names, &names));
        }
    }
    for class in accepted.classes {
        match explored.classes.iter_mut().find(|it| it.class == class.class) {
            Some(entry) => class.oracles.into_iter().for_each(|oracle| add(&mut entry.oracles, oracle)),
            None => explored.classes.push(class),
        }
    }
}

/// With no mutant there is nothing to miss.
fn is_under(report: &Report, least_percent: f64) -> bool {
    let score = report.mutation.as_ref().and_then(|mutation| mutation.score);
    score.is_some_and(|score| score < least_percent / 100.0 - f64::EPSILON)
}

fn parse_percent(text: &str) -> Result<f64, String> {
    let percent = text.trim().trim_end_matches('%').parse().ok().filter(|percent| (0.0..=100.0).contains(percent));
    percent.ok_or_else(|| "write a number from 0 to 100, such as 80".into())
}
