//! The client of the API that llama.cpp, vLLM and Ollama share.

use std::time::Duration;

use docs::Answer;
use serde_json::{Value, json};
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
}

pub(super) struct Reply {
    pub text: String,
    pub probability: Option<f32>,
}

const KEY: &str = "MANTIC_MODEL_KEY";
const ATTEMPTS: u32 = 4;
const FIRST_WAIT: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const MOST_TOKENS: u32 = 100;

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
        let client = web::client().http_status_as_error(false).max_redirects(0).timeout_global(Some(timeout));
        let server = Server { agent: client.build().new_agent(), root, host, authorization, model: String::new() };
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
        let mut request = json!({
            "model": self.model, "messages": messages, "temperature": 0, "max_tokens": MOST_TOKENS,
            "logprobs": true, "top_logprobs": 1,
        });
        if let Some(tokens) = tokens {
            let schema = json!({
                "type": "object", "properties": {"token": {"type": "string", "enum": tokens}},
                "required": ["token"], "additionalProperties": false,
            });
            let format = json!({"name": "next_token", "strict": true, "schema": schema});
            request["response_format"] = json!({"type": "json_schema", "json_schema": format});
        }
        let reply = self.exchange("POST", "chat/completions", &request.to_string())?;
        let choice = &reply["choices"][0];
        if !choice["message"].is_object() {
            return Err(format!("the reply of {} has no message.\nCheck that --model names a chat API.", self.host));
        }
        let content = choice["message"]["content"].as_str().unwrap_or_default();
        let token = serde_json::from_str::<Value>(content).ok().filter(|_| tokens.is_some());
        let text = token.as_ref().and_then(|it| it["token"].as_str()).unwrap_or(content.trim()).to_owned();
        let parts = choice["logprobs"]["content"].as_array().filter(|parts| !parts.is_empty());
        let probability = parts.map(|all| all.iter().filter_map(|it| it["logprob"].as_f64()).sum::<f64>().exp());
        Ok(Reply { text, probability: probability.map(|it| it.min(1.0) as f32) })
    }

    fn exchange(&self, method: &str, path: &str, body: &str) -> Answer<Value> {
        let (host, mut attempt) = (&self.host, 0);
        loop {
            let (cause, remedy, wait) = match self.send(method, path, body) {
                Ok((200, _, text)) => {
                    let remedy = "Check that --model names an OpenAI-compatible API.";
                    return serde_json::from_str(&text)
                        .map_err(|_| format!("the reply of {host} is no JSON.\n{remedy}"));
                }
                Ok((status @ (408 | 429 | 500..), wait, text)) => (refusal(status, &text), "Check the server.", wait),
                Ok((status, _, text)) => {
                    let remedy = if matches!(status, 401 | 403) { KEY } else { "--model and --model-name" };
                    return Err(format!("{host} {}.\nCheck {remedy}.", refusal(status, &text)));
                }
                Err(ureq::Error::Timeout(_)) => ("does not answer in time".into(), "Raise --model-timeout.", None),
                Err(error) => {
                    (format!("cannot be reached ({error})"), "Check --model, and that the server runs.", None)
                }
            };
            attempt += 1;
            if attempt == ATTEMPTS {
                return Err(format!("{host} {cause}, in {ATTEMPTS} attempts.\n{remedy}"));
            }
            std::thread::sleep(wait.unwrap_or(FIRST_WAIT * (1 << (attempt - 1))).min(LONGEST_WAIT));
        }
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

fn refusal(status: u16, body: &str) -> String {
    let parsed: Value = serde_json::from_str(body).unwrap_or_default();
    let message =
        [&parsed["error"]["message"], &parsed["error"], &parsed["message"]].into_iter().find_map(Value::as_str);
    format!("answers {status}{}", message.map_or(String::new(), |message| format!(" ({message})")))
}
