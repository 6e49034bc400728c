//! The Java that asks Bean Validation or Jackson what it makes of an edited annotation.

use crate::api::{Callable, Callee};
use crate::edits::property;
use crate::input::Template;
use crate::{Api, routes};
use export::quoted;
use java::{Constant, DeclarationEdit, Method, Target, Type};
use model::MemberName;

const VALIDATION_PACKAGES: [&str; 2] = ["jakarta.validation", "javax.validation"];
const JACKSON_PACKAGES: [&str; 2] = ["tools.jackson", "com.fasterxml.jackson"];

/// Those that Spring Boot registers, each with what follows its name. Jackson 3 has them built in.
const JACKSON_MODULES: [(&str, &str); 4] = [
    ("com.fasterxml.jackson.datatype.jdk8.Jdk8Module", "()"),
    ("com.fasterxml.jackson.datatype.jsr310.JavaTimeModule", "()"),
    ("com.fasterxml.jackson.module.kotlin.KotlinModule", ".Builder().build()"),
    ("com.fasterxml.jackson.module.paramnames.ParameterNamesModule", "()"),
];

/// It needs no expression language, which a project may leave to its server.
const INTERPOLATOR: &str = "org.hibernate.validator.messageinterpolation.ParameterMessageInterpolator";

/// They decide more than one property's key and value.
const OF_WHOLE_OBJECT: [&str; 4] = ["JsonAnyGetter", "JsonSerialize", "JsonUnwrapped", "JsonValue"];

const OF_READING: [&str; 2] = ["JsonDeserialize", "JsonIgnoreProperties"];

const JSON_VALUES: [&str; 7] = ["\"a\"", "1", "true", "null", "[\"a\"]", "{}", "\"2024-01-31\""];

pub struct Probe {
    pub framework: Framework,
    pub inputs: Inputs,
    /// What follows the framework's object, in pieces around the arguments.
    pub pieces: Vec<String>,
    pub short_pieces: Vec<String>,
    pub constants: Vec<Constant>,
    pub question: Question,
}

/// The object that does a framework's work.
#[derive(Clone, PartialEq)]
pub struct Framework {
    pub class: String,
    pub construction: String,
    name: &'static str,
}

pub enum Inputs {
    Object(Type),
    Json,
    /// A handler's receiver and arguments.
    OfCall(Callable),
}

#[derive(Clone, Copy)]
pub enum Question {
    Violations,
    Writing,
    Reading,
}

impl Probe {
    pub fn template(&self) -> Template {
        let after = |start: &str, pieces: &[String]| [&[format!("{start}{}", pieces[0])], &pieces[1..]].concat();
        Template {
            full: after(&self.framework.construction, &self.pieces),
            short: after(self.framework.name, &self.short_pieces),
        }
    }
}

/// What a report calls the place of the edit: a property, a handler, or `class`.
pub fn member(api: &Api, edit: &DeclarationEdit) -> MemberName {
    match (&edit.target, handler(api, edit)) {
        (_, Some(method)) => crate::edits::member_name(api, &method.into()),
        (target, None) => {
            let name = property(target).unwrap_or("class".into());
            MemberName { class: edit.class.source_name.to_string(), name, params: None }
        }
    }
}

/// In the order in which to try them. There are none for the annotations of other frameworks.
pub fn of(api: &Api, edit: &DeclarationEdit) -> Vec<Probe> {
    let is_bound = matches!(edit.target, Target::Class) || property(&edit.target).is_some();
    let mut probes = Vec::new();
    if api.is_nameable(&Type::class(edit.class.name.clone())) {
        probes.extend(validator(api, edit).and_then(|it| match handler(api, edit) {
            Some(method) => of_arguments(api, edit, method, it),
            None => is_bound.then(|| of_constraints(edit, it)),
        }));
        if let Some(mapper) = mapper(api, edit).filter(|_| is_bound || is_of_whole_object(edit)) {
            probes.extend([writing(edit, mapper.clone()), reading(api, edit, mapper)]);
            // What is written may differ for other edits to the class.
            if edit.annotations.iter().any(|it| OF_READING.contains(&spec::simple_name(it))) {
                probes.reverse();
            }
        }
    }
    probes
}

fn has_class(api: &Api, name: &str) -> bool {
    api.old.class(name).is_some() && api.new.class(name).is_some()
}

