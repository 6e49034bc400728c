//! Reads recordings whole, since a reply may feed a request that comes any time later.

use super::{Count, Found, Reading};
use crate::error::Result;
use crate::file::{Content, Log, Rest};
use crate::row::Stop;
use crate::time::Stamp;
use std::io::Read;
use traffic::LARGEST_HAR_MB;

pub fn read(reading: &mut Reading, logs: &[Log], count: Count) -> Result<Found> {
    let (mut requests, mut room) = (Vec::new(), LARGEST_HAR_MB << 20);
    for log in logs {
        reading.listener.reading(&log.name);
        let bytes = bytes(log, room).map_err(|stop| stop.in_log(&log.name))?;
        if bytes.is_empty() || !reading.digests.insert(twox_hash::XxHash3_64::oneshot(&bytes)) {
            continue;
        }
        room -= bytes.len() as u64;
        for (number, entry) in
            (1..).zip(traffic::read_har(&bytes).map_err(|cause| Stop::Whole(cause).in_log(&log.name))?)
        {
            match entry {
                Ok(request) => requests.push(request),
                Err(cause) => reading.reject(log, format!("entry {number}"), cause.to_owned()),
            }
        }
    }
    reading.listener.reading("the requests");
    let learned = traffic::learn(requests, reading.traffic.config, &reading.traffic.routes());
    for case in learned.cases {
        match reading.clock.place(Stamp::Utc(case.micros)) {
            Ok(moment) => count(case.micros, moment.day, case.flow as u32, case.key),
            Err(_) => reading.reject(&logs[0], String::new(), "a `startedDateTime` lies outside 1970 to 2199".into()),
        }
    }
    reading.summary.warnings.extend(learned.warnings.iter().map(|warning| format!("{}: {warning}", logs[0].name)));
    Ok(Found { flows: learned.flows.into_iter().map(Some).collect(), left_out: learned.left_out, draft: learned.draft })
}

fn bytes(log: &Log, room: u64) -> Result<Vec<u8>, Stop> {
    let too_large = || {
        Stop::Whole(format!(
            "one command reads at most {LARGEST_HAR_MB} MB of HAR. Record a shorter time, or leave out pictures and \
             scripts. An access log may be of any size."
        ))
    };
    let mut bytes = Vec::new();
    match log.open()? {
        Content::Empty => {}
        Content::Har(_)
            if log.path.as_ref().and_then(|path| path.metadata().ok()).is_some_and(|it| it.len() > room) =>
        {
            return Err(too_large());
        }
        Content::Har(mut window) => drop(Rest(&mut window).take(room + 1).read_to_end(&mut bytes)?),
        _ => return Err(Stop::Whole("it is no HAR, unlike the first log. Ingest it in a command of its own.".into())),
    }
    if bytes.len() as u64 > room { Err(too_large()) } else { Ok(bytes) }
}
