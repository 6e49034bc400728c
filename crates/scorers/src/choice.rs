//! The scorer that translates: the built-in one, the transformer, or one behind a URL.

use crate::{Base, Neural, Remote, Server, Transformer};
use docs::{BuiltIn, Scorer};

pub enum Model {
    BuiltIn(BuiltIn),
    Neural(Box<Base>, BuiltIn, Transformer),
    Remote(Server),
}

impl Model {
    /// Unless it `reads_code`, the scorer never sees a member's body.
    pub fn with_scorer<R>(self, reads_code: bool, work: impl FnOnce(&dyn Scorer) -> R) -> R {
        match self {
            Model::BuiltIn(built_in) => work(&built_in),
            Model::Neural(base, built_in, transformer) => {
                work(&Neural::new(&base, &built_in, &transformer, reads_code))
            }
            Model::Remote(server) => work(&Remote { server, reads_code }),
        }
    }
}
