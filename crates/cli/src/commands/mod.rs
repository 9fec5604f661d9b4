//! One file for each command.

mod build;
mod check;
mod completions;
mod expand;
mod explain;
mod graph;
mod init;
mod lsp;

use crate::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    Expand(expand::Expand),
    Check(check::Check),
    Build(build::Build),
    Graph(graph::Graph),
    Init(init::Init),
    Explain(explain::Explain),
    Completions(completions::Completions),
    Lsp(lsp::Lsp),
}

impl Command {
    pub fn run(self) -> Result {
        match self {
            Self::Expand(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Build(command) => command.run(),
            Self::Graph(command) => command.run(),
            Self::Init(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::Completions(command) => command.run(),
            Self::Lsp(command) => command.run(),
        }
    }
}
