//! From an oracle to the tokens that write it.

use std::sync::Arc;

use spec::{BinaryOp, Expr, Literal, UnaryOp, simple_name};

use super::{LANGUAGE, Token, member_text};
use crate::words::whole;

/// One form for the ways in which labels and guards say one thing: `!` on single tests only, a literal on the right,
/// and cases in place of `?:`. As in a comment, "not less" is taken for "at least", whatever NaN makes of it.
pub(crate) fn plain(expr: &Expr) -> Expr {
    use BinaryOp::*;
    let truth = |expr: &Expr| if let Expr::Literal(Literal::Bool(truth)) = expr { Some(*truth) } else { None };
    let expr = expr.map_children(plain);
    match &expr {
        Expr::Literal(literal) => Expr::Literal(whole(literal.clone())),
        Expr::Unary(UnaryOp::Not, inner) => opposite(inner),
        Expr::Binary(op, left, right) => match (op, truth(right)) {
            (Eq | Ne, Some(truth)) if truth == (*op == Eq) => (**left).clone(),
            (Eq | Ne, Some(_)) => opposite(left),
            (Eq | Ne | Lt | Le | Gt | Ge, _) if matches!(**left, Expr::Literal(_)) => {
                Expr::Binary(mirrored(*op), right.clone(), left.clone())
            }
            (And, _) => Expr::all(expr.operands(And).into_iter().cloned()),
            (Or, _) => Expr::any(expr.operands(Or).into_iter().cloned()),
            _ => expr,
        },
        Expr::Conditional(test, then, otherwise) => match (&**then, truth(test), truth(otherwise)) {
            (_, Some(true), _) => (**then).clone(),
            (_, _, Some(true)) => Expr::Binary(Implies, test.clone(), then.clone()),
            (Expr::Result, ..) if **otherwise == opposite(then) => Expr::Binary(Eq, then.clone(), test.clone()),
            _ => expr,
        },
        _ => expr,
    }
}

/// The same for two [`plain`] oracles that differ only in the order of operands and the spelling of a size.
pub(crate) fn canonical(expr: &Expr) -> String {
    match expr {
        Expr::Call(items, name, _) if &**name == "isEmpty" => format!("({items:#}.# == 0)"),
        Expr::Unary(_, inner) if matches!(&**inner, Expr::Call(_, name, _) if &**name == "isEmpty") => {
            canonical(inner).replace(".# == 0", ".# != 0")
        }
        Expr::Call(items, name, _) | Expr::Field(items, name) if matches!(&**name, "size" | "length") => {
            format!("{items:#}.#")
        }
        Expr::Binary(op, left, right) if matches!(**right, Expr::Literal(_)) => {
            format!("({} {} {right})", canonical(left), op.spelling())
        }
        Expr::Binary(op @ (BinaryOp::And | BinaryOp::Or), ..) => {
            let mut parts: Vec<String> = expr.operands(*op).into_iter().map(canonical).collect();
            parts.sort_unstable();
            parts.dedup();
            if parts.len() == 1 { parts.remove(0) } else { format!("({})", parts.join(op.spelling())) }
        }
        Expr::Binary(op, left, right) => {
            let (left, right) = (canonical(left), canonical(right));
            let is_mirrored =
                right < left && (mirrored(*op) != *op || matches!(op, BinaryOp::Eq | BinaryOp::Ne | BinaryOp::Add));
            let (op, left, right) = if is_mirrored { (mirrored(*op), right, left) } else { (*op, left, right) };
            format!("({left} {} {right})", op.spelling())
        }
        Expr::Stream { matcher, items, var, body } => {
            format!("{items:#} {} {}", matcher.spelling(), canonical(body).replace(&**var, "_"))
        }
        Expr::InstanceOf(inner, class) => format!("{inner:#} instanceof {}", simple_name(class)),
        _ => format!("{expr:#}"),
    }
}

fn opposite(expr: &Expr) -> Expr {
    match expr {
        Expr::Binary(BinaryOp::And, ..) => Expr::any(expr.operands(BinaryOp::And).into_iter().map(opposite)),
        Expr::Binary(BinaryOp::Or, ..) => Expr::all(expr.operands(BinaryOp::Or).into_iter().map(opposite)),
        _ => expr.negated_over_integers(),
    }
}

