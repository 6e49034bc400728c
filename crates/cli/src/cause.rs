//! Causes that any step can meet, and that its own advice would hide.

/// The words by which the system, a JVM or javac tells of a cause, and what helps.
const REMEDIES: [(&[&str], &str); 7] = [
    (
        &["No space left on device", "Disk quota exceeded", "not enough space on the disk"],
        "A disk is full. Free some space. `mantic cache clear` empties the cache, and MANTIC_CACHE moves it.",
    ),
    (&["File too large"], "Raise the limit on the size of a file (`ulimit -f`)."),
    (&["Read-only file system"], "Name a place that can be written to. MANTIC_CACHE moves the cache."),
    (&["Too many open files"], "Raise the limit on open files (`ulimit -n`), or lower --jobs."),
    (
        &["Cannot allocate memory", "Could not reserve enough space", "insufficient memory", "Could not allocate"],
        "Memory is short. Lower --jobs, or raise the limit (`ulimit -v`).",
    ),
    (
        &["class file has wrong version", "compiled by a more recent version"],
        "A class is compiled for a newer Java. Name a JDK that is as new with --jdk.",
    ),
    (
        &["Unsupported class file major version"],
        "This JDK is too new for a tool that reads its classes. Name an older one with --jdk.",
    ),
];

/// `message` up to the line that tells of such a cause, with the remedy for that.
pub fn with_real_remedy(message: &str) -> Option<String> {
    REMEDIES.iter().find_map(|(signs, remedy)| {
        let at = signs.iter().find_map(|sign| message.find(sign))?;
        let end = message[at..].find('\n').map_or(message.len(), |length| at + length);
        Some(format!("{}\n{remedy}", &message[..end]))
    })
}
