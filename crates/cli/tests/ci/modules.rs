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

fn lang(version: &str) -> [&str; 3] {
    ["org.apache.commons", "commons-lang3", version]
}

fn changed_by_last_commit(workspace: &Workspace) -> Vec<String> {
    let report = workspace.json(&["HEAD~1", "HEAD", "--formulas", "0", "--calls", "500"]);
    let changed = members(&report).iter().filter(|it| it["verdict"] == "changed");
    changed.map(|it| format!("{}.{}", it["class"], it["name"]).replace('"', "")).collect()
}

/// `use_lang` gives a module a release of Commons Lang.
fn assert_each_module_answers_for_itself(workspace: &Workspace, use_lang: impl Fn(&str, &str)) {
    let changed_by_commit = || {
        workspace.commit();
        changed_by_last_commit(workspace)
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

fn pom([group, artifact, version]: [&str; 3], rest: &str) -> String {
    let name = format!("<groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version>");
    format!("<project><modelVersion>4.0.0</modelVersion>{name}{rest}</project>")
}

fn dependencies([group, artifact, version]: [&str; 3]) -> String {
    let name = format!("<groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version>");
    format!("<dependencies><dependency>{name}</dependency></dependencies>")
}

fn list_modules(workspace: &Workspace, modules: &[&str]) {
    let modules: String = modules.iter().map(|module| format!("<module>{module}</module>")).collect();
    workspace
        .write("pom.xml", pom(["p", "all", "1"], &format!("<packaging>pom</packaging><modules>{modules}</modules>")));
}

fn write_pom(workspace: &Workspace, module: &str, rest: &str) {
    workspace.write(&format!("{module}/pom.xml"), pom(["p", module, "1"], rest));
}

#[test]
fn each_maven_module_is_compared_with_its_own_libraries_and_resources() {
    let workspace = project();
    list_modules(&workspace, &MODULES);
    write_pom(&workspace, "needs_b", &dependencies(["p", "b", "1"]));
    assert_each_module_answers_for_itself(&workspace, |module, version| {
        write_pom(&workspace, module, &dependencies(lang(version)))
    });
}

#[test]
fn a_library_that_another_one_brings_along_counts_too() {
    let workspace = project();
    list_modules(&workspace, &["a", "b"]);
    let name = ["example.fixture", "brings-lang", "1"];
    let packaged = format!("<packaging>pom</packaging>{}", dependencies(lang("3.5")));
    workspace.write("repo/example/fixture/brings-lang/1/brings-lang-1.pom", pom(name, &packaged));
    let repository = "<repository><id>here</id><url>${project.baseUri}../repo</url></repository>";
    let indirect = dependencies(name).replace("</version>", "</version><type>pom</type>");
    write_pom(&workspace, "b", &dependencies(lang("3.5")));
    for version in ["3.5", "3.6"] {
        let managed = format!("<dependencyManagement>{}</dependencyManagement>", dependencies(lang(version)));
        write_pom(&workspace, "a", &format!("<repositories>{repository}</repositories>{managed}{indirect}"));
        workspace.commit();
    }
    assert_eq!(changed_by_last_commit(&workspace), ["a.Form.lacks"]);
}

#[test]
fn a_release_of_a_sibling_is_not_the_sibling() {
    let workspace = project();
    list_modules(&workspace, &["a", "lang"]);
    workspace.write("lang/pom.xml", pom(lang("4-SNAPSHOT"), ""));
    let write_sibling = |result: bool| {
        let method = format!("public static boolean isAnyEmpty(CharSequence... all) {{ return {result}; }}");
        let source = format!("package org.apache.commons.lang3; public class StringUtils {{ {method} }}");
        workspace.write("lang/src/main/java/StringUtils.java", source);
    };
    write_sibling(true);
    for version in ["3.5", "3.6"] {
        write_pom(&workspace, "a", &dependencies(lang(version)));
        workspace.commit();
    }
    assert_eq!(changed_by_last_commit(&workspace), ["a.Form.lacks"]);
    write_sibling(false);
    workspace.commit();
    assert_eq!(changed_by_last_commit(&workspace), ["org.apache.commons.lang3.StringUtils.isAnyEmpty"]);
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

#[test]
fn edited_code_and_accepted_oracles_meet_their_own_modules_resource() {
    let workspace = Workspace::new();
    list_modules(&workspace, &["a", "b"]);
    let write = |module: &str, port: &str, result: &str| {
        let method = format!("int port = Form.class.getResourceAsStream(\"/port\").read() - '0'; return {result};");
        let class = format!("public class Form {{ public static int port() throws Exception {{ {method} }} }}");
        workspace.write(&format!("{module}/src/main/java/{module}/Form.java"), format!("package {module}; {class}"));
        workspace.write(&format!("{module}/src/main/resources/port"), port);
        write_pom(&workspace, module, "");
        workspace.commit();
    };
    write("a", "1", "port");
    write("b", "2", "port");
    assert_eq!(workspace.run(&["infer", "--accept", "--calls", "100"]).status, 0);
    assert_eq!(workspace.run(&["check", "--calls", "100"]).status, 0);
    assert!(workspace.run(&["export", "--to", "out", "--calls", "100"]).stdout.ends_with("and left out 0.\n"));
    let mutated = workspace.run(&["mutate", "--class", "b.Form", "--calls", "100", "--format", "json"]).stdout;
    assert!(mutated.contains("result == 2") && !mutated.contains("result == 1"), "{mutated}");
    // With the other module's resource, this would change nothing.
    write("b", "2", "port * port");
    assert_eq!(changed_by_last_commit(&workspace), ["b.Form.port"]);
    let broken = workspace.run(&["check", "--calls", "100"]);
    assert!(broken.status == 1 && broken.stdout.contains("result == 2"), "{}{}", broken.stdout, broken.stderr);
}
