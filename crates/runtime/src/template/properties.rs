//! Matches a caller's arguments to a template's properties.

use bscript_source::{Code, Fault, Span};
use bscript_syntax::{Language, Property};

use super::Template;
use crate::{Arguments, Value, ValueExt};

/// A fault, and the declaration that it concerns.
type Mismatch = (Fault, Option<Span>);

impl Template {
    /// The property with this name, or failing that with this name in another letter case.
    pub fn property(&self, name: &str) -> Option<&Property> {
        self.script.properties.get(self.property_index(name)?)
    }

    /// The value that text from a command line or a `default` stands for.
    pub fn parse_property(property: &Property, text: &str) -> Result<Value, Fault> {
        let kind = Kind::of(property);
        let value = match kind {
            Some(Kind::Integer) => text.trim().parse::<i64>().ok().map(Value::from),
            Some(Kind::Float) => text.trim().parse::<f64>().ok().map(Value::from),
            Some(Kind::Boolean) => text
                .trim()
                .to_ascii_lowercase()
                .parse::<bool>()
                .ok()
                .map(Value::from),
            Some(Kind::String) | None => Some(text.into()),
        };
        value.ok_or_else(|| wrong_type(property, &format!("\"{text}\"")))
    }

    /// A value for each property.
    pub(crate) fn bind(&self, arguments: Arguments) -> Result<Vec<Value>, Mismatch> {
        let properties = &self.script.properties;
        let mut given = vec![None; properties.len()];
        match arguments {
            Arguments::Named(map) => {
                for (name, value) in map {
                    given[self
                        .property_index(&name)
                        .ok_or_else(|| (self.undeclared(&name), None))?] = Some(value);
                }
            }
            Arguments::Positional(values) if values.len() > properties.len() => {
                let (path, most, count) = (self.path().display(), properties.len(), values.len());
                let message = format!(
                    "`{path}` was given {count} arguments, but its properties number {most}"
                );
                return Err((Fault::new(Code::BadProperty, message), None));
            }
            Arguments::Positional(values) => {
                let those = |required| {
                    (0..properties.len())
                        .filter(move |&index| properties[index].required == required)
                };
                those(true)
                    .chain(those(false))
                    .zip(values)
                    .for_each(|(index, value)| given[index] = Some(value));
            }
        }
        let settle = |(property, given): (&Property, _)| {
            self.settle(property, given)
                .map_err(|fault| (fault, Some(property.name.span)))
        };
        properties.iter().zip(given).map(settle).collect()
    }

    fn settle(&self, property: &Property, given: Option<Value>) -> Result<Value, Fault> {
        match (given, &property.default) {
            // C# converts to its declared types itself.
            (Some(value), _) if self.language != Language::Rhai || value.is_unit() => Ok(value),
            (Some(value), _) => match Kind::of(property) {
                Some(kind) if !kind.holds(&value.to_plain()) => Err(wrong_type(
                    property,
                    &format!("a value of type `{}`", value.kind()),
                )),
                _ => Ok(value),
            },
            (None, Some(default)) => Template::parse_property(property, &default.value),
            (None, None) if property.required => {
                let (path, name) = (self.path().display(), &property.name.value);
                let fault = Fault::new(
                    Code::BadProperty,
                    format!("`{path}` needs a value for its property `{name}`"),
                );
                Err(fault.hint(format!(
                    "pass it in the call or with `--set {name}=VALUE`, or give it a `default`"
                )))
            }
            (None, None) => Ok(Value::UNIT),
        }
    }

    fn property_index(&self, name: &str) -> Option<usize> {
        let names = || {
            self.script
                .properties
                .iter()
                .map(|property| &property.name.value)
        };
        names()
            .position(|known| known == name)
            .or_else(|| names().position(|known| known.eq_ignore_ascii_case(name)))
    }

    fn undeclared(&self, name: &str) -> Fault {
        let names = self
            .script
            .properties
            .iter()
            .map(|property| &property.name.value);
        Fault::new(
            Code::BadProperty,
            format!("`{}` has no property `{name}`", self.path().display()),
        )
        .suggest(name, names)
    }
}

fn wrong_type(property: &Property, given: &str) -> Fault {
    let declared = property.type_name.as_ref().map_or("", |name| &name.value);
    Fault::new(
        Code::BadProperty,
        format!(
            "the property `{}` is of type `{declared}`, and was given {given}",
            property.name.value
        ),
    )
}

/// The declared types that text converts to. Any other type takes any value.
#[derive(Clone, Copy)]
enum Kind {
    Integer,
    Float,
    Boolean,
    String,
}

impl Kind {
    fn of(property: &Property) -> Option<Kind> {
        let declared = property.type_name.as_ref()?.value.to_ascii_lowercase();
        Some(
            match declared.trim_start_matches("system.").trim_end_matches('?') {
                "int" | "integer" | "long" | "short" | "byte" | "int16" | "int32" | "int64" => {
                    Kind::Integer
                }
                "float" | "double" | "single" | "decimal" => Kind::Float,
                "bool" | "boolean" => Kind::Boolean,
                "string" => Kind::String,
                _ => return None,
            },
        )
    }

    fn holds(self, value: &Value) -> bool {
        match self {
            Kind::Integer => value.is_int(),
            Kind::Float => value.is_float() || value.is_int(),
            Kind::Boolean => value.is_bool(),
            Kind::String => value.is_string(),
        }
    }
}
