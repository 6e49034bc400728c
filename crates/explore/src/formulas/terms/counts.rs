//! Terms that count the commands which a member gives to its collaborators.

use super::{Collector, LiveTerm};
use crate::input::{Catalog, Form, Node, OpId, TypeId};
use crate::search::Finding;
use infer::{Phase, Term};
use java::Name;
use jvm::Observation;
use spec::{Expr, Literal};

const MOST_COUNTS: usize = 3;

/// The type of a double, and the name of one of its methods.
pub type Command = (TypeId, Name);

/// Those that the versions give another number of times.
pub fn recounted(finding: &Finding) -> Vec<Command> {
    let (difference, watched) = (&finding.difference, finding.input.watched());
    let keys = match (&*difference.observer, &difference.details[..], &difference.observations) {
        ("interactions", [kind, key], _) if kind == "count" => key.clone(),
        ("interactions", [kind], [Observation::Value(was), Observation::Value(is)]) if kind == "several" => {
            format!("{was}, {is}")
        }
        _ => return Vec::new(),
    };
    let command = |key: &str| {
        let (id, method) = key.trim_matches(['[', ']']).split_once(' ')?;
        let Form::Double(double) = &watched.get(id.parse::<usize>().ok()?)?.form else { return None };
        Some((double.ty, method.into()))
    };
    keys.split(", ").filter_map(command).collect()
}

/// For the collaborators that a formula can name: the member's arguments, and the fields of its receiver.
pub fn of_commands(catalog: &mut Catalog, op: OpId, param_names: &[Name], commands: &[Command]) -> Vec<LiveTerm> {
    let op = catalog.op(op).clone();
    let this = op.callable.has_receiver().then_some(Expr::This);
    let names = this.into_iter().chain(param_names.iter().cloned().map(Expr::Var));
    let root = |((index, &ty), expr)| super::Root { index, expr, ty, phases: &[Phase::After] };
    let roots = Vec::from_iter((1..).zip(&op.params).zip(names).map(root));
    let mut collector = Collector { catalog, member: None, roots, terms: Vec::new() };
    let fields = collector.common_fields(&op.callable.class).into_iter();
    let fields = fields.map(|field| Expr::Field(Expr::This.into(), field.name.clone()));
    let places = Vec::from_iter(fields.chain(param_names.iter().cloned().map(Expr::Var)));
    let places: Vec<(Node, Expr)> = places.into_iter().filter_map(|it| Some((collector.node(&it)?, it))).collect();

    let mut terms: Vec<LiveTerm> = Vec::new();
    for (ty, method) in commands {
        let class = catalog.ty(*ty).class_name();
        for (node, place) in places.iter().filter(|(node, _)| catalog.ty(node.slot).class_name() == class) {
            let expr = Expr::Calls(place.clone().into(), method.clone());
            if terms.len() < MOST_COUNTS && terms.iter().all(|it| it.term.expr != expr) {
                terms.push(count(expr, node.clone()));
            }
        }
    }
    terms
}

/// `collaborator` evaluates the object that `expr` speaks of.
pub(super) fn count(expr: Expr, collaborator: Node) -> LiveTerm {
    let term = Term { expr, ty: spec::Type::Int, phase: Phase::After, is_private: false, is_derived: false };
    LiveTerm::plain(term, collaborator)
}

/// With a number in the place of each count, which is how it is typed.
pub fn without_counts(expr: &Expr) -> Expr {
    if matches!(expr, Expr::Calls(..)) { Expr::Literal(Literal::Int(0)) } else { expr.map_children(without_counts) }
}
