//! The syntax tree of a formula.

use crate::Literal;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    This,
    Result,
    /// A parameter or a bound variable.
    Var(Arc<str>),
    /// The value that the expression had before the call.
    Old(Box<Expr>),
    Field(Box<Expr>, Arc<str>),
    Call(Box<Expr>, Arc<str>, Vec<Expr>),
    /// A static method, after its class's qualified source name.
    StaticCall(Arc<str>, Arc<str>, Vec<Expr>),
    /// A cast to the type of that qualified source name.
    Cast(Arc<str>, Box<Expr>),
    Literal(Literal),
    /// A static field or an enum constant, after its class's qualified source name.
    StaticField(Arc<str>, Arc<str>),
    Index(Box<Expr>, Box<Expr>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    Conditional(Box<Expr>, Box<Expr>, Box<Expr>),
    InstanceOf(Box<Expr>, Arc<str>),
    /// The call throws this class or a subclass.
    Throws(Arc<str>),
    /// `near(a, b)` or `near(a, b, tolerance)`: equal but for rounding.
    Near(Vec<Expr>),
    /// `reach(start, field, ...)`: the set of `start` and the objects that those fields lead to from it.
    Reach(Box<Expr>, Vec<Arc<str>>),
    /// `calls(collaborator::method)`: how often the call has called that method of a double.
    Calls(Box<Expr>, Arc<str>),
    /// `fold(var, low, high, body)`, over `low <= var < high`.
    Range {
        fold: Fold,
        var: Arc<str>,
        low: Box<Expr>,
        high: Box<Expr>,
        body: Box<Expr>,
    },
    /// `items.stream().matcher(var -> body)`.
    Stream {
        matcher: Matcher,
        items: Box<Expr>,
        var: Arc<str>,
        body: Box<Expr>,
    },
}

/// Declares an enum whose variants each have one spelling, which the parser and the printer share.
macro_rules! spelled {
    ($name:ident { $($variant:ident = $text:literal),+ $(,)? }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($variant),+ }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn spelling(self) -> &'static str {
                match self { $(Self::$variant => $text),+ }
            }

            pub(crate) fn spelled(text: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|variant| variant.spelling() == text)
            }
        }
    };
}

spelled!(UnaryOp { Not = "!", Negate = "-", Complement = "~" });
spelled!(Fold { Forall = "forall", Exists = "exists", Sum = "sum", Max = "max", Min = "min" });
spelled!(Matcher { Any = "anyMatch", All = "allMatch", None = "noneMatch" });
spelled!(BinaryOp {
    Implies = "==>", Or = "||", And = "&&", BitOr = "|", BitXor = "^", BitAnd = "&",
    Eq = "==", Ne = "!=", Lt = "<", Le = "<=", Gt = ">", Ge = ">=",
    Shl = "<<", Shr = ">>", Ushr = ">>>", Add = "+", Sub = "-", Mul = "*", Div = "/", Rem = "%",
});

/// How tightly each form binds: Java's levels, with `==>` below them all.
pub(crate) mod precedence {
    pub const IMPLIES: u8 = 0;
    pub const CONDITIONAL: u8 = 1;
    pub const RELATIONAL: u8 = 8;
    pub const UNARY: u8 = 12;
    pub const POSTFIX: u8 = 13;
}

impl BinaryOp {
    #[inline]
    pub(crate) fn is_comparison(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Gt | Self::Ge)
    }

    pub fn precedence(self) -> u8 {
        match self {
            Self::Implies => precedence::IMPLIES,
            Self::Or => 2,
            Self::And => 3,
            Self::BitOr => 4,
            Self::BitXor => 5,
            Self::BitAnd => 6,
            Self::Eq | Self::Ne => 7,
            Self::Lt | Self::Le | Self::Gt | Self::Ge => precedence::RELATIONAL,
            Self::Shl | Self::Shr | Self::Ushr => 9,
            Self::Add | Self::Sub => 10,
            Self::Mul | Self::Div | Self::Rem => 11,
        }
    }
}

impl Expr {
    pub fn binary(op: BinaryOp, left: Expr, right: Expr) -> Expr {
        Expr::Binary(op, Box::new(left), Box::new(right))
    }

    pub fn old(self) -> Expr {
        Expr::Old(Box::new(self))
    }

    /// The operands joined by `&&`, or `true` if there are none.
    pub fn all(operands: impl IntoIterator<Item = Expr>) -> Expr {
        let joined = operands.into_iter().reduce(|left, right| Expr::binary(BinaryOp::And, left, right));
        joined.unwrap_or(Expr::Literal(Literal::Bool(true)))
    }

    /// The operands joined by `||`, or `false` if there are none.
    pub fn any(operands: impl IntoIterator<Item = Expr>) -> Expr {
        let joined = operands.into_iter().reduce(|left, right| Expr::binary(BinaryOp::Or, left, right));
        joined.unwrap_or(Expr::Literal(Literal::Bool(false)))
    }

