//! The gate for tests: one is exported only if it compiles, and passes repeatedly and in either order in a fresh JVM.

use crate::Api;
use crate::input::mockito_for;
use crate::search::GENEROUS_STEP_LIMIT;
use export::{Framework, Omission, TestClass};
use java::ClassPath;
use jvm::{Generated, Launcher, Observation, Replay, Role, Versions, Worker};
use std::path::PathBuf;
use std::sync::Arc;

/// As much of JUnit as the tests use, so that the gate needs none.
const STAND_INS: [(&str, &str); 2] = [
    ("stand-ins/Assertions.java", include_str!("Assertions.java")),
    ("stand-ins/Test.java", "package org.junit.jupiter.api; public @interface Test {}"),
];

/// Properties are run by the real jqwik, since what matters is whether its inputs break them.
pub const JQWIK: [&str; 2] = ["net.jqwik:jqwik:1.8.5", "org.junit.platform:junit-platform-launcher:1.10.2"];
const PROPERTY_RUN: [(&str, &str); 1] = [("stand-ins/PropertyRun.java", include_str!("PropertyRun.java"))];

/// As on a machine with a decimal comma, a dotless i, and a zone in which the epoch falls on the day before.
const ABROAD: &str = r#"java.util.Locale.setDefault(java.util.Locale.forLanguageTag("tr-TR"));
    java.util.TimeZone.setDefault(java.util.TimeZone.getTimeZone("America/St_Johns")); "#;

/// The tests have lambdas.
const OLDEST_JAVA: u16 = 8;

/// The indices of a class and of one of its tests, and why that must go.
type Dropped = (usize, usize, String);

/// Takes out the tests that do not pass, and names what no other test stands for. For properties,
/// `class_path` has [`JQWIK`].
pub fn vet(
    launcher: &Arc<Launcher>,
    api: &Api,
    class_path: &[PathBuf],
    classes: &mut Vec<TestClass>,
    framework: Framework,
) -> Result<Vec<Omission>, jvm::Error> {
    let (path, mockito, mut lost) = (&api.new, mockito_for(api), Vec::new());
    let mocking = match classes.iter().any(TestClass::uses_mockito) {
        true => launcher.mockito(mockito).map_err(jvm::Error::Library)?,
        false => &[],
    };
    let as_compiled = if framework == Framework::Jqwik { framework } else { Framework::JUnit5 };
    // One call of a newer JDK's method would break the build of a project for an older Java.
    let mut release = path.own_classes().iter().filter_map(|class| class.release).max().map(|it| it.max(OLDEST_JAVA));
    let generated = loop {
        match compile(launcher, release, path, &[class_path, mocking].concat(), classes, as_compiled) {
            Ok(Ok(generated)) => break generated,
            Ok(Err(mut dropped)) => {
                dropped.dedup_by_key(|(class, test, _)| (*class, *test));
                dropped.retain(|(class, test, reason)| {
                    !(reason.contains("unreported exception") && classes[*class].tests[*test].declare_more())
                });
                drop_tests(classes, dropped, &mut lost)
            }
            // Even the imports need more, so the project itself does not keep to that Java's library.
            Err(jvm::Error::Generated(_)) if release.is_some() => release = None,
            Err(error) => return Err(error),
        }
    };
    let (given_class_path, mut has_pinned) = (class_path, false);
    let class_path = [&[generated.folder().to_owned()], class_path].concat();
    let dropped = if framework == Framework::Jqwik {
        falsified(launcher, &[&class_path, mocking].concat(), classes)?
    } else {
        let mut worker = Worker::start(launcher, Role::Judge)?;
        worker.open(&Arc::new(Versions { mockito: mockito.into(), ..Versions::of_one(class_path) }));
        let dropped = failing(&mut worker, classes, "")?;
        let abroad = failing(&mut worker, classes, ABROAD)?;
        for (class, test, _) in
            abroad.iter().filter(|it| !dropped.iter().any(|other| (other.0, other.1) == (it.0, it.1)))
        {
            has_pinned |= classes[*class].tests[*test].pin_locale_and_zone();
        }
        if has_pinned { dropped } else { [dropped, abroad].concat() }
    };
    drop_tests(classes, dropped, &mut lost);
    if has_pinned {
        lost.extend(vet(launcher, api, given_class_path, classes, framework)?);
    }
    classes.retain(|class| !class.tests.is_empty());
    lost.retain(|it| !classes.iter().flat_map(|class| &class.tests).any(|test| test.subjects.contains(&it.what)));
    Ok(lost)
}

