//! Makes the calls that use, through public members only, what a call left behind.

use super::generics::Use;
use super::{Call, FollowUp, Form, Generator, Link, Node, Scenario, Setting, TypeId, jdk, usage};
use crate::odds;
use java::{Primitive, Type};
use jvm::Encoder;
use spec::Literal;

/// Each follow-up costs a call on both versions, but a new input costs building the objects too.
const MOST_PER_ROOT: usize = 10;
const LONGEST_CHAIN: usize = 3;
const STATIC_READS: usize = 3;

/// An endless stream is read this far.
const MOST_ITEMS: i64 = 300;

/// For a type, the calls that read an object to its end.
const READINGS: [(&str, &[&str]); 11] = [
    ("java.util.stream.Stream", &[LIMIT, TO_ARRAY]),
    ("java.util.stream.IntStream", &["java.util.stream.IntStream.boxed()", LIMIT, TO_ARRAY]),
    ("java.util.stream.LongStream", &["java.util.stream.LongStream.boxed()", LIMIT, TO_ARRAY]),
    ("java.util.stream.DoubleStream", &["java.util.stream.DoubleStream.boxed()", LIMIT, TO_ARRAY]),
    ("java.lang.Iterable", &["java.lang.Iterable.spliterator()", STREAM, LIMIT, TO_ARRAY]),
    ("java.util.Iterator", &["java.util.Spliterators.spliteratorUnknownSize(Iterator,int)", STREAM, LIMIT, TO_ARRAY]),
    ("java.io.InputStream", &["java.io.InputStream.readNBytes(int)"]),
    ("java.util.concurrent.CompletionStage", &["java.util.concurrent.CompletionStage.toCompletableFuture()", GET_NOW]),
    ("java.util.concurrent.Future", &["java.util.concurrent.Future.get(long,TimeUnit)"]),
    ("reactor.core.publisher.Mono", &[TO_FUTURE, GET_NOW]),
    ("reactor.core.publisher.Flux", &["reactor.core.publisher.Flux.collectList()", TO_FUTURE, GET_NOW]),
];
const STREAM: &str = "java.util.stream.StreamSupport.stream(Spliterator,boolean)";
const LIMIT: &str = "java.util.stream.Stream.limit(long)";
const TO_ARRAY: &str = "java.util.stream.Stream.toArray()";
const TO_FUTURE: &str = "reactor.core.publisher.Mono.toFuture()";
const GET_NOW: &str = "java.util.concurrent.CompletableFuture.getNow(Object)";

impl Generator<'_, '_> {
    /// Replaces the follow-ups with fresh ones for the roots whose bits are set, and for static state.
    pub fn follow_up(&mut self, input: &mut Scenario, roots: u32) {
        input.follow_ups.clear();
        self.recall(input);
        let is_made_up = |root: u8| root > 0 && input.args[usize::from(root) - 1].form.inner().is_watched() && root > 1;
        let numbers = (0..Encoder::STATICS).take(input.args.len() + 1).filter(|&root| !is_made_up(root));
        let all: Vec<_> = numbers.filter_map(|root| Some((root, input.root_type(self.catalog, root)?))).collect();
        let typed: Vec<_> = all.iter().copied().filter(|(root, _)| roots >> root & 1 == 1).collect();
        let mut follow_ups = Vec::new();
        let looks = |roots: &[(u8, TypeId)]| {
            Vec::from_iter(roots.iter().map(|&(root, _)| FollowUp { root, links: Vec::new() }))
        };
        // Changing one root shows whether another holds that very object, or a copy of it.
        if typed.len() > 1 && self.random.bool() {
            let (root, ty) = self.random.pick(&typed);
            let mutator = self.random.choice(usage::mutators(self.catalog, ty).iter().copied());
            let mutator = mutator.filter(|&op| self.catalog.op(op).callable.method().is_some());
            let change = usage::overwriter(self.catalog, ty).or(mutator).map(|op| vec![self.call(op, 1, 1)]);
            if let Some(calls) = self.writing_into_row(ty).filter(|_| self.random.bool()).or(change) {
                follow_ups.push(FollowUp {
                    root,
                    links: calls.into_iter().map(|call| Link { call, is_step: false }).collect(),
                });
                follow_ups.extend(looks(&typed));
            }
        }
        for &(root, ty) in &typed {
            if let Some(run) = self.running(root, ty) {
                follow_ups.push(FollowUp { root, links: vec![run] });
                follow_ups.extend(looks(&all[1..]));
                for &(root, ty) in all[1..].iter().cycle().take(MOST_PER_ROOT / 2) {
                    follow_ups.push(FollowUp { root, links: self.chain(ty) });
                }
            }
            let reading =
                self.reading(ty).filter(|_| self.random.bool() || usage::getters(self.catalog, ty).is_empty());
            follow_ups.extend(reading.map(|links| FollowUp { root, links }));
            for _ in 0..MOST_PER_ROOT.min(2 * usage::getters(self.catalog, ty).len()) {
                follow_ups.push(FollowUp { root, links: self.chain(ty) });
            }
        }
        // Only fresh classes can tell whether a reader that writes too, or runs changed code, differs by itself.
        let is_fresh = input.world.has(&Setting::Fresh);
        let readers = self.clues.static_readers.iter().filter(|(_, needs_fresh)| is_fresh || !needs_fresh);
        let readers: Vec<_> = readers.map(|(op, _)| *op).collect();
        for _ in 0..readers.len().min(STATIC_READS) {
            let op = self.random.pick(&readers);
            follow_ups.push(FollowUp {
                root: Encoder::STATICS,
                links: vec![Link { call: self.call_like(op, 1, input), is_step: false }],
            });
        }
        follow_ups.truncate(u8::MAX.into());
        input.follow_ups = follow_ups;
    }

