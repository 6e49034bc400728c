//! Claims that a call throws, or does not.

use super::{Claim, Strength};
use crate::Version;
use crate::case::Case;
use crate::table::Table;
use spec::Expr;

pub const ANY_EXCEPTION: &str = "java.lang.Throwable";
/// What the JVM and the JDK throw at code that was handed something it does not expect.
const ACCIDENTS: [&str; 7] = [
    "java.lang.NullPointerException",
    "java.lang.ArrayIndexOutOfBoundsException",
    "java.lang.StringIndexOutOfBoundsException",
    "java.lang.ClassCastException",
    "java.lang.NegativeArraySizeException",
    "java.lang.ArithmeticException",
    "java.lang.ArrayStoreException",
];

/// That a version throws what it threw in this case, and that it does not throw what the other did.
/// An accident that both have is a broken precondition, for which any exception will do.
pub fn about_exceptions(case: &Case, table: &Table) -> Vec<Claim> {
    let mut classes: Vec<_> = Version::BOTH.iter().filter_map(|version| case.thrown(*version)).collect();
    classes.dedup();
    if let [class] = classes[..]
        && !case.differs
        && ACCIDENTS.contains(&&**class)
        && !table.subject.code.raised.contains(class)
        && !table.returning(Version::New).is_empty()
    {
        return vec![Claim::new(Expr::Throws(ANY_EXCEPTION.into()), Strength::Exact)];
    }
    let both = |throws: Expr| [Claim::new(throws.negated(), Strength::Bound), Claim::new(throws, Strength::Exact)];
    classes.into_iter().flat_map(|class| both(Expr::Throws(class.clone()))).collect()
}
