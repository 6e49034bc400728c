//! The scorer that translates: the built-in one, the transformer, or one behind a URL.

use crate::{Base, Neural, Remote, Server, Transformer};
use docs::{BuiltIn, Scorer};

pub enum Model {
    BuiltIn(BuiltIn),
    Neural(Box<Base>, BuiltIn, Transformer),
    Remote(Server),
}

impl Model {
    /// Only a model behind a URL is shown a member's body, and only if it `reads_code`.
    pub fn with_scorer<R>(&self, reads_code: bool, work: impl FnOnce(&dyn Scorer) -> R) -> R {
        match self {
            Model::BuiltIn(built_in) => work(built_in),
            Model::Neural(base, built_in, transformer) => work(&Neural::new(base, built_in, transformer)),
            Model::Remote(server) => work(&Remote { server, reads_code }),
        }
    }

    /// Whether it works on this machine's cores, so that more threads make it faster.
    pub fn is_local(&self) -> bool {
        !matches!(self, Model::Remote(_))
    }
}
