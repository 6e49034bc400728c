//! What mantic needs of a POM: an effective one from Maven, one as written, or a `project.xml` of Maven 1.

use std::collections::BTreeMap;

use roxmltree::{Document, Node, ParsingOptions};
use serde::{Deserialize, Serialize};

use super::{Dependency, xml};
use crate::glob::Selection;
use crate::jdk::feature_of;

/// In the groups of processors that write no code, and that often need another JDK.
const CHECKERS: [&str; 3] = ["errorprone", "error-prone", "nullaway"];

/// How the names of plugins start that are known to leave the code alone. Any other may write or rewrite it.
pub const HARMLESS_PLUGINS: &str = "animal-sniffer apache-rat bnd build-helper buildnumber central-publishing clirr \
    cobertura cyclonedx docker flatten fmt formatter frontend git-commit-id impsort jacoco japicmp jib license mantic \
    maven-bundle moditect nexus-staging plexus-component properties sortpom spdx spotless spring-boot springdoc \
    versions xml-maven";
const HARMLESS_IN_GOALS: [&str; 6] = ["check", "enforce", "report", "test", "validate", "verify"];

/// Those that end with the main classes. The first stands for a goal's own.
const EARLY_PHASES: [&str; 9] = [
    "",
    "validate",
    "initialize",
    "generate-sources",
    "process-sources",
    "generate-resources",
    "process-resources",
    "compile",
    "process-classes",
];

/// Paths are as the POM gives them: from its own folder, or from the tree's root if they start with `/`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Pom {
    pub group: String,
    pub artifact: String,
    pub version: String,
    pub packaging: String,
    /// The parent's artifact, and where its POM should be.
    pub parent: Option<(String, String)>,
    pub modules: Vec<String>,
    /// Modules that only a profile adds.
    pub profile_modules: Vec<String>,
    pub properties: BTreeMap<String, String>,
    pub dependencies: Vec<Dependency>,
    pub managed: Vec<Dependency>,
    /// Ids and addresses.
    pub repositories: Vec<(String, String)>,
    pub main: Layout,
    pub tests: Layout,
    pub level: Option<u32>,
    pub encoding: Option<String>,
    /// The annotation processors that it names apart from its dependencies.
    pub processors: Vec<Dependency>,
    /// Those of javac's options that change the classes.
    pub compiler_options: Vec<String>,
    /// Only its own tool can tell which code it generates or rewrites.
    pub generates_code: bool,
    /// Where that tool leaves what it makes, and its classes.
    pub output_folders: [String; 2],
    /// Jars that it runs with another version of.
    pub compiled_against: Vec<String>,
    /// Whether each folder in its own with a POM is a module, as from Maven 4 on.
    pub discovers_modules: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Layout {
    pub source_roots: Vec<String>,
    pub source_selection: Selection,
    pub resources: Vec<Resources>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Resources {
    pub folder: String,
    pub target: String,
    pub selection: Selection,
    pub filtered: bool,
}

impl Pom {
    /// Every `project` in `xml`. `parent` supplies what a POM as written inherits.
    /// The error completes a sentence that starts with the file's name.
    pub fn parse(xml: &str, parent: Option<&Pom>) -> Result<Vec<Pom>, String> {
        let xml = xml::checked(xml)?;
        let document = Document::parse_with_options(&xml, ParsingOptions { allow_dtd: true, ..Default::default() });
        let document = document.map_err(|cause| format!("is not valid XML: {cause}"))?;
        let root = document.root_element();
        let projects = if root.has_tag_name("projects") { select(root, "project") } else { vec![root] };
        let orphan = Pom::default();
        Ok(projects.into_iter().map(|project| Reader::new(project, parent.unwrap_or(&orphan)).pom()).collect())
    }
}

/// Replaces each `${name}` that `properties` knows.
pub fn interpolate(text: &str, properties: &BTreeMap<String, String>) -> String {
    // Properties may name one another, even in a circle.
    const DEEPEST: usize = 8;
    const MOST_GROWTH: usize = 1 << 20;
    let longest = text.len() + MOST_GROWTH;
    let mut text = text.to_owned();
    for _ in 0..DEEPEST {
        let mut pieces = text.split("${");
        let mut next = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match piece.split_once('}').and_then(|(name, rest)| Some((properties.get(name)?, rest))) {
                Some(_) if next.len() > longest => return text,
                Some((value, rest)) => next.extend([value, rest]),
                None => next.extend(["${", piece]),
            }
        }
        if next == text {
            break;
        }
        text = next;
    }
    text
}

