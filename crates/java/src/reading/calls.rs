//! What a call gives: the call itself where a formula may make it, or else what the callee's code amounts to.

use super::loops;
use super::operations::type_of;
use super::state::{Item, State, Stores};
use super::walk::Frame;
use super::{Known, Reader};
use crate::code::{CallKind, CallSite, MemberRef, Op, SiteArgument, opcode};
use crate::{Constant, Method, Primitive, Type, jdk, signature};
use spec::{BinaryOp, Expr, Literal};

/// How many levels of callees are read.
const DEEPEST: usize = 3;
/// Of a callee that a formula can name, only the checks of its arguments matter. They come first.
const OPENING_TESTS: usize = 3;
const PLAIN_SIZE: usize = 9;
const MATH: &str = "java.lang.Math";

impl Reader<'_> {
    pub(super) fn call(&mut self, frame: &Frame, state: &mut State, method: &MemberRef, kind: CallKind, at: usize) {
        let mut args = arguments(state, &method.descriptor);
        if kind != CallKind::Static {
            args.insert(0, state.pop(1));
        }
        // `new Double(x)` leaves a copy of the new object below its argument.
        if let (Some(prim), "<init>", [_, value]) = (Primitive::unboxing(&method.owner), &*method.name, &args[..]) {
            state.pop(1);
            return state.push(boxed(value.known(), prim), 1);
        }
        let returns = signature::return_descriptor(&method.descriptor);
        let item = if let Some(&Item::Builder(id)) = args.first().filter(|_| kind != CallKind::Static) {
            build(&mut state.builders[id], id, method, &args[1..])
        } else if self.is_like_math(method, kind) {
            self.written(&MemberRef { owner: MATH.into(), ..method.clone() }, kind, &args).into()
        } else if jdk::is_platform(&method.owner) {
            self.of_jdk(method, kind, &args).into()
        } else {
            let after = frame.code.ops[at + 1..].iter().find(|op| !matches!(op, Op::Cast(_)));
            let is_returned = matches!(after, Some(Op::Plain(code)) if opcode::RETURNS.contains(code));
            let (item, stored) = self.of_project(frame, method, kind, args, frame.is_tail && is_returned);
            state.stored.extend(stored);
            item
        };
        state.push(item, signature::slots(returns));
    }

    pub(super) fn call_site(&mut self, state: &mut State, site: &CallSite) {
        let mut args = arguments(state, &site.descriptor).into_iter();
        let text = match site.arguments.first().filter(|_| site.is_concatenation()) {
            Some(SiteArgument::Literal(crate::code::Literal(Constant::String(recipe)))) if !recipe.contains(&2) => {
                // In a recipe, \1 stands for the next argument.
                let piece = |units: &[u16]| match units {
                    [1] => args.next().unwrap_or_default(),
                    _ => Known::constant(&Constant::String(units.into())).into(),
                };
                concatenated(&recipe.chunk_by(|a, b| *a != 1 && *b != 1).map(piece).collect::<Vec<_>>())
            }
            _ => None,
        };
        state.push(text, signature::slots(signature::return_descriptor(&site.descriptor)));
    }

    /// Libraries have their own faster or stricter `Math`, which gives the same but for rounding.
    fn is_like_math(&self, method: &MemberRef, kind: CallKind) -> bool {
        let has_twin = || self.version.resolve(MATH, &method.name, &method.descriptor).is_some();
        kind == CallKind::Static && method.owner.ends_with("Math") && self.member.owner != method.owner && has_twin()
    }

    fn of_jdk(&mut self, method: &MemberRef, kind: CallKind, args: &[Item]) -> Option<Known> {
        let wrapped = Primitive::unboxing(&method.owner);
        let first = args.first().and_then(Item::known);
        match &*method.name {
            "<init>" if self.is_exception(method) => None,
            "<init>" => {
                args.iter().skip(1).for_each(|arg| self.note_value(arg));
                None
            }
            "requireNonNull" => {
                self.note_raised("java.lang.NullPointerException");
                self.note_test(&Expr::binary(BinaryOp::Eq, first?.expr.clone(), Expr::Literal(Literal::Null)));
                first.cloned()
            }
            "valueOf" if args.len() == 1 && wrapped.is_some() => boxed(first, wrapped?),
            // Boxes of floating-point numbers tell the zeros apart, and NaN equals itself.
            "equals" if matches!(wrapped, Some(Primitive::Float | Primitive::Double)) => {
                let other = args.get(1)?.known().filter(|other| other.ty.is_class(&method.owner))?;
                let operands = vec![first?.expr.clone(), other.expr.clone()];
                let order = Expr::StaticCall(method.owner.clone(), "compare".into(), operands);
                Some(Known::primitive(Expr::binary(BinaryOp::Eq, order, Known::int(0).expr), Primitive::Boolean))
            }
            name if wrapped.is_some_and(|prim| name.strip_suffix("Value") == Some(prim.keyword())) => {
                Some(Known::primitive(first?.expr.clone(), wrapped?))
            }
            "getLength" if matches!(first?.ty, Type::Array(_)) => {
                Some(Known::primitive(Expr::Field(first?.expr.clone().into(), "length".into()), Primitive::Int))
            }
            // What it throws cannot be written, and does not matter to what it gives.
            "orElseThrow" if &*method.owner == "java.util.Optional" => {
                let asked = |name: &str| Some(Expr::Call(first?.expr.clone().into(), name.into(), Vec::new()));
                self.note_test(&asked("isPresent")?);
                Some(Known::new(asked("get")?, Type::object()))
            }
            "clone" => first.cloned(),
            "next" => loops::next_item(first?),
            _ if jdk::written_operands(method, kind) == 0 => self.written(method, kind, args),
            _ => None,
        }
    }

    fn is_exception(&self, constructor: &MemberRef) -> bool {
        self.version.is_subclass(&constructor.owner, "java.lang.Throwable")
    }

    fn of_project(
        &mut self,
        frame: &Frame,
        method: &MemberRef,
        kind: CallKind,
        args: Vec<Item>,
        is_tail: bool,
    ) -> (Item, Stores) {
        let is_on_this = kind == CallKind::Virtual && args[0].known().is_some_and(|it| it.expr == Expr::This);
        let overriding = is_on_this.then(|| self.version.select(self.class, &method.name, &method.descriptor));
        let callee =
            overriding.flatten().or_else(|| self.version.resolve(&method.owner, &method.name, &method.descriptor));
        let Some(callee) = callee.filter(|_| !self.is_exception(method)) else { return Default::default() };
        let call = self.may_name(&callee, kind).then(|| self.written(method, kind, &args)).flatten();
        let is_read = frame.depth < DEEPEST && !self.is_member(&callee);
        let known = self.found.tests.len();
        let (inside, stored) =
            if is_read { self.read(&callee, args, frame.depth + 1, is_tail) } else { Default::default() };
        if call.is_some() && !is_tail {
            self.found.tests.truncate(known + OPENING_TESTS);
        }
        // `a == null || a.length == 0` spares the reader a look at the helper.
        let is_hidden = |part: &Expr| {
            matches!(part, Expr::Field(_, name) if &**name != "length") || matches!(part, Expr::StaticField(..))
        };
        let is_plainer = |it: &Known| {
            let is_check = it.is_boolean() || it.expr.has(&Expr::Literal(Literal::Null));
            kind == CallKind::Static && is_check && it.expr.size() <= PLAIN_SIZE && !it.expr.contains(&is_hidden)
        };
        (inside.clone().filter(is_plainer).or(call).or(inside).into(), stored)
    }

    fn is_member(&self, callee: &Method) -> bool {
        callee.has_signature_of(self.member) && callee.owner == self.member.owner
    }

    /// A formula must not explain a member by itself, and cannot say `super`.
    fn may_name(&self, callee: &Method, kind: CallKind) -> bool {
        (self.is_offered)(callee)
            && kind != CallKind::Special
            && !self.is_member(callee)
            && self.version.is_pure(callee)
    }

    /// The call as source code.
    fn written(&self, method: &MemberRef, kind: CallKind, args: &[Item]) -> Option<Known> {
        let returns = Some(signature::return_descriptor(&method.descriptor)).filter(|it| *it != "V")?;
        let mut args: Vec<_> = args.iter().map(|arg| Some(arg.known()?.expr.clone())).collect::<Option<_>>()?;
        let expr = match kind {
            CallKind::Static => Expr::StaticCall(self.named(&method.owner).1, method.name.clone(), args),
            _ => Expr::Call(args.remove(0).into(), method.name.clone(), args),
        };
        Some(Known::new(expr, type_of(returns)))
    }
}

