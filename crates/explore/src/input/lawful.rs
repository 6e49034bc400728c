//! What a repository finds by a key has that key. A difference that rests on another answer is none.

use super::forms::Answer;
use super::{Call, Catalog, Form, Generator, Node, Scenario, Setting, usage};
use java::Field;
use jvm::{Argument, Literal, Question};
use std::sync::Arc;

/// An object that a double gave, by its index among the scenario's nodes, and the value that its field must have.
struct Breach<'q> {
    node: usize,
    field: Arc<Field>,
    value: &'q Literal,
}

pub fn is_lawful(catalog: &Catalog, scenario: &Scenario, questions: &[Question]) -> bool {
    scenario.world.has(&Setting::Lenient) || breaches(catalog, scenario, questions).is_empty()
}

/// The field by which a method looks something up.
fn key_of(method: &str) -> Option<String> {
    let key = match method.split_once("By") {
        Some((_, key)) => key.trim_end_matches("IgnoreCase").split("OrderBy").next()?,
        None if matches!(method, "find" | "findOne" | "get" | "getOne" | "getReference" | "load") => "Id",
        None => return None,
    };
    Some(key.get(..1)?.to_ascii_lowercase() + &key[1..])
}

fn breaches<'q>(catalog: &Catalog, scenario: &Scenario, questions: &'q [Question]) -> Vec<Breach<'q>> {
    let mut breaches = Vec::new();
    for question in questions.iter().filter(|it| it.is_answered) {
        let mut keys = question.arguments.iter().filter(|it| !matches!(it, Argument::Class(_) | Argument::Other));
        let (Some(Argument::Literal(value)), None, Some(key)) = (keys.next(), keys.next(), key_of(&question.method))
        else {
            continue;
        };
        let Some(Form::Double(double)) = scenario.watched().get(usize::from(question.double)).map(|it| &it.form) else {
            continue;
        };
        let stub = double.stubs.iter().rfind(|stub| {
            let fits = stub.matchers.iter().flatten().all(|it| it.literal() == Some(value));
            **catalog.op(stub.op).callable.name() == *question.method && fits
        });
        let Some(Answer::Value(answer)) = stub.map(|it| &it.answer) else { continue };
        for (entity, field) in
            entities(catalog, answer).into_iter().filter_map(|it| Some((it, field_of(catalog, it, &key, value)?)))
        {
            let node = scenario.nodes().iter().position(|it| std::ptr::eq(*it, entity));
            breaches.extend(node.filter(|_| !has_value(catalog, entity, &key, value)).map(|node| Breach {
                node,
                field,
                value,
            }));
        }
    }
    breaches
}

/// The project's objects in an answer, through any `Optional`, list or page.
fn entities<'n>(catalog: &Catalog, answer: &'n Node) -> Vec<&'n Node> {
    match catalog.type_of(answer).and_then(|ty| catalog.ty(ty).class_name()) {
        Some(class) if catalog.api.new.is_own(class) => vec![answer],
        _ => answer.children().flat_map(|part| entities(catalog, part)).collect(),
    }
}

fn field_of(catalog: &Catalog, entity: &Node, key: &str, value: &Literal) -> Option<Arc<Field>> {
    let class = catalog.ty(catalog.type_of(entity)?).class_name()?;
    let field = usage::common_fields(catalog.api, class).into_iter().find(|it| &*it.name == key)?;
    let given = catalog.ty(catalog.type_of(&Node::new(entity.slot, value.clone()))?);
    let holds_it =
        matches!(field.erased, java::Type::Prim(prim) if given.is_class(prim.boxed())) || field.erased == *given;
    holds_it.then_some(field)
}

/// The place of the constructor's parameter with that name.
fn parameter(catalog: &Catalog, entity: &Node, key: &str) -> Option<usize> {
    let Form::Call(call) = &entity.form else { return None };
    let method = catalog.op(call.op).callable.method().filter(|it| it.is_constructor())?;
    method.param_names.as_ref()?.iter().position(|name| &**name == key)
}

/// The last step that sets the field, itself or by its setter.
fn last_setting(catalog: &Catalog, entity: &Node, key: &str) -> Option<usize> {
    entity.steps.iter().rposition(|step| {
        let name = catalog.op(step.op).callable.name();
        step.args.len() == 1 && name.strip_prefix("set").unwrap_or(name).eq_ignore_ascii_case(key)
    })
}

fn has_value(catalog: &Catalog, entity: &Node, key: &str, value: &Literal) -> bool {
    let given = match (last_setting(catalog, entity, key), parameter(catalog, entity, key), &entity.form) {
        (Some(step), ..) => &entity.steps[step].args[0],
        (_, Some(at), Form::Call(call)) => &call.args[at],
        _ => return false,
    };
    given.literal() == Some(value)
}

impl Generator<'_, '_> {
    /// The scenario with the keys put right, if any was wrong.
    pub fn made_lawful(&mut self, scenario: &Scenario, questions: &[Question]) -> Option<Scenario> {
        let breach = breaches(self.catalog, scenario, questions).into_iter().next()?;
        let mut lawful = scenario.clone();
        let entity = lawful.node_mut(breach.node);
        let (key, value) = (&breach.field.name, Form::Literal(breach.value.clone()));
        match (last_setting(self.catalog, entity, key), parameter(self.catalog, entity, key), &mut entity.form) {
            (Some(step), ..) => entity.steps[step].args[0].form = value,
            (_, Some(at), Form::Call(call)) => call.args[at].form = value,
            _ => {
                let ty = self.catalog.type_of(entity)?;
                let op = usage::writer(self.catalog, ty, &breach.field)?;
                entity.steps.push(Call { op, args: vec![Node::new(self.catalog.op(op).params[1], value)] });
            }
        }
        Some(lawful)
    }
}
