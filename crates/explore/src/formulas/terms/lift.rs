//! Finds the parts of an expression that need live objects, and resolves their names to code that evaluates them.

use super::{Collector, Evaluation};
use crate::api::{Callable, Callee};
use crate::input::{Call, Form, Node, OpId, TypeId, prim_of};
use infer::Phase;
use java::{Name, Primitive, Type};
use spec::{Expr, Literal, Overload, Program};

impl Collector<'_, '_> {
    /// Adds the terms without which `expr` cannot be evaluated, as far as they can be had.
    pub(super) fn add_parts_of(&mut self, expr: &Expr) {
        if self.terms.iter().any(|live| live.term.expr == *expr) {
            return;
        }
        if let Expr::Calls(collaborator, _) = expr {
            let count = self.node(collaborator).map(|node| super::counts::count(expr.clone(), node));
            return self.terms.extend(count);
        }
        match self.evaluation(expr).filter(|_| !self.follows_from_content(expr)) {
            Some(evaluation) => {
                let phases = self.phases_of(expr);
                self.add(expr.clone(), evaluation, &phases).iter_mut().for_each(|live| live.is_part = true);
            }
            None => expr.children().into_iter().for_each(|child| self.add_parts_of(child)),
        }
    }

    /// Formulas compute it themselves from the recorded values of its operands.
    fn follows_from_content(&mut self, expr: &Expr) -> bool {
        let operands = expr.children();
        let is_computable = Program::bind(expr, &|part, _| operands.iter().position(|it| *it == part)).is_ok();
        let has_content = |collector: &mut Self, operand: &Expr| {
            collector.node(operand).is_none_or(|node| collector.is_plain(collector.catalog.ty(node.slot)))
        };
        match expr {
            // An enum's constants are recorded by name, without their order.
            Expr::Call(object, name, _) if &**name == "compareTo" && self.is_enum(object) => false,
            Expr::StaticField(class, name) => {
                let class = self.catalog.api.class_named(class).and_then(|name| self.catalog.api.new.class(&name));
                let field = class.and_then(|class| class.fields.iter().find(|field| field.name == *name).cloned());
                field.is_none_or(|field| field.access.is_enum())
            }
            _ => is_computable && operands.into_iter().all(|operand| has_content(self, operand)),
        }
    }

    fn is_enum(&mut self, expr: &Expr) -> bool {
        self.node(expr).is_some_and(|node| matches!(self.formula_type(self.catalog.ty(node.slot)), spec::Type::Enum(_)))
    }

    /// When all the roots that it reads exist. What reads no mutable root has one value.
    fn phases_of(&self, expr: &Expr) -> Vec<Phase> {
        let roots: Vec<_> = self.roots.iter().filter(|root| expr.has(&root.expr)).collect();
        let mut phases = vec![Phase::Before, Phase::After];
        phases.retain(|phase| roots.iter().all(|root| root.phases.contains(phase)));
        phases.retain(|phase| self.member.is_some() || *phase == Phase::After);
        if roots.iter().all(|root| self.is_immutable(root)) {
            phases.truncate(1);
        }
        phases
    }

    fn evaluation(&mut self, expr: &Expr) -> Option<Evaluation> {
        let Expr::Reach(start, fields) = expr else {
            let is_member =
                matches!(expr, Expr::Field(..) | Expr::Call(..) | Expr::StaticCall(..) | Expr::StaticField(..));
            return is_member.then(|| self.node(expr)).flatten().map(Evaluation::of);
        };
        let node = self.node(start)?;
        let along = fields.iter().map(|name| self.field(node.slot, name)).collect::<Option<_>>()?;
        Some(Evaluation { node, along })
    }

