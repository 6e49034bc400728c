//! Posts an alert. The URL is a secret, as chat services make them, and no message shows it.

use crate::Error;
use std::str::FromStr;
use std::thread;
use std::time::Duration;
use web::ureq::{self, http::Uri};

const TRIES: usize = 3;
const TIMEOUT: Duration = Duration::from_secs(10);
const USUAL_WAIT: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(30);

pub struct Webhook(Uri);

impl FromStr for Webhook {
    type Err = Error;

    fn from_str(url: &str) -> Result<Webhook, Error> {
        let url = url.trim().parse::<Uri>().ok().filter(|url| matches!(url.scheme_str(), Some("http" | "https")));
        url.map(Webhook).ok_or_else(|| Error::Usage("the webhook must be a URL that begins with https://".into()))
    }
}

impl Webhook {
    pub fn post(&self, alert: &serde_json::Value) -> Result<(), Error> {
        let config = web::client().http_status_as_error(false).max_redirects(0).timeout_global(Some(TIMEOUT));
        let agent = config.proxy(web::proxy_for(&self.0.to_string())).build().new_agent();
        let alert = text::in_order(&alert.to_string());
        let mut tries = 0;
        loop {
            tries += 1;
            let (cause, wait) = match agent.post(&self.0).content_type("application/json").send(&alert) {
                Ok(reply) if reply.status().is_success() => return Ok(()),
                Ok(reply) => {
                    let may_pass = reply.status() == 429 || reply.status().is_server_error();
                    let wait = web::retry_after(reply.headers()).unwrap_or(USUAL_WAIT);
                    (format!("it answered {}", reply.status().as_u16()), may_pass.then_some(wait))
                }
                Err(ureq::Error::BadUri(_)) => ("its URL is malformed".to_owned(), None),
                Err(error) => (error.to_string(), Some(USUAL_WAIT)),
            };
            match wait {
                Some(wait) if tries < TRIES => thread::sleep(wait.min(LONGEST_WAIT)),
                _ => return Err(Error::Unable(format!("the alert did not reach the webhook: {cause}"))),
            }
        }
    }
}
