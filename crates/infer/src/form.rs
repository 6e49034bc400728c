//! Lets the catalogues of candidates be written in the oracle language itself.

use rustc_hash::FxHashMap;
use spec::Expr;
use std::cell::RefCell;

/// `template` with `$0`, `$1`, ... replaced by `args`.
pub fn form(template: &'static str, args: &[&Expr]) -> Expr {
    thread_local! {
        static PARSED: RefCell<FxHashMap<&'static str, Expr>> = RefCell::default();
    }
    let parse = || template.parse().unwrap_or_else(|error| panic!("bad template `{template}`: {error}"));
    PARSED.with_borrow_mut(|parsed| parsed.entry(template).or_insert_with(parse).fill(args))
}
