//! Joins the reports of a run's shards into the report that one run would have given.

use crate::Report;

const MOST_MISSING_NAMED: usize = 10;

/// `parts` has each report after its file's name. One whole report is its own merger.
pub fn merge(mut parts: Vec<(String, Report)>) -> Result<Report, String> {
    if let [(_, Report { shard: None, .. })] = &parts[..] {
        return Ok(parts.remove(0).1);
    }
    parts.sort_by_key(|(_, report)| report.shard.as_ref().map(|shard| shard.index));
    check(&parts)?;
    let mut reports = parts.into_iter().map(|(_, report)| report);
    let mut whole = reports.next().ok_or("there is no report to merge")?;
    for part in reports {
        whole.members.extend(part.members);
        whole.classes.extend(part.classes);
        whole.warnings.extend(part.warnings);
    }
    whole.shard = None;
    whole.settle();
    whole.sort();
    whole.warnings.dedup();
    // Each shard with a changed member of a class looks for that class's invariants, and finds the same.
    whole.classes.dedup_by(|a, b| a.class == b.class);
    Ok(whole)
}

/// A lost shard would read as "nothing changed there", and a stale one as a result of this run.
fn check(parts: &[(String, Report)]) -> Result<(), String> {
    let mut shards = Vec::new();
    for (name, report) in parts {
        let remedy = "Name all the shards of one run and nothing else, or one whole report alone.";
        let shard = report.shard.as_ref().filter(|shard| (1..=shard.count).contains(&shard.index));
        shards.push((name, report, shard.ok_or_else(|| format!("{name} is not the report of a shard.\n{remedy}"))?));
    }
    for pair in shards.windows(2) {
        let [(name, report, shard), (other_name, other_report, other)] = pair else { continue };
        let differing = [
            ("command", report.command != other_report.command),
            ("number of shards", shard.count != other.count),
            ("versions", report.versions != other_report.versions),
            ("seed", report.seed != other_report.seed),
        ];
        let facts = shard.run.keys().chain(other.run.keys());
        let facts = facts.map(|fact| (fact.as_str(), shard.run.get(fact) != other.run.get(fact)));
        if let Some((fact, _)) = differing.into_iter().chain(facts).find(|(_, differs)| *differs) {
            return Err(format!(
                "{name} and {other_name} are not shards of one run: they differ in their {fact}.\n\
                 Run the same command on the same code for each shard, and remove the reports of earlier runs."
            ));
        }
        if shard.index == other.index {
            return Err(format!("{name} and {other_name} are both shard {}.\nName each shard once.", shard.index));
        }
    }
    let count = shards.first().map_or(0, |(.., shard)| shard.count);
    let missing = (1..=count).filter(|&index| shards.iter().all(|(.., shard)| shard.index != index));
    let mut missing: Vec<_> = missing.take(MOST_MISSING_NAMED).map(|index| format!("{index}/{count}")).collect();
    missing.extend((shards.len() + missing.len() < count).then(|| "more".into()));
    match missing.is_empty() {
        true => Ok(()),
        false => Err(format!(
            "only {} of {count} shards are here; missing: {}.\nRun what is missing with --shard, and name its report too.",
            shards.len(),
            missing.join(", ")
        )),
    }
}
