//! Versions that are compiled already: releases, jars, and folders of classes or jars.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use text::{ZipBytes, open_zip};
use zip::ZipArchive;

use crate::cache::digest;
use crate::maven::Dependency;
use crate::resolve;
use crate::tree::{self, Tree};
use crate::{Build, Error, Toolchain, files};

/// Where a Spring Boot jar and a WAR have their `classes` and their `lib`.
const PACKED_ROOTS: [&str; 2] = ["BOOT-INF/", "WEB-INF/"];
const MOST_UNPACKED_MEGABYTES: usize = 2_048;

pub fn of_release(toolchain: &Toolchain, release: &Dependency) -> Result<Build, Error> {
    let (jar, mut dependencies) = resolve::release_class_path(toolchain, release)?;
    let mut build = of_jars(toolchain, &[&jar])?;
    if let Ok(pom) = files::read_text(&jar.with_extension("pom")) {
        // A class that mentions an optional dependency cannot even be listed without it.
        let subject = format!("the optional dependencies of {release}");
        let is_optional = |it: &Dependency| it.optional && !it.is_for_tests() || it.scope == "provided";
        let (optional, warnings) = resolve::optional_class_path(toolchain, &pom, &subject, is_optional)?;
        build.warnings = warnings;
        // A jar lies in `artifact/version/`, and one version of an artifact is enough.
        let artifact = |jar: &Path| jar.ancestors().nth(2).map(Path::to_owned);
        let known: Vec<_> = dependencies.iter().chain([&jar]).map(|jar| artifact(jar)).collect();
        dependencies.extend(optional.into_iter().filter(|jar| !known.contains(&artifact(jar))));
    }
    Ok(Build { dependencies, release: Some(release.clone()), ..build })
}

pub fn of_file(toolchain: &Toolchain, jar: &Path) -> Result<Build, Error> {
    let archive = open_zip(jar, ZipArchive::new).map_err(Error::cannot("read", jar))?.map_err(|_| {
        Error::usage(format!("{} is not a jar\nName a jar, or the folder of the sources.", jar.display()))
    })?;
    if !archive.file_names().any(|name| name.ends_with(".class")) {
        return Err(Error::usage(format!("{} holds no classes\nName the jar of the compiled code.", jar.display())));
    }
    if let Some(root) =
        PACKED_ROOTS.iter().find(|it| archive.file_names().any(|name| name.starts_with(&format!("{it}classes/"))))
    {
        return of_application(toolchain, jar, archive, root);
    }
    let subject = format!("the dependencies of {}", jar.file_name().unwrap_or_default().display());
    let pom = embedded_pom(jar).unwrap_or_default();
    let (dependencies, warnings) = resolve::optional_class_path(toolchain, &pom, &subject, |it| !it.is_for_tests())?;
    Ok(Build { dependencies, warnings, ..of_jars(toolchain, &[jar])? })
}

/// It brings its libraries along, but for those that a server provides. The classes beside them only start it.
fn of_application(
    toolchain: &Toolchain,
    jar: &Path,
    mut archive: ZipArchive<ZipBytes>,
    root: &str,
) -> Result<Build, Error> {
    let names = archive.file_names().filter(|it| !it.ends_with('/') && tree::join("", it).as_deref() == Some(it));
    let is_code =
        |name: &String| name.strip_prefix(root).is_some_and(|it| it.starts_with("classes/") || it.starts_with("lib"));
    let (code, others): (Vec<_>, Vec<_>) = names.map(str::to_owned).partition(is_code);
    let unpack = |folder: &Path| {
        let mut room = MOST_UNPACKED_MEGABYTES << 20;
        code.iter().try_for_each(|name| {
            let Some(bytes) = content(&mut archive, name).filter(|it| it.len() <= room) else {
                let problem = format!("{name} in {} is damaged or too large", jar.display());
                return Err(Error::usage(format!(
                    "{problem}\nUnpack it, and name its classes with --classpath for its libraries."
                )));
            };
            room -= bytes.len();
            files::write(&folder.join(name), bytes)
        })
    };
    let folder =
        toolchain.cache.entry("applications", &format!("{} {:?}", jar.display(), files::stamp(jar)), unpack)?;
    let is_library = |name: &&String| name.ends_with(".jar") && !name.starts_with(&format!("{root}classes/"));
    let mut dependencies = Vec::from_iter(code.iter().filter(is_library).map(|name| folder.join(name)));
    let subject = format!("what a server provides for {}", jar.file_name().unwrap_or_default().display());
    let pom = embedded_pom(jar).filter(|it| root == "WEB-INF/" && it.contains(">provided<")).unwrap_or_default();
    let (provided, warnings) = resolve::optional_class_path(toolchain, &pom, &subject, |it| it.scope == "provided")?;
    dependencies.extend(provided);
    // The pages and descriptors of a WAR.
    let is_served = |name: &String| root == "WEB-INF/" && !name.starts_with("META-INF/") && !name.ends_with(".class");
    let digests =
        others.into_iter().filter(is_served).filter_map(|name| Some((digest(&content(&mut archive, &name)?), name)));
    Ok(Build {
        classes: vec![folder.join(root).join("classes")],
        dependencies,
        warnings,
        unbuilt: Some(digests.map(|(digest, name)| (name, digest)).collect()),
        sources: beside(jar, "sources").into_iter().collect(),
        ..Build::default()
    })
}

