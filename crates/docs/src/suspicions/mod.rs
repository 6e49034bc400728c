//! The usual lies of a comment, where no sure oracle settles them. Each is shown by one call, and counts only if what
//! the tag promises happened on no call at all.

mod compiled;

use java::{ClassPath, Name, Statement};
use spec::{BinaryOp, Expr, Literal};

use crate::guards;
use crate::oracles::{Evidence, Oracle};
use crate::phrases;
use crate::question::{Kind, Library};
use crate::read::{self, CONDITIONS, Member, Tag, TagName, nullness::not_null, param_names};
use crate::tokens::is_observer;
use crate::words;
use compiled::Compiled;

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
    /// A word that the name of its exception must have. Then no other tag excuses that exception.
    pub cause: Option<String>,
    pub reason: String,
    /// That of the translation, or 0 if the claim comes from the code.
    pub confidence: f32,
}

impl<'m> Suspicion<'m> {
    fn new(tag: &'m Tag, kind: Kind, claim: Expr, grounds: Vec<Expr>, reason: String) -> Self {
        let (trial, grounds) = (claim.clone(), vec![grounds]);
        Suspicion { tag, kind, claim, trial, grounds, must_throw: false, cause: None, reason, confidence: 0.0 }
    }

    /// A postcondition, which a call with no null among its arguments must break.
    fn of_call(member: &Member, tag: &'m Tag, claim: Expr, grounds: Vec<Expr>, reason: String) -> Self {
        let given = objects_given(member, None);
        let trial = if claim == RETURNS { given } else { implies(given, claim.clone()) }.simplified();
        Suspicion { trial, ..Suspicion::new(tag, Kind::Post, claim, grounds, reason) }
    }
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

const NO_NULL: &str = "no call returns null";

fn returns() -> Expr {
    throws("java.lang.Throwable").negated()
}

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
            let plain = Suspicion::new(tag, self.kind, claim.clone(), Vec::new(), reason);
            Some(Suspicion { trial, grounds, confidence: self.confidence(), ..plain })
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
                if **outcome == not_null(Expr::Result).negated() && tag.promises_null() =>
            {
                let strict = implies((**case).clone().old(), Expr::all([returns(), (**outcome).clone()]));
                let grounds = vec![vec![not_null(Expr::Result)]];
                suspicion(self.trial(&strict, member, all)?, grounds, NO_NULL.into())
            }
            (_, Expr::Binary(BinaryOp::Eq, result, test)) if **result == Expr::Result && is_test(test) => {
                let opposite = Expr::binary(BinaryOp::Ne, Expr::Result, (**test).clone());
                let grounds = vec![vec![self.trial(&opposite, member, all)?]];
                suspicion(trial, grounds, "every call gives the opposite".into())
            }
            _ => None,
        }
    }

    /// It has an exception come for a null that its own tag does not name, and that the parameter's tag permits.
    pub fn is_against_a_param(&self, member: &Member) -> bool {
        let Evidence::Javadoc { tag, .. } = self.evidence else { return false };
        let is_refused = |name: &Name| {
            self.expr.operands(BinaryOp::Or).contains(&&not_null(Expr::Var(name.clone())).negated())
                && !tag.words().contains(&name.to_lowercase())
        };
        let mut nullable = member.tags.iter().filter(|it| it.permits_null());
        self.kind == Kind::Throws
            && nullable.any(|it| it.param.and_then(|at| param_names(&member.method).get(at)).is_some_and(is_refused))
    }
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
    /// For a tag that no oracle has settled. The code suggests where to look, and only runs decide.
    pub fn suspicions<'m>(&self, code: &ClassPath, member: &Member, tag: &'m Tag) -> Vec<Suspicion<'m>> {
        let (words, code) = (tag.words(), Compiled(code));
        // An inherited tag speaks for all implementations, and each may throw less.
        let all = match (tag.name, &tag.exception) {
            _ if tag.author.owner != member.method.owner || member.declaration.body().is_none() => Vec::new(),
            (TagName::Throws, Some(exception)) => {
                let mut all = self.of_exception(member, tag, exception, &words);
                all.extend(of_null_argument(member, tag, &words));
                all.extend(self.of_checked_exception(member, tag, exception, &words));
                all.extend(of_impossible_exception(&code, member, tag, exception));
                all
            }
            (TagName::Return, _) if tag.promises_null() => self.of_null(&code, member, tag, &words),
            (TagName::Return, _) => {
                Vec::from_iter(of_boxed_truth(member, tag, &words).or_else(|| self.of_copy(member, tag, &words)))
            }
            (TagName::Param, _) => Vec::from_iter(of_nullable(member, tag)),
            _ => Vec::new(),
        };
        all.into_iter().filter(|it| self.accepts(&it.trial, &self.site(member, it.kind))).collect()
    }

    /// A checked exception is often declared only for the sake of subclasses. So another must come in its place, which
    /// is named after the parameter of which the tag speaks.
    fn of_checked_exception<'m>(
        &self,
        member: &Member,
        tag: &'m Tag,
        exception: &Name,
        words: &[String],
    ) -> Option<Suspicion<'m>> {
        let classes = &self.sources.classes;
        let is_narrow = classes.is_subclass(exception, "java.lang.Exception")
            && !classes.is_subclass(exception, "java.lang.RuntimeException")
            && !classes.is_subclass("java.io.IOException", exception);
        let others = || member.tags.iter().filter(|it| it.name == TagName::Throws && !std::ptr::eq(*it, tag));
        let is_its_own = |name: &String| words.contains(name) && !others().any(|it| it.words().contains(name));
        let cause = param_names(&member.method).iter().map(|name| name.to_lowercase()).find(is_its_own);
        let grounds = vec![throws(exception).negated(), RETURNS];
        let suspicion = Suspicion::of_call(member, tag, returns(), grounds, never_comes(exception));
        (is_narrow && cause.is_some() && !mentions(member, exception)).then_some(Suspicion { cause, ..suspicion })
    }

    /// Two tests have the same sentence, and it spells out the name of the other one only.
    fn of_copy<'m>(&self, member: &Member, tag: &'m Tag, words: &[String]) -> Option<Suspicion<'m>> {
        let own = &member.method;
        let telling =
            |name: &str| Vec::from_iter(words::parts(name).into_iter().filter(|it| it != "is" && it != "has"));
        let is_told = |name: &str| telling(name).iter().all(|part| words.iter().any(|word| word.starts_with(part)));
        if member.result_type()? != "boolean" || own.access.is_static() || !is_observer(&own.name) || is_told(&own.name)
        {
            return None;
        }
        // A longer name may only say more precisely what the sentence says loosely.
        let differs = |name: &str| telling(name).iter().any(|part| !telling(&own.name).contains(part));
        let has_its_sentence = |name: &str| {
            let twin = read::member(self.sources, &member.class, name, &member.param_types());
            twin.is_some_and(|twin| twin.tags.iter().any(|it| it.name == TagName::Return && it.text == tag.text))
        };
        let alike = member.class.methods.iter().filter(|it| it.descriptor == own.descriptor).map(|it| &it.name);
        let twin = alike.filter(|it| is_observer(it) && is_told(it) && differs(it)).find(|it| has_its_sentence(it))?;
        let args = param_names(own).iter().cloned().map(Expr::Var).collect();
        let claim = Expr::binary(BinaryOp::Eq, Expr::Result, Expr::Call(Expr::This.into(), twin.clone(), args));
        Some(Suspicion::of_call(member, tag, claim, Vec::new(), format!("the sentence is that of {twin}")))
    }

    fn of_exception<'m>(
        &self,
        member: &Member,
        tag: &'m Tag,
        exception: &Name,
        words: &[String],
    ) -> Vec<Suspicion<'m>> {
        let (guards, names) = (guards::guards(self, member), param_names(&member.method));
        if !REFUSALS.iter().any(|it| self.sources.classes.is_subclass(exception, it))
            || guards.iter().any(|guard| self.sources.classes.is_subclass(&guard.exception, exception))
            || mentions(member, exception)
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
        let suspicion = |claim: Expr| {
            let grounds = vec![throws(exception).negated(), RETURNS];
            Suspicion { must_throw: true, ..Suspicion::new(tag, Kind::Throws, claim, grounds, never_comes(exception)) }
        };
        of_guards.chain(of_nulls).map(suspicion).collect()
    }

    fn of_null<'m>(&self, code: &Compiled, member: &Member, tag: &'m Tag, words: &[String]) -> Vec<Suspicion<'m>> {
        let body = String::from_iter(member.declaration.body().unwrap_or_default().split_whitespace());
        let is_impossible = does_work(member) && code.cannot_return_null(&member.method);
        if !is_impossible && body.replace("==null", "").replace("!=null", "").contains("null") {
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
        if is_impossible || returned().any(is_empty) {
            claims.extend(["!result.isEmpty()", "result.length != 0"].map(|it| it.parse::<Expr>().expect("it parses")));
        }
        // What a lookup throws when it finds nothing.
        let misses = ["NoSuchElementException", "orElseThrow"].iter().any(|sign| body.contains(sign));
        claims.extend(misses.then(|| throws("java.util.NoSuchElementException").negated()));
        let other = guards::guards(self, member).into_iter().filter(|guard| guard.condition.has(&Expr::This));
        claims.extend(other.map(|guard| throws(&guard.exception).negated()));
        let suspicion =
            |claim: Expr| Suspicion::new(tag, Kind::Post, claim, vec![not_null(Expr::Result)], NO_NULL.into());
        let mut all = Vec::from_iter(claims.into_iter().map(suspicion));
        // With no case named, "or null" only permits it.
        if is_impossible && words.iter().any(|word| CONDITIONS.contains(&&**word)) {
            let reason = || format!("{NO_NULL}, and the code has no way to");
            // A lookup that needs a lucky name may never return, and the code has settled that no null comes.
            all.push(Suspicion::of_call(member, tag, returns(), Vec::new(), reason()));
            all.push(Suspicion::of_call(member, tag, not_null(Expr::Result).negated(), Vec::new(), reason()));
        }
        all
    }
}

