use clap::CommandFactory;
use clap_complete::Shell;

use crate::{Cli, Result, terminal};

const EXAMPLES: &str = "\
Examples:
  bscript completions powershell >> $PROFILE
  bscript completions bash > ~/.local/share/bash-completion/completions/bscript
  bscript completions zsh > ~/.zfunc/_bscript
  bscript completions fish > ~/.config/fish/completions/bscript.fish";

/// Print a script that completes bscript's options in a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result {
        // Given standard output itself, the generator would panic on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "bscript", &mut script);
        terminal::print(script)
    }
}
