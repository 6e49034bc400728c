//! The Java back end: writes a checked formula as Java source with the same meaning.
//!
//! Types are written raw, with a cast wherever the checker knows more, so javac has nothing to infer. A class that is
//! not public is written as `Object`, and its fields are read by reflection.

mod members;
mod scanning;
mod source;

use crate::check::Op;
use crate::expr::precedence::{CONDITIONAL, RELATIONAL, UNARY};
use crate::is_reserved;
use crate::{BinaryOp, Classes, DOUBLE_TOLERANCE, FLOAT_TOLERANCE, Fold, JavaType, Literal, Primitive, Typed, UnaryOp};
pub use scanning::{code_stretches, dotted_names};
use source::Source;
pub use source::java_type;
use std::sync::Arc;

/// The class `Formulas`, whose static methods the generated Java calls.
pub const JAVA_SUPPORT: &str = include_str!("Formulas.java");

/// A Java expression for each thing that a formula may name. A dot must be able to follow each, and its type is the
/// one that [`java_type`] gives.
pub struct Variables {
    pub this: String,
    pub result: String,
    /// What the call threw, or null.
    pub thrown: String,
    /// A `Formulas.OldValues`, new for each call.
    pub old: String,
    pub params: Vec<String>,
}

/// Writes the expressions of one call, and gathers what they need to have been done before it.
pub struct Java<'j> {
    classes: &'j dyn Classes,
    variables: &'j Variables,
    kept: Vec<Kept>,
    /// The number under which the first of them keeps its value.
    first_slot: usize,
    /// The variables of the enclosing quantifiers, outermost first.
    bound: Vec<Bound<'j>>,
    is_before_call: bool,
    declares_old_values: bool,
}

/// An expression that is evaluated before the call.
struct Kept {
    text: String,
    statement: String,
    reading: Source,
}

struct Bound<'j> {
    name: Arc<str>,
    java_name: String,
    quantifier: &'j Typed,
}

impl<'j> Java<'j> {
    pub fn new(classes: &'j dyn Classes, variables: &'j Variables) -> Self {
        Java {
            classes,
            variables,
            kept: Vec::new(),
            first_slot: 0,
            bound: Vec::new(),
            is_before_call: false,
            declares_old_values: false,
        }
    }

    /// The expression to evaluate at the formula's moment. Where the formula is undefined, it throws.
    pub fn expression(&mut self, typed: &'j Typed) -> String {
        self.source(typed).text
    }

    /// From now on a plain `old` gets a variable, which reads better. But then its statement throws where it is
    /// undefined, whether or not the formula would have asked for it.
    pub fn declare_old_values(&mut self, declares: bool) {
        self.declares_old_values = declares;
    }

    /// What must run before the call, for the `old` in the expressions since it was last taken.
    pub fn take_statements_before(&mut self) -> Vec<String> {
        self.first_slot += self.kept.len();
        self.kept.drain(..).map(|kept| kept.statement).collect()
    }

    fn source(&mut self, typed: &'j Typed) -> Source {
        let operands = &typed.operands[..];
        match &typed.op {
            Op::This => Source::primary(&self.variables.this),
            Op::Result => Source::primary(&self.variables.result),
            Op::Param(at) => Source::primary(&self.variables.params[*at]),
            Op::Bound(name) => self.variable(name, &typed.ty),
            Op::Literal(literal) => Source::literal(literal),
            Op::ClassLiteral(ty) => self.class_object(ty),
            Op::Old(_) if self.is_before_call => self.source(&operands[0]),
            Op::Old(depth) => self.old(typed, *depth),
            Op::Field(field) => self.field(typed, field),
            Op::Call(method) => self.call(typed, method),
            Op::Length => self.source(&operands[0]).followed_by(".length"),
            Op::Index => self.source(&operands[0]).followed_by(&format!("[{}]", self.expression(&operands[1]))),
            Op::Cast => self.checked_cast(typed),
            Op::InstanceOf(ty) => {
                let operand = self.identity(&operands[0]);
                self.instance_of(operand, ty)
            }
            Op::Throws(ty) => self.instance_of(Source::primary(&self.variables.thrown), ty),
            Op::Unary(op) => self.source(&operands[0]).prefixed(*op),
            Op::Binary(op) => self.binary(*op, &operands[0], &operands[1]),
            Op::Conditional => self.conditional(typed),
            Op::Near => self.near(operands),
            Op::Reach(fields) => {
                let start = self.expression(&operands[0]);
                Source::call("reach", [start].into_iter().chain(fields.iter().map(|name| Source::string(name).text)))
            }
            Op::Range(fold, var) => {
                let (low, high) = (self.expression(&operands[0]), self.expression(&operands[1]));
                let (var, body) = self.body(typed, var);
                let folded = Source::call(fold.spelling(), [low, high, format!("{var} -> {body}")]);
                match fold {
                    Fold::Forall | Fold::Exists => folded,
                    Fold::Sum | Fold::Max | Fold::Min => folded.followed_by(&format!(".{}Value()", typed.ty)),
                }
            }
            Op::Stream(matcher, var, element) => {
                let (items, ty) = (self.expression(&operands[0]), java_type(&element.boxed(), self.classes));
                let (var, body) = self.body(typed, var);
                Source::call(matcher.spelling(), [items, format!("({ty} {var}) -> {body}")])
            }
        }
    }

