//! The API of a project as its source files declare it, with their comments. Nothing needs to compile.

mod classes;
mod examples;
mod headers;
mod lexer;
mod names;
mod parse;
mod resolve;
mod statements;
mod syntax;

use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::access::{PROTECTED, PUBLIC};
use crate::{ClassPath, Error, Method, Name};
pub use examples::Example;
pub use names::SourceNames;
use resolve::Resolver;
pub use statements::{Call, Fragment, Statement};
use syntax::MethodSyntax;

pub struct Sources {
    /// Its own classes are those of the source files, without code.
    pub classes: ClassPath,
    files: Vec<File>,
    resolver: Resolver,
}

struct File {
    path: String,
    text: String,
    line_starts: Vec<usize>,
}

/// A method or a constructor in its source file.
#[derive(Clone, Copy)]
pub struct Declaration<'s> {
    file: &'s File,
    syntax: &'s MethodSyntax,
}

/// A documentation comment, with its `/**` and `*/` or its `///`.
#[derive(Clone, Copy, Debug)]
pub struct Comment<'s> {
    pub text: &'s str,
    pub line: usize,
}

impl Sources {
    /// `files` are paths with their text, whose lines end with `\n`. A class that is neither in them nor in
    /// `dependencies` keeps the name that the imports suggest, and has no members.
    pub fn read(files: Vec<(String, String)>, dependencies: &[PathBuf], jdk_api: &Path) -> Result<Sources, Error> {
        Sources::read_opened(files, dependencies, jdk_api, |_| false)
    }

    /// In the packages that are open, the classes and methods that are not private count as public.
    pub fn read_opened(
        files: Vec<(String, String)>,
        dependencies: &[PathBuf],
        jdk_api: &Path,
        is_open: impl Fn(&str) -> bool,
    ) -> Result<Sources, Error> {
        let mut units = Vec::from_iter(files.iter().map(|(_, text)| parse::unit(text)));
        let opened = units.iter_mut().filter(|unit| is_open(unit.package.trim_end_matches('.')));
        for class in opened.flat_map(|unit| &mut unit.classes) {
            let all = class.methods.iter_mut().map(|method| &mut method.access).chain([&mut class.access]);
            all.filter(|access| !access.is_private()).for_each(|access| access.0 = access.0 & !PROTECTED | PUBLIC);
        }
        let resolver = Resolver::new(units);
        let others = ClassPath::of_dependencies(dependencies, jdk_api)?;
        let own = resolver.places.keys().filter_map(|name| classes::class(&resolver, &others, name)).collect();
        let file = |(path, text): (String, String)| {
            let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(end, _)| end + 1)).collect();
            File { path, text, line_starts }
        };
        Ok(Sources { classes: others.with_declared(own), files: files.into_iter().map(file).collect(), resolver })
    }

    pub fn declaration(&self, method: &Method) -> Option<Declaration<'_>> {
        let &(file, _) = self.resolver.places.get(&method.owner)?;
        let is_it = |it: &Method| it.name == method.name && it.descriptor == method.descriptor;
        let place = self.classes.class(&method.owner)?.methods.iter().position(|it| is_it(it))?;
        Some(Declaration { file: &self.files[file], syntax: &self.resolver.syntax(&method.owner)?.1.methods[place] })
    }

    /// The path of the file that declares the class.
    pub fn file_of(&self, class: &str) -> Option<&str> {
        self.resolver.places.get(class).map(|&(file, _)| self.files[file].path.as_str())
    }

    /// The class that `written`, a simple or a dotted name, stands for inside `class`.
    pub fn class_named(&self, class: &str, written: &str) -> Option<Name> {
        self.resolver.known(&self.classes, class, written)
    }

    /// As [`Self::class_named`], but a class that is missing gets the name that the imports suggest.
    pub fn likely_class(&self, class: &str, written: &str) -> Name {
        self.resolver.guess(&self.classes, class, written)
    }

    /// Where a member that `class` names without a dot may come from: itself, the classes around it, static imports.
    pub fn owners_in_scope(&self, class: &str, member: &str) -> Vec<Name> {
        let enclosing = self.resolver.enclosing(class).map(|(name, _)| name);
        enclosing.chain(self.resolver.static_importers(&self.classes, class, member)).collect()
    }

    /// The simple names of the annotations on the class, on those around it and on its package, the nearest first.
    pub fn annotations_around(&self, class: &str) -> Vec<&Name> {
        let package = self.resolver.syntax(class).map(|(unit, _)| &unit.package);
        let units = self.resolver.units.iter().filter(|unit| Some(&unit.package) == package);
        let of_classes = self.resolver.enclosing(class).flat_map(|(_, syntax)| &syntax.annotations);
        of_classes.chain(units.flat_map(|unit| &unit.annotations)).collect()
    }
}

impl<'s> Declaration<'s> {
    pub fn path(self) -> &'s str {
        &self.file.path
    }

    pub fn line(self) -> usize {
        self.line_at(self.syntax.offset)
    }

    pub fn comment(self) -> Option<Comment<'s>> {
        self.comment_at(self.syntax.comment.clone())
    }

    /// For a record's canonical constructor, the record's own comment.
    pub fn record_comment(self) -> Option<Comment<'s>> {
        self.comment_at(self.syntax.record_comment.clone())
    }

    /// Simple names, with those on the type of the result.
    pub fn annotations(self) -> &'s [Name] {
        &self.syntax.annotations
    }

    pub fn param_annotations(self, param: &str) -> &'s [Name] {
        self.syntax.params.iter().find(|it| &*it.name == param).map_or(&[], |param| &param.annotations)
    }

    /// What stands between its braces.
    pub fn body(self) -> Option<&'s str> {
        self.syntax.body.clone().map(|range| &self.file.text[range])
    }

    pub fn statements(self) -> Vec<Statement> {
        self.body().map(statements::parse).unwrap_or_default()
    }

    fn comment_at(self, range: Option<Range<usize>>) -> Option<Comment<'s>> {
        range.map(|range| Comment { line: self.line_at(range.start), text: &self.file.text[range] })
    }

    fn line_at(self, offset: usize) -> usize {
        self.file.line_starts.partition_point(|&start| start <= offset)
    }
}
