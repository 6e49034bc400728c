//! Maven releases.

use std::fs;
use std::path::PathBuf;

use crate::support::{Fixture, assert_says, dependency, file_names, main_printing};

#[test]
fn a_release_comes_with_its_dependencies_and_its_sources_on_demand() {
    let fixture = Fixture::new();
    let build = fixture.build("org.ow2.asm:asm-tree:9.9.1").unwrap();
    assert_eq!(file_names(&build.classes), ["asm-tree-9.9.1.jar"]);
    assert_eq!(file_names(&build.dependencies), ["asm-9.9.1.jar"]);
    assert_eq!(fixture.steps().len(), 1);
    assert_eq!(file_names(&fixture.toolchain.sources(&build)), ["asm-tree-9.9.1-sources.jar"]);

    fixture.steps();
    fixture.toolchain.sources(&fixture.build("org.ow2.asm:asm-tree:9.9.1").unwrap());
    assert_eq!(fixture.steps(), [""; 0]);
}

#[test]
fn an_unknown_release_gets_its_near_matches() {
    let mut fixture = Fixture::new();
    let error = fixture.build("org.ow2.asm:asm:9.9.11").unwrap_err();
    assert_says(&error, &["unknown release org.ow2.asm:asm:9.9.11", "Did you mean 9.9.1"]);
    assert!(error.is_usage());

    fixture.toolchain.offline = true;
    let error = fixture.build("example.fixture:never-fetched:1").unwrap_err();
    assert_says(&error, &["without --offline"]);
    assert!(!error.is_usage());
}

#[test]
fn the_cache_follows_the_local_repository() {
    let fixture = Fixture::new();
    let installed = Installed::new(&fixture);
    let release = installed.version(&fixture, "1.0", &dependency("org.ow2.asm:asm:9.9.1", "<optional>true</optional>"));
    let build = fixture.build(&release).unwrap();
    assert_eq!(file_names(&build.dependencies), ["asm-9.9.1.jar"]);
    assert!(fixture.toolchain.sources(&build).is_empty());
    fixture.steps();
    assert!(fixture.toolchain.sources(&build).is_empty());
    assert_eq!(fixture.steps(), [""; 0]);
    fs::remove_file(&build.classes[0]).unwrap();
    assert!(fixture.build(&release).is_err(), "a jar that is gone was answered from the cache");

    installed.version(&fixture, "1.0", "");
    assert!(fixture.build(&release).is_ok(), "a refusal outlived its cause");

    let snapshot = installed.version(&fixture, "2-SNAPSHOT", "");
    assert!(fixture.build(&snapshot).unwrap().dependencies.is_empty());
    installed.version(&fixture, "2-SNAPSHOT", &dependency("org.ow2.asm:asm:9.9.1", ""));
    assert_eq!(file_names(&fixture.build(&snapshot).unwrap().dependencies), ["asm-9.9.1.jar"]);
}

/// A group of this test's own in Maven's local repository, removed afterwards.
struct Installed {
    group: String,
    folder: PathBuf,
}

impl Installed {
    fn new(fixture: &Fixture) -> Installed {
        let asm = fixture.toolchain.artifact("org.ow2.asm:asm:9.9.1").unwrap();
        let repository = asm.ancestors().nth("org/ow2/asm/asm/9.9.1/jar".split('/').count()).unwrap();
        let group = format!("mantic-test-{}", std::process::id());
        Installed { folder: repository.join(&group), group }
    }

    fn version(&self, fixture: &Fixture, version: &str, dependencies: &str) -> String {
        let jar = self.folder.join(format!("lib/{version}/lib-{version}.jar"));
        fixture.jar(&fixture.write("Main.java", main_printing("1")).build(".").unwrap(), &jar);
        let pom = format!(
            "<project><modelVersion>4.0.0</modelVersion><groupId>{}</groupId><artifactId>lib</artifactId>\
             <version>{version}</version><dependencies>{dependencies}</dependencies></project>",
            self.group
        );
        fs::write(jar.with_extension("pom"), pom).unwrap();
        format!("{}:lib:{version}", self.group)
    }
}

impl Drop for Installed {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}
