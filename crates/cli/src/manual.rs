//! `mantic completions` and `mantic man`, made from the definition of the command line.

use crate::failure::Failure;
use crate::output::print;
use clap::Command;
use clap_complete::Shell;
use std::path::Path;
use std::process::ExitCode;

pub const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  mantic completions bash > ~/.local/share/bash-completion/completions/mantic
  mantic completions fish > ~/.config/fish/completions/mantic.fish
  source <(mantic completions zsh)";

pub fn completions(mut cli: Command, shell: Shell) -> Result<ExitCode, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut cli, "mantic", &mut script);
    print(&String::from_utf8_lossy(&script)).map(|()| ExitCode::SUCCESS)
}

pub fn man(cli: Command, folder: &Path) -> Result<ExitCode, Failure> {
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(cli, folder))
        .map(|()| ExitCode::SUCCESS)
        .map_err(|error| {
            Failure::Unable(format!("cannot write to {}: {error}.\nName another folder.", folder.display()))
        })
}