/// A call that throws something else shows it best, but any will do.
fn of_impossible_exception<'m>(code: &Compiled, member: &Member, tag: &'m Tag, exception: &Name) -> Vec<Suspicion<'m>> {
    let suspicion = |claim| {
        let reason = never_comes(exception) + ", and the code has no way to throw it";
        Suspicion::of_call(member, tag, claim, vec![throws(exception).negated(), RETURNS], reason)
    };
    match does_work(member) && code.cannot_throw(&member.method, exception) {
        true => vec![suspicion(returns()), Suspicion { kind: Kind::Throws, ..suspicion(RETURNS) }],
        false => Vec::new(),
    }
}

/// "… or if the key is null", where the rest of the tag is beyond translation.
fn of_null_argument<'m>(member: &Member, tag: &'m Tag, words: &[String]) -> Vec<Suspicion<'m>> {
    let is_plain = !words.iter().any(|word| ["and", "but", "unless", "except"].contains(&&**word));
    let is_case = |name: &&Name| {
        words.split(|word| ["if", "or", "when", ",", "."].contains(&&**word)).any(|clause| {
            let told = clause.iter().filter(|word| !["the", "given", "parameter", "argument"].contains(&&***word));
            told.eq([name.to_lowercase(), "is".into(), "null".into()].iter())
        })
    };
    let suspicion = |name: &Name| {
        let claim = not_null(Expr::Var(name.clone())).negated();
        let trial = Expr::all([claim.clone(), objects_given(member, Some(name))]).simplified();
        let suspicion = Suspicion::new(tag, Kind::Throws, claim, vec![RETURNS], "another exception comes".into());
        Suspicion { trial, must_throw: true, ..suspicion }
    };
    param_names(&member.method).iter().filter(|_| is_plain).filter(is_case).map(suspicion).collect()
}

