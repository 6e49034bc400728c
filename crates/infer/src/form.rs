//! Lets the catalogues of candidates be written in the oracle language itself.

use rustc_hash::FxHashMap;
use spec::{Expr, Program, Record, Value};
use std::cell::RefCell;
use std::sync::Arc;

/// `template` with `$0`, `$1`, ... replaced by `args`.
pub fn form(template: &'static str, args: &[&Expr]) -> Expr {
    thread_local! {
        static PARSED: RefCell<FxHashMap<&'static str, Expr>> = RefCell::default();
    }
    let parse = || template.parse().unwrap_or_else(|error| panic!("bad template `{template}`: {error}"));
    PARSED.with_borrow_mut(|parsed| parsed.entry(template).or_insert_with(parse).fill(args))
}

/// A template of one or two operands, to be applied to values.
pub struct Operation(Program);

impl Operation {
    pub fn of(template: &'static str) -> Operation {
        let operand =
            |part: &Expr, _| ["$0", "$1"].iter().position(|name| matches!(part, Expr::Var(it) if **it == **name));
        Operation(Program::bind(&form(template, &[]), &operand).expect("a template reads only its operands"))
    }

    pub fn apply(&self, first: &Value, second: &Value) -> Value {
        self.0.value(&Operands([first, second]))
    }
}

struct Operands<'a>([&'a Value; 2]);

impl Record for Operands<'_> {
    fn value(&self, column: usize) -> &Value {
        self.0[column]
    }

    fn thrown(&self) -> &[Arc<str>] {
        &[]
    }
}
