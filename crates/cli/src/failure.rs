//! Why a run gave no answer, and with which exit status.

use anstyle::AnsiColor;
use std::process::ExitCode;
use text::printable;

#[derive(Debug)]
pub enum Failure {
    /// Wrong usage or bad input.
    Usage(String),
    /// It could not do the job.
    Unable(String),
}

impl Failure {
    pub fn report(self) -> ExitCode {
        let (status, message) = match self {
            Failure::Usage(message) => (2, message),
            Failure::Unable(message) => (3, message),
        };
        let style = AnsiColor::Red.on_default().bold();
        anstream::eprintln!("{style}error:{style:#} {}", printable(&message));
        ExitCode::from(status)
    }
}

impl From<commands::Error> for Failure {
    fn from(error: commands::Error) -> Failure {
        match error {
            commands::Error::Usage(message) => Failure::Usage(message),
            commands::Error::Unable(message) => Failure::Unable(message),
        }
    }
}

macro_rules! as_error_of_command {
    ($($source:ident),+) => {$(
        impl From<$source::Error> for Failure {
            fn from(error: $source::Error) -> Failure {
                commands::Error::from(error).into()
            }
        }
    )+};
}
as_error_of_command!(java, jvm, oracles, project, scorers, wrap);

impl From<rounds::Error> for Failure {
    fn from(error: rounds::Error) -> Failure {
        match error {
            rounds::Error::Usage(message) => Failure::Usage(message),
            rounds::Error::Unable(message) => Failure::Unable(message),
            rounds::Error::Unwritable(message) => commands::Error::Unable(message).of_machine().into(),
        }
    }
}