fn boxed(value: Option<&Known>, prim: Primitive) -> Option<Known> {
    let is_primitive = |it: &&Known| matches!(it.ty, Type::Prim(_));
    Some(Known::new(value.filter(is_primitive)?.expr.clone(), Type::class(prim.boxed())))
}

fn arguments(state: &mut State, descriptor: &str) -> Vec<Item> {
    let params: Vec<_> = signature::param_descriptors(descriptor).collect();
    let taken = |param: &&str| state.pop(signature::slots(param)).taken_as(&type_of(param));
    let mut args: Vec<_> = params.iter().rev().map(taken).collect();
    args.reverse();
    args
}

/// A call on the `StringBuilder` that has been given these `pieces`.
fn build(pieces: &mut Vec<Item>, id: usize, method: &MemberRef, args: &[Item]) -> Item {
    match (&*method.name, args) {
        ("toString", []) => return concatenated(pieces).into(),
        ("<init>", _) if matches!(&*method.descriptor, "()V" | "(I)V") => {}
        ("<init>" | "append", [piece]) => pieces.push(piece.clone()),
        _ => pieces.push(Item::Unknown),
    }
    if &*method.name == "append" { Item::Builder(id) } else { Item::Unknown }
}

fn concatenated(pieces: &[Item]) -> Option<Known> {
    let pieces: Vec<_> = pieces.iter().map(Item::known).collect::<Option<_>>()?;
    let mut texts: Vec<_> = pieces.iter().map(|piece| piece.expr.clone()).collect();
    // Java would add two leading numbers.
    if !pieces.iter().take(2).any(|piece| piece.ty.is_class("java.lang.String")) {
        let first = texts.first_mut()?;
        *first = Expr::StaticCall("java.lang.String".into(), "valueOf".into(), vec![first.clone()]);
    }
    texts.into_iter().reduce(|left, right| Expr::binary(BinaryOp::Add, left, right)).map(Known::text)
}
