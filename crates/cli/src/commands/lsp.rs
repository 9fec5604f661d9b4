use bscript::{Code, Fault};

use crate::{Result, terminal};

/// Run the language server on standard input and output
#[derive(clap::Args)]
pub struct Lsp {
    /// Many editors pass this. There is no other transport
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Lsp {
    pub fn run(self) -> Result {
        bscript_lsp::serve().map_err(|error| {
            terminal::fail(Fault::new(
                Code::Io,
                format!("the language server stopped: {error}"),
            ))
        })
    }
}