    fn binary(&mut self, op: BinaryOp, left: &'j Typed, right: &'j Typed) -> Source {
        let (a, b) = (&left.ty, &right.ty);
        match op {
            BinaryOp::Implies => {
                Source::binary(BinaryOp::Or, self.source(left).prefixed(UnaryOp::Not), self.source(right))
            }
            BinaryOp::Eq | BinaryOp::Ne
                if a.may_be_box() && b.may_be_box() && !(a.is_primitive() && b.is_primitive()) =>
            {
                let same = Source::call("same", [self.expression(left), self.expression(right)]);
                if op == BinaryOp::Eq { same } else { same.prefixed(UnaryOp::Not) }
            }
            BinaryOp::Eq | BinaryOp::Ne => {
                let (left, right) = (self.identity(left), self.identity(right));
                // javac knows type arguments that the checker ignores, and refuses to compare some.
                let is_plain =
                    a.erased() == b.erased() && *a == a.erased() || a.is_primitive() || (a.is_null() || b.is_null());
                Source::binary(op, if is_plain { left } else { left.cast("Object") }, right)
            }
            _ => Source::binary(op, self.source(left), self.source(right)),
        }
    }

    fn conditional(&mut self, typed: &'j Typed) -> Source {
        let test = self.source(&typed.operands[0]).at_least(CONDITIONAL + 1);
        let [then, otherwise] =
            [1, 2].map(|at| self.converted(&typed.operands[at], &typed.ty).at_least(CONDITIONAL + 1));
        Source { text: format!("{test} ? {then} : {otherwise}"), precedence: CONDITIONAL }
    }

    fn near(&mut self, operands: &'j [Typed]) -> Source {
        let has_float = operands.iter().any(|it| it.ty.unboxed() == Some(Primitive::Float));
        let tolerance = Literal::double(if has_float { FLOAT_TOLERANCE } else { DOUBLE_TOLERANCE });
        Source::call("near", operands.iter().map(|it| self.expression(it)).chain([tolerance.to_string()]).take(3))
    }

    fn instance_of(&self, operand: Source, ty: &JavaType) -> Source {
        if !self.is_public(ty) {
            return self.class_object(ty).followed_by(&format!(".isInstance({})", operand.text));
        }
        let text = format!("{} instanceof {}", operand.at_least(UNARY), java_type(ty, self.classes));
        Source { text, precedence: RELATIONAL }
    }

