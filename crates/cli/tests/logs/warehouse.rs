//! The same log gives the same tuples from a file and from a warehouse. PostgreSQL is here, and Trino uses the same checks.

use crate::common::Workspace;
use crate::figures;
use pg::TestServer;
use pg::postgres::Client;
use std::io::Write;
use std::{env, fs, thread};

const REVIEWS: u64 = 12_000;

/// `reviews` has its times and lists in many types. `events` is an event log.
pub struct Logs {
    pub server: TestServer,
    client: Client,
    reviews: String,
    events: String,
}

impl Logs {
    pub fn load() -> Logs {
        let server = TestServer::start();
        let client = server.url().parse::<pg::Url>().unwrap().connect().unwrap();
        let events = env::var("MANTIC_EVENT_LOG").map_or_else(|_| events(), |file| fs::read_to_string(file).unwrap());
        let events = format!("ticket,step,at\n{}", events.split_once('\n').unwrap().1);
        let mut logs = Logs { server, client, reviews: reviews(), events };
        logs.execute(
            r#"CREATE TABLE raw (time text, content text, tags text, decision text, actions text, count int);
               CREATE TABLE events (ticket text, step text, at timestamp, line serial)"#,
        );
        for (table, csv) in [("raw", &logs.reviews), ("events (ticket, step, at)", &logs.events)] {
            let mut writer = logs.client.copy_in(&format!("COPY {table} FROM STDIN (FORMAT csv, HEADER)")).unwrap();
            writer.write_all(csv.as_bytes()).unwrap();
            writer.finish().unwrap();
        }
        logs.execute(
            r#"CREATE TABLE reviews AS SELECT time AS iso, time::timestamptz AS time,
                   time::timestamptz AT TIME ZONE 'America/New_York' AS local,
                   (time::timestamptz AT TIME ZONE 'America/New_York')::date AS day,
                   to_char(time::timestamptz AT TIME ZONE 'America/New_York', 'YYYYMMDD')::int AS compact,
                   (extract(epoch FROM time::timestamptz) * 1000)::bigint AS millis,
                   content, content AS "it's a ""kind""; --\", string_to_array(tags, '|') AS tags, decision, actions, count,
                   jsonb_build_object('at', extract(epoch FROM time::timestamptz)::bigint, 'o''k\', decision, 'tags', string_to_array(tags, '|'),
                       'done', (SELECT jsonb_agg(jsonb_build_object('type', it)) FROM unnest(string_to_array(actions, '|')) AS it)) AS data
               FROM raw"#,
        );
        logs
    }

    pub fn execute(&mut self, sql: &str) {
        self.client.batch_execute(sql).unwrap();
    }