pub fn of_folder(toolchain: &Toolchain, folder: &Path, tree: &Tree) -> Result<Build, Error> {
    if tree.below("").any(|path| path.ends_with(".class")) {
        return Ok(Build { classes: vec![folder.to_owned()], ..Build::default() });
    }
    let is_code =
        |path: &&str| path.ends_with(".jar") && !path.ends_with("-sources.jar") && !path.ends_with("-javadoc.jar");
    let jars: Vec<PathBuf> = tree.below("").filter(is_code).map(|path| folder.join(path)).collect();
    if jars.is_empty() {
        return Err(Error::usage(format!("{} holds no Java sources, classes or jars", folder.display())));
    }
    of_jars(toolchain, &Vec::from_iter(jars.iter().map(PathBuf::as_path)))
}

fn of_jars(toolchain: &Toolchain, jars: &[&Path]) -> Result<Build, Error> {
    let (mut classes, mut unbuilt) = (Vec::new(), BTreeMap::new());
    for &jar in jars {
        classes.extend(versioned(toolchain, jar, &mut unbuilt)?);
        classes.push(jar.to_owned());
    }
    let sources = jars.iter().filter_map(|jar| beside(jar, "sources")).collect();
    Ok(Build { classes, sources, unbuilt: Some(unbuilt), ..Build::default() })
}

/// A folder with the classes that a multi-release jar has for this JDK. A JVM would find those by itself, but they must
/// also be the ones that are compared. Those that only another Java would load are added to `others`.
fn versioned(
    toolchain: &Toolchain,
    jar: &Path,
    others: &mut BTreeMap<String, String>,
) -> Result<Option<PathBuf>, Error> {
    let Ok(Ok(mut archive)) = open_zip(jar, ZipArchive::new) else { return Ok(None) };
    let manifest =
        String::from_utf8_lossy(&content(&mut archive, "META-INF/MANIFEST.MF").unwrap_or_default()).to_lowercase();
    if !manifest.lines().any(|line| line.trim_end() == "multi-release: true") {
        return Ok(None);
    }
    let variant = |name: &str| {
        let (release, class) = name.strip_prefix("META-INF/versions/")?.split_once('/')?;
        let release = release.parse::<u32>().ok().filter(|release| *release >= 9)?;
        let class = tree::join("", class).filter(|it| it.ends_with(".class") && !it.ends_with("-info.class"))?;
        Some((release, class, name.to_owned()))
    };
    let mut variants: Vec<_> = archive.file_names().filter_map(variant).collect();
    variants.sort();
    let (mut chosen, mut passed_over) = (BTreeMap::new(), Vec::new());
    for (release, class, name) in variants {
        passed_over.push(match release <= toolchain.jdk.feature {
            true => chosen.insert(class.clone(), name).unwrap_or(class),
            false => name,
        });
    }
    let digests = passed_over.into_iter().filter_map(|name| Some((digest(&content(&mut archive, &name)?), name)));
    others.extend(digests.map(|(digest, name)| (name, digest)));

    let key = format!("{} {:?} {}", jar.display(), files::stamp(jar), toolchain.jdk.feature);
    let unpack = |folder: &Path| {
        chosen.iter().try_for_each(|(class, name)| {
            files::write(&folder.join(class), content(&mut archive, name).unwrap_or_default())
        })
    };
    (!chosen.is_empty()).then(|| toolchain.cache.entry("versioned-classes", &key, unpack)).transpose()
}

fn content(archive: &mut ZipArchive<ZipBytes>, name: &str) -> Option<Vec<u8>> {
    text::read_at_most(archive.by_name(name).ok()?, text::LARGEST_GENERATED).ok()
}

/// A jar with several POMs has its dependencies inside.
pub fn embedded_pom(jar: &Path) -> Option<String> {
    let mut archive = open_zip(jar, ZipArchive::new).ok()?.ok()?;
    let is_pom = |name: &&str| name.starts_with("META-INF/maven/") && name.ends_with("/pom.xml");
    let names: Vec<String> = archive.file_names().filter(is_pom).map(str::to_owned).collect();
    let [name] = names.as_slice() else { return None };
    Some(String::from_utf8_lossy(&content(&mut archive, name)?).into_owned())
}

pub fn beside(jar: &Path, classifier: &str) -> Option<PathBuf> {
    Some(jar.with_file_name(format!("{}-{classifier}.jar", jar.file_stem()?.display()))).filter(|path| path.is_file())
}