    /// The Java name of a quantifier's variable, and its body. Java lets no lambda hide another variable.
    fn body(&mut self, quantifier: &'j Typed, name: &Arc<str>) -> (String, String) {
        let Variables { this, result, thrown, old, params } = self.variables;
        let in_use =
            [this, result, thrown, old].into_iter().chain(params).chain(self.bound.iter().map(|it| &it.java_name));
        let words = in_use.map(String::as_str).flat_map(|it| it.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let words: Vec<_> = words.collect();
        let mut java_name = name.to_string();
        while is_reserved(&java_name) || words.contains(&java_name.as_str()) {
            java_name.push('_');
        }
        self.bound.push(Bound { name: name.clone(), java_name: java_name.clone(), quantifier });
        let (body, _) = quantifier.operands.split_last().expect("a quantifier has a body");
        let body = self.converted(body, &quantifier.ty).text;
        self.bound.pop();
        (java_name, body)
    }

    fn variable(&self, name: &str, ty: &JavaType) -> Source {
        let bound = self.bound.iter().rfind(|bound| *bound.name == *name).expect("the checker found it");
        let variable = Source::primary(&bound.java_name);
        let is_boxed = ty.is_primitive() && matches!(bound.quantifier.op, Op::Stream(..));
        if is_boxed { variable.cast(&ty.to_string()) } else { variable }
    }

    /// The value that was kept before the call, for the present values of the variables that it needs.
    fn old(&mut self, typed: &'j Typed, depth: usize) -> Source {
        let (old, inner) = (&self.variables.old, &typed.operands[0]);
        let is_used = |bound: &Bound| inner.contains(&|op| matches!(op, Op::Bound(name) if *name == bound.name));
        let needed = self.bound.iter().rposition(is_used).map_or(0, |last| last + 1);
        let keys: String = self.bound[..needed].iter().map(|bound| format!(", {}", bound.java_name)).collect();

        self.is_before_call = true;
        let value = self.expression(inner);
        let value = if depth == 0 { value } else { format!("{old}.copy({value}, {depth})") };
        let loops: String = (0..needed).map(|at| self.loop_head(at)).collect();
        self.is_before_call = false;

        let kept_text = format!("{loops}{value}");
        if let Some(kept) = self.kept.iter().find(|kept| kept.text == kept_text) {
            return kept.reading.clone();
        }
        let slot = self.first_slot + self.kept.len();
        let (statement, reading) = if self.declares_old_values && depth == 0 && self.bound.is_empty() {
            let name = self.name_for_old(inner);
            (format!("{} {name} = {value};", java_type(&typed.ty, self.classes)), Source::primary(&name))
        } else {
            let keep = format!("{old}.keep(() -> {value}, {slot}{keys})");
            let statement =
                if needed == 0 { keep } else { format!("attempt(() -> {loops}{keep}{})", ")".repeat(needed)) };
            let reading = Source::primary(&format!("{old}.get({slot}{keys})"));
            (statement + ";", self.narrowed(reading, &JavaType::object(), &typed.ty))
        };
        self.kept.push(Kept { statement, text: kept_text, reading: reading.clone() });
        reading
    }

    /// `oldSize` for `this.getSize()`, with a number if that is taken.
    fn name_for_old(&self, inner: &Typed) -> String {
        let noun = match &inner.op {
            Op::Call(method) => method.name.strip_prefix("get").unwrap_or(&method.name),
            Op::Field(field) => &field.name,
            _ => "value",
        };
        let mut letters = noun.chars();
        let name =
            String::from_iter("old".chars().chain(letters.next().map(|it| it.to_ascii_uppercase())).chain(letters));
        let is_taken = name == self.variables.old
            || self.variables.params.contains(&name)
            || self.kept.iter().any(|it| it.reading.text == name);
        if is_taken { format!("{name}{}", self.kept.len() + 1) } else { name }
    }

    /// `forall(low, high, i -> `, for the enclosing range at that place.
    fn loop_head(&mut self, at: usize) -> String {
        let inner = self.bound.split_off(at);
        let [low, high] = [0, 1].map(|bound| self.expression(&inner[0].quantifier.operands[bound]));
        let head = format!("forall({low}, {high}, {} -> ", inner[0].java_name);
        self.bound.extend(inner);
        head
    }

    /// An operand whose identity counts. If it is part of a copy, that is the identity of its original.
    fn identity(&mut self, typed: &'j Typed) -> Source {
        let source = self.source(typed);
        let may_be_copy =
            !typed.ty.is_primitive() && !self.is_before_call && typed.contains(&|op| matches!(op, Op::Old(2..)));
        if may_be_copy { Source::call(&format!("{}.original", self.variables.old), [source.text]) } else { source }
    }
}
