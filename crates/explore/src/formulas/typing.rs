//! Keeps out what would not compile. Recorded values have no static types, so they do not show it.

use crate::{Api, Member};
use infer::{Formula, Kind};
use java::{ClassPath, Name};
use spec::{Expr, Moment, Site};

/// Where a member's formulas stand, in each version that has it.
pub struct Sites<'a>(Vec<(&'a ClassPath, [Site; 2])>);

impl<'a> Sites<'a> {
    pub fn of_member(api: &'a Api, member: &Member, param_names: &[Name]) -> Sites<'a> {
        let versions = [(&api.new, &member.new), (&api.old, &member.old)];
        let sites = versions.into_iter().filter_map(|(version, callable)| {
            let (class, method) = callable.as_ref().and_then(|it| Some((&it.class, it.method()?)))?;
            Some((version, [Moment::Before, Moment::After].map(|it| version.call_site(class, method, param_names, it))))
        });
        Sites(sites.collect())
    }

    pub fn of_object(api: &'a Api, class: &Name) -> Sites<'a> {
        Sites([&api.new, &api.old].map(|version| (version, [(); 2].map(|()| version.object_site(class)))).into())
    }

    /// Whether it is an expression of some type before the call.
    pub fn admit_input(&self, expr: &Expr) -> bool {
        self.0.iter().all(|(version, [before, _])| spec::check(expr, before, *version).is_ok())
    }

    /// `None` if it is no expression before the call.
    pub fn is_int(&self, expr: &Expr) -> Option<bool> {
        let (version, [before, _]) = self.0.first()?;
        Some(spec::check(expr, before, *version).ok()?.ty == spec::JavaType::INT)
    }

    pub fn admit(&self, formula: &Formula) -> bool {
        let moment = usize::from(formula.kind == Kind::Post);
        self.0.iter().all(|(version, sites)| spec::check_condition(&formula.expr, &sites[moment], *version).is_ok())
    }
}