    /// The node's slot is the type of the expression.
    pub(super) fn node(&mut self, expr: &Expr) -> Option<Node> {
        let (op, args) = match expr {
            Expr::This | Expr::Result | Expr::Var(_) => {
                let root = self.roots.iter().find(|root| root.expr == *expr)?;
                return Some(Node::new(root.ty, Form::Local(root.index)));
            }
            Expr::Old(root) if matches!(**root, Expr::This | Expr::Var(_)) => return self.node(root),
            Expr::Literal(literal) => {
                let literal = literal.clone();
                let ty = prim_of(&literal).map_or_else(|| Type::class("java.lang.String"), Type::Prim);
                return Some(Node::new(self.catalog.type_id(&ty), Form::Literal(literal)));
            }
            Expr::Cast(class, inner) => {
                let ty = match Primitive::named(class) {
                    Some(prim) => Type::Prim(prim),
                    None => Type::class(self.catalog.api.class_named(class)?),
                };
                let node = self.node(inner)?;
                // Reflection widens a primitive by itself, and refuses an object of another class.
                let is_implicit = !matches!(ty, Type::Prim(_)) || widens(self.catalog.ty(node.slot), &ty);
                return is_implicit.then(|| Node { slot: self.catalog.type_id(&ty), ..node });
            }
            Expr::Field(object, name) => {
                let object = self.node(object)?;
                (self.field(object.slot, name)?, vec![object])
            }
            Expr::Call(object, name, args) => {
                let (object, args) = (self.node(object)?, self.nodes(args)?);
                let class = self.catalog.ty(object.slot).class_name()?.clone();
                let callable = self.overload(&class, name, true, &args);
                let callable = callable.or_else(|| self.overload(&"java.lang.Object".into(), name, true, &args))?;
                (self.catalog.member_of(object.slot, &callable)?, [vec![object], args].concat())
            }
            Expr::StaticCall(class, name, args) => {
                let args = self.nodes(args)?;
                let callable = self.overload(&self.catalog.api.class_named(class)?, name, false, &args)?;
                (*self.catalog.member_ops(&callable).first()?, args)
            }
            Expr::StaticField(class, name) => {
                let callables = self.catalog.api.callables(&self.catalog.api.class_named(class)?);
                let field = callables.iter().find(|it| it.method().is_none() && it.name() == name)?;
                (*self.catalog.member_ops(field).first()?, Vec::new())
            }
            _ => return None,
        };
        Some(Node::new(self.catalog.op(op).result?, Form::Call(Call { op, args })))
    }

    fn nodes(&mut self, exprs: &[Expr]) -> Option<Vec<Node>> {
        exprs.iter().map(|expr| self.node(expr)).collect()
    }

    fn field(&mut self, object: TypeId, name: &str) -> Option<OpId> {
        let class = self.catalog.ty(object).class_name()?.clone();
        let field = self.common_fields(&class).into_iter().find(|field| &*field.name == name)?;
        self.catalog.member_of(object, &Callable { class, callee: Callee::Field(field) })
    }

    fn overload(&self, class: &Name, name: &str, has_receiver: bool, args: &[Node]) -> Option<Callable> {
        let (api, null) = (self.catalog.api, Type::null());
        let is_named =
            |it: &&Callable| it.method().is_some() && &**it.name() == name && it.has_receiver() == has_receiver;
        let callables = api.callables(class);
        let named = Vec::from_iter(callables.iter().filter(is_named));
        // A term passes an array for variable arguments.
        let overload = |it: &&Callable| Overload { params: it.erased_params().to_vec(), is_varargs: false };
        let type_of =
            |arg: &Node| if arg.form == Form::Literal(Literal::Null) { &null } else { self.catalog.ty(arg.slot) };
        let (overloads, args) = (Vec::from_iter(named.iter().map(overload)), Vec::from_iter(args.iter().map(type_of)));
        spec::choose_overload(&*api.new, &overloads, &args).ok().map(|(at, _)| named[at].clone())
    }
}

fn widens(from: &Type, to: &Type) -> bool {
    matches!((from, to), (Type::Prim(from), Type::Prim(to)) if from <= to && *from != Primitive::Boolean && *to >= Primitive::Int)
}
