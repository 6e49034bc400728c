//! Names under which secrets are kept.

const WORDS: [&str; 11] = [
    "apikey",
    "authorization",
    "cookie",
    "credential",
    "jwt",
    "passw",
    "privatekey",
    "secret",
    "session",
    "signature",
    "token",
];

/// These also occur within harmless words, such as `author`, so [`is_secret_name`] leaves them to its callers.
pub const SHORT_SECRET_WORDS: [&str; 6] = ["auth", "dsn", "key", "pass", "pw", "pwd"];

/// Whether a field, a header, a variable or a setting of this name holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    let letters = name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    WORDS.iter().any(|word| letters.contains(word))
}
