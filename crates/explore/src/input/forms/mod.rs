//! The forms that a value can have. Each one's module makes, varies, shrinks, prices, encodes and prints it, and one
//! class in the worker evaluates it.

pub mod array;
pub mod bean;
pub mod call;
pub mod class;
pub mod declared;
mod defaults;
pub mod double;
pub mod file;
pub mod filled;
pub mod lambda;
pub mod literal;
pub mod local;
pub mod repeated;
mod resized;
pub mod stream;
pub mod subclass;

pub use call::Call;
pub use double::{Answer, Double, Stub};
pub use lambda::Failure;

use super::printer::{Java, Printer};
use super::{Catalog, Generator, Node, Shrinking, TypeId};
use jvm::Encoder;

/// About what a call costs a reader.
const CALL: u64 = 60;

pub trait ValueForm {
    /// Its declared type, boxed if it is a primitive. `None` for null.
    fn type_of(&self, catalog: &Catalog, slot: TypeId) -> Option<TypeId>;

    /// About how much there is to read in a witness, without its parts.
    fn cost(&self, catalog: &Catalog, slot: TypeId) -> u64;

    /// Writes what its class in the worker reads. `id` is its number if it is watched.
    fn encode(&self, out: &mut Encoding, id: u8);

    fn print(&self, printer: &mut Printer, node: &Node) -> Java;

    /// The values within it that may be varied and shrunk by themselves.
    fn each_part<'n>(&'n self, _: &mut dyn FnMut(&'n Node)) {}

    fn each_part_mut<'n>(&'n mut self, _: &mut dyn FnMut(&'n mut Node)) {}

    /// Makes a small change, and tells whether it did. Otherwise a part is varied, or the whole is made anew.
    fn vary(&mut self, _: &mut Generator, _may_grow: bool) -> bool {
        false
    }

    fn simpler(&self, _: Shrinking) -> Vec<Form> {
        Vec::new()
    }

    /// Whether it is made to throw.
    fn fails(&self) -> bool {
        false
    }

    /// Whether an observer looks at what is done to it.
    fn is_watched(&self) -> bool {
        false
    }
}

macro_rules! forms {
    ($($name:ident($form:ty),)*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub enum Form {
            $($name($form),)*
        }

        impl Form {
            pub(super) fn inner(&self) -> &dyn ValueForm {
                match self {
                    $(Form::$name(form) => form,)*
                }
            }

            pub(super) fn inner_mut(&mut self) -> &mut dyn ValueForm {
                match self {
                    $(Form::$name(form) => form,)*
                }
            }
        }

        $(impl From<$form> for Form {
            fn from(form: $form) -> Form {
                Form::$name(form)
            }
        })*
    };
}

forms! {
    Array(array::Array),
    Bean(bean::Bean),
    Call(Call),
    Class(class::ClassLiteral),
    Declared(declared::Declared),
    Double(Double),
    File(file::TemporaryFile),
    Filled(filled::Filled),
    Lambda(lambda::Lambda),
    Literal(spec::Literal),
    Local(u8),
    Repeated(repeated::Repeated),
    Stream(stream::WatchedStream),
    Subclass(subclass::Subclass),
}

/// Writes nodes for the worker.
pub struct Encoding<'e, 'a> {
    pub catalog: &'e Catalog<'a>,
    pub watched: Vec<&'e Node>,
    pub code: &'e mut Encoder,
}

/// A watched value's number, as `ProxyHandler.java` has it.
pub(super) fn id_among(watched: &[&Node], node: &Node) -> u8 {
    watched.iter().position(|it| std::ptr::eq(*it, node)).and_then(|at| u8::try_from(at).ok()).unwrap_or(u8::MAX)
}

impl Encoding<'_, '_> {
    pub fn node(&mut self, node: &Node) {
        if let Some(label) = node.label {
            self.code.share(label);
        }
        if call::stands_in_for_jdk(self.catalog, node) {
            self.code.lawful();
        }
        if !node.steps.is_empty() {
            self.code.steps();
        }
        node.form.inner().encode(self, id_among(&self.watched, node));
        if !node.steps.is_empty() {
            self.code.list(node.steps.len());
            node.steps.iter().for_each(|step| step.encode_as_step(self));
        }
    }

    fn nodes<'n>(&mut self, nodes: impl ExactSizeIterator<Item = &'n Node>) {
        self.code.list(nodes.len());
        nodes.for_each(|node| self.node(node));
    }

    fn ty(&mut self, ty: TypeId) {
        self.code.symbol(self.catalog.entry(ty).symbol);
    }
}
