//! `mantic flows ingest` and `mantic flows init`, on files and on real warehouses.

#[path = "../common/mod.rs"]
mod common;

mod bad_input;
mod cases;
mod exports;
mod init;
mod parquet;
mod repeats;
mod trino;
mod warehouse;

use common::{Ran, Workspace};
use ledger::{Ledger, Location};
use serde_json::Value;

const HEADER: &str = "time,content,tags,decision,actions\n";

const CLEAN: &str = "\
time,content,tags,decision,actions
2024-03-01T10:00:00Z,photo,spam|hate,remove,delete|warn
2024-03-01T23:30:00Z,photo,hate|spam,remove,warn|delete
2024-03-14T08:00:00Z,vidéo,spam,ignore,
";

/// What `CLEAN` must give, however it is exported.
const COUNTED: [&str; 2] =
    ["2024-03-01 2 photo [hate, spam] remove => [delete, warn]", "2024-03-14 1 vidéo [spam] ignore => []"];

impl Workspace {
    fn with_log(content: impl AsRef<[u8]>) -> Workspace {
        let workspace = Workspace::new();
        workspace.write("log", content);
        workspace
    }

    fn configure(&self, table: &str) {
        self.write("mantic.toml", format!("[flows.log]\n{table}"));
    }

    fn try_ingest(&self, args: &[&str]) -> Ran {
        self.run(&[&["flows", "ingest", "--format", "json"], args].concat())
    }

    #[track_caller]
    fn ingest(&self, args: &[&str]) -> Value {
        result(&self.try_ingest(args))
    }

    fn production(&self) -> flows::Production {
        let location = Location::parse(".mantic/ledger.db", self.path()).unwrap();
        Ledger::open(&location).unwrap().unwrap().production().unwrap()
    }

    /// What the ledger has, as sorted lines of a day, a count and a flow.
    fn counted(&self) -> Vec<String> {
        let production = self.production();
        let mut lines: Vec<_> =
            production.counted().map(|(day, flow, count)| format!("{day} {count} {flow}")).collect();
        lines.sort();
        lines
    }

    fn cases(&self) -> u64 {
        self.counted().iter().map(|line| line.split(' ').nth(1).unwrap().parse::<u64>().unwrap()).sum()
    }
}

#[track_caller]
fn result(ran: &Ran) -> Value {
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    serde_json::from_str(&ran.stdout).unwrap()
}

/// Rows, rejected rows, days and tuples.
fn figures(result: &Value) -> [u64; 4] {
    ["rows", "rejected", "days", "tuples"].map(|name| result[name].as_u64().unwrap())
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}
