//! Holds rows with a date such as 01/02/2024 on disk, until a later row tells which number is the day.

use crate::cases::{EVENT_BYTES, Event};
use crate::config::DateOrder;
use crate::row::{Place, Stop};
use crate::time::Moment;
use crate::value::excerpt;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

pub struct Undated {
    file: BufWriter<File>,
    rows: u64,
    /// What to say if nothing ever tells.
    first: (Place, String),
}

impl Undated {
    pub fn new(place: Place, written: &str, [day_first, month_first]: [Moment; 2]) -> io::Result<Undated> {
        let cause = format!(
            "the date {} is ambiguous: it may be {} or {}, and no other row tells. Give --dates day-first or \
             --dates month-first, or set `dates` under [flows.log] in mantic.toml.",
            excerpt(written),
            day_first.day,
            month_first.day
        );
        Ok(Undated { file: BufWriter::new(tempfile::tempfile()?), rows: 0, first: (place, cause) })
    }

    pub fn hold(&mut self, event: Event, readings: [Moment; 2], cases: u64) -> io::Result<()> {
        self.rows += 1;
        for Moment { micros, day } in readings {
            Event { micros, day, ..event }.write(&mut self.file)?;
        }
        self.file.write_all(&cases.to_le_bytes())
    }

    pub fn release(
        self,
        order: Option<DateOrder>,
        mut take: impl FnMut(Event, u64) -> io::Result<()>,
    ) -> Result<(), Stop> {
        let Some(order) = order else { return Err(Stop::At(self.first.0, self.first.1)) };
        let replay = || {
            let mut file = BufReader::new(self.file.into_inner()?);
            file.rewind()?;
            let (mut readings, mut cases) = ([[0; EVENT_BYTES]; 2], [0; 8]);
            (0..self.rows).try_for_each(|_| {
                file.read_exact(readings.as_flattened_mut())?;
                file.read_exact(&mut cases)?;
                take(Event::read(&readings[usize::from(order == DateOrder::MonthFirst)]), u64::from_le_bytes(cases))
            })
        };
        replay().map_err(Stop::Scratch)
    }
}
