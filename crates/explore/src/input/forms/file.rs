//! A path in the scenario's temporary folder: of a file, of a folder with files in it, or of nothing.

use super::{CALL, Encoding, Form, ValueForm};
use crate::input::printer::{Java, Printer, quoted};
use crate::input::scenario::STATEMENT;
use crate::input::shrink::shorter;
use crate::input::sources::Source;
use crate::input::{Catalog, Generator, Node, Shrinking, TypeId};
use crate::odds;
use java::Type;

const TAG: u8 = 24;
const PATH: &str = "java.nio.file.Path";
const NAMES: &str = "a.txt a.txt b.txt B.TXT .a a";
const PARENTS: [&str; 6] = ["", "", "", "", "b/", "b/c/"];

/// For each type that can name a file, the calls that lead there from a path.
const CONVERSIONS: [(&str, &[&str]); 5] = [
    (PATH, &[]),
    ("java.io.File", &["java.nio.file.Path.toFile()"]),
    ("java.lang.String", &["java.nio.file.Path.toString()"]),
    ("java.net.URI", &["java.nio.file.Path.toUri()"]),
    ("java.net.URL", &["java.nio.file.Path.toUri()", "java.net.URI.toURL()"]),
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Missing,
    File,
    Folder,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TemporaryFile {
    ty: TypeId,
    name: String,
    kind: Kind,
    /// A folder's files, which all have the content.
    inside: Vec<String>,
    content: Box<Node>,
    /// A file in an older encoding, which is not well-formed as UTF-8.
    is_latin1: bool,
}

fn conversions(catalog: &Catalog, slot: TypeId) -> Option<&'static [&'static str]> {
    CONVERSIONS.iter().find(|(class, _)| catalog.ty(slot).is_class(class)).map(|(_, calls)| *calls)
}

pub const SOURCE: Source = Source {
    weight: |catalog, clues, slot| match conversions(catalog, slot).map(|_| catalog.ty(slot).type_name()).as_deref() {
        None => 0,
        Some("java.lang.String" | "java.net.URI") => 10 * u32::from(clues.uses_files),
        Some("java.net.URL") => 60,
        Some(_) => 20 + 130 * u32::from(clues.uses_files),
    },
    make: |generator, slot, depth| {
        // A file's own content is no place for the name of another.
        let calls = conversions(generator.catalog, slot).filter(|_| depth > 0)?;
        let kind =
            generator.random.pick(&[Kind::Missing, Kind::File, Kind::File, Kind::File, Kind::Folder, Kind::Folder]);
        let count = if kind == Kind::Folder { generator.random.usize(..4) } else { 0 };
        let inside = (0..count).map(|_| generator.random.pick(&PARENTS).to_owned() + &name(generator)).collect();
        let is_latin1 = kind == Kind::File && generator.random.one_in(odds::LATIN1_FILE);
        let content =
            Box::new(if is_latin1 { generator.catalog.text_node("caf\u{e9}\n") } else { generator.content() });
        let ty = generator.catalog.type_id(&Type::class(PATH));
        let name = if kind == Kind::Folder { "d".into() } else { name(generator).replace('/', "_") };
        let path = Node::new(ty, TemporaryFile { ty, name, kind, inside, content, is_latin1 });
        calls.iter().try_fold(path, |node, call| generator.catalog.jdk_call(call, vec![node]))
    },
};

/// A plain relative path, often one that the code names, or with an ending that it names.
fn name(generator: &mut Generator) -> String {
    let is_plain = |part: &str| {
        !part.trim_matches('.').is_empty() && part.bytes().all(|it| it.is_ascii_alphanumeric() || b"._-".contains(&it))
    };
    let named = generator.clues.texts.iter().filter(|text| text.len() < 40 && text.split('/').all(is_plain));
    match generator.random.choice(Vec::from_iter(named)).filter(|_| generator.random.bool()) {
        Some(ending) if ending.starts_with('.') && generator.random.bool() => format!("a{ending}"),
        Some(name) => name.clone(),
        None => generator.random.word(NAMES).into(),
    }
}

impl ValueForm for TemporaryFile {
    fn type_of(&self, _: &Catalog, _: TypeId) -> Option<TypeId> {
        Some(self.ty)
    }

    fn cost(&self, _: &Catalog, _: TypeId) -> u64 {
        STATEMENT * (2 + self.inside.len() as u64)
            + 10 * self.kind as u64
            + u64::from(self.name != "a.txt")
            + CALL * u64::from(self.is_latin1)
    }

    fn encode(&self, out: &mut Encoding, _: u8) {
        out.code.byte(TAG).text(&self.name).byte(self.kind as u8).flag(self.is_latin1).texts(&self.inside);
        out.node(&self.content);
    }

    fn print(&self, printer: &mut Printer, node: &Node) -> Java {
        let (folder, files) = (printer.folder(), printer.class("java.nio.file.Files"));
        let path = |name: &str| format!("{folder}.resolve({})", quoted(name));
        let content = if self.kind == Kind::File || !self.inside.is_empty() {
            printer.node(&self.content).text
        } else {
            String::new()
        };
        let made = match self.kind {
            Kind::Missing => path(&self.name),
            Kind::File if self.is_latin1 => {
                format!("{files}.write({}, {content}.getBytes(\"ISO-8859-1\"))", path(&self.name))
            }
            Kind::File => format!("{files}.writeString({}, {content})", path(&self.name)),
            Kind::Folder => format!("{files}.createDirectories({})", path(&self.name)),
        };
        let made = printer.typed(made, node);
        let made = printer.declare(made);
        for name in self.inside.iter().map(|name| format!("{}/{name}", self.name)) {
            if let Some((parent, _)) = name.rsplit_once('/').filter(|(parent, _)| *parent != self.name) {
                printer.run(format!("{files}.createDirectories({});", path(parent)));
            }
            printer.run(format!("{files}.writeString({}, {content});", path(&name)));
        }
        made
    }

    fn each_part<'n>(&'n self, visitor: &mut dyn FnMut(&'n Node)) {
        visitor(&self.content);
    }

    fn each_part_mut<'n>(&'n mut self, visitor: &mut dyn FnMut(&'n mut Node)) {
        visitor(&mut self.content);
    }

    fn simpler(&self, _: Shrinking) -> Vec<Form> {
        let fewer = shorter(&self.inside).into_iter().map(|inside| TemporaryFile { inside, ..self.clone() });
        let missing = TemporaryFile { kind: Kind::Missing, inside: Vec::new(), ..self.clone() };
        let plain = (self.kind != Kind::Folder).then(|| TemporaryFile { name: "a.txt".into(), ..self.clone() });
        fewer
            .chain([missing, TemporaryFile { is_latin1: false, ..self.clone() }])
            .chain(plain)
            .map(Form::from)
            .collect()
    }
}
