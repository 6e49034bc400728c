//! Files from the Hugging Face hub, and the settings and the cache that its own clients have.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, SyncSender};
use std::time::Duration;

use web::Failure::{Permanent, Transient};
use web::ureq;

pub trait Progress {
    fn step(&self, line: &str);

    /// A download, in bytes, or `None` once it has ended.
    fn downloading(&self, done_of_all: Option<(u64, u64)>);
}

const HUB: &str = "https://huggingface.co";

/// How long the hub may say nothing. Behind a firewall that drops packets, this is how long the fallback takes.
const SILENCE: Duration = Duration::from_secs(15);

/// What the thread that downloads tells the one that waits.
enum Event {
    Length(Option<u64>),
    Bytes(Vec<u8>),
    /// With the status, and how long the hub asks to wait.
    Refused(u16, Option<Duration>),
    Failed(io::Error),
    End,
}

fn setting(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

pub fn is_offline() -> bool {
    setting("HF_HUB_OFFLINE").is_some_and(|value| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase()))
}

/// The copies of a model that the hub's own clients have made.
pub fn snapshots(name: &str) -> Vec<PathBuf> {
    let caches = setting("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".cache")));
    let home = setting("HF_HOME").map(PathBuf::from).or(caches.map(|caches| caches.join("huggingface")));
    let cache = setting("HF_HUB_CACHE").map(PathBuf::from).or(home.map(|home| home.join("hub")));
    let model = format!("models--{}/snapshots", name.replace('/', "--"));
    let entries = cache.and_then(|cache| cache.join(model).read_dir().ok()).into_iter().flatten();
    let mut folders = Vec::from_iter(entries.flatten().map(|entry| entry.path()));
    folders.sort();
    folders
}

/// `path` is as `OWNER/NAME/resolve/REVISION/FILE`. A hub that is busy is asked again.
pub fn download(path: &str, file: &Path, most_megabytes: u64, progress: &dyn Progress) -> io::Result<()> {
    let url = format!("{}/{path}", setting("HF_ENDPOINT").unwrap_or(HUB.into()).trim_end_matches('/'));
    let refusal = |status| io::Error::other(format!("the hub answers {status}"));
    web::retrying(web::BACKOFF, || match save(&url, file, most_megabytes, progress).map_err(Permanent)? {
        None => Ok(()),
        Some((status @ (408 | 429 | 500..), wait)) => Err(Transient(refusal(status), wait)),
        Some((status, _)) => Err(Permanent(refusal(status))),
    })
}

/// The hub's refusal, if it gives one. The client can limit only a whole transfer, so a thread makes it, and is left
/// behind if it falls silent.
fn save(
    url: &str,
    file: &Path,
    most_megabytes: u64,
    progress: &dyn Progress,
) -> io::Result<Option<(u16, Option<Duration>)>> {
    let seconds = setting("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|seconds| seconds.trim().parse().ok());
    let silence = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).unwrap_or(SILENCE);
    let ((sender, events), url) = (mpsc::sync_channel(4), url.to_owned());
    std::thread::spawn(move || sender.send(fetch(&url, &sender).unwrap_or_else(Event::Failed)).is_ok());
    let (mut file, mut length, mut done) = (File::create(file)?, None, 0);
    loop {
        let silent = |_| io::Error::other(format!("the hub sent nothing for {} s", silence.as_secs_f64()));
        match events.recv_timeout(silence).map_err(silent)? {
            Event::Length(given) => length = given,
            Event::Bytes(bytes) => {
                done += bytes.len() as u64;
                if done > most_megabytes << 20 {
                    return Err(text::too_large(most_megabytes));
                }
                file.write_all(&bytes)?;
                progress.downloading(Some((done, length.unwrap_or(done))));
            }
            Event::Refused(status, wait) => return Ok(Some((status, wait))),
            Event::Failed(error) => return Err(error),
            Event::End => return Ok(None),
        }
    }
}

/// Gives the last event.
fn fetch(url: &str, events: &SyncSender<Event>) -> io::Result<Event> {
    let agent = web::client().proxy(web::proxy_for(url)).http_status_as_error(false).build().new_agent();
    let reply = agent.get(url).call().map_err(ureq::Error::into_io)?;
    if !reply.status().is_success() {
        return Ok(Event::Refused(reply.status().as_u16(), web::retry_after(reply.headers())));
    }
    let mut event = Event::Length(reply.body().content_length());
    let (mut reader, mut buffer) = (reply.into_body().into_reader(), vec![0; 1 << 16]);
    while events.send(event).is_ok() {
        event = match reader.read(&mut buffer)? {
            0 => break,
            count => Event::Bytes(buffer[..count].to_vec()),
        };
    }
    Ok(Event::End)
}
