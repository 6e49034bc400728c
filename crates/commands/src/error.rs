//! Why a command gave no answer.

#[derive(Debug)]
pub enum Error {
    /// Wrong usage or bad input.
    Usage(String),
    /// It could not do the job.
    Unable(String),
}

/// Causes that any step can meet: the words by which the system, a JVM or javac tells of a cause, and what helps.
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

impl Error {
    /// For an error of this machine's tools or files. If it tells of a common cause, the remedy for that replaces its
    /// own advice, which would mislead.
    pub fn of_machine(self) -> Error {
        let (Error::Usage(message) | Error::Unable(message)) = &self;
        let known = REMEDIES.iter().find_map(|(signs, remedy)| {
            let at = signs.iter().find_map(|sign| message.find(sign))?;
            let end = message[at..].find('\n').map_or(message.len(), |length| at + length);
            Some(format!("{}\n{remedy}", &message[..end]))
        });
        known.map_or(self, Error::Unable)
    }
}

impl From<project::Error> for Error {
    fn from(error: project::Error) -> Error {
        if error.is_usage() { Error::Usage(error.to_string()) } else { Error::Unable(error.to_string()) }.of_machine()
    }
}

impl From<java::Error> for Error {
    fn from(error: java::Error) -> Error {
        Error::Usage(error.to_string()).of_machine()
    }
}

impl From<scorers::Error> for Error {
    fn from(error: scorers::Error) -> Error {
        match error {
            scorers::Error::Usage(message) => Error::Usage(message),
            scorers::Error::Failure(message) => Error::Unable(message).of_machine(),
        }
    }
}

impl From<jvm::Error> for Error {
    fn from(error: jvm::Error) -> Error {
        match error {
            jvm::Error::Project(error) => error.into(),
            _ => Error::Unable(error.to_string()).of_machine(),
        }
    }
}

impl From<oracles::Error> for Error {
    fn from(error: oracles::Error) -> Error {
        match error {
            oracles::Error::Unwritable { .. } => Error::Unable(error.to_string()).of_machine(),
            _ => Error::Usage(error.to_string()),
        }
    }
}

impl From<wrap::Error> for Error {
    fn from(error: wrap::Error) -> Error {
        match error {
            wrap::Error::Jvm(error) => error.into(),
            wrap::Error::TooLarge(_) => Error::Usage(error.to_string()),
            wrap::Error::File { .. } => Error::Unable(error.to_string()).of_machine(),
        }
    }
}
