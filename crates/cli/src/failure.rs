//! Why a run gave no answer, and with which exit status.

use anstyle::AnsiColor;
use std::error::Error;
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
    fn of(error: &dyn Error, is_usage: bool) -> Failure {
        if is_usage { Failure::Usage(error.to_string()) } else { Failure::Unable(error.to_string()) }
    }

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

impl From<ledger::Error> for Failure {
    fn from(error: ledger::Error) -> Failure {
        Failure::of(&error, error.is_usage())
    }
}

impl From<bots::Error> for Failure {
    fn from(error: bots::Error) -> Failure {
        Failure::of(&error, error.is_usage())
    }
}

impl From<logs::Error> for Failure {
    fn from(error: logs::Error) -> Failure {
        Failure::of(&error, error.is_usage())
    }
}
