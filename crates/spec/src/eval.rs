//! The Rust back end: evaluates a formula on recorded values, as Java would have on the live ones.

use crate::library::{self, Method};
use crate::{BinaryOp, Content, Expr, Fold, Matcher, Object, UnaryOp, Value, operators};
use std::cmp::Ordering;
use std::sync::Arc;

/// What one call left behind.
pub trait Record {
    fn value(&self, column: usize) -> &Value;

    /// The exception's class and its superclasses. Empty if the call returned.
    fn thrown(&self) -> &[Arc<str>];
}

/// A part of a formula that was not recorded and cannot be computed from what was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` was not recorded")]
pub struct Unbound(pub Expr);

/// A formula whose terms are resolved to the columns of a [`Record`].
#[derive(Clone, Debug)]
pub struct Program(Node);

/// A longer range is undefined, so that a bound of `Integer.MAX_VALUE` cannot stall a search.
const MAX_RANGE: i64 = 1 << 16;

impl Program {
    /// `column` says where an expression is recorded; its flag is set inside `old(...)`. The largest recorded
    /// subexpressions are read, and the rest is computed from them.
    pub fn bind(expr: &Expr, column: &dyn Fn(&Expr, bool) -> Option<usize>) -> Result<Program, Unbound> {
        Binder { column, variables: Vec::new() }.node(expr, false).map(Program)
    }

    /// [`Value::Undefined`] if Java would throw.
    pub fn value(&self, record: &impl Record) -> Value {
        self.0.eval(record, None).unwrap_or(Value::Undefined)
    }

    /// `None` if it is undefined.
    pub fn truth(&self, record: &impl Record) -> Option<bool> {
        self.0.truth(record, None)
    }
}

#[derive(Clone, Debug)]
enum Node {
    Constant(Value),
    Column(usize),
    /// A bound variable, counted from the innermost.
    Variable(usize),
    Throws(Arc<str>),
    Method(Method, Vec<Node>),
    Cast(Arc<str>, Box<Node>),
    InstanceOf(Box<Node>, Arc<str>),
    Unary(UnaryOp, Box<Node>),
    Binary(BinaryOp, Box<[Node; 2]>),
    Conditional(Box<[Node; 3]>),
    Range(Fold, Box<[Node; 3]>),
    Stream(Matcher, Box<[Node; 2]>),
}

struct Binder<'a> {
    column: &'a dyn Fn(&Expr, bool) -> Option<usize>,
    variables: Vec<Arc<str>>,
}

impl Binder<'_> {
    fn node(&mut self, expr: &Expr, is_old: bool) -> Result<Node, Unbound> {
        if !self.variables.iter().any(|variable| expr.mentions(variable))
            && let Some(column) = (self.column)(expr, is_old)
        {
            return Ok(Node::Column(column));
        }
        let unbound = || Unbound(expr.clone());
        let mut node = |child: &Expr| self.node(child, is_old);
        let mut call = |method: Option<Method>| {
            Ok(Node::Method(
                method.ok_or_else(unbound)?,
                expr.children().into_iter().map(&mut node).collect::<Result<_, _>>()?,
            ))
        };
        Ok(match expr {
            Expr::Field(_, name) if &**name == "length" => call(library::instance_method(name, 0))?,
            Expr::This | Expr::Result | Expr::Field(..) | Expr::Reach(..) | Expr::Calls(..) => return Err(unbound()),
            Expr::Call(_, name, args) => call(library::instance_method(name, args.len()))?,
            Expr::StaticCall(class, name, args) => call(library::static_method(class, name, args.len()))?,
            Expr::Index(..) => call(Some(|v| library::element(&v[0], &v[1])))?,
            Expr::Near(_) => call(Some(library::near))?,
            Expr::Literal(literal) => Node::Constant(literal.value()),
            Expr::StaticField(class, name) => {
                Node::Constant(library::constant(class, name).unwrap_or_else(|| enum_constant(class, name)))
            }
            Expr::Throws(class) => Node::Throws(class.clone()),
            Expr::Cast(class, inner) => Node::Cast(class.clone(), node(inner)?.into()),
            Expr::InstanceOf(inner, class) => Node::InstanceOf(node(inner)?.into(), class.clone()),
            Expr::Unary(op, inner) => Node::Unary(*op, node(inner)?.into()),
            Expr::Binary(op, left, right) => Node::Binary(*op, [node(left)?, node(right)?].into()),
            Expr::Conditional(test, then, otherwise) => {
                Node::Conditional([node(test)?, node(then)?, node(otherwise)?].into())
            }
            Expr::Range { fold, var, low, high, body } => {
                Node::Range(*fold, [node(low)?, node(high)?, self.body(var, body, is_old)?].into())
            }
            Expr::Stream { matcher, items, var, body } => {
                Node::Stream(*matcher, [node(items)?, self.body(var, body, is_old)?].into())
            }
            Expr::Old(inner) => self.node(inner, true)?,
            Expr::Var(name) => {
                Node::Variable(self.variables.iter().rev().position(|var| var == name).ok_or_else(unbound)?)
            }
        })
    }

    fn body(&mut self, variable: &Arc<str>, body: &Expr, is_old: bool) -> Result<Node, Unbound> {
        self.variables.push(variable.clone());
        let node = self.node(body, is_old);
        self.variables.pop();
        node
    }
}

