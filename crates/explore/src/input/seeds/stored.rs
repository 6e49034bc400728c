//! A seed as it is kept between runs.

use java::Type;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use spec::Literal;
use std::sync::Arc;

#[derive(Serialize, Deserialize)]
pub struct Seed {
    literals: Vec<Value>,
    classes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Value(#[serde(with = "AnyLiteral")] Literal);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Literal")]
enum AnyLiteral {
    Null,
    Bool(bool),
    Char(u16),
    Byte(i8),
    Short(i16),
    Int(i32),
    Long(i64),
    Float(u32),
    Double(u64),
    String(#[serde(serialize_with = "write_units", deserialize_with = "read_units")] Arc<[u16]>),
}

fn write_units<S: Serializer>(units: &[u16], out: S) -> Result<S::Ok, S::Error> {
    units.serialize(out)
}

fn read_units<'d, D: Deserializer<'d>>(from: D) -> Result<Arc<[u16]>, D::Error> {
    Vec::deserialize(from).map(Arc::from)
}

impl From<super::Seed> for Seed {
    fn from(super::Seed { literals, classes }: super::Seed) -> Seed {
        Seed {
            literals: literals.into_iter().map(Value).collect(),
            classes: classes.iter().map(Type::type_name).collect(),
        }
    }
}

impl From<Seed> for super::Seed {
    fn from(Seed { literals, classes }: Seed) -> super::Seed {
        let classes = classes.iter().map(|name| jvm::type_named(name)).collect();
        super::Seed { literals: literals.into_iter().map(|it| it.0).collect(), classes }
    }
}
