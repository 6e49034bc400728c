//! What a JVM that runs the code under test may read. A file's content can end up in a report or an exported test.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// They describe the system and hold nothing of the user's. `Reads.java` resolves `/proc/self` for its own process.
const HARMLESS: &str = "/dev/null /dev/random /dev/urandom /dev/zero \
    /etc/crypto-policies /etc/fonts /etc/localtime /etc/mime.types /etc/os-release /etc/timezone \
    /etc/pki/ca-trust /etc/pki/java /etc/pki/tls/certs /etc/ssl/certs \
    /proc/cgroups /proc/cpuinfo /proc/filesystems /proc/loadavg /proc/meminfo /proc/stat /proc/uptime /proc/version \
    /proc/self/auxv /proc/self/cgroup /proc/self/exe /proc/self/limits /proc/self/maps /proc/self/mountinfo \
    /proc/self/mounts /proc/self/stat /proc/self/statm /proc/self/status \
    /proc/sys/crypto /proc/sys/fs /proc/sys/net/core /proc/sys/vm /sys/devices/system /sys/fs/cgroup /sys/kernel/mm \
    /usr/local/share/fonts /usr/share/ca-certificates /usr/share/crypto-policies /usr/share/fontconfig \
    /usr/share/fonts /usr/share/mime /usr/share/zoneinfo /var/cache/fontconfig \
    /Library/Fonts /System/Library/Fonts C:\\Windows\\Fonts";

/// The JVM's native code needs these too, so the kernel allows them and the guard does not. A rule cannot name
/// `/proc/self` of a process that does not exist yet.
const NATIVE: &str = "/etc/group /etc/ld.so.cache /etc/ld.so.preload /etc/nsswitch.conf /etc/passwd /proc /sys \
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/locale /gnu/store /nix/store /home/linuxbrew/.linuxbrew";

pub fn harmless() -> impl Iterator<Item = PathBuf> {
    HARMLESS.split(' ').map(PathBuf::from).filter(|path| path.is_absolute())
}

pub fn native() -> impl Iterator<Item = PathBuf> {
    let libraries = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let libraries = Vec::from_iter(std::env::split_paths(&libraries).filter(|folder| folder.is_absolute()));
    NATIVE.split(' ').map(PathBuf::from).chain(libraries)
}

/// Its home, and what links in it lead to: distributions keep its settings in `/etc`.
pub fn of_jdk(home: &Path) -> Vec<PathBuf> {
    let files = ["conf", "lib"].into_iter().flat_map(|part| text::paths_below(&home.join(part), &|_| false));
    let outside = files.flatten().filter_map(|file| file.canonicalize().ok()).filter(|it| !it.starts_with(home));
    outside.chain([home.to_owned()]).collect()
}

/// The files that the JVM itself is told to load, such as an agent. A property's value is for the code, and stays shut.
pub fn of_jvm_args(args: &[String]) -> Vec<PathBuf> {
    let own = args.iter().filter(|arg| !arg.starts_with("-D"));
    let parts = own.flat_map(|arg| arg.split(['=', ',', '@', ':']));
    parts.map(PathBuf::from).filter(|path| path.is_absolute() && path.parent().is_some()).collect()
}

/// The entries, and those that their manifests add by `Class-Path`, which the JVM follows.
pub fn with_linked_jars(entries: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    let (mut pending, mut found) = (Vec::from_iter(entries), BTreeSet::new());
    while let Some(entry) = pending.pop() {
        if found.insert(entry.clone()) {
            pending.extend(linked(&entry).into_iter().flatten());
        }
    }
    Vec::from_iter(found)
}

fn linked(jar: &Path) -> Option<Vec<PathBuf>> {
    let mut archive = text::open_zip(jar, zip::ZipArchive::new).ok()?.ok()?;
    let manifest = text::read_at_most(archive.by_name("META-INF/MANIFEST.MF").ok()?, text::LARGEST_HANDWRITTEN).ok()?;
    let manifest = text::decoded(&manifest).replace("\n ", "");
    let urls = manifest.lines().find_map(|line| line.strip_prefix("Class-Path:"))?.split_whitespace();
    let folder = jar.canonicalize().ok()?.parent()?.to_owned();
    let path = |url: &str| {
        let path = percent_encoding::percent_decode_str(url.trim_start_matches("file:")).decode_utf8_lossy();
        folder.join(&*path).canonicalize().ok()
    };
    Some(urls.filter_map(path).collect())
}

/// Only files that exist are refused, so there are few such paths.
pub fn interned(path: &str) -> &'static str {
    static KNOWN: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut known = KNOWN.lock().expect("no holder panics");
    let path = known.get(path).copied().unwrap_or_else(|| path.to_owned().leak());
    known.insert(path);
    path
}
