//! Modules that disagree on a library or a resource.

use crate::common::{Workspace, members};

const MODULES: [&str; 3] = ["a", "b", "needs_b"];

fn project() -> Workspace {
    let workspace = Workspace::new();
    for module in ["a", "b"] {
        let source = format!(
            "package {module}; public class Form {{
            public static boolean lacks(String... all) {{ return org.apache.commons.lang3.StringUtils.isAnyEmpty(all); }}
            public static int port() throws Exception {{ return Form.class.getResourceAsStream(\"/port\").read(); }} }}"
        );
        workspace.write(&format!("{module}/src/main/java/{module}/Form.java"), source);
        workspace.write(&format!("{module}/src/main/resources/port"), "1");
    }
    let caller = "package needs_b; public class App { public static boolean run() { return b.Form.lacks(); } }";
    workspace.write("needs_b/src/main/java/needs_b/App.java", caller);
    workspace
}

/// `use_lang` gives a module a release of Commons Lang.
fn assert_each_module_answers_for_itself(workspace: &Workspace, use_lang: impl Fn(&str, &str)) {
    let changed_by_commit = || {
        workspace.commit();
        let report = workspace.json(&["HEAD~1", "HEAD", "--formulas", "0", "--calls", "500"]);
        let changed = members(&report).iter().filter(|it| it["verdict"] == "changed");
        Vec::from_iter(changed.map(|it| format!("{}.{}", it["class"], it["name"]).replace('"', "")))
    };
    ["a", "b"].iter().for_each(|module| use_lang(module, "3.5"));
    workspace.commit();
    use_lang("a", "3.6");
    assert_eq!(changed_by_commit(), ["a.Form.lacks"]);
    use_lang("b", "3.6");
    assert_eq!(changed_by_commit(), ["b.Form.lacks", "needs_b.App.run"]);
    workspace.write("b/src/main/resources/port", "2");
    assert_eq!(changed_by_commit(), ["b.Form.port"]);
}

#[test]
fn each_maven_module_is_compared_with_its_own_libraries_and_resources() {
    let workspace = project();
    let pom = |artifact: &str, rest: &str| {
        let name = format!("<groupId>p</groupId><artifactId>{artifact}</artifactId><version>1</version>");
        format!("<project><modelVersion>4.0.0</modelVersion>{name}{rest}</project>")
    };
    let depend = |module: &str, [group, artifact, version]: [&str; 3]| {
        let name = format!("<groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version>");
        let dependencies = format!("<dependencies><dependency>{name}</dependency></dependencies>");
        workspace.write(&format!("{module}/pom.xml"), pom(module, &dependencies));
    };
    let modules = MODULES.map(|module| format!("<module>{module}</module>")).concat();
    workspace.write("pom.xml", pom("all", &format!("<packaging>pom</packaging><modules>{modules}</modules>")));
    depend("needs_b", ["p", "b", "1"]);
    let use_lang = |module: &str, version: &str| depend(module, ["org.apache.commons", "commons-lang3", version]);
    assert_each_module_answers_for_itself(&workspace, use_lang);
}

#[test]
fn so_is_each_project_of_a_gradle_build() {
    let workspace = project();
    let toolchain = crate::common::toolchain();
    let depend = |module: &str, what: &str| {
        let script = format!("plugins {{ id 'java' }}\ndependencies {{ implementation {what} }}");
        workspace.write(&format!("{module}/build.gradle"), script);
    };
    workspace.write("settings.gradle", format!("include '{}'", MODULES.join("', '")));
    depend("needs_b", "project(':b')");
    assert_each_module_answers_for_itself(&workspace, |module, version| {
        let jar = toolchain.artifact(&format!("org.apache.commons:commons-lang3:{version}")).unwrap();
        let name = format!("libs/commons-lang3-{version}.jar");
        workspace.write(&name, std::fs::read(jar).unwrap());
        depend(module, &format!("files('../{name}')"));
    });
}
