//! A real PostgreSQL server that one test has to itself.

use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};
use tempfile::TempDir;

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;

/// Listens on loopback only, and stops when it is dropped.
pub struct TestServer {
    folder: TempDir,
    port: u16,
    user: Option<u32>,
}

impl TestServer {
    pub const PASSWORD: &str = "pg-test-password";

    pub fn start() -> TestServer {
        let folder = tempfile::Builder::new().prefix("mantic-pg-").tempdir_in("/tmp").unwrap();
        let user = (folder.path().metadata().unwrap().uid() == 0).then_some(NOBODY);
        chown(folder.path(), user, user).unwrap();
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let server = TestServer { folder, port, user };

        server.write("password", TestServer::PASSWORD.as_bytes());
        let initdb = "-D data -U mantic --pwfile=password --auth=scram-sha-256 --encoding=UTF8 --no-locale --no-sync";
        server.run("initdb", initdb);
        server.configure("");
        server.run("pg_ctl", "-D data -l log -t 300 start");
        server
    }

    /// With the password.
    pub fn url(&self) -> String {
        format!("postgresql://mantic:{}@127.0.0.1:{}/postgres", TestServer::PASSWORD, self.port)
    }

    /// As after a crash: connections break, and the server recovers from its write-ahead log.
    pub fn restart(&self) {
        self.run("pg_ctl", "-D data -l log -t 300 -m immediate restart");
    }

    /// Restarts it with TLS. Both are in PEM form.
    pub fn serve_tls(&self, certificate: &[u8], key: &[u8]) {
        self.write("data/server.crt", certificate);
        self.write("data/server.key", key);
        self.configure("ssl = on");
        self.restart();
    }

    /// Restarts it with this as its pg_hba.conf.
    pub fn admit(&self, rules: &str) {
        self.write("data/pg_hba.conf", rules.as_bytes());
        self.restart();
    }

    fn configure(&self, more: &str) {
        let settings = "listen_addresses = '127.0.0.1'\nunix_socket_directories = ''\nshared_buffers = 16MB";
        self.write("data/postgresql.auto.conf", format!("port = {}\n{settings}\n{more}\n", self.port).as_bytes());
    }

    fn write(&self, name: &str, content: &[u8]) {
        let file = self.folder.path().join(name);
        fs::write(&file, content).unwrap();
        fs::set_permissions(&file, std::os::unix::fs::PermissionsExt::from_mode(0o600)).unwrap();
        chown(&file, self.user, self.user).unwrap();
    }

    fn run(&self, program: &str, args: &str) {
        let output = self.command(program, args).output().unwrap();
        let log = fs::read_to_string(self.folder.path().join("log")).unwrap_or_default();
        assert!(output.status.success(), "{program} {args}: {}{log}", String::from_utf8_lossy(&output.stderr));
    }

    fn command(&self, program: &str, args: &str) -> Command {
        let mut command = Command::new(programs().join(program));
        command.args(args.split(' ')).current_dir(self.folder.path());
        if let Some(user) = self.user {
            command.uid(user).gid(user);
        }
        command
    }
}

impl Drop for TestServer {
    fn drop(&mut self) {
        let _ = self.command("pg_ctl", "-D data -m immediate stop").output();
    }
}

/// Debian keeps the server's programs off the PATH.
fn programs() -> PathBuf {
    let debian = Path::new("/usr/lib/postgresql").read_dir().into_iter().flatten().flatten();
    let path = env::var_os("PATH").unwrap_or_default();
    let mut folders = debian.map(|version| version.path().join("bin")).chain(env::split_paths(&path));
    folders.find(|folder| folder.join("initdb").is_file()).expect("PostgreSQL is missing; scripts/test installs it")
}
