//! Joins the C# front end to the runtime, and to the library that lowered code calls.

use bscript_csharp::Part;
use bscript_dotnet::api;
use bscript_runtime::{FrontEnd, Library, Rejection, Script};
use bscript_source::{Code, Diagnostic, Fault, Generated};
use bscript_syntax::Directive;

/// The first names of the assemblies that hold what bscript has. What it lacks of them is
/// reported where it is used.
const ASSEMBLIES: &[&str] = &["System", "Microsoft", "mscorlib", "netstandard", "WindowsBase", "Varigence", "BimlEngine", "EPPlus"];

pub(crate) struct CSharp;

impl FrontEnd for CSharp {
    fn lower(&self, script: &Script, library: &Library) -> Result<Generated, Rejection> {
        let parts = script.parts.iter().map(|part| Part { kind: &part.kind, span: part.span, text: part.text() });
        let refuse = |parses, error: Box<Diagnostic>| Rejection { parses, diagnostics: vec![*error] };
        let mut parsed = bscript_csharp::parse(&parts.collect::<Vec<_>>()).map_err(|error| refuse(false, error))?;
        for file in &script.code_files {
            let is_csharp = file.path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("cs"));
            parsed.add_code(file).map_err(|error| refuse(is_csharp, error))?;
        }
        let mut diagnostics: Vec<_> = script.directives().filter_map(foreign_assembly).collect();
        match parsed.lower(&Declarations(library)) {
            Ok(code) if diagnostics.is_empty() => return Ok(code),
            Ok(_) => {}
            Err(errors) => diagnostics.extend(errors),
        }
        Err(Rejection { parses: true, diagnostics })
    }
}

/// The error for an `assembly` directive that names code which bscript does not have.
fn foreign_assembly(directive: &Directive) -> Option<Diagnostic> {
    let Directive::Assembly { name } = directive else {
        return None;
    };
    let file = name.value.rsplit(['\\', '/']).next()?.split(',').next()?.trim();
    let first = file.split('.').next()?;
    let is_known = ASSEMBLIES.iter().any(|known| known.eq_ignore_ascii_case(first));
    (!is_known).then(|| {
        Fault::new(Code::Unsupported, format!("bscript cannot load the assembly `{file}`"))
            .hint("if you have its C# source, name those files in `<#@ code file=\"...\" #>` instead")
            .at(name.span)
    })
}

/// The .NET and Biml types, and the native library.
struct Declarations<'a>(&'a Library);

impl bscript_csharp::Library for Declarations<'_> {
    fn declaration(&self, type_name: &str) -> Option<&str> {
        api::declaration(type_name)
    }

    fn members(&self, type_name: &str, name: &str) -> Option<&str> {
        api::members(type_name, name)
    }

    fn is_extension(&self, type_name: &str, name: &str) -> bool {
        let is_linq = type_name == "IEnumerable" && name != "GetEnumerator";
        is_linq || type_name.starts_with("Ast") || matches!(name, "MakeSsisSafe" | "XmlEscape" | "XmlUnescape")
    }

    fn has_member(&self, name: &str) -> bool {
        api::has_member(name)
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

#[cfg(test)]
mod tests {
    use bscript_source::Sources;

    use super::*;

    #[test]
    fn every_declaration_of_the_library_parses() {
        let mut faults = Vec::new();
        for ty in api::type_names() {
            let members = api::member_names(ty).into_iter().filter_map(|name| api::members(ty, name));
            let header = api::declaration(ty).map(|header| format!("{header} {{}}"));
            for text in members.map(String::from).chain(header) {
                if let Err(error) = bscript_csharp::check_declarations(&Sources::default().add(ty, text.clone())) {
                    faults.push(format!("{ty}: {text}: {}", error.message));
                }
            }
        }
        assert!(faults.is_empty(), "{faults:#?}");
    }
}
