//! A real Trino on loopback: a coordinator that only plans, and a worker. Both stop when it is dropped.

use crate::common::Workspace;
use serde_json::Value;
use std::fs::{self, File};
use std::net::TcpListener;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{env, thread};

pub const PASSWORD: &str = "trino-test-password";
/// PBKDF2 of `PASSWORD`.
const PASSWORD_FILE: &str = "reader:1000:73616c74:b81f9ed4d36c51fb2db49477303be1162bb9eb68";
/// The subject `reader`, signed with `TOKEN_KEY`.
pub const TOKEN: &str = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJyZWFkZXIifQ.lPsKePbQEcJK2g5cBtZxQM2dZMkXQACz44CqnhIWPlE";
const TOKEN_KEY: &str = "b25seSBmb3IgdGVzdHMsIGFuZCBubyBzZWNyZXQgYXQgYWxs";
const PLUGINS: [&str; 3] = ["memory", "password-authenticators", "postgresql"];
const TIME_TO_START: Duration = Duration::from_secs(600);

pub struct Cluster {
    pub http_port: u16,
    pub https_port: u16,
    pub certificate: PathBuf,
    nodes: Vec<Child>,
    folder: Workspace,
}

impl Cluster {
    /// Its catalog `pg` is that PostgreSQL server, and `memory` lies on the worker.
    pub fn start(postgres_url: &str) -> Cluster {
        let prefix = PathBuf::from(env::var_os("MANTIC_TRINO").expect("scripts/test-trino sets MANTIC_TRINO"));
        let (home, folder) = (prefix.join("opt/trino-server"), Workspace::new());
        let listeners = [(); 3].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [http_port, https_port, worker_port] = listeners.map(|listener| listener.local_addr().unwrap().port());

        fs::create_dir(folder.path().join("plugin")).unwrap();
        for plugin in PLUGINS {
            symlink(home.join("plugin").join(plugin), folder.path().join("plugin").join(plugin)).unwrap();
        }
        let (address, password) = (postgres_url.rsplit('@').next().unwrap(), pg::TestServer::PASSWORD);
        folder.write("etc/catalog/memory.properties", "connector.name=memory");
        folder.write(
            "etc/catalog/pg.properties",
            format!(
                "connector.name=postgresql\nconnection-url=jdbc:postgresql://{address}\nconnection-user=mantic\n\
                 connection-password={password}\npostgresql.array-mapping=AS_ARRAY"
            ),
        );
        folder.write(
            "etc/password-authenticator.properties",
            "password-authenticator.name=file\nfile.password-file=passwords",
        );
        folder.write("passwords", PASSWORD_FILE);
        folder.write("token.key", TOKEN_KEY);
        let request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 \
                       -addext basicConstraints=CA:FALSE -keyout key.pem -out certificate.pem";
        folder.tool("openssl", &request.split(' ').collect::<Vec<_>>());
        folder.write(
            "tls.pem",
            ["key.pem", "certificate.pem"].map(|it| fs::read(folder.path().join(it)).unwrap()).concat(),
        );

        let coordinator = format!(
            "coordinator=true\nnode-scheduler.include-coordinator=false\nhttp-server.http.port={http_port}\n\
             http-server.https.enabled=true\nhttp-server.https.port={https_port}\nhttp-server.https.keystore.path=tls.pem\n\
             http-server.authentication.type=PASSWORD,JWT\nhttp-server.authentication.jwt.key-file=token.key\n\
             http-server.authentication.allow-insecure-over-http=true"
        );
        let worker = format!("coordinator=false\nhttp-server.http.port={worker_port}");
        let start = |(name, own): (&str, String)| {
            let shared =
                format!("discovery.uri=http://127.0.0.1:{http_port}\ninternal-communication.shared-secret={TOKEN_KEY}");
            let config = folder.write(&format!("{name}.properties"), format!("{own}\n{shared}"));
            let log = File::create(folder.path().join(format!("{name}.log"))).unwrap();
            let mut java = Command::new(prefix.join("bin/java"));
            java.args(["-Xmx2G", "-XX:+UseG1GC", "-XX:TieredStopAtLevel=1", "-Djdk.attach.allowAttachSelf=true"]);
            java.args(["-Dnode.environment=test", "-Dnode.bind-ip=127.0.0.1", "-Dnode.internal-address=127.0.0.1"]);
            java.args([format!("-Dnode.id={name}"), format!("-Dconfig={}", config.display())]);
            java.arg("-cp").arg(home.join("lib/*")).arg("io.trino.server.TrinoServer");
            java.current_dir(folder.path()).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap()
        };
        let nodes = [("coordinator", coordinator), ("worker", worker)].map(start).into();
        let mut cluster =
            Cluster { http_port, https_port, certificate: folder.path().join("certificate.pem"), nodes, folder };
        cluster.wait_for_nodes();
        cluster
    }

    fn wait_for_nodes(&mut self) {
        let start = Instant::now();
        while self.try_execute("SELECT 1 FROM system.runtime.nodes WHERE state = 'active'").map_or(0, |rows| rows.len())
            < 2
        {
            let is_running = self.nodes.iter_mut().all(|node| node.try_wait().unwrap().is_none());
            let logs =
                || ["coordinator.log", "worker.log"].map(|it| fs::read_to_string(self.folder.path().join(it)).unwrap());
            assert!(is_running && start.elapsed() < TIME_TO_START, "Trino did not start:\n{}", logs().concat());
            thread::sleep(Duration::from_secs(2));
        }
    }

    pub fn execute(&self, sql: &str) -> Vec<Value> {
        self.try_execute(sql).unwrap()
    }

    fn try_execute(&self, sql: &str) -> Result<Vec<Value>, Box<dyn std::error::Error>> {
        let agent: web::ureq::Agent = web::client().build().into();
        let statement = agent.post(format!("http://127.0.0.1:{}/v1/statement", self.http_port));
        let (mut reply, mut rows) = (statement.header("X-Trino-User", "writer").send(sql)?, Vec::new());
        loop {
            let page: Value = serde_json::from_reader(reply.into_body().into_reader())?;
            rows.extend(page["data"].as_array().into_iter().flatten().cloned());
            match (page["error"]["message"].as_str(), page["nextUri"].as_str()) {
                (Some(error), _) => return Err(error.into()),
                (None, Some(next)) => reply = agent.get(next).call()?,
                (None, None) => return Ok(rows),
            }
        }
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        for node in &mut self.nodes {
            let _ = node.kill();
            let _ = node.wait();
        }
    }
}
