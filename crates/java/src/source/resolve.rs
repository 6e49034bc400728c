//! Finds the class that a name in the source stands for, by Java's rules of scope.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::syntax::{ClassSyntax, Import, Unit};
use crate::class_path::Cache;
use crate::{ClassPath, Name, Type};

pub(super) struct Resolver {
    pub units: Vec<Unit>,
    /// The unit of each class, and its place there.
    pub places: FxHashMap<Name, (usize, usize)>,
    parents: Cache<Arc<[Name]>>,
}

/// Only code that does not compile has longer chains of supertypes, and there they may be circular.
const MAX_ANCESTRY: usize = 24;

impl Resolver {
    /// The first declaration of a class wins.
    pub fn new(units: Vec<Unit>) -> Resolver {
        let mut places = FxHashMap::default();
        for (file, unit) in units.iter().enumerate() {
            for (place, class) in unit.classes.iter().enumerate() {
                places.entry(format!("{}{}", unit.package, class.name).into()).or_insert((file, place));
            }
        }
        Resolver { units, places, parents: Cache::default() }
    }

    pub fn syntax(&self, class: &str) -> Option<(&Unit, &ClassSyntax)> {
        let &(file, place) = self.places.get(class)?;
        Some((&self.units[file], &self.units[file].classes[place]))
    }

    /// The class itself, then those around it.
    pub fn enclosing(&self, class: &str) -> impl Iterator<Item = (Name, &ClassSyntax)> {
        let named = |name: Name| self.syntax(&name).map(|(unit, syntax)| (name, unit, syntax));
        std::iter::successors(named(class.into()), move |(_, unit, syntax)| {
            named(format!("{}{}", unit.package, syntax.outer.as_ref()?).into())
        })
        .map(|(name, _, syntax)| (name, syntax))
    }

    /// The class that `written` names inside `class`, if the sources or `others` have it.
    pub fn known(&self, others: &ClassPath, class: &str, written: &str) -> Option<Name> {
        Lookup { resolver: self, others, is_inheriting: true }.name(class, written)
    }

    /// As [`Self::known`], but in the class's own header, and with a best guess for a class that is missing.
    pub fn parent(&self, others: &ClassPath, class: &str, written: &str) -> Name {
        let declared = Lookup { resolver: self, others, is_inheriting: false }.name(class, written);
        declared.unwrap_or_else(|| self.guess(others, class, written))
    }

    /// The known class, or else what the imports suggest.
    pub fn guess(&self, others: &ClassPath, class: &str, written: &str) -> Name {
        self.known(others, class, written).unwrap_or_else(|| {
            let Some((unit, _)) = self.syntax(class) else { return written.into() };
            let (first, rest) = written.split_at(written.find('.').unwrap_or(written.len()));
            match single_import(unit, first) {
                Some(import) => format!("{import}{}", rest.replace('.', "$")).into(),
                None if rest.is_empty() => format!("{}{written}", unit.package).into(),
                None => written.into(),
            }
        })
    }

    /// The classes whose static member `member` the file of `class` may have imported.
    pub fn static_importers(&self, others: &ClassPath, class: &str, member: &str) -> Vec<Name> {
        let lookup = Lookup { resolver: self, others, is_inheriting: true };
        let imports = self.syntax(class).into_iter().flat_map(|(unit, _)| &unit.imports);
        let owners = imports.filter_map(|import| match import {
            Import::Single(name) => name.rsplit_once('.').filter(|(_, last)| *last == member).map(|(owner, _)| owner),
            Import::OnDemand(owner) => Some(owner.as_str()),
            Import::Module => None,
        });
        owners.filter_map(|owner| lookup.qualified(owner)).collect()
    }
}

fn single_import<'u>(unit: &'u Unit, simple: &str) -> Option<&'u str> {
    unit.imports.iter().find_map(|import| match import {
        Import::Single(name) if name.rsplit('.').next() == Some(simple) => Some(name.as_str()),
        _ => None,
    })
}

#[derive(Clone, Copy)]
struct Lookup<'r> {
    resolver: &'r Resolver,
    others: &'r ClassPath,
    /// Whether inherited member classes count. They do not while supertypes are being found, which would never end.
    is_inheriting: bool,
}

impl Lookup<'_> {
    fn name(self, class: &str, written: &str) -> Option<Name> {
        let mut parts = written.split('.');
        match self.simple(class, parts.next()?) {
            Some(first) => parts.try_fold(first, |outer, part| self.member(&outer, part)),
            None => self.qualified(written),
        }
    }

    fn simple(self, class: &str, name: &str) -> Option<Name> {
        let (unit, _) = self.resolver.syntax(class)?;
        if let Some(member) = self.resolver.enclosing(class).find_map(|(outer, _)| self.member(&outer, name)) {
            return Some(member);
        }
        if let Some(import) = single_import(unit, name) {
            return self.qualified(import);
        }
        let imported = |import: &Import| match import {
            Import::OnDemand(owner) => self.qualified(&format!("{owner}.{name}")),
            Import::Module => self.others.jdk_class_called(name),
            Import::Single(_) => None,
        };
        self.existing(format!("{}{name}", unit.package))
            .or_else(|| self.existing(format!("java.lang.{name}")))
            .or_else(|| unit.imports.iter().find_map(imported))
    }

    fn qualified(self, name: &str) -> Option<Name> {
        let mut ends = name.match_indices('.').map(|(dot, _)| dot).chain([name.len()]);
        let outermost = ends.find_map(|end| self.existing(name[..end].to_owned()))?;
        name[outermost.len()..].split('.').skip(1).try_fold(outermost, |outer, part| self.member(&outer, part))
    }

    fn member(self, class: &str, name: &str) -> Option<Name> {
        let mut owners: Vec<Name> = vec![class.into()];
        for next in 0..MAX_ANCESTRY {
            let owner = owners.get(next)?.clone();
            if let Some(member) = self.existing(format!("{owner}${name}")) {
                return Some(member);
            }
            if self.is_inheriting {
                let parents = self.parents(&owner);
                owners.extend(parents.iter().filter(|parent| !owners.contains(parent)).cloned().collect::<Vec<_>>());
            }
        }
        None
    }

    fn parents(self, class: &str) -> Arc<[Name]> {
        self.resolver.parents.get_or_make(class, || match self.resolver.syntax(class) {
            Some((_, syntax)) => {
                let written = syntax.superclass.iter().chain(&syntax.interfaces).filter_map(Type::class_name);
                written.filter_map(|name| Lookup { is_inheriting: false, ..self }.name(class, name)).collect()
            }
            None => {
                let compiled = self.others.class(class);
                compiled.iter().flat_map(|class| class.parents()).filter_map(Type::class_name).cloned().collect()
            }
        })
    }

    fn existing(self, name: String) -> Option<Name> {
        (self.resolver.places.contains_key(name.as_str()) || self.others.class(&name).is_some()).then(|| name.into())
    }
}
