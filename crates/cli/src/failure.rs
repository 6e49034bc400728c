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

    /// For an error of this machine's tools or files, whose own advice may miss its cause.
    pub fn of_machine(self) -> Failure {
        let (Failure::Usage(message) | Failure::Unable(message)) = &self;
        crate::cause::with_real_remedy(message).map_or(self, Failure::Unable)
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

impl From<project::Error> for Failure {
    fn from(error: project::Error) -> Failure {
        Failure::of(&error, error.is_usage()).of_machine()
    }
}

impl From<java::Error> for Failure {
    fn from(error: java::Error) -> Failure {
        Failure::Usage(error.to_string()).of_machine()
    }
}

impl From<scorers::Error> for Failure {
    fn from(error: scorers::Error) -> Failure {
        match error {
            scorers::Error::Usage(message) => Failure::Usage(message),
            scorers::Error::Failure(message) => Failure::Unable(message).of_machine(),
        }
    }
}

impl From<jvm::Error> for Failure {
    fn from(error: jvm::Error) -> Failure {
        match error {
            jvm::Error::Project(error) => error.into(),
            _ => Failure::Unable(error.to_string()).of_machine(),
        }
    }
}

impl From<oracles::Error> for Failure {
    fn from(error: oracles::Error) -> Failure {
        match error {
            oracles::Error::Unwritable { .. } => Failure::Unable(error.to_string()).of_machine(),
            _ => Failure::Usage(error.to_string()),
        }
    }
}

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

impl From<wrap::Error> for Failure {
    fn from(error: wrap::Error) -> Failure {
        match error {
            wrap::Error::Jvm(error) => error.into(),
            wrap::Error::TooLarge(_) => Failure::Usage(error.to_string()),
            wrap::Error::File { .. } => Failure::Unable(error.to_string()).of_machine(),
        }
    }
}
