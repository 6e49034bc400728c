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

/// The fields of a message, up to the first that is damaged.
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

#[cfg(test)]
mod tests {
    use super::*;

    fn message(number: u8, parts: &[&[u8]]) -> Vec<u8> {
        let content = parts.concat();
        [&[number << 3 | 2, content.len() as u8 | 0x80, (content.len() >> 7) as u8], &content[..]].concat()
    }

    #[test]
    fn a_span_is_read_among_fields_of_every_type_and_a_cut_one_is_not() {
        let statement = format!("DELETE FROM carts{:200}", "");
        let attribute =
            message(9, &[&message(1, &[b"db.statement"]), &message(2, &[&message(1, &[statement.as_bytes()])])]);
        let (kind, time, flags) = ([6 << 3, 3], [7 << 3 | 1, 1, 2, 3, 4, 5, 6, 7, 8], [0x85, 0x01, 0, 1, 0, 0]);
        let span =
            message(2, &[&message(1, &[&[0xAB, 0x01]]), &flags, &message(4, &[&[0x0F]]), &kind, &time, &attribute]);
        let request = message(1, &[&message(1, &[b"resource"]), &message(2, &[&span])]);
        let [span] = &spans(&request)[..] else { panic!() };
        assert_eq!((&*span.trace, &*span.parent, span.kind), ("ab01", "0f", 3));
        assert_eq!(span.get(&["db.statement"]), Some(&*statement));
        (0..request.len()).for_each(|end| assert!(spans(&request[..end]).is_empty()));
    }
}
