use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::terminal;

/// Print a shell's completion script, or write the manual pages
#[derive(clap::Args)]
pub struct Arguments {
    /// The shell to print the script for
    #[arg(required_unless_present = "man")]
    shell: Option<clap_complete::Shell>,

    /// Write a manual page for each command into this folder
    #[arg(long, value_name = "FOLDER", conflicts_with = "shell")]
    man: Option<PathBuf>,
}

pub fn run(arguments: Arguments, mut program: clap::Command) -> Result<ExitCode> {
    if let Some(folder) = arguments.man {
        let written = std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(program.clone(), &folder));
        written
            .with_context(|| format!("cannot write the manual pages into {}", folder.display()))?;
    }
    if let Some(shell) = arguments.shell {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut program, "linkwright", &mut script);
        terminal::print(script)?;
    }
    Ok(ExitCode::SUCCESS)
}
