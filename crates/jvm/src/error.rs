//! What keeps a worker from doing its job at all.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Project(#[from] project::Error),
    #[error(
        "{path} is not the jar that mantic expects: its SHA-256 differs.\nDelete it, so that Maven fetches it again."
    )]
    Checksum { path: String },
    #[error("could not prepare the worker JVM: {0}\nName a complete JDK, 17 or later, with --jdk.")]
    Install(String),
    #[error("the worker JVM did not start: {0}\nCheck --jvm-arg and --jdk.")]
    Start(String),
    #[error("could not compile the oracles: {0}\nIf a class is missing, add its jar with --classpath.")]
    Generated(String),
    #[error("{0}\nCheck that Maven can reach your repository, or a mirror of Maven Central.")]
    Library(String),
    #[error("javac could not read the sources: {0}\nCheck that they compile, and --jdk.")]
    Tool(String),
    #[error(
        "the worker JVM sent a reply that mantic cannot read.\nRemove any --jvm-arg that prints to standard output."
    )]
    Garbled,
    #[error("cannot open the classes for --package-private: {0}\nLeave that option out, or name fewer packages.")]
    Widen(String),
}
