use bscript::{Code, Fault, Project};

use crate::options::Options;
use crate::run::Run;
use crate::{Result, terminal};

const EXAMPLES: &str = "\
Examples:
  bscript graph biml --package 'Load Orders' > load-orders.mmd
  bscript graph biml --markdown > packages.md";

/// Draw the control flow and data flow of packages as a Mermaid flowchart
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Graph {
    /// Draw only this package. May be given more than once
    #[arg(long, short, value_name = "NAME")]
    package: Vec<String>,

    /// Print Markdown, with a heading and a chart for each package
    #[arg(long)]
    markdown: bool,

    #[command(flatten)]
    options: Options,
}

impl Graph {
    pub fn run(self) -> Result {
        let outcome = Run::new(&self.options)?.execute(Project::check)?;
        let packages = outcome.packages(&self.package).map_err(terminal::fail)?;
        if packages.is_empty() {
            return Err(terminal::fail(Fault::new(
                Code::NoEffect,
                "the inputs define no package",
            )));
        }
        if !self.markdown {
            return terminal::print(bscript::ssis::graph(&packages));
        }
        let section = |package: &bscript::model::Node| {
            let heading: String = package
                .name()
                .chars()
                .flat_map(|c| {
                    c.is_ascii_punctuation()
                        .then_some('\\')
                        .into_iter()
                        .chain([c])
                })
                .collect();
            format!(
                "## {heading}\n\n```mermaid\n{}```\n",
                bscript::ssis::graph(&[*package])
            )
        };
        terminal::print(packages.iter().map(section).collect::<Vec<_>>().join("\n"))
    }
}
