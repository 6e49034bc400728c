//! Seeded properties of generation, shrinking and printing, on a class that wants many kinds of argument.

use super::{
    Catalog, Clues, Form, Generator, Literals, Random, Scenario, Shrinking, Style, View, shrink, witness_source,
};
use crate::Api;
use java::ClassPath;
use jvm::{Installation, Launcher, Observation, Replay, Role, Status, Versions, Worker};
use project::{Cache, Jdk, Toolchain, Version};
use spec::Literal;
use std::convert::Infallible;
use std::sync::Arc;
use std::{env, fs};

const SAMPLE: &str = r#"package sample;
import java.util.*;
import java.util.function.*;
public class Sample<T extends Comparable<T>> {
    public enum Mode { ON, OFF }
    public class Inner { public String toString() { return "inner"; } }
    private final List<T> items = new ArrayList<>();
    public Sample() {}
    @SafeVarargs public Sample(T... first) { items.addAll(Arrays.asList(first)); }
    public void add(T item) { items.add(item); }
    public static String plain(int[] numbers, String text) { return Arrays.toString(numbers) + text; }
    public static String pick(Object value) { return "object"; }
    public static String pick(CharSequence value) { return "sequence"; }
    public static boolean pick(Comparator<String> order, String other) { return order.compare("a", other) < 0; }
    public static String pick(Long value) { return "box"; }
    public static String pick(long value) { return "long"; }
    public static String pick(char value) { return "char"; }
    public static String pick(String... values) { return "strings"; }
    public static String pick(Object first, byte second) { return "pair"; }
    public static String pick(Mode first, double second) { return "mode " + first + second; }
    public String pick(Map<T, List<? extends Number>> map, Inner inner) { return items + " " + map + inner; }
    public <R> int pick(Function<? super T, R> function, Set<R> into) { return items.size(); }
    public static String pick(Predicate<String> test, float[][] rows) { return "" + test.test("a") + Arrays.deepToString(rows); }
}"#;

struct Fixture {
    api: Api,
    launcher: Arc<Launcher>,
    versions: Arc<Versions>,
}

fn fixture() -> Fixture {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Sample.java"), SAMPLE).unwrap();
    let cache = Cache::at(&env::current_exe().unwrap().with_file_name("explore-cache")).unwrap();
    let toolchain = Toolchain::new(Jdk::find(None).unwrap(), cache);
    let (version, _) = Version::pair(folder.path(), Some("."), Some(".")).unwrap();
    let classes = toolchain.build(&version, &[]).unwrap().classes;
    let installation = Installation::prepare(&toolchain).unwrap();
    let open = || ClassPath::open(&classes, &[], &installation.jdk_api()).unwrap();
    Fixture {
        api: Api::new(open(), open()),
        versions: Arc::new(Versions { old: Some(classes.clone()), ..Versions::of_one(classes) }),
        launcher: Arc::new(Launcher::new(installation, toolchain.cache, Vec::new())),
    }
}

/// Calls `check` with a generator for each overload of that name.
fn for_each_overload(catalog: &mut Catalog, name: &str, mut check: impl FnMut(&mut Generator)) {
    for callable in catalog.api.callables(&"sample.Sample".into()).iter().filter(|it| &**it.name() == name) {
        let ops = catalog.member_ops(callable);
        check(&mut Generator::for_member(catalog, Literals::new(Random::new(1), &[]), &ops, Clues::default()));
    }
}

fn varied(generator: &mut Generator) -> Scenario {
    let fresh = generator.fresh();
    generator.mutate(&fresh, &[])
}

fn shrunk(generator: &mut Generator, start: Scenario, holds: impl Fn(&Scenario) -> bool) -> Scenario {
    let test = |_: &mut Generator, inputs: &[Scenario]| {
        Ok::<_, Infallible>(inputs.iter().map(|it| holds(it).then_some(())).collect())
    };
    shrink(generator, (start, ()), Shrinking::Everything, test).unwrap().0
}

fn has_literal(input: &Scenario, test: impl Fn(&Literal) -> bool) -> bool {
    input.nodes().iter().any(|node| matches!(&node.form, Form::Literal(literal) if test(literal)))
}

#[test]
fn shrinking_ends_at_the_simplest_input_that_keeps_the_property() {
    let fixture = fixture();
    for_each_overload(&mut Catalog::new(&fixture.api, "sample.Sample".into()), "plain", |generator| {
        let holds = |input: &Scenario| {
            has_literal(input, |it| matches!(it, Literal::Int(7..)))
                && has_literal(input, |it| matches!(it, Literal::String(text) if text.len() > 1))
        };
        let starts: Vec<_> = (0..400).map(|_| varied(generator)).filter(holds).collect();
        assert!(starts.len() > 30);
        for start in starts {
            let simplest = shrunk(generator, start, holds);
            let source = witness_source(generator.catalog, &simplest, View::RESULT, Style::Short);
            assert_eq!(source, r#"Sample.plain(new int[] {7}, "aa")"#);
        }
    });
}

#[test]
fn shrinking_keeps_the_property_and_never_adds_cost() {
    let fixture = fixture();
    for_each_overload(&mut Catalog::new(&fixture.api, "sample.Sample".into()), "pick", |generator| {
        for _ in 0..15 {
            let start = varied(generator);
            let (cost, size) = (generator.catalog.cost(&start), start.nodes().len());
            let simplest = shrunk(generator, start, |input| 2 * input.nodes().len() >= size);
            assert!(generator.catalog.cost(&simplest) <= cost && 2 * simplest.nodes().len() >= size);
        }
    });
}

#[test]
fn every_input_that_can_be_built_has_java_that_compiles_and_runs() {
    let fixture = fixture();
    let mut worker = Worker::start(&fixture.launcher, Role::Judge).unwrap();
    worker.open(&fixture.versions);
    let mut witnesses = Vec::new();
    for_each_overload(&mut Catalog::new(&fixture.api, "sample.Sample".into()), "pick", |generator| {
        let inputs: Vec<_> = (0..30).map(|_| varied(generator)).collect();
        let catalog = &generator.catalog;
        let trials = worker.compare(catalog.symbols(), &catalog.encode(&inputs), 100_000, false).unwrap();
        let returned =
            inputs.iter().zip(trials).filter(|(_, it)| matches!(it.status, Status::Same { threw: false, .. }));
        witnesses.extend(returned.map(|(input, _)| {
            [Style::Plain, Style::Cast].map(|style| witness_source(catalog, input, View::RESULT, style))
        }));
    });
    assert!(witnesses.len() > 200);
    let replays = worker.replay(witnesses.as_flattened(), 100_000).unwrap();
    let mut plain_ones = 0;
    for ([plain, cast], gave) in witnesses.iter().zip(replays.as_chunks::<2>().0) {
        let [plain_gave, cast_gave] = gave.each_ref().map(|it| &it.new);
        assert!(matches!(cast_gave, Replay::Gave(Observation::Value(_))), "{cast}: {cast_gave:?}");
        // Without casts javac may refuse a call, but it must not choose another overload.
        assert!(plain_gave == cast_gave || matches!(plain_gave, Replay::DoesNotCompile(_)), "{plain}: {plain_gave:?}");
        plain_ones += usize::from(plain_gave == cast_gave);
    }
    assert!(10 * plain_ones >= 9 * witnesses.len(), "{plain_ones} of {}", witnesses.len());
}
