//! The Maven and Gradle plugins, as a fresh project gets them from a repository.

use crate::common::{Ran, Workspace, cache, toolchain};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The address of a repository with both plugins and the program.
static REPOSITORY: LazyLock<String> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("plugins");
    let _ = fs::remove_dir_all(&folder);
    // The program itself is large before it is optimised, and every repository would hash it.
    let workspace = Workspace::new();
    let program = workspace.write("program", format!("#!/bin/sh\nexec '{}' \"$@\"", env!("CARGO_BIN_EXE_mantic")));
    let platform = format!("{}-{}", env::consts::OS.replace("macos", "osx"), env::consts::ARCH.replace("h64", "h_64"));
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/package-plugins");
    workspace.tool(script, &[folder.to_str().unwrap(), &format!("{platform}={}", program.display())]);
    format!("file://{}", folder.display()).replace(' ', "%20")
});

/// Its sources are in the folder `code`, of which only the build's own settings tell. The work tree has an edit.
fn project(build_files: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::new();
    let source = "package p; public class Age { public static boolean isAdult(int age) { return age > 18; } }";
    build_files.iter().for_each(|(name, content)| _ = workspace.write(name, content));
    workspace.write("code/p/Age.java", source);
    workspace.commit();
    workspace.write("code/p/Age.java", source.replace('>', ">="));
    workspace
}

fn build(workspace: &Workspace, tool: &str, args: &[&str]) -> (i32, String) {
    let mut command = Command::new(tool);
    command.args(args).current_dir(workspace.path()).env("MANTIC_CACHE", cache());
    let ran = Ran::from(command.output().unwrap());
    (ran.status, ran.stdout + &ran.stderr)
}

#[track_caller]
fn assert_ends((status, log): (i32, String), expected: i32, parts: &[&str]) {
    assert!(status == expected && parts.iter().all(|part| log.contains(part)), "{status}: {log}");
}

/// Maven would go on using the plugin that it fetched first.
struct Fetched(PathBuf);

impl Fetched {
    fn forget() -> Fetched {
        let jar = toolchain().artifact("junit:junit:4.13.2").unwrap();
        let fetched =
            Fetched(jar.ancestors().nth("junit/junit/4.13.2/jar".split('/').count()).unwrap().join("dev/mantic"));
        let _ = fs::remove_dir_all(&fetched.0);
        fetched
    }
}

impl Drop for Fetched {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

#[test]
fn maven_fetches_the_program_and_hands_it_its_profiles_and_properties() {
    let _fetched = Fetched::forget();
    let pom = format!(
        "<project><modelVersion>4.0.0</modelVersion><groupId>p</groupId><artifactId>p</artifactId><version>1</version>
        <pluginRepositories><pluginRepository><id>packaged</id><url>{}</url></pluginRepository></pluginRepositories>
        <properties><folder>src</folder></properties>
        <profiles><profile><id>moved</id><properties><folder>${{where}}</folder></properties></profile></profiles>
        <build><sourceDirectory>${{folder}}</sourceDirectory><plugins><plugin>
          <groupId>dev.mantic</groupId><artifactId>mantic-maven-plugin</artifactId><version>{VERSION}</version>
        </plugin></plugins></build></project>",
        *REPOSITORY
    );
    let workspace = project(&[("pom.xml", &pom)]);
    workspace.write("src/Other.java", "public class Other { }");
    let maven =
        |args: &[&str]| build(&workspace, "mvn", &[&["--batch-mode", "-Pmoved", "-Dwhere=code"], args].concat());
    let diff = maven(&["mantic:diff", "-Dmantic.failOn=changed", "-Dmantic.args=HEAD --class '*' --formulas 0"]);
    assert_ends(diff, 1, &["Age.isAdult(18)    was false, now true", "a verdict that fails the build"]);
    let accept = ["infer", "--accept", "--calls", "500", "--maven-profile", "moved", "--build-property", "where=code"];
    assert_eq!(workspace.run(&accept).status, 0);
    assert_ends(maven(&["mantic:check", "-Dmantic.args=--calls 500"]), 0, &["1 held", "BUILD SUCCESS"]);
}

#[test]
fn so_does_gradle() {
    let script = format!(
        "plugins {{ id 'java'; id 'dev.mantic' version '{VERSION}' }}
        repositories {{ maven {{ url = '{}' }} }}
        sourceSets.main.java.srcDirs = [where]
        manticDiff {{ args = '--formulas 0' }}",
        *REPOSITORY
    );
    let settings = format!("pluginManagement {{ repositories {{ maven {{ url = '{}' }} }} }}", *REPOSITORY);
    let workspace = project(&[("build.gradle", &script), ("settings.gradle", &settings)]);
    let options = ["--no-daemon", "--configuration-cache", "--warning-mode=fail", "-Pwhere=code"];
    let gradle = |args: &[&str]| build(&workspace, "gradle", &[&options, args].concat());
    let ran = gradle(&["manticDiff", "manticCheck", "--args=--calls 0"]);
    assert_ends(ran, 1, &["Age.isAdult(18)    was false, now true", "':manticCheck'", "exit status 2"]);
}
