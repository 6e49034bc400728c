//! Casts that older compilers supplied or did not need. Adding one to the copy saves a file from being left out.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;

use super::javac::Diagnostic;
use crate::module::Level;
use crate::{Error, files};

/// The lines that have been given casts, so that one which does not help is not tried again.
#[derive(Default)]
pub struct Casts(BTreeSet<(String, usize)>);

struct Cast<'a> {
    path: &'a str,
    line: usize,
    column: usize,
    class: &'a str,
}

impl Casts {
    /// Adds the casts that `errors` call for to the sources in `folder`, and says whether there were any.
    pub fn add(&mut self, folder: &Path, level: Level, errors: &[Diagnostic]) -> Result<bool, Error> {
        let mut casts: Vec<Cast> = errors.iter().filter_map(|error| cast_for(error, level)).collect();
        casts.retain(|cast| !self.0.contains(&(cast.path.to_owned(), cast.line)));
        casts.sort_by_key(|cast| Reverse(cast.column));
        for cast in &casts {
            let path = folder.join(cast.path);
            let Ok(mut text) = String::from_utf8(files::read(&path)?) else { continue };
            let start: usize = text.split_inclusive('\n').take(cast.line - 1).map(str::len).sum();
            let offset = start + text[start..].chars().take(cast.column).map(char::len_utf8).sum::<usize>();
            text.insert_str(offset, &format!("({}) ", cast.class));
            files::write(&path, text)?;
        }
        self.0.extend(casts.iter().map(|cast| (cast.path.to_owned(), cast.line)));
        Ok(!casts.is_empty())
    }
}

fn cast_for(error: &Diagnostic, level: Level) -> Option<Cast<'_>> {
    let mut lines = error.text.lines().skip(1);
    let (code, column) = (lines.next()?, lines.next()?.find('^')?);
    let (before, after) = code.split_at(code.char_indices().nth(column)?.0);
    let conversion = error.text.lines().find(|line| line.contains(" cannot be converted to "))?;
    let (from, to) = conversion.rsplit(": ").next()?.split_once(" cannot be converted to ")?;
    let (from, to) = (erasure(from), erasure(to));
    // Before Java 5, `compareTo` took any object and cast it.
    let predates_generics = !matches!(level, Level::Declared(5..));
    let is_raw_comparison =
        predates_generics && from == "java.lang.Object" && before.trim_end().ends_with("compareTo(");
    // Before Java 8, one raw branch made a whole conditional raw.
    let is_raw_conditional = error.message.ends_with("bad type in conditional expression") && from == to;
    // Only for a plain name does the caret mark the start of the expression.
    let is_name = after.starts_with(char::is_alphabetic);
    let cast = Cast { path: &error.path, line: error.line?, column, class: to };
    (is_name && (is_raw_comparison || is_raw_conditional)).then_some(cast)
}

fn erasure(name: &str) -> &str {
    name.split('<').next().unwrap_or(name).trim()
}
