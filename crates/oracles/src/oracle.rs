//! One oracle, and its spelling as a line.

use report::{Kind, Source};
use spec::{Classes, Expr, Literal};
use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

pub(crate) const KEYWORDS: [(Kind, &str); 4] =
    [(Kind::Invariant, "invariant"), (Kind::Pre, "requires"), (Kind::Throws, "throws"), (Kind::Post, "ensures")];

/// An oracle without a tag was written by hand.
pub(crate) const TAGS: [(Source, &str); 2] = [(Source::Execution, "@inferred"), (Source::Javadoc, "@javadoc")];

#[derive(Clone, Debug)]
pub struct Oracle {
    pub kind: Kind,
    /// For [`Kind::Throws`], the condition.
    pub expr: Expr,
    pub exception: Option<Arc<str>>,
    pub source: Source,
}

impl Oracle {
    pub fn of_entry(entry: &report::Oracle) -> Result<Oracle, spec::ParseError> {
        let exception = entry.exception.as_deref().map(Arc::from);
        Ok(Oracle { kind: entry.kind, expr: entry.expr.parse()?, exception, source: entry.source })
    }

    /// An entry as a file has it, with simple names.
    pub fn spelled(entry: &report::Oracle) -> String {
        Oracle::of_entry(entry).map_or_else(|_| entry.short.clone(), |oracle| format!("{oracle:#}"))
    }

    pub fn entry(&self) -> report::Oracle {
        let (expr, exception) = (&self.expr, self.exception.as_deref().map(str::to_owned));
        report::Oracle::new(self.kind, expr.to_string(), format!("{expr:#}"), exception, self.source)
    }

    /// Whether it leaves the calls that throw alone.
    pub fn speaks_of_returns(&self) -> bool {
        matches!(self.kind, Kind::Post | Kind::Invariant) && !self.expr.mentions_throws()
    }

    /// With the full name of each class that it names in a formula about `home`.
    pub(crate) fn qualified(&self, home: &str, classes: &dyn Classes) -> Oracle {
        self.with_classes(&|written| full_name(written, home, classes).unwrap_or_else(|| written.into()))
    }

    /// Without the packages that go without saying in a formula about `home`.
    pub(crate) fn shortened(&self, home: &str, classes: &dyn Classes) -> Oracle {
        let short = self.with_classes(&|name| {
            let simple = spec::without_package(name);
            if full_name(simple, home, classes).as_deref() == Some(name) { simple.into() } else { name.into() }
        });
        // The parser knows a class by its capitals, so it may read a simple name as something else.
        let read_back = short.expr.to_string().parse().map(|expr| Oracle { expr, ..short.clone() });
        if read_back.is_ok_and(|it| it.qualified(home, classes).says_the_same(self)) { short } else { self.clone() }
    }

    fn with_classes(&self, rename: &dyn Fn(&str) -> Arc<str>) -> Oracle {
        Oracle { expr: self.expr.with_classes(rename), exception: self.exception.as_deref().map(rename), ..*self }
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

    pub(crate) fn says_the_same(&self, other: &Oracle) -> bool {
        (self.kind, &self.expr, &self.exception) == (other.kind, &other.expr, &other.exception)
    }

    /// Where it stands among the oracles of a member.
    pub(crate) fn rank(&self) -> (Option<usize>, String) {
        (KEYWORDS.iter().position(|(kind, _)| *kind == self.kind), self.to_string())
    }

    pub(crate) fn tag(&self) -> Option<&'static str> {
        match self.source {
            Source::User => None,
            // A guard is read off the code, so it goes when the code changes.
            Source::Execution | Source::Guard => Some(TAGS[0].1),
            _ => Some(TAGS[1].1),
        }
    }
}

pub(crate) fn full_name(written: &str, home: &str, classes: &dyn Classes) -> Option<Arc<str>> {
    let (element, dimensions) = written.split_at(written.find('[').unwrap_or(written.len()));
    let class = classes.class(&classes.resolve(element, home)?)?;
    Some(format!("{}{dimensions}", class.source_name).into())
}

/// As a file has it, without its tag. `{:#}` leaves every package out.
impl Display for Oracle {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (_, keyword) = KEYWORDS.iter().find(|(kind, _)| *kind == self.kind).expect("each kind has a keyword");
        write!(f, "{keyword} ")?;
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
