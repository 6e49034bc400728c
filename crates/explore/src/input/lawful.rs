//! What a repository finds by a key has that key, and what it finds has an id. A difference that rests on another
//! answer is none.

use super::forms::Answer;
use super::literals::as_integer;
use super::{Call, Catalog, Form, Generator, Node, Scenario, Setting, usage};
use java::Field;
use jvm::{Argument, Observation, Question, Status, Trial};
use spec::Literal;
use std::sync::Arc;

/// An object that a double gave, by its index among the scenario's nodes, and the value that its field must have.
struct Breach {
    node: usize,
    field: Arc<Field>,
    value: Literal,
}

pub fn is_lawful(catalog: &Catalog, scenario: &Scenario, trial: &Trial) -> bool {
    scenario.world.has(&Setting::Lenient) || breaches(catalog, scenario, trial).is_empty()
}

/// Null or a negative number in the configuration that another class is given. Only its owners know if it may be so.
pub fn has_senseless_setting(catalog: &Catalog, scenario: &Scenario) -> bool {
    let is_configuration = |class: &str| {
        let outermost = class.split('$').next().filter(|it| !catalog.home.starts_with(it));
        let class = outermost.and_then(|it| catalog.api.new.class(it));
        class.is_some_and(|it| it.annotation("", &["ConfigurationProperties"]).is_some())
    };
    let is_senseless = |it: &Node| it.is_null() || it.literal().and_then(as_integer).is_some_and(i64::is_negative);
    let mut steps = scenario.nodes().into_iter().flat_map(|node| &node.steps);
    steps.any(|step| step.args.iter().any(is_senseless) && is_configuration(&catalog.op(step.op).callable.class))
}

fn breaches(catalog: &Catalog, scenario: &Scenario, trial: &Trial) -> Vec<Breach> {
    let mut breaches = wrong_keys(catalog, scenario, &trial.questions);
    // Elsewhere an id would only make the witness longer.
    let is_null_pointer =
        |it: &Observation| matches!(it, Observation::Throws(class) if class.ends_with(".NullPointerException"));
    if matches!(&trial.status, Status::Different(it) if it.after_throw || it.observations.iter().any(is_null_pointer)) {
        breaches.extend(missing_ids(catalog, scenario));
    }
    breaches
}

fn missing_ids(catalog: &Catalog, scenario: &Scenario) -> Vec<Breach> {
    let nodes = scenario.nodes();
    let stubs = nodes.iter().flat_map(|it| if let Form::Double(double) = &it.form { &double.stubs[..] } else { &[] });
    let answers = stubs.filter_map(|it| if let Answer::Value(answer) = &it.answer { Some(answer) } else { None });
    let breach = |entity: &Node| {
        let class = catalog.ty(catalog.type_of(entity)?).class_name()?;
        let is_id = |it: &Arc<Field>| {
            catalog.api.new.class(&it.owner).is_some_and(|class| class.annotation(&it.name, &["Id"]).is_some())
        };
        let field = usage::common_fields(catalog.api, class).into_iter().find(is_id)?;
        let value = match &**field.erased.class_name()? {
            "java.lang.Long" => Literal::Long(1),
            "java.lang.Integer" => Literal::Int(1),
            "java.lang.String" => Literal::String([b'1'.into()].into()),
            _ => return None,
        };
        let node = nodes.iter().position(|it| std::ptr::eq(*it, entity))?;
        given_value(catalog, entity, &field.name).is_none_or(Node::is_null).then_some(Breach { node, field, value })
    };
    answers.flat_map(|answer| entities(catalog, scenario, answer)).filter_map(breach).collect()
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

fn wrong_keys(catalog: &Catalog, scenario: &Scenario, questions: &[Question]) -> Vec<Breach> {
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
        for (entity, field) in entities(catalog, scenario, answer)
            .into_iter()
            .filter_map(|it| Some((it, field_of(catalog, it, &key, value)?)))
        {
            let node = scenario.nodes().iter().position(|it| std::ptr::eq(*it, entity));
            let has_value = given_value(catalog, entity, &key).and_then(Node::literal) == Some(value);
            breaches.extend(node.filter(|_| !has_value).map(|node| Breach { node, field, value: value.clone() }));
        }
    }
    breaches
}

/// The project's objects in an answer, through any `Optional`, list or page.
fn entities<'n>(catalog: &Catalog, scenario: &'n Scenario, answer: &'n Node) -> Vec<&'n Node> {
    // Of an object that stands in several places, only the first copy is built.
    let first = || scenario.nodes().into_iter().find(|it| it.label == answer.label);
    match catalog.type_of(answer).and_then(|ty| catalog.ty(ty).class_name()) {
        Some(class) if catalog.api.new.is_own(class) => vec![answer.label.and_then(|_| first()).unwrap_or(answer)],
        _ => answer.children().flat_map(|part| entities(catalog, scenario, part)).collect(),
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

fn given_value<'n>(catalog: &Catalog, entity: &'n Node, key: &str) -> Option<&'n Node> {
    match (last_setting(catalog, entity, key), parameter(catalog, entity, key), &entity.form) {
        (Some(step), ..) => Some(&entity.steps[step].args[0]),
        (_, Some(at), Form::Call(call)) => Some(&call.args[at]),
        _ => None,
    }
}

impl Generator<'_, '_> {
    /// The scenario with the keys put right, if any was wrong.
    pub fn made_lawful(&mut self, scenario: &Scenario, trial: &Trial) -> Option<Scenario> {
        let breach = breaches(self.catalog, scenario, trial).into_iter().next()?;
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
