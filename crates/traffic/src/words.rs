//! What names and values look like.

/// Whole words, beside those that `text::is_secret_name` finds anywhere in a name.
const SECRET: &str = "auth bearer nonce otp pass passcode passphrase pin pwd sid";
const PERSONAL: &str = "address age author birth birthdate birthday card city customer cvc cvv diagnosis dob email \
                        ethnicity firstname fullname gender health iban income ip lastname lat latitude lng login lon \
                        longitude mail mobile name nationality nick nickname owner passport phone postal postcode race \
                        recipient religion salary sex ssn street surname tel user username zip zipcode";

/// `orderId`, `order_id` and `Order-ID` all give `order` and `id`.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut is_after_lower = false;
    for c in name.chars() {
        spaced.extend((is_after_lower && c.is_uppercase()).then_some(' '));
        spaced.push(if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
        is_after_lower = c.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

pub fn has_word(name: &str, among: &str) -> bool {
    words(name).iter().any(|word| among.split_whitespace().any(|it| it == word.trim_end_matches(char::is_numeric)))
}

/// The last key of a path such as `items[0].sku` or `tags[1]`.
pub fn last_key(path: &str) -> &str {
    let key = path.rsplit('.').next().unwrap_or_default();
    let (outer, inner) = key.trim_end_matches(']').rsplit_once('[').unwrap_or(("", key));
    if inner.bytes().all(|byte| byte.is_ascii_digit()) { last_key_or_empty(outer) } else { inner }
}

fn last_key_or_empty(path: &str) -> &str {
    if path.is_empty() { path } else { last_key(path) }
}

pub fn is_password(name: &str) -> bool {
    name.to_lowercase().contains("passw") || has_word(name, "pass pwd passphrase")
}

pub fn is_against_forgery(name: &str) -> bool {
    let name = name.to_lowercase();
    ["csrf", "xsrf", "authenticity_token", "verificationtoken"].iter().any(|it| name.contains(it)) || name == "_token"
}

pub fn is_secret(name: &str) -> bool {
    has_word(name, SECRET) || is_against_forgery(name) || text::is_secret_name(name)
}

/// `user.role` is not, but every part of an address is.
pub fn is_personal(path: &str) -> bool {
    has_word(last_key(path), PERSONAL) || has_word(path, "address card") || is_secret(last_key(path))
}

pub fn names_id(key: &str) -> bool {
    words(key)
        .last()
        .is_some_and(|last| ["id", "ids", "uuid", "guid", "pk", "slug", "key", "ref"].contains(&last.as_str()))
}

/// What an id is of: `order` for `orders` and for `orderId`.
pub fn noun(name: &str) -> String {
    let mut words = words(name);
    words.truncate(words.len() - usize::from(names_id(name)));
    let name = words.join("_");
    match name.strip_suffix('s') {
        Some(stem) if stem.ends_with("ie") => format!("{}y", &stem[..stem.len() - 2]),
        Some(stem) if ["sse", "xe", "che", "she"].iter().any(|end| stem.ends_with(end)) => {
            stem[..stem.len() - 1].into()
        }
        Some(stem) if !stem.ends_with(['s', 'u']) => stem.to_owned(),
        _ => name,
    }
}

/// A segment of a path that no programmer would have chosen as a name.
#[inline]
pub fn is_id(segment: &str) -> bool {
    let bytes = segment.as_bytes();
    if bytes.len() > 40 || !bytes.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_.$".contains(byte)) {
        return true;
    }
    let digits = bytes.iter().filter(|byte| byte.is_ascii_digit()).count();
    let humps = bytes.windows(2).filter(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()).count();
    let is_version = bytes.first() == Some(&b'v') && bytes.len() <= 8 && bytes.get(1).is_some_and(u8::is_ascii_digit);
    let is_hex = bytes.len() >= 8 && bytes.iter().all(u8::is_ascii_hexdigit);
    (digits > 0 && digits == bytes.len())
        || is_hex
        || (!is_version && (digits > 1 || (digits + humps > 1 && 3 * (digits + humps) >= bytes.len())))
}

/// As a programmer writes a constant: `paid`, `IN_STOCK`.
pub fn is_plain_word(text: &str) -> bool {
    let is_of =
        |letter: fn(&char) -> bool| text.chars().all(|c| letter(&c) || c.is_ascii_digit() || "_-/*".contains(c));
    text.len() <= 32 && (is_of(char::is_ascii_lowercase) || is_of(char::is_ascii_uppercase))
}

/// The kind of value that bots make up in its place. `day` is that of its request, as `2024-03-31`.
pub fn kind_of(text: &str, day: &str) -> String {
    let form: String = text.chars().take(40).map(|c| if c.is_ascii_digit() { '9' } else { c }).collect();
    let is_all = |test: fn(&u8) -> bool| text.bytes().all(|byte| test(&byte));
    let past = if text < day { "past " } else { "" };
    match text.split_once('@') {
        Some((user, host)) if !user.is_empty() && host.contains('.') && !text.contains(' ') => "email".into(),
        _ if text.starts_with("http://") || text.starts_with("https://") => "url".into(),
        _ if form == "9999-99-99" => format!("{past}date"),
        _ if form.starts_with("9999-99-99") => format!("{past}time"),
        _ if text.len() == 36 && text.split('-').map(str::len).eq([8, 4, 4, 4, 12]) => "uuid".into(),
        _ if form.starts_with("+9") && form.matches('9').count() > 6 => "phone".into(),
        _ if is_all(u8::is_ascii_digit) => format!("digits {}", text.len()),
        _ if text.len() >= 16 && is_all(u8::is_ascii_hexdigit) => format!("hex {}", text.len()),
        _ => "text".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_ids_are_told_apart() {
        for name in
            ["orders", "v1", "v2.1", "oauth2", "s3", "createRoom", "getUserById", "line-items", ".well-known", ""]
        {
            assert!(!is_id(name), "{name}");
        }
        for id in
            ["7", "ord_18", "deadbeef", "ann@example.org", "aB3dEfGh", "Zürich", "0b6f9c52-8f0e-4a7b-9d0e-1c2b3a4d5e6f"]
        {
            assert!(is_id(id), "{id}");
        }
        let nouns = ["orders", "orderId", "categories", "addresses", "status", "line-items", "id"].map(noun);
        assert_eq!(nouns, ["order", "order", "category", "address", "status", "line_item", ""]);
        assert_eq!(["a.b[0].c", "tags[1]", "user[email]", "[0]"].map(last_key), ["c", "tags", "email", ""]);
    }
}
