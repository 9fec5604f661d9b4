//! The `bscript` command: a thin front end over the `bscript` crate.

mod commands;
mod options;
mod progress;
mod run;
mod terminal;
mod timings;
mod watch;

use std::process::ExitCode;

use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const EXAMPLES: &str = "\
Examples:
  bscript init loads                        Write a small project
  bscript expand loads                      Print the Biml that it expands to
  bscript check loads                       Report what is wrong with it
  bscript build loads --out packages        Write its SSIS packages
  bscript explain missing-file              Say more about a diagnostic

Exit status: 0 fine, 1 errors in the input, 2 a wrong call.";

/// Runs BimlScript templates, in Rhai or C#, and builds SSIS packages from them.
#[derive(Parser)]
#[command(name = "bscript", bin_name = "bscript", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// Why a command failed. It has already told the user; this is its exit status.
#[derive(Clone, Copy, Debug)]
enum Failure {
    Input = 1,
    Call = 2,
}

type Result<T = ()> = std::result::Result<T, Failure>;

fn main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => ExitCode::from(failure as u8),
    }
}
