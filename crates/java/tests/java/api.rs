//! The model of one version: types, inherited members, and facts about their code.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use mantic_java::{ClassPath, Constant, Method, SourceNames, Type};

use crate::pairs::literal;
use crate::support::{javac, open, write_files};

const SOURCES: &str = r#"
//- p/Base.java
abstract class Base<T> {
    public int inherited() { return 1; }
    public void accept(T item) { }
    public Object copy() { return this; }
    public static void helper() { }
    protected void guarded() { }
}
//- p/Named.java
public interface Named {
    String name();
    default String greeting() { return "hello"; }
    static Named of(String name) { return () -> name; }
    boolean equals(Object other);
}
//- p/Thing.java
public class Thing extends Base<String> implements Named, Comparable<Thing> {
    public Thing() { }
    Thing(int n) { }
    public String name() { return ""; }
    public void accept(String item) { }
    public Thing copy() { return this; }
    @Deprecated public int compareTo(Thing other) { return 0; }
    public class Inner { public Inner(List<String> items) { } }
    protected static class Guarded { public static class Within { } }
    public Object local() { class Local { } return new Object() { Local local = new Local(); }; }
}
//- p/Table.java
public abstract class Table<V extends Number & Comparable<V>> extends HashMap<String, List<V>> { public Table() { } }
//- p/Open.java
public sealed interface Open { void run(); record Door(int width, String... tags) implements Open { public void run() { } } }
//- p/Code.java
public class Code {
    private int count;
    private final List<String> log = new ArrayList<>();
    private static int calls;
    public String literals(int n) {
        switch (n) { case 7: case 9: return "a" + n + "b"; case 1000: n = 100; }
        return n > 1 && n != 100 ? String.valueOf(2.5 * n + 70000L) : Code.class.getName();
    }
    public String odd() { return "\ud800\0\u00e9\ud83d\ude00"; }
    public Object make() { return first(); }
    private Object first() { new StringBuilder(); return second(); }
    private static Object second() { new Thing(); return third(); }
    private static Object third() { return new Random(); }
    public int reads() { for (String line : log) line.length(); return count + log.size(); }
    public int[] fillsOwn() { int[] made = new int[1]; fill(made); new ArrayList<String>().add(""); return made; }
    public void fill(int[] given) { given[0] = 1; }
    public void writes() { count++; }
    public void writesThroughCall() { writes(); }
    public void writesContent() { log.add(""); }
    public static void writesStatic() { calls++; }
}
//- p/Tricky.java
public class Tricky<T> {
    String text = "void f(int wrong) {", block = """
        } \""" {""";
    char brace = '{', quote = '\'';
    Object field = new Object() { void f(int anonymous) { } }, type = int.class;
    static Object early = new Tricky<>(Locale.ROOT), raw = new Tricky(Locale.ROOT);
    Tricky(Locale locale) { }
    <B extends Number> void bounded(B number) { }
    <B extends CharSequence> void bounded(B text) { }
    // void f(int commented) {
    /* } */
    @SuppressWarnings({"a", "b"}) void f(final @Deprecated(since = ",") int number) { }
    void f(long wide, Map.Entry<String, List<T>> entry) { }
    <U extends T> void f(Tricky<T> this, U[] items, int grid[][], java.lang.String... rest) { }
    enum Kind { A(1) { void g(int body) { } }; Kind(int code) { } void g(int declared) { } }
}
"#;

fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_TARGET_TMPDIR"), "/api"))
}

/// With or without debug data.
fn compiled(has_debug_data: bool) -> &'static ClassPath {
    static PATHS: OnceLock<[ClassPath; 2]> = OnceLock::new();
    let compile = || {
        if root().exists() {
            std::fs::remove_dir_all(root()).unwrap();
        }
        let sources = write_files(&root().join("src/main"), SOURCES);
        ["-g:none", "-g"].map(|option| {
            let classes = root().join(option.replace(':', "-"));
            javac(&sources, &classes, &[option]);
            open(&classes, &[])
        })
    };
    &PATHS.get_or_init(compile)[usize::from(has_debug_data)]
}

