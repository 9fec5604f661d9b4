//! Builds data straight from serde, in the shapes that JSON would have.

use std::borrow::Cow;
use std::sync::Arc;

use bscript_source::limits;
use serde::de::value::Error;
use serde::ser::{self, Error as _, Serialize};

use super::{Datum, Record, Shape};

type Result<T = Datum> = std::result::Result<T, Error>;

#[derive(Default)]
pub(super) struct Converter {
    /// The shape of the last record at each depth. The next one there usually has the same.
    shapes: Vec<Option<Arc<Shape>>>,
    /// The items and field names of the lists and records that are open.
    values: Vec<Datum>,
    names: Vec<Cow<'static, str>>,
    depth: usize,
}

/// A list or record being filled.
pub(super) struct Open<'a> {
    converter: &'a mut Converter,
    first_value: usize,
    first_name: usize,
    variant: Option<&'static str>,
}

impl Converter {
    fn open(&mut self, variant: Option<&'static str>) -> Result<Open<'_>> {
        self.depth += 1;
        if self.depth > limits::VALUE_NESTING {
            return Err(Error::custom(limits::exceeded(
                "lists and maps within one another",
                limits::VALUE_NESTING,
            )));
        }
        Ok(Open {
            first_value: self.values.len(),
            first_name: self.names.len(),
            variant,
            converter: self,
        })
    }
}

impl Open<'_> {
    fn push(
        &mut self,
        name: Option<Cow<'static, str>>,
        value: &(impl Serialize + ?Sized),
    ) -> Result<()> {
        let value = value.serialize(&mut *self.converter)?;
        self.converter.names.extend(name);
        self.converter.values.push(value);
        Ok(())
    }

    fn list(self) -> Result {
        let items = self.converter.values.drain(self.first_value..).collect();
        self.close(Datum::List(items))
    }

    fn record(self) -> Result {
        let Converter {
            shapes,
            values,
            names,
            depth,
        } = &mut *self.converter;
        shapes.resize(shapes.len().max(*depth + 1), None);
        let given = &names[self.first_name..];
        let fits = |shape: &Arc<Shape>| {
            shape
                .names
                .iter()
                .map(|name| &**name)
                .eq(given.iter().map(|name| &**name))
        };
        let shape = shapes[*depth].take().filter(fits).unwrap_or_else(|| {
            Arc::new(Shape {
                key: bscript_runtime::fresh_key(),
                names: given.iter().map(|name| (**name).into()).collect(),
            })
        });
        if shape.names.len() != given.len() {
            return Err(Error::custom("a map has the same key twice"));
        }
        shapes[*depth] = Some(shape.clone());
        names.truncate(self.first_name);
        let values = values.drain(self.first_value..).collect();
        self.close(Datum::Record(Arc::new(Record { shape, values })))
    }

    /// An enum's variant becomes a record with one field, named after it.
    fn close(self, datum: Datum) -> Result {
        self.converter.depth -= 1;
        let Some(variant) = self.variant else {
            return Ok(datum);
        };
        let wrapper = self.converter.open(None)?;
        wrapper.converter.names.push(variant.into());
        wrapper.converter.values.push(datum);
        wrapper.record()
    }
}

macro_rules! integers {
    ($($method:ident $type:ty)*) => {$(
        fn $method(self, number: $type) -> Result {
            i64::try_from(number).map(Datum::Int).map_err(|_| Error::custom(format!("{number} does not fit 64 bits")))
        }
    )*};
}

impl<'a> ser::Serializer for &'a mut Converter {
    type Ok = Datum;
    type Error = Error;
    type SerializeSeq = Open<'a>;
    type SerializeTuple = Open<'a>;
    type SerializeTupleStruct = Open<'a>;
    type SerializeTupleVariant = Open<'a>;
    type SerializeMap = Open<'a>;
    type SerializeStruct = Open<'a>;
    type SerializeStructVariant = Open<'a>;

    integers! {
        serialize_i8 i8 serialize_i16 i16 serialize_i32 i32 serialize_i64 i64 serialize_i128 i128
        serialize_u8 u8 serialize_u16 u16 serialize_u32 u32 serialize_u64 u64 serialize_u128 u128
    }

    fn serialize_bool(self, value: bool) -> Result {
        Ok(Datum::Bool(value))
    }

    fn serialize_f32(self, number: f32) -> Result {
        // Through its digits, so that 0.1 stays 0.1.
        number
            .to_string()
            .parse()
            .map(Datum::Float)
            .map_err(Error::custom)
    }

    fn serialize_f64(self, number: f64) -> Result {
        Ok(Datum::Float(number))
    }

    fn serialize_char(self, character: char) -> Result {
        self.collect_str(&character)
    }

    fn serialize_str(self, text: &str) -> Result {
        Ok(Datum::Text(text.into()))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Result {
        Ok(Datum::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result {
        Ok(Datum::Null)
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result {
        Ok(Datum::Null)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result {
        self.collect_map([(variant, value)])
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Open<'a>> {
        self.open(None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Open<'a>> {
        self.open(None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Open<'a>> {
        self.open(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Open<'a>> {
        self.open(Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Open<'a>> {
        self.open(None)
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Open<'a>> {
        self.open(None)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Open<'a>> {
        self.open(Some(variant))
    }
}

/// serde has a trait for each kind of list and record, and they are all filled alike.
macro_rules! fill {
    ($($trait:ident $method:ident($($name:ident)?) $end:ident)*) => {$(
        impl ser::$trait for Open<'_> {
            type Ok = Datum;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Result<()> {
                self.push(None $(.or(Some($name.into())))?, value)
            }

            fn end(self) -> Result {
                self.$end()
            }
        }
    )*};
}

fill! {
    SerializeSeq serialize_element() list
    SerializeTuple serialize_element() list
    SerializeTupleStruct serialize_field() list
    SerializeTupleVariant serialize_field() list
    SerializeStruct serialize_field(name) record
    SerializeStructVariant serialize_field(name) record
}

impl ser::SerializeMap for Open<'_> {
    type Ok = Datum;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        let name = match key.serialize(&mut *self.converter)? {
            Datum::Text(text) => text.into_string(),
            Datum::Int(number) => number.to_string(),
            _ => return Err(Error::custom("a map's keys must be text or integers")),
        };
        self.converter.names.push(name.into());
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.push(None, value)
    }

    fn end(self) -> Result {
        self.record()
    }
}
