use bscript::{Code, Fault};

use crate::{Result, terminal};

const EXAMPLES: &str = "\
Examples:
  bscript explain snapshot-miss
  bscript explain";

/// Say what a diagnostic means, and what to do about it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Explain {
    /// The name in a diagnostic's brackets. Without one, every code is explained
    code: Option<String>,
}

impl Explain {
    pub fn run(self) -> Result {
        let explain = |code: &Code| format!("{code}: {}\n", code.explanation());
        let Some(name) = self.code else {
            return terminal::print(Code::ALL.iter().map(explain).collect::<String>());
        };
        let code = Code::named(&name).ok_or_else(|| {
            let fault = Fault::new(
                Code::BadConfig,
                format!("no diagnostic has the code `{name}`"),
            )
            .suggest(&name, Code::ALL.iter().map(|code| code.name()))
            .hint("`bscript explain` lists them all");
            terminal::wrong_call(fault)
        })?;
        terminal::print(explain(&code))
    }
}
