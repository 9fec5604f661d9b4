//! The receiver and the arguments of one use of a member.

use bscript_source::Code;

use crate::prelude::*;
use crate::values::enumeration::Constant;
use crate::values::{sequence, show, type_name};

pub struct Args<'a, 'c> {
    pub call: &'a mut Call<'c>,
    /// The receiver, or null for a static member.
    pub this: &'a Value,
    pub values: &'a [Value],
    /// The type that the member was found on.
    pub owner: &'static str,
    pub name: &'a str,
}

impl<'a> Args<'a, '_> {
    pub fn count(&self) -> usize {
        self.values.len()
    }

    /// An argument, or null if there are fewer.
    pub fn at(&self, position: usize) -> &'a Value {
        self.values.get(position).unwrap_or(NULL)
    }

    pub fn last(&self) -> &'a Value {
        self.values.last().unwrap_or(NULL)
    }

    pub fn from(&self, position: usize) -> &'a [Value] {
        self.values.get(position..).unwrap_or_default()
    }

    /// The error for arguments that fit no overload that bscript has.
    #[cold]
    pub fn no_overload(&self) -> Error {
        let types: Vec<_> = self.values.iter().map(type_name).collect();
        let member = if self.name == "new" {
            format!("new {}", self.owner)
        } else {
            format!("{}.{}", self.owner, self.name)
        };
        let fault = bscript_source::Fault::new(
            Code::UnknownFunction,
            format!("bscript has no `{member}({})`", types.join(", ")),
        );
        let lineage = super::registry::find(self.owner)
            .into_iter()
            .flat_map(|known| known.lineage());
        let declared = lineage.filter_map(|known| super::api::members(known.name, self.name));
        declared
            .fold(fault, |fault, overloads| {
                fault.hint(format!("it has `{overloads}`"))
            })
            .into()
    }

    /// An argument that may not be null.
    pub fn required(&self, position: usize) -> Result<&'a Value> {
        Some(self.at(position))
            .filter(|value| !value.is_unit())
            .ok_or_else(exception::null_argument)
    }

    pub fn text(&self, position: usize) -> Result<Text> {
        self.required(position)?
            .expect_text()
            .map_err(|_| self.no_overload())
    }

    /// A string argument, where null or none means the empty string.
    pub fn text_or_empty(&self, position: usize) -> Result<Text> {
        if self.at(position).is_unit() {
            Ok(Text::new())
        } else {
            self.text(position)
        }
    }

    /// An argument as it prints.
    pub fn shown(&mut self, position: usize) -> Result<Text> {
        show::text(self.call, self.values.get(position).unwrap_or(NULL))
    }

    pub fn number(&self, position: usize) -> Result<Number> {
        Number::of(self.at(position)).ok_or_else(|| self.no_overload())
    }

    pub fn float(&self, position: usize) -> Result<f64> {
        self.number(position).map(Number::to_f64)
    }

    pub fn int(&self, position: usize) -> Result<i64> {
        self.at(position)
            .as_int()
            .or_else(|_| match self.number(position)? {
                Number::Integer(_, value) => Ok(value as i64),
                _ => Err(self.no_overload()),
            })
    }

    /// A position or a count: no less than 0, and no more than `most`.
    pub fn size(&self, position: usize, most: usize) -> Result<usize> {
        usize::try_from(self.int(position)?)
            .ok()
            .filter(|&size| size <= most)
            .ok_or_else(exception::out_of_range)
    }

    /// The part of `0..length` that a start and a count describe, either of which may be absent.
    pub fn range(&self, position: usize, length: usize) -> Result<std::ops::Range<usize>> {
        let given = |position| Number::of(self.at(position)).is_some();
        let start = if given(position) {
            self.size(position, length)?
        } else {
            0
        };
        let count = if given(position + 1) {
            self.size(position + 1, length - start)?
        } else {
            length - start
        };
        Ok(start..start + count)
    }

    pub fn char(&self, position: usize) -> Result<char> {
        self.at(position)
            .as_char()
            .map_err(|_| match Number::of(self.at(position)) {
                Some(Number::Integer(Kind::Char, _)) => exception::half_a_pair(),
                _ => self.no_overload(),
            })
    }

    /// A boolean argument; false if there are fewer.
    pub fn flag(&self, position: usize) -> Result<bool> {
        self.values.get(position).map_or(Ok(false), |value| {
            value.as_bool().map_err(|_| self.no_overload())
        })
    }

    pub fn object<T: Object>(&self, position: usize) -> Result<Rc<T>> {
        self.required(position)?
            .downcast()
            .ok_or_else(|| self.no_overload())
    }

    /// The first argument that is a `T`.
    pub fn any<T: Object>(&self) -> Option<Rc<T>> {
        self.values.iter().find_map(Value::downcast)
    }

    /// The number behind the argument that is of this enumeration, if one is.
    pub fn option(&self, enumeration: &str) -> Option<i64> {
        let mut constants = self.values.iter().filter_map(Value::downcast::<Constant>);
        constants
            .find(|constant| constant.type_name() == enumeration)
            .map(|constant| constant.value)
    }

    /// The items of a sequence argument.
    pub fn items(&mut self, position: usize) -> Result<Vec<Value>> {
        let sequence = self.required(position)?;
        sequence::items(self.call, sequence)
    }

    /// The arguments of a `params` parameter, which come spread or as one collection.
    pub fn spread(&mut self, position: usize) -> Result<Vec<Value>> {
        match self.from(position) {
            [only] if sequence::is_collection(only) => self.items(position),
            values => Ok(values.to_vec()),
        }
    }

    /// Calls a delegate argument.
    pub fn invoke(&mut self, position: usize, arguments: &[Value]) -> Result {
        let delegate = self.required(position)?;
        self.call.invoke(delegate, arguments)
    }

    pub fn test(&mut self, position: usize, item: &Value) -> Result<bool> {
        self.invoke(position, std::slice::from_ref(item))?
            .expect_bool()
    }

    /// Ends a `Try` method: writes `found` or else `default` to the last argument, an `out` one.
    pub fn try_out(&self, found: Option<Value>, default: Value) -> Result {
        let cell = self.object::<crate::values::Variable>(self.count().saturating_sub(1))?;
        let is_found = found.is_some();
        *cell.0.borrow_mut() = found.unwrap_or(default);
        ok(is_found)
    }

    /// The receiver, as the type that holds its state.
    pub fn this<T: Object>(&self) -> Result<Rc<T>> {
        self.this.downcast().ok_or_else(|| {
            unsupported(format!(
                "`{}.{}` on a `{}`",
                self.owner,
                self.name,
                type_name(self.this)
            ))
        })
    }

    pub fn this_text(&self) -> Result<Text> {
        self.this.expect_text()
    }

    /// The result of a method that returns its receiver.
    pub fn chain(&self) -> Result {
        Ok(self.this.clone())
    }

    /// A field of the receiver, which is a [`Record`].
    pub fn field(&self, name: &str) -> Result {
        Ok(self.this::<Record>()?.value(name))
    }

    pub fn set_field(&self, name: &str, value: impl IntoValue) -> Result {
        self.this::<Record>()?.put(name, value.into_value());
        ok(())
    }
}
