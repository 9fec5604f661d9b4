//! The type of a value: for finding its members, for `is`, and as `typeof` gives it.

use std::sync::{Arc, LazyLock};

use bscript_runtime::Markup;

use super::enumeration::{Constant, Enumeration};
use super::list::element_type;
use super::record::Shape;
use crate::biml::classes;
use crate::prelude::*;
use crate::table::registry::{self, Known, known};

/// The .NET name of a value's type, with no namespace.
pub fn type_name(value: &Value) -> String {
    match value.object() {
        None if value.is_unit() => "null".into(),
        Some(object) if object.downcast_ref::<Markup>().is_none() => classes::class_of(value)
            .unwrap_or(object.type_name())
            .to_owned(),
        _ => table_of(value).name.into(),
    }
}

/// The library type whose members a value has.
#[inline]
pub fn table_of(value: &Value) -> &'static Known {
    static STRING: LazyLock<&Known> = LazyLock::new(|| known("String"));
    match value.object() {
        Some(object) => table_of_object(value, &*object),
        None if value.is_string() => &STRING,
        None if value.is_bool() => known("Boolean"),
        None if value.is_array() => known("ReadOnlyCollection"),
        None if value.is_map() => known("IDictionary"),
        None => known(Number::of(value).map_or("Object", |number| number.kind().name())),
    }
}

fn table_of_object(value: &Value, object: &dyn Object) -> &'static Known {
    if let Some(Record {
        shape: Shape::Script(class, _),
        ..
    }) = object.downcast_ref()
    {
        let inherited = class
            .ancestors
            .iter()
            .filter_map(|name| registry::find(name));
        let mut usable =
            inherited.filter(|base| base.is_a("Exception") || base.name == "IEnumerable");
        return usable.next().unwrap_or(known("Object"));
    }
    if object.downcast_ref::<Constant>().is_some() {
        return known("Enum");
    }
    // An element may share its name with a type, as `File` does.
    if let Some(name) = classes::table_name(value) {
        return known(name);
    }
    registry::find(object.type_name()).unwrap_or_else(|| {
        known(match object.count() {
            Some(_) => "ReadOnlyCollection",
            None if object.downcast_ref::<Markup>().is_some() => "String",
            None if Constant::of(value).is_some() => "Enum",
            None => "Object",
        })
    })
}

/// A `System.Type`. A script's enumeration is passed around as one too.
#[derive(Clone)]
pub struct TypeOf {
    pub name: Text,
    pub is_nullable: bool,
    /// For an array, the type of its items, if that is known.
    pub element: Option<Text>,
    /// For an anonymous type, the names of its properties.
    pub properties: Option<Rc<[Text]>>,
    script_enumeration: Option<Arc<Enumeration>>,
}

impl TypeOf {
    /// From a name such as `Int32`, `Int32?` or `Byte[]`.
    pub fn named(name: impl Into<Text>) -> Self {
        let name = name.into();
        let plain = Self {
            name: name.clone(),
            is_nullable: false,
            element: None,
            properties: None,
            script_enumeration: None,
        };
        match (name.strip_suffix('?'), name.strip_suffix("[]")) {
            (Some(name), _) => Self {
                name: name.into(),
                is_nullable: true,
                ..plain
            },
            (_, Some(element)) => Self {
                name: "Array".into(),
                element: Some(element.into()),
                ..plain
            },
            _ => plain,
        }
    }

    pub fn of_enumeration(enumeration: Arc<Enumeration>) -> Self {
        Self {
            script_enumeration: Some(enumeration.clone()),
            ..Self::named(&enumeration.name)
        }
    }

    /// From the argument that stands for a type in lowered code.
    pub fn argument(value: &Value) -> Result<Self> {
        let object = || {
            value
                .downcast::<Self>()
                .map(|type_of| Self::clone(&type_of))
        };
        value
            .string()
            .map(Self::named)
            .or_else(object)
            .ok_or_else(|| value.mismatch("a type"))
    }

    pub fn of_value(value: &Value) -> Self {
        match Constant::of(value) {
            Some(constant) => Self::of_enumeration(constant.of.clone()),
            None => Self {
                element: value.downcast::<List>().and_then(|list| list.element()),
                properties: value
                    .downcast::<Record>()
                    .and_then(|record| match &record.shape {
                        Shape::Anonymous(names) => Some(names.clone()),
                        _ => None,
                    }),
                ..Self::named(type_name(value))
            },
        }
    }

    pub fn enumeration_named(name: &str) -> Option<Arc<Enumeration>> {
        registry::find(name).map_or_else(
            || classes::enumeration(name),
            |known| known.enumeration().cloned(),
        )
    }

    pub fn enumeration(&self) -> Option<Arc<Enumeration>> {
        self.script_enumeration
            .clone()
            .or_else(|| Self::enumeration_named(&self.name))
    }

    pub fn is_value_type(&self) -> bool {
        registry::find(&self.name).is_some_and(Known::is_value_type) || self.enumeration().is_some()
    }

    /// Whether a value, which is not null, is of this type.
    pub fn includes(&self, value: &Value) -> bool {
        let name = self.name.as_str();
        match value
            .downcast::<Record>()
            .as_deref()
            .and_then(Record::class)
        {
            Some(class) => {
                let inherits = |base: &Text| {
                    base == name || registry::find(base).is_some_and(|base| base.is_a(name))
                };
                name == "Object" || class.name == name || class.ancestors.iter().any(inherits)
            }
            None if let Some((wanted, list)) =
                self.element.as_ref().zip(value.downcast::<List>()) =>
            {
                let fits = |own: Text| {
                    own == *wanted
                        || !Self::named(own).is_value_type() && !Self::named(wanted).is_value_type()
                };
                list.type_name() == "Array"
                    && element_type(value)
                        .or_else(|| list.element().filter(|_| wanted != "Object"))
                        .is_none_or(fits)
            }
            None => {
                let table = table_of(value);
                table.is_a(name)
                    || name == "ValueType" && table.is_value_type()
                    || value
                        .object()
                        .is_some_and(|object| object.type_name() == name)
                    || classes::is_a(value, name)
            }
        }
    }

    pub fn short_name(&self) -> String {
        match registry::find(&self.name).map_or(0, Known::type_parameters) {
            _ if self.is_nullable => "Nullable`1".into(),
            _ if self.name == "Array" => {
                format!("{}[]", self.element.as_deref().unwrap_or("Object"))
            }
            0 => self.name.to_string(),
            count => format!("{}`{count}", self.name),
        }
    }

    pub fn full_name(&self) -> String {
        let element = || Self::named(self.element.as_deref().unwrap_or("Object")).full_name();
        let Some(known) = registry::find(&self.name) else {
            return classes::full_name(&self.name);
        };
        match known.type_parameters() {
            _ if self.is_nullable => format!("System.Nullable`1[{}]", known.full_name()),
            _ if self.name == "Array" => element() + "[]",
            0 => known.full_name(),
            1 => format!("{}`1[{}]", known.full_name(), element()),
            count => format!("{}`{count}", known.full_name()),
        }
    }
}

impl Object for TypeOf {
    fn type_name(&self) -> &str {
        "Type"
    }

    fn text(&self) -> Option<String> {
        Some(self.full_name())
    }

    fn equals(&self, other: &dyn Object) -> Option<bool> {
        Some(other.downcast_ref::<Self>().is_some_and(|other| {
            let elements_differ = self
                .element
                .as_ref()
                .zip(other.element.as_ref())
                .is_some_and(|(one, other)| one != other);
            self.name == other.name && self.is_nullable == other.is_nullable && !elements_differ
        }))
    }
}
