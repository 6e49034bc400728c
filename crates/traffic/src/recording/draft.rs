//! The template and the configuration for what has been learned.

use super::classes::{Class, listed_name};
use super::commonest;
use super::inputs::Inputs;
use super::links::{Link, Links};
use super::people::{AuthStep, EMAIL, NAME, PASSWORD};
use super::slices::{ADMIN, ANONYMOUS, Slicer, USERS};
use super::tokens::{Credential, Source, TokenLocation, Tokens};
use crate::request::{Body, Part, Slot};
use crate::template::{Call, Draft, Fill, Template, below, list, member, quoted};
use flows::Flow;
use std::collections::{BTreeMap, BTreeSet};

/// These say how to answer, and nothing about who asks.
const PLAIN_HEADERS: [&str; 4] = ["accept", "content-type", "x-requested-with", "x-api-version"];

const ORIGIN: &str = "# Browsers sent it, and a guard against forgery may insist on it.\n\
                      headers.Origin = \"{{ (env.SERVICE_URL | split('/'))[:3] | join('/') }}\"";

struct Writer<'a> {
    slicer: &'a Slicer<'a>,
    links: &'a Links,
    tokens: &'a Tokens,
    inputs: &'a Inputs,
    draft: Draft,
    template: Template,
}

pub fn write(
    slicer: &Slicer,
    links: &Links,
    tokens: &Tokens,
    inputs: &Inputs,
    flows: &[Flow],
    host: Option<String>,
) -> Draft {
    let mut writer = Writer { slicer, links, tokens, inputs, draft: Draft::default(), template: Template::default() };
    let values = || {
        flows.iter().flat_map(|flow| &flow.steps).flat_map(|step| step.inputs.values()).flat_map(flows::Input::values)
    };
    let is_needed = |actor: &str| {
        flows.iter().any(|flow| flow.values(flows::ACTOR).any(|it| it == actor))
            || values().any(|it| it.starts_with(&format!("<{actor}.")))
    };
    writer.template.actors.push((ANONYMOUS, true, Vec::new()));
    let signs_up = slicer.people.sign_up.is_some();
    for actor in
        USERS.into_iter().filter(|it| signs_up || is_needed(it)).chain([ADMIN].into_iter().filter(|it| is_needed(it)))
    {
        writer.actor(actor);
    }

    if slicer.recording.requests.iter().any(|it| it.headers.contains_key("origin")) {
        writer.template.settings.push(ORIGIN.to_owned());
    }

    let events: BTreeSet<&String> =
        flows.iter().flat_map(|flow| &flow.steps).filter_map(|step| step.event.as_ref()).collect();
    let mut config = "[flows.traffic]\n".to_owned();
    config.extend(host.map(|host| format!("host = {}  # of several in the recording\n", quoted(&host))));
    config += "# private = [\"nickname\"]  # fields whose values are never kept, beside those that look personal\n\
               # noise = [\"body.eta\"]  # fields of replies that no test checks\n\n\
               # The fields that decide each route's outcome, and what it depends on in the same session.\n\
               [flows.traffic.routes]\n";
    let mut routes: Vec<_> =
        slicer.recording.routes.iter().enumerate().filter(|it| events.contains(&it.1.to_string())).collect();
    routes.sort_by_key(|(_, route)| route.path());
    for (number, route) in routes {
        let calls = writer.route(number);
        writer.template.routes.push((route.to_string(), calls));
        let names: BTreeSet<&String> =
            inputs.names.iter().filter(|(field, _)| field.0 == number).map(|it| it.1).collect();
        let after: Vec<String> =
            slicer.after[number].iter().map(|&it| slicer.recording.routes[it].to_string()).collect();
        config +=
            &format!("{} = {{ inputs = {}, after = {} }}\n", quoted(&route.to_string()), list(names), list(&after));
    }
    Draft { config, template: writer.template.text(), ..writer.draft }
}

fn expression(part: &Part) -> String {
    match part {
        Part::Body(path) => below("body", &path["body".len()..]),
        Part::Location => "headers.location | split('?') | first | trim('/') | split('/') | last".to_owned(),
        Part::Cookie(name) => member("cookies", name),
        Part::Header(name) => member("headers", name),
        Part::Page(name) => format!("form_field(text, {})", serde_json::Value::from(name.as_str())),
        Part::Sent(Slot::Json(path)) => below("sent", path) + " | default('')",
        Part::Sent(slot) => member("sent", slot.name()) + " | default('')",
    }
}

