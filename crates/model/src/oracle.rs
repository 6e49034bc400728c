//! Oracles, what each kind demands of a call, and what became of one that was tested.

use crate::{Counterexample, Example, Witness};
use serde::{Deserialize, Serialize};
use spec::{Expr, Literal, UnaryOp};
use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Oracle {
    pub kind: Kind,
    /// For [`Kind::Throws`], the condition. An example is no formula, so it is kept as one name that prints as it stands.
    #[serde(flatten, with = "formula")]
    pub expr: Expr,
    /// Only where two versions were compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delta: Option<Delta>,
    pub source: Source,
    pub exception: Option<String>,
    /// Only an oracle from Javadoc has one.
    pub tag: Option<Tag>,
    pub witness: Option<Proof>,
    /// Only where the oracle was put to the test.
    #[serde(flatten)]
    pub check: Option<Check>,
}

/// What an oracle demands of a call. Every back end works from this, and none from the oracle's kind.
pub enum Demand<F = Expr> {
    /// If `when` is true before the call, the call throws, and `thrown` is true of the exception.
    Throws { when: F, thrown: Option<F> },
    /// The formula is true after the call. One that does not mention `throws` is silent on calls that throw.
    Holds { formula: F, only_on_return: bool },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tag {
    pub name: TagName,
    /// The parameter, or the exception's simple name.
    pub subject: Option<String>,
    /// How many of the member's tags with that name and subject come before it.
    pub nth: usize,
    pub text: String,
    pub file: String,
    pub line: usize,
    /// That the oracle is what the text says, from 0 to 1.
    pub confidence: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TagName {
    Param,
    Return,
    Throws,
    /// One sentence of the description.
    Text,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Proof {
    /// Of an added or a removed oracle.
    Difference(Witness),
    /// Of a broken one.
    Counterexample(Counterexample),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Check {
    pub status: Status,
    /// Why it is untested, or how it is broken if it is not simply false.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The file and the line of an accepted oracle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Held,
    Broken,
    Untested,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Pre,
    Post,
    Throws,
    Invariant,
    Example,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Delta {
    Removed,
    Added,
    Preserved,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Execution,
    Javadoc,
    /// A nullness annotation.
    Annotation,
    /// A check at the start of the member's body.
    Guard,
    User,
}

impl Oracle {
    /// An oracle that has been neither compared nor tested.
    pub fn new(kind: Kind, expr: Expr, exception: Option<String>, source: Source) -> Oracle {
        Oracle { kind, expr, delta: None, source, exception, tag: None, witness: None, check: None }
    }

    pub fn of_example(example: &Example, source: Source) -> Oracle {
        Oracle::new(Kind::Example, Expr::Var(example.to_string().into()), None, source)
    }

    pub fn example(&self) -> Option<Example> {
        if let (Kind::Example, Expr::Var(text)) = (self.kind, &self.expr) { text.parse().ok() } else { None }
    }

    /// That of an example fails every type check, since it speaks of no call but its own.
    pub fn demand(&self) -> Demand {
        let expr = self.expr.clone();
        match self.kind {
            Kind::Pre => Demand::Throws { when: Expr::Unary(UnaryOp::Not, expr.into()), thrown: None },
            Kind::Throws => {
                Demand::Throws { when: expr, thrown: self.exception.as_deref().map(|class| Expr::Throws(class.into())) }
            }
            Kind::Post | Kind::Invariant | Kind::Example => {
                Demand::Holds { only_on_return: !expr.mentions_throws(), formula: expr }
            }
        }
    }

    /// Whatever its source, and whatever became of it. Two trees that print alike mean the same.
    pub fn says_the_same(&self, other: &Oracle) -> bool {
        (self.kind, &self.exception) == (other.kind, &other.exception)
            && self.expr.to_string() == other.expr.to_string()
    }

    /// For a member whose parameters are called `to` rather than `from`.
    pub fn with_params(&self, from: &[String], to: &[Arc<str>]) -> Oracle {
        fn numbered(expr: &Expr, names: &[String]) -> Expr {
            match expr {
                Expr::Var(name) => {
                    let at = names.iter().position(|param| **param == **name);
                    at.map_or_else(|| expr.clone(), |at| Expr::Var(format!("${at}").into()))
                }
                _ => expr.map_children(|child| numbered(child, names)),
            }
        }
        if from.iter().map(String::as_str).eq(to.iter().map(|name| &**name)) {
            return self.clone();
        }
        let params: Vec<_> = to.iter().cloned().map(Expr::Var).collect();
        Oracle { expr: numbered(&self.expr, from).fill(&Vec::from_iter(&params)), ..self.clone() }
    }

    pub fn difference(&self) -> Option<&Witness> {
        if let Some(Proof::Difference(witness)) = &self.witness { Some(witness) } else { None }
    }

    pub fn counterexample(&self) -> Option<&Counterexample> {
        if let Some(Proof::Counterexample(counterexample)) = &self.witness { Some(counterexample) } else { None }
    }

    pub fn status(&self) -> Option<Status> {
        self.check.as_ref().map(|check| check.status)
    }

    /// The file and the line of an accepted oracle.
    pub fn place(&self) -> Option<(&str, usize)> {
        self.check.as_ref().and_then(|check| check.file.as_deref().zip(check.line))
    }
}

impl<F> Demand<F> {
    pub fn is_only_on_return(&self) -> bool {
        matches!(self, Demand::Holds { only_on_return: true, .. })
    }

    /// The same demand in a back end's own form. `before` converts what is read before the call, and `after` the rest.
    pub fn try_map<G, E>(
        self,
        before: impl FnOnce(F) -> Result<G, E>,
        after: impl FnOnce(F) -> Result<G, E>,
    ) -> Result<Demand<G>, E> {
        Ok(match self {
            Demand::Throws { when, thrown } => {
                Demand::Throws { when: before(when)?, thrown: thrown.map(after).transpose()? }
            }
            Demand::Holds { formula, only_on_return } => Demand::Holds { formula: after(formula)?, only_on_return },
        })
    }
}

impl Check {
    pub fn is_failure(&self) -> bool {
        self.status == Status::Broken || (self.status == Status::Untested && self.file.is_some())
    }
}

impl Kind {
    /// In the order in which a file has them.
    pub const ALL: [Kind; 5] = [Kind::Invariant, Kind::Pre, Kind::Throws, Kind::Post, Kind::Example];

    pub fn keyword(self) -> &'static str {
        match self {
            Kind::Invariant => "invariant",
            Kind::Pre => "requires",
            Kind::Throws => "throws",
            Kind::Post => "ensures",
            Kind::Example => "example",
        }
    }
}

/// As a file has it, without its tag. `{:#}` leaves every package out.
impl Display for Oracle {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", self.kind.keyword())?;
        if let Some(example) = self.example() {
            return example.fmt(f);
        }
        if let Some(class) = &self.exception {
            f.write_str(if f.alternate() { spec::without_package(class) } else { class })?;
            if self.expr == Expr::Literal(Literal::Bool(true)) {
                return Ok(());
            }
            f.write_str(" if ")?;
        }
        self.expr.fmt(f)
    }
}

/// A formula stands twice: in full, and with simple class names.
pub(crate) mod formula {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};
    use spec::Expr;

    #[derive(Serialize, Deserialize)]
    struct Written {
        expr: String,
        short: String,
    }

    pub fn serialize<S: Serializer>(expr: &Expr, serializer: S) -> Result<S::Ok, S::Error> {
        Written { expr: expr.to_string(), short: format!("{expr:#}") }.serialize(serializer)
    }

    /// Text that does not parse is kept as one name. It prints as it stood and fails the type check, so it costs a
    /// saved report that one oracle only.
    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Expr, D::Error> {
        let Written { expr, .. } = Written::deserialize(deserializer)?;
        Ok(expr.parse().unwrap_or_else(|_| Expr::Var(expr.into())))
    }
}