/// A static field that was not recorded can only be compared as an enum constant, which its name identifies.
fn enum_constant(class: &Arc<str>, name: &Arc<str>) -> Value {
    let content = Content::Constant(name.clone());
    Value::Object(Arc::new(Object { identity: Object::UNRECORDED, classes: [class.clone()].into(), content }))
}

/// The values of the bound variables, innermost first.
struct Scope<'a> {
    value: &'a Value,
    outer: Option<&'a Scope<'a>>,
}

impl Node {
    #[inline]
    fn truth(&self, record: &impl Record, scope: Option<&Scope>) -> Option<bool> {
        // Most of a search is spent on comparisons of two columns or constants.
        if let Node::Binary(op, operands) = self
            && op.is_comparison()
            && let (Some(left), Some(right)) = (operands[0].leaf(record), operands[1].leaf(record))
        {
            return operators::comparison(*op, left, right);
        }
        self.eval(record, scope)?.truth()
    }

    /// The value of a leaf, without the cost of a clone.
    #[inline]
    fn leaf<'a>(&'a self, record: &'a impl Record) -> Option<&'a Value> {
        match self {
            Node::Constant(value) => Some(value),
            Node::Column(column) => Some(record.value(*column)),
            _ => None,
        }
    }

    fn eval(&self, record: &impl Record, scope: Option<&Scope>) -> Option<Value> {
        let eval = |node: &Node| node.eval(record, scope);
        let truth = |node: &Node| node.truth(record, scope);
        match self {
            Node::Constant(_) | Node::Column(_) => {
                self.leaf(record).filter(|v| !matches!(v, Value::Undefined)).cloned()
            }
            Node::Variable(depth) => std::iter::successors(scope, |s| s.outer).nth(*depth).map(|s| s.value.clone()),
            Node::Throws(class) => Some(Value::Bool(record.thrown().contains(class))),
            Node::Method(method, args) => match &args[..] {
                [a] => method(&[eval(a)?]),
                [a, b] => method(&[eval(a)?, eval(b)?]),
                _ => method(&args.iter().map(eval).collect::<Option<Vec<_>>>()?),
            },
            Node::Cast(class, inner) => operators::cast(class, eval(inner)?),
            Node::InstanceOf(inner, class) => Some(Value::Bool(eval(inner)?.is_instance(class))),
            Node::Unary(op, inner) => operators::unary(*op, &eval(inner)?),
            Node::Binary(op, operands) => {
                let [left, right] = &**operands;
                match (op, left.leaf(record), right.leaf(record)) {
                    (BinaryOp::And, ..) => Some(Value::Bool(truth(left)? && truth(right)?)),
                    (BinaryOp::Or, ..) => Some(Value::Bool(truth(left)? || truth(right)?)),
                    (BinaryOp::Implies, ..) => Some(Value::Bool(!truth(left)? || truth(right)?)),
                    (_, Some(left), Some(right)) => operators::binary(*op, left, right),
                    _ => operators::binary(*op, &eval(left)?, &eval(right)?),
                }
            }
            Node::Conditional(parts) => eval(&parts[if truth(&parts[0])? { 1 } else { 2 }]),
            Node::Range(fold, parts) => {
                let (low, high) = (operators::int(&eval(&parts[0])?)?, operators::int(&eval(&parts[1])?)?);
                if i64::from(high) - i64::from(low) > MAX_RANGE {
                    return None;
                }
                let at = |i| parts[2].eval(record, Some(&Scope { value: &Value::Int(i), outer: scope }));
                folded(*fold, (low..high).map(at))
            }
            Node::Stream(matcher, parts) => {
                let items = eval(&parts[0])?;
                let tests =
                    items.items()?.iter().map(|value| parts[1].eval(record, Some(&Scope { value, outer: scope })));
                match matcher {
                    Matcher::Any => folded(Fold::Exists, tests),
                    Matcher::All => folded(Fold::Forall, tests),
                    Matcher::None => operators::unary(UnaryOp::Not, &folded(Fold::Exists, tests)?),
                }
            }
        }
    }
}

/// Folds from the left, as a loop would. An empty range has no `max` and no `min`.
fn folded(fold: Fold, mut values: impl Iterator<Item = Option<Value>>) -> Option<Value> {
    match fold {
        Fold::Forall | Fold::Exists => {
            let decisive = fold == Fold::Exists;
            for value in values {
                if value?.truth()? == decisive {
                    return Some(Value::Bool(decisive));
                }
            }
            Some(Value::Bool(!decisive))
        }
        Fold::Sum => values.try_fold(Value::Int(0), |sum, value| operators::binary(BinaryOp::Add, &sum, &value?)),
        Fold::Max | Fold::Min => {
            let wanted = if fold == Fold::Max { Ordering::Greater } else { Ordering::Less };
            let first = values.next()??;
            values.try_fold(first, |best, value| library::extreme(&best, &value?, wanted))
        }
    }
}
