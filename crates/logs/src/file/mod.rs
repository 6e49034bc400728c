//! Opens a log, tells its format by its content, and hands its rows to a consumer.

mod access;
mod csv;
mod delta;
mod find;
mod gzip;
mod json;
mod logfmt;
mod parquet;
mod window;

pub use find::find_logs;
pub use window::{Rest, Window};

use crate::mapping::Column;
use crate::row::{Consumer, Stop};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::cell::Cell;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::PathBuf;

/// What `zstd --long=30` needs. Memory is only taken for a file that asks for it.
const LARGEST_ZSTD_WINDOW_LOG: u32 = 30;
/// A web server may compress what was compressed already.
const MOST_COMPRESSIONS: usize = 3;
/// For the names of fields, and for what `init` proposes.
pub const ROWS_TO_LOOK_AT: usize = 5_000;
const BYTES_FOR_NAMES: usize = 16 << 20;
const HEAD: usize = 512;

/// Where in a file its mark stands, the mark, and what to tell of such a file.
const FOREIGN: [(usize, &[u8], &str); 12] = [
    (0, b"PK\x03\x04", "a zip archive or an Excel workbook. Save a workbook as CSV; unpack an archive"),
    (0, b"\xD0\xCF\x11\xE0", "an old Excel workbook. Save it as CSV"),
    (0, b"BZh91AY", "compressed with bzip2. Use `bzcat FILE | mantic flows ingest -`"),
    (0, b"\xFD7zXZ", "compressed with xz. Use `xzcat FILE | mantic flows ingest -`"),
    (0, b"\x04\x22\x4D\x18", "compressed with LZ4. Use `lz4cat FILE | mantic flows ingest -`"),
    (0, b"7z\xBC\xAF", "a 7-Zip archive. Unpack it"),
    (257, b"ustar", "a tar archive. Unpack it"),
    (0, b"SQLite format 3\0", "an SQLite database. Export the table as CSV"),
    (0, b"Obj\x01", "an Avro file. Convert it to Parquet or JSON Lines"),
    (0, b"ARROW1", "an Arrow file. Convert it to Parquet"),
    (0, b"\xFF\xFE\0\0", "in UTF-32. Save it as UTF-8"),
    (0, b"version https://git-lfs", "a Git LFS pointer. Fetch the file with `git lfs pull`"),
];

pub struct Log {
    /// As the user wrote it.
    pub name: String,
    /// `None` for standard input.
    pub(crate) path: Option<PathBuf>,
    /// What has been looked at and not yet read. A pipe cannot be opened twice.
    peeked: Cell<Option<Content>>,
}

pub enum Content {
    Empty,
    Table(Window),
    Json(Window),
    Logfmt(Window),
    Access(Window),
    Har(Window),
    Otlp(Window),
    Parquet(parquet::Reader),
}

impl Log {
    fn new(name: String, path: Option<PathBuf>) -> Log {
        Log { name, path, peeked: Cell::default() }
    }

    pub(crate) fn peek<T>(&self, look: impl FnOnce(&Content) -> T) -> Result<T, Stop> {
        let content = self.open()?;
        let seen = look(&content);
        self.peeked.set(Some(content));
        Ok(seen)
    }

