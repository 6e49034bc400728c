//! Maven projects.

use mantic_project::Tuning;

use crate::support::{Fixture, assert_says, dependency, file_names, level, main_printing, pom};

#[test]
fn maven_is_asked_once_for_each_pom() {
    let fixture = Fixture::repository();
    let dependencies = dependency("org.ow2.asm:asm-tree:9.9.1", "<scope>provided</scope>")
        + &dependency("example.fixture:only-for-tests:1", "<scope>test</scope>");
    let resources = "<resources><resource><directory>data</directory><targetPath>p</targetPath>\
        <filtering>true</filtering><excludes><exclude>**/*.bak</exclude></excludes></resource></resources>";
    let rest = format!("{}<dependencies>{dependencies}</dependencies><build>{resources}</build>", level("11"));
    fixture.write("pom.xml", pom("app", &rest)).write("data/name", "${project.artifactId}").write("data/name.bak", "");
    fixture.write("src/main/java/module-info.java", "module app { requires org.objectweb.asm.tree; }");
    fixture.write("src/main/java/p/Main.java", main_printing("new org.objectweb.asm.tree.InsnList().size()")).commit();
    let first = fixture.build("HEAD").unwrap();
    assert_eq!(fixture.run(&first), "0");
    assert_eq!(file_names(&first.dependencies), ["asm-tree-9.9.1.jar", "asm-9.9.1.jar"]);
    assert!(first.warnings.is_empty() && !first.classes[0].join("p/name.bak").exists());

    fixture.steps();
    let resource = "new String(Main.class.getResourceAsStream(\"name\").readAllBytes())";
    fixture.write("src/main/java/p/Main.java", main_printing(resource)).commit();
    assert_eq!(fixture.run(&fixture.build("HEAD").unwrap()), "app");
    assert_eq!(fixture.steps(), ["Compiling HEAD"]);
}

#[test]
fn a_module_is_built_with_the_siblings_that_it_needs() {
    let fixture = Fixture::repository();
    let modules = "<modules><module>app</module><module>libs/core</module><module>other</module></modules>";
    fixture.write("pom.xml", pom("all", &format!("<packaging>pom</packaging>{modules}")));
    let needs_core = dependency("${project.groupId}:core:${project.version}", "");
    fixture.write("app/pom.xml", pom("app", &format!("<dependencies>{needs_core}</dependencies>")));
    fixture.write("app/src/main/java/p/Main.java", main_printing("q.Core.name()"));
    fixture.write("libs/core/pom.xml", pom("core", ""));
    let core = "package q; public class Core { public static String name() { return \"core\"; } }";
    fixture.write("libs/core/src/main/java/q/Core.java", core);
    fixture.write("other/pom.xml", pom("other", "")).write("other/src/main/java/Other.java", "class Other {}").commit();

    let all = fixture.build("HEAD").unwrap();
    assert_eq!((all.classes.len(), all.dependencies.len()), (3, 0));
    fixture.steps();
    let app = fixture.build_in("app/src/main", "HEAD").unwrap();
    assert_eq!((app.classes.len(), app.dependencies.len()), (1, 1));
    assert_eq!(fixture.steps(), [""; 0]);
    assert_eq!(fixture.run(&app), "core");
    assert_eq!(fixture.run(&fixture.build("./app").unwrap()), "core");
}

#[test]
fn a_module_may_lie_beside_the_pom_that_lists_it() {
    let fixture = Fixture::repository();
    fixture.write("parent/pom.xml", pom("all", "<packaging>pom</packaging><modules><module>../app</module></modules>"));
    fixture.write("app/pom.xml", pom("app", "")).write("app/src/main/java/p/Main.java", main_printing("1")).commit();
    assert_eq!(fixture.run(&fixture.build_in("parent", "HEAD").unwrap()), "1");
}

