//! The `Ast...Node` classes and their enumerations, which come from the vocabulary and not from
//! tables. Tables of the same names add their methods.

use std::sync::{Arc, LazyLock, OnceLock};

use bscript_model::vocabulary::Enumeration as Names;
use bscript_model::{Kind, Word};
use bscript_runtime::nodes::{self, PropertyType};
use rustc_hash::FxHashMap;

use crate::prelude::*;
use crate::table::api::Members;
use crate::table::registry;
use crate::values::enumeration::Enumeration;

/// In Biml, the base of every class with a `Name`. The vocabulary has no such kind.
const NAMED: &str = "AstNamedNode";

/// In Biml, a class between `AstConnectionBaseNode` and each kind of connection.
const CONNECTION: &str = "AstConnectionNode";

struct Class {
    kind: Kind,
    name: String,
    header: OnceLock<String>,
}

/// By the number of their kind.
static CLASSES: LazyLock<Vec<OnceLock<Class>>> =
    LazyLock::new(|| Kind::all().map(|_| OnceLock::new()).collect());

fn class(kind: Kind) -> &'static Class {
    CLASSES[kind.number()].get_or_init(|| Class {
        kind,
        name: kind.type_name(),
        header: OnceLock::new(),
    })
}

fn find(name: &str) -> Option<&'static Class> {
    Kind::from_type_name(name).map(class)
}

fn kinds() -> impl Iterator<Item = Kind> {
    Kind::all().filter(|kind| !kind.is_list())
}

fn is_named(kind: Kind) -> bool {
    kind.attribute(Word::Name).is_some()
}

impl Class {
    fn header(&self) -> &str {
        self.header.get_or_init(|| {
            let inherited = self.kind.lineage()[1..].iter();
            let mut bases: Vec<_> = inherited.map(|base| class(*base).name.as_str()).collect();
            if self.kind.lineage()[1..].contains(&Kind::ConnectionBase) {
                bases.push(CONNECTION);
            }
            if is_named(self.kind) {
                bases.push(NAMED);
            }
            let colon = if bases.is_empty() { "" } else { " : " };
            format!("class {}{colon}{}", self.name, bases.join(", "))
        })
    }
}

/// One of the vocabulary's enumerations.
struct Choice {
    names: &'static Names,
    header: OnceLock<String>,
    enumeration: OnceLock<Arc<Enumeration>>,
}

/// Where .NET has an enumeration of the same name, such as `DbType`, its table wins.
static CHOICES: LazyLock<FxHashMap<&str, Choice>> = LazyLock::new(|| {
    let own = Names::all().iter();
    let own = own.filter(|names| registry::find(names.name).is_none());
    let choice = |names| Choice {
        names,
        header: OnceLock::new(),
        enumeration: OnceLock::new(),
    };
    own.map(|names| (names.name, choice(names))).collect()
});

/// Every class and enumeration.
pub fn names() -> impl Iterator<Item = &'static str> {
    let classes = kinds().map(|kind| class(kind).name.as_str());
    classes.chain(CHOICES.keys().copied())
}

/// The header of a class or enumeration, in C#.
pub fn header(name: &str) -> Option<&'static str> {
    let choice = || {
        let header = &CHOICES.get(name)?.header;
        Some(header.get_or_init(|| format!("enum {name}")).as_str())
    };
    find(name).map(Class::header).or_else(choice)
}

/// The declarations of an enumeration's values, or of a class's constructor and properties.
pub fn members(name: &str) -> Members {
    if let Some(choice) = CHOICES.get(name) {
        let values = choice.names.values.iter();
        return values
            .map(|value| ((*value).into(), format!("static {name} {value};")))
            .collect();
    }
    let Some(&Class { kind, .. }) = find(name) else {
        return Members::new();
    };
    let properties = nodes::properties(kind).iter().map(|property| {
        let name = &property.name;
        let declaration = match property.value {
            PropertyType::Named(ty) => format!("{ty} {name};"),
            PropertyType::Node(kind) => format!("{} {name};", class(kind).name),
            PropertyType::List(kind) => format!("VulcanCollection<{}> {name};", class(kind).name),
        };
        (name.clone(), declaration)
    });
    let constructor = ("new".into(), "void new(dynamic parentItem = null);".into());
    properties.chain([constructor]).collect()
}

