//! What an OpenAPI or Swagger file says that a log does not: the routes, what to send, and where an id comes back.

use crate::routes::{Route, Segment};
use crate::template::{Fill, below};
use crate::words::{has_word, is_password, is_secret, names_id, noun};
use serde_json::Value;
use yaml_rust2::{Yaml, YamlLoader};

const METHODS: [&str; 6] = ["get", "post", "put", "patch", "delete", "head"];
/// A schema may hold itself.
const DEEPEST: usize = 6;

pub struct OpenApi(Value);

pub struct Operation<'a> {
    api: &'a OpenApi,
    path: &'a Value,
    json: &'a Value,
}

impl OpenApi {
    /// In JSON or YAML.
    pub fn parse(text: &str) -> Result<OpenApi, String> {
        let yaml = |_| YamlLoader::load_from_str(text).map(|documents| documents.first().map(json).unwrap_or_default());
        let document = serde_json::from_str(text)
            .or_else(yaml)
            .map_err(|error| format!("it is neither JSON nor YAML: {error}"))?;
        let api = OpenApi(document);
        if api.routes().is_empty() { Err("it has no `paths`, so it is no OpenAPI file".into()) } else { Ok(api) }
    }

    /// As in `GET /api/orders/{id}`.
    pub fn routes(&self) -> Vec<String> {
        self.operations().map(|(route, _)| route.to_string()).collect()
    }

    fn operations(&self) -> impl Iterator<Item = (Route, Operation<'_>)> {
        let server = self.0["servers"][0]["url"].as_str().or(self.0["basePath"].as_str()).unwrap_or_default();
        let base = server
            .split_once("//")
            .map_or(server, |(_, rest)| rest.find('/').map_or("", |start| &rest[start..]))
            .trim_end_matches('/');
        self.0["paths"].as_object().into_iter().flatten().flat_map(move |(name, path)| {
            METHODS.iter().filter_map(move |&method| {
                let operation = Operation { api: self, path, json: self.resolved(path).get(method)? };
                Some((Route::parse(&format!("{} {base}{name}", method.to_uppercase()))?, operation))
            })
        })
    }

