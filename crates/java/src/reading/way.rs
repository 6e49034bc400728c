//! The ways through a stretch of code as a tree of decisions, and the one expression that such a tree amounts to.

use super::state::{Item, Stores, latest};
use super::{Known, LARGEST, Reader};
use spec::{BinaryOp, Expr, Literal};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Way {
    /// With the fields that it has written.
    Returns(Item, Stores),
    Throws,
    /// It comes to the head of the loop at hand again, with these locals.
    Repeats(Vec<Item>),
    /// It leaves the loop at hand for that instruction.
    Leaves(usize),
    /// The first is taken if the test holds. A test that cannot be written is `None`.
    Fork(Option<Expr>, Box<[Way; 2]>),
}

impl Way {
    /// It was not followed to its end.
    pub const LOST: Way = Way::Returns(Item::Unknown, Vec::new());

    pub fn returned(&self) -> Option<Item> {
        if let Way::Returns(item, _) = self { Some(item.clone()) } else { None }
    }

    fn stores(&self) -> Option<&Stores> {
        if let Way::Returns(_, stores) = self { Some(stores) } else { None }
    }

    pub fn ends(&self) -> Vec<&Way> {
        match self {
            Way::Fork(_, ways) => ways.iter().flat_map(Way::ends).collect(),
            end => vec![end],
        }
    }
}

impl Reader<'_> {
    /// A fork, in which the jumps that `&&` and `||` were compiled to are one test again.
    pub(super) fn fork(&mut self, test: Option<Expr>, yes: Way, no: Way) -> Way {
        let Some(test) = test else { return Way::Fork(None, [yes, no].into()) };
        let (joined, yes, no) = match (&yes, &no) {
            (_, Way::Fork(Some(next), ways)) if ways[0] == yes => (Expr::any([test, next.clone()]), &yes, &ways[1]),
            (_, Way::Fork(Some(next), ways)) if ways[1] == yes => {
                (Expr::any([test, self.opposite(next)]), &yes, &ways[0])
            }
            (Way::Fork(Some(next), ways), _) if ways[1] == no => (Expr::all([test, next.clone()]), &ways[0], &no),
            (Way::Fork(Some(next), ways), _) if ways[0] == no => {
                (Expr::all([test, self.opposite(next)]), &ways[1], &no)
            }
            _ => return Way::Fork(Some(test), [yes, no].into()),
        };
        let joined = joined.simplified();
        // Two tests that end alike may have been two statements, so each start of the chain is a test too.
        let mut start = &joined;
        while let Expr::Binary(BinaryOp::And | BinaryOp::Or, shorter, _) = start {
            self.note_test(start);
            start = shorter;
        }
        Way::Fork(Some(joined), [yes.clone(), no.clone()].into())
    }

    /// What `value` gives for the end that is reached. Ends for which it has no answer are taken not to be reached.
    pub(super) fn value_of(&self, way: &Way, value: &dyn Fn(&Way) -> Option<Item>) -> Option<Item> {
        let Way::Fork(test, ways) = way else { return value(way) };
        match (self.value_of(&ways[0], value), self.value_of(&ways[1], value)) {
            (Some(yes), Some(no)) if yes != no => {
                let parts = test.as_ref().zip(yes.known().zip(no.known()));
                let small = parts.filter(|(test, _)| test.size() <= LARGEST);
                Some(small.map(|(test, (yes, no))| self.conditional(test, yes, no)).into())
            }
            (yes, no) => yes.or(no),
        }
    }

    /// What each field that some way writes holds in the end, where that is known.
    pub(super) fn stored_by(&self, way: &Way) -> Stores {
        let mut stored = Stores::new();
        for (place, _) in way.ends().into_iter().filter_map(Way::stores).flatten() {
            if stored.iter().all(|(known, _)| known != place) {
                let held = |end: &Way| Some(latest(end.stores()?, place));
                stored.push((place.clone(), self.value_of(way, &held).unwrap_or_default()));
            }
        }
        stored.retain(|(_, item)| item.known().is_some());
        stored
    }

    pub(super) fn conditional(&self, test: &Expr, yes: &Known, no: &Known) -> Known {
        let (yes, no) = (yes.clone().taken_as(&no.ty), no.clone().taken_as(&yes.ty));
        let ty = if yes.expr == Expr::Literal(Literal::Null) { no.ty } else { yes.ty };
        let truth = |expr: &Expr| if let Expr::Literal(Literal::Bool(truth)) = expr { Some(*truth) } else { None };
        let expr = match (truth(&yes.expr), truth(&no.expr)) {
            (Some(true), _) => Expr::any([test.clone(), no.expr]),
            (Some(false), _) => Expr::all([self.opposite(test), no.expr]),
            (_, Some(true)) => Expr::any([self.opposite(test), yes.expr]),
            (_, Some(false)) => Expr::all([test.clone(), yes.expr]),
            _ => Expr::Conditional(test.clone().into(), yes.expr.into(), no.expr.into()),
        };
        Known::new(expr.simplified(), ty)
    }
}
