//! Posts an alert. The URL is a secret, as chat services make them, and no message shows it.

use crate::Error;
use std::str::FromStr;
use std::time::Duration;
use web::Failure::{Permanent, Transient};
use web::ureq::{self, http::Uri};

const RETRIES: usize = 2;
const TIMEOUT: Duration = Duration::from_secs(10);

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
        let post = || match agent.post(&self.0).content_type("application/json").send(&alert) {
            Ok(reply) => match reply.status().as_u16() {
                200..300 => Ok(()),
                status @ (429 | 500..) => {
                    Err(Transient(format!("it answered {status}"), web::retry_after(reply.headers())))
                }
                status => Err(Permanent(format!("it answered {status}"))),
            },
            Err(ureq::Error::BadUri(_)) => Err(Permanent("its URL is malformed".to_owned())),
            Err(error) => Err(Transient(error.to_string(), None)),
        };
        web::retrying(web::BACKOFF.with_max_times(RETRIES), post)
            .map_err(|cause| Error::Unable(format!("the alert did not reach the webhook: {cause}")))
    }
}
