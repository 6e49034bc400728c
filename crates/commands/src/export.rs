//! `mantic export`, `wrap` and `agent`: oracles and witnesses as code for other tools.

use crate::{Error, Origin, Session, gate};
use export::{Expectations, Framework, Omission, TestClass};
use java::ClassPath;
use model::{Delta, Entries, Kind, Oracle, Status};
use oracles::Topic;
use project::Version;
use wrap::Watches;

/// Tests of the oracles, or of a diff's witnesses. Each has passed on the class path of its own module.
pub fn export_tests(
    session: &Session,
    origin: &Origin,
    since: Option<&Version>,
    framework: Framework,
) -> Result<(Vec<TestClass>, Vec<Omission>), Error> {
    let diff = origin.saved().filter(|report| report.command == "diff");
    let (entries, mut omissions) = match diff {
        Some(diff) => (session.keep_reached(diff.entries(), since)?, Vec::new()),
        None if framework == Framework::Jqwik => holding(session, origin, since, &is_example)?,
        None => holding(session, origin, since, &|topic, oracle| needs_reflection(&session.api.new, topic, oracle))?,
    };
    let parts = session.for_each_group(|part| {
        let (own, path) = (entries.of_classes(|class| part.owns(class)), &part.api.new);
        let (mut classes, left) = match (diff, framework) {
            (Some(_), _) => export::regressions(&own),
            (None, Framework::Jqwik) => export::properties(path, &explore::samples(&part.api, &own, &part.options())?),
            (None, _) => export::examples(&explore::samples(&part.api, &own, &part.options())?),
        };
        omissions.extend(left.into_iter().chain(vet(part, &mut classes, framework)?));
        Ok(classes)
    })?;
    Ok((parts.into_iter().flatten().collect(), omissions))
}

/// The JSON, and how many oracles it has.
pub fn export_randoop(
    session: &Session,
    origin: &Origin,
    since: Option<&Version>,
) -> Result<(String, usize, Vec<Omission>), Error> {
    let (entries, mut omissions) = holding(session, origin, since, &is_example)?;
    let (json, count, left) = export::randoop(&session.api.new, &Topic::all(&entries));
    omissions.extend(left);
    Ok((json, count, omissions))
}

/// The oracles as Java that runs around the calls of tests.
pub fn watches(session: &Session, origin: &Origin, since: Option<&Version>) -> Result<Watches, Error> {
    session.workers.release();
    let mut entries = session.keep_reached(origin.entries(&session.api.new)?, since)?;
    entries.retain_oracles(|oracle| oracle.delta != Some(Delta::Removed) && oracle.kind != Kind::Example);
    Ok(Watches::compile(&session.workers.launcher, &session.api.new, &Topic::all(&entries))?)
}

/// Why a target cannot express an oracle, to follow "as".
type Obstacle<'o> = &'o dyn Fn(Topic, &Oracle) -> Option<&'static str>;

fn is_example(_: Topic, oracle: &Oracle) -> Option<&'static str> {
    (oracle.kind == Kind::Example).then_some("only a JUnit test can be an example")
}

fn needs_reflection(path: &ClassPath, topic: Topic, oracle: &Oracle) -> Option<&'static str> {
    let contract = topic.contract(path).filter(|it| it.clause(path, oracle).is_ok())?;
    (!Expectations { path, contract: &contract }.can_express(oracle)).then_some("it speaks of private state alone")
}

/// The oracles that pass the gate and meet no obstacle, and the others.
fn holding(
    session: &Session,
    origin: &Origin,
    since: Option<&Version>,
    obstacle: Obstacle,
) -> Result<(Entries, Vec<Omission>), Error> {
    let mut judged = gate::pass(session, &session.keep_reached(origin.entries(&session.api.new)?, since)?)?;
    let mut omissions = Vec::new();
    let mut kept = |topic: Topic| {
        let is_kept = |oracle: &&Oracle| {
            let has_held = oracle.status() == Some(Status::Held);
            let reason = if has_held { obstacle(topic, oracle) } else { Some(gate::reason(oracle)) };
            omissions.extend(reason.map(|reason| Omission::of_oracle(topic, oracle, reason)));
            reason.is_none()
        };
        topic.oracles().iter().filter(is_kept).cloned().collect()
    };
    judged.classes.iter_mut().for_each(|class| class.oracles = kept(Topic::Objects(class)));
    judged.members.iter_mut().for_each(|member| member.oracles = kept(Topic::Member(member)));
    Ok((judged, omissions))
}

/// Takes out the tests that do not compile and pass.
fn vet(session: &Session, classes: &mut Vec<TestClass>, framework: Framework) -> Result<Vec<Omission>, Error> {
    let (request, mut class_path) = (session.request, Vec::new());
    for release in explore::JQWIK.into_iter().filter(|_| framework == Framework::Jqwik) {
        let build = request.toolchain.build(&request.version(Some(release))?, &[])?;
        class_path.extend([build.classes, build.dependencies].concat());
    }
    class_path.extend(session.api.new.paths.clone());
    Ok(explore::vet(&session.workers.launcher, &session.api, &class_path, classes, framework)?)
}