#[test]
fn generated_sources_come_from_a_real_build_in_a_copy() {
    // The second level is one that Maven's own compiler then refuses.
    for (java, warnings) in [("17", 0), ("1.5", 1)] {
        let fixture = Fixture::new();
        let generator = "<build><plugins><plugin><groupId>org.codehaus.mojo</groupId>\
            <artifactId>templating-maven-plugin</artifactId><version>3.0.0</version><executions><execution>\
            <goals><goal>filter-sources</goal></goals><configuration><sourceDirectory>templates</sourceDirectory>\
            </configuration></execution></executions></plugin></plugins></build>";
        fixture.write("pom.xml", pom("app", &(level(java) + generator)));
        fixture.write("templates/p/Name.java", "package p; interface Name { String IS = \"${project.artifactId}\"; }");
        fixture.write("src/main/java/p/Main.java", main_printing("Name.IS"));
        let before = fixture.snapshot();
        let build = fixture.build(".").unwrap();
        assert_eq!(fixture.run(&build), "app");
        assert_eq!(build.warnings.len(), warnings, "{:?}", build.warnings);
        assert!(fixture.toolchain.sources(&build)[0].join("p/Name.java").is_file());
        assert!(before == fixture.snapshot(), "the project was written to");

        fixture.steps();
        fixture.build(".").unwrap();
        assert_eq!(fixture.steps(), [""; 0]);
    }
}

#[test]
fn a_mistake_fails_the_build_and_is_named() {
    let fixture = Fixture::new();
    fixture.write("pom.xml", pom("app", &level("17"))).write("src/main/java/p/Fine.java", "package p; class Fine {}");
    fixture.write("src/main/java/p/Main.java", main_printing("1 + true"));
    let error = fixture.build(".").unwrap_err();
    assert_says(&error, &[". does not compile", "src/main/java/p/Main.java:3: bad operand types"]);
    assert!(!error.is_usage());

    fixture.write("pom.xml", pom("app", &level("99")));
    assert_says(&fixture.build(".").unwrap_err(), &["JDK 99 or later"]);
    fixture.write("pom.xml", "<project>");
    assert_says(&fixture.build(".").unwrap_err(), &["pom.xml is not valid XML"]);
}

#[test]
fn a_profile_is_chosen_and_the_projects_own_settings_name_its_mirror() {
    let (mut fixture, library) = (Fixture::new(), Fixture::new());
    library
        .write("Secret.java", "package q; public class Secret { public static String of() { return \"mirrored\"; } }");
    let release = "mirror/example/fixture/private/1/private-1";
    library.jar(&library.build(".").unwrap(), &library.root.join(format!("{release}.jar")));
    library.write(&format!("{release}.pom"), pom("private", "").replace("1-SNAPSHOT", "1"));
    let url = |folder: &str| format!("<url>file://{}/{folder}</url>", library.root.display()).replace(' ', "%20");
    let mirror = format!("<mirror><id>ours</id><mirrorOf>team</mirrorOf>{}</mirror>", url("mirror"));
    let profile = format!(
        "<profiles><profile><id>full</id><dependencies>{}</dependencies>\
         <repositories><repository><id>team</id>{}</repository></repositories></profile></profiles>",
        dependency("example.fixture:private:${wanted}", ""),
        url("gone"),
    );
    fixture
        .write(".mvn/maven.config", "--settings\nci/settings.xml")
        .write("ci/settings.xml", format!("<settings><mirrors>{mirror}</mirrors></settings>"))
        .write("pom.xml", pom("app", &(level("17") + &profile)))
        .write("src/main/java/p/Main.java", main_printing("q.Secret.of()"));
    let tuning =
        Tuning { maven_profiles: vec!["full".into()], properties: vec!["wanted=1".into()], ..Tuning::default() };
    fixture.toolchain.tuning = tuning.in_checkout(&fixture.root.join("src")).unwrap();
    let build = fixture.build(".").unwrap();
    assert_eq!((fixture.run(&build).as_str(), &build.warnings[..]), ("mirrored", &[][..]));
}

