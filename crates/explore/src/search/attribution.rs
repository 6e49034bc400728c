//! Decides whether a difference is the member's doing, or came in with its arguments.

use crate::input::{Catalog, Form, Node, Scenario};
use java::Type;
use jvm::{Difference, Place};

#[derive(Clone, Copy)]
pub enum Attribution {
    /// Objects are compared, and no member is blamed.
    Anyone,
    /// No change reaches the member.
    Unreached,
    Reached {
        reads_changed_state: bool,
    },
}

impl Attribution {
    /// `path` is 0 if the call itself ran no changed code.
    pub fn counts(self, catalog: &Catalog, input: &Scenario, difference: &Difference, path: u32) -> bool {
        let reads_changed_state = match self {
            Attribution::Anyone => return true,
            // Streams, files and answers are no part of a root's state, and may have differed in another way before.
            _ if difference.roots_apart == 0 => {
                return path != 0 || !matches!(&*difference.observer, "stream" | "file" | "answer");
            }
            Attribution::Unreached => return false,
            Attribution::Reached { reads_changed_state } => reads_changed_state,
        };
        // The versions built different objects. If some other method computed them, that one has the difference.
        let is_derived = |node: &Node| matches!(&node.form, Form::Call(call) if catalog.op(call.op).is_derivation);
        let mut apart = (1..32).zip(&input.args).filter(|(root, _)| difference.roots_apart >> root & 1 == 1);
        if apart.any(|(_, arg)| arg.any(&is_derived)) {
            return false;
        }
        // A getter shows what changed code stored. A method that only carries it into another object adds nothing.
        let result = input.member.and_then(|op| catalog.op(op).result).map(|result| catalog.ty(result));
        let gives_object = matches!(result, Some(Type::Class { name, .. }) if !catalog.api.new.is_jdk(name));
        path != 0 || !reads_changed_state || (difference.place == Place::Root(0) && !gives_object)
    }
}
