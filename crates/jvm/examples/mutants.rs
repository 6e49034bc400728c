//! Runs given calls under each mutant of a class until one tells it from the code, as PIT does with tests.
//!
//! `mutants CLASSES CLASS CALLS` is mantic's side of `benchmarks/mutants`, where `Calls.java` describes the file of
//! calls. It prints the line, the operator and the fate of each mutant.

use java::{ClassPath, Side};
use mantic_jvm::{
    Cases, Effect, Installation, Launcher, Mutation, Plan, Role, Symbol, SymbolId, Target, Terms, Versions, Worker,
};
use project::{Cache, Jdk, Toolchain};
use spec::Literal;
use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;

/// As at the start of a search.
const STEP_LIMIT: u64 = 20_000;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [classes, class, calls] =
        <[String; 3]>::try_from(arguments).map_err(|_| "usage: mutants CLASSES CLASS CALLS")?;
    let (symbols, cases) = read_calls(&class, &std::fs::read_to_string(calls)?)?;

    let toolchain = Toolchain::new(Jdk::find(None)?, Cache::open()?);
    let installation = Installation::prepare(&toolchain)?;
    let classes = vec![PathBuf::from(classes)];
    let mutants = ClassPath::open(&classes, &[], &installation.jdk_api())?.mutants(&class);
    // PIT has no others by default.
    let mutants = Vec::from_iter(mutants.iter().filter(|it| !it.operator.is_substitution()).cloned());
    let mut worker = Worker::start(&Arc::new(Launcher::new(installation, toolchain.cache, Vec::new())), Role::Search)?;
    worker.open(&Arc::new(Versions::of_one(classes)));

    let mut plan = Plan::default();
    let target = |index| Target {
        may_be_slow: true,
        may_be_masked: true,
        ..Target::new(plan.id(Side::New, &mutants, index), 1)
    };
    let targets: Vec<_> = (0..mutants.len()).map(target).collect();
    let mutation = Mutation {
        plan: &plan,
        targets: &targets,
        terms: &Terms::default(),
        looks: true,
        is_throughout: false,
        step_limit: STEP_LIMIT,
        work_limit: i64::MAX as u64,
    };
    let mut fates = vec!["unreached"; mutants.len()];
    for (target, effect) in worker.mutate(&symbols, &cases, &mutation)?.into_iter().flat_map(|it| it.effects) {
        fates[target] = match effect {
            Effect::Changed { difference: Some(_), .. } => "killed",
            Effect::Stopped { .. } => "stopped",
            _ => "survived",
        };
    }
    for (mutant, fate) in mutants.iter().zip(fates) {
        println!("{}\t{}\t{fate}", mutant.line.unwrap_or_default(), mutant.operator.name());
    }
    Ok(())
}

fn read_calls(class: &str, text: &str) -> Result<(Vec<Symbol>, Cases), Box<dyn Error>> {
    let (mut symbols, mut cases) = (Vec::new(), Cases::default());
    for line in text.lines() {
        let fields: Vec<_> = line.split('\t').collect();
        let [name, params, _outcome, arguments @ ..] = &fields[..] else { return Err("a call lacks fields".into()) };
        let params: Vec<_> = params.split(',').collect();
        let symbol = Symbol::Method {
            owner: class.into(),
            name: (*name).into(),
            params: params.iter().map(|&param| param.into()).collect(),
        };
        if symbols.last() != Some(&symbol) {
            symbols.push(symbol);
        }
        let code = cases.push();
        code.case(Some(SymbolId(symbols.len() as u32 - 1)), arguments.len());
        for (ty, argument) in params.iter().zip(arguments) {
            code.literal(&literal(ty, argument)?);
        }
        code.follow_ups(0);
    }
    Ok((symbols, cases))
}

fn literal(ty: &str, text: &str) -> Result<Literal, Box<dyn Error>> {
    Ok(match ty {
        "boolean" => Literal::Bool(text.parse()?),
        "int" => Literal::Int(text.parse()?),
        "long" => Literal::Long(text.parse()?),
        "double" => Literal::double(text.parse()?),
        _ if text == "null" => Literal::Null,
        _ => Literal::String(text.encode_utf16().collect()),
    })
}
