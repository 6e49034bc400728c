//! Random formulas have the same values on recorded columns as they have when compiled and run as Java.

use crate::common::toolchain;
use java::{ClassPath, Name, Type};
use jvm::{Cases, Encoder, Installation, Launcher, Recording, Role, Symbol, SymbolId, Terms, Versions, Worker};
use spec::{Expr, Java, Literal, Moment, Program, Record, Site, Value, Variables};
use std::sync::Arc;

const FORMULAS: usize = 1_000;
const CALLS: i32 = 60;
const STEPS: u64 = 100_000_000;

/// The worker records no longer array.
const FORMULAS_IN_A_CLASS: usize = 250;

const PARAMS: [&str; 14] = ["i", "l", "d", "f", "c", "b", "z", "box", "s", "xs", "list", "map", "o", "day"];
const FIELDS: [&str; 2] = ["count", "data"];

const ARGUMENT: SymbolId = SymbolId(0);
const RUN: SymbolId = SymbolId(1);
const FIRST_FIELD: u32 = 2;

/// The Java side gives this for a formula that throws.
const UNDEFINED: &str = "undefined";

fn formula(random: &mut fastrand::Rng, ty: char, depth: u32) -> String {
    let lines = include_str!("grammar.txt").lines().filter_map(|line| line.strip_prefix(ty));
    let forms = lines.flat_map(|line| line.split(';')).map(str::trim);
    let forms: Vec<_> = forms.filter(|form| depth > 0 || !form.contains('$')).collect();
    let mut pieces = random.choice(forms).unwrap().split('$');
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let depth = random.u32(..depth);
        text += &format!("({}){}", formula(random, piece.chars().next().unwrap(), depth), &piece[1..]);
    }
    text
}

/// A class whose method `values` makes the call for a seed, and gives the value of each formula.
fn class(name: &str, formulas: &[Expr], site: &Site, path: &ClassPath) -> String {
    let typed = formulas.iter().map(|it| spec::check(it, site, path).unwrap_or_else(|error| panic!("{it}: {error}")));
    let typed: Vec<_> = typed.collect();
    let params = (1..).zip(&site.params).map(|(at, (_, ty))| format!("(({}) all[{at}])", spec::java_type(ty, path)));
    let variables = Variables {
        this: "((sample.Sample) all[0])".into(),
        result: "((double) returned)".into(),
        thrown: "thrown".into(),
        old: "old".into(),
        params: params.collect(),
    };
    let mut java = Java::new(path, &variables);
    let values = String::from_iter(typed.iter().map(|it| format!("value(() -> {}),\n", java.expression(it))));
    let (before, args) = (java.take_statements_before().join("\n"), variables.params.join(", "));
    format!(
        "class {name} extends Formulas {{
            Object[] all = new Object[15]; Double returned; Throwable thrown; OldValues old = new OldValues();
            static Object value(Evaluation it) {{ try {{ return it.value(); }} catch (Throwable e) {{ return {UNDEFINED:?}; }} }}
            public static Object[] values(int seed) {{ return new {name}().run(seed); }}
            Object[] run(int seed) {{
                java.util.Arrays.setAll(all, at -> sample.Sample.argument(seed, at));
                {before}
                try {{ returned = ((sample.Sample) all[0]).run({args}); }} catch (Throwable e) {{ thrown = e; }}
                return new Object[] {{ {values} }};
            }}
        }}\n"
    )
}

/// The result, the receiver's fields and the arguments: before the call, and then after it.
struct Columns {
    values: Vec<Value>,
    thrown: Arc<[Arc<str>]>,
}

impl Columns {
    fn exprs() -> Vec<Expr> {
        let fields = FIELDS.map(|field| format!("this.{field}"));
        let texts = ["result"].into_iter().chain(fields.iter().map(String::as_str)).chain(PARAMS);
        texts.map(|text| text.parse().unwrap()).collect()
    }

    fn terms() -> Vec<Encoder> {
        let term = |root, field: Option<u32>| {
            let mut code = Encoder::default();
            field.inspect(|field| code.call(SymbolId(FIRST_FIELD + field), 1));
            code.local(root);
            code
        };
        let fields = (0..FIELDS.len() as u32).map(|field| term(1, Some(field)));
        [term(0, None)]
            .into_iter()
            .chain(fields)
            .chain((2..2 + PARAMS.len() as u8).map(|root| term(root, None)))
            .collect()
    }

    /// The call throws before it changes anything.
    fn of(Recording { before, after }: Recording) -> Columns {
        let thrown = after.as_ref().err().cloned().unwrap_or_default();
        let after = after.unwrap_or_else(|_| [&[Some(Value::Undefined)], &before[1..]].concat());
        Columns { values: before.into_iter().chain(after).flatten().collect(), thrown }
    }
}

impl Record for Columns {
    fn value(&self, column: usize) -> &Value {
        &self.values[column]
    }

    fn thrown(&self) -> &[Arc<str>] {
        &self.thrown
    }
}

fn record(worker: &mut Worker, symbols: &[Symbol], terms: &Terms, write: impl Fn(&mut Encoder, i32)) -> Vec<Recording> {
    let mut cases = Cases::default();
    for seed in 0..CALLS {
        let code = cases.push();
        write(code, seed);
        code.follow_ups(0);
    }
    let recordings = worker.record(symbols, &cases, terms, STEPS, false).unwrap();
    recordings.into_iter().map(|it| it.unwrap().new).collect()
}

