//! Trino: a real cluster, and a scripted server for the faults that a healthy one never shows.

mod cluster;
mod faults;

use crate::common::{Ran, Workspace};
use crate::warehouse::Logs;
use cluster::{Cluster, PASSWORD, TOKEN};

#[test]
#[ignore = "needs 750 MB and minutes; scripts/test-trino runs it"]
fn real_trino_counts_as_a_file_does() {
    let logs = Logs::load();
    let cluster = Cluster::start(&logs.server.url());
    // On the worker's own storage, so that Trino does the counting and does not pass it on to PostgreSQL.
    cluster.execute("CREATE TABLE memory.default.events AS SELECT * FROM pg.public.events");
    cluster.execute(
        "CREATE TABLE memory.default.reviews AS SELECT *,
             CAST(ROW(ROW(time), content) AS ROW(at ROW(time timestamp(6) with time zone), kind varchar)) AS post,
             MAP(ARRAY['decision'], ARRAY[decision]) AS labels,
             transform(split(actions, '|'), it -> CAST(ROW(it) AS ROW(type varchar))) AS done
         FROM pg.public.reviews",
    );
    let nested = "time = 'post.at.time'\nactions = 'done.type'\nsets.tags = 'tags'\n\
                  inputs = { content = 'post.kind', decision = 'labels.decision' }";
    let url = format!("trino://reader@127.0.0.1:{}/memory/default", cluster.http_port);
    logs.assert_same_as_files(&url, &[nested]);

    let workspace = Workspace::new();
    workspace.try_ingest(&[&url, "--table", "nothing\"; --"]).assert_refused(2, &["does not exist"]);
    let url = format!("trino://reader@127.0.0.1:{}?ssl=true", cluster.https_port);
    let ingest = |variable: &str, secret: &str| {
        let mut command =
            workspace.mantic(&["flows", "ingest", &url, "--table", "pg.public.reviews", "--since", "2024-03-14"]);
        Ran::from(command.env("SSL_CERT_FILE", &cluster.certificate).env(variable, secret).output().unwrap())
    };
    ingest("TRINO_PASSWORD", "wrong").assert_refused(2, &["401", "TRINO_PASSWORD"]);
    for ran in [ingest("TRINO_PASSWORD", PASSWORD), ingest("TRINO_TOKEN", TOKEN)] {
        assert!(ran.status == 0 && ran.stdout.contains("on 1 day, 2024-03-14"), "{}{}", ran.stdout, ran.stderr);
    }
    workspace.try_ingest(&[&url, "--table", "pg.public.reviews"]).assert_refused(3, &["certificate"]);
}
