//! Keeps out what would not compile. Recorded values have no static types, so they do not show it.

use crate::{Api, Member};
use infer::{Formula, Kind};
use java::{ClassPath, Method, Name, Type};
use spec::{Expr, Moment, Site};

/// Where a member's formulas stand, in each version that has it.
pub struct Sites<'a>(Vec<(&'a ClassPath, [Site; 2])>);

/// The member in each version that has it, the new one first, with the class through which it is called.
pub fn methods<'a: 'm, 'm>(
    api: &'a Api,
    member: &'m Member,
) -> impl Iterator<Item = (&'a ClassPath, &'m Name, &'m Method)> {
    api.sides().filter_map(move |side| {
        let callable = [&member.old, &member.new][side as usize].as_ref()?;
        Some((api.version(side), &callable.class, &**callable.method()?))
    })
}

impl<'a> Sites<'a> {
    pub fn of_member(api: &'a Api, member: &Member, param_names: &[Name]) -> Sites<'a> {
        let sites = methods(api, member).map(|(version, class, method)| {
            (version, [Moment::Before, Moment::After].map(|it| version.call_site(class, method, param_names, it)))
        });
        Sites(sites.collect())
    }

    pub fn of_object(api: &'a Api, class: &Name) -> Sites<'a> {
        let versions = api.sides().map(|side| api.version(side));
        Sites(versions.map(|version| (version, [(); 2].map(|()| version.object_site(class)))).collect())
    }

    /// Whether it is an expression of some type before the call.
    pub fn admit_input(&self, expr: &Expr) -> bool {
        self.0.iter().all(|(version, [before, _])| spec::check(expr, before, *version).is_ok())
    }

    /// `None` if it is no expression before the call.
    pub fn type_of(&self, expr: &Expr) -> Option<Type> {
        let (version, [before, _]) = self.0.first()?;
        Some(spec::check(expr, before, *version).ok()?.ty)
    }

    pub fn admit(&self, formula: &Formula) -> bool {
        let moment = usize::from(formula.kind == Kind::Post);
        let expr = super::terms::without_counts(&formula.expr);
        self.0.iter().all(|(version, sites)| spec::check_condition(&expr, &sites[moment], *version).is_ok())
    }
}
