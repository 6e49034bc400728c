//! Makes the calls of a template, for one run.

use super::exchange::{Condition, Exchange};
use super::facts::Facts;
use super::http::Client;
use super::memory::Memory;
use super::observation::{ObservedAction, ObservedActions, Origins};
use super::reply::Reply;
use super::request::{self, fill_headers};
use super::secrets::HIDDEN;
use super::traces::Trace;
use super::{Stop, Tracer, command};
use crate::language::{Expression, Scope, as_text};
use crate::template::{Call, Named, Operation, Poll, Request};
use crate::{Error, Template};
use minijinja::Value;
use minijinja::value::Serde;
use std::thread;
use std::time::{Duration, Instant};
use text::is_secret_name;

const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// A shorter cookie holds a setting, such as a language.
const SHORTEST_SECRET_COOKIE: usize = 8;

pub struct Bot<'r> {
    pub template: &'r Template,
    pub client: &'r Client,
    pub memory: Memory,
    /// The requests so far. Their secrets are not hidden yet.
    pub exchanges: Vec<Exchange>,
    /// The actions whose conditions have held since this was last emptied.
    pub seen: ObservedActions,
    pub origins: Origins,
    pub facts: Facts,
    /// While the calls of a step are made, if the template receives traces.
    pub trace: Option<Trace>,
    tracer: Option<Tracer>,
    /// What the run could not tell for sure.
    pub warnings: Vec<String>,
    /// Who makes a call that names nobody.
    actor: Option<&'r str>,
    /// The actor who is being made, and who gets all credentials meanwhile.
    new_actor: Option<&'r str>,
    /// The call to which the service gave no answer.
    dropped: Option<&'r Call>,
}