/// A resource as Maven filters it, which also replaces each `@name@`.
pub fn filter(text: &str, properties: &BTreeMap<String, String>) -> String {
    let (mut rest, mut marked) = (text, String::new());
    while let Some((before, after)) = rest.split_once('@') {
        marked.push_str(before);
        match after.split_once('@').filter(|(name, _)| properties.contains_key(*name)) {
            Some((name, later)) => (marked, rest) = (marked + "${" + name + "}", later),
            None => (marked, rest) = (marked + "@", after),
        }
    }
    interpolate(&(marked + rest), properties)
}

struct Reader<'a> {
    project: Node<'a, 'a>,
    parent: &'a Pom,
    properties: BTreeMap<String, String>,
}

impl<'a> Reader<'a> {
    fn new(project: Node<'a, 'a>, parent: &'a Pom) -> Reader<'a> {
        let raw = |node: Node| node.text().unwrap_or_default().trim().to_owned();
        let mut properties = parent.properties.clone();
        for property in select(project, "properties").iter().flat_map(Node::children).filter(Node::is_element) {
            properties.insert(property.tag_name().name().to_owned(), raw(property));
        }
        for name in ["groupId", "artifactId", "version", "name"] {
            let inherited = select(project, &format!("parent/{name}"));
            properties.extend(inherited.first().map(|&node| (format!("project.parent.{name}"), raw(node))));
            if let Some(&node) = select(project, name).first().or(inherited.first()) {
                properties.extend(["project", "pom"].map(|prefix| (format!("{prefix}.{name}"), raw(node))));
            }
        }
        properties.extend(["basedir", "project.basedir"].map(|name| (name.to_owned(), ".".to_owned())));
        Reader { project, parent, properties }
    }

    fn pom(self) -> Pom {
        let project = self.project;
        let managed = self.dependencies(project, "dependencyManagement/dependencies/dependency", &self.parent.managed);
        let mut dependencies = self.dependencies(project, "dependencies/dependency", &self.parent.dependencies);
        dependencies.iter_mut().for_each(|dependency| dependency.complete_from(&managed));
        let repositories = select(project, "repositories/repository").into_iter();
        let repositories = repositories.map(|node| (self.text(node, "id"), self.text(node, "url")));
        let compiler = self.compiler_configurations();
        let mut processors = self.processors(&compiler);
        processors.iter_mut().for_each(|processor| processor.complete_from(&managed));
        Pom {
            group: interpolate("${project.groupId}", &self.properties),
            artifact: self.text(project, "artifactId"),
            version: interpolate("${project.version}", &self.properties),
            packaging: self.text(project, "packaging"),
            parent: select(project, "parent").first().map(|&parent| {
                let path = self.texts(parent, "relativePath").pop().unwrap_or_else(|| "..".to_owned());
                (self.text(parent, "artifactId"), path)
            }),
            modules: [self.texts(project, "modules/module"), self.texts(project, "subprojects/subproject")].concat(),
            profile_modules: ["modules/module", "subprojects/subproject"]
                .iter()
                .flat_map(|path| self.texts(project, &format!("profiles/profile/{path}")))
                .collect(),
            discovers_modules: self.discovers_modules(),
            dependencies,
            managed,
            repositories: repositories.chain(self.parent.repositories.clone()).collect(),
            main: Layout {
                source_roots: self.source_roots("build/sourceDirectory", "src/main/java", "add-source"),
                source_selection: compiler.first().map(|&node| self.selection(node)).unwrap_or_default(),
                resources: self.resources("build/resources/resource", "src/main/resources"),
            },
            tests: Layout {
                source_roots: self.source_roots("build/testSourceDirectory", "src/test/java", "add-test-source"),
                source_selection: Selection::default(),
                resources: self.resources("build/testResources/testResource", "src/test/resources"),
            },
            level: self.level(&compiler),
            encoding: self.settings(&compiler, "encoding", &["project.build.sourceEncoding"]).into_iter().next(),
            processors,
            compiler_options: self.compiler_options(&compiler),
            generates_code: self.generates_code(),
            output_folders: [("directory", "target"), ("outputDirectory", "target/classes")].map(|(tag, usual)| {
                self.texts(project, &format!("build/{tag}")).pop().unwrap_or_else(|| usual.to_owned())
            }),
            compiled_against: Vec::new(),
            properties: self.properties,
        }
    }

    fn discovers_modules(&self) -> bool {
        let namespace = self.project.tag_name().namespace().unwrap_or_default();
        let stated = self.text(self.project, "modelVersion");
        let model = if stated.is_empty() { namespace.rsplit('/').next().unwrap_or_default() } else { &stated };
        let lists_none = ["modules", "subprojects"].iter().all(|tag| select(self.project, tag).is_empty());
        model > "4.0.0" && lists_none && self.text(self.project, "packaging") == "pom"
    }

    /// Whether a plugin may write or rewrite code. Nothing need miss that code at compile time, so javac cannot tell.
    fn generates_code(&self) -> bool {
        let may_write = |plugin: Node<'a, 'a>| {
            let name = self.text(plugin, "artifactId");
            let phases: &[&str] = match &*self.text(plugin, "groupId") {
                // Of Maven's own plugins, only Ant's can do anything. Before these phases, it mostly copies files.
                "" | "org.apache.maven.plugins" if name == "maven-antrun-plugin" => &["compile", "process-classes"],
                "" | "org.apache.maven.plugins" => &[],
                _ if HARMLESS_PLUGINS.split(' ').any(|start| name.starts_with(start)) => &[],
                _ => &EARLY_PHASES,
            };
            let is_early = |execution: &Node<'a, 'a>| phases.contains(&self.text(*execution, "phase").as_str());
            let executions = select(plugin, "executions/execution").into_iter().filter(is_early);
            let mut goals = executions.flat_map(|execution| self.texts(execution, "goals/goal"));
            goals.any(|goal| !HARMLESS_IN_GOALS.iter().any(|word| goal.to_lowercase().contains(word)))
        };
        select(self.project, "build/plugins/plugin").into_iter().any(may_write)
    }

    fn dependencies(&self, node: Node<'a, 'a>, path: &str, inherited: &[Dependency]) -> Vec<Dependency> {
        let read = |node: Node<'a, 'a>| {
            // Maven 1 could give one `id` for both, and a scope as a property.
            let name = |tag| self.texts(node, tag).pop().unwrap_or_else(|| self.text(node, "id"));
            let exclusions = select(node, "exclusions/exclusion").into_iter();
            Dependency {
                group: name("groupId"),
                artifact: name("artifactId"),
                version: self.text(node, "version"),
                classifier: self.text(node, "classifier"),
                kind: self.text(node, "type"),
                scope: self.texts(node, "scope").pop().unwrap_or_else(|| self.text(node, "properties/scope")),
                optional: self.text(node, "optional") == "true",
                system_path: self.text(node, "systemPath"),
                exclusions: exclusions
                    .map(|node| (self.text(node, "groupId"), self.text(node, "artifactId")))
                    .collect(),
            }
        };
        let own = select(node, path).into_iter().map(read);
        own.chain(inherited.iter().cloned()).filter(|dependency| dependency.kind != "plugin").collect()
    }

    fn processors(&self, compiler: &[Node<'a, 'a>]) -> Vec<Dependency> {
        // Maven takes any tag for an entry, and these are the ones in use.
        let paths =
            ["path", "annotationProcessorPath", "dependency"].map(|it| format!("annotationProcessorPaths/{it}"));
        let named = |&node| paths.iter().flat_map(|path| self.dependencies(node, path, &[])).collect::<Vec<_>>();
        let mut processors = compiler.iter().map(named).find(|named| !named.is_empty()).unwrap_or_default();
        processors.retain(|processor| !CHECKERS.iter().any(|checker| processor.group.contains(checker)));
        processors
    }

    fn compiler_options(&self, compiler: &[Node<'a, 'a>]) -> Vec<String> {
        let is_set = |tag, value: &str| {
            self.settings(compiler, tag, &[&format!("maven.compiler.{tag}")]).first().is_some_and(|it| it == value)
        };
        let paths = ["compilerArgs/arg", "compilerArgs/compilerArg", "compilerArgument"];
        let mut options: Vec<String> = paths.iter().flat_map(|path| self.settings(compiler, path, &[])).collect();
        options.retain(|option| option.starts_with("-A") || ["-parameters", "-proc:none"].contains(&option.as_str()));
        options.extend(is_set("parameters", "true").then(|| "-parameters".to_owned()));
        options.extend(is_set("proc", "none").then(|| "-proc:none".to_owned()));
        options
    }

    fn source_roots(&self, path: &str, usual: &str, adding_goal: &str) -> Vec<String> {
        let mut own = self.declared_sources(usual);
        if own.is_empty() {
            own.push(self.texts(self.project, path).pop().unwrap_or_else(|| usual.into()));
        }
        let executions = self.plugins("build-helper-maven-plugin").into_iter();
        let executions = executions.flat_map(|plugin| select(plugin, "executions/execution"));
        let added = executions
            .filter(|&execution| self.texts(execution, "goals/goal").iter().any(|goal| goal == adding_goal))
            .flat_map(|execution| self.texts(execution, "configuration/sources/source"));
        own.into_iter().chain(added).collect()
    }

    /// Those of Maven 4's `sources` that have the scope and the language of the `usual` folder, such as `src/main/java`.
    fn declared_sources(&self, usual: &str) -> Vec<String> {
        let folder = |source: Node<'a, 'a>| {
            let or = |tag, default: &str| self.texts(source, tag).pop().unwrap_or_else(|| default.to_owned());
            let (kind, module) =
                (format!("{}/{}", or("scope", "main"), or("lang", "java")), self.text(source, "module"));
            let is_wanted = usual.ends_with(&kind) && self.text(source, "targetVersion").is_empty();
            (is_wanted && self.text(source, "enabled") != "false")
                .then(|| or("directory", &format!("src/{module}/{kind}")))
        };
        select(self.project, "build/sources/source").into_iter().filter_map(folder).collect()
    }

    fn resources(&self, path: &str, usual: &str) -> Vec<Resources> {
        let read = |node| Resources {
            folder: self.text(node, "directory"),
            target: self.text(node, "targetPath"),
            selection: self.selection(node),
            filtered: self.text(node, "filtering") == "true",
        };
        let of_sources =
            self.declared_sources(usual).into_iter().map(|folder| Resources { folder, ..Resources::default() });
        let declared: Vec<Resources> = select(self.project, path).into_iter().map(read).chain(of_sources).collect();
        let usual = || vec![Resources { folder: usual.to_owned(), ..Resources::default() }];
        if declared.is_empty() { usual() } else { declared }
    }

    fn level(&self, compiler: &[Node<'a, 'a>]) -> Option<u32> {
        let release = self.settings(compiler, "release", &["maven.compiler.release"]);
        let source = self.settings(compiler, "source", &["maven.compiler.source", "maven.compile.source"]);
        release.iter().chain(&source).find_map(|level| feature_of(level)).or(self.parent.level)
    }

    /// The most specific first.
    fn compiler_configurations(&self) -> Vec<Node<'a, 'a>> {
        let plugins = self.plugins("maven-compiler-plugin");
        let executions = plugins.iter().flat_map(|&plugin| select(plugin, "executions/execution"));
        let main = executions.filter(|&execution| {
            self.text(execution, "id") == "default-compile" && self.text(execution, "phase") != "none"
        });
        main.chain(plugins.iter().copied()).flat_map(|node| select(node, "configuration")).collect()
    }

    /// The values that a setting of the compiler is given, in the order of their precedence.
    fn settings(&self, compiler: &[Node<'a, 'a>], tag: &str, properties: &[&str]) -> Vec<String> {
        let configured = compiler.iter().flat_map(|&configuration| self.texts(configuration, tag));
        let defaults = properties.iter().map(|name| interpolate(&format!("${{{name}}}"), &self.properties));
        configured.chain(defaults).filter(|value| !value.is_empty() && !value.contains("${")).collect()
    }

    fn plugins(&self, artifact: &str) -> Vec<Node<'a, 'a>> {
        let paths = ["build/plugins/plugin", "build/pluginManagement/plugins/plugin"];
        let plugins = paths.into_iter().flat_map(|path| select(self.project, path));
        plugins.filter(|&plugin| self.text(plugin, "artifactId") == artifact).collect()
    }

    fn selection(&self, node: Node<'a, 'a>) -> Selection {
        Selection { includes: self.texts(node, "includes/include"), excludes: self.texts(node, "excludes/exclude") }
    }

    fn texts(&self, node: Node<'a, 'a>, path: &str) -> Vec<String> {
        let texts = select(node, path).into_iter().map(|node| node.text().unwrap_or_default().trim());
        texts.map(|text| interpolate(text, &self.properties)).collect()
    }

    fn text(&self, node: Node<'a, 'a>, path: &str) -> String {
        self.texts(node, path).pop().unwrap_or_default()
    }
}

/// The elements at a path of tag names below `node`.
fn select<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, name| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::Pom;