impl Writer<'_> {
    fn actor(&mut self, name: &'static str) {
        let people = self.slicer.people;
        let sign_up = people.sign_up.filter(|_| name != ADMIN);
        let sign_in = people.sign_in.filter(|_| sign_up.is_none() || !people.is_sign_up_enough);
        let has_basic = self.tokens.credentials.values().any(|it| matches!(it, Credential::Basic(_)));
        // An account that exists already is asked for only by what signing in takes.
        let mut fields: BTreeSet<&str> =
            sign_up.or(sign_in).map(|auth_step| self.fields_of(auth_step)).unwrap_or_default();
        for credential in self.tokens.credentials.values().filter(|_| has_basic) {
            fields.extend(if let Credential::Basic(field) = credential { vec![*field, PASSWORD] } else { Vec::new() });
        }
        let mut own = Call::default();
        for field in fields {
            let value = match sign_up {
                Some(_) => format!("made_up('{}')", if field == NAME { "text" } else { field }),
                None => self.draft.ask(name, field, &format!("the {field}")),
            };
            own.set_in("capture", field, &value);
        }
        for (header, credential) in &self.tokens.credentials {
            let value = match credential {
                Credential::Issued(_, parts)
                    if [sign_up, sign_in].iter().flatten().any(|it| parts.contains_key(it)) =>
                {
                    continue;
                }
                Credential::Basic(field) => format!("Basic {{{{ base64({field} ~ ':' ~ {PASSWORD}) }}}}"),
                Credential::Issued(scheme, _) | Credential::Given(scheme) => {
                    let what = if header == "authorization" { "token" } else { header.trim_start_matches("x-") };
                    format!(
                        "{scheme}{{{{ {} }}}}",
                        self.draft.ask(name, what, &format!("what follows `{header}: {scheme}` in the requests"))
                    )
                }
            };
            own.set_in("credentials", header, &value);
        }
        if people.has_foreign_sessions && sign_up.or(sign_in).is_none() {
            own.set(
                "credentials.cookie",
                &format!("{{{{ {} }}}}", self.draft.ask(name, "cookie", "the Cookie header")),
            );
        }

        let mut calls: Vec<Call> = (!own.is_empty()).then_some(own).into_iter().collect();
        for (routine, auth_step) in [("sign_up", sign_up), ("sign_in", sign_in)] {
            let Some(auth_step) = auth_step else { continue };
            if self.template.routines.iter().all(|(known, _)| *known != routine) {
                let calls = self.auth_step(auth_step);
                self.template.routines.push((routine, calls));
            }
            calls.push(Call::default().with("do", routine));
        }
        let has_sessions = self.slicer.after.iter().any(|after| !after.is_empty());
        let is_fresh = sign_up.is_some() || (has_sessions && name != ADMIN);
        // Signing up is slow, and most flows need one user or none.
        calls.iter_mut().filter(|_| is_fresh).for_each(|call| call.set("when", &format!("'{name}' in cast")));
        self.template.actors.push((name, is_fresh, calls));
    }

    /// The commonest form of a sign-up or sign-in, by the slots of the request.
    fn entry(&self, auth_step: usize) -> BTreeMap<Slot, String> {
        let entries =
            self.slicer.recording.of_route(auth_step).filter(|(place, _)| self.slicer.people.of[*place].is_some());
        let written = |(slot, class): (&Slot, &Class)| match class {
            Class::Written(text) => Some((slot.clone(), text.clone())),
            Class::Link(Link::Person { field, .. }) => Some((slot.clone(), format!("<.{field}>"))),
            Class::Link(Link::Made { .. }) => None,
        };
        let classes = entries.filter_map(|(place, _)| self.slicer.classes.of_request[place].as_ref().ok());
        commonest(classes.map(|classes| classes.iter().filter_map(written).collect::<BTreeMap<_, _>>()))
            .unwrap_or_default()
    }

    fn fields_of(&self, auth_step: usize) -> BTreeSet<&'static str> {
        let entry = self.entry(auth_step);
        [NAME, EMAIL, PASSWORD]
            .into_iter()
            .filter(|field| entry.values().any(|it| *it == format!("<.{field}>")))
            .collect()
    }

    fn auth_step(&mut self, auth_step: usize) -> Vec<Call> {
        let fill = |written: &str| match written.strip_prefix("<.") {
            Some(field) => Fill::Expression(field.trim_end_matches('>').to_owned()),
            None => Fill::of_written(written),
        };
        let fills = self.entry(auth_step).into_iter().map(|(slot, written)| (slot, fill(&written))).collect();
        let (mut calls, mut call) = self.request(auth_step, fills);
        let people = self.slicer.people;
        if let Some(part) = people.id_parts.get(&auth_step) {
            call.set("capture.id", &expression(part));
        }
        for (header, credential) in &self.tokens.credentials {
            if let Credential::Issued(scheme, parts) = credential
                && let Some(part) = parts.get(&auth_step)
            {
                call.set_in("credentials", header, &format!("{scheme}{{{{ {} }}}}", expression(part)));
            }
        }
        let status = |(place, request): (usize, &crate::Request)| people.of[place].map(|_| request.answer.status);
        // A form that refuses is shown again with 200, so only the redirect says that it worked.
        if let Some(status @ 300..400) = commonest(self.slicer.recording.of_route(auth_step).filter_map(status)) {
            call.set_toml("status", status.to_string());
        }
        debug_assert!(matches!(people.auth_steps[&auth_step], AuthStep::Register | AuthStep::SignIn));
        calls.push(call);
        calls
    }

    fn route(&mut self, route: usize) -> Vec<Call> {
        let (recording, mut fills, mut lists) = (self.slicer.recording, BTreeMap::new(), Vec::new());
        for (field, usual) in self.inputs.usual.iter().filter(|(field, _)| field.0 == route) {
            let mut fill = match self.inputs.names.get(field) {
                Some(name) => {
                    self.template.inputs.insert(name.clone());
                    Some(Fill::Expression(member("inputs", name)))
                }
                None => usual.as_deref().map(Fill::of_written),
            };
            if let Some((list, part)) =
                self.links.listed.get(field).filter(|_| usual.as_ref().is_some_and(|it| it.starts_with("<listed_")))
            {
                let name = listed_name(recording, self.links, route, &field.1);
                let mut call = Call::request(&recording.routes[*list], |_| unreachable!("a list's path has no value"));
                call.set_toml("status", "[200, 401, 403]".into());
                call.set_in("capture", &name, &format!("{} | default(1)", expression(part)));
                lists.push(call);
                // A step's inputs are read before its calls are made.
                if let Some(input) = self.inputs.names.get(field) {
                    fill = Some(Fill::Expression(format!("{} | default({name})", member("inputs", input))));
                }
            }
            fills.extend(fill.map(|fill| (field.1.clone(), fill)));
        }
        let (calls, mut call) = self.request(route, fills);
        for (name, part) in self.links.captures.get(&route).into_iter().flatten() {
            call.set_in("capture", name, &expression(part));
        }
        [lists, calls, vec![call]].concat()
    }

    /// The calls that fetch its tokens, and then its own.
    fn request(&self, route: usize, mut fills: BTreeMap<Slot, Fill>) -> (Vec<Call>, Call) {
        let recording = self.slicer.recording;
        let path = fills.clone();
        let in_path = |place| path.get(&Slot::Path(place)).cloned().unwrap_or(Fill::of_written("<text>"));
        let (mut before, mut call) = (Vec::new(), Call::request(&recording.routes[route], in_path));
        let page = |page: usize| {
            let mut call = Call::request(&recording.routes[page], in_path);
            call.set_toml("status", "[200, 401, 403, 404]".into());
            call
        };
        for (location, source) in self.tokens.of_route.get(&route).into_iter().flatten() {
            let value = match source {
                Source::Unique => "uuid()".to_owned(),
                Source::Cookie { name, is_decoded, page: setter } => {
                    let cookie = member("cookies", name);
                    before.extend(setter.map(|it| page(it).with("when", &format!("{cookie} is undefined"))));
                    format!("{cookie} | default(''){}", if *is_decoded { " | unquote" } else { "" })
                }
                Source::Page(issuer, part) => {
                    before
                        .push(page(*issuer).with("capture.csrf_token", &format!("{} | default('')", expression(part))));
                    "csrf_token".to_owned()
                }
            };
            match location {
                TokenLocation::Header(name) => call.set_in("headers", name, &Fill::Expression(value).text()),
                TokenLocation::Field(slot) => drop(fills.insert(slot.clone(), Fill::Expression(value))),
            }
        }
        for header in PLAIN_HEADERS {
            let value = commonest(recording.of_route(route).map(|it| it.1.headers.get(header))).flatten();
            let is_usual = |it: &str| {
                it.starts_with("*/*")
                    || (header == "content-type" && (it.starts_with("application/json") || it.contains("form")))
            };
            let is_plain =
                |it: &str| it.len() < 100 && it.chars().all(|c| c.is_ascii_alphanumeric() || " /*+-.,;=".contains(c));
            value
                .filter(|it| is_plain(it) && !is_usual(it))
                .into_iter()
                .for_each(|value| call.set_in("headers", header, value));
        }
        let (body, mut json) = (self.slicer.classes.bodies[route], Vec::new());
        for (slot, fill) in fills {
            match slot {
                Slot::Query(name) => call.set_in("query", &name, &fill.text()),
                Slot::Form(name) if body == Body::Form => call.set_in("form", &name, &fill.text()),
                Slot::Json(path) => json.push((path, fill)),
                _ => {}
            }
        }
        if body == Body::Json {
            call.set_json(&json);
        }
        (before, call)
    }
}
