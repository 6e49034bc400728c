//! Sums up a loop over a range or a collection: what it searches for as `exists`, what it accumulates as `sum`, `max`
//! or `min`. Its body is read once, with a placeholder for each local that it writes.

use super::known::shifted;
use super::state::{Item, State};
use super::walk::Frame;
use super::way::Way;
use super::{Known, Reader};
use crate::code::Op;
use crate::{Name, Primitive, Type};
use spec::{BinaryOp, Expr, Fold, Literal, Matcher};
use std::ops::RangeInclusive;

/// What a loop goes through, and the placeholder for where it is.
enum Span {
    Range { index: Expr, low: Expr, high: Expr },
    Items { item: Expr, items: Expr },
}

/// No Java name starts with `#`. An iterator is one too, since it changes as the loop goes on.
pub(super) fn is_placeholder(expr: &Expr) -> bool {
    match expr {
        Expr::Var(name) => name.starts_with('#'),
        _ => iterated(expr).is_some(),
    }
}

fn iterated(iterator: &Expr) -> Option<&Expr> {
    let Expr::Call(items, name, _) = iterator else { return None };
    (&**name == "iterator").then_some(items)
}

pub(super) fn next_item(iterator: &Known) -> Option<Known> {
    Some(Known::new(Expr::Var(format!("#{}", iterated(&iterator.expr)?).into()), Type::object()))
}

impl Reader<'_> {
    pub(super) fn through_loop(&mut self, frame: &Frame, mut state: State, body: RangeInclusive<usize>) -> Way {
        let writes =
            frame.code.ops[body.clone()].iter().filter(|op| matches!(op, Op::Store { .. } | Op::Increment { .. }));
        let mut written: Vec<_> = writes.filter_map(Op::slot).collect();
        written.sort_unstable();
        written.dedup();
        let depth = self.loops;
        let placeholder = |slot: u16| Expr::Var(format!("#{depth}.{slot}").into());
        let mut inside = state.clone();
        for &slot in &written {
            inside.set_local(
                slot,
                state.local(slot).known().map(|it| Known::new(placeholder(slot), it.ty.clone())).into(),
            );
        }

        let first_test = self.found.tests.len();
        self.loops += 1;
        let way = self.run(&Frame { within: Some(body.clone()), ..frame.clone() }, inside, *body.start());
        self.loops -= 1;

        let start_of = |index: &Expr| Some(state.local(*written.iter().find(|slot| placeholder(**slot) == *index)?));
        let counted = match &way {
            Way::Fork(Some(test), ways) if matches!(ways[1], Way::Leaves(_)) => {
                span(test, &start_of).zip(Some(&ways[0]))
            }
            _ => None,
        };
        if let Some((span, _)) = &counted {
            let within: Vec<_> = self.found.tests.iter().skip(first_test + 1).cloned().collect();
            for (test, opposite) in within {
                let found = [test, opposite].map(|test| self.exists(span, &test));
                found.iter().flatten().for_each(|exists| self.note_test(exists));
            }
        }
        for slot in written {
            let start = state.local(slot);
            let total = counted
                .as_ref()
                .zip(start.known())
                .and_then(|((span, step), start)| self.accumulated(span, step, slot, &placeholder(slot), start));
            state.set_local(slot, total.into());
        }
        let exit =
            way.ends().into_iter().rev().find_map(|end| if let Way::Leaves(at) = end { Some(*at) } else { None });
        let Some(exit) = exit else { return Way::LOST };
        let after = self.walk(frame, state, exit);
        self.with_early_end(counted.as_ref().map(|(span, step)| (span, *step)), &way, after)
    }

    /// The way on from a loop that may return or throw from within.
    fn with_early_end(&mut self, counted: Option<(&Span, &Way)>, body: &Way, after: Way) -> Way {
        let is_early = |end: &Way| matches!(end, Way::Returns(..) | Way::Throws);
        let early: Vec<_> = body.ends().into_iter().filter(|end| is_early(end)).collect();
        let Some(&first) = early.first() else { return after };
        let varies = matches!(first, Way::Returns(Item::Known(it), _) if it.expr.contains(&is_placeholder));
        let is_one = !varies && early.iter().all(|end| end.returned() == first.returned());
        let ends_early = |end: &Way| {
            Some(Item::Known(Known::primitive(Expr::Literal(Literal::Bool(is_early(end))), Primitive::Boolean)))
        };
        let test = counted.and_then(|(span, step)| self.exists(span, &self.value_of(step, &ends_early)?.known()?.expr));
        test.iter().for_each(|test| self.note_test(test));
        self.fork(test, if is_one { first.clone() } else { Way::LOST }, after)
    }

    fn exists(&mut self, span: &Span, test: &Expr) -> Option<Expr> {
        let (Span::Range { index: varying, .. } | Span::Items { item: varying, .. }) = span;
        if !test.has(varying) {
            return None;
        }
        let var = self.free_name(if matches!(span, Span::Range { .. }) { "ijk" } else { "exy" });
        let named = |expr: &Expr| expr.replaced(varying, &Expr::Var(var.clone()));
        let of_integers: Vec<_> = self.of_integers.iter().map(named).collect();
        self.of_integers.extend(of_integers);
        let body = named(test).into();
        Some(match span {
            Span::Range { low, high, .. } => {
                Expr::Range { fold: Fold::Exists, var, low: low.clone().into(), high: high.clone().into(), body }
            }
            Span::Items { items, .. } => Expr::Stream { matcher: Matcher::Any, items: items.clone().into(), var, body },
        })
    }

    /// What a local holds after the loop, if each `step` adds to it or keeps the extreme in it.
    fn accumulated(&self, span: &Span, step: &Way, slot: u16, own: &Expr, start: &Known) -> Option<Known> {
        let Span::Range { index, low, high } = span else { return None };
        let next =
            |end: &Way| if let Way::Repeats(locals) = end { locals.get(usize::from(slot)).cloned() } else { None };
        let (fold, part) = folding(&self.value_of(step, &next)?.known()?.expr, own)?;
        let (var, zero) = (self.free_name("ijk"), Expr::Literal(Literal::Int(0)));
        let starts_with_first = *low == shifted(&zero, 1) && part.replaced(index, &zero) == start.expr;
        let low = if starts_with_first { zero.clone() } else { low.clone() };
        let body = part.replaced(index, &Expr::Var(var.clone())).into();
        let total = Expr::Range { fold, var, low: low.into(), high: high.clone().into(), body };
        let zeros = [Literal::Int(0), Literal::Long(0), Literal::float(0.0), Literal::double(0.0)].map(Expr::Literal);
        let is_added = fold == Fold::Sum && !starts_with_first && !zeros.contains(&start.expr);
        let total = if is_added { Expr::binary(BinaryOp::Add, start.expr.clone(), total) } else { total };
        (index != own).then(|| Known::new(total, start.ty.clone()))
    }

    /// One of `letters` that no parameter and no enclosing loop has.
    fn free_name(&self, letters: &str) -> Name {
        let names =
            (1..).flat_map(|times| letters.chars().map(move |letter| Name::from(letter.to_string().repeat(times))));
        names.filter(|name| !self.param_names.contains(name)).nth(self.loops).expect("there is no last name")
    }
}

