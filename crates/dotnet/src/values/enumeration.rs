//! Enumerations and their values, the library's and the scripts' alike.

use std::sync::Arc;

use super::types::TypeOf;
use crate::prelude::*;

pub struct Enumeration {
    pub name: String,
    is_flags: bool,
    /// Sorted by value, as .NET lists them.
    members: Vec<(String, i64)>,
}

impl Enumeration {
    pub fn new(
        name: &str,
        is_flags: bool,
        members: impl IntoIterator<Item = (String, i64)>,
    ) -> Self {
        let mut members: Vec<_> = members.into_iter().collect();
        members.sort_by_key(|&(_, value)| value as u64);
        Self {
            name: name.into(),
            is_flags,
            members,
        }
    }

    /// From a table's `A B=4 C`.
    pub fn read(name: &str, is_flags: bool, values: &str) -> Self {
        let members = values.split_whitespace().scan(-1, |last, member| {
            let (name, value) = member.split_once('=').unwrap_or((member, ""));
            *last = value.parse().unwrap_or(*last + 1);
            Some((name.to_owned(), *last))
        });
        Self::new(name, is_flags, members)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.members.iter().map(|(name, _)| name.as_str())
    }

    pub fn numbers(&self) -> impl Iterator<Item = i64> {
        self.members.iter().map(|&(_, value)| value)
    }

    pub fn name_of(&self, value: i64) -> Option<&str> {
        self.members
            .iter()
            .find(|(_, known)| *known == value)
            .map(|(name, _)| name.as_str())
    }

    pub fn number_of(&self, name: &str, ignore_case: bool) -> Option<i64> {
        let same = |known: &str| known == name || ignore_case && known.eq_ignore_ascii_case(name);
        self.members
            .iter()
            .find(|(known, _)| same(known))
            .map(|&(_, value)| value)
    }

    /// Reads a number, or names between commas.
    pub fn parse(&self, text: &str, ignore_case: bool) -> Option<i64> {
        let named = || {
            text.split(',').try_fold(0, |all, name| {
                Some(all | self.number_of(name.trim(), ignore_case)?)
            })
        };
        text.trim().parse().ok().or_else(named)
    }

    pub fn constant(self: &Arc<Self>, value: i64) -> Value {
        handle(Constant {
            of: self.clone(),
            value,
            spelling: None,
        })
    }
}

/// A value of one of the library's enumerations, by name.
pub fn named(enumeration: &'static str, name: &str) -> Value {
    let enumeration = crate::table::registry::known(enumeration).enumeration();
    enumeration
        .and_then(|of| Some(of.constant(of.number_of(name, false)?)))
        .unwrap_or_default()
}

/// A value of an enumeration.
pub struct Constant {
    pub of: Arc<Enumeration>,
    pub value: i64,
    /// For a node's property whose text is none of the names, such as a custom delimiter.
    spelling: Option<Text>,
}

impl Constant {
    /// The constant that a value is. Nodes give theirs as objects that know only their names.
    pub fn of(value: &Value) -> Option<Rc<Self>> {
        value.downcast().or_else(|| {
            let object = value.object()?;
            let of = TypeOf::enumeration_named(object.type_name())?;
            let name = object.plain()?.string()?;
            let value = of.number_of(&name, true);
            Some(Rc::new(Self {
                of,
                value: value.unwrap_or(-1),
                spelling: value.is_none().then_some(name),
            }))
        })
    }

    /// Whether `other` is this value, if it is of this enumeration. A node's is compared by name,
    /// which spares finding its number.
    #[inline]
    pub fn is(&self, other: &Value) -> Option<bool> {
        let other = other.object()?;
        match other.downcast_ref::<Self>() {
            _ if self.spelling.is_some() || other.type_name() != self.of.name => None,
            Some(other) => Some(other.value == self.value),
            None => {
                let name = other.plain()?.string()?;
                Some(self.of.name_of(self.value)?.eq_ignore_ascii_case(&name))
            }
        }
    }

    /// Its name, or those of its flags, or else its number.
    pub fn name(&self, is_flags: bool) -> String {
        if let Some(name) = self.spelling.as_deref().or(self.of.name_of(self.value)) {
            return name.to_owned();
        }
        let (mut rest, mut names) = (self.value, Vec::new());
        for (name, flag) in self
            .of
            .members
            .iter()
            .rev()
            .filter(|_| is_flags || self.of.is_flags)
        {
            if *flag != 0 && rest & flag == *flag {
                rest -= flag;
                names.insert(0, name.as_str());
            }
        }
        if rest == 0 && !names.is_empty() {
            names.join(", ")
        } else {
            self.value.to_string()
        }
    }

    pub fn number(&self) -> Number {
        Number::of(&self.value.into()).unwrap_or(super::long(self.value))
    }
}

impl Object for Constant {
    fn type_name(&self) -> &str {
        &self.of.name
    }

    fn plain(&self) -> Option<Value> {
        Some(self.name(false).into())
    }
}
