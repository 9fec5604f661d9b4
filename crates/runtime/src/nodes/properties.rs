//! The properties of each kind of node, worked out from the vocabulary at first use.

use std::sync::{LazyLock, OnceLock};

use bscript_model::vocabulary::{AttributeDef, ChildDef, ValueType, ViewDef};
use bscript_model::{Kind, Word};
use heck::ToSnakeCase;

use super::derived::{DERIVED, Derived};
use crate::Name;

/// Something that a script can read from a node.
pub struct Property {
    /// Its name in C#.
    pub name: String,
    /// Its name in Rhai.
    pub snake_name: String,
    /// What it gives.
    pub value: PropertyType,
    /// A line of help.
    pub help: &'static str,
    pub(super) access: Access,
}

/// What a property gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PropertyType {
    /// A value of the type that C# knows by this name: `string`, `int`, `bool`, `Guid`, `DbType`.
    Named(&'static str),
    /// A node of this kind, or nothing.
    Node(Kind),
    /// A list of nodes of this kind.
    List(Kind),
}

#[derive(Clone, Copy)]
pub(super) enum Access {
    Attribute(&'static AttributeDef),
    /// The node that an attribute names.
    Reference(&'static AttributeDef),
    Child(&'static ChildDef),
    Choice(Word),
    List(Word),
    View(&'static ViewDef),
    /// The text between the tags.
    Value,
    Derived(&'static Derived),
}

/// The properties of a kind, inherited ones too.
pub fn properties(kind: Kind) -> &'static [Property] {
    table(kind).0.as_slice()
}

struct Table(Vec<Property>);

#[inline]
fn table(kind: Kind) -> &'static Table {
    static TABLES: LazyLock<Vec<OnceLock<Table>>> =
        LazyLock::new(|| Kind::all().map(|_| OnceLock::new()).collect());
    TABLES[kind.number()].get_or_init(|| Table::of(kind))
}

/// The property that a script names, and whether it used the C# name.
#[inline]
pub(super) fn find(kind: Kind, name: &Name) -> Option<(&'static Property, bool)> {
    let table = table(kind);
    let position = name.slot(std::ptr::from_ref(table).addr(), |name| {
        table
            .0
            .iter()
            .position(|property| property.snake_name == name || property.name == name)
    })?;
    Some((
        table.0.get(position)?,
        name.as_str()
            .starts_with(|first: char| first.is_ascii_uppercase()),
    ))
}

impl Table {
    fn of(kind: Kind) -> Table {
        let mut table = Table(Vec::new());
        for derived in DERIVED.iter().filter(|derived| kind.is(derived.kind)) {
            table.add(
                derived.name,
                derived.value,
                derived.help,
                Access::Derived(derived),
            );
        }
        kind.attributes().for_each(|def| table.add_attribute(def));
        for def in kind.children() {
            let (value, access) = match def.kind {
                list if list.is_list() => (
                    PropertyType::List(common_base(list.children())),
                    Access::List(def.name),
                ),
                Kind::Text => (PropertyType::Named("string"), Access::Child(def)),
                kind => (PropertyType::Node(kind), Access::Child(def)),
            };
            table.add(def.name.as_str(), value, def.help, access);
            if let Some(group) = def.choice {
                let base = common_base(kind.children().filter(|other| other.choice == def.choice));
                table.add(
                    group.as_str(),
                    PropertyType::Node(base),
                    def.help,
                    Access::Choice(group),
                );
            }
        }
        for view in kind.views() {
            table.add(
                view.name,
                PropertyType::List(view.kind),
                view.help,
                Access::View(view),
            );
        }
        if kind.holds_text() {
            // Biml's API has one or another of these, depending on the type.
            for name in ["Value", "Text", "Body", "Expression"] {
                table.add(
                    name,
                    PropertyType::Named("string"),
                    "The text between its tags.",
                    Access::Value,
                );
            }
        }
        table
    }

    /// The first property of a name wins.
    fn add(&mut self, name: &str, value: PropertyType, help: &'static str, access: Access) {
        if self.0.iter().all(|known| known.name != name) {
            self.0.push(Property {
                name: name.to_owned(),
                snake_name: name.to_snake_case(),
                value,
                help,
                access,
            });
        }
    }

    fn add_attribute(&mut self, def: &'static AttributeDef) {
        let name = def.name.as_str();
        let value = PropertyType::Named(match def.value {
            ValueType::Reference(kind) => {
                let stem = name.strip_suffix("Name").unwrap_or(name);
                self.add(
                    stem,
                    PropertyType::Node(kind),
                    def.help,
                    Access::Reference(def),
                );
                return self.add(
                    &format!("{stem}Name"),
                    PropertyType::Named("string"),
                    def.help,
                    Access::Attribute(def),
                );
            }
            ValueType::Enumeration(names) if !names.open => names.name,
            ValueType::Text | ValueType::Output(_) | ValueType::Enumeration(_) => "string",
            ValueType::Boolean => "bool",
            ValueType::Integer => "int",
            ValueType::Number => "double",
            ValueType::Guid => "Guid",
            ValueType::Locale => "Language",
        });
        for spelling in [def.name].into_iter().chain(def.alias) {
            self.add(spelling.as_str(), value, def.help, Access::Attribute(def));
        }
    }
}

/// The nearest kind from which all these derive.
fn common_base(children: impl Iterator<Item = &'static ChildDef> + Clone) -> Kind {
    let mut bases = children
        .clone()
        .take(1)
        .flat_map(|first| first.kind.lineage());
    bases
        .find(|&&base| children.clone().all(|def| def.kind.is(base)))
        .copied()
        .unwrap_or(Kind::Node)
}
