//! Brings the events of each case together, however far apart they lie, by a merge sort on disk.

use flows::Day;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;

/// 48 MB of them.
const EVENTS_IN_MEMORY: usize = 1_000_000;
/// So many events are read at once from each sorted run, while the runs are merged.
const EVENTS_A_READ: usize = 512;
/// More than this in one case means that its id is a placeholder, such as "unknown".
pub const MOST_STEPS: usize = 10_000;

/// Why such a case is rejected whole: with a step missing, it would be a flow that never happened.
pub const HAS_HOLE: &str = "the rest of a case that has a rejected row";

/// The order of the fields is the order of a flow's steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Event {
    /// A hash of 128 bits, so that no id reaches the disk and no two collide.
    pub case: [u64; 2],
    pub micros: i64,
    /// From the `order` column, or else the place of its row among all that were read.
    pub order: i64,
    pub step: u32,
    pub day: Day,
    /// The number of the log that had it.
    pub log: u32,
}

const WORDS: usize = 6;
pub const EVENT_BYTES: usize = WORDS * 8;

impl Event {
    /// Stands for a rejected row. It comes before all events of its case.
    pub fn hole(case: [u64; 2]) -> Event {
        Event { case, micros: i64::MIN, order: 0, step: 0, day: Day(0), log: 0 }
    }

    pub fn is_hole(&self) -> bool {
        self.micros == i64::MIN
    }

    pub fn write(&self, to: &mut impl Write) -> io::Result<()> {
        let step_and_day = u64::from(self.step) << 32 | u64::from(self.day.0 as u32);
        let words = [self.case[0], self.case[1], self.micros as u64, self.order as u64, step_and_day, self.log.into()];
        to.write_all(words.map(u64::to_le_bytes).as_flattened())
    }

    pub fn read(bytes: &[u8; EVENT_BYTES]) -> Event {
        let word = |at: usize| u64::from_le_bytes(bytes.as_chunks().0[at]);
        Event {
            case: [word(0), word(1)],
            micros: word(2) as i64,
            order: word(3) as i64,
            step: (word(4) >> 32) as u32,
            day: Day(word(4) as i32),
            log: word(5) as u32,
        }
    }
}

pub struct Cases {
    events: Vec<Event>,
    capacity: usize,
    /// Holds the sorted runs one after the other. It has no name, so it goes when the process does.
    file: Option<File>,
    /// Places in the file, counted in events.
    runs: Vec<Range<usize>>,
}

impl Default for Cases {
    fn default() -> Cases {
        Cases { events: Vec::new(), capacity: EVENTS_IN_MEMORY, file: None, runs: Vec::new() }
    }
}

pub fn too_long() -> String {
    format!("a case has more than {}, so its id must be a placeholder", text::counted(MOST_STEPS, "event"))
}

/// Leaves out the events that overlapping logs repeat, and returns their number. A log's own repeats are real.
pub fn drop_copies(events: &mut Vec<Event>) -> u64 {
    let before = events.len();
    if events.iter().any(|event| event.log != events[0].log) {
        let mut first_logs = FxHashMap::default();
        events.retain(|event| *first_logs.entry((event.micros, event.step)).or_insert(event.log) == event.log);
    }
    (before - events.len()) as u64
}

/// In a log that has its latest rows first, the lower of two rows with the same time came first.
pub fn reverse_ties(events: &mut [Event]) {
    events.chunk_by_mut(|a, b| (a.micros, a.log) == (b.micros, b.log)).for_each(<[Event]>::reverse);
}

impl Cases {
    pub fn add(&mut self, event: Event) -> io::Result<()> {
        if self.events.len() == self.capacity {
            self.spill()?;
        }
        self.events.push(event);
        Ok(())
    }

    fn spill(&mut self) -> io::Result<()> {
        let file = match &self.file {
            Some(file) => file,
            None => self.file.insert(tempfile::tempfile()?),
        };
        let start = self.runs.last().map_or(0, |run| run.end);
        self.runs.push(start..start + self.events.len());
        self.events.sort_unstable();
        let mut writer = BufWriter::with_capacity(1 << 16, file);
        self.events.drain(..).try_for_each(|event| event.write(&mut writer))?;
        writer.flush()
    }

    /// Visits each case with its first events, at most `MOST_STEPS`, and the number of all.
    pub fn for_each(self, mut visit: impl FnMut(&mut Vec<Event>, u64)) -> io::Result<()> {
        let mut case: Vec<Event> = Vec::new();
        let mut length = 0;
        self.in_order(|event| {
            if case.first().is_some_and(|first| first.case != event.case) {
                visit(&mut case, length);
                case.clear();
                length = 0;
            }
            length += 1;
            if case.len() < MOST_STEPS {
                case.push(event);
            }
        })?;
        if !case.is_empty() {
            visit(&mut case, length);
        }
        Ok(())
    }

    fn in_order(mut self, mut visit: impl FnMut(Event)) -> io::Result<()> {
        self.events.sort_unstable_by(|a, b| b.cmp(a));
        let mut runs: Vec<Run> = self.runs.into_iter().map(|unread| Run { unread, ahead: Vec::new() }).collect();
        runs.push(Run { unread: 0..0, ahead: self.events });
        let mut heads = BinaryHeap::new();
        for (number, run) in runs.iter_mut().enumerate() {
            heads.extend(run.next(self.file.as_ref())?.map(|event| Reverse((event, number))));
        }
        while let Some(Reverse((event, number))) = heads.pop() {
            visit(event);
            heads.extend(runs[number].next(self.file.as_ref())?.map(|event| Reverse((event, number))));
        }
        Ok(())
    }
}

struct Run {
    unread: Range<usize>,
    /// The next event is the last.
    ahead: Vec<Event>,
}

impl Run {
    fn next(&mut self, file: Option<&File>) -> io::Result<Option<Event>> {
        if let Some(mut file) = file.filter(|_| self.ahead.is_empty() && !self.unread.is_empty()) {
            let count = self.unread.len().min(EVENTS_A_READ);
            let mut bytes = vec![[0; EVENT_BYTES]; count];
            file.seek(SeekFrom::Start((self.unread.start * EVENT_BYTES) as u64))?;
            file.read_exact(bytes.as_flattened_mut())?;
            self.ahead.extend(bytes.iter().rev().map(Event::read));
            self.unread.start += count;
        }
        Ok(self.ahead.pop())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cases_come_out_the_same_however_little_fits_in_memory() {
        let mut random = fastrand::Rng::with_seed(3);
        let event = |order| Event {
            case: [random.u64(..20), random.u64(..20) << 40],
            micros: random.i64(-50..50),
            order,
            step: random.u32(..),
            day: Day(random.i32(..)),
            log: random.u32(..3),
        };
        let events: Vec<Event> = (0..3_000).map(event).collect();
        let mut sorted: Vec<Event> = events.clone();
        sorted.sort();
        let expected: Vec<&[Event]> = sorted.chunk_by(|a, b| a.case == b.case).collect();
        for capacity in [7, 1_000, 1_300, EVENTS_IN_MEMORY] {
            let mut cases = Cases { capacity, ..Cases::default() };
            events.iter().for_each(|&event| cases.add(event).unwrap());
            let mut found = Vec::new();
            cases.for_each(|case, _| found.push(case.to_vec())).unwrap();
            assert_eq!(found, expected, "{capacity}");
        }
    }
}