    /// The direct subexpressions, from left to right.
    pub fn children(&self) -> Vec<&Expr> {
        use Expr::*;
        match self {
            This | Result | Var(_) | Literal(_) | StaticField(..) | Throws(_) => Vec::new(),
            Old(a) | Field(a, _) | Cast(_, a) | Unary(_, a) | InstanceOf(a, _) | Reach(a, _) | Calls(a, _) => vec![a],
            Call(receiver, _, args) => std::iter::once(&**receiver).chain(args).collect(),
            StaticCall(_, _, args) | Near(args) => args.iter().collect(),
            Index(a, b) | Binary(_, a, b) | Stream { items: a, body: b, .. } => vec![a, b],
            Conditional(a, b, c) | Range { low: a, high: b, body: c, .. } => vec![a, b, c],
        }
    }

    /// The same node over children that went through `change`.
    pub fn map_children(&self, mut change: impl FnMut(&Expr) -> Expr) -> Expr {
        use Expr::*;
        let mut boxed = |child: &Expr| Box::new(change(child));
        match self {
            This | Result | Var(_) | Literal(_) | StaticField(..) | Throws(_) => self.clone(),
            Old(a) => Old(boxed(a)),
            Field(a, name) => Field(boxed(a), name.clone()),
            Call(a, name, args) => Call(boxed(a), name.clone(), args.iter().map(change).collect()),
            StaticCall(class, name, args) => StaticCall(class.clone(), name.clone(), args.iter().map(change).collect()),
            Cast(class, a) => Cast(class.clone(), boxed(a)),
            Index(a, b) => Index(boxed(a), boxed(b)),
            Unary(op, a) => Unary(*op, boxed(a)),
            Binary(op, a, b) => Binary(*op, boxed(a), boxed(b)),
            Conditional(a, b, c) => Conditional(boxed(a), boxed(b), boxed(c)),
            InstanceOf(a, class) => InstanceOf(boxed(a), class.clone()),
            Near(args) => Near(args.iter().map(change).collect()),
            Reach(start, fields) => Reach(boxed(start), fields.clone()),
            Calls(collaborator, method) => Calls(boxed(collaborator), method.clone()),
            Range { fold, var, low, high, body } => {
                Range { fold: *fold, var: var.clone(), low: boxed(low), high: boxed(high), body: boxed(body) }
            }
            Stream { matcher, items, var, body } => {
                Stream { matcher: *matcher, items: boxed(items), var: var.clone(), body: boxed(body) }
            }
        }
    }

    /// The same formula with the name of each class put through `rename`.
    pub fn with_classes(&self, rename: &dyn Fn(&str) -> Arc<str>) -> Expr {
        use Expr::*;
        let mut renamed = self.map_children(|child| child.with_classes(rename));
        if let StaticCall(class, ..) | StaticField(class, _) | Cast(class, _) | InstanceOf(_, class) | Throws(class) =
            &mut renamed
        {
            *class = rename(class);
        }
        renamed
    }

    /// Whether `test` accepts this expression or any below it.
    pub fn contains(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.contains(test))
    }

    /// Whether `part` is this expression or any below it.
    pub fn has(&self, part: &Expr) -> bool {
        self.contains(&|it| it == part)
    }

    pub fn mentions_throws(&self) -> bool {
        self.contains(&|part| matches!(part, Expr::Throws(_)))
    }

    /// The number of its nodes.
    pub fn size(&self) -> usize {
        1 + self.children().into_iter().map(Expr::size).sum::<usize>()
    }

    /// The expression with `new` wherever `old` stands.
    pub fn replaced(&self, old: &Expr, new: &Expr) -> Expr {
        if self == old { new.clone() } else { self.map_children(|child| child.replaced(old, new)) }
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.contains(&|part| matches!(part, Expr::Var(var) if **var == *name))
    }

    /// Replaces the placeholders `$0`, `$1`, ... and renames any bound variable that would capture an argument.
    pub fn fill(&self, args: &[&Expr]) -> Expr {
        let is_taken = |name: &str| args.iter().any(|arg| arg.mentions(name));
        match self {
            Expr::Var(name) => {
                let index = name.strip_prefix('$').and_then(|digits| digits.parse::<usize>().ok());
                index.and_then(|index| args.get(index).copied()).unwrap_or(self).clone()
            }
            Expr::Range { var, .. } | Expr::Stream { var, .. } if is_taken(var) => {
                self.renamed(var, &format!("{var}{var}").into()).fill(args)
            }
            _ => self.map_children(|child| child.fill(args)),
        }
    }

    fn renamed(&self, from: &str, to: &Arc<str>) -> Expr {
        let mut renamed = self.map_children(|child| child.renamed(from, to));
        if let Expr::Var(var) | Expr::Range { var, .. } | Expr::Stream { var, .. } = &mut renamed
            && **var == *from
        {
            *var = to.clone();
        }
        renamed
    }
}