/// "May be null", of a parameter for which null always throws.
fn of_nullable<'m>(member: &Member, tag: &'m Tag) -> Option<Suspicion<'m>> {
    let name = param_names(&member.method).get(tag.param?).filter(|_| tag.permits_null())?;
    let is_null = not_null(Expr::Var(name.clone())).negated();
    let only_it = Expr::all([is_null.clone(), objects_given(member, Some(name))]).simplified();
    let grounds = vec![implies(is_null.clone(), returns().negated()), implies(is_null.negated(), RETURNS)];
    let suspicion = Suspicion::new(tag, Kind::Post, implies(is_null, returns()), grounds, "null always throws".into());
    Some(Suspicion { trial: implies(only_it, returns()), must_throw: true, ..suspicion })
}

/// "True if …, false otherwise" leaves no room for a null `Boolean`.
fn of_boxed_truth<'m>(member: &Member, tag: &'m Tag, words: &[String]) -> Option<Suspicion<'m>> {
    let has = |word: &str| words.iter().any(|it| it == word);
    let is_whole = member.result_type()? == "java.lang.Boolean" && has("true") && has("false") && has("otherwise");
    let speaks_of_null =
        member.tags.iter().any(|tag| tag.name != TagName::Param && tag.text.to_lowercase().contains("null"));
    let reason = "the comment names only true and false".into();
    (is_whole && !speaks_of_null).then(|| Suspicion::of_call(member, tag, not_null(Expr::Result), Vec::new(), reason))
}

/// That no argument is null, except perhaps this one.
fn objects_given(member: &Member, except: Option<&Name>) -> Expr {
    let params = param_names(&member.method).iter().zip(&member.method.params);
    let objects = params.filter(|(name, ty)| !ty.is_primitive() && Some(*name) != except && &***name != "result");
    Expr::all(objects.map(|(name, _)| not_null(Expr::Var(name.clone()))))
}

fn mentions(member: &Member, exception: &str) -> bool {
    member.declaration.body().unwrap_or_default().contains(spec::simple_name(&exception.replace('$', ".")))
}

/// A body that only returns a constant or a field, or only throws, stands in for those of subclasses.
fn does_work(member: &Member) -> bool {
    member.declaration.statements().iter().any(|statement| match statement {
        Statement::Return(code) => {
            let is_empty = code.text.contains("empty") && code.text.trim_end_matches(';').ends_with("()");
            code.text.contains('(') && !is_empty || code.text.split_whitespace().count() >= 3
        }
        other => !matches!(other, Statement::Throw(_)),
    })
}
