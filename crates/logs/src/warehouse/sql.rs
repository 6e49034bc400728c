//! Quoting, and the expressions that the two engines spell differently. Nothing of the user's enters SQL but here.

use super::engine::Kind;
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    Postgres,
    Trino,
}

pub fn identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// The parts of `schema.table`. One that holds a dot is written in double quotes.
pub fn table_parts(written: &str) -> Result<Vec<String>> {
    let (mut parts, mut part) = (Vec::new(), String::new());
    let mut chars = written.trim().chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '.' => parts.push(std::mem::take(&mut part)),
            '"' if part.is_empty() => {
                while let Some(c) = chars.next().filter(|&c| c != '"' || chars.next_if_eq(&'"').is_some()) {
                    part.push(c);
                }
            }
            _ => part.push(c),
        }
    }
    parts.push(part);
    if parts.len() > 3 || parts.iter().any(|part| part.is_empty() || part.contains('\0')) {
        return Err(Error::Input(format!("`{written}` is not the name of a table. Write it as table or schema.table")));
    }
    Ok(parts)
}

pub fn as_text(expression: &str) -> String {
    format!("CAST({expression} AS varchar)")
}

impl Dialect {
    pub fn literal(self, text: &str) -> String {
        let quoted = text.replace('\'', "''");
        match self {
            // This form means the same whatever `standard_conforming_strings` is.
            Dialect::Postgres => format!("E'{}'", quoted.replace('\\', "\\\\")),
            Dialect::Trino => format!("'{quoted}'"),
        }
    }

    /// SQL that gives the value as a file would hold it, so a list as JSON.
    pub fn text(self, expression: &str, kind: Kind) -> String {
        match (self, kind) {
            (Dialect::Postgres, Kind::List) => as_text(&format!("to_json({expression})")),
            (Dialect::Trino, Kind::List) => format!("json_format(CAST({expression} AS json))"),
            _ => as_text(expression),
        }
    }

    /// The text at `path` in a document. With `gathers`, a list on the way gives a list of what its items have.
    pub fn inside(self, expression: &str, kind: Kind, path: &[&str], gathers: bool) -> String {
        let (one, many) = match self {
            Dialect::Postgres => {
                let document = match kind {
                    Kind::Text => format!("CAST(NULLIF({expression}, '') AS jsonb)"),
                    _ => format!("to_jsonb({expression})"),
                };
                let keys: Vec<String> = path.iter().map(|key| self.literal(key)).collect();
                let steps: String = path.iter().map(|&key| format!(".{}", serde_json::Value::from(key))).collect();
                let all = format!("jsonb_path_query_array({document}, {})", self.literal(&format!("lax ${steps}")));
                (format!("({document} #>> CAST(ARRAY[{}] AS text[]))", keys.join(", ")), as_text(&all))
            }
            Dialect::Trino => {
                let document = match kind {
                    Kind::Json => format!("json_format({expression})"),
                    _ => format!("NULLIF({expression}, '')"),
                };
                let steps: String = path.iter().map(|key| format!(".{}", identifier(key))).collect();
                let arguments = format!("{document}, {}", self.literal(&format!("lax ${steps}")));
                (
                    format!("json_value({arguments})"),
                    format!("json_query({arguments} WITH ARRAY WRAPPER ERROR ON ERROR)"),
                )
            }
        };
        if gathers { format!("COALESCE({one}, {many})") } else { one }
    }

    /// Null if the text is no number.
    pub fn number(self, text: &str) -> String {
        match self {
            Dialect::Postgres => {
                format!("CASE WHEN {text} ~ '^-?[0-9]+([.][0-9]+)?$' THEN CAST({text} AS numeric) END")
            }
            Dialect::Trino => format!("TRY_CAST({text} AS decimal(30, 6))"),
        }
    }

    /// Null unless the text begins as ISO 8601 does, since PostgreSQL would guess at 01/02/2024.
    pub fn instant(self, text: &str) -> String {
        match self {
            Dialect::Postgres => {
                format!("CASE WHEN {text} ~ '^[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}' THEN CAST({text} AS timestamptz) END")
            }
            Dialect::Trino => {
                format!("TRY_CAST(regexp_replace({text}, '(?<=[0-9])T', ' ') AS timestamp(6) with time zone)")
            }
        }
    }

    /// One JSON list of the rows of a group, each a list of `texts`.
    pub fn gather(self, texts: &str, order: &str) -> String {
        match self {
            Dialect::Postgres => as_text(&format!("json_agg(ARRAY[{texts}] ORDER BY {order})")),
            Dialect::Trino => format!("json_format(CAST(array_agg(ARRAY[{texts}] ORDER BY {order}) AS json))"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quoted_name_comes_back_whatever_it_holds() {
        assert_eq!(table_parts("logs.Review Events").unwrap(), ["logs", "Review Events"]);
        assert!(table_parts("logs..events").is_err());
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..1_000 {
            let mut name =
                |_| (0..random.usize(1..5)).map(|_| random.choice(['a', '.', '"', ' ', ';']).unwrap()).collect();
            let parts: Vec<String> = (0..2).map(&mut name).collect();
            assert_eq!(table_parts(&format!("{}.{}", identifier(&parts[0]), identifier(&parts[1]))).unwrap(), parts);
        }
    }
}