/// Whether any class that is, or derives from, the one called `base` has this member.
pub fn has_member(base: &str, name: &str) -> bool {
    let base = match find(base) {
        Some(class) => class.kind,
        None if base == "Object" || base == NAMED => Kind::Node,
        None if base == CONNECTION => Kind::ConnectionBase,
        None => return false,
    };
    let has = |kind| {
        nodes::properties(kind)
            .iter()
            .any(|found| found.name == name)
    };
    let is_method = |kind: Kind| {
        let table = registry::find(&class(kind).name);
        table.is_some_and(|table| table.member_names().any(|known| known == name))
    };
    let mut derived = kinds().filter(|kind| kind.is(base));
    derived.any(|kind| has(kind) || is_method(kind))
}

pub fn enumeration(name: &str) -> Option<Arc<Enumeration>> {
    let Choice {
        names, enumeration, ..
    } = CHOICES.get(name)?;
    let values = names.values.iter().map(|&value| value.to_owned());
    let make = || Arc::new(Enumeration::new(name, false, values.zip(0..)));
    Some(enumeration.get_or_init(make).clone())
}

/// The name with its namespace, for a type that is in no table.
pub fn full_name(name: &str) -> String {
    let Some(Class { kind, .. }) = find(name) else {
        return name.to_owned();
    };
    let namespace = match kind.subject() {
        "connections" if kind.is(Kind::ConnectionBase) => ".Connection",
        "connections" => ".FileFormat",
        "tables" if [Kind::Server, Kind::Database, Kind::Schema].contains(kind) => "",
        "tables" => ".Table",
        "metadata" => ".Metadata",
        "scripts" => ".Script",
        "packages" if kind.is(Kind::ProjectBase) => ".Project",
        "packages" | "tasks" => ".Task",
        "endpoints" if kind.is(Kind::DestinationTransformation) => ".Transformation.Destination",
        "dataflow" | "endpoints" | "transformations" => ".Transformation",
        _ => "",
    };
    format!("Varigence.Languages.Biml{namespace}.{name}")
}

/// The class of a node.
pub fn class_of(value: &Value) -> Option<&'static str> {
    nodes::kind(value).map(|kind| class(kind).name.as_str())
}

/// The table that has the methods of a node, or of a list of nodes.
pub fn table_name(value: &Value) -> Option<&'static str> {
    match nodes::kind(value) {
        Some(kind) if kind.is(Kind::Table) => Some("AstTableNode"),
        Some(kind) if kind.is(Kind::DbConnection) => Some("AstDbConnectionNode"),
        Some(kind) if is_named(kind) => Some(NAMED),
        Some(_) => Some("AstNode"),
        None => nodes::is_list(value).then_some("VulcanCollection"),
    }
}

/// Whether a value is a node of this class or of one derived from it.
pub fn is_a(value: &Value, name: &str) -> bool {
    nodes::kind(value).is_some_and(|kind| {
        let is_called = |base: &Kind| class(*base).name == name;
        kind.lineage().iter().any(is_called)
            || name == NAMED && is_named(kind)
            || name == CONNECTION && kind.is(Kind::ConnectionBase)
    })
}

/// What tells one node from another.
pub fn identity(value: &Value) -> Option<i128> {
    nodes::identity(value).map(|id| id.index() as i128)
}

/// A class's constructor. As in Biml, naming a parent does not add the node to it.
pub fn use_static(call: &mut Call, class: &str, name: &str, _: &[Value]) -> Result<Option<Value>> {
    let class = find(class).filter(|_| name == "new");
    class.map(|class| nodes::new(call, class.kind)).transpose()
}
