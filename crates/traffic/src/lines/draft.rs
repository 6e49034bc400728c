//! The template for a log without bodies. An OpenAPI file supplies those; without one, the user must.

use super::model::Model;
use super::resources::{INVALID, input_name};
use crate::config::Config;
use crate::openapi::{OpenApi, Operation};
use crate::routes::Route;
use crate::template::{Call, Draft, Fill, Template, list, member, quoted};
use crate::words::{has_word, is_password, last_key, names_id, noun};
use flows::{Flow, Step};

struct Writer<'a> {
    routes: &'a [Route],
    model: &'a Model,
    api: Option<&'a OpenApi>,
    draft: Draft,
    template: Template,
}

pub fn write(routes: &[Route], model: &Model, flows: &[&Flow], api: Option<&OpenApi>, config: &Config) -> Draft {
    let mut writer = Writer { routes, model, api, draft: Draft::default(), template: Template::default() };
    let steps = || flows.iter().flat_map(|flow| &flow.steps);
    writer.template.actors.push(("anonymous", true, Vec::new()));
    for actor in ["user", "other", "admin"] {
        if flows.iter().any(|flow| flow.values(flows::ACTOR).any(|it| it == actor)) {
            writer.actor(actor);
        }
    }
    if steps().flat_map(|step| &step.actions).any(|action| action.starts_with(flows::span::DOES)) {
        writer.template.settings.extend([
            "traces = \"{{ env.OTLP_ADDRESS | default('127.0.0.1:4318') }}\"  # where the test instance sends its spans".to_owned(),
            format!("noise = {}  # what they tell that is no action, as under [flows.traffic]", list(&config.noise)),
        ]);
    }

    let mut text = "[flows.traffic]\n".to_owned();
    text.extend(config.openapi.iter().map(|path| format!("openapi = {}\n", quoted(&path.to_string_lossy()))));
    text += "# noise = [\"UPDATE sessions\"]  # what spans tell that is no action\n\n# With `skip = true`, a route gives no test.\n[flows.traffic.routes]\n";
    let mut order: Vec<usize> = (0..routes.len()).collect();
    order.sort_by_key(|&number| routes[number].path());
    for number in order {
        let name = routes[number].to_string();
        let own: Vec<&Step> = steps().filter(|step| step.event.as_ref() == Some(&name)).collect();
        if !own.is_empty() {
            let calls = writer.route(number, &own);
            text += &format!("{} = {{}}\n", quoted(&name));
            writer.template.routes.push((name, calls));
        }
    }
    Draft { config: text, template: writer.template.text(), ..writer.draft }
}

fn with_body(mut call: Call, (is_form, fills): (bool, Vec<(String, Fill)>)) -> Call {
    match is_form {
        true => fills.iter().for_each(|(name, fill)| call.set_in("form", name, &fill.text())),
        false => call.set_json(&fills),
    }
    call
}