fn validator(api: &Api, edit: &DeclarationEdit) -> Option<Framework> {
    let is_constraint = |name: &String| {
        name.ends_with(".validation.Valid")
            || api
                .new
                .class(name)
                .or(api.old.class(name))
                .is_some_and(|it| it.annotation("", &["Constraint"]).is_some())
    };
    let package = VALIDATION_PACKAGES.iter().find(|it| has_class(api, &format!("{it}.Validation")))?;
    (edit.annotations.iter().any(is_constraint) && has_class(api, INTERPOLATOR)).then(|| Framework {
        class: format!("{package}.Validator"),
        construction: format!(
            "{package}.Validation.byDefaultProvider().configure().messageInterpolator(new {INTERPOLATOR}())\
             .buildValidatorFactory().getValidator()"
        ),
        name: "validator",
    })
}

fn mapper(api: &Api, edit: &DeclarationEdit) -> Option<Framework> {
    let is_jacksons = |name: &String| JACKSON_PACKAGES.iter().any(|it| name.starts_with(it));
    let mut classes = JACKSON_PACKAGES.iter().map(|it| format!("{it}.databind.ObjectMapper"));
    let class = classes.find(|it| edit.annotations.iter().any(is_jacksons) && has_class(api, it))?;
    let modules = JACKSON_MODULES.iter().filter(|(module, _)| class.starts_with("com.") && has_class(api, module));
    let modules = String::from_iter(modules.map(|(module, rest)| format!(".registerModule(new {module}{rest})")));
    // Spring Boot's mapper ignores unknown keys, and they say nothing of one property.
    let is_lenient =
        !matches!(edit.target, Target::Class) || has_class(api, "org.springframework.boot.SpringApplication");
    let lenience = ".disable(com.fasterxml.jackson.databind.DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)";
    let lenience = if is_lenient && class.starts_with("com.") { lenience } else { "" };
    Some(Framework { construction: format!("new {class}(){modules}{lenience}"), class, name: "mapper" })
}

/// The method, if the edit is to a parameter that a request fills. Elsewhere nothing may validate it.
fn handler<'e>(api: &Api, edit: &'e DeclarationEdit) -> Option<&'e Method> {
    match &edit.target {
        Target::Method(method, Some(_)) if routes::of(&api.new, method).is_some() => Some(method),
        _ => None,
    }
}

const PATHS: &str = ".stream().map(broken -> broken.getPropertyPath().toString()).distinct()";

fn of_constraints(edit: &DeclarationEdit, framework: Framework) -> Probe {
    let shown = match property(&edit.target) {
        Some(name) => {
            let test = format!("path.split(\"[.\\\\[]\")[0].equals({})", quoted(&name));
            format!(".filter(path -> {test}).sorted().collect(java.util.stream.Collectors.toList())")
        }
        None => ".filter(String::isEmpty).count()".into(),
    };
    Probe {
        framework,
        inputs: Inputs::Object(Type::class(edit.class.name.clone())),
        pieces: vec![".validate(".into(), format!("){PATHS}{shown}")],
        short_pieces: vec![".validate(".into(), ")".into()],
        constants: constants(edit),
        question: Question::Violations,
    }
}

fn of_arguments(api: &Api, edit: &DeclarationEdit, method: &Method, framework: Framework) -> Option<Probe> {
    let callables = api.callables(&edit.class.name);
    let callable =
        callables.iter().find(|it| it.has_receiver() && it.method().is_some_and(|it| it.has_signature_of(method)))?;
    let types = method.erased_params.iter().map(|ty| format!(", {}.class", api.source_name(ty)));
    let lookup =
        format!("{}.class.getMethod({}{})", edit.class.source_name, quoted(&method.name), String::from_iter(types));
    let around = |start: &str, middle: String, end: String| {
        let commas = vec![", ".to_owned(); method.erased_params.len() - 1];
        [vec![start.into(), middle], commas, vec![end]].concat()
    };
    Some(Probe {
        framework,
        inputs: Inputs::OfCall(callable.clone()),
        pieces: around(
            ".forExecutables().validateParameters(",
            format!(", {lookup}, new Object[] {{"),
            format!("}}){PATHS}.count()"),
        ),
        short_pieces: around(".validateParameters(", format!(", {}, ", quoted(&method.name)), ").size()".into()),
        constants: constants(edit),
        question: Question::Violations,
    })
}

fn is_of_whole_object(edit: &DeclarationEdit) -> bool {
    edit.class.access.is_enum() || edit.annotations.iter().any(|it| OF_WHOLE_OBJECT.contains(&spec::simple_name(it)))
}

