//! Runs the mutants of `Sample.java`. A line `//: f(1, 2)` there is a call, and the lines `//:  …` under it are all the
//! mutants that it may reach, each with what it makes of that call. Substitutions are listed apart, under a
//! call that ends in `with wrong values`.

use java::{ClassPath, Mutant, Side};
use mantic_jvm::{
    Cases, Effect, Installation, Launcher, Mutation, Observation, Plan, Role, Symbol, SymbolId, Target, Terms,
    Versions, Worker,
};
use project::{Cache, Jdk, Toolchain};
use spec::Literal;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

const SAMPLE: &str = include_str!("Sample.java");

#[test]
fn each_mutant_does_what_it_says() {
    let cache = Cache::at(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache")).unwrap();
    let toolchain = Toolchain::new(Jdk::find(None).unwrap(), cache);
    let folder = tempfile::tempdir().unwrap();
    let mut javac = Command::new(toolchain.jdk.tool("javac"));
    javac.args(["-J-XX:TieredStopAtLevel=1", "tests/mutants/Sample.java", "-d"]).arg(folder.path());
    assert!(javac.status().unwrap().success());

    let classes = vec![folder.path().to_owned()];
    let installation = Installation::prepare(&toolchain).unwrap();
    let version = ClassPath::open(&classes, &[], &installation.jdk_api()).unwrap();
    let launcher = Arc::new(Launcher::new(installation, toolchain.cache, Vec::new()));
    let mut worker = Worker::start(&launcher, Role::Search).unwrap();
    worker.open(&Arc::new(Versions::of_one(classes)));

    let stated: Vec<_> = SAMPLE.lines().filter_map(|line| line.trim().strip_prefix("//: ")).collect();
    let mut failures = String::new();
    for lines in stated.chunk_by(|_, next| next.starts_with(' ')) {
        let effects = effects(&mut worker, &version, lines[0]);
        if !effects.iter().eq(lines[1..].iter().map(|line| line.trim())) {
            failures += &format!("//: {}\n//:  {}\n", lines[0], effects.join("\n//:  "));
        }
    }
    assert!(failures.is_empty(), "these calls gave:\n{failures}");
}

/// `call` names a static method, and gives it ints.
fn effects(worker: &mut Worker, version: &ClassPath, call: &str) -> Vec<String> {
    let substituted = call.strip_suffix(" with wrong values");
    let (name, arguments) = substituted.unwrap_or(call).trim_end_matches(')').split_once('(').unwrap();
    let arguments: Vec<i32> = arguments.split_terminator(", ").map(|number| number.parse().unwrap()).collect();
    let mut cases = Cases::default();
    let code = cases.push();
    code.case(Some(SymbolId(0)), arguments.len());
    arguments.iter().for_each(|&number| code.literal(&Literal::Int(number)));
    code.follow_ups(0);

    let class = version.class("Sample").unwrap();
    let member = class.methods.iter().find(|method| &*method.name == name).unwrap();
    let (mut plan, mut targets, mut mutants) = (Plan::default(), Vec::new(), Vec::<Mutant>::new());
    for method in version.methods_run_by("Sample", member, 20) {
        let all = version.mutants(&method.owner);
        let is_wanted =
            |it: &Mutant| it.method == (&*method).into() && it.operator.is_substitution() == substituted.is_some();
        for (index, mutant) in all.iter().enumerate().filter(|(_, it)| is_wanted(it)) {
            targets.push(Target {
                may_be_slow: true,
                may_be_masked: true,
                ..Target::new(plan.id(Side::New, &all, index), 1)
            });
            mutants.push(mutant.clone());
        }
    }
    let mutation = Mutation {
        plan: &plan,
        targets: &targets,
        terms: &Terms::default(),
        looks: true,
        is_throughout: false,
        step_limit: 20_000,
        work_limit: 100_000_000,
    };
    let params = vec!["int".to_owned(); arguments.len()];
    let symbols = [Symbol::Method { owner: "Sample".into(), name: name.into(), params }];
    worker.reload();
    let effects = worker.mutate(&symbols, &cases, &mutation).unwrap().remove(0).effects;
    let effect_of = |at| effects.iter().find(|(target, _)| *target == at).map(|(_, effect)| effect);
    mutants.iter().enumerate().map(|(at, it)| format!("{}: {}", it.description, describe(effect_of(at)))).collect()
}

fn describe(effect: Option<&Effect>) -> String {
    match effect {
        None => "not reached".into(),
        Some(Effect::Reached) => "reached".into(),
        Some(Effect::Infected) => "infected".into(),
        Some(Effect::Stopped { stop, .. }) => format!("stopped by {stop:?}"),
        Some(Effect::Changed { difference, .. }) => match difference.as_ref().map(|it| &it.observations[1]) {
            Some(Observation::Value(text)) => format!("`{text}`"),
            Some(Observation::Throws(class)) => format!("throws {class}"),
            other => format!("{other:?}"),
        },
    }
}