/// The comparison that says the same with its sides exchanged.
fn mirrored(op: BinaryOp) -> BinaryOp {
    match op {
        BinaryOp::Lt => BinaryOp::Gt,
        BinaryOp::Le => BinaryOp::Ge,
        BinaryOp::Gt => BinaryOp::Lt,
        BinaryOp::Ge => BinaryOp::Le,
        _ => op,
    }
}

/// The text of each token of a [`plain`] oracle, to its end.
pub(crate) fn spelled(expr: &Expr, is_result_boolean: bool) -> Vec<String> {
    let mut speller = Speller { texts: Vec::new(), bound: Vec::new(), is_result_boolean };
    speller.expr(expr, 0);
    speller.token(Token::End);
    speller.texts
}

struct Speller {
    texts: Vec<String>,
    bound: Vec<Arc<str>>,
    is_result_boolean: bool,
}

const TIGHTEST: u8 = u8::MAX;

impl Speller {
    fn token(&mut self, token: Token) {
        self.texts.push(token.text().into_owned());
    }

    /// In brackets, if it binds less tightly than `least`.
    fn expr(&mut self, expr: &Expr, least: u8) {
        let is_case = |part: &&Expr| matches!(part, Expr::Binary(BinaryOp::Implies, ..));
        let (token, left, right) = match expr {
            Expr::Binary(BinaryOp::Implies, condition, claim) => (Token::If, claim, condition),
            Expr::Binary(BinaryOp::And, left, right) if expr.operands(BinaryOp::And).iter().any(is_case) => {
                (Token::Also, left, right)
            }
            Expr::Binary(BinaryOp::Eq, left, right) if self.is_result_boolean && **left == Expr::Result => {
                (Token::Iff, left, right)
            }
            Expr::Binary(op, left, right) => (Token::Binary(*op), left, right),
            Expr::Conditional(_, then, otherwise) => (Token::Else, then, otherwise),
            _ => return self.operand(expr),
        };
        let level = token.precedence().expect("it stands between operands");
        if level < least {
            self.token(Token::Open);
        }
        if let Expr::Conditional(test, ..) = expr {
            self.expr(test, level + 1);
            self.token(Token::Then);
        }
        self.expr(left, level);
        self.token(token);
        self.expr(right, level + 1);
        if level < least {
            self.token(Token::Close);
        }
    }

    fn operand(&mut self, expr: &Expr) {
        let children = expr.children();
        let more = children.len().saturating_sub(1);
        let text = match expr {
            Expr::Var(name) => match self.bound.iter().rposition(|bound| bound == name) {
                Some(depth) => Token::Bound(depth).text().into_owned(),
                None => name.to_string(),
            },
            Expr::Field(_, name) => member_text("", name, None),
            Expr::StaticField(class, name) => member_text(class, name, None),
            Expr::Call(_, name, _) => member_text("", name, Some(more)),
            Expr::StaticCall(class, name, _) => member_text(class, name, Some(more)),
            Expr::Near(_) => member_text(LANGUAGE, "near", Some(more)),
            Expr::Cast(class, _) => format!("({})", simple_name(class)),
            Expr::InstanceOf(_, class) => format!("instanceof {}", simple_name(class)),
            Expr::Old(_) => Token::Old.text().into_owned(),
            Expr::Index(..) => Token::Index.text().into_owned(),
            Expr::Unary(op, _) => Token::Unary(*op).text().into_owned(),
            Expr::Stream { matcher, .. } => Token::Stream(*matcher).text().into_owned(),
            Expr::Range { fold, .. } => Token::Range(*fold).text().into_owned(),
            _ => expr.to_string(),
        };
        let (before, inside) =
            children.split_at(if matches!(expr, Expr::Range { .. }) { 0 } else { children.len().min(1) });
        before.iter().for_each(|operand| self.expr(operand, TIGHTEST));
        self.texts.push(text);
        for (place, argument) in inside.iter().enumerate() {
            let (is_last, outer) = (place + 1 == inside.len(), self.bound.len());
            if let (Expr::Range { var, .. } | Expr::Stream { var, .. }, true) = (expr, is_last) {
                self.bound.push(var.clone());
            }
            self.expr(argument, 0);
            self.bound.truncate(outer);
            self.token(if is_last { Token::Close } else { Token::Comma });
        }
    }
}