    pub fn operation(&self, route: &Route) -> Option<Operation<'_>> {
        let is_alike = |a: &Segment, b: &Segment| a == b || matches!((a, b), (Segment::Value(_), Segment::Value(_)));
        let fits = |it: &Route| {
            it.method == route.method
                && it.segments.len() == route.segments.len()
                && it.segments.iter().zip(&route.segments).all(|(a, b)| is_alike(a, b))
        };
        self.operations().find(|(it, _)| fits(it)).map(|it| it.1)
    }

    /// The route that takes a password, and whose last name is one of these words.
    pub fn auth_step(&self, words: &str) -> Option<(Route, Operation<'_>)> {
        self.operations().find(|(route, operation)| {
            let is_named = route.names().next_back().is_some_and(|it| has_word(&it.replace(['-', '_'], ""), words));
            is_named
                && route.method == "POST"
                && route.values().next().is_none()
                && operation.body().1.iter().any(|it| is_password(&it.0))
        })
    }

    /// The header that carries a credential, and the text before that. There is none for a cookie.
    pub fn credential(&self) -> Option<(String, &'static str)> {
        let schemes =
            self.0["components"]["securitySchemes"].as_object().or(self.0["securityDefinitions"].as_object())?;
        schemes.values().find_map(|scheme| match (scheme["type"].as_str()?, scheme["in"].as_str()) {
            ("apiKey", Some("header")) => Some((scheme["name"].as_str()?.to_lowercase(), "")),
            ("apiKey", _) => None,
            (kind, _)
                if kind == "basic" || scheme["scheme"].as_str().is_some_and(|it| it.eq_ignore_ascii_case("basic")) =>
            {
                Some(("authorization".into(), "Basic "))
            }
            _ => Some(("authorization".into(), "Bearer ")),
        })
    }

    fn resolved<'a>(&'a self, json: &'a Value) -> &'a Value {
        let target = |it: &&'a Value| self.0.pointer(it["$ref"].as_str()?.strip_prefix('#')?);
        std::iter::successors(Some(json), target).take(DEEPEST).last().unwrap_or(json)
    }

    /// The schemas that a value must fit: this one, all that it is made of, and the first of its alternatives.
    fn parts<'a>(&'a self, schema: &'a Value, depth: usize) -> Vec<&'a Value> {
        let schema = self.resolved(schema);
        let first = |key| schema[key].as_array().and_then(|all| all.iter().find(|it| it["type"] != "null"));
        let inner = schema["allOf"].as_array().into_iter().flatten().chain(first("oneOf")).chain(first("anyOf"));
        [schema].into_iter().chain(inner.filter(|_| depth < DEEPEST).flat_map(|it| self.parts(it, depth + 1))).collect()
    }

    /// Adds a value for each field that the schema requires, or if it requires none, for each that is no list or object.
    fn fill(&self, schema: &Value, path: &str, depth: usize, fills: &mut Vec<(String, Fill)>) {
        let parts = self.parts(schema, 0);
        let get = |key: &str| parts.iter().find_map(|part| part.get(key)).unwrap_or(&Value::Null);
        let required: Vec<&Value> = parts.iter().filter_map(|part| part["required"].as_array()).flatten().collect();
        let properties: Vec<_> = parts.iter().filter_map(|part| part["properties"].as_object()).flatten().collect();
        if depth == DEEPEST {
            return;
        }
        let is_scalar = |schema| {
            self.parts(schema, 0)
                .iter()
                .all(|it| it["type"] != "object" && it.get("properties").is_none() && it.get("items").is_none())
        };
        let before = fills.len();
        for (name, inner) in &properties {
            let is_usual = !names_id(name) && (is_scalar(inner) || (depth == 0 && *name == "data"));
            let is_wanted = required.iter().any(|it| it.as_str() == Some(name)) || (required.is_empty() && is_usual);
            if is_wanted && self.resolved(inner)["readOnly"] != true && flows::fact::is_key(name) {
                self.fill(inner, format!("{path}.{name}").trim_start_matches('.'), depth + 1, fills);
            }
        }
        if !get("items").is_null() {
            self.fill(get("items"), &format!("{path}[0]"), depth + 1, fills);
        } else if fills.len() == before && !path.is_empty() {
            let empty = (!properties.is_empty()).then(|| Fill::Constant(serde_json::json!({})));
            fills.push((path.to_owned(), empty.unwrap_or_else(|| leaf(crate::words::last_key(path), &get))));
        }
    }

    /// The expression for the shallowest field of a schema that `is_it`.
    fn find(&self, schema: &Value, is_it: &dyn Fn(&str) -> bool) -> Option<String> {
        let mut level = vec![(String::new(), schema)];
        for _ in 0..3 {
            let mut next = Vec::new();
            for (path, part) in
                level.iter().flat_map(|(path, schema)| self.parts(schema, 0).into_iter().map(move |it| (path, it)))
            {
                next.extend(part.get("items").map(|items| (format!("{path}[0]"), items)));
                next.extend(
                    part["properties"]
                        .as_object()
                        .into_iter()
                        .flatten()
                        .map(|(name, it)| (format!("{path}.{name}"), it)),
                );
            }
            if let Some((path, _)) =
                next.iter().find(|(path, _)| !path.ends_with(']') && is_it(crate::words::last_key(path)))
            {
                return Some(below("body", path));
            }
            level = next;
        }
        None
    }
}

