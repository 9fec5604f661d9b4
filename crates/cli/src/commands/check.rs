use bscript::{Format, Project};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::Result;
use crate::options::Options;
use crate::run::Run;

const EXAMPLES: &str = "\
Examples:
  bscript check
  bscript check biml --snapshot metadata.json
  bscript check --format sarif > bscript.sarif";

/// Expand, then check elements, attributes, values and references
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    /// How to write diagnostics. Human goes to standard error, the others to standard output
    #[arg(long, ignore_case = true, value_parser = formats())]
    format: Option<Format>,

    #[command(flatten)]
    options: Options,
}

pub fn formats() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.map(|(name, _)| name)).try_map(|name| name.parse())
}

impl Check {
    pub fn run(self) -> Result {
        let mut run = Run::new(&self.options)?;
        run.format = self.format.unwrap_or(run.config.format);
        // Freeing a large model only to exit would be wasted time.
        run.execute(Project::check).map(std::mem::forget)
    }
}
