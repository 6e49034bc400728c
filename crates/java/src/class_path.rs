//! One version of a project: its own classes, its dependencies and the JDK.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, RwLock};
use std::thread;

use rustc_hash::FxHashMap;

use crate::class_file::{ClassFile, Reader};
use crate::entry::Entry;
use crate::{Class, Error, Method, Mutant, Name};

/// Of the own classes in one jar or folder. All of the JDK's have 130.
const MOST_MEGABYTES: usize = 1_024;

pub struct ClassPath {
    /// Its jars and folders, as a JVM must be given them.
    pub paths: Vec<PathBuf>,
    own: FxHashMap<Name, Arc<ClassFile>>,
    own_classes: Vec<Arc<Class>>,
    pub(crate) own_entries: Vec<Entry>,
    pub(crate) dependencies: Vec<Entry>,
    pub(crate) jdk: Entry,
    foreign: Cache<Option<Arc<ClassFile>>>,
    pub(crate) supertypes: Cache<Arc<[Name]>>,
    pub(crate) lookup_orders: Cache<Arc<[Arc<Class>]>>,
    pub(crate) public_methods: Cache<Arc<[Arc<Method>]>>,
    pub(crate) mutants: Cache<Arc<[Mutant]>>,
    warnings: Mutex<BTreeSet<String>>,
}

impl ClassPath {
    /// Each entry is a jar or a folder; the first to hold a class wins. Only `classes` are read at once.
    pub fn open(classes: &[PathBuf], dependencies: &[PathBuf], jdk_api: &Path) -> Result<ClassPath, Error> {
        let own_entries: Vec<Entry> = classes.iter().map(|path| Entry::open(path)).collect::<Result<_, _>>()?;
        let mut own = FxHashMap::default();
        let mut warnings = BTreeSet::new();
        for entry in &own_entries {
            for (file, read) in read_classes(entry)? {
                match read {
                    Ok(read) => drop(own.entry(read.class.name.clone()).or_insert(Arc::new(read))),
                    Err(cause) => drop(warnings.insert(unreadable(entry, file, &cause))),
                }
            }
        }
        if own.is_empty() {
            let paths = classes.to_vec();
            return Err(match warnings.pop_first() {
                Some(cause) => Error::NoReadableClass { paths, cause },
                None => Error::NoClasses { paths },
            });
        }
        let others = ClassPath::of_dependencies(dependencies, jdk_api)?;
        let paths = [classes, dependencies].concat();
        Ok(ClassPath { paths, own_entries, warnings: Mutex::new(warnings), ..others.with_own(own) })
    }

    pub(crate) fn of_dependencies(dependencies: &[PathBuf], jdk_api: &Path) -> Result<ClassPath, Error> {
        Ok(ClassPath {
            paths: dependencies.to_vec(),
            own: FxHashMap::default(),
            own_classes: Vec::new(),
            own_entries: Vec::new(),
            dependencies: dependencies.iter().map(|path| Entry::open(path)).collect::<Result<_, _>>()?,
            jdk: Entry::open(jdk_api)?,
            foreign: Cache::default(),
            supertypes: Cache::default(),
            lookup_orders: Cache::default(),
            public_methods: Cache::default(),
            mutants: Cache::default(),
            warnings: Mutex::default(),
        })
    }

    /// With own classes that have no code.
    pub(crate) fn with_declared(self, classes: Vec<Class>) -> ClassPath {
        let file = |class: Class| {
            let bodies = class.methods.iter().map(|_| None).collect();
            (class.name.clone(), Arc::new(ClassFile { class: Arc::new(class), bodies, is_local: false, digest: 0 }))
        };
        self.with_own(classes.into_iter().map(file).collect())
    }

    fn with_own(self, own: FxHashMap<Name, Arc<ClassFile>>) -> ClassPath {
        let mut own_classes: Vec<Arc<Class>> = own.values().map(|file| file.class.clone()).collect();
        own_classes.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        ClassPath { own, own_classes, ..self }
    }

    /// The public class of the JDK with that simple name, as `import module` would find it.
    pub(crate) fn jdk_class_called(&self, simple: &str) -> Option<Name> {
        let suffix = format!("/{simple}.class");
        let names = self.jdk.files().filter(|file| file.ends_with(&suffix));
        let names = names.map(|file| Name::from(file.trim_end_matches(".class").replace('/', ".")));
        // `java.util.List` is meant far more often than `java.awt.List`.
        names.filter(|name| self.is_accessible(name)).max_by_key(|name| name.starts_with("java.util."))
    }

    /// One line for each class that could not be read. Dependencies add theirs when they are first needed.
    pub fn warnings(&self) -> Vec<String> {
        self.warnings.lock().unwrap().iter().cloned().collect()
    }

    /// A hash of its own class files, the same wherever they lie.
    pub fn digest(&self) -> u64 {
        self.own.values().map(|file| file.digest).fold(0, u64::wrapping_add)
    }

    /// A hash of the file of an own class.
    pub fn digest_of(&self, class: &str) -> Option<u64> {
        self.own.get(class).map(|file| file.digest)
    }