    pub(crate) fn open(&self) -> Result<Content, Stop> {
        if let Some(content) = self.peeked.take() {
            return Ok(content);
        }
        let mut stream: Box<dyn Read> = Box::new(io::stdin());
        let mut on_disk = None;
        if let Some(path) = &self.path {
            let file = File::open(path)?;
            if file.metadata()?.is_file() {
                on_disk = Some(file.try_clone()?);
            }
            stream = Box::new(file);
        }
        for _ in 0..=MOST_COMPRESSIONS {
            let mut head = Vec::new();
            stream.by_ref().take(HEAD as u64).read_to_end(&mut head)?;
            stream = Box::new(Cursor::new(head.clone()).chain(stream));
            stream = match head[..] {
                [0x1F, 0x8B, ..] => Box::new(gzip::Members::new(stream)),
                // The second is a frame to be skipped, with which pzstd begins.
                [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => {
                    let mut decoder = zstd::Decoder::new(stream)?;
                    decoder.window_log_max(LARGEST_ZSTD_WINDOW_LOG)?;
                    Box::new(decoder)
                }
                [b'P', b'A', b'R', b'1', ..] => {
                    return parquet::Reader::new(on_disk.map_or_else(|| spool(stream), Ok)?).map(Content::Parquet);
                }
                _ => return text(&head, stream),
            };
            on_disk = None;
        }
        Err(Stop::Whole("it is compressed again and again. Unpack it.".into()))
    }

    /// Hive, Spark and Athena move a column out of the files and into a folder's name: `day=2024-03-31/part-0.csv`.
    pub(crate) fn partitions(&self) -> Vec<(String, String)> {
        let folders = self.path.iter().filter_map(|path| path.parent()).flatten();
        let pairs = folders.filter_map(|folder| folder.to_str()?.split_once('='));
        let value = |value| match value {
            "__HIVE_DEFAULT_PARTITION__" => String::new(),
            _ => percent_encoding::percent_decode_str(value).decode_utf8_lossy().into_owned(),
        };
        pairs.map(|(name, written)| (name.to_owned(), value(written))).collect()
    }
}

/// Parquet is read from its end.
fn spool(mut stream: impl Read) -> Result<File, Stop> {
    let mut file = tempfile::tempfile().map_err(Stop::Scratch)?;
    io::copy(&mut stream, &mut file).map_err(|error| match error.kind() {
        io::ErrorKind::StorageFull => Stop::Scratch(error),
        _ => error.into(),
    })?;
    Ok(file)
}

fn text(head: &[u8], stream: Box<dyn Read>) -> Result<Content, Stop> {
    if let Some((.., what)) =
        FOREIGN.iter().find(|(at, mark, _)| head.get(*at..).is_some_and(|it| it.starts_with(mark)))
    {
        return Err(Stop::Whole(format!("it is {what}.")));
    }
    // With a byte-order mark the decoder needs no telling.
    let unmarked = match head {
        [1..0x80, 0, 1..0x80, 0, ..] => Some(encoding_rs::UTF_16LE),
        [0, 1..0x80, 0, 1..0x80, ..] => Some(encoding_rs::UTF_16BE),
        _ => None,
    };
    let mut decoder = DecodeReaderBytesBuilder::new();
    let window = Window::new(Box::new(decoder.encoding(unmarked).utf8_passthru(true).strip_bom(true).build(stream)))?;
    Ok(if window.is_last() && window.bytes().trim_ascii().is_empty() {
        Content::Empty
    } else if traffic::is_har(window.bytes()) {
        Content::Har(window)
    } else if is_otlp(window.bytes()) {
        Content::Otlp(window)
    } else if json::begins(window.bytes()) {
        Content::Json(window)
    } else if access::begins(window.bytes()) {
        Content::Access(window)
    } else if logfmt::begins(window.bytes()) {
        Content::Logfmt(window)
    } else {
        Content::Table(window)
    })
}

fn is_otlp(text: &[u8]) -> bool {
    let first_key = text.trim_ascii_start().strip_prefix(b"{").unwrap_or_default().trim_ascii_start();
    first_key.starts_with(b"\"resourceSpans\"")
        || (first_key.starts_with(b"\"batches\"") && memchr::memmem::find(text, b"\"spanId\"").is_some())
}

impl Content {
    /// Takes in more of a text, so that `names` sees the keys that come late.
    pub fn look_further(&mut self) -> io::Result<()> {
        match self {
            Content::Table(window) | Content::Json(window) | Content::Logfmt(window) => window.hold(BYTES_FOR_NAMES),
            _ => Ok(()),
        }
    }

