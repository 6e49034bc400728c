//! The terms and the candidates that users give inference in `mantic.toml`.

use crate::line::{Line, Stated};
use crate::spelling::full_name;
use crate::{Contract, Mistake};
use java::ClassPath;
use model::{Kind, Oracle, Source};
use spec::{Expr, JavaType, Program};

impl Contract {
    /// An expression of any type, with the full names of its classes and with `this` before its fields.
    pub fn term(&self, path: &ClassPath, text: &str) -> Result<(Expr, JavaType), Mistake> {
        let expr: Expr = text.parse()?;
        let typed = spec::check(&expr, &self.site, path).map_err(|error| Mistake::of_type(error, text))?;
        if expr.contains(&|part| matches!(part, Expr::Old(_) | Expr::Throws(_))) {
            let mistake = Mistake::new(0, "a term has no `old` and no `throws`");
            return Err(mistake.remedy("It is read both before the call and after it."));
        }
        let qualified = expr.with_classes(&|class| full_name(class, &self.class, path).unwrap_or_else(|| class.into()));
        if qualified.contains(&needs_object_of_computed_value) {
            let mistake = Mistake::new(0, "a term cannot pass a computed value to a method of the project");
            return Err(mistake.remedy("Pass parameters, literals, fields and calls, or make it a candidate."));
        }
        Ok((self.with_this(&qualified, &[]), typed.ty))
    }

    fn with_this(&self, expr: &Expr, bound: &[&str]) -> Expr {
        let is_variable =
            |name: &str| bound.contains(&name) || self.site.params.iter().any(|(param, _)| **param == *name);
        match expr {
            Expr::Var(name) if !is_variable(name) => Expr::Field(Expr::This.into(), name.clone()),
            Expr::Range { var, .. } | Expr::Stream { var, .. } => {
                expr.map_children(|child| self.with_this(child, &[bound, &[var]].concat()))
            }
            _ => expr.map_children(|child| self.with_this(child, bound)),
        }
    }

    /// A line of a file of oracles, or a bare formula for a postcondition or an invariant.
    pub fn candidate(&self, path: &ClassPath, text: &str) -> Result<Oracle, Mistake> {
        let has_keyword = Kind::ALL.iter().any(|kind| text.split_whitespace().next() == Some(kind.keyword()));
        let usual = if self.method.is_some() { Kind::Post } else { Kind::Invariant };
        let stated = match has_keyword.then(|| Line::parse(text)).transpose()? {
            Some(Line::Oracle(stated)) => *stated,
            _ => {
                let oracle = Oracle::new(usual, text.parse()?, None, Source::User);
                Stated { oracle, is_rejected: false, formula: 0..text.len(), exception: 0 }
            }
        };
        if (stated.oracle.kind == Kind::Invariant) != (usual == Kind::Invariant) {
            return Err(Mistake::new(
                0,
                "an invariant needs a hint without `method`, and any other oracle one with it",
            ));
        }
        Ok(Oracle { source: Source::User, ..self.checked(path, &stated, text)? })
    }
}

/// Inference has the JVM evaluate members and literals, and computes the rest from what that recorded.
fn needs_object_of_computed_value(expr: &Expr) -> bool {
    use Expr::*;
    let operands = expr.children();
    let is_computed = |it: &&Expr| matches!(it, Unary(..) | Binary(..) | Conditional(..) | Index(..) | Range { .. });
    let column = |part: &Expr, _| operands.iter().position(|it| *it == part);
    matches!(expr, Call(..) | StaticCall(..))
        && operands.iter().any(is_computed)
        && Program::bind(expr, &column).is_err()
}
