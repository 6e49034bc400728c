//! `mantic doctor`: tries each thing that the Java commands need, and says what to do about one that fails.

use crate::args::{CommonArgs, Settings, Start};
use crate::cache;
use crate::failure::Failure;
use crate::invocation::Invocation;
use crate::output::print;
use anstyle::AnsiColor;
use clap::Args;
use commands::Request;
use java::ClassPath;
use jvm::{Installation, Launcher, Role, Worker};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

#[derive(Args)]
pub struct DoctorArgs {
    #[command(flatten)]
    start: Start,

    /// The JDK, 17 or later [default: JAVA_HOME, or the one on the PATH]
    #[arg(long, value_name = "DIR")]
    jdk: Option<PathBuf>,

    /// Let Maven and Gradle download nothing
    #[arg(long)]
    offline: bool,

    /// Activate this Maven profile, or with ! before it, deactivate it
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    maven_profile: Vec<String>,

    /// Maven's settings, with your mirrors [default: those in .mvn/maven.config, or your own]
    #[arg(long, value_name = "FILE")]
    maven_settings: Option<PathBuf>,

    /// A property for the build: Maven's -D, or Gradle's -P
    #[arg(long, value_name = "NAME=VALUE")]
    build_property: Vec<String>,
}

enum Finding {
    Fine(String),
    /// Something less than the best, with which mantic still works.
    Note(String),
    Broken(Failure),
}

pub fn run(args: DoctorArgs) -> Result<ExitCode, Failure> {
    let DoctorArgs { start, jdk, offline, maven_profile, maven_settings, build_property } = args;
    let settings = Settings { jdk, offline, maven_profile, maven_settings, build_property, ..Settings::default() };
    let invocation = Invocation::new(CommonArgs { start, settings })?;
    let findings = examine(&invocation);
    invocation.progress.clear();
    let line = |(subject, finding): &(&str, Finding)| {
        let (word, colour, said) = match finding {
            Finding::Fine(said) => ("ok", AnsiColor::Green, said),
            Finding::Note(said) => ("note", AnsiColor::Yellow, said),
            Finding::Broken(Failure::Usage(said) | Failure::Unable(said)) => ("error", AnsiColor::Red, said),
        };
        let (style, said) = (colour.on_default(), text::printable(said).replace('\n', &format!("\n{:15}", "")));
        format!("{style}{word:6}{style:#}{subject:9}{said}\n")
    };
    print(&findings.iter().map(line).collect::<String>())?;
    match findings.iter().any(|(_, finding)| matches!(finding, Finding::Broken(_))) {
        true => Err(Failure::Unable("mantic cannot run here until the above is mended.".into())),
        false => Ok(ExitCode::SUCCESS),
    }
}

fn examine(invocation: &Invocation) -> Vec<(&'static str, Finding)> {
    let tool = |program: Option<PathBuf>, needed_by: &str| match program {
        Some(program) => Finding::Fine(program.display().to_string()),
        None => Finding::Note(format!("not found; {needed_by}")),
    };
    let sandbox = match jvm::has_landlock() {
        true => Finding::Fine("Landlock, behind the worker's own guard".into()),
        false => Finding::Note("no Landlock here, so only the worker's own guard".into()),
    };
    let mut findings = vec![
        ("git", tool(project::git_program(), "revisions need it")),
        ("Maven", tool(project::maven_program(), "Maven projects need it")),
        ("Gradle", tool(project::gradle_program(), "Gradle projects need it")),
        ("sandbox", sandbox),
    ];
    let request = match invocation.request() {
        Ok(request) => request,
        Err(failure) => {
            findings.push(("set-up", Finding::Broken(failure)));
            return findings;
        }
    };
    let toolchain = &request.toolchain;
    findings.push(("JDK", Finding::Fine(format!("{} in {}", toolchain.jdk.feature, toolchain.jdk.home.display()))));
    findings.push(("cache", cache::described(&toolchain.cache).map_or_else(Finding::Broken, Finding::Fine)));
    match start_worker(&request) {
        Ok(jdk_api) => {
            findings.push(("worker", Finding::Fine("starts and answers".into())));
            findings.push(("project", build_project(&request, jdk_api).unwrap_or_else(not_built)));
        }
        Err(failure) => findings.push(("worker", Finding::Broken(failure))),
    }
    findings
}

/// Gives the file of the JDK's API.
fn start_worker(request: &Request) -> Result<PathBuf, Failure> {
    let installation = Installation::prepare(&request.toolchain)?;
    let jdk_api = installation.jdk_api();
    let launcher = Launcher::new(installation, request.toolchain.cache.clone(), request.jvm_args.clone());
    Worker::start(&Arc::new(launcher), Role::Search)?.coverage()?;
    Ok(jdk_api)
}

fn build_project(request: &Request, jdk_api: PathBuf) -> Result<Finding, Failure> {
    // Outside a project, the work tree is the current folder with all below it, which may be a whole home.
    let marks = [".git", "pom.xml", "build.gradle", "build.gradle.kts", "src"];
    if !request.dir.ancestors().any(|folder| folder.join(".git").exists())
        && !marks.iter().any(|name| request.dir.join(name).exists())
    {
        return Ok(Finding::Note("there is none in this folder; name one with -C".into()));
    }
    let build = request.build(&request.version(None)?)?;
    let classes = ClassPath::open(&build.classes, &build.dependencies, &jdk_api)?.own_classes().len();
    let said = format!("builds; classes: {classes}, dependencies: {}", build.dependencies.len());
    Ok(match build.warnings.is_empty() {
        true => Finding::Fine(said),
        false => Finding::Note(format!("{said}\n{}", build.warnings.join("\n"))),
    })
}

/// That there is no Java here does not keep mantic from comparing jars or releases.
fn not_built(failure: Failure) -> Finding {
    match failure {
        Failure::Usage(said) => Finding::Note(said),
        unable => Finding::Broken(unable),
    }
}
