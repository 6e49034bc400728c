//! The usual lies of a comment, where no sure oracle settles them. Each is shown by one call, and counts only if what
//! the tag promises happened on no call at all.

use java::{Name, Statement};
use spec::{BinaryOp, Expr, Literal};

use crate::guards;
use crate::oracles::{Evidence, Oracle};
use crate::phrases;
use crate::question::{Kind, Library};
use crate::read::{Member, Tag, TagName, nullness::not_null, param_names};
use crate::words::{self, lexemes};

pub struct Suspicion<'m> {
    pub tag: &'m Tag,
    pub kind: Kind,
    /// What the tag is taken to say, and the form of it that a call must break.
    pub claim: Expr,
    pub trial: Expr,
    /// The postconditions that must hold on every call. Any one of these lists will do.
    pub grounds: Vec<Vec<Expr>>,
    /// Whether that call must throw.
    pub must_throw: bool,
    pub reason: String,
    /// That of the translation, or 0 if the claim comes from the code.
    pub confidence: f32,
}

/// The exceptions with which a method refuses its arguments or its state. Any other may come from deep within.
const REFUSALS: [&str; 6] = [
    "java.lang.IllegalArgumentException",
    "java.lang.IllegalStateException",
    "java.lang.IndexOutOfBoundsException",
    "java.lang.NullPointerException",
    "java.lang.ArithmeticException",
    "java.util.NoSuchElementException",
];

const NULL: Expr = Expr::Literal(Literal::Null);

/// As a postcondition, it holds once some call returns: so the search got past the other arguments.
const RETURNS: Expr = Expr::Literal(Literal::Bool(true));

fn throws(class: &str) -> Expr {
    Expr::Throws(class.replace('$', ".").into())
}

fn implies(condition: Expr, claim: Expr) -> Expr {
    Expr::binary(BinaryOp::Implies, condition, claim)
}

fn never_comes(exception: &str) -> String {
    format!("{} never comes", spec::simple_name(&exception.replace('$', ".")))
}

impl<'m> Oracle<'m> {
    /// For an oracle that a call broke, though not beyond doubt, or of which no call that returned said anything.
    pub fn suspicion(&self, member: &Member, all: &[Oracle]) -> Option<Suspicion<'m>> {
        let Evidence::Javadoc { tag, .. } = self.evidence else { return None };
        let (claim, trial) = (self.expr.clone(), self.trial(&self.expr, member, all)?);
        let suspicion = |trial, grounds, reason| {
            Some(Suspicion {
                tag,
                kind: self.kind,
                claim: claim.clone(),
                trial,
                grounds,
                must_throw: false,
                reason,
                confidence: self.confidence(),
            })
        };
        match (&self.exception, &self.expr) {
            (Some(exception), condition) if tag.name == TagName::Throws => {
                let (comes, never) = (throws(exception), throws(exception).negated());
                let in_that_case = implies(trial.clone().old(), never.clone());
                let other_case = self.trial(&condition.negated(), member, all)?.old();
                let returns_otherwise = implies(other_case.clone(), RETURNS);
                // A doubtful translation may name the wrong case, so then the exception must come in just the opposite
                // one. Where the grammar read every word, it is enough that it comes in none.
                let mut grounds = vec![vec![in_that_case.clone(), implies(other_case, comes)]];
                if self.is_sure() {
                    grounds.push(vec![in_that_case, returns_otherwise]);
                } else if self.confidence() == phrases::CONFIDENCE {
                    grounds.push(vec![never, returns_otherwise]);
                }
                suspicion(trial, grounds, never_comes(exception) + " in that case")
            }
            _ if tag.name != TagName::Return => None,
            (_, Expr::Binary(BinaryOp::Implies, case, outcome))
                if **outcome == not_null(Expr::Result).negated() && promises_null(&words_of(tag)) =>
            {
                let returns = throws("java.lang.Throwable").negated();
                let strict = implies((**case).clone().old(), Expr::all([returns, (**outcome).clone()]));
                let grounds = vec![vec![not_null(Expr::Result)]];
                suspicion(self.trial(&strict, member, all)?, grounds, "no call returns null".into())
            }
            (_, Expr::Binary(BinaryOp::Eq, result, test)) if **result == Expr::Result && is_test(test) => {
                let opposite = Expr::binary(BinaryOp::Ne, Expr::Result, (**test).clone());
                let grounds = vec![vec![self.trial(&opposite, member, all)?]];
                suspicion(trial, grounds, "every call gives the opposite".into())
            }
            _ => None,
        }
    }
}

