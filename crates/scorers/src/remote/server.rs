//! The client of the API that llama.cpp, vLLM and Ollama share.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use docs::Answer;
use serde_json::{Value, json};
use web::Failure::{Permanent, Transient};
use web::ureq::http::{HeaderValue, Request, Uri};
use web::ureq::{self, Agent};

use crate::Error;

pub struct Server {
    agent: Agent,
    /// Up to `/v1`.
    root: String,
    /// Its host, as a URL may hold a password.
    host: String,
    authorization: Option<HeaderValue>,
    model: String,
    /// The first of [`TOKEN_LIMITS`] that has not proved too low.
    limit: AtomicUsize,
    /// OpenAI's reasoning models refuse `max_tokens`, `temperature` and `logprobs`.
    is_plain: AtomicBool,
}

pub(super) struct Reply {
    pub text: String,
    pub probability: Option<f32>,
}

const KEY: &str = "MANTIC_MODEL_KEY";

/// An oracle takes a few dozen tokens, but a reasoning model thinks first. A server may refuse a limit beyond its
/// context, so the next one is asked for only once an answer was cut short.
const TOKEN_LIMITS: [u32; 3] = [100, 2_048, 16_384];

impl Server {
    /// With no `model`, the server must have just one. `timeout` is for each request.
    pub fn open(url: &str, model: Option<String>, timeout: Duration) -> Result<Server, Error> {
        let uri = url.trim().parse::<Uri>().ok().filter(|it| matches!(it.scheme_str(), Some("http" | "https")));
        let Some(authority) = uri.as_ref().filter(|uri| uri.query().is_none()).and_then(Uri::authority) else {
            return Err(Error::Usage("--model is `built-in`, or a URL such as http://localhost:8080/v1".into()));
        };
        let host = authority.as_str().rsplit('@').next().unwrap_or_default().to_owned();
        let root = url.trim().trim_end_matches('/').trim_end_matches("/chat/completions");
        let root = format!("{root}{}", if root.ends_with(authority.as_str()) { "/v1" } else { "" });
        let key = std::env::var(KEY).ok().filter(|key| !key.trim().is_empty());
        let authorization = key.map(|key| HeaderValue::from_str(&format!("Bearer {}", key.trim()))).transpose();
        let authorization =
            authorization.map_err(|_| Error::Usage(format!("{KEY} has a character that no key has")))?;
        let client = web::client()
            .proxy(web::proxy_for(url))
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_global(Some(timeout));
        let (agent, limit, is_plain) = (client.build().new_agent(), AtomicUsize::new(0), AtomicBool::new(false));
        let server = Server { agent, root, host, authorization, model: String::new(), limit, is_plain };
        Ok(Server { model: model.map_or_else(|| server.only_model(), Ok)?, ..server })
    }

    fn only_model(&self) -> Result<String, Error> {
        let listed = self.exchange("GET", "models", "").map_err(Error::Failure)?;
        let names: Vec<&str> =
            listed["data"].as_array().into_iter().flatten().filter_map(|it| it["id"].as_str()).collect();
        match names[..] {
            [name] => Ok(name.to_owned()),
            _ => Err(Error::Usage(format!(
                "{} lists the models [{}].\nChoose one with --model-name.",
                self.host,
                names.join(", ")
            ))),
        }
    }

    /// With `tokens`, a schema holds the reply to one of them, if the server follows schemas.
    pub(super) fn ask(&self, messages: &[Value], tokens: Option<&[String]>) -> Answer<Reply> {
        let choice = self.whole_choice(messages, tokens)?;
        let written = choice["message"]["content"].as_str().unwrap_or_default();
        let content = super::prompt::without_thoughts(written);
        if content.is_empty() {
            let cause = choice["finish_reason"].as_str().map(|reason| format!(", ending with `{reason}`"));
            let remedy = "Check that the server has the model's chat template, or choose another model.";
            return Err(format!("{} gave an empty answer{}.\n{remedy}", self.host, cause.unwrap_or_default()));
        }
        let token = serde_json::from_str::<Value>(content).ok().filter(|_| tokens.is_some());
        let text = token.as_ref().and_then(|it| it["token"].as_str()).unwrap_or(content).to_owned();
        // The probability of a train of thought says nothing of its conclusion.
        let has_thought = content != written.trim()
            || ["reasoning", "reasoning_content"].iter().any(|it| choice["message"][it].as_str() > Some(""));
        let parts = choice["logprobs"]["content"].as_array().filter(|parts| !parts.is_empty() && !has_thought);
        let probability = parts.map(|all| all.iter().filter_map(|it| it["logprob"].as_f64()).sum::<f64>().exp());
        Ok(Reply { text, probability: probability.map(|it| it.min(1.0) as f32) })
    }

