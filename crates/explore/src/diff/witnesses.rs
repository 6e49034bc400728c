//! From the many inputs that differ to the few that a reviewer should read.

use crate::input::{Generator, Scenario, Setting, Shrinking, shrink, with_exact_arguments};
use crate::search::{Attribution, Finding, Findings, Kind, Runner};
use crate::thinning::thinned;
use jvm::Argument;
use spec::Literal;

const MOST_WITNESSES: usize = 5;

/// Inputs of one kind that are shrunk, since each may end at another way through the changed code.
const SHRUNK_PER_KIND: usize = 4;
const SHOWN_PER_KIND: usize = 2;
const MOST_FRESH_STARTS: usize = 60;

/// The simplest input for each distinct difference, the simplest first.
pub fn distinct(
    generator: &mut Generator,
    runner: &mut Runner,
    attribution: Attribution,
    findings: &mut Findings,
) -> Result<Vec<Finding>, jvm::Error> {
    let mut found = std::mem::take(&mut findings.differences);
    found.sort_by(|(kind, cost, _), (other_kind, other_cost, _)| (kind, cost).cmp(&(other_kind, other_cost)));
    let mut kinds: Vec<_> = found.chunk_by(|a, b| a.0 == b.0).collect();
    kinds.sort_by_key(|alike| {
        (alike[0].0.doubt, alike[0].0.is_special, alike[0].0.is_fresh, alike[0].0.is_absurd, alike[0].1)
    });

    let mut firsts: Vec<Finding> = Vec::new();
    let (mut seconds, mut ranks) = (Vec::new(), Vec::new());
    for alike in kinds {
        let is_covered = |kind: &Kind| firsts.iter().any(|known| known.kind().covers(kind));
        if firsts.len() == MOST_WITNESSES || is_covered(&alike[0].0) {
            continue;
        }
        let mut shrunk = Vec::new();
        for (.., finding) in alike.iter().take(if runner.is_out_of_time() { 1 } else { SHRUNK_PER_KIND }) {
            shrunk.push(simplest(generator, runner, attribution, finding, &|_| true)?);
        }
        let simplest_inputs = shrunk.iter().map(|finding| &finding.input);
        if first_on_fresh_classes(generator, runner, attribution, simplest_inputs)?.is_none() {
            // They owe something to static state that other inputs left, so another input must stand for them.
            let others = alike.iter().map(|(.., it)| &it.input).chain(thinned(&findings.differing, MOST_FRESH_STARTS));
            if let Some(other) = first_on_fresh_classes(generator, runner, attribution, others)? {
                shrunk = vec![simplest(generator, runner, attribution, &other, &|_| true)?];
            }
        }
        shrunk.retain(|finding| !is_covered(&finding.kind()));
        shrunk.sort_by_key(|finding| generator.catalog.cost(&finding.input));
        let mut shown: Vec<Finding> = Vec::new();
        for finding in shrunk {
            if shown.len() < SHOWN_PER_KIND && shown.iter().all(|known| is_another_way(known, &finding)) {
                shown.push(finding);
            }
        }
        seconds.extend(shown.split_off(shown.len().min(1)));
        // Shrinking may put null where nothing matters, which makes no witness absurd.
        let rank = |it: &Finding| {
            (it.kind().doubt_of_reader(), it.kind().is_special, alike[0].0.is_absurd, generator.catalog.cost(&it.input))
        };
        ranks.extend(shown.iter().map(rank));
        firsts.extend(shown);
    }
    if let Some(first) = firsts.first().filter(|_| seconds.is_empty()) {
        seconds.extend(with_other_signs(generator, runner, attribution, first, &findings.differing)?);
    }
    let mut ranked: Vec<_> = ranks.into_iter().zip(firsts).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    let all = Vec::from_iter(ranked.into_iter().map(|(_, finding)| finding).chain(seconds));
    let is_news = |it: &&Finding| !all.iter().any(|other| it.follows_from(other) && !other.follows_from(it));
    let chosen = all.iter().filter(is_news).take(MOST_WITNESSES).cloned();
    chosen.map(|finding| with_lean_doubles(generator, runner, attribution, finding)).collect()
}