    /// Returns a digest of all that the log holds, mapped or not, and whatever its compression.
    pub fn read(self, columns: &[Column], consumer: &mut impl Consumer) -> Result<u64, Stop> {
        match self {
            Content::Empty => Ok(0),
            Content::Table(mut window) => csv::read(&mut window, columns, consumer).map(|()| window.digest()),
            Content::Json(mut window) => json::read(&mut window, columns, consumer).map(|()| window.digest()),
            Content::Logfmt(mut window) => logfmt::read(&mut window, columns, consumer).map(|()| window.digest()),
            Content::Access(mut window) => access::read(&mut window, columns, consumer).map(|()| window.digest()),
            Content::Har(_) | Content::Otlp(_) => Err(Stop::Whole(
                "it is recorded traffic, unlike the first log. Ingest it in a command of its own.".into(),
            )),
            Content::Parquet(reader) => reader.read(columns, consumer).and_then(|()| reader.digest()),
        }
    }

    /// The names of its columns and nested fields, as far as its beginning shows them.
    pub fn names(&self) -> Vec<String> {
        match self {
            Content::Empty | Content::Har(_) | Content::Otlp(_) => Vec::new(),
            Content::Logfmt(window) => logfmt::names(window.bytes()),
            Content::Access(_) => access::NAMES.map(str::to_owned).into(),
            Content::Table(window) => csv::names(window),
            Content::Json(window) => json::names(window.bytes()),
            Content::Parquet(reader) => reader.names(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::mapping::Role;
    use crate::row::{Place, Refusal, Row};

    /// Reads every cell, and counts the rows that were taken or rejected.
    struct Rows {
        columns: usize,
        count: usize,
    }

    impl Consumer for Rows {
        fn take(&mut self, row: &mut impl Row, _: Place) -> Result<(), Refusal> {
            (0..self.columns).for_each(|column| _ = row.text(column));
            self.count += 1;
            Ok(())
        }

        fn reject(&mut self, _: Place, _: String) {
            self.count += 1;
        }
    }

    fn rows_of(log: &str) -> Result<usize, Stop> {
        let content = text(log.as_bytes(), Box::new(Cursor::new(log.to_owned())))?;
        let column = |name: String| Column { role: Role::Text(name.clone()), name, is_optional: false };
        let columns = Vec::from_iter(content.names().into_iter().map(column));
        if columns.is_empty() {
            return Ok(0);
        }
        let mut rows = Rows { columns: columns.len(), count: 0 };
        content.read(&columns, &mut rows).map(|_| rows.count)
    }

    #[track_caller]
    fn assert_survives_damage(logs_of_two_rows: &[&str]) {
        logs_of_two_rows.iter().for_each(|log| assert_eq!(rows_of(log).unwrap(), 2, "{log}"));
        fuzz::each_variation(logs_of_two_rows, |log| assert!(!rows_of(log).is_ok_and(|rows| rows > log.len())));
    }

    #[test]
    fn a_damaged_table_is_read_or_refused() {
        assert_survives_damage(&[
            "time,content,tags\r\n2024-03-01,\"a \"\"b\"\"\nc\",x|y\r\n2024-03-02,é,\"[\"\"z\"\"]\"\r\n",
            "time;content;tags\n2024-03-01;\"a \\\"b\\\"\";x\n2024-03-02;c;\n",
            "time\tcontent\n1\ta\n2\tb",
        ]);
    }

    #[test]
    fn damaged_lines_are_read_or_refused() {
        let access =
            r#"shop.test:443 ::1 - ann [01/Mar/2024:10:00:00 -0130] "GET /a?b=\"c\" HTTP/1.1" 200 5 "-" "curl [en]""#;
        let logfmt = r#"app: time=2024-03-01 msg="a \"b\" \\" empty= flag n=1"#;
        assert_survives_damage(&[&format!("{access}\r\n{access}"), &format!("{logfmt}\n\n{logfmt}\n")]);
    }

    #[test]
    fn damaged_json_is_read_or_refused() {
        let row = r#"{"time": 1.5e9, "post": {"kind": "a\n\u00e9\ud834\udd1e"}, "tags": ["x", null], "ok": true}"#;
        assert_survives_damage(&[&format!("{row}\n{row}\n"), &format!("[\n  {row},\n  {row}\n]")]);
    }
}