    /// A hash of what an own class declares, and of the code of some of its methods. Their lines are no part of it.
    pub fn digest_of_part(&self, class: &str, is_wanted: impl Fn(&Method) -> bool) -> Option<u64> {
        let (file, mut digest) = (self.own.get(class)?, DefaultHasher::new());
        format!("{:?}", file.class).hash(&mut digest);
        let bodies = file.class.methods.iter().zip(&file.bodies).filter(|(method, _)| is_wanted(method));
        bodies
            .flat_map(|(_, code)| code)
            .for_each(|code| format!("{:?}{:?}", code.ops, code.handlers).hash(&mut digest));
        Some(digest.finish())
    }

    pub fn class(&self, name: &str) -> Option<Arc<Class>> {
        self.file(name).map(|file| file.class.clone())
    }

    /// Sorted by name.
    pub fn own_classes(&self) -> &[Arc<Class>] {
        &self.own_classes
    }

    pub fn is_own(&self, name: &str) -> bool {
        self.own.contains_key(name)
    }

    pub fn is_jdk(&self, name: &str) -> bool {
        // The packages that `Setup.java` puts into the API. Most names are ruled out here, without a look-up.
        let may_be = ["java", "org.w3c.", "org.xml."].iter().any(|start| name.starts_with(start));
        may_be && !self.is_own(name) && self.jdk.contains(&file_name(name))
    }

    /// Sorted, without those that the project or the JDK hides.
    pub fn dependency_classes(&self) -> Vec<Name> {
        let names: BTreeSet<String> = self.dependencies.iter().flat_map(Entry::class_names).collect();
        names.into_iter().filter(|name| !self.is_own(name) && !self.is_jdk(name)).map(Name::from).collect()
    }

    /// Whether Java in another package can name the class.
    pub fn is_accessible(&self, name: &str) -> bool {
        self.file(name).is_some_and(|file| {
            let Class { access, outer, .. } = &*file.class;
            // An outer class has the shorter name, which also ends the walk through malformed classes.
            let is_reachable = outer.as_ref().is_none_or(|outer| outer.len() < name.len() && self.is_accessible(outer));
            access.is_public() && !access.is_synthetic() && !file.is_local && is_reachable
        })
    }

    pub(crate) fn file(&self, name: &str) -> Option<Arc<ClassFile>> {
        match self.own.get(name) {
            Some(file) => Some(file.clone()),
            None => self.foreign.get_or_make(name, || self.read_foreign(name)),
        }
    }

    fn read_foreign(&self, name: &str) -> Option<Arc<ClassFile>> {
        let file = file_name(name);
        let entry = [&self.jdk].into_iter().chain(&self.dependencies).find(|entry| entry.contains(&file))?;
        match entry.read(&file).map_err(|error| error.to_string()).and_then(|bytes| Reader::default().read(&bytes)) {
            Ok(read) => (&*read.class.name == name).then(|| Arc::new(read)),
            Err(cause) => {
                self.warnings.lock().unwrap().insert(unreadable(entry, &file, &cause));
                None
            }
        }
    }
}

fn file_name(class: &str) -> String {
    class.replace('.', "/") + ".class"
}

fn unreadable(entry: &Entry, file: &str, cause: &str) -> String {
    format!("{file} in {} cannot be read and is left out: {cause}", entry.path.display())
}

type Read<'a> = (&'a str, Result<ClassFile, String>);

/// In the entry's order, whatever the number of threads.
fn read_classes(entry: &Entry) -> Result<Vec<Read<'_>>, Error> {
    let files: Vec<&str> = entry.class_files().collect();
    let threads = thread::available_parallelism().map_or(1, usize::from).min(4);
    let total = AtomicUsize::new(0);
    let bytes_of = &|file: &str| {
        let bytes = entry.read(file)?;
        match (total.fetch_add(bytes.len(), Ordering::Relaxed) + bytes.len()) >> 20 < MOST_MEGABYTES {
            true => Ok(bytes),
            false => Err(Error::TooLarge { path: entry.path.clone(), megabytes: MOST_MEGABYTES }),
        }
    };
    thread::scope(|scope| {
        let spawn = |share: &[_]| {
            let share = share.to_vec();
            scope.spawn(move || {
                let mut reader = Reader::default();
                share.into_iter().map(|file| Ok((file, reader.read(&bytes_of(file)?)))).collect()
            })
        };
        let workers: Vec<_> = files.chunks(files.len().div_ceil(threads).max(1)).map(spawn).collect();
        let mut classes = Vec::new();
        for worker in workers {
            let share: Result<Vec<Read>, Error> = worker.join().expect("reading a class does not panic");
            classes.extend(share?);
        }
        Ok(classes)
    })
}

/// Answers by class name. No lock is held while one is made, so making one may ask for others.
pub(crate) struct Cache<T>(RwLock<FxHashMap<Box<str>, T>>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Cache(RwLock::default())
    }
}

impl<T: Clone> Cache<T> {
    pub fn get_or_make(&self, name: &str, make: impl FnOnce() -> T) -> T {
        if let Some(known) = self.0.read().unwrap().get(name) {
            return known.clone();
        }
        let made = make();
        self.0.write().unwrap().entry(name.into()).or_insert(made).clone()
    }
}
