//! A stream, reader or writer that notes what is done to it, and can fail.

use super::{Encoding, Form, ValueForm};
use crate::input::printer::{Java, Printer, Style};
use crate::input::scenario::STATEMENT;
use crate::input::sources::Source;
use crate::input::{Catalog, Generator, Node, Shrinking, TypeId};
use java::Type;

const TAG: u8 = 23;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Direction {
    InputStream,
    Reader,
    OutputStream,
    Writer,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WatchedStream {
    ty: TypeId,
    direction: Direction,
    /// Each read gives one item at most.
    reads_short: bool,
    /// After so many items. A position rather than a call, so that reading in larger pieces is no difference.
    fails_at: Option<u8>,
    fails_to_close: bool,
    text: Box<Node>,
}

fn direction(catalog: &Catalog, slot: TypeId) -> Option<Direction> {
    Some(match &**catalog.ty(slot).class_name()? {
        "java.io.InputStream" | "java.io.Closeable" | "java.lang.AutoCloseable" => Direction::InputStream,
        "java.io.Reader" | "java.lang.Readable" => Direction::Reader,
        "java.io.OutputStream" => Direction::OutputStream,
        "java.io.Writer" | "java.io.Flushable" | "java.lang.Appendable" => Direction::Writer,
        _ => return None,
    })
}

pub const SOURCE: Source = Source {
    weight: |catalog, _, slot| 100 * u32::from(direction(catalog, slot).is_some()),
    make: |generator, slot, _| {
        let direction = direction(generator.catalog, slot)?;
        let ty = generator.catalog.type_id(&Type::class(format!("java.io.{direction:?}")));
        let text = if direction.reads() { generator.content() } else { generator.catalog.text_node("") };
        let mut stream = WatchedStream {
            ty,
            direction,
            reads_short: false,
            fails_at: None,
            fails_to_close: false,
            text: Box::new(text),
        };
        stream.vary(generator, true);
        Some(Node::new(slot, stream))
    },
};

impl Direction {
    fn reads(self) -> bool {
        matches!(self, Direction::InputStream | Direction::Reader)
    }
}

impl WatchedStream {
    /// The members of an anonymous subclass, as `WatchedStream.java` behaves.
    fn members(&self, text: &Java) -> String {
        let (throws, fail) = ("throws java.io.IOException", "throw new java.io.IOException();");
        let fail_at =
            |position: &str| self.fails_at.map(|at| format!("if ({position} == {at}) {fail} ")).unwrap_or_default();
        let wanted = if self.reads_short { "Math.min(wanted, 1)" } else { "wanted" };
        let sink = "final StringBuilder written = new StringBuilder(); boolean isFlushed = true; public void flush() { isFlushed = true; }";
        let own = match self.direction {
            Direction::InputStream => format!(
                "final byte[] all = {}.getBytes(\"UTF-8\"); int at; public int available() {{ return all.length - at; }} \
                 public int read() {throws} {{ {}return at < all.length ? all[at++] & 255 : -1; }} \
                 public int read(byte[] into, int from, int wanted) {throws} {{ return super.read(into, from, {wanted}); }}",
                text.as_operand(),
                fail_at("at"),
            ),
            Direction::Reader => format!(
                "final String all = {}; int at; public int read(char[] into, int from, int wanted) {throws} {{ {}\
                 int count = Math.min({wanted}, {} - at); all.getChars(at, at += count, into, from); \
                 return count == 0 && wanted > 0 ? -1 : count; }}",
                text.text,
                fail_at("at"),
                self.fails_at.map_or("all.length()".into(), |at| format!("Math.min(all.length(), {at})")),
            ),
            Direction::OutputStream => format!(
                "{sink} public void write(int next) {throws} {{ {}written.append((char) (next & 255)); isFlushed = false; }}",
                fail_at("written.length()"),
            ),
            Direction::Writer => format!(
                "{sink} public void write(char[] chars, int from, int count) {throws} {{ \
                 while (count-- > 0) {{ {}written.append(chars[from++]); isFlushed = false; }} }}",
                fail_at("written.length()"),
            ),
        };
        let flush = if self.direction.reads() { "" } else { " isFlushed = true;" };
        let fail = if self.fails_to_close { fail } else { "" };
        format!("{own} boolean isClosed; public void close() {throws} {{ isClosed = true;{flush} {fail}}}")
    }

    /// The JDK's nearest class, with a comment on how this one differs.
    fn sketch(&self, text: &Java) -> String {
        let plain = match self.direction {
            Direction::InputStream => format!("new ByteArrayInputStream({}.getBytes())", text.as_operand()),
            Direction::Reader => format!("new StringReader({})", text.text),
            Direction::OutputStream => "new ByteArrayOutputStream()".into(),
            Direction::Writer => "new StringWriter()".into(),
        };
        let habits = [
            self.reads_short.then(|| "reads one at a time".into()),
            self.fails_at.map(|at| if at == 0 { "fails".into() } else { format!("fails after {at}") }),
            self.fails_to_close.then(|| "fails to close".into()),
        ];
        let habits: Vec<String> = habits.into_iter().flatten().collect();
        if habits.is_empty() { plain } else { format!("{plain} /* {} */", habits.join(", ")) }
    }
}

impl ValueForm for WatchedStream {
    fn type_of(&self, _: &Catalog, _: TypeId) -> Option<TypeId> {
        Some(self.ty)
    }

    fn cost(&self, _: &Catalog, _: TypeId) -> u64 {
        let habits = u64::from(self.reads_short) + u64::from(self.fails_to_close) + u64::from(self.fails_at.is_some());
        STATEMENT * (3 + habits) + u64::from(self.fails_at.unwrap_or(0))
    }

    fn encode(&self, out: &mut Encoding, id: u8) {
        out.code.byte(TAG).byte(id).byte(self.direction as u8).flag(self.reads_short);
        out.code.int(self.fails_at.map_or(-1, i32::from)).flag(self.fails_to_close);
        out.node(&self.text);
    }

    fn print(&self, printer: &mut Printer, node: &Node) -> Java {
        let text = printer.node(&self.text);
        let name = printer.fresh_name(if self.direction.reads() { "in" } else { "out" });
        let made = match printer.style {
            Style::Short => self.sketch(&text),
            _ => format!("new {}() {{ {} }}", printer.name_of(self.ty), self.members(&text)),
        };
        printer.run(format!("var {name} = {made};"));
        printer.watch(node, name)
    }

    fn each_part<'n>(&'n self, visitor: &mut dyn FnMut(&'n Node)) {
        self.direction.reads().then(|| visitor(&self.text));
    }

    fn each_part_mut<'n>(&'n mut self, visitor: &mut dyn FnMut(&'n mut Node)) {
        self.direction.reads().then(|| visitor(&mut self.text));
    }

    fn vary(&mut self, generator: &mut Generator, _: bool) -> bool {
        match generator.random.u8(..12) {
            0 | 1 => self.reads_short = self.direction.reads() && !self.reads_short,
            2 | 3 => self.fails_at = Some(generator.random.pick(&[0, 0, 1, 2, 5])).filter(|_| self.fails_at.is_none()),
            4 => self.fails_to_close = !self.fails_to_close,
            _ => return false,
        }
        true
    }

    fn simpler(&self, _: Shrinking) -> Vec<Form> {
        let simpler = [
            WatchedStream { reads_short: false, ..self.clone() },
            WatchedStream { fails_at: None, ..self.clone() },
            WatchedStream { fails_at: self.fails_at.map(|_| 0), ..self.clone() },
            WatchedStream { fails_to_close: false, ..self.clone() },
        ];
        simpler.map(Form::from).into()
    }

    fn fails(&self) -> bool {
        self.fails_at.is_some() || self.fails_to_close
    }

    fn is_watched(&self) -> bool {
        true
    }
}
