//! The expressions that a worker evaluates, written in prefix order. `Node.java` reads them.

use crate::Error;
use crate::wire::{Reader, Writer};
use spec::Literal;

/// What code refers to. A type is a binary name or a primitive's keyword, with `[]` for each dimension.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Type(String),
    /// A public method, or `<init>`, of `owner` or inherited by it.
    Method {
        owner: String,
        name: String,
        params: Vec<String>,
    },
    /// A method that one version has without the parameters at the `extra` places.
    Resized {
        owner: String,
        name: String,
        params: Vec<String>,
        extra: Vec<u8>,
    },
    /// A field that `owner` declares.
    Field {
        owner: String,
        name: String,
    },
}

/// A place in the list of symbols that accompanies each request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SymbolId(pub u32);

impl Symbol {
    pub(crate) fn write(&self, out: &mut Writer) {
        match self {
            Symbol::Type(name) => out.byte(0).text(name).text("").count(0),
            Symbol::Method { owner, name, params } => out.byte(1).text(owner).text(name).texts(params),
            Symbol::Resized { owner, name, params, extra } => {
                out.byte(3).text(owner).text(name).texts(params).count(extra.len()).bytes(extra)
            }
            Symbol::Field { owner, name } => out.byte(2).text(owner).text(name).count(0),
        };
    }
}

/// `None` if the tag is that of something else.
pub(crate) fn read_literal(tag: u8, reader: &mut Reader) -> Result<Option<Literal>, Error> {
    Ok(Some(match tag {
        0 => Literal::Null,
        1 => Literal::Bool(reader.int()? != 0),
        2 => Literal::Byte(reader.int()? as i8),
        3 => Literal::Char(reader.int()? as u16),
        4 => Literal::Short(reader.int()? as i16),
        5 => Literal::Int(reader.int()?),
        6 => Literal::Long(reader.long()?),
        7 => Literal::float(f32::from_bits(reader.int()? as u32)),
        8 => Literal::double(reader.double()?),
        9 => Literal::String(reader.units()?.into()),
        _ => return Ok(None),
    }))
}

/// Each method writes the head of one expression; the operands that it names must follow.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Encoder(pub(crate) Writer);

impl Encoder {
    /// How many objects one case may [`share`](Self::share).
    pub const MOST_SHARED: u8 = 8;

    /// The root of follow-ups that look at static state, which are always evaluated.
    pub const STATICS: u8 = 31;

    /// A primitive is boxed where an object is wanted.
    pub fn literal(&mut self, literal: &Literal) {
        let out = &mut self.0;
        match *literal {
            Literal::Null => out.byte(0),
            Literal::Bool(value) => out.byte(1).int(value.into()),
            Literal::Byte(value) => out.byte(2).int(value.into()),
            Literal::Char(value) => out.byte(3).int(value.into()),
            Literal::Short(value) => out.byte(4).int(value.into()),
            Literal::Int(value) => out.byte(5).int(value),
            Literal::Long(value) => out.byte(6).long(value),
            Literal::Float(value) => out.byte(7).bytes(&value.to_be_bytes()),
            Literal::Double(value) => out.byte(8).bytes(&value.to_be_bytes()),
            Literal::String(ref units) => out.byte(9).units(units),
        };
    }

    fn head(&mut self, tag: u8, symbol: SymbolId) -> &mut Writer {
        self.0.byte(tag).int(symbol.0 as i32)
    }

    /// These write the parts of a form of value that has a class of its own in the worker.
    pub fn byte(&mut self, value: u8) -> &mut Self {
        self.0.byte(value);
        self
    }

    pub fn flag(&mut self, value: bool) -> &mut Self {
        self.byte(value.into())
    }

    pub fn int(&mut self, value: i32) -> &mut Self {
        self.0.int(value);
        self
    }

    pub fn symbol(&mut self, symbol: SymbolId) -> &mut Self {
        self.int(symbol.0 as i32)
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.0.text(text);
        self
    }

    pub fn texts(&mut self, texts: &[String]) -> &mut Self {
        self.0.texts(texts);
        self
    }

    /// A call or the reading of a field. A receiver counts as the first argument.
    pub fn call(&mut self, member: SymbolId, arguments: usize) {
        self.head(12, member).count(arguments);
    }

    /// One operand follows.
    pub fn cast(&mut self, ty: SymbolId) {
        self.head(13, ty);
    }

    /// An object follows, then a [`list`](Self::list) of calls in which it is local 0.
    pub fn steps(&mut self) {
        self.0.byte(14);
    }

    pub fn list(&mut self, length: usize) {
        self.0.count(length);
    }

    /// An object follows, which is built only where its `id` first stands.
    pub fn share(&mut self, id: u8) {
        self.0.byte(15).byte(id);
    }

    pub fn local(&mut self, index: u8) {
        self.0.byte(17).byte(index);
    }

    /// An object follows, from which these fields lead on.
    pub fn reach(&mut self, fields: &[SymbolId]) {
        self.0.byte(18).count(fields.len());
        for field in fields {
            self.0.int(field.0 as i32);
        }
    }

    /// A collaborator follows, whose calls of that method are counted.
    pub fn calls(&mut self, method: &str) {
        self.0.byte(40).text(method);
    }

    /// An object follows. If it is a collection or a map, it must keep its interface's contract.
    pub fn lawful(&mut self) {
        self.0.byte(19);
    }

    /// One choice of the world, before all else of a case.
    pub fn setting(&mut self, name: &str, value: &str) {
        self.int(-2).text(name).text(value);
    }

    /// A statement follows, after the settings and before the [`case`](Self::case) itself.
    pub fn set_up(&mut self) {
        self.int(-3);
    }

    /// Starts a case. Its arguments follow, then [`follow_ups`](Self::follow_ups). With no member, the result is the
    /// first argument.
    pub fn case(&mut self, member: Option<SymbolId>, arguments: usize) {
        self.0.int(member.map_or(-1, |member| member.0 as i32)).count(arguments);
    }

    pub fn follow_ups(&mut self, count: u8) {
        self.0.byte(count);
    }

    /// An expression follows, whose locals are the roots: the result, then the receiver and the arguments. It is
    /// evaluated only if the call left that `root` with different private state in the two versions.
    pub fn follow_up(&mut self, root: u8) {
        self.0.byte(root);
    }
}

/// A batch of inputs.
#[derive(Debug, Default)]
pub struct Cases {
    code: Encoder,
    starts: Vec<usize>,
}

impl Cases {
    /// Where to write one more [`Encoder::case`].
    pub fn push(&mut self) -> &mut Encoder {
        self.starts.push(self.code.0.0.len());
        &mut self.code
    }

    /// In bytes.
    pub fn size(&self) -> usize {
        self.code.0.0.len()
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len()
    }

    pub(crate) fn bytes(&self, index: usize) -> &[u8] {
        let bytes = &self.code.0.0;
        &bytes[self.starts[index]..self.starts.get(index + 1).copied().unwrap_or(bytes.len())]
    }
}