    /// For an array of arrays, which a shallow copy shares.
    fn writing_into_row(&mut self, ty: TypeId) -> Option<Vec<Call>> {
        let Type::Array(row) = self.catalog.ty(ty).clone() else { return None };
        let Type::Array(element) = &*row else { return None };
        let first = Node::new(self.catalog.type_id(&Type::Prim(Primitive::Int)), Literal::Int(0));
        let element = self.catalog.type_id(element);
        let get = self.catalog.jdk_op("java.lang.reflect.Array.get(Object,int)")?;
        let set = self.catalog.jdk_op("java.lang.reflect.Array.set(Object,int,Object)")?;
        Some(vec![
            Call { op: get, args: vec![first.clone()] },
            Call { op: set, args: vec![first, self.value(element, 1, true)] },
        ])
    }

    /// The use of a result that does something rather than holds something.
    fn running(&mut self, root: u8, ty: TypeId) -> Option<Link> {
        let (api, used) = (self.catalog.api, self.catalog.ty(ty).clone());
        let Type::Class { name, args } = Some(&used).filter(|_| root == 0)? else { return None };
        let call = if &**name == "java.util.stream.Collector" {
            let item = args.first().map_or_else(Type::object, super::generics::without_wildcard);
            let list = self.catalog.type_id(&Type::Class { name: "java.util.List".into(), args: [item].into() });
            let items = self.list_of_items(list, 2)?;
            let stream = self.catalog.jdk_call("java.util.Collection.stream()", vec![items])?;
            let op = self.catalog.jdk_op("java.util.stream.Stream.collect(Collector)")?;
            Call { op, args: vec![stream, Node::new(ty, Form::Local(root)).required()] }
        } else {
            let method = api.new.functional_method(name).filter(|method| method.returns.is_none())?;
            let callable = api
                .callables(name)
                .iter()
                .find(|it| it.method().is_some_and(|it| it.has_signature_of(&method)))?
                .clone();
            let op = self.catalog.draft(&callable, Use { receiver: Some(&used), ..Use::default() })?;
            let op = self.catalog.add_op(op);
            self.call(op, 1, 1)
        };
        Some(Link { call, is_step: false })
    }

    fn reading(&mut self, ty: TypeId) -> Option<Vec<Link>> {
        let class = self.catalog.ty(ty).class_name().filter(|class| !jdk::prints_its_items(self.catalog.api, class))?;
        let (_, entries) = READINGS.iter().find(|(supertype, _)| self.catalog.api.is_subclass(class, supertype))?;
        let link = |entry: &&'static str| {
            let op = self.catalog.jdk_op(entry)?;
            let unit = self.catalog.jdk_call("java.util.concurrent.TimeUnit.NANOSECONDS()", Vec::new())?;
            let argument = |&slot: &TypeId| {
                let literal = match self.catalog.ty(slot) {
                    ty if ty.is_class("java.util.concurrent.TimeUnit") => return unit.clone().required(),
                    Type::Prim(Primitive::Boolean) => Literal::Bool(false),
                    Type::Prim(Primitive::Long) => Literal::Long(MOST_ITEMS),
                    Type::Prim(_) if entry.contains("Spliterator") => Literal::Int(0),
                    Type::Prim(_) => Literal::Int(MOST_ITEMS as i32),
                    _ => Literal::Null,
                };
                Node::new(slot, literal)
            };
            Some(Link {
                call: Call { op, args: self.catalog.op(op).params[1..].iter().map(argument).collect() },
                is_step: false,
            })
        };
        entries.iter().map(link).collect()
    }

    /// A chain that goes on while it holds an object, since an object's text may show little of it.
    fn chain(&mut self, mut ty: TypeId) -> Vec<Link> {
        let mut links = Vec::new();
        for length in 1..=LONGEST_CHAIN {
            let getters = usage::getters(self.catalog, ty);
            if getters.is_empty() {
                break;
            }
            // A step first lets a change show that only a later call reveals, or a later element of an iterator.
            let mutators = usage::mutators(self.catalog, ty);
            while !mutators.is_empty()
                && self.random.one_in(if length == 1 { odds::STEP_ON_ROOT } else { odds::STEP_IN_CHAIN })
            {
                let op = self.random.pick(&mutators);
                links.push(Link { call: self.call(op, 1, 1), is_step: true });
            }
            let op = self.random.pick(&getters);
            links.push(Link { call: self.call(op, 1, 1), is_step: false });
            ty = self.catalog.op(op).result.expect("a getter gives something");
            if (self.random.bool() || usage::getters(self.catalog, ty).is_empty())
                && let Some(reading) = self.reading(ty)
            {
                return [links, reading].concat();
            }
            let prints_itself = |name: &java::Name| name.starts_with("java.lang.") && &**name != "java.lang.Iterable";
            if !matches!(self.catalog.ty(ty), Type::Class { name, .. } if !prints_itself(name))
                || self.random.one_in(odds::END_OF_CHAIN)
            {
                break;
            }
        }
        links
    }
}
