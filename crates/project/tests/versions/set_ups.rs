//! Ways in which teams arrange Maven.

use mantic_project::{Tuning, Version};

use crate::support::{Fixture, assert_says, dependency, level, main_printing, pom};

#[test]
fn a_repository_may_lie_in_the_project_and_have_its_jar_replaced() {
    let fixture = Fixture::repository();
    let repository = "<repository><id>here</id><url>file://${project.basedir}/repo</url></repository>";
    let needs = dependency("example.fixture:vendored:1", "");
    let rest = format!("{}<repositories>{repository}</repositories><dependencies>{needs}</dependencies>", level("17"));
    fixture.write("app/pom.xml", pom("app", &rest));
    fixture.write("app/src/main/java/p/Main.java", main_printing("q.Library.name()"));
    for name in ["first", "patched"] {
        fixture.publish("app/repo", ("vendored", "1"), name);
        fixture.commit();
        let build = fixture.build_in("app", "HEAD").unwrap();
        assert_eq!((fixture.run(&build).as_str(), &build.warnings[..]), (name, &[][..]));
    }
}

#[test]
fn a_relative_local_repository_counts_from_the_checkout() {
    let mut fixture = Fixture::repository();
    // The usual one stands in for the network.
    let asm = fixture.toolchain.artifact("org.ow2.asm:asm:9.9.1").unwrap();
    let usual = asm.ancestors().nth("org/ow2/asm/asm/9.9.1/jar".split('/').count()).unwrap();
    let mirror = format!("<mirror><id>usual</id><mirrorOf>*</mirrorOf><url>file://{}</url></mirror>", usual.display());
    fixture.write(".mvn/maven.config", "-Dmaven.repo.local=.m2/repository\n-s\nsettings.xml");
    fixture.write("settings.xml", format!("<settings><mirrors>{mirror}</mirrors></settings>"));
    fixture.toolchain.tuning = Tuning::default().in_checkout(&fixture.root).unwrap();
    let jar = fixture.toolchain.artifact("org.ow2.asm:asm:9.9.1").unwrap();
    assert!(jar.starts_with(fixture.root.join(".m2/repository")) && jar.is_file(), "{}", jar.display());

    let given = Tuning { properties: vec!["maven.repo.local=jars".into()], ..Tuning::default() };
    assert_eq!(given.in_checkout(&fixture.root).unwrap().local_repository, Some(fixture.root.join("jars")));
}

#[test]
fn a_profile_that_no_version_has_is_refused() {
    let mut fixture = Fixture::repository();
    fixture.toolchain.tuning.maven_profiles = vec!["full".into()];
    fixture.write("pom.xml", pom("app", "")).write("src/main/java/p/Main.java", main_printing("1")).commit();
    fixture.write("pom.xml", pom("app", "<profiles><profile><id>full</id></profile></profiles>")).commit();
    let builds = ["HEAD~1", "HEAD"].map(|name| fixture.build(name).unwrap());
    assert!(fixture.toolchain.check_profiles(&builds).is_ok() && builds[0].warnings.is_empty());
    let error = fixture.toolchain.check_profiles(&builds[..1]).unwrap_err();
    assert_says(&error, &["--maven-profile", "`full`"]);
    assert!(error.is_usage());
}

#[test]
fn a_subproject_that_maven_4_discovers_is_built_with_its_siblings() {
    let fixture = Fixture::repository();
    let project = |rest: &str| format!("<project xmlns='http://maven.apache.org/POM/4.1.0'>{rest}</project>");
    let root =
        "<groupId>example.fixture</groupId><artifactId>all</artifactId><version>1</version><packaging>pom</packaging>";
    let needs = "<dependency><groupId>example.fixture</groupId><artifactId>core</artifactId></dependency>";
    let core = "package q; public class Core { public static String name() { return \"core\"; } }";
    fixture
        .write("pom.xml", project(root))
        .write("app/pom.xml", project(&format!("<parent/><artifactId>app</artifactId><dependencies>{needs}</dependencies>")))
        .write("app/src/main/java/p/Main.java", main_printing("q.Core.name()"))
        .write("core/pom.xml", project("<parent/><artifactId>core</artifactId><build><sources><source><directory>code</directory></source></sources></build>"))
        .write("core/code/q/Core.java", core)
        .commit();
    assert_eq!(fixture.run(&fixture.build_in("app", "HEAD").unwrap()), "core");
    assert_eq!(fixture.build("HEAD").unwrap().classes.len(), 2);
}

#[test]
fn code_that_a_plugin_adds_is_there_though_nothing_needs_it_to_compile() {
    let fixture = Fixture::new();
    let build = "<build><directory>out</directory><plugins><plugin><groupId>org.codehaus.mojo</groupId>\
        <artifactId>templating-maven-plugin</artifactId><version>3.0.0</version><executions><execution>\
        <goals><goal>filter-sources</goal></goals><configuration><sourceDirectory>templates</sourceDirectory>\
        </configuration></execution></executions></plugin></plugins></build>";
    fixture
        .write("pom.xml", pom("app", &(level("17") + build)))
        .write("templates/p/Added.java", "package p; class Added { }")
        .write("src/main/java/p/Main.java", main_printing("Class.forName(\"p.Added\").getSimpleName()"));
    assert_eq!(fixture.run(&fixture.build(".").unwrap()), "Added");
}

#[test]
fn so_is_what_a_plugin_rewrites_under_any_name() {
    let fixture = Fixture::new();
    let build = "<build><plugins><plugin><groupId>com.google.code.maven-replacer-plugin</groupId>\
        <artifactId>replacer</artifactId><version>1.5.3</version><executions><execution><phase>process-sources</phase>\
        <goals><goal>replace</goal></goals><configuration><file>src/main/java/p/Main.java</file>\
        <token>draft</token><value>final</value></configuration></execution></executions></plugin></plugins></build>";
    fixture.write("pom.xml", pom("app", &(level("17") + build)));
    fixture.write("src/main/java/p/Main.java", main_printing("\"draft\""));
    assert_eq!(fixture.run(&fixture.build(".").unwrap()), "final");
}

#[test]
fn a_profile_follows_the_file_that_activates_it_and_fills_a_resource() {
    let fixture = Fixture::repository();
    let rest = "<properties><mode>plain</mode></properties><profiles><profile><id>fast</id>\
        <activation><file><exists>fast.flag</exists></file></activation><properties><mode>fast</mode></properties>\
        </profile></profiles><build><resources><resource><directory>data</directory><filtering>true</filtering>\
        </resource></resources></build>";
    let read = main_printing("new String(Main.class.getResourceAsStream(\"/mode\").readAllBytes())");
    fixture
        .write("pom.xml", pom("app", rest))
        .write("data/mode", "a@b @mode@")
        .write("src/main/java/p/Main.java", read);
    let run = || fixture.run(&fixture.toolchain.build(&Version::single(&fixture.root, None).unwrap(), &[]).unwrap());
    assert_eq!(run(), "a@b plain");
    fixture.write("fast.flag", "");
    assert_eq!(run(), "a@b fast");
}
