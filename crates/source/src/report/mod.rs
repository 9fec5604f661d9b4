//! Diagnostics as text, for people and for tools.

mod human;
mod json;
mod lines;

use std::fmt;
use std::str::FromStr;

use crate::{Diagnostic, Label, Sources};

/// A way to write diagnostics.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// With excerpts of the source.
    #[default]
    Human,
    /// `file:line:column: error[code]: message`.
    Short,
    /// What MSBuild and Visual Studio's error list read.
    Msbuild,
    /// One JSON object a line.
    Json,
    /// One SARIF 2.1.0 log.
    Sarif,
}

impl Format {
    /// Every format, with its name.
    pub const ALL: [(&str, Format); 5] = [
        ("human", Format::Human),
        ("short", Format::Short),
        ("msbuild", Format::Msbuild),
        ("json", Format::Json),
        ("sarif", Format::Sarif),
    ];
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Format, String> {
        let found = Format::ALL
            .into_iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name));
        let names = || Format::ALL.map(|(name, _)| name).join(", ");
        found
            .map(|(_, format)| format)
            .ok_or_else(|| format!("`{name}` is not one of {}", names()))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Format::ALL
            .iter()
            .filter(|(_, format)| format == self)
            .try_for_each(|(name, _)| f.write_str(name))
    }
}

/// Writes diagnostics in a format. `color` adds ANSI colours to the human one.
pub fn report(
    sources: &Sources,
    diagnostics: &[Diagnostic],
    format: Format,
    color: bool,
) -> String {
    let each = |write: &dyn Fn(&Diagnostic) -> String| diagnostics.iter().map(write).collect();
    match format {
        Format::Human => each(&|diagnostic| human::write(sources, diagnostic, color)),
        Format::Short => each(&|diagnostic| lines::short(sources, diagnostic)),
        Format::Msbuild => each(&|diagnostic| lines::msbuild(sources, diagnostic)),
        Format::Json => each(&|diagnostic| json::line(sources, diagnostic)),
        Format::Sarif => json::sarif(sources, diagnostics),
    }
}

impl Diagnostic {
    /// The labels, then the trace. A step that recursion repeats is listed once, with a count.
    pub fn related(&self) -> Vec<Label> {
        let mut steps: Vec<(crate::Step, usize)> = Vec::new();
        for step in &self.trace {
            match steps.iter_mut().find(|(seen, _)| seen == step) {
                Some((_, count)) => *count += 1,
                None => steps.push((*step, 1)),
            }
        }
        let steps = steps.into_iter().map(|(step, count)| Label {
            span: step.span,
            message: match count {
                1 => step.kind.caption().to_owned(),
                _ => format!("{} ({count} times)", step.kind.caption()),
            },
        });
        self.labels.iter().cloned().chain(steps).collect()
    }
}
