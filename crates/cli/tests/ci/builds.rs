//! Kinds of build whose changes do not lie in the project's plain sources.

use crate::common::{Workspace, members, toolchain, verdicts};

#[test]
fn a_change_in_the_versioned_classes_of_a_jar_is_seen() {
    let workspace = Workspace::new();
    for (folder, result) in [("base", 1), ("old", 2), ("new", 3)] {
        workspace
            .write("A.java", format!("package p; public class A {{ public static int f() {{ return {result}; }} }}"));
        workspace.tool("javac", &["--release", "11", "-d", folder, "A.java"]);
    }
    for version in ["old", "new"] {
        let jar = format!("{version}.jar");
        workspace.tool("jar", &["-cf", &jar, "-C", "base", ".", "--release", "11", "-C", version, "."]);
    }
    let report = workspace.json(&["old.jar", "new.jar", "--formulas", "0"]);
    assert_eq!(verdicts(&report), ["f changed"]);
    assert_eq!(members(&report)[0]["witness"]["new"], "3");
}

#[test]
fn a_spring_boot_jar_and_a_war_bring_their_libraries() {
    for (root, kind) in [("BOOT-INF", "jar"), ("WEB-INF", "war")] {
        let workspace = Workspace::new();
        workspace.write("L.java", "package lib; public class L { public static int one() { return 1; } }");
        workspace.write("Launcher.java", "package boot; public class Launcher { }");
        workspace.tool("javac", &["-d", "lib", "L.java"]);
        for (version, sign) in [("old", '+'), ("new", '-')] {
            let source =
                format!("package p; public class A {{ public static int f() {{ return 5 {sign} lib.L.one(); }} }}");
            workspace.write("A.java", source);
            workspace.write(&format!("{version}/index.jsp"), version);
            workspace.write(&format!("{version}/{root}/lib/.keep"), "");
            workspace.tool("javac", &["-cp", "lib", "-d", &format!("{version}/{root}/classes"), "A.java"]);
            workspace.tool("javac", &["-d", version, "Launcher.java"]);
            workspace.tool("jar", &["-cf", &format!("{version}/{root}/lib/lib-1.jar"), "-C", "lib", "."]);
            workspace.tool("jar", &["-cf", &format!("{version}.{kind}"), "-C", version, "."]);
        }
        let report = workspace.json(&[&format!("old.{kind}"), &format!("new.{kind}"), "--formulas", "0"]);
        assert_eq!(verdicts(&report), ["f changed"]);
        assert_eq!(members(&report)[0]["witness"]["new"], "4");
        assert_eq!(report["edits"].to_string().contains("index.jsp"), kind == "war");
    }
}

#[test]
fn a_commit_that_only_bumps_a_dependency_shows_in_the_projects_own_members() {
    let workspace = Workspace::new();
    let form = "package p; public class Form { public static boolean isIncomplete(String... fields) {
        return org.apache.commons.lang3.StringUtils.isAnyEmpty(fields); } }";
    workspace.write("src/main/java/p/Form.java", form);
    for version in ["3.5", "3.6"] {
        let pom = format!(
            "<project><modelVersion>4.0.0</modelVersion><groupId>p</groupId><artifactId>p</artifactId><version>1</version>
            <dependencies><dependency><groupId>org.apache.commons</groupId><artifactId>commons-lang3</artifactId>
            <version>{version}</version></dependency></dependencies></project>"
        );
        workspace.write("pom.xml", pom);
        workspace.commit();
    }
    assert_eq!(verdicts(&workspace.json(&["HEAD~1", "HEAD", "--formulas", "0"])), ["isIncomplete changed"]);
}

#[cfg(unix)]
#[test]
fn mvnw_stands_in_for_a_missing_maven_and_runs_in_a_copy() {
    let workspace = Workspace::new();
    let (path, log) = (std::env::var("PATH").unwrap(), workspace.write("log", ""));
    let mvnw = format!(
        "#!/bin/sh\nexport PATH='{path}'\ncat .mvn/wrapper/name >>'{}'\n: >litter\nexec mvn \"$@\"",
        log.display()
    );
    // A POM that the cache has not seen.
    let pom = format!(
        "<project><modelVersion>4.0.0</modelVersion><groupId>p</groupId><artifactId>p</artifactId><version>1</version>
        <name>{}</name></project>",
        workspace.path().display()
    );
    workspace.write("app/mvnw", mvnw);
    workspace.write("app/.mvn/wrapper/name", "wrapper");
    workspace.write("app/pom.xml", pom);
    workspace.write("app/src/main/java/A.java", "public class A { }");
    let git = workspace.tool("sh", &["-c", "command -v git"]);
    std::os::unix::fs::symlink(git.trim(), workspace.path().join("git")).unwrap();
    let mut doctor = workspace.mantic(&["doctor", "-C", "app"]);
    doctor
        .env("PATH", workspace.path())
        .env_remove("MAVEN_HOME")
        .env("JAVA_HOME", project::Jdk::find(None).unwrap().home);
    let ran = crate::common::Ran::from(doctor.output().unwrap());
    assert!(ran.stdout.contains("app/mvnw") && ran.stdout.contains("ok    project"), "{}{}", ran.stdout, ran.stderr);
    assert!(std::fs::read_to_string(log).unwrap().starts_with("wrapper"));
    assert!(!workspace.path().join("app/litter").exists());
}

