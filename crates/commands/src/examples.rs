//! The values that a class's tests and comments already try.

use crate::Session;
use java::{Class, Example, Side, SourceNames};
use project::TestFiles;
use spec::Literal;
use std::sync::{Mutex, OnceLock};

/// Of a test's resource, in bytes.
const LONGEST_RESOURCE: usize = 4_000;

/// Reads nothing until a class is asked for.
pub(crate) struct Examples<'e> {
    session: &'e Session<'e>,
    sources: OnceLock<SourceNames>,
    tests: OnceLock<Option<Mutex<TestFiles>>>,
}

impl<'e> Examples<'e> {
    pub fn new(session: &'e Session<'e>) -> Examples<'e> {
        Examples { session, sources: OnceLock::new(), tests: OnceLock::new() }
    }

    /// They are a help and no more, so tests that cannot be read cost a warning.
    pub fn of(&self, class: &Class) -> Vec<Example> {
        let request = self.session.request;
        let warn = |error: project::Error| request.warn(format!("the tests gave no examples: {error}"));
        let open = || request.toolchain.test_files(self.session.version()).map_err(warn).ok().flatten().map(Mutex::new);
        let tests = self.tests.get_or_init(open).iter();
        let tested = tests.flat_map(|it| in_tests(&it.lock().expect("no holder panics"), class).map_err(warn));
        let lines = self.sources.get_or_init(|| self.session.sources(Side::New)).lines(class).unwrap_or_default();
        tested.flatten().chain(Example::in_comments(&lines.join("\n"))).collect()
    }
}

fn in_tests(tests: &TestFiles, class: &Class) -> Result<Vec<Example>, project::Error> {
    let outermost = class.name.rsplit('.').next().and_then(|name| name.split('$').next()).unwrap_or_default();
    let examples = Vec::from_iter(tests.sources_for(outermost)?.iter().flat_map(|source| Example::in_code(source)));
    let text = |it: &Example| match &it.literals[..] {
        [Literal::String(text)] if it.name.is_empty() => String::from_utf16(text).ok(),
        _ => None,
    };
    let resources = tests.resources(&Vec::from_iter(examples.iter().filter_map(text)))?;
    let content = |(path, content): &(&str, Vec<u8>)| {
        let text = str::from_utf8(content).ok().filter(|text| text.len() <= LONGEST_RESOURCE)?;
        let is_secret = explore::is_secret_file(path, text) || text::is_secret_name(text);
        (!is_secret).then(|| Example { name: String::new(), literals: vec![Literal::string(text)] })
    };
    Ok(resources.iter().filter_map(content).chain(examples).collect())
}