#[test]
fn lombok_runs_in_javac_with_its_configuration() {
    let fixture = Fixture::repository();
    let lombok = dependency("org.projectlombok:lombok:1.18.42", "<scope>provided</scope>");
    let path = dependency("org.projectlombok:lombok:1.18.42", "").replace("dependency>", "path>");
    let compiler = format!(
        "<build><plugins><plugin><artifactId>maven-compiler-plugin</artifactId><configuration><parameters>true</parameters>\
         <annotationProcessorPaths>{path}</annotationProcessorPaths></configuration></plugin></plugins></build>"
    );
    let shown = "new Point(1).x() + Point.class.getConstructors()[0].getParameters()[0].getName()";
    fixture
        .write("pom.xml", pom("app", &format!("{}<dependencies>{lombok}</dependencies>{compiler}", level("17"))))
        .write("lombok.config", "lombok.accessors.fluent = true")
        .write("src/main/java/p/Point.java", "package p; @lombok.Value public class Point { int x; }")
        .write("src/main/java/p/Main.java", main_printing(shown))
        .commit();
    assert_eq!(fixture.run(&fixture.build("HEAD").unwrap()), "1x");
    assert!(fixture.steps().iter().all(|step| step != "Compiling HEAD with Maven"));
}

#[test]
fn a_processor_that_is_a_sibling_module_generates_code() {
    let fixture = Fixture::new();
    let processor = r#"package q;
        @javax.annotation.processing.SupportedAnnotationTypes("*")
        @javax.annotation.processing.SupportedOptions("word")
        public class Stamper extends javax.annotation.processing.AbstractProcessor {
            private boolean isDone;
            public boolean process(java.util.Set<? extends javax.lang.model.element.TypeElement> all,
                    javax.annotation.processing.RoundEnvironment round) {
                if (isDone) return false;
                isDone = true;
                try (var out = processingEnv.getFiler().createSourceFile("p.Stamp").openWriter()) {
                    out.write("package p; interface Stamp { String IS = \"" + processingEnv.getOptions().get("word") + "\"; }");
                } catch (java.io.IOException e) { throw new IllegalStateException(e); }
                return false;
            }
        }"#;
    let app = format!(
        "{}<dependencies>{}</dependencies><build><plugins><plugin><artifactId>maven-compiler-plugin</artifactId>\
         <configuration><compilerArgs><arg>-Aword=stamped</arg><arg>-Werror</arg></compilerArgs></configuration>\
         </plugin></plugins></build>",
        level("17"),
        dependency("example.fixture:stamper:1-SNAPSHOT", "<scope>provided</scope>"),
    );
    fixture
        .write(
            "pom.xml",
            pom("all", "<packaging>pom</packaging><modules><module>app</module><module>stamper</module></modules>"),
        )
        .write("stamper/pom.xml", pom("stamper", &level("17")))
        .write("stamper/src/main/java/q/Stamper.java", processor)
        .write("stamper/src/main/resources/META-INF/services/javax.annotation.processing.Processor", "q.Stamper")
        .write("app/pom.xml", pom("app", &app))
        .write("app/src/main/java/p/Main.java", main_printing("Stamp.IS"));
    assert_eq!(fixture.run(&fixture.build("./app").unwrap()), "stamped");
}

#[test]
fn a_module_descriptor_gives_its_services_and_what_it_keeps_to_itself() {
    let fixture = Fixture::new();
    let service = "java.util.function.IntSupplier";
    fixture
        .write("src/module-info.java", format!("module app {{ exports p; provides {service} with q.Seven; }}"))
        .write(
            "src/q/Seven.java",
            format!("package q; public class Seven implements {service} {{ public int getAsInt() {{ return 7; }} }}"),
        )
        .write(
            "src/p/Main.java",
            main_printing(&format!("java.util.ServiceLoader.load({service}.class).findFirst().get().getAsInt()")),
        );
    let build = fixture.build(".").unwrap();
    assert_eq!((fixture.run(&build).as_str(), &build.unexported[..]), ("7", &["q".to_owned()][..]));
}
