//! Variables, functions and members, in Rhai and in C#.

use bscript::api::csharp;
use bscript::api::{LIST_METHODS, PropertyType, properties};
use bscript::model::Kind;
use bscript::syntax::Directive;
use bscript::{Function, Language};
use gen_lsp_types::{CompletionItemKind, SymbolKind};

use super::types::{Guesser, Type, lineage};
use super::{Home, Name, paths};
use crate::document::Document;
use crate::document::code::{CSHARP_KEYWORDS, RHAI_KEYWORDS};
use crate::features::Context;
use crate::features::declarations::declarations;

/// The C# type whose members a template has as its own.
const TEMPLATE_TYPE: &str = "Template";

/// What a value most often is, for when its type cannot be told.
const LIKELY: [Type; 5] = [
    Type::Node(Kind::Table),
    Type::Node(Kind::TableColumn),
    Type::Value("String"),
    Type::Value("DataTable"),
    Type::List(Kind::Node),
];

pub fn variables(context: &Context, offset: usize) -> Vec<Name<'static>> {
    let document = context.document;
    let mut names: Vec<_> = document
        .properties()
        .map(|property| paths::property(document, property))
        .collect();
    names.extend(declared(document, offset));
    for directive in document.directives() {
        if let Directive::Include { file } | Directive::Code { file } = directive
            && let Some(other) = context
                .workspace
                .read(&paths::resolve(document, &file.value))
        {
            let is_shared = |name: &Name| {
                matches!(directive, Directive::Include { .. })
                    || name.kind == CompletionItemKind::Function
            };
            names.extend(declared(&other, usize::MAX).filter(is_shared));
        }
    }
    let keyword = |word: &&str| Name::new(*word, CompletionItemKind::Keyword);
    if context.language() == Language::Rhai {
        let variable = |name, help| Name::new(name, CompletionItemKind::Variable).help(help);
        names.push(variable(
            "root",
            "The model so far: what the files before this one defined.",
        ));
        names.push(variable(
            "output",
            "A map that the caller of this template gets as `.output`.",
        ));
        names.extend(RHAI_KEYWORDS.iter().map(keyword));
    } else {
        names.extend(dotnet(TEMPLATE_TYPE, |_| true));
        let class = |name| {
            Name::new(name, CompletionItemKind::Class)
                .detail(csharp::declaration(name).unwrap_or_default())
        };
        names.extend(csharp::type_names().into_iter().map(class));
        names.extend(CSHARP_KEYWORDS.iter().map(keyword));
    }
    names.extend(library().filter_map(|function| spelt(function, Language::Rhai)));
    names
}

/// The variables before a place, the nearest first, and all the functions.
fn declared(document: &Document, offset: usize) -> impl Iterator<Item = Name<'static>> {
    declarations(document)
        .into_iter()
        .rev()
        .filter_map(move |found| {
            let kind = match found.kind {
                SymbolKind::Function => CompletionItemKind::Function,
                _ if found.name.start <= offset => CompletionItemKind::Variable,
                _ => return None,
            };
            Some(
                Name::new(document.slice(&found.name), kind)
                    .home(Home::File(document.path.clone(), found.name)),
            )
        })
}

pub fn members(context: &Context, owner: usize) -> Vec<Name<'static>> {
    let language = context.language();
    match Guesser::new(context.document).ending_at(owner) {
        Some(known) => members_of(known, language),
        None => {
            let likely = LIKELY
                .into_iter()
                .flat_map(|likely| members_of(likely, language));
            let any = library().filter(|function| !function.parameters.is_empty());
            likely
                .chain(any.filter_map(|function| spelt(function, language)))
                .collect()
        }
    }
}

fn members_of(owner: Type, language: Language) -> Vec<Name<'static>> {
    let is_rhai = language == Language::Rhai;
    // The name of a function's first parameter says what it is a method of.
    let methods = |receivers: &[&str]| -> Vec<_> {
        let fits = |function: &&Function| {
            function
                .parameters
                .split(',')
                .next()
                .is_some_and(|first| receivers.contains(&first))
        };
        LIST_METHODS
            .iter()
            .chain(library())
            .filter(fits)
            .filter_map(|function| spelt(function, language))
            .collect()
    };
    let instance = |declaration: &str| !declaration.starts_with("static");
    match owner {
        Type::Node(kind) => {
            let own = properties(kind).iter().map(|property| {
                let label = if is_rhai {
                    &property.snake_name
                } else {
                    &property.name
                };
                Name::new(label, CompletionItemKind::Property)
                    .detail(describe(property.value))
                    .help(property.help)
            });
            let special = if kind.is(Kind::Table) {
                "table"
            } else {
                "node"
            };
            own.chain(methods(&["node", "nodes", special])).collect()
        }
        Type::List(_) if is_rhai => methods(&["list"]),
        Type::List(_) => methods(&["list"])
            .into_iter()
            .chain(dotnet("IEnumerable", instance))
            .collect(),
        Type::Value(_) | Type::Static(_) if is_rhai => methods(&["text", "value"]),
        Type::Value(name) => dotnet(name, instance),
        Type::Static(name) => dotnet(name, |declaration| declaration.contains("static ")),
    }
}

fn describe(value: PropertyType) -> String {
    match value {
        PropertyType::Named(name) => name.into(),
        PropertyType::Node(kind) => kind.noun(),
        PropertyType::List(kind) => format!("list of {}", kind.noun()),
    }
}

fn library() -> impl Iterator<Item = &'static Function> {
    bscript::library().iter().flat_map(|(_, table)| *table)
}

/// A function under its name in a language, if it has one. C#'s names start with a capital.
fn spelt(function: &Function, language: Language) -> Option<Name<'static>> {
    let first = if language == Language::Rhai {
        char::is_lowercase
    } else {
        char::is_uppercase
    };
    let name = function.names.iter().find(|name| name.starts_with(first))?;
    let signature = format!("{name}({})", function.parameters);
    Some(
        Name::new(*name, CompletionItemKind::Function)
            .detail(signature)
            .help(function.help),
    )
}

/// The members of a .NET type, and of its bases, whose declarations pass a test.
fn dotnet(type_name: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<Name<'static>> {
    let mut names = Vec::new();
    for class in lineage(type_name) {
        let callable = csharp::member_names(class)
            .into_iter()
            .filter(|name| !matches!(*name, "new" | "Item"));
        names.extend(callable.filter_map(|name| {
            let declarations = csharp::members(class, name).filter(|found| is_wanted(found))?;
            let kind = if declarations.contains('(') {
                CompletionItemKind::Method
            } else {
                CompletionItemKind::Property
            };
            let lines = declarations.replace("; ", ";\n");
            Some(Name::new(name, kind).help(format!("```csharp\n{lines}\n```")))
        }));
    }
    names
}
