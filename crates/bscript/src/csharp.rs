//! Joins the C# front end and the .NET library to the runtime.

use bscript_runtime::{FrontEnd, Library, Rejection, Script};
use bscript_source::{Code, Fault, Generated};

pub struct CSharp;

/// Adds the functions that lowered C# calls.
pub fn extend(_: &mut Library) {}

impl FrontEnd for CSharp {
    fn lower(&self, script: &Script, _: &Library) -> Result<Generated, Rejection> {
        let refusal = |part: &bscript_runtime::Part| {
            Fault::new(Code::Unsupported, "bscript does not run C#").at(part.span)
        };
        Err(Rejection {
            parses: false,
            diagnostics: script.parts.first().map(refusal).into_iter().collect(),
        })
    }
}
