//! What nullness annotations promise. Libraries agree on their simple names, and on little else.

use java::{Name, Sources, Type};
use spec::{BinaryOp, Expr, Literal};

use super::{Member, param_names};

const NON_NULL: [&str; 3] = ["NonNull", "Nonnull", "NotNull"];

/// On a class or a package, these stand for `@NonNull` on every parameter, and on every result.
const PARAMS_BY_DEFAULT: [&str; 4] = ["NullMarked", "NonNullApi", "NonNullByDefault", "ParametersAreNonnullByDefault"];
const RESULTS_BY_DEFAULT: [&str; 4] =
    ["NullMarked", "NonNullApi", "NonNullByDefault", "ReturnValuesAreNonnullByDefault"];

pub(crate) fn not_null(value: Expr) -> Expr {
    Expr::binary(BinaryOp::Ne, value, Expr::Literal(Literal::Null))
}

/// The parameters that may not be null.
pub(crate) fn non_null_params(sources: &Sources, member: &Member) -> Vec<Name> {
    let is_default = is_default(sources, member, &PARAMS_BY_DEFAULT);
    // The contract of `equals` permits null, whatever the package says.
    let is_default = is_default && !(&*member.method.name == "equals" && member.method.params.len() == 1);
    let params = param_names(&member.method).iter().zip(&member.method.params);
    let is_marked =
        |(name, ty): &(&Name, &Type)| is_non_null(ty, member.declaration.param_annotations(name), is_default);
    params.filter(is_marked).map(|(name, _)| name.clone()).collect()
}

pub(crate) fn has_non_null_result(sources: &Sources, member: &Member) -> bool {
    let is_default = is_default(sources, member, &RESULTS_BY_DEFAULT);
    member.method.returns.as_ref().is_some_and(|ty| is_non_null(ty, member.declaration.annotations(), is_default))
}

fn is_default(sources: &Sources, member: &Member, marks: &[&str]) -> bool {
    let around = member.declaration.annotations().iter().chain(sources.annotations_around(&member.class.name));
    let mut telling = around.filter(|name| marks.contains(&&***name) || &***name == "NullUnmarked");
    telling.next().is_some_and(|nearest| &**nearest != "NullUnmarked")
}

/// A default leaves out type variables, which may stand for a nullable type.
fn is_non_null(ty: &Type, annotations: &[Name], is_default: bool) -> bool {
    let is_nullable =
        annotations.iter().any(|name| name.contains("Null") && !NON_NULL.contains(&&**name) && &**name != "NullMarked");
    let is_marked = annotations.iter().any(|name| NON_NULL.contains(&&**name));
    !matches!(ty, Type::Prim(_)) && !is_nullable && (is_marked || is_default && !matches!(ty, Type::Var(_)))
}
