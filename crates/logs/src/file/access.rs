//! The common and combined formats of Apache's and nginx's access logs, with or without the virtual host.

use super::window::Window;
use crate::mapping::{self, Column};
use crate::row::{Consumer, Place, Row, Stop};
use crate::time::Stamp;
use jiff::Timestamp;
use memchr::{memchr, memchr2};

pub const NAMES: [&str; 8] = ["time", "client", "user", "method", "path", "status", "referer", "agent"];
const LINES_TO_TELL: usize = 20;

pub fn begins(text: &[u8]) -> bool {
    let lines = || text.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty()).take(LINES_TO_TELL);
    // A server may write its other messages into the same stream.
    3 * lines().filter(|line| split(line).is_some()).count() > lines().count()
}

pub fn read(window: &mut Window, columns: &[Column], consumer: &mut impl Consumer) -> Result<(), Stop> {
    let places = mapping::locate(columns, &NAMES.map(str::to_owned)).map_err(Stop::Whole)?;
    window.each_line(|line, place: Place| match split(line) {
        Some(fields) => consumer.offer(&mut Line { stamp: stamp(fields[0]), fields, places: &places }, place),
        None => {
            consumer.reject(place, "it is no line of an access log".into());
            Ok(())
        }
    })
}

/// The fields of a line, in the order of `NAMES`.
#[inline]
fn split(line: &[u8]) -> Option<[&[u8]; 8]> {
    let open = memchr(b'[', line).filter(|&it| it > 0).or_else(|| Some(1 + memchr(b'[', line.get(1..)?)?))?;
    let close = open + memchr(b']', &line[open..])?;
    let mut who = line[..open].trim_ascii_end().rsplit(|&byte| byte == b' ');
    let (user, _, client) = (who.next()?, who.next()?, who.next()?);
    let (request, rest) = quoted(&line[close + 1..])?;
    let status = rest.trim_ascii_start().get(..3).filter(|it| it.iter().all(u8::is_ascii_digit))?;
    let (referer, rest) = quoted(rest).unwrap_or_default();
    let (method, target) =
        memchr(b' ', request).map_or((request, &[][..]), |space| (&request[..space], &request[space + 1..]));
    let path = &target[..memchr(b' ', target).unwrap_or(target.len())];
    let given = |field| if field == b"-" { &[][..] } else { field };
    Some([
        &line[open + 1..close],
        client,
        given(user),
        method,
        path,
        status,
        given(referer),
        given(quoted(rest).unwrap_or_default().0),
    ])
}

/// The first text in quotes, and what follows. Apache writes a quote within it as `\"`.
#[inline]
fn quoted(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let start = text.iter().position(|&byte| byte == b'"')? + 1;
    let mut end = start;
    loop {
        end += memchr2(b'"', b'\\', text.get(end..)?)?;
        if text[end] == b'"' {
            return Some((&text[start..end], &text[end + 1..]));
        }
        end += 2;
    }
}

/// Any other form is left to the clock.
#[inline]
fn stamp(time: &[u8]) -> Option<Stamp> {
    Some(Stamp::Utc(Timestamp::strptime("%d/%b/%Y:%H:%M:%S %z", time).ok()?.as_microsecond()))
}

struct Line<'a> {
    fields: [&'a [u8]; 8],
    /// By column.
    places: &'a [Option<usize>],
    stamp: Option<Stamp>,
}

impl Row for Line<'_> {
    #[inline]
    fn text(&mut self, column: usize) -> Option<&[u8]> {
        Some(self.fields[self.places[column]?])
    }

    #[inline]
    fn stamp(&self, column: usize) -> Option<Stamp> {
        self.stamp.filter(|_| self.places[column] == Some(0))
    }
}
