//! A class of tests, and its source for each framework.

use crate::imports;
use java::ClassPath;
use std::collections::BTreeSet;
use std::ops::Range;

/// The first line of each file. A file without it is not mantic's to replace.
pub const MARK: &str = "// Written by `mantic export`, which replaces this file unless this line is removed.";

/// What a test may need of `OracleSupport`.
const SUPPORT: &str = "OldValues allMatch anyMatch check exists field forall isTrue max min near noneMatch reach same \
    shown sum thrownBy type";

const ASSERTIONS: &str = "assertArrayEquals assertEquals assertFalse assertNull assertThrows assertTrue";

const MOCKITO: &str = "org.mockito.Mockito";

#[derive(Clone, Copy, PartialEq)]
pub enum Framework {
    JUnit5,
    JUnit4,
    Jqwik,
}

pub struct TestClass {
    /// Empty for the default package.
    pub package: String,
    pub name: String,
    pub tests: Vec<Test>,
}

#[derive(Default)]
pub struct Test {
    pub name: String,
    /// The oracles or the witness that it stands for.
    pub subjects: Vec<String>,
    pub(crate) params: Vec<String>,
    pub(crate) body: Vec<Statement>,
    /// The lines of a method that it calls.
    pub(crate) helper: Vec<String>,
    pub(crate) declares: Declares,
}

/// What a test says that it throws.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Declares {
    Nothing,
    Exception,
    #[default]
    Throwable,
}

#[derive(PartialEq)]
pub(crate) enum Statement {
    Plain(String),
    /// Of a property, with the text to fail with.
    Assert {
        condition: String,
        message: String,
    },
}

pub struct SourceFile {
    /// From the source root, with slashes.
    pub path: String,
    pub text: String,
    /// The lines of each test, from 1.
    pub tests: Vec<Range<usize>>,
}

/// A file for each class, in their order, and then the support of the packages that need it.
pub fn source_files(path: &ClassPath, classes: &[TestClass], framework: Framework) -> Vec<SourceFile> {
    let mut files: Vec<_> = classes.iter().map(|class| class.source(path, framework)).collect();
    let needy = classes.iter().zip(&files).filter(|(_, file)| file.text.contains(" extends OracleSupport {"));
    for package in needy.map(|(class, _)| &class.package).collect::<BTreeSet<_>>() {
        let forms = spec::JAVA_SUPPORT.replace("Formulas", "OracleForms");
        for (name, body) in [("OracleForms", &*forms), ("OracleSupport", include_str!("OracleSupport.java"))] {
            files.push(SourceFile { path: file_path(package, name), text: head(package) + body, tests: Vec::new() });
        }
    }
    files
}

/// The class that tests a class of that qualified name. It is made if there is none.
pub(crate) fn class_for<'c>(classes: &'c mut Vec<TestClass>, tested: &str, suffix: &str) -> &'c mut TestClass {
    let simple = spec::without_package(tested);
    let package = tested[..tested.len() - simple.len()].trim_end_matches('.');
    let name = simple.replace('.', "") + suffix;
    let at = classes.iter().position(|it| it.package == package && it.name == name).unwrap_or_else(|| {
        classes.push(TestClass { package: package.into(), name, tests: Vec::new() });
        classes.len() - 1
    });
    &mut classes[at]
}

pub(crate) fn needs_support(source: &str) -> bool {
    let words = words(source);
    SUPPORT.split(' ').any(|name| words.contains(name) && source.contains(&format!("{name}(")))
}

/// The names in Java source, with their dots.
fn words(source: &str) -> BTreeSet<&str> {
    let stretches = spec::code_stretches(source).into_iter();
    stretches.flat_map(|stretch| source[stretch].split(|c: char| !c.is_alphanumeric() && !"._".contains(c))).collect()
}

/// The text as a Java string literal.
pub fn quoted(text: &str) -> String {
    spec::Literal::string(text).to_string()
}

impl TestClass {
    pub fn qualified_name(&self) -> String {
        format!("{}.{}", self.package, self.name).trim_start_matches('.').into()
    }

    pub fn uses_mockito(&self) -> bool {
        self.tests.iter().any(|test| imports::with_static_import(MOCKITO, &test.source(Framework::JUnit5)).1)
    }

    /// Adds a number to the name if a test has it already.
    pub(crate) fn free_name(&self, name: &str) -> String {
        let mut numbered = (1..).map(|n| if n == 1 { name.to_owned() } else { format!("{name}_{n}") });
        numbered.find(|name| self.tests.iter().all(|test| test.name != *name)).expect("numbers do not run out")
    }