fn words_of(tag: &Tag) -> Vec<String> {
    lexemes(&tag.text).iter().map(|word| word.text.to_lowercase()).collect()
}

fn is_test(expr: &Expr) -> bool {
    use BinaryOp::{And, Eq, Ge, Gt, Le, Lt, Ne, Or};
    match expr {
        Expr::Call(_, name, _) => ["is", "has", "contains"].iter().any(|start| name.starts_with(start)),
        _ => matches!(
            expr,
            Expr::Binary(And | Or | Eq | Ne | Lt | Le | Gt | Ge, ..) | Expr::Unary(spec::UnaryOp::Not, _)
        ),
    }
}

impl Library<'_> {
    /// For a tag that gave no oracle. The code suggests where to look, and only runs decide.
    pub fn suspicions<'m>(&self, member: &Member, tag: &'m Tag) -> Vec<Suspicion<'m>> {
        let words = words_of(tag);
        let is_refusal = |class: &&Name| REFUSALS.iter().any(|it| self.sources.classes.is_subclass(class, it));
        // An inherited tag speaks for all implementations, and each may throw less.
        let all = match (tag.name, tag.exception.as_ref().filter(is_refusal)) {
            _ if tag.author.owner != member.method.owner || member.declaration.body().is_none() => Vec::new(),
            (TagName::Throws, Some(exception)) => self.of_exception(member, tag, exception, &words),
            (TagName::Return, _) if promises_null(&words) => self.of_null(member, tag),
            _ => Vec::new(),
        };
        all.into_iter().filter(|it| self.accepts(&it.trial, &self.site(member, it.kind))).collect()
    }

    fn of_exception<'m>(
        &self,
        member: &Member,
        tag: &'m Tag,
        exception: &Name,
        words: &[String],
    ) -> Vec<Suspicion<'m>> {
        let (guards, names) = (guards::guards(self, member), param_names(&member.method));
        let body = member.declaration.body().unwrap_or_default();
        if guards.iter().any(|guard| self.sources.classes.is_subclass(&guard.exception, exception))
            || body.contains(spec::simple_name(&exception.replace('$', ".")))
        {
            return Vec::new();
        }
        let is_named = |name: &Name| {
            words.contains(&name.to_lowercase()) || words::parts(name).iter().all(|it| words.contains(it))
        };
        // A tag that names no parameter, or a wrong one, may mean any.
        let meant = Vec::from_iter(names.iter().filter(|name| is_named(name) || !names.iter().any(is_named)));
        let speaks_of_null = words.iter().any(|word| ["null", "missing", "absent"].contains(&&**word));
        let is_meant = |condition: &Expr| {
            let is_null_test = |way: &&Expr| matches!(way, Expr::Binary(BinaryOp::Eq, _, value) if **value == NULL);
            let is_of_null = condition.operands(BinaryOp::Or).iter().all(is_null_test);
            let is_of_type = condition.contains(&|part| matches!(part, Expr::InstanceOf(..)));
            let is_of_meant = meant.iter().any(|name| condition.mentions(name));
            match is_of_null {
                true => speaks_of_null && is_of_meant,
                false => {
                    !is_of_type && (names.is_empty() || is_of_meant && (names.len() == 1 || names.iter().any(is_named)))
                }
            }
        };
        let of_guards =
            guards.into_iter().filter(|guard| is_meant(&guard.condition)).filter_map(|guard| guard.when_first);
        let of_nulls = meant.iter().filter(|name| speaks_of_null && (is_named(name) || names.len() == 1));
        let of_nulls = of_nulls.map(|&name| not_null(Expr::Var(name.clone())).negated());
        let suspicion = |claim: Expr, must_throw, reason| Suspicion {
            tag,
            kind: Kind::Throws,
            trial: claim.clone(),
            claim,
            grounds: vec![vec![throws(exception).negated(), RETURNS]],
            must_throw,
            reason,
            confidence: 0.0,
        };
        let mut all = Vec::from_iter(of_guards.chain(of_nulls).map(|it| suspicion(it, true, never_comes(exception))));
        let is_explicit =
            ["java.lang.IllegalArgumentException", "java.lang.IllegalStateException"].contains(&&**exception);
        if is_explicit && self.cannot_throw(member) {
            all.push(suspicion(RETURNS, false, never_comes(exception) + ", and the code has no way to throw it"));
        }
        all
    }

    /// Its body does some work, throws nothing, and calls nothing but the JDK's plainest methods.
    fn cannot_throw(&self, member: &Member) -> bool {
        const HARMLESS: [&str; 14] = [
            "if", "for", "while", "return", "switch", "length", "size", "isEmpty", "equals", "charAt", "trim", "abs",
            "max", "min",
        ];
        let body = member.declaration.body().unwrap_or_default();
        let tokens = Vec::from_iter(lexemes(body).into_iter().map(|token| token.text));
        let is_call = |pair: &&[&str]| pair[1].starts_with('(') && pair[0].ends_with(char::is_alphanumeric);
        let does_work =
            |it: &Statement| !matches!(it, Statement::Return(code) if code.text.split_whitespace().count() < 3);
        !member.method.is_constructor()
            && member.declaration.statements().iter().any(does_work)
            && !tokens.iter().any(|token| ["throw", "new"].contains(token))
            && tokens.windows(2).filter(is_call).all(|pair| HARMLESS.contains(&pair[0]))
    }

    fn of_null<'m>(&self, member: &Member, tag: &'m Tag) -> Vec<Suspicion<'m>> {
        let body = String::from_iter(member.declaration.body().unwrap_or_default().split_whitespace());
        if body.replace("==null", "").replace("!=null", "").contains("null") {
            return Vec::new();
        }
        let returned = || body.split("return").skip(1).filter_map(|rest| rest.split(';').next());
        let is_empty = |value: &str| {
            value.split(['?', ':']).any(|way| {
                let is_made_empty =
                    way.ends_with("()") && [".empty", ".of()", "newArrayList"].iter().any(|it| way.contains(it));
                way == "\"\"" || is_made_empty || way.starts_with("new") && way.ends_with("[0]")
            })
        };
        let mut claims = Vec::new();
        if returned().any(is_empty) {
            claims.extend(["!result.isEmpty()", "result.length != 0"].map(|it| it.parse::<Expr>().expect("it parses")));
        }
        // What a lookup throws when it finds nothing.
        let misses = ["NoSuchElementException", "orElseThrow"].iter().any(|sign| body.contains(sign));
        claims.extend(misses.then(|| throws("java.util.NoSuchElementException").negated()));
        let other = guards::guards(self, member).into_iter().filter(|guard| guard.condition.has(&Expr::This));
        claims.extend(other.map(|guard| throws(&guard.exception).negated()));
        let suspicion = |claim: Expr| Suspicion {
            tag,
            kind: Kind::Post,
            trial: claim.clone(),
            claim,
            grounds: vec![vec![not_null(Expr::Result)]],
            must_throw: false,
            reason: "no call returns null".into(),
            confidence: 0.0,
        };
        claims.into_iter().map(suspicion).collect()
    }
}

/// "Or null", or "null if".
fn promises_null(words: &[String]) -> bool {
    let is_denied = |at: usize| {
        words[..at].iter().rev().take(3).any(|it| ["not", "never", "non", "than", "of", "is"].contains(&&**it))
    };
    (0..words.len()).filter(|&at| words[at] == "null" && !is_denied(at)).any(|at| {
        at > 0 && words[at - 1] == "or"
            || words.get(at + 1).is_some_and(|next| ["if", "when", "otherwise"].contains(&&**next))
    })
}
