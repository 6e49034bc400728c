//! What only source files have: their lines, and the parameter names of classes compiled without debug data.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::parse;
use super::syntax::Unit;
use crate::class_path::Cache;
use crate::entry::Entry;
use crate::{Class, Method, Name, Type};

pub struct SourceNames {
    roots: Vec<PathBuf>,
    entries: OnceLock<Vec<Entry>>,
    files: Cache<Arc<Unit>>,
}

impl SourceNames {
    /// `roots` are source folders or sources jars. Names are a nicety, so one that cannot be read is passed over.
    pub fn new(roots: &[PathBuf]) -> SourceNames {
        SourceNames { roots: roots.to_vec(), entries: OnceLock::new(), files: Cache::default() }
    }

    /// One name for each parameter of the descriptor. `class` is the one that declares the method.
    pub fn param_names(&self, class: &Class, method: &Method) -> Option<Vec<Name>> {
        let package = &class.name[..class.name.rfind('.').map_or(0, |dot| dot + 1)];
        let nested_name = class.source_name.strip_prefix(package)?;
        let path = class.source_path();
        let unit = self.files.get_or_make(&path, || parse::unit(&self.read(&path).unwrap_or_default()).into());

        let has_outer = method.is_constructor() && class.outer.is_some() && !class.access.is_static();
        let types_of =
            |method: &Method| method.params.iter().skip(has_outer.into()).map(simply_spelled).collect::<Vec<_>>();
        let types = types_of(method);
        // Overloads such as `f(T)` with different bounds read alike; the class file has them in source order.
        let overloads = class.methods.iter().filter(|it| it.name == method.name && !it.access.is_synthetic());
        let earlier = overloads.take_while(|it| it.descriptor != method.descriptor).filter(|it| types_of(it) == types);
        let declared = &unit.classes.iter().find(|it| it.source_name == nested_name)?.methods;
        let mut alike = declared.iter().filter(|it| {
            it.name == method.name && it.params.iter().map(|param| simply_spelled(&param.ty)).eq(types.iter().cloned())
        });
        let found = alike.nth(earlier.count())?;
        let names = found.params.iter().map(|param| param.name.clone());
        Some(has_outer.then(|| "outer".into()).into_iter().chain(names).collect())
    }

    /// Those of the class's file, if that is at hand.
    pub fn lines(&self, class: &Class) -> Option<Vec<String>> {
        Some(self.read(&class.source_path())?.replace("\r\n", "\n").split(['\n', '\r']).map(Into::into).collect())
    }

    fn read(&self, path: &str) -> Option<String> {
        let entries = self.entries.get_or_init(|| self.roots.iter().filter_map(|it| Entry::open(it).ok()).collect());
        // A root may lie above the package's root, as a project's folder does.
        let suffix = format!("/{path}");
        let below = || entries.iter().find_map(|it| Some((it, it.files().find(|file| file.ends_with(&suffix))?)));
        let (entry, file) = entries.iter().find(|it| it.contains(path)).map(|it| (it, path)).or_else(below)?;
        Some(text::decoded(&entry.read(file).ok()?).to_string())
    }
}

impl Class {
    /// From the root of the sources, such as `java/util/Map.java`.
    pub fn source_path(&self) -> String {
        let (package, name) = self.name.split_at(self.name.rfind('.').map_or(0, |dot| dot + 1));
        let outermost = || format!("{}.java", name.split('$').next().unwrap_or(name));
        package.replace('.', "/") + &self.source_file.as_deref().map_or_else(outermost, Into::into)
    }
}

fn simply_spelled(ty: &Type) -> String {
    ty.spelled(&|name| spec::simple_name(name).to_owned())
}
