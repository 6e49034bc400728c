//! Reads spans from OTLP's binary form. The numbers are those of the fields in `trace.proto` and `common.proto`.

use flows::span::Span;

#[derive(Clone, Copy)]
enum Field<'a> {
    Number(u64),
    Bytes(&'a [u8]),
}

pub fn spans(request: &[u8]) -> Vec<Span> {
    messages(request, 1)
        .flat_map(|resource| messages(resource, 2))
        .flat_map(|scope| messages(scope, 2))
        .map(span)
        .collect()
}

fn span(message: &[u8]) -> Span {
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    let mut span = Span::default();
    for field in fields(message) {
        match field {
            (1, Field::Bytes(id)) => span.trace = hex(id),
            (2, Field::Bytes(id)) => span.id = hex(id),
            (4, Field::Bytes(id)) => span.parent = hex(id),
            (6, Field::Number(kind)) => span.kind = kind,
            (9, Field::Bytes(pair)) => {
                let value = messages(pair, 2).flat_map(|value| messages(value, 1)).next();
                messages(pair, 1).zip(value).for_each(|(key, value)| span.set(&text(key), text(value)));
            }
            _ => {}
        }
    }
    span
}

fn messages(message: &[u8], wanted: u64) -> impl Iterator<Item = &[u8]> {
    fields(message).filter_map(move |field| match field {
        (number, Field::Bytes(bytes)) if number == wanted => Some(bytes),
        _ => None,
    })
}

/// Up to the first that is damaged.
fn fields(mut rest: &[u8]) -> impl Iterator<Item = (u64, Field<'_>)> {
    std::iter::from_fn(move || {
        let tag = varint(&mut rest)?;
        let length = match tag & 7 {
            0 => return Some((tag >> 3, Field::Number(varint(&mut rest)?))),
            1 => 8,
            2 => varint(&mut rest)?.try_into().ok()?,
            5 => 4,
            _ => return None,
        };
        Some((tag >> 3, Field::Bytes(rest.split_off(..length)?)))
    })
}

fn varint(rest: &mut &[u8]) -> Option<u64> {
    let length = rest.iter().take(10).position(|byte| byte & 0x80 == 0)? + 1;
    Some(rest.split_off(..length)?.iter().rev().fold(0, |number, byte| number << 7 | u64::from(byte & 0x7F)))
}
