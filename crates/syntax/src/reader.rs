//! Gives a directive its meaning. Names and values match in any letter case.

use bscript_source::Code;

use crate::attributes::Attributes;
use crate::tree::{Attribute, Range};
use crate::{
    DIRECTIVES, Directive, Global, GlobalLocation, GlobalScope, Input, Language, Property, Spanned,
    Template,
};

const UNSUPPORTED: [&str; 3] = ["annotation", "target", "extension"];

/// Returns as much of the directive as makes sense, so that one fault does not cause others.
pub fn read(input: &mut Input, name: &Range, written: Vec<Attribute>) -> Option<Directive> {
    let spelling = input.slice(name);
    let is_named = |known: &str| known.eq_ignore_ascii_case(spelling);
    if let Some(value) = UNSUPPORTED.into_iter().find(|known| is_named(known)) {
        let span = input.span(name);
        return Some(Directive::Unsupported {
            name: Spanned { value, span },
        });
    }
    let Some(help) = DIRECTIVES.iter().find(|help| is_named(help.name)) else {
        let message = format!("there is no `{spelling}` directive");
        let known = DIRECTIVES.iter().map(|help| help.name);
        input.unknown(name, message, known);
        return None;
    };
    let attributes = &mut Attributes::new(input, help, name, written);
    Some(match help.name {
        "template" => Directive::Template(template(attributes)),
        "property" => Directive::Property(property(attributes)?),
        "global" => Directive::Global(global(attributes)),
        "output" => output(attributes),
        "include" => Directive::Include {
            file: attributes.required("file")?,
        },
        "code" => Directive::Code {
            file: attributes.required("file")?,
        },
        "import" => Directive::Import {
            namespace: attributes.required("namespace")?,
        },
        _ => Directive::Assembly {
            name: attributes.required("name")?,
        },
    })
}

fn template(attributes: &mut Attributes) -> Template {
    let languages = [
        ("Rhai", Language::Rhai),
        ("C#", Language::CSharp),
        ("C#v3.5", Language::CSharp),
        ("CSharp", Language::CSharp),
        ("VB", Language::VisualBasic),
        ("VBv3.5", Language::VisualBasic),
    ];
    Template {
        language: attributes.choice("language", &languages),
        tier: attributes.integer("tier"),
    }
}

fn property(attributes: &mut Attributes) -> Option<Property> {
    let name = attributes.required("name")?;
    let is_identifier = !name.value.starts_with(char::is_numeric)
        && name.value.chars().all(|c| c.is_alphanumeric() || c == '_');
    if !is_identifier {
        let at = attributes.range("name")?;
        let message = format!("`{}` cannot be the name of a variable", name.value);
        let hint = "use letters, digits and `_`, and start with a letter";
        attributes
            .input
            .error(Code::BadDirective, &at, message, hint);
        return None;
    }
    let default = attributes.literal("default");
    let required = attributes.boolean("required").unwrap_or(default.is_none());
    if required && default.is_some() {
        let at = attributes.range("required")?;
        let message = "a required property would never use its default";
        let hint = "remove `required` or `default`";
        attributes
            .input
            .error(Code::BadDirective, &at, message, hint);
    }
    Some(Property {
        name,
        type_name: attributes.text("type"),
        required,
        default,
    })
}

fn output(attributes: &mut Attributes) -> Directive {
    if let Some(at) = attributes.range("encoding") {
        let written = attributes.input.slice(&at);
        if !written.trim().replace('-', "").eq_ignore_ascii_case("utf8") {
            let message = format!("bscript writes UTF-8, not `{written}`");
            attributes
                .input
                .error(Code::Unsupported, &at, message, "remove `encoding`");
        }
    }
    let extension = attributes.text("extension").map(|written| Spanned {
        value: written.value.trim_start_matches('.').to_lowercase(),
        span: written.span,
    });
    Directive::Output { extension }
}

fn global(attributes: &mut Attributes) -> Global {
    let locations = [
        ("top", GlobalLocation::Top),
        ("bottom", GlobalLocation::Bottom),
    ];
    let scopes = [
        ("Global", GlobalScope::Global),
        ("Folder", GlobalScope::Folder),
        ("FolderRecursive", GlobalScope::FolderRecursive),
        ("LogicalDisplayFolder", GlobalScope::Folder),
        (
            "LogicalDisplayFolderRecursive",
            GlobalScope::FolderRecursive,
        ),
    ];
    let location = attributes.choice("location", &locations);
    let scope = attributes.choice("scope", &scopes);
    Global {
        active: attributes.boolean("active").unwrap_or(true),
        location: location.map_or(GlobalLocation::Top, |location| location.value),
        order: attributes.integer("order").map_or(0, |order| order.value),
        scope: scope.map_or(GlobalScope::Global, |scope| scope.value),
        applies_to_calls: attributes.boolean("applytocallbimlscript").unwrap_or(true),
    }
}