/// Two edits on one path differ in the texts that show them. A difference that does not need the signs of the first
/// witness, such as its `//`, and needs others, is another one.
fn with_other_signs(
    generator: &mut Generator,
    runner: &mut Runner,
    attribution: Attribution,
    first: &Finding,
    differing: &[Scenario],
) -> Result<Option<Finding>, jvm::Error> {
    let known = first.input.signs();
    let lacks_known = |input: &Scenario| {
        let own = input.signs();
        !known.iter().all(|sign| own.iter().any(|run| run.windows(sign.len()).any(|it| it == *sign)))
    };
    let is_other = |input: &Scenario| lacks_known(input) && !input.signs().is_empty();
    for input in differing.iter().filter(|input| is_other(input)).take(SHRUNK_PER_KIND) {
        let trial = runner.compare(generator.catalog, std::slice::from_ref(input), runner.step_limit)?.remove(0);
        let found = Finding::of(generator.catalog, attribution, input, &trial);
        if let Some(found) = found.filter(|it| it.kind().is_like(&first.kind()) && !runner.is_out_of_time()) {
            let shrunk = simplest(generator, runner, attribution, &found, &lacks_known)?;
            if is_other(&shrunk.input) {
                return Ok(Some(shrunk));
            }
        }
    }
    Ok(None)
}

/// With only the stubs that matter, and with their arguments spelt out. The difference stays the very same, so it does
/// not come from what an unstubbed mock answers.
fn with_lean_doubles(
    generator: &mut Generator,
    runner: &mut Runner,
    attribution: Attribution,
    start: Finding,
) -> Result<Finding, jvm::Error> {
    if !start.input.has_double() {
        return Ok(start);
    }
    let nulls_passed = |it: &Finding| {
        it.questions
            .iter()
            .flat_map(|it| &it.arguments)
            .filter(|it| matches!(it, Argument::Literal(Literal::Null)))
            .count()
    };
    let mut lenient = start.input.clone();
    lenient.world.set(Setting::Lenient);
    let mut test = |generator: &mut Generator, inputs: &[Scenario]| {
        let trials = runner.compare(generator.catalog, inputs, runner.step_limit)?;
        let is_same = |it: &Finding| {
            it.kind().is_like(&start.kind())
                && it.difference.observations == start.difference.observations
                && nulls_passed(it) <= nulls_passed(&start)
        };
        let still = |(input, trial)| Finding::of(generator.catalog, attribution, input, trial).filter(is_same);
        Ok::<Vec<_>, jvm::Error>(inputs.iter().zip(&trials).map(still).collect())
    };
    let (_, lean) = shrink(generator, (lenient, start.clone()), Shrinking::Removal, &mut test)?;
    let exact = with_exact_arguments(generator.catalog, &lean.input, &lean.questions);
    Ok(test(generator, &[exact])?.remove(0).unwrap_or(lean))
}

fn first_on_fresh_classes<'i>(
    generator: &Generator,
    runner: &mut Runner,
    attribution: Attribution,
    inputs: impl Iterator<Item = &'i Scenario>,
) -> Result<Option<Finding>, jvm::Error> {
    for mut input in inputs.cloned() {
        input.world.set(Setting::Fresh);
        let trial = runner.compare(generator.catalog, std::slice::from_ref(&input), runner.step_limit)?.remove(0);
        let finding = Finding::of(generator.catalog, attribution, &input, &trial);
        if finding.is_some() || runner.is_overworked() {
            return Ok(finding);
        }
    }
    Ok(None)
}

fn is_another_way(known: &Finding, other: &Finding) -> bool {
    known.path != other.path && known.input != other.input
}

pub fn simplest(
    generator: &mut Generator,
    runner: &mut Runner,
    attribution: Attribution,
    start: &Finding,
    is_allowed: &dyn Fn(&Scenario) -> bool,
) -> Result<Finding, jvm::Error> {
    let kind = start.kind();
    let (_, finding) =
        shrink(generator, (start.input.clone(), start.clone()), Shrinking::Everything, |generator, inputs| {
            if runner.is_overworked() {
                return Ok(Vec::new());
            }
            let trials = runner.compare(generator.catalog, inputs, runner.step_limit)?;
            let still = |(input, trial)| {
                let is_alike = |it: &Finding| {
                    let it = it.kind();
                    it.is_like(&kind) && it.doubt <= kind.doubt && it.is_special <= kind.is_special
                };
                Finding::of(generator.catalog, attribution, input, trial).filter(|it| is_alike(it) && is_allowed(input))
            };
            Ok::<_, jvm::Error>(inputs.iter().zip(&trials).map(still).collect())
        })?;
    Ok(finding)
}
