//! Decides which language a script is in, and has it lowered.

use bscript_source::{Code, Diagnostic, Fault, Generated, Span};
use bscript_syntax::Language;

use super::{FrontEnd, Rejection, Script, Templates, rhai::Rhai};

/// An undeclared script is in the one language that its code parses in, or in `preferred` if both.
pub fn lower(
    templates: &Templates,
    script: &Script,
    preferred: Language,
) -> Result<(Language, Generated), Vec<Diagnostic>> {
    let lower_as = |language| {
        let front_end: &dyn FrontEnd = if language == Language::Rhai {
            &Rhai
        } else {
            &*templates.csharp
        };
        front_end
            .lower(script, templates.library())
            .map(|code| (language, code))
    };
    match &script.language {
        Some(declared) if declared.value == Language::VisualBasic => {
            if script.code().next().is_none() {
                return lower_as(Language::Rhai).map_err(|rejection| rejection.diagnostics);
            }
            let fault = Fault::new(Code::Unsupported, "bscript does not run Visual Basic");
            return Err(vec![
                fault
                    .hint("write this file in C# or Rhai")
                    .at(declared.span),
            ]);
        }
        Some(declared) => {
            return lower_as(declared.value).map_err(|rejection| rejection.diagnostics);
        }
        None if script.code().next().is_none() => {
            return lower_as(Language::Rhai).map_err(|rejection| rejection.diagnostics);
        }
        None => {}
    }
    let first = match lower_as(preferred) {
        Err(rejection) if !rejection.parses => rejection,
        settled => return settled.map_err(|rejection| rejection.diagnostics),
    };
    let other = if preferred == Language::Rhai {
        Language::CSharp
    } else {
        Language::Rhai
    };
    lower_as(other).map_err(|second| {
        let is_further = second.parses || progress(script, &second) > progress(script, &first);
        if is_further {
            second.diagnostics
        } else {
            first.diagnostics
        }
    })
}

/// How far a parser got: the part that holds its first fault, and the offset there.
fn progress(script: &Script, rejection: &Rejection) -> Option<(Option<usize>, u32)> {
    let fault = rejection.diagnostics.first()?.span?;
    let starts_before = |span: Span| span.file == fault.file && span.start <= fault.start;
    Some((
        script
            .parts
            .iter()
            .rposition(|part| starts_before(part.span)),
        fault.start,
    ))
}
