//! The answer to a request or a command, as expressions see it.

use crate::language::{REPLY_NAMES, Scope};
use flows::fact::Answer;
use minijinja::Value;
use minijinja::value::Serde;
use web::ureq::http::HeaderMap;
use web::ureq::http::header::{CONTENT_TYPE, LOCATION, SET_COOKIE};

pub struct Reply {
    pub status: i32,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn in_utf8(self) -> Reply {
        let media_type =
            self.headers.get(CONTENT_TYPE).and_then(|it| it.to_str().ok()).unwrap_or_default().to_lowercase();
        let label = media_type.split(';').find_map(|part| part.trim().strip_prefix("charset="));
        // Servlet containers state Latin-1 by default, whatever the body is.
        let label = label.map(|label| label.trim_matches('"')).filter(|&label| label != "iso-8859-1");
        Reply { body: text::decode(&self.body, label).into_owned().into_bytes(), ..self }
    }

    pub fn answer(&self) -> Answer {
        let location = self.headers.get(LOCATION).and_then(|it| it.to_str().ok());
        Answer::new(self.status as u16, serde_json::from_slice(&self.body).ok(), location)
    }

    pub fn scope(&self) -> Scope {
        let text = String::from_utf8_lossy(&self.body);
        let json = serde_json::from_str::<serde_json::Value>(&text);
        let body = json.map_or(Value::UNDEFINED, |json| Serde(json).into());
        let headers =
            self.headers.iter().map(|(name, value)| (name.as_str(), String::from_utf8_lossy(value.as_bytes())));
        let cookies = self.headers.get_all(SET_COOKIE).into_iter();
        let cookies = cookies.filter_map(|cookie| cookie.to_str().ok()?.split(';').next()?.split_once('='));
        let values = [self.status.into(), body, text.into(), Value::from_pairs(headers), Value::from_pairs(cookies)];
        REPLY_NAMES.into_iter().map(str::to_owned).zip(values).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_cookie_is_left_out_or_comes_without_its_attributes() {
        let whole = "session=a=1; Path=/; HttpOnly";
        fuzz::each_variation(&[whole], |cookie| {
            let Ok(header) = cookie.parse() else { return };
            let reply =
                Reply { status: 200, headers: HeaderMap::from_iter([(SET_COOKIE, header)]), body: cookie.into() };
            let session = reply.scope()["cookies"].get_attr("session").unwrap_or_default();
            assert!(session.as_str().is_none_or(|value| cookie.contains(value) && !value.contains(';')));
            assert!(session.as_str() == Some("a=1") || cookie != whole);
        });
    }
}
