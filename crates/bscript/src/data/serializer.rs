//! Builds data straight from serde, in the shapes that JSON would have.

use std::sync::Arc;

use bscript_runtime::data::{Tree, TreeBuilder};
use serde::de::value::Error;
use serde::ser::{self, Error as _, Serialize};

type Result<T = ()> = std::result::Result<T, Error>;

pub(super) fn convert(value: &impl Serialize) -> Result<Arc<Tree>> {
    let mut converter = Converter {
        tree: TreeBuilder::loose(),
        is_key: false,
    };
    value.serialize(&mut converter)?;
    Ok(converter.tree.finish())
}

struct Converter {
    tree: TreeBuilder,
    /// What comes next is a map's key.
    is_key: bool,
}

/// A list or record being filled.
struct Open<'a> {
    converter: &'a mut Converter,
    /// It is an enum's variant, which becomes the one field of a record.
    is_variant: bool,
}

impl Converter {
    /// The tree, for adding what cannot be a key.
    fn value(&mut self) -> Result<&mut TreeBuilder> {
        match self.is_key {
            true => Err(Error::custom("a map's keys must be text or integers")),
            false => Ok(&mut self.tree),
        }
    }

    fn open(&mut self, variant: Option<&str>) -> Result<Open<'_>> {
        if let Some(variant) = variant {
            self.open(None)?.converter.tree.key(variant);
        }
        self.value()?.open().map_err(Error::custom)?;
        Ok(Open {
            converter: self,
            is_variant: variant.is_some(),
        })
    }
}

impl Open<'_> {
    fn close(
        self,
        close: fn(&mut TreeBuilder) -> std::result::Result<(), bscript_source::Fault>,
    ) -> Result {
        let tree = &mut self.converter.tree;
        close(tree).map_err(Error::custom)?;
        if self.is_variant {
            tree.close_record().map_err(Error::custom)?;
        }
        Ok(())
    }
}

macro_rules! integers {
    ($($method:ident $type:ty)*) => {$(
        fn $method(self, number: $type) -> Result {
            match (i64::try_from(number), u64::try_from(number)) {
                _ if self.is_key => self.tree.key(&number.to_string()),
                (Ok(number), _) => self.tree.int(number),
                (_, Ok(number)) => self.tree.unsigned(number),
                _ => return Err(Error::custom(format!("{number} does not fit 64 bits"))),
            }
            Ok(())
        }
    )*};
}

impl<'a> ser::Serializer for &'a mut Converter {
    type Ok = ();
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
        self.value().map(|tree| tree.bool(value))
    }

    fn serialize_f32(self, number: f32) -> Result {
        // Through its digits, so that 0.1 stays 0.1.
        self.serialize_f64(number.to_string().parse().map_err(Error::custom)?)
    }

    fn serialize_f64(self, number: f64) -> Result {
        self.value().map(|tree| tree.float(number))
    }

    fn serialize_char(self, character: char) -> Result {
        self.collect_str(&character)
    }

    fn serialize_str(self, text: &str) -> Result {
        if self.is_key {
            self.tree.key(text);
            return Ok(());
        }
        self.tree.text(text).map_err(Error::custom)
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Result {
        self.value().map(TreeBuilder::null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result {
        self.value().map(TreeBuilder::null)
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result {
        self.value().map(TreeBuilder::null)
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
            type Ok = ();
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Result<()> {
                $(self.converter.tree.key($name);)?
                value.serialize(&mut *self.converter)
            }

            fn end(self) -> Result {
                self.close(TreeBuilder::$end)
            }
        }
    )*};
}

fill! {
    SerializeSeq serialize_element() close_list
    SerializeTuple serialize_element() close_list
    SerializeTupleStruct serialize_field() close_list
    SerializeTupleVariant serialize_field() close_list
    SerializeStruct serialize_field(name) close_record
    SerializeStructVariant serialize_field(name) close_record
}

impl ser::SerializeMap for Open<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        self.converter.is_key = true;
        key.serialize(&mut *self.converter)?;
        self.converter.is_key = false;
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        value.serialize(&mut *self.converter)
    }

    fn end(self) -> Result {
        self.close(TreeBuilder::close_record)
    }
}
