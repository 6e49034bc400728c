//! What each `sslmode` lets through, on a real server whose certificate is for `localhost`.

use pg::{TestServer, Url};
use std::fs;
use std::process::Command;

#[test]
fn each_mode_trusts_whom_libpq_would() {
    let folder = tempfile::tempdir().unwrap();
    let openssl = |args: &str| {
        let output = Command::new("openssl").args(args.split_whitespace()).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    };
    let certify = |name: &str, more: &str| {
        let key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
        openssl(&format!("req -x509 {key} -subj /CN={name} -keyout {name}.key -out {name}.crt {more}"));
    };
    certify("ours", "");
    // An impostor: it has our root's name, and another key.
    certify("theirs", "-subj /CN=ours");
    certify(
        "server",
        "-CA ours.crt -CAkey ours.key -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE",
    );

    let server = TestServer::start();
    let is_encrypted = |host: &str, query: &str| {
        let query = query.replace("cert=", &format!("cert={}/", folder.path().display()));
        let url = format!("{}?hostaddr=127.0.0.1&{query}", server.url().replace("127.0.0.1", host));
        let mut client = url.parse::<Url>().unwrap().connect().ok()?;
        Some(client.query_one("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()", &[]).unwrap().get(0))
    };
    assert_eq!(is_encrypted("localhost", "sslmode=prefer"), Some(false));
    assert_eq!(is_encrypted("localhost", "sslmode=require"), None);

    let serve = |name: &str| {
        let [certificate, key] =
            ["crt", "key"].map(|kind| fs::read(folder.path().join(format!("{name}.{kind}"))).unwrap());
        server.serve_tls(&certificate, &key);
    };
    serve("server");
    for (host, query, expected) in [
        ("localhost", "sslmode=disable", Some(false)),
        ("localhost", "sslmode=prefer", Some(true)),
        ("localhost", "sslmode=require", Some(true)),
        ("localhost", "sslmode=require&sslrootcert=theirs.crt", None),
        ("localhost", "sslmode=verify-full", None),
        ("localhost", "sslmode=verify-full&sslrootcert=ours.crt", Some(true)),
        ("localhost", "sslmode=verify-full&sslrootcert=theirs.crt", None),
        ("127.0.0.1", "sslmode=verify-full&sslrootcert=ours.crt", None),
        ("127.0.0.1", "sslmode=verify-ca&sslrootcert=ours.crt", Some(true)),
    ] {
        assert_eq!(is_encrypted(host, query), expected, "{host} {query}");
    }

    // As PostgreSQL's manual makes them: one that is its own root, and one of version 1. Both have only a CN.
    certify("localhost", "");
    openssl("req -new -nodes -newkey rsa:2048 -subj /CN=localhost -keyout old.key -out old.csr");
    openssl("x509 -req -in old.csr -CA ours.crt -CAkey ours.key -set_serial 1 -out old.crt");
    for (name, root) in [("localhost", "localhost.crt"), ("old", "ours.crt")] {
        serve(name);
        let full = format!("sslmode=verify-full&sslrootcert={root}");
        for (host, query, expected) in [
            ("localhost", "sslmode=prefer", Some(true)),
            ("localhost", &full, Some(true)),
            ("127.0.0.1", &full, None),
            ("localhost", "sslmode=verify-ca&sslrootcert=theirs.crt", None),
        ] {
            assert_eq!(is_encrypted(host, query), expected, "{name}: {host} {query}");
        }
    }

    server.admit("hostnossl all all 127.0.0.1/32 scram-sha-256\n");
    assert_eq!(is_encrypted("localhost", "sslmode=prefer"), Some(false));
    assert_eq!(is_encrypted("localhost", "sslmode=require"), None);
}