    #[test]
    fn a_pom_as_written_inherits_versions_and_the_level() {
        let parent = "<project><name>S&oslash;ren</name>
            <properties><lib>2.${minor}</lib><minor>1</minor>
              <maven.compiler.source>1.5</maven.compiler.source></properties>
            <dependencyManagement><dependencies><dependency>
              <groupId>g</groupId><artifactId>lib</artifactId><version>${lib}</version>
            </dependency></dependencies></dependencyManagement></project>";
        let child = "<project><dependencies>
            <dependency><groupId>g</groupId><artifactId>lib</artifactId></dependency>
            <dependency><id>old</id><version>1</version></dependency>
            <dependency><id>tests</id><version>1</version><scope>test</scope></dependency>
            </dependencies></project>";
        let parent = Pom::parse(parent, None).unwrap().remove(0);
        let child = Pom::parse(child, Some(&parent)).unwrap().remove(0);
        let dependencies: Vec<String> =
            child.dependencies.iter().filter(|it| !it.is_for_tests()).map(ToString::to_string).collect();
        assert_eq!(dependencies, ["g:lib:2.1", "old:old:1"]);
        assert_eq!(child.level, Some(5));
    }

    #[test]
    fn a_damaged_pom_is_read_or_refused_and_no_property_grows_without_end() {
        let pom = "<?xml version='1.0'?><project><!-- a --><artifactId>a&amp;&oslash;</artifactId>
            <properties><a>${a}${b}</a><b><![CDATA[<${a}>]]></b></properties><build><plugins><plugin>
            <artifactId>maven-compiler-plugin</artifactId><configuration><release>${b}</release><proc/>
            </configuration></plugin></plugins></build></project>";
        fuzz::each_variation(&[pom], |xml| assert!(Pom::parse(xml, None).is_ok() || xml != pom));
        let circle = format!("<project><properties><a>{}</a></properties>", "${a}".repeat(1_000));
        let read = Pom::parse(&(circle + "<artifactId>${a}</artifactId></project>"), None).unwrap();
        assert!(read[0].artifact.len() < 2 << 20);
        assert!(Pom::parse(&"<a>".repeat(1_000_000), None).unwrap_err().contains("more than 100 deep"));
    }
}
