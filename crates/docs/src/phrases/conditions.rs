//! The phrases that are true or false: clauses with their subjects, joined by "and" or by "or".

use spec::{BinaryOp, Expr, JavaType, Matcher, UnaryOp};

use super::{Reader, Readings, rules};
use crate::words;

const JOINTS: [(BinaryOp, &str); 2] = [(BinaryOp::Or, "or"), (BinaryOp::And, "and")];

const COPULAS: [(&str, bool); 5] = [
    ("is|are|was|were already|currently|still|now|either|both?", false),
    ("has|have already? been already?", false),
    ("is|are|was|were not yet?", true),
    ("is|are no longer", true),
    ("has|have not yet? been", true),
];

impl Reader<'_, '_> {
    pub(super) fn conditions(&self, at: usize) -> Readings {
        let clause = |at: usize| self.once("clause", at, || self.clause(at));
        let chain = |(op, word)| self.chain(op, &format!(",? {word} if|when?"), at, &clause);
        self.once("condition", at, || JOINTS.map(chain).concat())
    }

    /// One or more parts with the same joint. Words cannot say how "and" and "or" would nest.
    fn chain(&self, op: BinaryOp, joint: &str, at: usize, part: &dyn Fn(usize) -> Readings) -> Readings {
        let mut readings = Vec::new();
        for (first, end) in part(at) {
            for (_, next) in self.matches(joint, end) {
                let rests = self.chain(op, joint, next, part).into_iter();
                let joined = |rest: &Expr| {
                    rest.operands(op).into_iter().fold(first.clone(), |all, it| Expr::binary(op, all, it.clone()))
                };
                readings.extend(rests.map(|(rest, end)| (joined(&rest), end)));
            }
            readings.push((first, end));
        }
        readings
    }

    fn clause(&self, at: usize) -> Readings {
        let mut readings = self.by_rules(rules::STATEMENTS, &[], at);
        readings.extend(self.java(at).into_iter().filter(|(test, _)| self.type_of(test) == Some(JavaType::BOOLEAN)));
        let state = self.written.get(at).and_then(|method| self.state_after(method));
        for (_, end) in self.matches("()? has|was|is already? been? called|invoked", at + 1) {
            readings.extend(state.clone().map(|state| (state, end)));
        }
        for (subject, end) in self.values(at) {
            readings.extend(self.said_of(&subject, end));
        }
        for (_, end) in ["any|one|either of the? arguments|parameters", "any|either|an argument|parameter"]
            .iter()
            .flat_map(|it| self.matches(it, at))
        {
            // "Any argument is null" leaves the primitives alone.
            let fitting = self.params().into_iter().filter(|param| !self.said_of(param, end).is_empty());
            readings.extend(self.said_of_all(&Vec::from_iter(fitting), BinaryOp::Or, end));
        }
        for (op, word) in JOINTS {
            for pattern in [format!("either|both? S {word} S"), format!("S , S ,? {word} S")] {
                for (subjects, end) in self.matches(&pattern, at) {
                    readings.extend(self.said_of_all(&subjects, op, end));
                }
            }
        }
        for (items, end) in self.matches("any|an element|item|entry of|in S", at) {
            readings.extend(self.matches("is null", end).into_iter().map(|(_, end)| (any_is_null(&items[0]), end)));
        }
        let calls_itself = |part: &Expr| matches!(part, Expr::Call(object, name, _) if self.is_member(object, name));
        readings.retain(|(test, _)| !test.contains(&calls_itself));
        readings
    }

    fn said_of_all(&self, subjects: &[Expr], op: BinaryOp, at: usize) -> Readings {
        let each = subjects.iter().map(|subject| self.said_of(subject, at));
        let joined = each.reduce(|all, more| {
            let pairs = all
                .iter()
                .flat_map(|left| more.iter().filter(|right| right.1 == left.1).map(move |right| (left, right)));
            pairs.map(|(left, right)| (Expr::binary(op, left.0.clone(), right.0.clone()), left.1)).collect()
        });
        joined.filter(|_| subjects.len() > 1).unwrap_or_default()
    }

    /// A verb and what follows it.
    fn said_of(&self, subject: &Expr, at: usize) -> Readings {
        if matches!(subject, Expr::Literal(_)) {
            return Vec::new();
        }
        let subjects = std::slice::from_ref(subject);
        let mut readings = self.by_rules(rules::VERBS, subjects, at);
        for (_, end) in self.matches("does|do not", at) {
            readings.extend(self.by_rules(rules::VERBS, subjects, end).into_iter().map(denied));
        }
        for (copula, is_denied) in COPULAS {
            for (_, start) in self.matches(copula, at) {
                // "Not null or empty" is meant one way as often as the other.
                if is_denied {
                    readings.extend(self.property(subject, start).into_iter().map(denied));
                }
                let property = |at: usize| match self.is(at, "not") {
                    true => self.property(subject, at + 1).into_iter().map(denied).collect(),
                    false => self.property(subject, at),
                };
                for (op, word) in
                    JOINTS.into_iter().filter(|(op, _)| !is_denied && (*op == BinaryOp::And || !self.is(start, "not")))
                {
                    readings.extend(self.chain(op, &format!(",? {word} is?"), start, &property));
                }
            }
        }
        readings
    }

    /// A rule's, or else one that the subject has a getter for: "read only" for `isReadOnly()`.
    pub(super) fn property(&self, subject: &Expr, at: usize) -> Readings {
        let mut readings = self.by_rules(rules::PROPERTIES, std::slice::from_ref(subject), at);
        for (call, symbol) in self.observers(subject).into_iter().filter(|(_, it)| it.ty == JavaType::BOOLEAN) {
            let end = at + symbol.stems.len();
            let stems = self.words.get(at..end).map(|words| Vec::from_iter(words.iter().map(|word| words::stem(word))));
            if symbol.name.starts_with("is") && stems.as_ref() == Some(&symbol.stems) && readings.is_empty() {
                readings.push((call, end));
            }
        }
        readings
    }

    /// "Negative `size`", or "`size` that is negative".
    pub(super) fn described_value(&self, at: usize) -> Readings {
        let mut readings = Vec::new();
        for (subject, end) in self.matches("S that|which", at) {
            readings.extend(self.said_of(&subject[0], end));
        }
        for (subject, end) in self.plain_values(at + 1) {
            let properties = self.property(&subject, at).into_iter().filter(|(_, after)| *after == at + 1);
            readings.extend(properties.map(|(test, _)| (test, end)));
        }
        readings
    }
}

fn denied((test, end): (Expr, usize)) -> (Expr, usize) {
    (Expr::Unary(UnaryOp::Not, test.into()), end)
}

fn any_is_null(items: &Expr) -> Expr {
    let var = if items.mentions("e") { "ee" } else { "e" };
    let body = Expr::binary(BinaryOp::Eq, Expr::Var(var.into()), Expr::Literal(spec::Literal::Null));
    Expr::Stream { matcher: Matcher::Any, items: items.clone().into(), var: var.into(), body: body.into() }
}