fn compile(
    launcher: &Launcher,
    release: Option<u16>,
    path: &ClassPath,
    class_path: &[PathBuf],
    classes: &[TestClass],
    framework: Framework,
) -> Result<Result<Generated, Vec<Dropped>>, jvm::Error> {
    let files = export::source_files(path, classes, framework);
    let own = if framework == Framework::Jqwik { &PROPERTY_RUN[..] } else { &STAND_INS };
    let sources: Vec<_> = files.iter().map(|file| (&*file.path, &*file.text)).chain(own.iter().copied()).collect();
    let dropped = |rejection: jvm::Rejection| {
        let class = files.iter().position(|file| file.path == rejection.file.replace('\\', "/"));
        let test = class.and_then(|class| files[class].tests.iter().position(|lines| lines.contains(&rejection.line)));
        let (class, test) = class
            .zip(test)
            .ok_or_else(|| jvm::Error::Generated(format!("{}: {}", rejection.file, rejection.message)))?;
        Ok((class, test, format!("javac rejects its test: {}", rejection.message)))
    };
    match launcher.compile_for(release, &sources, &[class_path, &[launcher.runtime()]].concat())? {
        Ok(generated) => Ok(Ok(generated)),
        Err(rejections) => rejections.into_iter().map(dropped).collect::<Result<_, _>>().map(Err),
    }
}

/// The tests of a class run together. Only if that goes wrong, each runs alone to find those at fault.
fn failing(worker: &mut Worker, classes: &[TestClass], setup: &str) -> Result<Vec<Dropped>, jvm::Error> {
    let mut passes = |runs: Vec<(usize, Vec<usize>)>| -> Result<Vec<bool>, jvm::Error> {
        let source = |(class, tests): &(usize, Vec<usize>)| {
            let class = &classes[*class];
            let call = |&test: &usize| format!("new {}().{}(); ", class.qualified_name(), class.tests[test].name);
            // A replay gets Mockito if its own source names it.
            let mockito = if class.uses_mockito() { "org.mockito.Mockito.framework(); " } else { "" };
            let calls = String::from_iter(tests.iter().chain(tests.iter().rev()).map(call));
            format!("{mockito}{setup}{calls}return true;")
        };
        let replays = worker.replay(&Vec::from_iter(runs.iter().map(source)), GENEROUS_STEP_LIMIT)?;
        Ok(replays.into_iter().map(|it| matches!(it.new, Replay::Gave(Observation::Value(_)))).collect())
    };
    let all_of = |class: usize| 0..classes[class].tests.len();
    let together = passes((0..classes.len()).map(|class| (class, all_of(class).collect())).collect())?;
    let mut dropped = Vec::new();
    for class in (0..classes.len()).filter(|&class| !together[class]) {
        let alone = passes(all_of(class).map(|test| (class, vec![test])).collect())?;
        let (sound, unsound): (Vec<_>, Vec<_>) = all_of(class).partition(|&test| alone[test]);
        dropped.extend(unsound.into_iter().map(|test| (class, test, "its test does not pass every time".into())));
        if !passes(vec![(class, sound.clone())])?[0] {
            dropped.extend(
                sound.into_iter().map(|test| (class, test, "the tests of its class disturb each other".into())),
            );
        }
    }
    Ok(dropped)
}

/// A property that ends the JVM is dropped, and another JVM takes the rest.
fn falsified(launcher: &Launcher, class_path: &[PathBuf], classes: &[TestClass]) -> Result<Vec<Dropped>, jvm::Error> {
    let places = classes.iter().enumerate().flat_map(|(at, class)| (0..class.tests.len()).map(move |test| (at, test)));
    let places = Vec::from_iter(places);
    let name = |&(class, test): &(usize, usize)| {
        format!("{}#{}\n", classes[class].qualified_name(), classes[class].tests[test].name)
    };
    let mut reasons = Vec::new();
    while reasons.len() < places.len() {
        let said = launcher.run_guarded(
            class_path,
            "PropertyRun",
            &String::from_iter(places[reasons.len()..].iter().map(name)),
        )?;
        reasons.extend(
            said.lines().map(|line| (line != "true").then_some("jqwik finds an input on which its property fails")),
        );
        reasons.extend((reasons.len() < places.len()).then_some(Some("its property does not end on jqwik's inputs")));
    }
    Ok(places
        .into_iter()
        .zip(reasons)
        .filter_map(|((class, test), reason)| Some((class, test, reason?.into())))
        .collect())
}

fn drop_tests(classes: &mut [TestClass], mut dropped: Vec<Dropped>, lost: &mut Vec<Omission>) {
    dropped.sort_by_key(|(class, test, _)| std::cmp::Reverse((*class, *test)));
    dropped.dedup_by_key(|(class, test, _)| (*class, *test));
    for (class, test, reason) in dropped {
        for what in classes[class].tests.remove(test).subjects {
            if lost.iter().all(|known| known.what != what) {
                lost.push(Omission { what, reason: reason.clone() });
            }
        }
    }
}
