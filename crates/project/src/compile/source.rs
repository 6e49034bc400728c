//! Reads a module's Java files into the form that today's compiler accepts, keeping their line numbers.

use std::path::PathBuf;

use crate::module::{Level, Module};
use crate::tree::{self, Tree};
use crate::{Error, Toolchain, files};

pub struct Source {
    /// Its path in the tree.
    pub path: String,
    /// In UTF-8, unless the module has a [`foreign_encoding`].
    pub content: Vec<u8>,
    pub had_enum_as_name: bool,
}

impl Source {
    /// The names and the symbols in it.
    pub fn tokens(&self) -> impl Iterator<Item = &[u8]> {
        Tokens::of(&self.content).map(|(_, token)| token)
    }

    pub fn class_name(&self) -> &str {
        tree::file_name(&self.path).trim_end_matches(".java")
    }

    /// Its path below a source root, which its own folder need not match.
    fn path_by_package(&self) -> String {
        let header = self.tokens().take_while(|&token| token != b";" && token != b"{");
        let names = header.skip_while(|&token| token != b"package").skip(1).filter(|token| is_name(token));
        let names = names.map(String::from_utf8_lossy).chain([tree::file_name(&self.path).into()]);
        names.collect::<Vec<_>>().join("/")
    }
}

/// The module's sources. Everything runs on the class path, so a module descriptor is not among them.
pub fn read(tree: &Tree, module: &Module) -> Result<Vec<Source>, Error> {
    let mut paths: Vec<&str> = module.sources.iter().map(String::as_str).collect();
    paths.retain(|path| tree::file_name(path) != "module-info.java");
    let may_predate_enums = !matches!(module.level, Level::Declared(5..));
    let source = |(path, bytes): (&&str, Vec<u8>)| {
        let content = if foreign_encoding(module).is_some() { bytes } else { to_utf8(&bytes, is_latin_1(module)) };
        let renamed = may_predate_enums.then(|| rename_enum(&content)).flatten();
        Source { path: (*path).to_owned(), had_enum_as_name: renamed.is_some(), content: renamed.unwrap_or(content) }
    };
    Ok(paths.iter().zip(tree.read(&paths)?).map(source).collect())
}

/// A source root in the cache with the module's sources, for those who read parameter names and Javadoc.
pub fn root(toolchain: &Toolchain, tree: &Tree, module: &Module) -> Result<PathBuf, Error> {
    toolchain.cache.entry("sources", &identity(tree, module)?, |root| {
        read(tree, module)?
            .iter()
            .try_for_each(|source| files::write(&root.join(source.path_by_package()), &source.content))
    })
}

/// Stands for all that [`read`] depends on, for cache keys.
pub fn identity(tree: &Tree, module: &Module) -> Result<String, Error> {
    let paths: Vec<&str> = module.sources.iter().map(String::as_str).collect();
    Ok(format!("{} {:?} {:?}", tree.identity(&paths)?, module.level, module.encoding))
}

/// An encoding that only javac can decode.
pub fn foreign_encoding(module: &Module) -> Option<&str> {
    module.encoding.as_deref().filter(|_| !is_latin_1(module) && !declares(module, &["utf8", "usascii", "ascii"]))
}

fn is_latin_1(module: &Module) -> bool {
    declares(module, &["iso88591", "latin1"])
}

fn declares(module: &Module, encodings: &[&str]) -> bool {
    let name = module.encoding.as_deref().unwrap_or_default().to_lowercase().replace(['-', '_'], "");
    encodings.contains(&name.as_str())
}

/// Old compilers let a stray Latin-1 byte pass in any encoding.
fn to_utf8(bytes: &[u8], is_latin_1: bool) -> Vec<u8> {
    text::decode(bytes, is_latin_1.then_some("latin1")).into_owned().into_bytes()
}

/// Turns `enum` into `enum_` where it is a name, as it could be before Java 5. `None` if it nowhere is.
fn rename_enum(content: &[u8]) -> Option<Vec<u8>> {
    let tokens: Vec<(usize, &[u8])> = Tokens::of(content).collect();
    let declares_enum = |next: &[u8]| next == b"{" || is_name(next) && next != b"instanceof";
    let names = tokens.windows(2).filter(|pair| pair[0].1 == b"enum" && !declares_enum(pair[1].1));
    let mut renamed: Option<Vec<u8>> = None;
    for pair in names.rev() {
        renamed.get_or_insert_with(|| content.to_vec()).insert(pair[0].0 + "enum".len(), b'_');
    }
    renamed
}

fn is_name(token: &[u8]) -> bool {
    token.first().is_some_and(|&byte| is_name_part(byte))
}

fn is_name_part(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// Names, literals and single symbols with their offsets, without comments.
pub struct Tokens<'a> {
    text: &'a [u8],
    offset: usize,
}

impl<'a> Tokens<'a> {
    pub fn of(text: &'a [u8]) -> Tokens<'a> {
        Tokens { text, offset: 0 }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = (usize, &'a [u8]);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (start, rest) = (self.offset, &self.text[self.offset..]);
            let (length, is_token) = match rest {
                [] => return None,
                [b'/', b'/', ..] => (rest.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(rest.len()), false),
                [b'/', b'*', body @ ..] => {
                    (body.windows(2).position(|end| end == b"*/").map_or(rest.len(), |n| n + 4), false)
                }
                [b'"', b'"', b'"', ..] => (literal_length(rest, 3), true),
                [b'"' | b'\'', ..] => (literal_length(rest, 1), true),
                _ if is_name(rest) => (rest.iter().take_while(|&&byte| is_name_part(byte)).count(), true),
                [byte, ..] => (1, !byte.is_ascii_whitespace()),
            };
            self.offset += length;
            if is_token {
                return Some((start, &rest[..length]));
            }
        }
    }
}

fn literal_length(text: &[u8], quotes: usize) -> usize {
    let mut offset = quotes;
    while offset < text.len() {
        if text[offset..].starts_with(&text[..quotes]) {
            return offset + quotes;
        }
        offset += if text[offset] == b'\\' { 2 } else { 1 };
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::{Source, rename_enum};

    #[test]
    fn enum_is_renamed_only_where_it_is_a_name() {
        let old = r#"package a.enum; /* enum. */ class A { void f(B enum) { enum.g("enum.\"enum;", '"', enum); } }"#;
        let new =
            r#"package a.enum_; /* enum. */ class A { void f(B enum_) { enum_.g("enum.\"enum;", '"', enum_); } }"#;
        assert_eq!(rename_enum(old.as_bytes()).unwrap(), new.as_bytes());
        assert_eq!(rename_enum(b"enum /* of */ Colour { RED } // enum."), None);
    }

    #[test]
    fn renaming_only_adds_underscores_to_damaged_source() {
        fuzz::each_variation(
            &["class A { /* a */ B enum = f(enum, \"\\\"\", '\\'', \"\"\"\n\"\"\"); } // enum"],
            |text| {
                let plain = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte != b'_').copied().collect::<Vec<_>>();
                assert!(rename_enum(text.as_bytes()).is_none_or(|renamed| plain(&renamed) == plain(text.as_bytes())));
            },
        );
    }

    #[test]
    fn a_source_is_filed_under_its_package() {
        let filed = |text: &str| {
            Source { path: "flat/A.java".to_owned(), content: text.into(), had_enum_as_name: false }.path_by_package()
        };
        assert_eq!(filed("// package x;\npackage a . b;class A {}"), "a/b/A.java");
        assert_eq!(filed("import a.B; class A {}"), "A.java");
    }
}
