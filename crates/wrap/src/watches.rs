//! Writes the oracles of each member as a subclass of `OracleWatch`, and has them compiled.

use crate::{Error, embedded, unexpected};
use export::quoted;
use export::{Omission, judging};
use java::{ClassPath, Method, Type};
use jvm::{Generated, Launcher};
use model::Demand;
use oracles::{Clause, Contract, Topic};
use spec::Java;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

const PACKAGE: &str = "mantic.oracles";
const RUNTIME: [(&str, &str); 4] = embedded!("oracles": "OracleCall", "OracleFindings", "OracleIndex", "OracleWatch");

pub struct Watches {
    /// Their package and a dot. Nothing if the code is in the default package, which no other can name.
    pub(crate) prefix: String,
    /// The path and the text of each file.
    pub(crate) sources: Vec<(String, String)>,
    pub(crate) classes: Generated,
    /// Each as `OracleCall` names it, with the class that has its oracles.
    pub(crate) members: Vec<(String, String)>,
    pub oracles: usize,
    pub omissions: Vec<Omission>,
}

struct Watch<'t> {
    topic: Topic<'t>,
    contract: Contract,
    clauses: Vec<Clause>,
}

/// A line of Java, with the indices of the watch and of the clause that it stands for.
type Line = (String, Option<(usize, usize)>);

impl Watches {
    pub fn compile(launcher: &Launcher, path: &ClassPath, topics: &[Topic]) -> Result<Watches, Error> {
        let has_package = |topic: &Topic| spec::without_package(topic.class()) != topic.class();
        let prefix = if topics.iter().any(has_package) { format!("{PACKAGE}.") } else { String::new() };
        let mut omissions = Vec::new();
        let mut watches = Vec::new();
        for &topic in topics {
            let obstacle = (has_package(&topic) == prefix.is_empty()).then_some("its class is in the default package");
            watches.extend(Watch::new(path, topic, obstacle, &mut omissions));
        }
        loop {
            watches.retain(|watch| !watch.clauses.is_empty());
            let classes = classes(path, &watches);
            let sources = sources(&prefix, &classes);
            let borrowed = Vec::from_iter(sources.iter().map(|(file, text)| (&**file, &**text)));
            let rejections = match launcher.compile(&borrowed, &path.paths)? {
                Ok(classes) => {
                    let oracles = watches.iter().map(|watch| watch.clauses.len()).sum();
                    let owned = |it: &Watch| {
                        Vec::from_iter(it.members(path).into_iter().map(|name| (name, it.topic.class().into())))
                    };
                    let members = watches.iter().flat_map(owned).collect();
                    return Ok(Watches { prefix, sources, classes, members, oracles, omissions });
                }
                Err(rejections) => rejections,
            };
            let mut rejected = BTreeMap::new();
            for rejection in &rejections {
                let lines = classes.get(rejection.file.rsplit(['/', '\\']).next().unwrap_or_default());
                // The line of the package comes first.
                let clause = lines.and_then(|lines| lines.get(rejection.line.checked_sub(2)?)?.1);
                rejected.insert(clause.ok_or_else(|| unexpected(rejection))?, &rejection.message);
            }
            for ((watch, clause), message) in rejected.into_iter().rev() {
                let Clause { oracle, .. } = watches[watch].clauses.remove(clause);
                omissions.push(Omission::of_oracle(
                    watches[watch].topic,
                    &oracle,
                    &format!("javac rejects it: {message}"),
                ));
            }
        }
    }
}

impl<'t> Watch<'t> {
    fn new(path: &ClassPath, topic: Topic<'t>, obstacle: Option<&str>, omissions: &mut Vec<Omission>) -> Option<Self> {
        let contract = topic.contract(path);
        let mut clauses = Vec::new();
        for oracle in topic.oracles() {
            let clause = || {
                let contract = obstacle.map_or(contract.as_ref().ok_or("there is no such public member"), Err)?;
                if judging::changes_an_object(path, contract, &oracle.expr) {
                    return Err("it calls a method that changes its object, which could disturb a test");
                }
                contract.clause(path, oracle).map_err(|_| "it does not type-check")
            };
            match clause() {
                Ok(clause) => clauses.push(clause),
                Err(reason) => omissions.push(Omission::of_oracle(topic, oracle, reason)),
            }
        }
        Some(Watch { topic, contract: contract?, clauses })
    }

    /// As `OracleCall` names it, in each way that it can be called: a static method also through the class that
    /// declares it, and another also as the methods that it overrides, whose parameters may be wider.
    fn members(&self, path: &ClassPath) -> BTreeSet<String> {
        let Contract { class, method: Some(method), .. } = &self.contract else { return BTreeSet::new() };
        let named = |it: &Method| {
            format!("{}({})", it.name, Vec::from_iter(it.erased_params.iter().map(Type::type_name)).join(","))
        };
        if !judging::has_receiver(&self.contract) {
            return [class, &method.owner].map(|class| format!("{class}.{}", named(method))).into();
        }
        let above = Vec::from_iter(path.supertypes(class).iter().filter_map(|name| path.class(name)));
        let namesakes = above.iter().flat_map(|class| &class.methods).filter(|other| other.name == method.name);
        let leads_here = |other: &&Arc<Method>| {
            path.implementation(class, other).is_some_and(|target| target.descriptor == method.descriptor)
        };
        namesakes.filter(|other| other.is_virtual()).filter(leads_here).chain([method]).map(|it| named(it)).collect()
    }

