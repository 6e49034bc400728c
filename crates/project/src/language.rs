//! Tells sources from other files.

/// The endings of the other JVM languages.
const OTHER_LANGUAGES: [&str; 7] = [".aj", ".clj", ".cljc", ".groovy", ".kt", ".scala", ".xtend"];

/// Folders in `src/main` whose files some plugin turns into Java.
pub const GENERATOR_FOLDERS: [&str; 8] =
    ["antlr3", "antlr4", "avro", "java-templates", "javacc", "jflex", "proto", "thrift"];

/// The endings of what such plugins read from other folders too.
pub const GENERATOR_INPUTS: [&str; 10] =
    [".avsc", ".g4", ".graphql", ".graphqls", ".json", ".proto", ".wsdl", ".xsd", ".yaml", ".yml"];

/// Whether it is a source that only another compiler than javac reads.
pub fn is_foreign(path: &str) -> bool {
    OTHER_LANGUAGES.iter().any(|end| path.ends_with(end))
}

pub fn is_source(path: &str) -> bool {
    path.ends_with(".java") || is_foreign(path)
}