impl Writer<'_> {
    fn actor(&mut self, name: &'static str) {
        let auth_step = |words| self.api.and_then(|api| api.auth_step(words));
        let sign_up = auth_step("register signup users accounts").filter(|_| name != "admin");
        let sign_in = auth_step("login signin session sessions token");
        let credential = self.api.and_then(OpenApi::credential);
        let is_basic = credential.as_ref().is_some_and(|it| it.1 == "Basic ");
        let (header, scheme) = credential.clone().unwrap_or(("authorization".into(), "Bearer "));
        let mut calls = vec![Call::default()];
        let mut fields = std::collections::BTreeSet::from_iter(["name", "password"].into_iter().filter(|_| is_basic));
        for (route, operation) in sign_up.iter().chain(&sign_in) {
            let (is_form, mut fills) = operation.body();
            for (path, fill) in &mut fills {
                let field = match last_key(path) {
                    key if is_password(key) => "password",
                    key if has_word(key, "email") => "email",
                    key if has_word(key, "username user login name identifier") => "name",
                    _ => continue,
                };
                // OAuth's form calls an address a username.
                let field =
                    if field == "name" && fields.contains("email") && !fields.contains("name") && calls.len() > 1 {
                        "email"
                    } else {
                        field
                    };
                fields.insert(field);
                *fill = Fill::Expression(field.to_owned());
            }
            calls.push(with_body(
                Call::request(route, |_| unreachable!("the path of a sign-in has no value")),
                (is_form, fills),
            ));
        }
        for field in fields {
            let value = match sign_up {
                Some(_) => format!("made_up('{}')", if field == "name" { "text" } else { field }),
                None => self.draft.ask(name, field, &format!("the {field}")),
            };
            calls[0].set_in("capture", field, &value);
        }
        let last_auth_step = sign_in.as_ref().or(sign_up.as_ref());
        let token = match (last_auth_step.and_then(|(_, operation)| operation.token()), last_auth_step) {
            _ if is_basic => Some("base64(name ~ ':' ~ password)".to_owned()),
            (Some(token), _) => Some(token),
            (None, Some(_)) => credential.map(|_| "body.access_token or body.token".to_owned()),
            (None, None) => {
                Some(self.draft.ask(name, "token", &format!("what follows `{header}: {scheme}` in the requests")))
            }
        };
        let last = calls.len() - 1;
        token
            .into_iter()
            .for_each(|token| calls[last].set_in("credentials", &header, &format!("{scheme}{{{{ {token} }}}}")));
        self.template.actors.push((name, false, calls));
    }

    fn operation(&self, route: &Route) -> Option<Operation<'_>> {
        self.api?.operation(route)
    }

    /// `steps` are those that use it.
    fn route(&mut self, number: usize, steps: &[&Step]) -> Vec<Call> {
        let (route, info, mut calls) = (&self.routes[number], &self.model.routes[number], Vec::new());
        let has = |input: &str| steps.iter().any(|step| step.inputs.contains_key(input));
        let mut call = Call::request(route, |place| {
            let (input, kind) = (input_name(route, place), route.noun_before(place));
            let is_always_unknown = steps.iter().all(|step| step.inputs.contains_key(&input));
            let known = match self.model.kinds.contains(&kind) {
                true => id_name(&kind),
                false if is_always_unknown => "none".to_owned(),
                false => self.existing(&kind, &mut calls),
            };
            self.template.inputs.extend(has(&input).then(|| input.clone()));
            Fill::Expression(if has(&input) { format!("{} or {known}", member("inputs", &input)) } else { known })
        });
        let operation = self.operation(route);
        for (name, fill) in operation.iter().flat_map(|it| it.fields("query")) {
            call.set_in("query", &name, &fill.text());
        }
        let (is_form, mut fills) = operation.as_ref().map(Operation::body).unwrap_or_default();
        let (is_known, id) = (operation.is_some(), operation.and_then(|it| it.id(&route.noun())));
        let takes_body = info.is_write && route.method != "DELETE";
        if takes_body && !is_known {
            self.draft.open_questions.push(format!("write the body of {route} into the template, or give --openapi"));
        }
        if info.is_write && has(INVALID) {
            self.template.inputs.insert(INVALID.to_owned());
            calls.push(with_body(call.clone().with("when", "inputs.invalid"), (is_form, Vec::new())));
            call.set("when", "not inputs.invalid");
        }
        for (path, fill) in fills.iter_mut().filter(|(path, _)| names_id(last_key(path))) {
            let kind = noun(last_key(path));
            if self.list_of(&kind).is_some() {
                *fill = Fill::Expression(self.existing(&kind, &mut calls));
            }
        }
        let mut call =
            if takes_body && (!is_known || !fills.is_empty()) { with_body(call, (is_form, fills)) } else { call };
        if let Some(kind) = info.makes.map(|kind| &self.model.kinds[kind]) {
            let guess =
                "body.id or body.data.id or headers.location | default('') | trim('/') | split('/') | last or none";
            call.set_in("capture", &id_name(kind), id.as_deref().unwrap_or(guess));
        }
        calls.push(call);
        calls
    }

    fn list_of(&self, kind: &str) -> Option<&Route> {
        self.routes.iter().find(|it| it.method == "GET" && it.values().next().is_none() && it.noun() == kind)
    }

    /// The expression for the id of a resource that the test instance has already.
    fn existing(&mut self, kind: &str, calls: &mut Vec<Call>) -> String {
        let Some(list) = self.list_of(kind) else {
            let name = id_name(kind).to_uppercase();
            self.draft.variables.insert(name.clone(), format!("the id of a {kind} that the test instance has"));
            return format!("env.{name}");
        };
        let first = self.operation(list).and_then(|it| it.id(kind)).unwrap_or("body[0].id".to_owned());
        let mut call = Call::request(list, |_| unreachable!("a list's path has no value"));
        call.set_toml("status", "[200, 401, 403]".into());
        call.set(&format!("capture.listed_{kind}"), &format!("{first} | default(1)"));
        calls.push(call);
        format!("listed_{kind}")
    }
}

fn id_name(kind: &str) -> String {
    format!("{}_id", if kind.starts_with(char::is_alphabetic) { kind } else { "new" })
}