fn leaf<'a>(name: &str, get: &dyn Fn(&str) -> &'a Value) -> Fill {
    let kind = get("type").as_str().or(get("type")[0].as_str()).unwrap_or("string");
    let made_up = |kind: &str| Fill::Expression(format!("made_up('{kind}')"));
    let given = [&get("enum")[0], get("const"), get("example"), &get("examples")[0], get("default")]
        .into_iter()
        .find(|it| !it.is_null());
    // A name in an example is taken after the first run.
    let must_be_fresh = kind == "string"
        && get("enum").is_null()
        && get("pattern").is_null()
        && (crate::words::is_personal(name) || has_word(name, "title slug"));
    if let Some(given) = given.filter(|it| !must_be_fresh && !it.is_object() && !it.is_array()) {
        return Fill::Constant(given.clone());
    }
    let least = get("minimum").as_i64().or(get("exclusiveMinimum").as_i64().map(|it| it.saturating_add(1)));
    let length = get("minLength").as_u64().unwrap_or(0).max(15).min(get("maxLength").as_u64().unwrap_or(u64::MAX));
    match (kind, get("format").as_str().unwrap_or_default()) {
        ("integer" | "number", _) => {
            Fill::Constant(least.unwrap_or(1).max(1).min(get("maximum").as_i64().unwrap_or(i64::MAX)).into())
        }
        ("boolean", _) => Fill::Constant(false.into()),
        ("object", _) => Fill::Constant(serde_json::json!({})),
        (_, format @ ("email" | "uuid" | "date")) => made_up(format),
        (_, "date-time") => made_up("time"),
        (_, "uri" | "url") => made_up("url"),
        _ if is_password(name) => made_up("password"),
        _ if has_word(name, "email") => made_up("email"),
        _ if length != 15 => made_up(&format!("text {length}")),
        _ => made_up("text"),
    }
}

impl Operation<'_> {
    fn parameters(&self, place: &'static str) -> impl Iterator<Item = &Value> {
        let all = [self.path, self.json].into_iter().filter_map(|it| it["parameters"].as_array()).flatten();
        all.map(|it| self.api.resolved(it)).filter(move |it| it["in"] == place)
    }

    /// The required fields of the `query`, or of Swagger's `formData`.
    pub fn fields(&self, place: &'static str) -> Vec<(String, Fill)> {
        let mut fills = Vec::new();
        for parameter in self.parameters(place).filter(|it| it["required"] == true) {
            self.api.fill(
                parameter.get("schema").unwrap_or(parameter),
                parameter["name"].as_str().unwrap_or_default(),
                0,
                &mut fills,
            );
        }
        fills
    }

    /// Whether it is a form, and its fields.
    pub fn body(&self) -> (bool, Vec<(String, Fill)>) {
        let content = self.api.resolved(&self.json["requestBody"])["content"].as_object();
        let of = |word| {
            content.into_iter().flatten().find(|(media_type, _)| media_type.contains(word)).map(|it| &it.1["schema"])
        };
        let json = of("json").or(self.parameters("body").next().map(|it| &it["schema"]));
        let mut fills = self.fields("formData");
        json.or(of("urlencoded")).into_iter().for_each(|schema| self.api.fill(schema, "", 0, &mut fills));
        (json.is_none() && !fills.is_empty(), fills)
    }

    fn success(&self) -> Option<&Value> {
        self.json["responses"]
            .as_object()?
            .iter()
            .find(|(status, _)| status.starts_with('2'))
            .map(|it| self.api.resolved(it.1))
    }

    fn find(&self, is_it: &dyn Fn(&str) -> bool) -> Option<String> {
        let reply = self.success()?;
        self.api.find(
            reply.get("schema").or_else(|| Some(&reply["content"].as_object()?.values().next()?["schema"]))?,
            is_it,
        )
    }

    /// The expression for the id of a resource of this kind in its reply, or of the first in a list.
    pub fn id(&self, kind: &str) -> Option<String> {
        self.find(&|key| key == "id")
            .or_else(|| self.find(&|key| names_id(key) && ["", kind].contains(&noun(key).as_str())))
    }

    pub fn token(&self) -> Option<String> {
        self.find(&|key| has_word(key, "access")).or_else(|| self.find(&|key| is_secret(key) || key == "key"))
    }
}

fn json(yaml: &Yaml) -> Value {
    match yaml {
        Yaml::String(text) => text.as_str().into(),
        Yaml::Integer(number) => (*number).into(),
        Yaml::Real(_) => yaml.as_f64().into(),
        Yaml::Boolean(truth) => (*truth).into(),
        Yaml::Array(items) => items.iter().map(json).collect(),
        Yaml::Hash(fields) => {
            let key = |key: &Yaml| key.as_str().map_or_else(|| json(key).to_string(), str::to_owned);
            fields.iter().map(|(name, value)| (key(name), json(value))).collect()
        }
        _ => Value::Null,
    }
}