    /// One that was not cut short: the start of an oracle is often another oracle.
    fn whole_choice(&self, messages: &[Value], tokens: Option<&[String]>) -> Answer<Value> {
        loop {
            let mut reply = match self.exchange("POST", "chat/completions", &self.request(messages, tokens)) {
                Err(refusal) if refuses_a_setting(&refusal) && !self.is_plain.swap(true, Relaxed) => continue,
                reply => reply?,
            };
            let choice = reply.pointer_mut("/choices/0").map(Value::take).unwrap_or_default();
            if !choice["message"].is_object() {
                return Err(format!(
                    "the reply of {} has no message.\nCheck that --model names a chat API.",
                    self.host
                ));
            } else if choice["finish_reason"] == "content_filter" {
                return Err(format!("a content filter of {} cut an answer short.\nCheck the server.", self.host));
            } else if choice["finish_reason"] != "length" {
                return Ok(choice);
            } else if self.limit.load(Relaxed) + 1 == TOKEN_LIMITS.len() {
                let remedy = "Give the server a larger context, have the model reason less, or choose another.";
                let limit = TOKEN_LIMITS[self.limit.load(Relaxed)];
                return Err(format!(
                    "an answer of {} was cut short, with {limit} tokens allowed.\n{remedy}",
                    self.host
                ));
            }
            self.limit.fetch_add(1, Relaxed);
        }
    }

    fn request(&self, messages: &[Value], tokens: Option<&[String]>) -> String {
        let (model, limit) = (&self.model, TOKEN_LIMITS[self.limit.load(Relaxed)]);
        let mut request = match self.is_plain.load(Relaxed) {
            true => json!({"model": model, "messages": messages, "max_completion_tokens": limit}),
            false => json!({
                "model": model, "messages": messages, "temperature": 0, "max_tokens": limit,
                "logprobs": true, "top_logprobs": 1,
            }),
        };
        if let Some(tokens) = tokens {
            let schema = json!({
                "type": "object", "properties": {"token": {"type": "string", "enum": tokens}},
                "required": ["token"], "additionalProperties": false,
            });
            let format = json!({"name": "next_token", "strict": true, "schema": schema});
            request["response_format"] = json!({"type": "json_schema", "json_schema": format});
        }
        request.to_string()
    }

    fn exchange(&self, method: &str, path: &str, body: &str) -> Answer<Value> {
        let host = &self.host;
        let transient = |cause: &str, remedy: &str, wait| {
            Err(Transient(format!("{host} {cause}, in {} attempts.\n{remedy}", web::ATTEMPTS), wait))
        };
        web::retrying(web::BACKOFF, || match self.send(method, path, body) {
            Ok((200, _, text)) => {
                let remedy = "Check that --model names an OpenAI-compatible API.";
                serde_json::from_str(&text).map_err(|_| Permanent(format!("the reply of {host} is no JSON.\n{remedy}")))
            }
            Ok((status @ (408 | 429 | 500..), wait, text)) => {
                transient(&refusal(status, &text), "Check the server.", wait)
            }
            Ok((status, _, text)) => {
                let remedy = if matches!(status, 401 | 403) { KEY } else { "--model and --model-name" };
                Err(Permanent(format!("{host} {}.\nCheck {remedy}.", refusal(status, &text))))
            }
            Err(ureq::Error::Timeout(_)) => transient("does not answer in time", "Raise --model-timeout.", None),
            Err(error) => {
                transient(&format!("cannot be reached ({error})"), "Check --model, and that the server runs.", None)
            }
        })
    }

    fn send(&self, method: &str, path: &str, body: &str) -> Result<(u16, Option<Duration>, String), ureq::Error> {
        let mut request = Request::builder().method(method).uri(format!("{}/{path}", self.root));
        if let Some(authorization) = &self.authorization {
            request = request.header("authorization", authorization);
        }
        let mut reply = match body {
            "" => self.agent.run(request.body(())?)?,
            _ => self.agent.run(request.header("content-type", "application/json").body(body)?)?,
        };
        let text = String::from_utf8_lossy(&reply.body_mut().read_to_vec()?).into_owned();
        Ok((reply.status().as_u16(), web::retry_after(reply.headers()), text))
    }
}

fn refuses_a_setting(refusal: &str) -> bool {
    ["max_tokens", "temperature", "logprobs"].iter().any(|setting| refusal.contains(setting))
}

fn refusal(status: u16, body: &str) -> String {
    let parsed: Value = serde_json::from_str(body).unwrap_or_default();
    let message =
        [&parsed["error"]["message"], &parsed["error"], &parsed["message"]].into_iter().find_map(Value::as_str);
    format!("answers {status}{}", message.map_or(String::new(), |message| format!(" ({message})")))
}