impl<'r> Bot<'r> {
    pub fn new(template: &'r Template, client: &'r Client, memory: Memory, tracer: Option<Tracer>) -> Bot<'r> {
        let (exchanges, seen, origins, facts, warnings) = Default::default();
        Bot {
            template,
            client,
            memory,
            exchanges,
            seen,
            origins,
            facts,
            tracer,
            trace: None,
            warnings,
            actor: None,
            new_actor: None,
            dropped: None,
        }
    }

    /// What an actor's calls capture becomes its fields, and is not left in the scope.
    pub fn create(&mut self, actors: &'r Named<Vec<Call>>) -> Result<(), Stop> {
        for (name, calls) in actors {
            let outer = self.memory.scope.clone();
            self.memory.credentials.insert(name.clone(), Default::default());
            self.memory.jars.insert(name.clone(), Default::default());
            self.memory.scope.insert(name.clone(), Scope::new().into());
            (self.actor, self.new_actor) = (Some(name.as_str()), Some(name.as_str()));
            let made = self.perform(calls);
            (self.actor, self.new_actor) = (None, None);
            let mut fields = std::mem::replace(&mut self.memory.scope, outer);
            made?;
            let captured = self.template.captured_by(calls);
            fields.retain(|field, _| captured.contains(field.as_str()));
            self.memory.scope.insert(name.clone(), fields.into());
        }
        Ok(())
    }

    pub fn perform(&mut self, calls: &'r [Call]) -> Result<(), Stop> {
        calls.iter().try_for_each(|call| self.call(call))
    }

    /// Makes each call whatever became of the others, and says what failed.
    pub fn clean_up(&mut self, calls: &'r [Call]) -> Vec<String> {
        let mut warnings = Vec::new();
        for call in calls {
            // A value is missing when the run ended before it made the thing to remove.
            if let Err(Stop::Failed(reason) | Stop::Unavailable(reason)) = self.call(call) {
                warnings.push(self.memory.secrets.hide(&format!("could not clean up: {reason}")));
            }
        }
        warnings
    }

    pub fn error(&self, what: &str, stop: Stop) -> Error {
        let secrets = &self.memory.secrets;
        let message = format!("{what}: {}", secrets.hide(stop.reason()));
        match (stop, self.exchanges.last()) {
            (Stop::Inexpressible(_), _) => Error::Usage(message),
            (_, Some(last)) => Error::Unable(format!("{message}\n{}", last.without(secrets))),
            (_, None) => Error::Unable(message),
        }
    }

    /// Tries again, ever more slowly, while the service answers wrongly and the deadline has not passed.
    pub fn poll<T>(
        &mut self,
        deadline: Duration,
        mut attempt: impl FnMut(&mut Self) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let (started, first_exchange, seen) = (Instant::now(), self.exchanges.len(), self.seen.clone());
        let (mut pause, mut tries) = (FIRST_PAUSE, 1);
        loop {
            // The last try begins after the deadline, so that a slow service gets all of it.
            let is_last = started.elapsed() >= deadline;
            let result = attempt(self);
            if is_last || !matches!(result, Err(Stop::Failed(_))) {
                self.exchanges[first_exchange..].iter_mut().for_each(|it| it.tries = it.tries.max(tries));
                return result;
            }
            thread::sleep(pause.min(deadline.saturating_sub(started.elapsed())));
            self.exchanges.truncate(first_exchange);
            self.seen.clone_from(&seen);
            (pause, tries) = ((2 * pause).min(LONGEST_PAUSE), tries + 1);
        }
    }

    fn call(&mut self, call: &'r Call) -> Result<(), Stop> {
        let caller = self.actor;
        self.actor = call.actor.as_deref().or(caller);
        let was_listening = self.facts.is_listening;
        self.facts.is_listening |= call.has_facts;
        let result = self.make(call);
        (self.actor, self.facts.is_listening) = (caller, was_listening);
        result
    }

    fn make(&mut self, call: &'r Call) -> Result<(), Stop> {
        self.offer_cookies();
        if let Some(when) = &call.when
            && !self.memory.evaluate(when).map_err(|reason| Stop::at_line(when.line, reason))?.is_true()
        {
            return Ok(());
        }
        let deadline = match call.poll {
            Poll::Never => Duration::ZERO,
            Poll::Usual => self.template.deadline,
            Poll::For(deadline) => deadline,
        };
        let result = self.poll(deadline, |bot| {
            let first_exchange = bot.exchanges.len();
            let result = bot.attempt(call);
            if call.has_reply() {
                bot.finish_exchanges(first_exchange);
            }
            result
        });
        match (result, &call.name) {
            (Err(Stop::Failed(cause)), Some(name)) => Err(Stop::Failed(format!("{name}: {cause}"))),
            (result, _) => result,
        }
    }

    /// Names the actor and traces the requests. This waits until the reply is read, since that reveals its secrets.
    fn finish_exchanges(&mut self, first_exchange: usize) {
        for exchange in &mut self.exchanges[first_exchange..] {
            exchange.actor = self.actor.map(str::to_owned);
            // Signing up is all about credentials, under names that cannot be guessed. Only a refusal is worth showing.
            if self.new_actor.is_some() {
                exchange.sent.clear();
                if matches!(exchange.status, Some(0 | 200..400)) {
                    exchange.received = HIDDEN.to_owned();
                }
            }
            if let Some(trace) = self.tracer {
                trace(&Exchange { conditions: Vec::new(), ..exchange.without(&self.memory.secrets) });
            }
        }
    }

    /// Sets `cookies` to those that the actor holds. A reply replaces them with its own.
    fn offer_cookies(&mut self) {
        let cookies =
            self.actor.and_then(|actor| self.memory.jars.get(actor)).map(|jar| jar.values()).unwrap_or_default();
        cookies.iter().filter(|it| it.1.len() >= SHORTEST_SECRET_COOKIE).for_each(|it| self.memory.secrets.add(&it.1));
        if self.template.step_names().all(|name| name != "cookies") {
            self.memory.scope.insert("cookies".to_owned(), Value::from_pairs(cookies));
        }
    }

    fn attempt(&mut self, call: &'r Call) -> Result<(), Stop> {
        let first_exchange = self.exchanges.len();
        let reply = self.operation(call);
        self.offer_cookies();
        if matches!(call.operation, Operation::Request(_)) && reply.is_err() {
            self.dropped = self.exchanges[first_exchange..].last().filter(|it| it.is_dropped()).map(|_| call);
        }
        let Some((reply, sent)) = reply? else { return self.read(call) };
        let mut names = reply.scope();
        names.extend((!self.memory.scope.contains_key("sent")).then(|| ("sent".to_owned(), sent)));
        let shadowed = self.memory.shadow(names);
        let result = if self.facts.is_listening && call.statuses.is_none() {
            self.facts.answer = Some(reply.answer());
            // Which status is right is the step's to say, and a refusal has nothing to capture.
            if reply.status < 400 { self.read(call) } else { Ok(()) }
        } else if self.accepts(call, reply.status) {
            self.require_json(call, &reply).and_then(|()| self.read(call))
        } else {
            let verb = if matches!(call.operation, Operation::Command(_)) { "exited with" } else { "answered" };
            Err(Stop::Failed(format!("{} {verb} {}", call.title(), reply.status)))
        };
        self.memory.restore(shadowed);
        result
    }

    /// In a login page that is sent with 200, every field is missing, which would read as "nothing happened".
    fn require_json(&self, call: &Call, reply: &Reply) -> Result<(), Stop> {
        let mut conditions = call.actions.iter().map(|(_, it)| it).chain(&call.check);
        let needs_json = conditions.any(|it| it.names().any(|name| name == "body") && !it.has_word("defined"));
        let has_json = reply.body.trim_ascii().is_empty() || !self.memory.scope["body"].is_undefined();
        if needs_json && !has_json && matches!(reply.status, 0 | 200..300) {
            return Err(Stop::Failed(format!("{} gave no JSON", call.title())));
        }
        Ok(())
    }

    /// A refusal is an observation only if it shows an action. Else an expired token would read as "nothing happened".
    fn accepts(&mut self, call: &Call, status: i32) -> bool {
        let mut shows_action =
            || call.actions.iter().any(|(_, it)| self.memory.evaluate(it).is_ok_and(|it| it.is_true()));
        match (&call.statuses, &call.operation, status) {
            (Some(statuses), ..) => statuses.contains(&status),
            (None, Operation::Command(_), 0) | (None, Operation::Request(_), 200..300) => true,
            // As grep and test say no.
            (None, Operation::Command(_), 1) => !call.actions.is_empty(),
            (None, _, ..500) => shows_action(),
            (None, ..) => false,
        }
    }

    /// The cause of a failure, if the run was stopped by one request that got no answer from a service that is up.
    pub fn crash(&mut self) -> Option<String> {
        let (call, recorded) = (self.dropped?, self.exchanges.len());
        let has_version = self.perform(&self.template.version).is_ok();
        let has_asked = self.exchanges.split_off(recorded).iter().any(Exchange::is_with_service);
        (has_version && has_asked).then(|| format!("{} got no answer, although the service is up", call.title()))
    }

    /// Gives the reply, and the fields that were sent for it.
    fn operation(&mut self, call: &'r Call) -> Result<Option<(Reply, Value)>, Stop> {
        let template = self.template;
        match &call.operation {
            Operation::Request(request) => return self.request(call, request).map(Some),
            Operation::Command(it) => {
                return command::run(it, template, &mut self.memory, &mut self.exchanges)
                    .map(|reply| Some((reply, Value::UNDEFINED)));
            }
            Operation::Routine { name, arguments } => {
                let arguments = arguments.iter().map(|(name, it)| Ok((name.clone(), self.memory.json(it)?)));
                let arguments: Scope = arguments.collect::<Result<_, _>>()?;
                arguments.iter().for_each(|(name, value)| self.keep_secret(name, value));
                let shadowed = self.memory.shadow(arguments);
                let result = self.perform(&template.routines[name]);
                self.memory.restore(shadowed);
                result?;
            }
            Operation::Choose { input, default } => {
                let variants = template.choose(input, default.as_deref(), &self.memory.scope);
                variants.map_err(Stop::Inexpressible)?.into_iter().try_for_each(|calls| self.perform(calls))?;
            }
            Operation::Nothing => {}
        }
        Ok(None)
    }

    fn request(&mut self, call: &Call, request: &Request) -> Result<(Reply, Value), Stop> {
        let mut headers = fill_headers(&self.template.headers, &mut self.memory, is_secret_name)?;
        if let Some(actor) = self.actor {
            let credentials = self.memory.credentials.get(actor).cloned();
            headers.extend(credentials.ok_or_else(|| Stop::at_line(call.line, format!("{actor} does not exist yet")))?);
        }
        let mut outgoing = request::prepare(request, headers, &mut self.memory, &self.client.addresses)?;
        let sent = Serde(&outgoing.fields).into();
        let is_judged_by_facts = self.facts.is_listening && call.statuses.is_none();
        if is_judged_by_facts {
            self.facts.note_sent(&outgoing.fields);
        }
        // A page that is only fetched for its token is no part of the recorded request.
        if let Some(trace) = self.trace.as_mut().filter(|_| is_judged_by_facts || !self.facts.is_listening) {
            outgoing.headers.insert("traceparent", trace.header().parse().expect("it is hexadecimal"));
        }
        // A recording has a redirect and the request that follows it as two.
        let expects = |status| {
            call.statuses.iter().flatten().any(|&it| it == status)
                || (is_judged_by_facts && (300..400).contains(&status))
        };
        // A call that nobody makes keeps its cookies only along its redirects.
        let jar = self.actor.and_then(|actor| self.memory.jars.get(actor)).cloned().unwrap_or_default();
        Ok((self.client.send(outgoing, &jar, expects, self.template, &mut self.exchanges)?, sent))
    }

    /// Takes from the reply what the call asks for.
    fn read(&mut self, call: &Call) -> Result<(), Stop> {
        let lacking = |what: String| Stop::Failed(format!("{} gave no {what}", call.title()));
        for (name, expression) in &call.captures {
            let value = self.of_reply(call, expression)?;
            if value.is_undefined() || value.is_none() {
                return Err(lacking(format!("`{name}`")));
            }
            self.keep_secret(name, &value);
            self.origins.note(name, call, expression, &self.memory.scope);
            if let Some(own) = self.new_actor.and_then(|actor| self.memory.scope.get_mut(actor)) {
                let names = own.try_iter().into_iter().flatten();
                let mut fields: Scope =
                    names.filter_map(|it| Some((it.to_string(), own.get_item(&it).ok()?))).collect();
                fields.insert(name.clone(), value.clone());
                *own = fields.into();
            }
            self.memory.capture(name, value);
        }
        if let Some(check) = &call.check
            && !self.of_reply(call, check)?.is_true()
        {
            return Err(Stop::Failed(format!("`{}` is false for {}", check.source, call.title())));
        }
        if !call.credentials.is_empty() {
            let nobody = || Stop::at_line(call.line, "credentials are an actor's. Add `as`.");
            let owner = self.new_actor.or(self.actor).ok_or_else(nobody)?;
            let headers = fill_headers(&call.credentials, &mut self.memory, |_| true);
            let headers = headers.map_err(|stop| lacking(format!("credentials ({})", stop.reason())))?;
            self.memory.credentials.entry(owner.to_owned()).or_default().extend(headers);
        }
        for (action, condition) in &call.actions {
            let value = self.of_reply(call, condition)?;
            let (holds, scope) = (value.is_true(), &self.memory.scope);
            if holds {
                let (question, times) = (self.origins.question(call, condition, scope), condition.times(&value, scope));
                self.seen.insert(
                    action.clone(),
                    ObservedAction { question, times, shows: call.shows.or(self.template.shows) },
                );
            }
            if let Some(exchange) = self.exchanges.last_mut().filter(|_| call.has_reply()) {
                let (action, expression) = (action.clone(), condition.source.clone());
                exchange.conditions.push(Condition { action, expression, holds });
            }
        }
        Ok(())
    }

    /// A reply of a shape that an expression cannot read is the service's fault.
    fn of_reply(&mut self, call: &Call, expression: &Expression) -> Result<Value, Stop> {
        self.memory.evaluate(expression).map_err(|reason| Stop::Failed(format!("{}: {reason}", call.title())))
    }

    fn keep_secret(&mut self, name: &str, value: &Value) {
        if let Some(text) = as_text(value).filter(|_| is_secret_name(name)) {
            self.memory.secrets.add(&text);
        }
    }
}