fn path() -> &'static ClassPath {
    compiled(true)
}

fn method(class: &str, name: &str) -> Arc<Method> {
    let class = path().class(class).unwrap();
    class.methods.iter().find(|method| &*method.name == name && !method.access.is_bridge()).unwrap().clone()
}

fn show(ty: &Type) -> String {
    match ty {
        Type::Prim(prim) => prim.keyword().to_owned(),
        Type::Class { name, args } if args.is_empty() => name.rsplit('.').next().unwrap().to_owned(),
        Type::Class { name, args } => format!("{}<{}>", show(&Type::class(name.clone())), show_all(args)),
        Type::Array(element) => show(element) + "[]",
        Type::Var(name) => name.to_string(),
        Type::Extends(bound) => format!("? extends {}", show(bound)),
        Type::Super(bound) => format!("? super {}", show(bound)),
    }
}

fn show_all(types: &[Type]) -> String {
    types.iter().map(show).collect::<Vec<_>>().join(", ")
}

fn show_method(method: &Method) -> String {
    format!("{}.{}({})", show(&Type::class(method.owner.clone())), method.name, show_all(&method.params))
}

fn callable(class: &str) -> Vec<String> {
    let methods = path().public_methods(class);
    methods.iter().filter(|method| &*method.owner != "java.lang.Object").map(|method| show_method(method)).collect()
}

#[test]
fn public_methods_are_what_source_can_call() {
    let expected = [
        "Thing.<init>()",
        "Thing.name()",
        "Thing.accept(String)",
        "Thing.copy()",
        "Thing.compareTo(Thing)",
        "Thing.local()",
        "Base.inherited()",
        "Base.helper()",
        "Named.greeting()",
    ];
    assert_eq!(callable("p.Thing"), expected);
    assert_eq!(callable("p.Named"), ["Named.name()", "Named.greeting()", "Named.of(String)", "Named.equals(Object)"]);
    assert!(path().public_methods("p.Thing").iter().any(|method| show_method(method) == "Object.hashCode()"));
    assert!(path().public_methods("p.Table").iter().all(|method| !method.is_constructor()));
}

#[test]
fn no_signature_of_a_jdk_class_comes_twice() {
    for class in ["java.lang.StringBuilder", "java.util.ArrayList", "java.util.NavigableMap", "java.lang.Integer"] {
        let methods = path().public_methods(class);
        for method in methods.iter() {
            assert_eq!(methods.iter().filter(|it| it.has_signature_of(method)).count(), 1, "{}", show_method(method));
        }
    }
    assert!(callable("java.lang.StringBuilder").contains(&"AbstractStringBuilder.length()".to_owned()));
}

#[test]
fn implementations_are_found_through_bridges() {
    let runs = |class, owner, name| path().implementation(class, &method(owner, name)).map(|it| show_method(&it));
    assert_eq!(runs("p.Thing", "java.lang.Comparable", "compareTo").unwrap(), "Thing.compareTo(Thing)");
    assert_eq!(runs("p.Thing", "p.Base", "copy").unwrap(), "Thing.copy()");
    assert_eq!(runs("p.Thing", "p.Base", "inherited").unwrap(), "Base.inherited()");
    assert_eq!(runs("p.Thing", "p.Named", "greeting").unwrap(), "Named.greeting()");
    assert_eq!(runs("p.Named", "p.Named", "name"), None);
}

#[test]
fn functional_methods() {
    let functional = |interface| path().functional_method(interface).map(|it| show_method(&it));
    assert_eq!(functional("p.Named").unwrap(), "Named.name()");
    assert_eq!(functional("java.util.Comparator").unwrap(), "Comparator.compare(T, T)");
    assert_eq!(functional("java.util.function.UnaryOperator").unwrap(), "Function.apply(T)");
    assert_eq!(["java.util.Iterator", "p.Open", "p.Thing", "p.Missing"].map(functional), [None, None, None, None]);
}

