//! Makes the calls that look, through public members only, at what a call left behind.

use super::{FollowUp, Generator, Link, OpId, Scenario, TypeId};
use java::Type;
use jvm::Encoder;

/// Each follow-up costs a call on both versions, but a new input costs building the objects too.
const MOST_PER_ROOT: usize = 10;
const LONGEST_CHAIN: usize = 3;
const STATIC_READS: usize = 3;

impl super::Catalog<'_> {
    /// The declared type of a root: 0 is the result, then come the arguments.
    pub fn root_type(&self, input: &Scenario, root: u8) -> Option<TypeId> {
        match (root.checked_sub(1), input.member) {
            _ if root == Encoder::STATICS => Some(self.class_type()),
            (None, Some(member)) => self.op(member).result,
            (index, _) => self.type_of(input.args.get(usize::from(index.unwrap_or(0)))?),
        }
    }
}

impl Generator<'_, '_> {
    /// Replaces the input's follow-ups with fresh ones for the roots whose bits are set, and for static state.
    pub fn follow_up(&mut self, input: &mut Scenario, roots: u32) {
        input.follow_ups.clear();
        self.recall(input);
        let numbers = (0..Encoder::STATICS).take(input.args.len() + 1).filter(|root| roots >> root & 1 == 1);
        let typed: Vec<_> = numbers.filter_map(|root| Some((root, self.catalog.root_type(input, root)?))).collect();
        // Changing one root shows whether another holds that very object, or a copy of it.
        if typed.len() > 1 && self.literals.rng.bool() {
            let (root, ty) = self.literals.pick(&typed);
            if let Some(op) = self.catalog.overwriter(ty) {
                input
                    .follow_ups
                    .push(FollowUp { root, links: vec![Link { call: self.call(op, 1, 1), is_step: false }] });
                input.follow_ups.extend(typed.iter().map(|&(root, _)| FollowUp { root, links: Vec::new() }));
            }
        }
        for (root, ty) in typed {
            // A stream may be used only once.
            let is_stream =
                self.catalog.api.is_assignable(self.catalog.ty(ty), &Type::class("java.util.stream.BaseStream"));
            for _ in 0..(if is_stream { 1 } else { MOST_PER_ROOT }).min(2 * self.catalog.observers(ty).len()) {
                let links = self.chain(ty);
                input.follow_ups.push(FollowUp { root, links });
            }
        }
        for _ in 0..self.static_readers.len().min(STATIC_READS) {
            let op = self.literals.pick(&self.static_readers);
            let links = vec![Link { call: self.call(op, 0, 1), is_step: false }];
            input.follow_ups.push(FollowUp { root: Encoder::STATICS, links });
        }
        input.follow_ups.truncate(u8::MAX.into());
    }

    /// A chain that goes on while it holds an object, since an object's text may show little of it.
    fn chain(&mut self, mut ty: TypeId) -> Vec<Link> {
        let mut links = Vec::new();
        for length in 1..=LONGEST_CHAIN {
            let observers = self.catalog.observers(ty);
            if observers.is_empty() {
                break;
            }
            // A step first lets a change show that only a later call reveals, or a later element of an iterator.
            let mutators = self.catalog.mutators(ty);
            while !mutators.is_empty() && self.literals.one_in(if length == 1 { 5 } else { 2 }) {
                let op = self.literals.pick(&mutators);
                links.push(Link { call: self.call(op, 1, 1), is_step: true });
            }
            let rivals = [self.literals.pick(&observers), self.literals.pick(&observers)];
            let op: OpId =
                rivals.into_iter().min_by_key(|&op| self.catalog.op(op).params.len()).expect("there are two");
            links.push(Link { call: self.call(op, 1, 1), is_step: false });
            ty = self.catalog.op(op).result.expect("an observer gives something");
            let prints_itself = |name: &java::Name| name.starts_with("java.lang.") && &**name != "java.lang.Iterable";
            if !matches!(self.catalog.ty(ty), Type::Class { name, .. } if !prints_itself(name))
                || self.literals.one_in(4)
            {
                break;
            }
        }
        links
    }
}
