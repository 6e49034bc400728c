//! The values that an HTML page asks a client to send back, such as a token against forged requests.

/// The name and value of each `<input>`, and the name and content of each `<meta>`.
pub fn page_fields(html: &str) -> Vec<(String, String)> {
    let field = |tag: &str| {
        let (element, rest) = tag.split_once(char::is_whitespace)?;
        let key =
            [("input", "value"), ("meta", "content")].into_iter().find(|it| element.eq_ignore_ascii_case(it.0))?.1;
        let attributes = attributes(rest);
        let get = |wanted| attributes.iter().find(|it| it.0.eq_ignore_ascii_case(wanted)).map(|it| unescaped(it.1));
        Some((get("name")?, get(key)?))
    };
    html.split('<').filter_map(field).collect()
}

fn attributes(mut rest: &str) -> Vec<(&str, &str)> {
    let mut found = Vec::new();
    while let Some((names, after)) = rest.split_once('=').filter(|(names, _)| !names.contains('>')) {
        let after = after.trim_start();
        let value;
        (value, rest) = match after.chars().next() {
            Some(quote @ ('"' | '\'')) => after[1..].split_once(quote).unwrap_or_default(),
            _ => after.split_at(after.find(|c: char| c.is_whitespace() || c == '>').unwrap_or(after.len())),
        };
        found.push((names.split_whitespace().last().unwrap_or_default(), value));
    }
    found
}

fn unescaped(value: &str) -> String {
    let character = |name: &str| match name.strip_prefix('#') {
        Some(number) => match number.strip_prefix(['x', 'X']) {
            Some(hex) => char::from_u32(u32::from_str_radix(hex, 16).ok()?),
            None => char::from_u32(number.parse().ok()?),
        },
        None => {
            [("amp", '&'), ("quot", '"'), ("lt", '<'), ("gt", '>')].into_iter().find(|it| it.0 == name).map(|it| it.1)
        }
    };
    let mut parts = value.split('&');
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| match part.split_once(';').and_then(|(name, rest)| Some((character(name)?, rest))) {
        Some((c, rest)) => format!("{text}{c}{rest}"),
        None => format!("{text}&{part}"),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn fields_are_found_however_they_are_quoted() {
        let page = r#"<META content='a&#43;b&amp;&c' name=csrf><p>x=1</p><input hidden name="t" value="=>"/><input name=q> value=2"#;
        assert_eq!(super::page_fields(page), [("csrf".into(), "a+b&&c".into()), ("t".into(), "=>".into())]);
    }
}
