//! Writes a call with what is expected of it, for an example or for an exported test.

use crate::input::{Catalog, Form, Node, Scenario, written_call};
use crate::recorded::{Call, Columns};
use export::{Ending, Literals};
use oracles::Contract;
use spec::{Expr, JavaType, Program, Value};

/// An expression whose value after a call can be spelled.
pub struct Reading {
    pub expr: Expr,
    ty: JavaType,
    program: Program,
}

impl Reading {
    pub fn new(catalog: &Catalog, contract: &Contract, columns: &Columns, expr: &Expr) -> Option<Reading> {
        let ty = spec::check(expr, &contract.site, &*catalog.api.new).ok()?.ty;
        Some(Reading { expr: expr.clone(), ty, program: columns.program(expr)? })
    }

    pub fn value(&self, call: &Call) -> Value {
        self.program.value(call)
    }

    pub fn spelled(&self, literals: &Literals, call: &Call) -> Option<String> {
        literals.of(&self.value(call), &self.ty)
    }
}

pub fn script(catalog: &Catalog, contract: &Contract, input: &Scenario, ending: &Ending) -> Option<model::Example> {
    let params = contract.site.params.iter().map(|(name, _)| Expr::Var(name.clone()));
    let has_receiver = input.args.len() > params.len();
    // What builds the arguments must not stand where its own exception would pass for the call's.
    let is_kept = |(root, arg): (Expr, &Node)| {
        matches!(ending, Ending::Throws(_)) && !matches!(arg.form, Form::Literal(_)) || ending.uses(&root) > 0
    };
    let kept =
        Vec::from_iter(has_receiver.then_some(Expr::This).into_iter().chain(params).zip(&input.args).map(is_kept));
    let (names, reserved) = export::param_names(contract);
    export::script(&catalog.api.new, contract, written_call(catalog, input, &kept, &names, &reserved), ending)
}