#[test]
fn type_arguments_carry_over_to_supertypes() {
    let table = |args: &[Type]| Type::Class { name: "p.Table".into(), args: args.into() };
    let as_map = |ty| path().as_supertype(&ty, "java.util.Map").map(|it| show(&it));
    assert_eq!(as_map(table(&[Type::class("java.lang.Long")])).unwrap(), "Map<String, List<Long>>");
    assert_eq!(as_map(table(&[Type::Var("X".into())])).unwrap(), "Map<String, List<X>>");
    assert_eq!(as_map(table(&[])).unwrap(), "Map");
    assert_eq!(as_map(Type::class("p.Thing")), None);
    assert_eq!(
        show(&path().as_supertype(&Type::class("p.Thing"), "java.lang.Comparable").unwrap()),
        "Comparable<Thing>"
    );
    assert_eq!(path().supertypes("p.Thing").join(" "), "p.Thing p.Base p.Named java.lang.Comparable java.lang.Object");
}

#[test]
fn nesting_decides_names_and_access() {
    let accessible = path().own_classes().iter().filter(|class| path().is_accessible(&class.name));
    let names: Vec<&str> = accessible.map(|class| &*class.source_name).collect();
    assert_eq!(
        names,
        ["p.Code", "p.Named", "p.Open", "p.Open.Door", "p.Table", "p.Thing", "p.Thing.Inner", "p.Tricky"]
    );
    assert_eq!(&*path().class("p.Thing$1Local").unwrap().source_name, "p.Thing$1Local");
    assert_eq!(show_method(&method("p.Thing$Inner", "<init>")), "Thing$Inner.<init>(Thing, List<String>)");
    assert!(path().is_jdk("java.util.Map$Entry") && !path().is_jdk("p.Thing") && !path().is_own("java.util.Map"));
    assert!(method("p.Thing", "compareTo").is_deprecated && !method("p.Thing", "name").is_deprecated);
}

#[test]
fn constants_come_in_code_order() {
    let constants: Vec<String> = path().constants(&method("p.Code", "literals")).iter().map(literal).collect();
    assert_eq!(constants.join(" "), r#"7 9 1000 "a" "b" 100 2.5 70000.0 Code.class"#);
    let units = [0xd800, 0, 0xe9, 0xd83d, 0xde00];
    assert_eq!(path().constants(&method("p.Code", "odd")), [Constant::String(units.into())]);
}

#[test]
fn instantiation_is_followed_two_helpers_down() {
    assert_eq!(path().instantiates(&method("p.Code", "make")).join(" "), "java.lang.StringBuilder p.Thing");
}

#[test]
fn purity() {
    let code = path().class("p.Code").unwrap();
    let impure: Vec<&str> = code.methods.iter().filter(|it| !path().is_pure(it)).map(|it| &*it.name).collect();
    assert_eq!(impure, ["fill", "writes", "writesThroughCall", "writesContent", "writesStatic"]);
}

#[test]
fn sources_give_the_names_that_debug_data_would() {
    let sources = SourceNames::new(&[root().join("missing"), root().join("src")]);
    let mut compared = 0;
    for (bare, debugged) in compiled(false).own_classes().iter().zip(compiled(true).own_classes()) {
        for (method, twin) in bare.methods.iter().zip(&debugged.methods) {
            let is_written = !method.access.is_synthetic() && !method.access.is_abstract() && !method.params.is_empty();
            let is_implicit =
                matches!(&*method.name, "valueOf" | "equals") || bare.access.is_enum() && method.is_constructor();
            if is_written && !is_implicit && !bare.source_name.contains('$') {
                let names = sources.param_names(bare, method).map(|names| names.join(" ").replace("outer", "this$0"));
                let expected = twin.param_names.as_ref().map(|names| names.join(" "));
                assert_eq!(names, expected, "{}", show_method(method));
                compared += 1;
            }
        }
    }
    assert_eq!(compared, 16);
}