/// What a loop goes through while `test` holds.
fn span(test: &Expr, start_of: &dyn Fn(&Expr) -> Option<Item>) -> Option<Span> {
    if let Expr::Call(iterator, name, _) = test
        && &**name == "hasNext"
    {
        let item = next_item(&Known::new((**iterator).clone(), Type::object()))?.expr;
        return Some(Span::Items { item, items: iterated(iterator)?.clone() });
    }
    let Expr::Binary(op, index, bound) = test else { return None };
    let start = start_of(index)?.known()?.expr.clone();
    let (low, high) = match op {
        BinaryOp::Lt => (start, (**bound).clone()),
        BinaryOp::Le => (start, shifted(bound, 1)),
        BinaryOp::Ge => ((**bound).clone(), shifted(&start, 1)),
        BinaryOp::Gt => (shifted(bound, 1), shifted(&start, 1)),
        _ => return None,
    };
    Some(Span::Range { index: (**index).clone(), low, high })
}

/// How `next` follows from `own`, and what it takes in.
fn folding(next: &Expr, own: &Expr) -> Option<(Fold, Expr)> {
    let other = |a: &Expr, b: &Expr| [(a, b), (b, a)].into_iter().find(|(it, _)| *it == own).map(|(_, it)| it.clone());
    match next {
        Expr::Binary(BinaryOp::Add, a, b) => Some((Fold::Sum, other(a, b)?)),
        Expr::StaticCall(_, name, args) if args.len() == 2 => {
            let fold = [Fold::Max, Fold::Min].into_iter().find(|fold| fold.spelling() == &**name)?;
            Some((fold, other(&args[0], &args[1])?))
        }
        Expr::Conditional(test, taken, kept) if **kept == *own => match (&**test, folding(taken, own)) {
            (_, Some((Fold::Sum, part))) => {
                Some((Fold::Sum, Expr::Conditional(test.clone(), part.into(), Expr::Literal(Literal::Int(0)).into())))
            }
            (Expr::Binary(op, a, b), _) if other(a, b).as_ref() == Some(taken) => {
                let is_greater = matches!(op, BinaryOp::Gt | BinaryOp::Ge) == (**b == *own);
                Some((if is_greater { Fold::Max } else { Fold::Min }, (**taken).clone()))
            }
            _ => None,
        },
        _ => None,
    }
}
