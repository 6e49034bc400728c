//! A setting that a configuration gave to a library's object, which the witness reads from its private fields.

use super::{Observer, Shown};
use crate::input::printer::quoted;

/// As `SetUp.java` reads them.
const READER: &str = r#"class ManticSettings {
    java.util.Set<String> texts = new java.util.TreeSet<>();
    ManticSettings read(Object it, String... path) throws Exception {
        String[] rest = java.util.Arrays.copyOfRange(path, Math.min(1, path.length), path.length);
        if (it instanceof Object[]) it = java.util.Arrays.asList((Object[]) it);
        if (it == null) return this;
        if (it instanceof java.util.Collection) { for (Object item : (java.util.Collection<?>) it) read(item, path); }
        else if (it instanceof java.util.Map) {
            if (path.length == 0) texts.add("a map");
            else if (path[0].equals("keySet()")) read(((java.util.Map<?, ?>) it).keySet(), rest);
            else if (path[0].equals("values()")) read(((java.util.Map<?, ?>) it).values(), rest);
        } else if (path.length == 0) texts.add(it instanceof Enum || it.getClass().getModule().isNamed() ? it.toString() : it.getClass().getName());
        else for (Class<?> type = it.getClass(); !type.getModule().isNamed(); type = type.getSuperclass())
            for (java.lang.reflect.Field field : type.getDeclaredFields())
                if (field.getName().equals(path[0]) && field.trySetAccessible()) read(field.get(it), rest);
        return this;
    }
    Object without(String... common) { texts.removeAll(java.util.Arrays.asList(common)); return texts; }
}"#;

pub const OBSERVER: Observer = Observer::new("setup", |printer, subject, difference| {
    let (object, details) = (printer.declare(subject.java).text, &difference.details);
    let (path, rest) = details.split_at(details.iter().position(String::is_empty).expect("the path has an end"));
    printer.plumb(Vec::from_iter(READER.split_whitespace()).join(" "));
    let steps = String::from_iter(path.iter().map(|it| format!(", {}", quoted(it))));
    let summary = match path.iter().rposition(|it| !it.ends_with("()")) {
        Some(last) => format!("sets {object} up with other {}", path[last..].join(".")),
        None => format!("sets {object} up as another class"),
    };
    let left_out = Vec::from_iter(rest[1..].iter().map(|it| quoted(it))).join(", ");
    Shown::with(format!("new ManticSettings().read({object}{steps}).without({left_out})"), summary)
});
