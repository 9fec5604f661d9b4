//! What exists, in C# declarations: for checking names before a run, and for editors.
//!
//! Types go by their .NET name, with no namespace or type arguments.

use std::sync::{LazyLock, OnceLock};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::registry::{self, Known};
use crate::biml::classes;

/// The declarations of one type's own members, by name.
pub(crate) type Members = IndexMap<String, String>;

static MEMBERS: LazyLock<FxHashMap<&str, OnceLock<Members>>> = LazyLock::new(|| {
    type_names()
        .into_iter()
        .map(|name| (name, OnceLock::new()))
        .collect()
});

fn declared(known: &Known) -> Members {
    let (mut members, own) = (Members::new(), format!("{} ", known.name));
    for (_, declaration) in known.declarations() {
        let overloads = members.entry(declaration.name.into()).or_default();
        overloads.extend([
            if overloads.is_empty() { "" } else { " " },
            &declaration.text.replace("Self ", &own),
        ]);
    }
    let values = known
        .enumeration()
        .into_iter()
        .flat_map(|enumeration| enumeration.names());
    members.extend(values.map(|value| (value.into(), format!("static {} {value};", known.name))));
    members
}

fn members_of(type_name: &str) -> Option<&'static Members> {
    let read = || {
        let mut members = classes::members(type_name);
        members.extend(registry::find(type_name).into_iter().flat_map(declared));
        members
    };
    Some(MEMBERS.get(type_name)?.get_or_init(read))
}

/// The type's header: `class List<T> : IList<T>`, `struct DateTime`, `enum DbType`.
pub fn declaration(type_name: &str) -> Option<&'static str> {
    let own =
        || registry::find(type_name).map(|known| known.table.header.trim_start_matches("[Flags] "));
    classes::header(type_name).or_else(own)
}

/// The declarations of the members called `name` that the type itself has, each ended by `;`.
/// Constructors go by `new` and the indexer by `Item`.
pub fn members(type_name: &str, name: &str) -> Option<&'static str> {
    members_of(type_name)?.get(name).map(String::as_str)
}

/// Whether the member is an extension method in .NET or Biml.
pub fn is_extension(type_name: &str, name: &str) -> bool {
    match type_name {
        "IEnumerable" | "IOrderedEnumerable" => name != "GetEnumerator",
        "IReadOnlyDictionary" | "IDictionary" => matches!(name, "GetValueOrDefault" | "TryAdd"),
        "String" => matches!(name, "MakeSsisSafe" | "XmlEscape" | "XmlUnescape"),
        "DataRow" | "DataTable" => matches!(name, "Field" | "SetField" | "AsEnumerable"),
        "VulcanCollection" => matches!(name, "GetBiml" | "EmitAllXml"),
        _ => type_name.starts_with("Ast"),
    }
}

/// Whether any type that is, or derives from, the one called `base` has a member called `name`.
pub fn has_member(base: &str, name: &str) -> bool {
    let is_derived = |known: &&'static Known| base == "Object" || known.is_a(base);
    let has = |known: &'static Known| {
        let mut lineage = known.lineage().iter();
        lineage.any(|table| table.declares(name))
    };
    registry::all().filter(is_derived).any(has) || classes::has_member(base, name)
}

/// Every type, sorted.
pub fn type_names() -> Vec<&'static str> {
    let mut names: Vec<_> = registry::all()
        .map(|known| known.name)
        .chain(classes::names())
        .collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// The members that a type itself has.
pub fn member_names(type_name: &str) -> Vec<&'static str> {
    members_of(type_name)
        .into_iter()
        .flat_map(|members| members.keys().map(String::as_str))
        .collect()
}
