//! The oracles of one member or class, checked against the classes and ready to be written as Java.

use crate::Mistake;
use crate::line::Stated;
use crate::signature::source_name;
use crate::spelling::qualified;
use java::{ClassPath, Method, Name};
use model::{Demand, Entries, Oracle};
use spec::{Classes, Expr, Moment, Site, TypeError, Typed};
use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

/// What oracles speak of, in the words of a report.
#[derive(Clone, Copy)]
pub enum Topic<'r> {
    Member(&'r model::Member),
    Objects(&'r model::Class),
}

/// A [`Topic`] as the class files have it.
pub struct Contract {
    pub class: Name,
    /// `None` for invariants.
    pub method: Option<Arc<Method>>,
    /// After the call, or at rest.
    pub site: Site,
}

/// An oracle that has passed the type check.
pub struct Clause {
    pub oracle: Oracle,
    /// The oracle's own formula.
    pub formula: Typed,
    pub demand: Demand<Typed>,
}

impl<'r> Topic<'r> {
    /// Invariants first.
    pub fn all(entries: &'r Entries) -> Vec<Topic<'r>> {
        entries.classes.iter().map(Topic::Objects).chain(entries.members.iter().map(Topic::Member)).collect()
    }

    pub fn class(self) -> &'r str {
        match self {
            Topic::Member(member) => &member.class,
            Topic::Objects(class) => &class.class,
        }
    }

    pub fn oracles(self) -> &'r [Oracle] {
        match self {
            Topic::Member(member) => &member.oracles,
            Topic::Objects(class) => &class.oracles,
        }
    }

    /// Itself and one of its oracles, for a reader.
    pub fn with_oracle(self, oracle: &Oracle) -> String {
        format!("{self:#} {oracle:#}")
    }

    pub(crate) fn param_names(self) -> &'r [String] {
        if let Topic::Member(member) = self { &member.param_names } else { &[] }
    }

    /// `None` if the version has no such public class or member.
    pub fn contract(self, path: &ClassPath) -> Option<Contract> {
        let class = public_class(path, self.class())?;
        let Topic::Member(member) = self else { return Some(Contract::of_objects(path, class)) };
        let is_it = |method: &&Arc<Method>| {
            let params = method.erased_params.iter().map(|ty| source_name(path, ty));
            *method.name == member.name && params.eq(member.params.iter().cloned())
        };
        let method = path.public_methods(&class).iter().find(is_it).filter(|_| !member.is_field)?.clone();
        let names: Vec<Name> = member.param_names.iter().map(|name| name.as_str().into()).collect();
        Some(Contract::of_member(path, class, method, &names))
    }
}

/// With qualified names, which tell it from every other. `{:#}` is for a reader.
impl Display for Topic<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let class = spec::without_package(self.class());
        match self {
            Topic::Objects(_) if f.alternate() => f.write_str(class),
            Topic::Member(member) if f.alternate() => {
                let types = member.params.iter().map(|ty| spec::without_package(ty));
                let params = Vec::from_iter(types.zip(&member.param_names).map(|(ty, name)| format!("{ty} {name}")));
                let name =
                    if member.name == "<init>" { format!("new {class}") } else { format!("{class}.{}", member.name) };
                write!(f, "{name}({})", params.join(", "))
            }
            Topic::Member(member) => write!(f, "{}.{}({})", member.class, member.name, member.params.join(", ")),
            Topic::Objects(class) => f.write_str(&class.class),
        }
    }
}

/// The binary name of the class that has that qualified name.
pub(crate) fn public_class(path: &ClassPath, source_name: &str) -> Option<Name> {
    let is_it = |name: &Name| path.is_accessible(name) && name.replace('$', ".") == source_name.replace('$', ".");
    Classes::resolve(path, source_name, "").filter(is_it)
}

impl Contract {
    pub(crate) fn of_objects(path: &ClassPath, class: Name) -> Contract {
        Contract { site: path.object_site(&class), class, method: None }
    }

    pub(crate) fn of_member(path: &ClassPath, class: Name, method: Arc<Method>, param_names: &[Name]) -> Contract {
        Contract { site: path.call_site(&class, &method, param_names, Moment::After), class, method: Some(method) }
    }

    pub fn clause(&self, path: &ClassPath, oracle: &Oracle) -> Result<Clause, TypeError> {
        let demand = oracle.demand().try_map(|it| self.before(path, &it), |it| self.after(path, &it))?;
        Ok(Clause { formula: self.formula(path, oracle)?, demand, oracle: oracle.clone() })
    }

    /// The oracle of a line, with the full names of its classes.
    pub(crate) fn checked(&self, path: &ClassPath, stated: &Stated, line: &str) -> Result<Oracle, Mistake> {
        let Stated { oracle, formula, exception, .. } = stated;
        // Only javac can tell whether an example compiles.
        if oracle.example().is_some() {
            return Ok(qualified(oracle, &self.class, path));
        }
        let thrown = oracle.exception.as_deref().map(|class| self.after(path, &Expr::Throws(class.into())));
        thrown.transpose().map_err(|error| Mistake { offset: *exception, ..Mistake::of_type(error, "") })?;
        let checked = self.formula(path, oracle);
        checked.map_err(|error| Mistake::of_type(error, &line[formula.clone()]).after(formula.start))?;
        Ok(qualified(oracle, &self.class, path))
    }

    fn formula(&self, path: &ClassPath, oracle: &Oracle) -> Result<Typed, TypeError> {
        match oracle.demand() {
            Demand::Throws { .. } => self.before(path, &oracle.expr),
            Demand::Holds { .. } => self.after(path, &oracle.expr),
        }
    }

    fn before(&self, path: &ClassPath, condition: &Expr) -> Result<Typed, TypeError> {
        spec::check_condition(condition, &Site { moment: Moment::Before, ..self.site.clone() }, path)
    }

    fn after(&self, path: &ClassPath, condition: &Expr) -> Result<Typed, TypeError> {
        spec::check_condition(condition, &self.site, path)
    }
}