    fn source(&self, path: &ClassPath, framework: Framework) -> SourceFile {
        let methods: Vec<_> = self.tests.iter().map(|test| test.source(framework)).collect();
        let (body, uses_mockito) = imports::with_static_import(MOCKITO, &methods.join("\n"));
        let warnings = match framework {
            Framework::Jqwik => vec!["deprecation", "rawtypes", "unchecked"],
            _ => imports::warnings(path, &body),
        };
        let suppression = match Vec::from_iter(warnings.into_iter().map(quoted)).join(", ") {
            none if none.is_empty() => none,
            some => format!("@SuppressWarnings({{{some}}})\n"),
        };
        let (body, mut imports) = imports::shortened(path, &self.package, &body);
        let words = words(&body);
        let (assertions, annotations): (_, &[_]) = match framework {
            Framework::JUnit5 => ("org.junit.jupiter.api.Assertions", &["org.junit.jupiter.api.Test"]),
            Framework::JUnit4 => ("org.junit.Assert", &["org.junit.Test"]),
            Framework::Jqwik => {
                ("", &["net.jqwik.api.ForAll", "net.jqwik.api.Property", "net.jqwik.api.constraints.IntRange"])
            }
        };
        imports.extend(annotations.iter().filter(|it| words.contains(spec::without_package(it))).map(|&it| it.into()));
        let asserting = ASSERTIONS.split(' ').filter(|name| words.contains(name));
        let statics =
            asserting.map(|name| format!("{assertions}.{name}")).chain(uses_mockito.then(|| format!("{MOCKITO}.*")));
        let statics = String::from_iter(statics.map(|member| format!("import static {member};\n")));
        let imports = String::from_iter(imports.iter().map(|class| format!("import {class};\n")));
        let parent = if needs_support(&body) { " extends OracleSupport" } else { "" };
        let top = format!(
            "{}{statics}{}{imports}\n{suppression}public class {}{parent} {{\n",
            head(&self.package),
            if statics.is_empty() { "" } else { "\n" },
            self.name,
        );
        let mut next = top.lines().count() + 1;
        let place = |method: &String| {
            let lines = next..next + method.lines().count();
            next = lines.end + 1;
            lines
        };
        let tests = methods.iter().map(place).collect();
        SourceFile { path: file_path(&self.package, &self.name), text: format!("{top}{body}}}\n"), tests }
    }
}

impl Test {
    /// For a test in which javac finds a checked exception. Tells whether it could declare more.
    pub fn declare_more(&mut self) -> bool {
        let declared = self.declares;
        self.declares = if declared == Declares::Nothing { Declares::Exception } else { Declares::Throwable };
        self.declares != declared
    }

    /// Has it run under the locale and the zone in which its values were found. Tells whether that is new.
    pub fn pin_locale_and_zone(&mut self) -> bool {
        const BEFORE: [&str; 5] = [
            "java.util.Locale usualLocale = java.util.Locale.getDefault();",
            "java.util.TimeZone usualZone = java.util.TimeZone.getDefault();",
            "java.util.Locale.setDefault(java.util.Locale.US);",
            "java.util.TimeZone.setDefault(java.util.TimeZone.getTimeZone(\"UTC\"));",
            "try {",
        ];
        const AFTER: [&str; 4] = [
            "} finally {",
            "java.util.Locale.setDefault(usualLocale);",
            "java.util.TimeZone.setDefault(usualZone);",
            "}",
        ];
        let is_new = !matches!(self.body.first(), Some(Statement::Plain(line)) if line == BEFORE[0]);
        if is_new {
            self.body.splice(..0, BEFORE.map(|line| Statement::Plain(line.into())));
            self.body.extend(AFTER.map(|line| Statement::Plain(line.into())));
        }
        is_new
    }

    fn source(&self, framework: Framework) -> String {
        let statement = |statement: &Statement| match statement {
            Statement::Plain(text) => text.clone(),
            Statement::Assert { condition, message } => format!("check({condition}, {});", quoted(message)),
        };
        let annotation = if framework == Framework::Jqwik { "@Property" } else { "@Test" };
        let throws = match self.declares {
            Declares::Nothing => "",
            Declares::Exception => " throws Exception",
            Declares::Throwable => " throws Throwable",
        };
        let head = [annotation.into(), format!("public void {}({}){throws} {{", self.name, self.params.join(", "))];
        let lines =
            head.into_iter().chain(self.body.iter().map(statement)).chain(["}".into()]).chain(self.helper.clone());
        let mut depth = 1;
        let indented = |line: String| {
            depth -= usize::from(line.starts_with('}'));
            let text = format!("{}{line}", "  ".repeat(depth));
            depth += usize::from(line.ends_with('{'));
            format!("{}\n", text.trim_end())
        };
        lines.map(indented).collect()
    }
}

fn head(package: &str) -> String {
    if package.is_empty() { format!("{MARK}\n\n") } else { format!("{MARK}\npackage {package};\n\n") }
}

fn file_path(package: &str, class: &str) -> String {
    format!("{}/{class}.java", package.replace('.', "/")).trim_start_matches('/').into()
}