    /// With more of the configurations that only one engine can read.
    pub fn assert_same_as_files(&self, url: &str, more: &[&str]) {
        const ZONE: &str = "zone = 'America/New_York'\n";
        let file = Workspace::with_log(&self.reviews);
        file.configure(ZONE);
        let expected = figures(&file.ingest(&["log"]));
        assert_eq!(expected[..2], [REVIEWS - 2, 2]);
        let times = ["time", "iso", "local", "day", "compact", "millis"].map(|time| format!("time = '{time}'"));
        let nested = r#"time = 'data.at'
            actions = 'data.done.type'
            sets.tags = 'data.tags'
            inputs = { content = '''it's a "kind"; --\''', decision = '''data.o'k\''' }"#;
        for configuration in times.iter().map(String::as_str).chain([nested]).chain(more.iter().copied()) {
            let workspace = Workspace::new();
            workspace.configure(&format!("{ZONE}{configuration}"));
            assert_eq!(figures(&workspace.ingest(&[url, "--table", "reviews"])), expected, "{configuration}");
            assert_eq!(workspace.counted(), file.counted(), "{configuration}");
        }

        let (file, workspace) = (Workspace::with_log(&self.events), Workspace::new());
        file.configure("time = 'at'\ncase = 'ticket'\nevent = 'step'");
        workspace.configure("time = 'at'\ncase = 'ticket'\nevent = 'step'\norder = 'line'\ntable = 'events'");
        let result = workspace.ingest(&[url]);
        assert_eq!(figures(&result), figures(&file.ingest(&["log"])));
        assert_eq!(workspace.counted(), file.counted());
        println!(
            "the event log has {} cases of {} flows, from the file and the table alike",
            result["cases"], result["tuples"]
        );
    }
}

/// Over the start of summer time, and with more tuples than fit a page.
fn reviews() -> String {
    let mut random = fastrand::Rng::with_seed(7);
    let mut row = |n: u64| {
        let time = format!(
            "2024-03-{:02}T{:02}:{:02}:00{}",
            5 + n / 1_200,
            n / 50 % 24,
            n % 50,
            ["Z", "+05:30"][n as usize % 2]
        );
        let (time, count) = (if n == 5 { "" } else { &time }, if n == 9 { -1 } else { random.i32(1..4) });
        let tags = random.choice(["", "spam", "spam|hate", "hate|spam", "o'hara|é\\"]).unwrap();
        let actions = random.choice(["", "warn", "delete|warn"]).unwrap();
        format!("{time},kind {},{tags},d{},{actions},{count}\n", random.u8(..20), random.u8(..3))
    };
    "time,content,tags,decision,actions,count\n".to_owned() + &(0..REVIEWS).map(&mut row).collect::<String>()
}

fn events() -> String {
    let mut random = fastrand::Rng::with_seed(8);
    let mut event = |n: u64| {
        format!(
            "{},s{},2024-03-{:02} {:02}:00:00\n",
            n / 8 + random.u64(..20),
            random.u8(..3),
            1 + n / 240,
            n / 10 % 24
        )
    };
    "case,event,time\n30,s0,\n".to_owned() + &(0..3_000).map(&mut event).collect::<String>()
}

#[test]
fn postgresql_counts_as_a_file_does() {
    let mut logs = Logs::load();
    let url = logs.server.url();
    logs.assert_same_as_files(&url, &[]);
    late_rows_are_taken(&mut logs, &url);
    late_events_join_their_case(&mut logs, &url);
    refusals_name_the_cause(&mut logs, &url);
    a_broken_connection_counts_nothing_twice(&mut logs, &url);
}

fn late_rows_are_taken(logs: &mut Logs, url: &str) {
    let workspace = Workspace::new();
    workspace.configure("table = 'public.late'");
    logs.execute(
        "CREATE TABLE late AS SELECT DATE '2024-03-01' + n AS time, 'c' AS content, 't' AS tags, 'd' AS decision, 'a' AS actions
         FROM generate_series(0, 9) AS n",
    );
    assert_eq!(figures(&workspace.ingest(&[url, "--since", "2024-03-02", "--until", "2024-03-04"])), [3, 0, 3, 1]);
    assert_eq!(figures(&workspace.ingest(&[url])), [10, 0, 10, 1]);
    logs.execute(
        "INSERT INTO late VALUES ('2024-03-03', 'late', 't', 'd', 'a');
         UPDATE late SET decision = 'changed' WHERE time = '2024-03-10';
         DELETE FROM late WHERE time IN ('2024-03-01', '2024-03-05')",
    );
    let ran = workspace.try_ingest(&[url]);
    ran.assert_refused(0, &["the rows of 4 days are as many as before"]);
    assert_eq!(figures(&crate::result(&ran)), [9, 0, 8, 3]);
    let counted = workspace.counted().join("\n");
    for (line, is_there) in
        [("03-01 1 c", true), ("03-03 1 late", true), ("03-05", false), ("03-10 1 c [t] changed", true)]
    {
        assert_eq!(counted.contains(line), is_there, "{line} in {counted}");
    }
    assert_eq!(workspace.cases(), 10);

    workspace.configure("table = 'public.late'\ninputs.kind = 'content'");
    assert_eq!(figures(&workspace.ingest(&[url])), [9, 0, 8, 2]);
}

fn late_events_join_their_case(logs: &mut Logs, url: &str) {
    let workspace = Workspace::new();
    workspace.configure("table = 'tickets'\ncase = 'id'\nevent = 'event'");
    logs.execute(
        "CREATE TABLE tickets (id int, event text, time date); INSERT INTO tickets VALUES (1, 'reply', '2024-03-02')",
    );
    workspace.ingest(&[url]);
    logs.execute("INSERT INTO tickets VALUES (1, 'open', '2024-03-01'), (2, 'b', '2024-03-03'), (2, 'a', '2024-03-03'), (NULL, 'x', '2024-03-03')");
    workspace.try_ingest(&[url]).assert_refused(0, &["`id` is empty", "in 1 case, events with the same time"]);
    logs.execute("INSERT INTO tickets VALUES (2, 'close', '2024-03-09')");
    workspace.ingest(&[url, "--since", "2024-03-02", "--until", "2024-03-03"]);
    assert_eq!(workspace.counted(), ["2024-03-01 1 open; reply", "2024-03-03 1 a; b; close"]);
}

fn refusals_name_the_cause(logs: &mut Logs, url: &str) {
    let workspace = Workspace::new();
    let wrong = url.replace(TestServer::PASSWORD, "wrong-secret");
    for (args, words) in [
        (&[url][..], "--table"),
        (&[url, "--table", "raw; DROP TABLE raw"], "does not exist"),
        (&[url, "--table", "raw\"; DROP TABLE raw; --"], "does not exist"),
        (&[url, "--table", "events"], "no column `time`"),
        (&[url, "--table", "reviews", "--strict"], "--strict"),
        (&[&wrong, "--table", "raw"], "password"),
    ] {
        let ran = workspace.try_ingest(args);
        ran.assert_refused(2, &[words]);
        assert!(!ran.stderr.contains(TestServer::PASSWORD) && !ran.stderr.contains("wrong-secret"), "{}", ran.stderr);
    }
    logs.execute("SELECT FROM raw");
    assert_eq!(workspace.cases(), 0);
}

/// The view makes the counting query wait for a lock, and the test ends its connection meanwhile.
fn a_broken_connection_counts_nothing_twice(logs: &mut Logs, url: &str) {
    logs.execute(
        "CREATE FUNCTION gate(it text) RETURNS text STABLE LANGUAGE plpgsql
             AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN it; END';
         CREATE VIEW gated AS SELECT time, gate(content) AS content, tags, decision, actions FROM late;
         SELECT pg_advisory_lock(1)",
    );
    let workspace = Workspace::new();
    thread::scope(|scope| {
        let ingest = scope.spawn(|| workspace.try_ingest(&[url, "--table", "gated"]));
        let end_waiting = "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE NOT granted";
        while logs.client.execute(end_waiting, &[]).unwrap() == 0 && !ingest.is_finished() {
            thread::sleep(std::time::Duration::from_millis(20));
        }
        logs.execute("SELECT pg_advisory_unlock(1)");
        ingest.join().unwrap().assert_refused(0, &["trying again"]);
    });
    assert_eq!(workspace.cases(), 9);
}
