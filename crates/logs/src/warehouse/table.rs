//! Finds the mapped columns in a table.

use super::engine::{Kind, Session};
use super::sql::{self, Dialect};
use super::time::Time;
use crate::error::{Error, Result};
use crate::mapping::{self, Column, Mapping, Role};

/// A value that can be grouped by.
#[derive(Clone)]
pub struct Field {
    pub sql: String,
    pub kind: Kind,
}

pub struct Table {
    pub dialect: Dialect,
    /// For messages.
    pub name: String,
    pub sql: String,
    /// By column.
    pub fields: Vec<Option<Field>>,
    pub time: Time,
}

impl Table {
    pub fn describe(session: &mut Session, written: &str, mapping: &Mapping) -> Result<Table> {
        let parts = sql::table_parts(written)?;
        let (name, sql) =
            (parts.join("."), parts.iter().map(|part| sql::identifier(part)).collect::<Vec<_>>().join("."));
        let refusal = |cause: String| Error::Input(format!("{name}: {cause}"));
        let (names, kinds): (Vec<_>, Vec<_>) = session.columns("*", &sql)?.into_iter().unzip();
        let mut fields = Vec::new();
        for column in &mapping.columns {
            let found = column.find_outer(&names).map_err(refusal)?;
            let outer = found.map(|(at, path)| (Field { sql: sql::identifier(&names[at]), kind: kinds[at] }, path));
            fields.push(outer.map(|(field, path)| descend(session, &sql, column, field, path)).transpose()?);
        }
        mapping::require(&mapping.columns, |column| fields[column].is_some(), &names).map_err(refusal)?;
        let time = fields[Mapping::TIME].as_ref().expect("the time is required");
        let time = Time::of(session, &sql, time, mapping)?;
        Ok(Table { dialect: session.engine.dialect(), name, sql, fields, time })
    }
}

fn descend(session: &mut Session, table: &str, column: &Column, mut field: Field, path: &str) -> Result<Field> {
    let dialect = session.engine.dialect();
    let refusal = |cause: &str| Error::Input(format!("`{}` {cause}", column.name));
    let keys: Vec<&str> = path.split('.').filter(|key| !key.is_empty()).collect();
    let mut keys = &keys[..];
    loop {
        let members = |keys: &[&str]| keys.iter().map(|key| format!(".{}", sql::identifier(key))).collect::<String>();
        let (sql, rest) = match (dialect, field.kind, keys) {
            (_, Kind::Record | Kind::Map, []) => return Err(refusal("holds an object; map one of its fields")),
            (Dialect::Trino, Kind::Record, [key, rest @ ..]) => (format!("{}{}", field.sql, members(&[key])), rest),
            (Dialect::Trino, Kind::Map, [key, rest @ ..]) => {
                (format!("element_at({}, {})", field.sql, dialect.literal(key)), rest)
            }
            (Dialect::Trino, Kind::List, [_, ..]) => {
                (format!("transform({}, it -> it{})", field.sql, members(keys)), &[][..])
            }
            (_, Kind::Json, _) | (_, Kind::Text | Kind::Record | Kind::List, [_, ..]) => {
                let gathers = column.role.is_set() || matches!(column.role, Role::Text(_));
                return Ok(Field { sql: dialect.inside(&field.sql, field.kind, keys, gathers), kind: Kind::Text });
            }
            (_, _, []) => return Ok(field),
            _ => return Err(refusal("leads into a column that has no fields")),
        };
        field = Field { kind: session.columns(&sql, table)?.first().map_or(Kind::Other, |(_, kind)| *kind), sql };
        keys = rest;
    }
}
