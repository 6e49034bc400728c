//! `mantic infer`: the oracles of one version.

use crate::hints::Hints;
use crate::{Error, Session};
use explore::Options;
use java::ClassPath;
use model::{Member, Report};
use oracles::Topic;
use project::Version;
use spec::Expr;

/// With `since`, it keeps to the members that are new since then, or that a change reaches.
pub fn infer(session: &Session, since: Option<&Version>) -> Result<Report, Error> {
    let parts = session.for_each_group(|part| {
        let mut members = part.members();
        if let Some(reached) = since.map(|since| part.reached_since(since)).transpose()? {
            members.retain(|member| reached.iter().any(|other| other.is_same(member)));
        }
        let hints = Hints::read(part)?;
        let mut options = Options { terms: &hints.terms, ..part.options() };
        options.formulas.preserved = true;
        let mut entries = explore::infer(&part.api, &members, &options)?;
        entries.members.iter_mut().for_each(|member| leave_plain_getter_bare(&part.api.new, member));
        hints.add_candidates(part, &mut entries)?;
        Ok(entries)
    })?;
    Ok(session.report("infer", session.single_version(since), parts.into_iter().collect()))
}

/// A formula that names a getter's field only repeats its code. The oracles of other members test the getter by calling
/// it.
fn leave_plain_getter_bare(path: &ClassPath, member: &mut Member) {
    let method = Topic::Member(member).contract(path).and_then(|contract| contract.method);
    if method.is_some_and(|method| path.is_getter(&method)) {
        let reads_field = |part: &Expr| matches!(part, Expr::Field(object, _) if **object == Expr::This);
        member.oracles.retain(|oracle| !oracle.expr.contains(&reads_field));
    }
}