fn writing(edit: &DeclarationEdit, framework: Framework) -> Probe {
    let package = framework.class.trim_end_matches(".ObjectMapper");
    let keys = Vec::from_iter(keys(edit).iter().map(|it| quoted(it))).join(", ");
    let (pieces, short) = match matches!(edit.target, Target::Class) || is_of_whole_object(edit) {
        true => ([".writeValueAsString(".to_owned(), ")".into()], ".writeValueAsString("),
        false => (
            [format!(".<{package}.node.ObjectNode>valueToTree("), format!(").retain({keys}).toString()")],
            ".valueToTree(",
        ),
    };
    Probe {
        framework,
        inputs: Inputs::Object(Type::class(edit.class.name.clone())),
        pieces: pieces.into(),
        short_pieces: vec![short.into(), ")".into()],
        constants: constants(edit),
        question: Question::Writing,
    }
}

fn reading(api: &Api, edit: &DeclarationEdit, framework: Framework) -> Probe {
    let name = property(&edit.target).unwrap_or_default();
    let shows_it = |it: &&Callable| {
        let bare = ["get", "is"].iter().find_map(|start| it.name().strip_prefix(start));
        it.has_receiver() && it.erased_params().is_empty() && bare.unwrap_or(it.name()).eq_ignore_ascii_case(&name)
    };
    let shown = match api.callables(&edit.class.name).iter().find(shows_it).map(|it| &it.callee) {
        Some(Callee::Method(getter)) => format!(".{}()", getter.name),
        Some(Callee::Field(field)) => format!(".{}", field.name),
        None if edit.class.access.is_enum() => ".name()".into(),
        None => " != null".into(),
    };
    let keys = keys(edit).into_iter().chain(["unknown".into()]).map(|key| quoted(&key));
    let document = |key: String| match edit.class.access.is_enum() {
        true => vec![key],
        false => JSON_VALUES.map(|value| format!("{{{key}:{value}}}")).into(),
    };
    let around = |class: &str| vec![".readValue((String) ".to_owned(), format!(", {class}.class){shown}")];
    Probe {
        framework,
        inputs: Inputs::Json,
        pieces: around(&edit.class.source_name),
        short_pieces: [vec![".readValue(".into()], around(spec::simple_name(&edit.class.source_name)).split_off(1)]
            .concat(),
        constants: keys.flat_map(document).map(|it| Constant::String(it.encode_utf16().collect())).collect(),
        question: Question::Reading,
    }
}

/// What the property may be called in JSON.
fn keys(edit: &DeclarationEdit) -> Vec<String> {
    let name = property(&edit.target);
    let snake = |name: &String| {
        let word = |letter: char| letter.is_uppercase().then_some('_').into_iter().chain(letter.to_lowercase());
        name.chars().flat_map(word).collect()
    };
    let member = match &edit.target {
        Target::Field(field) => field.name.to_string(),
        Target::Method(method, _) => format!("{}{}", method.name, method.descriptor),
        Target::Class => String::new(),
    };
    // The annotation that names it need not be the one that changed.
    let kept = edit.class.annotation(&member, &["JsonProperty"]);
    let named = edit.texts.iter().flatten().map(String::as_str).chain(kept).flat_map(texts_in);
    let mut keys = Vec::new();
    for key in
        name.clone().into_iter().chain(name.iter().filter(|_| !edit.class.access.is_enum()).map(snake)).chain(named)
    {
        keys.extend((!keys.contains(&key)).then_some(key));
    }
    keys
}

/// The numbers and texts of the annotations, on both sides of which inputs must lie.
fn constants(edit: &DeclarationEdit) -> Vec<Constant> {
    let mut constants = Vec::new();
    for annotations in edit.texts.iter().flatten() {
        let words = annotations.split(|c: char| !c.is_ascii_digit() && c != '.' && c != '-');
        let number = |word: &str| word.parse().map(Constant::Long).or(word.parse().map(Constant::Double)).ok();
        constants.extend(words.filter_map(number));
        constants.extend(texts_in(annotations).iter().map(|it| Constant::String(it.encode_utf16().collect())));
    }
    constants
}

/// The string literals in annotations.
fn texts_in(annotations: &str) -> Vec<String> {
    let (mut texts, mut chars) = (Vec::new(), annotations.chars());
    while chars.any(|it| it == '"') {
        let next = || match chars.next()? {
            '"' => None,
            '\\' => chars.next(),
            other => Some(other),
        };
        texts.push(std::iter::from_fn(next).collect());
    }
    texts
}