fn method(owner: &str, name: &str, params: impl IntoIterator<Item = impl Into<String>>) -> Symbol {
    Symbol::Method { owner: owner.into(), name: name.into(), params: params.into_iter().map(Into::into).collect() }
}

#[test]
fn columns_and_compiled_java_agree() {
    let toolchain = toolchain();
    let installation = Installation::prepare(&toolchain).unwrap();
    let jdk_api = installation.jdk_api();
    let launcher = Arc::new(Launcher::new(installation, toolchain.cache, Vec::new()));
    let compile = |sources: &[(&str, &str)], class_path: &[_]| {
        launcher.compile(sources, class_path).unwrap().unwrap_or_else(|errors| {
            panic!("{}: {:?}", errors[0].message, sources[0].1.lines().nth(errors[0].line - 1))
        })
    };
    let sample = compile(&[("Sample.java", include_str!("Sample.java"))], &[]);
    let mut class_path = vec![sample.folder().to_owned()];
    let path = ClassPath::open(&class_path, &[], &jdk_api).unwrap();
    let run = path.public_methods("sample.Sample").iter().find(|it| &*it.name == "run").unwrap().clone();
    let site = path.call_site("sample.Sample", &run, &PARAMS.map(Name::from), Moment::After);

    let mut random =
        fastrand::Rng::with_seed(std::env::var("MANTIC_TEST_SEED").map_or(1, |seed| seed.parse().unwrap()));
    let texts = "ZZZIILFDCS".chars().cycle().take(FORMULAS).map(|ty| formula(&mut random, ty, 3));
    let formulas: Vec<Expr> = texts.map(|text| text.parse().unwrap()).collect();
    let named: Vec<_> =
        formulas.chunks(FORMULAS_IN_A_CLASS).enumerate().map(|(at, it)| (format!("Values{at}"), it)).collect();
    let source = String::from_iter(named.iter().map(|(name, formulas)| class(name, formulas, &site, &path)));
    let compiled = compile(&[("Values.java", &source), ("Formulas.java", spec::JAVA_SUPPORT)], &class_path);
    class_path.push(compiled.folder().to_owned());

    let mut worker = Worker::start(&launcher, Role::Judge).unwrap();
    worker.open(&Arc::new(Versions::of_one(class_path)));
    let mut symbols = vec![
        method("sample.Sample", "argument", ["int", "int"]),
        method("sample.Sample", "run", run.erased_params.iter().map(Type::type_name)),
    ];
    symbols.extend(FIELDS.map(|name| Symbol::Field { owner: "sample.Sample".into(), name: name.into() }));
    let terms = Terms { before: Columns::terms(), after: Columns::terms(), ..Terms::default() };
    let calls = record(&mut worker, &symbols, &terms, |code, seed| {
        code.case(Some(RUN), 1 + PARAMS.len());
        for at in 0..=PARAMS.len() as i32 {
            code.call(ARGUMENT, 2);
            [seed, at].iter().for_each(|number| code.literal(&Literal::Int(*number)));
        }
    });
    let calls: Vec<_> = calls.into_iter().map(Columns::of).collect();

    let exprs = Columns::exprs();
    let column =
        |expr: &Expr, is_old: bool| Some(exprs.iter().position(|it| it == expr)? + usize::from(!is_old) * exprs.len());
    let (mut disagreements, mut defined) = (Vec::new(), 0);
    for (name, formulas) in named {
        symbols.push(method(&name, "values", ["int"]));
        let terms = Terms { after: Columns::terms()[..1].to_vec(), ..Terms::default() };
        let in_java = record(&mut worker, &symbols, &terms, |code, seed| {
            code.case(Some(SymbolId(symbols.len() as u32 - 1)), 1);
            code.literal(&Literal::Int(seed));
        });
        let in_java: Vec<_> = in_java.into_iter().map(|it| it.after.unwrap().remove(0).unwrap()).collect();
        for (at, formula) in formulas.iter().enumerate() {
            let qualified =
                formula.with_classes(&|class| spec::Classes::resolve(&path, class, "").unwrap_or(class.into()));
            let program = Program::bind(&qualified, &column).unwrap();
            let spelled =
                |value: &Value| spec::Literal::of(value).map_or(format!("{UNDEFINED:?}"), |it| it.to_string());
            let pairs =
                calls.iter().zip(&in_java).map(|(call, java)| (program.value(call), &java.items().unwrap()[at]));
            let pairs: Vec<_> = pairs.map(|(columns, java)| (spelled(&columns), spelled(java))).collect();
            defined += pairs.iter().filter(|(_, java)| !java.contains(UNDEFINED)).count();
            let first = pairs.iter().enumerate().find(|(_, (columns, java))| columns != java);
            disagreements
                .extend(first.map(|(seed, (columns, java))| format!("{formula} on {seed}: {columns}, but {java}")));
        }
    }
    disagreements.sort_by_key(String::len);
    assert!(disagreements.is_empty(), "{} disagree with Java:\n{}", disagreements.len(), disagreements.join("\n"));
    assert!(defined > FORMULAS * CALLS as usize / 2, "only {defined} values are defined");
}