    fn lines(&self, path: &ClassPath, index: usize) -> Vec<Line> {
        let (name, count) = (format!("Watch{index}"), self.clauses.len());
        let receiver = judging::has_receiver(&self.contract).then(|| "null".into());
        let names = listed(receiver.into_iter().chain(self.contract.site.params.iter().map(|(name, _)| quoted(name))));
        let mut lines = vec![format!("  static final class {name} extends OracleWatch {{")];
        lines.push("    static final Oracle[] ORACLES = {".into());
        for clause in &self.clauses {
            let (file, line) = clause.oracle.place().map_or(("null".into(), 0), |(file, line)| (quoted(file), line));
            lines.push(format!("      new Oracle({}, {file}, {line}),", quoted(&format!("{:#}", clause.oracle))));
        }
        let member = quoted(&format!("{:#}", self.topic));
        let cases = String::from_iter((0..count).map(|at| format!("case {at}: return parts{at}(); ")));
        lines.extend([
            "    };".into(),
            format!("    {name}(Object[] all) {{ super({member}, new String[] {{{names}}}, ORACLES, all); }}"),
            format!("    {}", judging::dispatch(count)),
            format!("    String parts(int at) throws Throwable {{ switch (at) {{ {cases}default: return null; }} }}"),
        ]);
        let mut lines = Vec::from_iter(lines.into_iter().map(|line| (line, None)));

        let parts_of = |clause: &Clause| match clause.demand {
            Demand::Holds { .. } => judging::parts(path, &self.contract, clause),
            Demand::Throws { .. } => Vec::new(),
        };
        let parts = Vec::from_iter(self.clauses.iter().map(parts_of));
        let variables = judging::variables(path, &self.contract);
        let mut java = Java::new(path, &variables);
        for (at, (clause, parts)) in self.clauses.iter().zip(&parts).enumerate() {
            let texts = listed(parts.iter().map(|(text, _)| quoted(text)));
            let values = String::from_iter(parts.iter().map(|(_, part)| format!(", () -> {}", java.expression(part))));
            let parts =
                format!("String parts{at}() throws Throwable {{ return listed(new String[] {{{texts}}}{values}); }}");
            lines.push((format!("    {} {parts}", judging::methods(&mut java, at, clause)), Some((index, at))));
        }
        lines.push(("  }".into(), None));
        lines
    }
}

/// By the name of its file: a class with the watches of each class that has oracles, and `OracleTable`.
fn classes(path: &ClassPath, watches: &[Watch]) -> BTreeMap<String, Vec<Line>> {
    let mut by_class = BTreeMap::<&str, Vec<_>>::new();
    watches
        .iter()
        .enumerate()
        .for_each(|(at, watch)| by_class.entry(&watch.contract.class).or_default().push((at, watch)));
    let (mut classes, mut fillings) = (BTreeMap::new(), String::new());
    for (class, watches) in by_class {
        let mut name = format!("OraclesOf{}", class.rsplit('.').next().unwrap_or(class).replace('$', ""));
        if classes.contains_key(&format!("{name}.java")) {
            name += &format!("_{}", classes.len());
        }
        let named = |at: usize| quoted(&format!("{name}$Watch{at}"));
        let invariants =
            watches.iter().find(|(_, it)| it.contract.method.is_none()).map_or("null".into(), |it| named(it.0));
        let mut head = vec![
            r#"@SuppressWarnings({"cast", "deprecation", "rawtypes", "removal", "static", "unchecked"})"#.into(),
            format!("final class {name} {{"),
            "  static void fill() {".into(),
        ];
        for (at, watch) in &watches {
            let row = |member: String| listed([quoted(&member), quoted(class), named(*at), invariants.clone()]);
            head.extend(watch.members(path).into_iter().map(|member| format!("    OracleIndex.add({});", row(member))));
        }
        head.push("  }".into());
        let nested = watches.iter().flat_map(|(at, watch)| watch.lines(path, *at));
        let lines = head.into_iter().map(|line| (line, None)).chain(nested).chain([("}".into(), None)]);
        classes.insert(format!("{name}.java"), lines.collect());
        fillings += &format!("    {name}.fill();\n");
    }
    let table = format!("final class OracleTable {{\n  static void fill() {{\n{fillings}  }}\n}}");
    classes.insert("OracleTable.java".into(), vec![(table, None)]);
    classes
}

fn sources(prefix: &str, classes: &BTreeMap<String, Vec<Line>>) -> Vec<(String, String)> {
    let package = format!("package {PACKAGE};");
    let runtime = RUNTIME.iter().map(|(file, text)| (*file, text.replacen(&package, "", 1).trim_start().to_owned()));
    let support = [("Formulas.java", spec::JAVA_SUPPORT.into()), ("OracleJudge.java", judging::JUDGE.into())];
    let text = |lines: &[Line]| String::from_iter(lines.iter().map(|(line, _)| format!("{line}\n")));
    let generated = classes.iter().map(|(file, lines)| (&**file, text(lines)));
    let head = if prefix.is_empty() { "" } else { &package };
    let placed = |(file, text): (&str, String)| {
        let renamed = |text: &str| text.replace("Formulas", "OracleForms");
        let (file, text) =
            if classes.contains_key(file) { (file.into(), text) } else { (renamed(file), renamed(&text)) };
        (format!("{}{file}", prefix.replace('.', "/")), format!("{head}\n{text}"))
    };
    runtime.chain(support).chain(generated).map(placed).collect()
}

fn listed(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}