#[test]
fn package_private_code_is_explored_on_request() {
    let source = "package shop; class Tax {
        private final int rate;
        Tax(int rate) { this.rate = rate; }
        static class Band { protected static boolean isHigh(int rate) {
-return rate > 20;
+return rate >= 20;
        } }
        int on(int amount) {
-return amount * rate / 100;
+return amount / 100 * rate;
        }
        private static class Hidden { static int f() {
-return 1;
+return 2;
        } } }";
    let workspace = Workspace::with_pair("shop/Tax.java", source);
    workspace.diff(&["old", "new", "--class", "Tax"]).assert_refused(2, &["--package-private 'shop'"]);
    workspace.diff(&["old", "new", "--package-private", "shops"]).assert_refused(2, &["Did you mean shop?"]);
    let report = workspace.json(&["old", "new", "--package-private", "shop", "--calls", "2000"]);
    assert_eq!(verdicts(&report), ["on changed", "isHigh changed"]);

    // Such a witness is for a test in the same package, where it needs nothing widened.
    let witness = &members(&report)[1]["witness"];
    let test = format!(
        "package shop; class T {{ public static void main(String[] a) {{ System.out.print({}); }} }}",
        witness["java"].as_str().unwrap()
    );
    workspace.write("T.java", test);
    workspace.tool("javac", &["-d", "classes", "T.java", "new/shop/Tax.java"]);
    assert_eq!(workspace.tool("java", &["-cp", "classes", "shop.T"]), witness["new"]);
}

#[test]
fn what_a_modular_jar_does_not_export_is_marked_as_internal() {
    let workspace = Workspace::new();
    workspace.write("module-info.java", "module lib { exports api; }");
    for (jar, result) in [("old.jar", 1), ("new.jar", 2)] {
        workspace.write("A.java", "package api; public class A { public static int f() { return core.B.g(); } }");
        workspace.write(
            "B.java",
            format!("package core; public class B {{ public static int g() {{ return {result}; }} }}"),
        );
        workspace.tool("javac", &["-d", "classes", "module-info.java", "A.java", "B.java"]);
        workspace.tool("jar", &["-cf", jar, "-C", "classes", "."]);
    }
    let report = workspace.json(&["old.jar", "new.jar", "--formulas", "0"]);
    let marks: Vec<_> = members(&report).iter().map(|it| (it["internal"] == true, it["causes"].to_string())).collect();
    assert_eq!(marks, [false, true].map(|is_internal| (is_internal, r#"["core.B.g()"]"#.to_owned())));
}

#[test]
fn a_project_may_bring_its_own_version_of_the_workers_library() {
    let source = "package p; public class A { public static String f() {
        try { Class.forName(\"org.objectweb.asm.ModuleVisitor\"); return \"the worker's\"; }
        catch (ClassNotFoundException notInAsm5) {
-return \"old\" + org.objectweb.asm.Type.INT_TYPE;
+return \"new\" + org.objectweb.asm.Type.INT_TYPE;
        } } }";
    let workspace = Workspace::with_pair("p/A.java", source);
    let asm = toolchain().artifact("org.ow2.asm:asm:5.2").unwrap();
    let report = workspace.json(&["old", "new", "--classpath", asm.to_str().unwrap(), "--formulas", "0"]);
    assert_eq!(members(&report)[0]["witness"]["new"], "newI");
}

#[test]
fn a_processor_may_reach_into_javac_as_an_old_lombok_does() {
    let workspace =
        Workspace::with_pair("src/A.java", "public class A { public static int f() {\n-return 1;\n+return 2;\n} }");
    let processor = "import java.util.Set; import javax.annotation.processing.*; import javax.lang.model.element.*;
        @SupportedAnnotationTypes(\"*\") public class Prying extends AbstractProcessor {
        public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
            processingEnv.getClass().getDeclaredFields()[0].setAccessible(true); return false; } }";
    workspace.write("Prying.java", processor);
    workspace.write("prying/META-INF/services/javax.annotation.processing.Processor", "Prying");
    workspace.tool("javac", &["-d", "prying", "Prying.java"]);
    assert_eq!(verdicts(&workspace.json(&["old", "new", "--classpath", "prying", "--formulas", "0"])), ["f changed"]);
}

#[test]
fn preview_features_need_one_option_which_the_report_names() {
    let workspace = Workspace::new();
    for (folder, result) in [("old", 1), ("new", 2)] {
        workspace.write("A.java", format!("public class A {{ public static int f() {{ return {result}; }} }}"));
        workspace.tool("javac", &["-d", folder, "A.java"]);
        // Each Java previews other features, but marks their use alike.
        let mut class = std::fs::read(workspace.path().join(folder).join("A.class")).unwrap();
        class[4..6].fill(0xff);
        workspace.write(&format!("{folder}/A.class"), class);
    }
    let ran = workspace.diff(&["old", "new"]);
    assert!(ran.stdout.contains("give --jvm-arg --enable-preview"), "{}{}", ran.stdout, ran.stderr);
    assert_eq!(verdicts(&workspace.json(&["old", "new", "--jvm-arg", "--enable-preview"])), ["f changed"]);
}
