//! Joins the C# front end and the .NET library to the runtime.

use bscript_dotnet::api;
use bscript_runtime::{FrontEnd, Library, Part, Rejection, Script};
use bscript_source::{Code, Diagnostic, Fault, Generated};
use bscript_syntax::Directive;

/// How the names start of the assemblies that come with .NET or Biml, or that bscript stands in for.
const KNOWN_ASSEMBLIES: &[&str] = &[
    "system",
    "microsoft",
    "mscorlib",
    "netstandard",
    "windowsbase",
    "varigence",
    "bimlengine",
    "epplus",
];

pub struct CSharp;

/// Adds the functions that lowered C# calls.
pub fn extend(library: &mut Library) {
    library.extend(bscript_dotnet::INTRINSICS);
}

impl FrontEnd for CSharp {
    fn lower(&self, script: &Script, library: &Library) -> Result<Generated, Rejection> {
        let parts: Vec<_> = script.parts.iter().map(part).collect();
        let rejection = |parses, diagnostics| Rejection {
            parses,
            diagnostics,
        };
        let mut parsed =
            bscript_csharp::parse(&parts).map_err(|fault| rejection(false, vec![*fault]))?;
        for file in &script.code_files {
            parsed
                .add_code(file)
                .map_err(|fault| rejection(false, vec![*fault]))?;
        }
        let foreign: Vec<_> = script.directives().filter_map(foreign_assembly).collect();
        if !foreign.is_empty() {
            return Err(rejection(true, foreign));
        }
        parsed
            .lower(&Declarations(library))
            .map_err(|faults| rejection(true, faults))
    }
}

fn part(part: &Part) -> bscript_csharp::Part<'_> {
    bscript_csharp::Part {
        kind: &part.kind,
        span: part.span,
        text: part.text(),
    }
}

fn foreign_assembly(directive: &Directive) -> Option<Diagnostic> {
    let Directive::Assembly { name } = directive else {
        return None;
    };
    let file = name.value.rsplit(['\\', '/']).next()?.trim();
    let family = file.split(['.', ',']).next()?.to_ascii_lowercase();
    (!KNOWN_ASSEMBLIES.contains(&family.as_str())).then(|| {
        let message = format!("bscript cannot load the assembly `{file}`");
        Fault::new(Code::Unsupported, message)
            .hint("if you have its C# source, name the files in `<#@ code file=\"...\" #>` instead")
            .at(name.span)
    })
}

/// What C# can name: the .NET library, and the functions of the engine.
struct Declarations<'a>(&'a Library);

impl bscript_csharp::Library for Declarations<'_> {
    fn declaration(&self, type_name: &str) -> Option<&str> {
        api::declaration(type_name)
    }

    fn members(&self, type_name: &str, name: &str) -> Option<&str> {
        api::members(type_name, name)
    }

    fn is_extension(&self, type_name: &str, name: &str) -> bool {
        api::is_extension(type_name, name)
    }

    fn has_member(&self, base: &str, name: &str) -> bool {
        api::has_member(base, name)
    }

    fn has_function(&self, name: &str) -> bool {
        !name.starts_with("__") && self.0.has(name)
    }

    fn is_variable(&self, name: &str) -> bool {
        matches!(name, "root" | "output")
    }

    fn type_names(&self) -> Vec<&str> {
        api::type_names()
    }

    fn member_names(&self, type_name: &str) -> Vec<&str> {
        api::member_names(type_name)
    }
}
