//! The files whose edits cannot show in the classes.

use crate::support::{Fixture, level, main_printing, pom, unbuilt};

#[test]
fn every_main_source_that_is_not_compiled_is_listed() {
    let fixture = Fixture::repository();
    let profile = "<profiles><profile><id>all</id><modules><module>extra</module><module>app-examples</module></modules>\
        </profile></profiles>";
    let excluding = "<build><plugins><plugin><artifactId>maven-compiler-plugin</artifactId><configuration>\
        <excludes><exclude>**/Off.java</exclude></excludes></configuration></plugin></plugins></build>";
    fixture
        .write(
            "pom.xml",
            pom("all", &format!("<packaging>pom</packaging><modules><module>app</module></modules>{profile}")),
        )
        .write("app/pom.xml", pom("app", &(level("17") + excluding)))
        .write("app/src/main/java/p/Main.java", main_printing("1"));
    for module in ["extra", "app-examples", "unlisted"] {
        fixture.write(&format!("{module}/pom.xml"), pom(module, ""));
    }
    let listed = [
        "app/src/main/java/p/Off.java",
        "app/src/main/java/p/Rates.kt",
        "app/src/main/java21/p/Main.java",
        "app/src/main/scala/p/Sums.scala",
        "app/src/main/webapp/WEB-INF/web.xml",
        "extra/src/main/java/Extra.java",
    ];
    let quiet = [
        "app-examples/src/main/java/Example.java",
        "app/src/it/case/src/main/java/Case.java",
        "app/src/main/resources/Template.java",
        "app/src/test/java/p/RatesTest.kt",
        "unlisted/src/main/java/Unlisted.java",
    ];
    listed.iter().chain(&quiet).for_each(|path| _ = fixture.write(path, "class A { }\n"));
    fixture.commit();
    let committed = fixture.build("HEAD").unwrap();
    assert_eq!(unbuilt(&committed), listed);
    assert_eq!(fixture.run(&committed), "1");
}

#[test]
fn the_digest_is_that_of_the_code_wherever_it_lies() {
    let fixture = Fixture::repository();
    fixture.write("src/p/Main.java", main_printing("1")).write("src/p/Rates.kt", "val rate = 1\n").commit();
    let committed = fixture.build("HEAD").unwrap();
    assert_eq!(unbuilt(&committed), ["src/p/Rates.kt"]);
    assert!(!committed.classes[0].join("p/Rates.kt").exists());
    assert_eq!(fixture.write("src/p/Rates.kt", "val rate = 1\r\n").build("./").unwrap().unbuilt, committed.unbuilt);
    assert_ne!(fixture.write("src/p/Rates.kt", "val rate = 2\n").build("./").unwrap().unbuilt, committed.unbuilt);
}

#[test]
fn another_language_among_the_java_is_compiled_by_the_builds_plugin() {
    let fixture = Fixture::new();
    let script = "plugins { id 'groovy' }
        dependencies { implementation localGroovy() }
        sourceSets.main.groovy.srcDirs = ['src/main/java']
        sourceSets.main.groovy.exclude '**/Off.groovy'";
    fixture
        .write("build.gradle", script)
        .write("src/main/java/p/Main.java", main_printing("Class.forName(\"p.Rates\").getSimpleName()"))
        .write("src/main/java/p/Rates.groovy", "package p\nclass Rates { }")
        .write("src/main/java/p/Off.groovy", "package p\nclass Off { }");
    let build = fixture.build(".").unwrap();
    assert_eq!((fixture.run(&build).as_str(), unbuilt(&build)), ("Rates", vec!["src/main/java/p/Off.groovy"]));
}

#[test]
fn a_jar_lists_the_classes_that_only_another_java_loads() {
    let fixture = Fixture::new();
    let names = ["p/A.class", "p/B.class", "META-INF/versions/9/p/A.class", "META-INF/versions/11/p/A.class"];
    let mut jar = zip::ZipWriter::new(std::fs::File::create(fixture.root.join("a.jar")).unwrap());
    for name in names.iter().chain(&["META-INF/versions/999/p/B.class", "META-INF/MANIFEST.MF"]) {
        jar.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut jar, b"Multi-Release: true\n").unwrap();
    }
    jar.finish().unwrap();
    let expected = ["META-INF/versions/9/p/A.class", "META-INF/versions/999/p/B.class", "p/A.class"];
    assert_eq!(unbuilt(&fixture.build("a.jar").unwrap()), expected);
}

#[test]
fn a_large_file_is_read_from_git_lfs_or_else_listed() {
    let fixture = Fixture::repository();
    let id = "ab".repeat(32);
    fixture
        .write(".gitattributes", "*.bin filter=lfs")
        .write("src/table.bin", format!("version https://git-lfs.github.com/spec/v1\noid sha256:{id}\nsize 1\n"))
        .write("src/p/Main.java", main_printing("(char) Main.class.getResourceAsStream(\"/table.bin\").read()"))
        .commit();
    assert_eq!(unbuilt(&fixture.build("HEAD").unwrap()), ["src/table.bin"]);
    let build = fixture.write(&format!(".git/lfs/objects/ab/ab/{id}"), "x").build("HEAD").unwrap();
    assert_eq!((fixture.run(&build).as_str(), unbuilt(&build)), ("x", vec![]));
}

#[test]
fn a_submodule_among_the_sources_is_listed_if_it_is_missing() {
    let fixture = Fixture::repository();
    fixture.write("src/main/java/p/Main.java", main_printing("1")).commit();
    for path in ["src/main/java/q", "theme"] {
        fixture.git(&["update-index", "--add", "--cacheinfo", &format!("160000,{},{path}", "1".repeat(40))]);
    }
    fixture.git(&["commit", "--message=change"]);
    assert_eq!(unbuilt(&fixture.build("HEAD").unwrap()), ["src/main/java/q"]);
}

#[test]
fn what_a_failed_plugin_would_have_read_is_listed() {
    let fixture = Fixture::new();
    let generator = "<build><plugins><plugin><groupId>example.fixture</groupId><artifactId>gone</artifactId>\
        <version>1</version><executions><execution><goals><goal>generate</goal></goals></execution></executions>\
        </plugin></plugins></build>";
    fixture.write("pom.xml", pom("app", generator)).write("src/main/java/p/Main.java", main_printing("1"));
    fixture.write("api/shop.yaml", "").write(".gitlab-ci.yml", "").write("src/test/resources/case.json", "");
    assert_eq!(unbuilt(&fixture.build(".").unwrap()), ["api/shop.yaml", "pom.xml"]);
}
